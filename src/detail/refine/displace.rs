//! Roughens the interpolated ground, and lifts it by what the valleys will take away.

use glam::IVec2;

use super::Scale;
use crate::base::hash::{hash1, hash2, signed};
use crate::base::math::{at_least, at_most, lerp, ramp};
use crate::base::simd::{apply, vectorised};
use crate::detail::raster::Raster;
use crate::detail::sheet::{Patch, Sheet};
use crate::detail::stamp::LANES;

/// In units of the level's detail.
const LIFT: f32 = 2.0;
const OFFSET: f32 = 0.07;
/// The levels below lift a little more than they cut, so the first one sinks the land to match.
const SINKING: f32 = 0.33;
/// The share of a crest's curvature that is added back, so that interpolation does not blunt it.
const SHARPENING: f32 = 0.6;
/// Each level, ruggedness moves this far toward a share of the real slope: steep ground gets
/// crags and gullies, and flat ground stays smooth. Much more of either buries the large forms.
const FEEDBACK: f32 = 0.15;
const SLOPE_SHARE: f32 = 0.35;
const GREATEST_RUGGEDNESS: f32 = 0.3;
/// Crests are pushed aside by noise with bumps this many samples apart, or they would follow the
/// lattice on which they were born.
const DRIFT_SAMPLES: i32 = 4;

/// `lift` is 1 where the land is lifted in full. Returns the lift in metres.
#[apply(vectorised)]
pub(super) fn displace(
    scale: &Scale,
    sheet: &mut Sheet,
    smooth_m: &Raster,
    lift: &Raster,
) -> Raster {
    let patch = sheet.patch;
    let (width, height) = (patch.size().x as usize, patch.size().y as usize);
    let padded_m = smooth_m.crop(IVec2::NEG_ONE, patch.size() + 2);
    let shore_m = super::lakes::levels_m(scale, sheet);
    let face_key = hash1(scale.key, u32::from(patch.face.0));
    let drift = [1, 2].map(|axis| Drift::new(hash1(face_key, axis), &patch));
    for (shape, drift, samples) in [
        (&mut sheet.plain, &drift[0], 1.5),
        (&mut sheet.channel, &drift[1], 0.7),
        (&mut sheet.lake_room, &drift[0], 1.3),
    ] {
        fray(shape, drift, samples);
    }
    let feedback = if scale.depth > 3 { FEEDBACK } else { 0.0 };
    let sink = if scale.depth == 1 { SINKING } else { 0.0 };
    let (mut lifts_m, run) = (Raster::dense(patch.size(), 0.0), width.next_multiple_of(LANES));
    let (mut drift_x, mut drift_y) = (vec![0.0; run], vec![0.0; run]);
    for y in 0..height {
        let row_key = hash1(face_key, (patch.min.y + y as i32) as u32);
        drift[0].row(y, &mut drift_x);
        drift[1].row(y, &mut drift_y);
        let near = |dx: usize, dy: usize| &padded_m.padded_row(y + dy)[dx..][..run];
        let (south, west, here, east, north) =
            (near(1, 0), near(0, 1), near(1, 1), near(2, 1), near(1, 2));
        let (south_west, south_east, north_west, north_east) =
            (near(0, 0), near(2, 0), near(0, 2), near(2, 2));
        let (plain, sand) = (&sheet.plain.padded_row(y)[..run], &sheet.sand.padded_row(y)[..run]);
        let (channel, lift) = (&sheet.channel.padded_row(y)[..run], &lift.padded_row(y)[..run]);
        let (shore_m, exposure) =
            (&shore_m.padded_row(y)[..run], &sheet.exposure.padded_row(y)[..run]);
        let (drift_x, drift_y) = (&drift_x[..run], &drift_y[..run]);
        let ground_m = &mut sheet.ground_m.padded_row_mut(y)[..run];
        let lifted_m = &mut lifts_m.padded_row_mut(y)[..run];
        let ruggedness = &mut sheet.ruggedness.padded_row_mut(y)[..run];
        for x in 0..run {
            let (here, west, east, south, north) = (here[x], west[x], east[x], south[x], north[x]);
            let rise_m =
                0.5 * ((east - west) * (east - west) + (north - south) * (north - south)).sqrt();
            let by_slope = at_most(SLOPE_SHARE * rise_m / scale.spacing_m, GREATEST_RUGGEDNESS);
            let inherited = ruggedness[x];
            ruggedness[x] = lerp(inherited, by_slope, feedback);

            let standing =
                ramp(0.25, -0.5, at_least(plain[x], channel[x] + 1.0)) * ramp(0.6, -0.3, sand[x]);
            let unit_m = scale.unit_m(ruggedness[x]) * standing;
            let above_m = here - shore_m[x];
            let dry_m = at_least(above_m, 0.0);
            lifted_m[x] = at_most(LIFT * unit_m * lift[x], 1.2 * dry_m);

            let straight_m = 2.0 * here - at_most(west + east, south + north);
            let slanted_m =
                2.0 * here - at_most(south_west[x] + north_east[x], south_east[x] + north_west[x]);
            let crest_m = at_most(
                at_least(at_least(straight_m, 0.62 * slanted_m), 0.0),
                at_most(2.0 * unit_m, dry_m),
            );
            let toward = |drift: f32, before: f32, after: f32| {
                drift.abs() * (if drift > 0.0 { after } else { before } - here)
            };
            let lowest_m = at_most(at_most(west, east), at_most(south, north));
            let is_by_water = if lowest_m < shore_m[x] && scale.depth <= 2 { 1.0 } else { 0.0 };
            let at_shore = is_by_water
                * ramp(2.5, 0.5, above_m.abs() / (rise_m + 1e-3))
                * at_least(0.4 + 0.7 * ramp(0.005, 0.05, inherited), at_most(shore_m[x], 1.0));
            let drifted_m = (toward(drift_x[x], west, east) + toward(drift_y[x], south, north))
                * at_least(ramp(-0.05, 0.25, exposure[x]) * standing, 1.5 * at_shore);

            // A shore moves by part of a sample, but a flat plain is not pocked with ponds.
            let offset_m = at_most(OFFSET * unit_m, 0.6 * above_m.abs()) + 0.7 * at_shore * rise_m;
            let offset_m = offset_m * signed(hash1(row_key, (patch.min.x + x as i32) as u32));
            let sunk_m = at_most(sink * unit_m, 0.3 * dry_m);
            ground_m[x] = here + lifted_m[x] + SHARPENING * crest_m + drifted_m + offset_m - sunk_m;
        }
        if !sheet.plain.is_uniformly_at_most(0.0) {
            // Too slight to count as height, a floodplain's levees and swales still show in its plants.
            let swales = sheet.plain.row(y).iter().zip(drift_y);
            for (exposure, (&plain, drift)) in sheet.exposure.row_mut(y).iter_mut().zip(swales) {
                *exposure += ramp(-0.3, 0.3, plain) * (0.1 + 0.3 * drift + 0.25 * *exposure);
            }
        }
    }
    lifts_m
}

