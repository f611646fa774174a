//! The impact craters that are too small for the world's cells, down to a few samples across.
//!
//! Each octave of sizes has a lattice with at most one crater to a square. So every octave covers
//! the same share of the ground, as on a surface that is saturated with them.

use glam::{DVec2, DVec3, IVec2, Vec2};
use terrella_planet::base::hash::{hash1, hash2, unit};
use terrella_planet::base::math::{lerp, ramp, smoothstep};
use terrella_planet::base::simd::{BATCH, apply, vectorised};
use terrella_planet::sphere::Face;

use super::canvas::{LandformCanvas, LandformSample, LandformSite, cells_near, squares_near};
use super::list::SmallCrater;
use super::noise::{fractal, perlin};
use super::obstacles::Obstacle;
use crate::level_context::{FIRST_CARVED, LevelContext};
use crate::patch::LatticePatch;
use crate::rivers::{ReachStrips, RiverReach, behead, least_drawn_m3s};
use crate::tile::DetailTile;

/// The lattice whose craters are just smaller than the least that the terrain has.
const COARSEST_LEVEL: u8 = 6;
/// The finest lattice has squares of 2³ samples.
const FINEST_SQUARE_LOG2: u8 = 3;
/// A crater's radius, as a share of its square.
const RADIUS: [f32; 2] = [0.11, 0.25];
/// The recipe's number of craters at which the ground is saturated.
const SATURATING_COUNT: f32 = 16_000.0;
/// This much rain in a year has worn half of them away.
const HALVING_RAIN_MM: f32 = 150.0;
/// Ejecta reach this many radii from the centre.
const BLANKET: f32 = 2.0;
/// A fresh bowl's depth as a share of its radius, and its rim's height as a share of that.
const DEPTH: f32 = 0.38;
const RIM: f32 = 0.22;
/// The walls of a larger crater slump to a flat floor.
const SLUMPING_RADIUS_M: f32 = 4000.0;

/// A stream that comes within so many radii meets the rim.
const RIM_FOOT: f32 = 1.4;
/// It is led round this many radii out, where the ejecta are too thin to dam it.
const EJECTA_FOOT: f32 = 1.7;

impl AsRef<LandformSite> for SmallCrater {
    fn as_ref(&self) -> &LandformSite {
        &self.site
    }
}

impl Obstacle for SmallCrater {
    fn foot_m(&self, _: Vec2) -> f32 {
        EJECTA_FOOT * self.radius_m
    }
}

impl SmallCrater {
    fn in_square(
        scale: &LevelContext,
        key: u32,
        level: u8,
        face: Face,
        square: IVec2,
    ) -> Option<Self> {
        let planet = scale.planet;
        let hash = hash2(hash2(key, level.into(), face.0.into()), square.x, square.y);
        let draw = |purpose: u32| unit(hash1(hash, purpose));
        let chance = (planet.recipe.craters as f32 / SATURATING_COUNT).min(1.0);
        if draw(0) >= chance {
            return None;
        }
        let within = DVec2::new(draw(1).into(), draw(2).into());
        let chart = (square.as_dvec2() + within) / f64::from(1u32 << level);
        let rain_mm =
            planet.formative_normals().annual_rain_mm[planet.grid.cell_holding(face, chart)];
        let radius_m = lerp(RADIUS[0], RADIUS[1], draw(3) * draw(3))
            * planet.grid.level_spacing_m(level) as f32;
        (draw(0) * (1.0 + rain_mm / HALVING_RAIN_MM) < chance).then(|| Self {
            site: LandformSite::new(face.direction(chart), DVec3::Z, BLANKET * radius_m),
            radius_m,
            freshness: draw(4) * draw(4),
            hash,
        })
    }

