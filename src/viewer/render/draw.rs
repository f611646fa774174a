//! A frame as a list of draws. Each says all that its pipeline needs, so the list tells what to
//! compile as well as what to encode. Neighbours with one output share a render pass.

use super::patches::Mesh;
use super::source::Features;
use super::target::Output;
use super::things::{Family, Things};
use super::{clouds, ground, overlays, sky, things, tone};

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
    /// Whatever has been scattered.
    Things(Family),
    Strips {
        vertices: u32,
        count: u32,
    },
}

impl Shape {
    /// One triangle that covers the output.
    pub const SCREEN: Self = Self::Strips { vertices: 3, count: 1 };
}

/// What a frame has of each shape.
pub(super) struct Shapes<'a> {
    pub mesh: &'a Mesh,
    /// And how many.
    pub patches: Option<(&'a wgpu::Buffer, u32)>,
    pub things: Option<&'a Things>,
}

impl Shapes<'_> {
    pub fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw) {
        self.patches.inspect(|(buffer, _)| pass.set_vertex_buffer(0, buffer.slice(..)));
        match (draw.shape, self.patches) {
            (Shape::Strips { vertices, count }, _) => pass.draw(0..vertices, 0..count),
            (Shape::Things(family), _) => {
                self.things.iter().for_each(|things| things.draw(pass, family, draw.output))
            }
            (_, None) => {}
            (Shape::Ground, Some((_, count))) => self.mesh.draw(pass, 0..count),
            (Shape::StripOnPatches(vertices), Some((_, count))) => pass.draw(0..vertices, 0..count),
        }
    }
}

/// What is read besides the planet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Input {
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

/// Everything after the weather, the field of clouds and the scattering, in order.
pub(super) fn plan(features: Features) -> Vec<Draw> {
    let mut draws: Vec<Draw> = things::shadows(features).chain(things::draws(features)).collect();
    draws.push(ground::draw(features));
    draws.extend(sky::draws(features));
    if !features.fused {
        draws.extend(clouds::draw(features));
        draws.push(tone::draw(features));
    }
    draws.extend(overlays::draws(features));
    draws
}
