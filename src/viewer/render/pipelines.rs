//! Builds each draw's pipeline when it is first needed, for just the features in use: a software
//! adapter runs both sides of every branch. Some drivers take ten seconds over the ground's, so a
//! window has them built on another thread.

use std::collections::HashMap;

use crossbeam_channel::{Receiver, TryRecvError, bounded};
use wgpu::{BlendComponent, BlendFactor, BlendOperation, ColorWrites, CompareFunction};

use super::Gpu;
use super::bindings::Layouts;
use super::draw::{Blend, Depth, Draw, Input, Shape, plan};
use super::patches::Instance;
use super::source::Features;
use super::target::{DEPTH_FORMAT, Output};
use super::things;
use crate::streaming::Waker;

#[derive(Default)]
struct Built {
    draws: HashMap<Draw, wgpu::RenderPipeline>,
    scatters: HashMap<Features, wgpu::ComputePipeline>,
}

impl Built {
    fn extend(&mut self, more: Self) {
        self.draws.extend(more.draws);
        self.scatters.extend(more.scatters);
    }
}

/// Where pipelines are built.
pub(crate) enum Compiling {
    /// The frame that needs them waits.
    InPlace,
    /// Frames go on with the old ones, and this is woken when the new are ready.
    InBackground(Waker),
}

pub(super) struct Pipelines {
    pub layouts: Layouts,
    compiling: Compiling,
    built: Built,
    /// One job at a time, so that features that were only passed through are never built.
    job: Option<Receiver<Built>>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, compiling: Compiling) -> Self {
        Self { layouts: Layouts::new(gpu), compiling, built: Built::default(), job: None }
    }

    /// Sets about building what these features need, and says whether it is all there.
    pub fn prepare(&mut self, gpu: &Gpu, features: Features) -> bool {
        match self.job.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => {}
            Some(outcome) => {
                self.built.extend(outcome.unwrap_or_default());
                self.job = None;
            }
        }
        let mut lacking = all_draws(features);
        lacking.retain(|draw| !self.built.draws.contains_key(draw));
        let scatter = features.for_scattering().filter(|of| !self.built.scatters.contains_key(of));
        if lacking.is_empty() && scatter.is_none() {
            return true;
        }
        let Compiling::InBackground(waker) = &self.compiling else {
            self.built.extend(build_all(gpu, &self.layouts, lacking, scatter));
            return true;
        };
        self.job.get_or_insert_with(|| {
            let (gpu, layouts, waker) = (gpu.clone(), self.layouts.clone(), waker.clone());
            let (done, job) = bounded(1);
            std::thread::spawn(move || {
                let _ = done.send(build_all(&gpu, &layouts, lacking, scatter));
                waker.wake();
            });
            job
        });
        false
    }

    /// Only for features that [`Self::prepare`] has passed.
    pub fn get(&self, draw: &Draw) -> &wgpu::RenderPipeline {
        &self.built.draws[draw]
    }

    pub fn scatter(&self, features: Features) -> Option<&wgpu::ComputePipeline> {
        self.built.scatters.get(&features.for_scattering()?)
    }
}

pub(super) fn all_draws(features: Features) -> Vec<Draw> {
    let maps = [super::weather::draw(features), super::clouds::field(features)];
    maps.into_iter().flatten().chain(plan(features)).collect()
}

fn build_all(gpu: &Gpu, layouts: &Layouts, draws: Vec<Draw>, scatter: Option<Features>) -> Built {
    let mut modules = HashMap::new();
    let mut module = |features: Features| -> wgpu::ShaderModule {
        let compile = || {
            let source = wgpu::ShaderSource::Wgsl(features.source().into());
            gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        };
        modules.entry(features).or_insert_with(compile).clone()
    };
    let draws =
        draws.into_iter().map(|draw| (draw, build(gpu, layouts, &module(draw.features), draw)));
    let draws = draws.collect();
    let scatters =
        scatter.map(|features| (features, build_scatter(gpu, layouts, &module(features))));
    Built { draws, scatters: scatters.into_iter().collect() }
}

