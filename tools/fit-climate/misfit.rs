//! How far one set of constants leaves the model from the observations.

use std::convert::Infallible;

use terrella_planet::climate::LocalClimate;
use terrella_planet::climate::koppen::{KOPPEN_CLASSES, koppen_class, summer_and_winter};
use terrella_planet::climate::local::{Column, uplift};
use terrella_planet::climate::model::{
    COLUMNS, ClimateCell, PlanetParameters, Relief, ScalarField, Taps, solve,
};

use crate::Half;
use crate::observed::{Earth, Place};

const EARTH: PlanetParameters = PlanetParameters {
    radius_km: 6371.0,
    tilt_deg: 23.44,
    eccentricity: 0.0,
    spin: 1.0,
    warmth_k: 0.0,
    wetness: 1.0,
    year: 1.0,
    sunlight: 1.0,
    is_locked: false,
};
const DAYS_A_MONTH: f32 = 365.25 / 12.0;
/// The errors that each count as 1: of a month's temperature, and of the logarithm and the root of the rain.
const ERROR_K: f32 = 4.5;
const ERROR_LOG_MM: f32 = 0.9;
const ERROR_ROOT_MM: f32 = 5.0;
/// The weights of a wrong main group and of a wrong class, and of a place with no stations.
const GROUP_WEIGHT: f32 = 2.4;
const CLASS_WEIGHT: f32 = 1.5;
const UNMEASURED_WEIGHT: f32 = 0.6;
/// A Köppen threshold is blurred over this much, so that the misfit is smooth.
const BLUR_K: f32 = 0.6;
const BLUR_LOG: f32 = 0.11;

pub struct Trial<'a> {
    earth: &'a Earth,
    climates: Vec<LocalClimate>,
    /// What slopes do to each place's rain. It is slow to find and changes little.
    pub rain_factors: Vec<f32>,
}

impl<'a> Trial<'a> {
    pub fn new(earth: &'a Earth, constants: &[f32], rain_factors: Option<&[f32]>) -> Self {
        let Ok(solution) =
            solve(&bytemuck::cast_slice(constants)[0], &EARTH, &earth.relief, |_| {
                Ok::<_, Infallible>(())
            });
        let rain_factors = rain_factors.map(<[f32]>::to_vec).unwrap_or_else(|| {
            let factors = earth.relief.rain_factors(EARTH.radius_km, &solution);
            let raster: Vec<[f32; 2]> =
                factors.iter().zip(&earth.relief.height_km).map(|(&of, &km)| [of, km]).collect();
            let factor = |place: &Place| {
                let [factor, km] = Taps::new(place.east, place.north, Relief::WIDTH).blend(&raster);
                factor * uplift(place.height_m - 1000.0 * km)
            };
            earth.places.iter().map(factor).collect()
        });
        let raster = |map: &ScalarField, scale: f32| {
            ClimateCell::all().map(|cell| (map[cell] * scale).months()).collect::<Vec<_>>()
        };
        let rasters = [
            raster(&solution.sea_level_c, 1.0),
            raster(&solution.lapse_k_km, 0.001),
            raster(&solution.rain_mm_day, DAYS_A_MONTH),
        ];
        let climate = |(place, &factor): (&Place, &f32)| {
            let taps = Taps::new(place.east, place.north, COLUMNS);
            let [sea_level_c, lapse_k_per_m, rain_mm] =
                rasters.each_ref().map(|raster| taps.blend(raster));
            Column { sea_level_c, lapse_k_per_m, rain_mm }.at(
                place.height_m,
                place.height_m,
                factor,
            )
        };
        Self {
            earth,
            climates: earth.places.iter().zip(&rain_factors).map(climate).collect(),
            rain_factors,
        }
    }

    fn within(&self, half: Option<Half>) -> impl Iterator<Item = (&Place, &LocalClimate)> {
        self.earth.places.iter().zip(&self.climates).filter(move |(place, _)| place.is_in(half))
    }

    /// The fit makes the sum of their squares small.
    pub fn residuals(&self, half: Option<Half>) -> Vec<f32> {
        let mut all = Vec::new();
        for (place, climate) in self.within(half) {
            let weight = if place.is_measured { 1.0 } else { UNMEASURED_WEIGHT };
            let ours = climate.annual_rain_mm() + 20.0;
            let real = place.rain_mm + 20.0;
            let warmth = place
                .celsius
                .iter()
                .map(|&(month, real)| (climate.temperature_c[month] - real) / ERROR_K);
            let rain =
                [(ours / real).ln() / ERROR_LOG_MM, (ours.sqrt() - real.sqrt()) / ERROR_ROOT_MM];
            all.extend(warmth.chain(rain).map(|error| weight * error));
            if place.class > 0 {
                let [group, class] =
                    chances(climate, KOPPEN_CLASSES[usize::from(place.class) - 1].0);
                all.extend([
                    GROUP_WEIGHT * (1.03 - group).sqrt(),
                    CLASS_WEIGHT * (1.03 - group * class).sqrt(),
                ]);
            }
        }
        all
    }

