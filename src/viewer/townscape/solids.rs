//! The solids of the plans in view, as the renderer takes them.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{DVec2, Vec2};
use terrella_places::town::{Solid, SolidShape, TownPlan, bounds};

use super::sheet::TownPlane;
use crate::globe::overlay_data::{PackedSolid, SOLIDS_A_CLUSTER, SolidCluster};

/// `shown` are the plans that are on screen already.
pub(super) fn pack(
    plans: &[Arc<TownPlan>],
    shown: &[Arc<TownPlan>],
    plane: TownPlane,
) -> (Vec<PackedSolid>, Vec<SolidCluster>) {
    let (mut solids, mut clusters) = (Vec::new(), Vec::new());
    for plan in plans {
        let is_new = shown.iter().all(|other| other.id != plan.id);
        let mut own: Vec<(DVec2, &Solid)> =
            plan.solids.iter().map(|solid| (solid.centre(), solid)).collect();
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
        size_m: corners[0].length().max(corners[1].length()).max(eaves_m.max(ridge_m)),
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
