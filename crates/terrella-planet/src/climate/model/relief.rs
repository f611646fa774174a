//! The land on a half-degree raster: what the coarse grid is averaged from, and where slopes too
//! small for that grid move its rain from their lee to their windward side.

use std::f32::consts::PI;

use glam::DVec3;
use rayon::prelude::*;

use super::lanes::{SimdLanes, exp};
use super::map::{COLUMNS, ClimateCell, ScalarField, VectorField};
use super::spline::Taps;
use super::{EARTH_RADIUS_KM, Solution};
use crate::base::math::{at_least, at_most, lerp};
use crate::base::simd::{BATCH, apply, vectorised};

const WIDTH: usize = 720;
const HEIGHT: usize = WIDTH / 2;
const BLOCK: usize = WIDTH / COLUMNS;
/// Higher ground is no more of a wall than this.
const HIGHEST_KM: f32 = 8.0;
/// The ground is sampled upwind at distances that grow by a constant ratio, to about 750 km.
const UPWIND_STEPS: usize = 9;
const UPWIND_RATIO: f32 = 1.385;
const FIRST_STEP_KM: f32 = 55.0;
/// Farther steps read blurred heights, as storms come from a spread of directions.
const SHARP_STEPS: usize = 3;

// What each adds to the logarithm of the rain: a rise along the wind, a range upwind, height itself,
// and being the first high ground that sea air meets.
const WINDWARD_PER_KM: f32 = 1.0;
const SHADOW_PER_KM: f32 = -1.7;
const HIGHLAND_PER_KM: f32 = 0.15;
const FIRST_RANGE: f32 = 2.5;
/// The distance at which a shadow is halved.
const SHADOW_LENGTH_KM: f32 = 300.0;
/// The distance inland over which air stops being sea air.
const FETCH_KM: f32 = 200.0;
/// The wind at which rain comes mostly from one side.
const STEADY_WIND_M_S: f32 = 2.5;
/// The reach over which the factors average 1.
const BALANCE_PX: f32 = 6.0;

/// Row by row from the south-west.
pub struct Relief {
    /// Zero at sea.
    pub height_km: Vec<f32>,
    pub land_share: Vec<f32>,
    /// The depth of the open ocean; shelves and land count as its shallowest.
    pub basin_depth_km: Vec<f32>,
}

impl Relief {
    pub const WIDTH: usize = WIDTH;

    /// Averages `samples` by `samples` heights in each pixel. A place is a unit vector, +z north.
    pub fn sampled(
        samples: usize,
        elevation_m: impl Fn(&[DVec3; BATCH]) -> [f32; BATCH] + Sync,
    ) -> Self {
        let angles = |pixels: usize| -> Vec<_> {
            let from_middle = |i: usize| (i as f64 + 0.5) / samples as f64 - pixels as f64 / 2.0;
            let step = std::f64::consts::TAU / WIDTH as f64;
            (0..pixels * samples).map(|i| libm::sincos(from_middle(i) * step)).collect()
        };
        let longitudes = angles(WIDTH);
        let latitudes = angles(HEIGHT);
        let share = 1.0 / (samples * samples) as f32;
        let [mut height_km, mut land_share, mut basin_depth_km] =
            [(); 3].map(|()| vec![0.0; WIDTH * HEIGHT]);
        let rows = (height_km.par_chunks_mut(WIDTH).zip(land_share.par_chunks_mut(WIDTH)))
            .zip(basin_depth_km.par_chunks_mut(WIDTH).zip(latitudes.par_chunks(samples)));
        rows.for_each(|((height_km, land_share), (depth_km, latitudes))| {
            let mut row_m = Vec::new();
            for &(sin_lat, cos_lat) in latitudes {
                let place =
                    |(sin, cos): (f64, f64)| DVec3::new(cos_lat * cos, cos_lat * sin, sin_lat);
                row_m.clear();
                for batch in longitudes.as_chunks::<BATCH>().0 {
                    row_m.extend(elevation_m(&batch.map(place)));
                }
                for (x, pixel_m) in row_m.chunks(samples).enumerate() {
                    for &metres in pixel_m {
                        height_km[x] += share * (metres / 1000.0).clamp(0.0, HIGHEST_KM);
                        depth_km[x] += share * (-metres / 1000.0).clamp(2.5, 6.0);
                        land_share[x] += if metres > 0.0 { share } else { 0.0 };
                    }
                }
            }
        });
        Self { height_km, land_share, basin_depth_km }
    }

