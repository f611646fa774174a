//! Gives a bed to each stream that a neighbour's valley has left above the ground.

use terrella_planet::base::math::{at_least, at_most, lerp, ramp};
use terrella_planet::base::simd::{apply, vectorised};

use super::LevelContext;
use super::walls::NOTCH;
use crate::patch::LatticePatch;
use crate::raster::Raster;
use crate::rivers::RiverReach;
use crate::stamp::{LatticeSegment, Runs, each_lane};

/// Coarser samples cannot show a gully.
const WIDEST_SPACING_M: f32 = 100.0;
/// It is as deep as the hillside rises in so many samples, with this share of its valley's slope added.
const DEPTH: f32 = 2.5;
const WALL_SHARE: f32 = 0.25;
/// That share is less on a plain, and grows up to this relief.
const PLAIN_SHARE: f32 = 0.04;
const HILLS_M: f32 = 400.0;
/// It takes no more than this share of the land's height above the lake or sea below.
const GREATEST_SHARE: f32 = 0.3;
/// It fades out where the ground stands this far above the stream.
const FADE_M: f32 = 3.0;

/// Gullies are shown and not handed down. `rises_m` is the hillside's rise in a sample.
#[apply(vectorised)]
pub(super) fn cut(
    scale: &LevelContext,
    patch: &LatticePatch,
    [land_m, rises_m]: [&Raster; 2],
    reaches: &[RiverReach],
    shown_m: &mut Raster,
) {
    if scale.spacing_m >= WIDEST_SPACING_M {
        return;
    }
    let is_drawn =
        |reach: &&RiverReach| reach.formative_m3s >= scale.least_drawn_m3s() && reach.lake == 0;
    let mut runs = Runs::default();
    for reach in reaches.iter().filter(is_drawn) {
        let (from, to) = (&reach.from, &reach.to);
        let Some(segment) = LatticeSegment::new(patch, &from.place, &to.place) else { continue };
        let share = lerp(PLAIN_SHARE, WALL_SHARE, ramp(0.0, HILLS_M, reach.country.relief_m));
        let least_rise_m = share * reach.section.wall_slope * scale.spacing_m;
        let land_m = land_m.lanes();
        let rises_m = rises_m.lanes();
        let mut shown_m = shown_m.lanes_mut();
        segment.stamp(
            NOTCH,
            &mut runs,
            #[inline(always)]
            |run| {
                let land_m = land_m.get(run);
                let rises_m = rises_m.get(run);
                let before_m = shown_m.get(run);
                let gullied_m = each_lane(|i| {
                    let most_m = GREATEST_SHARE * at_least(land_m[i] - reach.base_level_m, 0.0);
                    let above_m = land_m[i] - lerp(from.floor_m, to.floor_m, run.along[i]);
                    let depth_m = at_most(DEPTH * (rises_m[i] + least_rise_m), most_m)
                        * ramp(FADE_M, 0.0, above_m)
                        * ramp(NOTCH, 0.0, run.distance[i]);
                    at_most(before_m[i], land_m[i] - depth_m)
                });
                shown_m.set(run, gullied_m);
            },
        );
    }
}
