//! Which tiles the camera wants, the threads that make them, and the cache that holds them.
//!
//! Each frame, [`Streamer::update`] takes in finished tiles, walks the quadtree for the patches to
//! draw, and replaces the workers' queue with what those patches lack. A tile is used only once
//! its parent is, and six roots are there from the start, so there is never a hole. When the
//! world changes, its tiles are drawn as they were until their successors fade in over them.

mod cache;
mod heights;
mod patch;
#[cfg(test)]
mod scenarios;
mod selection;
mod workers;

use std::ops::RangeInclusive;

use glam::DVec3;
use terrella_detail::PackedTile;
use terrella_planet::sphere::{TILE_INTERVALS, TileId};

use crate::globe::background::Waker;
use cache::Cache;
pub(crate) use cache::SPARE_SLOTS;
pub(crate) use patch::{AtlasTile, DrawnPatch};
use selection::Selection;
pub(crate) use selection::{EXTRA_SPLITS, Viewpoint};
pub(crate) use workers::{MakeTile, TileRequest};
use workers::{TileOutcome, Workers};

/// Samples along a slot's side.
pub(crate) const SLOT_SAMPLES: usize = TILE_INTERVALS + 3;
/// Eight bytes a sample to draw, and two more for the camera to feel the ground.
pub(crate) const TILE_BYTES: usize = 10 * SLOT_SAMPLES * SLOT_SAMPLES;

/// More would make the frame that uploads them late.
const UPLOADS_A_FRAME: usize = 12;
/// A tile is evicted once the camera is this many times farther than where it was first wanted.
const KEEP_WITHIN: f64 = 1.7;
/// A tile is expected to get children if the camera is within so many times their range.
const SPLITS_WITHIN: f64 = 1.15;
/// Requests handed over at once: enough to keep every worker busy through a slow frame.
const QUEUE_LENGTH: usize = 96;

/// The shape of one world's quadtree.
#[derive(Clone, Debug)]
pub(crate) struct Quadtree {
    pub radius_m: f64,
    /// Loaded whole, and never evicted.
    pub simple_levels: RangeInclusive<u8>,
    pub finest_level: u8,
}

impl Quadtree {
    pub fn spacing_m(&self, level: u8) -> f64 {
        self.radius_m * std::f64::consts::FRAC_PI_2 / f64::from(1u32 << level)
    }

    /// Every tile of the simple world, each just before its descendants.
    fn simple_tiles(&self) -> Vec<TileId> {
        let mut pending: Vec<TileId> = TileId::all_at(*self.simple_levels.start()).collect();
        let mut tiles = Vec::new();
        while let Some(id) = pending.pop() {
            tiles.push(id);
            pending.extend(id.children().filter(|child| self.simple_levels.contains(&child.level)));
        }
        tiles
    }
}

/// A tile to copy into its slot of the atlas before the frame is drawn.
pub(crate) struct Upload {
    pub slot: u32,
    pub tile: PackedTile,
}

/// What streaming has done for one world. Tiles are those below the simple world, unless named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Counts {
    pub resident: usize,
    /// Wanted by the view, at any level, and not here yet.
    pub queued: usize,
    pub made: usize,
    pub cancelled: usize,
    pub evicted: usize,
    /// Their worker panicked; their parents are drawn instead.
    pub failed: usize,
    pub simple_resident: usize,
    pub simple_total: usize,
    pub bytes: usize,
    pub bytes_peak: usize,
    pub bytes_budget: usize,
    pub patches: usize,
    /// The finest level on screen.
    pub deepest_level: u8,
}

/// Streams one world at a time.
pub(crate) struct Streamer {
    tree: Quadtree,
    cache: Cache,
    /// Each world has its own, so no tile of an earlier one can arrive as new.
    workers: Workers,
    /// The simple world's tiles that are still to come, which the workers make when idle.
    backlog: Vec<TileId>,
    /// Above 1 while the view must be blurred to fit the budget.
    lod_bias: f64,
    uploads: Vec<Upload>,
    patches: Vec<DrawnPatch>,
    counts: Counts,
    changing: bool,
    shows_two_worlds: bool,
}

