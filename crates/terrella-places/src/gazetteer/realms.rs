//! Realms spread from their capitals by the cost of travel. Ranges and great rivers slow every front
//! alike, so that is where fronts meet; and none crosses far into empty land.

use std::sync::{Arc, OnceLock};

use glam::DVec3;
use terrella_planet::algorithms::ShortestPaths;
use terrella_planet::base::hash::{hash1, smooth_noise, unit};
use terrella_planet::base::math::{lerp, smoothstep_range};
use terrella_planet::sphere::Field;
use terrella_planet::terrain::{RADIUS_KM, cell_km};

use super::borders::WILD;
use super::cells::{disc, whole};
use super::findings::Realms;
use super::land::SurveyGrid;
use super::naming::Registrar;
use super::place::{PlaceOrigin, SiteKind, rank_of};
use super::region::Medium;
use super::ways::is_all_around;
use super::{NamedPlace, PlaceRegion, PlaceShape, RealmBorder, borders};
use crate::WorldState;
use crate::world_state::PlaceKind;

/// Capitals are between these nominal kilometres apart.
const CAPITAL_SPACING_KM: [f32; 2] = [430.0, 1150.0];
/// A capital stands out across at least this many.
const CAPITAL_REACH_KM: f32 = 640.0;
/// Only this share of the towns are great enough to be capitals.
const CAPITAL_SHARE: f32 = 0.3;
/// A realm reaches this far over good, level land, and a weak one falls short by up to this share.
const REACH_KM: f32 = 1500.0;
const WEAKNESS: f32 = 0.25;
/// Factors on the cost of a kilometre.
const SEA_COST: f32 = 4.0;
const EMPTY_COST: f32 = 4.5;
const MOUNTAIN_COST: f32 = 6.0;
/// Crossing the greatest river costs as much as this many kilometres.
const RIVER_KM: f32 = 330.0;
pub(super) const COLOURS: usize = 7;
const LUCK_CELLS: f64 = 4.0;
const TOWN_ROOM_CELLS: f64 = 1.5;
const PORT_ROOM_CELLS: f64 = 3.2;

impl Realms {
    pub(super) fn new(owner: Field<u16>, ids: Vec<Arc<str>>) -> Self {
        Self {
            owner,
            ids,
            outlines: Vec::new(),
            regions: OnceLock::new(),
            borders: OnceLock::new(),
        }
    }

    pub fn none(world: &WorldState) -> Self {
        Self::new(Field::filled(&world.grid, WILD), Vec::new())
    }

    /// Makes some towns capitals. With the realms comes a place for each, at its capital.
    pub fn grow(
        land: &SurveyGrid,
        density: &Field<f32>,
        towns: &mut [NamedPlace],
        registrar: &Registrar,
    ) -> (Self, Vec<NamedPlace>) {
        let seats = seats(land.world, towns, registrar);
        let mut owner = territories(
            land.world,
            density,
            &seats.iter().map(|seat| seat.near).collect::<Vec<_>>(),
        );
        give_towns_room(land.world, towns, &mut owner);
        (Self::new(owner, Vec::new()), seats)
    }

    pub fn index_at(&self, at: DVec3) -> Option<usize> {
        let drawn = self.outlines.iter().find(|(_, region, _)| region.contains(at));
        drawn.map(|&(index, ..)| index).or(usize::from(self.owner.nearest(at)).checked_sub(1))
    }

    pub fn id_at(&self, at: DVec3) -> Option<&str> {
        self.ids.get(self.index_at(at)?).map(|id| &**id)
    }

