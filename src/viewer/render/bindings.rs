//! What the shaders read: the layouts of their bind groups, and the planet's own group.

use std::sync::Arc;

use glam::UVec3;
use wgpu::TextureViewDimension::{Cube, D2, D2Array, D3};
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
use crate::viewer::townscape::{self, Townscape};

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
                &[true, true, false, false]
                    .map(|read_only| buffer(wgpu::BufferBindingType::Storage { read_only })),
            ),
            light: [false, true]
                .map(|multisampled| layout(gpu, &[depth(multisampled), texture(exact, D2)])),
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

fn layout(gpu: &Gpu, types: &[BindingType]) -> BindGroupLayout {
    layout_for(gpu, wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE, types)
}

fn layout_for(gpu: &Gpu, visibility: wgpu::ShaderStages, types: &[BindingType]) -> BindGroupLayout {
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
    drape: Sheets<Drape>,
    townscape: Sheets<Townscape>,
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
            drape: Sheets::new(gpu),
            townscape: Sheets::new(gpu),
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
        let drape_size = UVec3::new(drape::SIDE, drape::SIDE, 2);
        let town_size =
            UVec3::new(townscape::SIDE as u32, townscape::SIDE as u32, townscape::SHEETS as u32);
        if self.drape.follow(gpu, &frame.drape, drape_size, |drape| &drape.pixels)
            | self
                .townscape
                .follow(gpu, &frame.townscape, town_size, |towns| towns.texels.as_flattened())
        {
            self.group = None;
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
                texture(&self.drape.texture),
                texture(&self.townscape.texture),
            ],
        )
    }
}

/// Maps that are painted in the background, or a blank texel while there are none.
struct Sheets<T> {
    texture: TextureView,
    painted: Option<Same<T>>,
}

impl<T> Sheets<T> {
    const BLANK: UVec3 = UVec3::new(1, 1, 2);

    fn new(gpu: &Gpu) -> Self {
        Self { texture: Self::texture(gpu, Self::BLANK), painted: None }
    }

    fn texture(gpu: &Gpu, size: UVec3) -> TextureView {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        gpu.texture(size, wgpu::TextureFormat::Rgba8Unorm, usage, D2Array, 1)
    }

    /// Says whether the texture is another.
    fn follow(
        &mut self,
        gpu: &Gpu,
        painted: &Option<Same<T>>,
        size: UVec3,
        bytes: fn(&T) -> &[u8],
    ) -> bool {
        let is_resized = painted.is_some() != self.painted.is_some();
        if is_resized {
            self.texture = Self::texture(gpu, if painted.is_some() { size } else { Self::BLANK });
        }
        if *painted != self.painted {
            painted.iter().for_each(|sheets| gpu.write(&self.texture, 0, size, bytes(&sheets.0)));
            self.painted.clone_from(painted);
        }
        is_resized
    }
}
