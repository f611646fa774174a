//! The ground: its light and its depth or, when the passes are fused, its finished colour.

use super::draw::{Blend, Depth, Draw, DrawInput, DrawShape};
use super::features::Features;
use super::target::Output;

pub(super) fn draw(features: Features) -> Draw {
    let (fragment, features) = match (features.fused, features.relief) {
        (false, _) => ("ground_light", features.without_overlays()),
        (true, true) => ("ground_finished", features),
        (true, false) => ("overlay_ink", features),
    };
    Draw {
        output: Output::of_the_ground(features),
        shape: DrawShape::Ground,
        vertex: "ground_vertex",
        fragment,
        features,
        input: DrawInput::Sky,
        blend: Blend::Replace,
        depth: Depth::Written,
    }
}
