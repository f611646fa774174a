//! Hands the glaciers' margins down from level to level, and fits them to each one's finer ground.

use std::collections::HashMap;

use glam::DVec3;
use terrella_planet::base::math::smoothstep_range;
use terrella_planet::sphere::ChartedPoint;

use super::canvas::Cap;
use super::course::ValleyStretch;
use super::list::{Forms, IceMargin};
use super::margin_troughs::{BY_STREAM_M, SHORTEST_PIECE_M};
use super::marginal_streams;
use crate::refine::{LONGEST_REACH, LevelContext, PaddedTile};
use crate::rivers::Vertex;

/// Margins are found afresh down to the first spacing, and slide to their contours between the other two.
/// On finer samples they would depend on ground beyond the apron.
const FINEST_FOUND_M: f32 = 100.0;
const SLIDING_SPACING_M: [f32; 2] = [35.0, 200.0];
/// In samples: how far a vertex slides toward the ice, and away from it.
const SLIDE: [f32; 2] = [1.2, 0.8];
/// A contour is followed on ground between these slopes, and any steeper.
const CONTOURED_SLOPE: [f32; 2] = [0.05, 0.25];

/// The margins of a tile's glaciers, and the same in shorter pieces.
pub(super) fn of(
    scale: &LevelContext,
    (parent, window): (&PaddedTile, &PaddedTile),
    courses: &[ValleyStretch],
    near: &Cap,
) -> (Vec<IceMargin>, Vec<IceMargin>) {
    let Forms { margins, margin_bends, .. } = &parent.forms;
    let longest_m = LONGEST_REACH as f32 * scale.spacing_m;
    let pieces = |coarser: &[IceMargin]| {
        refined(scale, (coarser, near), longest_m.max(SHORTEST_PIECE_M), f32::MAX)
    };
    let mut margins = if scale.spacing_m > FINEST_FOUND_M && !courses.is_empty() {
        let mut found = marginal_streams::along(scale, (parent, window), courses);
        found.sort_by_cached_key(|margin| margin.course.site.centre.to_array().map(f64::to_bits));
        round_corners(&mut found);
        pieces(&found)
    } else {
        pieces(margins)
    };
    if (SLIDING_SPACING_M[0]..SLIDING_SPACING_M[1]).contains(&scale.spacing_m) {
        slide(scale, parent, &mut margins);
    }
    if longest_m >= SHORTEST_PIECE_M {
        return (margins, Vec::new());
    }
    let coarser = if margin_bends.is_empty() { &margins } else { margin_bends };
    let bends = refined(scale, (coarser, near), longest_m, BY_STREAM_M[0]);
    (margins, bends)
}

/// Splits the near margins as reaches are split. None then shapes the ice farther off than `range_m`.
fn refined(
    scale: &LevelContext,
    (margins, near): (&[IceMargin], &Cap),
    longest_m: f32,
    range_m: f32,
) -> Vec<IceMargin> {
    let radius_m = scale.planet.grid.radius_m();
    let mut refined = Vec::new();
    let mut pieces = Vec::new();
    for margin in margins.iter().filter(|margin| near.touches(&margin.course.site)) {
        margin.course.reach.split_into(&mut pieces, f64::from(longest_m) / radius_m, radius_m);
        refined.extend(pieces.drain(..).map(|piece| IceMargin {
            course: ValleyStretch::new(scale, &piece, margin.course.half_width_m.min(range_m)),
            ..*margin
        }));
    }
    refined
}

/// The pieces that meet at a vertex.
#[derive(Clone, Copy, Default)]
struct MarginJoint {
    /// How many arrive, and how many leave.
    counts: [u8; 2],
    /// The sum of their bearings.
    bearing: DVec3,
}

impl MarginJoint {
    /// Neither a junction nor an end.
    fn is_plain(&self) -> bool {
        self.counts == [1, 1]
    }
}

/// By the bits of their places.
fn joints(margins: &[IceMargin]) -> HashMap<[u64; 3], MarginJoint> {
    let mut joints: HashMap<[u64; 3], MarginJoint> = HashMap::with_capacity(margins.len());
    for reach in margins.iter().map(|margin| &margin.course.reach) {
        for (way, end) in [&reach.to, &reach.from].into_iter().enumerate() {
            let joint = joints.entry(end.place.bits()).or_default();
            joint.counts[way] += 1;
            joint.bearing += reach.bearing();
        }
    }
    joints
}

/// Heads each vertex between the two pieces that meet there. At a junction or an end, each keeps its bearing.
fn round_corners(margins: &mut [IceMargin]) {
    let joints = joints(margins);
    for reach in margins.iter_mut().map(|margin| &mut margin.course.reach) {
        let own = reach.bearing();
        for end in [&mut reach.from, &mut reach.to] {
            let joint = &joints[&end.place.bits()];
            end.heading =
                if joint.is_plain() { joint.bearing.normalize_or_zero() } else { own }.as_vec3();
        }
    }
}

/// Moves each vertex sideways, toward the contour of its own height. Junctions and ends stay.
fn slide(scale: &LevelContext, parent: &PaddedTile, margins: &mut [IceMargin]) {
    let joints = joints(margins);
    let mut slid = HashMap::new();
    for IceMargin { course: ValleyStretch { reach, .. }, ice_side, .. } in margins.iter() {
        let start = reach.from.place.bits();
        if joints[&start].is_plain() {
            slid.extend(on_contour(scale, parent, &reach.from, *ice_side).map(|to| (start, to)));
        }
    }
    for IceMargin { course, .. } in margins.iter_mut() {
        let mut reach = course.reach;
        for end in [&mut reach.from, &mut reach.to] {
            end.place = *slid.get(&end.place.bits()).unwrap_or(&end.place);
        }
        *course = ValleyStretch::new(scale, &reach, course.half_width_m);
    }
    round_corners(margins);
}

fn on_contour(
    scale: &LevelContext,
    parent: &PaddedTile,
    vertex: &Vertex,
    ice_side: f32,
) -> Option<ChartedPoint> {
    let here = vertex.place.direction;
    let outward =
        vertex.heading.as_dvec3().cross(here) * f64::from(ice_side) * scale.spacing_radians;
    let aside = |samples: f32| ChartedPoint::new((here + outward * f64::from(samples)).normalize());
    let rise_m = 0.5 * (parent.ground_m(&aside(1.0))? - parent.ground_m(&aside(-1.0))?);
    let followed = smoothstep_range(CONTOURED_SLOPE, rise_m / scale.spacing_m);
    let samples = (vertex.floor_m - parent.ground_m(&vertex.place)?) / rise_m;
    (followed > 0.0).then(|| aside(followed * samples.clamp(-SLIDE[0], SLIDE[1])))
}
