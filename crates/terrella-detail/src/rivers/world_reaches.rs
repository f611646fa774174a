//! The world's network as reaches: one from each land cell's junction to its receiver's.

use glam::DVec3;
use terrella_planet::base::hash::{hash1, unit};
use terrella_planet::base::simd::{apply, vectorised};
use terrella_planet::hydrology::{Lake, Sound};
use terrella_planet::sphere::ChartedPoint;
use terrella_planet::{Planet, Water};

use super::cells::RecentCells;
use super::reach::{ReachTerrain, RiverReach, TributaryOrigin, Vertex};
use super::{RiverEnd, delta};
use crate::forms::is_braided;

/// A lake covers this share of each reach that enters or leaves it.
const LAKE_SHARE: f32 = 0.38;
/// The drowned valley through a sound is between these depths.
const SOUND_FLOOR_M: [f32; 2] = [-30.0, -6.0];

#[apply(vectorised)]
pub(crate) fn world_reaches(
    planet: &Planet,
    cells: &[usize],
    with_deltas: bool,
) -> Vec<RiverReach> {
    let water = &planet.hydrology;
    let mut reaches = Vec::with_capacity(cells.len() * 5 / 4);
    // Deltas come with the level at which every cell has its river.
    let places = RecentCells::new(planet).dense_if(with_deltas);
    let vertices = RecentCells::new(planet);
    let junction = |cell: usize| vertices.get(cell, || junction(planet, &places, cell));
    for &cell in cells {
        let from = junction(cell);
        let receiver = water.network.receiver(cell);
        let country = ReachTerrain::of(planet, cell);
        if water.network.is_sea(cell) {
            if let Some(sound) = planet.sounds().get(&cell) {
                reaches.push(drowned(
                    planet,
                    cell,
                    sound,
                    RiverReach::new(from, junction(sound.next), country),
                ));
            }
            continue;
        }
        let is_braided = with_deltas && is_braided(planet, cell);
        let reach = RiverReach {
            is_braided,
            // A braided river does not meander.
            has_meandered: is_braided,
            discharge_m3s: water.discharge_m3s[cell],
            formative_m3s: planet.formative_m3s(cell),
            basin_km2: water.basin_km2[cell],
            is_anchored: true,
            ..RiverReach::new(from, receiver.map_or(from, junction), country)
        };
        match receiver {
            Some(next) if water.network.is_sea(next) => {
                let mouth = into_sea(planet, reach, next);
                match with_deltas.then(|| delta::distributaries(planet, &mouth, cell)).flatten() {
                    Some(distributaries) => reaches.extend(distributaries),
                    None => push_through_lakes(planet, mouth, cell, next, &mut reaches),
                }
            }
            _ => push_through_lakes(planet, reach, cell, receiver.unwrap_or(cell), &mut reaches),
        }
    }
    reaches
}

/// The main stream passes through a junction without a kink.
#[apply(vectorised)]
fn junction(planet: &Planet, places: &RecentCells<DVec3>, cell: usize) -> Vertex {
    let water = &planet.hydrology;
    let here = places.junction(cell);
    let toward = |other: usize| (places.junction(other) - here).normalize_or_zero();
    let by_area = |&a: &usize, &b: &usize| water.basin_km2[a].total_cmp(&water.basin_km2[b]);
    let leaving = water.network.receiver(cell).map_or(DVec3::ZERO, toward);
    let arriving = -water.network.donors(cell).max_by(by_area).map_or(DVec3::ZERO, toward);
    let heading = (leaving * 1.05 + arriving).normalize_or_zero().as_vec3();
    let place = ChartedPoint::new(here);
    let mut vertex = Vertex::new(place, place.hash(), heading, water.river_height_m[cell]);
    if arriving == DVec3::ZERO {
        vertex.bud = TributaryOrigin::Head;
    }
    if let Some(lake) = water.lakes.at(cell) {
        let chance = unit(hash1(water.junctions.hash(cell), 2));
        let pinch = if lake.scoop_m > 0.0 { 0.6 + 0.4 * chance } else { 1.0 };
        vertex.spread_m = lake.half_width_m * pinch;
        let is_pan =
            lake.kind() == Water::SaltLake && planet.terrain.elevation_m[cell] >= lake.level_m;
        vertex.floor_m =
            lake.level_m + if is_pan { Lake::PAN_HEIGHT_M } else { -0.3 * lake.scoop_m.min(150.0) };
    }
    vertex
}

