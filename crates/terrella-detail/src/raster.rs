//! A rectangle of samples, and how it is carried to the next level.

use glam::{DVec2, IVec2, Vec2};
use terrella_planet::base::math::{at_least, lerp};

use super::stamp::{LANES, RasterLanes};
use super::subdivision::{STENCIL, Smooth, SubdivisionRule, diamond_square};

/// Most rasters of most tiles hold one value throughout, and then keep a single row.
#[derive(Clone)]
pub(super) struct Raster {
    values: Vec<f32>,
    stride: usize,
    width: usize,
    height: usize,
}

/// A place among four samples.
#[derive(Clone, Copy)]
pub(super) struct BilinearWeights {
    low: IVec2,
    share: Vec2,
}

impl Raster {
    pub fn uniform(size: IVec2, value: f32) -> Self {
        let (width, height) = (size.x as usize, size.y as usize);
        Self { values: vec![value; width + LANES], stride: 0, width, height }
    }

    pub fn dense(size: IVec2, value: f32) -> Self {
        let mut raster = Self::uniform(size, value);
        raster.make_dense();
        raster
    }

    /// `add_row` appends one row at a time, so that no value is written twice.
    #[inline(always)]
    pub fn from_rows(size: IVec2, mut add_row: impl FnMut(usize, &mut Vec<f32>)) -> Self {
        let (width, height) = (size.x as usize, size.y as usize);
        let stride = width + LANES;
        let mut values = Vec::with_capacity(stride * height);
        for y in 0..height {
            add_row(y, &mut values);
            values.resize((y + 1) * stride, 0.0);
        }
        Self { values, stride, width, height }
    }

    pub fn size(&self) -> IVec2 {
        IVec2::new(self.width as i32, self.height as i32)
    }

    pub fn is_uniform(&self) -> bool {
        self.stride == 0
    }

    pub fn is_uniformly_at_most(&self, limit: f32) -> bool {
        self.is_uniform() && self.values[0] <= limit
    }

    #[inline(always)]
    fn make_dense(&mut self) {
        if self.is_uniform() {
            self.repeat_row();
        }
    }

