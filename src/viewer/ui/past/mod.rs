//! The past in the window: a page with the year's slider, and each place's own page in the inspector.

mod place_page;
mod rewriting;
mod state;
mod text;

use bevy_egui::egui::Ui;
use terrella_places::document::Edit;
use terrella_places::gazetteer::Gazetteer;
use terrella_places::lore::{HistoryEvent, present_year};
use terrella_places::world_state::HistoryEdits;
use terrella_planet::base::units::Unit;
use terrella_planet::updated;

use super::Workbench;
use super::widgets::{Button, Number, rows, theme};
use crate::viewer::Globe;
pub use place_page::{place_page, weather};
pub use state::PastState;

const MOST_EVENTS: usize = 30;
/// The list is made again when the view has moved by about this share of the radius.
const VIEW_STEP: f64 = 0.04;
/// It has the events within this share of the radius.
const NEAR: f64 = 0.16;

/// That of the slider.
pub fn year(globe: &Globe) -> i32 {
    globe.display.year.or(globe.world().map(|world| present_year(world))).unwrap_or_default()
}

pub fn page(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    let Some(present) = globe.world().map(|world| present_year(world)) else { return };
    let edits = &bench.document.amendments().history;
    let mut is_on = !edits.is_off;
    if rows::switch(
        ui,
        "History",
        "Goods, peoples, rulers and events. What you wrote stays",
        &mut is_on,
    ) {
        bench.document.apply(Edit::Retell(
            String::new(),
            updated!(HistoryEdits { is_off: !is_on, ..edits.clone() }),
        ));
        globe.display.year = None;
    }
    let mut year = year(globe);
    let around = (globe.camera.target() / VIEW_STEP).round().as_ivec3().to_array();
    bench.past.annals.ask_of_world(globe, (year, around), |world, (year, around), _| {
        let gazetteer = Gazetteer::of(world);
        let centre = glam::IVec3::from(around).as_dvec3().normalize();
        let near: std::collections::HashSet<&str> = gazetteer
            .places
            .iter()
            .filter(|place| place.near.distance(centre) < NEAR)
            .map(|place| &*place.id)
            .collect();
        let is_near = |event: &&HistoryEvent| {
            event.year <= year && event.places.iter().any(|id| near.contains(&**id))
        };
        let lore = gazetteer.lore();
        Ok((
            lore.first_year(),
            lore.events.iter().rev().filter(is_near).take(MOST_EVENTS).cloned().collect(),
        ))
    });
    let annals = bench.past.annals.answer.clone();
    if let Some((first, _)) = annals.as_deref().filter(|(first, _)| is_on && *first < present) {
        if Number::year(f64::from(*first)..=present.into()).slider(
            ui,
            "Year",
            "The borders and towns of that year, here and in exports",
            &mut year,
        ) {
            globe.display.year = Some(year).filter(|&year| year < present);
            globe.display.realms = true;
        }
        if ui
            .add_enabled_ui(globe.display.year.is_some(), |ui| {
                Button::new("Back to the present").wide().clicked(ui)
            })
            .inner
        {
            globe.display.year = None;
        }
    }
    let mut day = bench.past.day();
    if Number::new(1.0..=365.0, Unit::plain(""), 0).slider(
        ui,
        "Day",
        "For the weather of a place or a journey",
        &mut day,
    ) {
        bench.past.day = day - 1;
    }
    rows::heading(ui, "Lately, in this part of the world");
    match annals.as_deref() {
        None => drop(ui.label(theme::aside("Reading the annals…"))),
        Some((_, events)) if events.is_empty() => {
            drop(ui.label(theme::aside("Nothing is recorded.")))
        }
        Some((_, events)) => {
            let clicked =
                events.iter().fold(None, |clicked, event| text::event(ui, event).or(clicked));
            clicked.into_iter().for_each(|id| text::follow_link(bench, globe, &id));
        }
    }
}
