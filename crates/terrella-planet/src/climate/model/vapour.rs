//! Water vapour and rain, in millimetres and days. Vapour moves only between cells, so all that
//! evaporates falls again.

use super::constants::LAPSE_K_KM;
use super::lanes::SimdLanes;
use super::map::{ClimateCell, ScalarField, VectorField, gathered, smoothed};
use super::transport::{Carried, Local, transport};
use super::wind::Winds;
use super::zonal::Zonal;
use super::{ClimateState, Setup};
use crate::base::simd::{apply, vectorised};

/// Evaporation from land is refreshed between rounds.
const ROUNDS: usize = 4;
const SWEEPS: usize = 4;
const MM_DAY_PER_M_S: f32 = 0.0864;
/// The vapour in a saturated column at 25 °C.
const CAPACITY_MM: f32 = 55.0;
/// Clausius and Clapeyron: how fast saturation rises with temperature.
const SATURATION_PER_K: f32 = 0.065;
/// Sunlight, not saturation, limits a whole planet's rain, which follows only this share of its warmth.
const WARMTH_SHARE: f32 = 0.4;
/// The growth of the logarithm of rain with humidity, up to the humidity at which it stops.
const RAIN_STEEPNESS: f32 = 6.0;
const SOAKED: f32 = 1.5;

/// What decides each cell's rain and evaporation, besides the vapour itself.
struct Sky {
    capacity_mm: ScalarField,
    /// The logarithm of how readily vapour falls.
    lift: ScalarField,
    /// Per day, toward `sea_saturation_mm`.
    sea_exchange: ScalarField,
    sea_saturation_mm: ScalarField,
    /// What wet ground would evaporate.
    thirst_mm_day: ScalarField,
}

impl Sky {
    /// The rain at a wetness of 1, and its growth with the vapour.
    #[inline(always)]
    fn rain(&self, cell: ClimateCell, vapour_mm: SimdLanes) -> (SimdLanes, SimdLanes) {
        let humidity = (vapour_mm / self.capacity_mm[cell]).max(0.0).min(SOAKED);
        let rate = (RAIN_STEEPNESS * (humidity - 0.7) + self.lift[cell]).quick_exp();
        (vapour_mm.max(0.0) * rate, rate * (1.0 + RAIN_STEEPNESS * humidity))
    }
}

