//! The year of each circle of latitude, stepped through time: one column of land and one of sea,
//! which trade heat with each other and with the circles beside them.

use super::constants::{ICE_COVER_C, LAPSE_K_KM};
use super::lanes::{MONTHS, SimdLanes, exp};
use super::map::ROWS;
use super::{Setup, sunlight};
use crate::base::simd::{apply, vectorised};

const STEPS_A_MONTH: usize = 4;
const STEPS: usize = MONTHS * STEPS_A_MONTH;
const SPIN_UP_YEARS: usize = 14;
/// Steering ends between these years, once the mean is this close.
const WARMING_YEARS: [usize; 2] = [8, 40];
const CLOSE_ENOUGH_K: f32 = 1.0;
/// The share of each correction that is made in the later years, when ice has been overshooting.
const LATE_STEERING: f32 = 0.3;

/// Over long ages, weathering holds a planet between these means, whatever its land and orbit.
const COLDEST_MEAN_C: f32 = 10.0;
const WARMEST_MEAN_C: f32 = 20.0;
/// The same where half the planet is frozen, and no rock weathers.
const LOCKED_MEAN_C: [f32; 2] = [-10.0, -5.0];
/// In W/m² × months per K.
const LAND_CAPACITY: f32 = 1.0;

type ZonalProfile = [f32; ROWS];

pub(super) struct Zonal {
    pub sunlight_w_m2: [SimdLanes; ROWS],
    /// At sea level, over land and sea together.
    pub air_c: [SimdLanes; ROWS],
    /// Below freezing, this stands for the ice on it.
    pub sea_c: [SimdLanes; ROWS],
    /// The extra heating that gives the planet the warmth asked for.
    pub forcing_w_m2: f32,
}

struct Columns<'a> {
    setup: &'a Setup<'a>,
    sunlight_w_m2: [ZonalProfile; STEPS],
    land_share: ZonalProfile,
    land_height_km: ZonalProfile,
    land_c: ZonalProfile,
    sea_c: ZonalProfile,
    forcing_w_m2: f32,
}

pub(super) fn run(setup: &Setup) -> Zonal {
    let Setup { mesh, planet, k, .. } = setup;
    let land_share = setup.land.zonal_means().map(SimdLanes::annual_mean);
    let height_km = setup.height_km.zonal_means().map(SimdLanes::annual_mean);
    let start_c = mesh.sin.map(|sin| 27.0 - 35.0 * sin * sin);
    let mut columns = Columns {
        setup,
        sunlight_w_m2: std::array::from_fn(|step| {
            sunlight::daily_w_m2(planet, mesh, (step as f32 + 0.5) / STEPS as f32)
        }),
        land_share,
        land_height_km: std::array::from_fn(|row| height_km[row] / land_share[row].max(0.01)),
        land_c: start_c,
        sea_c: start_c,
        forcing_w_m2: 0.0,
    };
    let mean_c = |year: &Zonal| mesh.annual_mean(&year.air_c);
    let mut year = run_year(&mut columns);
    for _ in 1..SPIN_UP_YEARS {
        year = run_year(&mut columns);
    }
    // Steering to the mean, instead of fixing the heating, keeps ice from running away with it.
    let [coldest_c, warmest_c] =
        if planet.is_locked { LOCKED_MEAN_C } else { [COLDEST_MEAN_C, WARMEST_MEAN_C] };
    let wanted_c = mean_c(&year).clamp(coldest_c, warmest_c) + planet.warming_k();
    columns.sunlight_w_m2 =
        columns.sunlight_w_m2.map(|rows| rows.map(|w_m2| w_m2 * planet.sunlight));
    for years in 0..WARMING_YEARS[1] {
        let short_k = wanted_c - mean_c(&year);
        let is_late = years >= WARMING_YEARS[0];
        if is_late && short_k.abs() < CLOSE_ENOUGH_K {
            break;
        }
        let short_k = if is_late { LATE_STEERING * short_k } else { short_k };
        columns.forcing_w_m2 += k.radiation_w_m2_k * short_k;
        columns.land_c = columns.land_c.map(|c| c + short_k);
        columns.sea_c = columns.sea_c.map(|c| c + short_k);
        year = run_year(&mut columns);
    }
    year
}

