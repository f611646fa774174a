//! A frame as a list of draws. Each says all that its pipeline needs, so the list tells what to
//! compile as well as what to encode. Neighbours with one output share a render pass.

use super::source::Features;
use super::target::Output;
use super::{clouds, ground, overlays, sky, tone};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Draw {
    pub output: Output,
    pub shape: Shape,
    /// Entry points in `shaders/`.
    pub vertex: &'static str,
    pub fragment: &'static str,
    /// As few as it depends on, so that its pipeline outlasts changes to the rest.
    pub features: Features,
    pub input: Input,
    pub blend: Blend,
    pub depth: Depth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    /// The mesh, once for each patch.
    Ground,
    /// A triangle strip of so many vertices for each patch.
    StripOnPatches(u32),
    Strips {
        vertices: u32,
        count: u32,
    },
}

impl Shape {
    /// One triangle that covers the output.
    pub const SCREEN: Self = Self::Strips { vertices: 3, count: 1 };
}

/// What is read besides the planet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Input {
    Nothing,
    Weather,
    WeatherAndDepth,
    WeatherAndLight,
}

/// All but `Replace` leave alpha alone, which marks the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Blend {
    Replace,
    /// With premultiplied alpha.
    Over,
    /// Brightens a finished picture toward white.
    Screen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Depth {
    Ignored,
    Written,
    /// Drawn where no ground is nearer.
    Tested,
}

/// Everything after the weather, in order.
pub(super) fn plan(features: Features) -> Vec<Draw> {
    let mut draws = vec![ground::draw(features)];
    draws.extend(sky::draws(features));
    if !features.fused {
        draws.extend(clouds::draw(features));
        draws.push(tone::draw(features));
    }
    draws.extend(overlays::draws(features));
    draws
}
