//! The temperature of the air at sea level: sunlight and the sea, carried inland by the wind.

use super::lanes::Lanes;
use super::map::{Cell, Flow, Map};
use super::transport::{Carried, Local, transport};
use super::wind::Winds;
use super::zonal::Zonal;
use super::{Setup, State};

/// Snow and ice are refreshed between rounds.
const ROUNDS: usize = 3;
const SWEEPS: usize = 4;
const SEA_FREEZES_C: f32 = -2.0;
const SEA_COUPLING_W_M2_K: f32 = 40.0;

vectorised! {
    pub(super) fn warm(setup: &Setup, zonal: &Zonal, winds: &Winds, state: &mut State) {
        let Setup { mesh, k, land, .. } = setup;
        let flow = Flow::from_fn(|cell| {
            let east = winds.surface.east[cell] + k.heat_shear_share * winds.shear[cell.row];
            (k.heat_carrying * east, k.heat_carrying * winds.surface.north[cell])
        });
        let openness = setup.openness(k.heat_blocking_per_km);
        let mixing = Map::filled(k.heat_mixing);
        let transport = transport(mesh, &flow, [&mixing; 2], &openness, Carried::Level);

        // Air that has come off the land for months leaves its mark on the water.
        state.sea_c = Map::from_fn(|cell| {
            let contrast_k = state.air_c[cell] - zonal.air_c[cell.row] * state.from_zonal
                - zonal.sea_c[cell.row] * (1.0 - state.from_zonal);
            zonal.sea_c[cell.row]
                + state.current_warmth_k[cell].limited(12.0)
                + k.sea_follows_air * contrast_k.annual_mean()
                + k.sea_follows_season * contrast_k.seasonal().lagged()
        });
        state.from_zonal = 0.0;

        for _ in 0..ROUNDS {
            let mut loss = Map::filled(0.0);
            let gain = Map::from_fn(|cell| {
                let (air_c, sea_c, row) = (state.air_c[cell], state.sea_c[cell], cell.row);
                let recent_c = air_c.lagged();
                let ice = (0.4 * (k.ice_cover_c - 0.5 * (recent_c + sea_c))).logistic();
                state.sea_ice[cell] = ice;
                // Ice shuts the sea off from cold air, but holds warm air near freezing as it melts.
                let shut = ice * (-0.4 * (air_c - SEA_FREEZES_C)).logistic();
                let enclosed = k.enclosed_sea * setup.continental[cell].squared();
                let marine = (1.0 - land[cell]) * (1.0 - enclosed) * (1.0 - shut);

                let ground_c = air_c - k.lapse_k_km * setup.height_km[cell];
                let snow = (0.25 * (k.snow_cover_c - ground_c)).logistic();
                let rain = state.rain_mm_day[cell].lagged();
                let damp = rain / (rain + 2.0) - 0.4;
                let absorbed = 1.0 - k.albedo(mesh.sin[row]) - k.snow_albedo * snow - k.cloud_albedo * damp;
                let heating = zonal.sunlight_w_m2[row] * absorbed - k.radiation_at_freezing_w_m2
                    + zonal.forcing_w_m2
                    + k.land_heating_w_m2
                    + k.cloud_blanket_w_m2 * damp
                    + k.plateau_heating_w_m2_km * setup.height_km[cell]
                    + k.air_mass_exchange_w_m2_k * zonal.air_c[row]
                    + k.subsidence_w_m2 * winds.dry_belt[cell]
                    + k.ground_capacity * air_c.month_before();
                let cooling = k.radiation_w_m2_k + k.air_mass_exchange_w_m2_k + k.ground_capacity;
                loss[cell] = marine * SEA_COUPLING_W_M2_K + (1.0 - marine) * cooling;
                marine * SEA_COUPLING_W_M2_K * sea_c.max(SEA_FREEZES_C) + (1.0 - marine) * heating
            });
            let local = |cell: Cell, _| Local { gain: gain[cell], loss: loss[cell] };
            transport.relax(&mut state.air_c, SWEEPS, local);
        }
    }

    /// The temperature near the ground, brought to sea level, and its fall with height in K/km.
    /// In the dark, cold air pools under an inversion, so lowlands are colder and the fall is slower.
    pub(super) fn near_ground(setup: &Setup, zonal: &Zonal, state: &State) -> (Map, Map) {
        let k = setup.k;
        let sea_level_c = Map::from_fn(|cell| {
            let dark = (1.0 - zonal.sunlight_w_m2[cell.row] / 300.0).max(0.0);
            let chill = ((zonal.air_c[cell.row] - state.air_c[cell]).max(0.0) / 10.0).squared();
            state.air_c[cell] - k.inversion_k * dark * chill / (1.0 + chill / 4.0)
        });
        let lapse_k_km = Map::from_fn(|cell| {
            let cold = (-0.1 * (state.air_c[cell] + 5.0)).logistic();
            k.lapse_k_km - k.cold_lapse_cut_k_km * cold
        });
        (sea_level_c, lapse_k_km)
    }
}