/// The floor reaches sea level about where the coast is. A fjord's rises to the shelf at its mouth.
fn into_sea(planet: &Planet, mut reach: RiverReach, sea_cell: usize) -> RiverReach {
    let elevation_m = &planet.terrain.elevation_m;
    let land_m = elevation_m.sample(reach.from.place.direction).max(1.0);
    let sea_m = elevation_m[sea_cell].min(-1.0);
    let floor_m = reach.from.floor_m;
    reach.to.floor_m =
        if floor_m > 0.0 { (floor_m * sea_m / land_m).max(-floor_m) } else { floor_m.max(sea_m) };
    RiverReach { ends: RiverEnd::Sea, ..reach }
}

/// A river's way through a sound.
fn drowned(planet: &Planet, cell: usize, sound: &Sound, reach: RiverReach) -> RiverReach {
    let heading = (reach.to.place.direction - reach.from.place.direction).normalize_or_zero();
    let end = |vertex: Vertex, cell: usize| {
        let floor_m = planet.terrain.elevation_m[cell].clamp(SOUND_FLOOR_M[0], SOUND_FLOOR_M[1]);
        Vertex::new(vertex.place, vertex.key, heading.as_vec3(), floor_m)
    };
    RiverReach {
        from: end(reach.from, cell),
        to: end(reach.to, sound.next),
        discharge_m3s: sound.discharge_m3s,
        formative_m3s: sound.formative_m3s,
        basin_km2: sound.basin_km2,
        is_anchored: true,
        ends: RiverEnd::Sea,
        ..reach
    }
}

/// Cuts a reach where it leaves or enters a lake, so that the parts in a lake are level.
#[inline(always)]
fn push_through_lakes(
    planet: &Planet,
    mut reach: RiverReach,
    cell: usize,
    next: usize,
    reaches: &mut Vec<RiverReach>,
) {
    let lakes = &planet.hydrology.lakes;
    let chord = (reach.to.place.direction - reach.from.place.direction).normalize_or_zero();
    // A side stream meets the main one at an angle, instead of bending to run beside it.
    let agreement = reach.to.heading.dot(chord.as_vec3());
    if planet.hydrology.basin_km2[next] > 2.2 * reach.basin_km2 || agreement < 0.3 {
        reach.to.heading = (chord.as_vec3() + 0.4 * reach.to.heading).normalize_or_zero();
    }
    let within = |piece: RiverReach, cell: usize| {
        let base_level_m = lakes.at(cell).map_or(0.0, |lake| lake.level_m);
        RiverReach { lake: lakes.id[cell], base_level_m, ..piece }
    };
    let shore = |vertex: Vertex, level_m: f32| {
        Vertex::new(vertex.place, vertex.place.hash(), vertex.heading, level_m)
    };
    if lakes.id[cell] == lakes.id[next] {
        return reaches.push(within(reach, cell));
    }
    let mut share_left = 1.0;
    if let Some(lake) = lakes.at(cell) {
        let [inside, outside] = reach.cut(LAKE_SHARE, 0.0);
        let sill = shore(inside.to, lake.level_m);
        reaches.push(within(RiverReach { to: sill, ..inside }, cell));
        reach = RiverReach { from: sill, ..outside };
        share_left = 1.0 - LAKE_SHARE;
    }
    let Some(lake) = lakes.at(next) else { return reaches.push(reach) };
    let [outside, inside] = reach.cut(1.0 - LAKE_SHARE / share_left, 0.0);
    let inlet = shore(inside.from, lake.level_m);
    reaches.push(RiverReach { to: inlet, ends: RiverEnd::Lake, ..outside });
    reaches.push(within(RiverReach { from: inlet, ..inside }, next));
}
