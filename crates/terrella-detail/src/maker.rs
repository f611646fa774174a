//! Makes tiles from their ancestors.

use crate::drawn::{self, BaseTiles};
use crate::rivers::{RiverReach, least_drawn_m3s};
use std::sync::Arc;

use terrella_planet::Planet;
use terrella_planet::sphere::TileId;

use super::finish::finish;
use super::forms::{lower_streams, may_feed_glaciers};
use super::memo::TileCache;
use super::refine::{LevelContext, PaddedTile};
use super::sheet::{APRON, LEAF_APRON, NARROW_APRON};
use super::tile::DetailTile;

/// A window on land is about 5 MB.
const WINDOWS_KEPT: usize = 18;
/// In small windows: without whole ones, and with them.
const SPOT_WINDOWS_KEPT: [usize; 2] = [80, 280];
const SMALL_WINDOWS_A_WINDOW: usize = 10;

/// Makes one world's tiles, on any number of threads at once. It keeps a bounded cache of recent
/// ancestors, which saves time and never changes a result. Clones share it.
#[derive(Clone)]
pub struct TileMaker {
    planet: Arc<Planet>,
    windows: Arc<TileCache<PaddedTile>>,
    /// Down to this level, the forebears of a small tile are whole ones.
    whole_to: u8,
    /// No tile is made below this level, so its windows are not worth keeping.
    last_level: u8,
}

impl TileMaker {
    pub fn new(planet: &Planet) -> Self {
        let last_level = planet.finest_level();
        Self::down_to(planet, last_level)
    }

    pub(super) fn down_to(planet: &Planet, last_level: u8) -> Self {
        let planet = Arc::new(planet.clone());
        Self { planet, windows: Arc::new(TileCache::new(WINDOWS_KEPT)), whole_to: 0, last_level }
    }

    /// For the small tiles of [`TileId::locate_spot`], of which it can keep more.
    pub(super) fn for_spots(planet: &Planet, whole_to: u8) -> Self {
        let weight =
            |window: &PaddedTile| if window.id.is_whole() { SMALL_WINDOWS_A_WINDOW } else { 1 };
        let windows = TileCache::weighing(SPOT_WINDOWS_KEPT[usize::from(whole_to > 0)], weight);
        Self { windows: Arc::new(windows), whole_to, ..Self::new(planet) }
    }

    pub fn planet(&self) -> &Planet {
        &self.planet
    }

    /// A maker for a planet with the same cells as this one's, which shares its cache.
    pub fn for_same_cells(&self, planet: &Planet) -> Self {
        debug_assert!(planet.has_same_cells(&self.planet));
        Self { planet: Arc::new(planet.clone()), ..self.clone() }
    }

    /// Frees the cache, for a maker that has nothing to do.
    pub fn forget_ancestors(&self) {
        self.windows.clear();
    }

    /// The level is from the world's own to [`Planet::finest_level`].
    pub fn tile(&self, id: TileId) -> DetailTile {
        self.tile_for(id, id.level < self.last_level)
    }

    /// The same tile, a fifth sooner. If its children are wanted after all, that work is done again.
    pub fn childless_tile(&self, id: TileId) -> DetailTile {
        self.tile_for(id, false)
    }

    fn tile_for(&self, id: TileId, expects_children: bool) -> DetailTile {
        let mut tile = self.unsculpted_tile(id, expects_children || self.windows.holds(id));
        drawn::lay(self, &mut tile);
        tile
    }

    fn unsculpted_tile(&self, id: TileId, is_kept: bool) -> DetailTile {
        match PaddedTile::needs_parent(&self.planet, id) {
            true if !is_kept => finish(&self.planet, &self.new_window(id, LEAF_APRON)),
            true => finish(&self.planet, &self.window(id)),
            // Few of the simple world's tiles ever get children, so theirs are not prepared for.
            false => finish(&self.planet, &PaddedTile::new(&self.planet, id, None, NARROW_APRON)),
        }
    }

