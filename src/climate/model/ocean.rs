//! Wind-driven gyres, and the warm and cold water that they and upwelling bring.

use super::lanes::Lanes;
use super::map::{Flow, Map, gathered, smoothed};
use super::transport::{Carried, Local, transport};
use super::zonal::Zonal;
use super::{Setup, State};

const GYRE_SWEEPS: usize = 12;
const WARMTH_SWEEPS: usize = 10;
/// The width of a western boundary current.
const BOUNDARY_MM: f32 = 0.15;
/// From the wind's curl to a current, such that boundary currents run at about half a metre a second.
const GYRE_SPEED: f32 = 0.005;
/// Surface water drifts at this share of the wind's speed.
const DRIFT: f32 = 0.015;
/// The share of the wind's seasonal swing that the deep gyres follow.
const SEASONAL_SHARE: f32 = 0.3;

vectorised! {
    /// Updates the gyres and the sea's warmth, and returns the surface current in m/s.
    pub(super) fn circulate(setup: &Setup, zonal: &Zonal, wind: &Flow, state: &mut State) -> Flow {
        let Setup { mesh, k, land, .. } = setup;
        let steady = |wind: Lanes| wind.annual_mean() + SEASONAL_SHARE * wind.seasonal();
        // Turned a quarter, so that its divergence is the wind's curl.
        let turned = Flow::from_fn(|cell| (steady(wind.north[cell]), -steady(wind.east[cell])));

        // Stommel's balance: the spin pushes each gyre against its western shore.
        let westward = Flow::from_fn(|cell| {
            (Lanes::all(-setup.spin.signum() * mesh.cos[cell.row]), Lanes::ZERO)
        });
        let curl = Map::from_fn(|cell| mesh.divergence(&turned, cell) * (1.0 - land[cell]));
        let friction = Map::filled(BOUNDARY_MM);
        transport(mesh, &westward, [&friction; 2], &setup.everywhere, Carried::Level).relax(
            &mut state.gyres,
            GYRE_SWEEPS,
            |cell, _| Local { gain: -curl[cell], loss: 0.06 + 60.0 * land[cell].squared() },
        );
        let gyres = Flow::from_fn(|cell| {
            let east = -GYRE_SPEED * mesh.slope_north(&state.gyres, cell);
            (east, GYRE_SPEED * mesh.slope_east(&state.gyres, cell))
        });

        // Ekman's drift, to the right of the wind in the north. Where it leaves a coast, water wells up.
        let ekman = Flow::from_fn(|cell| {
            let f = setup.coriolis(cell.row);
            let sideways = (1.0 - land[cell]) * (f / (f * f + 0.04));
            (sideways * turned.east[cell], sideways * turned.north[cell])
        });
        let sea = Map::from_fn(|cell| 1.02 - land[cell]);
        let sinking = overturning(setup);
        let heating = Map::from_fn(|cell| {
            let [south, here, north] =
                [cell.south(), cell, cell.north()].map(|c| zonal.sea_c[c.row].annual_mean().max(-2.0));
            let carried = -gyres.north[cell] * ((north - south) * 0.5 / mesh.step_mm);
            let upwelling = mesh.divergence(&ekman, cell).max(0.0) * (here + 2.0).min(30.0);
            sea[cell]
                * (k.current_warming_mm_s_m * carried - k.upwelling_cooling * upwelling + sinking[cell])
        });
        let reach = Flow::from_fn(|cell| {
            (gyres.east[cell] * k.current_memory_mm_s_m, gyres.north[cell] * k.current_memory_mm_s_m)
        });
        transport(mesh, &reach, [&Map::filled(k.sea_mixing_mm2); 2], &sea, Carried::Level).relax(
            &mut state.current_warmth_k,
            WARMTH_SWEEPS,
            |cell, _| Local { gain: heating[cell], loss: sea[cell] },
        );

        Flow::from_fn(|cell| {
            let drift = DRIFT * (1.0 - land[cell]);
            let (east, north) = (wind.east[cell], wind.north[cell]);
            let veer = Lanes::all(setup.coriolis(cell.row)).limited(0.4);
            (
                gyres.east[cell] + drift * (east + veer * north),
                gyres.north[cell] + drift * (north - veer * east),
            )
        })
    }

    /// The warming, in kelvin, where a basin's poleward flow ends against its downwind shore and sinks.
    fn overturning(setup: &Setup) -> Map {
        let Setup { mesh, k, land, .. } = setup;
        let behind = gathered(mesh, land, 0.8, setup.spin > 0.0);
        let ahead = gathered(mesh, land, 0.8, setup.spin < 0.0);
        let zonal_land = land.zonal_means();
        let warming = Map::from_fn(|cell| {
            let subpolar = Lanes::all((mesh.latitude_deg[cell.row].abs() - k.overturning_deg) / 12.0);
            let walled = (2.0 * zonal_land[cell.row]).min(1.0);
            k.overturning_k * ahead[cell].sqrt() * (1.0 - behind[cell]) * walled * subpolar.bell()
        });
        smoothed(mesh, &warming, 0.15, 0.15)
    }
}
