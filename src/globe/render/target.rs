//! The textures that a frame is drawn into.

use glam::UVec2;
use wgpu::{
    BindingResource, LoadOp, StoreOp, TextureFormat, TextureUsages, TextureView,
    TextureViewDimension,
};

use super::Gpu;
use super::features::Features;
use super::layouts::Layouts;
use crate::globe::display::Quality;

/// The shaders write sRGB themselves, which is quicker on a software adapter.
pub(super) const PICTURE_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// Depth is this over the distance ahead: reversed, and with no far plane.
pub(super) const NEAR_M: f32 = 0.25;
const LIGHT_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
const WEATHER_FORMAT: TextureFormat = TextureFormat::Rg16Float;
const SHADE_FORMAT: TextureFormat = TextureFormat::Depth16Unorm;

/// What a render pass draws into. Those with a depth have the quality's samples, and the rest one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Output {
    Weather,
    CloudField,
    /// Only a depth, as the sun sees it.
    Shade,
    /// Linear light of any brightness, and the depth, from nothing.
    Light,
    /// More light, while the depth is read.
    OverLight,
    Picture,
    /// The picture, against the depth that the light left.
    OverlaidPicture,
    /// The picture and the depth, from nothing.
    FusedPicture,
}

impl Output {
    pub fn of_the_ground(features: Features) -> Self {
        if features.fused { Self::FusedPicture } else { Self::Light }
    }

    pub fn of_the_picture(features: Features) -> Self {
        match (features.fused, features.has_overlays()) {
            (true, _) => Self::FusedPicture,
            (false, true) => Self::OverlaidPicture,
            (false, false) => Self::Picture,
        }
    }

    pub fn format(self) -> TextureFormat {
        match self {
            Self::Weather => WEATHER_FORMAT,
            Self::Shade => SHADE_FORMAT,
            Self::CloudField | Self::Light | Self::OverLight => LIGHT_FORMAT,
            Self::Picture | Self::OverlaidPicture | Self::FusedPicture => PICTURE_FORMAT,
        }
    }

    pub fn has_depth(self) -> bool {
        matches!(self, Self::Light | Self::OverlaidPicture | Self::FusedPicture)
    }

    pub fn samples(self, quality: Quality) -> u32 {
        if self.has_depth() { quality.samples() } else { 1 }
    }
}

/// A texture, and the multisampled one that is resolved into it.
struct ColourTarget {
    resolved: TextureView,
    multisampled: Option<TextureView>,
}

pub(super) struct Targets {
    /// What they were made for.
    shape: (UVec2, Quality, Output),
    picture: ColourTarget,
    /// None when the passes are fused.
    light: Option<(ColourTarget, wgpu::BindGroup)>,
    pub depth: TextureView,
    /// For [`Layouts::depth`].
    pub depth_group: wgpu::BindGroup,
}

impl Targets {
    /// `whole` is the picture that these are a piece of.
    pub fn new(
        gpu: &Gpu,
        layouts: &Layouts,
        size: UVec2,
        features: Features,
        whole: Option<&Self>,
    ) -> Self {
        let quality = features.quality;
        let last = Output::of_the_picture(features);
        let texture = |format, usage, samples| {
            let usage = usage | TextureUsages::RENDER_ATTACHMENT;
            gpu.texture(size.extend(1), format, usage, TextureViewDimension::D2, samples)
        };
        let read = TextureUsages::TEXTURE_BINDING;
        let unread = TextureUsages::empty();
        let canvas = |output: Output| {
            let format = output.format();
            let samples = output.samples(quality);
            let multisampled = (samples > 1).then(|| texture(format, unread, samples));
            ColourTarget { resolved: texture(format, read, 1), multisampled }
        };

        let depth = texture(DEPTH_FORMAT, read, quality.samples());
        let light = (!features.fused).then(|| canvas(Output::Light));
        let light_group = light.as_ref().map(|light| {
            let own = [&depth, &light.resolved];
            let mirrored =
                whole.and_then(|whole| Some([&whole.depth, &whole.light.as_ref()?.0.resolved]));
            let [mirrored_depth, mirrored_light] = mirrored.unwrap_or(own);
            gpu.bind(
                layouts.light(quality),
                &[own[0], own[1], mirrored_depth, mirrored_light].map(BindingResource::TextureView),
            )
        });
        Self {
            shape: (size, quality, last),
            picture: canvas(last),
            depth_group: gpu.bind(layouts.depth(quality), &[BindingResource::TextureView(&depth)]),
            light: light.zip(light_group),
            depth,
        }
    }

    pub fn suit(&self, size: UVec2, features: Features) -> bool {
        self.shape == (size, features.quality, Output::of_the_picture(features))
    }

    /// In sRGB, with one sample a pixel. Alpha is 1 on the ground and 0 in the sky.
    pub fn picture(&self) -> &TextureView {
        &self.picture.resolved
    }

    pub fn light_group(&self) -> Option<&wgpu::BindGroup> {
        self.light.as_ref().map(|(_, group)| group)
    }

    pub fn begin<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        output: Output,
    ) -> wgpu::RenderPass<'e> {
        let light = self.light.as_ref().filter(|_| output.format() == LIGHT_FORMAT);
        let canvas = light.map_or(&self.picture, |(canvas, _)| canvas);
        let mut colour = blank(&canvas.resolved);
        if output == Output::OverLight {
            colour.ops.load = LoadOp::Load;
        } else if let Some(multisampled) = &canvas.multisampled {
            colour.view = multisampled;
            colour.resolve_target = Some(&canvas.resolved);
            colour.ops.store = StoreOp::Discard;
        }
        // Overlays only test the depth, so that the same pass may read it.
        let depth_ops = (output != Output::OverlaidPicture).then(wgpu::Operations::default);
        let depth = wgpu::RenderPassDepthStencilAttachment {
            view: &self.depth,
            depth_ops,
            stencil_ops: None,
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(colour)],
            depth_stencil_attachment: output.has_depth().then_some(depth),
            ..Default::default()
        })
    }
}

fn blank(view: &TextureView) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations::default();
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

/// A pass with no depth that starts from nothing.
pub(super) fn begin_blank<'e>(
    encoder: &'e mut wgpu::CommandEncoder,
    view: &TextureView,
) -> wgpu::RenderPass<'e> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(blank(view))],
        ..Default::default()
    })
}

/// A pass with only a depth, that starts from nothing.
pub(super) fn begin_shade<'e>(
    encoder: &'e mut wgpu::CommandEncoder,
    view: &TextureView,
) -> wgpu::RenderPass<'e> {
    let depth_ops = Some(wgpu::Operations::default());
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
