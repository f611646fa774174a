//! Shorthand for making textures, buffers and bind groups.

use glam::UVec3;
use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureView, TextureViewDimension};

use super::maps::TextureData;

/// A device and its queue.
#[derive(Clone)]
pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// `contents` are whole words. They go through the queue, since mapping panics on a lost device.
    pub(super) fn buffer(&self, usage: wgpu::BufferUsages, contents: &[u8]) -> wgpu::Buffer {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: contents.len() as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }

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
    pub(super) fn write(&self, target: &TextureView, layer: u32, size: UVec3, bytes: &[u8]) {
        self.write_at(target, UVec3::Z * layer, size, bytes);
    }

    pub(super) fn write_at(&self, target: &TextureView, corner: UVec3, size: UVec3, bytes: &[u8]) {
        let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: corner.z };
        let bytes_per_row = Some(bytes.len() as u32 / (size.y * size.z));
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..target.texture().as_image_copy() },
            bytes,
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: Some(size.y) },
            wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z },
        );
    }

    pub(super) fn map(&self, map: &TextureData, shape: TextureViewDimension) -> TextureView {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let texture = self.texture(map.size, map.format, usage, shape, 1);
        self.write(&texture, 0, map.size, &map.bytes);
        texture
    }

    pub(super) fn smooth_sampler(&self) -> wgpu::Sampler {
        let mag_filter = wgpu::FilterMode::Linear;
        let min_filter = wgpu::FilterMode::Linear;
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
