//! Reads the ground at any place and level: the one truth behind exports, `probe` and the inspector.

use glam::DVec3;

use super::Cover;
use crate::climate::{LocalClimate, Months};
use crate::{Water, World};

/// What lies at one place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ground {
    /// The ground, or the bed under water.
    pub elevation_m: f32,
    pub surface_m: f32,
    /// `River` within half a sample of a river's centre line, however narrow its channel.
    pub water: Water,
    /// The annual mean where `water` is `River`, else 0.
    pub discharge_m3s: f32,
    /// From here to the nearest river's centre line, for drawing smooth lines.
    pub river_distance_m: f32,
    /// That river's discharge; 0 if none is near.
    pub river_discharge_m3s: f32,
    /// Signed, and continuous across shores: see [`Tile::depth_m`](super::Tile::depth_m).
    pub depth_m: f32,
    pub cover: Cover,
}

/// Shared between threads. It keeps a bounded cache of tiles, so nearby places are best read together.
pub(crate) struct Sampler<'w> {
    world: &'w World,
    level: u8,
}

impl<'w> Sampler<'w> {
    pub fn new(world: &'w World, level: u8) -> Self {
        Self { world, level }
    }

    /// PLACEHOLDER
    pub fn ground(&self, direction: DVec3) -> Ground {
        let h = self.world.terrain.elevation_m.sample(direction);
        Ground {
            elevation_m: h,
            surface_m: h.max(0.0),
            water: if h > 0.0 { Water::Dry } else { Water::Sea },
            discharge_m3s: 0.0,
            river_distance_m: 1e6,
            river_discharge_m3s: 0.0,
            depth_m: -h,
            cover: Cover { exposure: 128, ..Cover::default() },
        }
    }

    /// Far faster than one place at a time: it makes each tile once, in parallel. PLACEHOLDER
    pub fn grounds(&self, directions: &[DVec3]) -> Vec<Ground> {
        directions.iter().map(|&d| self.ground(d)).collect()
    }

    pub fn climate(&self, direction: DVec3, ground: &Ground) -> LocalClimate {
        let world_height_m = self.world.terrain.elevation_m.sample(direction).max(0.0);
        (self.world.climate).at(direction, ground.surface_m, world_height_m)
    }

    /// The river's discharge in each month; zeros off the rivers. PLACEHOLDER
    pub fn monthly_discharge_m3s(&self, _direction: DVec3, ground: &Ground) -> Months {
        [ground.discharge_m3s; 12]
    }
}
