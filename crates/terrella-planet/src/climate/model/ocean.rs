//! Wind-driven gyres, and the warm and cold water that they and upwelling bring.

use super::lanes::SimdLanes;
use super::map::{ScalarField, VectorField, gathered, smoothed};
use super::transport::{Carried, Local, transport};
use super::zonal::Zonal;
use super::{ClimateState, Setup};
use crate::base::simd::{apply, vectorised};

const GYRE_SWEEPS: usize = 8;
const WARMTH_SWEEPS: usize = 6;
/// The width of a western boundary current.
const BOUNDARY_MM: f32 = 0.15;
/// From the wind's curl to a current, such that boundary currents run at about half a metre a second.
const GYRE_SPEED: f32 = 0.012;
/// Surface water drifts at this share of the wind's speed.
const DRIFT: f32 = 0.015;
/// The share of the wind's seasonal swing that the deep gyres follow.
const SEASONAL_SHARE: f32 = 0.3;
/// How far downstream a current carries its warmth, in Mm per m/s.
const MEMORY_MM_S_M: f32 = 1.5;
/// How far a rise in the seabed turns the flow over it toward the equator, in Mm per km.
const STEERING_MM_KM: f32 = 0.4;
/// Around this annual mean, the sea is well mixed and its fronts swerve by this much on average.
const ICE_EDGE_C: f32 = -9.0;
const ICE_EDGE_K: f32 = 12.0;
const POLAR_SWERVE_MM: f32 = 0.8;
/// There, warm water runs poleward up the east side of each ocean and cold water down its west side. A
/// continent within this reach counts as so much depth.
const GATE_MM: f32 = 2.0;
const GATE_KM: f32 = 8.0;

/// Updates the gyres and the sea's warmth, and returns the surface current in m/s.
#[apply(vectorised)]
pub(super) fn circulate(
    setup: &Setup,
    zonal: &Zonal,
    wind: &VectorField,
    state: &mut ClimateState,
) -> VectorField {
    let Setup { mesh, k, land, .. } = setup;

    // Turned a quarter, so that its divergence is the wind's curl.
    let turned = VectorField::from_fn(|cell| (steady(wind.north[cell]), -steady(wind.east[cell])));

    // Stommel's balance: the spin pushes each gyre against its western shore.
    let westward = VectorField::from_fn(|cell| {
        (SimdLanes::all(-setup.handedness * mesh.cos[cell.row]), SimdLanes::ZERO)
    });
    let curl = ScalarField::from_fn(|cell| mesh.divergence(&turned, cell) * (1.0 - land[cell]));
    let friction = ScalarField::filled(BOUNDARY_MM);
    transport(mesh, &westward, [&friction; 2], None, Carried::Level).relax(
        &mut state.gyres,
        GYRE_SWEEPS,
        |cell, _| Local { gain: -curl[cell], loss: 0.04 + 60.0 * land[cell].squared() },
    );
    let gyres = VectorField::from_fn(|cell| {
        let east = -GYRE_SPEED * mesh.slope_north(&state.gyres, cell);
        (east, GYRE_SPEED * mesh.slope_east(&state.gyres, cell))
    });

    let sea = ScalarField::from_fn(|cell| 1.02 - land[cell]);
    let shores_k = shore_effects(setup, zonal, wind);
    let heating = ScalarField::from_fn(|cell| {
        let [south, north] = [cell.south(), cell.north()].map(|c| open_water_c(zonal, c.row));
        let carried = gyres.north[cell] * ((south - north) * 0.5 / mesh.step_mm);
        sea[cell] * (k.current_warming_mm_s_m * carried + shores_k[cell])
    });
    let reach = VectorField::from_fn(|cell| {
        (gyres.east[cell] * MEMORY_MM_S_M, gyres.north[cell] * MEMORY_MM_S_M)
    });
    let mixing = ScalarField::filled(k.sea_mixing_mm2);
    transport(mesh, &reach, [&mixing; 2], Some(&sea), Carried::Level).relax(
        &mut state.current_warmth_k,
        WARMTH_SWEEPS,
        |cell, _| Local { gain: heating[cell], loss: sea[cell] },
    );

    VectorField::from_fn(|cell| {
        let drift = DRIFT * (1.0 - land[cell]);
        let (east, north) = (wind.east[cell], wind.north[cell]);
        let veer = SimdLanes::all(setup.coriolis(cell.row)).limited(0.4);
        (
            gyres.east[cell] + drift * (east + veer * north),
            gyres.north[cell] + drift * (north - veer * east),
        )
    })
}

