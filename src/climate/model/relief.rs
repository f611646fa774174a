//! The land on a half-degree raster: what the coarse grid is averaged from, and where slopes too
//! small for that grid move its rain from their lee to their windward side.

use std::f32::consts::PI;

use rayon::prelude::*;

use super::lanes::{Lanes, exp};
use super::map::{COLUMNS, Cell, Flow, Map};
use super::spline::Taps;
use super::{Constants, Solution};

const WIDTH: usize = 720;
const HEIGHT: usize = WIDTH / 2;
const BLOCK: usize = WIDTH / COLUMNS;
/// Higher ground is no more of a wall than this.
const HIGHEST_KM: f32 = 8.0;
/// Looks upwind at distances that grow by a constant ratio.
const UPWIND_STEPS: usize = 7;
const UPWIND_RATIO: f32 = 1.5;
const FIRST_STEP_KM: f32 = 55.0;

/// Row by row from the south-west.
pub(crate) struct Relief {
    /// Zero at sea.
    pub height_km: Vec<f32>,
    pub land_share: Vec<f32>,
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
        let (longitudes, latitudes) = (angles(WIDTH), angles(HEIGHT));
        let share = 1.0 / (samples * samples) as f32;
        let pixel = |at: usize| {
            let (mut height_km, mut land_share) = (0.0, 0.0);
            for &(sin_lat, cos_lat) in &latitudes[at / WIDTH * samples..][..samples] {
                for &(sin_lon, cos_lon) in &longitudes[at % WIDTH * samples..][..samples] {
                    let metres = elevation_m([cos_lat * cos_lon, cos_lat * sin_lon, sin_lat]);
                    height_km += share * (metres / 1000.0).clamp(0.0, HIGHEST_KM);
                    land_share += if metres > 0.0 { share } else { 0.0 };
                }
            }
            (height_km, land_share)
        };
        let (height_km, land_share) = (0..WIDTH * HEIGHT).into_par_iter().map(pixel).unzip();
        Self { height_km, land_share }
    }

    /// The mean over each coarse cell of a function of height and land share.
    pub(super) fn averaged(&self, value: impl Fn(f32, f32) -> f32) -> Map {
        Map::from_fn(|cell| {
            let mut total = 0.0;
            for y in cell.row * BLOCK..(cell.row + 1) * BLOCK {
                for at in (0..BLOCK).map(|x| y * WIDTH + cell.column * BLOCK + x) {
                    total += value(self.height_km[at], self.land_share[at]);
                }
            }
            Lanes::all(total / (BLOCK * BLOCK) as f32)
        })
    }

    /// The factor on each pixel's rain. It averages 1 over any wide area, so it makes no water.
    pub fn rain_factors(&self, k: &Constants, radius_km: f32, solution: &Solution) -> Vec<f32> {
        let headings = rain_headings(k, &solution.carrier_m_s, &solution.rain_mm_day);
        // On a small planet the same range fills more of the sky, and so does its shadow.
        let pixel_km = PI * (radius_km * 6371.0).sqrt() / HEIGHT as f32;
        let mut factors = vec![0.0; WIDTH * HEIGHT];
        factors.par_chunks_mut(WIDTH).enumerate().for_each(|(y, row)| {
            let north = (y as f32 + 0.5) / HEIGHT as f32;
            let cos = libm::sinf(north * PI);
            for (x, factor) in row.iter_mut().enumerate() {
                let taps = Taps::new((x as f32 + 0.5) / WIDTH as f32, north, COLUMNS);
                let [east, north] = taps.blend(&headings);
                let steadiness = (east * east + north * north).sqrt().max(1e-6);
                let step = [east / cos.max(0.05), north].map(|part| part / (steadiness * pixel_km));
                let upwind_km = |distance_km: f32| {
                    self.height_at(
                        x as f32 - step[0] * distance_km,
                        y as f32 - step[1] * distance_km,
                    )
                };
                let here_km = self.height_km[y * WIDTH + x];
                let rise_km =
                    0.5 * (upwind_km(-FIRST_STEP_KM) + here_km) - upwind_km(FIRST_STEP_KM);
                let (mut barrier_km, mut distance_km) = (0.0f32, FIRST_STEP_KM);
                for _ in 0..UPWIND_STEPS {
                    let fading = k.shadow_length_km / (k.shadow_length_km + distance_km);
                    barrier_km = barrier_km
                        .max((upwind_km(distance_km) - k.shadow_floor * here_km) * fading);
                    distance_km *= UPWIND_RATIO;
                }
                let saturating = |km: f32| km / (1.0 + km.abs() / k.slope_saturation_km);
                let slopes = k.windward_per_km * saturating(rise_km)
                    - k.shadow_per_km * saturating(barrier_km);
                let coast = k.coast_wetting * self.land_share[y * WIDTH + x];
                *factor = exp(steadiness * (cos * 8.0).min(1.0) * slopes
                    + k.highland_per_km * here_km.min(3.0)
                    + coast);
            }
        });
        let factors = blurred(factors, 0.5);
        let wide_mean = blurred(factors.clone(), k.shadow_balance_px);
        factors.iter().zip(wide_mean).map(|(factor, mean)| factor / mean).collect()
    }

    #[inline]
    fn height_at(&self, x: f32, y: f32) -> f32 {
        let (x, y) = (x + (8 * WIDTH) as f32, y.clamp(0.0, HEIGHT as f32 - 1.001));
        let (column, row) = (x as usize, y as usize);
        let along = |row: usize| {
            let [west, east] =
                [column, column + 1].map(|c| self.height_km[row * WIDTH + c % WIDTH]);
            west + (east - west) * (x - column as f32)
        };
        let south = along(row);
        south + (along(row + 1) - south) * (y - row as f32)
    }
}

/// Where each coarse cell's rain is blown to: a unit vector if always one way, shorter if fickle.
fn rain_headings(k: &Constants, carrier: &Flow, rain: &Map) -> Vec<[f32; 2]> {
    let heading = |cell: Cell| {
        let (east, north, rain) = (carrier.east[cell], carrier.north[cell], rain[cell] + 1e-3);
        let weight = rain / (east.hypot(north).hypot(k.steady_wind_m_s) * rain.annual_mean());
        [(east * weight).annual_mean(), (north * weight).annual_mean()]
    };
    Cell::all().map(heading).collect()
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
