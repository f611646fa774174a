//! Puts the finished picture and its depth into a game's own targets.

use std::collections::HashMap;

use glam::Vec4;
use wgpu::{BindingResource, TextureFormat};

use super::gpu::Gpu;
use super::source::depth_alias;
use super::target::{NEAR_M, Targets};
use crate::globe::Viewport;
use crate::globe::display::Quality;

/// The targets' formats and samples, and the quality of the picture.
type PipelineKey = ([TextureFormat; 2], u32, Quality);

#[derive(Default)]
pub(super) struct Compositor {
    pipelines: HashMap<PipelineKey, wgpu::RenderPipeline>,
}

/// A game's colour format and depth texture, whose depth is `near_m` over the distance ahead.
pub(super) struct GameTarget<'a> {
    pub format: TextureFormat,
    pub depth: &'a wgpu::Texture,
    pub near_m: f32,
}

impl Compositor {
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        game: &GameTarget,
        (targets, quality): (&Targets, Quality),
        viewport: Viewport,
    ) {
        // While a window is being resized, the picture may be of its last size.
        let limit = glam::UVec2::new(game.depth.width(), game.depth.height());
        let size = viewport.size.min(limit.saturating_sub(viewport.corner)).as_vec2();
        if size.min_element() == 0.0 {
            return;
        }
        let key = ([game.format, game.depth.format()], game.depth.sample_count(), quality);
        let pipeline = self.pipelines.entry(key).or_insert_with(|| pipeline(gpu, key));
        let depth_scale = Vec4::splat(game.near_m / NEAR_M);
        let depth_scale = gpu.buffer(wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(&depth_scale));
        let sampler = gpu.smooth_sampler();
        let resources = [
            BindingResource::TextureView(targets.picture()),
            BindingResource::Sampler(&sampler),
            BindingResource::TextureView(&targets.depth),
            depth_scale.as_entire_binding(),
        ];
        let corner = viewport.corner.as_vec2();
        pass.set_viewport(corner.x, corner.y, size.x, size.y, 0.0, 1.0);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &gpu.bind(&pipeline.get_bind_group_layout(0), &resources), &[]);
        pass.draw(0..3, 0..1);
    }
}

pub(super) fn source(quality: Quality) -> String {
    let present = include_str!("../../../shaders/post/present.wgsl");
    [depth_alias(quality), present, include_str!("../../../shaders/post/composite.wgsl")].concat()
}

fn pipeline(gpu: &Gpu, ([colour, depth], count, quality): PipelineKey) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(source(quality).into());
    let module =
        gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let depth_stencil = wgpu::DepthStencilState {
        format: depth,
        depth_write_enabled: Some(true),
        depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
        stencil: Default::default(),
        bias: Default::default(),
    };
    super::present::screen_pipeline(gpu, &module, "composite", colour, Some(depth_stencil), count)
}
