//! The forms of dry land: dunes, and the benches and cliffs of bare strata. They are laid on the
//! finished tile and not handed down, so their edges are as sharp as each level allows.

use glam::DVec3;
use terrella_planet::base::hash::smooth_noise;
use terrella_planet::base::math::{at_least, ramp, smoothstep};
use terrella_planet::base::simd::{apply, find_in, vectorised};

use super::patch::LatticePatch;
use super::raster::Raster;
use super::refine::LevelContext;
use super::sheet::{FaceRasters, OUTSIDE};
use super::tile::DetailTile;

/// Great dunes carry smaller ones, set across them: the wavelength and the height of each.
const DUNES: [(f64, f32); 4] = [(2300.0, 130.0), (620.0, 30.0), (150.0, 7.0), (34.0, 1.1)];
/// Crests face along one of these, or along the next where the first points at the sky.
const WINDS: [DVec3; 3] =
    [DVec3::new(0.6, 0.64, 0.48), DVec3::new(-0.8, 0.48, 0.36), DVec3::new(0.0, -0.6, 0.8)];
/// The thickness of beds of rock, and the sample spacing under which each shows in full.
const STRATA: [(f32, f32); 2] = [(142.5, 80.0), (28.5, 15.0)];

pub(super) struct Desert<'a> {
    pub bedded: Raster,
    pub aridity: Raster,
    pub sand: Raster,
    pub plain: Raster,
    pub lake_room: &'a Raster,
}

/// It is kept on the sheet, so that the faces at a cube's edge agree on it.
pub(super) fn find_beds(scale: &LevelContext, sheet: &mut FaceRasters) {
    if scale.spacing_m < 3.0 * STRATA[0].1 && !sheet.aridity.is_uniformly_at_most(0.0) {
        sheet.bedded = sheet.landscape.raster(&sheet.patch, |land| land.plateau);
    }
}

#[apply(vectorised)]
pub(super) fn dress(
    desert: &Desert,
    scale: &LevelContext,
    frame: &LatticePatch,
    tile: &mut DetailTile,
) {
    let showing = STRATA.map(|(_, spacing_m)| ramp(3.0 * spacing_m, spacing_m, scale.spacing_m));
    let shows_strata = showing.iter().any(|&share| share > 0.0);
    if desert.aridity.is_uniformly_at_most(0.0)
        || (!shows_strata && desert.sand.is_uniformly_at_most(OUTSIDE))
    {
        return;
    }
    let direction = frame.directions();
    let width = frame.size().x as usize;
    let key = scale.planet.recipe.seed_for("dunes").key();
    let mut sand = vec![0.0; width];
    let mut bare = vec![0.0; width];
    let mut columns = Vec::new();
    let rows = tile.ground_m.chunks_exact_mut(width).zip(tile.cover.chunks_exact_mut(width));
    for (y, (ground_m, cover)) in rows.enumerate() {
        let [aridity, sandy, plain, room, bedded] =
            [&desert.aridity, &desert.sand, &desert.plain, desert.lake_room, &desert.bedded]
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
        find_in(&sand, |sand| sand > 0.0, &mut columns);
        for (x, sand) in columns.iter().map(|&x| (x, sand[x])) {
            ground_m[x] +=
                dunes_m(scale, key, direction(x, y)) * sand * ramp(0.0, 30.0, ground_m[x]);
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
fn dunes_m(scale: &LevelContext, key: u32, up: DVec3) -> f32 {
    let mut height_m = 0.0;
    let mut supply = 1.0;
    for (size, (wavelength_m, tallest_m)) in DUNES.into_iter().enumerate() {
        let samples = wavelength_m as f32 / scale.spacing_m;
        if samples <= 2.2 {
            break;
        }
        let place = up * (scale.planet.grid.radius_m() / wavelength_m);
        let drift = smooth_noise(key, place * 0.17);
        let wriggle = smooth_noise(key, place * 0.8);
        let scallop = smooth_noise(key, place * 2.1) * ramp(4.0, 9.0, samples);
        let bends = 1.0 * drift + 0.36 * wriggle + 0.1 * scallop;
        // Where two winds meet, their crests cross in stars.
        let wind = WINDS[size % 3];
        let other = WINDS[(size + 1) % 3];
        let turned = smoothstep(0.45, 0.8, wind.dot(up).abs() as f32);
        let dune = at_least(
            crest(place.dot(wind) + f64::from(bends.x)) * ramp(1.0, 0.5, turned),
            crest(place.dot(other) + f64::from(bends.z)) * ramp(0.0, 0.5, turned),
        );
        let dune = dune * at_least(0.7 + 0.35 * drift.y + 0.55 * wriggle.y + 0.3 * scallop.y, 0.0);
        height_m += ramp(2.2, 4.0, samples) * tallest_m * dune * supply;
        // The corridors between great dunes are swept nearly bare.
        supply = (0.35 + 2.0 * dune).min(1.3);
    }
    height_m
}

/// A long windward back and a short slip face, from 0 to 1, for each unit of `phase`.
#[inline(always)]
fn crest(phase: f64) -> f32 {
    let phase = (phase - phase.floor()) as f32;
    let rise = (phase / 0.68).min((1.0 - phase) / 0.32);
    rise * (0.35 + 0.65 * rise)
}
