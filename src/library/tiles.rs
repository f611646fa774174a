//! Tiles of terrain, for a program that streams the planet itself.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use glam::{DVec2, DVec3};
use terrella_detail::{CoverReader, GroundCover};
use terrella_detail::{Sampler, TileMaker, channel_half_width_m, river_lines};
use terrella_planet::sphere::{Face, TileId};
use terrella_planet::{Detail, Error, LatLon, Progress, Result, Water};

use super::World;

/// A tile's place in the quadtree. At `level`, a face of the cube is `2^level` intervals wide; up to
/// level 8 one tile covers it, and each level after that splits a tile in four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileAddress {
    /// 0 to 3 are centred on the equator at 0°, 90°E, 180° and 90°W; 4 and 5 on the north and south
    /// poles.
    pub face: u8,
    /// One of [`Tiles::levels`].
    pub level: u8,
    /// Its column on the face, from 0.
    pub x: u32,
    /// Its row on the face, from 0.
    pub y: u32,
}

/// A square of samples, row by row. Neighbours hold the same heights on the edge that they share.
///
/// Positions are in metres from the planet's centre: +z is the north pole, +x is 0°N 0°E and +y is
/// 0°N 90°E. Seen from above, columns run to the right and rows upward.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    /// Where it lies.
    pub address: TileAddress,
    /// Samples along a side: 257 from level 8 on.
    pub side: usize,
    /// The ground, or the bed under water.
    pub elevation_m: Vec<f32>,
    /// The water's surface where there is water, else the ground.
    pub surface_m: Vec<f32>,
    /// Rivers narrower than a sample do not show here: see [`Tiles::rivers`].
    pub water: Vec<Water>,
    /// A point near its middle, from which [`Tile::positions_m`] count, so that they fit in `f32`.
    pub origin_m: [f64; 3],
    /// Of the ground, or of the bed under water.
    pub positions_m: Vec<[f32; 3]>,
    /// Of unit length.
    pub normals: Vec<[f32; 3]>,
}

/// A stretch of river between junctions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct River {
    /// Each place with the height of the water's surface there, upstream first.
    pub points: Vec<(LatLon, f32)>,
    /// The annual mean.
    pub discharge_m3s: f32,
    /// Of its channel.
    pub width_m: f32,
}

/// Makes one world's tiles, on any number of threads at once. It owns its world, so it can be sent to
/// them. Keep it: it remembers recent ancestors, and its clones share them.
#[derive(Clone)]
pub struct Tiles<'w> {
    maker: TileMaker,
    lifetime: PhantomData<&'w ()>,
}

impl World {
    /// A maker of this world's tiles.
    pub fn tiles(&self) -> Tiles<'static> {
        Tiles { maker: TileMaker::new(&self.0), lifetime: PhantomData }
    }
}

