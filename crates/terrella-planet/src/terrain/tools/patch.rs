//! Square blocks of cells, so that hot loops run over short flat arrays.

use std::sync::OnceLock;

use glam::Vec3;
use rayon::prelude::*;

use super::clusters::{Clusters, ball};
use super::geometry::cell_km;
use crate::sphere::{Face, Field, Grid};

pub struct CellPatch<'a> {
    grid: &'a Grid,
    face: Face,
    corner: [i32; 2],
    edge: i32,
}

/// Places, one array for each axis.
pub struct Points {
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    pub z: Vec<f32>,
    /// How far apart they are. Anything finer is left out.
    pub spacing_km: f32,
    clusters: OnceLock<Clusters>,
}

impl Points {
    pub fn new([x, y, z]: [Vec<f32>; 3], spacing_km: f32) -> Self {
        Self { x, y, z, spacing_km, clusters: OnceLock::new() }
    }

    pub(super) fn clusters(&self) -> &Clusters {
        self.clusters.get_or_init(|| Clusters::of(self))
    }

    pub fn count(&self) -> usize {
        self.x.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Vec3 {
        Vec3::new(self.x[index], self.y[index], self.z[index])
    }

    #[inline(always)]
    pub fn coordinates(&self) -> impl Iterator<Item = (f32, f32, f32)> + '_ {
        self.x.iter().zip(&self.y).zip(&self.z).map(|((&x, &y), &z)| (x, y, z))
    }

    /// The centre and radius of a ball that holds them all.
    pub fn bounds(&self) -> (Vec3, f32) {
        ball([&self.x, &self.y, &self.z])
    }
}

impl CellPatch<'_> {
    /// The patch's cells, row by row: the order of everything that it returns.
    pub fn cells(&self) -> impl Iterator<Item = usize> + '_ {
        let [left, top] = self.corner;
        let starts = (top..top + self.edge).map(move |y| self.grid.cell(self.face, left, y));
        starts.flat_map(|start| start..start + self.edge as usize)
    }

    pub fn points(&self) -> Points {
        let places: Vec<Vec3> = self.cells().map(|c| self.grid.direction(c).as_vec3()).collect();
        let [x, y, z] = [0, 1, 2].map(|axis| places.iter().map(|place| place[axis]).collect());
        Points::new([x, y, z], cell_km(self.grid))
    }

    /// Reads a field of any resolution through a cubic B-spline, which leaves no creases.
    pub fn read(&self, field: &Field<f32>) -> Vec<f32> {
        let scale = field.grid().edge_cells() as f32 / self.grid.edge_cells() as f32;
        let [columns, rows] = self.corner.map(|start| -> Vec<_> {
            (start..start + self.edge).map(|i| spline((i as f32 + 0.5) * scale - 0.5)).collect()
        });
        let edge = self.edge as usize;
        let left = columns[0].0;
        let top = rows[0].0;
        let mut across = Vec::new();
        let mut source = Vec::new();
        for y in top..rows[edge - 1].0 + 4 {
            source.clear();
            source.extend((left..columns[edge - 1].0 + 4).map(|x| field.wrapped(self.face, x, y)));
            across.extend(columns.iter().map(|&(first, weights)| {
                let values = &source[(first - left) as usize..][..4];
                (0..4).map(|i| values[i] * weights[i]).sum::<f32>()
            }));
        }
        let mut values = vec![0.0; edge * edge];
        for (row, &(first, weights)) in values.chunks_mut(edge).zip(&rows) {
            let sources = across[(first - top) as usize * edge..].chunks(edge);
            for (source, weight) in sources.zip(weights) {
                row.iter_mut().zip(source).for_each(|(sum, value)| *sum += value * weight);
            }
        }
        values
    }
}

/// The first of the four samples around a position, and their weights.
fn spline(position: f32) -> (i32, [f32; 4]) {
    let t = position - position.floor();
    let outer = |t: f32| t * t * t / 6.0;
    let inner = |t: f32| 2.0 / 3.0 - t * t * (1.0 - t / 2.0);
    (position.floor() as i32 - 1, [outer(1.0 - t), inner(t), inner(1.0 - t), outer(t)])
}

/// Makes several fields at once, a patch at a time and in parallel.
pub fn fields_by_patch<const N: usize>(
    grid: &Grid,
    make: impl Fn(&CellPatch) -> [Vec<f32>; N] + Sync,
) -> [Field<f32>; N] {
    // Small patches meet fewer strokes; large ones spend less on finding them.
    let edge = if grid.edge_cells() > 128 { 32 } else { 16.min(grid.edge_cells()) };
    let width = grid.edge_cells() as usize;
    let band_cells = (edge * grid.edge_cells()) as usize;
    let mut fields = std::array::from_fn(|_| Field::filled(grid, 0.0));
    let mut bands: Vec<Vec<&mut [f32]>> =
        (0..grid.cell_count() / band_cells).map(|_| Vec::new()).collect();
    for field in &mut fields {
        bands.iter_mut().zip(field.chunks_mut(band_cells)).for_each(|(band, part)| band.push(part));
    }
    bands.into_par_iter().enumerate().for_each(|(band, mut parts)| {
        let (face, _, top) = grid.position(band * band_cells);
        for left in (0..grid.edge_cells()).step_by(edge as usize) {
            let made = make(&CellPatch { grid, face, corner: [left, top], edge });
            for (part, values) in parts.iter_mut().zip(made) {
                for (row, values) in part.chunks_mut(width).zip(values.chunks(edge as usize)) {
                    row[left as usize..][..values.len()].copy_from_slice(values);
                }
            }
        }
    });
    fields
}

pub fn field_by_patch(grid: &Grid, make: impl Fn(&CellPatch) -> Vec<f32> + Sync) -> Field<f32> {
    let [field] = fields_by_patch(grid, |patch| [make(patch)]);
    field
}
