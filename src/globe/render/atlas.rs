//! The tiles on the device, one to a slot. It outlasts the world, whose old tiles are drawn until
//! their successors have faded in.

use glam::UVec3;
use wgpu::{TextureFormat, TextureUsages, TextureView, TextureViewDimension};

use super::Gpu;
use crate::globe::streaming::{SLOT_SAMPLES, Upload};

pub(super) struct TileAtlas {
    pub shapes: TextureView,
    pub covers: TextureView,
}

/// It grows by this share of its slots at a time, since each growth copies it.
const GROWTH: f64 = 1.3;

impl TileAtlas {
    pub const FIRST_SLOTS: u32 = 32;

    pub fn new(gpu: &Gpu, slot_count: u32) -> Self {
        let size = UVec3::new(SLOT_SAMPLES as u32, SLOT_SAMPLES as u32, slot_count);
        let usage =
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::COPY_SRC;
        let half =
            || gpu.texture(size, TextureFormat::R32Uint, usage, TextureViewDimension::D2Array, 1);
        Self { shapes: half(), covers: half() }
    }

    /// Says whether it grew. It keeps every tile in its slot, and never shrinks.
    pub fn grow_to_hold(&mut self, gpu: &Gpu, slot: u32, most_slots: u32) -> bool {
        if slot < self.shapes.texture().depth_or_array_layers() {
            return false;
        }
        let slot_count = ((f64::from(slot) * GROWTH) as u32).min(most_slots).max(slot + 1);
        let old = std::mem::replace(self, Self::new(gpu, slot_count));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for (from, to) in [(&old.shapes, &self.shapes), (&old.covers, &self.covers)] {
            let (from, to) = (from.texture(), to.texture());
            encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
        }
        // At once, or uploads that follow would run first and be overwritten.
        gpu.queue.submit([encoder.finish()]);
        true
    }

    pub fn upload(&self, gpu: &Gpu, Upload { slot, tile }: &Upload) {
        let size = UVec3::new(tile.stride() as u32, tile.stride() as u32, 1);
        gpu.write(&self.shapes, *slot, size, bytemuck::cast_slice(&tile.shape));
        gpu.write(&self.covers, *slot, size, bytemuck::cast_slice(&tile.cover));
    }
}
