//! Points, a path or an outline of any size, laid flat so that distances from it are quick to take.

use glam::{DVec2, DVec3};

/// Longer edges are split, so that they stay on their great circles.
const LONGEST_EDGE_RADIANS: f64 = 0.02;

/// How a shape's places are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joining {
    Points,
    Path,
    /// Rings, of which those within another are holes.
    Outline,
}

/// A shape on the stereographic plane about its middle. Lengths there are metres at the middle, and
/// grow away from it by [`Self::stretch`].
#[derive(Clone, Debug)]
pub struct FlatShape {
    /// The plane's x and y, and the middle.
    axes: [DVec3; 3],
    radius_m: f64,
    joining: Joining,
    pub edges: Vec<[DVec2; 2]>,
    /// The corners of the box that holds it.
    pub bounds: [DVec2; 2],
}

/// The edges that matter within a disc of the plane.
pub struct NearEdges {
    centre: DVec2,
    holds_centre: bool,
    is_outline: bool,
    edges: Vec<[DVec2; 2]>,
}

impl FlatShape {
    /// An outline fills the side that `inside` is on, or else its middle's. No ring may be empty.
    pub fn new(
        rings: &[Vec<DVec3>],
        joining: Joining,
        inside: Option<DVec3>,
        radius_m: f64,
    ) -> Self {
        let first = &rings[0];
        let by_length = first.array_windows().map(|&[from, to]| (from + to) * from.distance(to));
        let middle = inside.unwrap_or_else(|| by_length.sum::<DVec3>().normalize_or(first[0]));
        let (x, y) = middle.any_orthonormal_pair();
        let mut shape = Self {
            axes: [x, y, middle],
            radius_m,
            joining,
            edges: Vec::new(),
            bounds: [DVec2::MAX, DVec2::MIN],
        };
        for ring in rings {
            let closing = ring.first().filter(|_| joining == Joining::Outline);
            let corners: Vec<DVec3> = ring.iter().chain(closing).copied().collect();
            let edges: Vec<[DVec2; 2]> = if joining == Joining::Points || corners.len() == 1 {
                corners.iter().map(|&point| [shape.flat(point); 2]).collect()
            } else {
                let line: Vec<DVec2> = densified(&corners).map(|point| shape.flat(point)).collect();
                line.array_windows().copied().collect()
            };
            shape.edges.extend(edges);
        }
        for &point in shape.edges.as_flattened() {
            shape.bounds = [shape.bounds[0].min(point), shape.bounds[1].max(point)];
        }
        shape
    }

    pub fn is_outline(&self) -> bool {
        self.joining == Joining::Outline
    }

    #[inline(always)]
    pub fn flat(&self, place: DVec3) -> DVec2 {
        let [x, y, middle] = &self.axes;
        let scale = 2.0 * self.radius_m / (1.0 + middle.dot(place)).max(1e-9);
        DVec2::new(x.dot(place), y.dot(place)) * scale
    }

    #[inline]
    pub fn place(&self, flat: DVec2) -> DVec3 {
        let half = flat / (2.0 * self.radius_m);
        let [x, y, middle] = self.axes;
        (2.0 * (x * half.x + y * half.y) + middle * (1.0 - half.length_squared())).normalize()
    }

    /// The plane's metres in one on the ground.
    #[inline]
    pub fn stretch(&self, flat: DVec2) -> f64 {
        1.0 + flat.length_squared() / (4.0 * self.radius_m * self.radius_m)
    }

    pub fn holds(&self, place: DVec3) -> bool {
        let at = self.flat(place);
        let crosses = |[from, to]: &&[DVec2; 2]| {
            (from.y > at.y) != (to.y > at.y)
                && at.x < from.x + (at.y - from.y) / (to.y - from.y) * (to.x - from.x)
        };
        self.is_outline()
            && at.cmpge(self.bounds[0]).all()
            && at.cmple(self.bounds[1]).all()
            && self.edges.iter().filter(crosses).count() % 2 == 1
    }

    /// What is needed for distances of up to `reach` from any point within `radius` of a place.
    pub fn near(&self, place: DVec3, radius: f64, reach: f64) -> NearEdges {
        let centre = self.flat(place);
        NearEdges {
            centre,
            holds_centre: self.holds(place),
            is_outline: self.is_outline(),
            edges: edges_near(&self.edges, centre, radius, reach),
        }
    }

    /// Metres on the ground from a place to the shape; negative inside an outline.
    pub fn signed_distance_m(&self, place: DVec3) -> f64 {
        let at = self.flat(place);
        self.near(place, 0.0, f64::INFINITY).signed_distance(at) / self.stretch(at)
    }
}

impl NearEdges {
    /// The same for a smaller disc within this one.
    pub fn narrowed(&self, centre: DVec2, radius: f64, reach: f64) -> Self {
        let edges = edges_near(&self.edges, centre, radius, reach);
        Self { centre, holds_centre: self.holds(centre), is_outline: self.is_outline, edges }
    }

    pub fn is_out_of_reach(&self) -> bool {
        self.edges.is_empty() && !self.holds_centre
    }

