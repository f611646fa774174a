//! Runs the renderer on Bevy's render thread, and puts its picture under the panels.

use bevy::core_pipeline::{Core2d, Core2dSystems};
use bevy::prelude::*;
use bevy::render::renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::view::ViewTarget;
use bevy::render::{MainWorld, Render, RenderApp, RenderStartup, RenderSystems};
use crossbeam_channel::Sender;
use image::RgbImage;
use image::buffer::ConvertBuffer;

use super::GlobeState;
use crate::viewer::render::{Compiling, Features, Frame, Gpu, Renderer};

#[derive(Resource)]
struct Drawing {
    renderer: Renderer,
    frame: Option<Frame>,
    screenshot: Option<Sender<crate::Result<RgbImage>>>,
}

pub(super) fn plugin(app: &mut App) {
    let waker = app.world().resource::<GlobeState>().waker.clone();
    let start = move |mut commands: Commands,
                      device: Res<RenderDevice>,
                      queue: Res<RenderQueue>| {
        let gpu = Gpu { device: device.wgpu_device().clone(), queue: wgpu::Queue::clone(&queue) };
        let renderer = Renderer::new(gpu, Compiling::InBackground(waker.clone()));
        commands.insert_resource(Drawing { renderer, frame: None, screenshot: None });
    };
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, start)
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, draw.in_set(RenderSystems::Prepare))
        .add_systems(Core2d, present.in_set(Core2dSystems::MainPass));
}

fn extract(mut main_world: ResMut<MainWorld>, mut drawing: ResMut<Drawing>) {
    let mut globe = main_world.resource_mut::<GlobeState>();
    drawing.frame = Frame::take(&mut globe);
    if drawing.frame.is_none() {
        // The shaders compile while the first world is made.
        drawing.renderer.prepare(Features::of(&globe));
    }
    drawing.screenshot = globe.screenshot.take().or(drawing.screenshot.take());
}

/// Runs even while the window is hidden, so that no tile misses the atlas.
fn draw(mut drawing: ResMut<Drawing>) {
    let is_as_asked = drawing.frame.take().is_none_or(|frame| drawing.renderer.draw(frame));
    if let Some(screenshot) = drawing.screenshot.take_if(|_| is_as_asked) {
        let _ = screenshot.send(drawing.renderer.read().map(|picture| picture.convert()));
    }
}

fn present(view: ViewQuery<&ViewTarget>, mut drawing: ResMut<Drawing>, mut context: RenderContext) {
    let target = view.into_inner();
    let mut pass = context.command_encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(target.get_color_attachment())],
        ..default()
    });
    drawing.renderer.present(&mut pass, target.main_texture());
}
