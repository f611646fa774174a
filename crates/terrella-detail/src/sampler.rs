//! Reads the ground at any place and level: the one truth behind exports, `probe` and the inspector.

use super::ground::Corners;
use super::ground::Ground;
use super::ground::read;
use super::ground::river_cell;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use rayon::prelude::*;
use terrella_planet::base::simd::{BATCH, apply, vectorised};
use terrella_planet::climate::{LocalClimate, Months};
use terrella_planet::hydrology::runoff_seasons;
use terrella_planet::sphere::{TileId, locate_batch};
use terrella_planet::{Planet, Water};

use super::memo::TileCache;
use super::{Cover, DetailTile, RIVER_RANGE, TileMaker};

/// A tile is about 2 MB, and one of plain sea an eighth of that.
const TILES_KEPT: usize = 56;
const SEA_TILES_A_TILE: usize = 8;
const TILES_AT_ONCE: usize = 16;
const PLACES_A_TASK: usize = 4096;
const RUNS_A_TASK: usize = 16;
/// Plain sea is deeper than this, has no river near, and has this cover.
const PLAIN_SEA_M: f32 = 1.0;
const PLAIN_SEA_COVER: Cover =
    Cover { watered: 0, sand: 0, salt: 0, glacier: 0, exposure: 128, forest: 0, grass: 0, rock: 0 };

/// Shared between threads. It keeps a bounded cache of tiles, so nearby places are best read together.
pub struct Sampler {
    pub(super) level: u8,
    maker: TileMaker,
    tiles: TileCache<KeptTile>,
}

/// Most of a planet is plain sea, of which the bed's height says everything.
struct KeptTile {
    pub(super) tile: DetailTile,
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
    pub(super) fn read(&self, planet: &Planet, at: DVec2, direction: &DVec3) -> Ground {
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