    #[cold]
    #[inline(never)]
    fn repeat_row(&mut self) {
        self.stride = self.values.len();
        self.values = vec![self.values[0]; self.stride * self.height];
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> &[f32] {
        &self.values[y * self.stride..][..self.width]
    }

    /// A row with its padding, for loops that run on to a whole number of vectors.
    #[inline(always)]
    pub fn padded_row_mut(&mut self, y: usize) -> &mut [f32] {
        self.make_dense();
        &mut self.values[y * self.stride..][..self.width + LANES]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, y: usize) -> &mut [f32] {
        self.make_dense();
        &mut self.values[y * self.stride..][..self.width]
    }

    #[inline(always)]
    pub fn lanes(&self) -> RasterLanes<&[f32]> {
        RasterLanes { values: &self.values, stride: self.stride }
    }

    #[inline(always)]
    pub fn lanes_mut(&mut self) -> RasterLanes<&mut [f32]> {
        self.make_dense();
        RasterLanes { values: &mut self.values, stride: self.stride }
    }

    #[inline(always)]
    pub fn get(&self, at: IVec2) -> f32 {
        self.values[at.y as usize * self.stride + at.x as usize]
    }

    #[inline(always)]
    pub fn set(&mut self, at: IVec2, value: f32) {
        if self.get(at) != value {
            self.row_mut(at.y as usize)[at.x as usize] = value;
        }
    }

    /// Bilinear. `at` is in the face's lattice, where this raster starts at `origin`; it is split
    /// there so that the result does not depend on which tile asks.
    #[inline(always)]
    pub fn sample(&self, origin: IVec2, at: DVec2) -> f32 {
        self.read(self.locate(origin, at)).0
    }

    /// The first half of [`Self::sample`], which all the rasters of a sheet can share.
    #[inline(always)]
    pub fn locate(&self, origin: IVec2, at: DVec2) -> BilinearWeights {
        let low = (at.as_ivec2() - origin).clamp(IVec2::ZERO, self.size() - 2);
        let share = (at - (low + origin).as_dvec2()).as_vec2();
        BilinearWeights { low, share: Vec2::new(share.x.clamp(0.0, 1.0), share.y.clamp(0.0, 1.0)) }
    }

    /// The value, and its rise for a step along each axis.
    #[inline(always)]
    pub fn read(&self, BilinearWeights { low, share }: BilinearWeights) -> (f32, Vec2) {
        let first = low.y as usize * self.stride + low.x as usize;
        let south = &self.values[first..][..2];
        let north = &self.values[first + self.stride..][..2];
        let a = south[0];
        let b = south[1];
        let c = north[0];
        let d = north[1];
        let (south, north) = (lerp(a, b, share.x), lerp(c, d, share.x));
        (lerp(south, north, share.y), Vec2::new(lerp(b - a, d - c, share.y), north - south))
    }

    pub fn is_nowhere_above(&self, limit: f32) -> bool {
        (0..self.height)
            .all(|y| self.row(y).iter().fold(true, |all, &value| all & (value <= limit)))
    }

    /// The greater of two rasters' values at each sample.
    pub fn higher(&self, other: &Self) -> Self {
        Self::from_rows(self.size(), |y, row| {
            row.extend(
                self.row(y).iter().zip(other.row(y)).map(|(&own, &other)| at_least(own, other)),
            );
        })
    }

    /// A part of this raster. Past its edges the slope is continued, by reflection through the edge.
    pub fn crop(&self, from: IVec2, size: IVec2) -> Self {
        let last = self.size() - 1;
        let low = from.max(IVec2::ZERO);
        let high = (from + size - 1).min(last);
        let inside = |y: i32| &self.row(y as usize)[low.x as usize..=high.x as usize];
        let first = self.get(low);
        let rows = low.y..=if self.is_uniform() { low.y } else { high.y };
        if rows.into_iter().all(|y| inside(y).iter().fold(true, |same, &v| same & (v == first))) {
            return Self::uniform(size, first);
        }
        let (start, end) = (low - from, high - from);
        let (width, height) = (size.x as usize, size.y as usize);
        let stride = width + LANES;
        let mut values = Vec::with_capacity(stride * height);
        for y in start.y..=end.y {
            values.resize(y as usize * stride + start.x as usize, 0.0);
            values.extend_from_slice(inside(y + from.y));
        }
        values.resize(stride * height, 0.0);
        let mut crop = Self { values, stride, width, height };
        for y in start.y..=end.y {
            let row = crop.row_mut(y as usize);
            for x in (0..start.x).chain(end.x + 1..size.x) {
                let edge = x.clamp(start.x, end.x);
                row[x as usize] = 2.0 * row[edge as usize] - row[(2 * edge - x) as usize];
            }
        }
        for y in (0..start.y).chain(end.y + 1..size.y) {
            let edge = y.clamp(start.y, end.y);
            for x in 0..size.x {
                let value = |y: i32| crop.get(IVec2::new(x, y));
                crop.set(IVec2::new(x, y), 2.0 * value(edge) - value(2 * edge - y));
            }
        }
        crop
    }

    /// Twice as many samples each way, starting at this raster's sample `from`.
    pub fn refined(&self, from: IVec2, size: IVec2) -> Self {
        self.crop(from - STENCIL as i32, size / 2 + 1 + 2 * STENCIL as i32).doubled(size, Smooth)
    }

    /// The next level of all but the outer [`STENCIL`] samples.
    pub fn doubled(&self, size: IVec2, rule: impl SubdivisionRule) -> Self {
        if self.is_uniform() {
            Self::uniform(size, self.values[0])
        } else {
            diamond_square(self, size, rule)
        }
    }

    /// Like [`Self::refined`], for labels: each new sample copies its neighbour of greatest `claim`.
    pub fn refined_labels(&self, claim: &Self, from: IVec2, size: IVec2) -> Self {
        let labels = self.crop(from, size / 2 + 1);
        let claim = claim.crop(from, size / 2 + 1);
        let mut child = Self::uniform(size, labels.values[0]);
        for y in (0..child.height).filter(|_| !labels.is_uniform()) {
            let rows = [y / 2, y.div_ceil(2)].map(|y| (claim.row(y), labels.row(y)));
            let stronger = |a: (f32, f32), b: (f32, f32)| if b.0 > a.0 { b } else { a };
            let column =
                |x: usize| stronger((rows[0].0[x], rows[0].1[x]), (rows[1].0[x], rows[1].1[x]));
            for (x, label) in child.row_mut(y).iter_mut().enumerate() {
                *label = stronger(column(x / 2), column(x.div_ceil(2))).1;
            }
        }
        child
    }
}
