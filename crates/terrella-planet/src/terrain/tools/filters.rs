//! Whole-field operations: changing resolution, blurring and ranking.

use rayon::prelude::*;

use super::geometry::{cell_km, regrid};
use super::patch::field_by_patch;
use crate::sphere::{Field, Grid};

/// Changes every value in place, in parallel.
pub fn update(field: &mut Field<f32>, change: impl Fn(usize, f32) -> f32 + Sync) {
    const CELLS_A_TASK: usize = 4096;
    field.par_chunks_mut(CELLS_A_TASK).enumerate().for_each(|(task, values)| {
        for (i, value) in values.iter_mut().enumerate() {
            *value = change(task * CELLS_A_TASK + i, *value);
        }
    });
}

/// The means of blocks of 2 × 2 cells.
pub fn halve(field: &Field<f32>) -> Field<f32> {
    let fine = field.grid();
    let grid = regrid(fine, fine.edge_cells() / 2);
    let width = fine.edge_cells() as usize;
    Field::from_fn(&grid, |cell| {
        let (face, x, y) = grid.position(cell);
        let first = fine.cell(face, 2 * x, 2 * y);
        (field[first] + field[first + 1] + field[first + width] + field[first + width + 1]) / 4.0
    })
}

/// Averaged down, or smoothly interpolated up.
pub fn resize(field: &Field<f32>, grid: &Grid) -> Field<f32> {
    match field.grid().edge_cells().cmp(&grid.edge_cells()) {
        std::cmp::Ordering::Greater => resize(&halve(field), grid),
        std::cmp::Ordering::Equal => field.clone(),
        std::cmp::Ordering::Less => field_by_patch(grid, |patch| patch.read(field)),
    }
}

/// Close to a Gaussian blur, at a cost that does not grow with its width. It works by whole rows, which
/// vectorise, where a region's blur must look up each neighbour.
pub fn blur(field: &Field<f32>, sigma_km: f32) -> Field<f32> {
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
        blurred = Field::from_rows(grid, |first, row| {
            let [south, here, north] = blurred.rows_around(first, 0.0);
            let sides = [&here[2..], &north[1..], &here[..], &south[1..]];
            let [east, north, west, south] = sides.map(|side| &side[..row.len()]);
            for (x, (value, &own)) in row.iter_mut().zip(&here[1..]).enumerate() {
                *value = own + rate * ((east[x] + north[x] + west[x] + south[x]) / 4.0 - own);
            }
        });
    }
    blurred
}

pub fn extremes(values: &[f32]) -> (f32, f32) {
    (values.iter())
        .fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), &v| (low.min(v), high.max(v)))
}

/// The level that a share of the surface lies above, among the given cells.
pub fn level_above(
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
