//! Cut and fill: the ground is level under each building, and level across each street.

use glam::DVec2;
use terrella_planet::base::math::smoothstep;

use super::geometry::{BucketGrid, bounds, middle, nearest_side, strip};
use super::layout::TownLayout;

/// The bank that leads back to the natural ground is this wide.
pub const BANK_M: f64 = 3.0;
/// Gentler ground is left as it is.
const LEAST_SLOPE: f64 = 0.02;

/// A convex piece of ground, and the part of its slope that is taken out.
struct Platform {
    outline: Vec<DVec2>,
    centre: DVec2,
    gradient: DVec2,
}

#[derive(Default)]
pub(super) struct Earthworks {
    platforms: Vec<Platform>,
    grid: BucketGrid,
}

impl Earthworks {
    pub fn of(layout: &TownLayout) -> Self {
        let TownLayout { site, plan, .. } = layout;
        let mut works = Self { platforms: Vec::new(), grid: BucketGrid::new(site.reach_m) };
        let mut level = |outline: Vec<DVec2>, kept: DVec2| {
            let centre = middle(&outline);
            let gradient = site.gradient(&site.height_m, centre, 5.0);
            let gradient = gradient - kept * kept.dot(gradient);
            if gradient.length() > LEAST_SLOPE && site.is_dry(centre) {
                let [low, high] = bounds(&outline);
                works.grid.add(&[low - BANK_M, high + BANK_M], works.platforms.len());
                works.platforms.push(Platform { outline, centre, gradient });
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

    /// Negative where the ground is cut away.
    pub fn rise_m(&self, at: DVec2) -> f32 {
        if self.platforms.is_empty() {
            return 0.0;
        }
        let (mut sum_m, mut weights, mut most) = (0.0, 1e-9, 0.0_f64);
        for platform in self.grid.near(&[at]).map(|number| &self.platforms[number]) {
            let share = f64::from(smoothstep(
                BANK_M as f32,
                0.0,
                nearest_side(&platform.outline, at).0 as f32,
            ));
            sum_m += share.powi(4) * (platform.centre - at).dot(platform.gradient);
            weights += share.powi(4);
            most = most.max(share);
        }
        (most * sum_m / weights) as f32
    }
}
