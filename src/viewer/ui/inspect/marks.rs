//! What the tools draw over the globe and the flat map alike.

use bevy_egui::egui::{Color32, Painter, Pos2, Rect, Stroke, Vec2, vec2};

use super::Tool;
use super::lines::{SHADE, ScreenProjector, polyline};
use super::route::MeasuredLine;
use super::state::InspectorSubject;
use crate::viewer::Globe;
use crate::viewer::ui::widgets::{theme, words};
use crate::viewer::ui::{Workbench, export, sculpt};

const LABEL_PADDING: Vec2 = vec2(5.0, 2.0);

pub fn draw(painter: &Painter, project: ScreenProjector, bench: &Workbench, globe: &Globe) {
    export::outline(painter, project, bench, globe);
    sculpt::marks(painter, project, bench, globe);
    match (bench.inspection.tool, bench.inspection.inspector.subject) {
        (Tool::Measure, _) => ruler(painter, project, bench, globe),
        (Tool::Draw, _) => polyline(
            painter,
            project,
            bench.places_page.drawing.trail(),
            Stroke::new(2.0, theme::ACCENT),
        ),
        (Tool::Claim, _) => super::named::draw_claim(painter, project, bench),
        (_, Some(InspectorSubject::Place(place))) => {
            project(place).into_iter().for_each(|pos| ring(painter, pos))
        }
        _ => {}
    }
}

pub fn ring(painter: &Painter, pos: Pos2) {
    painter.circle_stroke(pos, 6.0, Stroke::new(4.0, SHADE));
    painter.circle_stroke(pos, 7.0, Stroke::new(2.0, Color32::WHITE));
}

fn ruler(painter: &Painter, project: ScreenProjector, bench: &Workbench, globe: &Globe) {
    let ruler = &bench.inspection.ruler;
    if let Some(journey) = ruler.journey() {
        polyline(painter, project, journey.way.iter().copied(), Stroke::new(2.0, Color32::WHITE));
    }
    for leg in ruler.stops.windows(2).filter(|_| ruler.journey().is_none()) {
        let leg = MeasuredLine::through(leg.iter().map(|stop| stop.place));
        polyline(painter, project, leg.evenly(96), Stroke::new(2.0, Color32::WHITE));
    }
    for pos in ruler.stops.iter().filter_map(|stop| project(stop.place)) {
        painter.circle(pos, 4.0, Color32::WHITE, Stroke::new(1.5, SHADE));
    }
    ruler.picked.and_then(project).into_iter().for_each(|pos| ring(painter, pos));
    if let ([first], Some(under), Some(world)) =
        (&ruler.stops[..], bench.inspection.readout.place(), globe.world())
    {
        let leg = MeasuredLine::through([first.place, under]);
        polyline(painter, project, leg.evenly(96), Stroke::new(1.0, theme::TEXT));
        let text = words::length(bench.preferences.units, leg.radians() * world.grid.radius_m());
        let galley = painter.layout_no_wrap(text, theme::strong(12.0), theme::TEXT);
        if let Some(corner) = project(under).map(|pos| pos + vec2(14.0, -galley.size().y / 2.0)) {
            let rect = Rect::from_min_size(corner, galley.size()).expand2(LABEL_PADDING);
            painter.rect_filled(rect, 4, theme::PANEL);
            painter.galley(corner, galley, theme::TEXT);
        }
    }
}
