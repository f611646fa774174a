//! Asking the world about its places: the tools, and what a click does with each.

mod climate_chart;
mod flat_map;
mod go_to;
mod inspector;
mod marks;
mod readout;
mod ruler;

use bevy_egui::egui::{Align2, Context, CursorIcon, Order, Pos2, Rect, Ui};
pub use flat_map::{show as flat_map, toggle as toggle_flat_map};
pub use go_to::{search_id, show as go_to};
use inspector::{Inspector, Subject};
pub use marks::{Projector, polyline};
pub use ruler::Route;
use ruler::Ruler;

use super::Workbench;
use super::widgets::{self, Button, Latest, MapTexture, icons, theme, to_point, to_pos};
use crate::document::Edit;
use crate::viewer::Globe;
use crate::viewer::camera::Outlook;
use crate::{Detail, Export, LatLon, Marker};

pub const CARD_WIDTH: f32 = 272.0;
/// How near a click must be to a pin, in points.
const REACH: f32 = 12.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Inspect,
    Measure,
    Mark,
    /// Puts the marker of this index somewhere else.
    Move(usize),
    Sculpt,
}

impl Tool {
    pub fn advice(self) -> &'static str {
        match self {
            Self::Inspect => "Drag to move, scroll to zoom, right-drag to tilt, click to inspect",
            Self::Measure => "Click places or markers to measure between them",
            Self::Mark => "Click where the marker goes",
            Self::Move(_) => "Click the marker's new place",
            Self::Sculpt => "Drag to paint, [ and ] to size the brush, middle-drag or keys to move",
        }
    }
}

#[derive(Default)]
pub struct Inspection {
    pub tool: Tool,
    pub search: String,
    pub readout: readout::Readout,
    inspector: Inspector,
    ruler: Ruler,
    flat_map: Latest<Export, MapTexture>,
}

impl Inspection {
    pub fn has_card(&self) -> bool {
        self.tool == Tool::Measure || self.inspector.subject.is_some()
    }

    pub fn chosen_marker(&self) -> Option<usize> {
        match self.inspector.subject {
            Some(Subject::Marker(index)) if self.tool != Tool::Measure => Some(index),
            _ => None,
        }
    }

    /// For when the markers' indices have changed.
    pub fn forget_marker(&mut self) {
        self.inspector.subject.take_if(|subject| matches!(subject, Subject::Marker(_)));
        if matches!(self.tool, Tool::Move(_)) {
            self.tool = Tool::Inspect;
        }
    }

    /// Goes back to the plain pointer, with no card.
    pub fn put_away(&mut self) {
        (self.tool, self.inspector.subject) = (Tool::Inspect, None);
        self.ruler = Ruler::default();
    }
}

/// From right to left, as the top bar is laid out.
pub fn tools(ui: &mut Ui, is_narrow: bool, inspection: &mut Inspection) {
    for (tool, icon, name) in [
        (Tool::Mark, icons::MAP_PIN, "Mark"),
        (Tool::Measure, icons::RULER, "Measure"),
        (Tool::Inspect, icons::MOUSE_POINTER, "Inspect"),
    ] {
        let button = Button::new(name).icon(icon).quiet().wordless(is_narrow).hint(tool.advice());
        if button.selected(inspection.tool == tool).clicked(ui) {
            inspection.tool = tool;
        }
    }
}

/// Takes the globe's click, reads under the pointer, and draws the marks over the globe.
pub fn on_globe(ui: &Ui, stage: Rect, bench: &mut Workbench, globe: &mut Globe) {
    let ctx = ui.ctx();
    let is_bare =
        |pos: &Pos2| ctx.layer_id_at(*pos).is_none_or(|layer| layer.order == Order::Background);
    let pointer = ctx.pointer_hover_pos();
    // The globe learns of a card under the pointer a frame late.
    let click = globe.click.take().filter(|_| pointer.as_ref().is_none_or(is_bare));
    let globe = &*globe;
    let project = |place| globe.project(place).map(to_pos);
    let on_screen = |&(marker, point): &(usize, _)| (marker, to_pos(point + globe.screen.min));
    let pins: Vec<(usize, Pos2)> = globe.labels.pins.iter().map(on_screen).collect();
    if let Some(place) = click {
        let pin = project(place).and_then(|pos| pin_near(&pins, pos));
        use_tool(bench, place, pin, detail_in_view(globe));
    }
    let pointer = pointer.filter(|pos| stage.contains(*pos) && is_bare(pos));
    if let Some(pos) = pointer {
        point_at(ctx, bench.inspection.tool, pin_near(&pins, pos));
    }
    let under = pointer.and_then(|pos| globe.place_under(to_point(pos)));
    bench.inspection.readout.follow(globe, under);
    marks::draw(&ui.painter_at(stage), &project, bench, globe);
}

