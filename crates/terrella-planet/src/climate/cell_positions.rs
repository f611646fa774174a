//! Where each of the world's cells lies in the atlas.

use rayon::prelude::*;

use super::atlas::AtlasPosition;
use crate::sphere::{Face, Grid};

/// The cells mirror one another over the equator and the prime meridian, to the bit, so only the
/// north-east quarter of them is worked out and kept.
pub(super) struct CellPositions {
    grid: Grid,
    /// Three bands, each of half a face's cells: of faces 2 and 0, of face 1, and of face 4.
    offsets: Vec<[f32; 2]>,
}

impl CellPositions {
    pub fn new(grid: &Grid) -> Self {
        let edge = grid.edge_cells();
        let half = edge / 2;
        let offset = |index: i32| {
            let band = index / (edge * half);
            let within = index % (edge * half);
            let cell = match band {
                0 if within % edge < half => {
                    grid.cell(Face(2), within % edge, half + within / edge)
                }
                0 | 1 => grid.cell(Face(band as u8), within % edge, half + within / edge),
                _ => grid.cell(Face(4), half + within % half, within / half),
            };
            AtlasPosition::offset_of(grid.direction(cell))
        };
        let offsets = (0..3 * edge * half).into_par_iter().with_min_len(4096).map(offset).collect();
        Self { grid: grid.clone(), offsets }
    }

    #[inline(always)]
    pub fn of(&self, cell: usize) -> AtlasPosition {
        let (face, x, y) = self.grid.position(cell);
        let edge = self.grid.edge_cells();
        let half = edge / 2;
        let mirrored = |i: i32| edge - 1 - i;
        let right = x.max(mirrored(x));
        let upper_row = (y.max(mirrored(y)) - half) * edge;
        let band = edge * half;
        let (index, is_west, is_south) = match face.0 {
            0 => (upper_row + right, x < half, y < half),
            1 => (band + upper_row + x, false, y < half),
            2 => (upper_row + mirrored(right), x >= half, y < half),
            3 => (band + upper_row + mirrored(x), true, y < half),
            4 => (2 * band + y * half + right - half, x < half, false),
            _ => (2 * band + mirrored(y) * half + right - half, x < half, true),
        };
        let [east, north] = self.offsets[index as usize];
        AtlasPosition::from_middle([
            if is_west { -east } else { east },
            if is_south { -north } else { north },
        ])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cell_is_where_its_own_direction_puts_it() {
        let grid = Grid::new(32, 1.0);
        let positions = CellPositions::new(&grid);
        for cell in 0..grid.cell_count() {
            assert_eq!(positions.of(cell), AtlasPosition::of(grid.direction(cell)), "{cell}");
        }
    }
}