    pub fn scores(&self, half: Option<Half>) -> String {
        let mean = |of: &dyn Fn(&Place, &LocalClimate) -> Option<f32>| {
            let values: Vec<f32> =
                self.within(half).filter_map(|(place, climate)| of(place, climate)).collect();
            values.iter().sum::<f32>() / values.len() as f32
        };
        let [group, class] = [1, 3].map(|letters| {
            let code =
                move |class: u8| KOPPEN_CLASSES[usize::from(class) - 1].0.bytes().take(letters);
            mean(&|place, climate| {
                (place.class > 0)
                    .then(|| 100.0 * f32::from(code(place.class).eq(code(koppen_class(climate)))))
            })
        });
        let errors_k = (0..self.earth.places[0].celsius.len()).map(|index| {
            let error_k = |place: &Place, climate: &LocalClimate| {
                climate.temperature_c[place.celsius[index].0] - place.celsius[index].1
            };
            mean(&|place, climate| place.is_measured.then(|| error_k(place, climate).powi(2)))
                .sqrt()
        });
        let logs = |of: &dyn Fn(f32, f32) -> f32| {
            mean(&|place, climate| {
                place.is_measured.then(|| {
                    of(climate.annual_rain_mm().max(10.0).ln(), place.rain_mm.max(10.0).ln())
                })
            })
        };
        let ours = logs(&|a, _| a);
        let real = logs(&|_, b| b);
        let spreads = logs(&|a, _| (a - ours).powi(2)) * logs(&|_, b| (b - real).powi(2));
        let correlation = logs(&|a, b| (a - ours) * (b - real)) / spreads.sqrt();
        let rain_mm = mean(&|place, climate| place.is_measured.then(|| climate.annual_rain_mm()));
        let errors_k: Vec<f32> = errors_k.collect();
        format!(
            "group {group:.1}%  class {class:.1}%  errors {errors_k:.2?} K  rain {correlation:.3}, {rain_mm:.0} mm"
        )
    }
}

/// How surely a climate is of a class's main group, and how surely of that class if it is.
fn chances(climate: &LocalClimate, code: &str) -> [f32; 2] {
    let logistic = |margin: f32| 1.0 / (1.0 + (-margin).exp());
    let warmer = |celsius: f32, than: f32| logistic((celsius - than) / BLUR_K);
    let more = |mm: f32, than: f32| logistic((mm.max(0.01) / than.max(0.01)).ln() / BLUR_LOG);
    let [summer, winter] = summer_and_winter(climate);
    let annual_mm = climate.annual_rain_mm();
    let mut months_c = climate.temperature_c;
    months_c.sort_by(f32::total_cmp);
    let coldest_c = months_c[0];
    let warmest_c = months_c[11];
    let mean_c = climate.mean_temperature_c();
    let allowance_mm = 140.0
        * (more(summer.total_mm, 0.3 / 0.7 * winter.total_mm)
            + more(summer.total_mm, 0.7 / 0.3 * winter.total_mm));
    let steppe_mm = 20.0 * mean_c + allowance_mm;
    let humid = more(annual_mm, steppe_mm);
    let mild = warmer(warmest_c, 10.0);
    let driest_mm = summer.driest_mm.min(winter.driest_mm);
    let dry_summer = more(40f32.min(winter.wettest_mm / 3.0), summer.driest_mm);
    let dry_winter = more(summer.wettest_mm / 10.0, winter.driest_mm);
    let wet_summer = more(summer.total_mm, winter.total_mm);
    let hot = warmer(warmest_c, 22.0);
    let chance = |letter: u8| match (code.as_bytes()[0], letter) {
        (_, b'A') => humid * warmer(coldest_c, 18.0),
        (_, b'B') => 1.0 - humid,
        (_, b'C') => humid * mild * warmer(18.0, coldest_c) * warmer(coldest_c, 0.0),
        (_, b'D') => humid * mild * warmer(0.0, coldest_c),
        (_, b'E') => humid * (1.0 - mild),
        (b'A', b'f') => more(driest_mm, 60.0),
        (b'A', b'm') => more(60.0, driest_mm) * more(driest_mm + annual_mm / 25.0, 100.0),
        (b'A', _) => more(60.0, driest_mm) * more(100.0, driest_mm + annual_mm / 25.0),
        (_, b'W') => more(steppe_mm / 2.0, annual_mm),
        (_, b'S') => more(annual_mm, steppe_mm / 2.0),
        (_, b'h') => warmer(mean_c, 18.0),
        (_, b'k') => warmer(18.0, mean_c),
        (_, b'T') => warmer(warmest_c, 0.0),
        (_, b'F') => warmer(0.0, warmest_c),
        (_, b's') => dry_summer * (1.0 - dry_winter * wet_summer),
        (_, b'w') => dry_winter * (1.0 - dry_summer * (1.0 - wet_summer)),
        (_, b'f') => (1.0 - dry_summer) * (1.0 - dry_winter),
        (_, b'a') => hot,
        (_, b'b') => (1.0 - hot) * warmer(months_c[8], 10.0),
        (_, b'c') => warmer(10.0, months_c[8]) * warmer(coldest_c, -38.0),
        _ => warmer(10.0, months_c[8]) * warmer(-38.0, coldest_c),
    };
    [chance(code.as_bytes()[0]), code.bytes().skip(1).map(chance).product()]
}
