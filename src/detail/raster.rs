//! A rectangle of samples, and how it is carried to the next level.

use glam::{DVec2, IVec2, Vec2};

use super::stamp::{LANES, Lanes};
use crate::base::math::{at_least, at_most, lerp};
use crate::base::simd::{apply, vectorised};

/// How many parent samples diamond-square reads beyond the child's edge.
pub(super) const STENCIL: usize = 3;

/// Most rasters of most tiles hold one value throughout, and then keep a single row.
#[derive(Clone)]
pub(super) struct Raster {
    values: Vec<f32>,
    stride: usize,
    width: usize,
    height: usize,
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
    pub fn padded_row(&self, y: usize) -> &[f32] {
        &self.values[y * self.stride..][..self.width + LANES]
    }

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
    pub fn lanes(&self) -> Lanes<&[f32]> {
        Lanes { values: &self.values, stride: self.stride }
    }

    #[inline(always)]
    pub fn lanes_mut(&mut self) -> Lanes<&mut [f32]> {
        self.make_dense();
        Lanes { values: &mut self.values, stride: self.stride }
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
        self.sample_with_rise(origin, at).0
    }

    /// Like [`Self::sample`], with the rise for a step along each axis.
    #[inline(always)]
    pub fn sample_with_rise(&self, origin: IVec2, at: DVec2) -> (f32, Vec2) {
        let low = (at.as_ivec2() - origin).clamp(IVec2::ZERO, self.size() - 2);
        let share = (at - (low + origin).as_dvec2()).as_vec2();
        let (x, y) = (share.x.clamp(0.0, 1.0), share.y.clamp(0.0, 1.0));
        let first = low.y as usize * self.stride + low.x as usize;
        let (south, north) = (&self.values[first..][..2], &self.values[first + self.stride..][..2]);
        let (a, b, c, d) = (south[0], south[1], north[0], north[1]);
        let (south, north) = (lerp(a, b, x), lerp(c, d, x));
        (lerp(south, north, y), Vec2::new(lerp(b - a, d - c, y), north - south))
    }

    /// The greater of two rasters' values at each sample.
    pub fn higher(&self, other: &Self) -> Self {
        let mut higher = self.clone();
        for y in 0..self.height {
            let pairs = higher.row_mut(y).iter_mut().zip(other.row(y));
            pairs.for_each(|(value, &other)| *value = at_least(*value, other));
        }
        higher
    }

    /// A part of this raster. Past its edges the slope is continued, by reflection through the edge.
    pub fn crop(&self, from: IVec2, size: IVec2) -> Self {
        let last = self.size() - 1;
        let (low, high) = (from.max(IVec2::ZERO), (from + size - 1).min(last));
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
        self.crop(from - STENCIL as i32, size / 2 + 1 + 2 * STENCIL as i32).doubled(size)
    }

    /// The next level of all but the outer [`STENCIL`] samples.
    pub fn doubled(&self, size: IVec2) -> Self {
        match self.is_uniform() {
            true => Self::uniform(size, self.values[0]),
            false => diamond_square(self, size),
        }
    }

    /// Like [`Self::refined`], for labels: each new sample copies its neighbour of greatest `claim`.
    pub fn refined_labels(&self, claim: &Self, from: IVec2, size: IVec2) -> Self {
        let (labels, claim) = (self.crop(from, size / 2 + 1), claim.crop(from, size / 2 + 1));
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

/// The value midway between `b` and `c`. It follows the curvature where both sides agree on it
/// (their harmonic mean), so it leaves no creases and does not ring beside a cliff.
#[inline(always)]
fn midway(a: f32, b: f32, c: f32, d: f32) -> f32 {
    let (before, after) = ((a - b) + (c - b), (b - c) + (d - c));
    let agreed = before * after;
    let bend = if agreed > 0.0 { agreed / (before + after) } else { 0.0 };
    let (value, lower) = (0.5 * (b + c) - 0.25 * bend, at_most(b, c));
    // A valley's floor just above the sea must not dip under it.
    if lower > 0.0 { at_least(value, 0.5 * lower) } else { value }
}

/// Sets `out` to the mean of the midway values along two crossing lines of four samples.
#[inline(always)]
fn cross(out: &mut [f32], one: [&[f32]; 4], other: [&[f32]; 4]) {
    let count = out.len();
    let [a, b, c, d] = [&one[0][..count], &one[1][..count], &one[2][..count], &one[3][..count]];
    let [e, f, g, h] =
        [&other[0][..count], &other[1][..count], &other[2][..count], &other[3][..count]];
    for i in 0..count {
        out[i] = 0.5 * (midway(a[i], b[i], c[i], d[i]) + midway(e[i], f[i], g[i], h[i]));
    }
}

#[apply(vectorised)]
fn diamond_square(parent: &Raster, size: IVec2) -> Raster {
    let old = |x: usize, y: usize| &parent.row(y)[x..];
    // Diamond: the centre at (x, y) lies between the old samples (x + 1, y + 1) and (x + 2, y + 2).
    let mut centres = Raster::dense(parent.size() - STENCIL as i32, 0.0);
    for y in 0..centres.height {
        let falling = [old(0, y), old(1, y + 1), old(2, y + 2), old(3, y + 3)];
        let rising = [old(0, y + 3), old(1, y + 2), old(2, y + 1), old(3, y)];
        cross(centres.row_mut(y), falling, rising);
    }
    // Square: each remaining sample has old samples on one axis and centres on the other.
    let centre = |x: usize, y: usize| &centres.row(y)[x..];
    let mut child = Raster::dense(size, 0.0);
    let pairs = child.width / 2 + 1;
    let mut new = vec![0.0; pairs];
    for child_y in 0..child.height {
        let y = child_y / 2;
        let (even, odd): (&[f32], &[f32]) = if child_y % 2 == 0 {
            let along = [old(2, y + 3), old(3, y + 3), old(4, y + 3), old(5, y + 3)];
            let across = [centre(2, y), centre(2, y + 1), centre(2, y + 2), centre(2, y + 3)];
            cross(&mut new, along, across);
            (old(3, y + 3), &new)
        } else {
            let along = [centre(0, y + 2), centre(1, y + 2), centre(2, y + 2), centre(3, y + 2)];
            let across = [old(3, y + 2), old(3, y + 3), old(3, y + 4), old(3, y + 5)];
            cross(&mut new, along, across);
            (&new, centre(2, y + 2))
        };
        let (row, _) = child.values[child_y * child.stride..][..2 * pairs].as_chunks_mut::<2>();
        for (pair, (&even, &odd)) in row.iter_mut().zip(even.iter().zip(odd)) {
            *pair = [even, odd];
        }
    }
    child
}
