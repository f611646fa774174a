//! Where things may stand: squares of a lattice on the patches near the eye. A workgroup of
//! `shaders/props/scatter.wgsl` decides what stands in each.

use std::f64::consts::FRAC_PI_2;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, UVec2};

use crate::globe::Pose;
use crate::globe::display::Quality;
use crate::globe::streaming::{DrawnPatch, EXTRA_SPLITS};

/// Cells along a plot's side.
pub(super) const PLOT_CELLS: u32 = 8;
/// The most workgroups that every adapter runs at once.
const MOST_PLOTS: usize = 65_535;

/// Each cell holds one thing at most.
#[derive(Clone, Copy, Debug)]
pub(super) enum ScatterLattice {
    /// And houses.
    Trees,
    /// And bushes.
    Stones,
    /// And pebbles.
    Grass,
}

impl ScatterLattice {
    pub const ALL: [Self; 3] = [Self::Trees, Self::Stones, Self::Grass];

    /// Roughly: a whole number of them fits a patch.
    pub fn cell_m(self) -> f32 {
        [6.5, 2.4, 0.3][self as usize]
    }

    pub fn reach_m(self, quality: Quality) -> f32 {
        let by_quality = match self {
            Self::Trees => [350.0, 1400.0, 3000.0, 3000.0],
            Self::Stones => [100.0, 300.0, 600.0, 600.0],
            Self::Grass => [18.0, 32.0, 50.0, 50.0],
        };
        by_quality[quality as usize]
    }
}

/// Mirrors `Plot` in `shaders/props/scatter.wgsl`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Plot {
    first_cell: UVec2,
    patch_index: u32,
    patch_cells: u32,
    lattice: u32,
    cell_m: f32,
}

/// Nearest first, roughly.
pub(super) fn plots(
    patches: &[DrawnPatch],
    pose: &Pose,
    finest_level: u8,
    quality: Quality,
) -> Vec<Plot> {
    let foot = pose.eye.normalize();
    let mut plots = Vec::new();
    for lattice in ScatterLattice::ALL {
        let reach_m = f64::from(lattice.reach_m(quality));
        for (patch_index, DrawnPatch { id, .. }) in
            (0..).zip(patches).filter(|(_, patch)| patch.distance_m < reach_m)
        {
            // The same cells, however the ground is split into patches.
            let splits = u32::from(finest_level + EXTRA_SPLITS - id.level());
            let side_m = id.size() * FRAC_PI_2 * pose.radius_m;
            let smallest_m = side_m / f64::from(1 << splits);
            let patch_cells = ((smallest_m / f64::from(lattice.cell_m())).round() as u32) << splits;
            let cell_m = side_m / f64::from(patch_cells);
            let firsts = || (0..patch_cells).step_by(PLOT_CELLS as usize);
            let is_near = |first: &UVec2| {
                let middle = first.as_dvec2() + DVec2::splat(0.5 * f64::from(PLOT_CELLS));
                let place = id.face.direction(id.chart(middle / f64::from(patch_cells)));
                place.distance(foot) * pose.radius_m < reach_m + cell_m * f64::from(PLOT_CELLS)
            };
            let lattice = lattice as u32;
            let cell_m = cell_m as f32;
            let near =
                firsts().flat_map(|y| firsts().map(move |x| UVec2::new(x, y))).filter(is_near);
            plots.extend(near.map(|first_cell| Plot {
                first_cell,
                patch_index,
                patch_cells,
                lattice,
                cell_m,
            }));
        }
    }
    plots.truncate(MOST_PLOTS);
    plots
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::globe::render::tests::{assert_laid_out_alike, fields};

    #[test]
    fn plots_lie_where_the_shaders_read_them() {
        let fields = fields!(Plot: first_cell patch_index patch_cells lattice cell_m);
        assert_laid_out_alike("Plot", size_of::<Plot>(), &fields);
    }
}
