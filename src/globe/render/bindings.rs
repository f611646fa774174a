//! What the shaders read: the layouts of their bind groups, and the planet's own group.

use std::borrow::Cow;
use std::sync::Arc;

use glam::UVec3;
use terrella_places::Layer;
use wgpu::TextureViewDimension::{D2, D2Array};
use wgpu::{BindingResource, BufferUsages, TextureView};

use super::atlas::TileAtlas;
use super::frame::Uniforms;
use super::layouts::Layouts;
use super::maps::{Maps, TextureData};
use super::patches::{PAGE_COUNT, PageTableEntry};
use super::{Gpu, RenderFrame, WorldTextures};
use crate::globe::background::Same;
use crate::globe::overlay_data::{
    DRAPE_SIDE, Drape, PackedSolid, TOWNSCAPE_SHEETS, TOWNSCAPE_SIDE, Townscape,
};

/// All that changes with the world, but for its tiles.
struct WorldMaps {
    scenery: Arc<WorldTextures>,
    columns: TextureView,
    cells: TextureView,
    winds: TextureView,
}

impl WorldMaps {
    fn new(gpu: &Gpu, scenery: &Arc<WorldTextures>) -> Self {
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
    pub atlas: TileAtlas,
    maps: WorldMaps,
    uniforms: wgpu::Buffer,
    pages: wgpu::Buffer,
    sampler: wgpu::Sampler,
    exact_sampler: wgpu::Sampler,
    drape: Sheets<Drape>,
    townscape: Sheets<Townscape>,
    solids: wgpu::Buffer,
    /// With the layer that it is bound for, and whether by month.
    group: Option<((Layer, bool), wgpu::BindGroup)>,
}

impl Bindings {
    pub fn new(gpu: &Gpu, scenery: &Arc<WorldTextures>) -> Self {
        let buffer = |usage, bytes| gpu.buffer(usage | BufferUsages::COPY_DST, &vec![0; bytes]);
        Self {
            atlas: TileAtlas::new(gpu, TileAtlas::FIRST_SLOTS),
            maps: WorldMaps::new(gpu, scenery),
            uniforms: buffer(BufferUsages::UNIFORM, size_of::<Uniforms>()),
            pages: buffer(BufferUsages::STORAGE, PAGE_COUNT * size_of::<PageTableEntry>()),
            sampler: gpu.smooth_sampler(),
            exact_sampler: gpu.device.create_sampler(&Default::default()),
            drape: Sheets::new(gpu),
            townscape: Sheets::new(gpu),
            solids: buffer(BufferUsages::STORAGE, size_of::<PackedSolid>()),
            group: None,
        }
    }

    /// Swaps the maps if the world has changed, and says whether it had. The tiles stay.
    pub fn follow(&mut self, gpu: &Gpu, scenery: &Arc<WorldTextures>) -> bool {
        let has_changed = !Arc::ptr_eq(&self.maps.scenery, scenery);
        if has_changed {
            self.maps = WorldMaps::new(gpu, scenery);
            self.group = None;
        }
        has_changed
    }

    /// Grows the atlas, if it lacks this slot.
    pub fn make_room(&mut self, gpu: &Gpu, slot: u32) {
        if self.atlas.grow_to_hold(gpu, slot, self.maps.scenery.slot_count) {
            self.group = None;
        }
    }

    /// The group, holding what this frame shows.
    pub fn group(&mut self, gpu: &Gpu, layouts: &Layouts, frame: &RenderFrame) -> &wgpu::BindGroup {
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&frame.uniforms));
        gpu.queue.write_buffer(&self.pages, 0, bytemuck::cast_slice(&frame.pages));
        let drape_size = UVec3::new(DRAPE_SIDE, DRAPE_SIDE, 2);
        let town_size =
            UVec3::new(TOWNSCAPE_SIDE as u32, TOWNSCAPE_SIDE as u32, 2 * TOWNSCAPE_SHEETS as u32);
        let is_new = |towns: &&Same<Townscape>| Some(*towns) != self.townscape.painted.as_ref();
        if let Some(towns) =
            frame.townscape.as_ref().filter(is_new).filter(|towns| !towns.0.solids.is_empty())
        {
            self.solids = gpu.buffer(BufferUsages::STORAGE, bytemuck::cast_slice(&towns.0.solids));
            self.group = None;
        }
        if self.drape.follow(gpu, &frame.drape, drape_size, |drape| Cow::from(&drape.pixels))
            | self.townscape.follow(gpu, &frame.townscape, town_size, |towns| {
                let texels = towns.texels.lock().map(|mut texels| std::mem::take(&mut *texels));
                texels.unwrap_or_default().into_flattened().into()
            })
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
        let palette = gpu.map(&TextureData::palette(layer, monthly), D2);
        let field = gpu.map(&TextureData::field(&self.maps.scenery.world, layer), D2Array);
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
                self.solids.as_entire_binding(),
                BindingResource::Sampler(&self.exact_sampler),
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
        bytes: fn(&T) -> Cow<[u8]>,
    ) -> bool {
        let is_resized = painted.is_some() != self.painted.is_some();
        if is_resized {
            self.texture = Self::texture(gpu, if painted.is_some() { size } else { Self::BLANK });
        }
        if *painted != self.painted {
            let bytes =
                painted.as_ref().map(|sheets| bytes(&sheets.0)).filter(|bytes| !bytes.is_empty());
            bytes.inspect(|bytes| gpu.write(&self.texture, 0, size, bytes));
            self.painted.clone_from(painted);
        }
        is_resized
    }
}
