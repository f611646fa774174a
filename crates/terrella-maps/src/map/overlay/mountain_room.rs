//! A drawing's mountains, which names go round.

use super::{CollisionGrid, PixelRect};
use glam::DVec2;

/// The share of a drawing's mountains that generated names may cover.
const MOST_BURIED: f64 = 0.1;

/// A drawing's mountains, which names go round.
pub struct MountainRoom {
    bodies: CollisionGrid,
    /// The square pixels of them that generated names may still cover.
    pub(super) spare_px2: f64,
}

impl MountainRoom {
    pub fn new(bodies: &[PixelRect], size: DVec2, unit: f64) -> Self {
        let mut grid = CollisionGrid::new(size, unit);
        bodies.iter().for_each(|&body| grid.take(body));
        let whole_px2: f64 = bodies.iter().map(|body| body.size.element_product()).sum();
        Self { bodies: grid, spare_px2: MOST_BURIED * whole_px2 }
    }

    /// About how many square pixels of them a name would hide.
    pub(super) fn under(&self, boxes: &[PixelRect]) -> f64 {
        let hidden = |area: &PixelRect| {
            let count = (area.size.x / area.size.y).ceil().max(1.0);
            let size = area.size / DVec2::new(count, 1.0);
            let parts = (0..count as u32).map(|part| PixelRect {
                corner: area.corner + DVec2::X * size.x * f64::from(part),
                size,
            });
            parts.filter(|&part| self.bodies.is_taken(part)).count() as f64 * size.element_product()
        };
        boxes.iter().map(hidden).sum()
    }
}
