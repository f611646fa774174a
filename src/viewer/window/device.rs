//! The graphics device: how it is asked for, and how the window goes on when the driver loses it.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::error_handler::{ErrorType, RenderError, RenderErrorHandler, RenderErrorPolicy};
use bevy::render::render_resource::SpecializedRenderPipelines;
use bevy::render::renderer::RenderDevice;
use bevy::render::settings::{RenderCreation, WgpuSettings};
use bevy::render::{RenderApp, RenderStartup};
use bevy_egui::render::EguiPipeline;
use bevy_egui::render::systems::{EguiRenderData, EguiTransforms};

use super::GlobeState;

/// A driver that fails more often than this within the span is given up on.
const MOST_LOSSES: usize = 3;
const SPAN: Duration = Duration::from_secs(60);

#[derive(Resource, Default)]
struct DeviceLosses {
    recent: Vec<Instant>,
    awaits_device: bool,
}

pub(super) fn creation() -> RenderCreation {
    WgpuSettings {
        memory_hints: crate::globe::render::MEMORY_HINTS,
        // DXC if it is beside the program. Bevy would look only in the working folder.
        dx12_shader_compiler: wgpu::Dx12Compiler::Auto.with_env(),
        ..default()
    }
    .into()
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<DeviceLosses>()
        .insert_resource(RenderErrorHandler(recover))
        .add_systems(First, follow_device);
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app.add_systems(RenderStartup, forget_panels);
    }
}

fn recover(error: &RenderError, main_world: &mut World, _: &mut World) -> RenderErrorPolicy {
    error!("graphics: {:?}: {}", error.ty, error.description);
    let mut losses = main_world.resource_mut::<DeviceLosses>();
    losses.recent.retain(|time| time.elapsed() < SPAN);
    losses.recent.push(Instant::now());
    losses.awaits_device = true;
    if losses.recent.len() > MOST_LOSSES {
        main_world.write_message(AppExit::error());
        return RenderErrorPolicy::StopRendering;
    }
    let has_lost_before = losses.recent.len() > 1;
    let mut globe = main_world.resource_mut::<GlobeState>();
    if has_lost_before || error.ty == ErrorType::OutOfMemory {
        globe.display.quality = Some(crate::quality::Quality::Low);
    }
    globe.waker.wake();
    RenderErrorPolicy::Recover(creation())
}

fn follow_device(
    device: Res<RenderDevice>,
    mut losses: ResMut<DeviceLosses>,
    mut globe: ResMut<GlobeState>,
) {
    if std::mem::take(&mut globe.wants_new_device) {
        device.wgpu_device().destroy();
    }
    if losses.awaits_device {
        globe.waker.wake();
        if device.is_changed() {
            losses.awaits_device = false;
            globe.stream_afresh();
        }
    }
}

/// bevy_egui would go on with the buffers and pipelines of the device before.
fn forget_panels(mut commands: Commands) {
    commands.insert_resource(SpecializedRenderPipelines::<EguiPipeline>::default());
    commands.insert_resource(EguiTransforms::default());
    commands.insert_resource(EguiRenderData::default());
}
