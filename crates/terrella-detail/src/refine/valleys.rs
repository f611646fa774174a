//! Lays each reach's floodplain and channel.

use terrella_planet::base::math::{at_least, at_most, lerp, ramp};
use terrella_planet::base::simd::{apply, vectorised};

use super::{FIRST_CARVED, LevelContext};
use crate::channel_half_width_m;
use crate::rivers::RiverReach;
use crate::sheet::{FaceRasters, OUTSIDE};
use crate::stamp::{LatticeSegment, Runs, each_lane, shape};

/// Lengths here are in samples. A shape is drawn at the one level where it is this wide or half.
const WIDEST_SHAPE: f32 = 2.5;
const DELTA_HALF_WIDTH: f32 = 3.2;

#[apply(vectorised)]
pub(super) fn draw_plains_and_channels(
    scale: &LevelContext,
    sheet: &mut FaceRasters,
    reaches: &[RiverReach],
) {
    let is_first = scale.depth == FIRST_CARVED;
    let due = |half_width_m: f32| {
        let half_width = half_width_m / scale.spacing_m;
        let is_due = half_width > 0.5 * WIDEST_SHAPE && (half_width <= WIDEST_SHAPE || is_first);
        is_due.then_some(half_width.min(WIDEST_SHAPE))
    };
    let mut runs = Runs::default();
    for reach in reaches.iter().filter(|reach| reach.lake == 0) {
        let is_new_delta = reach.in_delta && is_first;
        let plain =
            if is_new_delta { Some(DELTA_HALF_WIDTH) } else { due(reach.plain_half_width_m()) };
        let channel = due(channel_half_width_m(reach.discharge_m3s));
        let segment = plain
            .or(channel)
            .and_then(|_| LatticeSegment::new(&sheet.patch, &reach.from.place, &reach.to.place));
        let Some(segment) = segment else { continue };
        if let Some(half_width) = plain {
            let mut plain = sheet.plain.lanes_mut();
            let mut ground_m = sheet.ground_m.lanes_mut();
            segment.stamp(
                2.0 * half_width,
                &mut runs,
                #[inline(always)]
                |run| {
                    let spread = |i: usize| {
                        lerp(reach.from.spread_m, reach.to.spread_m, run.along[i]) / scale.spacing_m
                    };
                    let width = |i: usize| {
                        if is_new_delta { at_most(0.6 + spread(i), half_width) } else { half_width }
                    };
                    let inside = each_lane(|i| shape(run.distance[i], width(i)));
                    let before = plain.get(run);
                    plain.set(run, each_lane(|i| at_least(before[i], inside[i])));
                    if is_new_delta {
                        let before_m = ground_m.get(run);
                        let built_m = |i: usize| {
                            at_most(1.5, 2.5 * inside[i] - 0.6)
                                - 400.0 * ramp(-1.0, OUTSIDE, inside[i])
                        };
                        let raised = |i: usize| {
                            if inside[i] > OUTSIDE {
                                at_least(before_m[i], built_m(i))
                            } else {
                                before_m[i]
                            }
                        };
                        ground_m.set(run, each_lane(raised));
                    }
                },
            );
        }
        if let Some(half_width) = channel {
            let mut channel = sheet.channel.lanes_mut();
            let mut channel_m3s = sheet.channel_m3s.lanes_mut();
            segment.stamp(
                2.0 * half_width,
                &mut runs,
                #[inline(always)]
                |run| {
                    let inside = each_lane(|i| shape(run.distance[i], half_width));
                    let before = channel.get(run);
                    let flow = channel_m3s.get(run);
                    let claimed = each_lane(|i| {
                        if inside[i] > before[i] { reach.discharge_m3s } else { flow[i] }
                    });
                    channel_m3s.set(run, claimed);
                    channel.set(run, each_lane(|i| at_least(before[i], inside[i])));
                },
            );
        }
    }
}

/// Cuts the ground along each drawn river right down to the river, however its valley was blurred
/// by interpolation or dammed by a lake's rim.
#[apply(vectorised)]
pub(super) fn seat_rivers(scale: &LevelContext, sheet: &mut FaceRasters, reaches: &[RiverReach]) {
    const BANK: f32 = 1.1;
    // A neighbour's valley may have taken the ground below a stream's own floor. It still gets a
    // channel, at the levels that can show one, unless that would let the sea in.
    const CHANNEL_SPACING_M: f32 = 100.0;
    const LEAST_CUT_M: f32 = 1.3;
    // On a slope it is cut until it has a lower bank too, so many samples off, but no deeper than this.
    const LOWER_BANK: f32 = 2.4;
    const DEEPEST_CUT_M: f32 = 5.0;
    const LOWEST_CUT_M: [f32; 2] = [2.0, 9.0];
    let deepest_cut_m = if scale.spacing_m < CHANNEL_SPACING_M { DEEPEST_CUT_M } else { 0.0 };
    let least_m3s = scale.least_drawn_m3s();
    let unseated_m = sheet.ground_m.clone();
    let is_drawn = |reach: &&RiverReach| reach.formative_m3s >= least_m3s && reach.lake == 0;
    let mut runs = Runs::default();
    for reach in reaches.iter().filter(is_drawn) {
        let (from, to) = (&reach.from, &reach.to);
        let Some(segment) = LatticeSegment::new(&sheet.patch, &from.place, &to.place) else {
            continue;
        };
        let half_width = channel_half_width_m(reach.formative_m3s) / scale.spacing_m;
        let bed = if half_width <= WIDEST_SHAPE { 0.3 + half_width } else { 0.0 };
        let from_m = from.floor_m;
        let to_m = to.floor_m;
        let unseated_m = unseated_m.lanes();
        let slope = sheet.slope.lanes();
        let mut ground_m = sheet.ground_m.lanes_mut();
        segment.stamp(
            bed + BANK,
            &mut runs,
            #[inline(always)]
            |run| {
                let unseated_m = unseated_m.get(run);
                let slope = slope.get(run);
                let before_m = ground_m.get(run);
                let seated_m = each_lane(|i| {
                    let floor_m = lerp(from_m, to_m, run.along[i]);
                    // Nor is one that is at its floor cut deeper.
                    let is_perched = f32::from(u8::from(unseated_m[i] < floor_m));
                    let cut_m = is_perched
                        * at_most(
                            LEAST_CUT_M + LOWER_BANK * scale.spacing_m * slope[i],
                            deepest_cut_m,
                        )
                        * ramp(LOWEST_CUT_M[0], LOWEST_CUT_M[1], unseated_m[i]);
                    let above_m = at_least(unseated_m[i] - floor_m, cut_m);
                    at_most(
                        before_m[i],
                        unseated_m[i] - above_m * ramp(BANK, 0.0, run.distance[i] - bed),
                    )
                });
                ground_m.set(run, seated_m);
            },
        );
    }
}
