//! The roughness field, which tells the detail levels how rugged to be.

use super::tools::filters::{blur, resize, update};
use super::tools::geometry::cell_km;
use super::tools::region::GridRegion;
use crate::base::math::smoothstep;
use crate::sphere::{Field, Grid};

/// The fall between places 20 km apart in the most rugged ranges.
const WILDEST_FALL_M: f32 = 750.0;
/// The fall between two places grows as their distance to about this power.
const HURST_EXPONENT: f32 = 0.55;
/// Crust thick enough to stand 5 km high is folded and faulted, however level it is from afar.
const PLATEAU_ROUGHNESS: f32 = 0.28;

/// Land is as rough as its own slopes, and no smoother than its region and its height allow.
pub(super) fn measure(
    elevation_m: &Field<f32>,
    wildness: Option<&Field<f32>>,
    factor: f32,
) -> Field<f32> {
    let grid = elevation_m.grid();
    let falls = Field::from_fn(grid, |cell| fall_m(elevation_m, cell, &grid.sides(cell)));
    let mut roughness = blur(&falls, blur_km(grid));
    drop(falls);
    let wildness = wildness.map(|field| resize(field, grid));
    let scale = fall_scale(grid);
    update(&mut roughness, |cell, fall_m| {
        let wildness = wildness.as_ref().map_or(0.0, |field| field[cell]);
        of_place(fall_m * scale, wildness, elevation_m[cell], factor)
    });
    roughness
}

/// The same for a region, by its slopes and heights alone.
pub(super) fn measure_region(region: &GridRegion, elevation_m: &[f32], factor: f32) -> Vec<f32> {
    let falls = region.each(|i| fall_m(elevation_m, i, &region.neighbours(i)[..4]));
    let falls = region.blurred(falls, blur_km(region.grid()));
    let scale = fall_scale(region.grid());
    region.each(|i| of_place(falls[i] * scale, 0.0, elevation_m[i], factor))
}

/// How far from a change of height the roughness changes noticeably.
pub(super) fn reach_km(grid: &Grid) -> f32 {
    3.0 * blur_km(grid) + cell_km(grid)
}

fn blur_km(grid: &Grid) -> f32 {
    22.0f32.max(0.6 * cell_km(grid))
}

fn fall_scale(grid: &Grid) -> f32 {
    libm::powf(20.0 / cell_km(grid), HURST_EXPONENT) / WILDEST_FALL_M
}

#[inline]
fn fall_m(elevation_m: &[f32], cell: usize, sides: &[usize]) -> f32 {
    // The seabed counts for little, or every coast with a narrow shelf would be a cliff.
    let height = |cell: usize| elevation_m[cell].max(0.04 * elevation_m[cell]);
    sides.iter().map(|&side| (height(side) - height(cell)).abs()).sum::<f32>() / 4.0
}

#[inline]
fn of_place(fall: f32, wildness: f32, elevation_m: f32, factor: f32) -> f32 {
    let fall = fall.max(0.0);
    let of_slopes = 0.02 + 0.52 * fall.sqrt() + 0.58 * fall;
    let of_region = 0.19 * wildness * wildness;
    let of_height = PLATEAU_ROUGHNESS
        * smoothstep(2800.0, 5400.0, elevation_m)
        * smoothstep(0.75, 0.3, of_slopes);
    (factor * glam::Vec3::new(of_slopes, of_region, of_height).length()).clamp(0.0, 1.0)
}
