//! Reads the ground under a frame's pixels, a band of rows at a time, so that memory stays bounded
//! and each tile is made about once.

use std::f64::consts::{FRAC_PI_2, PI};
use std::ops::Range;

use glam::{DVec2, DVec3, IVec2, Vec2};
use rayon::prelude::*;

use super::frame::Frame;
use crate::base::memory;
use crate::detail::Ground;
use crate::query::Reader;
use crate::sphere::{TILE_INTERVALS, TileId};
use crate::{Detail, Error, LatLon, Progress, Result, World};

pub(super) const BAND_ROWS: u32 = 1024;
const BLOCK_SIDE: u32 = 512;
/// A block covers no more than about this many samples each way, so that its tiles fit the cache.
const BLOCK_SAMPLES: f64 = 1024.0;
/// Beyond its band, an export needs this for a block and the cache of tiles.
const WORKING_BYTES: u64 = 256 << 20;

/// Any export may make this many tiles: enough for a whole large world's regional maps.
const FREE_TILES: f64 = 8000.0;
/// Beyond those, it may make this many samples for each pixel that it writes.
const SAMPLES_PER_PIXEL: f64 = 8.0;

pub(super) struct Raster<'a> {
    pub reader: Reader<'a>,
    pub frame: Frame,
    progress: &'a Progress,
}

/// The ground under a rectangle of pixels, and under an apron around it.
pub(super) struct Block<'a> {
    pub raster: &'a Raster<'a>,
    /// The frame's pixel that is first here.
    first: IVec2,
    /// Pixels in a row, with the apron.
    pub stride: usize,
    pub places: Vec<DVec3>,
    pub is_on_map: Vec<bool>,
    pub grounds: Vec<Ground>,
}

impl<'a> Raster<'a> {
    /// With no `detail`, it reads the coarsest level at least as fine as a pixel's height.
    pub fn new(
        world: &'a World,
        frame: Frame,
        detail: Option<Detail>,
        progress: &'a Progress,
    ) -> Result<Self> {
        // The allowance keeps rounding from costing a whole level where the two are equal.
        let pixel_m = frame.pixel_arc() * world.grid.radius_m() * 1.000_001;
        let level = detail.map_or(Ok(world.level_at_least(pixel_m)), |d| world.checked_level(d))?;
        let pixels = frame.size.as_dvec2().element_product();
        check_tile_count(world, level, frame.steradians, frame.cap().1, pixels)?;
        let band_pixels = u64::from(frame.size.x) * u64::from(frame.size.y.min(BAND_ROWS));
        memory::reserve(band_pixels * 12 + WORKING_BYTES, "this export")?;
        Ok(Self { reader: Reader::new(world, level), frame, progress })
    }

    pub fn radius_m(&self) -> f64 {
        self.reader.world.grid.radius_m()
    }

    pub fn pixel_m(&self) -> f32 {
        (self.frame.pixel_arc() * self.radius_m()) as f32
    }

    /// The size of the finest thing that the picture shows. Magnified samples keep their own slopes.
    pub fn grain_m(&self) -> f32 {
        self.pixel_m().max(self.reader.spacing_m as f32 * 0.7)
    }

    pub fn bands(&self) -> impl Iterator<Item = Range<u32>> + use<> {
        spans(0..self.frame.size.y, BAND_ROWS)
    }

