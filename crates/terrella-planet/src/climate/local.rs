//! From the coarse grid down to one place, by the real height there. The globe's shader mirrors this
//! file, so it stays a few plain formulas.
//!
//! Each kind of ice has a margin: kelvin to spare, positive under ice, and continuous in height and
//! place. Thresholding it last, per pixel, gives smooth edges at every zoom.

use glam::Vec4;

use crate::Water;
use crate::base::math::ramp;

/// January first.
pub type Months = [f32; 12];

/// A summit this far above its surroundings would get twice their rain, but for the limits below.
const RAIN_DOUBLING_M: f32 = 4000.0;
const VALLEY_RAIN_SHARE: f32 = 0.6;
const SUMMIT_RAIN_SHARE: f32 = 1.5;

pub(super) const SEA_FREEZES_C: f32 = -2.0;
/// How much sooner water of no depth freezes, and the depth at which half of that is left.
const SHALLOWS_LEAD_K: f32 = 1.5;
const SHALLOWS_DEPTH_M: f32 = 60.0;
/// Between these annual means, sea ice grows thick enough to last through a thaw.
const THIN_PACK_MEAN_C: f32 = -11.0;
const THICK_PACK_MEAN_C: f32 = -16.0;
const THICK_PACK_LEAD_K: f32 = 4.0;
/// A deep lake holds the summer's heat, and freezes this much later than its shore.
const DEEP_LAKE_LAG_K: f32 = 3.0;
/// Each of these in a year's snow outlasts a summer one kelvin warmer, up to the limit.
const GLACIER_SNOW_MM_PER_K: f32 = 500.0;
const GLACIER_SUMMER_LIMIT_C: f32 = 4.0;
/// Less than this in a year leaves the ground bare, however cold; each millimetre more is worth so much.
const LEAST_SNOWFALL_MM: f32 = 0.5;
const SNOWFALL_K_PER_MM: f32 = 20.0;

#[rustfmt::skip]
pub const SHADER_NUMBERS: &[(&str, f32)] = &crate::base::named![
    RAIN_DOUBLING_M, VALLEY_RAIN_SHARE, SUMMIT_RAIN_SHARE, SEA_FREEZES_C, SHALLOWS_LEAD_K,
    SHALLOWS_DEPTH_M, THIN_PACK_MEAN_C, THICK_PACK_MEAN_C, THICK_PACK_LEAD_K, DEEP_LAKE_LAG_K,
    GLACIER_SNOW_MM_PER_K, GLACIER_SUMMER_LIMIT_C,
    LEAST_SNOWFALL_MM, SNOWFALL_K_PER_MM
];

/// The coarse grid's smooth fields at one place.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub sea_level_c: Months,
    pub lapse_k_per_m: Months,
    pub rain_mm: Months,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LocalClimate {
    pub temperature_c: Months,
    pub rainfall_mm: Months,
}

/// The numbers are those of the `ice` layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ice {
    None = 0,
    Snow = 1,
    Sea = 2,
    Glacier = 3,
    Lake = 4,
}

impl Column {
    /// The climate of a surface at `height_m`, where the world's own surface is at `world_height_m`.
    #[inline(always)]
    pub fn at(&self, height_m: f32, world_height_m: f32, rain_factor: f32) -> LocalClimate {
        let factor = rain_factor * uplift(height_m - world_height_m);
        let mut temperature_c = self.sea_level_c;
        let mut rainfall_mm = self.rain_mm;
        for month in 0..12 {
            temperature_c[month] -= self.lapse_k_per_m[month] * height_m;
            rainfall_mm[month] *= factor;
        }
        LocalClimate { temperature_c, rainfall_mm }
    }
}

impl LocalClimate {
    #[inline]
    pub fn mean_temperature_c(&self) -> f32 {
        self.temperature_c.iter().sum::<f32>() / 12.0
    }

    #[inline]
    pub fn warmest_month_c(&self) -> f32 {
        greatest(&self.temperature_c)
    }

    /// 0 is January.
    pub fn warmest_month(&self) -> usize {
        let warmest_c = self.warmest_month_c();
        self.temperature_c.iter().rposition(|&celsius| celsius == warmest_c).unwrap_or(0)
    }

    pub fn coldest_month_c(&self) -> f32 {
        self.temperature_c.into_iter().fold(f32::MAX, f32::min)
    }

    #[inline]
    pub fn annual_rain_mm(&self) -> f32 {
        self.rainfall_mm.iter().sum()
    }

    pub fn snow_margin_k(&self, month: usize) -> f32 {
        (-self.temperature_c[month]).min(self.snowfall_k())
    }

    /// The most that a margin of snow can be, for want of it.
    #[inline]
    pub fn snowfall_k(&self) -> f32 {
        SNOWFALL_K_PER_MM * (self.annual_rain_mm() - LEAST_SNOWFALL_MM)
    }

    /// Positive where the year's snow outlasts the summer.
    #[inline]
    pub fn glacier_margin_k(&self) -> f32 {
        let bearable_c =
            (self.annual_rain_mm() / GLACIER_SNOW_MM_PER_K).min(GLACIER_SUMMER_LIMIT_C);
        // Above a mean of freezing, most of what falls is rain.
        (bearable_c - self.warmest_month_c()).min(-self.mean_temperature_c()).min(self.snowfall_k())
    }

