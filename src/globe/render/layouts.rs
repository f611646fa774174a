//! The layouts of the bind groups.

use wgpu::TextureViewDimension::{Cube, D2, D2Array, D3};
use wgpu::{BindGroupLayout, BindingType, TextureSampleType};

use super::Gpu;
use crate::globe::display::Quality;

/// Group 0 is the planet. The others hold what one pass draws and later ones read: group 1 the
/// weather or the whole sky, and group 2 the depth, the light or the scattered things.
#[derive(Clone)]
pub(super) struct Layouts {
    pub planet: BindGroupLayout,
    pub weather: BindGroupLayout,
    pub sky: BindGroupLayout,
    pub scatter: BindGroupLayout,
    pub sprites: BindGroupLayout,
    /// Of one sample a pixel, and of several.
    depth: [BindGroupLayout; 2],
    light: [BindGroupLayout; 2],
}

impl Layouts {
    pub fn new(gpu: &Gpu) -> Self {
        let buffer =
            |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture = |sample_type, view_dimension| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let depth = |multisampled| BindingType::Texture {
            sample_type: TextureSampleType::Depth,
            view_dimension: D2,
            multisampled,
        };
        let [exact, smooth] =
            [false, true].map(|filterable| TextureSampleType::Float { filterable });
        Self {
            planet: layout(
                gpu,
                &[
                    buffer(wgpu::BufferBindingType::Uniform),
                    BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
                    texture(TextureSampleType::Uint, D2Array),
                    texture(TextureSampleType::Uint, D2Array),
                    texture(exact, D2Array),
                    texture(smooth, D2Array),
                    texture(exact, D2Array),
                    buffer(wgpu::BufferBindingType::Storage { read_only: true }),
                    texture(exact, D2),
                    texture(exact, D2Array),
                    texture(smooth, D2Array),
                    texture(smooth, D2Array),
                    buffer(wgpu::BufferBindingType::Storage { read_only: true }),
                    BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering),
                ],
            ),
            sprites: layout(gpu, &[texture(exact, D2)]),
            weather: layout(gpu, &[texture(smooth, Cube)]),
            sky: layout(
                gpu,
                &[
                    texture(smooth, Cube),
                    texture(smooth, D2),
                    texture(smooth, D3),
                    depth(false),
                    BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
                    BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
                ],
            ),
            scatter: layout_for(
                gpu,
                wgpu::ShaderStages::COMPUTE,
                &[true, true, false, false, false]
                    .map(|read_only| buffer(wgpu::BufferBindingType::Storage { read_only })),
            ),
            light: [false, true].map(|multisampled| {
                layout(gpu, &[[depth(multisampled), texture(exact, D2)]; 2].concat())
            }),
            depth: [false, true].map(|multisampled| layout(gpu, &[depth(multisampled)])),
        }
    }

    pub fn light(&self, quality: Quality) -> &BindGroupLayout {
        &self.light[usize::from(quality.samples() > 1)]
    }

    pub fn depth(&self, quality: Quality) -> &BindGroupLayout {
        &self.depth[usize::from(quality.samples() > 1)]
    }
}

pub(super) fn layout(gpu: &Gpu, types: &[BindingType]) -> BindGroupLayout {
    layout_for(gpu, wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE, types)
}

pub(super) fn layout_for(
    gpu: &Gpu,
    visibility: wgpu::ShaderStages,
    types: &[BindingType],
) -> BindGroupLayout {
    let entry =
        |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
    gpu.device.create_bind_group_layout(&descriptor)
}
