//! A world made ready to draw.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use terrella_detail::{PackedTile, TileMaker};
use terrella_places::WorldState;
use terrella_planet::LatLon;
use terrella_planet::sphere::{Grid, TileId};
use terrella_planet::world::Digest;

use super::render::{Maps, WorldTextures};
use crate::globe::GpuBudget;
use crate::globe::background::Waker;
use crate::globe::streaming::{Quadtree, Streamer, TileRequest};

const TILES_BETWEEN_RELEASES: u32 = 40;

/// All that the first frame of a world needs, made off the main thread.
pub(crate) struct PreparedWorld {
    pub world: Arc<WorldState>,
    pub maker: Arc<TileMaker>,
    /// But for those that the world before has too.
    pub roots: Vec<PackedTile>,
    /// `None` if they are those of the world before.
    maps: Option<Maps>,
    pub stage: Stage,
    digest: Digest,
}

/// What a later world with the same cells can take over.
#[derive(Clone)]
pub(crate) struct Reusable {
    maker: TileMaker,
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

/// The world on screen.
pub(crate) struct StreamedWorld {
    pub world: Arc<WorldState>,
    pub maker: Arc<TileMaker>,
    pub scenery: Arc<WorldTextures>,
    pub stage: Stage,
    pub streamer: Streamer,
    pub digest: Digest,
}

impl PreparedWorld {
    pub fn new(world: Arc<WorldState>, stage: Stage) -> Self {
        Self::after(None, world, stage)
    }

    /// `shown` is of the world that will be on screen until this one is.
    pub fn after(shown: Option<Reusable>, world: Arc<WorldState>, stage: Stage) -> Self {
        let shown = shown.filter(|shown| shown.maker.planet().has_same_cells(&world));
        let mut roots: Vec<TileId> = TileId::all_at(*world.simple_levels().start()).collect();
        let (maker, digest, maps) = match shown {
            Some(Reusable { maker, digest: earlier }) => {
                let digest = earlier.for_same_cells(&world);
                let changes = digest.changes_since(&earlier);
                roots.retain(|&id| changes.as_ref().is_none_or(|of| of.touches(id)));
                (maker.for_same_cells(&world), digest, None)
            }
            None => (TileMaker::new(&world), world.digest(), Some(Maps::new(&world))),
        };
        let roots = roots.into_par_iter().map(|id| maker.packed(id)).collect();
        terrella_planet::base::memory::release_freed();
        Self { digest, maps, world, maker: Arc::new(maker), roots, stage }
    }

    pub fn reusable(&self) -> Reusable {
        Reusable { maker: TileMaker::clone(&self.maker), digest: self.digest.clone() }
    }

    /// The tiles of the world `before` stay in view until this one's replace them.
    pub(crate) fn into_shown(
        self,
        before: Option<StreamedWorld>,
        budget: GpuBudget,
        waker: Waker,
    ) -> StreamedWorld {
        let Self { world, maker, roots, maps, stage, digest } = self;
        let (first, last) = world.simple_levels().into_inner();
        let tree = Quadtree {
            radius_m: world.grid.radius_m(),
            simple_levels: first..=(last - u8::from(budget.streams_simple_world)).max(first),
            finest_level: world.finest_level(),
        };
        let made = AtomicU32::new(0);
        let workers_maker = maker.clone();
        let make = Arc::new(move |TileRequest { id, expects_children }| {
            if made.fetch_add(1, Ordering::Relaxed).is_multiple_of(TILES_BETWEEN_RELEASES) {
                terrella_planet::base::memory::release_freed();
            }
            if expects_children {
                workers_maker.packed(id)
            } else {
                workers_maker.packed_childless(id)
            }
        });
        let kept = before.as_ref().map(|shown| shown.scenery.clone()).filter(|_| maps.is_none());
        let mut streamer = match before {
            Some(StreamedWorld { mut streamer, digest: earlier, .. }) => {
                let changes = digest.changes_since(&earlier);
                let has_changed = |id: TileId| changes.as_ref().is_none_or(|of| of.touches(id));
                streamer.change_world(tree, roots, make, &has_changed);
                streamer
            }
            None => Streamer::new(
                tree,
                roots,
                budget.tile_budget_bytes,
                budget.worker_threads,
                make,
                waker,
            ),
        };
        if stage != Stage::Finished {
            streamer.skip_backlog();
        }
        let scenery = kept.unwrap_or_else(|| {
            let maps = Mutex::new(Some(maps.unwrap_or_else(|| Maps::new(&world))));
            Arc::new(WorldTextures {
                world: world.clone(),
                maps,
                trunks: Mutex::default(),
                slot_count: streamer.slot_count(),
            })
        });
        StreamedWorld { world, scenery, maker, stage, streamer, digest }
    }
}

/// The place, away from the poles, from above which most land is seen.
pub(crate) fn best_side(world: &WorldState) -> LatLon {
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
