//! What plants feel of a climate.

use super::LocalClimate;
use super::local::greatest;
use crate::base::math::{at_least, smoothstep_range};

crate::base::shared_constants! {
    /// The rain that a year could evaporate: this much in frost, and this much more for each kelvin.
    const COLD_DEMAND_MM: f32 = 260.0;
    const DEMAND_MM_PER_K: f32 = 50.0;
    /// The temperatures and the moistures over which plants come into leaf.
    const GREENING_C: [f32; 2] = [1.0, 12.0];
    const GREENING_MOISTURE: [f32; 2] = [0.15, 0.8];
    /// The mean temperatures over which heat kills them.
    const SCORCHING_C: [f32; 2] = [37.0, 50.0];
}

/// The mean of the year's temperatures, counting frost as 0 °C: what plants have to grow with. It is
/// a fit for a year that is a sine wave, so that the globe needs only the mean and the warmest month.
#[inline]
pub fn growing_warmth_c(climate: &LocalClimate) -> f32 {
    let mean_c = climate.mean_temperature_c();
    let warmest_c = climate.warmest_month_c();
    let swing_k = (warmest_c - mean_c).max(0.1);
    let thawed = (0.5 * warmest_c / swing_k).clamp(0.0, 1.0);
    mean_c.max(swing_k * thawed * thawed.sqrt() * (0.8 + 0.2 * thawed))
}

/// Rain over what the warmth could evaporate: under 0.2 in deserts, over 1 in forests.
#[inline(always)]
pub fn moisture(annual_rain_mm: f32, growing_warmth_c: f32) -> f32 {
    let alive = 1.0 - smoothstep_range(SCORCHING_C, growing_warmth_c);
    alive * annual_rain_mm / (COLD_DEMAND_MM + DEMAND_MM_PER_K * growing_warmth_c)
}

/// 1 when plants are in full leaf; 0 when cold or drought has browned them.
#[inline(always)]
pub fn greenness(month_c: f32, month_rain_mm: f32, moisture: f32) -> f32 {
    let month_moisture = self::moisture(12.0 * month_rain_mm, at_least(month_c, 0.0));
    smoothstep_range(GREENING_C, month_c)
        * smoothstep_range(GREENING_MOISTURE, 0.5 * (month_moisture + moisture))
}

/// That of the greenest month.
#[inline(always)]
pub fn best_greenness(climate: &LocalClimate, moisture: f32) -> f32 {
    let mut months = [0.0; 12];
    for (month, green) in months.iter_mut().enumerate() {
        *green = greenness(climate.temperature_c[month], climate.rainfall_mm[month], moisture);
    }
    greatest(&months)
}
