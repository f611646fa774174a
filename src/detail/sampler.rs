//! Reads the ground at any place and level: the one truth behind exports, `probe` and the inspector.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2, Vec2};
use rayon::prelude::*;

use super::memo::Memo;
use super::{Cover, RIVER_RANGE, Tile, TileMaker, channel_half_width_m};
use crate::climate::{Ice, LocalClimate, Months};
use crate::hydrology::runoff_seasons;
use crate::sphere::TileId;
use crate::{Water, World};

/// What lies at one place.
#[derive(Clone, Copy, Debug, Default)]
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

impl Ground {
    /// The snow or ice here in a month, where 0 is January.
    pub fn ice(&self, climate: &LocalClimate, month: usize) -> Ice {
        match self.cover.glacier >= 128 && self.water == Water::Dry {
            true => Ice::Glacier,
            false => climate.ice(month, self.water, self.depth_m),
        }
    }

    pub fn is_salt_pan(&self) -> bool {
        self.cover.salt >= 128 && self.water == Water::Dry
    }
}

/// A tile is about 2 MB.
const TILES_KEPT: usize = 64;

/// Shared between threads. It keeps a bounded cache of tiles, so nearby places are best read together.
pub(crate) struct Sampler<'w> {
    world: &'w World,
    level: u8,
    maker: TileMaker<&'w World>,
    tiles: Memo<Tile>,
}

impl<'w> Sampler<'w> {
    pub fn new(world: &'w World, level: u8) -> Self {
        Self { world, level, maker: TileMaker::new(world), tiles: Memo::new(TILES_KEPT) }
    }

    /// For one place at a time, near where `maker` is at work: the two keep one set of ancestors.
    #[cfg(feature = "viewer")]
    pub fn beside(maker: &'w TileMaker, level: u8) -> Self {
        Self { world: maker.world(), level, maker: maker.borrowed(), tiles: Memo::new(3) }
    }

    fn tile(&self, id: TileId) -> Arc<Tile> {
        self.tiles.get(id, || self.maker.tile(id))
    }

    pub fn ground(&self, direction: DVec3) -> Ground {
        let (id, at) = TileId::locate(direction, self.level);
        read(self.world, &self.tile(id), at, direction)
    }

    /// Far faster than one place at a time: it makes each tile once, in parallel.
    pub fn grounds(&self, directions: &[DVec3]) -> Vec<Ground> {
        const TILES_AT_ONCE: usize = 16;
        let located: Vec<(TileId, DVec2)> =
            directions.par_iter().map(|&direction| TileId::locate(direction, self.level)).collect();
        let mut by_tile: HashMap<TileId, Vec<usize>> = HashMap::new();
        let mut start = 0;
        for run in located.chunk_by(|a, b| a.0 == b.0) {
            by_tile.entry(run[0].0).or_default().extend(start..start + run.len());
            start += run.len();
        }
        let mut by_tile: Vec<(TileId, Vec<usize>)> = by_tile.into_iter().collect();
        // Cousins come together, so that their ancestors are still in the cache.
        by_tile.sort_by_key(|(id, _)| (id.face, id.y / 4, id.x / 4, id.y / 2, id.x / 2));

        let mut grounds = vec![Ground::default(); directions.len()];
        for some in by_tile.chunks(TILES_AT_ONCE) {
            let tiles: Vec<Arc<Tile>> = some.par_iter().map(|(id, _)| self.tile(*id)).collect();
            for (tile, (_, places)) in tiles.iter().zip(some) {
                let at =
                    |&index: &usize| read(self.world, tile, located[index].1, directions[index]);
                let found: Vec<Ground> = places.par_iter().with_min_len(2048).map(at).collect();
                places.iter().zip(found).for_each(|(&index, ground)| grounds[index] = ground);
            }
        }
        grounds
    }

    pub fn climate(&self, direction: DVec3, ground: &Ground) -> LocalClimate {
        let world_height_m = self.world.terrain.elevation_m.sample(direction).max(0.0);
        (self.world.climate).at(direction, ground.surface_m, world_height_m)
    }

    /// The river's discharge in each month; zeros off the rivers.
    pub fn monthly_discharge_m3s(&self, direction: DVec3, ground: &Ground) -> Months {
        let cell = river_cell(self.world, direction, ground.discharge_m3s);
        let shares = (cell.and_then(|cell| self.world.hydrology.seasons(cell)))
            .unwrap_or_else(|| runoff_seasons(&self.climate(direction, ground)));
        let mean = (shares.iter().sum::<f32>() / 12.0).max(1e-6);
        shares.map(|share| share / mean * ground.discharge_m3s)
    }
}

/// Reads scattered places at any level from the regional maps down. It gives what a [`Sampler`]
/// does, from tiles so small that a place at the finest level costs a tenth as much.
pub(crate) struct Spotter<'w> {
    maker: TileMaker<&'w World>,
    tiles: Memo<Tile>,
}

impl<'w> Spotter<'w> {
    pub fn new(world: &'w World) -> Self {
        Self { maker: TileMaker::for_spots(world), tiles: Memo::new(TILES_KEPT) }
    }

    pub fn world(&self) -> &World {
        self.maker.world()
    }

    pub fn ground(&self, direction: DVec3, level: u8) -> Ground {
        let (id, at) = TileId::locate_spot(direction, level);
        read(self.world(), &self.tiles.get(id, || self.maker.tile(id)), at, direction)
    }
}

