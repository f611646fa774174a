//! Draws the globe with wgpu alone, so that the window and `render` share one renderer.
//!
//! The main thread sums up what to draw as a [`RenderFrame`]. The [`Renderer`] takes it on any thread,
//! copies new tiles into the atlas, and draws a picture, unless it would be the last one again.
//!
//! The passes have a file each: `weather`; `props`, `ground` and `sky`, which leave light and depth;
//! `clouds`; `tone`; and `overlays`. `draw` puts them in order. `labels` come last, as the picture
//! is presented.

mod adapter;
mod atlas;
mod billows;
mod bindings;
mod clouds;
mod composite;
mod constants;
mod draw;
mod features;
mod frame;
mod gpu;
mod ground;
mod labels;
mod layouts;
mod maps;
mod overlays;
mod patches;
mod pieces;
mod pipeline_cache;
mod pipelines;
mod plan;
mod plots;
mod present;
mod props;
mod scenery;
mod silt;
mod sky;
mod sky_maps;
mod source;
mod target;
#[cfg(all(test, feature = "viewer"))]
mod tests;
mod tone;
mod trunks;
mod weather;

use image::RgbaImage;
use terrella_planet::Result;

use super::Viewport;
#[cfg(feature = "viewer")]
pub(crate) use adapter::{Adapter, MEMORY_HINTS};
use bindings::Bindings;
use composite::{Compositor, GameTarget};
use draw::{DrawInput, DrawShape};
pub(crate) use features::Features;
pub(crate) use frame::RenderFrame;
pub(crate) use gpu::Gpu;
use labels::LabelPass;
pub(crate) use maps::Maps;
use patches::PatchMesh;
#[cfg(feature = "viewer")]
pub(crate) use pieces::PIECE_SIDE;
pub(crate) use pipeline_cache::PipelineCache;
use pipelines::Pipelines;
pub(crate) use pipelines::{Compiling, Readiness};
use plan::Shapes;
use present::Presenter;
use props::Props;
pub(crate) use scenery::WorldTextures;
use sky_maps::SkyMaps;
use target::{Output, Targets, begin_blank, begin_shade};
pub(crate) use trunks::Trunk;

pub(crate) struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    presenter: Presenter,
    compositor: Compositor,
    labels: LabelPass,
    bindings: Option<Bindings>,
    sky: Option<SkyMaps>,
    props: Option<Props>,
    mesh: Option<PatchMesh>,
    targets: Option<Targets>,
    drawn: Option<RenderFrame>,
}

impl Renderer {
    pub fn new(gpu: Gpu, compiling: Compiling) -> Self {
        Self {
            pipelines: Pipelines::new(&gpu, compiling),
            presenter: Presenter::new(&gpu),
            compositor: Compositor::default(),
            labels: LabelPass::default(),
            gpu,
            bindings: None,
            sky: None,
            props: None,
            mesh: None,
            targets: None,
            drawn: None,
        }
    }

    /// Sets about building the pipelines for these features, and says how much is ready.
    pub fn prepare(&mut self, features: Features) -> Readiness {
        self.pipelines.prepare(&self.gpu, features)
    }

    /// Takes in a frame's world and tiles, and draws nothing.
    pub fn load(&mut self, frame: &mut RenderFrame) {
        let gpu = &self.gpu;
        let bindings = self.bindings.get_or_insert_with(|| Bindings::new(gpu, &frame.scenery));
        if bindings.follow(gpu, &frame.scenery) {
            self.sky.iter_mut().for_each(|sky| sky.weather.month = None);
        }
        if let Some(last_slot) = frame.uploads.iter().map(|upload| upload.slot).max() {
            bindings.make_room(gpu, last_slot);
            frame.uploads.drain(..).for_each(|upload| bindings.atlas.upload(gpu, &upload));
            gpu.queue.submit([]);
        }
    }

    /// Says how much of what the frame asks for is in the picture. Until the planet's pipelines are
    /// built, the view is drawn with the last layer, overlays and quality.
    pub fn draw(&mut self, mut frame: RenderFrame) -> Readiness {
        self.load(&mut frame);
        let readiness = self.prepare(frame.features);
        if readiness == Readiness::Nothing {
            let Some(drawn) = &self.drawn else { return readiness };
            frame.fall_back_to(drawn.features);
        }
        if !self.pipelines.has_props(frame.features) {
            frame.leave_out_props();
        }
        self.labels.prepare(
            &self.gpu,
            &frame,
            Viewport { corner: glam::UVec2::ZERO, ..frame.viewport },
        );
        if !self.drawn.as_ref().is_some_and(|drawn| drawn.looks_like(&frame)) {
            self.encode(&frame, None);
            self.drawn = Some(frame);
        }
        readiness
    }