impl Streamer {
    /// `roots` are the six tiles of the coarsest level.
    pub fn new(
        tree: Quadtree,
        roots: Vec<PackedTile>,
        budget_bytes: usize,
        threads: usize,
        make: MakeTile,
        waker: Waker,
    ) -> Self {
        let mut streamer = Self {
            cache: Cache::new(budget_bytes / TILE_BYTES),
            workers: Workers::start(threads, make, waker),
            counts: Counts { bytes_budget: budget_bytes, ..Counts::default() },
            tree,
            backlog: Vec::new(),
            lod_bias: 1.0,
            uploads: Vec::new(),
            patches: Vec::new(),
            changing: true,
            shows_two_worlds: false,
        };
        streamer.start_from(roots, &|_| true);
        streamer
    }

    /// Moves on to another world, in the same atlas. Only the tiles that have changed are made again.
    pub fn change_world(
        &mut self,
        tree: Quadtree,
        roots: Vec<PackedTile>,
        make: MakeTile,
        has_changed: &dyn Fn(TileId) -> bool,
    ) {
        self.tree = tree;
        self.workers = self.workers.successors(make);
        self.start_from(roots, has_changed);
    }

    fn start_from(&mut self, roots: Vec<PackedTile>, has_changed: &dyn Fn(TileId) -> bool) {
        self.backlog = self.tree.simple_tiles();
        self.counts.simple_total = self.backlog.len();
        self.changing = true;
        self.cache.renew(&self.tree, self.backlog.len(), has_changed);
        for root in roots {
            if self.cache.lacks(root.id) {
                self.admit(root);
            }
        }
    }

    /// Leaves the parts of the simple world that the camera never sees unmade.
    pub fn skip_backlog(&mut self) {
        self.backlog.clear();
    }

    /// `elapsed_s` advances the fades; infinity completes them.
    pub fn update(&mut self, viewpoint: &Viewpoint, elapsed_s: f32) {
        let uploads_before = self.uploads.len();
        for _ in 0..UPLOADS_A_FRAME {
            // Without a spare slot a tile would replace its stale one at a jump, so it waits.
            match self.cache.has_spare_slot().then(|| self.workers.finished()).flatten() {
                Some(TileOutcome::Made(tile)) => self.admit(tile),
                Some(TileOutcome::Panicked(id)) => self.cache.give_up(id),
                None => break,
            }
        }
        let arriving = self.uploads.len() - uploads_before == UPLOADS_A_FRAME;

        let viewpoint = viewpoint.blurred(self.lod_bias);
        self.cache.begin_frame(elapsed_s);
        let selection = Selection::new(&self.tree, &viewpoint, &mut self.cache);
        self.counts.evicted += self.cache.evict_where(|id, heights| {
            let distance_m = viewpoint.distance_to_tile_m(&self.tree, id, heights);
            distance_m > KEEP_WITHIN * viewpoint.range_m(&self.tree, id.level)
        });
        let rebalanced = self.fit_budget(selection.lacking.len());
        self.request(&viewpoint, selection.lacking);
        self.changing = arriving || rebalanced || selection.fading;
        self.shows_two_worlds = selection.shows_two_worlds;
        self.patches = selection.patches;
    }

    fn admit(&mut self, tile: PackedTile) {
        let streamed = !self.tree.simple_levels.contains(&tile.id.level);
        if streamed && self.cache.room() == 0 && self.cache.get(tile.id).is_none() {
            self.counts.evicted += usize::from(self.cache.evict_stalest());
        }
        match self.cache.insert(&tile) {
            Some(slot) => {
                self.counts.made += usize::from(streamed);
                self.uploads.push(Upload { slot, tile });
            }
            None => self.counts.cancelled += 1,
        }
        self.counts.bytes_peak = self.counts.bytes_peak.max(self.cache.streamed() * TILE_BYTES);
    }

