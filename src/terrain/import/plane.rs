//! One quantity at each pixel of a picture.

use std::collections::VecDeque;

use rayon::prelude::*;

use crate::base::math::lerp;

#[derive(Clone)]
pub(crate) struct Plane<T = f32> {
    pub size: [usize; 2],
    /// Row by row, from the top.
    pub values: Vec<T>,
}

impl<T: Copy + Send + Sync> Plane<T> {
    pub fn from_fn(size: [usize; 2], value: impl Fn(usize, usize) -> T + Sync) -> Self {
        let pixels = (0..size[0] * size[1]).into_par_iter();
        Self { size, values: pixels.map(|at| value(at % size[0], at / size[0])).collect() }
    }

    pub fn map<U: Send>(&self, change: impl Fn(T) -> U + Sync) -> Plane<U> {
        Plane { size: self.size, values: self.values.par_iter().map(|&of| change(of)).collect() }
    }

    pub fn zip<U: Copy + Sync, V: Send>(
        &self,
        other: &Plane<U>,
        join: impl Fn(T, U) -> V + Sync,
    ) -> Plane<V> {
        let pairs = self.values.par_iter().zip(&other.values);
        Plane { size: self.size, values: pairs.map(|(&a, &b)| join(a, b)).collect() }
    }

    /// Beyond an edge, the value on it.
    pub fn get(&self, x: isize, y: isize) -> T {
        let [x, y] = [(x, self.size[0]), (y, self.size[1])]
            .map(|(at, length)| (at.max(0) as usize).min(length - 1));
        self.values[y * self.size[0] + x]
    }

    /// The pixel that is these shares of the way across and down.
    pub fn index_at(&self, shares: glam::DVec2) -> usize {
        let [x, y] = [0, 1].map(|axis| {
            ((shares[axis] * self.size[axis] as f64) as usize).min(self.size[axis] - 1)
        });
        y * self.size[0] + x
    }

    /// The middle of a pixel, in shares of the way across and down.
    pub fn position_of(&self, index: usize) -> glam::DVec2 {
        position_in(self.size, index % self.size[0], index / self.size[0])
    }

    /// With another size, from the nearest pixels.
    pub fn resized(&self, size: [usize; 2]) -> Self {
        Self::from_fn(size, |x, y| self.values[self.index_at(position_in(size, x, y))])
    }

    /// The up to four pixels that share a side with one.
    pub fn beside(&self, index: usize) -> impl Iterator<Item = usize> + use<T> {
        let [width, height] = self.size;
        let (x, y) = (index % width, index / width);
        let (left, up) = ((x > 0).then(|| index - 1), (y > 0).then(|| index - width));
        [left, up, (x + 1 < width).then_some(index + 1), (y + 1 < height).then_some(index + width)]
            .into_iter()
            .flatten()
    }

    /// Gives each pixel that is not known the value of the nearest that is.
    pub fn fill_in(&mut self, mut is_known: Vec<bool>) {
        let is_edge = |&at: &usize| is_known[at] && self.beside(at).any(|next| !is_known[next]);
        let mut queue: VecDeque<usize> = (0..is_known.len()).filter(is_edge).collect();
        while let Some(at) = queue.pop_front() {
            for next in self.beside(at) {
                if !std::mem::replace(&mut is_known[next], true) {
                    self.values[next] = self.values[at];
                    queue.push_back(next);
                }
            }
        }
    }
}

pub(crate) fn position_in(size: [usize; 2], x: usize, y: usize) -> glam::DVec2 {
    glam::DVec2::new((x as f64 + 0.5) / size[0] as f64, (y as f64 + 0.5) / size[1] as f64)
}

/// Reads a plane between its pixels.
pub(super) struct Between<'a> {
    pub plane: &'a Plane,
    /// Whether it joins itself at 180°, and continues over the poles.
    pub is_globe: bool,
}

impl Between<'_> {
    fn at(&self, mut x: i32, mut y: i32) -> f32 {
        let [width, height] = self.plane.size.map(|length| length as i32);
        if self.is_globe && !(0..height).contains(&y) {
            y = if y < 0 { -1 - y } else { 2 * height - 1 - y };
            x += width / 2;
        }
        if self.is_globe && !(0..width).contains(&x) {
            x = x.rem_euclid(width);
        }
        self.plane.get(x as isize, y as isize)
    }

    pub fn linear(&self, x: f64, y: f64) -> f32 {
        let [(x, along), (y, down)] = [x, y].map(split);
        let row = |y| lerp(self.at(x, y), self.at(x + 1, y), along);
        lerp(row(y), row(y + 1), down)
    }

    pub fn cubic(&self, x: f64, y: f64) -> f32 {
        let [(x, along), (y, down)] = [x, y].map(split);
        let row = |dy| catmull_rom([-1, 0, 1, 2].map(|dx| self.at(x + dx, y + dy)), along);
        catmull_rom([-1, 0, 1, 2].map(row), down)
    }
}

fn split(coordinate: f64) -> (i32, f32) {
    let whole = coordinate.floor();
    (whole as i32, (coordinate - whole) as f32)
}

/// Held between the middle two values, since an overshoot beside a cliff would invent a coast.
fn catmull_rom([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    let bend = 2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a);
    (b + 0.5 * t * (c - a + t * bend)).max(b.min(c)).min(b.max(c))
}