/// Updates the vapour, the rain and the evaporation.
#[apply(vectorised)]
pub(super) fn rain(setup: &Setup, zonal: &Zonal, winds: &Winds, state: &mut ClimateState) {
    let Setup { mesh, k, land, planet, .. } = setup;
    let sky = sky(setup, zonal, winds, state);
    let openness = setup.openness(k.vapour_blocking_per_km);
    // North and south, the wind higher up returns most of what the surface wind brings.
    let flow = VectorField::from_fn(|cell| {
        let north = k.vapour_belt_share * winds.belts.north[cell]
            + k.vapour_north_share * (winds.surface.north[cell] - winds.belts.north[cell]);
        let scale = MM_DAY_PER_M_S * openness[cell];
        (scale * winds.surface.east[cell], scale * north)
    });
    let [east, north] = [k.storm_mixing_east_mm2_day, k.storm_mixing_north_mm2_day].map(|stormy| {
        ScalarField::from_fn(|cell| k.calm_mixing_mm2_day + stormy * winds.storms[cell.row])
    });
    let openness = setup.openness(k.eddy_blocking_per_km);
    let transport = transport(mesh, &flow, [&east, &north], Some(&openness), Carried::Amount);

    let vapour_mm = state.vapour_mm.get_or_insert_with(|| {
        let humidity =
            |cell: ClimateCell| (0.5 - sky.lift[cell] / RAIN_STEEPNESS).max(0.1).min(1.0);
        ScalarField::from_fn(|cell| sky.capacity_mm[cell] * humidity(cell))
    });
    let mut recycled = ScalarField::filled(0.0);
    for _ in 0..ROUNDS {
        // Budyko's curve: dry ground gives back all its rain, wet ground all that the sun can lift.
        recycled = ScalarField::from_fn(|cell| {
            let soil = sky.rain(cell, vapour_mm[cell]).0.lagged();
            let thirst = sky.thirst_mm_day[cell] / planet.wetness.max(1e-6);
            land[cell] * soil * thirst / soil.magnitude(thirst)
        });
        transport.relax(vapour_mm, SWEEPS, |cell, vapour_mm| {
            let (rain, growth) = sky.rain(cell, vapour_mm);
            let from_sea = sky.sea_exchange[cell] * sky.sea_saturation_mm[cell];
            Local {
                gain: from_sea + recycled[cell] + growth * vapour_mm.max(0.0) - rain,
                loss: sky.sea_exchange[cell] + growth,
            }
        });
    }
    // Storms lift some vapour over the ranges and the cold air, and drop it all along their track.
    let rain = ScalarField::from_fn(|cell| sky.rain(cell, vapour_mm[cell]).0 * planet.wetness);
    let rising = ScalarField::from_fn(|cell| sky.lift[cell].limited(5.0).quick_exp());
    let track_rain = rain.zonal_means();
    let track_rising = rising.zonal_means();
    state.rain_mm_day = ScalarField::from_fn(|cell| {
        let row = cell.row;
        let storms = winds.storms[cell.row].squared().min(1.5);
        let far = track_rain[row] * rising[cell] / track_rising[row];
        rain[cell] + k.far_rain_share * storms * (far - rain[cell])
    });
    state.evaporation_mm_day = ScalarField::from_fn(|cell| {
        let from_sea = sky.sea_exchange[cell] * (sky.sea_saturation_mm[cell] - vapour_mm[cell]);
        (from_sea + recycled[cell]) * planet.wetness
    });
}

#[apply(vectorised)]
fn sky(setup: &Setup, zonal: &Zonal, winds: &Winds, state: &ClimateState) -> Sky {
    let Setup { k, land, .. } = setup;
    let saturation = |celsius: &ScalarField, at_25_c: f32| {
        let offset_k = 25.0 + (1.0 - WARMTH_SHARE) * setup.planet.warming_k();
        ScalarField::from_fn(|cell| {
            at_25_c
                * (SATURATION_PER_K * (celsius[cell] - offset_k).min(15.0).max(-70.0)).quick_exp()
        })
    };
    Sky {
        capacity_mm: saturation(&state.air_c, CAPACITY_MM),
        lift: lift(setup, zonal, winds, state),
        sea_exchange: ScalarField::from_fn(|cell| {
            let open = (1.0 - land[cell]) * (1.0 - 0.95 * state.sea_ice[cell]);
            k.sea_evaporation_per_day * open
        }),
        sea_saturation_mm: saturation(&state.sea_c, k.sea_vapour_mm),
        thirst_mm_day: ScalarField::from_fn(|cell| {
            let ground_c = state.air_c[cell] - LAPSE_K_KM * setup.height_km[cell];
            k.land_evaporation
                * (ground_c + k.cold_evaporation_k).max(0.0)
                * zonal.sunlight_w_m2[cell.row]
                + 0.02
        }),
    }
}

