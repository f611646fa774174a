//! A world made ready to draw.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::globe::{Means, Shown};
use super::render::{Maps, Scenery};
use crate::detail::{PackedTile, TileMaker};
use crate::sphere::{Grid, TileId};
use crate::streaming::{Quadtree, Streamer, Waker};
use crate::world::Digest;
use crate::{LatLon, World};

const TILES_BETWEEN_RELEASES: u32 = 40;

/// All that the first frame of a world needs, made off the main thread.
pub(crate) struct Planet {
    pub world: Arc<World>,
    pub maker: Arc<TileMaker>,
    pub roots: Vec<PackedTile>,
    pub maps: Maps,
    pub stage: Stage,
    digest: Digest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// A coarse stand-in for the first world.
    Preview,
    /// New land, whose climate and rivers are still to come.
    LandOnly,
    Finished,
}

impl Planet {
    pub fn new(world: Arc<World>, stage: Stage) -> Self {
        let maker = Arc::new(TileMaker::new(world.clone()));
        let roots: Vec<TileId> = TileId::all_at(*world.simple_levels().start()).collect();
        let roots = roots.into_par_iter().map(|id| maker.packed(id)).collect();
        let maps = Maps::new(&world);
        crate::base::memory::release_freed();
        Self { digest: world.digest(), maps, world, maker, roots, stage }
    }

    /// The tiles of the world `before` stay in view until this one's replace them.
    pub(super) fn into_shown(self, before: Option<Shown>, means: Means, waker: Waker) -> Shown {
        let Self { world, maker, roots, maps, stage, digest } = self;
        let (first, last) = world.simple_levels().into_inner();
        let tree = Quadtree {
            radius_m: world.grid.radius_m(),
            simple_levels: first..=(last - u8::from(means.streams_simple_world)).max(first),
            finest_level: world.finest_level(),
        };
        let (made, workers_maker) = (AtomicU32::new(0), maker.clone());
        let make = Arc::new(move |id| {
            if made.fetch_add(1, Ordering::Relaxed).is_multiple_of(TILES_BETWEEN_RELEASES) {
                crate::base::memory::release_freed();
            }
            workers_maker.packed(id)
        });
        let mut streamer = match before {
            Some(Shown { mut streamer, digest: earlier, .. }) => {
                let changes = digest.changes_since(&earlier);
                let has_changed = |id: TileId| changes.as_ref().is_none_or(|of| of.touches(id));
                streamer.change_world(tree, roots, make, &has_changed);
                streamer
            }
            None => Streamer::new(
                tree,
                roots,
                means.tile_budget_bytes,
                means.worker_threads,
                make,
                waker,
            ),
        };
        if stage != Stage::Finished {
            streamer.skip_backlog();
        }
        let maps = Mutex::new(Some(maps));
        let scenery = Arc::new(Scenery { world, maps, slot_count: streamer.slot_count() });
        Shown { scenery, maker, stage, streamer, digest }
    }
}

/// The place, away from the poles, from above which most land is seen.
pub(super) fn best_side(world: &World) -> LatLon {
    let coarse = Grid::new(16, 1.0);
    let places = (0..coarse.cell_count()).map(|cell| coarse.direction(cell));
    let land: Vec<_> = places.filter(|&at| world.terrain.elevation_m.nearest(at) > 0.0).collect();
    let candidates = (-2..=2).flat_map(|lat| (-12..12).map(move |lon| (15 * lat, 15 * lon)));
    let candidates = candidates.map(|(lat, lon)| LatLon::new(lat.into(), lon.into()));
    let seen = |at: &LatLon| {
        let zenith = at.direction();
        land.iter().map(|place| place.dot(zenith).max(0.0).powi(3)).sum::<f64>() as u32
    };
    candidates.max_by_key(seen).unwrap_or_default()
}
