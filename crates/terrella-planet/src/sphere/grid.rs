//! The world's cells: where they are, how large, and which touch.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{DVec3, IVec2};

use super::Face;

/// Six square faces of cells. A cell is an index: face by face, then row by row. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Grid {
    edge_log2: u32,
    radius_m: f64,
    centre_tangents: Arc<[f64]>,
}

impl Grid {
    /// The steps to a cell's neighbours: the four that share a side come first.
    pub const STEPS: [(i32, i32); 8] =
        [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

    /// `edge_cells` is a power of two.
    pub fn new(edge_cells: u32, radius_m: f64) -> Self {
        let centre = |i: u32| Face::tangent((f64::from(i) + 0.5) / f64::from(edge_cells));
        Self {
            edge_log2: edge_cells.ilog2(),
            radius_m,
            centre_tangents: (0..edge_cells).map(centre).collect(),
        }
    }

    #[inline]
    pub fn edge_cells(&self) -> i32 {
        1 << self.edge_log2
    }

    /// The tile level whose samples are one cell apart.
    pub fn level(&self) -> u8 {
        self.edge_log2 as u8
    }

    #[inline]
    pub fn cell_count(&self) -> usize {
        6 << (2 * self.edge_log2)
    }

    /// The arc that a cell spans.
    pub fn spacing_radians(&self) -> f64 {
        self.spacing_m() / self.radius_m()
    }

    #[inline]
    pub fn radius_m(&self) -> f64 {
        self.radius_m
    }

    /// The width of a cell at the middle of a face; elsewhere cells are up to 29% narrower.
    pub fn spacing_m(&self) -> f64 {
        self.level_spacing_m(self.level())
    }

    #[inline]
    pub fn level_spacing_m(&self, level: u8) -> f64 {
        self.radius_m * FRAC_PI_2 / f64::from(1u32 << level)
    }

    #[inline]
    pub fn cell(&self, face: Face, x: i32, y: i32) -> usize {
        (((face.index() << self.edge_log2) + y as usize) << self.edge_log2) + x as usize
    }

    #[inline]
    pub fn position(&self, cell: usize) -> (Face, i32, i32) {
        let mask = (1 << self.edge_log2) - 1;
        let face = Face((cell >> (2 * self.edge_log2)) as u8);
        let (x, y) = (cell & mask, (cell >> self.edge_log2) & mask);
        (face, x as i32, y as i32)
    }

    /// Like [`Self::cell`], but continues onto the next face. `None` in a corner's missing quadrant.
    #[inline(always)]
    pub fn wrapped_cell(&self, face: Face, x: i32, y: i32) -> Option<usize> {
        match ((x | y) as u32) >> self.edge_log2 {
            0 => Some(self.cell(face, x, y)),
            _ => self.cell_past_edge(face, x, y),
        }
    }

    #[cold]
    #[inline(never)]
    fn cell_past_edge(&self, face: Face, x: i32, y: i32) -> Option<usize> {
        let (face, centre) = face.wrap(IVec2::new(x, y) * 2 + 1, self.edge_cells() * 2)?;
        Some(self.cell(face, centre.x / 2, centre.y / 2))
    }

    /// The cells that share a side with this one.
    #[inline(always)]
    pub fn sides(&self, cell: usize) -> [usize; 4] {
        let [east, north, west, south, ..] = self.around(cell);
        [east, north, west, south]
    }

    /// The cells that share a side or a corner: eight, or seven at a corner of the cube.
    #[inline]
    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + '_ {
        let (face, x, y) = self.position(cell);
        (Self::STEPS.iter()).filter_map(move |(dx, dy)| self.wrapped_cell(face, x + dx, y + dy))
    }

    /// The cell that each of [`Self::STEPS`] leads to. At a corner of the cube, the missing one is
    /// the cell itself.
    #[inline(always)]
    pub fn around(&self, cell: usize) -> [usize; 8] {
        let (_, x, y) = self.position(cell);
        let edge = self.edge_cells();
        if x == 0 || y == 0 || x == edge - 1 || y == edge - 1 {
            return self.around_edge_cell(cell);
        }
        let (north, south) = (cell + edge as usize, cell - edge as usize);
        [cell + 1, north, cell - 1, south, north + 1, north - 1, south - 1, south + 1]
    }

