//! Winds: the belts of the general circulation, and the highs and lows that land and rain add.

use super::lanes::Lanes;
use super::map::{COLUMNS, Cell, Flow, Map, ROWS, columns, smoothed};
use super::transport::{Carried, Local, transport};
use super::zonal::Zonal;
use super::{Setup, State};

const SWEEPS: usize = 16;

pub(super) struct Winds {
    /// In m/s, just above the drag of the ground.
    pub surface: Flow,
    /// What the westerlies gain with height, in m/s.
    pub shear: [Lanes; ROWS],
    /// 1 in the rising branch of the tropical cells.
    pub rain_belt: Map,
    /// 1 in their sinking branches.
    pub dry_belt: Map,
    /// The strength of the storm track: about 1 in a mid-latitude winter.
    pub storms: Map,
    /// The departure from the zonal mean, in m/s × Mm: a geostrophic stream function at the pole.
    pub pressure: Map,
}

vectorised! {
    pub(super) fn blow(setup: &Setup, zonal: &Zonal, state: &mut State) -> Winds {
        let Setup { mesh, k, .. } = setup;
        let anomaly_k = state.air_c.zonal_anomaly();
        let broad_k = smoothed(mesh, &anomaly_k, k.thermal_reach_mm, k.thermal_reach_north_mm);
        let (zonal_equator_deg, equator_deg) = thermal_equator(setup, zonal, &broad_k);

        let width_deg = k.cell_width_deg * setup.belt_scale;
        let outer_deg = |row: usize| (mesh.latitude_deg[row] - k.belt_swing * zonal_equator_deg).abs();
        let inner_deg = |cell: Cell| mesh.latitude_deg[cell.row] - equator_deg[cell.column];
        let mut zonal_belts = [(Lanes::ZERO, Lanes::ZERO); ROWS];
        for (row, belts) in zonal_belts.iter_mut().enumerate() {
            let band = |centre: f32, width: f32| ((outer_deg(row) / width_deg - centre) / width).bell();
            let (westerlies, trades) = (band(1.55, 0.45), band(0.45, 0.45));
            let east = (k.westerlies_m_s * westerlies - k.trades_m_s * trades) * setup.spin.signum();
            *belts = (east, k.ferrel_m_s * westerlies * mesh.sin[row]);
        }
        let belts = Flow::from_fn(|cell| {
            let from_equator = inner_deg(cell);
            let inflow = -k.hadley_m_s
                * (from_equator / k.rain_belt_deg).limited(1.0)
                * (from_equator / (0.8 * width_deg)).bell();
            // Inflow that has crossed the equator turns the other way: the monsoon's westerlies.
            let turned = k.inflow_turning * Lanes::all(setup.coriolis(cell.row)).limited(0.2) * inflow;
            let (east, north) = zonal_belts[cell.row];
            let polar_calm = (3.0 * mesh.cos[cell.row]).min(1.0);
            ((east + turned) * polar_calm, (north + inflow) * polar_calm)
        });

        settle_pressure(setup, zonal, &belts, state);
        let pressure = Map::from_fn(|cell| state.pressure[cell] - k.thermal_low * broad_k[cell]);
        let surface = Flow::from_fn(|cell| {
            let (down, along) = setup.wind_response(cell.row);
            let slope_east = mesh.slope_east(&pressure, cell);
            let slope_north = mesh.slope_north(&pressure, cell);
            (
                belts.east[cell] - (down * slope_east + along * slope_north).limited(15.0),
                belts.north[cell] - (down * slope_north - along * slope_east).limited(15.0),
            )
        });

        let mut cooling_north_k_mm = [Lanes::ZERO; ROWS];
        let mut shear = [Lanes::ZERO; ROWS];
        for row in 0..ROWS {
            let (south, north) = (row.saturating_sub(2), (row + 2).min(ROWS - 1));
            let cooling = (zonal.air_c[south] - zonal.air_c[north]) / (4.0 * mesh.step_mm);
            let f = setup.coriolis(row);
            cooling_north_k_mm[row] = cooling;
            shear[row] = cooling.limited(20.0) * (mesh.cos[row] * f / (f * f + 0.15));
        }
        let storms = Map::from_fn(|cell| {
            let local = k.local_fronts * mesh.slope_north(&broad_k, cell);
            (0.2 * mesh.sin[cell.row] * (cooling_north_k_mm[cell.row] - local)).abs().limited(4.0)
        });
        Winds {
            surface,
            shear,
            rain_belt: Map::from_fn(|cell| (inner_deg(cell) / k.rain_belt_deg).bell()),
            dry_belt: Map::from_fn(|cell| {
                let follows = k.dry_belt_swing * equator_deg[cell.column];
                let from_equator = (mesh.latitude_deg[cell.row] - follows).abs();
                ((from_equator / setup.belt_scale - k.dry_belt_deg) / k.dry_belt_width_deg).bell()
            }),
            storms,
            pressure,
        }
    }

    /// The latitude of the warmest air: on the whole, and in each column.
    fn thermal_equator(setup: &Setup, zonal: &Zonal, anomaly_k: &Map) -> (Lanes, Vec<Lanes>) {
        let Setup { mesh, k, .. } = setup;
        let equator_c = 0.5 * (zonal.air_c[ROWS / 2 - 1] + zonal.air_c[ROWS / 2]);
        let mut sums = vec![(Lanes::ZERO, Lanes::ZERO); COLUMNS];
        let mut zonal_sum = (Lanes::ZERO, Lanes::ZERO);
        for row in 0..ROWS {
            let latitude_deg = mesh.latitude_deg[row];
            let tropical = mesh.cos[row] * Lanes::all(latitude_deg / 35.0).bell();
            let weight = tropical * (0.35 * (zonal.air_c[row] - equator_c).limited(15.0)).exp();
            zonal_sum = (zonal_sum.0 + weight * latitude_deg, zonal_sum.1 + weight);
            for column in columns() {
                let (sum, anomaly_k) = (&mut sums[column], anomaly_k[Cell { row, column }]);
                let weight = weight * (k.rain_belt_pull_per_k * anomaly_k.limited(8.0)).exp();
                *sum = (sum.0 + weight * latitude_deg, sum.1 + weight);
            }
        }
        let mean = |(total, weight): (Lanes, Lanes)| (total / weight).limited(40.0);
        (mean(zonal_sum), sums.into_iter().map(|sum| k.rain_belt_swing * mean(sum)).collect())
    }

    /// Gill's damped shallow atmosphere. Air leaves aloft where rain or high ground heats it and piles
    /// up against mountains; the response spreads east along the equator and west beside it.
    fn settle_pressure(setup: &Setup, zonal: &Zonal, belts: &Flow, state: &mut State) {
        let Setup { mesh, k, .. } = setup;
        let depth = setup.openness(k.wind_blocking_per_km);
        let blocked = Flow::from_fn(|cell| {
            let lost = depth[cell] - 1.0;
            (belts.east[cell] * lost, belts.north[cell] * lost)
        });
        let forcing = Map::from_fn(|cell| {
            let plateau = setup.height_km[cell] * zonal.sunlight_w_m2[cell.row].seasonal();
            -k.latent_low * state.rain_mm_day[cell].limited(12.0)
                - k.plateau_low * plateau
                - k.mountain_high * mesh.divergence(&blocked, cell)
        });
        let forcing = smoothed(mesh, &forcing, 0.3, 0.25).zonal_anomaly();
        let spread = k.pressure_spread_mm2;
        let turning = Map::from_fn(|cell| depth[cell] * (spread * setup.wind_response(cell.row).1));
        let waves = Flow::from_fn(|c| (mesh.slope_north(&turning, c), -mesh.slope_east(&turning, c)));
        let mixing = Map::from_fn(|cell| depth[cell] * (spread * setup.wind_response(cell.row).0));
        transport(mesh, &waves, [&mixing; 2], &setup.everywhere, Carried::Level).relax(
            &mut state.pressure,
            SWEEPS,
            |cell, _| Local { gain: forcing[cell], loss: Lanes::all(1.0) },
        );
    }
}
