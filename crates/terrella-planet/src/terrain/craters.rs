//! Impact craters, oldest first, so that young ones cut through old ones.

use glam::Vec3;

use super::tools::filters::blur;
use super::tools::fractal::Fractal;
use super::tools::geometry::{RADIUS_KM, TerrainRng, chord_km};
use super::tools::patch::field_by_patch;
use crate::base::hash::Seed;
use crate::base::math::{lerp, smoothstep};
use crate::sphere::Field;

const SMALLEST_RADIUS_KM: f32 = 28.0;
const LARGEST_RADIUS_KM: f32 = 1300.0;
/// The number of craters wider than a size falls as that size to this power.
const SIZE_EXPONENT: f32 = 1.7;
/// Ejecta reach this many radii from the centre.
pub(super) const BLANKET: f32 = 2.2;

#[derive(Clone, Copy)]
pub(super) struct ImpactCrater {
    pub centre: Vec3,
    pub radius_km: f32,
    pub depth_m: f32,
    /// The height of the ground that was hit.
    pub ground_m: f32,
}

impl ImpactCrater {
    /// The new height of ground that lies `out` radii from the centre.
    pub fn strike(&self, before_m: f32, out: f32, rubble: f32) -> f32 {
        const RIM: f32 = 0.35;
        if out >= 1.0 {
            let blanket = ((BLANKET - out) / (BLANKET - 1.0)).max(0.0);
            return before_m
                + self.depth_m
                    * RIM
                    * blanket
                    * blanket
                    * blanket
                    * (1.0 + 0.4 * rubble * (out - 1.0));
        }
        // A large crater's walls slump to a flat floor, and its middle rebounds: as a peak, or in
        // the very largest as a ring.
        let floor = lerp(0.1, 0.68, smoothstep(30.0, 160.0, self.radius_km));
        let wall = ((out - floor) / (1.0 - floor)).max(0.0);
        let ring = 0.45 * smoothstep(280.0, 420.0, self.radius_km);
        let rebound = smoothstep(0.2 - 0.2 * ring, 0.0, (out - ring).abs())
            * smoothstep(45.0, 90.0, self.radius_km);
        let shape = lerp(RIM - 1.0, RIM, wall * wall.sqrt())
            + (0.4 - 0.5 * ring) * rebound * (1.0 + 0.4 * rubble);
        lerp(self.ground_m, before_m, lerp(0.12, 1.0, wall * wall)) + self.depth_m * shape
    }
}

pub(super) fn bombard(elevation_m: &mut Field<f32>, count: u32, seed: Seed) {
    if count == 0 {
        return;
    }
    let mut rng = TerrainRng::new(seed);
    let ground_m = blur(elevation_m, 100.0);
    let mut craters: Vec<(f32, ImpactCrater)> = (0..count)
        .map(|_| {
            let rarest = libm::powf(SMALLEST_RADIUS_KM / LARGEST_RADIUS_KM, SIZE_EXPONENT);
            let radius_km =
                SMALLEST_RADIUS_KM * libm::powf(rng.between(rarest, 1.0), -1.0 / SIZE_EXPONENT);
            let centre = rng.place();
            let freshness = rng.between(0.0, 1.0);
            let depth_m =
                330.0 * libm::powf(radius_km, 0.36) * lerp(0.25, 1.0, freshness * freshness);
            // The great basins date from the first bombardment.
            let time = freshness / (1.0 + radius_km / 150.0);
            (
                time,
                ImpactCrater {
                    centre,
                    radius_km,
                    depth_m,
                    ground_m: ground_m.sample(centre.as_dvec3()),
                },
            )
        })
        .collect();
    craters.sort_by(|a, b| a.0.total_cmp(&b.0));
    // A crater lies in the floor or on the rim of any larger, older one.
    let mut large: Vec<ImpactCrater> = Vec::new();
    for (_, crater) in &mut craters {
        for old in large.iter().filter(|old| old.radius_km > 1.5 * crater.radius_km) {
            crater.ground_m = old.strike(
                crater.ground_m,
                chord_km(old.centre, crater.centre) / old.radius_km,
                0.0,
            );
        }
        if crater.radius_km > 4.0 * SMALLEST_RADIUS_KM {
            large.push(*crater);
        }
    }

    let rubble = Fractal::new(seed, 240.0, 10.0, 0.65);
    *elevation_m = field_by_patch(elevation_m.grid(), |patch| {
        let points = patch.points();
        let rubble = rubble.over(&points);
        let (centre, radius) = points.bounds();
        let mut heights_m: Vec<f32> = patch.cells().map(|cell| elevation_m[cell]).collect();
        for (_, crater) in &craters {
            let is_near = chord_km(crater.centre, centre)
                < radius * RADIUS_KM + 1.2 * BLANKET * crater.radius_km;
            if is_near && crater.radius_km > 0.7 * points.spacing_km {
                for (i, height_m) in heights_m.iter_mut().enumerate() {
                    let out = chord_km(points.get(i), crater.centre) / crater.radius_km;
                    *height_m = crater.strike(*height_m, out * (1.0 + 0.03 * rubble[i]), rubble[i]);
                }
            }
        }
        heights_m
    });
}
