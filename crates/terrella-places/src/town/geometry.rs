//! Lines and convex outlines on a plan, and a grid to find them by.

use glam::{DVec2, IVec2};

/// Outlines may overlap by this much, so that neighbours can share a wall.
const PARTY_WALL_M: f64 = 0.04;

/// A unit vector, with the same bits on every system.
pub(crate) fn heading(radians: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(radians);
    DVec2::new(cos, sin)
}

pub(super) fn length_m(line: &[DVec2]) -> f64 {
    line.array_windows().map(|[from, to]| from.distance(*to)).sum()
}

/// With the same ends, in equal steps of about this length.
pub(super) fn resampled(line: &[DVec2], step_m: f64) -> Vec<DVec2> {
    let whole_m = length_m(line);
    let step_m = whole_m / (whole_m / step_m).round().max(1.0);
    let mut points: Vec<DVec2> = line.first().copied().into_iter().collect();
    let mut done_m = 0.0;
    for &[from, to] in line.array_windows() {
        let own_m = from.distance(to);
        while (points.len() as f64) * step_m < (done_m + own_m).min(whole_m - 0.5 * step_m) {
            points.push(from.lerp(to, (points.len() as f64 * step_m - done_m) / own_m));
        }
        done_m += own_m;
    }
    points.extend(line.last().filter(|_| whole_m > 0.0));
    points
}

/// Each point becomes the mean of those within so many of it. The ends stay.
pub(super) fn relaxed(line: &[DVec2], reach: usize) -> Vec<DVec2> {
    let mean = |index: usize| {
        let reach = reach.min(index).min(line.len() - 1 - index);
        middle(&line[index - reach..=index + reach])
    };
    (0..line.len()).map(mean).collect()
}

/// The mean of some corners.
pub fn middle(outline: &[DVec2]) -> DVec2 {
    outline.iter().sum::<DVec2>() / outline.len().max(1) as f64
}

