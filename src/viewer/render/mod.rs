//! Draws the globe with wgpu alone, so that the window and `render` share one renderer.
//!
//! The main thread sums up what to draw as a [`Frame`]. The [`Renderer`] takes it on any thread,
//! copies new tiles into the atlas, and draws a picture, unless it would be the last one again.

mod adapter;
mod bindings;
mod frame;
mod maps;
mod patches;
mod pipelines;
mod silt;
mod source;
mod target;

use std::sync::Arc;

pub(crate) use adapter::Adapter;
use bindings::Bindings;
pub(crate) use frame::{Frame, Scenery};
use image::RgbaImage;
pub(crate) use maps::Maps;
use patches::Mesh;
use pipelines::{Pass, Pipelines};
use source::{SKY_SECTORS, SKY_STRIPS, STREAM_SEEDS, STREAM_VERTICES};
use target::{Presenter, Target};
use wgpu::util::DeviceExt;

use crate::{Layer, Result};

const STARS: u32 = 6000;

/// A device and its queue.
#[derive(Clone)]
pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    fn buffer(&self, usage: wgpu::BufferUsages, contents: &[u8]) -> wgpu::Buffer {
        let descriptor = wgpu::util::BufferInitDescriptor { label: None, contents, usage };
        self.device.create_buffer_init(&descriptor)
    }
}

pub(crate) struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    presenter: Presenter,
    bindings: Option<Bindings>,
    mesh: Option<Mesh>,
    picture: Option<Target>,
    drawn: Option<Frame>,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        let (pipelines, presenter) = (Pipelines::new(&gpu), Presenter::new(&gpu));
        Self { gpu, pipelines, presenter, bindings: None, mesh: None, picture: None, drawn: None }
    }

    /// Takes in a frame's world and tiles, and draws nothing.
    pub fn load(&mut self, frame: &mut Frame) {
        // The old world's atlas goes first: there may not be room for two.
        if self.bindings.take_if(|b| !Arc::ptr_eq(&b.scenery, &frame.scenery)).is_some() {
            self.drawn = None;
            self.finish();
        }
        let (gpu, layouts) = (&self.gpu, &self.pipelines.layouts);
        let bindings = self.bindings.get_or_insert_with(|| Bindings::new(gpu, layouts, frame));
        if !frame.uploads.is_empty() {
            frame.uploads.drain(..).for_each(|upload| bindings.upload(gpu, &upload));
            gpu.queue.submit([]);
        }
    }

    pub fn draw(&mut self, mut frame: Frame) {
        self.load(&mut frame);
        let (gpu, features) = (&self.gpu, frame.features);
        let is_new = !self.drawn.as_ref().is_some_and(|drawn| drawn.looks_like(&frame));
        let Some(bindings) = self.bindings.as_mut().filter(|_| is_new) else { return };

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        bindings.update(gpu, &self.pipelines.layouts, &frame);
        for (side, target) in (0..).zip(bindings.stale_weather(&frame)) {
            let mut pass = target::begin_pass(&mut encoder, &target, None, None);
            pass.set_pipeline(self.pipelines.get(gpu, Pass::Weather, features));
            pass.set_bind_group(0, &bindings.planet, &[]);
            pass.draw(0..3, side..side + 1);
        }

        let (quads, samples) = (features.quality.mesh_quads(), features.quality.samples());
        self.mesh.take_if(|mesh| mesh.quads != quads);
        self.picture.take_if(|picture| (picture.size, picture.samples) != (frame.size, samples));
        let mesh = self.mesh.get_or_insert_with(|| Mesh::new(gpu, quads));
        let picture = self.picture.get_or_insert_with(|| Target::new(gpu, frame.size, samples));
        let mut pass = picture.begin(&mut encoder);
        pass.set_bind_group(0, &bindings.planet, &[]);
        pass.set_bind_group(1, &bindings.weather, &[]);
        let mut select = |pass: &mut wgpu::RenderPass, which: Pass| {
            pass.set_pipeline(self.pipelines.get(gpu, which, features));
        };
        let patches = 0..frame.instances.len() as u32;
        if !patches.is_empty() {
            let bytes = bytemuck::cast_slice(&frame.instances);
            pass.set_vertex_buffer(0, gpu.buffer(wgpu::BufferUsages::VERTEX, bytes).slice(..));
            select(&mut pass, Pass::Ground);
            mesh.draw(&mut pass, patches.clone());
        }
        select(&mut pass, Pass::Stars);
        pass.draw(0..4, 0..STARS);
        select(&mut pass, Pass::Sky);
        pass.draw(0..2 * (SKY_SECTORS + 1), 0..SKY_STRIPS);
        select(&mut pass, Pass::Sun);
        pass.draw(0..4, 0..1);
        if matches!(features.layer, Layer::Wind | Layer::Currents) && !patches.is_empty() {
            select(&mut pass, Pass::Streamlines);
            pass.draw(0..STREAM_SEEDS * STREAM_SEEDS * STREAM_VERTICES, patches);
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        self.drawn = Some(frame);
    }

    /// Copies the picture to its place in a window.
    pub fn present(&mut self, pass: &mut wgpu::RenderPass, window: &wgpu::Texture) {
        if let (Some(picture), Some(frame)) = (&self.picture, &self.drawn) {
            self.presenter.present(&self.gpu, pass, window, picture, frame.viewport);
        }
    }

    /// The picture at the size that it is shown. Alpha is 255 on the ground and 0 in the sky.
    pub fn read(&mut self) -> Result<RgbaImage> {
        let (Some(picture), Some(frame)) = (&self.picture, &self.drawn) else {
            return Err(crate::Error::Graphics("there is no globe to picture yet".to_owned()));
        };
        self.presenter.read(&self.gpu, picture, frame.viewport.size)
    }

    /// Waits for everything that has been drawn.
    pub fn finish(&self) {
        // A lost device is reported through its own callback.
        let _ = self.gpu.device.poll(wgpu::PollType::wait_indefinitely());
    }
}
