//! The month's cloud cover, on a cube map that is drawn again only when the month or the world changes.

use glam::UVec3;
use wgpu::{BindingResource, TextureUsages, TextureView, TextureViewDimension};

use super::draw::{Blend, Depth, Draw, DrawInput, DrawShape};
use super::features::Features;
use super::layouts::Layouts;
use super::pipelines::Pipelines;
use super::target::{Output, begin_blank};
use super::{Gpu, RenderFrame};
use crate::globe::display::Quality;

pub(super) fn draw(features: Features) -> Option<Draw> {
    features.clouds.then_some(Draw {
        output: Output::Weather,
        shape: DrawShape::SCREEN,
        vertex: "cube_vertex",
        fragment: "cloud_cover",
        features: features.plainest(),
        input: DrawInput::Nothing,
        blend: Blend::Replace,
        depth: Depth::Ignored,
    })
}

pub(super) struct WeatherMap {
    pub group: wgpu::BindGroup,
    /// The month that the map shows, if any.
    pub month: Option<f32>,
    pub map: TextureView,
}

impl WeatherMap {
    pub fn new(gpu: &Gpu, layouts: &Layouts, quality: Quality) -> Self {
        let size = UVec3::new(quality.weather_texels(), quality.weather_texels(), 6);
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
        let map = gpu.texture(size, Output::Weather.format(), usage, TextureViewDimension::Cube, 1);
        let group = gpu.bind(&layouts.weather, &[BindingResource::TextureView(&map)]);
        Self { group, month: None, map }
    }

    pub fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        pipelines: &Pipelines,
        planet: &wgpu::BindGroup,
        frame: &RenderFrame,
    ) {
        let Some(draw) = draw(frame.features) else { return };
        let month = frame.uniforms.months[0] as f32 + frame.uniforms.month_share;
        if self.month.replace(month) == Some(month) {
            return;
        }
        for side in 0..6 {
            let view = self.map.texture().create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(TextureViewDimension::D2),
                base_array_layer: side,
                array_layer_count: Some(1),
                ..Default::default()
            });
            let mut pass = begin_blank(encoder, &view);
            pass.set_pipeline(pipelines.get(&draw));
            pass.set_bind_group(0, planet, &[]);
            pass.draw(0..3, side..side + 1);
        }
    }
}
