//! The last pass: signs and names. They are drawn at the window's own pixels, whatever the
//! quality, and are hidden where the ground's depth hides their pin.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3, Vec4};
use terrella_maps::map::overlay::sprites::{Sprite, TEXELS_A_PIXEL};
use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureView, TextureViewDimension};

use super::layouts::Layouts;
use super::source::depth_alias;
use super::target::{NEAR_M, PICTURE_FORMAT, Targets};
use super::{Gpu, RenderFrame};
use crate::globe::Viewport;
use crate::globe::display::Quality;
use crate::globe::overlay_data::SpriteInstance;

/// Of the sheet of sprites: at first, and at most.
const SHEET_SIDES: [u32; 2] = [512, 2048];
/// The depth is read this many pixels above a pin, clear of the ground that leads up to it.
const PIN_HEIGHT_PX: f32 = 3.0;

/// Mirrors `Stamp` in `shaders/overlay/labels.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct StampInstance {
    corner: Vec2,
    sides: [f32; 4],
    texels: [f32; 4],
    pin: Vec3,
    colour: [f32; 4],
    is_ink: f32,
}

/// Sprites packed on shelves in one texture. When it is full it starts afresh, and larger if need be.
struct SpriteAtlas {
    texture: TextureView,
    /// By each sprite's address, which stays its own while it is held here.
    corners: HashMap<usize, (Arc<Sprite>, UVec2)>,
    next: UVec2,
    shelf_height: u32,
}

impl SpriteAtlas {
    fn new(gpu: &Gpu, side: u32) -> Self {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let size = UVec2::splat(side).extend(1);
        let texture = gpu.texture(size, PICTURE_FORMAT, usage, TextureViewDimension::D2, 1);
        Self { texture, corners: HashMap::new(), next: UVec2::ZERO, shelf_height: 0 }
    }

    /// Where each stamp's sprite is. If they cannot all fit, the last, which rank highest, do.
    fn place_all(&mut self, gpu: &Gpu, stamps: &[SpriteInstance]) -> Vec<Option<UVec2>> {
        let is_fresh = self.corners.is_empty();
        let mut corners: Vec<_> = stamps.iter().rev().map(|s| self.place(gpu, &s.sprite)).collect();
        if corners.contains(&None) && !is_fresh {
            (self.corners, self.next, self.shelf_height) = Default::default();
            return self.place_all(gpu, stamps);
        } else if corners.contains(&None) && self.side() < SHEET_SIDES[1] {
            *self = Self::new(gpu, 2 * self.side());
            return self.place_all(gpu, stamps);
        }
        corners.reverse();
        corners
    }

    fn side(&self) -> u32 {
        self.texture.texture().width()
    }

    fn place(&mut self, gpu: &Gpu, sprite: &Arc<Sprite>) -> Option<UVec2> {
        let key = Arc::as_ptr(sprite).addr();
        let size = sprite.size;
        if let Some(&(_, corner)) = self.corners.get(&key) {
            return Some(corner);
        }
        if self.next.x + size.x > self.side() {
            self.next = UVec2::new(0, self.next.y + std::mem::take(&mut self.shelf_height));
        }
        let corner = Some(self.next).filter(|&at| (at + size).max_element() <= self.side())?;
        self.next.x = corner.x + size.x;
        self.shelf_height = self.shelf_height.max(size.y);
        gpu.write_at(&self.texture, corner.extend(0), size.extend(1), &sprite.pixels);
        self.corners.insert(key, (sprite.clone(), corner));
        Some(corner)
    }
}

#[derive(Default)]
pub(super) struct LabelPass {
    sheet: Option<SpriteAtlas>,
    pipelines: HashMap<(TextureFormat, u32), wgpu::RenderPipeline>,
    instances: Option<(wgpu::Buffer, u32)>,
}

