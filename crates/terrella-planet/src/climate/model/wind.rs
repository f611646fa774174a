//! Winds: the belts of the general circulation, and the highs and lows that land and rain add.

use super::lanes::SimdLanes;
use super::map::{COLUMNS, ClimateCell, ROWS, ScalarField, VectorField, columns, smoothed};
use super::transport::{Carried, Local, transport};
use super::zonal::Zonal;
use super::{ClimateState, Setup};
use crate::base::simd::{apply, vectorised};

const SWEEPS: usize = 12;
/// The share of the thermal equator's swing that the westerlies follow.
const WESTERLY_SWING: f32 = 0.5;

const POLEWARD_DRIFT_M_S: f32 = 1.0;
const POLAR_EASTERLIES_M_S: f32 = 1.5;
/// The tropical cells' inflow to the monsoon trough, and how much stronger it is from the winter side.
const INFLOW_M_S: f32 = 4.0;
const WINTER_CELL: f32 = 0.3;
/// The wind gained from the ground to the crests, in m/s per K/Mm of poleward cooling.
const SHEAR: f32 = 0.4;
/// On a locked planet: the reach of the rains from the place under the sun, and the wind at dusk.
const LOCKED_RAIN_DEG: f32 = 45.0;
const LOCKED_INFLOW_M_S: f32 = 5.0;
/// Rain heavier than this heats the air little more.
const HEATING_LIMIT_MM_DAY: f32 = 12.0;

pub(super) struct Winds {
    /// In m/s, just above the drag of the ground.
    pub surface: VectorField,
    /// The belts' part of that.
    pub belts: VectorField,
    /// What the westerlies gain by the height of mountain crests, in m/s.
    pub shear: [SimdLanes; ROWS],
    /// 1 in the rising branch of the tropical cells.
    pub rain_belt: [SimdLanes; ROWS],
    /// 1 in their sinking branches.
    pub dry_belt: [SimdLanes; ROWS],
    /// The strength of the storm track: about 1 in a mid-latitude winter.
    pub storms: [SimdLanes; ROWS],
    /// The departure from the zonal mean, in m/s × Mm: a slope of 1 drives 1 m/s at Earth's pole.
    pub pressure: ScalarField,
}

#[apply(vectorised)]
pub(super) fn blow(setup: &Setup, zonal: &Zonal, state: &mut ClimateState) -> Winds {
    let Setup { mesh, k, .. } = setup;
    let (equator_deg, trough_deg) = thermal_equator(setup, zonal);
    let belts = if setup.planet.is_locked {
        sunward(setup)
    } else {
        belts(setup, equator_deg, &trough_deg)
    };

    settle_pressure(setup, zonal, &belts, state);
    let warmth_k = ScalarField::from_fn(|cell| {
        state.air_c[cell] - k.shallow_season * state.air_c[cell].seasonal()
    });
    let warmth_k = smoothed(mesh, &warmth_k, 0.7, 0.5);
    let rain = ScalarField::from_fn(|cell| state.rain_mm_day[cell].limited(HEATING_LIMIT_MM_DAY));
    let rain = smoothed(mesh, &rain, 0.4, 0.35);
    let pressure = ScalarField::from_fn(|cell| {
        state.pressure[cell] - k.thermal_low * warmth_k[cell] + k.downdraught_high * rain[cell]
    })
    .zonal_anomaly();
    let surface = VectorField::from_fn(|cell| {
        let (down, along) = setup.wind_response(cell.row);
        let slope_east = mesh.slope_east(&pressure, cell);
        let slope_north = mesh.slope_north(&pressure, cell);
        (
            belts.east[cell] - (down * slope_east + along * slope_north).limited(15.0),
            belts.north[cell] - (down * slope_north - along * slope_east).limited(15.0),
        )
    });

    let [mut shear, mut storms, mut rain_belt, mut dry_belt] = [[SimdLanes::ZERO; ROWS]; 4];
    for row in 0..ROWS {
        let south = row.saturating_sub(2);
        let north = (row + 2).min(ROWS - 1);
        let cooling_k_mm = (zonal.air_c[south] - zonal.air_c[north]) / (4.0 * mesh.step_mm);
        let f = setup.coriolis(row);
        let latitude_deg = mesh.latitude_deg[row];
        shear[row] = cooling_k_mm.limited(20.0) * (SHEAR * mesh.cos[row] * f / (f * f + 0.15));
        storms[row] = (0.14 * cooling_k_mm).abs().limited(4.0);
        rain_belt[row] = ((latitude_deg - equator_deg) / k.rain_belt_deg).bell();
        let outward_deg = (latitude_deg - k.dry_belt_swing * equator_deg).abs() / setup.belt_scale;
        dry_belt[row] = ((outward_deg - k.dry_belt_deg) / k.dry_belt_width_deg).bell();
        if setup.planet.is_locked {
            // Air rises under the sun, and sinks over all the night.
            rain_belt[row] = SimdLanes::all((90.0 - latitude_deg) / LOCKED_RAIN_DEG).bell();
            dry_belt[row] = SimdLanes::all(-latitude_deg / LOCKED_RAIN_DEG).logistic();
        }
    }
    Winds { surface, belts, shear, rain_belt, dry_belt, storms, pressure }
}

