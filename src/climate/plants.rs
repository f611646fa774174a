//! What plants feel of a climate.

use super::LocalClimate;
use crate::base::math::smoothstep;

/// The rain that a year could evaporate: this much in frost, and this much more for each kelvin.
const COLD_DEMAND_MM: f32 = 260.0;
const DEMAND_MM_PER_K: f32 = 50.0;

#[cfg(feature = "viewer")]
pub(crate) const SHADER_NUMBERS: &[(&str, f32)] =
    &crate::base::named![COLD_DEMAND_MM, DEMAND_MM_PER_K];

/// The mean of the months' temperatures, counting frost as 0 °C: what plants have to grow with.
pub(crate) fn growing_warmth_c(climate: &LocalClimate) -> f32 {
    climate.temperature_c.iter().map(|celsius| celsius.max(0.0)).sum::<f32>() / 12.0
}

/// Rain over what the warmth could evaporate: under 0.2 in deserts, over 1 in forests.
#[inline]
pub(crate) fn moisture(annual_rain_mm: f32, growing_warmth_c: f32) -> f32 {
    annual_rain_mm / (COLD_DEMAND_MM + DEMAND_MM_PER_K * growing_warmth_c)
}

/// 1 when plants are in full leaf; 0 when cold or drought has browned them.
pub(crate) fn greenness(month_c: f32, month_rain_mm: f32, moisture: f32) -> f32 {
    let month_moisture = self::moisture(12.0 * month_rain_mm, month_c.max(0.0));
    smoothstep(1.0, 12.0, month_c) * smoothstep(0.15, 0.8, 0.5 * (month_moisture + moisture))
}
