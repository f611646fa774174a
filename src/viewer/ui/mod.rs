//! The panels: all that egui draws. [`Workbench`] holds their state and knows no engine; this file
//! runs it under Bevy.
//!
//! `chrome` is what surrounds the globe, and `widgets` what everything is built from. Each other
//! folder is one panel.

mod chrome;
mod export;
mod files;
mod inspect;
mod layers;
mod recipe;
#[cfg(test)]
mod tests;
mod widgets;
mod workbench;

use bevy::prelude::*;
use bevy::window::{RequestRedraw, WindowCloseRequested};
use bevy_egui::{EguiContexts, EguiPostUpdateSet, EguiPrimaryContextPass, EguiRenderOutput, egui};
use files::{Intent, Store};
use workbench::Workbench;

use super::window::{GlobeState, Opened};

#[derive(Resource, Deref, DerefMut)]
struct Panels(Workbench);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, start)
        .add_systems(EguiPrimaryContextPass, show)
        .add_systems(
            PostUpdate,
            follow_textures
                .after(EguiPostUpdateSet::ProcessOutput)
                .before(EguiPostUpdateSet::PostProcessOutput),
        )
        .add_systems(Last, follow_window);
}

/// New glyphs and pictures reach the GPU a frame late, so the window must not sleep on them.
fn follow_textures(outputs: Query<&EguiRenderOutput>, mut redraw: MessageWriter<RequestRedraw>) {
    if outputs.iter().any(|output| !output.textures_delta.set.is_empty()) {
        redraw.write(RequestRedraw);
    }
}

fn start(mut commands: Commands, opened: Res<Opened>, mut globe: ResMut<GlobeState>) {
    commands.insert_resource(Panels(Workbench::new(&opened, Store::of_user(), &mut globe)));
}

fn show(
    mut contexts: EguiContexts,
    mut panels: ResMut<Panels>,
    mut globe: ResMut<GlobeState>,
) -> Result {
    let ctx = contexts.ctx_mut()?;
    let whole = egui::UiBuilder::new().max_rect(ctx.viewport_rect());
    panels.show(&mut egui::Ui::new(ctx.clone(), "window".into(), whole), &mut globe);
    Ok(())
}

/// Apart from `show`, so that a window with nothing to draw still finishes its work and closes.
fn follow_window(
    mut closing: MessageReader<WindowCloseRequested>,
    mut window: Single<&mut Window>,
    mut panels: ResMut<Panels>,
    mut globe: ResMut<GlobeState>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut exit: MessageWriter<AppExit>,
) {
    if closing.read().count() > 0 {
        files::request(&mut panels, &mut globe, Intent::Quit);
        if panels.files.is_asking() {
            window.set_minimized(false);
        }
        redraw.write(RequestRedraw);
    }
    panels.poll(&mut globe);
    let title = format!("{} – Terrella", panels.document.title(&globe));
    if window.title != title {
        window.title = title;
    }
    if panels.may_quit() {
        exit.write(AppExit::Success);
    }
}
