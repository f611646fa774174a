//! The tree of rivers over a surface, for one step of erosion.

use std::hint::select_unpredictable;

use rayon::prelude::*;

use crate::base::hash::{hash1, unit};
use crate::base::math::at_least;
use crate::sphere::Field;
use crate::terrain::Rim;

/// One land cell and the step that its water takes.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub cell: u32,
    pub receiver: u32,
    /// In cell widths.
    pub length: f32,
}

impl Reach {
    #[inline]
    pub fn new(cell: usize, neighbours: [usize; 8], step: usize) -> Self {
        Self { cell: cell as u32, receiver: neighbours[step] as u32, length: step_length(step) }
    }
}

/// Every land cell, each after its receiver.
///
/// Cells are taken lowest first, inland from the sea. So a hollow is entered over its lowest sill
/// and drains along its own valleys, not in straight lines across a filled flat.
pub(super) fn route(
    elevation_m: &Field<f32>,
    is_sea: &[bool],
    shore: &[u32],
    key: u32,
) -> Vec<Reach> {
    let (grid, mut rim) = (elevation_m.grid(), Rim::new(elevation_m, |cell| !is_sea[cell]));
    shore.iter().for_each(|&cell| rim.offer(cell as usize));
    // Only the flood is serial. The sea's rank is 0.
    let (mut order, mut rank) = (Vec::new(), vec![0u32; is_sea.len()]);
    while let Some(cell) = rim.pop() {
        order.push(cell as u32);
        rank[cell] = order.len() as u32;
        grid.around(cell).into_iter().for_each(|other| rim.offer(other));
    }
    drop(rim);
    let steps = Field::from_fn(grid, |cell| {
        let is_drained = |other: usize| rank[other] < rank[cell];
        if is_sea[cell] {
            0
        } else {
            way_down(elevation_m, cell, cell, grid.around(cell), key, is_drained) as u8
        }
    });
    let cells = order.into_par_iter().with_min_len(4096).map(|cell| cell as usize);
    cells.map(|cell| Reach::new(cell, grid.around(cell), steps[cell].into())).collect()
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
    let (mut steepest, mut way) = (f32::MIN, 0);
    for (step, other) in neighbours.into_iter().enumerate() {
        // Chance in the choice lets rivers run at any angle to the grid.
        let luck = 0.35 + unit(hash1(key, (cell * 8 + step) as u32));
        let fall_m = elevation_m[from] - at_least(elevation_m[other], super::BASE_LEVEL_M);
        let slope = fall_m * luck / step_length(step);
        // Every slope is worked out, since a branch for each could not be predicted.
        let is_better = is_drained(other) & (slope > steepest);
        (steepest, way) = select_unpredictable(is_better, (slope, step), (steepest, way));
    }
    way
}

#[inline]
fn step_length(step: usize) -> f32 {
    if step < 4 { 1.0 } else { std::f32::consts::SQRT_2 }
}
