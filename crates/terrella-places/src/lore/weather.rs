//! The weather of any day at any place.
//!
//! Storms and warm spells are noise that the month's wind carries along. Each pattern lasts about a week,
//! while the next grows. The noise is ranked, and the ranks are mapped to the month's warmth and rain, so
//! that the years add up to the climate.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::sync::LazyLock;

use glam::{DVec3, Vec3};
use serde::Serialize;
use terrella_planet::base::hash::{hash1, smooth_noise};
use terrella_planet::base::math::{lerp, smoothstep};
use terrella_planet::base::parse::MONTH_NAMES;
use terrella_planet::base::units::{Quantity, figure};
use terrella_planet::climate::LocalClimate;
use terrella_planet::{LatLon, Planet, Units};

use crate::gazetteer::Day;

pub const DAYS_A_YEAR: i64 = 365;
const MONTH_DAYS: [i64; 12] = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const NORTHERN_SPRING_DAY: f64 = 79.0;
/// A new pattern begins so often, and lasts twice as long.
const PATTERN_DAYS: f64 = 4.0;
/// So many days of noise give its ranks.
const RANKED_DAYS: i32 = 65_536;
/// The size of a storm, and of a warm or a cold spell.
const STORM_M: f64 = 900_000.0;
const SPELL_M: f64 = 2_600_000.0;
/// Storms move with the wind aloft, which is this much faster than that at the ground.
const STEERING: f64 = 1.3;
/// The share of the days that are wet in the wettest climate, and the month's rain that goes most of the way there.
const MOST_WET_DAYS: f32 = 0.7;
const WET_MONTH_MM: f32 = 120.0;
/// The standard deviation of a day's warmth, where there are no seasons and where they are strong.
const SPELLS_K: [f32; 2] = [0.9, 4.2];
/// From night to afternoon, in a humid climate and in a desert.
const DAILY_RANGE_K: [f32; 2] = [8.0, 16.0];

/// One day's weather at a place.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DayWeather {
    /// Of the world's calendar.
    pub year: i32,
    /// Of the year, from 1 to 365.
    pub day: u16,
    /// From 1 to 12.
    pub month: u8,
    /// In the afternoon.
    pub high_c: f32,
    /// Before dawn.
    pub low_c: f32,
    /// With snow as its water.
    pub rain_mm: f32,
    /// Near the ground.
    pub wind_m_s: f32,
    /// Clockwise from north.
    pub wind_from_deg: f32,
    /// `clear`, `cloudy`, `overcast`, `fog`, `showers`, `rain`, `thunder`, `storm`, `sleet`, `snow` or `blizzard`.
    pub sky: &'static str,
    /// From sunrise to sunset.
    pub daylight_h: f32,
}

pub struct WeatherStation<'p> {
    planet: &'p Planet,
    place: LatLon,
    climate: LocalClimate,
}

/// Two patterns, weighted so that their sum has one spread at all times.
fn blended(key: u32, day: f64, position_after: impl Fn(f64) -> DVec3) -> Vec3 {
    let (pattern, share) = ((day / PATTERN_DAYS).floor(), (day / PATTERN_DAYS).rem_euclid(1.0));
    let (growing, fading) = libm::sincos(FRAC_PI_2 * share);
    let noise = |later: f64| {
        let (key, at) = (
            hash1(key, (pattern + later) as i64 as u32),
            position_after((share - later) * PATTERN_DAYS),
        );
        // The noise's spread varies within its lattice, so each pattern is shifted by many cells.
        let at = at + DVec3::from([0, 1, 2].map(|axis| f64::from(hash1(key, axis) >> 16) / 256.0));
        smooth_noise(key, at) + 0.45 * smooth_noise(!key, 2.3 * at)
    };
    noise(0.0) * fading as f32 + noise(1.0) * growing as f32
}

