//! A journey day by day: how far, where the night is spent, and what is crossed on the way.

use std::collections::HashMap;

use glam::DVec3;
use terrella_planet::{LatLon, Planet};

use super::Travel;
use super::crossings::{Crossing, CrossingKind};
use super::journey::Passage;
use crate::gazetteer::cells::length;
use crate::gazetteer::{Gazetteer, NamedPlace};
use crate::world_state::PlaceKind;

/// A day may be shortened or stretched to these shares of itself, to reach a bed.
const DAY_SHARES: [f64; 2] = [0.7, 1.15];
/// In cells: how far off the way a village, a town and a pass may lie.
const VILLAGE_CELLS: f64 = 0.3;
const TOWN_CELLS: f64 = 1.0;
const PASS_CELLS: f64 = 1.0;
/// A summit of the way is a pass if the way climbs and falls this far on both sides of it.
const LEAST_PASS_M: f32 = 400.0;
/// A realm is entered only if the way stays in it for so many cells, and not where it skirts a border.
const LEAST_STAY_CELLS: f64 = 1.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Day {
    pub length_km: f64,
    /// Where it ends.
    pub at: LatLon,
    /// The town or village there. With none it ends in a camp, or aboard.
    pub stop: Option<String>,
    pub events: Vec<Event>,
}

/// Something on the way.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Event {
    /// `town`, `bridge`, `ford`, `ferry`, `pass` or `border`.
    pub kind: String,
    /// Of the place, the water that is crossed, or the realm that is entered; empty if it has none.
    pub name: String,
    /// What happens, in words.
    pub words: String,
}

impl Day {
    /// Such as "Alder Ford, into Vimark; night at Kaimura".
    pub fn words(&self, by: Travel, is_last: bool) -> String {
        let night = match (&self.stop, is_last, by) {
            (Some(name), true, _) => format!("arrive at {name}"),
            (None, true, _) => "arrive".to_owned(),
            (Some(name), ..) => format!("night at {name}"),
            (None, _, Travel::Ship) => "night aboard".to_owned(),
            (None, ..) => "camp".to_owned(),
        };
        let is_stop =
            |event: &&Event| event.kind == "town" && Some(&event.name) == self.stop.as_ref();
        let events = self.events.iter().filter(|event| !is_stop(event)).map(|event| &*event.words);
        let events = events.collect::<Vec<_>>().join(", ");
        if events.is_empty() { night } else { format!("{events}; {night}") }
    }
}

/// Finds the point of a way that is nearest to a place.
struct Milestones<'a> {
    world: &'a Planet,
    points: &'a [DVec3],
    in_cell: HashMap<usize, Vec<usize>>,
}

impl<'a> Milestones<'a> {
    fn new(world: &'a Planet, points: &'a [DVec3]) -> Self {
        let mut in_cell: HashMap<usize, Vec<usize>> = HashMap::new();
        for (index, &at) in points.iter().enumerate() {
            in_cell.entry(world.grid.cell_at(at)).or_default().push(index);
        }
        Self { world, points, in_cell }
    }

    fn nearest(&self, at: DVec3, within_cells: f64) -> Option<usize> {
        let grid = &self.world.grid;
        let away = |index: &usize| self.points[*index].distance(at);
        let cells = grid.around(grid.cell_at(at)).into_iter().chain([grid.cell_at(at)]);
        let near = cells.filter_map(|cell| self.in_cell.get(&cell)).flatten().copied();
        near.min_by(|a, b| away(a).total_cmp(&away(b)))
            .filter(|index| away(index) < within_cells * grid.spacing_radians())
    }
}

fn event(kind: &str, name: &str, words: String) -> Event {
    Event { kind: kind.to_owned(), name: name.to_owned(), words }
}