/// Deep currents keep their spin by swerving toward the equator over ridges and toward the pole
/// over basins, and the isotherms swerve with them. In kelvin.
#[apply(vectorised)]
pub(super) fn meanders(setup: &Setup, zonal: &Zonal) -> ScalarField {
    let mesh = &setup.mesh;
    let sea = ScalarField::from_fn(|cell| 1.001 - setup.land[cell]);
    let depth_km = ScalarField::from_fn(|cell| setup.basin_depth_km[cell] * sea[cell]);
    let [near_km, wide_km, widest_km] = [0.15, 1.2, 4.0].map(|reach_mm| {
        let [depth_km, sea] = [&depth_km, &sea].map(|map| smoothed(mesh, map, reach_mm, 0.25));
        ScalarField::from_fn(|cell| depth_km[cell] / sea[cell])
    });
    let barred = smoothed(mesh, &setup.land_flank, 0.3, GATE_MM);
    let lead_km =
        ScalarField::from_fn(|cell| near_km[cell] - widest_km[cell] - GATE_KM * barred[cell]);
    let lead_km = smoothed(mesh, &lead_km, 0.15, 0.5).zonal_anomaly();
    let usual_km = ScalarField::from_fn(|cell| lead_km[cell].squared())
        .zonal_means()
        .map(|mean| mean.sqrt() + 0.03);
    ScalarField::from_fn(|cell| {
        let [south, north] = [cell.south(), cell.north()].map(|c| zonal.sea_c[c.row].annual_mean());
        let cooling_k_mm =
            ((south - north) * 0.5 / mesh.step_mm * mesh.sin[cell.row]).clamp(-8.0, 8.0);
        let polar =
            SimdLanes::all((zonal.sea_c[cell.row].annual_mean() - ICE_EDGE_C) / ICE_EDGE_K).bell();
        let shift_mm = STEERING_MM_KM * (near_km[cell] - wide_km[cell])
            + polar * POLAR_SWERVE_MM * lead_km[cell] / usual_km[cell.row];
        cooling_k_mm * shift_mm.limited(1.8) * (1.0 - setup.continental[cell]).squared()
    })
}

/// What happens on a basin's eastern side (western, with the spin reversed), in kelvin. Near the
/// pole, warm water is drawn in to sink; where wind blows toward the equator, cold water wells up.
#[apply(vectorised)]
fn shore_effects(setup: &Setup, zonal: &Zonal, wind: &VectorField) -> ScalarField {
    let Setup { mesh, k, land, .. } = setup;
    let behind = gathered(mesh, land, 0.8, setup.spin > 0.0);
    let ahead = gathered(mesh, land, 0.8, setup.spin < 0.0);
    let zonal_land = land.zonal_means();
    let warming = ScalarField::from_fn(|cell| {
        let row = cell.row;
        let subpolar =
            SimdLanes::all((mesh.latitude_deg[row].abs() - k.overturning_deg) / 12.0).bell();
        let sinking = k.overturning_k * subpolar * (2.0 * zonal_land[row]).min(1.0);
        let equatorward = (-mesh.sin[row].signum() * steady(wind.north[cell])).max(0.0);
        let upwelling = k.upwelling_s_m * equatorward * open_water_c(zonal, row).clamp(0.0, 30.0);
        setup.handedness.abs()
            * (sinking * ahead[cell].sqrt() - upwelling * ahead[cell])
            * (1.0 - behind[cell])
    });
    smoothed(mesh, &warming, 0.15, 0.15)
}

#[inline(always)]
fn steady(wind: SimdLanes) -> SimdLanes {
    wind.annual_mean() + SEASONAL_SHARE * wind.seasonal()
}

#[inline(always)]
fn open_water_c(zonal: &Zonal, row: usize) -> f32 {
    zonal.sea_c[row].annual_mean().max(-2.0)
}