impl LabelPass {
    /// `piece` is the part of the frame's viewport that they will be drawn into.
    pub fn prepare(&mut self, gpu: &Gpu, frame: &RenderFrame, piece: Viewport) {
        self.instances = None;
        if frame.stamps.is_empty() {
            return;
        }
        let corners = self
            .sheet
            .get_or_insert_with(|| SpriteAtlas::new(gpu, SHEET_SIDES[0]))
            .place_all(gpu, &frame.stamps);
        let shown = frame.viewport.size.as_vec2();
        let drawn = frame.size.as_vec2();
        let to_clip = 2.0 * Vec2::new(1.0, -1.0) / piece.size.as_vec2();
        let middle = piece.corner.as_vec2() + 0.5 * piece.size.as_vec2();
        let instance = |stamp: &SpriteInstance, texel: UVec2, coat: usize| {
            let texel = texel.as_vec2();
            let size = stamp.sprite.size.as_vec2();
            let along = stamp.seat.along.as_vec2();
            let corner = stamp.seat.origin.as_vec2() + along.rotate(stamp.sprite.corner.as_vec2());
            let sides = size / TEXELS_A_PIXEL as f32;
            let pin = (stamp.spot - PIN_HEIGHT_PX * Vec2::Y) * drawn / shown;
            let (colour, opacity) = stamp.coats[coat];
            StampInstance {
                corner: (corner - middle) * to_clip,
                sides: Vec4::from((along * sides.x * to_clip, along.perp() * sides.y * to_clip))
                    .into(),
                texels: Vec4::from((texel, texel + size)).into(),
                pin: pin.clamp(Vec2::ZERO, drawn - 1.0).extend(stamp.depth_m),
                colour: Vec3::from(colour.map(|level| f32::from(level) / 255.0))
                    .extend(opacity)
                    .into(),
                is_ink: coat as f32,
            }
        };
        // Every halo goes under every letter.
        let placed = || {
            frame.stamps.iter().zip(&corners).filter_map(|(stamp, texel)| Some((stamp, (*texel)?)))
        };
        let instances: Vec<StampInstance> = (0..2)
            .flat_map(|coat| placed().map(move |(stamp, texel)| instance(stamp, texel, coat)))
            .collect();
        let buffer = || gpu.buffer(wgpu::BufferUsages::VERTEX, bytemuck::cast_slice(&instances));
        self.instances = (!instances.is_empty()).then(|| (buffer(), instances.len() as u32));
    }

    /// Into a pass whose viewport is the globe's.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        format: TextureFormat,
        (layouts, targets, quality): (&Layouts, &Targets, Quality),
    ) {
        let (Some(sheet), Some((instances, count))) = (&self.sheet, &self.instances) else {
            return;
        };
        let pipeline = (self.pipelines.entry((format, quality.samples())))
            .or_insert_with(|| pipeline(gpu, layouts, format, quality));
        pass.set_pipeline(pipeline);
        pass.set_bind_group(
            0,
            &gpu.bind(&layouts.sprites, &[BindingResource::TextureView(&sheet.texture)]),
            &[],
        );
        pass.set_bind_group(1, &targets.depth_group, &[]);
        pass.set_vertex_buffer(0, instances.slice(..));
        pass.draw(0..4, 0..*count);
    }
}

pub(super) fn source(format: TextureFormat, quality: Quality) -> String {
    format!(
        "{}const NEAR_M = {NEAR_M:?};\nconst WRITES_LIGHT = {};\n{}",
        depth_alias(quality),
        format != PICTURE_FORMAT,
        include_str!("../../../shaders/overlay/labels.wgsl")
    )
}

fn pipeline(
    gpu: &Gpu,
    layouts: &Layouts,
    format: TextureFormat,
    quality: Quality,
) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(source(format, quality).into());
    let module =
        &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let bind_group_layouts = &[Some(&layouts.sprites), Some(layouts.depth(quality))];
    let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
    let stamps = wgpu::VertexBufferLayout {
        array_stride: size_of::<StampInstance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x2, 1 => Float32x4, 2 => Float32x4, 3 => Float32x3, 4 => Float32x4, 5 => Float32
        ],
    };
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("labels"),
        layout: Some(&gpu.device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[stamps],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                format,
                blend,
                write_mask: wgpu::ColorWrites::COLOR,
            })],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
