//! The solids of the plans in view, as the renderer takes them.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{DVec2, DVec3, Vec2};
use terrella_places::town::{Solid, SolidShape, TownPlan, bounds};

use super::sheet::TownPlane;
use crate::globe::overlay_data::{HOUSE_SIZE_M, PackedSolid, SOLIDS_A_CLUSTER, SolidCluster};

/// Solids are packed this share of the houses' reach beyond where they are drawn.
const SLACK: f64 = 0.5;

/// Where the eye is, and how far it sees houses.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct TownViewpoint {
    pub foot: DVec3,
    pub height_m: f64,
    pub houses_reach_m: f64,
}

impl TownViewpoint {
    /// Whether the solids that are packed for this hold all that another sees, with time to spare.
    pub fn serves(&self, other: &Self, radius_m: f64) -> bool {
        let moved_m = self.foot.distance(other.foot) * radius_m;
        let sees_none = other.height_m > (2.0 + SLACK) * other.houses_reach_m;
        sees_none
            || self.houses_reach_m >= other.houses_reach_m
                && moved_m < 0.5 * SLACK * self.houses_reach_m
    }

    fn may_see(&self, size_m: f32, distance_m: f64) -> bool {
        distance_m < self.houses_reach_m * (f64::from(size_m / HOUSE_SIZE_M).min(2.0) + SLACK)
    }
}

/// Only those that may come into sight, which in a great city is a small share. `shown` are the plans that are on screen already.
pub(super) fn pack(
    plans: &[Arc<TownPlan>],
    shown: &[Arc<TownPlan>],
    plane: TownPlane,
    sight: TownViewpoint,
) -> (Vec<PackedSolid>, Vec<SolidCluster>) {
    let (mut solids, mut clusters) = (Vec::new(), Vec::new());
    for plan in plans {
        let is_new = shown.iter().all(|other| other.id != plan.id);
        let eye = plan.frame.flat(sight.foot);
        let mut own: Vec<(DVec2, &Solid)> =
            (plan.solids.iter().map(|solid| (solid.centre(), solid)))
                .filter(|&(at, solid)| sight.may_see(size_m(solid), at.distance(eye)))
                .collect();
        sort_into_clusters(&mut own);
        for cluster in own.chunks(SOLIDS_A_CLUSTER) {
            let [low, high] = corners(cluster);
            clusters.push(SolidCluster {
                centre: plan.frame.place(low.midpoint(high)),
                radius_m: 0.5 * low.distance(high),
            });
            solids.extend(cluster.iter().map(|(_, solid)| {
                packed(solid, |at| plane.position(plan.frame.place(at)), is_new)
            }));
            solids.resize(solids.len().next_multiple_of(SOLIDS_A_CLUSTER), PackedSolid::zeroed());
        }
    }
    (solids, clusters)
}

fn corners(solids: &[(DVec2, &Solid)]) -> [DVec2; 2] {
    bounds(&solids.iter().map(|&(at, _)| at).collect::<Vec<_>>())
}

/// As the leaves of a k-d tree.
fn sort_into_clusters(solids: &mut [(DVec2, &Solid)]) {
    if solids.len() > SOLIDS_A_CLUSTER {
        let [low, high] = corners(solids);
        let axis = (high - low).max_position();
        let half = (solids.len() / 2).next_multiple_of(SOLIDS_A_CLUSTER);
        solids.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        <[_; 2]>::from(solids.split_at_mut(half)).into_iter().for_each(sort_into_clusters);
    }
}

fn size_m(solid: &Solid) -> f32 {
    let radius_m = match solid.shape {
        SolidShape::Box { corners, .. } => {
            corners[0].distance(solid.centre()).max(corners[1].distance(solid.centre())) as f32
        }
        SolidShape::Drum { radii_m, .. } => Vec2::from(radii_m).length(),
    };
    radius_m.max(solid.eaves_m.max(solid.ridge_m) - solid.floor_m)
}

fn packed(solid: &Solid, on_plane: impl Fn(DVec2) -> DVec2, is_new: bool) -> PackedSolid {
    let centre = on_plane(solid.centre());
    let (corners, hip) = match solid.shape {
        SolidShape::Box { corners, hip } => {
            (corners.map(|at| (on_plane(at) - centre).as_vec2()), hip)
        }
        SolidShape::Drum { radii_m, .. } => ([Vec2::from(radii_m); 4], -1.0),
    };
    let [foot_m, eaves_m, ridge_m] =
        [solid.foot_m, solid.eaves_m, solid.ridge_m].map(|metres| metres - solid.floor_m);
    PackedSolid {
        corners,
        centre: centre.as_vec2(),
        floor_m: solid.floor_m,
        size_m: size_m(solid),
        wall: solid.wall,
        foot_m,
        roof: solid.roof,
        eaves_m,
        ridge_m,
        hip,
        finish: f32::from(solid.finish as u8),
        is_new: f32::from(is_new),
    }
}
