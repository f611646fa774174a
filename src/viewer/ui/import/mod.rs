//! A user's picture beside the land that was understood in it, to be corrected and placed before
//! anything is replaced.

mod reading;

use std::path::PathBuf;
use std::sync::Arc;

use bevy_egui::egui::{
    Align, Color32, Context, Image, Layout, Response, Sense, Stroke, Ui, Vec2, WidgetInfo,
    WidgetType,
};
use clap::ValueEnum;
use reading::{Opened, Question, Understood};

use super::Workbench;
use super::chrome::Page;
use super::files::{self, Intent, Purpose};
use super::widgets::{self, Button, Number, Task, icons, rows, segments, to_point, words};
use crate::base::units::{Quantity, Unit};
use crate::viewer::Globe;
use crate::viewer::task::{Following, Same};
use crate::viewer::tracing::Tracing;
use crate::{HeightmapBeyond, HeightmapSea, LatLon, Recipe, Units};

const WIDTH: f32 = 860.0;
const TALLEST_PICTURE: f32 = 290.0;
const USUAL_WIDTH_KM: f64 = 4000.0;
const USUAL_CENTRE: LatLon = LatLon { lat: 35.0, lon: 0.0 };
const TRACING_OPACITY: f32 = 0.6;

#[derive(Default)]
pub struct Importer {
    chosen: Option<PathBuf>,
    opening: Option<Task<Opened>>,
    open: Option<(Arc<Opened>, Question)>,
    understood: Following<Question, Understood>,
}

#[cfg(test)]
impl Importer {
    pub fn is_ready(&self) -> bool {
        self.understood.answer.is_some() && !self.understood.is_busy()
    }
}

/// Has a picture read in the background, and then shown. The World page's own picture keeps its settings.
pub fn start(bench: &mut Workbench, path: PathBuf) {
    bench.importer = Importer { chosen: Some(path), ..Importer::default() };
}

pub fn dialog(ctx: &Context, bench: &mut Workbench, globe: &mut Globe) {
    if let Some(path) = bench.importer.chosen.take() {
        let (draft, ctx) = (bench.recipe_page.draft.clone(), ctx.clone());
        bench.importer.opening = Some(Task::start(&globe.waker, move |progress| {
            Opened::new(&ctx, path, draft, progress)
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
    let (Importer { open, understood, .. }, units) = (&mut bench.importer, bench.preferences.units);
    let Some((opened, question)) = open else { return };
    let (asked_of, asked_in) = (opened.clone(), ctx.clone());
    understood.ask(&globe.waker, question.clone(), move |question| {
        asked_of.understand(&asked_in, &question)
    });
    let (answer, is_behind) = (understood.answer.clone(), understood.is_busy());
    let ready =
        answer.as_ref().and_then(|answer| answer.outcome.as_ref().ok()).filter(|_| !is_behind);
    let (mut makes_world, mut traces) = (false, false);
    let title = format!("Import {}", words::file_name(&opened.path));
    let is_dismissed = widgets::dialog(ctx, &title, WIDTH, |ui| {
        pictures(ui, opened, answer.as_deref(), question);
        match answer.as_ref().map(|answer| (&answer.outcome, &answer.notes)) {
            Some((Err(error), _)) => rows::error(ui, error),
            Some((_, notes)) => _ = ui.label(notes),
            None => _ = ui.label("Looking for the sea…"),
        }
        ui.columns(2, |columns| {
            sea_rows(&mut columns[0], question, answer.as_ref().map_or(0.0, |of| of.sea_grey));
            place_rows(&mut columns[1], &mut question.recipe, units);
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
    let Some((recipe, placement)) = ready.filter(|_| makes_world || traces) else { return };
    let tracing = Same(Arc::new(Tracing { placement: *placement, colours }));
    globe.tracing = Some((tracing, if traces { TRACING_OPACITY } else { 0.0 }));
    bench.preferences.page = Some(if traces { Page::Sculpt } else { Page::World });
    if makes_world {
        files::request(bench, globe, Intent::Generate(Box::new(recipe.clone())));
    }
}

/// A click on either picture says that the sea is there.
fn pictures(ui: &mut Ui, opened: &Opened, answer: Option<&Understood>, question: &mut Question) {
    let room =
        Vec2::new((ui.available_width() - ui.spacing().item_spacing.x) / 2.0, TALLEST_PICTURE);
    let size = opened.texture.size_vec2() * (room / opened.texture.size_vec2()).min_elem();
    let land = answer.and_then(|answer| answer.texture.as_ref());
    ui.columns(2, |columns| {
        let shown = [("Your picture", Some(&opened.texture)), ("The land in it", land)];
        for (ui, (name, texture)) in columns.iter_mut().zip(shown) {
            rows::heading(ui, name);
            let (rect, response): (_, Response) = ui.allocate_exact_size(size, Sense::click());
            response.widget_info(|| {
                WidgetInfo::labeled(WidgetType::Image, true, format!("{name}, as a map"))
            });
            texture.inspect(|&texture| Image::new(texture).paint_at(ui, rect));
            if let Some(click) = response.interact_pointer_pos().filter(|_| response.clicked()) {
                question.seas.push(to_point(((click - rect.min) / size).to_pos2()));
                (question.recipe.sea_grey, question.recipe.height_range) = (None, None);
            }
            for sea in &question.seas {
                let spot = rect.min + size * Vec2::new(sea.x as f32, sea.y as f32);
                ui.painter().circle(
                    spot,
                    4.0,
                    Color32::from_rgb(40, 130, 255),
                    Stroke::new(1.5, Color32::WHITE),
                );
            }
        }
    });
}

fn sea_rows(ui: &mut Ui, Question { recipe, seas }: &mut Question, found_grey: f64) {
    rows::heading(ui, "Sea");
    ui.label("If the sea is wrong, click it in the picture.");
    let mut grey = recipe.sea_grey.unwrap_or(found_grey);
    if Number::new(0.0..=255.0, Unit::plain(""), 0).slider(
        ui,
        "Sea level",
        "The grey up to which a heightmap is sea",
        &mut grey,
    ) {
        (recipe.sea_grey, recipe.height_range, *seas) = (Some(grey), None, Vec::new());
    }
    if (recipe.sea_grey.is_some() || !seas.is_empty())
        && Button::new("Find the sea again").clicked(ui)
    {
        (recipe.sea_grey, recipe.heightmap_sea, *seas) = (None, HeightmapSea::Auto, Vec::new());
    }
}

fn place_rows(ui: &mut Ui, recipe: &mut Recipe, units: Units) {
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
    }
    if let Some(km) = &mut recipe.heightmap_width_km {
        let (centre, degrees) = (recipe.heightmap_centre.get_or_insert_default(), Unit::plain("°"));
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
        let options = rows::described(HeightmapBeyond::value_variants());
        rows::choice(
            ui,
            "Beyond it",
            "What the rest of the world is",
            &mut recipe.heightmap_beyond,
            &options,
        );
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
    } else if Button::new("Trace a picture…").icon(icons::FOLDER_OPEN).quiet().clicked(ui) {
        bench.files.picker.read(Purpose::Heightmap, &bench.preferences);
    }
}
