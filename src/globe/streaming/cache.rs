//! Which tile is in which slot of the atlas. A streamed tile is only ever here with its parent.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use glam::DVec3;
use terrella_detail::PackedTile;
use terrella_planet::sphere::{Face, TileId};

use super::heights::Heights;
use super::{AtlasTile, Quadtree};

const FADE_S: f32 = 0.3;
/// Slots for the tiles of an earlier world, while their successors fade in over them.
pub(crate) const SPARE_SLOTS: usize = 24;

pub(super) struct Resident {
    pub source: AtlasTile,
    pub heights: Heights,
    /// Rises from 0 to 1 while the tile is on screen.
    pub fade: f32,
    /// Whether it shows an earlier world, and waits to be made again.
    pub is_stale: bool,
    used_in_frame: u64,
}

pub(super) struct Cache {
    tiles: BTreeMap<TileId, Resident>,
    failed: BTreeSet<TileId>,
    simple_levels: RangeInclusive<u8>,
    /// What each tile that was just made again showed before, and how far that has faded.
    outgoing: BTreeMap<TileId, (AtlasTile, f32)>,
    simple: usize,
    free_slots: BTreeSet<u32>,
    slot_count: u32,
    capacity: usize,
    frame: u64,
    fade_step: f32,
    in_use: usize,
}

impl Cache {
    /// Holds nothing until [`Self::renew`].
    pub fn new(capacity: usize) -> Self {
        Self {
            tiles: BTreeMap::new(),
            failed: BTreeSet::new(),
            simple_levels: 0..=0,
            outgoing: BTreeMap::new(),
            simple: 0,
            free_slots: BTreeSet::new(),
            slot_count: 0,
            capacity,
            frame: 0,
            fade_step: 0.0,
            in_use: 0,
        }
    }

    /// Takes on another world. What is on screen, and the simple world, stay; those that have
    /// changed are stale.
    pub fn renew(
        &mut self,
        tree: &Quadtree,
        simple_total: usize,
        has_changed: &dyn Fn(TileId) -> bool,
    ) {
        let levels = std::mem::replace(&mut self.simple_levels, tree.simple_levels.clone());
        let is_simple = |id: &TileId| tree.simple_levels.contains(&id.level);
        let has_same_roots = levels.start() == tree.simple_levels.start();
        self.tiles.retain(|id, tile| {
            tile.is_stale |= has_changed(*id);
            let is_on_screen = tile.used_in_frame == self.frame && id.level <= tree.finest_level;
            has_same_roots && (is_simple(id) || is_on_screen)
        });
        self.outgoing.clear();
        self.failed.clear();
        self.simple = self.tiles.keys().filter(|id| is_simple(id)).count();
        self.slot_count = self.slot_count.max((simple_total + self.capacity + SPARE_SLOTS) as u32);
        let taken: BTreeSet<u32> = self.tiles.values().map(|tile| tile.source.slot).collect();
        self.free_slots = (0..self.slot_count).filter(|slot| !taken.contains(slot)).collect();
    }

    pub fn begin_frame(&mut self, elapsed_s: f32) {
        self.frame += 1;
        self.in_use = 0;
        self.fade_step = elapsed_s / FADE_S;
        let faded = self.outgoing.extract_if(.., |_, (_, fade)| {
            *fade += self.fade_step;
            *fade >= 1.0
        });
        self.free_slots.extend(faded.map(|(_, (source, _))| source.slot));
    }

    /// Marks a tile as on screen in this frame.
    pub fn touch(&mut self, id: TileId) {
        if let Some(tile) = self.tiles.get_mut(&id).filter(|t| t.used_in_frame != self.frame) {
            tile.used_in_frame = self.frame;
            tile.fade = (tile.fade + self.fade_step).min(1.0);
            self.in_use += usize::from(!self.simple_levels.contains(&id.level));
        }
    }

    pub fn get(&self, id: TileId) -> Option<&Resident> {
        self.tiles.get(&id)
    }

    /// Whether a tile is worth asking for.
    pub fn lacks(&self, id: TileId) -> bool {
        self.tiles.get(&id).is_none_or(|tile| tile.is_stale) && !self.failed.contains(&id)
    }

    /// What a tile is fading in over, and how far it has come.
    pub fn outgoing(&self, id: TileId) -> Option<(AtlasTile, f32)> {
        self.outgoing.get(&id).copied()
    }

    /// Whether one more stale tile could fade out.
    pub fn has_spare_slot(&self) -> bool {
        self.outgoing.len() < SPARE_SLOTS
    }

