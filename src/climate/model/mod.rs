//! The physical model, on a coarse grid of fixed size. A year of zonal energy balance sets the
//! belts; then wind, ocean, heat and vapour are each solved in turn, a fixed number of times.

pub(crate) mod constants;
mod heat;
mod lanes;
mod map;
mod ocean;
mod relief;
mod spline;
mod sunlight;
mod transport;
mod vapour;
mod wind;
mod zonal;

use constants::Constants;
pub(crate) use constants::TUNED;
use map::Mesh;
pub(crate) use map::{COLUMNS, Cell, Flow, Map, ROWS};
pub(crate) use relief::Relief;
use relief::coarse;
pub(crate) use spline::Taps;

/// The first pass is dry. The count is part of the model: rain and wind strengthen each other with
/// each pass, and the constants are fitted to this many.
const PASSES: usize = 3;
/// The share of the wind that rough ground takes.
const LAND_DRAG: f32 = 0.4;
/// The reach of a continent's heating along its latitude.
const FLANK_MM: f32 = 2.5;
const EARTH_RADIUS_KM: f32 = 6371.0;

#[derive(PartialEq)]
pub(crate) struct Planet {
    pub radius_km: f32,
    pub tilt_deg: f32,
    pub eccentricity: f32,
    /// Turns in 24 hours; negative from east to west.
    pub spin: f32,
    pub warmth_k: f32,
    pub wetness: f32,
    /// In Earth's years, and as a share of Earth's sunlight.
    pub year: f32,
    pub sunlight: f32,
    /// Whether one side always faces the sun. The model's north pole is then the place under it, so
    /// that each of its circles has one climate of light, and `spin` is 0.
    pub is_locked: bool,
}

impl Planet {
    /// A planet's temperature goes with the fourth root of its sunlight.
    fn warming_k(&self) -> f32 {
        const EARTH_K: f32 = 288.0;
        self.warmth_k + EARTH_K * (self.sunlight.sqrt().sqrt() - 1.0)
    }
}

pub(crate) struct Solution {
    pub sea_level_c: Map,
    pub lapse_k_km: Map,
    pub rain_mm_day: Map,
    #[cfg_attr(not(test), allow(dead_code, reason = "kept to test that water is conserved"))]
    pub evaporation_mm_day: Map,
    pub wind_m_s: Flow,
    /// The wind that brings rain over the mountains.
    pub crest_wind_m_s: Flow,
    pub current_m_s: Flow,
}

/// What stays fixed through the passes.
struct Setup<'a> {
    k: &'a Constants,
    planet: &'a Planet,
    mesh: Mesh,
    spin: f32,
    /// 1 if the planet turns as Earth does, −1 if it turns the other way, and 0 if it is locked.
    handedness: f32,
    /// The width of the wind belts, and the vigour of the eddies that carry heat poleward; Earth's are 1.
    belt_scale: f32,
    eddy_strength: f32,
    land: Map,
    /// The share of land within some hundreds of kilometres.
    continental: Map,
    /// How much more land lies to the west than to the east, under Earth's spin.
    land_flank: Map,
    height_km: Map,
    /// The height of the crests that air must cross.
    barrier_km: Map,
    basin_depth_km: Map,
}

/// What each pass hands to the next.
struct State {
    air_c: Map,
    sea_c: Map,
    sea_ice: Map,
    pressure: Map,
    gyres: Map,
    current_warmth_k: Map,
    meanders_k: Map,
    vapour_mm: Option<Map>,
    rain_mm_day: Map,
    evaporation_mm_day: Map,
}

impl<'a> Setup<'a> {
    fn new(k: &'a Constants, planet: &'a Planet, relief: &Relief) -> Self {
        // Weather systems grow with their planet, so its size counts for little: a small world
        // keeps its tropics and its ice caps.
        let size = libm::powf(planet.radius_km / EARTH_RADIUS_KM, 0.1);
        let mesh = Mesh::new(size * EARTH_RADIUS_KM / 1000.0);
        let land = coarse(&relief.land_share, |share| share);
        let height_km = coarse(&relief.height_km, |km| km);
        let mean_square = coarse(&relief.height_km, |km| km * km);
        let barrier_km = Map::from_fn(|cell| {
            let spread_km = (mean_square[cell] - height_km[cell].squared()).max(0.0).sqrt();
            height_km[cell] + k.crest_deviations * spread_km
        });
        let slowness = 1.0 / planet.spin.abs().sqrt().max(0.01);
        let handedness = if planet.is_locked { 0.0 } else { planet.spin.signum() };
        let continental = map::smoothed(&mesh, &land, 0.5, 0.5);
        let [west, east] =
            [true, false].map(|from_west| map::gathered(&mesh, &land, FLANK_MM, from_west));
        let land_flank = Map::from_fn(|cell| handedness * (west[cell] - east[cell]));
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
        let (f, drag) = (self.coriolis(row), self.k.wind_drag);
        (drag / (drag * drag + f * f), f / (drag * drag + f * f))
    }

    /// The share of the air that gets over each cell's crests.
    #[inline(always)]
    fn openness(&self, blocking_per_km: f32) -> Map {
        Map::from_fn(|cell| (-blocking_per_km * self.barrier_km[cell]).quick_exp())
    }
}

/// `report` is told the share that is done, and may stop the work by failing.
pub(crate) fn solve<E>(
    k: &Constants,
    planet: &Planet,
    relief: &Relief,
    report: impl Fn(f32) -> Result<(), E>,
) -> Result<Solution, E> {
    let setup = Setup::new(k, planet, relief);
    let zonal = zonal::run(&setup);
    let mut state = State {
        air_c: Map::from_fn(|cell| zonal.air_c[cell.row]),
        sea_c: Map::filled(0.0),
        sea_ice: Map::filled(0.0),
        pressure: Map::filled(0.0),
        gyres: Map::filled(0.0),
        current_warmth_k: Map::filled(0.0),
        meanders_k: ocean::meanders(&setup, &zonal),
        vapour_mm: None,
        rain_mm_day: Map::filled(1.3),
        evaporation_mm_day: Map::filled(0.0),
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
    let Flow { east, north } = &winds.surface;
    let dragged =
        |wind: &Map| Map::from_fn(|cell| wind[cell] * (1.0 - LAND_DRAG * setup.land[cell]));
    // Storms cross the ranges that the surface wind goes around.
    let broad = |wind: &Map| map::smoothed(&setup.mesh, wind, 0.6, 0.5);
    let crest_east = Map::from_fn(|cell| east[cell] + winds.shear[cell.row]);
    Ok(Solution {
        sea_level_c,
        lapse_k_km,
        rain_mm_day: state.rain_mm_day,
        evaporation_mm_day: state.evaporation_mm_day,
        wind_m_s: Flow { east: dragged(east), north: dragged(north) },
        crest_wind_m_s: Flow { east: broad(&crest_east), north: broad(north) },
        current_m_s,
    })
}
