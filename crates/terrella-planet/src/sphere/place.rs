//! A place that remembers its chart coordinates, which are slow to work out.

use glam::{DVec2, DVec3};

use super::Face;

#[derive(Clone, Copy, Debug)]
pub struct ChartedPoint {
    pub direction: DVec3,
    pub face: Face,
    pub chart: DVec2,
}

impl ChartedPoint {
    #[inline(always)]
    pub fn new(direction: DVec3) -> Self {
        let (face, chart) = Face::locate_quickly(direction);
        Self { direction, face, chart }
    }

    #[inline(always)]
    pub fn chart_on(&self, face: Face) -> DVec2 {
        if face == self.face { self.chart } else { self.chart_on_other(face) }
    }

    #[cold]
    #[inline(never)]
    fn chart_on_other(&self, face: Face) -> DVec2 {
        face.chart(self.direction)
    }

    /// Equal only for the very same place.
    #[inline]
    pub fn bits(&self) -> [u64; 3] {
        self.direction.to_array().map(f64::to_bits)
    }

    #[inline]
    pub fn hash(&self) -> u32 {
        let [x, y, z] = self.bits();
        crate::base::hash::mix64(x ^ y.rotate_left(21) ^ z.rotate_left(42)) as u32
    }
}
