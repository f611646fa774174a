//! Tiles of terrain, for a program that streams the planet itself.

use std::ops::RangeInclusive;

use glam::DVec2;

use crate::detail::TileMaker;
use crate::sphere::{Face, TileId};
use crate::{Detail, Error, LatLon, Result, Water, World};

/// A tile's place in the quadtree. At `level`, a face of the cube is `2^level` intervals wide; up to
/// level 8 one tile covers it, and each level after that splits a tile in four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileAddress {
    /// 0 to 3 are centred on the equator at 0°, 90°E, 180° and 90°W; 4 and 5 on the north and south
    /// poles.
    pub face: u8,
    pub level: u8,
    pub x: u32,
    pub y: u32,
}

/// A square of samples, row by row. Neighbours hold the same heights on the edge that they share.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    pub address: TileAddress,
    /// Samples along a side: 257 from level 8 on.
    pub side: usize,
    /// The ground, or the bed under water.
    pub elevation_m: Vec<f32>,
    /// The water's surface where there is water, else the ground.
    pub surface_m: Vec<f32>,
    /// Rivers narrower than a sample do not show here.
    pub water: Vec<Water>,
}

/// Makes one world's tiles, on any number of threads at once. Keep it: it remembers recent ancestors.
pub struct Tiles<'w>(TileMaker<&'w World>);

impl World {
    /// A maker of this world's tiles.
    pub fn tiles(&self) -> Tiles<'_> {
        Tiles(TileMaker::new(self))
    }
}

impl Tiles<'_> {
    /// From the world's own cells down to 5 m a sample or finer.
    pub fn levels(&self) -> RangeInclusive<u8> {
        self.0.world().grid.level()..=self.0.world().finest_level()
    }

    /// The tile that holds a place.
    pub fn address_of(&self, place: LatLon, detail: Detail) -> Result<TileAddress> {
        let level = self.0.world().checked_level(detail)?;
        let (TileId { face, x, y, .. }, _) = TileId::locate(place.checked()?.direction(), level);
        Ok(TileAddress { face: face.0, level, x, y })
    }

    /// The same address always gives the same tile.
    pub fn get(&self, address: TileAddress) -> Result<Tile> {
        Error::unless_within("a tile's face", Some(address.face), 0..=5)?;
        Error::unless_within("a tile's level", Some(address.level), self.levels())?;
        let last = TileId::tiles_per_edge(address.level) - 1;
        Error::unless_within("a tile's x and y", Some(address.x.max(address.y)), 0..=last)?;
        let tile = &self.0.tile(address.id());
        let side = tile.id.intervals() + 1;
        let samples =
            || (0..side as i32).flat_map(|y| (0..side as i32).map(move |x| tile.index(x, y)));
        let water = |i: usize| if tile.depth_m[i] > 0.0 { tile.water[i] } else { Water::Dry };
        Ok(Tile {
            address,
            side,
            elevation_m: samples().map(|i| tile.ground_m[i]).collect(),
            surface_m: samples().map(|i| tile.surface_m[i]).collect(),
            water: samples().map(water).collect(),
        })
    }
}

impl TileAddress {
    fn id(self) -> TileId {
        TileId::new(self.level, Face(self.face), self.x, self.y)
    }
}

impl Tile {
    /// Where a sample is.
    pub fn place(&self, column: usize, row: usize) -> LatLon {
        LatLon::of(self.address.id().direction(DVec2::new(column as f64, row as f64)))
    }
}
