//! Detail below the world's cells: the simple world, regional maps and local tiles.

mod level;
mod packed;
mod river_lines;
mod sampler;
mod simple;
mod tile;

use std::sync::Arc;

use glam::DVec2;
pub use level::Detail;
pub(crate) use packed::{HeightScale, PackedTile};
pub(crate) use river_lines::{RiverEnd, RiverLine, river_lines};
pub(crate) use sampler::{Ground, Sampler};
pub(crate) use tile::{Cover, NearestRiver, RIVER_RANGE, Tile, channel_half_width_m};

use crate::sphere::TileId;
use crate::{Water, World};

/// Raised whenever the same world would get different detail. Saves record it.
pub(crate) const DETAIL_VERSION: u32 = 1;

/// Makes one world's tiles, on any number of threads at once. It keeps a bounded cache of recent
/// ancestors, which saves time and never changes a result.
pub(crate) struct TileMaker<W = Arc<World>> {
    world: W,
}

impl<W: std::ops::Deref<Target = World>> TileMaker<W> {
    pub fn new(world: W) -> Self {
        Self { world }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// The level is from the world's own to [`World::finest_level`]. PLACEHOLDER
    pub fn tile(&self, id: TileId) -> Tile {
        let n = id.intervals() as i32 + 1;
        let ground_m: Vec<f32> = (-1..=n)
            .flat_map(|y| (-1..=n).map(move |x| (x, y)))
            .map(|(x, y)| {
                self.world.terrain.elevation_m.sample(id.direction(DVec2::new(x.into(), y.into())))
            })
            .collect();
        let none = NearestRiver { offset: [0.0; 2], distance: RIVER_RANGE, discharge_m3s: 0.0 };
        Tile {
            id,
            surface_m: ground_m.iter().map(|h| h.max(0.0)).collect(),
            depth_m: ground_m.iter().map(|h| -h).collect(),
            water: vec![Water::Sea; ground_m.len()],
            river: vec![none; ground_m.len()],
            cover: vec![Cover { exposure: 128, ..Cover::default() }; ground_m.len()],
            ground_m,
        }
    }
}
