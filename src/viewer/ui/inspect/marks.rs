//! What is drawn over the globe and the flat map alike: pins, the ruler and the export's outline.

use bevy_egui::egui::text::{LayoutJob, TextWrapping};
use bevy_egui::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};

use super::Tool;
use super::inspector::Subject;
use super::ruler::Route;
use crate::LatLon;
use crate::viewer::Globe;
use crate::viewer::ui::widgets::{theme, words};
use crate::viewer::ui::{Workbench, export};

const SHADE: Color32 = Color32::from_black_alpha(205);

/// Where a place is on the screen, if it can be seen.
pub type Projector<'a> = &'a dyn Fn(LatLon) -> Option<Pos2>;

pub fn draw(painter: &Painter, project: Projector, bench: &Workbench, globe: &Globe) {
    export::outline(painter, project, bench, globe);
    let (inspection, mut taken) = (&bench.inspection, Vec::new());
    if inspection.tool == Tool::Measure {
        ruler(painter, project, bench, globe, &mut taken);
    }
    let subject = inspection.inspector.subject.filter(|_| inspection.tool != Tool::Measure);
    for (index, marker) in bench.document.markers.iter().enumerate() {
        let Some(pos) = project(marker.place).filter(|pos| painter.clip_rect().contains(*pos))
        else {
            continue;
        };
        let is_chosen = subject == Some(Subject::Marker(index));
        let ink = if is_chosen { theme::ACCENT } else { Color32::WHITE };
        painter.circle(pos, 4.5, ink, Stroke::new(2.0, SHADE));
        label(painter, pos, &marker.name, ink, &mut taken);
    }
    if let Some(Subject::Place(place)) = subject {
        project(place).into_iter().for_each(|pos| ring(painter, pos));
    }
}

pub fn ring(painter: &Painter, pos: Pos2) {
    painter.circle_stroke(pos, 6.0, Stroke::new(4.0, SHADE));
    painter.circle_stroke(pos, 7.0, Stroke::new(2.0, Color32::WHITE));
}

fn ruler(
    painter: &Painter,
    project: Projector,
    bench: &Workbench,
    globe: &Globe,
    taken: &mut Vec<Rect>,
) {
    let ruler = &bench.inspection.ruler;
    for leg in ruler.stops.windows(2) {
        let leg = Route::through(leg.iter().map(|stop| stop.place));
        polyline(painter, project, leg.evenly(96), Stroke::new(2.0, Color32::WHITE));
    }
    for pos in ruler.stops.iter().filter_map(|stop| project(stop.place)) {
        painter.circle(pos, 4.0, Color32::WHITE, Stroke::new(1.5, SHADE));
    }
    ruler.picked.and_then(project).into_iter().for_each(|pos| ring(painter, pos));
    if let ([first], Some(under), Some(world)) =
        (&ruler.stops[..], bench.inspection.readout.place(), globe.world())
    {
        let leg = Route::through([first.place, under]);
        polyline(painter, project, leg.evenly(96), Stroke::new(1.0, theme::TEXT));
        let text = words::length(bench.preferences.units, leg.radians() * world.grid.radius_m());
        project(under).into_iter().for_each(|pos| label(painter, pos, &text, theme::TEXT, taken));
    }
}

/// Breaks where it goes out of sight, and where it leaps from one side of a map to the other.
pub fn polyline(
    painter: &Painter,
    project: Projector,
    places: impl Iterator<Item = LatLon>,
    stroke: Stroke,
) {
    let points: Vec<Option<Pos2>> = places.map(project).collect();
    let clip = painter.clip_rect();
    let is_joined = |a: &Option<Pos2>, b: &Option<Pos2>| {
        a.zip(*b).is_some_and(|(a, b)| {
            (a.x - b.x).abs() < 0.4 * clip.width() || !clip.contains(a) || !clip.contains(b)
        })
    };
    for run in points.chunk_by(is_joined).filter(|run| run.len() > 1) {
        let run: Vec<Pos2> = run.iter().flatten().copied().collect();
        painter.add(Shape::line(run.clone(), Stroke::new(stroke.width + 2.0, SHADE)));
        painter.add(Shape::line(run, stroke));
    }
}

/// Goes to the right of a point or else to its left, and is left out where it would cover another.
fn label(painter: &Painter, pos: Pos2, text: &str, ink: Color32, taken: &mut Vec<Rect>) {
    let mut job =
        LayoutJob::simple_singleline(words::in_visual_order(text), theme::strong(12.0), ink);
    job.wrap = TextWrapping::truncate_at_width(200.0);
    let galley = painter.layout_job(job);
    let (size, padding) = (galley.size(), vec2(5.0, 2.0));
    let sides = [14.0, -14.0 - size.x]
        .map(|x| Rect::from_min_size(pos + vec2(x, -size.y / 2.0), size).expand2(padding));
    let is_free = |rect: &Rect| {
        painter.clip_rect().contains_rect(*rect)
            && !taken.iter().any(|other| other.intersects(*rect))
    };
    if let Some(rect) = sides.into_iter().find(is_free).filter(|_| !text.is_empty()) {
        painter.rect_filled(rect, 4, theme::PANEL);
        painter.galley(rect.min + padding, galley, ink);
        taken.push(rect);
    }
}
