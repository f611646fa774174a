//! What a click on the globe or the flat map does.

use bevy_egui::egui::{Context, CursorIcon, Pos2};
use terrella_places::Marker;
use terrella_places::document::Edit;
use terrella_places::gazetteer::{NamedPlace, settle_all};
use terrella_planet::{Detail, LatLon, updated};

use super::named;
use super::readout::detail_in_view;
use super::state::{Hit, InspectorSubject, Tool};
use crate::viewer::Globe;
use crate::viewer::camera::CameraView;
use crate::viewer::ui::Workbench;

/// How near a click must be to a pin, in points.
const REACH: f32 = 12.0;

/// `pins` are the markers that are drawn, and where.
pub(crate) fn pin_near(pins: &[(usize, Pos2)], pos: Pos2) -> Option<usize> {
    let distances = pins.iter().map(|&(marker, pin)| (marker, pin.distance(pos)));
    let nearest = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
    (nearest.1 < REACH).then_some(nearest.0)
}

pub(crate) fn point_at(ctx: &Context, tool: Tool, is_on_something: bool) {
    if is_on_something && matches!(tool, Tool::Inspect | Tool::Measure) {
        ctx.set_cursor_icon(CursorIcon::PointingHand);
    } else if tool != Tool::Inspect {
        ctx.set_cursor_icon(CursorIcon::Crosshair);
    }
}

pub(crate) fn use_tool(
    bench: &mut Workbench,
    globe: &Globe,
    place: LatLon,
    hit: Option<Hit>,
    detail: Detail,
) {
    let inspection = &mut bench.inspection;
    let markers = bench.document.markers().clone();
    // A decimetre or so, which the inspector can write out in full.
    let tidy = |degrees: f64| (degrees * 1e6).round() / 1e6;
    let place = LatLon::new(tidy(place.lat), tidy(place.lon));
    match (inspection.tool, hit) {
        (Tool::Sculpt | Tool::Claim | Tool::Draw, _) => {}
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
                .map(|marker| grounded(updated!(Marker { place, ..marker.clone() }), globe));
            moved
                .into_iter()
                .for_each(|marker| bench.document.apply(Edit::SetMarker(index, marker)));
            inspection.tool = Tool::Inspect;
            inspection.inspector.open(InspectorSubject::Marker(index), detail);
        }
        (Tool::MoveTown, _) => named::move_to(bench, globe, place),
        (_, Some(Hit::Marker(index))) => {
            inspection.inspector.open(InspectorSubject::Marker(index), detail)
        }
        (Tool::Mark, _) => add_marker(bench, globe, place, detail),
        (Tool::Inspect, Some(Hit::Named(named))) => inspection.inspector.open_named(*named, globe),
        (Tool::Inspect, None) => inspection.inspector.open(InspectorSubject::Place(place), detail),
    }
}

pub(crate) fn grounded(marker: Marker, globe: &Globe) -> Marker {
    match globe.world() {
        Some(world) => marker.grounded(world),
        None => marker,
    }
}

/// Adds a marker, and opens it to be named.
pub(crate) fn add_marker(bench: &mut Workbench, globe: &Globe, place: LatLon, detail: Detail) {
    let index = bench.document.markers().len();
    let inspection = &mut bench.inspection;
    let marker = updated!(Marker {
        kind: inspection.marker_kind,
        ..Marker::new(format!("Place {}", index + 1), place)
    });
    bench.document.apply(Edit::AddMarker(grounded(marker, globe)));
    inspection.inspector.open(InspectorSubject::Marker(index), detail);
    inspection.inspector.wants_name = true;
}

/// Flies to a good view of a named place, and inspects it or measures to it.
pub fn choose_place(bench: &mut Workbench, globe: &mut Globe, place: &NamedPlace) {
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

/// Flies to a place, coming down from orbit to where its region shows.
pub(crate) fn visit(globe: &mut Globe, at: LatLon) {
    let now = globe.camera.view();
    let regional_m = globe.world().map_or(f64::MAX, |world| 0.4 * world.grid.radius_m());
    globe.fly_to(CameraView { at, altitude_m: now.altitude_m.min(regional_m), ..now });
}
