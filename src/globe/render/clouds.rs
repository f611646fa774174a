//! Clouds, laid over the light as far along each ray as the depth allows.

use super::draw::{Blend, Depth, Draw, DrawInput, DrawShape};
use super::features::Features;
use super::target::Output;

terrella_planet::base::shared_constants! {
    /// As the eye sinks between these, the sheet gives way to clouds with thickness.
    const THICK_CLOUD_ALTITUDE_M: [f32; 2] = [120_000.0, 60_000.0];
}

pub(super) fn draw(features: Features) -> Option<Draw> {
    features.clouds.then_some(Draw {
        output: Output::OverLight,
        shape: DrawShape::SCREEN,
        vertex: "screen_vertex",
        fragment: "cloud_fragment",
        features: features.plainest(),
        input: DrawInput::SkyAndDepth,
        blend: Blend::Cover,
        depth: Depth::Ignored,
    })
}

/// A map of the clouds around the eye, for those that have thickness.
pub(super) fn field(features: Features) -> Option<Draw> {
    Some(Draw {
        output: Output::CloudField,
        fragment: "field_fragment",
        input: DrawInput::Weather,
        blend: Blend::Replace,
        ..draw(features).filter(|_| features.quality.is_rich())?
    })
}
