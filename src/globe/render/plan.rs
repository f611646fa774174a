//! A frame as a list of draws, which tells what to compile as well as what to encode.

use super::draw::{Draw, DrawShape};
use super::features::Features;
use super::patches::PatchMesh;
use super::props::Props;
use super::{clouds, ground, overlays, props, sky, tone};

/// What a frame has of each shape.
pub(super) struct Shapes<'a> {
    pub mesh: &'a PatchMesh,
    /// And how many.
    pub patches: Option<(&'a wgpu::Buffer, u32)>,
    pub props: Option<&'a Props>,
}

impl Shapes<'_> {
    pub fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw) {
        self.patches.inspect(|(buffer, _)| pass.set_vertex_buffer(0, buffer.slice(..)));
        match (draw.shape, self.patches) {
            (DrawShape::Strips { vertices, count }, _) => pass.draw(0..vertices, 0..count),
            (DrawShape::Props(family), _) => {
                self.props.iter().for_each(|props| props.draw(pass, family, draw.output))
            }
            (_, None) => {}
            (DrawShape::Ground, Some((_, count))) => self.mesh.draw(pass, 0..count),
            (DrawShape::StripOnPatches(vertices), Some((_, count))) => {
                pass.draw(0..vertices, 0..count)
            }
        }
    }
}

/// Everything after the weather, the field of clouds and the scattering, in order.
pub(super) fn plan(features: Features) -> Vec<Draw> {
    let mut draws: Vec<Draw> = props::shadows(features).chain(props::draws(features)).collect();
    draws.push(ground::draw(features));
    draws.extend(sky::draws(features));
    if !features.fused {
        draws.extend(clouds::draw(features));
        draws.push(tone::draw(features));
    }
    draws.extend(overlays::draws(features));
    draws
}
