//! Filters and morphology on a flat raster.

use glam::Vec3A;
use rayon::prelude::*;

use super::flat_raster::{FlatRaster, Mask};
use super::flood_fill::flood_fill;
use super::neighbours::{Connectivity, RasterSize};

const WIDEST_MEDIAN: usize = 7;
/// The square of a distance that stands for none.
const FAR: f32 = 1e12;

impl<T: Copy + Send + Sync> FlatRaster<T> {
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

impl FlatRaster {
    /// Applies a filter along the rows, and then down the columns.
    pub fn filtered(&self, filter: impl Fn(&[f32]) -> Vec<f32> + Sync) -> Self {
        let turned = |values: &[f32], width: usize| -> Vec<f32> {
            let rows: Vec<Vec<f32>> = values.par_chunks(width).map(&filter).collect();
            (0..width)
                .into_par_iter()
                .flat_map_iter(|x| rows.iter().map(move |row| row[x]))
                .collect()
        };
        Self { values: turned(&turned(&self.values, self.size[0]), self.size[1]), size: self.size }
    }

    /// The mean within a square.
    pub fn blurred(&self, reach: usize) -> Self {
        self.filtered(|row| box_blur(row, [reach; 2]))
    }

    /// Two box filters, each of half the reach.
    pub fn tent_blurred(&self, reach: usize) -> Self {
        let less = reach / 2;
        let more = reach - less;
        self.filtered(|row| box_blur(&box_blur(row, [less, more]), [more, less]))
    }

    /// Without the dark lines that are no wider than twice the reach.
    pub fn closed(&self, reach: usize) -> Self {
        self.folded(reach, f32::max).folded(reach, f32::min)
    }
}

impl FlatRaster<Vec3A> {
    /// The median of each channel, which removes noise and lines no wider than the reach.
    pub fn median(&self, reach: usize) -> Self {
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
    pub fn share(&self) -> f32 {
        self.values.iter().filter(|&&is_in| is_in).count() as f32 / self.values.len() as f32
    }

    pub fn inverse(&self) -> Self {
        self.map(|is_in| !is_in)
    }

    /// Dilated by a square.
    pub fn grown(&self, reach: usize) -> Self {
        self.folded(reach, |a, b| a | b)
    }

    /// In pixels, to the nearest that is in the mask, by Felzenszwalb and Huttenlocher's transform.
    pub fn distance(&self) -> FlatRaster {
        self.map(|is_in| if is_in { 0.0 } else { FAR }).filtered(lower_envelope).map(f32::sqrt)
    }

    /// The pixels that have the value of `start` and are connected to it.
    pub fn component(&self, start: usize) -> Vec<usize> {
        let mut is_open: Vec<bool> =
            self.values.iter().map(|&of| of == self.values[start]).collect();
        is_open[start] = false;
        flood_fill(&RasterSize(self.size), Connectivity::Sides, vec![start], |_, next| {
            std::mem::take(&mut is_open[next])
        })
    }
}

/// The mean of so many values before each, itself, and so many after. The ends repeat.
fn box_blur(row: &[f32], [before, after]: [usize; 2]) -> Vec<f32> {
    let at = |index: usize| f64::from(row[index.saturating_sub(before).min(row.len() - 1)]);
    let mut sum: f64 = (0..=before + after).map(at).sum();
    let mean = |index: usize| {
        let mean = sum / (before + after + 1) as f64;
        sum += at(index + before + after + 1) - at(index);
        mean as f32
    };
    (0..row.len()).map(mean).collect()
}

/// For each index, the least of a value plus the square of the distance to it.
fn lower_envelope(row: &[f32]) -> Vec<f32> {
    let height = |index: usize| f64::from(row[index]) + (index * index) as f64;
    // Each parabola, and where it starts to be the lowest.
    let mut hull: Vec<(usize, f64)> = Vec::new();
    for index in (0..row.len()).filter(|&index| row[index] < FAR) {
        let crossing =
            |other: usize| (height(index) - height(other)) / (2 * (index - other)) as f64;
        while hull.pop_if(|&mut (other, start)| crossing(other) <= start).is_some() {}
        hull.push((index, hull.last().map_or(f64::MIN, |&(other, _)| crossing(other))));
    }
    let mut lowest = 0;
    let value = |index: usize| {
        while hull.get(lowest + 1).is_some_and(|&(_, start)| start < index as f64) {
            lowest += 1;
        }
        hull.get(lowest).map_or(FAR, |&(other, _)| row[other] + index.abs_diff(other).pow(2) as f32)
    };
    (0..row.len()).map(value).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_are_euclidean_and_a_blur_keeps_the_sum() {
        let dot = FlatRaster::from_fn([12, 9], |x, y| (x, y) == (5, 4));
        assert_eq!(
            [(5, 4), (8, 0), (11, 4)].map(|(x, y)| dot.distance().get(x, y)),
            [0.0, 5.0, 6.0]
        );
        let blurred = dot.map(f32::from).blurred(1);
        assert!((blurred.get(4, 3) - 1.0 / 9.0).abs() < 1e-6 && blurred.get(3, 4) == 0.0);
        assert!((dot.map(f32::from).tent_blurred(3).values.iter().sum::<f32>() - 1.0).abs() < 1e-5);
    }
}
