//! The page that lists the markers.

use bevy_egui::egui::{RichText, Ui};

use super::Tool;
use super::inspector::Subject;
use crate::viewer::Globe;
use crate::viewer::ui::Workbench;
use crate::viewer::ui::widgets::{Button, icons, theme};
use crate::{Detail, LatLon, Marker};

/// Adds a marker, and opens it to be named.
pub fn add(bench: &mut Workbench, place: LatLon, detail: Detail) {
    let (markers, inspection) = (&mut bench.document.markers, &mut bench.inspection);
    markers.push(Marker::new(format!("Place {}", markers.len() + 1), place));
    inspection.inspector.open(Subject::Marker(markers.len() - 1), detail);
    (inspection.tool, inspection.inspector.wants_name) = (Tool::Inspect, true);
}

pub fn delete(bench: &mut Workbench, index: usize) {
    bench.inspection.put_away();
    bench.inspection.deleted = Some((index, bench.document.markers.remove(index)));
    bench.notices.tell("Deleted the marker. The Places page can bring it back.");
}

/// Flies to a marker, and inspects it or measures to it.
pub fn choose(bench: &mut Workbench, globe: &mut Globe, index: usize) {
    let Some(place) = bench.document.markers.get(index).map(|marker| marker.place) else { return };
    if bench.inspection.tool != Tool::Measure {
        bench.inspection.tool = Tool::Inspect;
        super::visit(globe, place);
    }
    super::use_tool(bench, place, Some(index), super::detail_in_view(globe));
}

pub fn page(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    let is_marking = bench.inspection.tool == Tool::Mark;
    let words = if is_marking { "Now click on the globe" } else { "New marker" };
    ui.spacing_mut().interact_size.y = 30.0;
    if Button::new(words).icon(icons::MAP_PIN).selected(is_marking).wide().clicked(ui) {
        bench.inspection.tool = if is_marking { Tool::Inspect } else { Tool::Mark };
    }
    if bench.document.markers.is_empty() {
        ui.add_space(24.0);
        ui.vertical_centered(|ui| {
            ui.label(RichText::new("No places yet").font(theme::strong(13.0)));
            ui.label(theme::aside(
                "Markers are saved with the world,\nand can be drawn on exported maps.",
            ));
        });
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    let mut chosen = None;
    for (index, marker) in bench.document.markers.iter().enumerate() {
        let name = if marker.name.trim().is_empty() { "Unnamed" } else { &marker.name };
        let position = format!("{:.1}", marker.place);
        let is_open = bench.inspection.inspector.subject == Some(Subject::Marker(index));
        if Button::row(name, &position).hint(&marker.note).selected(is_open).clicked(ui) {
            chosen = Some(index);
        }
    }
    chosen.into_iter().for_each(|index| choose(bench, globe, index));

    ui.add_space(8.0);
    let is_wanted_back = |(_, marker): &mut (usize, Marker)| {
        Button::new(&format!("Bring back {}", marker.name))
            .icon(icons::UNDO)
            .quiet()
            .wide()
            .clicked(ui)
    };
    if let Some((index, marker)) = bench.inspection.deleted.take_if(is_wanted_back) {
        bench.inspection.put_away();
        bench.document.markers.insert(index.min(bench.document.markers.len()), marker);
    }
}