    /// Gives the realms among some places their land and people, and drops those that have none.
    pub fn describe(&self, places: &mut Vec<NamedPlace>, density: &Field<f32>, world: &WorldState) {
        let is_land = |cell: &u32| world.terrain.elevation_m[*cell as usize] > 0.0;
        let regions = self.regions.get_or_init(|| {
            let mut cells = vec![Vec::new(); self.ids.len() + 1];
            for (&owner, cell) in self.owner.iter().zip(0..).filter(|&(&owner, _)| owner != WILD) {
                if is_land(&cell)
                    || !is_all_around(&world.grid, cell as usize, |of| !is_land(&(of as u32)))
                {
                    cells[usize::from(owner)].push(cell);
                }
            }
            let outlines: Vec<_> =
                self.outlines.iter().map(|(_, region, _)| region.clone()).collect();
            // It is measured by its land, but holds its inshore waters, where the fine coast may lie.
            let region = |cells: Vec<u32>| {
                let land: Vec<u32> = cells.iter().copied().filter(is_land).collect();
                let measured = (!land.is_empty())
                    .then(|| PlaceRegion::new(&world.grid, land, Medium::Land, None));
                measured.map(|region| region.holding(cells).without(&outlines).into())
            };
            let mut regions: Vec<_> = cells.into_iter().skip(1).map(region).collect();
            self.outlines
                .iter()
                .for_each(|(index, region, _)| regions[*index] = Some(region.clone()));
            regions
        });
        places.retain_mut(|place| {
            let index = || self.ids.iter().position(|id| *id == place.id);
            let Some(index) = (place.kind == PlaceKind::Realm).then(index).flatten() else {
                return true;
            };
            let Some(region) = regions[index].clone() else {
                return place.origin == PlaceOrigin::Drawn;
            };
            let in_cell = |&cell: &u32| {
                let per_km2 = density[whole(&world.grid, cell as usize, density.grid())];
                f64::from(per_km2) * world.grid.area_m2(cell as usize) * 1e-6
            };
            let drawn = self
                .outlines
                .iter()
                .find(|(own, ..)| *own == index)
                .map_or(0.0, |&(.., people)| people);
            let people = (drawn
                + region.cells.iter().filter(|cell| is_land(cell)).map(in_cell).sum::<f64>())
                * world.recipe.people;
            let stated =
                world.amendments.places.get(&*place.id).and_then(|change| change.population);
            place.reach_km = 1.5 * region.reach_km;
            place.near = region.heart;
            place.rank = rank_of(place.reach_km);
            place.population = stated.unwrap_or(people as u64);
            place.shape = PlaceShape::Area(region);
            true
        });
    }

    pub fn borders(&self, world: &WorldState) -> &[RealmBorder] {
        self.borders.get_or_init(|| {
            let (traced, colours) = borders::trace(world, &self.owner, COLOURS);
            self.with_outlines(world, traced, colours)
        })
    }
}

pub(super) fn make_capital(town: &mut NamedPlace) {
    town.kind = PlaceKind::Capital;
    town.reach_km = town.reach_km.max(CAPITAL_REACH_KM);
    town.rank = rank_of(town.reach_km);
}

fn seats(world: &WorldState, towns: &mut [NamedPlace], registrar: &Registrar) -> Vec<NamedPlace> {
    let key = world.recipe.seed_for("realms").key();
    let mut seats = Vec::<NamedPlace>::new();
    let crown = |town: &mut NamedPlace| {
        make_capital(town);
        NamedPlace::point(PlaceKind::Realm, town.near, SiteKind::Fixed, town.reach_km)
    };
    for entry in registrar.entries().iter().filter(|entry| entry.kind == PlaceKind::Realm) {
        // A realm outlives its capital, if it has another town near by.
        let away = |town: &NamedPlace| town.near.distance(entry.at.direction()) as f32 * RADIUS_KM;
        let near =
            towns.iter_mut().filter(|town| town.kind != PlaceKind::Capital && away(town) < 250.0);
        if let Some(town) = near.min_by(|a, b| away(a).total_cmp(&away(b))) {
            let id = entry.id.as_str().into();
            let name = entry.name.as_str().into();
            seats.push(NamedPlace { id, name, ..crown(town) });
        }
    }
    let great = if registrar.is_open() { (towns.len() as f32 * CAPITAL_SHARE).ceil() } else { 0.0 };
    let scale = (world.recipe.radius_km as f32 / RADIUS_KM).sqrt().clamp(0.4, 1.0);
    for town in towns[..great as usize].iter_mut().filter(|town| town.id.is_empty()) {
        let chance = unit(hash1(key, world.grid.cell_at(town.near) as u32));
        let km = lerp(CAPITAL_SPACING_KM[0], CAPITAL_SPACING_KM[1], chance.sqrt()) / scale;
        if seats.iter().all(|seat| seat.near.distance(town.near) as f32 * RADIUS_KM > km) {
            seats.push(crown(town));
        }
    }
    seats
}

