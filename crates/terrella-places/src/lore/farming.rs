//! The crops and herds that each climate allows.

use terrella_planet::Planet;
use terrella_planet::climate::koppen::summer_and_winter;
use terrella_planet::climate::plants::{growing_warmth_c, moisture};

/// A river of this flow waters a desert.
const IRRIGATING_M3S: f32 = 40.0;
const STEEP_RELIEF_M: f32 = 900.0;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
pub enum Farming {
    #[strum(serialize = "wheat and cattle")]
    Wheat,
    #[strum(serialize = "barley and rye")]
    Barley,
    #[strum(serialize = "vines and olives")]
    Vines,
    #[strum(serialize = "rice")]
    Rice,
    #[strum(serialize = "millet and cotton")]
    Millet,
    #[strum(serialize = "yams and spices")]
    Yams,
    #[strum(serialize = "dates, by irrigation")]
    Dates,
    #[strum(serialize = "sheep and goats")]
    Sheep,
    #[strum(serialize = "horses")]
    Horses,
    #[strum(serialize = "camels")]
    Camels,
    #[strum(serialize = "reindeer and furs")]
    Reindeer,
}

/// `None` at sea, and where nothing can be raised.
pub fn farming(planet: &Planet, cell: usize) -> Option<Farming> {
    use Farming::*;
    let water = &planet.hydrology;
    (!water.network.is_sea(cell) && planet.recipe.weathering() > 0.0).then_some(())?;
    let height_m = planet.terrain.elevation_m[cell].max(0.0);
    let climate = planet.climate.at(planet.grid.direction(cell), height_m, height_m);
    let (warmth_c, warmest_c) = (growing_warmth_c(&climate), climate.warmest_month_c());
    let wetness = moisture(climate.annual_rain_mm(), warmth_c);
    let is_watered = water.discharge_m3s[cell] > IRRIGATING_M3S;
    let [summer, winter] = summer_and_winter(&climate);
    Some(match () {
        () if warmest_c < 3.0 || warmth_c > 40.0 => return None,
        () if wetness < 0.25 && is_watered && warmest_c > 15.0 => {
            if warmth_c > 17.0 {
                Dates
            } else {
                Wheat
            }
        }
        () if wetness < 0.05 => return None,
        () if warmest_c < 12.5 => {
            if height_m > 1500.0 {
                Sheep
            } else {
                Reindeer
            }
        }
        () if wetness < 0.2 => Camels,
        () if water.relief_m[cell] > STEEP_RELIEF_M => Sheep,
        () if wetness < 0.42 && warmth_c < 16.0 => Horses,
        () if wetness < 0.3 => Sheep,
        () if warmth_c < 4.5 => Reindeer,
        () if warmth_c < 8.5 => Barley,
        () if warmth_c < 21.0 && warmest_c > 20.0 && summer.total_mm < 0.8 * winter.total_mm => {
            Vines
        }
        () if warmest_c > 23.0
            && summer.total_mm > 650.0
            && water.relief_m[cell] < 250.0
            && (is_watered || wetness < 1.3) =>
        {
            Rice
        }
        () if warmth_c < 19.0 => Wheat,
        () if wetness < 0.75 => Millet,
        () => Yams,
    })
}
