//! Clouds, laid over the light as far along each ray as the depth allows.

use super::draw::{Blend, Depth, Draw, DrawInput, DrawShape};
use super::features::Features;
use super::target::Output;

terrella_planet::base::shared_constants! {
    /// As the eye sinks between these, the sheet gives way to clouds with thickness.
    const THICK_CLOUD_ALTITUDE_M: [f32; 2] = [120_000.0, 60_000.0];
    const SCALE_HEIGHT_M: f32 = 9500.0;
    /// In radii. A small planet gets a shallower atmosphere, or it would be mostly sky.
    const MOST_SCALE_HEIGHT: f32 = 0.004;
    /// In scale heights.
    const DECK_HEIGHT: f32 = 0.8;
}

/// Before exaggeration.
pub(super) fn deck_height_m(radius_m: f32) -> f32 {
    DECK_HEIGHT * SCALE_HEIGHT_M.min(MOST_SCALE_HEIGHT * radius_m)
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