/// Moves a shape's edge in and out by up to `samples`, so that it gains form at every level.
#[inline(always)]
fn fray(shape: &mut Raster, drift: &Drift, samples: f32) {
    if shape.is_uniform() {
        return;
    }
    let (size, width) = (shape.size(), shape.size().x as usize);
    let (padded, mut noise) = (shape.crop(IVec2::NEG_ONE, size + 2), vec![0.0; width]);
    for y in 0..size.y as usize {
        drift.row(y, &mut noise);
        let near = |dx: usize, dy: usize| &padded.row(y + dy)[dx..][..width];
        let (south, west, east, north) = (near(1, 0), near(0, 1), near(2, 1), near(1, 2));
        let row = &mut shape.row_mut(y)[..width];
        for x in 0..width {
            let (across, up) = (east[x] - west[x], north[x] - south[x]);
            let on_edge = ramp(1.0, 0.5, row[x]) * ramp(-2.5, -1.0, row[x]);
            row[x] += 0.5 * (across * across + up * up).sqrt() * samples * noise[x] * on_edge;
        }
    }
}

/// Smooth noise from -1 to 1 over a patch, kept as every few rows.
struct Drift {
    rows: Vec<Vec<f32>>,
    first_y: i32,
}

impl Drift {
    #[inline(always)]
    fn new(key: u32, patch: &Patch) -> Self {
        let (first, last) = (patch.min / DRIFT_SAMPLES, patch.max / DRIFT_SAMPLES + 1);
        let mut knots = vec![0.0; (last.x - first.x + 1) as usize];
        let mut rows = Vec::new();
        for knot_y in first.y..=last.y {
            for (i, knot) in knots.iter_mut().enumerate() {
                *knot = signed(hash2(key, first.x + i as i32, knot_y));
            }
            let mut row = vec![[0.0; DRIFT_SAMPLES as usize]; knots.len() - 1];
            for (span, ends) in row.iter_mut().zip(knots.windows(2)) {
                for (step, drift) in span.iter_mut().enumerate() {
                    *drift = lerp(ends[0], ends[1], step as f32 / DRIFT_SAMPLES as f32);
                }
            }
            rows.push(row.as_flattened()[(patch.min.x % DRIFT_SAMPLES) as usize..].to_vec());
        }
        Self { rows, first_y: patch.min.y % DRIFT_SAMPLES }
    }

    #[inline(always)]
    fn row(&self, y: usize, out: &mut [f32]) {
        let y = self.first_y + y as i32;
        let (knot, share) =
            ((y / DRIFT_SAMPLES) as usize, (y % DRIFT_SAMPLES) as f32 / DRIFT_SAMPLES as f32);
        for (out, (&below, &above)) in
            out.iter_mut().zip(self.rows[knot].iter().zip(&self.rows[knot + 1]))
        {
            *out = lerp(below, above, share);
        }
    }
}

/// Adds how far this level raised or cut the ground to what the levels above did.
#[apply(vectorised)]
pub(super) fn note_exposure(scale: &Scale, sheet: &mut Sheet, smooth_m: &Raster) {
    for y in 0..sheet.patch.size().y as usize {
        let inputs = sheet.ground_m.row(y).iter().zip(smooth_m.row(y)).zip(sheet.ruggedness.row(y));
        for (exposure, ((ground_m, smooth_m), &ruggedness)) in
            sheet.exposure.row_mut(y).iter_mut().zip(inputs)
        {
            let raised =
                (ground_m - smooth_m) / (scale.unit_m(ruggedness) + 0.004 * scale.spacing_m);
            *exposure = 0.75 * *exposure + 0.25 * (raised - 0.3).clamp(-1.2, 1.2);
        }
    }
}