    /// Blurs the whole view a little rather than starve the ground nearest the camera.
    fn fit_budget(&mut self, lacking: usize) -> bool {
        let in_use = self.cache.in_use();
        let capacity = self.cache.capacity();
        let step = if lacking > 0 && in_use * 20 >= capacity * 19 {
            1.04
        } else if (in_use + lacking) * 10 < capacity * 7 {
            1.0 / 1.02
        } else {
            1.0
        };
        let before = self.lod_bias;
        self.lod_bias = (before * step).clamp(1.0, 4.0);
        self.lod_bias != before
    }

    fn request(&mut self, viewpoint: &Viewpoint, mut wanted: Vec<TileId>) {
        let mut room = self.cache.capacity().saturating_sub(self.cache.in_use());
        let simple = &self.tree.simple_levels;
        wanted.retain(|id| {
            let has_slot = simple.contains(&id.level) || self.cache.get(*id).is_some();
            has_slot || room.checked_sub(1).map(|left| room = left).is_some()
        });
        self.counts.queued = wanted.len();
        wanted.truncate(QUEUE_LENGTH);
        self.backlog.retain(|&id| self.cache.lacks(id));
        let spare = self.backlog.iter().filter(|id| !wanted.contains(id));
        let spare: Vec<TileId> = spare.take(QUEUE_LENGTH - wanted.len()).copied().collect();
        wanted.extend(spare);
        let request = |id: TileId| {
            let parent = (id.level > *simple.start()).then(|| self.cache.get(id.parent()));
            let expects_children = parent.flatten().is_some_and(|parent| {
                viewpoint.distance_to_tile_m(&self.tree, id, &parent.heights)
                    < SPLITS_WITHIN * viewpoint.range_m(&self.tree, id.level + 1)
            });
            TileRequest { id, expects_children }
        };
        let wanted = wanted.into_iter().map(request).collect();
        let dropped = self.workers.replace_queue(wanted, self.counts.queued > 0);
        self.counts.cancelled += dropped.iter().filter(|id| !simple.contains(&id.level)).count();
    }

    /// Slots that the atlas needs.
    pub fn slot_count(&self) -> u32 {
        self.cache.slot_count()
    }

    /// What to draw, roughly nearest first.
    pub fn patches(&self) -> &[DrawnPatch] {
        &self.patches
    }

    /// Every tile that may be drawn.
    pub fn sources(&self) -> impl Iterator<Item = AtlasTile> + '_ {
        self.cache.sources()
    }

    pub fn take_uploads(&mut self) -> Vec<Upload> {
        std::mem::take(&mut self.uploads)
    }

    /// Whether the next update will differ even if the camera is still and no tile is finished.
    pub fn is_changing(&self) -> bool {
        self.changing
    }

    /// Whether the view has all the detail that it will get.
    pub fn is_settled(&self) -> bool {
        !self.changing && self.counts.queued == 0
    }

    /// Whether some of the view is still that of an earlier world, and waits for its tiles.
    pub fn is_catching_up(&self) -> bool {
        self.shows_two_worlds && self.counts.queued > 0
    }

    /// Blocks until a worker has finished a tile, or for a moment at most.
    pub fn wait_for_tile(&self) {
        if !self.changing {
            self.workers.wait();
        }
    }

    /// The height of the surface as it is drawn now; where only the simple world has loaded, a
    /// little more.
    pub fn surface_m(&self, direction: DVec3) -> f64 {
        f64::from(self.cache.surface_m(direction))
    }

    pub fn counts(&self) -> Counts {
        Counts {
            resident: self.cache.streamed(),
            failed: self.cache.failures(),
            simple_resident: self.cache.simple(),
            bytes: self.cache.streamed() * TILE_BYTES,
            patches: self.patches.len(),
            deepest_level: self.patches.iter().map(|p| p.fine.id.level).max().unwrap_or(0),
            ..self.counts
        }
    }
}