fn build_scatter(
    gpu: &Gpu,
    layouts: &Layouts,
    module: &wgpu::ShaderModule,
) -> wgpu::ComputePipeline {
    let bind_group_layouts = &[&layouts.planet, &layouts.sky, &layouts.scatter].map(Some);
    let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
    gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(things::SCATTER),
        layout: Some(&gpu.device.create_pipeline_layout(&layout)),
        module,
        entry_point: Some(things::SCATTER),
        compilation_options: Default::default(),
        cache: None,
    })
}

fn build(
    gpu: &Gpu,
    layouts: &Layouts,
    module: &wgpu::ShaderModule,
    draw: Draw,
) -> wgpu::RenderPipeline {
    let quality = draw.features.quality;
    let (planet, sky) = (Some(&layouts.planet), Some(&layouts.sky));
    let bind_group_layouts: &[_] = match draw.input {
        Input::Nothing => &[planet],
        Input::Weather => &[planet, Some(&layouts.weather)],
        Input::Sky => &[planet, sky],
        Input::SkyAndDepth => &[planet, sky, Some(layouts.depth(quality))],
        Input::SkyAndLight => &[planet, sky, Some(layouts.light(quality))],
    };
    let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
    let buffers: &[_] = match draw.shape {
        Shape::Strips { .. } => &[],
        Shape::Things(_) => &[things::LAYOUT],
        Shape::Ground | Shape::StripOnPatches(_) => &[Instance::LAYOUT],
    };
    let (is_shade, colour) = (draw.output == Output::Shade, [Some(colour_target(draw))]);
    let depth_format = if is_shade { draw.output.format() } else { DEPTH_FORMAT };
    let count = draw.output.samples(quality);
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(draw.fragment),
        layout: Some(&gpu.device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(draw.vertex),
            compilation_options: Default::default(),
            buffers,
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(draw.fragment),
            compilation_options: Default::default(),
            targets: if is_shade { &[] } else { &colour },
        }),
        primitive: primitive(draw.shape),
        depth_stencil: (is_shade || draw.output.has_depth())
            .then(|| depth_state(draw.depth, depth_format)),
        multisample: wgpu::MultisampleState { count, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}

fn primitive(shape: Shape) -> wgpu::PrimitiveState {
    let (topology, cull_mode) = match shape {
        Shape::Ground => (wgpu::PrimitiveTopology::TriangleList, Some(wgpu::Face::Back)),
        Shape::Things(_) => (wgpu::PrimitiveTopology::TriangleList, None),
        _ => (wgpu::PrimitiveTopology::TriangleStrip, None),
    };
    wgpu::PrimitiveState { topology, cull_mode, ..Default::default() }
}

fn colour_target(draw: Draw) -> wgpu::ColorTargetState {
    let src_factor = match draw.blend {
        Blend::Replace => return draw.output.format().into(),
        Blend::Cover => {
            let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            return wgpu::ColorTargetState { blend, ..draw.output.format().into() };
        }
        Blend::Over => BlendFactor::One,
        Blend::Screen => BlendFactor::OneMinusDst,
    };
    let dst_factor = BlendFactor::OneMinusSrcAlpha;
    let color = BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
    wgpu::ColorTargetState {
        format: draw.output.format(),
        blend: Some(wgpu::BlendState { color, alpha: BlendComponent::REPLACE }),
        write_mask: ColorWrites::COLOR,
    }
}

fn depth_state(depth: Depth, format: wgpu::TextureFormat) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(depth == Depth::Written),
        depth_compare: Some(match depth {
            Depth::Ignored => CompareFunction::Always,
            Depth::Written => CompareFunction::Greater,
            Depth::Tested => CompareFunction::GreaterEqual,
        }),
        stencil: Default::default(),
        bias: Default::default(),
    }
}
