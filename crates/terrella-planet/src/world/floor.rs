//! The level of the basins and valley floors around a place. Ground far above it is upland.

use glam::{DVec3, IVec2};

use super::Planet;
use crate::base::math::lerp;
use crate::sphere::Face;

/// How much the region's mean height counts against the cell's own.
const REGION_SHARE: f32 = 0.6;
/// Floors lie this share of a cell's relief under the mean.
const RELIEF_SHARE: f32 = 0.45;

impl Planet {
    pub fn cell_floor_m(&self, cell: usize) -> f32 {
        let (face, x, y) = self.grid.position(cell);
        let region_m = self.regions.at(face, IVec2::new(x, y)).mean_m;
        let mean_m = lerp(self.terrain.elevation_m[cell].max(0.0), region_m, REGION_SHARE);
        (mean_m - RELIEF_SHARE * self.hydrology.relief_m[cell]).max(0.0)
    }

    /// Bilinear between the cells.
    pub fn floor_m(&self, direction: DVec3) -> f32 {
        let grid = &self.grid;
        let (face, chart) = Face::locate(direction);
        let (low, share) = grid.between_cells(chart);
        let floor_m = |dx: i32, dy: i32| {
            let cell = grid.wrapped_cell(face, low.x + dx, low.y + dy);
            self.cell_floor_m(cell.unwrap_or_else(|| grid.cell_at(direction)))
        };
        let row = |dy: i32| lerp(floor_m(0, dy), floor_m(1, dy), share.x);
        lerp(row(0), row(1), share.y)
    }
}
