//! Water vapour and rain, in millimetres and days. Vapour moves only between cells, so all that
//! evaporates falls again.

use super::lanes::Lanes;
use super::map::{Cell, Flow, Map, smoothed};
use super::transport::{Carried, Local, transport};
use super::wind::Winds;
use super::zonal::Zonal;
use super::{Setup, State};

/// The soil's store of earlier rain is refreshed between rounds.
const ROUNDS: usize = 5;
const SWEEPS: usize = 4;
const MM_DAY_PER_M_S: f32 = 0.0864;
/// Clausius and Clapeyron: how fast saturation rises with temperature.
const SATURATION_PER_K: f32 = 0.065;
/// Sunlight, not saturation, limits a whole planet's rain, which follows only this share of its warmth.
const WARMTH_SHARE: f32 = 0.4;
/// Beyond this humidity, rain grows only in step with the vapour.
const SOAKED: f32 = 1.5;

/// What decides each cell's rain and evaporation, besides the vapour itself.
struct Sky {
    capacity_mm: Map,
    /// The logarithm of how readily vapour falls.
    lift: Map,
    /// Per day, toward `sea_saturation_mm`.
    sea_exchange: Map,
    sea_saturation_mm: Map,
    /// What wet ground would evaporate.
    thirst_mm_day: Map,
}

