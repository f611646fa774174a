//! The 30 Köppen classes, by the thresholds of Beck and others (2018).

use super::LocalClimate;
use super::plants::SCORCHING_C;

/// Code and name of classes 1 to 30.
pub const KOPPEN_CLASSES: [(&str, &str); 30] = [
    ("Af", "Tropical rainforest"),
    ("Am", "Tropical monsoon"),
    ("Aw", "Savanna"),
    ("BWh", "Hot desert"),
    ("BWk", "Cold desert"),
    ("BSh", "Hot steppe"),
    ("BSk", "Cold steppe"),
    ("Csa", "Mediterranean, hot summer"),
    ("Csb", "Mediterranean, warm summer"),
    ("Csc", "Mediterranean, cool summer"),
    ("Cwa", "Subtropical, dry winter"),
    ("Cwb", "Highland, dry winter"),
    ("Cwc", "Cool highland, dry winter"),
    ("Cfa", "Humid subtropical"),
    ("Cfb", "Oceanic"),
    ("Cfc", "Subpolar oceanic"),
    ("Dsa", "Continental, hot dry summer"),
    ("Dsb", "Continental, warm dry summer"),
    ("Dsc", "Subarctic, dry summer"),
    ("Dsd", "Severe subarctic, dry summer"),
    ("Dwa", "Continental, hot summer, dry winter"),
    ("Dwb", "Continental, warm summer, dry winter"),
    ("Dwc", "Subarctic, dry winter"),
    ("Dwd", "Severe subarctic, dry winter"),
    ("Dfa", "Humid continental, hot summer"),
    ("Dfb", "Humid continental, warm summer"),
    ("Dfc", "Subarctic"),
    ("Dfd", "Severe subarctic"),
    ("ET", "Tundra"),
    ("EF", "Ice cap"),
];

// The first class of each main group.
const TROPICAL: u8 = 1;
const ARID: u8 = 4;
const TEMPERATE: u8 = 8;
const CONTINENTAL: u8 = 17;
const POLAR: u8 = 29;

/// The rain of half a year.
#[derive(Clone, Copy)]
pub struct HalfYear {
    pub total_mm: f32,
    pub driest_mm: f32,
    pub wettest_mm: f32,
}

/// The warmer and the cooler of April to September and October to March.
pub fn summer_and_winter(climate: &LocalClimate) -> [HalfYear; 2] {
    let [middle, ends] = [[3, 4, 5, 6, 7, 8], [9, 10, 11, 0, 1, 2]];
    let warmth = |months: [usize; 6]| months.map(|m| climate.temperature_c[m]).iter().sum::<f32>();
    let halves = if warmth(middle) >= warmth(ends) { [middle, ends] } else { [ends, middle] };
    halves.map(|months| {
        let rain_mm = months.map(|m| climate.rainfall_mm[m]);
        HalfYear {
            total_mm: rain_mm.iter().sum(),
            driest_mm: rain_mm.into_iter().fold(f32::MAX, f32::min),
            wettest_mm: rain_mm.into_iter().fold(0.0, f32::max),
        }
    })
}

