//! One value for every cell of a grid.

use std::ops::{Deref, DerefMut};

use glam::{DVec3, IVec2, Vec2};
use rayon::prelude::*;

use super::{Face, Grid, locate_batch};
use crate::base::math::lerp;
use crate::base::simd::{BATCH, apply, vectorised};
use crate::base::stored::{LayerElement, LayerSource, Stored};

/// Less is not worth handing to another thread.
const CELLS_A_TASK: usize = 2048;

/// Values at cell centres. It dereferences to a slice indexed by cell.
#[derive(Clone, Debug)]
pub struct Field<T> {
    grid: Grid,
    values: Vec<T>,
}

impl<T: Copy + Send + Sync> Field<T> {
    pub fn filled(grid: &Grid, value: T) -> Self {
        let values = vec![value; grid.cell_count()];
        let grid = grid.clone();
        Self { grid, values }
    }

    /// Computes each cell's value, in parallel.
    pub fn from_fn(grid: &Grid, value_of: impl Fn(usize) -> T + Send + Sync) -> Self
    where
        T: Default,
    {
        Self::from_rows(grid, |first, row| {
            for (x, value) in row.iter_mut().enumerate() {
                *value = value_of(first + x);
            }
        })
    }

    /// Fills each row, given its first cell, in parallel. Values start as the default.
    pub fn from_rows(grid: &Grid, fill: impl Fn(usize, &mut [T]) + Send + Sync) -> Self
    where
        T: Default,
    {
        let mut field = Self::filled(grid, T::default());
        let width = grid.edge_cells() as usize;
        let rows = field.par_chunks_mut(width).enumerate().with_min_len(CELLS_A_TASK / width);
        rows.for_each(|(row, values)| fill(row * width, values));
        field
    }

    /// `None` unless there is one value for each cell.
    pub fn from_values(grid: &Grid, values: Vec<T>) -> Option<Self> {
        let grid = grid.clone();
        (values.len() == grid.cell_count()).then_some(Self { grid, values })
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn nearest(&self, direction: DVec3) -> T {
        self.values[self.grid.cell_at(direction)]
    }

    /// The row that starts at the cell `first`, between the rows to its south and north, each with
    /// one more cell at either end. `missing` stands in a corner's missing quadrant.
    pub fn rows_around(&self, first: usize, missing: T) -> [Vec<T>; 3] {
        let (face, _, y) = self.grid.position(first);
        let edge = self.grid.edge_cells();
        [y - 1, y, y + 1].map(|y| {
            let at = |x: i32| self.grid.wrapped_cell(face, x, y).map_or(missing, |cell| self[cell]);
            if (0..edge).contains(&y) {
                let row = &self[self.grid.cell(face, 0, y)..][..edge as usize];
                [&[at(-1)], row, &[at(edge)]].concat()
            } else {
                (-1..=edge).map(at).collect()
            }
        })
    }
}

impl Field<f32> {
    /// The value at a position that may lie past the face's edges. A corner's missing quadrant gets
    /// the mean of the three faces there.
    #[inline(always)]
    pub fn wrapped(&self, face: Face, x: i32, y: i32) -> f32 {
        match self.grid.wrapped_cell(face, x, y) {
            Some(cell) => self.values[cell],
            None => self.in_missing_quadrant(face, x, y),
        }
    }

    #[cold]
    fn in_missing_quadrant(&self, face: Face, x: i32, y: i32) -> f32 {
        let [near_x, near_y] = [x, y].map(|i| i.clamp(0, self.grid.edge_cells() - 1));
        let three = [(near_x, near_y), (x, near_y), (near_x, y)];
        (three.iter().map(|&(x, y)| self.wrapped(face, x, y))).sum::<f32>() / 3.0
    }

    /// Bilinear, and continuous across the cube's edges and corners.
    #[inline]
    pub fn sample(&self, direction: DVec3) -> f32 {
        let (face, chart) = Face::locate(direction);
        self.blend(face, self.grid.between_cells(chart))
    }