    /// The factor on each pixel's rain. It averages 1 over any wide area, so it makes no water.
    pub fn rain_factors(&self, radius_km: f32, solution: &Solution) -> Vec<f32> {
        let headings = rain_headings(&solution.crest_wind_m_s, &solution.rain_mm_day);
        let far_km = blurred(self.height_km.clone(), 0.8);
        // A small planet's ranges are narrow, and their shadows shrink with them, by half as much.
        let pixel_km = PI * (radius_km * EARTH_RADIUS_KM).sqrt() / HEIGHT as f32;
        let mut factors = vec![0.0; WIDTH * HEIGHT];
        factors.par_chunks_mut(WIDTH).enumerate().for_each(|(y, row)| {
            row_factors([&self.height_km, &far_km], &headings, pixel_km, y, row)
        });
        let factors = blurred(factors, 0.5);
        let wide_mean = blurred(factors.clone(), BALANCE_PX);
        factors.iter().zip(wide_mean).map(|(factor, mean)| factor / mean).collect()
    }
}

/// The mean of a function of a raster over each coarse cell.
pub(super) fn coarse(raster: &[f32], value: impl Fn(f32) -> f32) -> ScalarField {
    ScalarField::from_fn(|cell| {
        let rows = cell.row * BLOCK..(cell.row + 1) * BLOCK;
        let pixels = rows.flat_map(|y| &raster[y * WIDTH + cell.column * BLOCK..][..BLOCK]);
        SimdLanes::all(pixels.map(|&pixel| value(pixel)).sum::<f32>() / (BLOCK * BLOCK) as f32)
    })
}

type Batch = [f32; BATCH];

/// What the ground along each pixel's wind does to its rain. The heights are sharp, and blurred.
#[apply(vectorised)]
fn row_factors(
    heights_km: [&[f32]; 2],
    headings: &[[f32; 2]],
    pixel_km: f32,
    y: usize,
    factors: &mut [f32],
) {
    let north_share = (y as f32 + 0.5) / HEIGHT as f32;
    let cos = libm::sinf(north_share * PI);
    let polar_calm = (8.0 * cos).min(1.0);
    for (first, factors) in (0..).step_by(BATCH).zip(factors.as_chunks_mut::<BATCH>().0) {
        let [mut east, mut north, mut steadiness] = [[0.0; BATCH]; 3];
        for i in 0..BATCH {
            let taps = Taps::new(((first + i) as f32 + 0.5) / WIDTH as f32, north_share, COLUMNS);
            [east[i], north[i]] = taps.blend(headings);
        }
        for i in 0..BATCH {
            steadiness[i] = at_least((east[i] * east[i] + north[i] * north[i]).sqrt(), 1e-6);
            east[i] = east[i] / cos.max(0.05) / (steadiness[i] * pixel_km);
            north[i] /= steadiness[i] * pixel_km;
        }
        let mut here_km = [0.0; BATCH];
        here_km.copy_from_slice(&heights_km[0][y * WIDTH + first..][..BATCH]);
        let slopes = slope_effects(
            &here_km,
            #[inline(always)]
            |distance_km, is_sharp| {
                let [mut xs, mut ys] = [[0.0; BATCH]; 2];
                for i in 0..BATCH {
                    xs[i] = (first as i32 + i as i32) as f32 - east[i] * distance_km;
                    ys[i] = y as f32 - north[i] * distance_km;
                }
                read(heights_km[usize::from(!is_sharp)], &xs, &ys)
            },
        );
        for i in 0..BATCH {
            let highland = HIGHLAND_PER_KM * at_most(here_km[i], 3.0);
            factors[i] = exp(steadiness[i] * polar_calm * slopes[i] + highland);
        }
    }
}

