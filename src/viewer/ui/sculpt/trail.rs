//! The brush's ring, and the strokes that the world on screen does not show yet.

use std::f64::consts::TAU;
use std::sync::Arc;

use bevy_egui::egui;
use bevy_egui::egui::{Color32, Painter};
use terrella_planet::{Brush, LatLon, Recipe, Stroke};

use super::BRUSHES;
use crate::viewer::Globe;
use crate::viewer::ui::Workbench;
use crate::viewer::ui::inspect::{MeasuredLine, ScreenProjector, Tool, polyline};
use crate::viewer::ui::widgets::theme;

const RING_SIDES: u16 = 72;
/// A band is a row of faint discs, this many to a radius.
const DISCS_A_RADIUS: f64 = 3.0;
const MOST_DISCS: f64 = 600.0;
const DISC_OPACITY: f32 = 0.1;
/// Of the strokes that are waited for, only the latest are drawn.
const MOST_WAITING: usize = 12;

pub fn marks(painter: &Painter, project: ScreenProjector, bench: &Workbench, globe: &Globe) {
    let page = &bench.sculpt_page;
    let plan = bench.document.plan();
    let shown = globe.world().map_or(&[][..], |world| &world.sculpting().strokes);
    let is_waiting = |stroke: &&Arc<Stroke>| !shown.iter().rev().any(|own| own == &***stroke);
    let waiting = plan.strokes.iter().rev().take(MOST_WAITING).filter(is_waiting);
    waiting.chain(&page.pointed_at).for_each(|stroke| band(painter, project, stroke, &plan.recipe));
    if bench.inspection.tool != Tool::Sculpt {
        return;
    }
    let brush = &BRUSHES[page.chosen];
    let settings = &page.settings[page.chosen];
    if !page.path.is_empty() {
        band(
            painter,
            project,
            &brush.stroke(page.path.clone(), settings, &plan.recipe),
            &plan.recipe,
        );
    }
    if let Some(centre) = bench.inspection.readout.place() {
        let arc = brush.radius_km(settings, &plan.recipe) / plan.recipe.radius_km;
        ring(painter, project, centre, arc);
    }
}

/// A brush's rim, on the ground.
pub fn ring(painter: &Painter, project: ScreenProjector, centre: LatLon, arc: f64) {
    let rim =
        (0..=RING_SIDES).map(|side| around(centre, arc, f64::from(side) / f64::from(RING_SIDES)));
    polyline(painter, project, rim, egui::Stroke::new(1.5, Color32::WHITE));
}

/// The place that is `arc` radians from a centre, some `turns` from the east.
fn around(centre: LatLon, arc: f64, turns: f64) -> LatLon {
    let (east, north) = centre.east_north();
    let (sin, cos) = (turns * TAU).sin_cos();
    LatLon::of(centre.direction() * arc.cos() + (east * cos + north * sin) * arc.sin())
}

fn band(painter: &Painter, project: ScreenProjector, stroke: &Stroke, recipe: &Recipe) {
    let arc = stroke.radius_km.unwrap_or(stroke.brush.radius_km(recipe).default) / recipe.radius_km;
    let colour = match stroke.brush {
        Brush::Land | Brush::Forest | Brush::Grass | Brush::Marsh => theme::LAND,
        Brush::Sea | Brush::River | Brush::Lake | Brush::Wetter => theme::WATER,
        _ => theme::ACCENT,
    };
    let disc = |centre: LatLon, opacity: f32| {
        let middle = project(centre)?;
        // The nearer side, since the other may be across a map's edge.
        let reach = |turns: f64| Some(project(around(centre, arc, turns))?.distance(middle));
        let radius = [0.25, 0.75].into_iter().filter_map(reach).reduce(f32::min)?;
        Some(egui::Shape::circle_filled(middle, radius, colour.gamma_multiply(opacity)))
    };
    if stroke.brush.is_stamp() || stroke.places.len() == 1 {
        return painter.extend(stroke.places.iter().filter_map(|&place| disc(place, 0.5)));
    }
    let closing = stroke.places.first().filter(|_| stroke.is_outline);
    let route = MeasuredLine::through(stroke.places.iter().chain(closing).copied());
    let steps = (route.radians() / arc * DISCS_A_RADIUS).clamp(2.0, MOST_DISCS) as u16;
    if !stroke.is_outline {
        painter.extend(route.evenly(steps).filter_map(|place| disc(place, DISC_OPACITY)));
    }
    let spine = route.evenly(steps.max(stroke.places.len().min(MOST_DISCS as usize) as u16));
    polyline(painter, project, spine, egui::Stroke::new(1.5, colour));
}