    /// Whether a reach passes within so many radii.
    fn is_crossed_by(&self, reach: &RiverReach, radii: f32, radius_m: f64) -> bool {
        let ends = [reach.from.place.direction, reach.to.place.direction];
        let near_m = ends[0].distance(ends[1]) * radius_m + f64::from(self.site.reach_m);
        if ends[0].distance(self.site.centre) * radius_m > near_m {
            return false;
        }
        let [from, to] = ends.map(|end| self.site.flat_m(end, radius_m));
        let along = (-from).dot(to - from) / (from.distance_squared(to) + 1e-6);
        from.lerp(to, along.clamp(0.0, 1.0)).length() < radii * self.radius_m
    }

    /// For one that shows in the simple world, where no tile knows all the reaches that might cross it.
    fn is_on_world_river(&self, scale: &LevelContext, level: u8) -> bool {
        let planet = scale.planet;
        let grid = &planet.grid;
        let least_m3s = least_drawn_m3s(grid.level_spacing_m(level + FINEST_SQUARE_LOG2) as f32);
        let (face, x, y) = grid.position(grid.cell_at(self.site.centre));
        let at = IVec2::new(x, y);
        let cell = LatticePatch { face, level: grid.level(), min: at, max: at };
        let reach_m = RIM_FOOT * self.radius_m + 0.5 * grid.spacing_m() as f32;
        let apart_m =
            |cell: usize| grid.direction(cell).distance(self.site.centre) * grid.radius_m();
        let is_river = |cell: usize| {
            planet.formative_m3s(cell) >= least_m3s && apart_m(cell) < f64::from(reach_m)
        };
        !cells_near(scale, &cell, reach_m, is_river).is_empty()
    }

    /// At a place given in radii: its height as a share of its depth, and how much rubble lies there.
    #[inline(always)]
    fn profile(&self, at: Vec2) -> (f32, f32) {
        let out = at.length() * (1.0 + 0.05 * perlin(self.hash, at * 1.4));
        let slumped = smoothstep(0.5, 2.5, self.radius_m / SLUMPING_RADIUS_M);
        let wall = ramp(0.5 * slumped, 1.0, out);
        let blanket = ramp(0.9 * BLANKET, 1.0, out);
        // Age rounds the rim.
        let sharp = (RIM - 1.0 + wall * wall).min(RIM * blanket * blanket * blanket);
        let worn = 0.5 * RIM * smoothstep(0.0, 1.0, blanket) - 0.8 * smoothstep(1.15, 0.1, out);
        (lerp(worn, sharp, ramp(0.0, 0.4, self.freshness)), wall * blanket)
    }

    fn depth_m(&self) -> f32 {
        let fresh_m = DEPTH * self.radius_m / (1.0 + 0.7 * self.radius_m / SLUMPING_RADIUS_M);
        fresh_m * lerp(0.25, 1.0, self.freshness)
    }
}

/// Adds a crater to the relief at up to a batch of samples.
#[apply(vectorised)]
fn add_relief(
    crater: &SmallCrater,
    spots: &[LandformSample],
    spacing_m: f32,
    relief_m: &mut [f32],
) {
    let [mut x, mut y, mut heights, mut rubble] = [[0.0; BATCH]; 4];
    for (i, spot) in spots.iter().enumerate() {
        (x[i], y[i]) = spot.flat_m.into();
    }
    let at = |i: usize| Vec2::new(x[i], y[i]) / crater.radius_m;
    for i in 0..BATCH {
        (heights[i], rubble[i]) = crater.profile(at(i));
    }
    let shown = ramp(0.8, 1.8, crater.radius_m / spacing_m);
    let depth_m = crater.depth_m();
    for (i, spot) in spots.iter().enumerate() {
        if crater.freshness > 0.3 && rubble[i] > 0.0 {
            let spacing = 4.0 * spacing_m / crater.radius_m;
            heights[i] += 0.025 * rubble[i] * fractal(!crater.hash, at(i) * 4.0, spacing, 0.5);
        }
        relief_m[spot.index] += shown * (depth_m * heights[i]);
    }
}

