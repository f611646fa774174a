//! Which nodes of a grid touch.

use crate::sphere::Grid;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connectivity {
    Sides = 4,
    SidesAndCorners = 8,
}

/// Nodes are numbered from 0.
pub trait Neighbours {
    fn node_count(&self) -> usize;

    /// In the order of [`Grid::STEPS`], so those that share a side come first. Where there is none,
    /// it is the node itself.
    fn around(&self, node: usize) -> [usize; 8];

    #[inline(always)]
    fn touching(&self, node: usize, connectivity: Connectivity) -> impl Iterator<Item = usize> {
        self.around(node).into_iter().take(connectivity as usize).filter(move |&next| next != node)
    }
}

impl Neighbours for Grid {
    #[inline]
    fn node_count(&self) -> usize {
        self.cell_count()
    }

    #[inline(always)]
    fn around(&self, node: usize) -> [usize; 8] {
        Grid::around(self, node)
    }
}

/// The width and height of a flat raster, whose nodes go row by row.
#[derive(Clone, Copy, Debug)]
pub struct RasterSize(pub [usize; 2]);

impl Neighbours for RasterSize {
    #[inline]
    fn node_count(&self) -> usize {
        self.0[0] * self.0[1]
    }

    #[inline]
    fn around(&self, node: usize) -> [usize; 8] {
        let [width, height] = self.0;
        let column = node % width;
        let row = node / width;
        Grid::STEPS.map(|(right, down)| {
            let x = column.wrapping_add_signed(right as isize);
            let y = row.wrapping_add_signed(down as isize);
            if x < width && y < height { y * width + x } else { node }
        })
    }
}
