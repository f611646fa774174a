//! The places of a patch's samples, and which of them lie within a site.

use glam::{DVec3, IVec2, Vec2};
use terrella_planet::sphere::Face;

use super::canvas::{LandformSample, LandformSite};
use crate::level_context::LevelContext;
use crate::patch::LatticePatch;

pub(super) struct SampleGrid {
    patch: LatticePatch,
    spacing_m: f32,
    radius_m: f64,
    tangents: [Vec<f64>; 2],
}

impl SampleGrid {
    pub fn new(scale: &LevelContext, patch: LatticePatch) -> Self {
        let tangent = |i: i32| Face::tangent(f64::from(i) / f64::from(patch.face_intervals()));
        let tangents =
            [0, 1].map(|axis| (patch.min[axis]..=patch.max[axis]).map(tangent).collect());
        Self { patch, spacing_m: scale.spacing_m, radius_m: scale.planet.grid.radius_m(), tangents }
    }

    /// A sample's place, in metres from the planet's centre.
    #[inline(always)]
    pub fn place_m(&self, at: IVec2) -> DVec3 {
        let x = self.tangents[0][at.x as usize];
        let y = self.tangents[1][at.y as usize];
        self.patch.face.direction_from_tangents(x, y) * self.radius_m
    }

    #[inline(always)]
    pub fn position(&self, index: usize) -> IVec2 {
        let width = self.tangents[0].len();
        IVec2::new((index % width) as i32, (index / width) as i32)
    }

    /// Visits each sample within a site's reach.
    #[inline(always)]
    pub fn each(&self, site: &LandformSite, mut visit: impl FnMut(LandformSample)) {
        let Some((low, high)) = self.bounds(site) else { return };
        let [normal, x_axis, y_axis] = self.patch.face.axes();
        for y in low.y..=high.y {
            let row = normal + y_axis * self.tangents[1][y as usize];
            for x in low.x..=high.x {
                let on_cube = row + x_axis * self.tangents[0][x as usize];
                let flat_m = site.flat_m(on_cube, self.radius_m);
                if flat_m.length_squared() < site.reach_m * site.reach_m {
                    let index = y as usize * self.tangents[0].len() + x as usize;
                    visit(LandformSample { index, at: IVec2::new(x, y), flat_m });
                }
            }
        }
    }

    pub fn bounds(&self, site: &LandformSite) -> Option<(IVec2, IVec2)> {
        let face = self.patch.face;
        if site.centre.dot(face.axes()[0]) < 0.3 {
            return None;
        }
        let [xx, xy, yy] = face.shear(site.centre);
        // The lattice's shape changes across a large site.
        let slack = 1.05 + 3.0 * site.reach_m / self.radius_m as f32;
        let samples = slack * site.reach_m / self.spacing_m;
        let extent = Vec2::new((xy * xy + yy * yy).sqrt() / (xx * yy), 1.0 / yy) * samples;
        let centre = self.patch.lattice(face.chart(site.centre)) - self.patch.min.as_dvec2();
        let low = (centre - extent.as_dvec2()).as_ivec2().max(IVec2::ZERO);
        let high = (centre + extent.as_dvec2()).as_ivec2().min(self.patch.size() - 1);
        low.cmple(high).all().then_some((low, high))
    }
}
