//! One world's textures and buffers on the device.

use std::sync::Arc;

use glam::UVec3;
use wgpu::{
    BindingResource, BindingType, BufferUsages, TextureFormat, TextureSampleType, TextureUsages,
    TextureView, TextureViewDimension,
};

use super::frame::Uniforms;
use super::maps::{Map, Maps};
use super::patches::{PAGE_COUNT, Page};
use super::{Frame, Gpu, Scenery};
use crate::Layer;
use crate::streaming::{SLOT_SAMPLES, Upload};
use crate::viewer::display::Quality;

pub(super) const WEATHER_FORMAT: TextureFormat = TextureFormat::Rg16Float;

pub(super) struct Layouts {
    pub planet: wgpu::BindGroupLayout,
    /// Apart from the rest, since one pass draws it and the others read it.
    pub weather: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(gpu: &Gpu) -> Self {
        use TextureViewDimension::{Cube, D2, D2Array, D3};
        let buffer =
            |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture = |sample_type, view_dimension| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let [exact, smooth] =
            [false, true].map(|filterable| TextureSampleType::Float { filterable });
        let layout = |types: &[BindingType]| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entries: Vec<_> = (0..)
                .zip(types)
                .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry {
                    binding,
                    visibility,
                    ty,
                    count: None,
                })
                .collect();
            let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
            gpu.device.create_bind_group_layout(&descriptor)
        };
        Self {
            planet: layout(&[
                buffer(wgpu::BufferBindingType::Uniform),
                BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
                texture(TextureSampleType::Uint, D2Array),
                texture(TextureSampleType::Uint, D2Array),
                texture(exact, D2Array),
                texture(smooth, D2Array),
                texture(exact, D2Array),
                buffer(wgpu::BufferBindingType::Storage { read_only: true }),
                texture(smooth, D3),
                texture(exact, D2),
                texture(exact, D2Array),
            ]),
            weather: layout(&[texture(smooth, Cube)]),
        }
    }
}

impl Gpu {
    pub(super) fn texture(
        &self,
        size: UVec3,
        format: TextureFormat,
        usage: TextureUsages,
        shape: TextureViewDimension,
        sample_count: u32,
    ) -> TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z },
            mip_level_count: 1,
            sample_count,
            dimension: shape.compatible_texture_dimension(),
            format,
            usage,
            view_formats: &[],
        });
        texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(shape),
            ..Default::default()
        })
    }

    /// Fills a box of a texture that starts at the corner of `layer`.
    fn write(&self, target: &TextureView, layer: u32, size: UVec3, bytes: &[u8]) {
        let origin = wgpu::Origin3d { x: 0, y: 0, z: layer };
        let bytes_per_row = Some(bytes.len() as u32 / (size.y * size.z));
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..target.texture().as_image_copy() },
            bytes,
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: Some(size.y) },
            wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z },
        );
    }

    fn map(&self, map: &Map, shape: TextureViewDimension) -> TextureView {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let texture = self.texture(map.size, map.format, usage, shape, 1);
        self.write(&texture, 0, map.size, &map.bytes);
        texture
    }

    pub(super) fn smooth_sampler(&self) -> wgpu::Sampler {
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        let descriptor = wgpu::SamplerDescriptor { mag_filter, min_filter, ..Default::default() };
        self.device.create_sampler(&descriptor)
    }

    pub(super) fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[BindingResource],
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources.iter().cloned()).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }
}

/// What stays for as long as the world does.
struct Resources {
    uniforms: wgpu::Buffer,
    pages: wgpu::Buffer,
    sampler: wgpu::Sampler,
    shapes: TextureView,
    covers: TextureView,
    columns: TextureView,
    cells: TextureView,
    winds: TextureView,
    natural: TextureView,
}

impl Resources {
    fn new(gpu: &Gpu, scenery: &Scenery) -> Self {
        use TextureViewDimension::{D2Array, D3};
        let maps = scenery.maps.lock().ok().and_then(|mut maps| maps.take());
        let maps = maps.unwrap_or_else(|| Maps::new(&scenery.world));
        let slots = UVec3::new(SLOT_SAMPLES as u32, SLOT_SAMPLES as u32, scenery.slot_count);
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let atlas = || gpu.texture(slots, TextureFormat::R32Uint, usage, D2Array, 1);
        let buffer = |usage, bytes| gpu.buffer(usage | BufferUsages::COPY_DST, &vec![0; bytes]);
        Self {
            uniforms: buffer(BufferUsages::UNIFORM, size_of::<Uniforms>()),
            pages: buffer(BufferUsages::STORAGE, PAGE_COUNT * size_of::<Page>()),
            sampler: gpu.smooth_sampler(),
            shapes: atlas(),
            covers: atlas(),
            columns: gpu.map(&maps.columns, D2Array),
            cells: gpu.map(&maps.cells, D2Array),
            winds: gpu.map(&maps.winds, D2Array),
            natural: gpu.map(&Map::natural(), D3),
        }
    }