#[apply(vectorised)]
fn run_year(columns: &mut Columns) -> Zonal {
    let mut sums = [[[0.0; ROWS]; MONTHS]; 3];
    for step in 0..STEPS {
        let before = [columns.air_c(), columns.sea_c];
        columns.advance(step);
        let month = step / STEPS_A_MONTH;
        let air_c = columns.air_c();
        for row in 0..ROWS {
            sums[0][month][row] += columns.sunlight_w_m2[step][row];
            sums[1][month][row] += 0.5 * (before[0][row] + air_c[row]);
            sums[2][month][row] += 0.5 * (before[1][row] + columns.sea_c[row]);
        }
    }
    let [sunlight_w_m2, air_c, sea_c] = sums.map(|sum| {
        std::array::from_fn(|row| {
            SimdLanes::from_fn(|month| sum[month][row] / STEPS_A_MONTH as f32)
        })
    });
    Zonal { sunlight_w_m2, air_c, sea_c, forcing_w_m2: columns.forcing_w_m2 }
}

impl Columns<'_> {
    #[inline(always)]
    fn air_c(&self) -> ZonalProfile {
        let mut air_c = self.sea_c;
        for (row, air_c) in air_c.iter_mut().enumerate() {
            *air_c += self.land_share[row] * (self.land_c[row] - *air_c);
        }
        air_c
    }

    /// One implicit step. Each column's new temperature is `alone + response × the heat brought in`.
    #[inline(always)]
    fn advance(&mut self, step: usize) {
        let Setup { mesh, k, .. } = self.setup;
        let air_c = self.air_c();
        let [mut land, mut sea, mut land_response, mut sea_response] = [[0.0; ROWS]; 4];
        let [mut alone, mut response] = [[0.0; ROWS]; 2];
        for row in 0..ROWS {
            let column = |celsius: f32, capacity: f32, white: f32| {
                let absorbed = 1.0 - k.albedo(mesh.sin[row]) - k.zonal_ice_albedo * white;
                let inertia = capacity * STEPS_A_MONTH as f32 / self.setup.planet.year;
                let heating = self.sunlight_w_m2[step][row] * absorbed
                    - k.radiation_at_freezing_w_m2
                    + self.forcing_w_m2
                    + k.land_sea_exchange_w_m2_k * air_c[row];
                let response = 1.0 / (inertia + k.radiation_w_m2_k + k.land_sea_exchange_w_m2_k);
                ((inertia * celsius + heating) * response, response)
            };
            let ground_c = self.land_c[row] - LAPSE_K_KM * self.land_height_km[row];
            let snow = 1.0 / (1.0 + exp((ground_c - k.snow_cover_c) / 4.0));
            let ice = 1.0 / (1.0 + exp((self.sea_c[row] - ICE_COVER_C) / 3.0));
            (land[row], land_response[row]) = column(self.land_c[row], LAND_CAPACITY, snow);
            (sea[row], sea_response[row]) = column(self.sea_c[row], k.sea_capacity, ice);
            let share = self.land_share[row];
            alone[row] = sea[row] + share * (land[row] - sea[row]);
            response[row] = sea_response[row] + share * (land_response[row] - sea_response[row]);
        }

        let mixing = k.poleward_mixing * self.setup.eddy_strength / (mesh.step_mm * mesh.step_mm);
        let conductance = mesh.edge_cos.map(|cos| mixing * cos);
        let [mut fixed, mut of_next] = [[0.0; ROWS]; 2];
        let mut before = (0.0, 0.0);
        for row in 0..ROWS {
            let [south, north] =
                [row, row + 1].map(|e| conductance[e] * response[row] / mesh.cos[row]);
            let inverse = 1.0 / (1.0 + south + north - south * before.1);
            before = ((alone[row] + south * before.0) * inverse, north * inverse);
            (fixed[row], of_next[row]) = before;
        }
        let mut mixed_c = 0.0;
        for row in (0..ROWS).rev() {
            mixed_c = fixed[row] + of_next[row] * mixed_c;
            let brought_w_m2 = (mixed_c - alone[row]) / response[row];
            self.land_c[row] = land[row] + land_response[row] * brought_w_m2;
            self.sea_c[row] = sea[row] + sea_response[row] * brought_w_m2;
        }
    }
}
