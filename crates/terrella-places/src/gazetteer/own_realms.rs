//! The realms as the user has them: repainted, cleared, grown from a new capital or drawn.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use glam::DVec3;
use terrella_detail::PointSampler;
use terrella_planet::sphere::{Field, Grid};

use super::borders::WILD;
use super::cells::{disc, whole};
use super::clearings::Clearings;
use super::findings::{Realms, Survey};
use super::place::PlaceOrigin;
use super::realms::{COLOURS, make_capital, territories};
use super::region::Medium;
use super::towns::LEAST_CITY;
use super::{NamedPlace, PlaceRegion, RealmBorder, ways};
use crate::WorldState;
use crate::world_state::{Amendment, Amendments, DrawnShape, PlaceKind};

/// A realm that reaches fewer cells than this from its heart is too small to cut slivers off others.
const LEAST_CUTTING_CELLS: f64 = 4.0;
/// A sliver lies within so many cells of a new border.
const SLIVER_CELLS: usize = 3;
/// A drawn border has at least so many points to the reach of its realm.
const POINTS_A_REACH: f64 = 40.0;
/// In its steps: how far to each side of it the owners are looked up.
const SIDE_STEPS: f64 = 0.02;

impl Survey {
    pub(super) fn realms_as_amended(&self, world: &WorldState) -> Arc<Realms> {
        let all = &world.amendments;
        let is_territorial =
            |kind: PlaceKind| matches!(kind, PlaceKind::Realm | PlaceKind::Wilderness);
        let fate = |id: &Arc<str>| {
            Some((
                id.to_string(),
                Amendment { is_deleted: all.places.get(&**id)?.is_deleted, ..Amendment::default() },
            ))
        };
        let relevant = Amendments {
            places: self.realms.ids.iter().filter_map(fate).collect(),
            claims: all.claims.clone(),
            drawn: all
                .drawn_places()
                .filter(|(_, drawn)| is_territorial(drawn.kind))
                .cloned()
                .collect(),
            is_unpeopled: all.is_unpeopled,
            ..Amendments::default()
        };
        if relevant.is_empty() {
            return self.realms.clone();
        }
        self.amended_realms.get(relevant, || self.amend_realms(world))
    }

    fn amend_realms(&self, world: &WorldState) -> Realms {
        let amendments = &world.amendments;
        let mut realms = Realms::new(self.realms.owner.clone(), self.realms.ids.clone());
        let touched: BTreeSet<&str> = amendments.touched().collect();
        let clearings = Clearings::of(world);
        let is_gone = |id: &Arc<str>| amendments.is_deleted(id) || amendments.drawn(id).is_some();
        let gone: Vec<bool> = realms.ids.iter().map(is_gone).collect();
        let kept: Vec<bool> = realms.ids.iter().map(|id| touched.contains(&**id)).collect();
        realms.owner = Field::from_fn(&world.grid, |cell| {
            let owner = realms.owner[cell];
            let is_lost = |index: usize| {
                gone[index] || !kept[index] && clearings.holds(world.grid.direction(cell))
            };
            if usize::from(owner).checked_sub(1).is_some_and(is_lost) { WILD } else { owner }
        });
        let mut seats = Vec::new();
        let mut outlines = Vec::new();
        for (id, drawn) in
            amendments.drawn_places().filter(|(_, drawn)| drawn.kind == PlaceKind::Realm)
        {
            let index = realms.ids.iter().position(|own| **own == **id).unwrap_or_else(|| {
                realms.ids.push(id.as_str().into());
                realms.ids.len() - 1
            });
            match &drawn.shape {
                DrawnShape::Area(_) => {
                    outlines.push((index, drawn.shape.flat(world.grid.radius_m())))
                }
                shape => seats.push((index, shape.first().direction())),
            }
        }
        if !seats.is_empty() {
            self.spread(world, &seats, &mut realms.owner);
        }
        realms.paint_claims(world);
        let mut later: Vec<Arc<PlaceRegion>> = Vec::new();
        for (index, outline) in outlines.into_iter().rev() {
            let (region, samples) = PlaceRegion::outlined(world, outline, Medium::Land);
            let per_km2 = |&at: &DVec3| {
                f64::from(
                    self.density[whole(&world.grid, world.grid.cell_at(at), self.density.grid())],
                )
            };
            let people = region.area_km2 * samples.iter().map(per_km2).sum::<f64>()
                / samples.len().max(1) as f64;
            cut_out(world, &region, &mut realms.owner);
            let region = Arc::new(region.without(&later));
            later.push(region.clone());
            realms.outlines.push((index, region, people));
        }
        realms
    }

