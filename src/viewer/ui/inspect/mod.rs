//! Asking the world about its places: the tools, and what a click does with each.

mod actions;
mod climate_chart;
mod fields;
mod flat_map;
mod flat_state;
mod go_to;
mod inspector;
mod lines;
mod marks;
mod named;
mod readout;
mod route;
mod ruler;
mod state;
mod town;

use bevy_egui::egui::{Align2, Context, Order, Pos2, Rect, Ui};

pub use super::chrome::layout::CARD_WIDTH;
use super::widgets::{Button, icons, theme, to_point, to_pos};
use super::{Workbench, widgets};
use crate::viewer::Globe;
use actions::{add_marker, grounded, pin_near, point_at, use_tool, visit};
pub use actions::{choose_marker, choose_place};
pub use flat_map::{show as flat_map, toggle as toggle_flat_map};
pub use flat_state::FlatMapRoom;
pub use go_to::{search_id, show as go_to};
pub use lines::{ScreenProjector, polyline};
pub use named::follow_claim;
use readout::detail_in_view;
pub use route::MeasuredLine;
use state::Hit;
pub use state::{Inspection, Tool};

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
        let by_name = || globe.labels.marker_under(to_point(pos) - globe.screen.min);
        pin_near(&pins, pos).or_else(by_name).map(Hit::Marker).or_else(named)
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

/// The ruler's card or the inspector's. A docked one fills its room, and has no frame.
pub fn card(ctx: &Context, room: Rect, is_docked: bool, bench: &mut Workbench, globe: &mut Globe) {
    inspector::follow(bench, globe);
    if !bench.inspection.has_card() {
        return;
    }
    let (frame, width) = if is_docked {
        (theme::panel(12, 0), (room.width() - 48.0).clamp(CARD_WIDTH, 420.0))
    } else {
        (theme::card(), CARD_WIDTH)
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
