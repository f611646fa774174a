//! A part of the grid as a flat list of cells, so that local work costs only its own area. It may
//! cross the cube's edges and corners.

use std::sync::Arc;

use glam::{DVec2, Vec3};
use rayon::prelude::*;

use super::distances::{nearest_sites, zero_crossings};
use super::geometry::{cell_km, regrid};
use super::patch::Points;
use crate::algorithms::{Connectivity, Neighbours};
use crate::sphere::{Face, Grid};
use crate::{Progress, Result};

/// A region is made of square blocks, this many to a face's edge, so that it can be halved.
const BLOCKS: i32 = 64;
const ABSENT: u32 = u32::MAX;
/// The peak while a brush works, with a margin. Smaller regions than these are not worth asking for.
const BYTES_A_CELL: u64 = 200;
const CELLS_TO_ASK_FOR: usize = 1 << 21;

/// An index is a place in [`Self::cells`].
pub struct GridRegion {
    grid: Grid,
    /// A grid whose cells are the blocks.
    block_grid: Grid,
    blocks: Arc<[usize]>,
    /// Each block's place among those of the region.
    slots: Arc<[u32]>,
    cells: Vec<u32>,
    neighbours: Vec<[u32; 8]>,
    /// Once it is cancelled, long loops end early, and their results are only fit to be dropped.
    progress: Progress,
}

impl GridRegion {
    /// `touches(centre, radius_km)` says whether any of a disc is wanted.
    pub fn new(
        grid: &Grid,
        progress: &Progress,
        touches: impl Fn(Vec3, f32) -> bool,
    ) -> Result<Self> {
        let block_grid = regrid(grid, grid.edge_cells().min(BLOCKS));
        let edge = block_grid.edge_cells();
        let mut squares: Vec<_> = Face::ALL.iter().map(|&face| (face, 0, 0, edge)).collect();
        let mut blocks = Vec::new();
        let mut slots = vec![ABSENT; block_grid.cell_count()];
        while let Some((face, x, y, size)) = squares.pop() {
            progress.check()?;
            let middle = (DVec2::new(x.into(), y.into()) + f64::from(size) / 2.0) / f64::from(edge);
            let radius_km = 0.9 * size as f32 * cell_km(&block_grid);
            if !touches(face.direction(middle).as_vec3(), radius_km) {
                continue;
            } else if size == 1 {
                slots[block_grid.cell(face, x, y)] = blocks.len() as u32;
                blocks.push(block_grid.cell(face, x, y));
            } else {
                let half = size / 2;
                let corners = [(0, 0), (half, 0), (0, half), (half, half)];
                squares.extend(corners.map(|(dx, dy)| (face, x + dx, y + dy, half)));
            }
        }
        let count = blocks.len() * (grid.cell_count() / block_grid.cell_count());
        if count > CELLS_TO_ASK_FOR {
            crate::base::memory::reserve(count as u64 * BYTES_A_CELL, "a stroke so large")?;
        }
        Ok(Self::of_blocks(grid.clone(), block_grid, blocks.into(), slots.into(), progress.clone()))
    }

    fn of_blocks(
        grid: Grid,
        block_grid: Grid,
        blocks: Arc<[usize]>,
        slots: Arc<[u32]>,
        progress: Progress,
    ) -> Self {
        let side = grid.edge_cells() / block_grid.edge_cells();
        let mut cells = Vec::with_capacity(blocks.len() * (side * side) as usize);
        for (face, x, y) in blocks.iter().map(|&block| block_grid.position(block)) {
            for start in (0..side).map(|row| grid.cell(face, x * side, y * side + row) as u32) {
                cells.extend(start..start + side as u32);
            }
        }
        let mut region =
            Self { grid, block_grid, blocks, slots, cells, neighbours: Vec::new(), progress };
        region.neighbours = region.each(|i| {
            let other = |step| region.index_of(region.grid.step(region.cells[i] as usize, step)?);
            std::array::from_fn(|step| other(step).unwrap_or(i) as u32)
        });
        region
    }

    /// The same ground on a grid of half as many cells to the edge, which must be 64 or more.
    pub fn halved(&self) -> Self {
        let grid = regrid(&self.grid, self.grid.edge_cells() / 2);
        let blocks = self.blocks.clone();
        let slots = self.slots.clone();
        Self::of_blocks(grid, self.block_grid.clone(), blocks, slots, self.progress.clone())
    }

