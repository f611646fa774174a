//! Roughens the interpolated ground, and lifts it by what the valleys will take away.

use multiversion::multiversion;

use super::Scale;
use crate::detail::raster::Raster;
use crate::detail::sheet::Sheet;
use crate::hash::{hash1, signed};
use crate::math::{at_least, at_most, lerp, ramp};

/// In units of the level's detail.
const LIFT: f32 = 1.3;
const OFFSET: f32 = 0.2;
/// The share of a crest's curvature that is added back, so that interpolation does not blunt it.
const SHARPENING: f32 = 0.45;
/// Each level, ruggedness moves this far toward a share of the real slope: steep ground gets
/// crags and gullies, and flat ground stays smooth.
const FEEDBACK: f32 = 0.16;
const SLOPE_SHARE: f32 = 0.55;
const GREATEST_RUGGEDNESS: f32 = 0.5;

/// `lift` is 1 where the land is lifted in full. Returns the lift in metres.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
pub(super) fn displace(
    scale: &Scale,
    sheet: &mut Sheet,
    smooth_m: &Raster,
    lift: &Raster,
) -> Raster {
    let patch = sheet.patch;
    let (width, height) = (patch.size().x as usize, patch.size().y as usize);
    let padded_m = smooth_m.crop(glam::IVec2::NEG_ONE, patch.size() + 2);
    let shore_m = super::lakes::levels_m(scale, sheet);
    let face_key = hash1(scale.key, u32::from(patch.face.0));
    let feedback = if scale.depth > 3 { FEEDBACK } else { 0.0 };
    let mut lifted_m = Raster::dense(patch.size(), 0.0);
    for y in 0..height {
        let row_key = hash1(face_key, (patch.min.y + y as i32) as u32);
        let row = |dy: usize, dx: usize| &padded_m.row(y + dy)[dx..][..width];
        let (south, west, here, east, north) =
            (row(0, 1), row(1, 0), row(1, 1), row(1, 2), row(2, 1));
        let (plain, sand) = (&sheet.plain.row(y)[..width], &sheet.sand.row(y)[..width]);
        let (channel, lift) = (&sheet.channel.row(y)[..width], &lift.row(y)[..width]);
        let shore_m = &shore_m.row(y)[..width];
        let ruggedness = &mut sheet.ruggedness.row_mut(y)[..width];
        let ground_m = &mut sheet.ground_m.row_mut(y)[..width];
        let lifted_m = &mut lifted_m.row_mut(y)[..width];
        for x in 0..width {
            let (rise_x, rise_y) = (0.5 * (east[x] - west[x]), 0.5 * (north[x] - south[x]));
            let rise_m = (rise_x * rise_x + rise_y * rise_y).sqrt();
            let by_slope = at_most(SLOPE_SHARE * rise_m / scale.spacing_m, GREATEST_RUGGEDNESS);
            ruggedness[x] = lerp(ruggedness[x], by_slope, feedback);

            let standing =
                ramp(0.25, -0.5, at_least(plain[x], channel[x] + 1.0)) * ramp(0.6, -0.3, sand[x]);
            let unit_m = scale.unit_m(ruggedness[x]) * standing;
            let above_m = here[x] - shore_m[x];
            lifted_m[x] = at_most(LIFT * unit_m * lift[x], 0.8 * at_least(above_m, 0.0));
            let crest_m =
                at_least(2.0 * here[x] - west[x] - east[x], 2.0 * here[x] - south[x] - north[x]);
            let sharpened_m = SHARPENING * at_most(at_least(crest_m, 0.0), 2.0 * unit_m);
            let offset_m =
                OFFSET * unit_m * signed(hash1(row_key, (patch.min.x + x as i32) as u32));
            // A shore may move by part of a sample, but a flat plain is not pocked with ponds.
            let room_m = 0.6 * above_m.abs() + 0.6 * rise_m;
            let change_m = at_most(at_least(offset_m + sharpened_m, -room_m), room_m);
            ground_m[x] = here[x] + lifted_m[x] + change_m;
        }
    }
    lifted_m
}

/// Adds how far this level raised or cut the ground to what the levels above did.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
pub(super) fn note_exposure(scale: &Scale, sheet: &mut Sheet, smooth_m: &Raster) {
    for y in 0..sheet.patch.size().y as usize {
        let inputs = sheet.ground_m.row(y).iter().zip(smooth_m.row(y)).zip(sheet.ruggedness.row(y));
        for (exposure, ((ground_m, smooth_m), &ruggedness)) in
            sheet.exposure.row_mut(y).iter_mut().zip(inputs)
        {
            let raised =
                (ground_m - smooth_m) / (scale.unit_m(ruggedness) + 0.004 * scale.spacing_m);
            *exposure = 0.8 * *exposure + 0.3 * raised.clamp(-1.0, 1.0);
        }
    }
}
