//! Clouds, laid over the light as far along each ray as the depth allows.

use super::draw::{Blend, Depth, Draw, Input, Shape};
use super::source::Features;
use super::target::Output;

pub(super) fn draw(features: Features) -> Option<Draw> {
    features.clouds.then_some(Draw {
        output: Output::OverLight,
        shape: Shape::SCREEN,
        vertex: "screen_vertex",
        fragment: "cloud_fragment",
        features: features.without_overlays(),
        input: Input::WeatherAndDepth,
        blend: Blend::Over,
        depth: Depth::Ignored,
    })
}