    pub fn is_cancelled(&self) -> bool {
        self.progress.is_cancelled()
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn cells(&self) -> &[u32] {
        &self.cells
    }

    #[inline]
    pub fn index_of(&self, cell: usize) -> Option<usize> {
        let (face, x, y) = self.grid.position(cell);
        let shift = self.grid.level() - self.block_grid.level();
        let slot = self.slots[self.block_grid.cell(face, x >> shift, y >> shift)];
        let [x, y] = [x, y].map(|i| (i & ((1 << shift) - 1)) as usize);
        (slot != ABSENT).then_some(((((slot as usize) << shift) + y) << shift) + x)
    }

    /// In the order of [`Grid::STEPS`]. Where there is none, it is the index itself.
    #[inline]
    pub fn neighbours(&self, index: usize) -> [usize; 8] {
        self.neighbours[index].map(|other| other as usize)
    }

    /// A value for each index, made in parallel.
    pub fn each<T: Send>(&self, value_of: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
        self.progress.creep();
        (0..self.cells.len()).into_par_iter().with_min_len(4096).map(value_of).collect()
    }

    pub fn points(&self) -> Points {
        let places = self.each(|i| self.place(i));
        let [x, y, z] = [0, 1, 2].map(|axis| places.iter().map(|place| place[axis]).collect());
        Points::new([x, y, z], cell_km(&self.grid))
    }

    fn place(&self, index: usize) -> Vec3 {
        self.grid.direction(self.cells[index] as usize).as_vec3()
    }

    #[inline]
    pub fn mean_of_sides(&self, index: usize, value: impl Fn(usize) -> f32) -> f32 {
        self.neighbours(index)[..4].iter().map(|&side| value(side)).sum::<f32>() / 4.0
    }

    /// The four indices of this region under each of a halved one's.
    pub fn under(&self, coarse: &Self, index: usize) -> [usize; 4] {
        let (face, x, y) = coarse.grid.position(coarse.cells[index] as usize);
        [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| {
            self.index_of(self.grid.cell(face, 2 * x + dx, 2 * y + dy)).unwrap_or_default()
        })
    }

    /// Values of a halved region, brought to this one bilinearly.
    pub fn doubled(&self, coarse: &Self, values: &[f32]) -> Vec<f32> {
        self.each(|i| {
            let (face, x, y) = self.grid.position(self.cells[i] as usize);
            let parent = coarse.index_of(coarse.grid.cell(face, x / 2, y / 2)).unwrap_or_default();
            let steps = match (x % 2, y % 2) {
                (1, 1) => [0, 1, 4],
                (0, 1) => [2, 1, 5],
                (0, 0) => [2, 3, 6],
                _ => [0, 3, 7],
            };
            let [across, up, corner] = steps.map(|step| values[coarse.neighbours(parent)[step]]);
            (9.0 * values[parent] + 3.0 * (across + up) + corner) / 16.0
        })
    }

    /// Close to a Gaussian blur, by diffusion. A wide one is done on a halved region.
    pub fn blurred(&self, mut values: Vec<f32>, sigma_km: f32) -> Vec<f32> {
        let variance = (sigma_km / cell_km(&self.grid)).powi(2);
        if variance > 6.0 && self.grid.edge_cells() > BLOCKS {
            let coarse = self.halved();
            let means = coarse
                .each(|i| self.under(&coarse, i).map(|i| values[i]).iter().sum::<f32>() / 4.0);
            let rest_km = (variance - 1.0).sqrt() * cell_km(&self.grid);
            return self.doubled(&coarse, &coarse.blurred(means, rest_km));
        }
        let passes = (variance * 3.0).ceil();
        for _ in (0..passes as usize).take_while(|_| !self.is_cancelled()) {
            let rate = 2.0 * variance / passes;
            values = self
                .each(|i| values[i] + rate * (self.mean_of_sides(i, |s| values[s]) - values[i]));
        }
        values
    }

    /// For each index, which of the sites is nearest, and the kilometres to it. A site is a place,
    /// with the index that it lies in. Where none is found, it is a diameter away.
    pub fn nearest(&self, sites: &[(usize, Vec3)]) -> Vec<(usize, f32)> {
        let paths = nearest_sites(self, Connectivity::Sides, &self.each(|i| self.place(i)), sites);
        paths.tags.into_iter().map(|site| site as usize).zip(paths.costs).collect()
    }

    /// Kilometres to the line where the values cross 0, positive where they are.
    pub fn signed_km(&self, values: &[f32]) -> Vec<f32> {
        let mut crossings = Vec::new();
        for (index, side, share) in zero_crossings(self, values) {
            let place = self.place(index).lerp(self.place(side), share).normalize();
            crossings.extend([(index, place), (side, place)]);
        }
        let nearest = self.nearest(&crossings);
        self.each(|i| if values[i] > 0.0 { nearest[i].1 } else { -nearest[i].1 })
    }
}

impl Neighbours for GridRegion {
    #[inline]
    fn node_count(&self) -> usize {
        self.cells.len()
    }

    /// Once it is cancelled nothing touches, so every search ends.
    #[inline]
    fn around(&self, node: usize) -> [usize; 8] {
        if self.is_cancelled() { [node; 8] } else { self.neighbours(node) }
    }
}
