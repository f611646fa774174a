//! The level of the basins and valley floors around a place. Ground far above it is upland.

use glam::{DVec3, IVec2};

use super::Planet;
use crate::base::math::{lerp, lerp_range};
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
        self.floor_reader()(direction)
    }

    /// [`Self::floor_m`] for neighbouring places, which mostly lie between the same four cells.
    pub fn floor_reader(&self) -> impl FnMut(DVec3) -> f32 {
        let grid = &self.grid;
        let mut last = None;
        let mut corners_m = [[0.0; 2]; 2];
        move |direction| {
            let (face, chart) = Face::locate(direction);
            let (low, share) = grid.between_cells(chart);
            if last != Some((face, low)) {
                last = Some((face, low));
                let mut floor_m = |dx: i32, dy: i32| {
                    let cell = grid.wrapped_cell(face, low.x + dx, low.y + dy);
                    // Past a corner of the cube, the place's own cell stands in.
                    last = last.filter(|_| cell.is_some());
                    self.cell_floor_m(cell.unwrap_or_else(|| grid.cell_at(direction)))
                };
                corners_m = [0, 1].map(|dy| [0, 1].map(|dx| floor_m(dx, dy)));
            }
            let [below_m, above_m] = corners_m.map(|row_m| lerp_range(row_m, share.x));
            lerp(below_m, above_m, share.y)
        }
    }
}
