//! The land on a half-degree raster: what the coarse grid is averaged from, and where slopes too
//! small for that grid move its rain from their lee to their windward side.

use std::f32::consts::PI;

use rayon::prelude::*;

use super::lanes::{SimdLanes, exp};
use super::map::{COLUMNS, ClimateCell, ScalarField, VectorField};
use super::spline::Taps;
use super::{EARTH_RADIUS_KM, Solution};
use crate::base::math::lerp;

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
    pub fn sampled(samples: usize, elevation_m: impl Fn([f64; 3]) -> f32 + Sync) -> Self {
        let angles = |pixels: usize| -> Vec<_> {
            let from_middle = |i: usize| (i as f64 + 0.5) / samples as f64 - pixels as f64 / 2.0;
            let step = std::f64::consts::TAU / WIDTH as f64;
            (0..pixels * samples).map(|i| libm::sincos(from_middle(i) * step)).collect()
        };
        let longitudes = angles(WIDTH);
        let latitudes = angles(HEIGHT);
        let share = 1.0 / (samples * samples) as f32;
        let pixel = |at: usize| {
            let mut height_km = 0.0;
            let mut land_share = 0.0;
            let mut depth_km = 0.0;
            for &(sin_lat, cos_lat) in &latitudes[at / WIDTH * samples..][..samples] {
                for &(sin_lon, cos_lon) in &longitudes[at % WIDTH * samples..][..samples] {
                    let metres = elevation_m([cos_lat * cos_lon, cos_lat * sin_lon, sin_lat]);
                    height_km += share * (metres / 1000.0).clamp(0.0, HIGHEST_KM);
                    depth_km += share * (-metres / 1000.0).clamp(2.5, 6.0);
                    land_share += if metres > 0.0 { share } else { 0.0 };
                }
            }
            (height_km, (land_share, depth_km))
        };
        let (height_km, (land_share, basin_depth_km)): (_, (Vec<_>, Vec<_>)) =
            (0..WIDTH * HEIGHT).into_par_iter().map(pixel).unzip();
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
            let north_share = (y as f32 + 0.5) / HEIGHT as f32;
            let cos = libm::sinf(north_share * PI);
            for (x, factor) in row.iter_mut().enumerate() {
                let taps = Taps::new((x as f32 + 0.5) / WIDTH as f32, north_share, COLUMNS);
                let [east, north] = taps.blend(&headings);
                let steadiness = (east * east + north * north).sqrt().max(1e-6);
                let step = [east / cos.max(0.05), north].map(|part| part / (steadiness * pixel_km));
                let here_km = self.height_km[y * WIDTH + x];
                let slopes = slope_effect(here_km, |distance_km, sharp| {
                    let raster = if sharp { &self.height_km } else { &far_km };
                    read(raster, x as f32 - step[0] * distance_km, y as f32 - step[1] * distance_km)
                });
                let polar_calm = (8.0 * cos).min(1.0);
                *factor =
                    exp(steadiness * polar_calm * slopes + HIGHLAND_PER_KM * here_km.min(3.0));
            }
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

/// The logarithm of what the ground along a steady wind does to the rain. `upwind_km` gives the height
/// at a distance, sharp or blurred.
#[inline]
fn slope_effect(here_km: f32, upwind_km: impl Fn(f32, bool) -> f32) -> f32 {
    let mut barrier_km = 0.0f32;
    let mut sea = 0.0;
    let mut weights = 0.0;
    let mut distance_km = FIRST_STEP_KM;
    for step in 0..UPWIND_STEPS {
        let height_km = upwind_km(distance_km, step < SHARP_STEPS);
        let fading = SHADOW_LENGTH_KM / (SHADOW_LENGTH_KM + distance_km);
        barrier_km = barrier_km.max((height_km - 0.8 * here_km) * fading);
        let weight = exp(-distance_km / FETCH_KM);
        sea += weight * 0.03 / (0.03 + height_km);
        weights += weight;
        distance_km *= UPWIND_RATIO;
    }
    // Air starts to rise before it reaches a slope.
    let ahead_km = upwind_km(-FIRST_STEP_KM, true);
    let rise_km = 0.5 * (ahead_km + here_km) - upwind_km(FIRST_STEP_KM, true);
    let wall_km = ahead_km.max(here_km);
    let saturating = |km: f32| km / (1.0 + km.abs());
    WINDWARD_PER_KM * saturating(rise_km)
        + SHADOW_PER_KM * saturating(barrier_km)
        + FIRST_RANGE * sea / weights * wall_km / (wall_km + 0.4)
}

/// Bilinear, with whole numbers at the pixels' centres.
#[inline]
fn read(raster: &[f32], x: f32, y: f32) -> f32 {
    let x = x + (8 * WIDTH) as f32;
    let y = y.clamp(0.0, HEIGHT as f32 - 1.001);
    let (column, row) = (x as u32, y as u32);
    let [west, east] = [column, column + 1].map(|column| column as usize % WIDTH);
    let along = |start: usize| lerp(raster[start + west], raster[start + east], x - column as f32);
    let start = row as usize * WIDTH;
    lerp(along(start), along(start + WIDTH), y - row as f32)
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