/// The class of a land climate, 1 to 30. Land too hot for plants is desert, whatever falls on it.
pub fn koppen_class(climate: &LocalClimate) -> u8 {
    let warmest_c = climate.warmest_month_c();
    let coldest_c = climate.coldest_month_c();
    let [summer, winter] = summer_and_winter(climate);
    let mean_c = climate.mean_temperature_c();
    let annual_mm = climate.annual_rain_mm();
    // Rain that falls in summer evaporates sooner, so more of it is needed.
    let allowance_mm = match summer.total_mm {
        mm if mm > 0.7 * annual_mm => 280.0,
        mm if mm < 0.3 * annual_mm => 0.0,
        _ => 140.0,
    };
    let steppe_below_mm = 20.0 * mean_c + allowance_mm;
    if annual_mm < steppe_below_mm || mean_c > SCORCHING_C[1] {
        let annual_mm = if mean_c > SCORCHING_C[1] { 0.0 } else { annual_mm };
        return ARID + 2 * u8::from(annual_mm >= steppe_below_mm / 2.0) + u8::from(mean_c < 18.0);
    }

    if warmest_c <= 10.0 {
        return POLAR + u8::from(warmest_c <= 0.0);
    }
    if coldest_c >= 18.0 {
        return match summer.driest_mm.min(winter.driest_mm) {
            mm if mm >= 60.0 => TROPICAL,
            mm if mm >= 100.0 - annual_mm / 25.0 => TROPICAL + 1,
            _ => TROPICAL + 2,
        };
    }

    let dry_summer = summer.driest_mm < 40.0 && summer.driest_mm < winter.wettest_mm / 3.0;
    let dry_winter = winter.driest_mm < summer.wettest_mm / 10.0;
    let dry_season = match (dry_summer, dry_winter) {
        (true, true) => u8::from(summer.total_mm > winter.total_mm),
        (true, false) => 0,
        (false, true) => 1,
        (false, false) => 2,
    };
    let mild_months = climate.temperature_c.iter().filter(|&&c| c > 10.0).count();
    let heat = match (warmest_c >= 22.0, mild_months >= 4) {
        (true, _) => 0,
        (false, true) => 1,
        (false, false) => 2 + u8::from(coldest_c < -38.0),
    };
    if coldest_c > 0.0 {
        TEMPERATE + 3 * dry_season + heat
    } else {
        CONTINENTAL + 4 * dry_season + heat
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A climate that swings smoothly between its January and its July.
    fn code(celsius: [f32; 2], millimetres: [f32; 2]) -> &'static str {
        let swing = |[january, july]: [f32; 2]| {
            std::array::from_fn(|m| {
                let summer = 0.5 - 0.5 * libm::cosf(m as f32 * std::f32::consts::FRAC_PI_6);
                january + (july - january) * summer
            })
        };
        let climate =
            LocalClimate { temperature_c: swing(celsius), rainfall_mm: swing(millimetres) };
        KOPPEN_CLASSES[usize::from(koppen_class(&climate)) - 1].0
    }

    #[test]
    fn typical_climates_get_their_class_in_either_hemisphere() {
        let cases = [
            ("Af", [26.0, 27.0], [200.0, 160.0]),
            ("Am", [25.0, 28.0], [30.0, 400.0]),
            ("Aw", [22.0, 28.0], [2.0, 200.0]),
            ("BWh", [14.0, 32.0], [5.0, 0.0]),
            ("BWk", [-8.0, 26.0], [3.0, 10.0]),
            ("BSh", [22.0, 31.0], [0.0, 90.0]),
            ("BSk", [-3.0, 23.0], [10.0, 45.0]),
            ("Csa", [9.0, 26.0], [110.0, 8.0]),
            ("Csb", [9.0, 19.0], [140.0, 10.0]),
            ("Cwa", [14.0, 29.0], [12.0, 280.0]),
            ("Cwb", [10.0, 19.0], [8.0, 190.0]),
            ("Cfa", [7.0, 27.0], [100.0, 120.0]),
            ("Cfb", [4.0, 18.0], [70.0, 55.0]),
            ("Cfc", [2.0, 10.5], [140.0, 70.0]),
            ("Dsb", [-5.0, 20.0], [90.0, 12.0]),
            ("Dwa", [-4.0, 26.0], [3.0, 170.0]),
            ("Dwd", [-44.0, 16.0], [4.0, 55.0]),
            ("Dfb", [-8.0, 19.0], [45.0, 85.0]),
            ("Dfc", [-22.0, 14.0], [25.0, 65.0]),
            ("BWk", [-15.0, 9.0], [0.0, 10.0]),
            ("BWh", [76.0, 78.0], [300.0, 300.0]),
            ("ET", [-26.0, 5.0], [5.0, 25.0]),
            ("EF", [-60.0, -28.0], [2.0, 2.0]),
        ];
        for (expected, [january_c, july_c], [january_mm, july_mm]) in cases {
            assert_eq!(code([january_c, july_c], [january_mm, july_mm]), expected);
            assert_eq!(code([july_c, january_c], [july_mm, january_mm]), expected);
        }
    }
}