    /// One value for each pixel of some rows. `shade` gives one for each pixel of a block, with its
    /// apron; blocks wholly off the map get `outside`.
    pub fn band<T: Copy>(
        &self,
        rows: Range<u32>,
        apron: u32,
        outside: T,
        shade: impl Fn(&Block) -> Vec<T>,
    ) -> Result<Vec<T>> {
        let (width, height) = (self.frame.size.x, self.frame.size.y);
        let mut band = vec![outside; width as usize * rows.len()];
        let side = BLOCK_SAMPLES * self.reader.spacing_m / f64::from(self.pixel_m());
        let side = (side as u32).clamp(8, BLOCK_SIDE).next_power_of_two();
        for columns in spans(0..width, side) {
            for block_rows in spans(rows.clone(), side) {
                self.progress.check()?;
                let Some(block) = self.block(&columns, &block_rows, apron) else { continue };
                let values = shade(&block);
                for (y, row) in block_rows.zip(values.chunks(block.stride).skip(apron as usize)) {
                    let start = (y - rows.start) as usize * width as usize + columns.start as usize;
                    band[start..][..columns.len()]
                        .copy_from_slice(&row[apron as usize..][..columns.len()]);
                }
            }
            let rows_done =
                rows.start as f32 + rows.len() as f32 * columns.end as f32 / width as f32;
            self.progress.advance(rows_done / height as f32)?;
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
        let [stride, height] = [columns, rows].map(|span| span.len() + 2 * apron as usize);
        let (places, is_on_map): (Vec<DVec3>, Vec<bool>) = (0..stride * height)
            .into_par_iter()
            .with_min_len(1024)
            .map(|index| self.frame.place_at(centre_of(first, stride, index)))
            .unzip();
        let grounds = is_on_map.contains(&true).then(|| self.reader.sampler.grounds(&places))?;
        Some(Block { raster: self, first, stride, places, is_on_map, grounds })
    }
}

impl Block<'_> {
    /// A value for each pixel, by its index, in parallel.
    pub fn map<T: Send>(&self, value: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        (0..self.places.len()).into_par_iter().with_min_len(1024).map(value).collect()
    }

    /// The pixels left, right, above and below; at the apron's edge, the pixel itself.
    pub fn sides(&self, index: usize) -> [usize; 4] {
        let x = index % self.stride;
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
    pub fn gradient_of(&self, index: usize, height_m: impl Fn(usize) -> f32) -> Vec2 {
        let [left, right, above, below] = self.sides(index);
        let slope = |from: usize, to: usize| {
            let run_m = self.places[from].distance(self.places[to]) * self.raster.radius_m();
            (height_m(to) - height_m(from)) / (run_m as f32).max(1e-3)
        };
        let on_page = Vec2::new(slope(left, right), slope(above, below));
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

    /// The share of a pixel that is on the map.
    pub fn coverage(&self, index: usize) -> f32 {
        let is_on_map = self.is_on_map[index];
        if self.sides(index).iter().all(|&side| self.is_on_map[side] == is_on_map) {
            return u8::from(is_on_map).into();
        }
        let spot = |i: i32| DVec2::new((i % 6).into(), (i / 6).into()) / 6.0 - 2.5 / 6.0;
        let centre = centre_of(self.first, self.stride, index);
        (0..36).filter(|&i| self.raster.frame.place_at(centre + spot(i)).1).count() as f32 / 36.0
    }
}

fn centre_of(first: IVec2, stride: usize, index: usize) -> DVec2 {
    first.as_dvec2() + DVec2::new((index % stride) as f64, (index / stride) as f64) + 0.5
}

pub(super) fn spans(all: Range<u32>, len: u32) -> impl Iterator<Item = Range<u32>> {
    all.clone().step_by(len as usize).map(move |start| start..(start + len).min(all.end))
}

/// Refuses a level far finer than an export can use, over more ground than is quick to make. The
/// ground lies within `reach_arc` of its middle: a sliver has no area, but crosses many tiles.
pub(super) fn check_tile_count(
    world: &World,
    level: u8,
    steradians: f64,
    reach_arc: f64,
    pixels: f64,
) -> Result<()> {
    let per_edge = f64::from(TileId::tiles_per_edge(level));
    let by_area = 6.0 * per_edge * per_edge * steradians / (4.0 * PI);
    let tiles = by_area.max(2.0 * reach_arc * per_edge / FRAC_PI_2);
    let limit = FREE_TILES + pixels * SAMPLES_PER_PIXEL / (TILE_INTERVALS * TILE_INTERVALS) as f64;
    match tiles <= limit {
        true => Ok(()),
        false => Err(Error::TooLarge(format!(
            "at {:.0} m a sample this area needs about {tiles:.0} tiles, and the limit is {limit:.0}; \
             choose smaller bounds or coarser detail",
            world.grid.level_spacing_m(level)
        ))),
    }
}
