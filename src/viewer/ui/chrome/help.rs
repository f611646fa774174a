//! The list of controls.

use bevy_egui::egui::{Context, Grid, RichText, Ui};

use super::command::Command;
use crate::viewer::ui::inspect::Tool;
use crate::viewer::ui::widgets;
use crate::viewer::ui::widgets::{Button, rows, theme};
use crate::viewer::{Globe, diagnostics};

const POINTER: [(&str, &str); 7] = [
    ("Move", "Drag"),
    ("Zoom", "Wheel or pinch"),
    ("Turn and tilt", "Right, middle or Ctrl drag"),
    ("Fly to a place", "Double-click"),
    ("Inspect a place", "Click"),
    ("Move with a brush", "Middle drag, or keys"),
    ("Size of the brush", "[  ]"),
];
const CAMERA_KEYS: [(&str, &str); 5] = [
    ("Move", "Arrows or W A S D"),
    ("Zoom", "+ −  or Page Up, Down"),
    ("Turn", "Q E  or Shift ← →"),
    ("Tilt", "R F  or Shift ↑ ↓"),
    ("North up", "N"),
];
const COMMANDS: [(&str, Command); 16] = [
    ("Undo", Command::Undo),
    ("Redo", Command::Redo),
    ("Inspect", Command::Use(Tool::Inspect)),
    ("Measure", Command::Use(Tool::Measure)),
    ("Mark", Command::Use(Tool::Mark)),
    ("Put the tool away", Command::PutAway),
    ("Play the seasons", Command::Play),
    ("Flat map", Command::FlatMap),
    ("Go to", Command::GoTo),
    ("Sidebar", Command::Sidebar),
    ("Open", Command::Open),
    ("Save", Command::Save),
    ("Export", Command::Export),
    ("Screenshot", Command::Screenshot),
    ("Photo mode", Command::Photo),
    ("Free camera", Command::FreeCamera),
];

pub fn show(ctx: &Context, is_open: &mut bool, globe: &mut Globe) {
    *is_open = *is_open
        && !widgets::dialog(ctx, "Controls", 600.0, |ui| {
            ui.spacing_mut().interact_size.y = 18.0;
            ui.columns_const(|[left, right]| {
                list(left, "Pointer", POINTER);
                list(left, "Camera keys", CAMERA_KEYS);
                list(right, "Commands", COMMANDS.map(|(name, command)| (name, command.keys(ctx))));
            });
            ui.add_space(10.0);
            ui.label("Drop a saved world, a recipe, a heightmap or a map of your own on the window to open it.");
            ui.horizontal(|ui| {
                if Button::new("Copy diagnostics").clicked(ui) {
                    ctx.copy_text(diagnostics::report(globe));
                }
                globe.wants_new_device |= Button::new("Restart the graphics").clicked(ui);
                ui.label(theme::aside(concat!("Terrella ", env!("CARGO_PKG_VERSION"))));
            });
        });
}

fn list<const N: usize>(ui: &mut Ui, heading: &str, entries: [(&str, impl Into<String>); N]) {
    rows::heading(ui, heading);
    Grid::new(heading).min_col_width(104.0).spacing([16.0, 5.0]).show(ui, |ui| {
        for (action, control) in entries {
            ui.label(RichText::new(action).color(theme::WEAK));
            ui.label(RichText::new(control).color(theme::TEXT));
            ui.end_row();
        }
    });
}
