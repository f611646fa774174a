//! Draws the globe with wgpu alone, so that the window and `render` share one renderer.
//!
//! The main thread sums up what to draw as a [`Frame`]. The [`Renderer`] takes it on any thread,
//! copies new tiles into the atlas, and draws a picture, unless it would be the last one again.
//!
//! The passes have a file each: `weather`; `ground` and `sky`, which leave light and depth;
//! `clouds`; `tone`; and `overlays`. `draw` puts them in order. `labels` come last, as the picture
//! is presented.

mod adapter;
mod atlas;
mod bindings;
mod clouds;
mod draw;
mod frame;
mod gpu;
mod ground;
mod labels;
mod maps;
mod overlays;
mod patches;
mod pipelines;
mod present;
mod silt;
mod sky;
mod source;
mod target;
#[cfg(test)]
mod tests;
mod tone;
mod weather;

pub(crate) use adapter::Adapter;
use bindings::Bindings;
use draw::{Draw, Input, Shape};
use frame::Viewport;
pub(crate) use frame::{Frame, Scenery};
pub(crate) use gpu::Gpu;
use image::RgbaImage;
use labels::LabelPass;
pub(crate) use maps::Maps;
use patches::Mesh;
pub(crate) use pipelines::Compiling;
use pipelines::Pipelines;
use present::Presenter;
pub(crate) use source::Features;
use target::Targets;
use weather::Weather;

use crate::Result;

pub(crate) struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    presenter: Presenter,
    labels: LabelPass,
    bindings: Option<Bindings>,
    weather: Option<Weather>,
    mesh: Option<Mesh>,
    targets: Option<Targets>,
    drawn: Option<Frame>,
}

impl Renderer {
    pub fn new(gpu: Gpu, compiling: Compiling) -> Self {
        Self {
            pipelines: Pipelines::new(&gpu, compiling),
            presenter: Presenter::new(&gpu),
            labels: LabelPass::default(),
            gpu,
            bindings: None,
            weather: None,
            mesh: None,
            targets: None,
            drawn: None,
        }
    }

    /// Sets about building the pipelines for these features, and says whether they are ready.
    pub fn prepare(&mut self, features: Features) -> bool {
        self.pipelines.prepare(&self.gpu, features)
    }

    /// Takes in a frame's world and tiles, and draws nothing.
    pub fn load(&mut self, frame: &mut Frame) {
        let gpu = &self.gpu;
        let bindings = self.bindings.get_or_insert_with(|| Bindings::new(gpu, &frame.scenery));
        if bindings.follow(gpu, &frame.scenery) {
            self.weather.iter_mut().for_each(|weather| weather.month = None);
        }
        if !frame.uploads.is_empty() {
            frame.uploads.drain(..).for_each(|upload| bindings.atlas.upload(gpu, &upload));
            gpu.queue.submit([]);
        }
    }

    /// Says whether the picture is now all that the frame asks for. Until its pipelines are built,
    /// the view is drawn with the last layer, overlays and quality.
    pub fn draw(&mut self, mut frame: Frame) -> bool {
        self.load(&mut frame);
        let is_ready = self.prepare(frame.features);
        if !is_ready {
            let Some(drawn) = &self.drawn else { return false };
            frame.fall_back_to(drawn.features);
        }
        self.labels.prepare(&self.gpu, &frame);
        if !self.drawn.as_ref().is_some_and(|drawn| drawn.looks_like(&frame)) {
            self.encode(&frame);
            self.drawn = Some(frame);
        }
        is_ready
    }

    fn encode(&mut self, frame: &Frame) {
        let Some(bindings) = &mut self.bindings else { return };
        let (gpu, pipelines, features) = (&self.gpu, &self.pipelines, frame.features);
        let (layouts, quality) = (&pipelines.layouts, features.quality);
        self.weather.take_if(|weather| weather.quality != quality);
        self.mesh.take_if(|mesh| mesh.quads != quality.mesh_quads());
        self.targets.take_if(|targets| !targets.suit(frame.size, features));
        let weather = self.weather.get_or_insert_with(|| Weather::new(gpu, layouts, quality));
        let mesh = self.mesh.get_or_insert_with(|| Mesh::new(gpu, quality.mesh_quads()));
        let targets =
            self.targets.get_or_insert_with(|| Targets::new(gpu, layouts, frame.size, features));
        let planet = bindings.group(gpu, layouts, frame);
        let patches = frame.instances.len() as u32;
        let instances = bytemuck::cast_slice(&frame.instances);
        let instances = (patches > 0).then(|| gpu.buffer(wgpu::BufferUsages::VERTEX, instances));

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        weather.update(&mut encoder, pipelines, planet, frame);
        for draws in draw::plan(features).chunk_by(|a, b| a.output == b.output) {
            let mut pass = targets.begin(&mut encoder, draws[0].output);
            pass.set_bind_group(0, planet, &[]);
            pass.set_bind_group(1, &weather.group, &[]);
            instances.iter().for_each(|buffer| pass.set_vertex_buffer(0, buffer.slice(..)));
            for draw in draws {
                pass.set_pipeline(pipelines.get(draw));
                encode_draw(&mut pass, draw, targets, mesh, patches);
            }
        }
        gpu.queue.submit([encoder.finish()]);
    }

    /// Copies the picture to its place in a window, and labels it.
    pub fn present(&mut self, pass: &mut wgpu::RenderPass, window: &wgpu::Texture) {
        if let Some(viewport) = self.drawn.as_ref().map(|frame| frame.viewport) {
            self.present_in(viewport, pass, window);
        }
    }

    /// The picture at the size that it is shown. Alpha is 255 on the ground and 0 in the sky.
    pub fn read(&mut self) -> Result<RgbaImage> {
        let Some(size) = self.drawn.as_ref().map(|frame| frame.viewport.size) else {
            return Err(crate::Error::Graphics("there is no globe to picture yet".to_owned()));
        };
        let whole = Viewport { corner: glam::UVec2::ZERO, size };
        present::read(&self.gpu.clone(), size, |pass, target| self.present_in(whole, pass, target))
    }

    fn present_in(
        &mut self,
        viewport: Viewport,
        pass: &mut wgpu::RenderPass,
        target: &wgpu::Texture,
    ) {
        let (Some(targets), Some(frame)) = (&self.targets, &self.drawn) else { return };
        if self.presenter.present(&self.gpu, pass, target, targets.picture(), viewport) {
            let depth = (&self.pipelines.layouts, targets, frame.features.quality);
            self.labels.draw(&self.gpu, pass, target.format(), depth);
        }
    }

    /// Waits for everything that has been drawn.
    pub fn finish(&self) {
        // A lost device is reported through its own callback.
        let _ = self.gpu.device.poll(wgpu::PollType::wait_indefinitely());
    }
}

fn encode_draw(
    pass: &mut wgpu::RenderPass,
    draw: &Draw,
    targets: &Targets,
    mesh: &Mesh,
    patches: u32,
) {
    match draw.input {
        Input::WeatherAndDepth => pass.set_bind_group(2, &targets.depth_group, &[]),
        Input::WeatherAndLight => pass.set_bind_group(2, targets.light_group(), &[]),
        Input::Nothing | Input::Weather => {}
    }
    match draw.shape {
        Shape::Strips { vertices, count } => pass.draw(0..vertices, 0..count),
        _ if patches == 0 => {}
        Shape::Ground => mesh.draw(pass, 0..patches),
        Shape::StripOnPatches(vertices) => pass.draw(0..vertices, 0..patches),
    }
}
