//! A stroke's line, and how far places are from it.

use glam::{DVec3, Vec2, Vec3};

use super::Stroke;
use crate::base::math::{at_least, at_most};
use crate::base::simd::{apply, vectorised};
use crate::terrain::tools::geometry::{RADIUS_KM, chord_km};
use crate::terrain::tools::patch::Points;

/// A chord this long strays less than a kilometre from its arc.
const LONGEST_SEGMENT_KM: f32 = 200.0;
/// Near the centre of a projection, a segment is at most this share of its distance from there.
const STRAIGHT_SHARE: f32 = 0.1;
const MOST_PIECES: f32 = 64.0;
/// One less the cosine of the angle within which a place is at that centre, and has no image.
const NEAREST_TO_CENTRE: f32 = 1e-6;

pub(super) struct Path {
    /// A dab, and each place of a stamp, is a segment of no length.
    segments: Vec<[Vec3; 2]>,
    /// An outline and its holes; none for an open path.
    rings: Vec<Outline2d>,
    inside: Option<Vec3>,
}

/// A closed path on the stereographic plane about some middle, where inside is plain to see.
struct Outline2d {
    middle: Vec3,
    corners: Vec<Vec2>,
    /// Whether what it encloses on that plane is left out.
    is_hole: bool,
}

impl Path {
    /// Turns that are smaller than `finest_km` are left out.
    pub fn new(stroke: &Stroke, finest_km: f32) -> Self {
        let inside = stroke.inside.map(|place| place.direction().as_vec3());
        let mut path = Self { segments: Vec::new(), rings: Vec::new(), inside };
        for corners in stroke.rings().map(|ring| stroke.corners(ring)) {
            if stroke.brush.is_stamp() || corners.len() == 1 {
                path.segments.extend(corners.iter().map(|corner| [corner.as_vec3(); 2]));
                continue;
            }
            let line = along_great_circles(&thinned(&corners, finest_km));
            let segments: Vec<[Vec3; 2]> = line.array_windows().copied().collect();
            if stroke.is_outline {
                path.rings.push(match inside {
                    Some(inside) => Outline2d::seen_from(inside, &segments),
                    None => Outline2d::new(&segments, !path.rings.is_empty()),
                });
            }
            path.segments.extend(segments);
        }
        path
    }

    fn holds(&self, place: Vec3) -> bool {
        !self.rings.is_empty() && self.rings.iter().all(|ring| ring.keeps(place))
    }

    /// Whether it holds a place, and each ring lies within a hemisphere, so that its middle is beyond doubt.
    pub fn plainly_holds(&self, place: Vec3) -> bool {
        const HEMISPHERE: f32 = 1.9;
        let mut corners = self.rings.iter().flat_map(|ring| &ring.corners);
        self.holds(place) && corners.all(|corner| corner.length() < HEMISPHERE)
    }

    pub fn ring_keeps(&self, ring: usize, place: Vec3) -> bool {
        self.rings[ring].keeps(place)
    }

    pub fn starts(&self) -> impl Iterator<Item = Vec3> + '_ {
        self.segments.iter().map(|segment| segment[0])
    }

    pub fn length_km(&self) -> f32 {
        self.segments.iter().map(|&[from, to]| chord_km(from, to)).sum()
    }

    /// About how far it is from the edge of an outline to its heart. `None` for an open path.
    pub fn girth_km(&self) -> Option<f32> {
        if let Some(inside) = self.inside {
            return Some(self.km_to(inside).abs());
        }
        self.rings.first()?;
        let sides = self.rings.iter().flat_map(|ring| ring.corners.windows(2));
        let length: f32 = sides.map(|pair| pair[0].distance(pair[1])).sum();
        let area: f32 = self
            .rings
            .iter()
            .map(|ring| if ring.is_hole { -ring.area() } else { ring.area() })
            .sum();
        Some(2.0 * area.abs() / length.max(1e-9) * RADIUS_KM)
    }

    /// Places along it at equal steps of about `step_km`, with both ends.
    pub fn evenly(&self, step_km: f32) -> Vec<Vec3> {
        let step_km = self.length_km() / (self.length_km() / step_km).round().max(1.0);
        let mut places = vec![self.segments[0][0]];
        let mut to_next_km = step_km;
        for &[from, to] in self.segments.iter().filter(|[from, to]| from != to) {
            let km = chord_km(from, to);
            while to_next_km < km {
                places.push(from.lerp(to, to_next_km / km).normalize());
                to_next_km += step_km;
            }
            to_next_km -= km;
        }
        if to_next_km < step_km / 2.0 || places.len() == 1 {
            places.push(self.segments[self.segments.len() - 1][1]);
        }
        places
    }

    /// Negative inside an outline.
    pub fn km_to(&self, place: Vec3) -> f32 {
        let km = self.segments.iter().map(|&ends| segment_km(ends, place)).fold(f32::MAX, f32::min);
        if self.holds(place) { -km } else { km }
    }

    /// The same for points that lie close together.
    pub fn kms_to(&self, points: &Points) -> Vec<f32> {
        let (centre, radius) = points.bounds();
        let centre_km = self.km_to(centre);
        let radius_km = radius * RADIUS_KM;
        let mut kms = vec![f32::MAX; points.count()];
        for &ends in &self.segments {
            if segment_km(ends, centre) <= centre_km.abs() + 2.0 * radius_km + 1.0 {
                bring_nearer(ends, points, &mut kms);
            }
        }
        if !self.rings.is_empty() {
            let is_clear = centre_km.abs() > 1.5 * radius_km + 1.0;
            for (i, km) in kms.iter_mut().enumerate() {
                let is_inside = if is_clear { centre_km < 0.0 } else { self.holds(points.get(i)) };
                *km = if is_inside { -km.max(1e-3) } else { *km };
            }
        }
        kms
    }
}