/// A town's very spot may lie a cell from its own, and a port's farther. Its realm holds all of that.
fn give_towns_room(world: &WorldState, towns: &[NamedPlace], owner: &mut Field<u16>) {
    let grid = &world.grid;
    let network = &world.hydrology.network;
    let owners: Vec<u16> = towns.iter().map(|town| owner.nearest(town.near)).collect();
    for reach_cells in [PORT_ROOM_CELLS, TOWN_ROOM_CELLS, 0.0] {
        for (town, &own) in towns.iter().zip(&owners).filter(|&(_, &own)| own != WILD) {
            let is_wide = reach_cells == PORT_ROOM_CELLS;
            for cell in disc(grid, town.near, reach_cells * grid.spacing_radians()) {
                if !is_wide || town.seeks_shore() && (network.is_sea(cell) || owner[cell] == WILD) {
                    owner[cell] = own;
                }
            }
        }
    }
}

/// Dijkstra's method, from every capital at once.
pub(super) fn territories(world: &WorldState, density: &Field<f32>, seats: &[DVec3]) -> Field<u16> {
    let grid = &world.grid;
    let water = &world.hydrology;
    let key = world.recipe.seed_for("borders").key();
    let scale = (world.recipe.radius_km as f32 / RADIUS_KM).sqrt().clamp(0.4, 1.0);
    let step_km = cell_km(grid) * scale;
    let cost_km = Field::from_fn(grid, |cell| {
        if water.network.is_sea(cell) {
            return SEA_COST * step_km;
        }
        let emptiness =
            smoothstep_range([1.2, 0.0], density[whole(grid, cell, density.grid())].sqrt());
        let steepness = smoothstep_range([200.0, 1300.0], water.relief_m[cell]);
        // Without broad luck too, a border on a plain would be a straight line of the grid.
        let broad =
            smooth_noise(key, grid.direction(cell) / (LUCK_CELLS * grid.spacing_radians())).x;
        let luck = lerp(0.6, 1.4, unit(hash1(key, cell as u32))) * (1.0 + 0.85 * broad);
        luck * step_km * (1.0 + EMPTY_COST * emptiness + MOUNTAIN_COST * steepness)
    });
    let river = |cell: usize| smoothstep_range([2.5, 7.0], water.discharge_m3s[cell].sqrt().sqrt());
    let mut paths = ShortestPaths::new(grid.cell_count(), REACH_KM);
    // Of two capitals in one cell, the later has it.
    for (index, seat) in seats.iter().enumerate().take(usize::from(u16::MAX - 1)).rev() {
        let cell = grid.cell_at(*seat);
        paths.offer(cell, WEAKNESS * REACH_KM * unit(hash1(!key, cell as u32)), index + 1);
    }
    while let Some(cell) = paths.settle_next() {
        let around = grid.around(cell);
        for (step, next) in around.into_iter().enumerate() {
            if paths.is_settled(next) {
                continue;
            }
            // A diagonal step could slip between the cells of a river.
            let beside = if step < 4 {
                0.0
            } else {
                river(around[step - 4]).min(river(around[(step - 3) % 4]))
            };
            let crossing_km = RIVER_KM * (river(next).max(beside) - river(cell)).max(0.0);
            let length = if step < 4 { 1.0 } else { std::f32::consts::SQRT_2 };
            let offered_km = paths.costs[cell] + cost_km[next] * length + crossing_km;
            paths.offer(next, offered_km, paths.tags[cell] as usize);
        }
    }
    Field::from_fn(grid, |cell| paths.tags[cell] as u16)
}
