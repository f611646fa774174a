//! Gives the shores of the sea and of lakes their bays and points, a little at every level.
//!
//! The ground near the waterline is warped sideways by smooth noise. Unlike noise added to its
//! height, that can make no spike and no pit.

use glam::{IVec2, Vec2};
use terrella_planet::base::hash::smooth_noises;
use terrella_planet::base::math::{at_least, at_most, lerp, ramp};
use terrella_planet::base::simd::{BATCH, apply, find_in, vectorised};

use super::LevelContext;
use crate::forms::SHORES_SHOWN_M;
use crate::raster::Raster;
use crate::sheet::FaceRasters;

/// Lengths here are in samples.
const BAYS: f64 = 2.6;
/// The warp fades out between these distances from the waterline.
const NEAR: [f32; 2] = [1.2, 3.0];
/// The factor on the noise: on a low coast, which waves keep smooth, and on any other shore.
const SMOOTH: f32 = 0.8;
const RAGGED: f32 = 2.3;
const RUGGEDNESS: [f32; 2] = [0.005, 0.04];

/// `level_m` is that of the lake, or else the sea, whose shore each sample would be.
#[apply(vectorised)]
pub(super) fn indent(scale: &LevelContext, sheet: &mut FaceRasters, level_m: &Raster) {
    let size = sheet.patch.size();
    let width = size.x as usize;
    let padded_m = sheet.ground_m.crop(IVec2::NEG_ONE, size + 2);
    let directions = sheet.patch.direction_batches();
    let [_, x_axis, y_axis] = sheet.patch.face.axes();
    let mut nearness = vec![0.0; width];
    let mut slope = vec![0.0; width];
    let mut columns = Vec::new();
    for y in 0..size.y as usize {
        let row = |dx: usize, dy: usize| &padded_m.row(y + dy)[dx..][..width];
        let south = row(1, 0);
        let west = row(0, 1);
        let here = row(1, 1);
        let east = row(2, 1);
        let north = row(1, 2);
        let level_m = &level_m.row(y)[..width];
        let ground_m = &mut sheet.ground_m.row_mut(y)[..width];
        for x in 0..width {
            let rise_m = 0.5 * Vec2::new(east[x] - west[x], north[x] - south[x]).length();
            nearness[x] = ramp(NEAR[1], NEAR[0], (here[x] - level_m[x]).abs() / (rise_m + 1e-6));
            slope[x] = rise_m / scale.spacing_m;
            // Silt smooths a lake's bed.
            let highest_m = at_least(at_least(west[x], east[x]), at_least(south[x], north[x]));
            let mean_m = 0.2 * (here[x] + (west[x] + east[x]) + (south[x] + north[x]));
            let is_bed = (at_least(highest_m, here[x]) < level_m[x]) & (level_m[x] > 0.0);
            ground_m[x] = if is_bed { mean_m } else { here[x] };
        }
        if scale.spacing_m < SHORES_SHOWN_M[0] {
            sheet.slope.row_mut(y).copy_from_slice(&slope);
        }
        find_in(&nearness, |near| near > 0.0, &mut columns);
        for columns in columns.chunks(BATCH) {
            let bays =
                directions.at(columns, y).map(|place| place / (BAYS * scale.spacing_radians));
            let noises = smooth_noises(!scale.key, &bays);
            for (i, &x) in columns.iter().enumerate() {
                let at = IVec2::new(x as i32, y as i32);
                let noise = noises.get(i);
                let rugged = ramp(RUGGEDNESS[0], RUGGEDNESS[1], sheet.ruggedness.get(at));
                let strength = lerp(SMOOTH, RAGGED, at_least(rugged, at_most(level_m[x], 1.0)));
                let shift = Vec2::new(noise.dot(x_axis.as_vec3()), noise.dot(y_axis.as_vec3()));
                let shift = (shift * strength * nearness[x]).clamp_length_max(1.0);
                ground_m[x] += beside_m(&padded_m, at + 1, shift) - here[x];
            }
        }
    }
}

/// Bilinear, up to a sample away.
#[inline(always)]
fn beside_m(ground_m: &Raster, at: IVec2, shift: Vec2) -> f32 {
    let step = shift.signum().as_ivec2();
    let row = |dy: i32| {
        let [own, next] = [0, step.x].map(|dx| ground_m.get(at + IVec2::new(dx, dy)));
        lerp(own, next, shift.x.abs())
    };
    lerp(row(0), row(step.y), shift.y.abs())
}
