//! Reads the ground at any place and level: the one truth behind exports, `probe` and the inspector.

use std::hint::select_unpredictable;
use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2, Vec2};
use rayon::prelude::*;
use terrella_planet::base::simd::{BATCH, apply, vectorised};
use terrella_planet::climate::{Ice, LocalClimate, Months};
use terrella_planet::hydrology::runoff_seasons;
use terrella_planet::sphere::{TileId, locate_batch};
use terrella_planet::{Planet, Water};

use super::memo::TileCache;
use super::{Cover, DetailTile, RIVER_RANGE, TileMaker, channel_half_width_m};

/// What lies at one place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ground {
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
    /// Signed, and continuous across shores: see [`DetailTile::depth_m`](super::Tile::depth_m).
    pub depth_m: f32,
    pub cover: Cover,
}

impl Ground {
    /// The snow or ice here in a month, where 0 is January.
    pub fn ice(&self, climate: &LocalClimate, month: usize) -> Ice {
        if self.cover.glacier >= 128 && self.water == Water::Dry {
            Ice::Glacier
        } else {
            climate.ice(month, self.water, self.depth_m)
        }
    }

    pub fn is_wetland(&self) -> bool {
        self.water == Water::Dry && self.cover.wetland() > 0.5
    }

    pub fn is_salt_pan(&self) -> bool {
        self.cover.salt >= 128 && self.water == Water::Dry
    }
}

/// A tile is about 2 MB, and one of plain sea an eighth of that.
const TILES_KEPT: usize = 56;
const SEA_TILES_A_TILE: usize = 8;
const TILES_AT_ONCE: usize = 16;
const PLACES_A_TASK: usize = 4096;
const RUNS_A_TASK: usize = 16;
/// Plain sea is deeper than this, has no river near, and has this cover.
const PLAIN_SEA_M: f32 = 1.0;
const PLAIN_SEA_COVER: Cover = Cover { watered: 0, sand: 0, salt: 0, glacier: 0, exposure: 128 };

/// Shared between threads. It keeps a bounded cache of tiles, so nearby places are best read together.
pub struct Sampler {
    level: u8,
    maker: TileMaker,
    tiles: TileCache<KeptTile>,
}

/// Most of a planet is plain sea, of which the bed's height says everything.
struct KeptTile {
    tile: DetailTile,
    /// For each sample. Empty if all are plain sea, and then the tile keeps only `ground_m`.
    is_plain_sea: Vec<bool>,
}

impl KeptTile {
    fn new(planet: &Planet, mut tile: DetailTile) -> Self {
        // The world's own level is read from its cells.
        let mut is_plain_sea = vec![tile.id.level != planet.grid.level(); tile.ground_m.len()];
        for (is_plain, (&ground_m, &depth_m)) in
            is_plain_sea.iter_mut().zip(tile.ground_m.iter().zip(&tile.depth_m))
        {
            *is_plain &= (depth_m > PLAIN_SEA_M) & (depth_m == -ground_m);
        }
        for (i, is_plain) in is_plain_sea.iter_mut().enumerate().filter(|(_, is_plain)| **is_plain)
        {
            *is_plain = tile.water[i] == Water::Sea
                && tile.river[i].discharge_m3s == 0.0
                && tile.cover[i] == PLAIN_SEA_COVER;
        }
        if !is_plain_sea.contains(&false) {
            (tile.surface_m, tile.depth_m, tile.water, tile.river, tile.cover) = Default::default();
            is_plain_sea = Vec::new();
        }
        Self { tile, is_plain_sea }
    }

    fn memo(tiles: usize) -> TileCache<Self> {
        let weight = |kept: &Self| if kept.is_plain_sea.is_empty() { 1 } else { SEA_TILES_A_TILE };
        TileCache::weighing(tiles * SEA_TILES_A_TILE, weight)
    }

