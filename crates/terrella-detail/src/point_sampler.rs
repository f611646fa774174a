//! Reads scattered places at any level. It gives what a [`Sampler`](super::Sampler) does, from tiles
//! so small that a place at the finest level costs a tenth as much.

use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2};
use terrella_planet::sphere::TileId;
use terrella_planet::{Detail, Planet};

use super::ground::read;
use super::memo::TileCache;
use super::{DetailTile, Ground, TileMaker};

/// In small tiles: without whole ones and with them, of which each counts as so many.
const TILES_KEPT: [usize; 2] = [256, 768];
const SMALL_TILES_A_TILE: usize = 48;
/// Whole tiles cost less than small ones once the places that are read lie this thickly.
const CROWDED_PLACES_A_TILE: f64 = 1.5;
/// They are worth their memory only where there are this many of them to make.
const FEWEST_WHOLE_TILES: usize = 5;
/// A patch lies this far off the tile's samples, so that none of it is on the edge of a finer tile.
const PATCH_OFFSET: f64 = 0.37;

/// Shared between threads.
pub struct PointSampler<'w> {
    planet: &'w Planet,
    maker: TileMaker,
    tiles: TileCache<DetailTile>,
    /// Down to this level its tiles are whole ones.
    whole_to: u8,
}

/// Reads one level, and is quicker for many places that lie together.
pub struct LevelSampler<'s> {
    point_sampler: &'s PointSampler<'s>,
    level: u8,
    last: Option<Arc<DetailTile>>,
}

impl LevelSampler<'_> {
    pub fn ground(&mut self, direction: DVec3) -> Ground {
        let PointSampler { maker, tiles, whole_to, .. } = self.point_sampler;
        let (id, at) = if self.level <= *whole_to {
            TileId::locate_quickly(direction, self.level)
        } else {
            TileId::locate_spot(direction, self.level)
        };
        self.last.take_if(|tile| tile.id != id);
        let tile = self.last.get_or_insert_with(|| tiles.get(id, || maker.tile(id)));
        read(maker.planet(), tile, at, direction)
    }
}

impl<'w> PointSampler<'w> {
    pub fn new(planet: &'w Planet) -> Self {
        Self::whole_to(planet, 0)
    }

    /// For reading around these places, best in the order of [`Self::turn`].
    pub fn for_places(planet: &'w Planet, places: impl Iterator<Item = DVec3>) -> Self {
        let regional = planet.level_of(Detail::Regional);
        let mut spots: Vec<TileId> = places.map(|at| TileId::locate_spot(at, regional).0).collect();
        spots.sort_unstable_by_key(|spot| (spot.whole(), *spot));
        spots.dedup();
        let tiles = spots.chunk_by(|a, b| a.whole() == b.whole()).count();
        let is_crowded = tiles >= FEWEST_WHOLE_TILES
            && spots.len() as f64 > CROWDED_PLACES_A_TILE * tiles as f64;
        Self::whole_to(planet, if is_crowded { regional } else { 0 })
    }

    fn whole_to(planet: &'w Planet, level: u8) -> Self {
        let weight = |tile: &DetailTile| if tile.id.is_whole() { SMALL_TILES_A_TILE } else { 1 };
        let maker = TileMaker::for_spots(planet, level);
        let tiles = TileCache::weighing(TILES_KEPT[usize::from(level > 0)], weight);
        Self { planet, maker, tiles, whole_to: level }
    }

    /// Places that are taken in this order, along a Morton curve, share their tiles.
    pub fn turn(at: DVec3) -> u64 {
        const BITS: u8 = 16;
        let (id, _) = TileId::locate(at, BITS + 8);
        let pair = |bit: u8| u64::from(id.x >> bit & 1 | (id.y >> bit & 1) << 1) << (2 * bit);
        (0..BITS).map(pair).sum::<u64>() | u64::from(id.face.0) << (2 * BITS)
    }

    pub fn planet(&self) -> &'w Planet {
        self.planet
    }

    pub fn ground(&self, direction: DVec3, level: u8) -> Ground {
        self.cursor(level).ground(direction)
    }

    /// From a whole tile, which is not kept. It starts no other thread.
    pub fn in_one_tile(
        &self,
        places: impl Iterator<Item = DVec3>,
        level: u8,
    ) -> impl Iterator<Item = Ground> {
        let mut tile = None;
        places.map(move |direction| {
            let (id, at) = TileId::locate_quickly(direction, level);
            read(self.planet, tile.get_or_insert_with(|| self.maker.tile(id)), at, direction)
        })
    }

    pub fn cursor(&self, level: u8) -> LevelSampler<'_> {
        LevelSampler { point_sampler: self, level, last: None }
    }

    /// A square of places one sample apart, row by row, that holds `near`. It is shifted to lie in
    /// one small tile, so that it costs no other.
    pub fn patch(near: DVec3, level: u8, side: i32) -> Vec<DVec3> {
        let (id, at) = TileId::locate_spot(near, level);
        let last = IVec2::splat((id.intervals() as i32 - side).max(0));
        let first = (at.as_ivec2() - side / 2).clamp(IVec2::ZERO, last).as_dvec2() + PATCH_OFFSET;
        let step = |index: i32| DVec2::new((index % side).into(), (index / side).into());
        (0..side * side).map(|index| id.direction(first + step(index))).collect()
    }
}
