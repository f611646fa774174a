//! Perlin noise in a form's own flat frame.

use glam::Vec2;
use terrella_planet::base::hash::{hash1, signed};
use terrella_planet::base::math::{lerp, ramp, whole_and_part};

/// Each octave is turned by this much, so that no lattice shows.
const TURN: Vec2 = Vec2::new(0.8, 0.6);

/// From about -1 to 1, with one bump for each unit of `at`.
#[inline(always)]
pub(super) fn perlin(key: u32, at: Vec2) -> f32 {
    let (left, across) = whole_and_part(at.x.into());
    let (top, down) = whole_and_part(at.y.into());
    let within = Vec2::new(across, down);
    let eased = within * within * (3.0 - 2.0 * within);
    let slope = |dx: u32, dy: u32| {
        let hash = hash1(key, left.wrapping_add(dx).wrapping_add(top.wrapping_add(dy) << 16));
        signed(hash) * (within.x - dx as f32) + signed(hash << 16) * (within.y - dy as f32)
    };
    let row = |dy: u32| lerp(slope(0, dy), slope(1, dy), eased.x);
    2.0 * lerp(row(0), row(1), eased.y)
}

/// Octaves from one bump a unit down to what samples `spacing` units apart can hold. The second is
/// `gain` times as strong as the first, and the gain then sinks under a half, or the finest octaves
/// would be the steepest. A finer level only adds to what a coarser one drew.
#[inline(always)]
pub(super) fn fractal(key: u32, at: Vec2, spacing: f32, mut gain: f32) -> f32 {
    let mut at = at + 0.37;
    let mut spacing = spacing;
    let mut strength = 1.0;
    let mut sum = 0.0;
    while spacing < 0.7 && strength > 0.01 {
        sum += strength * ramp(0.7, 0.4, spacing) * perlin(key, at);
        at = TURN.rotate(at) * 2.0 + 7.3;
        spacing *= 2.0;
        strength *= gain;
        gain = gain.min(0.45 + 0.6 * (gain - 0.45));
    }
    sum
}
