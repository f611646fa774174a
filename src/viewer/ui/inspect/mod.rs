//! Asking the world about its places: the tools, and what a click does with each.

mod climate_chart;
mod flat_map;
mod go_to;
mod inspector;
mod marks;
mod named;
mod readout;
mod ruler;

use bevy_egui::egui::{Align2, Context, CursorIcon, Order, Pos2, Rect, Ui};
use flat_map::FlatMap;
pub use flat_map::{Flat, show as flat_map, toggle as toggle_flat_map};
pub use go_to::{search_id, show as go_to};
use inspector::{Inspector, Subject};
pub use marks::{Projector, polyline};
pub use named::follow_claim;
pub use ruler::Route;
use ruler::Ruler;

use super::Workbench;
use super::widgets::{self, Button, icons, theme, to_point, to_pos};
use crate::document::Edit;
use crate::gazetteer::{Place, settle_all};
use crate::map::overlay;
use crate::viewer::Globe;
use crate::viewer::camera::Outlook;
use crate::{Detail, LatLon, Marker, MarkerKind};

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
    /// Puts the town in the inspector somewhere else.
    MoveTown,
    /// Paints land into the realm in the inspector, or out of any.
    Claim,
    Sculpt,
}

/// What a click fell on.
enum Hit {
    Marker(usize),
    Named(Box<Place>),
}

impl Tool {
    pub fn takes_drags(self) -> bool {
        matches!(self, Self::Sculpt | Self::Claim)
    }

    pub fn advice(self) -> &'static str {
        match self {
            Self::Inspect => "Drag to move, scroll to zoom, right-drag to tilt, click to inspect",
            Self::Measure => "Click places or markers to measure between them",
            Self::Mark => "Click where the marker goes",
            Self::Move(_) => "Click the marker's new place",
            Self::MoveTown => "Click the town's new place",
            Self::Claim => "Drag to paint the realm, middle-drag or keys to move",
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
    pub flat_map: FlatMap,
    /// What the Mark tool makes.
    pub marker_kind: MarkerKind,
    /// Whether the search waits for the world's names.
    is_searching: bool,
    /// Those of the name that was searched for, if no listed place has it.
    villages: widgets::Latest<String, Vec<Place>>,
}

impl Inspection {
    pub fn going_to(name: Option<String>) -> Self {
        Self { is_searching: name.is_some(), search: name.unwrap_or_default(), ..Self::default() }
    }

    /// What the inspector has, if it is on the globe.
    pub fn chosen(&self) -> Option<overlay::Subject> {
        let named = self.inspector.named().map(|place| overlay::Subject::Place(place.id.clone()));
        self.chosen_marker().map(overlay::Subject::Marker).or(named)
    }

    pub fn has_card(&self) -> bool {
        self.tool == Tool::Measure || self.inspector.subject.is_some()
    }

    pub fn chosen_marker(&self) -> Option<usize> {
        match self.inspector.subject {
            Some(Subject::Marker(index)) if self.tool != Tool::Measure => Some(index),
            _ => None,
        }
    }

