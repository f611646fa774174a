//! Builds each pass's pipeline when it is first needed, for just the features in use: a software
//! adapter runs both sides of every branch.

use std::collections::HashMap;

use wgpu::{BlendComponent, BlendFactor, BlendOperation, ColorWrites, CompareFunction};

use super::Gpu;
use super::bindings::{Layouts, WEATHER_FORMAT};
use super::patches::Instance;
use super::source::Features;
use super::target::{COLOUR_FORMAT, DEPTH_FORMAT};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pass {
    Weather,
    Ground,
    Stars,
    Sky,
    Sun,
    Streamlines,
}

impl Pass {
    fn entry_points(self) -> [&'static str; 2] {
        match self {
            Self::Weather => ["cube_vertex", "cloud_cover"],
            Self::Ground => ["ground_vertex", "ground_fragment"],
            Self::Stars => ["star_vertex", "star_fragment"],
            Self::Sky => ["sky_vertex", "sky_fragment"],
            Self::Sun => ["sun_vertex", "sun_fragment"],
            Self::Streamlines => ["stream_vertex", "stream_fragment"],
        }
    }

    fn target(self) -> wgpu::ColorTargetState {
        let src_factor =
            if self == Self::Sun { BlendFactor::OneMinusDst } else { BlendFactor::One };
        let dst_factor = BlendFactor::OneMinusSrcAlpha;
        let color = BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
        match self {
            Self::Weather => WEATHER_FORMAT.into(),
            Self::Ground => COLOUR_FORMAT.into(),
            _ => wgpu::ColorTargetState {
                format: COLOUR_FORMAT,
                blend: Some(wgpu::BlendState { color, alpha: BlendComponent::REPLACE }),
                write_mask: ColorWrites::COLOR,
            },
        }
    }

    fn depth(self) -> Option<wgpu::DepthStencilState> {
        let always = self == Self::Streamlines;
        (self != Self::Weather).then(|| wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(self == Self::Ground),
            depth_compare: Some(if always {
                CompareFunction::Always
            } else {
                CompareFunction::Greater
            }),
            stencil: Default::default(),
            bias: Default::default(),
        })
    }
}

pub(super) struct Pipelines {
    pub layouts: Layouts,
    modules: HashMap<Features, wgpu::ShaderModule>,
    built: HashMap<(Pass, Features), wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        Self { layouts: Layouts::new(gpu), modules: HashMap::new(), built: HashMap::new() }
    }

    pub fn get(&mut self, gpu: &Gpu, pass: Pass, features: Features) -> &wgpu::RenderPipeline {
        let is_on_patches = matches!(pass, Pass::Ground | Pass::Streamlines);
        let features = if is_on_patches { features } else { features.of_the_sky() };
        self.built.entry((pass, features)).or_insert_with(|| {
            let module = self.modules.entry(features).or_insert_with(|| {
                let source = wgpu::ShaderSource::Wgsl(features.source().into());
                gpu.device
                    .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
            });
            let groups = [Some(&self.layouts.planet), Some(&self.layouts.weather)];
            let bind_group_layouts = if pass == Pass::Weather { &groups[..1] } else { &groups };
            let layout =
                wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
            let [vertex, fragment] = pass.entry_points();
            let primitive = match pass {
                Pass::Ground => {
                    wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() }
                }
                _ => {
                    let topology = wgpu::PrimitiveTopology::TriangleStrip;
                    wgpu::PrimitiveState { topology, ..Default::default() }
                }
            };
            let count = if pass == Pass::Weather { 1 } else { features.quality.samples() };
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(fragment),
                layout: Some(&gpu.device.create_pipeline_layout(&layout)),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: if is_on_patches { &[Instance::LAYOUT] } else { &[] },
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(pass.target())],
                }),
                primitive,
                depth_stencil: pass.depth(),
                multisample: wgpu::MultisampleState { count, ..Default::default() },
                multiview_mask: None,
                cache: None,
            })
        })
    }
}