    #[inline(always)]
    fn read(&self, planet: &Planet, at: DVec2, direction: &DVec3) -> Ground {
        let tile = &self.tile;
        let corners = Corners::new(&self.tile, at);
        if !self.is_plain_sea.is_empty() && corners.of(&self.is_plain_sea).contains(&&false) {
            return read(planet, tile, at, *direction);
        }
        let elevation_m = corners.mix(&tile.ground_m, |&ground_m| ground_m);
        Ground {
            elevation_m,
            water: Water::Sea,
            river_distance_m: RIVER_RANGE * planet.grid.level_spacing_m(tile.id.level) as f32,
            depth_m: -elevation_m,
            cover: PLAIN_SEA_COVER,
            ..Ground::default()
        }
    }
}

impl Sampler {
    pub fn new(planet: &Planet, level: u8) -> Self {
        Self { level, maker: TileMaker::down_to(planet, level), tiles: KeptTile::memo(TILES_KEPT) }
    }

    /// For one place at a time, near where `maker` is at work: the two keep one set of ancestors.
    pub fn beside(maker: &TileMaker, level: u8) -> Self {
        Self { level, maker: maker.clone(), tiles: KeptTile::memo(3) }
    }

    fn tile(&self, id: TileId) -> Arc<KeptTile> {
        self.tiles.get(id, || KeptTile::new(self.maker.planet(), self.maker.tile(id)))
    }

    pub fn ground(&self, direction: DVec3) -> Ground {
        let (id, at) = TileId::locate_quickly(direction, self.level);
        self.tile(id).read(self.maker.planet(), at, &direction)
    }

    /// Far faster than one place at a time: it makes each tile once, in parallel.
    pub fn grounds(&self, directions: &[DVec3]) -> Vec<Ground> {
        let mut charts = vec![DVec2::ZERO; directions.len()];
        let tasks = directions.par_chunks(PLACES_A_TASK).zip(charts.par_chunks_mut(PLACES_A_TASK));
        let tasks: Vec<_> = tasks.map(|(places, charts)| self.locate(places, charts)).collect();

        let mut grounds = vec![Ground::default(); directions.len()];
        let mut runs = Vec::new();
        let mut rest = &mut grounds[..];
        for (id, count) in tasks.into_iter().flatten() {
            let first = directions.len() - rest.len();
            runs.extend(rest.split_off_mut(..count).map(|grounds| (id, first, grounds)));
        }
        // Cousins come together, so that their ancestors are still in the cache.
        runs.sort_by_key(|(id, ..)| (id.face, id.y / 4, id.x / 4, id.y / 2, id.x / 2, id.y, id.x));
        let mut by_tile: Vec<_> = runs.chunk_by_mut(|a, b| a.0 == b.0).collect();
        for some in by_tile.chunks_mut(TILES_AT_ONCE) {
            some.par_iter_mut().with_max_len(1).for_each(|runs| {
                let tile = self.tile(runs[0].0);
                runs.par_iter_mut().with_min_len(RUNS_A_TASK).for_each(|(_, first, grounds)| {
                    read_run(
                        self.maker.planet(),
                        &tile,
                        (&directions[*first..], &charts[*first..]),
                        grounds,
                    );
                });
            });
        }
        grounds
    }

    /// Sets the places' charts. Returns each run of places in one tile, as its length.
    fn locate(&self, directions: &[DVec3], charts: &mut [DVec2]) -> Vec<(TileId, usize)> {
        let mut runs: Vec<(TileId, usize)> = Vec::new();
        for (directions, charts) in directions.chunks(BATCH).zip(charts.chunks_mut(BATCH)) {
            let (faces, found) = locate_batch(directions);
            charts.copy_from_slice(&found[..charts.len()]);
            if let Some((last, count)) = runs.last_mut()
                && faces == [last.face; BATCH]
                && last.holds_all(&found)
            {
                *count += charts.len();
                continue;
            }
            for (&chart, face) in charts.iter().zip(faces) {
                let id = TileId::at(face, chart, self.level);
                match runs.last_mut() {
                    Some((last, count)) if *last == id => *count += 1,
                    _ => runs.push((id, 1)),
                }
            }
        }
        runs
    }

    pub fn climate(&self, direction: DVec3, ground: &Ground) -> LocalClimate {
        let world_height_m = self.maker.planet().terrain.elevation_m.sample(direction).max(0.0);
        (self.maker.planet().climate).at(direction, ground.surface_m, world_height_m)
    }

