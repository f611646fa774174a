//! What the shaders read: the layouts of their bind groups, and the planet's own group.

use std::sync::Arc;

use glam::UVec3;
use wgpu::TextureViewDimension::{Cube, D2, D2Array};
use wgpu::{
    BindGroupLayout, BindingResource, BindingType, BufferUsages, TextureSampleType, TextureView,
};

use super::atlas::Atlas;
use super::frame::Uniforms;
use super::maps::{Map, Maps};
use super::patches::{PAGE_COUNT, Page};
use super::{Frame, Gpu, Scenery};
use crate::Layer;
use crate::viewer::display::Quality;
use crate::viewer::drape::{self, Drape};
use crate::viewer::task::Same;

/// Group 0 is the planet. The others hold what one pass draws and later ones read: group 1 the
/// weather, and group 2 the depth or the light.
#[derive(Clone)]
pub(super) struct Layouts {
    pub planet: BindGroupLayout,
    pub weather: BindGroupLayout,
    pub light: BindGroupLayout,
    /// Of one sample a pixel, and of several.
    depth: [BindGroupLayout; 2],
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
                ],
            ),
            weather: layout(gpu, &[texture(smooth, Cube)]),
            light: layout(gpu, &[texture(exact, D2)]),
            depth: [false, true].map(|multisampled| layout(gpu, &[depth(multisampled)])),
        }
    }

    pub fn depth(&self, quality: Quality) -> &BindGroupLayout {
        &self.depth[usize::from(quality.samples() > 1)]
    }
}

fn layout(gpu: &Gpu, types: &[BindingType]) -> BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry =
        |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
    gpu.device.create_bind_group_layout(&descriptor)
}

/// All that changes with the world, but for its tiles.
struct WorldMaps {
    scenery: Arc<Scenery>,
    columns: TextureView,
    cells: TextureView,
    winds: TextureView,
}

impl WorldMaps {
    fn new(gpu: &Gpu, scenery: &Arc<Scenery>) -> Self {
        let maps = scenery.maps.lock().ok().and_then(|mut maps| maps.take());
        let maps = maps.unwrap_or_else(|| Maps::new(&scenery.world));
        Self {
            scenery: scenery.clone(),
            columns: gpu.map(&maps.columns, D2Array),
            cells: gpu.map(&maps.cells, D2Array),
            winds: gpu.map(&maps.winds, D2Array),
        }
    }
}

/// The planet's textures and buffers.
pub(super) struct Bindings {
    pub atlas: Atlas,
    maps: WorldMaps,
    uniforms: wgpu::Buffer,
    pages: wgpu::Buffer,
    sampler: wgpu::Sampler,
    drape: TextureView,
    draped: Option<Same<Drape>>,
    /// With the layer that it is bound for, and whether by month.
    group: Option<((Layer, bool), wgpu::BindGroup)>,
}

impl Bindings {
    pub fn new(gpu: &Gpu, scenery: &Arc<Scenery>) -> Self {
        let buffer = |usage, bytes| gpu.buffer(usage | BufferUsages::COPY_DST, &vec![0; bytes]);
        Self {
            atlas: Atlas::new(gpu, scenery.slot_count),
            maps: WorldMaps::new(gpu, scenery),
            uniforms: buffer(BufferUsages::UNIFORM, size_of::<Uniforms>()),
            pages: buffer(BufferUsages::STORAGE, PAGE_COUNT * size_of::<Page>()),
            sampler: gpu.smooth_sampler(),
            drape: drape_texture(gpu, 1),
            draped: None,
            group: None,
        }
    }

    /// Swaps the maps if the world has changed, and says whether it had. The tiles stay.
    pub fn follow(&mut self, gpu: &Gpu, scenery: &Arc<Scenery>) -> bool {
        let has_changed = !Arc::ptr_eq(&self.maps.scenery, scenery);
        if has_changed {
            self.atlas.grow_to(gpu, scenery.slot_count);
            (self.maps, self.group) = (WorldMaps::new(gpu, scenery), None);
        }
        has_changed
    }

    /// The group, holding what this frame shows.
    pub fn group(&mut self, gpu: &Gpu, layouts: &Layouts, frame: &Frame) -> &wgpu::BindGroup {
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&frame.uniforms));
        gpu.queue.write_buffer(&self.pages, 0, bytemuck::cast_slice(&frame.pages));
        if frame.drape != self.draped {
            let side = frame.drape.as_ref().map_or(1, |_| drape::SIDE);
            if self.drape.texture().width() != side {
                (self.drape, self.group) = (drape_texture(gpu, side), None);
            }
            frame.drape.iter().for_each(|drape| {
                gpu.write(&self.drape, 0, UVec3::new(side, side, 2), &drape.0.pixels)
            });
            self.draped.clone_from(&frame.drape);
        }
        let layer = (frame.features.layer, frame.is_monthly());
        let kept = self.group.take().filter(|(bound_for, _)| *bound_for == layer);
        let group = kept.unwrap_or_else(|| (layer, self.bind(gpu, layouts, layer)));
        &self.group.insert(group).1
    }

    fn bind(
        &self,
        gpu: &Gpu,
        layouts: &Layouts,
        (layer, monthly): (Layer, bool),
    ) -> wgpu::BindGroup {
        let palette = gpu.map(&Map::palette(layer, monthly), D2);
        let field = gpu.map(&Map::field(&self.maps.scenery.world, layer), D2Array);
        let texture = BindingResource::TextureView;
        gpu.bind(
            &layouts.planet,
            &[
                self.uniforms.as_entire_binding(),
                BindingResource::Sampler(&self.sampler),
                texture(&self.atlas.shapes),
                texture(&self.atlas.covers),
                texture(&self.maps.columns),
                texture(&self.maps.cells),
                texture(&self.maps.winds),
                self.pages.as_entire_binding(),
                texture(&palette),
                texture(&field),
                texture(&self.drape),
            ],
        )
    }
}

fn drape_texture(gpu: &Gpu, side: u32) -> TextureView {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    gpu.texture(UVec3::new(side, side, 2), wgpu::TextureFormat::Rgba8Unorm, usage, D2Array, 1)
}