/// The share of all days on which the noise is lower.
fn rank(noise: f32) -> f32 {
    static SORTED: LazyLock<Vec<f32>> = LazyLock::new(|| {
        let mut all: Vec<f32> = (0..RANKED_DAYS)
            .flat_map(|index| blended(1, 9.37 * f64::from(index), |_| DVec3::ZERO).to_array())
            .collect();
        all.sort_by(f32::total_cmp);
        all
    });
    (SORTED.partition_point(|&other| other < noise) as f32 + 0.5) / (SORTED.len() + 1) as f32
}

impl<'p> WeatherStation<'p> {
    /// On the ground of a regional map.
    pub fn at(planet: &'p Planet, place: LatLon) -> Self {
        let at = place.direction();
        let ground = terrella_detail::PointSampler::new(planet)
            .ground(at, planet.level_of(terrella_planet::Detail::Regional));
        let climate =
            planet.climate.at(at, ground.surface_m, planet.terrain.elevation_m.sample(at).max(0.0));
        Self { planet, place, climate }
    }

    /// `day` counts from 1, and may run on into later years.
    pub fn on(&self, year: i32, day: i64) -> DayWeather {
        let Self { planet, climate, .. } = self;
        let date = i64::from(year) * DAYS_A_YEAR + day - 1;
        let in_year = date.rem_euclid(DAYS_A_YEAR);
        let (month, in_month) = month_of(in_year);
        let (at, (east, north)) = (self.place.direction(), self.place.east_north());
        let wind = planet.climate.wind_m_s(at, month);
        let drift_m = (east * f64::from(wind.x) + north * f64::from(wind.y)) * STEERING * 86_400.0;
        let key = planet.recipe.seed_for("weather").key();
        let pattern = |key: u32, size_m: f64| {
            blended(key, date as f64, |days| {
                (at * planet.grid.radius_m() - drift_m * days) / size_m
            })
            .map(rank)
        };
        let (storm, spell) = (pattern(key, STORM_M), pattern(!key, SPELL_M));
        // The logistic curve stands for the normal one.
        let deviations = |rank: f32| libm::logf(rank / (1.0 - rank)) / 1.8;

        let month_mm = climate.rainfall_mm[month];
        let wet_days = (MOST_WET_DAYS * (1.0 - libm::expf(-month_mm / WET_MONTH_MM))).max(0.004);
        let intensity = -libm::logf(((1.0 - storm.x) / wet_days).min(1.0));
        let rain_mm = intensity * month_mm / MONTH_DAYS[month] as f32 / wet_days;
        let cloud = smoothstep(0.9 - 1.6 * wet_days, 1.0 - wet_days, storm.x);

        let toward = (in_month as f32 + 0.5) / MONTH_DAYS[month] as f32 - 0.5;
        let usual_c = lerp(
            climate.temperature_c[month],
            climate.temperature_c[(month + if toward < 0.0 { 11 } else { 1 }) % 12],
            toward.abs(),
        );
        let seasons = smoothstep(2.0, 28.0, climate.warmest_month_c() - climate.coldest_month_c());
        let mean_c = usual_c
            + lerp(SPELLS_K[0], SPELLS_K[1], seasons)
                * (0.92 * deviations(spell.x) + 0.4 * deviations(storm.y));
        let range_k = lerp(DAILY_RANGE_K[1], DAILY_RANGE_K[0], smoothstep(5.0, 70.0, month_mm))
            * (1.15 - 0.55 * cloud);
        let gust = glam::Vec2::new(deviations(storm.z), deviations(spell.y))
            * (1.2 + 0.25 * wind.length() + 1.1 * intensity.min(3.0));
        let (blowing, wind_m_s) = (wind + gust, (wind + gust).length());
        let sky = match () {
            () if rain_mm >= 1.0 && mean_c < 0.0 => {
                if wind_m_s > 11.0 {
                    "blizzard"
                } else {
                    "snow"
                }
            }
            () if rain_mm >= 1.0 && mean_c < 2.5 => "sleet",
            () if rain_mm >= 5.0 && wind_m_s > 13.0 => "storm",
            () if rain_mm >= 10.0 && mean_c > 20.0 && spell.z > 0.4 => "thunder",
            () if rain_mm >= 5.0 => "rain",
            () if rain_mm >= 1.0 => "showers",
            () if wind_m_s < 1.8 && mean_c < 13.0 && month_mm > 35.0 => "fog",
            () => ["clear", "cloudy", "overcast"][(cloud * 2.4) as usize],
        };
        let tenths = |value: f32| (value * 10.0).round() / 10.0;
        DayWeather {
            year: date.div_euclid(DAYS_A_YEAR) as i32,
            day: in_year as u16 + 1,
            month: month as u8 + 1,
            high_c: tenths(mean_c + 0.5 * range_k),
            low_c: tenths(mean_c - 0.5 * range_k),
            rain_mm: tenths(rain_mm) + 0.0,
            wind_m_s: tenths(wind_m_s),
            wind_from_deg: (libm::atan2f(blowing.x, blowing.y).to_degrees() + 180.0).round(),
            sky,
            daylight_h: tenths(self.daylight_h(in_year) as f32),
        }
    }