    /// For when the markers' indices have changed, or the world's places.
    pub fn forget_marker(&mut self) {
        self.inspector
            .subject
            .take_if(|subject| matches!(subject, Subject::Marker(_) | Subject::Named));
        if matches!(self.tool, Tool::Move(_) | Tool::MoveTown | Tool::Claim) {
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
    let hit = |pos: Pos2| {
        let named = || {
            Some(Hit::Named(
                globe.labels.place_under(to_point(pos) - globe.screen.min)?.clone().into(),
            ))
        };
        pin_near(&pins, pos).map(Hit::Marker).or_else(named)
    };
    if let Some(place) = click {
        use_tool(bench, globe, place, project(place).and_then(hit), detail_in_view(globe));
    }
    let pointer = pointer.filter(|pos| stage.contains(*pos) && is_bare(pos));
    if let Some(pos) = pointer {
        point_at(ctx, bench.inspection.tool, hit(pos).is_some());
    }
    let place_under = |pos: Pos2| globe.place_under(to_point(pos));
    bench.inspection.readout.follow(globe, pointer.and_then(place_under));
    marks::draw(&ui.painter_at(stage), &project, bench, globe);
    super::export::handles(&ui.painter_at(stage), "globe", &project, &place_under, bench, globe);
}

/// `pins` are the markers that are drawn, and where.
fn pin_near(pins: &[(usize, Pos2)], pos: Pos2) -> Option<usize> {
    let distances = pins.iter().map(|&(marker, pin)| (marker, pin.distance(pos)));
    let nearest = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
    (nearest.1 < REACH).then_some(nearest.0)
}

fn point_at(ctx: &Context, tool: Tool, is_on_something: bool) {
    if is_on_something && matches!(tool, Tool::Inspect | Tool::Measure) {
        ctx.set_cursor_icon(CursorIcon::PointingHand);
    } else if tool != Tool::Inspect {
        ctx.set_cursor_icon(CursorIcon::Crosshair);
    }
}

fn use_tool(bench: &mut Workbench, globe: &Globe, place: LatLon, hit: Option<Hit>, detail: Detail) {
    let (inspection, markers) = (&mut bench.inspection, bench.document.markers().clone());
    // A decimetre or so, which the inspector can write out in full.
    let tidy = |degrees: f64| (degrees * 1e6).round() / 1e6;
    let place = LatLon::new(tidy(place.lat), tidy(place.lon));
    match (inspection.tool, hit) {
        (Tool::Sculpt | Tool::Claim, _) => {}
        (Tool::Measure, hit) => {
            let stop = match hit {
                Some(Hit::Marker(index)) => markers.get(index).cloned(),
                Some(Hit::Named(town)) if town.region().is_none() && town.course().is_none() => {
                    globe.world().into_iter().for_each(|world| settle_all(world, &[&town]));
                    Some(Marker::new(&*town.name, LatLon::of(town.position())))
                }
                _ => None,
            };
            inspection.ruler.add(stop.unwrap_or_else(|| Marker::new("", place)));
        }
        (Tool::Move(index), _) => {
            let moved = markers
                .get(index)
                .map(|marker| grounded(Marker { place, ..marker.clone() }, globe));
            moved
                .into_iter()
                .for_each(|marker| bench.document.apply(Edit::SetMarker(index, marker)));
            inspection.tool = Tool::Inspect;
            inspection.inspector.open(Subject::Marker(index), detail);
        }
        (Tool::MoveTown, _) => named::move_to(bench, globe, place),
        (_, Some(Hit::Marker(index))) => inspection.inspector.open(Subject::Marker(index), detail),
        (Tool::Mark, _) => add_marker(bench, globe, place, detail),
        (Tool::Inspect, Some(Hit::Named(named))) => inspection.inspector.open_named(*named, globe),
        (Tool::Inspect, None) => inspection.inspector.open(Subject::Place(place), detail),
    }
}

fn grounded(marker: Marker, globe: &Globe) -> Marker {
    match globe.world() {
        Some(world) => marker.grounded(world),
        None => marker,
    }
}

/// Adds a marker, and opens it to be named.
fn add_marker(bench: &mut Workbench, globe: &Globe, place: LatLon, detail: Detail) {
    let (index, inspection) = (bench.document.markers().len(), &mut bench.inspection);
    let marker = Marker {
        kind: inspection.marker_kind,
        ..Marker::new(format!("Place {}", index + 1), place)
    };
    bench.document.apply(Edit::AddMarker(grounded(marker, globe)));
    inspection.inspector.open(Subject::Marker(index), detail);
    inspection.inspector.wants_name = true;
}

/// Flies to a good view of a named place, and inspects it or measures to it.
pub fn choose_place(bench: &mut Workbench, globe: &mut Globe, place: &Place) {
    // For one place this takes less than a frame or two.
    globe.world().into_iter().for_each(|world| settle_all(world, &[place]));
    let detail = globe.world().map_or(Detail::Regional, |world| place.detail(world));
    if bench.inspection.tool != Tool::Measure {
        bench.inspection.tool = Tool::Inspect;
        named::visit(globe, place);
    }
    let hit = (!place.id.is_empty()).then(|| Hit::Named(place.clone().into()));
    use_tool(bench, globe, LatLon::of(place.position()), hit, detail);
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
    use_tool(bench, globe, place, Some(Hit::Marker(index)), detail_in_view(globe));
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
