//! New places: drawn on the ground, or read from a file.

use std::path::PathBuf;

use bevy_egui::egui::Ui;
use terrella_places::document::Edit;
use terrella_places::own::{OwnPlace, PlacesFile, edits_for};
use terrella_places::world_state::{DrawnShape, PlaceKind, own_id};
use terrella_planet::{Brush, LatLon, Progress, Result, Stroke, updated};

use super::state::{Drawing, NewPlaces};
use crate::viewer::Globe;
use crate::viewer::globe::ToolDrag;
use crate::viewer::ui::Workbench;
use crate::viewer::ui::inspect::{MeasuredLine, Tool};
use crate::viewer::ui::widgets::{Task, rows, theme};

const KINDS: [PlaceKind; 17] = {
    use PlaceKind::*;
    [
        Realm, Forest, Marsh, Desert, Valley, Hills, Plain, Lake, Sea, Bay, Island, Region, Range,
        River, Road, Line, Wilderness,
    ]
};
/// A drag is thinned to so many points, and one of fewer than this is a click.
const MOST_POINTS: usize = 300;
const FEWEST_POINTS: usize = 3;
/// The ragged edge of painted cover, as a share of the outline's length.
const EDGE_SHARE: f64 = 0.012;

fn brush_for(kind: PlaceKind) -> Option<Brush> {
    match kind {
        PlaceKind::Forest => Some(Brush::Forest),
        PlaceKind::Marsh => Some(Brush::Marsh),
        PlaceKind::Desert => Some(Brush::Sand),
        _ => None,
    }
}

pub(super) fn options(ui: &mut Ui, drawing: &mut Drawing) {
    if drawing.redrawn.is_none() {
        rows::choice(ui, "It is", "", &mut drawing.kind, &rows::described(&KINDS));
    }
    if drawing.kind == PlaceKind::Realm {
        rows::switch(
            ui,
            "Snap the border",
            "Move it onto the coasts, crests and rivers near it",
            &mut drawing.snaps,
        );
        ui.label(theme::aside("Drag round it, or click where its capital stands."));
    } else if brush_for(drawing.kind).is_some() {
        rows::switch(
            ui,
            "Paint it too",
            "Cover the ground inside it to match",
            &mut drawing.paints,
        );
    }
}

/// Takes the drags while a place is being drawn, and the places that are ready.
pub fn follow(bench: &mut Workbench, globe: &mut Globe) {
    match Task::finish(&mut bench.places_page.adding) {
        Some(Ok(NewPlaces { edits, opened, notes })) => {
            bench.document.apply(Edit::All(edits));
            bench.inspection.inspector.awaited = opened;
            notes.into_iter().for_each(|note| bench.notices.tell(note));
        }
        Some(Err(error)) => bench.notices.fail("No place was added", error),
        None => {}
    }
    let drawing = &mut bench.places_page.drawing;
    if bench.inspection.tool != Tool::Draw {
        drawing.redrawn = None;
        return drawing.path.clear();
    }
    for drag in std::mem::take(&mut globe.drags) {
        match drag {
            ToolDrag::Over(place) if drawing.path.last() != Some(&place) => {
                drawing.path.push(place)
            }
            ToolDrag::Released if !drawing.path.is_empty() => return finish(bench, globe),
            _ => {}
        }
    }
}

fn finish(bench: &mut Workbench, globe: &mut Globe) {
    let drawing = &mut bench.places_page.drawing;
    let path = std::mem::take(&mut drawing.path);
    let path: Vec<LatLon> =
        path.iter().copied().step_by(path.len().div_ceil(MOST_POINTS)).collect();
    let kind = drawing.kind;
    let is_click = path.len() < FEWEST_POINTS;
    if is_click && (kind != PlaceKind::Realm || drawing.redrawn.is_some()) {
        return bench.notices.tell(Tool::Draw.advice());
    }
    let length_km = MeasuredLine::through(path.iter().copied()).radians()
        * bench.document.plan().recipe.radius_km;
    let paint =
        brush_for(kind).filter(|_| drawing.paints && drawing.redrawn.is_none()).map(|brush| {
            let radius_km = Some(
                (EDGE_SHARE * length_km).max(brush.radius_km(&bench.document.plan().recipe).least),
            );
            updated!(Stroke { is_outline: true, radius_km, ..Stroke::new(brush, path.clone()) })
        });
    let shape = if is_click {
        DrawnShape::Point(path[0])
    } else if drawing.is_area() {
        DrawnShape::Area(vec![vec![path]])
    } else {
        DrawnShape::Line(path)
    };
    let name = format!("New {}", kind.word());
    let id =
        drawing.redrawn.as_ref().map_or_else(|| own_id(&name, shape.first()), |(id, _)| id.clone());
    let mut places = vec![updated!(OwnPlace {
        id: Some(id.clone()),
        name: drawing.redrawn.is_none().then_some(name),
        snaps: drawing.snaps && kind == PlaceKind::Realm,
        ..OwnPlace::new(kind, "", shape.clone())
    })];
    places.extend(is_click.then(|| OwnPlace::new(PlaceKind::Capital, "New capital", shape)));
    globe.display.realms |= kind == PlaceKind::Realm;
    globe.display.roads |= kind == PlaceKind::Road;
    globe.display.labels |= kind.is_geography();
    bench.inspection.tool = Tool::Inspect;
    start(bench, globe, move |world, markers, progress| {
        let mut edits = edits_for(&places, world, markers, progress)?;
        edits.extend(paint.filter(|stroke| stroke.validate().is_ok()).map(Edit::AddStroke));
        Ok(NewPlaces { edits, opened: Some(id), notes: Vec::new() })
    });
}

/// Adds the places of a GeoJSON or CSV file.
pub fn import(bench: &mut Workbench, globe: &Globe, path: PathBuf) {
    start(bench, globe, move |world, markers, progress| {
        let file = PlacesFile::read(&path, Some(world.recipe()))?;
        let mut edits = file.edits(world, markers, progress)?;
        edits.extend(file.strokes.into_iter().map(Edit::AddStroke));
        let count = format!("Read {} places", file.places.len());
        Ok(NewPlaces { edits, opened: None, notes: [vec![count], file.notes].concat() })
    });
}

fn start(
    bench: &mut Workbench,
    globe: &Globe,
    job: impl FnOnce(
        &terrella_places::WorldState,
        &[terrella_places::Marker],
        &Progress,
    ) -> Result<NewPlaces>
    + Send
    + 'static,
) {
    let Some(world) = globe.world().filter(|_| bench.places_page.adding.is_none()) else {
        return bench.notices.tell("The world is not ready for more places yet");
    };
    let world = world.amended(bench.document.amendments());
    let markers = bench.document.markers().clone();
    bench.places_page.adding =
        Some(Task::start(&globe.waker, move |progress| job(&world, &markers, progress)));
}