    fn daylight_h(&self, day: i64) -> f64 {
        let recipe = &self.planet.recipe;
        if recipe.tidally_locked {
            return 24.0 * f64::from(self.place.direction().x > 0.0);
        }
        let declination = libm::asin(
            libm::sin(recipe.axial_tilt.to_radians())
                * libm::sin(TAU * (day as f64 - NORTHERN_SPRING_DAY) / DAYS_A_YEAR as f64),
        );
        24.0 / PI
            * libm::acos(
                (-libm::tan(self.place.lat.to_radians()) * libm::tan(declination)).clamp(-1.0, 1.0),
            )
    }
}

/// Where each day of a journey ends, if it sets out on a day of a year.
pub fn weather_on_way(
    planet: &Planet,
    itinerary: &[Day],
    year: i32,
    first_day: u16,
) -> Vec<DayWeather> {
    itinerary
        .iter()
        .zip(i64::from(first_day)..)
        .map(|(stage, day)| WeatherStation::at(planet, stage.at).on(year, day))
        .collect()
}

/// Both count from 0, as the day of the year does.
fn month_of(day: i64) -> (usize, i64) {
    MONTH_DAYS.iter().fold((0, day), |(month, rest), _| {
        if rest >= MONTH_DAYS[month] {
            (month + 1, rest - MONTH_DAYS[month])
        } else {
            (month, rest)
        }
    })
}

impl DayWeather {
    /// Such as "14 March 1204".
    pub fn date(&self) -> String {
        let (month, day) = month_of(i64::from(self.day) - 1);
        format!("{} {} {}", day + 1, MONTH_NAMES[month], self.year)
    }

    /// Such as "rain (7 mm), 4 to 9 °C, wind 6 m/s, 11.5 h of daylight".
    pub fn words(&self, units: Units) -> String {
        let amount = |quantity: Quantity, held: f32, decimals: usize| {
            (figure(units.of(quantity).shown(held.into()), decimals), units.of(quantity).symbol)
        };
        let [(low, _), (high, degrees), (wind, speed)] = [
            (Quantity::TemperatureC, self.low_c),
            (Quantity::TemperatureC, self.high_c),
            (Quantity::SpeedMS, self.wind_m_s),
        ]
        .map(|(quantity, held)| amount(quantity, held, 0));
        let (rain, depth) =
            amount(Quantity::RainMm, self.rain_mm, 2 * usize::from(units == Units::Imperial));
        let rain = if self.rain_mm >= 1.0 { format!(" ({rain} {depth})") } else { String::new() };
        format!(
            "{}{rain}, {low} to {high} {degrees}, wind {wind} {speed}, {} h of daylight",
            self.sky,
            figure(self.daylight_h.into(), 1)
        )
    }
}
