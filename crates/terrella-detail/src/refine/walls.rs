//! Cuts each reach's valley into the land: a flat floor between walls of one slope.
//!
//! Where valleys overlap the lowest wall wins, which leaves a knife ridge between them. The part of
//! a valley that is narrower than a sample is shown but not handed down, so that the next level can
//! cut it again, more narrowly and where the river has wandered to.

use terrella_planet::base::hash::smooth_noise;
use terrella_planet::base::math::{at_least, at_most, lerp, ramp};
use terrella_planet::base::simd::{apply, vectorised};

use super::LevelContext;
use crate::channel_half_width_m;
use crate::patch::LatticePatch;
use crate::raster::Raster;
use crate::rivers::RiverReach;
use crate::stamp::{LANES, LatticeSegment, Runs};

/// Lengths here are in samples. A wall is cut this far from its stream, and inherited beyond.
pub(crate) const WALL_REACH: f32 = 3.1;
const FADE: f32 = 1.0;
/// Nothing nearer to the stream than this is handed down.
const HELD: f32 = 0.85;
/// A narrower valley is shown this wide, or it would break up into pits.
const NOTCH: f32 = 1.7;
/// The notch of a stream that is too small to draw has this share of its depth on coarse samples.
const FAINT_NOTCH: f32 = 0.45;
/// From 0 if the broad part of a valley fades as a parabola to 1 if it is a V.
const BROAD_FULLNESS: f32 = 1.5;
/// The share of a floodplain's width that is quite flat.
const FLAT_SHARE: f32 = 0.6;
/// Its width varies by this share, over so many of the spacings that it was born at.
const GORGES: f32 = 1.3;
const GORGE_SPACINGS: f32 = 2.5;
const FJORD_FLOOR_M: f32 = 650.0;
/// Walls step in and out by this share of their distance, as buttresses and bays.
const BUTTRESSES: f32 = 0.03;
/// Walls are always this much steeper than their stream.
const OVER_GRADIENT: f32 = 1.15;
/// Above a reach of one of the world's rivers, its floor goes on rising at this many times its gradient.
/// A level one would undercut the reach before, which keeps its height.
const UPSTREAM_RISE: f32 = 3.0;
/// A bank is so high, and higher by so much for each fourth root of its river's m³/s.
const LEAST_BANK_M: f32 = 0.8;
const BANK_RISE_M: f32 = 0.6;

pub(super) struct Cuts {
    /// The land as it is handed down, and as it is shown.
    pub kept_m: Raster,
    pub shown_m: Raster,
    /// Samples from the nearest valley floor, up to [`WALL_REACH`].
    pub away: Raster,
}

/// One reach's section, with lengths in samples.
struct WallProfile {
    channel: f32,
    bank_m: f32,
    floor: f32,
    rounding: f32,
    rise_m: f32,
    broad: f32,
    notch: f32,
}

impl WallProfile {
    #[inline(always)]
    fn new(scale: &LevelContext, reach: &RiverReach) -> Self {
        let section = &reach.section;
        let per_m = 1.0 / scale.spacing_m;
        let (from, to) = (&reach.from, &reach.to);
        let length = (from.place.direction - to.place.direction).as_vec3().length()
            / scale.spacing_radians as f32;
        let fall_m = (from.floor_m - to.floor_m).abs() / at_least(length, 0.5);
        let drowned = ramp(0.0, -60.0, at_most(from.floor_m, to.floor_m));
        let floor_m = at_least(FLAT_SHARE * reach.plain_half_width_m(), section.least_floor_m);
        // Gorges and basins alternate along a valley.
        let floor_m = if floor_m * per_m > 0.2 && scale.spacing_m < 1000.0 {
            let stretch_m = f64::from(GORGE_SPACINGS * reach.section.birth_spacing_m.min(1200.0));
            let place = from.place.direction * (scale.planet.grid.radius_m() / stretch_m);
            floor_m * (1.0 + GORGES * smooth_noise(0, place).x).clamp(0.15, 1.6)
        } else {
            floor_m
        };
        let floor = at_least(floor_m, FJORD_FLOOR_M * drowned) * per_m;
        let is_drawn = reach.formative_m3s >= scale.least_drawn_m3s() || to.floor_m < 0.0;
        let bank_m = LEAST_BANK_M + BANK_RISE_M * reach.formative_m3s.sqrt().sqrt();
        let age = at_most(scale.spacing_m / section.birth_spacing_m, 1.0);
        let faint = lerp(1.0, FAINT_NOTCH, ramp(800.0, 4000.0, scale.spacing_m));
        Self {
            channel: channel_half_width_m(reach.formative_m3s) * per_m,
            bank_m: bank_m * ramp(0.0, 0.01, reach.formative_m3s) * ramp(0.0, 3.0, to.floor_m),
            floor,
            rounding: section.rounding_m * per_m + 0.15 * floor,
            rise_m: at_least(section.wall_slope * scale.spacing_m, OVER_GRADIENT * fall_m),
            broad: section.broad * age,
            notch: if is_drawn { 1.0 } else { faint },
        }
    }

