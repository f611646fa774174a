//! The lakes of land that ice has scoured: basins of every size along the streams, drawn out the way
//! that the ice flowed, and full of bays and islands.

use glam::{DVec3, Vec2};
use terrella_planet::base::hash::{hash1, smooth_noise, unit};
use terrella_planet::base::math::{lerp, ramp, smoothstep};
use terrella_planet::{Detail, Water};

use super::canvas::{LandformCanvas, LandformSite, set_dry, set_pond};
use super::course::gradient;
use super::list::ScouredBasin;
use super::noise::{fractal, perlin};
use crate::raster::Raster;
use crate::refine::{LevelContext, PaddedTile};
use crate::rivers::RiverReach;
use crate::tile::DetailTile;

/// Basins are born while samples are between these distances apart, and show from the regional maps
/// down.
const BORN_AT_M: [f32; 2] = [60.0, 2600.0];
/// Half a basin's length when it is born, in samples: in rugged land, and at most on a plain.
const HALF_LENGTH: [f32; 2] = [2.8, 10.0];
const RELIEF_M: [f32; 2] = [400.0, 100.0];
/// Length over breadth, of a basin and of its bays and islands.
const STRETCH: f32 = 1.7;
const GRAIN: f32 = 2.6;
/// The lobes of its outline, for each half-length.
const LOBES: f32 = 2.1;
/// The chance of a basin for each reach of the best lake country, where samples are close and
/// where they are far apart.
const CHANCE: [f32; 2] = [0.004, 0.13];
/// Lake country comes and goes over this distance.
const DISTRICTS_M: f64 = 140_000.0;
const GRADIENTS: [f32; 2] = [0.035, 0.008];
const RUNOFF_M3S_PER_KM2: [f32; 2] = [0.0003, 0.003];
/// A greater river would have silted the basin up.
const GREATEST_M3S: f32 = 120.0;
/// Depth, and the height of ground that holds out as land: metres, and more for each metre of size.
const DEPTH_M: (f32, f32) = (6.0, 0.011);
const FIRM_M: (f32, f32) = (14.0, 0.03);
/// Ground under the level, which would drain the lake, holds out this many times as firmly.
const LOW_FIRMNESS: f32 = 7.0;
/// A basin's claim on the land around heeds only this share of that.
const CLAIM_FIRMNESS: f32 = 0.35;
/// Neither grows beyond this size, and nor do the bays.
const FULL_SIZE_M: f32 = 4500.0;
/// How far bays reach into the field whose zero is the shore, and each finer octave's share.
const BAYS: f32 = 0.8;
const BAYS_GAIN: f32 = 0.72;
/// The greatest bays, as a share of the size; and the field in the middle of level ground.
const BAYS_SHARE: f32 = 0.38;
const FLOODING: f32 = 0.55;
/// The land slopes down to the shore over this much of that field.
const SHORE: f32 = 0.6;

impl AsRef<LandformSite> for ScouredBasin {
    fn as_ref(&self) -> &LandformSite {
        &self.site
    }
}

impl ScouredBasin {
    fn on(scale: &LevelContext, reach: &RiverReach, chance: f32) -> Option<Self> {
        let is_stream = reach.lake == 0 && (1e-9..GREATEST_M3S).contains(&reach.formative_m3s);
        if reach.country.glaciation == 0.0 || !is_stream || reach.from.floor_m < 4.0 {
            return None;
        }
        let centre = reach.from.place.direction;
        let hash = hash1(reach.from.key, scale.key);
        let [dry, wet] = RUNOFF_M3S_PER_KM2;
        let favour = reach.country.glaciation
            * ramp(dry, wet, reach.country.formative_m3s_per_km2)
            * ramp(GRADIENTS[0], GRADIENTS[1], gradient(scale, reach));
        if unit(hash) >= chance * favour {
            return None;
        }
        let district = smooth_noise(7, centre * (scale.planet.grid.radius_m() / DISTRICTS_M));
        // Ice flowed from the poles, more or less.
        let along = DVec3::Z + 0.35 * district.y as f64 * DVec3::Z.cross(centre);
        let open = ramp(RELIEF_M[0], RELIEF_M[1], reach.country.relief_m);
        let samples =
            lerp(HALF_LENGTH[0], HALF_LENGTH[1], unit(hash1(hash, 1)) * (0.25 + 0.75 * open));
        let site = LandformSite::new(centre, along, samples * scale.spacing_m);
        let level_m = 0.5 * (reach.from.floor_m + reach.to.floor_m.max(reach.base_level_m));
        (unit(hash) < chance * favour * ramp(-0.55, 0.15, district.x)).then_some(Self {
            site,
            level_m,
            hash,
        })
    }

