//! Finds each cell's way to the sea: downhill where it can, and else over the lowest pass, which a
//! Priority-Flood finds.

use glam::Vec3;

use super::drawn::Drawn;
use super::graph::DrainageGraph;
use super::junctions::{Junctions, relief_m};
use super::network::Network;
use super::{blocks, breaches};
use crate::base::hash::{Seed, signed};
use crate::base::math::lerp;
use crate::base::simd::BATCH;
use crate::sphere::Field;
use crate::terrain::Terrain;
use crate::{Progress, Result};

/// Water below sea level that is cut off, and smaller than this share of the planet, is a hollow
/// that rivers may flow through.
const LEAST_SEA_SHARE: f64 = 1.5e-4;
/// Rivers head for the nearest sea, not the deepest.
const MOUTH_DEPTH_M: f32 = 20.0;
const VALLEY_SHARE_OF_RELIEF: f32 = 0.35;

/// Where water goes, which does not depend on the climate.
pub(super) struct Routes {
    pub network: Network,
    /// The ground's height at each junction.
    pub ground_m: Field<f32>,
    pub drawn: Drawn,
}

pub(super) fn route(
    terrain: &Terrain,
    sea: &Field<bool>,
    junctions: &Junctions,
    seed: Seed,
    progress: &Progress,
) -> Result<Routes> {
    let grid = terrain.elevation_m.grid();
    let drawn = Drawn::new(terrain, sea);
    let near_land = Field::from_rows(grid, |first, is_near: &mut [bool]| {
        for row in sea.rows_around(first, true) {
            for beside in [&row[..], &row[1..], &row[2..]] {
                is_near.iter_mut().zip(beside).for_each(|(is_near, is_sea)| *is_near |= !is_sea);
            }
        }
    });
    let place = Field::from_rows(grid, |first, row| {
        for (cell, places) in (first..).step_by(BATCH).zip(row.chunks_mut(BATCH)) {
            let is_near = &near_land[cell..][..BATCH];
            if is_near.contains(&true) {
                let found = junctions.places_from(cell);
                (0..BATCH).filter(|&i| is_near[i]).for_each(|i| places[i] = found.get(i).as_vec3());
            }
        }
    });
    let mut ground_m = Field::from_rows(grid, |first, row| {
        for (cell, heights_m) in (first..).step_by(BATCH).zip(row.as_chunks_mut::<BATCH>().0) {
            let is_sea = &sea[cell..][..BATCH];
            if let Some(land) = is_sea.iter().position(|&is_sea| !is_sea) {
                let place = |i: usize| place[cell + if is_sea[i] { land } else { i }].as_dvec3();
                let found_m = terrain.elevation_m.sample_batch(&std::array::from_fn(place));
                *heights_m = found_m.map(|metres| metres.max(0.5));
            }
            for i in (0..BATCH).filter(|&i| is_sea[i]) {
                heights_m[i] = terrain.elevation_m[cell + i].max(-MOUTH_DEPTH_M);
            }
        }
    });
    let mut links =
        Field::from_fn(grid, |cell| if near_land[cell] { links(&place, cell) } else { 0 });
    open_drawn_links(&drawn, &mut links);
    let mesh = DrainageGraph::new(sea, &place, &links, &drawn);
    progress.advance(0.15)?;

    // A second pass over heights that the first pass's rivers have deepened makes parallel
    // streams capture one another.
    // Rugged land hides valleys lower than its mean height, and gorges are found through them.
    let unstepped = blocks::unstepped(terrain, sea, seed);
    let even_m = |cell: usize, metres: f32| match &unstepped {
        Some((share, smooth_m)) if !sea[cell] => lerp(metres, smooth_m[cell].max(0.5), share[cell]),
        _ => metres,
    };
    let floor_m = Field::from_fn(grid, |cell| {
        let metres = even_m(cell, ground_m[cell]);
        let hidden_m = VALLEY_SHARE_OF_RELIEF * relief_m(terrain.roughness[cell]);
        if sea[cell] { metres } else { metres - hidden_m.min(0.7 * metres) }
    });
    // Or a block that a river now crosses would dam it.
    ground_m
        .iter_mut()
        .enumerate()
        .for_each(|(cell, metres)| *metres = metres.min(even_m(cell, *metres)));
    let first = mesh.drain(floor_m.clone());
    progress.advance(0.35)?;
    let order = first.upstream_first();
    let area_km2 = first.basin_areas_km2(&order);
    let cell_km2 = (grid.spacing_m().powi(2) * 1e-6) as f32;
    let mut deepened_m = Field::from_fn(grid, |cell| {
        if sea[cell] {
            ground_m[cell] - 4.0 * MOUTH_DEPTH_M
        } else {
            let size = libm::logf(area_km2[cell] / cell_km2).clamp(0.0, 4.0);
            let nudge = 0.04 * signed(junctions.hash(cell).rotate_left(8));
            floor_m[cell] - relief_m(terrain.roughness[cell]) * (0.1 * size + nudge)
        }
    });
    let beside = |cell: usize| mesh.linked(cell).map(|(_, other)| other);
    for (way, pass_m) in breaches::find(&floor_m, &order, sea, beside) {
        if !way.iter().any(|cell| drawn.levels_m.contains_key(cell)) {
            let mut bed_m = f32::MAX;
            for cell in way {
                bed_m = bed_m.next_down().min(deepened_m[cell]);
                deepened_m[cell] = bed_m;
                ground_m[cell] = ground_m[cell].min(pass_m.max(0.5));
            }
        }
    }
    Ok(Routes { network: mesh.drain(deepened_m), ground_m, drawn })
}

