//! The panels: all that egui draws. [`Workbench`] holds their state and knows no engine; this file
//! runs it under Bevy.
//!
//! `chrome` is what surrounds the globe, and `widgets` what everything is built from. Each other
//! folder is one panel.

mod chrome;
mod export;
mod files;
mod import;
mod inspect;
mod layers;
mod losses;
mod past;
mod places;
mod recipe;
mod sculpt;
#[cfg(test)]
mod tests;
mod update;
mod widgets;
mod workbench;

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;
use bevy::window::{RawHandleWrapper, RequestRedraw, WindowCloseRequested};
use bevy_egui::{EguiContexts, EguiPostUpdateSet, EguiPrimaryContextPass, egui};

use super::window::{GlobeState, Interrupted, OpenedDocument, OpenedFiles};
use files::{Folders, Intent, SystemDialog};
use workbench::Workbench;

#[derive(Resource, Deref, DerefMut)]
struct Panels(Workbench);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, start)
        .add_systems(EguiPrimaryContextPass, show)
        // Or else new glyphs and pictures reach the GPU a frame after the panels that use them.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
        .add_systems(Last, (find_system_dialog, open_from_desktop, follow_window).chain());
}

fn start(world: &mut World) {
    let Some(opened) = world.remove_resource::<OpenedDocument>() else { return };
    let bench = Workbench::new(opened, Folders::of_user(), &mut world.resource_mut::<GlobeState>());
    world.insert_resource(Panels(bench));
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

fn find_system_dialog(
    window: Single<&RawHandleWrapper, Added<RawHandleWrapper>>,
    mut panels: ResMut<Panels>,
    globe: Res<GlobeState>,
) {
    panels.files.picker.system = SystemDialog::over(&window, &globe.waker);
}

fn open_from_desktop(
    files: Res<OpenedFiles>,
    mut panels: ResMut<Panels>,
    mut globe: ResMut<GlobeState>,
) {
    files.0.try_iter().for_each(|path| files::open(&mut panels, &mut globe, path));
}

/// Apart from `show`, so that a window with nothing to draw still finishes its work and closes.
fn follow_window(
    mut closing: MessageReader<WindowCloseRequested>,
    mut window: Single<&mut Window>,
    mut panels: ResMut<Panels>,
    mut globe: ResMut<GlobeState>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut exit: MessageWriter<AppExit>,
    interrupted: Res<Interrupted>,
) {
    if interrupted.is_set() {
        files::quit_unasked(&mut panels);
    }
    if closing.read().count() > 0 {
        files::request(&mut panels, &mut globe, Intent::Quit);
        if panels.files.is_asking() {
            window.set_minimized(false);
        }
        redraw.write(RequestRedraw);
    }
    panels.poll(&mut globe);
    let title = format!("{} – Terrella", files::title(&panels.document));
    if window.title != title {
        window.title = title;
    }
    if panels.may_quit() {
        exit.write(AppExit::Success);
    }
}
