//! The two ways out for a finished picture: to a window, or to memory.

use std::collections::HashMap;

use glam::UVec2;
use image::RgbaImage;
use terrella_planet::{Error, Result};
use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureView, TextureViewDimension};

use super::Gpu;
use super::target::{PICTURE_FORMAT, begin_blank};
use crate::globe::Viewport;

pub(super) struct Presenter {
    sampler: wgpu::Sampler,
    pipelines: HashMap<TextureFormat, wgpu::RenderPipeline>,
}

impl Presenter {
    pub fn new(gpu: &Gpu) -> Self {
        Self { sampler: gpu.smooth_sampler(), pipelines: HashMap::new() }
    }

    /// Scales the picture into its part of a target. Returns whether any of that shows.
    pub fn present(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        target: &wgpu::Texture,
        picture: &TextureView,
        viewport: Viewport,
    ) -> bool {
        // While a window is being resized, the panels may be laid out for its last size.
        let limit = UVec2::new(target.width(), target.height());
        let size = viewport.size.min(limit.saturating_sub(viewport.corner)).as_vec2();
        if size.min_element() == 0.0 {
            return false;
        }
        let format = target.format();
        let pipeline = self.pipelines.entry(format).or_insert_with(|| pipeline(gpu, format));
        let resources =
            [BindingResource::TextureView(picture), BindingResource::Sampler(&self.sampler)];
        let corner = viewport.corner.as_vec2();
        pass.set_viewport(corner.x, corner.y, size.x, size.y, 0.0, 1.0);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &gpu.bind(&pipeline.get_bind_group_layout(0), &resources), &[]);
        pass.draw(0..3, 0..1);
        true
    }
}

/// Whatever `present` draws into a blank target.
pub(super) fn read(
    gpu: &Gpu,
    size: UVec2,
    present: impl FnOnce(&mut wgpu::RenderPass, &wgpu::Texture),
) -> Result<RgbaImage> {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    let scaled = gpu.texture(size.extend(1), PICTURE_FORMAT, usage, TextureViewDimension::D2, 1);
    let row_bytes = (4 * size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(row_bytes) * u64::from(size.y),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut pass = begin_blank(&mut encoder, &scaled);
    present(&mut pass, scaled.texture());
    drop(pass);
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
    let into = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(scaled.texture().as_image_copy(), into, scaled.texture().size());
    gpu.queue.submit([encoder.finish()]);

    let (done, mapped) = crossbeam_channel::bounded(1);
    buffer.map_async(wgpu::MapMode::Read, .., move |result| {
        let _ = done.send(result.is_ok());
    });
    let unread = || Error::Graphics("the picture could not be read from the adapter".to_owned());
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|_| unread())?;
    mapped.recv().ok().filter(|&is_mapped| is_mapped).ok_or_else(unread)?;
    let padded = buffer.get_mapped_range(..);
    let rows = padded.chunks(row_bytes as usize).flat_map(|row| &row[..4 * size.x as usize]);
    RgbaImage::from_raw(size.x, size.y, rows.copied().collect()).ok_or_else(unread)
}

fn pipeline(gpu: &Gpu, format: TextureFormat) -> wgpu::RenderPipeline {
    let module =
        gpu.device.create_shader_module(wgpu::include_wgsl!("../../../shaders/post/present.wgsl"));
    let fragment = if format == PICTURE_FORMAT { "copy" } else { "copy_as_light" };
    screen_pipeline(gpu, &module, fragment, format, None, 1)
}

/// One triangle over the viewport.
pub(super) fn screen_pipeline(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    fragment: &str,
    format: TextureFormat,
    depth_stencil: Option<wgpu::DepthStencilState>,
    count: u32,
) -> wgpu::RenderPipeline {
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("present"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("corner"),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil,
        multisample: wgpu::MultisampleState { count, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}
