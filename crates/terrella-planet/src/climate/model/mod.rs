//! The physical model, on a coarse grid of fixed size. A year of zonal energy balance sets the
//! belts; then wind, ocean, heat and vapour are each solved in turn, a fixed number of times.

pub mod constants;
mod heat;
mod lanes;
mod map;
mod ocean;
mod relief;
mod spline;
mod state;
mod sunlight;
mod transport;
mod vapour;
mod wind;
mod zonal;

use constants::Constants;
pub(crate) use constants::TUNED;
use map::ClimateGrid;
pub use map::{COLUMNS, ClimateCell, ScalarField};
pub(crate) use map::{ROWS, VectorField};
pub use relief::Relief;
use relief::coarse;
pub use spline::Taps;
use state::{ClimateState, EARTH_RADIUS_KM, Setup};
pub use state::{PlanetParameters, Solution};

/// The first pass is dry. The count is part of the model: rain and wind strengthen each other with
/// each pass, and the constants are fitted to this many.
const PASSES: usize = 3;
/// The share of the wind that rough ground takes.
const LAND_DRAG: f32 = 0.4;
/// The reach of a continent's heating along its latitude.
const FLANK_MM: f32 = 2.5;

impl PlanetParameters {
    /// A planet's temperature goes with the fourth root of its sunlight.
    fn warming_k(&self) -> f32 {
        const EARTH_K: f32 = 288.0;
        self.warmth_k + EARTH_K * (self.sunlight.sqrt().sqrt() - 1.0)
    }
}

impl<'a> Setup<'a> {
    fn new(k: &'a Constants, planet: &'a PlanetParameters, relief: &Relief) -> Self {
        // Weather systems grow with their planet, so its size counts for little: a small world
        // keeps its tropics and its ice caps.
        let size = libm::powf(planet.radius_km / EARTH_RADIUS_KM, 0.1);
        let mesh = ClimateGrid::new(size * EARTH_RADIUS_KM / 1000.0);
        let land = coarse(&relief.land_share, |share| share);
        let height_km = coarse(&relief.height_km, |km| km);
        let mean_square = coarse(&relief.height_km, |km| km * km);
        let barrier_km = ScalarField::from_fn(|cell| {
            let spread_km = (mean_square[cell] - height_km[cell].squared()).max(0.0).sqrt();
            height_km[cell] + k.crest_deviations * spread_km
        });
        let slowness = 1.0 / planet.spin.abs().sqrt().max(0.01);
        let handedness = if planet.is_locked { 0.0 } else { planet.spin.signum() };
        let continental = map::smoothed(&mesh, &land, 0.5, 0.5);
        let [west, east] =
            [true, false].map(|from_west| map::gathered(&mesh, &land, FLANK_MM, from_west));
        let land_flank = ScalarField::from_fn(|cell| handedness * (west[cell] - east[cell]));
        Self {
            k,
            planet,
            spin: planet.spin,
            belt_scale: (slowness / size.sqrt()).clamp(0.5, 1.6),
            eddy_strength: slowness.clamp(0.5, 3.0),
            handedness,
            land_flank: map::smoothed(&mesh, &land_flank, 0.2, 0.4),

            continental,

            mesh,
            land,
            height_km,
            barrier_km,
            basin_depth_km: coarse(&relief.basin_depth_km, |km| km),
        }
    }

    /// As a share of its value at Earth's north pole.
    #[inline(always)]
    fn coriolis(&self, row: usize) -> f32 {
        self.spin * self.mesh.sin[row]
    }

    /// The wind that a unit slope of pressure drives down that slope, and along it.
    #[inline(always)]
    fn wind_response(&self, row: usize) -> (f32, f32) {
        let f = self.coriolis(row);
        let drag = self.k.wind_drag;
        (drag / (drag * drag + f * f), f / (drag * drag + f * f))
    }

    /// The share of the air that gets over each cell's crests.
    #[inline(always)]
    fn openness(&self, blocking_per_km: f32) -> ScalarField {
        ScalarField::from_fn(|cell| (-blocking_per_km * self.barrier_km[cell]).quick_exp())
    }
}

/// `report` is told the share that is done, and may stop the work by failing.
pub fn solve<E>(
    k: &Constants,
    planet: &PlanetParameters,
    relief: &Relief,
    report: impl Fn(f32) -> Result<(), E>,
) -> Result<Solution, E> {
    let setup = Setup::new(k, planet, relief);
    let zonal = zonal::run(&setup);
    let mut state = ClimateState {
        air_c: ScalarField::from_fn(|cell| zonal.air_c[cell.row]),
        sea_c: ScalarField::filled(0.0),
        sea_ice: ScalarField::filled(0.0),
        pressure: ScalarField::filled(0.0),
        gyres: ScalarField::filled(0.0),
        current_warmth_k: ScalarField::filled(0.0),
        meanders_k: ocean::meanders(&setup, &zonal),
        vapour_mm: None,
        rain_mm_day: ScalarField::filled(1.3),
        evaporation_mm_day: ScalarField::filled(0.0),
    };
    let mut pass = 0;
    let (winds, current_m_s) = loop {
        let winds = wind::blow(&setup, &zonal, &mut state);
        let current_m_s = ocean::circulate(&setup, &zonal, &winds.surface, &mut state);
        heat::warm_sea(&setup, &zonal, &mut state, pass > 0);
        heat::warm_air(&setup, &zonal, &winds, &mut state);
        if pass > 0 {
            vapour::rain(&setup, &zonal, &winds, &mut state);
        }
        pass += 1;
        report(pass as f32 / PASSES as f32)?;
        if pass == PASSES {
            break (winds, current_m_s);
        }
    };
    heat::warm_sea(&setup, &zonal, &mut state, true);
    heat::warm_air(&setup, &zonal, &winds, &mut state);

    let (sea_level_c, lapse_k_km) = heat::near_ground(&setup, &zonal, &state);
    let VectorField { east, north } = &winds.surface;
    let dragged = |wind: &ScalarField| {
        ScalarField::from_fn(|cell| wind[cell] * (1.0 - LAND_DRAG * setup.land[cell]))
    };
    // Storms cross the ranges that the surface wind goes around.
    let broad = |wind: &ScalarField| map::smoothed(&setup.mesh, wind, 0.6, 0.5);
    let crest_east = ScalarField::from_fn(|cell| east[cell] + winds.shear[cell.row]);
    Ok(Solution {
        sea_level_c,
        lapse_k_km,
        rain_mm_day: state.rain_mm_day,
        evaporation_mm_day: state.evaporation_mm_day,
        wind_m_s: VectorField { east: dragged(east), north: dragged(north) },
        crest_wind_m_s: VectorField { east: broad(&crest_east), north: broad(north) },
        current_m_s,
    })
}
