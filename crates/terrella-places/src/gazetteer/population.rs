//! Where farming people would live: a product of five factors, for the growing season, water, slope,
//! the coast and rivers.

use super::clearings::Clearings;
use glam::DVec3;
use terrella_planet::base::math::{lerp, smoothstep_range};
use terrella_planet::sphere::Field;
use terrella_planet::terrain::{RADIUS_KM, blur};

use super::cells::distances_km;
use super::findings::Survey;
use super::land::{CellClimate, SurveyGrid};
use crate::WorldState;

/// On good, level land far from any river or coast.
const FARMLAND_PER_KM2: f32 = 9.0;
const GROWING_WARMTH_C: [f32; 2] = [1.5, 12.0];
const HARD_WINTER_C: [f32; 2] = [-32.0, -2.0];
const RAIN_FED_MOISTURE: [f32; 2] = [0.08, 0.6];
/// Rainforest has poor soil.
const LEACHED_MOISTURE: [f32; 2] = [1.0, 1.8];
const STEEP_RELIEF_M: [f32; 2] = [400.0, 2000.0];
/// A river waters as much land as the rain would, between these flows.
const IRRIGATING_M3S: [f32; 2] = [20.0, 1200.0];
/// The coast multiplies the people by this, and half of the gain is left so far inland.
const COAST_FACTOR: f32 = 2.6;
const COAST_KM: f32 = 260.0;
const RIVER_FACTOR: f32 = 2.0;

pub(super) fn density(land: &SurveyGrid) -> Field<f32> {
    let inland_km = distances_km(&land.places, |cell| !land.is_dry[cell], |_| true, f32::INFINITY);
    let scale = land.world.recipe.radius_km as f32 / RADIUS_KM;
    let rivers = Field::from_fn(&land.grid, |cell| {
        smoothstep_range(IRRIGATING_M3S.map(f32::sqrt), land.flow_m3s[cell].sqrt())
    });
    let valleys = blur(&rivers, 30.0 / scale);
    Field::from_fn(&land.grid, |cell| {
        let CellClimate { warmth_c, coldest_c, moisture, is_under_ice, .. } = land.weather[cell];
        if is_under_ice {
            return 0.0;
        }
        let season = smoothstep_range(GROWING_WARMTH_C, warmth_c)
            * lerp(0.15, 1.0, smoothstep_range(HARD_WINTER_C, coldest_c));
        let leaching =
            smoothstep_range(LEACHED_MOISTURE, moisture) * smoothstep_range([20.0, 25.0], warmth_c);
        let rain_fed = smoothstep_range(RAIN_FED_MOISTURE, moisture) * lerp(1.0, 0.3, leaching);
        let water = rain_fed.max(0.7 * rivers[cell]).max(0.02 * moisture.min(0.2));
        let slope = lerp(1.0, 0.12, smoothstep_range(STEEP_RELIEF_M, land.relief_m[cell]));
        let coast = lerp(1.0, COAST_FACTOR, COAST_KM / (COAST_KM + scale * inland_km[cell]));
        FARMLAND_PER_KM2 * season * water * slope * coast * lerp(1.0, RIVER_FACTOR, valleys[cell])
            / 2.0
    })
}

/// The population layer, for places on land.
pub fn people_per_km2(world: &WorldState) -> impl Fn(DVec3) -> f32 + Send + Sync + use<> {
    let density = match world.names.survey.get() {
        Some(_) => Survey::of(world).density.clone(),
        None => density(&SurveyGrid::of(world)),
    };
    // The sea's cells have none, which must not thin out the coast.
    let peopled = Field::from_fn(density.grid(), |cell| f32::from(density[cell] > 0.0));
    let factor = world.recipe.people as f32;
    let clearings = Clearings::of(world);
    move |at| {
        if clearings.holds(at) {
            0.0
        } else {
            factor * density.sample(at) / peopled.sample(at).max(1e-3)
        }
    }
}
