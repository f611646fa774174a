//! The stars, the air and the sun, wherever the ground has left room.

use super::draw::{Blend, Depth, Draw, DrawInput, DrawShape};
use super::features::Features;
use super::target::Output;

const STARS: u32 = 6000;
/// The sky's mesh: strips around the zenith, and quads in each.
pub(super) const SKY_STRIPS: u32 = 20;
pub(super) const SKY_SECTORS: u32 = 96;

pub(super) fn draws(features: Features) -> [Draw; 3] {
    let strips = |vertices, count, vertex, fragment, blend| Draw {
        output: Output::of_the_ground(features),
        shape: DrawShape::Strips { vertices, count },
        vertex,
        fragment,
        features: features.plainest(),
        input: DrawInput::Sky,
        blend,
        depth: Depth::Tested,
    };
    let glare = if features.fused { Blend::Screen } else { Blend::Over };
    [
        strips(4, STARS, "star_vertex", "star_fragment", Blend::Over),
        strips(2 * (SKY_SECTORS + 1), SKY_STRIPS, "sky_vertex", "sky_fragment", Blend::Over),
        strips(4, 1, "sun_vertex", "sun_fragment", glare),
    ]
}
