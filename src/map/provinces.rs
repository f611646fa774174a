//! What the climate does not explain of the land's colour: soils and bedrock, in provinces from
//! hundreds of kilometres wide down to a few pixels.

use glam::{DVec3, Vec3};

use crate::World;
use crate::base::hash::smooth_noise;
use crate::base::math::ramp;

const WIDEST_M: f64 = 620_000.0;
/// Each octave's width and weight over the last one's.
const NARROWING: f64 = 0.41;
const WEAKENING: f32 = 0.79;
/// How far an octave pushes the next aside, in its own widths, which folds blobs into streaks.
const FOLDING: f64 = 0.4;

/// Each is about -1 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Province {
    /// How well the soil holds water.
    pub fertility: f32,
    pub stoniness: f32,
    /// Iron, against lime and clay.
    pub redness: f32,
}

pub(crate) struct Provinces {
    key: u32,
    widths_a_radian: f64,
    /// Of each octave that the picture can show.
    weights: Vec<f32>,
}

impl Provinces {
    /// `grain_m` is the size of the finest thing that the picture shows.
    pub fn new(world: &World, grain_m: f32) -> Self {
        let octaves = std::iter::successors(Some((WIDEST_M, 0.95)), |(width_m, weight)| {
            Some((width_m * NARROWING, weight * WEAKENING))
        });
        let weights = octaves
            .map(|(width_m, weight)| weight * ramp(1.5, 4.0, width_m as f32 / grain_m))
            .take_while(|&weight| weight > 0.02);
        Self {
            key: world.recipe.seed_for("provinces").key(),
            widths_a_radian: world.grid.radius_m() / WIDEST_M,
            weights: weights.collect(),
        }
    }

    pub fn at(&self, place: DVec3) -> Province {
        let (mut point, mut sum) = (place * self.widths_a_radian, Vec3::ZERO);
        for &weight in &self.weights {
            let noise = smooth_noise(self.key, point);
            sum += weight * noise;
            point = (point + FOLDING * f64::from(weight) * noise.as_dvec3()) / NARROWING;
        }
        Province { fertility: sum.x, stoniness: sum.y, redness: sum.z }
    }
}