/// The logarithm of what the ground along a steady wind does to the rain. `upwind_km` gives the heights
/// at a distance, sharp or blurred.
#[inline(always)]
fn slope_effects(here_km: &Batch, upwind_km: impl Fn(f32, bool) -> Batch) -> Batch {
    let [mut barrier_km, mut sea, mut effects] = [[0.0f32; BATCH]; 3];
    let mut weights = 0.0;
    let mut distance_km = FIRST_STEP_KM;
    for step in 0..UPWIND_STEPS {
        let height_km = upwind_km(distance_km, step < SHARP_STEPS);
        let fading = SHADOW_LENGTH_KM / (SHADOW_LENGTH_KM + distance_km);
        let weight = exp(-distance_km / FETCH_KM);
        for i in 0..BATCH {
            barrier_km[i] = at_least((height_km[i] - 0.8 * here_km[i]) * fading, barrier_km[i]);
            sea[i] += weight * 0.03 / (0.03 + height_km[i]);
        }
        weights += weight;
        distance_km *= UPWIND_RATIO;
    }
    // Air starts to rise before it reaches a slope.
    let ahead_km = upwind_km(-FIRST_STEP_KM, true);
    let behind_km = upwind_km(FIRST_STEP_KM, true);
    let saturating = |km: f32| km / (1.0 + km.abs());
    for i in 0..BATCH {
        let rise_km = 0.5 * (ahead_km[i] + here_km[i]) - behind_km[i];
        let wall_km = at_least(ahead_km[i], here_km[i]);
        effects[i] = WINDWARD_PER_KM * saturating(rise_km)
            + SHADOW_PER_KM * saturating(barrier_km[i])
            + FIRST_RANGE * sea[i] / weights * wall_km / (wall_km + 0.4);
    }
    effects
}

/// Bilinear, with whole numbers at the pixels' centres.
#[inline(always)]
fn read(raster: &[f32], xs: &Batch, ys: &Batch) -> Batch {
    /// Adding 2²³ leaves a whole number in the low bits; a cast would not vectorise.
    const SHIFT: f32 = 8_388_608.0;
    let whole = |value: f32| (value + SHIFT).to_bits() - SHIFT.to_bits();
    let [mut wests, mut easts] = [[0u32; BATCH]; 2];
    let [mut eastward, mut northward, mut values] = [[0.0; BATCH]; 3];
    for i in 0..BATCH {
        let x = xs[i] + (8 * WIDTH) as f32;
        let y = at_most(at_least(ys[i], 0.0), HEIGHT as f32 - 1.001);
        let column = at_least(x, 0.0).floor();
        let start = whole(y.floor()) * WIDTH as u32;
        let west = whole(column) % WIDTH as u32;
        wests[i] = start + west;
        easts[i] = start + if west + 1 == WIDTH as u32 { 0 } else { west + 1 };
        eastward[i] = x - column;
        northward[i] = y - y.floor();
    }
    let mut corners = [[0.0; BATCH]; 4];
    for i in 0..BATCH {
        let [west, east] = [wests[i] as usize, easts[i] as usize];
        corners[0][i] = raster[west];
        corners[1][i] = raster[east];
        corners[2][i] = raster[west + WIDTH];
        corners[3][i] = raster[east + WIDTH];
    }
    for i in 0..BATCH {
        let south = lerp(corners[0][i], corners[1][i], eastward[i]);
        values[i] = lerp(south, lerp(corners[2][i], corners[3][i], eastward[i]), northward[i]);
    }
    values
}

/// Where each coarse cell's rain is blown to: a unit vector if always one way, shorter if fickle.
fn rain_headings(wind: &VectorField, rain: &ScalarField) -> Vec<[f32; 2]> {
    let heading = |cell: ClimateCell| {
        let east = wind.east[cell];
        let north = wind.north[cell];
        let rain = rain[cell] + 1e-3;
        let weight = rain / (east.magnitude(north).magnitude(STEADY_WIND_M_S) * rain.annual_mean());
        [(east * weight).annual_mean(), (north * weight).annual_mean()]
    };
    ClimateCell::all().map(heading).collect()
}

/// A two-sided exponential blur whose reach is the same on the ground at every latitude.
fn blurred(mut raster: Vec<f32>, reach_px: f32) -> Vec<f32> {
    raster.par_chunks_mut(WIDTH).enumerate().for_each(|(y, row)| {
        let kept = exp(-libm::sinf((y as f32 + 0.5) / HEIGHT as f32 * PI) / reach_px);
        for _ in 0..2 {
            let mean = row.iter().sum::<f32>() / WIDTH as f32;
            let mut carried =
                row.iter().fold(mean, |carried, value| value + (carried - value) * kept);
            for value in row.iter_mut() {
                carried = *value + (carried - *value) * kept;
                *value = carried;
            }
            row.reverse();
        }
    });
    let kept = exp(-1.0 / reach_px);
    for (y, from) in (1..HEIGHT).zip(0..).chain((0..HEIGHT - 1).zip(1..HEIGHT).rev()) {
        for x in 0..WIDTH {
            raster[y * WIDTH + x] += (raster[from * WIDTH + x] - raster[y * WIDTH + x]) * kept;
        }
    }
    raster
}
