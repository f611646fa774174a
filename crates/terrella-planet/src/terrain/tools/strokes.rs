//! Landforms as brush strokes: paths with a width and a height, which stay sharp on any grid.

use glam::Vec3;

use super::clusters::{CLUSTER, Clusters};
use super::geometry::RADIUS_KM;
use super::patch::Points;
use crate::base::math::{at_least, at_most};
use crate::base::simd::{apply, find_in, vectorised};

/// How far outside its edge an outline is measured.
pub const OUTLINE_REACH_KM: f32 = 800.0;
/// A share of a height that is far more than its rounding.
const HEIGHT_SLACK: f32 = 1e-3;

#[derive(Clone, Copy)]
pub struct RidgeNode {
    pub place: Vec3,
    /// From the stroke's spine to its edge.
    pub radius_km: f32,
    pub height: f32,
}

/// A stroke's cross-section.
#[derive(Clone, Copy, PartialEq)]
pub enum RidgeProfile {
    /// A sharp crest with hollow flanks.
    Peak,
    /// A bell.
    Dome,
    /// A flat top with steep sides.
    Table,
    /// Kilometres inside the stroke's edge, negative outside. The radius may be negative too.
    Outline,
}

/// Strokes of one profile. Where they overlap, the highest wins.
pub struct Ridges {
    profile: RidgeProfile,
    /// Each stroke's segments, and the balls that they and the whole strokes reach.
    strokes: Vec<(Vec<[RidgeNode; 2]>, Balls)>,
    bounds: Balls,
}

/// An array for each axis of their centres, and one of their radii.
#[derive(Default)]
struct Balls([Vec<f32>; 4]);

impl Balls {
    fn push(&mut self, centre: Vec3, radius: f32) {
        let values = centre.extend(radius).to_array();
        self.0.iter_mut().zip(values).for_each(|(axis, value)| axis.push(value));
    }
}

/// Lists the balls that touch another.
#[apply(vectorised)]
fn find_touching(balls: &Balls, (centre, radius): (Vec3, f32), found: &mut Vec<usize>) {
    const AT_ONCE: usize = 64;
    let [xs, ys, zs, radii] = &balls.0;
    found.clear();
    for first in (0..xs.len()).step_by(AT_ONCE) {
        let count = AT_ONCE.min(xs.len() - first);
        let xs = &xs[first..][..count];
        let ys = &ys[first..][..count];
        let zs = &zs[first..][..count];
        let radii = &radii[first..][..count];
        let mut touching = 0u64;
        for i in 0..count {
            let apart = Vec3::new(xs[i], ys[i], zs[i]).distance(centre);
            touching |= u64::from(apart < radius + radii[i]) << i;
        }
        while touching != 0 {
            found.push(first + touching.trailing_zeros() as usize);
            touching &= touching - 1;
        }
    }
}

impl Ridges {
    pub fn new(profile: RidgeProfile) -> Self {
        Self { profile, strokes: Vec::new(), bounds: Balls::default() }
    }

    /// One node makes a round dab.
    pub fn add(&mut self, nodes: impl IntoIterator<Item = RidgeNode>) {
        let mut nodes: Vec<RidgeNode> = nodes.into_iter().collect();
        let Some(&middle) = nodes.get(nodes.len() / 2) else { return };
        if nodes.len() == 1 {
            nodes.push(middle);
        }
        let reaches = nodes.iter().map(|node| node.place.distance(middle.place) + self.reach(node));
        self.bounds.push(middle.place, reaches.fold(0.0, f32::max));
        let mut segments = Vec::new();
        let mut bounds = Balls::default();
        for &[from, to] in nodes.array_windows() {
            if self.profile == RidgeProfile::Outline || from.height.max(to.height) > 0.0 {
                let reach = self.reach(&from).max(self.reach(&to));
                let half_length = from.place.distance(to.place) / 2.0;
                bounds.push(from.place.midpoint(to.place), reach + half_length);
                segments.push([from, to]);
            }
        }
        self.strokes.push((segments, bounds));
    }

    /// Adds a path whose radius and height are given for each share of the way along it.
    pub fn add_path(&mut self, path: &[Vec3], mut section: impl FnMut(f32) -> (f32, f32)) {
        self.add(path.iter().enumerate().map(|(i, &place)| {
            let (radius_km, height) = section(i as f32 / (path.len() - 1).max(1) as f32);
            RidgeNode { place, radius_km, height }
        }));
    }

    fn reach(&self, node: &RidgeNode) -> f32 {
        let beyond_km = if self.profile == RidgeProfile::Outline { OUTLINE_REACH_KM } else { 0.0 };
        (node.radius_km + beyond_km) / RADIUS_KM
    }

    pub fn over(&self, points: &Points) -> Vec<f32> {
        let is_outline = self.profile == RidgeProfile::Outline;
        let clusters = points.clusters();
        let mut segments = Vec::new();
        let (centre, radius) = clusters.bounds;
        let radius = radius + points.spacing_km / RADIUS_KM;
        // A stroke thinner than the spacing is spread out, as averaging over a cell would.
        let widen = |node: RidgeNode| {
            if is_outline {
                node
            } else {
                let radius_km = libm::hypotf(node.radius_km, points.spacing_km);
                RidgeNode { radius_km, height: node.height * node.radius_km / radius_km, ..node }
            }
        };
        let [mut near_strokes, mut near] = [Vec::new(), Vec::new()];
        find_touching(&self.bounds, (centre, radius), &mut near_strokes);
        for (ends, bounds) in near_strokes.into_iter().map(|stroke| &self.strokes[stroke]) {
            find_touching(bounds, (centre, radius), &mut near);
            let segment = |&at: &usize| RidgeSegment::new(widen(ends[at][0]), widen(ends[at][1]));
            segments.extend(near.iter().map(segment));
        }
        let mut values = vec![self.profile.least(); points.count()];
        if !segments.is_empty() {
            let drawn = draw(self.profile, &segments, clusters);
            for (&index, &value) in clusters.indices.as_flattened().iter().zip(drawn.as_flattened())
            {
                values[index as usize] = value;
            }
        }
        values
    }
}

