//! Builds each draw's pipeline when it is first needed, for just the features in use: a software
//! adapter runs both sides of every branch. Some drivers take ten seconds over the ground's, so a
//! window has them built on other threads, and the planet's before those of the things on it.

use std::collections::{HashMap, HashSet};
use std::thread;

use wgpu::{BlendComponent, BlendFactor, BlendOperation, ColorWrites, CompareFunction};

use super::draw::{Blend, Depth, Draw, DrawInput, DrawShape};
use super::features::Features;
use super::layouts::Layouts;
use super::patches::PatchInstance;
use super::plan::plan;
use super::target::{DEPTH_FORMAT, Output};
use super::{Gpu, PipelineCache, props};
use crate::globe::background::{Task, Waker};

#[derive(Default)]
struct CompiledPipelines {
    draws: HashMap<Draw, wgpu::RenderPipeline>,
    scatters: HashMap<Features, wgpu::ComputePipeline>,
}

impl CompiledPipelines {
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
    InBackground(Waker, Option<PipelineCache>),
}

/// How much of a view can be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Readiness {
    Nothing,
    /// All but the trees, buildings and other things that stand on the ground.
    Planet,
    All,
}

pub(super) struct Pipelines {
    pub layouts: Layouts,
    compiling: Compiling,
    built: CompiledPipelines,
    /// One job at a time, so that features that were only passed through are never built.
    job: Option<Task<CompiledPipelines>>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, compiling: Compiling) -> Self {
        Self {
            layouts: Layouts::new(gpu),
            compiling,
            built: CompiledPipelines::default(),
            job: None,
        }
    }

    /// Sets about building what these features need, and says how much of it is there.
    pub fn prepare(&mut self, gpu: &Gpu, features: Features) -> Readiness {
        self.built.extend(Task::finish(&mut self.job).and_then(Result::ok).unwrap_or_default());
        let mut lacking = all_draws(features);
        lacking.retain(|draw| !self.built.draws.contains_key(draw));
        let mut scatter =
            features.for_scattering().filter(|of| !self.built.scatters.contains_key(of));
        if lacking.is_empty() && scatter.is_none() {
            return Readiness::All;
        }
        let Compiling::InBackground(waker, cache) = &self.compiling else {
            self.built.extend(build_all(gpu, &self.layouts, None, &lacking, scatter));
            return Readiness::All;
        };
        let is_of_planet = |draw: &Draw| !matches!(draw.shape, DrawShape::Props(_));
        let lacks_planet = lacking.iter().any(is_of_planet);
        if lacks_planet {
            lacking.retain(is_of_planet);
            scatter = None;
        }
        self.job.get_or_insert_with(|| {
            let gpu = gpu.clone();
            let layouts = self.layouts.clone();
            let cache = cache.clone();
            Task::start(waker, move |_| {
                let built = build_all(
                    &gpu,
                    &layouts,
                    cache.as_ref().map(|kept| &kept.cache),
                    &lacking,
                    scatter,
                );
                cache.inspect(PipelineCache::save);
                Ok(built)
            })
        });
        if lacks_planet { Readiness::Nothing } else { Readiness::Planet }
    }

    /// Whether the things on the ground can be drawn.
    pub fn has_props(&self, features: Features) -> bool {
        self.scatter(features).is_some()
            && plan(features).iter().all(|draw| self.built.draws.contains_key(draw))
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

/// A thread each, and not rayon's: a compiler would hold up the world that is being made there.
fn all_at_once<T: Send, R: Send>(
    inputs: impl IntoIterator<Item = T>,
    job: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    thread::scope(|scope| {
        let threads: Vec<_> = inputs.into_iter().map(|input| scope.spawn(|| job(input))).collect();
        let outcomes = threads.into_iter().map(|thread| thread.join());
        outcomes
            .map(|outcome| outcome.unwrap_or_else(|fault| std::panic::resume_unwind(fault)))
            .collect()
    })
}

fn build_all(
    gpu: &Gpu,
    layouts: &Layouts,
    cache: Option<&wgpu::PipelineCache>,
    draws: &[Draw],
    scatter: Option<Features>,
) -> CompiledPipelines {
    let sources: HashSet<Features> =
        draws.iter().map(|draw| draw.features).chain(scatter).collect();
    let modules: HashMap<Features, wgpu::ShaderModule> =
        HashMap::from_iter(all_at_once(sources, |features| {
            let source = wgpu::ShaderSource::Wgsl(features.source().into());
            (
                features,
                gpu.device
                    .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            )
        }));
    let mut built = CompiledPipelines::default();
    thread::scope(|scope| {
        scope.spawn(|| {
            built
                .scatters
                .extend(scatter.map(|of| (of, build_scatter(gpu, layouts, cache, &modules[&of]))))
        });
        built.draws.extend(all_at_once(draws, |&draw| {
            (draw, build(gpu, layouts, cache, &modules[&draw.features], draw))
        }));
    });
    built
}

fn build_scatter(
    gpu: &Gpu,
    layouts: &Layouts,
    cache: Option<&wgpu::PipelineCache>,
    module: &wgpu::ShaderModule,
) -> wgpu::ComputePipeline {
    let bind_group_layouts = &[&layouts.planet, &layouts.sky, &layouts.scatter].map(Some);
    let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
    gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(props::SCATTER),
        layout: Some(&gpu.device.create_pipeline_layout(&layout)),
        module,
        entry_point: Some(props::SCATTER),
        compilation_options: Default::default(),
        cache,
    })
}

fn build(
    gpu: &Gpu,
    layouts: &Layouts,
    cache: Option<&wgpu::PipelineCache>,
    module: &wgpu::ShaderModule,
    draw: Draw,
) -> wgpu::RenderPipeline {
    let quality = draw.features.quality;
    let planet = Some(&layouts.planet);
    let sky = Some(&layouts.sky);
    let bind_group_layouts: &[_] = match draw.input {
        DrawInput::Nothing => &[planet],
        DrawInput::Weather => &[planet, Some(&layouts.weather)],
        DrawInput::Sky => &[planet, sky],
        DrawInput::SkyAndDepth => &[planet, sky, Some(layouts.depth(quality))],
        DrawInput::SkyAndLight => &[planet, sky, Some(layouts.light(quality))],
    };
    let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
    let buffers: &[_] = match draw.shape {
        DrawShape::Strips { .. } => &[],
        DrawShape::Props(_) => &[props::LAYOUT],
        DrawShape::Ground | DrawShape::StripOnPatches(_) => &[PatchInstance::LAYOUT],
    };
    let is_shade = draw.output == Output::Shade;
    let colour = [Some(colour_target(draw))];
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
        cache,
    })
}

fn primitive(shape: DrawShape) -> wgpu::PrimitiveState {
    let (topology, cull_mode) = match shape {
        DrawShape::Ground => (wgpu::PrimitiveTopology::TriangleList, Some(wgpu::Face::Back)),
        DrawShape::Props(_) => (wgpu::PrimitiveTopology::TriangleList, None),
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