    /// New realms take the land that is nearer to their seats, by the cost of travel, than to any other.
    fn spread(&self, world: &WorldState, seats: &[(usize, DVec3)], owner: &mut Field<u16>) {
        let is_ruling = |realm: &&NamedPlace| {
            realm.kind == PlaceKind::Realm && owner.nearest(realm.near) != WILD
        };
        let mut rivals: Vec<DVec3> =
            self.places.iter().filter(is_ruling).map(|realm| realm.near).collect();
        let first = rivals.len() + 1;
        rivals.extend(seats.iter().map(|&(_, at)| at));
        let winners = territories(world, &self.density, &rivals);
        for (owner, &winner) in owner.iter_mut().zip(winners.iter()) {
            *owner = usize::from(winner)
                .checked_sub(first)
                .map_or(*owner, |seat| seats[seat].0 as u16 + 1);
        }
        for &(index, at) in seats {
            disc(&world.grid, at, 1.5 * world.grid.spacing_radians())
                .into_iter()
                .for_each(|cell| owner[cell] = index as u16 + 1);
        }
    }
}

/// Takes a drawn realm's land from the cells' owners. What is then left of one as a sliver goes to the
/// realm beside it, or else is wild.
fn cut_out(world: &WorldState, region: &PlaceRegion, owner: &mut Field<u16>) {
    let grid = &world.grid;
    if region.radians < LEAST_CUTTING_CELLS * grid.spacing_radians() {
        return;
    }
    let inside: BTreeSet<usize> = disc(grid, region.heart, region.radians)
        .into_iter()
        .filter(|&cell| region.contains(grid.direction(cell)))
        .collect();
    let near = (0..SLIVER_CELLS).fold(inside.clone(), |cells, _| grown(grid, &cells));
    let is_open = |cell: usize| !inside.contains(&cell) && !world.hydrology.network.is_sea(cell);
    let is_core = |cell: usize| {
        is_open(cell)
            && grid.neighbours(cell).all(|next| is_open(next) && owner[next] == owner[cell])
    };
    let is_sound = |cell: usize| {
        is_open(cell) && (!near.contains(&cell) || grid.neighbours(cell).chain([cell]).any(is_core))
    };
    let mut doubtful: BTreeSet<usize> =
        near.iter().copied().filter(|&cell| !is_sound(cell)).collect();
    let mut sound: BTreeSet<usize> =
        grown(grid, &doubtful).into_iter().filter(|&cell| is_sound(cell)).collect();
    // Sound land spreads a little, so that its borders run on under the outline.
    for _ in 0..SLIVER_CELLS {
        let heir = |&cell: &usize| {
            Some((cell, owner[grid.neighbours(cell).find(|next| sound.contains(next))?]))
        };
        for (cell, heir) in doubtful.iter().filter_map(heir).collect::<Vec<_>>() {
            owner[cell] = heir;
            doubtful.remove(&cell);
            sound.insert(cell);
        }
    }
    doubtful.into_iter().for_each(|cell| owner[cell] = WILD);
}

fn grown(grid: &Grid, cells: &BTreeSet<usize>) -> BTreeSet<usize> {
    let mut grown = cells.clone();
    grown.extend(
        cells.iter().flat_map(|&cell| grid.around(cell)).filter(|next| !cells.contains(next)),
    );
    grown
}

impl Realms {
    fn paint_claims(&mut self, world: &WorldState) {
        let grid = &world.grid;
        for claim in &world.amendments.claims {
            let index = self.ids.iter().position(|id| Some(&**id) == claim.realm.as_deref());
            if index.is_none() && claim.realm.is_some() {
                continue;
            }
            let index = index.filter(|&index| !world.amendments.is_deleted(&self.ids[index]));
            let chord = claim.radius_km / world.recipe.radius_km;
            for at in ways::evenly(&claim.path, (0.5 * chord).max(0.4 * grid.spacing_radians())) {
                disc(grid, at, chord).into_iter().for_each(|cell| {
                    self.owner[cell] = index.map_or(WILD, |index| index as u16 + 1)
                });
            }
        }
    }

    /// A town near a drawn border is settled for this.
    pub fn index_of(&self, town: &NamedPlace, point_sampler: &PointSampler) -> Option<usize> {
        let is_sure = |at: DVec3, radians: f64| {
            self.outlines
                .iter()
                .all(|(_, region, _)| region.beyond_outline(at, radians).abs() >= radians)
        };
        let at = town.settled_enough(point_sampler, is_sure);
        let drawn = self.outlines.iter().find(|(_, region, _)| region.contains(at));
        drawn
            .map(|&(index, ..)| index)
            .or(usize::from(self.owner.nearest(town.near)).checked_sub(1))
    }

