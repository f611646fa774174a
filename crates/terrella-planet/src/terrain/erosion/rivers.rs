//! The tree of rivers over a surface, for one step of erosion.

use std::f32::consts::SQRT_2;
use std::hint::select_unpredictable;

use rayon::prelude::*;

use crate::algorithms::priority_flood;
use crate::base::hash::{hash1, unit};
use crate::base::math::at_least;
use crate::base::simd::{BATCH, apply, vectorised};
use crate::sphere::{Field, Grid};

/// One land cell and the step that its water takes.
#[derive(Clone, Copy)]
pub(super) struct FlowStep {
    pub cell: u32,
    pub receiver: u32,
    /// In cell widths.
    pub length: f32,
}

impl FlowStep {
    #[inline]
    pub fn new(cell: usize, neighbours: [usize; 8], step: usize) -> Self {
        Self { cell: cell as u32, receiver: neighbours[step] as u32, length: step_length(step) }
    }
}

/// The land in the order of a flood, which keeps a river's cells close in memory. A cell's rank is
/// its place in that order, from 1; the whole sea has rank 0.
pub(super) struct Ranked {
    pub rank: Field<u32>,
    /// By rank.
    pub surface_m: Vec<f32>,
    /// From rank to rank, each after its receiver's.
    pub reaches: Vec<FlowStep>,
}

/// Cells are taken lowest first, inland from the sea. So a hollow is entered over its lowest sill
/// and drains along its own valleys, not in straight lines across a filled flat.
pub(super) fn route(elevation_m: &Field<f32>, is_sea: &[bool], shore: &[u32], key: u32) -> Ranked {
    let grid = elevation_m.grid();
    // Only the flood is serial.
    let shore = shore.iter().map(|&cell| cell as usize);
    let order = priority_flood(grid, elevation_m, |cell| !is_sea[cell], shore);
    let mut rank = Field::filled(grid, 0);
    order.iter().zip(1..).for_each(|(&cell, place)| rank[cell as usize] = place);
    let ways =
        Field::from_rows(grid, |first, ways| ways_down(elevation_m, &rank, first, key, ways));
    let mut surface_m = vec![super::BASE_LEVEL_M; order.len() + 1];
    let cells = order.par_iter().zip(&mut surface_m[1..]).enumerate().with_min_len(4096);
    let reach = |(index, (&cell, surface_m)): (usize, (&u32, &mut f32))| {
        let way = ways[cell as usize];
        *surface_m = elevation_m[cell as usize];
        let length = if way & 1 == 0 { 1.0 } else { SQRT_2 };
        FlowStep { cell: index as u32 + 1, receiver: way >> 1, length }
    };
    let reaches = cells.map(reach).collect();
    Ranked { rank, surface_m, reaches }
}

/// [`way_down`] for the row that starts at the cell `first`: each receiver's rank, with a bit under
/// it that is set for a diagonal step.
#[apply(vectorised)]
fn ways_down(
    elevation_m: &Field<f32>,
    rank: &Field<u32>,
    first: usize,
    key: u32,
    ways: &mut [u32],
) {
    let rows_m = elevation_m.rows_around(first, 0.0);
    let ranks = rank.rows_around(first, u32::MAX);
    // A grid's rows are whole batches.
    for (batch, found) in ways.as_chunks_mut::<BATCH>().0.iter_mut().enumerate() {
        let x = batch * BATCH;
        let here_m = &rows_m[1][x + 1..][..BATCH];
        let own = &ranks[1][x + 1..][..BATCH];
        if own.iter().fold(0, |any, rank| any | rank) == 0 {
            continue;
        }
        let mut steepest = [f32::MIN; BATCH];
        let mut ways = [0; BATCH];
        for (step, (dx, dy)) in Grid::STEPS.into_iter().enumerate() {
            let row = (dy + 1) as usize;
            let start = x + (dx + 1) as usize;
            let other_m = &rows_m[row][start..][..BATCH];
            let other = &ranks[row][start..][..BATCH];
            for i in 0..BATCH {
                let slope = lucky_slope(here_m[i], other_m[i], first + x + i, step, key);
                let is_better = (other[i] < own[i]) & (slope > steepest[i]);
                let way = other[i] << 1 | u32::from(step >= 4);
                steepest[i] = select_unpredictable(is_better, slope, steepest[i]);
                ways[i] = select_unpredictable(is_better, way, ways[i]);
            }
        }
        *found = ways;
    }
}

/// The steepest step from `from` to a neighbour that is drained. `cell` is its cell in the grid.
#[inline]
pub(super) fn way_down(
    elevation_m: &[f32],
    from: usize,
    cell: usize,
    neighbours: [usize; 8],
    key: u32,
    is_drained: impl Fn(usize) -> bool,
) -> usize {
    let mut steepest = f32::MIN;
    let mut way = 0;
    for (step, other) in neighbours.into_iter().enumerate() {
        let slope = lucky_slope(elevation_m[from], elevation_m[other], cell, step, key);
        // Every slope is worked out, since a branch for each could not be predicted.
        let is_better = is_drained(other) & (slope > steepest);
        (steepest, way) = select_unpredictable(is_better, (slope, step), (steepest, way));
    }
    way
}

/// Chance in the choice lets rivers run at any angle to the grid.
#[inline(always)]
fn lucky_slope(from_m: f32, to_m: f32, cell: usize, step: usize, key: u32) -> f32 {
    let luck = 0.35 + unit(hash1(key, (cell as u32).wrapping_mul(8) + step as u32));
    (from_m - at_least(to_m, super::BASE_LEVEL_M)) * luck / step_length(step)
}

#[inline(always)]
fn step_length(step: usize) -> f32 {
    if step < 4 { 1.0 } else { SQRT_2 }
}
