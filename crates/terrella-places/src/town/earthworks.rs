//! Cut and fill: how far platforms raise or lower the ground.

use glam::DVec2;
use terrella_planet::base::math::smoothstep;

use super::geometry::{BucketGrid, bounds, middle, nearest_side};

/// The bank that leads back to the natural ground is this wide.
pub const BANK_M: f64 = 3.0;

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
    pub fn new(reach_m: f64) -> Self {
        Self { platforms: Vec::new(), grid: BucketGrid::new(reach_m) }
    }

    /// Takes so much of the slope out of a convex piece of ground.
    pub fn level(&mut self, outline: Vec<DVec2>, gradient: DVec2) {
        let [low, high] = bounds(&outline);
        self.grid.add(&[low - BANK_M, high + BANK_M], self.platforms.len());
        self.platforms.push(Platform { centre: middle(&outline), outline, gradient });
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
