//! The edge of the area to export, and the handles that move and resize it.

use bevy_egui::egui;
use bevy_egui::egui::{
    Align2, CursorIcon, Id, Painter, Pos2, Sense, Stroke, Vec2, WidgetInfo, WidgetType,
};
use glam::DVec2;
use terrella_planet::{Bounds, LatLon};

use super::Form;
use super::area::{AreaShape, offset, offset_to, side_km, tidy, wrapped};
use crate::viewer::Globe;
use crate::viewer::ui::Workbench;
use crate::viewer::ui::chrome::SidebarPage;
use crate::viewer::ui::inspect::{ScreenProjector, polyline};
use crate::viewer::ui::widgets::theme;

const HANDLE_SIDE: f32 = 18.0;
/// Each is at some shares of the way east and north.
const HANDLES: [(&str, [f64; 2]); 5] = [
    ("Move the area", [0.5, 0.5]),
    ("South-west corner", [0.0, 0.0]),
    ("South-east corner", [1.0, 0.0]),
    ("North-east corner", [1.0, 1.0]),
    ("North-west corner", [0.0, 1.0]),
];

/// The planet's radius, while the export page is open.
fn radius_m(bench: &Workbench, globe: &Globe) -> Option<f64> {
    globe
        .world()
        .filter(|_| bench.preferences.page == Some(SidebarPage::Export))
        .map(|world| world.grid.radius_m())
}

fn place_at(form: &Form, shares: DVec2, radius_m: f64) -> Option<LatLon> {
    match form.shape() {
        AreaShape::World => None,
        AreaShape::Region => Some(form.area.bounds?.at(shares.x, shares.y)),
        AreaShape::Square => Some(offset(
            form.area.centre?,
            (shares - 0.5) * form.area.square_km * 1000.0 / radius_m,
        )),
    }
}

pub fn draw(painter: &Painter, project: ScreenProjector, bench: &Workbench, globe: &Globe) {
    let Some(radius_m) = radius_m(bench, globe) else { return };
    let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y, DVec2::ZERO];
    let edge = corners
        .windows(2)
        .flat_map(|side| (0..=32).map(|step| side[0].lerp(side[1], f64::from(step) / 32.0)));
    let places = edge.filter_map(|shares| place_at(&bench.preferences.export, shares, radius_m));
    polyline(painter, project, places, Stroke::new(2.0, theme::TEXT));
}

/// `view` tells the globe's handles from the flat map's.
pub fn handles(
    painter: &Painter,
    view: &str,
    project: ScreenProjector,
    place_under: &dyn Fn(Pos2) -> Option<LatLon>,
    bench: &mut Workbench,
    globe: &Globe,
) {
    let Some(radius_m) = radius_m(bench, globe) else { return };
    let form = &mut bench.preferences.export;
    for (name, shares) in HANDLES.map(|(name, shares)| (name, DVec2::from(shares))) {
        let pos = place_at(form, shares, radius_m).and_then(project);
        let Some(pos) = pos.filter(|&pos| painter.clip_rect().contains(pos)) else { continue };
        let area = egui::Area::new(Id::new((view, name)))
            .pivot(Align2::CENTER_CENTER)
            .fixed_pos(pos)
            .constrain(false)
            .fade_in(false);
        let handle = area
            .show(painter.ctx(), |ui| ui.allocate_response(Vec2::splat(HANDLE_SIDE), Sense::drag()))
            .inner;
        handle.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name));
        painter.circle(
            pos,
            5.5,
            if handle.hovered() { theme::ACCENT } else { theme::TEXT },
            Stroke::new(1.5, theme::WELL),
        );
        let pointer = handle.interact_pointer_pos().filter(|_| handle.drag_delta() != Vec2::ZERO);
        pointer.and_then(place_under).into_iter().for_each(|to| drag(form, shares, to, radius_m));
        handle.on_hover_cursor(CursorIcon::Move);
    }
}

fn drag(form: &mut Form, shares: DVec2, to: LatLon, radius_m: f64) {
    let is_middle = shares.x == 0.5;
    let shape = form.shape();
    let area = &mut form.area;
    let round = |degrees: f64| tidy((degrees * 1e3).round() / 1e3);
    let (lat, lon) = (round(to.lat), round(to.lon));
    match (shape, area.bounds, area.centre) {
        (AreaShape::Region, Some(old), _) => {
            let half = DVec2::new(old.width(), old.height()) / 2.0;
            let middle = lat.clamp(half.y - 90.0, 90.0 - half.y);
            let [west, east] = [lon - half.x, lon + half.x].map(|side| tidy(wrapped(side)));
            let new = match shares.to_array().map(|share| share == 0.0) {
                _ if is_middle => Bounds {
                    west,
                    east,
                    south: tidy(middle - half.y),
                    north: tidy(middle + half.y),
                },
                [true, true] => Bounds { west: lon, south: lat, ..old },
                [true, false] => Bounds { west: lon, north: lat, ..old },
                [false, true] => Bounds { east: lon, south: lat, ..old },
                [false, false] => Bounds { east: lon, north: lat, ..old },
            };
            // A corner that passes its neighbour would take in the rest of the world.
            if new.validate().is_ok() && (new.width() - old.width()).abs() < 180.0 {
                area.bounds = Some(new);
            }
        }
        (AreaShape::Square, _, Some(_)) if is_middle => area.centre = Some(LatLon::new(lat, lon)),
        (AreaShape::Square, _, Some(centre)) => {
            area.square_km = side_km(offset_to(centre, to).abs().max_element(), radius_m)
        }
        _ => {}
    }
}