    /// Two fields that are positive under water, for a place `out` of the way to the basin's edge.
    /// The second falls more gently on slopes, and keeps other lakes off. `None` far from it.
    #[inline(always)]
    fn wetness(&self, flat_m: Vec2, out: f32, ground_m: f32, spacing_m: f32) -> Option<[f32; 2]> {
        let full_m = self.site.reach_m.min(FULL_SIZE_M);
        let above = (ground_m - self.level_m) / (FIRM_M.0 + FIRM_M.1 * full_m);
        let level = FLOODING - 0.5 * out * out;
        let firm = above.max(-LOW_FIRMNESS * above);
        let plain = [level - firm, level - CLAIM_FIRMNESS * firm];
        let bays_m = BAYS_SHARE * full_m;
        let at = flat_m * Vec2::new(1.0 / GRAIN, 1.0) / bays_m;
        let bays = || BAYS * fractal(self.hash, at, 0.6 * spacing_m / bays_m, BAYS_GAIN).min(1.2);
        let bays = (plain[1] + 1.2 * BAYS > -SHORE).then(bays)?;
        Some(plain.map(|plain| plain + bays))
    }
}

pub(super) fn born(scale: &LevelContext, window: &PaddedTile) -> Vec<ScouredBasin> {
    if !(BORN_AT_M[0]..BORN_AT_M[1]).contains(&scale.spacing_m) {
        return Vec::new();
    }
    let chance = lerp(CHANCE[0], CHANCE[1], ramp(0.0, BORN_AT_M[1], scale.spacing_m));
    window.reaches.iter().filter_map(|reach| ScouredBasin::on(scale, reach, chance)).collect()
}

/// Each basin takes what room the ones before it have left, so that only necks of land part them.
pub(super) fn lay(
    canvas: &LandformCanvas,
    basins: &[ScouredBasin],
    channel: &Raster,
    tile: &mut DetailTile,
) {
    if basins.is_empty() || tile.id.level < canvas.scale.planet.level_of(Detail::Regional) {
        return;
    }
    let mut free = vec![1.0f32; tile.ground_m.len()];
    for basin in basins {
        let deepest_m = DEPTH_M.0 + DEPTH_M.1 * basin.site.reach_m.min(FULL_SIZE_M);
        canvas.each(&basin.site, |spot| {
            let out = (spot.flat_m * Vec2::new(1.0, STRETCH)).length() / basin.site.reach_m;
            if out >= 1.0 || free[spot.index] == 0.0 || tile.depth_m[spot.index] > 0.0 {
                return;
            }
            // Lobes, so that a basin on level ground is no oval.
            let lobes = perlin(!basin.hash, spot.flat_m * (LOBES / basin.site.reach_m));
            let out = out * (1.2 + 0.7 * lobes).max(1.0);
            let index = spot.index;
            let before_m = tile.ground_m[spot.index];
            let room = (ramp(1.0, 0.7, out) * free[index])
                * ramp(-1.0, -2.8, channel.get(spot.at))
                * ramp(0.0, 3.0, before_m)
                * canvas.clear_of_lakes(spot.at);
            let wet = basin.wetness(spot.flat_m, out, before_m, canvas.scale.spacing_m);
            let Some([wet, claim]) = wet.map(|wet| wet.map(|wet| lerp(-SHORE, wet, room))) else {
                return;
            };
            free[index] = free[index].min(ramp(-0.4 * SHORE, -SHORE, claim));
            if wet <= -SHORE {
                return;
            }
            let dug_m = deepest_m * wet.min(1.0) * (0.5 + 0.5 * wet.clamp(0.0, 1.0));
            let ground_m = lerp(before_m, basin.level_m - dug_m, smoothstep(-SHORE, 0.0, wet));
            if wet > -0.8 * SHORE && (wet > 0.0) == (ground_m < basin.level_m) {
                set_pond(tile, index, ground_m, basin.level_m, Water::GlacialLake)
            } else {
                set_dry(tile, index, ground_m)
            }
        });
    }
}