    pub(super) fn window(&self, id: TileId) -> Arc<PaddedTile> {
        self.windows.get(id, || self.new_window(id, APRON))
    }

    fn parent(&self, id: TileId) -> Option<TileId> {
        let parent = PaddedTile::needs_parent(&self.planet, id).then(|| id.parent())?;
        Some(if parent.level <= self.whole_to { parent.whole() } else { parent })
    }

    fn new_window(&self, id: TileId, apron: i32) -> PaddedTile {
        let parent = self.parent(id).map(|parent| self.window(parent));
        // The next tile's cousins will need these, long after its own siblings are done with.
        let ancestors = std::iter::successors(self.parent(id), |&of| self.parent(of));
        ancestors.for_each(|ancestor| self.windows.refresh(ancestor));
        let needs_whole_apron =
            |parent: &PaddedTile| apron < APRON && may_feed_glaciers(&self.planet, parent);
        let apron = if parent.as_deref().is_some_and(needs_whole_apron) { APRON } else { apron };
        PaddedTile::new(&self.planet, id, parent.as_deref(), apron)
    }
}

impl BaseTiles for TileMaker {
    fn planet(&self) -> &Planet {
        &self.planet
    }

    fn base_tile(&self, id: TileId) -> DetailTile {
        finish(&self.planet, &self.window(id))
    }

    fn streams(&self, id: TileId) -> Vec<RiverReach> {
        let least_m3s = least_drawn_m3s(self.planet.grid.level_spacing_m(id.level) as f32);
        let is_own = |reach: &&RiverReach| {
            reach.discharge_m3s >= least_m3s
                && TileId::locate(reach.from.place.direction, id.level).0 == id
        };
        let window = self.window(id);
        // Where a wall or a lake's pan has cut under a tributary, its water is on the ground.
        let grounded = |mut reach: RiverReach| {
            let Some(trunk_m) = reach.trunk_m else { return reach };
            for end in [&mut reach.from, &mut reach.to] {
                end.floor_m =
                    end.floor_m.min(window.ground_m(&end.place).unwrap_or(f32::MAX).max(trunk_m));
            }
            reach
        };
        let mut streams: Vec<RiverReach> =
            window.reaches.iter().filter(is_own).copied().map(grounded).collect();
        lower_streams(&LevelContext::new(&self.planet, id.level), &window.forms, &mut streams);
        streams.extend(window.forms.marginal_streams().filter(is_own));
        streams
    }
}

#[cfg(test)]
mod tests {
    use terrella_planet::Detail;
    use terrella_planet::world::samples::{cold_world, mild_world};

    use super::*;

    #[test]
    fn a_tile_is_the_same_whether_or_not_it_is_to_have_children() {
        for planet in [cold_world(), mild_world()] {
            let mut wet: Vec<usize> = (0..planet.grid.cell_count())
                .filter(|&cell| planet.terrain.elevation_m[cell] > 0.0)
                .collect();
            wet.sort_by(|&a, &b| {
                planet.hydrology.discharge_m3s[b].total_cmp(&planet.hydrology.discharge_m3s[a])
            });
            let whole = TileMaker::new(planet);
            let levels = planet.level_of(Detail::Simple) + 1..planet.finest_level();
            for (level, rank) in levels
                .flat_map(|level| [0, wet.len() / 30, wet.len() / 2].map(|rank| (level, rank)))
            {
                let id = TileId::locate(planet.hydrology.junctions.place(wet[rank]), level).0;
                let leaf = TileMaker::new(planet).childless_tile(id);
                let parent = whole.tile(id);
                assert!(
                    leaf.ground_m == parent.ground_m
                        && leaf.depth_m == parent.depth_m
                        && leaf.cover == parent.cover,
                    "{id:?}"
                );
                assert!(
                    leaf.river.iter().zip(&parent.river).all(|(a, b)| a.distance == b.distance),
                    "{id:?}"
                );
            }
        }
    }
}