    #[inline]
    pub fn sea_ice_margin_k(&self, month: usize, depth_m: f32) -> f32 {
        sea_ice_margin_k(self.temperature_c[month], self.mean_temperature_c(), depth_m)
    }

    pub fn lake_ice_margin_k(&self, month: usize, depth_m: f32) -> f32 {
        -DEEP_LAKE_LAG_K * (1.0 - shallowness(depth_m)) - self.temperature_c[month]
    }

    /// Month 0 is January.
    pub fn ice(&self, month: usize, water: Water, depth_m: f32) -> Ice {
        let (margin_k, ice) = match water {
            Water::Sea => (self.sea_ice_margin_k(month, depth_m), Ice::Sea),
            _ if self.glacier_margin_k() > 0.0 => return Ice::Glacier,
            Water::Dry | Water::River => (self.snow_margin_k(month), Ice::Snow),
            _ => (self.lake_ice_margin_k(month, depth_m), Ice::Lake),
        };
        if margin_k > 0.0 { ice } else { Ice::None }
    }
}

/// From the month's temperature and the year's mean.
#[inline(always)]
pub fn sea_ice_margin_k(month_c: f32, mean_c: f32, depth_m: f32) -> f32 {
    let pack = ramp(THIN_PACK_MEAN_C, THICK_PACK_MEAN_C, mean_c);
    let lead_k = (SHALLOWS_LEAD_K * shallowness(depth_m)).max(THICK_PACK_LEAD_K * pack);
    SEA_FREEZES_C + lead_k - month_c
}

#[inline(always)]
pub(super) fn greatest(months: &Months) -> f32 {
    let four = |first: usize| Vec4::from_slice(&months[first..]);
    four(0).max(four(4)).max(four(8)).max_element()
}

/// The factor on the rain of ground that stands above its surroundings, or below them.
#[inline]
pub fn uplift(above_m: f32) -> f32 {
    (1.0 + above_m / RAIN_DOUBLING_M).clamp(VALLEY_RAIN_SHARE, SUMMIT_RAIN_SHARE)
}

/// 1 at the shore, falling toward 0 in deep water.
#[inline(always)]
fn shallowness(depth_m: f32) -> f32 {
    SHALLOWS_DEPTH_M / (SHALLOWS_DEPTH_M + depth_m.max(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    const JANUARY: usize = 0;
    const JULY: usize = 6;

    fn column(january_c: f32, july_c: f32, monthly_mm: f32) -> Column {
        let summer = |m: usize| 1.0 - (m as f32 - 6.0).abs() / 6.0;
        Column {
            sea_level_c: std::array::from_fn(|m| january_c + (july_c - january_c) * summer(m)),
            lapse_k_per_m: [0.006; 12],
            rain_mm: [monthly_mm; 12],
        }
    }

    fn lowland(january_c: f32, july_c: f32, monthly_mm: f32) -> LocalClimate {
        column(january_c, july_c, monthly_mm).at(0.0, 0.0, 1.0)
    }

    #[test]
    fn the_snow_line_climbs_through_spring() {
        let range = column(-2.0, 20.0, 60.0);
        let snow_line_m = |month| {
            let white = |h: &i32| range.at(*h as f32, 0.0, 1.0).ice(month, Water::Dry, 0.0);
            (0..6000).step_by(10).find(|h| white(h) != Ice::None).unwrap()
        };
        assert_eq!(snow_line_m(JANUARY), 0);
        assert!((JANUARY..JULY).all(|month| snow_line_m(month) < snow_line_m(month + 1)));
    }

    #[test]
    fn shallow_water_freezes_before_deep_water() {
        let cool = lowland(-1.5, 12.0, 50.0);
        for (water, ice) in [(Water::Sea, Ice::Sea), (Water::LargeLake, Ice::Lake)] {
            assert_eq!(cool.ice(JANUARY, water, 5.0), ice);
            assert_eq!(cool.ice(JANUARY, water, 900.0), Ice::None);
            assert_eq!(lowland(-3.5, 12.0, 50.0).ice(JANUARY, water, 900.0), ice);
        }
    }

    #[test]
    fn only_thick_pack_ice_lasts_through_a_thaw() {
        assert_eq!(lowland(-32.0, 1.0, 15.0).ice(JULY, Water::Sea, 4000.0), Ice::Sea);
        assert_eq!(lowland(-8.0, 1.0, 15.0).ice(JULY, Water::Sea, 4000.0), Ice::None);
    }

    #[test]
    fn glaciers_lie_where_snow_outlasts_the_summer() {
        assert_eq!(lowland(-12.0, 3.0, 200.0).ice(JULY, Water::Dry, 0.0), Ice::Glacier);
        assert_eq!(lowland(-12.0, 3.0, 15.0).ice(JULY, Water::Dry, 0.0), Ice::None);
        assert_eq!(lowland(-40.0, -5.0, 1.0).ice(JULY, Water::Dry, 0.0), Ice::Glacier);
        assert_eq!(lowland(-40.0, -5.0, 0.0).ice(JULY, Water::Dry, 0.0), Ice::None);
        assert_eq!(lowland(2.0, 3.0, 200.0).ice(JULY, Water::Dry, 0.0), Ice::None);
    }
}
