//! Runs the renderer on Bevy's render thread, and puts its picture under all that a camera draws.

use std::path::PathBuf;

use bevy::core_pipeline::core_3d::main_opaque_pass_3d;
use bevy::core_pipeline::{Core2d, Core2dSystems, Core3d, Core3dSystems};
use bevy::prelude::*;
use bevy::render::renderer::{
    RenderAdapterInfo, RenderContext, RenderDevice, RenderQueue, ViewQuery,
};
use bevy::render::view::{ExtractedView, ViewDepthTexture, ViewTarget};
use bevy::render::{MainWorld, Render, RenderApp, RenderStartup, RenderSystems};
use crossbeam_channel::Sender;
use image::RgbImage;
use image::buffer::ConvertBuffer;

use super::PlanetCamera;
use crate::globe::background::Waker;
use crate::globe::render::{
    Compiling, Features, Gpu, PipelineCache, Readiness, RenderFrame, Renderer,
};

/// What the renderer is to do next.
#[derive(Resource, Default)]
pub(crate) struct NextFrame {
    pub frame: Option<RenderFrame>,
    /// With no frame yet, the shaders for these compile meanwhile.
    pub features: Option<Features>,
    pub screenshot: Option<Sender<terrella_planet::Result<RgbImage>>>,
}

/// How much the renderer could draw of the last frame.
#[derive(Resource)]
pub(crate) struct FrameReadiness(pub Readiness);

#[derive(Resource)]
struct RenderState {
    renderer: Renderer,
    next: NextFrame,
    readiness: Readiness,
    waker: Waker,
}

pub(super) fn add_to(app: &mut App, waker: Waker, cache_folder: Option<PathBuf>) {
    let start = move |mut commands: Commands,
                      device: Res<RenderDevice>,
                      queue: Res<RenderQueue>,
                      adapter: Res<RenderAdapterInfo>| {
        let gpu = Gpu { device: device.wgpu_device().clone(), queue: wgpu::Queue::clone(&queue) };
        let cache =
            cache_folder.as_ref().and_then(|folder| PipelineCache::open(&gpu, &adapter, folder));
        let renderer = Renderer::new(gpu, Compiling::InBackground(waker.clone(), cache));
        commands.insert_resource(RenderState {
            renderer,
            next: NextFrame::default(),
            readiness: Readiness::Nothing,
            waker: waker.clone(),
        });
    };
    app.init_resource::<NextFrame>().insert_resource(FrameReadiness(Readiness::Nothing));
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    let under_meshes =
        present_with_depth.in_set(Core3dSystems::MainPass).before(main_opaque_pass_3d);
    render_app
        .add_systems(RenderStartup, start)
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, draw.in_set(RenderSystems::Prepare))
        .add_systems(Core2d, present.in_set(Core2dSystems::MainPass))
        .add_systems(Core3d, under_meshes);
}

fn extract(mut main_world: ResMut<MainWorld>, mut drawing: ResMut<RenderState>) {
    let next = std::mem::take(&mut *main_world.resource_mut::<NextFrame>());
    let before =
        std::mem::replace(&mut main_world.resource_mut::<FrameReadiness>().0, drawing.readiness);
    if before != drawing.readiness {
        drawing.waker.wake();
    }
    let screenshot = next.screenshot.or(drawing.next.screenshot.take());
    drawing.next = NextFrame { screenshot, ..next };
}

/// Runs even while the window is hidden, so that no tile misses the atlas.
fn draw(mut drawing: ResMut<RenderState>) {
    let RenderState { renderer, next, readiness, waker } = &mut *drawing;
    if let Some(features) = next.features.filter(|_| next.frame.is_none()) {
        renderer.prepare(features);
    }
    let drawn = next.frame.take().map(|frame| renderer.draw(frame));
    if drawn.is_some_and(|drawn| std::mem::replace(readiness, drawn) != drawn) {
        waker.wake();
    }
    let is_as_asked = drawn.is_none_or(|drawn| drawn == Readiness::All);
    if let Some(screenshot) = next.screenshot.take_if(|_| is_as_asked) {
        let _ = screenshot.send(renderer.read().map(|picture| picture.convert()));
    }
}

/// Under the app's panels.
fn present(
    view: ViewQuery<&ViewTarget, With<PlanetCamera>>,
    mut drawing: ResMut<RenderState>,
    mut context: RenderContext,
) {
    let target = view.into_inner();
    let mut pass = context.command_encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(target.get_color_attachment())],
        ..default()
    });
    drawing.renderer.present(&mut pass, target.main_texture());
}

/// Under a game's meshes.
fn present_with_depth(
    view: ViewQuery<(&ViewTarget, &ViewDepthTexture, &ExtractedView), With<PlanetCamera>>,
    mut drawing: ResMut<RenderState>,
    mut context: RenderContext,
) {
    let (target, depth, view) = view.into_inner();
    let mut pass = context.command_encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(target.get_color_attachment())],
        depth_stencil_attachment: Some(depth.get_attachment(wgpu::StoreOp::Store)),
        ..default()
    });
    // Bevy's depth, too, is a near distance over the distance ahead.
    let near_m = view.clip_from_view.w_axis.z;
    let format = target.main_texture().format();
    drawing.renderer.present_with_depth(&mut pass, format, &depth.texture, near_m);
}
