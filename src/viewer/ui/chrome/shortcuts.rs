//! The commands that have keys. The camera's own keys are read in `window/input.rs`.

use bevy_egui::egui::{Context, Event, Key, KeyboardShortcut, Popup};
use terrella_places::document::Document;

use super::SidebarPage;
use super::command::{Command, KEYS};
use crate::viewer::Globe;
use crate::viewer::ui::files::{Intent, Purpose};
use crate::viewer::ui::{Workbench, files, inspect, layers, recipe};

impl Command {
    /// As this system writes them.
    pub fn keys(self, ctx: &Context) -> String {
        let own = KEYS.iter().find(|(command, ..)| *command == self);
        own.map(|&(_, held, key)| ctx.format_shortcut(&KeyboardShortcut::new(held, key)))
            .unwrap_or_default()
    }

    pub fn run(self, ctx: &Context, bench: &mut Workbench, globe: &mut Globe) {
        let preferences = &mut bench.preferences;
        match self {
            Self::Open => bench.files.picker.read(Purpose::Open, preferences),
            Self::Save => files::save(bench),
            Self::SaveAs => files::save_as(bench),
            Self::Export => super::navigation::open(ctx, bench, SidebarPage::Export),
            Self::Screenshot => {
                let name = format!("{}-screenshot.png", files::stem(&bench.document));
                bench.files.picker.write(Purpose::Screenshot, &name, preferences);
            }
            Self::Photo => bench.exporter.photo_mode.is_open ^= true,
            Self::FreeCamera => globe.camera.set_free(!globe.camera.is_free()),
            Self::Quit => files::request(bench, globe, Intent::Quit),
            Self::Undo => bench.step(Document::undo),
            Self::Redo => bench.step(Document::redo),
            Self::GoTo => ctx.memory_mut(|memory| memory.request_focus(inspect::search_id())),
            Self::Sidebar => super::navigation::toggle(ctx, bench),
            Self::FlatMap => inspect::toggle_flat_map(&mut preferences.shows_flat_map, globe),
            Self::Play => layers::play_or_pause(&mut globe.display),
            Self::Use(tool) => bench.inspection.tool = tool,
            Self::PutAway if bench.exporter.photo_mode.is_open => {
                bench.exporter.photo_mode.is_open = false
            }
            Self::PutAway => bench.inspection.put_away(),
            Self::Help => bench.shows_help = true,
        }
    }
}

pub fn obey(ctx: &Context, bench: &mut Workbench, globe: &mut Globe) {
    let has_dialog = ctx.memory(|memory| memory.top_modal_layer().is_some());
    if has_dialog || bench.files.picker.is_open() {
        return;
    }
    // As it was in the last frame: Escape has already taken the focus away in this one.
    let is_typing = globe.screen.ui_has_keys || Popup::is_any_open(ctx);
    for (command, held, key) in KEYS {
        // A text box has an undo of its own.
        let is_text = (held.is_none() && !matches!(key, Key::F1 | Key::F12))
            || matches!(command, Command::Undo | Command::Redo);
        if !(is_typing && is_text) && ctx.input_mut(|input| input.consume_key(held, key)) {
            command.run(ctx, bench, globe);
        }
    }
    let pasted = |event: &Event| match event {
        Event::Paste(text) if !is_typing => Some(text.clone()),
        _ => None,
    };
    if let Some(text) = ctx.input(|input| input.events.iter().find_map(pasted)) {
        recipe::paste(bench, &text);
    }
}
