//! Gives the coast its bays and headlands, at the two levels just under the world's cells.

use glam::IVec2;
use terrella_planet::base::hash::{hash1, hash2, signed};
use terrella_planet::base::math::{at_most, lerp, ramp};
use terrella_planet::base::simd::{apply, find_in, vectorised};

use super::LevelContext;
use crate::sheet::FaceRasters;

/// The coast drifts with noise whose bumps are this many samples apart, by up to so many samples.
const DRIFT_SPACING: i32 = 4;
const DRIFT: f32 = 1.5;
/// Each sample then moves it by up to so many more.
const JITTER: f32 = 0.7;
/// The shift fades out between these many samples from the shore.
const NEAR: [f32; 2] = [0.5, 2.5];
const LEAST_RISE_M: f32 = 1e-3;

/// Moves the sea's shore in `rock_m`, and more so where the land is rugged.
#[apply(vectorised)]
pub(super) fn shift(scale: &LevelContext, sheet: &mut FaceRasters) {
    let patch = sheet.patch;
    let padded_m = sheet.rock_m.crop(IVec2::NEG_ONE, patch.size() + 2);
    let key = hash1(scale.key, u32::from(patch.face.0));
    let width = patch.size().x as usize;
    let mut spares_m = vec![0.0; width];
    let mut columns = Vec::new();
    for y in 0..patch.size().y as usize {
        let near = |dx: usize, dy: usize| &padded_m.row(y + dy)[dx..][..width];
        let south = near(1, 0);
        let west = near(0, 1);
        let here = near(1, 1);
        let east = near(2, 1);
        let north = near(1, 2);
        let rise_m = |x: usize| {
            let across = east[x] - west[x];
            let up = north[x] - south[x];
            0.5 * (across * across + up * up).sqrt()
        };
        // A cheap and generous test first, with no root and no division.
        for x in 0..width {
            let lowest_m = at_most(at_most(west[x], east[x]), at_most(south[x], north[x]));
            let most_rise_m = 0.5 * ((east[x] - west[x]).abs() + (north[x] - south[x]).abs());
            let spare_m = 1.01 * NEAR[1] * (most_rise_m + LEAST_RISE_M) - here[x].abs();
            spares_m[x] = if lowest_m < 0.0 { spare_m } else { 0.0 };
        }
        find_in(&spares_m, |spare_m| spare_m > 0.0, &mut columns);
        for &x in &columns {
            let nearness = ramp(NEAR[1], NEAR[0], here[x].abs() / (rise_m(x) + LEAST_RISE_M));
            if nearness <= 0.0 {
                continue;
            }
            let at = patch.min + IVec2::new(x as i32, y as i32);
            let toward = |axis: u32, before: f32, after: f32| {
                let drift = drift(hash1(key, axis), at);
                drift.abs() * (if drift > 0.0 { after } else { before } - here[x])
            };
            let drifted_m = toward(1, west[x], east[x]) + toward(2, south[x], north[x]);
            let jitter_m = rise_m(x) * signed(hash2(key, at.x, at.y));
            let share = nearness * (0.4 + 0.7 * ramp(0.005, 0.05, sheet.ruggedness.row(y)[x]));
            sheet.rock_m.row_mut(y)[x] += share * (DRIFT * drifted_m + JITTER * jitter_m);
        }
    }
}

/// Bilinear value noise, from -1 to 1.
#[inline(always)]
fn drift(key: u32, at: IVec2) -> f32 {
    let knot = at / DRIFT_SPACING;
    let share = (at % DRIFT_SPACING).as_vec2() / DRIFT_SPACING as f32;
    let row =
        |y: i32| lerp(signed(hash2(key, knot.x, y)), signed(hash2(key, knot.x + 1, y)), share.x);
    lerp(row(knot.y), row(knot.y + 1), share.y)
}
