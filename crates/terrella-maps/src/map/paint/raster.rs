//! Reads the ground under a frame's pixels, a band of rows at a time, so that memory stays bounded
//! and each tile is made about once.

use std::f64::consts::{FRAC_PI_2, PI};
use std::ops::Range;

use glam::{DVec2, DVec3, IVec2, UVec2, Vec2};
use rayon::prelude::*;
use terrella_detail::Ground;
use terrella_places::WorldState;
use terrella_places::query::Reader;
use terrella_planet::base::math::at_least;
use terrella_planet::base::memory;
use terrella_planet::base::simd::BATCH;
use terrella_planet::sphere::{TILE_INTERVALS, TileId};
use terrella_planet::{Detail, Error, LatLon, Progress, Result};

use crate::map::frame::MapFrame;

pub const BAND_ROWS: u32 = 1024;
/// A block is so many times as wide as its apron, between these many pixels.
const BLOCK_APRONS: u32 = 16;
const BLOCK_SIDE: [u32; 2] = [256, 512];
const ROWS_A_TASK: usize = 4;
/// At a pole, neighbours are in one place.
const LEAST_RUN_M: f32 = 1e-3;
/// A block covers no more than about this many samples each way, so that its tiles fit the cache.
const BLOCK_SAMPLES: f64 = 1024.0;
/// Beyond its band, an export needs this for a block and the cache of tiles.
const WORKING_BYTES: u64 = 256 << 20;

/// Under pixels this fine a further level adds no valleys, and costs four times as much. So there
/// samples may be this much wider than pixels.
const SLACK_PIXEL_M: f64 = 10.0;
const LOCAL_SLACK: f64 = 1.3;

/// Any export may make this many tiles: enough for a whole large world's regional maps.
const FREE_TILES: f64 = 8000.0;
/// Beyond those, it may make this many samples for each pixel that it writes.
const SAMPLES_PER_PIXEL: f64 = 8.0;

pub struct MapRaster<'a> {
    pub reader: Reader,
    pub frame: MapFrame,
    pixel_m: f32,
    progress: &'a Progress,
}

/// The ground under a rectangle of pixels, and under an apron around it.
pub struct Block<'a> {
    pub raster: &'a MapRaster<'a>,
    /// The frame's pixel that is first here.
    pub first: IVec2,
    /// Pixels in a row, with the apron.
    pub stride: usize,
    pub places: Vec<DVec3>,
    pub is_on_map: Vec<bool>,
    pub grounds: Vec<Ground>,
}

/// A place within one of a block's pixels, which is not at the apron's edge.
#[derive(Clone, Copy)]
pub struct Subpixel {
    pub index: usize,
    /// From the pixel's centre.
    pub offset_px: Vec2,
}

impl Subpixel {
    pub fn centre_of(index: usize) -> Self {
        Self { index, offset_px: Vec2::ZERO }
    }
}

impl<'a> MapRaster<'a> {
    /// With no `detail`, it reads the coarsest level that is about as fine as a pixel's height.
    pub fn new(
        world: &'a WorldState,
        frame: MapFrame,
        detail: Option<Detail>,
        progress: &'a Progress,
    ) -> Result<Self> {
        // The allowance keeps rounding from costing a whole level where the two are equal.
        let pixel_m = frame.pixel_arc() * world.grid.radius_m() * 1.000_001;
        let spacing_m = if pixel_m < SLACK_PIXEL_M { LOCAL_SLACK * pixel_m } else { pixel_m };
        let level =
            detail.map_or(Ok(world.level_at_least(spacing_m)), |d| world.checked_level(d))?;
        let pixels = frame.size.as_dvec2().element_product();
        check_tile_count(world, level, frame.steradians, frame.cap().1, pixels)?;
        let band_pixels = u64::from(frame.size.x) * u64::from(frame.size.y.min(BAND_ROWS));
        memory::reserve(band_pixels * 12 + WORKING_BYTES, "this export")?;
        let pixel_m = (frame.pixel_arc() * world.grid.radius_m()) as f32;
        Ok(Self { reader: Reader::new(world, level), frame, pixel_m, progress })
    }

    pub fn radius_m(&self) -> f64 {
        self.reader.world.grid.radius_m()
    }

    #[inline]
    pub fn pixel_m(&self) -> f32 {
        self.pixel_m
    }

    /// The size of the finest thing that the picture shows. Magnified samples keep their own slopes.
    #[inline]
    pub fn grain_m(&self) -> f32 {
        self.pixel_m().max(self.reader.spacing_m as f32 * 0.7)
    }

    pub fn bands(&self) -> impl Iterator<Item = Range<u32>> + use<> {
        spans(0..self.frame.size.y, BAND_ROWS)
    }

