//! Atolls: rings of reef that have kept up with a sinking volcano in a warm sea.

use glam::{DVec3, Vec2};
use terrella_planet::base::hash::{hash1, signed, unit};
use terrella_planet::base::math::{lerp, ramp, smoothstep};

use super::canvas::{LandformCanvas, LandformSite};
use super::coasts::REEF_FROM_C;
use super::cover_with;
use super::noise::{fractal, perlin};
use super::summits::ConeSummit;
use crate::refine::LevelContext;
use crate::tile::DetailTile;

const RADIUS_M: [f32; 2] = [3500.0, 13_000.0];
const REEF_HALF_WIDTH_M: f32 = 420.0;
const REEF_FLAT_M: f32 = -1.2;
const CAY_M: f32 = 3.0;
const PASS_M: f32 = 14.0;
const LAGOON_M: f32 = -32.0;
/// The lagoon's floor is reached this far inside the reef.
const APRON_M: f32 = 1300.0;
const OUTER_SLOPE: f32 = 0.42;
/// The sizes of the cays and passes along the reef, and of the patch reefs in the lagoon.
const CAYS_M: f32 = 2600.0;
const PATCHES_M: f32 = 520.0;

pub(super) struct Atoll {
    pub site: LandformSite,
    pub radius_m: f32,
    /// Its length over its breadth.
    stretch: f32,
    hash: u32,
}

impl Atoll {
    pub fn on(scale: &LevelContext, summit: &ConeSummit) -> Option<Self> {
        let is_warm =
            scale.planet.formative_normals().mean_temperature_c[summit.cell] > REEF_FROM_C;
        let draw = |purpose: u32| hash1(summit.hash, purpose);
        let along = DVec3::from([1, 2, 3].map(|axis| f64::from(signed(draw(axis)))));
        (is_warm && summit.height_m < LAGOON_M).then(|| Self {
            site: LandformSite::new(summit.centre, along, summit.room_m),
            radius_m: lerp(RADIUS_M[0], RADIUS_M[1], unit(draw(4))).min(0.4 * summit.room_m),
            stretch: lerp(1.1, 1.9, unit(draw(5))),
            hash: summit.hash,
        })
    }

    #[inline(always)]
    fn height_m(&self, flat_m: Vec2, spacing_m: f32) -> f32 {
        let round = flat_m * Vec2::new(1.0, self.stretch) / self.radius_m;
        let lobes =
            0.2 * perlin(self.hash, round * 0.9 + 0.4) + 0.06 * perlin(self.hash, round * 2.7);
        let gradient = (round.normalize_or(Vec2::X) * Vec2::new(1.0, self.stretch)).length();
        let outside_m = (round.length() - 1.0 + lobes) * self.radius_m / gradient;
        // Narrower than a sample, the ring would be a string of beads.
        let half_width_m = REEF_HALF_WIDTH_M.max(0.75 * spacing_m.min(1500.0));
        let noise = |key: u32, size_m: f32| fractal(key, flat_m / size_m, spacing_m / size_m, 0.55);
        let along = noise(!self.hash, CAYS_M);
        let flat_m = REEF_FLAT_M - PASS_M * smoothstep(-0.55, -0.75, along);
        let across = outside_m / half_width_m;
        let cay = ramp(-0.15, 0.5, along) - 1.6 * (across - 0.15) * (across - 0.15);
        let reef_m = flat_m + (CAY_M - REEF_FLAT_M) * cay.max(0.0);
        if across > 0.0 {
            let beyond_m = (outside_m - half_width_m).max(0.0);
            return reef_m - OUTER_SLOPE * beyond_m * beyond_m / (beyond_m + 200.0);
        }
        let patch = smoothstep(0.55, 0.95, noise(self.hash, PATCHES_M));
        let inside = smoothstep(0.0, APRON_M * (1.0 + 0.5 * along), -outside_m - half_width_m);
        lerp(reef_m, lerp(LAGOON_M, 2.0 * REEF_FLAT_M, patch), inside)
    }
}

pub(super) fn lay(canvas: &LandformCanvas, summits: &[ConeSummit], tile: &mut DetailTile) {
    let spacing_m = canvas.scale.spacing_m;
    for atoll in summits.iter().filter_map(|summit| Atoll::on(canvas.scale, summit)) {
        canvas.each(&atoll.site, |spot| {
            let ground_m = &mut tile.ground_m[spot.index];
            // Where the ring cannot be seen, no speck of it is land.
            let highest_m = lerp(REEF_FLAT_M, CAY_M, ramp(2500.0, 1300.0, spacing_m));
            let height_m = atoll.height_m(spot.flat_m, spacing_m).min(highest_m);
            if height_m > *ground_m {
                let out = spot.flat_m.length() / atoll.site.reach_m;
                *ground_m = lerp(*ground_m, height_m, smoothstep(1.0, 0.7, out));
                let sand = ramp(-25.0, -3.0, height_m) * ramp(1.6, 0.8, height_m);
                cover_with(&mut tile.cover[spot.index].sand, sand);
            }
        });
    }
}
