//! The roughness field, which tells the detail levels how rugged to be.

use super::tools::filters::{blur, resize, update};
use super::tools::geometry::cell_km;
use crate::base::math::smoothstep;
use crate::sphere::Field;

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
    let scale = libm::powf(20.0 / cell_km(grid), HURST_EXPONENT) / WILDEST_FALL_M;
    let falls = Field::from_fn(grid, |cell| {
        // The seabed counts for little, or every coast with a narrow shelf would be a cliff.
        let height = |cell: usize| elevation_m[cell].max(0.04 * elevation_m[cell]);
        grid.sides(cell).iter().map(|&side| (height(side) - height(cell)).abs()).sum::<f32>() / 4.0
    });
    let mut roughness = blur(&falls, 22.0f32.max(0.6 * cell_km(grid)));
    drop(falls);
    let wildness = wildness.map(|field| resize(field, grid));
    update(&mut roughness, |cell, fall_m| {
        let fall = (fall_m * scale).max(0.0);
        let of_slopes = 0.02 + 0.52 * fall.sqrt() + 0.58 * fall;
        let of_region = wildness.as_ref().map_or(0.0, |field| 0.19 * field[cell] * field[cell]);
        let of_height = PLATEAU_ROUGHNESS
            * smoothstep(2800.0, 5400.0, elevation_m[cell])
            * smoothstep(0.75, 0.3, of_slopes);
        (factor * glam::Vec3::new(of_slopes, of_region, of_height).length()).clamp(0.0, 1.0)
    });
    roughness
}
