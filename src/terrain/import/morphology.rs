//! Filters and morphology on a picture's planes.

use glam::Vec3A;
use rayon::prelude::*;

use super::Plane;

pub(super) type Mask = Plane<bool>;

const WIDEST_MEDIAN: usize = 7;

impl<T: Copy + Send + Sync> Plane<T> {
    /// A square filter, as one pass along the rows and one down the columns. `combine` is given a row
    /// to write, and that row shifted by each step within reach.
    fn separable(&self, reach: usize, combine: impl Fn(&mut [T], &[&[T]]) + Sync) -> Self {
        let [width, height] = self.size;
        let mut across = self.clone();
        across.values.par_chunks_mut(width).for_each(|row| {
            let ends = [row[0], row[width - 1]].map(|end| vec![end; reach]);
            let padded = [&ends[0][..], row, &ends[1][..]].concat();
            combine(row, &padded.windows(width).collect::<Vec<_>>());
        });
        let mut down = across.clone();
        down.values.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
            let near = (y..=y + 2 * reach).map(|y| y.saturating_sub(reach).min(height - 1));
            combine(row, &near.map(|y| &across.values[y * width..][..width]).collect::<Vec<_>>());
        });
        down
    }

    fn folded(&self, reach: usize, join: impl Fn(T, T) -> T + Sync) -> Self {
        self.separable(reach, |row, shifted| {
            row.copy_from_slice(shifted[0]);
            for other in &shifted[1..] {
                row.iter_mut().zip(*other).for_each(|(own, &other)| *own = join(*own, other));
            }
        })
    }
}

impl Plane {
    /// The mean within a square.
    pub(super) fn blurred(&self, reach: usize) -> Self {
        self.folded(reach, |a, b| a + b).map(|sum| sum / (2 * reach + 1).pow(2) as f32)
    }

    /// Without the dark lines that are no wider than twice the reach.
    pub(super) fn closed(&self, reach: usize) -> Self {
        self.folded(reach, f32::max).folded(reach, f32::min)
    }
}

impl Plane<Vec3A> {
    /// The median of each channel, which removes noise and lines no wider than the reach.
    pub(super) fn median(&self, reach: usize) -> Self {
        self.separable(reach.min(WIDEST_MEDIAN / 2), |row, shifted| {
            for (x, own) in row.iter_mut().enumerate() {
                let mut lowest = [Vec3A::MAX; WIDEST_MEDIAN / 2 + 1];
                for other in shifted {
                    let mut rest = other[x];
                    for kept in &mut lowest {
                        (*kept, rest) = (kept.min(rest), kept.max(rest));
                    }
                }
                *own = lowest[shifted.len() / 2];
            }
        })
    }
}

impl Mask {
    pub(super) fn share(&self) -> f32 {
        self.values.iter().filter(|&&is_in| is_in).count() as f32 / self.values.len() as f32
    }

    pub(super) fn inverse(&self) -> Self {
        self.map(|is_in| !is_in)
    }

    /// Dilated by a square.
    pub(super) fn grown(&self, reach: usize) -> Self {
        self.folded(reach, |a, b| a | b)
    }

    /// In pixels, to the nearest that is in the mask, by a chamfer.
    pub(super) fn distance(&self) -> Plane {
        const FAR: f32 = 1e6;
        let width = self.size[0];
        let mut away = self.map(|is_in| if is_in { 0.0 } else { FAR });
        for _ in 0..2 {
            let mut above = vec![FAR; width + 2];
            for row in away.values.chunks_mut(width) {
                let mut left = FAR;
                for (own, over) in row.iter_mut().zip(above.windows(3)) {
                    let slanting = over[0].min(over[2]) + std::f32::consts::SQRT_2;
                    left = own.min(slanting).min(over[1] + 1.0).min(left + 1.0);
                    *own = left;
                }
                above[1..=width].copy_from_slice(row);
            }
            away.values.reverse();
        }
        away
    }

    /// The pixels that have the value of `start` and are connected to it.
    pub(super) fn component(&self, start: usize) -> Vec<usize> {
        let mut is_open: Vec<bool> =
            self.values.iter().map(|&of| of == self.values[start]).collect();
        is_open[start] = false;
        let mut pixels = vec![start];
        let mut done = 0;
        while let Some(&at) = pixels.get(done) {
            pixels.extend(self.beside(at).filter(|&next| std::mem::take(&mut is_open[next])));
            done += 1;
        }
        pixels
    }
}
