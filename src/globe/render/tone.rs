//! Reflections, exposure and tone mapping: from light to the picture's sRGB.

use super::draw::{Blend, Depth, Draw, DrawInput, DrawShape};
use super::features::Features;
use super::target::Output;

pub(super) fn draw(features: Features) -> Draw {
    Draw {
        output: Output::of_the_picture(features),
        shape: DrawShape::SCREEN,
        vertex: "screen_vertex",
        fragment: "tone_fragment",
        features: features.plainest(),
        input: DrawInput::SkyAndLight,
        blend: Blend::Replace,
        depth: Depth::Ignored,
    }
}
