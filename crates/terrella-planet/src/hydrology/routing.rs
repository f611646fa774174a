//! Finds each cell's way to the sea: downhill where it can, and else over the lowest pass, which a
//! Priority-Flood finds.

use std::collections::BTreeMap;

use glam::Vec3;
use rayon::prelude::*;

use super::drawn::Drawn;
use super::junctions::{Junctions, relief_m};
use super::network::{Network, SEA, SINK};
use super::{blocks, breaches};
use crate::algorithms::PriorityFloodQueue;
use crate::base::hash::{Seed, signed};
use crate::base::math::lerp;
use crate::base::simd::BATCH;
use crate::sphere::{Field, Grid};
use crate::terrain::Terrain;
use crate::{Progress, Result};

/// Water below sea level that is cut off, and smaller than this share of the planet, is a hollow
/// that rivers may flow through.
const LEAST_SEA_SHARE: f64 = 1.5e-4;
/// Rivers head for the nearest sea, not the deepest.
const MOUTH_DEPTH_M: f32 = 20.0;
const VALLEY_SHARE_OF_RELIEF: f32 = 0.35;
/// A drawn lake is routed as if it were this much lower, so that a flood fills it all at once.
const LAKE_DROP_M: f32 = 1e6;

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
    let near_land =
        Field::from_fn(grid, |cell| !sea[cell] || grid.around(cell).iter().any(|&c| !sea[c]));
    let place = Field::from_rows(grid, |first, row| {
        for (cell, places) in (first..).step_by(BATCH).zip(row.chunks_mut(BATCH)) {
            let is_near = &near_land[cell..][..BATCH];
            if is_near.contains(&true) {
                let found = junctions.places_from(cell);
                (0..BATCH).filter(|&i| is_near[i]).for_each(|i| places[i] = found.get(i).as_vec3());
            }
        }
    });
    let mut ground_m = Field::from_fn(grid, |cell| {
        if sea[cell] {
            terrain.elevation_m[cell].max(-MOUTH_DEPTH_M)
        } else {
            terrain.elevation_m.sample(place[cell].as_dvec3()).max(0.5)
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

struct DrainageGraph<'a> {
    sea: &'a Field<bool>,
    place: &'a Field<Vec3>,
    links: &'a Field<u8>,
    drawn: &'a Drawn,
    /// The land that touches the sea.
    shore: Vec<usize>,
}

/// The rank of land that the flood has not reached.
const DRY: u32 = u32::MAX;

impl<'a> DrainageGraph<'a> {
    fn new(
        sea: &'a Field<bool>,
        place: &'a Field<Vec3>,
        links: &'a Field<u8>,
        drawn: &'a Drawn,
    ) -> Self {
        let mesh = Self { sea, place, links, drawn, shore: Vec::new() };
        let is_shore = |&cell: &usize| !sea[cell] && mesh.linked(cell).any(|way| sea[way.1]);
        Self { shore: (0..sea.len()).into_par_iter().filter(is_shore).collect(), ..mesh }
    }

    fn grid(&self) -> &Grid {
        self.sea.grid()
    }

    #[inline(always)]
    fn linked(&self, cell: usize) -> impl Iterator<Item = (u8, usize)> + use<> {
        let around = self.grid().around(cell);
        let mut steps = self.links[cell];
        std::iter::from_fn(move || {
            let step = steps.trailing_zeros();
            steps &= steps.wrapping_sub(1);
            around.get(step as usize).map(|&other| (step as u8, other))
        })
    }

    /// Each cell takes its steepest way down among the cells that a rising flood reached before it,
    /// so there are no loops. With no way down, it goes back the way the flood came.
    fn drain(&self, mut height_m: Field<f32>) -> Network {
        self.drawn.levels_m.keys().for_each(|&cell| height_m[cell] -= LAKE_DROP_M);
        let rank = self.flood_ranks(&height_m);
        let mut step = Field::from_fn(self.grid(), |cell| {
            if self.sea[cell] {
                return SEA;
            }
            let mut steepest = (0.0, SINK);
            let mut back = (rank[cell], SINK);
            for (step, other) in self.linked(cell).filter(|&(_, other)| rank[other] < rank[cell]) {
                let slope = (height_m[cell] - height_m[other])
                    / self.place[cell].distance(self.place[other]);
                steepest =
                    if slope > 0.0 && slope >= steepest.0 { (slope, step) } else { steepest };
                back = if rank[other] < back.0 { (rank[other], step) } else { back };
            }
            if steepest.1 == SINK { back.1 } else { steepest.1 }
        });
        for (&cell, &(drawn, _)) in &self.drawn.rivers {
            if self.drawn_receiver(cell).is_some_and(|next| rank[next] < rank[cell]) {
                step[cell] = drawn;
            }
        }
        let mut network = Network { step };
        self.drawn.give_lakes_one_outlet(&mut network, &rank);
        network
    }

    fn drawn_receiver(&self, cell: usize) -> Option<usize> {
        self.grid().step(cell, self.drawn.rivers.get(&cell)?.0.into())
    }

    /// The order in which a flood from the sea, always taking the lowest cell on its rim, reaches
    /// the land. It enters a drawn river only from downstream, and then runs up it at once.
    fn flood_ranks(&self, height_m: &Field<f32>) -> Vec<u32> {
        let mut rank: Vec<u32> = self.sea.iter().map(|&sea| if sea { 0 } else { DRY }).collect();
        let mut is_open: Vec<bool> = self.sea.iter().map(|&sea| !sea).collect();
        let mut drawn_donors: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        let mut takes_river = vec![false; rank.len()];
        let mut up_river = Vec::new();
        for &cell in self.drawn.rivers.keys() {
            let next = self.drawn_receiver(cell).unwrap_or(cell);
            is_open[cell] = false;
            takes_river[next] = true;
            if self.sea[next] { &mut up_river } else { drawn_donors.entry(next).or_default() }
                .push(cell);
        }
        let mut rim = PriorityFloodQueue::new(height_m, |cell| is_open[cell]);
        self.shore.iter().for_each(|&cell| rim.offer(cell));

        let land_cells = rank.iter().filter(|&&rank| rank == DRY).count();
        let mut reached = 0;
        while reached < land_cells {
            let cell = (up_river.pop().or_else(|| rim.pop()))
                .unwrap_or_else(|| self.bottom_of_dry_land(height_m, &rank));
            if rank[cell] == DRY {
                reached += 1;
                rank[cell] = reached as u32;
                self.linked(cell).for_each(|(_, other)| rim.offer(other));
                if takes_river[cell] {
                    up_river.extend(&drawn_donors[&cell]);
                }
            }
        }
        rank
    }

    /// Where a flood starts that has no sea to come from: on a dry world, or inside a drawn river
    /// that spirals in on itself. It is the lowest cell left, or the end of that cell's river.
    fn bottom_of_dry_land(&self, height_m: &[f32], rank: &[u32]) -> usize {
        let dry = (0..rank.len()).filter(|&cell| rank[cell] == DRY);
        let lowest = dry.min_by(|&a, &b| height_m[a].total_cmp(&height_m[b]));
        let river = std::iter::successors(lowest, |&cell| self.drawn_receiver(cell));
        river.take(self.drawn.rivers.len() + 1).last().unwrap_or_default()
    }
}