impl RidgeProfile {
    /// Its value far from any stroke.
    fn least(self) -> f32 {
        if self == Self::Outline { -OUTLINE_REACH_KM } else { 0.0 }
    }

    /// Its value `km` from the spine. It grows with the radius and the height, and falls with `km`.
    #[inline(always)]
    fn at(self, km: f32, radius_km: f32, height: f32) -> f32 {
        let steepness = if self == Self::Table { 2.2 } else { 1.0 };
        let inside = within_unit(steepness * (1.0 - km / radius_km));
        match self {
            Self::Peak => height * inside * inside * (1.6 - 0.6 * inside),
            Self::Dome | Self::Table => height * inside * inside * (3.0 - 2.0 * inside),
            Self::Outline => radius_km - km,
        }
    }
}

/// `clamp` would do, but is not always inlined, and then the loop around it is not vectorised.
#[inline(always)]
fn within_unit(value: f32) -> f32 {
    at_most(at_least(value, 0.0), 1.0)
}

#[derive(Clone, Copy)]
struct RidgeSegment {
    from: RidgeNode,
    to: RidgeNode,
    span: Vec3,
    /// The span over its squared length.
    along: Vec3,
}

impl RidgeSegment {
    fn new(from: RidgeNode, to: RidgeNode) -> Self {
        let span = to.place - from.place;
        Self { from, to, span, along: span / span.length_squared().max(1e-12) }
    }

    /// How far away a place is, and the share of the way along at which it is nearest.
    #[inline(always)]
    fn measure(&self, x: f32, y: f32, z: f32) -> (f32, f32) {
        let Self { from, span, along, .. } = self;
        let x = x - from.place.x;
        let y = y - from.place.y;
        let z = z - from.place.z;
        let t = within_unit(x * along.x + y * along.y + z * along.z);
        let (x, y, z) = (x - span.x * t, y - span.y * t, z - span.z * t);
        ((x * x + y * y + z * z).sqrt() * RADIUS_KM, t)
    }
}

/// Each profile gets loops of its own.
#[apply(vectorised)]
fn draw(
    profile: RidgeProfile,
    segments: &[RidgeSegment],
    clusters: &Clusters,
) -> Vec<[f32; CLUSTER]> {
    match profile {
        RidgeProfile::Peak => draw_as(RidgeProfile::Peak, segments, clusters),
        RidgeProfile::Dome => draw_as(RidgeProfile::Dome, segments, clusters),
        RidgeProfile::Table => draw_as(RidgeProfile::Table, segments, clusters),
        RidgeProfile::Outline => draw_as(RidgeProfile::Outline, segments, clusters),
    }
}

/// Branch and bound: a segment is drawn on a cluster only if the most that it could give is over
/// the least that some segment is sure to.
#[inline(always)]
fn draw_as(
    profile: RidgeProfile,
    segments: &[RidgeSegment],
    clusters: &Clusters,
) -> Vec<[f32; CLUSTER]> {
    let count = clusters.members.len();
    let [x, y, z] = &clusters.centres;
    let x = &x[..count];
    let y = &y[..count];
    let z = &z[..count];
    let radii_km = &clusters.radii_km[..count];
    let mut floors = vec![profile.least(); count];
    let mut excesses = vec![0.0; count];
    for segment in segments {
        let RidgeSegment { from, to, .. } = *segment;
        let floors = &mut floors[..count];
        let radius_km = from.radius_km.min(to.radius_km);
        let height = from.height.min(to.height);
        for i in 0..count {
            let km = segment.measure(x[i], y[i], z[i]).0 + radii_km[i];
            floors[i] =
                at_least(profile.at(km, radius_km, height * (1.0 - HEIGHT_SLACK)), floors[i]);
        }
    }
    let mut values = vec![[profile.least(); CLUSTER]; count];
    let mut reached = Vec::new();
    for &segment in segments {
        let RidgeSegment { from, to, .. } = segment;
        let excesses = &mut excesses[..count];
        let radius_km = from.radius_km.max(to.radius_km);
        let height = from.height.max(to.height);
        let floors = &floors[..count];
        for i in 0..count {
            let km = segment.measure(x[i], y[i], z[i]).0 - radii_km[i];
            excesses[i] = profile.at(km, radius_km, height * (1.0 + HEIGHT_SLACK)) - floors[i];
        }
        find_in(excesses, |excess| excess > 0.0, &mut reached);
        for &cluster in &reached {
            let [x, y, z] = clusters.members[cluster];
            let mut highest = values[cluster];
            for i in 0..CLUSTER {
                let (km, t) = segment.measure(x[i], y[i], z[i]);
                let radius_km = from.radius_km + (to.radius_km - from.radius_km) * t;
                let height = from.height + (to.height - from.height) * t;
                highest[i] = at_least(profile.at(km, radius_km, height), highest[i]);
            }
            values[cluster] = highest;
        }
    }
    values
}