    /// The river's discharge in each month; zeros off the rivers.
    pub fn monthly_discharge_m3s(&self, direction: DVec3, ground: &Ground) -> Months {
        let cell = river_cell(self.maker.planet(), direction, ground.discharge_m3s);
        let shares = (cell.and_then(|cell| self.maker.planet().hydrology.seasons(cell)))
            .unwrap_or_else(|| runoff_seasons(&self.climate(direction, ground)));
        let mean = (shares.iter().sum::<f32>() / 12.0).max(1e-6);
        shares.map(|share| share / mean * ground.discharge_m3s)
    }
}

#[apply(vectorised)]
fn read_run(
    planet: &Planet,
    kept: &KeptTile,
    (directions, charts): (&[DVec3], &[DVec2]),
    grounds: &mut [Ground],
) {
    for ((ground, direction), &chart) in grounds.iter_mut().zip(directions).zip(charts) {
        *ground = kept.read(planet, kept.tile.id.position_of(chart), direction);
    }
}

#[inline(always)]
pub(super) fn read(planet: &Planet, tile: &DetailTile, at: DVec2, direction: DVec3) -> Ground {
    let corners = Corners::new(tile, at);
    let wettest = corners.greatest(&tile.depth_m, |&depth_m| depth_m);
    let mut water = tile.water[wettest];
    let mut elevation_m = corners.mix(&tile.ground_m, |&ground_m| ground_m);
    let mut depth_m = corners.mix(&tile.depth_m, |&depth_m| depth_m);
    // The world's own level is its cells, not the smoother corners that tiles start from.
    if tile.id.level == planet.grid.level() && !(water.is_lake() && depth_m > 0.0) {
        elevation_m = planet.terrain.elevation_m.sample(direction);
        if elevation_m <= 0.0 || !water.is_lake() {
            water = Water::Sea;
            depth_m = -elevation_m;
        }
    }
    let is_wet = depth_m > 0.0 || (water == Water::Sea && elevation_m <= 0.0);
    let surface_m = match water {
        _ if !is_wet => elevation_m,
        Water::Sea => 0.0,
        Water::River => corners.mix(&tile.surface_m, |&surface_m| surface_m),
        _ => tile.surface_m[wettest],
    };

    let (river_distance_m, river_discharge_m3s) = nearest_river(planet, tile, &corners, direction);
    if !is_wet {
        let half_sample_m = 0.5 * planet.grid.level_spacing_m(tile.id.level) as f32;
        let river_m =
            half_sample_m.max(channel_half_width_m(river_discharge_m3s).min(2.0 * half_sample_m));
        let is_river = river_discharge_m3s > 0.0 && river_distance_m < river_m;
        water = if is_river { Water::River } else { Water::Dry };
    }
    // A cell's height is that of its ground, above any gorge that its river has cut.
    let gorge = (tile.id.level == planet.grid.level() && water == Water::River)
        .then(|| river_cell(planet, direction, river_discharge_m3s));
    let river_m =
        gorge.flatten().map_or(f32::MAX, |cell| planet.hydrology.river_height_m[cell].max(0.0));
    Ground {
        elevation_m: elevation_m.min(surface_m),
        surface_m: surface_m.min(river_m),
        water,
        discharge_m3s: if water == Water::River { river_discharge_m3s } else { 0.0 },
        river_distance_m,
        river_discharge_m3s,
        depth_m,
        cover: corners.cover(&tile.cover),
    }
}

/// The nearby cell whose flow is likest a river's; none for a local stream.
fn river_cell(planet: &Planet, direction: DVec3, discharge_m3s: f32) -> Option<usize> {
    let mismatch = |&cell: &usize| {
        let ratio = (planet.hydrology.discharge_m3s[cell] + 1e-6) / (discharge_m3s + 1e-6);
        ratio.max(1.0 / ratio)
    };
    let here = planet.grid.cell_at(direction);
    let nearby = planet.grid.neighbours(here).chain([here]).filter(|cell| mismatch(cell) < 8.0);
    nearby.min_by(|a, b| mismatch(a).total_cmp(&mismatch(b)))
}

