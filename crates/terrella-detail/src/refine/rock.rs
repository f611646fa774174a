//! The forms that the rock gives: the ridges of folded beds, the benches of level ones, and karst.

use terrella_planet::base::hash::smooth_noises;
use terrella_planet::base::math::{at_least, at_most, lerp, ramp, smoothstep};
use terrella_planet::base::simd::{BATCH, Batch3, apply, find_in, gathered, vectorised};

use super::LevelContext;
use super::structure::grained;
use crate::raster::Raster;
use crate::sheet::FaceRasters;

/// The same folds are raised further at each level whose spacing lies between these.
const WIDEST_FOLDING_M: f32 = 1800.0;
const FINEST_FOLDING_M: f32 = 225.0;
/// They alternate over these distances along and across the grain.
const FOLD_ALONG_M: f32 = 45_000.0;
const FOLD_ACROSS_M: f32 = 4200.0;
/// What each level adds to a ridge, as a share of the relief.
const FOLD_HEIGHT: f32 = 0.55;
const HIGHEST_FOLD_M: f32 = 170.0;
/// Half a ridge's width, in units of the noise: the least, and the more for each km between samples.
const FOLD_WIDTH: f32 = 0.14;
const FOLD_WIDENING: f32 = 0.2;

/// The thickness of a bed with its caprock, in low and in high tablelands.
const THIN_BED_M: f32 = 95.0;
const THICK_BED_M: f32 = 285.0;
/// Each level between these spacings goes this share of the way to flat tops and cliffs.
const WIDEST_BENCHING_M: f32 = 2600.0;
const FINEST_BENCHING_M: f32 = 50.0;
const BENCHING: f32 = 0.8;

/// Towers are raised at the level whose spacing is between this and half of it.
const KARST_SPACING_M: f32 = 220.0;
const TOWER_M: f32 = 150.0;

/// Raises a ridge along each hard bed: a zero contour of grained noise.
#[apply(vectorised)]
pub(super) fn fold(scale: &LevelContext, sheet: &mut FaceRasters) {
    if !(FINEST_FOLDING_M..WIDEST_FOLDING_M).contains(&scale.spacing_m) {
        return;
    }
    let patch = sheet.patch;
    let height_m = sheet.landscape.raster(&patch, |land| {
        ramp(0.3, 0.9, land.folding) * at_most(FOLD_HEIGHT * land.relief_m, HIGHEST_FOLD_M)
    });
    if height_m.is_uniformly_at_most(0.0) {
        return;
    }
    let across_m = sheet.landscape.raster(&patch, |land| land.across_m);
    let directions = patch.direction_batches();
    let mut columns = Vec::new();
    let key = scale.planet.recipe.seed_for("folds").key();
    let along = scale.planet.grid.radius_m() / f64::from(FOLD_ALONG_M);
    let per_width = 1.0 / (FOLD_WIDTH + FOLD_WIDENING * 1e-3 * scale.spacing_m);
    for y in 0..patch.size().y as usize {
        let across_m = across_m.row(y);
        let fill_m = sheet.fill_m.row(y);
        let rock_m = sheet.rock_m.row_mut(y);
        let height_m = height_m.row(y);
        find_in(height_m, |height_m| height_m > 0.0, &mut columns);
        for columns in columns.chunks(BATCH) {
            let places = directions.at(columns, y);
            let across_m = gathered(across_m, columns);
            let warp =
                |i: usize| grained(places.get(i) * along, across_m[i] * (1.0 / FOLD_ACROSS_M));
            let noises = smooth_noises(key, &Batch3::from_fn(warp));
            for (i, &x) in columns.iter().enumerate() {
                let noise = noises.get(i);
                let flank = at_least(1.0 - noise.x.abs() * per_width, 0.0);
                let ridge = flank * (0.6 + 0.4 * flank) * at_least(1.0 + 0.9 * noise.y, 0.0);
                let dry_m = at_least(at_least(rock_m[x], fill_m[x]), 0.0);
                // Hard beds stand out of the basins too.
                let height_m = at_most(height_m[x], 2.0 * dry_m);
                let root_m = lerp(rock_m[x], fill_m[x], flank * ramp(0.0, 60.0, height_m));
                rock_m[x] = at_least(rock_m[x], root_m) + height_m * (ridge - 0.15);
            }
        }
    }
}

/// Lifts the upper part of each bed toward its top, so that slopes gather into escarpments. Land
/// is only ever raised, so no stream is left above its banks.
#[apply(vectorised)]
pub(super) fn bench(scale: &LevelContext, sheet: &mut FaceRasters) {
    if !(FINEST_BENCHING_M..WIDEST_BENCHING_M).contains(&scale.spacing_m) {
        return;
    }
    for (thickness_m, from_m, to_m) in [(THIN_BED_M, 260.0, 130.0), (THICK_BED_M, 130.0, 260.0)] {
        let strength = sheet.landscape.raster(&sheet.patch, |land| {
            BENCHING * land.plateau * smoothstep(from_m, to_m, land.relief_m)
        });
        for y in (0..sheet.patch.size().y as usize).filter(|_| !strength.is_uniformly_at_most(0.0))
        {
            let inputs = strength.row(y).iter().zip(sheet.lake_room.row(y));
            for (rock_m, (strength, &room)) in sheet.rock_m.row_mut(y).iter_mut().zip(inputs) {
                let beds = at_least(*rock_m, 0.0) / thickness_m;
                let within = beds - beds.floor();
                let raised = lerp(smoothstep(0.1, 0.6, within), within, 0.12) - within;
                *rock_m += strength * ramp(-0.5, -2.0, room) * thickness_m * at_least(raised, 0.0);
            }
        }
    }
}

/// Turns the level's bumps into towers and the cockpits between them.
#[apply(vectorised)]
pub(super) fn dissolve(scale: &LevelContext, sheet: &mut FaceRasters, bumps: &Raster) {
    if !(0.5 * KARST_SPACING_M..KARST_SPACING_M).contains(&scale.spacing_m) {
        return;
    }
    let tower_m =
        sheet.landscape.raster(&sheet.patch, |land| land.karst * TOWER_M.min(1.2 * land.relief_m));
    let width = sheet.patch.size().x as usize;
    for y in (0..sheet.patch.size().y as usize).filter(|_| !tower_m.is_uniformly_at_most(0.0)) {
        let tower_m = &tower_m.row(y)[..width];
        let bumps = &bumps.row(y)[..width];
        let rock_m = &mut sheet.rock_m.row_mut(y)[..width];
        for x in 0..width {
            let tower_m = at_most(tower_m[x], at_least(2.0 * rock_m[x], 0.0));
            rock_m[x] += tower_m * (1.4 * smoothstep(-0.3, 1.1, bumps[x]) - 0.3);
        }
    }
}
