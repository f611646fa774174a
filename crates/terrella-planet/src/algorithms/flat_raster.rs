//! One value at each pixel of a flat picture.

use rayon::prelude::*;

use super::flood_fill::flood_fill;
use super::neighbours::{Connectivity, Neighbours, RasterSize};

pub type Mask = FlatRaster<bool>;

#[derive(Clone)]
pub struct FlatRaster<T = f32> {
    pub size: [usize; 2],
    /// Row by row, from the top.
    pub values: Vec<T>,
}

impl<T: Copy + Send + Sync> FlatRaster<T> {
    pub fn from_fn(size: [usize; 2], value: impl Fn(usize, usize) -> T + Sync) -> Self {
        let pixels = (0..size[0] * size[1]).into_par_iter();
        Self { size, values: pixels.map(|at| value(at % size[0], at / size[0])).collect() }
    }

    pub fn map<U: Send>(&self, change: impl Fn(T) -> U + Sync) -> FlatRaster<U> {
        FlatRaster {
            size: self.size,
            values: self.values.par_iter().map(|&of| change(of)).collect(),
        }
    }

    pub fn zip<U: Copy + Sync, V: Send>(
        &self,
        other: &FlatRaster<U>,
        join: impl Fn(T, U) -> V + Sync,
    ) -> FlatRaster<V> {
        let pairs = self.values.par_iter().zip(&other.values);
        FlatRaster { size: self.size, values: pairs.map(|(&a, &b)| join(a, b)).collect() }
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
        RasterSize(self.size).around(index).into_iter().take(4).filter(move |&next| next != index)
    }

    /// Gives each pixel that is not known the value of the nearest that is.
    pub fn fill_in(&mut self, mut is_known: Vec<bool>) {
        let is_edge = |&at: &usize| is_known[at] && self.beside(at).any(|next| !is_known[next]);
        let edge = (0..is_known.len()).filter(is_edge).collect();
        flood_fill(&RasterSize(self.size), Connectivity::Sides, edge, |from, to| {
            let is_new = !std::mem::replace(&mut is_known[to], true);
            if is_new {
                self.values[to] = self.values[from];
            }
            is_new
        });
    }
}

pub fn position_in(size: [usize; 2], x: usize, y: usize) -> glam::DVec2 {
    glam::DVec2::new((x as f64 + 0.5) / size[0] as f64, (y as f64 + 0.5) / size[1] as f64)
}
