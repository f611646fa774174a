//! Whole-field operations: changing resolution, blurring and ranking.

use rayon::prelude::*;

use super::geometry::{cell_km, regrid};
use super::patch::field_by_patch;
use crate::sphere::{Field, Grid};

/// Changes every value in place, in parallel.
pub(crate) fn update(field: &mut Field<f32>, change: impl Fn(usize, f32) -> f32 + Sync) {
    let cells = field.par_iter_mut().enumerate().with_min_len(4096);
    cells.for_each(|(cell, value)| *value = change(cell, *value));
}

/// The means of blocks of 2 × 2 cells.
pub(crate) fn halve(field: &Field<f32>) -> Field<f32> {
    let fine = field.grid();
    let (grid, width) = (regrid(fine, fine.edge_cells() / 2), fine.edge_cells() as usize);
    Field::from_fn(&grid, |cell| {
        let (face, x, y) = grid.position(cell);
        let first = fine.cell(face, 2 * x, 2 * y);
        (field[first] + field[first + 1] + field[first + width] + field[first + width + 1]) / 4.0
    })
}

/// Averaged down, or smoothly interpolated up.
pub(crate) fn resize(field: &Field<f32>, grid: &Grid) -> Field<f32> {
    match field.grid().edge_cells().cmp(&grid.edge_cells()) {
        std::cmp::Ordering::Greater => resize(&halve(field), grid),
        std::cmp::Ordering::Equal => field.clone(),
        std::cmp::Ordering::Less => field_by_patch(grid, |patch| patch.read(field)),
    }
}

/// The mean of the four cells that share a side with this one.
#[inline]
pub(crate) fn mean_of_sides(field: &Field<f32>, cell: usize) -> f32 {
    field.grid().sides(cell).iter().map(|&side| field[side]).sum::<f32>() / 4.0
}

/// Close to a Gaussian blur, at a cost that does not grow with its width.
pub(crate) fn blur(field: &Field<f32>, sigma_km: f32) -> Field<f32> {
    let grid = field.grid();
    let variance = (sigma_km / cell_km(grid)).powi(2);
    if variance > 4.0 && grid.edge_cells() > 8 {
        // Going down a level and back up blurs too.
        let rest_km = (variance - 1.6).sqrt() * cell_km(grid);
        return resize(&blur(&halve(field), rest_km), grid);
    }
    let passes = (variance * 3.0).ceil();
    let mut blurred = field.clone();
    for _ in 0..passes as usize {
        let rate = 2.0 * variance / passes;
        blurred =
            Field::from_fn(grid, |c| blurred[c] + rate * (mean_of_sides(&blurred, c) - blurred[c]));
    }
    blurred
}

pub(crate) fn extremes(values: &[f32]) -> (f32, f32) {
    (values.iter())
        .fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), &v| (low.min(v), high.max(v)))
}

/// The level that a share of the surface lies above, among the given cells.
pub(crate) fn level_above(
    field: &Field<f32>,
    cells: impl Iterator<Item = usize> + Clone,
    share: f64,
) -> f32 {
    const BINS: usize = 4096;
    let grid = field.grid();
    let bounds =
        |(low, high): (f32, f32), cell: usize| (low.min(field[cell]), high.max(field[cell]));
    let (low, high) = cells.clone().fold((f32::INFINITY, f32::NEG_INFINITY), bounds);
    let bins_a_unit = (BINS - 1) as f32 / (high - low).max(1e-6);
    let bin_of = |cell: usize| ((high - field[cell]) * bins_a_unit) as usize;
    let mut areas = vec![0.0; BINS];
    cells.clone().for_each(|cell| areas[bin_of(cell)] += grid.area_m2(cell));

    let mut wanted = share * areas.iter().sum::<f64>();
    let mut bin = 0;
    while bin < BINS - 1 && areas[bin] < wanted {
        wanted -= areas[bin];
        bin += 1;
    }
    let mut near: Vec<usize> = cells.filter(|&cell| bin_of(cell) == bin).collect();
    near.sort_by(|&a, &b| field[b].total_cmp(&field[a]));
    let last = near.into_iter().find(|&cell| {
        wanted -= grid.area_m2(cell);
        wanted < 0.0
    });
    last.map_or(high - (bin + 1) as f32 / bins_a_unit, |cell| field[cell])
}