fn read(world: &World, tile: &Tile, at: DVec2, direction: DVec3) -> Ground {
    let corners = Corners::new(tile, at);
    let wettest = corners.greatest(|i| tile.depth_m[i]);
    let mut water = tile.water[wettest];
    let mut elevation_m = corners.mix(|i| tile.ground_m[i]);
    let mut depth_m = corners.mix(|i| tile.depth_m[i]);
    // The world's own level is its cells, not the smoother corners that tiles start from.
    if tile.id.level == world.grid.level() && !(water.is_lake() && depth_m > 0.0) {
        elevation_m = world.terrain.elevation_m.sample(direction);
        if elevation_m <= 0.0 || !water.is_lake() {
            (water, depth_m) = (Water::Sea, -elevation_m);
        }
    }
    let is_wet = depth_m > 0.0 || (water == Water::Sea && elevation_m <= 0.0);
    let surface_m = match water {
        _ if !is_wet => elevation_m,
        Water::Sea => 0.0,
        Water::River => corners.mix(|i| tile.surface_m[i]),
        _ => tile.surface_m[wettest],
    };

    let (river_distance_m, river_discharge_m3s) = nearest_river(world, tile, &corners, direction);
    let half_sample_m = 0.5 * world.grid.level_spacing_m(tile.id.level) as f32;
    if !is_wet {
        let river_m =
            half_sample_m.max(channel_half_width_m(river_discharge_m3s).min(2.0 * half_sample_m));
        let is_river = river_discharge_m3s > 0.0 && river_distance_m < river_m;
        water = if is_river { Water::River } else { Water::Dry };
    }
    // A cell's height is that of its ground, above any gorge that its river has cut.
    let gorge = (tile.id.level == world.grid.level() && water == Water::River)
        .then(|| river_cell(world, direction, river_discharge_m3s));
    let river_m =
        gorge.flatten().map_or(f32::MAX, |cell| world.hydrology.river_height_m[cell].max(0.0));
    let byte = |part: fn(Cover) -> u8| (corners.mix(|i| part(tile.cover[i]).into()) + 0.5) as u8;
    Ground {
        elevation_m: elevation_m.min(surface_m),
        surface_m: surface_m.min(river_m),
        water,
        discharge_m3s: if water == Water::River { river_discharge_m3s } else { 0.0 },
        river_distance_m,
        river_discharge_m3s,
        depth_m,
        cover: Cover {
            watered: byte(|cover| cover.watered),
            sand: byte(|cover| cover.sand),
            salt: byte(|cover| cover.salt),
            glacier: byte(|cover| cover.glacier),
            exposure: byte(|cover| cover.exposure),
        },
    }
}

/// The nearby cell whose flow is likest a river's; none for a local stream.
fn river_cell(world: &World, direction: DVec3, discharge_m3s: f32) -> Option<usize> {
    let mismatch = |&cell: &usize| {
        let ratio = (world.hydrology.discharge_m3s[cell] + 1e-6) / (discharge_m3s + 1e-6);
        ratio.max(1.0 / ratio)
    };
    let here = world.grid.cell_at(direction);
    let nearby = world.grid.neighbours(here).chain([here]).filter(|cell| mismatch(cell) < 8.0);
    nearby.min_by(|a, b| mismatch(a).total_cmp(&mismatch(b)))
}

/// The distance in metres, and the discharge.
fn nearest_river(world: &World, tile: &Tile, corners: &Corners, direction: DVec3) -> (f32, f32) {
    let spacing_m = world.grid.level_spacing_m(tile.id.level) as f32;
    let greatest = corners.greatest(|i| tile.river[i].discharge_m3s);
    if tile.river[greatest].discharge_m3s == 0.0 {
        return (RIVER_RANGE * spacing_m, 0.0);
    }
    let [x, y] = [0, 1].map(|axis| corners.mix(|i| tile.river[i].offset[axis]));
    let [xx, xy, yy] = tile.id.face.shear(direction);
    let rough = corners.mix(|i| tile.river[i].distance) - 0.6;
    let samples = Vec2::new(xx * x + xy * y, yy * y).length().max(rough);
    (samples * spacing_m, tile.river[greatest].discharge_m3s)
}

/// The four samples around a position in a tile, and their bilinear weights.
struct Corners([(usize, f32); 4]);

impl Corners {
    fn new(tile: &Tile, at: DVec2) -> Self {
        let low = at.as_ivec2().min(IVec2::splat(tile.id.intervals() as i32 - 1));
        let share = (at - low.as_dvec2()).as_vec2();
        Self([(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| {
            let weight = |step: i32, share: f32| if step == 1 { share } else { 1.0 - share };
            (tile.index(low.x + dx, low.y + dy), weight(dx, share.x) * weight(dy, share.y))
        }))
    }

    fn mix(&self, value: impl Fn(usize) -> f32) -> f32 {
        self.0.iter().map(|&(index, weight)| value(index) * weight).sum()
    }

    fn greatest(&self, value: impl Fn(usize) -> f32) -> usize {
        let better =
            |best: usize, index: usize| if value(index) > value(best) { index } else { best };
        self.0.iter().map(|corner| corner.0).fold(self.0[0].0, better)
    }
}