    pub fn is_fading_out(&self) -> bool {
        !self.outgoing.is_empty()
    }

    pub fn give_up(&mut self, id: TileId) {
        self.failed.insert(id);
    }

    /// The tile's slot; none if there is no room, or if its parent has gone since it was asked for.
    pub fn insert(&mut self, tile: &PackedTile) -> Option<u32> {
        let id = tile.id;
        let simple = self.simple_levels.contains(&tile.id.level);
        let (slot, fade, used_in_frame) = match self.tiles.get(&id) {
            Some(old) if !old.is_stale => return None,
            Some(old) if old.used_in_frame == self.frame && self.has_spare_slot() => {
                let slot = self.free_slots.pop_first()?;
                self.outgoing.insert(id, (old.source, 0.0));
                (slot, old.fade, self.frame)
            }
            Some(unseen) => (unseen.source.slot, unseen.fade, unseen.used_in_frame),
            None if simple || (self.room() > 0 && self.tiles.contains_key(&id.parent())) => {
                let is_root = id.level == *self.simple_levels.start();
                let slot = self.free_slots.pop_first()?;
                self.simple += usize::from(simple);
                (slot, f32::from(is_root), self.frame)
            }
            None => return None,
        };
        let source = AtlasTile { id, slot, heights: tile.heights };
        let heights = Heights::new(tile, !simple);
        self.tiles.insert(id, Resident { source, heights, fade, is_stale: false, used_in_frame });
        Some(slot)
    }

    /// Evicts the tiles that are off screen, childless and `far`, and counts them.
    pub fn evict_where(&mut self, far: impl Fn(TileId, &Heights) -> bool) -> usize {
        let doomed: Vec<TileId> = (self.off_screen().rev())
            .filter(|tile| far(tile.source.id, &tile.heights))
            .map(|tile| tile.source.id)
            .collect();
        doomed.into_iter().filter(|&id| self.evict(id)).count()
    }

    /// Makes room by evicting the tile that has been off screen longest.
    pub fn evict_stalest(&mut self) -> bool {
        let childless = self.off_screen().filter(|tile| self.is_childless(tile.source.id));
        let stalest = childless.min_by_key(|tile| tile.used_in_frame).map(|tile| tile.source.id);
        stalest.is_some_and(|id| self.evict(id))
    }

    /// Streamed tiles that the last frame did not use, coarsest first.
    fn off_screen(&self) -> impl DoubleEndedIterator<Item = &Resident> {
        let first = TileId::new(self.simple_levels.end() + 1, Face(0), 0, 0);
        let streamed = self.tiles.range(first..).map(|(_, tile)| tile);
        streamed.filter(|tile| tile.used_in_frame != self.frame)
    }

    fn is_childless(&self, id: TileId) -> bool {
        id.children().all(|child| !self.tiles.contains_key(&child))
    }

    fn evict(&mut self, id: TileId) -> bool {
        let removed = self.is_childless(id).then(|| self.tiles.remove(&id)).flatten();
        removed.map(|tile| self.free_slots.insert(tile.source.slot)).is_some()
    }

    /// The finest loaded height; while that fades in, the higher of it and what it replaces.
    pub fn surface_m(&self, direction: DVec3) -> f32 {
        let (face, chart) = Face::locate(direction);
        let mut surface_m = 0.0;
        for level in *self.simple_levels.start()..32 {
            let count = TileId::tiles_per_edge(level);
            let at = (chart * f64::from(count)).as_uvec2().min(glam::UVec2::splat(count - 1));
            let id = TileId::new(level, face, at.x, at.y);
            let Some(tile) = self.tiles.get(&id) else { break };
            let here = tile.heights.at_m(chart * f64::from(1u32 << level) - id.origin().as_dvec2());
            surface_m = if tile.fade < 1.0 { here.max(surface_m) } else { here };
        }
        surface_m
    }

    pub fn sources(&self) -> impl Iterator<Item = AtlasTile> + '_ {
        let on_screen = self.tiles.values().filter(|tile| tile.used_in_frame == self.frame);
        on_screen.map(|tile| tile.source)
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn room(&self) -> usize {
        self.capacity.saturating_sub(self.streamed())
    }

    pub fn slot_count(&self) -> u32 {
        self.slot_count
    }

    /// Streamed tiles that this frame uses.
    pub fn in_use(&self) -> usize {
        self.in_use
    }

    pub fn streamed(&self) -> usize {
        self.tiles.len() - self.simple
    }

    pub fn simple(&self) -> usize {
        self.simple
    }

    pub fn failures(&self) -> usize {
        self.failed.len()
    }
}
