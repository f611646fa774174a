//! A user's picture beside the land that was understood in it, to be corrected and placed before
//! anything is replaced.

mod brushes;
mod columns;
mod opening;
mod reading;
mod state;

use std::sync::Arc;

use bevy_egui::egui::{Align, Context, Image, Layout, RichText, Sense, Ui, WidgetInfo, WidgetType};
use terrella_planet::base::units::{Quantity, Unit};
use terrella_planet::{Choice, HeightmapBeyond, HeightmapProjection, LatLon, Recipe, Units};

use super::chrome::SidebarPage;
use super::files::{Intent, Purpose};
use super::widgets::{Button, Number, Task, icons, rows, segments, theme, words};
use super::{Workbench, files, widgets};
use crate::globe::background::Same;
use crate::viewer::Globe;
use crate::viewer::tracing::Tracing;
use brushes::Brushes;
use columns::{COLUMN_GAP, two_columns};
pub use opening::start;
use reading::{ImportQuestion, OpenedPicture, Other, Understood};
pub use state::Importer;

const WIDTH: f32 = 1040.0;
const THUMBNAIL_HEIGHT: f32 = 64.0;
/// What is said under the pictures has this much room at least, so that they stay put under the brush.
const LOWER_HEIGHT: f32 = 184.0;
const USUAL_WIDTH_KM: f64 = 4000.0;
const USUAL_CENTRE: LatLon = LatLon { lat: 35.0, lon: 0.0 };
const TRACING_OPACITY: f32 = 0.6;

pub fn dialog(ctx: &Context, bench: &mut Workbench, globe: &mut Globe) {
    if let Some(path) = bench.importer.chosen.take() {
        let draft = bench.recipe_page.draft.clone();
        let ctx = ctx.clone();
        bench.importer.opening = Some(Task::start(&globe.waker, move |progress| {
            OpenedPicture::new(&ctx, path, draft, progress)
        }));
    }
    match Task::finish(&mut bench.importer.opening) {
        Some(Ok(opened)) => {
            let question = opened.first_question.clone();
            bench.importer.open = Some((Arc::new(opened), question));
        }
        Some(Err(error)) => bench.notices.fail("The picture could not be opened", error),
        None => {}
    }
    let units = bench.preferences.units;
    let Importer { open, brushes, understood, others, .. } = &mut bench.importer;
    let Some((opened, question)) = open else { return };
    let asked_of = opened.clone();
    let asked_in = ctx.clone();
    understood.ask(&globe.waker, question.clone(), move |question| {
        asked_of.understand(&asked_in, &question)
    });
    let outcome = understood.answer.clone();
    let answer = outcome.as_deref().and_then(|outcome| outcome.as_ref().ok());
    let ready = answer.filter(|_| !understood.is_busy());
    let alternatives = ready.map(|ready| ready.alternatives.clone()).unwrap_or_default();
    let wanted = (question.clone(), alternatives);
    if !wanted.1.is_empty() {
        let asked_of = opened.clone();
        let asked_in = ctx.clone();
        others.ask(&globe.waker, wanted.clone(), move |(question, alternatives)| {
            asked_of.others(&asked_in, &question, alternatives)
        });
    }
    let offered =
        others.answer.clone().filter(|_| !others.is_busy() && others.asked == Some(wanted));
    let mut makes_world = false;
    let mut traces = false;
    let title = format!("Import {}", words::file_name(&opened.path));
    let is_dismissed = widgets::dialog(ctx, &title, WIDTH, |ui| {
        brushes.toolbar(ui, question);
        brushes.pictures(ui, opened, answer, question);
        two_columns(ui, |ui, column| {
            ui.set_min_height(LOWER_HEIGHT);
            if column == 1 {
                return place_rows(ui, &mut question.recipe, answer, units);
            }
            rows::heading(ui, "Reading");
            match outcome.as_deref() {
                Some(Ok(answer)) => {
                    let offered = offered.as_deref().map_or(&[][..], Vec::as_slice);
                    reading_rows(ui, answer, offered, question, brushes);
                }
                Some(Err(error)) => rows::error(ui, error),
                None => _ = ui.label("Looking for the sea…"),
            }
        });
        ui.add_space(8.0);
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            ui.add_enabled_ui(ready.is_some(), |ui| {
                makes_world = Button::new("Make this world").primary().clicked(ui);
                let hint =
                    "Lays the picture over the world that you have, to follow with the brushes";
                traces = Button::new("Trace it").hint(hint).clicked(ui);
            });
        });
    });
    let colours = opened.colours.clone();
    if is_dismissed || makes_world || traces {
        bench.importer = Importer::default();
    }
    let Some(Understood { recipe, placement, .. }) = ready.filter(|_| makes_world || traces) else {
        return;
    };
    let tracing = Same(Arc::new(Tracing { placement: *placement, colours }));
    globe.tracing = Some((tracing, if traces { TRACING_OPACITY } else { 0.0 }));
    bench.preferences.page = Some(if traces { SidebarPage::Sculpt } else { SidebarPage::World });
    if makes_world {
        files::request(bench, globe, Intent::Generate(Box::new(recipe.clone())));
    }
}