impl Outline2d {
    fn new(segments: &[[Vec3; 2]], is_hole: bool) -> Self {
        let sum: Vec3 = segments.iter().map(|&[a, b]| (a + b) * a.distance(b)).sum();
        Self::about(sum.normalize_or(Vec3::Z), segments.iter().map(|ends| ends[0]), is_hole)
    }

    /// Projected from a place that is filled, so that all it encloses is not.
    fn seen_from(inside: Vec3, segments: &[[Vec3; 2]]) -> Self {
        let pieces = |&[from, to]: &[Vec3; 2]| {
            let longest = STRAIGHT_SHARE * inside.distance(from.midpoint(to));
            let count = (from.distance(to) / longest).ceil().clamp(1.0, MOST_PIECES);
            (0..count as u32).map(move |piece| from.lerp(to, piece as f32 / count).normalize())
        };
        Self::about(-inside, segments.iter().flat_map(pieces), true)
    }

    fn about(middle: Vec3, places: impl Iterator<Item = Vec3>, is_hole: bool) -> Self {
        let mut ring = Self { middle, corners: Vec::new(), is_hole };
        ring.corners = places.map(|place| ring.flat(place)).collect();
        ring.corners.extend(ring.corners.first().copied());
        ring
    }

    fn flat(&self, place: Vec3) -> Vec2 {
        let (x, y) = self.middle.any_orthonormal_pair();
        Vec2::new(place.dot(x), place.dot(y)) * 2.0
            / (self.middle.dot(place.normalize()) + 1.0).max(NEAREST_TO_CENTRE)
    }

    fn area(&self) -> f32 {
        self.corners.windows(2).map(|pair| pair[0].perp_dot(pair[1]) / 2.0).sum::<f32>().abs()
    }

    /// By the winding number, so that a lasso which overlaps itself leaves no hole.
    fn keeps(&self, place: Vec3) -> bool {
        if self.middle.dot(place.normalize()) + 1.0 < NEAREST_TO_CENTRE {
            return self.is_hole;
        }
        let at = self.flat(place);
        let turns = self.corners.windows(2).map(|pair| {
            let is_left = (pair[1] - pair[0]).perp_dot(at - pair[0]) > 0.0;
            match (pair[0].y <= at.y, pair[1].y <= at.y) {
                (true, false) if is_left => 1,
                (false, true) if !is_left => -1,
                _ => 0,
            }
        });
        (turns.sum::<i32>() != 0) != self.is_hole
    }
}

/// Drops each corner that is near the last one kept. Both ends stay.
fn thinned(corners: &[DVec3], least_km: f32) -> Vec<DVec3> {
    let mut kept = corners[..corners.len() - 1].to_vec();
    kept.dedup_by(|next, last| chord_km(next.as_vec3(), last.as_vec3()) < least_km);
    kept.extend(corners.last());
    kept
}

fn along_great_circles(corners: &[DVec3]) -> Vec<Vec3> {
    fn halve(from: DVec3, to: DVec3, line: &mut Vec<Vec3>) {
        if chord_km(from.as_vec3(), to.as_vec3()) <= LONGEST_SEGMENT_KM {
            return line.push(to.as_vec3());
        }
        let middle = (from + to).normalize_or(from.any_orthonormal_vector());
        halve(from, middle, line);
        halve(middle, to, line);
    }
    let mut line = vec![corners[0].as_vec3()];
    corners.windows(2).for_each(|pair| halve(pair[0], pair[1], &mut line));
    line
}

#[inline(always)]
fn segment_km([from, to]: [Vec3; 2], place: Vec3) -> f32 {
    let span = to - from;
    let share = (place - from).dot(span) / span.length_squared().max(1e-12);
    let share = at_most(at_least(share, 0.0), 1.0);
    chord_km(from + span * share, place)
}

#[apply(vectorised)]
fn bring_nearer(ends: [Vec3; 2], points: &Points, kms: &mut [f32]) {
    for (km, (x, y, z)) in kms.iter_mut().zip(points.coordinates()) {
        *km = at_most(segment_km(ends, Vec3::new(x, y, z)), *km);
    }
}