pub(super) fn sides(outline: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> + Clone {
    (0..outline.len()).map(|index| [outline[index], outline[(index + 1) % outline.len()]])
}

pub(super) fn area_m2(outline: &[DVec2]) -> f64 {
    0.5 * sides(outline).map(|[from, to]| from.perp_dot(to)).sum::<f64>().abs()
}

/// Of any outline, by the even-odd rule.
pub fn holds(outline: &[DVec2], at: DVec2) -> bool {
    let is_crossed = |[from, to]: &[DVec2; 2]| {
        (from.y > at.y) != (to.y > at.y)
            && at.x < from.x + (to.x - from.x) * (at.y - from.y) / (to.y - from.y)
    };
    sides(outline).filter(is_crossed).count() % 2 == 1
}

/// How far a point is outside a convex outline, which is negative within it, and the way out.
pub fn nearest_side(outline: &[DVec2], at: DVec2) -> (f64, DVec2) {
    let centre = middle(outline);
    let beyond = |[from, to]: [DVec2; 2]| {
        let normal = (to - from).try_normalize()?.perp();
        let outward = normal * normal.dot(from - centre).signum();
        Some(((at - from).dot(outward), outward))
    };
    sides(outline)
        .filter_map(beyond)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .unwrap_or((f64::MAX, DVec2::X))
}

pub(super) fn rectangle(centre: DVec2, along: DVec2, size_m: DVec2) -> [DVec2; 4] {
    [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
        .map(|corner| centre + along.rotate(DVec2::from(corner) * size_m))
}

/// The rectangle of some width about a segment.
pub fn strip([from, to]: [DVec2; 2], width_m: f64) -> [DVec2; 4] {
    rectangle(
        from.midpoint(to),
        (to - from).normalize_or(DVec2::X),
        DVec2::new(from.distance(to), width_m),
    )
}

pub(crate) fn disc(centre: DVec2, radius_m: f64) -> Vec<DVec2> {
    const CORNERS: u8 = 12;
    (0..CORNERS)
        .map(|corner| {
            centre
                + heading(std::f64::consts::TAU * f64::from(corner) / f64::from(CORNERS)) * radius_m
        })
        .collect()
}

/// Where two segments cross.
pub(super) fn crossing([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> Option<DVec2> {
    let turn = (b - a).perp_dot(d - c);
    let [own, other] = [(c - a).perp_dot(d - c) / turn, (c - a).perp_dot(b - a) / turn];
    ((0.0..=1.0).contains(&own) && (0.0..=1.0).contains(&other)).then(|| a.lerp(b, own))
}

/// How far a convex outline reaches along an axis, each way.
pub(super) fn span(outline: &[DVec2], axis: DVec2) -> [f64; 2] {
    outline.iter().fold([f64::MAX, f64::MIN], |[low, high], at| {
        [low.min(at.dot(axis)), high.max(at.dot(axis))]
    })
}

/// The part of a convex outline on the side of a line that `normal` points to.
pub(crate) fn clipped(outline: &[DVec2], on_line: DVec2, normal: DVec2) -> Vec<DVec2> {
    let mut part = Vec::new();
    for [from, to] in sides(outline) {
        let [before, after] = [from, to].map(|at| (at - on_line).dot(normal));
        part.extend((before >= 0.0).then_some(from));
        part.extend((before * after < 0.0).then(|| from.lerp(to, before / (before - after))));
    }
    part
}

/// A convex outline with a margin taken off every side.
pub(super) fn inset(outline: &[DVec2], margin_m: f64) -> Vec<DVec2> {
    let centre = middle(outline);
    sides(outline).fold(outline.to_vec(), |part, [from, to]| {
        let normal = (to - from).perp().normalize_or_zero();
        let inward = normal * normal.dot(centre - from).signum();
        clipped(&part, from + inward * margin_m, inward)
    })
}

/// By the separating axis theorem.
fn overlap(one: &[DVec2], other: &[DVec2]) -> bool {
    let is_parted = |[from, to]: [DVec2; 2]| {
        let axis = (to - from).perp();
        let ([low, high], [their_low, their_high]) = (span(one, axis), span(other, axis));
        (high - their_low).min(their_high - low) < PARTY_WALL_M * axis.length()
    };
    !sides(one).chain(sides(other)).any(is_parted)
}

pub fn bounds(points: &[DVec2]) -> [DVec2; 2] {
    points.iter().fold([DVec2::MAX, DVec2::MIN], |[low, high], &at| [low.min(at), high.max(at)])
}

/// Lists the numbers of things in the squares that their boxes touch.
#[derive(Default)]
pub(super) struct BucketGrid {
    reach_m: f64,
    side: i32,
    buckets: Vec<Vec<u32>>,
}

impl BucketGrid {
    const BUCKET_M: f64 = 24.0;

    pub fn new(reach_m: f64) -> Self {
        let side = (2.0 * reach_m / Self::BUCKET_M) as i32 + 1;
        Self { reach_m, side, buckets: vec![Vec::new(); (side * side) as usize] }
    }

    fn under(&self, corners: [DVec2; 2]) -> impl Iterator<Item = usize> + use<> {
        let side = self.side;
        let [low, high] = corners.map(|at| {
            ((at + self.reach_m) / Self::BUCKET_M)
                .as_ivec2()
                .clamp(IVec2::ZERO, IVec2::splat(side - 1))
        });
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| (y * side + x) as usize))
    }

    pub fn add(&mut self, points: &[DVec2], number: usize) {
        self.under(bounds(points)).for_each(|bucket| self.buckets[bucket].push(number as u32));
    }

    /// Some may come twice.
    pub fn near(&self, points: &[DVec2]) -> impl Iterator<Item = usize> {
        self.under(bounds(points))
            .flat_map(|bucket| &self.buckets[bucket])
            .map(|&number| number as usize)
    }
}

/// The convex pieces of ground that are spoken for.
pub(super) struct Footprints {
    outlines: Vec<([DVec2; 2], Vec<DVec2>)>,
    grid: BucketGrid,
}

impl Footprints {
    pub fn new(reach_m: f64) -> Self {
        Self { outlines: Vec::new(), grid: BucketGrid::new(reach_m) }
    }

    pub fn take(&mut self, outline: &[DVec2]) {
        self.grid.add(outline, self.outlines.len());
        self.outlines.push((bounds(outline), outline.to_vec()));
    }

    pub fn is_free(&self, outline: &[DVec2]) -> bool {
        let [low, high] = bounds(outline);
        !self.grid.near(outline).map(|number| &self.outlines[number]).any(
            |([their_low, their_high], other)| {
                low.cmplt(*their_high).all()
                    && their_low.cmplt(high).all()
                    && overlap(outline, other)
            },
        )
    }
}
