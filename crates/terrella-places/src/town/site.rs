//! The ground under a plan, as rasters from the south-west.

use glam::{DVec2, DVec3};
use terrella_detail::{RIVER_RANGE, Sampler, channel_half_width_m};
use terrella_planet::algorithms::{FlatRaster, Mask};
use terrella_planet::base::math::lerp;
use terrella_planet::{Planet, Water};

use super::TownBrief;

pub(super) const STEP_M: f64 = 10.0;
const ROWS_AT_ONCE: usize = 256;
/// Nothing is built nearer than this to open water or to a brook, nor on a steeper slope.
const SHORE_M: f32 = 10.0;
const BROOK_M: f32 = 6.5;
const STEEPEST: f64 = 0.42;
const LOWEST_M: f32 = 0.01;

pub(super) struct TownSite {
    pub reach_m: f64,
    pub side: usize,
    pub height_m: FlatRaster,
    /// To the sea, a lake or a wide river; negative on it.
    pub shore_m: FlatRaster,
    /// To the bank of a narrower stream, as far as that is known, and its flow.
    pub brook_m: FlatRaster,
    pub flow_m3s: FlatRaster,
    pub water: FlatRaster<Water>,
    /// From 0 to 1.
    pub watered: FlatRaster,
}

impl TownSite {
    pub fn read(planet: &Planet, brief: &TownBrief) -> Self {
        let side = 2 * (brief.reach_m / STEP_M).ceil() as usize + 1;
        let reach_m = (side / 2) as f64 * STEP_M;
        let level = planet.level_at_least(1.3 * STEP_M);
        let known_m = RIVER_RANGE * planet.grid.level_spacing_m(level) as f32;
        let sampler = Sampler::new(planet, level);
        let size = [side; 2];
        let [mut height_m, mut brook_m, mut flow_m3s, mut watered] =
            [(); 4].map(|()| FlatRaster { size, values: Vec::with_capacity(side * side) });
        let mut water = FlatRaster { size, values: Vec::with_capacity(side * side) };
        for first in (0..side * side).step_by(ROWS_AT_ONCE * side) {
            let place = |node: usize| {
                brief.frame.place(
                    DVec2::new((node % side) as f64, (node / side) as f64) * STEP_M - reach_m,
                )
            };
            let places: Vec<DVec3> =
                (first..(first + ROWS_AT_ONCE * side).min(side * side)).map(place).collect();
            for ground in sampler.grounds(&places) {
                let is_open = ground.depth_m > 0.0 || ground.water.is_still();
                let m3s = ground.river_discharge_m3s.max(ground.discharge_m3s);
                height_m.values.push(ground.surface_m);
                brook_m.values.push(if m3s > 0.0 {
                    ground.river_distance_m - channel_half_width_m(m3s).min(0.5 * known_m)
                } else {
                    known_m
                });
                flow_m3s.values.push(m3s);
                watered.values.push(f32::from(ground.cover.watered) / 255.0);
                water.values.push(if is_open { ground.water } else { Water::Dry });
            }
        }
        let is_wet: Mask = water.map(|water| water != Water::Dry);
        let signed_m = |to_water: f32, to_land: f32| {
            STEP_M as f32
                * if to_water > 0.0 { to_water.min(1e4) - 0.5 } else { 0.5 - to_land.min(1e4) }
        };
        let shore_m = is_wet.distance().zip(&is_wet.inverse().distance(), signed_m);
        Self { reach_m, side, height_m, shore_m, brook_m, flow_m3s, water, watered }
    }

    pub fn position(&self, node: usize) -> DVec2 {
        DVec2::new((node % self.side) as f64, (node / self.side) as f64) * STEP_M - self.reach_m
    }

    pub fn node(&self, at: DVec2) -> usize {
        let at = ((at + self.reach_m) / STEP_M + 0.5)
            .as_usizevec2()
            .min(glam::USizeVec2::splat(self.side - 1));
        at.y * self.side + at.x
    }

    /// Bilinear.
    pub fn read_at(&self, raster: &FlatRaster, at: DVec2) -> f32 {
        let at = ((at + self.reach_m) / STEP_M)
            .clamp(DVec2::ZERO, DVec2::splat(self.side as f64 - 1.001));
        let low = at.as_usizevec2();
        let share = (at - low.as_dvec2()).as_vec2();
        let row = |first: usize| lerp(raster.values[first], raster.values[first + 1], share.x);
        let first = low.y * self.side + low.x;
        lerp(row(first), row(first + self.side), share.y)
    }

    /// The rise of a raster in a metre, taken over so many to each side.
    pub fn gradient(&self, raster: &FlatRaster, at: DVec2, over_m: f64) -> DVec2 {
        let rise = |way: DVec2| {
            f64::from(
                self.read_at(raster, at + way * over_m) - self.read_at(raster, at - way * over_m),
            )
        };
        DVec2::new(rise(DVec2::X), rise(DVec2::Y)) / (2.0 * over_m)
    }

    pub fn height(&self, at: DVec2) -> f32 {
        self.read_at(&self.height_m, at)
    }

    pub fn shore(&self, at: DVec2) -> f32 {
        self.read_at(&self.shore_m, at)
    }

    pub fn slope(&self, at: DVec2) -> f64 {
        self.gradient(&self.height_m, at, STEP_M).length()
    }

    pub fn is_within(&self, at: DVec2) -> bool {
        at.abs().max_element() < self.reach_m - STEP_M
    }

    pub fn is_dry(&self, at: DVec2) -> bool {
        self.is_within(at)
            && self.shore(at) > SHORE_M
            && self.read_at(&self.brook_m, at) > BROOK_M
            && self.height(at) > LOWEST_M
    }

    pub fn is_buildable(&self, at: DVec2) -> bool {
        self.is_dry(at) && self.slope(at) < STEEPEST
    }

    /// Whether a building could stand on all of a convex outline.
    pub fn bears(&self, outline: &[DVec2]) -> bool {
        self.is_buildable(super::middle(outline))
            && outline.iter().all(|&corner| self.is_dry(corner))
    }
}
