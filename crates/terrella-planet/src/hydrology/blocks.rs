//! Heights to route rivers by, where an imported map's come in level blocks.

use crate::base::hash::Seed;
use crate::base::math::ramp;
use crate::sphere::Field;
use crate::terrain::{Fractal, Terrain, blur, cell_km};

/// Neighbours that differ by less than this are level. Natural land has a smaller share of them than this.
const LEVEL_M: f32 = 0.01;
const LEAST_LEVEL_SHARE: f32 = 0.015;
/// Blocks are blurred over this many cells, and a higher step is a real one.
const BLOCK_CELLS: f32 = 3.5;
const HIGHEST_STEP_M: f32 = 40.0;

/// Where heights come in level blocks, rivers would follow the blocks' edges. This gives how much of
/// each place is like that, and heights to route by there: blurred, and with swells of their own.
pub(super) fn unstepped(
    terrain: &Terrain,
    sea: &Field<bool>,
    seed: Seed,
) -> Option<(Field<f32>, Field<f32>)> {
    let elevation_m = &terrain.elevation_m;
    let grid = sea.grid();
    let is_level = |cell: usize| {
        grid.sides(cell).iter().any(|&side| (elevation_m[side] - elevation_m[cell]).abs() < LEVEL_M)
    };
    let level = Field::from_fn(grid, |cell| f32::from(!sea[cell] && is_level(cell)));
    let land_cells = sea.iter().filter(|&&sea| !sea).count() as f32;
    (level.iter().sum::<f32>() > LEAST_LEVEL_SHARE * land_cells).then_some(())?;
    let reach_km = BLOCK_CELLS * cell_km(grid);
    let level = blur(&level, reach_km);
    let land_m = Field::from_fn(grid, |cell| elevation_m[cell].max(0.0));
    let share = Field::from_fn(grid, |cell| {
        ramp(0.03, 0.15, level[cell]) * ramp(0.45, 0.25, terrain.roughness[cell])
    });
    let mut smooth_m = blur(&land_m, reach_km);
    let steps_m = blur(
        &Field::from_fn(grid, |cell| (land_m[cell] - smooth_m[cell]).abs().min(HIGHEST_STEP_M)),
        reach_km,
    );
    let swells = Fractal::new(seed, 5.0 * reach_km, cell_km(grid), 0.8).field(grid);
    for (cell, metres) in smooth_m.iter_mut().enumerate() {
        let swell_m = (0.6 * steps_m[cell] + 1.0).min(0.15 * *metres) * swells[cell];
        *metres += swell_m;
    }
    Some((share, smooth_m))
}