    /// On the plane; negative inside an outline. Beyond the reach it may be infinite.
    #[inline]
    pub fn signed_distance(&self, at: DVec2) -> f64 {
        let squares = self.edges.iter().map(|&edge| nearest_on(edge, at).0.distance_squared(at));
        let distance = squares.fold(f64::INFINITY, f64::min).sqrt();
        if self.holds(at) { -distance } else { distance }
    }

    /// The same for many points, an edge at a time, which vectorises.
    #[inline(always)]
    pub fn signed_distances<const N: usize>(&self, points: &[DVec2; N]) -> [f64; N] {
        let mut squares = [f64::INFINITY; N];
        for &edge in &self.edges {
            for (least, &at) in squares.iter_mut().zip(points) {
                let square = nearest_on(edge, at).0.distance_squared(at);
                *least = if square < *least { square } else { *least };
            }
        }
        squares.iter_mut().for_each(|square| *square = square.sqrt());
        for (distance, &at) in squares.iter_mut().zip(points).filter(|_| self.is_outline) {
            *distance = if self.holds(at) { -*distance } else { *distance };
        }
        squares
    }

    #[inline]
    fn holds(&self, at: DVec2) -> bool {
        let is_left =
            |from: DVec2, to: DVec2, point: DVec2| (to - from).perp_dot(point - from) > 0.0;
        let lies_between = |&&[from, to]: &&[DVec2; 2]| {
            is_left(self.centre, at, from) != is_left(self.centre, at, to)
                && is_left(from, to, self.centre) != is_left(from, to, at)
        };
        self.is_outline
            && self.holds_centre != (self.edges.iter().filter(lies_between).count() % 2 == 1)
    }
}

/// The point of an edge that is nearest to another, and its share of the way along.
#[inline(always)]
pub fn nearest_on([from, to]: [DVec2; 2], at: DVec2) -> (DVec2, f64) {
    let along = to - from;
    let share = ((at - from).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
    (from + along * share, share)
}

fn edges_near(edges: &[[DVec2; 2]], centre: DVec2, radius: f64, reach: f64) -> Vec<[DVec2; 2]> {
    let distance = |edge: &[DVec2; 2]| nearest_on(*edge, centre).0.distance(centre);
    let nearest = edges.iter().map(distance).fold(f64::INFINITY, f64::min);
    let farthest = (nearest + 2.0 * radius).min(radius + reach);
    edges.iter().filter(|edge| distance(edge) <= farthest).copied().collect()
}

fn densified(corners: &[DVec3]) -> impl Iterator<Item = DVec3> {
    let between = corners.array_windows().flat_map(|&[from, to]| {
        let count = (super::arc_between(from, to) / LONGEST_EDGE_RADIANS).ceil().max(1.0) as u32;
        (0..count)
            .map(move |step| from.lerp(to, f64::from(step) / f64::from(count)).normalize_or(from))
    });
    between.chain(corners.last().copied())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::LatLon;

    const RADIUS_M: f64 = 6_371_000.0;

    fn ring(corners: &[(f64, f64)]) -> Vec<DVec3> {
        corners.iter().map(|&(lat, lon)| LatLon::new(lat, lon).direction()).collect()
    }

    #[test]
    fn an_outline_across_180_has_its_hole_and_true_distances() {
        let square = |half: f64| {
            ring(&[
                (-half, 180.0 - half),
                (-half, half - 180.0),
                (half, half - 180.0),
                (half, 180.0 - half),
            ])
        };
        let shape = FlatShape::new(&[square(4.0), square(1.0)], Joining::Outline, None, RADIUS_M);
        let degrees = |lon: f64| {
            (shape.signed_distance_m(LatLon::new(0.0, lon).direction()) / RADIUS_M).to_degrees()
        };
        for (lon, expected) in [(180.0, 1.0), (178.0, -1.0), (-176.5, -0.5), (175.0, 1.0)] {
            assert!((degrees(lon) - expected).abs() < 0.01, "{lon}: {}", degrees(lon));
        }
        assert!(!shape.holds(DVec3::X));
    }

    #[test]
    fn narrowing_to_a_disc_changes_no_distance_within_reach() {
        let star = ring(&[(0.0, 0.0), (0.3, 1.0), (0.0, 2.0), (1.0, 1.6), (2.0, 1.0), (0.9, 0.6)]);
        let shape = FlatShape::new(&[star], Joining::Outline, None, RADIUS_M);
        let whole = shape.near(LatLon::new(1.0, 1.0).direction(), 300e3, 20e3);
        for step in 0..400 {
            let centre =
                DVec2::new(f64::from(step % 20) - 10.0, f64::from(step / 20) - 10.0) * 13e3;
            let at = centre + DVec2::new(5e3, -4e3);
            let found = whole.narrowed(centre, 7e3, 20e3).signed_distance(at) / shape.stretch(at);
            let exact = shape.signed_distance_m(shape.place(at));
            assert!((found.clamp(-19e3, 19e3) - exact.clamp(-19e3, 19e3)).abs() < 1e-3, "{step}");
        }
    }
}