    /// The height above the stream. The wall is a hyperbola, which straightens beyond its foot.
    #[inline(always)]
    fn height_m(&self, distance: f32) -> f32 {
        let beyond = at_least(distance - self.floor, 0.0);
        let wall = (beyond * beyond + self.rounding * self.rounding).sqrt() - self.rounding;
        self.rise_m * wall
            + self.bank_m * at_most(at_least(1.6 * (distance - self.channel), 0.0), 1.0)
    }
}

#[apply(vectorised)]
pub(super) fn cut(
    scale: &LevelContext,
    patch: &LatticePatch,
    [land_m, bumps]: [&Raster; 2],
    reaches: &[RiverReach],
) -> Cuts {
    let away = Raster::uniform(patch.size(), WALL_REACH);
    let mut cuts = Cuts { kept_m: land_m.clone(), shown_m: land_m.clone(), away };
    let mut runs = Runs::default();
    for reach in reaches {
        let (from, to) = (&reach.from, &reach.to);
        let Some(segment) = LatticeSegment::new(patch, &from.place, &to.place) else { continue };
        let profile = WallProfile::new(scale, reach);
        let flat = at_most(profile.floor, 1.2);
        let stretch = WALL_REACH / (WALL_REACH - flat);
        let floors_m = [from.floor_m, to.floor_m];
        let upstream_rise = if reach.trunk_m.is_none() { UPSTREAM_RISE } else { 0.0 };
        let depths_m = [from.depth_m, to.depth_m];
        let land_m = land_m.lanes();
        let bumps = bumps.lanes();
        let mut kept_m = cuts.kept_m.lanes_mut();
        let mut shown_m = cuts.shown_m.lanes_mut();
        let mut away = cuts.away.lanes_mut();
        segment.stamp(
            WALL_REACH,
            &mut runs,
            #[inline(always)]
            |run| {
                let land_m = land_m.get(run);
                let bumps = bumps.get(run);
                let mut kept = kept_m.get(run);
                let mut shown = shown_m.get(run);
                let mut near = away.get(run);
                for i in 0..LANES {
                    let along = run.along[i];
                    let distance = run.distance[i];
                    let fallen = along + upstream_rise * at_most(run.abreast[i], 0.0);
                    let above_m = at_least(land_m[i] - lerp(floors_m[0], floors_m[1], fallen), 0.0);
                    let depth_m = at_most(above_m, lerp(depths_m[0], depths_m[1], along));
                    let left = at_least(WALL_REACH - distance, 0.0);
                    let frayed = distance * (1.0 + BUTTRESSES * bumps[i]);
                    let wall_m = above_m - profile.height_m(at_least(frayed, HELD));
                    let hollow = left * (1.0 / WALL_REACH);
                    let hollow = hollow * lerp(hollow, 1.0, BROAD_FULLNESS);
                    let broad_m = profile.broad * depth_m * hollow;
                    let cut_m = at_least(wall_m * at_most(left * (1.0 / FADE), 1.0), broad_m);
                    let notch = at_least(1.0 - distance * (1.0 / NOTCH), 0.0) * profile.notch;
                    let notch_m = at_most(above_m - cut_m, depth_m) * notch;
                    kept[i] = at_most(kept[i], land_m[i] - cut_m);
                    shown[i] = at_most(shown[i], land_m[i] - cut_m - notch_m);
                    near[i] = at_most(near[i], WALL_REACH - left * stretch);
                }
                kept_m.set(run, kept);
                shown_m.set(run, shown);
                away.set(run, near);
            },
        );
    }
    cuts
}