/// Those of one lattice, on some patches and around them.
fn of_lattice(
    scale: &LevelContext,
    patches: &[LatticePatch],
    level: u8,
) -> impl Iterator<Item = SmallCrater> {
    let key = scale.planet.recipe.seed_for("small craters").key();
    let is_in_simple_world = level + FINEST_SQUARE_LOG2 <= scale.planet.grid.level() + FIRST_CARVED;
    (squares_near(patches, level, 2).into_iter())
        .filter_map(move |(face, square)| SmallCrater::in_square(scale, key, level, face, square))
        .filter(move |crater| !(is_in_simple_world && crater.is_on_world_river(scale, level)))
}

/// All those of a tile that is made from the cells, the greatest first.
pub(super) fn from_cells(scale: &LevelContext, patches: &[LatticePatch]) -> Vec<SmallCrater> {
    if scale.planet.recipe.craters == 0 {
        return Vec::new();
    }
    let coarsest = COARSEST_LEVEL.min(scale.planet.grid.level() - 2);
    (coarsest..=patches[0].level - FINEST_SQUARE_LOG2)
        .flat_map(|level| of_lattice(scale, patches, level))
        .collect()
}

/// This level's new craters, but for those on a stream that it draws. That stream may have a floodplain
/// or a channel already, so it cannot be moved.
pub(super) fn born(
    scale: &LevelContext,
    patches: &[LatticePatch],
    reaches: &[RiverReach],
) -> Vec<SmallCrater> {
    if scale.planet.recipe.craters == 0 {
        return Vec::new();
    }
    let is_drawn = |reach: &RiverReach| {
        reach.formative_m3s >= scale.least_drawn_m3s() && reach.is_older_than(scale.spacing_m)
    };
    let radius_m = scale.planet.grid.radius_m();
    let streams = ReachStrips::new(reaches, radius_m, is_drawn);
    let is_clear = |crater: &SmallCrater| {
        !(streams.near(crater.site.centre, crater.site.reach_m))
            .any(|index| crater.is_crossed_by(&reaches[index], EJECTA_FOOT, radius_m))
    };
    of_lattice(scale, patches, patches[0].level - FINEST_SQUARE_LOG2).filter(is_clear).collect()
}

/// A stream that finds no way round, as between two craters that overlap, sinks into the rubble.
pub(super) fn capture_streams(
    scale: &LevelContext,
    craters: &[SmallCrater],
    reaches: &mut [RiverReach],
) {
    if craters.is_empty() {
        return;
    }
    let radius_m = scale.planet.grid.radius_m();
    let least_m3s = scale.least_drawn_m3s();
    let streams = ReachStrips::new(reaches, radius_m, |reach| reach.discharge_m3s >= least_m3s);
    let mut is_dammed = vec![false; reaches.len()];
    for crater in craters {
        for index in streams.near(crater.site.centre, crater.site.reach_m) {
            is_dammed[index] |= crater.is_crossed_by(&reaches[index], RIM_FOOT, radius_m);
        }
    }
    behead(reaches, least_m3s, |index, _| is_dammed[index]);
}

#[apply(vectorised)]
pub(super) fn lay(canvas: &LandformCanvas, craters: &[SmallCrater], tile: &mut DetailTile) {
    let spacing_m = canvas.scale.spacing_m;
    if craters.is_empty() {
        return;
    }
    let mut relief_m = vec![0.0; tile.ground_m.len()];
    let mut spots = Vec::new();
    for crater in craters {
        spots.clear();
        canvas.each(&crater.site, |spot| spots.push(spot));
        spots.chunks(BATCH).for_each(|batch| add_relief(crater, batch, spacing_m, &mut relief_m));
    }
    for (index, (ground_m, relief_m)) in tile.ground_m.iter_mut().zip(relief_m).enumerate() {
        // Craters move no shore: one near sea level is the shallower for it.
        let room_m = ground_m.abs() + 1e-3;
        let is_toward_sea_level = relief_m * *ground_m <= 0.0;
        let kept = if is_toward_sea_level { 0.95 } else { ramp(0.0, 20.0, room_m) };
        let limit = if is_toward_sea_level { room_m / room_m.max(relief_m.abs()) } else { 1.0 };
        *ground_m += relief_m * kept * limit * canvas.clear_of_lakes(canvas.position(index));
    }
}
