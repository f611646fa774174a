//! Makes the ground level under each building, and level across each street.

use glam::DVec2;

use super::earthworks::Earthworks;
use super::geometry::{middle, strip};
use super::layout::TownLayout;

/// Gentler ground is left as it is.
const LEAST_SLOPE: f64 = 0.02;

pub(super) fn earthworks(layout: &TownLayout) -> Earthworks {
    let TownLayout { site, plan, .. } = layout;
    let mut works = Earthworks::new(site.reach_m);
    let mut level = |outline: Vec<DVec2>, kept: DVec2| {
        let centre = middle(&outline);
        let gradient = site.gradient(&site.height_m, centre, 5.0);
        let gradient = gradient - kept * kept.dot(gradient);
        if gradient.length() > LEAST_SLOPE && site.is_dry(centre) {
            works.level(outline, gradient);
        }
    };
    plan.buildings.iter().for_each(|building| level(building.outline.clone(), DVec2::ZERO));
    for street in &plan.streets {
        for &[from, to] in street.line.array_windows() {
            level(strip([from, to], street.width_m).into(), (to - from).normalize_or_zero());
        }
    }
    works
}
