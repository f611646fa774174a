//! Cuts each reach's valley into the ground, and lays its floodplain and channel.

use super::{FIRST_CARVED, Scale, Window};
use crate::base::hash::unit;
use crate::base::math::{at_least, at_most, lerp, ramp, smoothstep};
use crate::base::simd::{apply, vectorised};
use crate::detail::channel_half_width_m;
use crate::detail::raster::Raster;
use crate::detail::rivers::{Reach, Vertex};
use crate::detail::sheet::{OUTSIDE, Sheet};
use crate::detail::stamp::{Segment, each_lane, shape};

/// Lengths here are in samples. A shape is drawn at the one level where it is this wide or half.
const WIDEST_SHAPE: f32 = 2.5;
const VALLEY_SIDE: f32 = 3.2;
const DELTA_HALF_WIDTH: f32 = 3.2;

/// The cut across a valley is `(1 - x)(1 + a·x + b·x²)` of its depth, for x from floor to rim.
fn section(scale: &Scale, reach: &Reach) -> (f32, f32) {
    const V_SHAPED: (f32, f32) = (0.25, 0.0);
    const ROLLING: (f32, f32) = (-0.35, -0.5);
    const U_SHAPED: (f32, f32) = (1.0, -1.3);
    let mix = |a: (f32, f32), b: (f32, f32), t: f32| (lerp(a.0, b.0, t), lerp(a.1, b.1, t));
    let rolling = smoothstep(450.0, 120.0, reach.country.relief_m);
    let glacial = reach.country.glaciation * smoothstep(150.0, 500.0, scale.spacing_m);
    mix(mix(V_SHAPED, ROLLING, rolling), U_SHAPED, glacial * (1.0 - rolling))
}

/// How far the level above lies over a valley's floor.
#[inline(always)]
fn cut_needed_m(parent: &Window, vertex: &Vertex) -> f32 {
    parent.ground_m(&vertex.place).map_or(0.0, |ground_m| (ground_m - vertex.floor_m).max(0.0))
}

/// Where valleys overlap the deepest cut wins, which leaves a sharp ridge between them.
#[apply(vectorised)]
pub(super) fn carve(
    scale: &Scale,
    sheet: &mut Sheet,
    lift_m: &Raster,
    parent: &Window,
    reaches: &[Reach],
) {
    let uncut_m = sheet.ground_m.clone();
    for reach in reaches {
        let (from, to) = (&reach.from, &reach.to);
        let Some(segment) = Segment::new(&sheet.patch, &from.place, &to.place) else { continue };
        let (from_cut_m, to_cut_m) = (cut_needed_m(parent, from), cut_needed_m(parent, to));
        let plain = reach.plain_half_width_m() / scale.spacing_m;
        let is_new_plain = plain <= WIDEST_SHAPE || scale.depth == FIRST_CARVED;
        let floor = if is_new_plain { 0.8 * plain.min(WIDEST_SHAPE) } else { 0.0 };
        let side = VALLEY_SIDE * (0.85 + 0.3 * unit(from.place.hash()));

        let toe = at_most(floor * 2.0 + 0.5, 1.0);
        let (a, b) = section(scale, reach);
        let (per_side, per_toe) = (1.0 / side, 1.0 / (1.0 + 0.7 * floor));
        let (from_m, to_m) = (from.floor_m, to.floor_m);
        let (uncut_m, lift_m, mut ground_m) =
            (uncut_m.lanes(), lift_m.lanes(), sheet.ground_m.lanes_mut());
        segment.stamp(
            floor + side.max(1.0 + 0.7 * floor),
            #[inline(always)]
            |run| {
                let (uncut_m, lift_m) = (uncut_m.get(run), lift_m.get(run));
                let before_m = ground_m.get(run);
                let cut_m = each_lane(|i| {
                    let (along, beyond) = (run.along[i], at_least(run.distance[i] - floor, 0.0));
                    let x = at_most(beyond * per_side, 1.0);
                    let floor_m = lerp(from_m, to_m, along);
                    let depth_m = lift_m[i] + lerp(from_cut_m, to_cut_m, along);
                    let notched_m = uncut_m[i] - depth_m * (1.0 - x) * (1.0 + x * (a + b * x));
                    let side_m = at_least(notched_m, floor_m + 0.45 * depth_m * x);
                    let toe_m = side_m
                        - (side_m - floor_m)
                            * at_least(1.0 - beyond * per_toe, 0.0)
                            * (1.0 - x)
                            * toe;

                    if x < 1.0 { at_most(before_m[i], toe_m) } else { before_m[i] }
                });
                ground_m.set(run, cut_m);
            },
        );
    }
}

#[apply(vectorised)]
pub(super) fn draw_plains_and_channels(scale: &Scale, sheet: &mut Sheet, reaches: &[Reach]) {
    let is_first = scale.depth == FIRST_CARVED;
    let due = |half_width_m: f32| {
        let half_width = half_width_m / scale.spacing_m;
        let is_due = half_width > 0.5 * WIDEST_SHAPE && (half_width <= WIDEST_SHAPE || is_first);
        is_due.then_some(half_width.min(WIDEST_SHAPE))
    };
    for reach in reaches.iter().filter(|reach| reach.lake == 0) {
        let is_new_delta = reach.in_delta && is_first;
        let plain =
            if is_new_delta { Some(DELTA_HALF_WIDTH) } else { due(reach.plain_half_width_m()) };
        let channel = due(channel_half_width_m(reach.discharge_m3s));
        let segment = plain
            .or(channel)
            .and_then(|_| Segment::new(&sheet.patch, &reach.from.place, &reach.to.place));
        let Some(segment) = segment else { continue };
        if let Some(half_width) = plain {
            let (mut plain, mut ground_m) = (sheet.plain.lanes_mut(), sheet.ground_m.lanes_mut());
            segment.stamp(
                2.0 * half_width,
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
            let (mut channel, mut channel_m3s) =
                (sheet.channel.lanes_mut(), sheet.channel_m3s.lanes_mut());
            segment.stamp(
                2.0 * half_width,
                #[inline(always)]
                |run| {
                    let inside = each_lane(|i| shape(run.distance[i], half_width));
                    let (before, flow) = (channel.get(run), channel_m3s.get(run));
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
pub(super) fn seat_rivers(scale: &Scale, sheet: &mut Sheet, reaches: &[Reach]) {
    const BANK: f32 = 1.1;
    let (least_m3s, unseated_m) = (scale.least_drawn_m3s(), sheet.ground_m.clone());
    let is_drawn = |reach: &&Reach| reach.discharge_m3s >= least_m3s && reach.lake == 0;
    for reach in reaches.iter().filter(is_drawn) {
        let (from, to) = (&reach.from, &reach.to);
        let Some(segment) = Segment::new(&sheet.patch, &from.place, &to.place) else { continue };
        let half_width = channel_half_width_m(reach.discharge_m3s) / scale.spacing_m;
        let bed = if half_width <= WIDEST_SHAPE { 0.3 + half_width } else { 0.0 };
        let (from_m, to_m) = (from.floor_m, to.floor_m);
        let (unseated_m, mut ground_m) = (unseated_m.lanes(), sheet.ground_m.lanes_mut());
        segment.stamp(
            bed + BANK,
            #[inline(always)]
            |run| {
                let (unseated_m, before_m) = (unseated_m.get(run), ground_m.get(run));
                let seated_m = each_lane(|i| {
                    let above_m = unseated_m[i] - lerp(from_m, to_m, run.along[i]);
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
