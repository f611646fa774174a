//! Data layers and lines, in their own colours over the finished picture. They draw the ground's
//! mesh again with a small shader of their own, so that changing them never compiles the large one.

use terrella_places::Layer;

use super::draw::{Blend, Depth, Draw, DrawInput, DrawShape};
use super::features::Features;
use super::target::Output;

/// Streamlines along a patch's side, and vertices in each.
pub(super) const STREAM_SEEDS: u32 = 8;
pub(super) const STREAM_VERTICES: u32 = 26;

pub(super) fn draws(features: Features) -> impl Iterator<Item = Draw> {
    let ink = Draw {
        output: Output::of_the_picture(features),
        shape: DrawShape::Ground,
        vertex: "ground_vertex",
        fragment: "overlay_ink",
        features,
        input: DrawInput::Sky,
        blend: Blend::Over,
        depth: Depth::Tested,
    };
    let streamlines = Draw {
        shape: DrawShape::StripOnPatches(STREAM_SEEDS * STREAM_SEEDS * STREAM_VERTICES),
        vertex: "stream_vertex",
        fragment: "stream_fragment",
        depth: Depth::Ignored,
        ..ink
    };
    // A fused ground has its ink already.
    let ink = (features.has_overlays() && !features.fused).then_some(ink);
    let is_flow = matches!(features.layer, Layer::Wind | Layer::Currents);
    ink.into_iter().chain(is_flow.then_some(streamlines))
}