/// The distance in metres, and the discharge.
#[inline(always)]
fn nearest_river(
    planet: &Planet,
    tile: &DetailTile,
    corners: &Corners,
    direction: DVec3,
) -> (f32, f32) {
    let spacing_m = planet.grid.level_spacing_m(tile.id.level) as f32;
    let greatest = corners.greatest(&tile.river, |river| river.discharge_m3s);
    if tile.river[greatest].discharge_m3s == 0.0 {
        return (RIVER_RANGE * spacing_m, 0.0);
    }
    let x = corners.mix(&tile.river, |river| river.offset[0]);
    let y = corners.mix(&tile.river, |river| river.offset[1]);
    let [xx, xy, yy] = tile.id.face.shear(direction);
    let rough = corners.mix(&tile.river, |river| river.distance) - 0.6;
    let samples = Vec2::new(xx * x + xy * y, yy * y).length().max(rough);
    (samples * spacing_m, tile.river[greatest].discharge_m3s)
}

/// The four samples around a position in a tile, and their bilinear weights.
struct Corners {
    first: usize,
    stride: usize,
    weights: [f32; 4],
}

impl Corners {
    #[inline(always)]
    fn new(tile: &DetailTile, at: DVec2) -> Self {
        let low = at.as_ivec2().min(IVec2::splat(tile.id.intervals() as i32 - 1));
        let Vec2 { x, y } = (at - low.as_dvec2()).as_vec2();
        let weights = [(1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y];
        Self { first: tile.index(low.x, low.y), stride: tile.stride(), weights }
    }

    #[inline(always)]
    fn of<'a, T>(&self, samples: &'a [T]) -> [&'a T; 4] {
        let near = &samples[self.first..][..self.stride + 2];
        [&near[0], &near[1], &near[self.stride], &near[self.stride + 1]]
    }

    #[inline(always)]
    fn mix<T>(&self, samples: &[T], value: impl Fn(&T) -> f32) -> f32 {
        let [a, b, c, d] = self.of(samples);
        let weights = self.weights;
        value(a) * weights[0]
            + value(b) * weights[1]
            + value(c) * weights[2]
            + value(d) * weights[3]
    }

    /// The index of the first sample with the greatest value.
    #[inline(always)]
    fn greatest<T>(&self, samples: &[T], value: impl Fn(&T) -> f32) -> usize {
        let [a, b, c, d] = self.of(samples);
        let better = |best: (f32, usize), next: (f32, usize)| {
            select_unpredictable(next.0 > best.0, next, best)
        };
        let south = better((value(a), 0), (value(b), 1));
        let north = better((value(c), self.stride), (value(d), self.stride + 1));
        self.first + better(south, north).1
    }

    #[inline(always)]
    fn cover(&self, covers: &[Cover]) -> Cover {
        let [a, b, c, d] = self.of(covers);
        if a == b && a == c && a == d {
            return *a;
        }
        let byte = |mixed: f32| (mixed + 0.5) as u8;
        Cover {
            watered: byte(self.mix(covers, |cover| cover.watered.into())),
            sand: byte(self.mix(covers, |cover| cover.sand.into())),
            salt: byte(self.mix(covers, |cover| cover.salt.into())),
            glacier: byte(self.mix(covers, |cover| cover.glacier.into())),
            exposure: byte(self.mix(covers, |cover| cover.exposure.into())),
        }
    }
}

#[cfg(test)]
mod tests {
    use terrella_planet::LatLon;
    use terrella_planet::world::samples::mild_world;

    use super::*;

    #[test]
    fn places_read_together_are_as_their_whole_tiles_have_them() {
        let planet = mild_world();
        let place = |i: i32| LatLon::new(f64::from(i / 3001 * 25 - 50), f64::from(i) * 0.12);
        let places: Vec<DVec3> = (0..15_005).map(|i| place(i).direction()).collect();
        for level in [planet.grid.level(), planet.grid.level() + 2] {
            let sampler = Sampler::new(planet, level);
            let tiles = TileCache::new(TILES_KEPT);
            for (&place, together) in places.iter().zip(sampler.grounds(&places)) {
                let (id, at) = TileId::locate_quickly(place, level);
                assert_eq!(
                    together,
                    read(planet, &tiles.get(id, || sampler.maker.tile(id)), at, place)
                );
            }
        }
    }
}
