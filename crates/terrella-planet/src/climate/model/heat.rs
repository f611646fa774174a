//! The temperature of the air at sea level: sunlight and the sea, carried inland by the wind.

use super::constants::{ICE_COVER_C, LAPSE_K_KM};
use super::lanes::SimdLanes;
use super::map::{ClimateCell, ScalarField, VectorField};
use super::transport::{Carried, Local, transport};
use super::wind::Winds;
use super::zonal::Zonal;
use super::{ClimateState, Setup};
use crate::base::simd::{apply, vectorised};
use crate::climate::local::SEA_FREEZES_C;

/// Snow and ice are refreshed between rounds.
const ROUNDS: usize = 2;
const SWEEPS: usize = 4;
const SEA_COUPLING_W_M2_K: f32 = 40.0;
/// Ice sheets grow where the year's mean temperature and sunlight are under these (80° on Earth).
const ICE_SHEET_C: f32 = -12.0;
const POLAR_SUN_W_M2: f32 = 178.0;
/// How much brighter they are than a winter's snow.
const ICE_SHEET_BRIGHTNESS: f32 = 1.25;
/// The rain that makes ground half as damp as it can be.
const HALF_DAMP_MM_DAY: f32 = 3.0;

/// Air that has come off the land for months leaves its mark on the water.
#[apply(vectorised)]
pub(super) fn warm_sea(setup: &Setup, zonal: &Zonal, state: &mut ClimateState, air_is_known: bool) {
    let k = setup.k;
    state.sea_c = ScalarField::from_fn(|cell| {
        let zonal_c = zonal.sea_c[cell.row];
        let contrast_k = if air_is_known { state.air_c[cell] - zonal_c } else { SimdLanes::ZERO };
        let sea_c = zonal_c
            + state.current_warmth_k[cell].limited(12.0)
            + state.meanders_k[cell]
            + k.sea_follows_air * contrast_k.annual_mean()
            + k.sea_follows_season * contrast_k.seasonal().lagged();
        // Under thick pack ice, the summer's heat goes into melting.
        let pack = SimdLanes::all(0.5 * (k.pack_ice_c - sea_c.annual_mean())).logistic();
        sea_c - pack * sea_c.seasonal()
    });
}

#[apply(vectorised)]
pub(super) fn warm_air(setup: &Setup, zonal: &Zonal, winds: &Winds, state: &mut ClimateState) {
    let Setup { mesh, k, land, height_km, .. } = setup;
    let openness = setup.openness(k.heat_blocking_per_km);
    let flow = VectorField::from_fn(|cell| {
        let east = winds.surface.east[cell] + winds.shear[cell.row];
        let carrying = k.heat_carrying * openness[cell];
        (carrying * east, carrying * winds.surface.north[cell])
    });
    let mixing = ScalarField::filled(k.heat_mixing);
    let capacity = k.ground_capacity / setup.planet.year;
    let transport = transport(mesh, &flow, [&mixing; 2], Some(&openness), Carried::Level);

    let mut loss = ScalarField::filled(0.0);
    for _ in 0..ROUNDS {
        let gain = ScalarField::from_fn(|cell| {
            let air_c = state.air_c[cell];
            let sea_c = state.sea_c[cell];
            let row = cell.row;
            let ice = (0.4 * (ICE_COVER_C - 0.5 * (air_c.lagged() + sea_c))).logistic();
            state.sea_ice[cell] = ice;
            // Ice shuts the sea off from cold air, but holds warm air near freezing as it melts.
            let shut = ice * (-0.4 * (air_c - SEA_FREEZES_C)).logistic();
            let open_sea = 1.0 - setup.continental[cell].squared();
            let marine = (1.0 - land[cell]) * open_sea * (1.0 - shut);

            let ground_c = air_c - LAPSE_K_KM * height_km[cell];
            // An ice sheet needs a cold year and a sun that stays low.
            let gloom = (POLAR_SUN_W_M2 - zonal.sunlight_w_m2[row].annual_mean()).min(10.0);
            let lasting = 0.5 * (ICE_SHEET_C - ground_c.annual_mean()) + 0.4 * gloom;
            let sheet = land[cell] * SimdLanes::all(lasting).logistic();
            let snow = ICE_SHEET_BRIGHTNESS * sheet
                + (1.0 - sheet) * (0.25 * (k.snow_cover_c - ground_c)).logistic();
            let rain = state.rain_mm_day[cell].lagged();
            let damp = rain / (rain + HALF_DAMP_MM_DAY) - 0.4;
            let albedo = k.albedo(mesh.sin[row]) + k.snow_albedo * snow + k.cloud_albedo * damp;
            let heating = zonal.sunlight_w_m2[row] * (1.0 - albedo) + zonal.forcing_w_m2
                - k.radiation_at_freezing_w_m2
                - k.land_cooling_w_m2
                + k.cloud_blanket_w_m2 * damp
                + k.plateau_heating_w_m2_km * height_km[cell]
                + k.subsidence_w_m2 * winds.dry_belt[row]
                + k.aloft_coupling_w_m2_k * zonal.air_c[row]
                + capacity * air_c.month_before();
            let cooling = k.radiation_w_m2_k + k.aloft_coupling_w_m2_k + capacity;
            loss[cell] = marine * SEA_COUPLING_W_M2_K + (1.0 - marine) * cooling;
            marine * SEA_COUPLING_W_M2_K * sea_c.max(SEA_FREEZES_C) + (1.0 - marine) * heating
        });
        let local = |cell: ClimateCell, _| Local { gain: gain[cell], loss: loss[cell] };
        transport.relax(&mut state.air_c, SWEEPS, local);
    }
}

/// The temperature near the ground, brought to sea level, and its fall with height in K/km.
/// In the dark, cold air pools under an inversion, so lowlands are colder and the fall is slower.
#[apply(vectorised)]
pub(super) fn near_ground(
    setup: &Setup,
    zonal: &Zonal,
    state: &ClimateState,
) -> (ScalarField, ScalarField) {
    let k = setup.k;
    let sea_level_c = ScalarField::from_fn(|cell| {
        let dark = (1.0 - zonal.sunlight_w_m2[cell.row] / 300.0).max(0.0);
        let chill = ((zonal.air_c[cell.row] - state.air_c[cell]).max(0.0) / 10.0).squared();
        let still = 0.5 + 0.5 * setup.continental[cell];
        let coast = 4.0 * setup.continental[cell] * (1.0 - setup.continental[cell]);
        let breeze_k = k.summer_marine_cooling
            * coast
            * zonal.sunlight_w_m2[cell.row].seasonal().limited(200.0);
        state.air_c[cell] - breeze_k - k.inversion_k * still * dark * chill / (1.0 + chill / 4.0)
    });
    let lapse_k_km = ScalarField::from_fn(|cell| {
        k.lapse_k_km + k.summer_lapse * zonal.sunlight_w_m2[cell.row].seasonal().limited(200.0)
            - k.cold_lapse_cut_k_km * (-0.1 * (state.air_c[cell] + 5.0)).logistic()
    });
    (sea_level_c, lapse_k_km)
}
