//! Lines on a page: smoothed, thinned, stepped along and moved aside.

use glam::DVec2;

/// Chaikin's cutting of corners, which keeps the ends.
pub fn smoothed(line: &[DVec2]) -> Vec<DVec2> {
    let cuts = line.array_windows().flat_map(|&[a, b]| [a.lerp(b, 0.25), a.lerp(b, 0.75)]);
    line.first().copied().into_iter().chain(cuts).chain(line.last().copied()).collect()
}

/// Leaves out the points that lie within a tolerance of a straight step.
pub fn thinned(line: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    let mut kept = line[..1.min(line.len())].to_vec();
    let mut anchor = 0;
    for end in 2..line.len() {
        let way = (line[end] - line[anchor]).normalize_or(DVec2::X);
        let strays = |point: &DVec2| way.perp_dot(point - line[anchor]).abs() > tolerance;
        if end - anchor > 40 || line[anchor + 1..end].iter().any(strays) {
            anchor = end - 1;
            kept.push(line[anchor]);
        }
    }
    kept.extend(line.last());
    kept
}

/// Points a step apart along a line.
pub fn stepped(line: &[DVec2], step: f64) -> Vec<DVec2> {
    let mut points = Vec::new();
    let mut ahead = 0.0;
    for &[from, to] in line.array_windows() {
        let length = from.distance(to);
        while ahead < length {
            points.push(from.lerp(to, ahead / length));
            ahead += step;
        }
        ahead -= length;
    }
    points.extend(line.last());
    points
}

/// A line moved to its right.
pub fn beside(line: &[DVec2], pixels: f64) -> Vec<DVec2> {
    let ahead =
        |index: usize| line[(index + 2).min(line.len() - 1)] - line[index.saturating_sub(2)];
    (0..line.len())
        .map(|index| line[index] + ahead(index).normalize_or_zero().perp() * pixels)
        .collect()
}
