//! One value for every cell of a grid.

use std::ops::{Deref, DerefMut};

use glam::DVec3;
use rayon::prelude::*;

use super::{Face, Grid};
use crate::base::math::lerp;
use crate::base::stored::{Element, LayerSource, Stored};

/// Values at cell centres. It dereferences to a slice indexed by cell.
#[derive(Clone, Debug)]
pub(crate) struct Field<T> {
    grid: Grid,
    values: Vec<T>,
}

impl<T: Copy + Send + Sync> Field<T> {
    pub fn filled(grid: &Grid, value: T) -> Self {
        let (grid, values) = (grid.clone(), vec![value; grid.cell_count()]);
        Self { grid, values }
    }

    /// Computes each cell's value, in parallel.
    pub fn from_fn(grid: &Grid, value_of: impl Fn(usize) -> T + Send + Sync) -> Self {
        let cells = (0..grid.cell_count()).into_par_iter().with_min_len(1024);
        let (grid, values) = (grid.clone(), cells.map(value_of).collect());
        Self { grid, values }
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
}

impl Field<f32> {
    /// The value at a position that may lie past the face's edges. A corner's missing quadrant gets
    /// the mean of the three faces there.
    #[inline]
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
        let at = chart * f64::from(self.grid.edge_cells()) - 0.5;
        let (low, share) = (at.floor().as_ivec2(), (at - at.floor()).as_vec2());
        let value = |dx: i32, dy: i32| self.wrapped(face, low.x + dx, low.y + dy);
        let row = |dy: i32| lerp(value(0, dy), value(1, dy), share.x);
        lerp(row(0), row(1), share.y)
    }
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
    pub fn take_field<T: Element>(&mut self, name: &str, grid: &Grid) -> Stored<Field<T>> {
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