/// All that makes air rise or sink.
#[apply(vectorised)]
fn lift(setup: &Setup, zonal: &Zonal, winds: &Winds, state: &ClimateState) -> ScalarField {
    let Setup { mesh, k, land, height_km, .. } = setup;
    let convergence = ScalarField::from_fn(|cell| -mesh.divergence(&winds.surface, cell));
    let convergence = smoothed(mesh, &convergence, 0.3, 0.2);
    let current_k = ScalarField::from_fn(|cell| state.current_warmth_k[cell] * (1.0 - land[cell]));
    let current_k = smoothed(mesh, &current_k, 0.6, 0.3);
    let continents = continental_lift(setup, zonal);

    ScalarField::from_fn(|cell| {
        let row = cell.row;
        let east = winds.surface.east[cell];
        let north = winds.surface.north[cell];
        let tropical = mesh.cos[row] * mesh.cos[row];
        let belts = k.rain_belt_lift * winds.rain_belt[row] - k.dry_belt_sink * winds.dry_belt[row];
        // Air that moves poleward must stretch and rise to keep its spin, and the trades carry a
        // lid that the monsoon's westerlies lack.
        let poleward = SimdLanes::all(4.0 * mesh.sin[row]).limited(1.0) * north;
        let weather = k.convergence_lift * convergence[cell].limited(4.0)
            + k.poleward_lift * poleward.limited(5.0)
            + k.monsoon_lift * setup.handedness * tropical * tropical * east
            - k.high_pressure_sink * winds.pressure[cell].limited(10.0);
        let summer_w_m2 = zonal.sunlight_w_m2[row].seasonal().limited(300.0);
        let sea = k.current_lift_per_k * tropical * current_k[cell].limited(3.0)
            - k.marine_summer_sink * summer_w_m2 * (1.0 - setup.continental[cell]);
        let upslope = (east + winds.shear[row]) * mesh.slope_east(height_km, cell)
            + north * mesh.slope_north(height_km, cell);

        let ground = k.upslope_lift * upslope.limited(10.0)
            + k.rugged_lift_per_km * (setup.barrier_km[cell] - height_km[cell]).limited(2.0)
            + land[cell] * (k.summer_lift * summer_w_m2 - k.land_sink);
        k.rain_base + belts + weather + sea + ground + continents[cell]
    })
}

/// What a continent does to the air above it and beside it, in its seasons.
#[apply(vectorised)]
fn continental_lift(setup: &Setup, zonal: &Zonal) -> ScalarField {
    const FLANK_WIDTH_DEG: f32 = 18.0;
    const EQUATORIAL_DEG: f32 = 10.0;
    const FULL_SUMMER_W_M2: f32 = 120.0;
    // A winter's high forms where about this share of so many Mm upwind is land.
    const VAST_MM: f32 = 5.0;
    const VAST_SHARE: [f32; 2] = [0.55, 0.05];
    let Setup { mesh, k, land, continental, land_flank, .. } = setup;
    let upwind = smoothed(mesh, &gathered(mesh, land, VAST_MM, setup.spin > 0.0), 0.2, 0.6);
    ScalarField::from_fn(|cell| {
        let row = cell.row;
        let outward_deg = mesh.latitude_deg[cell.row].abs() / setup.belt_scale;
        let summer_w_m2 = zonal.sunlight_w_m2[row].seasonal().lagged();
        let season = (summer_w_m2 / FULL_SUMMER_W_M2).limited(1.5);
        let summer = season.max(0.0);
        let winter = (-season).max(0.0);
        // A monsoon's heating draws moist air poleward to its east, and makes air sink to its west.
        let monsoon = k.monsoon_flank_lift * summer * land_flank[cell]
            - k.winter_flank_lift * winter * land_flank[cell].min(0.0);
        let is_vast = ((upwind[cell] - VAST_SHARE[0]) / VAST_SHARE[1]).logistic();
        let high = k.winter_high_sink
            * winter
            * is_vast
            * (2.0 * land_flank[cell] + 0.2).max(0.0).limited(1.0);
        let belt = SimdLanes::all((outward_deg - k.monsoon_flank_deg) / FLANK_WIDTH_DEG).bell();
        let equator = k.equator_lift - k.equatorial_shore_sink * land_flank[cell].max(0.0);
        let interior = k.cool_summer_lift
            * summer_w_m2.limited(250.0)
            * mesh.sin[row].powi(2)
            * continental[cell];
        belt * monsoon - belt.sqrt() * high
            + land[cell] * interior
            + SimdLanes::all(outward_deg / EQUATORIAL_DEG).bell() * equator * setup.handedness.abs()
    })
}