impl Tiles<'_> {
    /// From the world's own cells down to 5 m a sample or finer.
    pub fn levels(&self) -> RangeInclusive<u8> {
        self.maker.planet().grid.level()..=self.maker.planet().finest_level()
    }

    /// The tile that holds a place.
    pub fn address_of(&self, place: LatLon, detail: Detail) -> Result<TileAddress> {
        let level = self.maker.planet().checked_level(detail)?;
        Ok(TileAddress::of(TileId::locate(place.checked()?.direction(), level).0))
    }

    /// The tiles of the coarsest level, which cover the planet.
    pub fn roots(&self) -> Vec<TileAddress> {
        TileId::all_at(*self.levels().start()).map(TileAddress::of).collect()
    }

    /// The tile one level coarser that holds this one; `None` for a root.
    pub fn parent(&self, address: TileAddress) -> Result<Option<TileAddress>> {
        let id = self.checked(address)?;
        Ok((id.level > *self.levels().start()).then(|| TileAddress::of(id.parent())))
    }

    /// The tiles one level finer that cover this one: four, or one below level 8, or none at the finest.
    pub fn children(&self, address: TileAddress) -> Result<Vec<TileAddress>> {
        let children = self.checked(address)?.children();
        let made = children.filter(|child| self.levels().contains(&child.level));
        Ok(made.map(TileAddress::of).collect())
    }

    /// The same address always gives the same tile.
    pub fn get(&self, address: TileAddress) -> Result<Tile> {
        let tile = &self.maker.tile(self.checked(address)?);
        let radius_m = self.maker.planet().grid.radius_m();
        let side = tile.id.intervals() as i32 + 1;
        let bordered_m: Vec<DVec3> = square(-1..=side)
            .map(|(x, y)| {
                let up = tile.id.direction(DVec2::new(x.into(), y.into()));
                up * (radius_m + f64::from(tile.ground_m[tile.index(x, y)]))
            })
            .collect();
        let origin_m = bordered_m[tile.index(side / 2, side / 2)];
        let normal = |i: usize| {
            let rightward = bordered_m[i + 1] - bordered_m[i - 1];
            let upward = bordered_m[i + tile.stride()] - bordered_m[i - tile.stride()];
            rightward.cross(upward).normalize().as_vec3().into()
        };
        let samples = || square(0..=side - 1).map(|(x, y)| tile.index(x, y));
        let water = |i: usize| if tile.depth_m[i] > 0.0 { tile.water[i] } else { Water::Dry };
        Ok(Tile {
            address,
            side: side as usize,
            elevation_m: samples().map(|i| tile.ground_m[i]).collect(),
            surface_m: samples().map(|i| tile.surface_m[i]).collect(),
            water: samples().map(water).collect(),
            origin_m: origin_m.into(),
            positions_m: samples().map(|i| (bordered_m[i] - origin_m).as_vec3().into()).collect(),
            normals: samples().map(normal).collect(),
        })
    }

    /// What covers each sample of one of this world's tiles, by the rule that the globe and the masks
    /// follow.
    pub fn cover(&self, tile: &Tile) -> Result<Vec<GroundCover>> {
        let id = self.checked(tile.address)?;
        let planet = self.maker.planet();
        let sampler = Sampler::beside(&self.maker, id.level);
        let reader = CoverReader::new(planet, planet.grid.level_spacing_m(id.level) as f32);
        let cover = |((x, y), &normal): ((i32, i32), &[f32; 3])| {
            let place = id.direction(DVec2::new(x.into(), y.into()));
            let rise = glam::Vec3::from(normal).dot(place.as_vec3());
            let slope = (1.0 - rise * rise).max(0.0).sqrt() / rise;
            let ground = sampler.ground(place);
            reader.cover(place, &ground, &sampler.climate(place, &ground), slope)
        };
        Ok(square(0..=id.intervals() as i32).zip(&tile.normals).map(cover).collect())
    }

    /// The rivers and streams that a tile's level shows in it.
    pub fn rivers(&self, address: TileAddress) -> Result<Vec<River>> {
        let tiles = [self.checked(address)?];
        let lines = river_lines(self.maker.planet(), &tiles, &Progress::default())?;
        let rivers = lines.into_iter().map(|line| River {
            points: line.points.iter().map(|&(at, height_m)| (LatLon::of(at), height_m)).collect(),
            discharge_m3s: line.discharge_m3s,
            width_m: 2.0 * channel_half_width_m(line.discharge_m3s),
        });
        Ok(rivers.collect())
    }

    fn checked(&self, address: TileAddress) -> Result<TileId> {
        Error::unless_within("a tile's face", Some(address.face), 0..=5)?;
        Error::unless_within("a tile's level", Some(address.level), self.levels())?;
        let last = TileId::tiles_per_edge(address.level) - 1;
        Error::unless_within("a tile's x and y", Some(address.x.max(address.y)), 0..=last)?;
        Ok(address.id())
    }
}

/// Each column and row, row by row.
fn square(range: RangeInclusive<i32>) -> impl Iterator<Item = (i32, i32)> {
    range.clone().flat_map(move |y| range.clone().map(move |x| (x, y)))
}

impl TileAddress {
    pub(crate) fn of(id: TileId) -> Self {
        Self { face: id.face.0, level: id.level, x: id.x, y: id.y }
    }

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