    #[cold]
    #[inline(never)]
    fn around_edge_cell(&self, cell: usize) -> [usize; 8] {
        let (face, x, y) = self.position(cell);
        Self::STEPS.map(|(dx, dy)| self.wrapped_cell(face, x + dx, y + dy).unwrap_or(cell))
    }

    #[inline(always)]
    pub fn direction(&self, cell: usize) -> DVec3 {
        let (face, x, y) = self.position(cell);
        let tangents = &self.centre_tangents;
        face.direction_from_tangents(tangents[x as usize], tangents[y as usize])
    }

    /// The place that is `offset` cells from a cell's centre, for offsets within the cell.
    #[inline(always)]
    pub fn direction_within(&self, cell: usize, offset: [f32; 2]) -> DVec3 {
        let (face, x, y) = self.position(cell);
        let cell_angle = FRAC_PI_2 / f64::from(self.edge_cells());
        let moved = |i: i32, cells: f32| {
            let tangent = self.centre_tangents[i as usize];
            tangent + f64::from(cells) * cell_angle * (1.0 + tangent * tangent)
        };
        face.direction_from_tangents(moved(x, offset[0]), moved(y, offset[1]))
    }

    /// The neighbour that one of [`Self::STEPS`] leads to.
    #[inline(always)]
    pub fn step(&self, cell: usize, step: usize) -> Option<usize> {
        let (face, x, y) = self.position(cell);
        let (dx, dy) = Self::STEPS.get(step)?;
        self.wrapped_cell(face, x + dx, y + dy)
    }

    #[inline]
    pub fn cell_at(&self, direction: DVec3) -> usize {
        let (face, chart) = Face::locate(direction);
        self.cell_holding(face, chart)
    }

    #[inline]
    pub fn cell_holding(&self, face: Face, chart: glam::DVec2) -> usize {
        let at = (chart * f64::from(self.edge_cells())).as_ivec2();
        let at = at.min(IVec2::splat(self.edge_cells() - 1));
        self.cell(face, at.x, at.y)
    }

    /// The first of the four cells whose centres lie around a place on a face, which may be past the
    /// face's edge, and the share of the way to the last.
    #[inline(always)]
    pub fn between_cells(&self, chart: glam::DVec2) -> (IVec2, glam::Vec2) {
        let at = chart * f64::from(self.edge_cells()) - 0.5;
        // Truncation is far cheaper than `floor`.
        let low = at.as_ivec2() - IVec2::new((at.x < 0.0).into(), (at.y < 0.0).into());
        (low, (at - low.as_dvec2()).as_vec2())
    }

    #[inline(always)]
    pub fn area_m2(&self, cell: usize) -> f64 {
        let (_, x, y) = self.position(cell);
        let [x2, y2] = [x, y].map(|i| self.centre_tangents[i as usize].powi(2));
        let distance2 = 1.0 + x2 + y2;
        self.spacing_m().powi(2) * (1.0 + x2) * (1.0 + y2) / (distance2 * distance2.sqrt())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_are_mutual_and_near_across_every_edge_and_corner() {
        let grid = Grid::new(16, 1.0);
        let mut corner_cells = 0;
        for cell in 0..grid.cell_count() {
            corner_cells += usize::from(grid.neighbours(cell).count() == 7);
            for other in grid.neighbours(cell) {
                assert!(grid.neighbours(other).any(|back| back == cell));
                let apart = grid.direction(cell).distance(grid.direction(other)) / grid.spacing_m();
                assert!((0.65..1.7).contains(&apart), "{cell} to {other}: {apart}");
            }
        }
        assert_eq!(corner_cells, 24);
    }

    #[test]
    fn areas_add_up_to_the_sphere() {
        let grid = Grid::new(64, 2.0);
        let total: f64 = (0..grid.cell_count()).map(|cell| grid.area_m2(cell)).sum();
        assert!((total / (16.0 * std::f64::consts::PI) - 1.0).abs() < 1e-4);
    }

    #[test]
    fn a_cell_is_found_at_its_own_centre() {
        let grid = Grid::new(32, 1.0);
        assert!((0..grid.cell_count()).all(|cell| grid.cell_at(grid.direction(cell)) == cell));
    }
}