    /// One value for each pixel of some rows. `shade` gives one for each pixel of a block, with its
    /// apron; blocks wholly off the map get `outside`.
    pub fn band<T: Copy + Send>(
        &self,
        rows: Range<u32>,
        apron: u32,
        outside: T,
        shade: impl Fn(&Block) -> Vec<T> + Sync,
    ) -> Result<Vec<T>> {
        let (width, height) = (self.frame.size.x, self.frame.size.y);
        let mut band = vec![outside; width as usize * rows.len()];
        let side = BLOCK_SAMPLES * self.reader.spacing_m / f64::from(self.pixel_m());
        let widest = (BLOCK_APRONS * apron).clamp(BLOCK_SIDE[0], BLOCK_SIDE[1]);
        let side = (side as u32).clamp(8, widest).next_power_of_two();
        let rectangles = spans(0..width, side)
            .flat_map(|columns| spans(rows.clone(), side).map(move |rows| (columns.clone(), rows)));
        let mut rectangles: Vec<(Range<u32>, Range<u32>)> = rectangles.collect();
        // To and fro, so that a band starts among the tiles that the last one left in the cache.
        if rows.start / BAND_ROWS % 2 == 1 {
            rectangles.reverse();
        }
        let read = |index: usize| {
            rectangles.get(index).and_then(|(columns, rows)| self.block(columns, rows, apron))
        };
        let mut next = read(0);
        for (index, (columns, block_rows)) in rectangles.iter().enumerate() {
            self.progress.check()?;
            let block = next.take();
            let copy_out = |block: Block| {
                let values = shade(&block);
                let inner = values.chunks(block.stride).skip(apron as usize);
                for (y, row) in block_rows.clone().zip(inner) {
                    let start = (y - rows.start) as usize * width as usize + columns.start as usize;
                    band[start..][..columns.len()]
                        .copy_from_slice(&row[apron as usize..][..columns.len()]);
                }
            };
            // A block's few tiles would leave threads idle, so the last is shaded meanwhile.
            (next, _) = rayon::join(|| read(index + 1), || block.map(copy_out));
            let rows_done = rows.len() as f32 * (index + 1) as f32 / rectangles.len() as f32;
            self.progress.advance((rows.start as f32 + rows_done) / height as f32)?;
        }
        Ok(band)
    }

    /// A band of numbers, each from one place alone. Off the map they are NaN.
    pub fn values(
        &self,
        rows: Range<u32>,
        value: impl Fn(DVec3, &Ground) -> f32 + Sync,
    ) -> Result<Vec<f32>> {
        self.band(rows, 0, f32::NAN, |block| {
            block.map(|i| {
                if block.is_on_map[i] {
                    value(block.places[i], &block.grounds[i])
                } else {
                    f32::NAN
                }
            })
        })
    }

    fn block(&self, columns: &Range<u32>, rows: &Range<u32>, apron: u32) -> Option<Block<'_>> {
        let first = IVec2::new(columns.start as i32, rows.start as i32) - apron as i32;
        let size = UVec2::new(columns.len() as u32, rows.len() as u32) + 2 * apron;
        let stride = size.x as usize;
        let (places, is_on_map) = self.frame.places(first, size);
        let grounds = is_on_map.contains(&true).then(|| self.reader.sampler.grounds(&places))?;
        Some(Block { raster: self, first, stride, places, is_on_map, grounds })
    }
}