    fn bind(&self, gpu: &Gpu, layouts: &Layouts, frame: &Frame) -> wgpu::BindGroup {
        let layer = frame.features.layer;
        let palette = gpu.map(&Map::palette(layer, frame.is_monthly()), TextureViewDimension::D2);
        let field =
            gpu.map(&Map::field(&frame.scenery.world, layer), TextureViewDimension::D2Array);
        let texture = BindingResource::TextureView;
        gpu.bind(
            &layouts.planet,
            &[
                self.uniforms.as_entire_binding(),
                BindingResource::Sampler(&self.sampler),
                texture(&self.shapes),
                texture(&self.covers),
                texture(&self.columns),
                texture(&self.cells),
                texture(&self.winds),
                self.pages.as_entire_binding(),
                texture(&self.natural),
                texture(&palette),
                texture(&field),
            ],
        )
    }
}

pub(super) struct Bindings {
    pub scenery: Arc<Scenery>,
    pub planet: wgpu::BindGroup,
    pub weather: wgpu::BindGroup,
    resources: Resources,
    /// The layer that `planet` is bound for, and whether by month.
    layer: (Layer, bool),
    quality: Quality,
    weather_map: TextureView,
    /// The month that `weather_map` shows.
    weather_month: Option<f32>,
}

impl Bindings {
    pub fn new(gpu: &Gpu, layouts: &Layouts, frame: &Frame) -> Self {
        let resources = Resources::new(gpu, &frame.scenery);
        let (weather_map, weather) = weather_map(gpu, layouts, frame.features.quality);
        Self {
            scenery: frame.scenery.clone(),
            planet: resources.bind(gpu, layouts, frame),
            weather,
            resources,
            layer: (frame.features.layer, frame.is_monthly()),
            quality: frame.features.quality,
            weather_map,
            weather_month: None,
        }
    }

    pub fn upload(&self, gpu: &Gpu, Upload { slot, tile }: &Upload) {
        let size = UVec3::new(tile.stride() as u32, tile.stride() as u32, 1);
        gpu.write(&self.resources.shapes, *slot, size, bytemuck::cast_slice(&tile.shape));
        gpu.write(&self.resources.covers, *slot, size, bytemuck::cast_slice(&tile.cover));
    }

    pub fn update(&mut self, gpu: &Gpu, layouts: &Layouts, frame: &Frame) {
        let (layer, quality) = ((frame.features.layer, frame.is_monthly()), frame.features.quality);
        if std::mem::replace(&mut self.layer, layer) != layer {
            self.planet = self.resources.bind(gpu, layouts, frame);
        }
        if std::mem::replace(&mut self.quality, quality) != quality {
            (self.weather_map, self.weather) = weather_map(gpu, layouts, quality);
            self.weather_month = None;
        }
        gpu.queue.write_buffer(&self.resources.uniforms, 0, bytemuck::bytes_of(&frame.uniforms));
        gpu.queue.write_buffer(&self.resources.pages, 0, bytemuck::cast_slice(&frame.pages));
    }

    /// The six sides of the weather map if they must be drawn for this frame, and else none.
    pub fn stale_weather(&mut self, frame: &Frame) -> Vec<TextureView> {
        let month = frame.uniforms.months[0] as f32 + frame.uniforms.month_share;
        if !frame.features.clouds || self.weather_month.replace(month) == Some(month) {
            return Vec::new();
        }
        let side = |base_array_layer| wgpu::TextureViewDescriptor {
            dimension: Some(TextureViewDimension::D2),
            base_array_layer,
            array_layer_count: Some(1),
            ..Default::default()
        };
        (0..6).map(|layer| self.weather_map.texture().create_view(&side(layer))).collect()
    }
}

fn weather_map(gpu: &Gpu, layouts: &Layouts, quality: Quality) -> (TextureView, wgpu::BindGroup) {
    let size = UVec3::new(quality.weather_texels(), quality.weather_texels(), 6);
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
    let map = gpu.texture(size, WEATHER_FORMAT, usage, TextureViewDimension::Cube, 1);
    let group = gpu.bind(&layouts.weather, &[BindingResource::TextureView(&map)]);
    (map, group)
}