/// `pins` are the markers that are drawn, and where.
fn pin_near(pins: &[(usize, Pos2)], pos: Pos2) -> Option<usize> {
    let distances = pins.iter().map(|&(marker, pin)| (marker, pin.distance(pos)));
    let nearest = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
    (nearest.1 < REACH).then_some(nearest.0)
}

fn point_at(ctx: &Context, tool: Tool, pin: Option<usize>) {
    if pin.is_some() && tool != Tool::Sculpt {
        ctx.set_cursor_icon(CursorIcon::PointingHand);
    } else if tool != Tool::Inspect {
        ctx.set_cursor_icon(CursorIcon::Crosshair);
    }
}

/// `pin` is the marker that was clicked, if one was.
fn use_tool(bench: &mut Workbench, place: LatLon, pin: Option<usize>, detail: Detail) {
    let (inspection, markers) = (&mut bench.inspection, bench.document.markers().clone());
    // A decimetre or so, which the inspector can write out in full.
    let tidy = |degrees: f64| (degrees * 1e6).round() / 1e6;
    let place = LatLon::new(tidy(place.lat), tidy(place.lon));
    let subject = match (inspection.tool, pin) {
        (Tool::Sculpt, _) => return,
        (Tool::Measure, _) => {
            let stop = pin.and_then(|index| markers.get(index)).cloned();
            return inspection.ruler.add(stop.unwrap_or_else(|| Marker::new("", place)));
        }
        (Tool::Move(index), _) => {
            let moved = markers.get(index).map(|marker| Marker { place, ..marker.clone() });
            moved
                .into_iter()
                .for_each(|marker| bench.document.apply(Edit::SetMarker(index, marker)));
            Subject::Marker(index)
        }
        (_, Some(index)) => Subject::Marker(index),
        (Tool::Mark, None) => return add_marker(bench, place, detail),
        (Tool::Inspect, None) => Subject::Place(place),
    };
    inspection.tool = Tool::Inspect;
    inspection.inspector.open(subject, detail);
}

/// Adds a marker, and opens it to be named.
fn add_marker(bench: &mut Workbench, place: LatLon, detail: Detail) {
    let (index, inspection) = (bench.document.markers().len(), &mut bench.inspection);
    bench.document.apply(Edit::AddMarker(Marker::new(format!("Place {}", index + 1), place)));
    inspection.inspector.open(Subject::Marker(index), detail);
    (inspection.tool, inspection.inspector.wants_name) = (Tool::Inspect, true);
}

/// Flies to a marker, and inspects it or measures to it.
pub fn choose_marker(bench: &mut Workbench, globe: &mut Globe, index: usize) {
    let Some(place) = bench.document.markers().get(index).map(|marker| marker.place) else {
        return;
    };
    if bench.inspection.tool != Tool::Measure {
        bench.inspection.tool = Tool::Inspect;
        visit(globe, place);
    }
    use_tool(bench, place, Some(index), detail_in_view(globe));
}

/// The regional maps, as `probe` reads by default, until the view is so near that they would
/// contradict what is on screen.
fn detail_in_view(globe: &Globe) -> Detail {
    let Some(world) = globe.world() else { return Detail::Regional };
    let level = world.level_at_least(4.0 * globe.camera.metres_per_point());
    match level > world.level_of(Detail::Regional) + 1 {
        true => Detail::SpacingM(world.grid.level_spacing_m(level)),
        false => Detail::Regional,
    }
}

/// Flies to a place, coming down from orbit to where its region shows.
fn visit(globe: &mut Globe, at: LatLon) {
    let now = globe.camera.outlook();
    let regional_m = globe.world().map_or(f64::MAX, |world| 0.4 * world.grid.radius_m());
    globe.camera.fly_to(Outlook { at, altitude_m: now.altitude_m.min(regional_m), ..now });
}

/// The ruler's card or the inspector's. A docked one fills its room, and has no frame.
pub fn card(ctx: &Context, room: Rect, is_docked: bool, bench: &mut Workbench, globe: &mut Globe) {
    if !bench.inspection.has_card() {
        return;
    }
    let (frame, width) = match is_docked {
        true => (theme::panel(12, 0), (room.width() - 48.0).clamp(CARD_WIDTH, 420.0)),
        false => (theme::card(), CARD_WIDTH),
    };
    let corner = if is_docked { Align2::CENTER_TOP } else { Align2::RIGHT_TOP };
    widgets::floating("card", room, corner).show(ctx, |ui| {
        frame.show(ui, |ui| {
            ui.set_width(width);
            widgets::scrolled(
                ui,
                room.height() - 2.0 * widgets::GAP - frame.total_margin().sum().y,
                |ui| match bench.inspection.tool {
                    Tool::Measure => ruler::card(ui, bench, globe),
                    _ => inspector::card(ui, bench, globe),
                },
            );
        });
    });
}
