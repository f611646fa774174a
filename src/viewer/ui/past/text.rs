//! Texts whose names are links.

use std::sync::Arc;

use bevy_egui::egui::{Link, RichText, Ui};
use terrella_places::lore::{HistoryEvent, Linked};

use crate::viewer::Globe;
use crate::viewer::ui::widgets::{theme, words};
use crate::viewer::ui::{Workbench, inspect};

/// After some fainter words. Returns the id of a place that was clicked.
pub fn linked(ui: &mut Ui, lead: &str, text: &Linked) -> Option<Arc<str>> {
    let mut clicked = None;
    // The first row takes its height from the outer spacing.
    let row_height = std::mem::replace(&mut ui.spacing_mut().interact_size.y, 16.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = [0.0, 1.0].into();
        if !lead.is_empty() {
            ui.label(RichText::new(format!("{lead}  ")).color(theme::WEAK));
        }
        for span in &text.0 {
            let words = RichText::new(words::in_visual_order(&span.text));
            match &span.id {
                Some(id) if ui.add(Link::new(words.clone().color(theme::ACCENT))).clicked() => {
                    clicked = Some(id.clone())
                }
                Some(_) => {}
                None => drop(ui.label(words.color(theme::TEXT))),
            }
        }
    });
    ui.spacing_mut().interact_size.y = row_height;
    clicked
}

pub fn event(ui: &mut Ui, event: &HistoryEvent) -> Option<Arc<str>> {
    linked(
        ui,
        &format!("{}{}", event.year, if event.is_secret { " (secret)" } else { "" }),
        &event.text,
    )
}

pub fn follow_link(bench: &mut Workbench, globe: &mut Globe, id: &str) {
    if let Some(index) = bench.document.markers().iter().position(|marker| marker.id() == id) {
        inspect::choose_marker(bench, globe, index);
    } else if let Some(place) = globe.gazetteer().and_then(|gazetteer| gazetteer.with_id(id)) {
        inspect::choose_place(bench, globe, &place);
    }
}
