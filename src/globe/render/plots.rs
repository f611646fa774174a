//! Where things may stand: squares of a lattice on the patches near the eye. A workgroup of
//! `shaders/props/scatter.wgsl` decides what stands in each.

use std::f64::consts::FRAC_PI_2;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, UVec2};

use terrella_planet::sphere::ChartedPoint;

use crate::globe::Pose;
use crate::globe::display::Quality;
use crate::globe::overlay_data::{SolidCluster, houses_reach_m};
use crate::globe::streaming::{DrawnPatch, EXTRA_SPLITS};

/// Cells along a plot's side.
pub(super) const PLOT_CELLS: u32 = 8;
/// The most workgroups that every adapter runs at once.
pub(super) const MOST_PLOTS: usize = 65_535;

/// Each cell holds one thing at most.
#[derive(Clone, Copy, Debug)]
pub(super) enum ScatterLattice {
    Trees,
    /// And bushes.
    Stones,
    /// And pebbles.
    Grass,
}

impl ScatterLattice {
    /// What a plot has in place of a lattice if it is a cluster of a town's solids.
    pub const SOLIDS: u32 = 3;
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
pub(super) fn lattice_plots(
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
    plots
}

/// Those of the clusters within reach. Each is lit as the nearest point of the ground that is drawn: its
/// `first_cell` is that point, and its `patch_cells` the cluster's number.
pub(super) fn solid_plots(
    clusters: &[SolidCluster],
    patches: &[DrawnPatch],
    pose: &Pose,
    eye_height_m: f64,
    quality: Quality,
) -> Vec<Plot> {
    const STEPS_A_PATCH: f64 = 65_536.0;
    let reach_m = 2.0 * f64::from(houses_reach_m(quality));
    let foot = pose.eye.normalize();
    let near: Vec<(u32, &DrawnPatch)> =
        (0..).zip(patches).filter(|(_, patch)| patch.distance_m < reach_m).collect();
    let plot = |(number, cluster): (u32, &SolidCluster)| {
        let distance_m = (cluster.centre.distance(foot) * pose.radius_m).hypot(eye_height_m);
        (distance_m - cluster.radius_m < reach_m).then_some(())?;
        let ChartedPoint { face, chart, .. } = ChartedPoint::new(cluster.centre);
        let nearest_in = |&(index, patch): &(u32, &DrawnPatch)| {
            let within = chart / patch.id.size() - patch.id.at.as_dvec2();
            let nearest = within.clamp(DVec2::ZERO, DVec2::ONE);
            (
                f64::from(patch.id.face != face) + nearest.distance(within) * patch.id.size(),
                index,
                nearest,
            )
        };
        let (_, patch_index, within) =
            near.iter().map(nearest_in).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Plot {
            first_cell: (within * STEPS_A_PATCH).as_uvec2(),
            patch_index,
            patch_cells: number,
            lattice: ScatterLattice::SOLIDS,
            cell_m: (1.0 / STEPS_A_PATCH) as f32,
        })
    };
    (0..).zip(clusters).filter_map(plot).collect()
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

    #[test]
    fn solids_lie_where_the_shaders_read_them() {
        use crate::globe::overlay_data::PackedSolid;
        let fields = fields!(PackedSolid: corners centre floor_m size_m wall foot_m roof eaves_m ridge_m hip finish is_new);
        assert_laid_out_alike("Solid", size_of::<PackedSolid>(), &fields);
    }
}
