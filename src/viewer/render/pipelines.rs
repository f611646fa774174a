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
use super::target::DEPTH_FORMAT;
use crate::streaming::Waker;

type Built = HashMap<Draw, wgpu::RenderPipeline>;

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
        Self { layouts: Layouts::new(gpu), compiling, built: HashMap::new(), job: None }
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
        lacking.retain(|draw| !self.built.contains_key(draw));
        if lacking.is_empty() {
            return true;
        }
        let Compiling::InBackground(waker) = &self.compiling else {
            self.built.extend(build_all(gpu, &self.layouts, lacking));
            return true;
        };
        self.job.get_or_insert_with(|| {
            let (gpu, layouts, waker) = (gpu.clone(), self.layouts.clone(), waker.clone());
            let (done, job) = bounded(1);
            std::thread::spawn(move || {
                let _ = done.send(build_all(&gpu, &layouts, lacking));
                waker.wake();
            });
            job
        });
        false
    }

    /// Only for features that [`Self::prepare`] has passed.
    pub fn get(&self, draw: &Draw) -> &wgpu::RenderPipeline {
        &self.built[draw]
    }
}

pub(super) fn all_draws(features: Features) -> Vec<Draw> {
    super::weather::draw(features).into_iter().chain(plan(features)).collect()
}

fn build_all(gpu: &Gpu, layouts: &Layouts, draws: Vec<Draw>) -> Built {
    let mut modules = HashMap::new();
    let built = draws.into_iter().map(|draw| {
        let module = modules.entry(draw.features).or_insert_with(|| {
            let source = wgpu::ShaderSource::Wgsl(draw.features.source().into());
            gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        });
        (draw, build(gpu, layouts, module, draw))
    });
    built.collect()
}

fn build(
    gpu: &Gpu,
    layouts: &Layouts,
    module: &wgpu::ShaderModule,
    draw: Draw,
) -> wgpu::RenderPipeline {
    let quality = draw.features.quality;
    let (planet, weather) = (Some(&layouts.planet), Some(&layouts.weather));
    let bind_group_layouts: &[_] = match draw.input {
        Input::Nothing => &[planet],
        Input::Weather => &[planet, weather],
        Input::WeatherAndDepth => &[planet, weather, Some(layouts.depth(quality))],
        Input::WeatherAndLight => &[planet, weather, Some(&layouts.light)],
    };
    let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
    let is_on_patches = !matches!(draw.shape, Shape::Strips { .. });
    let count = draw.output.samples(quality);
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(draw.fragment),
        layout: Some(&gpu.device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(draw.vertex),
            compilation_options: Default::default(),
            buffers: if is_on_patches { &[Instance::LAYOUT] } else { &[] },
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(draw.fragment),
            compilation_options: Default::default(),
            targets: &[Some(colour_target(draw))],
        }),
        primitive: primitive(draw.shape),
        depth_stencil: draw.output.has_depth().then(|| depth_state(draw.depth)),
        multisample: wgpu::MultisampleState { count, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}

fn primitive(shape: Shape) -> wgpu::PrimitiveState {
    let (topology, cull_mode) = match shape {
        Shape::Ground => (wgpu::PrimitiveTopology::TriangleList, Some(wgpu::Face::Back)),
        _ => (wgpu::PrimitiveTopology::TriangleStrip, None),
    };
    wgpu::PrimitiveState { topology, cull_mode, ..Default::default() }
}

fn colour_target(draw: Draw) -> wgpu::ColorTargetState {
    let src_factor = match draw.blend {
        Blend::Replace => return draw.output.format().into(),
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

fn depth_state(depth: Depth) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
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
