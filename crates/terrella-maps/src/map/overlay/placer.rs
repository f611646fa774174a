//! Keeps labels apart: first come, first served, with a uniform grid to find what is near.

use glam::{DVec2, UVec2};

/// The side of a square of the grid, in nominal pixels.
const SQUARE: f64 = 48.0;
/// A rectangle in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PixelRect {
    pub corner: DVec2,
    pub size: DVec2,
}

impl PixelRect {
    pub fn around(centre: DVec2, size: DVec2) -> Self {
        Self { corner: centre - size / 2.0, size }
    }

    pub fn far_corner(self) -> DVec2 {
        self.corner + self.size
    }

    pub fn centre(self) -> DVec2 {
        self.corner + self.size / 2.0
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { corner: self.corner - margin, size: self.size + 2.0 * margin }
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.corner.cmplt(other.far_corner()) & other.corner.cmplt(self.far_corner())).all()
    }

    pub fn outline(self) -> Vec<DVec2> {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y, DVec2::ZERO, DVec2::X];
        corners.map(|corner| self.corner + self.size * corner).into()
    }
}

pub struct CollisionGrid {
    pub size: DVec2,
    /// The pixels in one nominal pixel.
    pub unit: f64,
    columns: u32,
    /// The areas that reach into each square, row by row.
    squares: Vec<Vec<PixelRect>>,
}

impl CollisionGrid {
    pub fn new(size: DVec2, unit: f64) -> Self {
        let UVec2 { x: columns, y: rows } = (size / (SQUARE * unit)).as_uvec2() + 1;
        Self { size, unit, columns, squares: vec![Vec::new(); (columns * rows) as usize] }
    }

    pub fn holds(&self, point: DVec2) -> bool {
        point.cmpge(DVec2::ZERO).all() && point.cmple(self.size).all()
    }

    pub fn take(&mut self, area: PixelRect) {
        self.squares_under(area).for_each(|square| self.squares[square].push(area));
    }

    pub fn is_taken(&self, area: PixelRect) -> bool {
        let mut near = self.squares_under(area).flat_map(|square| &self.squares[square]);
        near.any(|other| other.overlaps(area))
    }

    /// Whether an area is in the frame and clear of all that has been taken.
    pub fn is_free(&self, area: PixelRect) -> bool {
        self.holds(area.corner) && self.holds(area.far_corner()) && !self.is_taken(area)
    }

    fn squares_under(&self, area: PixelRect) -> impl Iterator<Item = usize> + use<> {
        let square = |point: DVec2| (point.min(self.size) / (SQUARE * self.unit)).as_uvec2();
        let first = square(area.corner);
        let last = square(area.far_corner());
        let columns = self.columns;
        (first.y..=last.y)
            .flat_map(move |y| (first.x..=last.x).map(move |x| (y * columns + x) as usize))
    }
}