vectorised! {
    /// Updates the vapour, the rain and the evaporation, and returns the wind that carries the vapour.
    pub(super) fn rain(setup: &Setup, zonal: &Zonal, winds: &Winds, state: &mut State) -> Flow {
        let Setup { mesh, k, land, .. } = setup;
        let wetness = setup.planet.wetness.max(1e-6);
        let carrier = Flow::from_fn(|cell| {
            let east = k.vapour_wind_share * winds.surface.east[cell];
            let north = k.vapour_north_share * winds.surface.north[cell];
            (east + k.vapour_shear_share * winds.shear[cell.row], north)
        });
        let sky = sky(setup, zonal, winds, &carrier, state);
        let flow = Flow::from_fn(|cell| {
            (carrier.east[cell] * MM_DAY_PER_M_S, carrier.north[cell] * MM_DAY_PER_M_S)
        });
        let mixing = [k.storm_mixing_east_mm2_day, k.storm_mixing_north_mm2_day].map(|storm_mixing| {
            Map::from_fn(|cell| k.vapour_mixing_mm2_day + storm_mixing * winds.storms[cell])
        });
        let openness = setup.openness(k.vapour_blocking_per_km);
        let transport = transport(mesh, &flow, [&mixing[0], &mixing[1]], &openness, Carried::Amount);

        // The rain, and its growth with the vapour. Both are for a wetness of 1.
        let rain = |cell: Cell, vapour_mm: Lanes| {
            let humidity = (vapour_mm / sky.capacity_mm[cell]).max(0.0).min(SOAKED);
            let rate = (k.rain_steepness * (humidity - 0.7) + sky.lift[cell]).exp();
            (vapour_mm.max(0.0) * rate, rate * (1.0 + k.rain_steepness * humidity))
        };
        if state.vapour_mm.is_none() {
            let humidity = |cell: Cell| (0.5 - sky.lift[cell] / k.rain_steepness).max(0.1).min(1.0);
            state.vapour_mm = Some(Map::from_fn(|cell| sky.capacity_mm[cell] * humidity(cell)));
        }
        let Some(vapour_mm) = &mut state.vapour_mm else { return carrier };
        let mut recycled = Map::filled(0.0);
        for _ in 0..ROUNDS {
            recycled = Map::from_fn(|cell| {
                let rain = rain(cell, vapour_mm[cell]).0;
                let soil = rain.lagged() - k.soil_memory * rain.lagged().seasonal();
                let thirst = sky.thirst_mm_day[cell] / wetness;
                land[cell] * soil * thirst / soil.hypot(thirst)
            });
            transport.relax(vapour_mm, SWEEPS, |cell, vapour_mm| {
                let (rain, growth) = rain(cell, vapour_mm);
                let from_sea = sky.sea_exchange[cell] * sky.sea_saturation_mm[cell];
                Local {
                    gain: from_sea + recycled[cell] + growth * vapour_mm.max(0.0) - rain,
                    loss: sky.sea_exchange[cell] + growth,
                }
            });
        }
        state.rain_mm_day = Map::from_fn(|cell| rain(cell, vapour_mm[cell]).0 * setup.planet.wetness);
        state.evaporation_mm_day = Map::from_fn(|cell| {
            let from_sea = sky.sea_exchange[cell] * (sky.sea_saturation_mm[cell] - vapour_mm[cell]);
            (from_sea + recycled[cell]) * setup.planet.wetness
        });
        carrier
    }

    fn sky(setup: &Setup, zonal: &Zonal, winds: &Winds, carrier: &Flow, state: &State) -> Sky {
        let Setup { mesh, k, land, height_km, .. } = setup;
        let saturation = |celsius: Lanes| {
            let felt_c = celsius - (1.0 - WARMTH_SHARE) * setup.planet.warmth_k;
            (SATURATION_PER_K * (felt_c - 25.0).min(15.0).max(-70.0)).exp()
        };
        let zonal_c = state.air_c.zonal_means();
        let convergence = Map::from_fn(|cell| -mesh.divergence(&winds.surface, cell));
        let convergence = smoothed(mesh, &convergence, 0.3, 0.2);
        let current_k = Map::from_fn(|cell| state.current_warmth_k[cell] * (1.0 - land[cell]));
        let current_k = smoothed(mesh, &current_k, k.inversion_reach_mm, 0.3);

        let lift = Map::from_fn(|cell| {
            let row = cell.row;
            let upslope = carrier.east[cell] * mesh.slope_east(height_km, cell)
                + carrier.north[cell] * mesh.slope_north(height_km, cell);
            // Air that moves poleward must stretch and rise to keep its spin.
            let poleward = Lanes::all(mesh.sin[row] * 4.0).limited(1.0) * winds.surface.north[cell];
            let summer = land[cell] * zonal.sunlight_w_m2[row].seasonal().limited(300.0);
            let tropical = mesh.cos[row] * mesh.cos[row];
            k.rain_base + k.rain_belt_lift * winds.rain_belt[cell] - k.dry_belt_sink * winds.dry_belt[cell]
                + k.storm_lift * winds.storms[cell]
                + k.convergence_lift * convergence[cell].limited(4.0)
                + k.poleward_lift * poleward.limited(5.0)
                + k.upslope_lift * upslope.limited(10.0)
                + k.current_lift * tropical * current_k[cell].limited(3.0)
                + k.summer_lift * summer
                + k.land_lift * land[cell]
                + k.interior_lift * setup.continental[cell]
                + k.low_lift * winds.pressure[cell].limited(10.0)
        });
        Sky {
            capacity_mm: Map::from_fn(|cell| {
                let anomaly_k = state.air_c[cell] - zonal_c[cell.row];
                let column_c = 25.0 + k.column_share * (zonal_c[cell.row] - 25.0) + k.local_capacity_share * anomaly_k;
                55.0 * saturation(column_c - k.capacity_lapse_k_km * height_km[cell])
            }),
            lift,
            sea_exchange: Map::from_fn(|cell| {
                k.sea_evaporation_per_day * (1.0 - land[cell]) * (1.0 - 0.95 * state.sea_ice[cell])
            }),
            sea_saturation_mm: Map::from_fn(|cell| k.sea_vapour_mm * saturation(state.sea_c[cell])),
            thirst_mm_day: Map::from_fn(|cell| {
                let ground_c = state.air_c[cell] - k.lapse_k_km * height_km[cell];
                k.land_evaporation * (ground_c + 5.0).max(0.0) * zonal.sunlight_w_m2[cell.row] + 0.02
            }),
        }
    }
}