pub(super) fn days(gazetteer: &Gazetteer, passage: &Passage, by: Travel) -> Vec<Day> {
    let world = &gazetteer.world;
    let points = &passage.points[..];
    let stones = Milestones::new(world, points);
    let last = points.len().saturating_sub(1);
    let time = |index: usize| passage.days[index][usize::from(by == Travel::Horse)];
    let towns = gazetteer.places.iter().filter(|place| place.kind.is_built() && !place.is_drowned);
    let mut beds: Vec<(usize, NamedPlace)> = towns
        .filter_map(|town| Some((stones.nearest(town.position(), TOWN_CELLS)?, town.clone())))
        .collect();
    let passed = |(index, town): &(usize, NamedPlace)| {
        (*index, event("town", &town.name, town.name.to_string()))
    };
    let mut events: Vec<(usize, Event)> = beds.iter().map(passed).collect();
    if by != Travel::Ship {
        let mut cells: Vec<usize> = stones.in_cell.keys().copied().collect();
        cells.sort_unstable();
        let villages = gazetteer.villages_in(&cells).into_iter();
        beds.extend(villages.filter_map(|of| Some((stones.nearest(of.near, VILLAGE_CELLS)?, of))));
        events.extend(crossings(gazetteer, passage, &stones));
        events.extend(passes(gazetteer, &stones));
        events.extend(borders(gazetteer, points));
    }
    events.sort_by_key(|&(index, _)| index);

    let mut days = Vec::new();
    let mut first = 0;
    let mut events = events.into_iter().peekable();
    while first < last {
        let share = |index: usize| time(index) - time(first);
        let is_final = share(last) < DAY_SHARES[1];
        let is_in_reach = |(index, bed): &&(usize, NamedPlace)| match is_final {
            true => {
                bed.position().distance(points[last]) < VILLAGE_CELLS * world.grid.spacing_radians()
            }
            // A ship sails through the night.
            false => by != Travel::Ship && (DAY_SHARES[0]..DAY_SHARES[1]).contains(&share(*index)),
        };
        let bed = beds.iter().filter(is_in_reach).max_by_key(|(_, bed)| bed.population);
        let dusk = || (first + 1..last).find(|&index| share(index) >= 1.0).unwrap_or(last);
        let end = if is_final { last } else { bed.map_or_else(dusk, |&(index, _)| index) };
        let today = std::iter::from_fn(|| events.next_if(|&(index, _)| index <= end));
        let is_start = |(index, event): &(usize, Event)| {
            event.kind == "town"
                && length(&points[..=*index]) < VILLAGE_CELLS * world.grid.spacing_radians()
        };
        days.push(Day {
            length_km: length(&points[first..=end]) * world.recipe.radius_km,
            at: LatLon::of(points[end]),
            stop: bed.map(|(_, bed)| bed.name.to_string()),
            events: today.filter(|of| !is_start(of)).map(|(_, event)| event).collect(),
        });
        first = end;
    }
    days
}

fn crossings(gazetteer: &Gazetteer, passage: &Passage, stones: &Milestones) -> Vec<(usize, Event)> {
    let wild = |crossing: &Crossing| match crossing.span {
        CrossingKind::River { m3s } => {
            let name = gazetteer.river_at(crossing.at, m3s).map_or("", |river| &river.name);
            let river = if name.is_empty() { "a river".to_owned() } else { format!("the {name}") };
            match crossing.kind(false) {
                PlaceKind::Ferry => event("ferry", name, format!("by boat over {river}")),
                _ => event("ford", name, format!("ford {river}")),
            }
        }
        CrossingKind::Still { .. } => event("ferry", "", "by boat over a narrows".to_owned()),
    };
    let met = passage.crossings.iter().filter_map(|(crossing, road)| {
        let named = road.and_then(|road| gazetteer.crossing_place(crossing, road));
        let named =
            named.map(|place| event(&place.kind.word(), &place.name, place.name.to_string()));
        Some((stones.nearest(crossing.at, 1.0)?, named.unwrap_or_else(|| wild(crossing))))
    });
    met.collect()
}

/// The summits of the way, by their names where they have them.
fn passes(gazetteer: &Gazetteer, stones: &Milestones) -> Vec<(usize, Event)> {
    let world = &gazetteer.world;
    let named = gazetteer.of_kind(PlaceKind::Pass).filter_map(|pass| {
        Some((
            stones.nearest(pass.near, PASS_CELLS)?,
            event("pass", &pass.name, pass.name.to_string()),
        ))
    });
    let mut found: Vec<(usize, Event)> = named.collect();
    let mut low_m = f32::INFINITY;
    let mut top = None::<(usize, f32)>;
    for (index, &at) in stones.points.iter().enumerate() {
        let height_m = world.terrain.elevation_m.sample(at);
        match top {
            Some((summit, top_m)) if height_m < top_m - LEAST_PASS_M => {
                let reach = 3.0 * PASS_CELLS * world.grid.spacing_radians();
                if found
                    .iter()
                    .all(|&(other, _)| stones.points[other].distance(stones.points[summit]) > reach)
                {
                    found.push((summit, event("pass", "", "over a pass".to_owned())));
                }
                low_m = height_m;
                top = None;
            }
            _ if height_m > top.map_or(low_m + LEAST_PASS_M, |(_, top_m)| top_m) => {
                top = Some((index, height_m))
            }
            _ => low_m = low_m.min(height_m),
        }
    }
    found
}

fn borders(gazetteer: &Gazetteer, points: &[DVec3]) -> Vec<(usize, Event)> {
    let realm = |at: &DVec3| gazetteer.realms.id_at(*at);
    let least = LEAST_STAY_CELLS * gazetteer.world.grid.spacing_radians();
    let mut found = Vec::new();
    let mut index = 0;
    let mut current = points.first().and_then(realm);
    for run in points.chunk_by(|a, b| realm(a) == realm(b)) {
        let entered = realm(&run[0]);
        let is_last = index + run.len() == points.len();
        if entered != current && (is_last || length(run) > least) {
            let name = entered.and_then(|id| gazetteer.place(id)).map_or("", |realm| &realm.name);
            let land = if name.is_empty() { "the wilderness" } else { name };
            found.push((index, event("border", name, format!("into {land}"))));
            current = entered;
        }
        index += run.len();
    }
    found
}