impl Block<'_> {
    /// A value for each pixel, by its index, in parallel.
    pub fn map<T: Send>(&self, value: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        (0..self.places.len()).into_par_iter().with_min_len(1024).map(value).collect()
    }

    /// Fills each row in parallel, given the index of its first pixel, but leaves a margin blank.
    pub fn rows_within<T: Copy + Default + Send>(
        &self,
        margin: u32,
        fill: impl Fn(usize, &mut [T]) + Sync,
    ) -> Vec<T> {
        let mut values = vec![T::default(); self.places.len()];
        let margin = margin as usize;
        let inner = &mut values[margin * self.stride..self.places.len() - margin * self.stride];
        let rows = inner.par_chunks_mut(self.stride).enumerate().with_min_len(ROWS_A_TASK);
        rows.for_each(|(y, row)| {
            fill((y + margin) * self.stride + margin, &mut row[margin..self.stride - margin]);
        });
        values
    }

    /// [`Self::sides`] of a pixel that is not at the apron's edge.
    #[inline(always)]
    pub fn inner_sides(&self, index: usize) -> [usize; 4] {
        [index - 1, index + 1, index - self.stride, index + self.stride]
    }

    /// The neighbours that a spot lies toward, and its shares of the way to them.
    #[inline(always)]
    pub fn toward(&self, Subpixel { index, offset_px }: Subpixel) -> [(usize, f32); 2] {
        let [left, right, above, below] = self.inner_sides(index);
        [
            (if offset_px.x > 0.0 { right } else { left }, offset_px.x.abs()),
            (if offset_px.y > 0.0 { below } else { above }, offset_px.y.abs()),
        ]
    }

    /// A spot's place, and its pixel's ground at the height that it has there.
    #[inline(always)]
    pub fn at(&self, spot: Subpixel) -> (DVec3, Ground) {
        let centre = self.places[spot.index];
        let here = &self.grounds[spot.index];
        let mut place = centre;
        let mut ground = *here;
        if spot.offset_px != Vec2::ZERO {
            for (side, share) in self.toward(spot) {
                place += (self.places[side] - centre) * f64::from(share);
                ground.surface_m += (self.grounds[side].surface_m - here.surface_m) * share;
            }
        }
        (place, ground)
    }

    /// The pixels left, right, above and below; at the apron's edge, the pixel itself.
    #[inline]
    pub fn sides(&self, index: usize) -> [usize; 4] {
        let x = (index as u32 % self.stride as u32) as usize;
        [
            index - usize::from(x > 0),
            index + usize::from(x + 1 < self.stride),
            index.checked_sub(self.stride).unwrap_or(index),
            Some(index + self.stride).filter(|&below| below < self.places.len()).unwrap_or(index),
        ]
    }

    /// The surface's rise over run.
    pub fn gradient(&self, index: usize) -> Vec2 {
        self.gradient_of(index, |pixel| self.grounds[pixel].surface_m)
    }

    /// Rise over run, to the right and downward. On a cube's faces, which must be lit alike to join,
    /// it is to the east and the south.
    #[inline]
    pub fn gradient_of(&self, index: usize, height_m: impl Fn(usize) -> f32) -> Vec2 {
        let [left, right, above, below] = self.sides(index);
        let places = &self.places;
        let arcs =
            DVec2::new(places[left].distance(places[right]), places[above].distance(places[below]));
        let rises_m =
            Vec2::new(height_m(right) - height_m(left), height_m(below) - height_m(above));
        let on_page =
            rises_m / (arcs * self.raster.radius_m()).as_vec2().max(Vec2::splat(LEAST_RUN_M));
        if !self.raster.frame.is_cube_face() {
            return on_page;
        }
        let along =
            |from: usize, to: usize| (self.places[to] - self.places[from]).normalize_or_zero();
        let uphill =
            along(left, right) * f64::from(on_page.x) + along(above, below) * f64::from(on_page.y);
        let (east, north) = LatLon::of(self.places[index]).east_north();
        DVec2::new(uphill.dot(east), -uphill.dot(north)).as_vec2()
    }

    /// Rise over run to the right, and then downward, for a batch of pixels with all their neighbours.
    #[inline(always)]
    pub fn page_gradients(&self, first: usize, heights_m: &[f32]) -> [[f32; BATCH]; 2] {
        let radius_m = self.raster.radius_m() as f32;
        let mut gradients = [[0.0; BATCH]; 2];
        for (slopes, step) in gradients.iter_mut().zip([1, self.stride]) {
            let from = &self.places[first - step..][..BATCH];
            let to = &self.places[first + step..][..BATCH];
            let from_m = &heights_m[first - step..][..BATCH];
            let to_m = &heights_m[first + step..][..BATCH];
            for i in 0..BATCH {
                let run_m = (from[i].distance_squared(to[i]) as f32).sqrt() * radius_m;
                slopes[i] = (to_m[i] - from_m[i]) / at_least(run_m, LEAST_RUN_M);
            }
        }
        gradients
    }

    /// The share of a pixel that is on the map.
    #[inline]
    pub fn coverage(&self, index: usize, sides: [usize; 4]) -> f32 {
        let is_on_map = self.is_on_map[index];
        if sides.iter().all(|&side| self.is_on_map[side] == is_on_map) {
            u8::from(is_on_map).into()
        } else {
            self.coverage_at_edge(index)
        }
    }

    #[cold]
    fn coverage_at_edge(&self, index: usize) -> f32 {
        let spot = |i: i32| DVec2::new((i % 6).into(), (i / 6).into()) / 6.0 - 2.5 / 6.0;
        let centre = centre_of(self.first, self.stride, index);
        (0..36).filter(|&i| self.raster.frame.place_at(centre + spot(i)).1).count() as f32 / 36.0
    }
}

fn centre_of(first: IVec2, stride: usize, index: usize) -> DVec2 {
    first.as_dvec2() + DVec2::new((index % stride) as f64, (index / stride) as f64) + 0.5
}

pub fn spans(all: Range<u32>, len: u32) -> impl Iterator<Item = Range<u32>> {
    all.clone().step_by(len as usize).map(move |start| start..(start + len).min(all.end))
}

/// Refuses a level far finer than an export can use, over more ground than is quick to make. The
/// ground lies within `reach_arc` of its middle: a sliver has no area, but crosses many tiles.
pub fn check_tile_count(
    world: &WorldState,
    level: u8,
    steradians: f64,
    reach_arc: f64,
    pixels: f64,
) -> Result<()> {
    let per_edge = f64::from(TileId::tiles_per_edge(level));
    let by_area = 6.0 * per_edge * per_edge * steradians / (4.0 * PI);
    let tiles = by_area.max(2.0 * reach_arc * per_edge / FRAC_PI_2);
    let limit = FREE_TILES + pixels * SAMPLES_PER_PIXEL / (TILE_INTERVALS * TILE_INTERVALS) as f64;
    if tiles <= limit {
        Ok(())
    } else {
        Err(Error::TooLarge(format!(
            "at {:.0} m a sample this area needs about {tiles:.0} tiles, and the limit is {limit:.0}; \
             choose smaller bounds or coarser detail",
            world.grid.level_spacing_m(level)
        )))
    }
}
