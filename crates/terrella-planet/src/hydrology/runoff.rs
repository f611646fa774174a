//! How much of a place's rain and snow reaches a stream, and when.

use crate::base::math::{at_least, at_most, ramp};
use crate::base::simd::{BATCH, apply, vectorised};
use crate::climate::{LocalClimate, Months};

const SECONDS_A_YEAR: f32 = 31_557_600.0;
const EVAPORATION_MM_PER_K_MONTH: f32 = 4.6;
const EVAPORATION_STARTS_C: f32 = -3.0;
const SNOW_RUNNING_OFF: f32 = 0.8;
/// Between these annual means the ground stays frozen, and sheds this share of what would evaporate.
const PERMAFROST_C: [f32; 2] = [2.0, -5.0];
const PERMAFROST_SHEDS: f32 = 0.4;
/// Between these annual rains, cloud and damp air spare this share of it.
const CLOUDY_MM: [f32; 2] = [500.0, 1100.0];
const CLOUD_SPARES: f32 = 0.18;
const MELT_MM_PER_K_MONTH: f32 = 60.0;
/// The share of the water in soil and ground that drains each month.
const DRAINED_A_MONTH: f32 = 0.5;

/// A year's water over some area, as a steady flow.
pub(super) fn flow_m3s(mm_a_year: f32, area_m2: f32) -> f32 {
    mm_a_year * 1e-3 * area_m2 / SECONDS_A_YEAR
}

#[inline(always)]
fn month_evaporation_mm(temperature_c: f32) -> f32 {
    EVAPORATION_MM_PER_K_MONTH * at_least(temperature_c - EVAPORATION_STARTS_C, 0.0)
}

/// What open water would lose in a year.
pub(super) fn evaporation_mm(climate: &LocalClimate) -> f32 {
    climate.temperature_c.iter().map(|&celsius| month_evaporation_mm(celsius)).sum::<f32>() + 20.0
}

/// Rain less evaporation, which follows the Turc-Pike curve: nearly all the rain in a desert, and
/// nearly all that the warmth allows in a rainforest.
fn rain_runoff_mm(rain_mm: f32, evaporation_mm: f32) -> f32 {
    rain_mm * (1.0 - evaporation_mm / (rain_mm * rain_mm + evaporation_mm * evaporation_mm).sqrt())
}

/// Much of the snow runs off over frozen ground before it can evaporate. Where summer never comes,
/// it leaves as ice instead, and there are no rivers.
pub(super) fn annual_runoff_mm(climate: &LocalClimate) -> f32 {
    let months = climate.temperature_c.iter().zip(climate.rainfall_mm);
    let snow_mm: f32 = months.map(|(&celsius, mm)| mm * ramp(2.0, -2.0, celsius)).sum();

    let melted_mm = SNOW_RUNNING_OFF * snow_mm;
    let frozen = ramp(PERMAFROST_C[0], PERMAFROST_C[1], climate.mean_temperature_c());
    let evaporation_mm = evaporation_mm(climate)
        * (1.0 - PERMAFROST_SHEDS * frozen)
        * (1.0 - CLOUD_SPARES * ramp(CLOUDY_MM[0], CLOUDY_MM[1], climate.annual_rain_mm()));
    (melted_mm + rain_runoff_mm(climate.annual_rain_mm() - melted_mm, evaporation_mm))
        * ramp(-2.0, 2.0, climate.warmest_month_c())
}

/// The same from annual figures alone, for streams that drain less than a cell.
pub fn annual_runoff_m3s_per_km2(rain_mm: f32, mean_temperature_c: f32) -> f32 {
    let evaporation_mm = (12.0 * month_evaporation_mm(mean_temperature_c)).max(250.0);
    flow_m3s(rain_runoff_mm(rain_mm, evaporation_mm), 1e6)
}

/// Each month's runoff over the year's mean. Snow waits for the thaw, and the ground drains slowly.
pub fn seasons(climate: &LocalClimate) -> Months {
    seasons_of(&[*climate; BATCH])[0]
}

/// Each month waits on the last, so several places are worked out side by side.
#[apply(vectorised)]
pub(super) fn seasons_of(climates: &[LocalClimate; BATCH]) -> [Months; BATCH] {
    let [mut celsius, mut falling_mm, mut drained_mm] = [[[0.0; BATCH]; 12]; 3];
    for (i, climate) in climates.iter().enumerate() {
        for month in 0..12 {
            celsius[month][i] = climate.temperature_c[month];
            falling_mm[month][i] = climate.rainfall_mm[month];
        }
    }
    let [mut snow_mm, mut ground_mm] = [[0.0f32; BATCH]; 2];
    for month in (0..24).map(|month| month % 12) {
        for i in 0..BATCH {
            let celsius = celsius[month][i];
            let falling_mm = falling_mm[month][i];
            snow_mm[i] += falling_mm;
            let rain_mm = if celsius > 0.0 { falling_mm } else { 0.0 };
            let melt_mm = MELT_MM_PER_K_MONTH * at_least(celsius + 2.0, 0.0);
            let freed_mm = at_most(snow_mm[i], rain_mm + melt_mm);
            snow_mm[i] -= freed_mm;
            ground_mm[i] += at_least(freed_mm - month_evaporation_mm(celsius), 0.1 * freed_mm);
            drained_mm[month][i] = DRAINED_A_MONTH * ground_mm[i] + 1e-3;
            ground_mm[i] *= 1.0 - DRAINED_A_MONTH;
        }
    }
    let mut shares = [[0.0; 12]; BATCH];
    for (i, shares) in shares.iter_mut().enumerate() {
        let mean_mm = drained_mm.iter().map(|month| month[i]).sum::<f32>() / 12.0;
        for month in 0..12 {
            shares[month] = drained_mm[month][i] / mean_mm;
        }
    }
    shares
}
