//! The forms of dry land: dunes, and the benches and cliffs of bare strata. They are laid on the
//! finished tile and not handed down, so their edges are as sharp as each level allows.

use glam::DVec3;

use super::landscape::Landscape;
use super::raster::Raster;
use super::refine::Scale;
use super::sheet::{OUTSIDE, Patch};
use super::tile::Tile;
use crate::base::hash::smooth_noise;
use crate::base::math::{at_least, ramp, smoothstep};
use crate::base::simd::{apply, vectorised};

/// Great dunes carry smaller ones, set across them: wavelength, height, and the way crests face.
const DUNES: [(f64, f32, DVec3); 3] = [
    (5200.0, 180.0, DVec3::new(0.36, 0.0, 0.933)),
    (1100.0, 75.0, DVec3::new(0.6, 0.64, 0.48)),
    (210.0, 9.0, DVec3::new(-0.48, 0.64, 0.6)),
];
/// The thickness of beds of rock, and the sample spacing under which each shows in full.
const STRATA: [(f32, f32); 2] = [(71.0, 50.0), (19.0, 12.0)];

pub(super) struct Desert<'a> {
    pub landscape: &'a Landscape,
    pub aridity: Raster,
    pub sand: Raster,
    pub plain: Raster,
    pub lake_room: &'a Raster,
}

#[apply(vectorised)]
pub(super) fn dress(desert: &Desert, scale: &Scale, frame: &Patch, tile: &mut Tile) {
    let showing = STRATA.map(|(_, spacing_m)| ramp(3.0 * spacing_m, spacing_m, scale.spacing_m));
    let shows_strata = showing.iter().any(|&share| share > 0.0);
    if desert.aridity.is_uniformly_at_most(0.0)
        || (!shows_strata && desert.sand.is_uniformly_at_most(OUTSIDE))
    {
        return;
    }
    let (direction, width) = (frame.directions(), frame.size().x as usize);
    let key = scale.world.recipe.seed_for("dunes").key();
    let bedded = desert.landscape.raster(frame, |land| land.plateau);
    let (mut sand, mut bare) = (vec![0.0; width], vec![0.0; width]);
    let rows = tile.ground_m.chunks_exact_mut(width).zip(tile.cover.chunks_exact_mut(width));
    for (y, (ground_m, cover)) in rows.enumerate() {
        let [aridity, sandy, plain, room, bedded] =
            [&desert.aridity, &desert.sand, &desert.plain, desert.lake_room, &bedded]
                .map(|raster| &raster.row(y)[..width]);
        for x in 0..width {
            let open =
                ramp(0.0, -1.5, plain[x]) * ramp(-0.7, -2.0, room[x]) * ramp(0.0, 1.0, ground_m[x]);
            sand[x] = smoothstep(-0.3, 0.7, sandy[x]) * open * ramp(0.0, 0.2, aridity[x]);
            bare[x] = at_least(aridity[x], 0.0) * bedded[x] * open * (1.0 - sand[x]);
        }
        for bed in (0..STRATA.len()).filter(|&bed| showing[bed] > 0.0) {
            for (ground_m, bare) in ground_m.iter_mut().zip(&bare) {
                *ground_m += bench_m(*ground_m, STRATA[bed].0) * showing[bed] * bare;
            }
        }
        for (x, &sand) in sand.iter().enumerate().filter(|(_, sand)| **sand > 0.0) {
            let place_m = direction(x, y) * scale.world.grid.radius_m();
            ground_m[x] +=
                dunes_m(key, place_m, scale.spacing_m) * sand * ramp(0.0, 30.0, ground_m[x]);
            cover[x].sand = (255.0 * sand) as u8;
        }
    }
}

/// What turns an even slope into a bench, a cliff and a bench. It never reverses a slope.
#[inline(always)]
fn bench_m(height_m: f32, thickness_m: f32) -> f32 {
    let beds = height_m / thickness_m;
    let within = beds - beds.floor();
    0.48 * thickness_m * (smoothstep(0.32, 0.68, within) - within)
}

#[inline(always)]
fn dunes_m(key: u32, place_m: DVec3, spacing_m: f32) -> f32 {
    let mut height_m = 0.0;
    for (wavelength_m, tallest_m, facing) in DUNES {
        let resolved = ramp(2.2, 4.0, wavelength_m as f32 / spacing_m);
        if resolved == 0.0 {
            break;
        }
        let place = place_m / wavelength_m;
        let (drift, wriggle) = (smooth_noise(key, place * 0.21), smooth_noise(key, place * 0.83));
        let phase = place.dot(facing) + f64::from(1.3 * drift.x + 0.4 * wriggle.x) + 1e7;
        let phase = (phase - (phase as i64) as f64) as f32;
        // A long windward back, and a short slip face.
        let rise = (phase / 0.68).min((1.0 - phase) / 0.32);
        let vigour = (0.6 + 0.55 * drift.y + 0.75 * wriggle.y).max(0.0);
        height_m += resolved * tallest_m * vigour * rise * (0.35 + 0.65 * rise);
    }
    height_m
}