pub(super) fn open_sea(elevation_m: &Field<f32>) -> Field<bool> {
    let grid = elevation_m.grid();
    let mut sea = Field::from_fn(grid, |cell| elevation_m[cell] <= 0.0);
    let least_cells = (grid.cell_count() as f64 * LEAST_SEA_SHARE) as usize;
    let mut seen = vec![false; sea.len()];
    let mut body: Vec<u32> = Vec::new();
    for start in 0..sea.len() {
        if !sea[start] || std::mem::replace(&mut seen[start], true) {
            continue;
        }
        body.clear();
        body.push(start as u32);
        let mut done = 0;
        while let Some(&cell) = body.get(done) {
            done += 1;
            for other in grid.sides(cell as usize) {
                if sea[other] && !std::mem::replace(&mut seen[other], true) {
                    body.push(other as u32);
                }
            }
        }
        if body.len() < least_cells {
            body.iter().for_each(|&cell| sea[cell as usize] = false);
        }
    }
    sea
}

/// A bit for each step that water may take. Of two diagonals that cross, only the shorter is open.
fn links(place: &Field<Vec3>, cell: usize) -> u8 {
    let grid = place.grid();
    let sides = grid.sides(cell);
    (0..4).fold(0b1111, |open, corner| {
        let crossing = place[sides[corner]].distance_squared(place[sides[(corner + 1) % 4]]);
        let is_shorter = |other: usize| place[cell].distance_squared(place[other]) < crossing;
        open | u8::from(grid.step(cell, 4 + corner).is_some_and(is_shorter)) << (4 + corner)
    })
}

/// A drawn river may take either diagonal, and no stream then crosses it by the other.
fn open_drawn_links(drawn: &Drawn, links: &mut Field<u8>) {
    let grid = links.grid().clone();
    let mut set = |ends: [usize; 2], is_open: bool| {
        for [from, to] in [ends, [ends[1], ends[0]]] {
            if let Some(step) = grid.around(from).iter().position(|&other| other == to) {
                links[from] = links[from] & !(1 << step) | u8::from(is_open) << step;
            }
        }
    };
    for (&cell, &(step, _)) in drawn.rivers.iter().filter(|(_, (step, _))| *step >= 4) {
        let around = grid.around(cell);
        let corner = usize::from(step) - 4;
        set([around[corner], around[(corner + 1) % 4]], false);
    }
    for (&cell, &(step, _)) in &drawn.rivers {
        set([cell, grid.around(cell)[usize::from(step)]], true);
    }
}
