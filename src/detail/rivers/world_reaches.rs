//! The world's network as reaches: one from each land cell's junction to its receiver's.

use glam::DVec3;

use super::cells::RecentCells;
use super::reach::{Bud, Country, Reach, Vertex};
use super::{RiverEnd, delta};
use crate::base::hash::{hash1, unit};
use crate::base::simd::{apply, vectorised};
use crate::detail::forms::is_braided;
use crate::hydrology::{Lake, Sound};
use crate::sphere::Place;
use crate::{Water, World};

/// A lake covers this share of each reach that enters or leaves it.
const LAKE_SHARE: f32 = 0.38;
/// The drowned valley through a sound is between these depths.
const SOUND_FLOOR_M: [f32; 2] = [-30.0, -6.0];

#[apply(vectorised)]
pub(in crate::detail) fn world_reaches(
    world: &World,
    cells: &[usize],
    with_deltas: bool,
) -> Vec<Reach> {
    let water = &world.hydrology;
    let mut reaches = Vec::with_capacity(cells.len() * 5 / 4);
    // Deltas come with the level at which every cell has its river.
    let places = RecentCells::new(world).dense_if(with_deltas);
    let vertices = RecentCells::new(world);
    let junction = |cell: usize| vertices.get(cell, || junction(world, &places, cell));
    for &cell in cells {
        let from = junction(cell);
        let receiver = water.network.receiver(cell);
        let country = Country::of(world, cell);
        if water.network.is_sea(cell) {
            if let Some(sound) = world.sounds().get(&cell) {
                reaches.push(drowned(
                    world,
                    cell,
                    sound,
                    Reach::new(from, junction(sound.next), country),
                ));
            }
            continue;
        }
        let is_braided = with_deltas && is_braided(world, cell);
        let reach = Reach {
            is_braided,
            // A braided river does not meander.
            has_meandered: is_braided,
            discharge_m3s: water.discharge_m3s[cell],
            formative_m3s: world.formative_m3s(cell),
            basin_km2: water.basin_km2[cell],
            is_anchored: true,
            ..Reach::new(from, receiver.map_or(from, junction), country)
        };
        match receiver {
            Some(next) if water.network.is_sea(next) => {
                let mouth = into_sea(world, reach, next);
                match with_deltas.then(|| delta::distributaries(world, &mouth, cell)).flatten() {
                    Some(distributaries) => reaches.extend(distributaries),
                    None => push_through_lakes(world, mouth, cell, next, &mut reaches),
                }
            }
            _ => push_through_lakes(world, reach, cell, receiver.unwrap_or(cell), &mut reaches),
        }
    }
    reaches
}

/// The main stream passes through a junction without a kink.
#[apply(vectorised)]
fn junction(world: &World, places: &RecentCells<DVec3>, cell: usize) -> Vertex {
    let water = &world.hydrology;
    let here = places.junction(cell);
    let toward = |other: usize| (places.junction(other) - here).normalize_or_zero();
    let by_area = |&a: &usize, &b: &usize| water.basin_km2[a].total_cmp(&water.basin_km2[b]);
    let leaving = water.network.receiver(cell).map_or(DVec3::ZERO, toward);
    let arriving = -water.network.donors(cell).max_by(by_area).map_or(DVec3::ZERO, toward);
    let heading = (leaving * 1.05 + arriving).normalize_or_zero().as_vec3();
    let place = Place::new(here);
    let mut vertex = Vertex::new(place, place.hash(), heading, water.river_height_m[cell]);
    if arriving == DVec3::ZERO {
        vertex.bud = Bud::Head;
    }
    if let Some(lake) = water.lakes.at(cell) {
        let chance = unit(hash1(water.junctions.hash(cell), 2));
        let pinch = if lake.scoop_m > 0.0 { 0.6 + 0.4 * chance } else { 1.0 };
        vertex.spread_m = lake.half_width_m * pinch;
        let is_pan =
            lake.kind() == Water::SaltLake && world.terrain.elevation_m[cell] >= lake.level_m;
        vertex.floor_m =
            lake.level_m + if is_pan { Lake::PAN_HEIGHT_M } else { -0.3 * lake.scoop_m.min(150.0) };
    }
    vertex
}

/// The floor reaches sea level about where the coast is. A fjord's rises to the shelf at its mouth.
fn into_sea(world: &World, mut reach: Reach, sea_cell: usize) -> Reach {
    let elevation_m = &world.terrain.elevation_m;
    let land_m = elevation_m.sample(reach.from.place.direction).max(1.0);
    let sea_m = elevation_m[sea_cell].min(-1.0);
    let floor_m = reach.from.floor_m;
    reach.to.floor_m =
        if floor_m > 0.0 { (floor_m * sea_m / land_m).max(-floor_m) } else { floor_m.max(sea_m) };
    Reach { ends: RiverEnd::Sea, ..reach }
}

/// A river's way through a sound.
fn drowned(world: &World, cell: usize, sound: &Sound, reach: Reach) -> Reach {
    let heading = (reach.to.place.direction - reach.from.place.direction).normalize_or_zero();
    let end = |vertex: Vertex, cell: usize| {
        let floor_m = world.terrain.elevation_m[cell].clamp(SOUND_FLOOR_M[0], SOUND_FLOOR_M[1]);
        Vertex::new(vertex.place, vertex.key, heading.as_vec3(), floor_m)
    };
    Reach {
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
    world: &World,
    mut reach: Reach,
    cell: usize,
    next: usize,
    reaches: &mut Vec<Reach>,
) {
    let lakes = &world.hydrology.lakes;
    let chord = (reach.to.place.direction - reach.from.place.direction).normalize_or_zero();
    // A side stream meets the main one at an angle, instead of bending to run beside it.
    let agreement = reach.to.heading.dot(chord.as_vec3());
    if world.hydrology.basin_km2[next] > 2.2 * reach.basin_km2 || agreement < 0.3 {
        reach.to.heading = (chord.as_vec3() + 0.4 * reach.to.heading).normalize_or_zero();
    }
    let within = |piece: Reach, cell: usize| {
        let base_level_m = lakes.at(cell).map_or(0.0, |lake| lake.level_m);
        Reach { lake: lakes.id[cell], base_level_m, ..piece }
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
        reaches.push(within(Reach { to: sill, ..inside }, cell));
        (reach, share_left) = (Reach { from: sill, ..outside }, 1.0 - LAKE_SHARE);
    }
    let Some(lake) = lakes.at(next) else { return reaches.push(reach) };
    let [outside, inside] = reach.cut(1.0 - LAKE_SHARE / share_left, 0.0);
    let inlet = shore(inside.from, lake.level_m);
    reaches.push(Reach { to: inlet, ends: RiverEnd::Lake, ..outside });
    reaches.push(within(Reach { from: inlet, ..inside }, next));
}