fn reading_rows(
    ui: &mut Ui,
    answer: &Understood,
    others: &[Other],
    question: &mut ImportQuestion,
    brushes: &mut Brushes,
) {
    if let Some(doubts) = &answer.doubts {
        let choice = if others.is_empty() { "" } else { " Is one of these better?" };
        ui.label(RichText::new(format!("Unsure, since {doubts}.{choice}")).color(theme::ACCENT));
    }
    if !others.is_empty() {
        ui.horizontal(|ui| {
            for (number, other) in (1..).zip(others) {
                if is_picked(ui, other, number) {
                    brushes.remember(question);
                    question.take_up(&other.alternative);
                }
            }
        });
    }
    if let Some(rule) = &answer.rule {
        ui.label(rule);
    }
    if let Some(mut grey) = question.recipe.sea_grey.or(answer.sea_grey) {
        let hint = "The grey up to which a heightmap is sea";
        if Number::new(0.0..=255.0, Unit::plain(""), 0).slider(ui, "Sea level", hint, &mut grey) {
            if question.recipe.sea_grey.is_none() {
                brushes.remember(question);
            }
            question.set_sea_grey(grey);
        }
    }
}

fn is_picked(ui: &mut Ui, other: &Other, number: usize) -> bool {
    let size = other.texture.size_vec2();
    let scale = (THUMBNAIL_HEIGHT / size.y).min(2.5 * THUMBNAIL_HEIGHT / size.x);
    let (rect, response) = ui.allocate_exact_size(size * scale, Sense::click());
    response.widget_info(|| {
        WidgetInfo::labeled(WidgetType::Button, true, format!("Other reading {number}"))
    });
    let is_lit = response.hovered() || response.has_focus();
    ui.painter().rect_filled(
        rect.expand(2.0),
        2.0,
        if is_lit { theme::ACCENT } else { theme::LINE },
    );
    Image::new(&other.texture).paint_at(ui, rect);
    response.on_hover_text("Read it this way").clicked()
}

fn place_rows(ui: &mut Ui, recipe: &mut Recipe, answer: Option<&Understood>, units: Units) {
    rows::heading(ui, "Place");
    let mut is_part = recipe.heightmap_width_km.is_some();
    let ways = [
        (false, "As it is", "Where the file says, or else over the whole world"),
        (true, "Part of a world", "By its centre and its width, with its shape kept true"),
    ];
    if segments(ui, &mut is_part, &ways) {
        (recipe.heightmap_width_km, recipe.heightmap_centre) =
            is_part.then_some((USUAL_WIDTH_KM, USUAL_CENTRE)).unzip();
        recipe.heightmap_bounds = None;
        recipe.heightmap_projection = HeightmapProjection::Auto;
    }
    if !is_part && recipe.heightmap_bounds.is_none() {
        let options = rows::described(HeightmapProjection::ALL);
        let hint = "How a map of the whole world is laid flat";
        rows::choice(ui, "Projection", hint, &mut recipe.heightmap_projection, &options);
    }
    if !is_part && answer.is_some_and(|answer| answer.looks_regional) {
        ui.label(
            RichText::new("This looks like a part of a world, and not the whole of one.")
                .color(theme::ACCENT),
        );
    }
    if let Some(km) = &mut recipe.heightmap_width_km {
        let centre = recipe.heightmap_centre.get_or_insert_default();
        let degrees = Unit::plain("°");
        let width = Number::new(100.0..=3.0 * recipe.radius_km, units.of(Quantity::DistanceKm), 0);
        width.logarithmic(true).slider(
            ui,
            "Width",
            "From the picture's left edge to its right",
            km,
        );
        Number::new(-90.0..=90.0, degrees, 0).slider(
            ui,
            "Latitude",
            "It decides the climate",
            &mut centre.lat,
        );
        Number::new(-180.0..=180.0, degrees, 0).slider(ui, "Longitude", "", &mut centre.lon);
        let options = rows::described(HeightmapBeyond::ALL);
        rows::choice(
            ui,
            "Beyond it",
            "What the rest of the world is",
            &mut recipe.heightmap_beyond,
            &options,
        );
    }
    for remark in answer.iter().flat_map(|answer| &answer.remarks) {
        ui.label(remark);
    }
}

/// The Sculpt page's controls for the picture that is traced.
pub fn tracing_rows(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    if let Some((_, opacity)) = &mut globe.tracing {
        Number::new(0.0..=1.0, Unit::PERCENT, 0).slider(
            ui,
            "Your picture",
            "How strongly it shows over the globe",
            opacity,
        );
        ui.label(theme::aside("A save does not keep this picture."));
    } else if Button::new("Trace a picture…").icon(icons::FOLDER_OPEN).quiet().clicked(ui) {
        bench.files.picker.read(Purpose::Heightmap, &bench.preferences);
    }
}
