//! One draw, with all that its pipeline needs. Neighbours with one output share a render pass.

use super::features::Features;
use super::target::Output;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Draw {
    pub output: Output,
    pub shape: DrawShape,
    /// Entry points in `shaders/`.
    pub vertex: &'static str,
    pub fragment: &'static str,
    /// As few as it depends on, so that its pipeline outlasts changes to the rest.
    pub features: Features,
    pub input: DrawInput,
    pub blend: Blend,
    pub depth: Depth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum DrawShape {
    /// The mesh, once for each patch.
    Ground,
    /// A triangle strip of so many vertices for each patch.
    StripOnPatches(u32),
    /// Whatever has been scattered.
    Props(Family),
    Strips {
        vertices: u32,
        count: u32,
    },
}

impl DrawShape {
    /// One triangle that covers the output.
    pub const SCREEN: Self = Self::Strips { vertices: 3, count: 1 };
}

/// What is read besides the planet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum DrawInput {
    Nothing,
    Weather,
    /// The weather, the clouds around the eye, and the shade of things.
    Sky,
    SkyAndDepth,
    /// And the depth.
    SkyAndLight,
}

/// `Over` and `Screen` leave alpha alone, which marks the ground and its mirrors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Blend {
    Replace,
    /// With premultiplied alpha.
    Over,
    /// The same, for what hides a mirror.
    Cover,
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

/// What one vertex shader builds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Family {
    Trees,
    Grass,
    Stones,
    Buildings,
}