    /// Leaves each realm that has a town with one capital: the user's, or else the one that it had, or
    /// else its greatest town.
    pub fn crown(&self, places: &mut [NamedPlace], world: &WorldState) {
        let point_sampler = PointSampler::new(world);
        let mut towns: HashMap<usize, Vec<usize>> = HashMap::new();
        for (index, town) in places
            .iter()
            .enumerate()
            .filter(|(_, town)| town.kind.is_settlement() && !town.is_drowned)
        {
            self.index_of(town, &point_sampler)
                .into_iter()
                .for_each(|realm| towns.entry(realm).or_default().push(index));
        }
        for towns in towns.into_values() {
            let claim = |&index: &usize| {
                let town = &places[index];
                let is_capital = town.kind == PlaceKind::Capital;
                (
                    is_capital && town.origin == PlaceOrigin::Marker,
                    is_capital,
                    town.population,
                    std::cmp::Reverse(index),
                )
            };
            let capital = towns.iter().copied().max_by_key(claim);
            for index in towns {
                let town = &mut places[index];
                if Some(index) == capital {
                    make_capital(town);
                } else if town.kind == PlaceKind::Capital {
                    town.kind = if town.population >= LEAST_CITY {
                        PlaceKind::City
                    } else {
                        PlaceKind::Town
                    };
                }
            }
        }
    }

    /// The cells' borders where no drawn realm covers them, and then the drawn ones.
    pub(super) fn with_outlines(
        &self,
        world: &WorldState,
        traced: Vec<RealmBorder>,
        mut colours: BTreeMap<u16, usize>,
    ) -> Vec<RealmBorder> {
        if self.outlines.is_empty() {
            return traced;
        }
        let precedence = |realm: Option<usize>| {
            self.outlines.iter().position(|&(index, ..)| Some(index) == realm).unwrap_or(usize::MAX)
        };
        let mut borders = Vec::new();
        for RealmBorder { points, colours } in traced {
            let runs =
                points.split(|&at| self.outlines.iter().any(|(_, region, _)| region.contains(at)));
            borders.extend(
                runs.filter(|run| run.len() > 1)
                    .map(|run| RealmBorder { points: run.to_vec(), colours }),
            );
        }
        let mut drawn: Vec<([Option<usize>; 2], Vec<DVec3>)> = Vec::new();
        for (own, (index, region, _)) in self.outlines.iter().enumerate() {
            let step = (region.radians / POINTS_A_REACH).min(0.25 * world.grid.spacing_radians());
            let rings = world
                .amendments
                .drawn(&self.ids[*index])
                .map(|of| of.shape.lines())
                .unwrap_or_default();
            for ring in rings {
                for &[from, to] in ways::evenly(&[ring, &ring[..1]].concat(), step).array_windows()
                {
                    let left = from.cross(to).normalize_or_zero() * SIDE_STEPS * step;
                    let sides = [left, -left]
                        .map(|side| self.index_at((from.midpoint(to) + side).normalize()));
                    // Of two that share a border, the one on top draws it.
                    if sides[0] == sides[1] || precedence(sides[0]).min(precedence(sides[1])) != own
                    {
                        continue;
                    }
                    match drawn
                        .last_mut()
                        .filter(|(last, points)| *last == sides && points.last() == Some(&from))
                    {
                        Some((_, points)) => points.push(to),
                        None => drawn.push((sides, vec![from, to])),
                    }
                }
            }
        }
        let key = |realm: usize| realm as u16 + 1;
        for realm in drawn.iter().flat_map(|(sides, _)| sides).flatten().copied() {
            let beside = drawn
                .iter()
                .filter(|(sides, _)| sides.contains(&Some(realm)))
                .flat_map(|(sides, _)| sides)
                .flatten();
            if !colours.contains_key(&key(realm)) {
                let taken: BTreeSet<usize> =
                    beside.filter_map(|&other| colours.get(&key(other)).copied()).collect();
                let free = (0..COLOURS)
                    .map(|turn| (realm + turn) % COLOURS)
                    .find(|colour| !taken.contains(colour));
                colours.insert(key(realm), free.unwrap_or(0));
            }
        }
        borders.extend(drawn.into_iter().map(|(sides, points)| RealmBorder {
            points,
            colours: sides.map(|realm| colours.get(&key(realm?)).copied()),
        }));
        borders
    }
}
