//! The page that lists the markers.

use bevy_egui::egui::{RichText, Ui};

use super::Workbench;
use super::inspect::{self, Tool};
use super::widgets::{self, Button, icons, theme};
use crate::Marker;
use crate::base::parse::shortened;
use crate::viewer::Globe;

const LONGEST_HINT: usize = 600;

pub fn page(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    let is_marking = bench.inspection.tool == Tool::Mark;
    let words = if is_marking { "Now click on the globe" } else { "New marker" };
    ui.spacing_mut().interact_size.y = 30.0;
    if Button::new(words).icon(icons::MAP_PIN).selected(is_marking).wide().clicked(ui) {
        bench.inspection.tool = if is_marking { Tool::Inspect } else { Tool::Mark };
    }
    let markers = bench.document.markers().clone();
    if markers.is_empty() {
        ui.add_space(24.0);
        ui.vertical_centered(|ui| {
            ui.label(RichText::new("No places yet").font(theme::strong(13.0)));
            ui.label(theme::aside(
                "Markers are saved with the world,\nand can be drawn on exported maps.",
            ));
        });
    }
    widgets::list(ui, markers.len(), |ui, index| {
        let Marker { name, note, place } = &markers[index];
        let name = if name.trim().is_empty() { "Unnamed" } else { name };
        let (name, note) = (shortened(name, Marker::LONGEST_NAME), shortened(note, LONGEST_HINT));
        let is_open = bench.inspection.chosen_marker() == Some(index);
        if Button::row(&name, &format!("{place:.1}")).hint(&note).selected(is_open).clicked(ui) {
            inspect::choose_marker(bench, globe, index);
        }
    });
}