    /// Mirrors show what is in `whole`, or else in this picture itself.
    fn encode(&mut self, frame: &RenderFrame, whole: Option<&Targets>) {
        let Some(bindings) = &mut self.bindings else { return };
        let gpu = &self.gpu;
        let pipelines = &self.pipelines;
        let features = frame.features;
        let layouts = &pipelines.layouts;
        let quality = features.quality;
        self.sky.take_if(|sky| sky.quality != quality);
        self.props.take_if(|props| props.quality != quality);
        let quads = frame.uniforms.mesh_quads as u32;
        self.mesh.take_if(|mesh| mesh.quads != quads);
        self.targets.take_if(|targets| !targets.suit(frame.size, features));
        let sky = self.sky.get_or_insert_with(|| SkyMaps::new(gpu, layouts, quality));
        let mesh = self.mesh.get_or_insert_with(|| PatchMesh::new(gpu, quads));
        let targets = self
            .targets
            .get_or_insert_with(|| Targets::new(gpu, layouts, frame.size, features, whole));
        let planet = bindings.group(gpu, layouts, frame);
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::STORAGE;
        let instances = bytemuck::cast_slice(&frame.instances);
        let patches = (!instances.is_empty()).then(|| gpu.buffer(usage, instances));

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        sky.weather.update(&mut encoder, pipelines, planet, frame);
        if let Some(draw) = clouds::field(features).filter(|_| frame.is_among_clouds()) {
            let mut pass = begin_blank(&mut encoder, &sky.cloud_field);
            pass.set_pipeline(pipelines.get(&draw));
            pass.set_bind_group(0, planet, &[]);
            pass.set_bind_group(1, &sky.weather.group, &[]);
            pass.draw(0..3, 0..1);
        }
        let scatter = pipelines.scatter(features).filter(|_| !frame.plots.is_empty());
        let props = scatter.zip(patches.as_ref()).map(|(scatter, patches)| {
            let props = self.props.get_or_insert_with(|| Props::new(gpu, quality));
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(scatter);
            pass.set_bind_group(0, planet, &[]);
            pass.set_bind_group(1, &sky.group, &[]);
            props.scatter(gpu, layouts, &mut pass, (patches, &frame.plots));
            drop(pass);
            frame.walker.inspect(|&eye| {
                props.trunks.read_back(gpu, &mut encoder, eye, frame.scenery.clone())
            });
            &*props
        });

        let patches = patches.as_ref().map(|buffer| (buffer, frame.instances.len() as u32));
        let shapes = Shapes { mesh, patches, props };
        let mut plan = plan::plan(features);
        plan.retain(|draw| props.is_some() || !matches!(draw.shape, DrawShape::Props(_)));
        for draws in plan.chunk_by(|a, b| a.output == b.output) {
            let mut pass = match draws[0].output {
                Output::Shade => begin_shade(&mut encoder, &sky.shade),
                output => targets.begin(&mut encoder, output),
            };
            pass.set_bind_group(0, planet, &[]);
            for draw in draws {
                pass.set_pipeline(pipelines.get(draw));
                bind(&mut pass, draw.input, sky, targets);
                shapes.draw(&mut pass, draw);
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

    /// Copies the picture and its depth into a game's targets, whose depth is `near_m` over the
    /// distance ahead.
    pub fn present_with_depth(
        &mut self,
        pass: &mut wgpu::RenderPass,
        format: wgpu::TextureFormat,
        depth: &wgpu::Texture,
        near_m: f32,
    ) {
        let (Some(targets), Some(frame)) = (&self.targets, &self.drawn) else { return };
        let game = GameTarget { format, depth, near_m };
        self.compositor.draw(
            &self.gpu,
            pass,
            &game,
            (targets, frame.features.quality),
            frame.viewport,
        );
    }

    /// The picture at the size that it is shown. Alpha is 255 on the ground and 0 in the sky.
    pub fn read(&mut self) -> Result<RgbaImage> {
        let Some(size) = self.drawn.as_ref().map(|frame| frame.viewport.size) else {
            return Err(terrella_planet::Error::Graphics(
                "there is no globe to picture yet".to_owned(),
            ));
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

fn bind(pass: &mut wgpu::RenderPass, input: DrawInput, sky: &SkyMaps, targets: &Targets) {
    match input {
        DrawInput::Nothing | DrawInput::Weather => return,
        DrawInput::Sky => {}
        DrawInput::SkyAndDepth => pass.set_bind_group(2, &targets.depth_group, &[]),
        DrawInput::SkyAndLight => pass.set_bind_group(2, targets.light_group(), &[]),
    }
    pass.set_bind_group(1, &sky.group, &[]);
}
