//! The page of brushes. A drag becomes a stroke in the document, and the world follows.

mod brushes;
mod state;
mod trail;

use bevy_egui::egui::{Context, Event, Ui};
use terrella_places::document::Edit;
use terrella_planet::Sculpting;
use terrella_planet::base::units::{Quantity, round_down};

use super::chrome::SidebarPage;
use super::inspect::Tool;
use super::widgets::{Button, Number, icons, rows, theme, words};
use super::{Workbench, widgets};
use crate::viewer::Globe;
use crate::viewer::globe::ToolDrag;
use brushes::BRUSHES;
pub use state::SculptPage;
pub use trail::{marks, ring};

/// What one press of `[` or `]` does to the radius.
const SIZE_STEP: f64 = 1.25;
/// Until it is given a radius, a brush is no larger than this on the screen.
const RADIUS_POINTS: f64 = 90.0;

/// Takes the drags of the globe and the flat map, and the keys that size the brush.
pub fn follow_pointer(ctx: &Context, bench: &mut Workbench, globe: &mut Globe) {
    let page = &mut bench.sculpt_page;
    let tool = &mut bench.inspection.tool;
    if *tool == Tool::Sculpt
        && bench.preferences.page.is_some_and(|page| page != SidebarPage::Sculpt)
    {
        *tool = Tool::Inspect;
    }
    let drags = std::mem::take(&mut globe.drags);
    globe.tool_takes_drags = tool.takes_drags();
    if *tool != Tool::Sculpt {
        return page.path.clear();
    }
    let recipe = bench.document.plan().recipe.clone();
    let brush = &BRUSHES[page.chosen];
    let settings = &mut page.settings[page.chosen];
    if page.path.is_empty() {
        let is_flat = bench.preferences.shows_flat_map && bench.preferences.flat_map_fills;
        let point_m = if is_flat {
            bench.inspection.flat_map.metres_per_point
        } else {
            Some(globe.camera.metres_per_point())
        };
        settings.for_view_km = point_m.map(|metres| round_down(RADIUS_POINTS * metres / 1000.0));
    }
    let step = |event: &Event| match event {
        Event::Text(sign) if !globe.screen.ui_has_keys => {
            i32::from(sign == "]") - i32::from(sign == "[")
        }
        _ => 0,
    };
    let steps: i32 = ctx.input(|input| input.events.iter().map(step).sum());
    if steps != 0 {
        settings.radius_km = Some(brush.radius_km(settings, &recipe) * SIZE_STEP.powi(steps));
        globe.waker.wake();
    }
    for drag in drags {
        match drag {
            ToolDrag::Over(place) => brush.extend(&mut page.path, place, settings, &recipe),
            ToolDrag::Released if page.path.is_empty() => {}
            ToolDrag::Released => {
                let stroke = brush.stroke(std::mem::take(&mut page.path), settings, &recipe);
                match stroke.validate().and(stroke.check_fits(&recipe)) {
                    Ok(()) => bench.document.apply(Edit::AddStroke(stroke)),
                    Err(error) => bench.notices.fail("That makes no stroke", error),
                }
            }
        }
    }
}

pub fn page(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    let page = &mut bench.sculpt_page;
    let units = bench.preferences.units;
    let in_hand = (bench.inspection.tool == Tool::Sculpt).then_some(page.chosen);
    ui.add_space(4.0);
    if let Some(clicked) = brushes::palette(ui, in_hand) {
        bench.inspection.put_away();
        page.chosen = clicked;
        if in_hand != Some(clicked) {
            bench.inspection.tool = Tool::Sculpt;
        }
    }
    match in_hand {
        Some(index) => {
            BRUSHES[index].dials(
                ui,
                &mut page.settings[index],
                &bench.document.plan().recipe,
                units,
            );
        }
        None => {
            drop(ui.label(theme::aside("Pick a brush, then drag on the globe or the flat map.")))
        }
    }
    rows::heading(ui, "The whole planet");
    sea_level(ui, bench);
    super::import::tracing_rows(ui, bench, globe);
    strokes(ui, bench);
}

/// The world follows when the slider is let go.
fn sea_level(ui: &mut Ui, bench: &mut Workbench) {
    let now_m = bench.document.plan().sea_level_m;
    let limit_m = Sculpting::SEA_LEVEL_LIMIT_M;
    let mut metres = bench.sculpt_page.sliding_m.take().unwrap_or(now_m);
    let level = Number::new(-limit_m..=limit_m, bench.preferences.units.of(Quantity::HeightM), 0);
    level.logarithmic(true).slider(ui, "Sea level", "Floods or drains the same land", &mut metres);
    if ui.input(|input| input.pointer.any_down()) {
        bench.sculpt_page.sliding_m = Some(metres).filter(|&metres| metres != now_m);
    } else if metres != now_m {
        bench.document.apply(Edit::SeaLevel { metres });
    }
}

/// The latest first.
fn strokes(ui: &mut Ui, bench: &mut Workbench) {
    let plan = bench.document.plan().clone();
    bench.sculpt_page.pointed_at = None;
    if !plan.strokes.is_empty() {
        rows::heading(ui, "Strokes");
    }
    widgets::list(ui, plan.strokes.len(), |ui, row| {
        let index = plan.strokes.len() - 1 - row;
        let stroke = &plan.strokes[index];
        let name = format!("{}. {}", index + 1, brushes::name_of(stroke));
        let radius = stroke.radius_km.map(|km| words::length(bench.preferences.units, 1000.0 * km));
        ui.horizontal(|ui| {
            let width = ui.available_width() - theme::ROW_HEIGHT - ui.spacing().item_spacing.x;
            if Button::row(&name, &radius.unwrap_or_default()).width(width).show(ui).hovered() {
                bench.sculpt_page.pointed_at = Some(stroke.clone());
            }
            if Button::symbol(icons::TRASH, &format!("Remove stroke {}", index + 1)).clicked(ui) {
                bench.document.apply(Edit::RemoveStroke(index));
            }
        });
    });
}
