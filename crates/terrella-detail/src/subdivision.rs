//! Doubles a raster by diamond-square, with a rule for each new sample.

use glam::IVec2;
use terrella_planet::base::math::{at_least, at_most, lerp};
use terrella_planet::base::simd::{apply, vectorised};

use super::raster::Raster;

/// How many parent samples diamond-square reads beyond the child's edge.
pub(super) const STENCIL: usize = 3;

pub(super) trait SubdivisionRule: Copy {
    /// The value where two lines of four samples cross, midway along each.
    fn crossing(self, one: [f32; 4], other: [f32; 4]) -> f32;
}

/// Follows the curvature where both sides agree on it (their harmonic mean), so it leaves no creases
/// and does not ring beside a cliff.
#[derive(Clone, Copy)]
pub(super) struct Smooth;

/// Like [`Smooth`] on gentle ground. Two steep slopes that face away from each other are instead
/// continued until they meet, so that a knife ridge stays one at every level.
#[derive(Clone, Copy)]
pub(super) struct Faceted {
    /// The rise from one sample to the next at which that begins, and 1 over the further rise that
    /// completes it.
    pub gentle: f32,
    pub per_rise: f32,
    /// The share of the way to the slopes' meeting that a crest is raised.
    pub sharpness: f32,
}

impl SubdivisionRule for Smooth {
    #[inline(always)]
    fn crossing(self, one: [f32; 4], other: [f32; 4]) -> f32 {
        0.5 * (midway(one) + midway(other))
    }
}

impl SubdivisionRule for Faceted {
    #[inline(always)]
    fn crossing(self, one: [f32; 4], other: [f32; 4]) -> f32 {
        let smooth = Smooth.crossing(one, other);
        let one = self.crest(one);
        let other = self.crest(other);
        // A line along the ridge knows nothing of it, so the sharper line counts for more.
        let weights = (one.1 * one.1, other.1 * other.1);
        let crest = (one.0 * weights.0 + other.0 * weights.1) / (weights.0 + weights.1 + 1e-12);
        let share = at_most(at_least(at_least(one.2, other.2), 0.0), 1.0) * self.sharpness;
        let is_crest = weights.0 + weights.1 > 1e-6;
        if is_crest { lerp(smooth, at_least(crest, smooth), share) } else { smooth }
    }
}

impl Faceted {
    /// The lower of the two slopes, continued; how far that is above the chord; and their steepness.
    #[inline(always)]
    fn crest(self, [a, b, c, d]: [f32; 4]) -> (f32, f32, f32) {
        let chord = 0.5 * (b + c);
        let met = at_most(b + 0.5 * (b - a), c + 0.5 * (c - d));
        let steepness = (0.5 * ((b - a) + (c - d)) - self.gentle) * self.per_rise;
        (met, at_least(met - chord, 0.0), steepness)
    }
}

#[inline(always)]
fn midway([a, b, c, d]: [f32; 4]) -> f32 {
    let (before, after) = ((a - b) + (c - b), (b - c) + (d - c));
    let agreed = before * after;
    let bend = if agreed > 0.0 { agreed / (before + after) } else { 0.0 };
    let value = 0.5 * (b + c) - 0.25 * bend;
    let lower = at_most(b, c);
    // A valley's floor just above the sea must not dip under it.
    if lower > 0.0 { at_least(value, 0.5 * lower) } else { value }
}

#[inline(always)]
fn cross(rule: impl SubdivisionRule, out: &mut [f32], one: [&[f32]; 4], other: [&[f32]; 4]) {
    let count = out.len();
    let [a, b, c, d] = [&one[0][..count], &one[1][..count], &one[2][..count], &one[3][..count]];
    let [e, f, g, h] =
        [&other[0][..count], &other[1][..count], &other[2][..count], &other[3][..count]];
    for i in 0..count {
        out[i] = rule.crossing([a[i], b[i], c[i], d[i]], [e[i], f[i], g[i], h[i]]);
    }
}

#[apply(vectorised)]
pub(super) fn diamond_square<R: SubdivisionRule>(parent: &Raster, size: IVec2, rule: R) -> Raster {
    let old = |x: usize, y: usize| &parent.row(y)[x..];
    // Diamond: the centre at (x, y) lies between the old samples (x + 1, y + 1) and (x + 2, y + 2).
    let mut centres = Raster::dense(parent.size() - STENCIL as i32, 0.0);
    for y in 0..centres.size().y as usize {
        let falling = [old(0, y), old(1, y + 1), old(2, y + 2), old(3, y + 3)];
        let rising = [old(0, y + 3), old(1, y + 2), old(2, y + 1), old(3, y)];
        cross(rule, centres.row_mut(y), falling, rising);
    }
    // Square: each remaining sample has old samples on one axis and centres on the other.
    let centre = |x: usize, y: usize| &centres.row(y)[x..];
    let mut child = Raster::dense(size, 0.0);
    let pairs = size.x as usize / 2 + 1;
    let mut new = vec![0.0; pairs];
    for child_y in 0..size.y as usize {
        let y = child_y / 2;
        let (even, odd): (&[f32], &[f32]) = if child_y % 2 == 0 {
            let along = [old(2, y + 3), old(3, y + 3), old(4, y + 3), old(5, y + 3)];
            let across = [centre(2, y), centre(2, y + 1), centre(2, y + 2), centre(2, y + 3)];
            cross(rule, &mut new, along, across);
            (old(3, y + 3), &new)
        } else {
            let along = [centre(0, y + 2), centre(1, y + 2), centre(2, y + 2), centre(3, y + 2)];
            let across = [old(3, y + 2), old(3, y + 3), old(3, y + 4), old(3, y + 5)];
            cross(rule, &mut new, along, across);
            (&new, centre(2, y + 2))
        };
        let (row, _) = child.padded_row_mut(child_y)[..2 * pairs].as_chunks_mut::<2>();
        for (pair, (&even, &odd)) in row.iter_mut().zip(even.iter().zip(odd)) {
            *pair = [even, odd];
        }
    }
    child
}