/// The latitude of the warmest air, and for each column that of the trough where the trades meet.
#[apply(vectorised)]
fn thermal_equator(setup: &Setup, zonal: &Zonal) -> (SimdLanes, Vec<SimdLanes>) {
    let Setup { mesh, k, .. } = setup;
    if setup.planet.is_locked {
        return (SimdLanes::all(90.0), vec![SimdLanes::all(90.0); COLUMNS]);
    }
    let equator_c = 0.5 * (zonal.air_c[ROWS / 2 - 1] + zonal.air_c[ROWS / 2]);
    let mut sums = vec![(SimdLanes::ZERO, SimdLanes::ZERO); COLUMNS];
    let mut zonal_sum = (SimdLanes::ZERO, SimdLanes::ZERO);
    for row in 0..ROWS {
        let latitude_deg = mesh.latitude_deg[row];
        let tropical = mesh.cos[row] * SimdLanes::all(latitude_deg / 35.0).bell();
        let weight = tropical * (0.35 * (zonal.air_c[row] - equator_c).limited(15.0)).quick_exp();
        zonal_sum = (zonal_sum.0 + weight * latitude_deg, zonal_sum.1 + weight);
        let pull = k.trough_pull * zonal.sunlight_w_m2[row].seasonal().limited(150.0);
        for column in columns() {
            let weight =
                weight * (pull * setup.continental[ClimateCell { row, column }]).quick_exp();
            sums[column] = (sums[column].0 + weight * latitude_deg, sums[column].1 + weight);
        }
    }
    let trough_deg =
        |(total, weight): (SimdLanes, SimdLanes)| (k.trough_swing * total / weight).limited(50.0);
    ((zonal_sum.0 / zonal_sum.1).limited(40.0), sums.into_iter().map(trough_deg).collect())
}

/// On a locked planet, the low wind blows from the night into the day.
fn sunward(setup: &Setup) -> VectorField {
    VectorField::from_fn(|cell| {
        (SimdLanes::ZERO, SimdLanes::all(LOCKED_INFLOW_M_S * setup.mesh.cos[cell.row]))
    })
}

/// Trades, westerlies and polar easterlies.
#[apply(vectorised)]
fn belts(setup: &Setup, equator_deg: SimdLanes, trough_deg: &[SimdLanes]) -> VectorField {
    let Setup { mesh, k, .. } = setup;
    let width_deg = k.cell_width_deg * setup.belt_scale;
    let zonal_land = setup.continental.zonal_means();
    let mut zonal = [(SimdLanes::ZERO, SimdLanes::ZERO); ROWS];
    for (row, wind) in zonal.iter_mut().enumerate() {
        let outward = (mesh.latitude_deg[row] - WESTERLY_SWING * equator_deg).abs() / width_deg;
        let band = |centre: f32, width: f32| ((outward - centre) / width).bell();
        // Land drags on the westerlies.
        let westerlies = band(1.55, 0.45) * (1.0 - 0.9 * zonal_land[row]);
        let east = k.westerlies_m_s * westerlies
            - k.trades_m_s * band(0.45, 0.45)
            - POLAR_EASTERLIES_M_S * band(2.5, 0.3);
        *wind = (east * setup.spin.signum(), POLEWARD_DRIFT_M_S * westerlies * mesh.sin[row]);
    }
    VectorField::from_fn(|cell| {
        let outward_deg = mesh.latitude_deg[cell.row] - trough_deg[cell.column];
        let winter = -(outward_deg * trough_deg[cell.column] / 50.0).limited(1.0);
        let inflow = -INFLOW_M_S
            * (1.0 + WINTER_CELL * winter)
            * (outward_deg / k.rain_belt_deg).limited(1.0)
            * (outward_deg / (0.8 * width_deg)).bell();
        // Inflow that has crossed the equator turns the other way: the monsoon's westerlies.
        let turned =
            k.inflow_turning * SimdLanes::all(setup.coriolis(cell.row)).limited(0.2) * inflow;
        let (east, north) = zonal[cell.row];
        let polar_calm = (3.0 * mesh.cos[cell.row]).min(1.0);
        ((east + turned) * polar_calm, (north + inflow) * polar_calm)
    })
}

/// Gill's damped shallow atmosphere. Air leaves aloft where rain or high ground heats it and piles
/// up against mountains; the response spreads east along the equator and west beside it.
#[apply(vectorised)]
fn settle_pressure(setup: &Setup, zonal: &Zonal, belts: &VectorField, state: &mut ClimateState) {
    let Setup { mesh, k, .. } = setup;
    let depth = setup.openness(k.wind_blocking_per_km);
    let blocked = VectorField::from_fn(|cell| {
        let lost = depth[cell] - 1.0;
        (belts.east[cell] * lost, belts.north[cell] * lost)
    });
    let forcing = ScalarField::from_fn(|cell| {
        let plateau = setup.height_km[cell] * zonal.sunlight_w_m2[cell.row].seasonal();
        -k.latent_low * state.rain_mm_day[cell].limited(HEATING_LIMIT_MM_DAY)
            - k.plateau_low * plateau
            - k.mountain_high_mm2 * mesh.divergence(&blocked, cell)
    });
    let forcing = smoothed(mesh, &forcing, 0.3, 0.25).zonal_anomaly();
    let spread = k.pressure_spread_mm2;
    let turning =
        ScalarField::from_fn(|cell| depth[cell] * (spread * setup.wind_response(cell.row).1));
    let waves = VectorField::from_fn(|cell| {
        let drift = k.pressure_drift_mm_s_m * belts.east[cell];
        (mesh.slope_north(&turning, cell) + drift, -mesh.slope_east(&turning, cell))
    });
    let mixing =
        ScalarField::from_fn(|cell| depth[cell] * (spread * setup.wind_response(cell.row).0));
    transport(mesh, &waves, [&mixing; 2], None, Carried::Level).relax(
        &mut state.pressure,
        SWEEPS,
        |cell, _| Local { gain: forcing[cell], loss: SimdLanes::all(1.0) },
    );
}
