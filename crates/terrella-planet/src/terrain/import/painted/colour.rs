//! How unlike two colours look on a map, and which of them can be water.

use glam::Vec3A;

/// Shade and depth change a colour's lightness, while a coast changes its hue.
const LIGHTNESS_WEIGHT: f32 = 0.6;
const CHROMA_WEIGHT: f32 = 2.0;
/// Added to a colour's sum, so that the hue of a very dark one counts for little.
const DARK_BIAS: f32 = 0.3;
/// Blue less red, as a share of the colour, above which it is blue.
const LEAST_BLUENESS: f32 = 0.016;
/// Water may be this much greener than it is blue.
const MOST_GREEN_IN_WATER: f32 = 1.15;
/// Green less red and blue, as a share of the colour, above which it is a plant's.
const LEAST_GREENNESS: f32 = 0.02;
/// The cosine of 20°.
const SAME_HUE: f32 = 0.94;

pub(super) fn grey(rgb: Vec3A) -> f32 {
    rgb.dot(Vec3A::new(0.299, 0.587, 0.114))
}

/// Lightness and two opponent chromas. The distance between two is their contrast.
pub(super) fn opponent(rgb: Vec3A) -> Vec3A {
    let chroma = CHROMA_WEIGHT / (rgb.element_sum() + DARK_BIAS);
    let red_green = rgb.x - rgb.y;
    let blue_yellow = rgb.z - 0.5 * (rgb.x + rgb.y);
    Vec3A::new(LIGHTNESS_WEIGHT * grey(rgb), chroma * red_green, chroma * blue_yellow)
}

pub(super) fn is_blue(rgb: Vec3A) -> bool {
    rgb.z - rgb.x > LEAST_BLUENESS * (rgb.element_sum() + DARK_BIAS)
        && rgb.y < MOST_GREEN_IN_WATER * rgb.z
}

pub(super) fn is_green(rgb: Vec3A) -> bool {
    !is_blue(rgb) && rgb.y - rgb.x.max(rgb.z) > LEAST_GREENNESS * (rgb.element_sum() + DARK_BIAS)
}

pub(super) fn has_same_hue(one: Vec3A, other: Vec3A) -> bool {
    let [one, other] = [one, other].map(|rgb| opponent(rgb).with_x(0.0).normalize_or_zero());
    one.dot(other) > SAME_HUE
}