    /// [`Self::sample`] for a batch of places, with the same bits.
    pub fn sample_batch(&self, directions: &[DVec3; BATCH]) -> [f32; BATCH] {
        sample_batch(self, directions)
    }

    #[inline(always)]
    fn blend(&self, face: Face, (low, share): (IVec2, Vec2)) -> f32 {
        let value = |dx: i32, dy: i32| self.wrapped(face, low.x + dx, low.y + dy);
        let row = |dy: i32| lerp(value(0, dy), value(1, dy), share.x);
        lerp(row(0), row(1), share.y)
    }
}

#[apply(vectorised)]
fn sample_batch(field: &Field<f32>, directions: &[DVec3; BATCH]) -> [f32; BATCH] {
    /// More than the two ways to locate a place ever differ by, in cells of the finest grid.
    const SLACK: f64 = 1e-11;
    let (faces, charts) = locate_batch(directions);
    let edge = f64::from(field.grid.edge_cells());
    let [mut lows, mut shares, mut doubts] = [[[0.0; BATCH]; 2]; 3];
    for axis in 0..2 {
        for i in 0..BATCH {
            let at = charts[i][axis] * edge - 0.5;
            let share = at - at.floor();
            lows[axis][i] = at.floor() as f32;
            shares[axis][i] = share as f32;
            let is_past_cell = share + SLACK >= 1.0;
            let spread = (share + SLACK) as f32 - (share - SLACK) as f32;
            doubts[axis][i] = if is_past_cell { 1.0 } else { spread };
        }
    }
    let mut values = [0.0; BATCH];
    for (i, value) in values.iter_mut().enumerate() {
        let pair = |axes: &[[f32; BATCH]; 2]| Vec2::new(axes[0][i], axes[1][i]);
        *value = if pair(&doubts) == Vec2::ZERO {
            field.blend(faces[i], (pair(&lows).as_ivec2(), pair(&shares)))
        } else {
            field.sample(directions[i])
        };
    }
    values
}

impl<T> Deref for Field<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.values
    }
}

impl<T> DerefMut for Field<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.values
    }
}

impl LayerSource<'_> {
    pub fn take_field<T: LayerElement>(&mut self, name: &str, grid: &Grid) -> Stored<Field<T>> {
        Field::from_values(grid, self.take(name)?)
            .ok_or_else(|| format!("the layer {name} does not fit the world's grid"))
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::base::hash::{hash1, unit};

    #[test]
    fn a_batch_is_sampled_to_the_same_bits() {
        let field = Field::from_fn(&Grid::new(256, 1.0), |cell| unit(hash1(1, cell as u32)));
        let place = |index: u32| {
            // Every fourth is a cell's centre, where a share is in the most doubt.
            let at_random = [2, 3, 4].map(|axis| f64::from(unit(hash1(axis, index))) - 0.5);
            let centre = field.grid().direction(index as usize);
            if index.is_multiple_of(4) { centre } else { DVec3::from(at_random).normalize() }
        };
        for first in (0..100_000).step_by(BATCH) {
            let places = std::array::from_fn(|i| place(first + i as u32));
            assert_eq!(field.sample_batch(&places), places.map(|place| field.sample(place)));
        }
    }

    #[test]
    fn sampling_is_continuous_across_edges_and_corners() {
        let field = Field::from_fn(&Grid::new(8, 1.0), |cell| unit(hash1(1, cell as u32)));
        for face in Face::ALL {
            for along in (0..=32).map(|i| f64::from(i) / 32.0) {
                for (x, y) in [(0.0, along), (1.0, along), (along, 0.0), (along, 1.0)] {
                    let from_centre = DVec2::new(x, y) - 0.5;
                    let at = |scale: f64| field.sample(face.direction(from_centre * scale + 0.5));
                    assert!((at(0.999_999) - at(1.000_001)).abs() < 1e-3);
                }
            }
        }
    }
}
