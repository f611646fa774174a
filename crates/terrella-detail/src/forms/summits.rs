//! Finds the mountains that stand alone and fall away on every side. Heights are all that a save or
//! an imported map is sure to have, and a mountain of that shape is nearly always a volcano.

use glam::{DVec3, Vec2};
use terrella_planet::TerrainMethod;
use terrella_planet::base::hash::hash1;

use super::canvas::{LandformSite, cells_near};
use crate::patch::LatticePatch;
use crate::refine::LevelContext;

/// Nothing that stands on a summit reaches farther, in metres or as a share of the planet's radius.
const FARTHEST_M: f32 = 34_000.0;
const FARTHEST_RADIANS: f32 = 0.03;
/// The land is looked at on a ring this far out, or two cells if that is more.
const RING_RADIANS: f64 = 0.0062;
const RING: [(f32, f32); 10] = [
    (1.0, 0.0),
    (-1.0, 0.0),
    (0.31, 0.95),
    (-0.31, -0.95),
    (-0.81, 0.59),
    (0.81, -0.59),
    (-0.31, 0.95),
    (0.31, -0.95),
    (0.81, 0.59),
    (-0.81, -0.59),
];
/// Every side falls by this much, and by this share of the mean fall.
const LEAST_FALL_M: f32 = 420.0;
const LEAST_ROUNDNESS: f32 = 0.52;
/// No reef has kept up with a summit that has sunk deeper.
const DEEPEST_M: f32 = -1700.0;

pub(super) struct ConeSummit {
    pub cell: usize,
    pub centre: DVec3,
    pub height_m: f32,
    /// The mean slope of its sides.
    pub slope: f32,
    /// The mean height of the ground three times as far out as the ring.
    pub surroundings_m: f32,
    /// No ground that far out, or twice as far as the ring, comes near its height.
    pub stands_alone: bool,
    /// How far a form on it may reach.
    pub room_m: f32,
    pub hash: u32,
}

pub(super) fn near(scale: &LevelContext, patch: &LatticePatch) -> Vec<ConeSummit> {
    let tops = cells_near(scale, patch, room_m(scale), |cell| is_top(scale, cell));
    tops.into_iter().filter_map(|cell| lone_summit(scale, cell, room_m(scale))).collect()
}

pub(super) fn at(scale: &LevelContext, cell: usize) -> Option<ConeSummit> {
    is_top(scale, cell).then(|| lone_summit(scale, cell, room_m(scale)))?
}

fn room_m(scale: &LevelContext) -> f32 {
    FARTHEST_M.min(FARTHEST_RADIANS * scale.planet.grid.radius_m() as f32)
}

#[inline(always)]
fn is_top(scale: &LevelContext, cell: usize) -> bool {
    let recipe = &scale.planet.recipe;
    let height_m = &scale.planet.terrain.elevation_m;
    // The classic methods raise lone hills that are no volcanoes.
    scale.planet.is_top(cell)
        && (recipe.terrain == TerrainMethod::Tectonic || recipe.heightmap.is_some())
        && height_m[cell] > DEEPEST_M
}

fn lone_summit(scale: &LevelContext, cell: usize, room_m: f32) -> Option<ConeSummit> {
    let planet = scale.planet;
    let grid = &scale.planet.grid;
    let centre = grid.direction(cell);
    let height_m = planet.terrain.elevation_m[cell];
    let ring_m = (RING_RADIANS * grid.radius_m()).max(2.0 * grid.spacing_m()) as f32;
    let site = LandformSite::new(centre, DVec3::Z, room_m);
    let around_m = |way: (f32, f32), distance_m: f32| {
        planet.terrain.elevation_m.sample(site.place(Vec2::from(way) * distance_m, grid.radius_m()))
    };
    let mut least_m = f32::MAX;
    let mut mean_m = 0.0;
    for way in RING {
        let fall_m = Some(height_m - around_m(way, ring_m)).filter(|&m| m >= LEAST_FALL_M)?;
        least_m = least_m.min(fall_m);
        mean_m += fall_m / RING.len() as f32;
    }
    let [near_m, far_m] = [2.0, 3.0].map(|rings| RING.map(|way| around_m(way, rings * ring_m)));
    let rival_m = near_m.into_iter().chain(far_m).fold(f32::MIN, f32::max);
    (least_m >= LEAST_ROUNDNESS * mean_m).then(|| ConeSummit {
        cell,
        centre,
        height_m,
        slope: mean_m / ring_m,
        surroundings_m: far_m.iter().sum::<f32>() / RING.len() as f32,
        stands_alone: rival_m < height_m - 0.8 * mean_m,
        room_m,
        hash: hash1(planet.hydrology.junctions.hash(cell), 30),
    })
}
