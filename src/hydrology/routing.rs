//! Finds each cell's way to the sea: downhill where it can, and else over the lowest pass.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;

use super::junctions::{Junctions, relief_m};
use super::network::{Network, SEA, SINK};
use crate::base::hash::signed;
use crate::sphere::{Field, Grid};
use crate::terrain::Terrain;
use crate::{Progress, Result};

/// Water below sea level that is cut off, and smaller than this share of the planet, is a hollow
/// that rivers may flow through.
const LEAST_SEA_SHARE: f64 = 1.5e-4;
/// Rivers head for the nearest sea, not the deepest.
const MOUTH_DEPTH_M: f32 = 20.0;
const VALLEY_SHARE_OF_RELIEF: f32 = 0.35;

/// The network, and the height of the ground at each cell's junction.
pub(super) fn route(
    terrain: &Terrain,
    junctions: &Junctions,
    progress: &Progress,
) -> Result<(Network, Field<f32>)> {
    let grid = terrain.elevation_m.grid();
    let sea = open_sea(&terrain.elevation_m);
    let near_land = |cell: usize| !sea[cell] || grid.neighbours(cell).any(|other| !sea[other]);
    let place = Field::from_fn(grid, |cell| match near_land(cell) {
        true => junctions.place(cell).as_vec3(),
        false => Vec3::ZERO,
    });
    let ground_m = Field::from_fn(grid, |cell| match sea[cell] {
        true => terrain.elevation_m[cell].max(-MOUTH_DEPTH_M),
        false => terrain.elevation_m.sample(place[cell].as_dvec3()).max(0.5),
    });
    let links = Field::from_fn(grid, |cell| if near_land(cell) { links(&place, cell) } else { 0 });
    let mesh = Mesh { sea: &sea, place: &place, links: &links };
    progress.advance(0.15)?;

    // A second pass over heights that the first pass's rivers have deepened makes parallel
    // streams capture one another.
    // Rugged land hides valleys lower than its mean height, and gorges are found through them.
    let floor_m = Field::from_fn(grid, |cell| {
        ground_m[cell]
            - if sea[cell] {
                0.0
            } else {
                (VALLEY_SHARE_OF_RELIEF * relief_m(terrain.roughness[cell]))
                    .min(0.7 * ground_m[cell])
            }
    });
    let first = mesh.drain(&floor_m);
    progress.advance(0.35)?;
    let area_km2 = first.basin_areas_km2(&first.upstream_first());
    let cell_km2 = (grid.spacing_m().powi(2) * 1e-6) as f32;
    let deepened_m = Field::from_fn(grid, |cell| match sea[cell] {
        true => ground_m[cell] - 4.0 * MOUTH_DEPTH_M,
        false => {
            let size = libm::logf(area_km2[cell] / cell_km2).clamp(0.0, 4.0);
            let nudge = 0.04 * signed(junctions.hash(cell).rotate_left(8));
            floor_m[cell] - relief_m(terrain.roughness[cell]) * (0.1 * size + nudge)
        }
    });
    Ok((mesh.drain(&deepened_m), ground_m))
}

fn open_sea(elevation_m: &Field<f32>) -> Field<bool> {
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

struct Mesh<'a> {
    sea: &'a Field<bool>,
    place: &'a Field<Vec3>,
    links: &'a Field<u8>,
}

impl Mesh<'_> {
    fn linked(&self, cell: usize) -> impl Iterator<Item = (u8, usize)> + '_ {
        let grid: &Grid = self.sea.grid();
        let open = (0..8u8).filter(move |step| self.links[cell] >> step & 1 == 1);
        open.filter_map(move |step| Some((step, grid.step(cell, usize::from(step))?)))
    }

    /// Each cell takes its steepest way down among the cells that a rising flood reached before it,
    /// so there are no loops. With no way down, it goes back the way the flood came.
    fn drain(&self, height_m: &Field<f32>) -> Network {
        let rank = self.flood_ranks(height_m);
        let step = Field::from_fn(self.sea.grid(), |cell| {
            if self.sea[cell] {
                return SEA;
            }
            let earlier = || self.linked(cell).filter(|&(_, other)| rank[other] < rank[cell]);
            let slope = |other: usize| {
                (height_m[cell] - height_m[other]) / self.place[cell].distance(self.place[other])
            };
            let downhill = earlier().map(|(step, other)| (step, slope(other)));
            let steepest = downhill.filter(|way| way.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
            let back = || earlier().min_by_key(|&(_, other)| rank[other]).map(|way| way.0);
            steepest.map(|way| way.0).or_else(back).unwrap_or(SINK)
        });
        Network { step }
    }

    /// The order in which a flood from the sea, always taking the lowest cell on its rim, reaches
    /// the land. A world with no sea is flooded from its lowest cell.
    fn flood_ranks(&self, height_m: &Field<f32>) -> Vec<u32> {
        const QUEUED: u32 = u32::MAX - 1;
        const UNSEEN: u32 = u32::MAX;
        let mut rank: Vec<u32> = self.sea.iter().map(|&sea| if sea { 0 } else { UNSEEN }).collect();
        let mut shore: Vec<usize> = (0..rank.len())
            .filter(|&cell| !self.sea[cell] && self.linked(cell).any(|way| self.sea[way.1]))
            .collect();
        if shore.is_empty() {
            let land = (0..rank.len()).filter(|&cell| !self.sea[cell]);
            shore.extend(land.min_by(|&a, &b| height_m[a].total_cmp(&height_m[b])));
        }
        shore.iter().for_each(|&cell| rank[cell] = QUEUED);
        let mut rim: BinaryHeap<_> = shore.iter().map(|&cell| by_height(height_m, cell)).collect();
        let mut reached = 0;
        while let Some(Reverse(entry)) = rim.pop() {
            let cell = entry as u32 as usize;
            reached += 1;
            rank[cell] = reached;
            for (_, other) in self.linked(cell) {
                if rank[other] == UNSEEN {
                    rank[other] = QUEUED;
                    rim.push(by_height(height_m, other));
                }
            }
        }
        rank
    }
}

/// A heap entry that sorts the lowest cell first, and holds the cell in its low 32 bits.
pub(super) fn by_height(height_m: &[f32], cell: usize) -> Reverse<u64> {
    let bits = height_m[cell].to_bits();
    let ordered = if bits >> 31 == 1 { !bits } else { bits | 1 << 31 };
    Reverse(u64::from(ordered) << 32 | cell as u64)
}
