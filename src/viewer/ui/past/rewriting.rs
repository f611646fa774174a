//! A place's page as fields, in which the author changes, adds or deletes anything.

use bevy_egui::egui::{DragValue, TextEdit, Ui};
use terrella_places::document::Edit;
use terrella_places::lore::PlacePage;
use terrella_places::world_state::chronicle::YEARS;
use terrella_places::world_state::{HistoryEdits, OwnEvent};
use terrella_planet::updated;

use crate::viewer::ui::Workbench;
use crate::viewer::ui::widgets::{Button, icons, rows};

const LONGEST_FACT_NAME: usize = 40;

/// Returns the text if it was changed.
fn field(ui: &mut Ui, name: &str, mut text: String) -> Option<String> {
    let response = ui.push_id(name, |ui| {
        ui.add(rows::field(TextEdit::multiline(&mut text).desired_rows(1).hint_text(name)))
    });
    rows::named(response.inner, name).changed().then_some(text)
}

/// The page lags behind the document, so whatever the author has typed is shown from the document.
pub fn show(ui: &mut Ui, bench: &mut Workbench, id: &str, page: &PlacePage, year: i32) {
    let before = bench.document.amendments().history.clone();
    let mut edits = before.clone();
    let text = edits.texts.get(id).cloned().unwrap_or_else(|| page.text.to_string());
    edits.texts.extend(field(ui, "About it", text).map(|text| (id.to_owned(), text)));
    facts(ui, id, page, &mut edits, &mut bench.past.new_fact);
    events(ui, id, page, &mut edits);
    ui.horizontal(|ui| {
        if Button::new("Add an event").clicked(ui) {
            let key = (1..)
                .map(|number| format!("own-{number}"))
                .find(|key| !edits.events.contains_key(key))
                .unwrap_or_default();
            edits.events.insert(
                key,
                Some(updated!(OwnEvent {
                    year,
                    places: vec![id.to_owned()],
                    ..OwnEvent::default()
                })),
            );
        }
        if Button::new("Done").primary().clicked(ui) {
            bench.past.editing = None;
        }
    });
    if edits != before {
        bench.document.amend(Edit::Retell(id.to_owned(), edits));
    }
}

fn facts(ui: &mut Ui, id: &str, page: &PlacePage, edits: &mut HistoryEdits, new_name: &mut String) {
    let own = edits.facts.get(id).cloned().unwrap_or_default();
    let mut names: Vec<&String> = page.facts.iter().map(|(name, _)| name).collect();
    names.extend(own.keys().filter(|&name| page.facts.iter().all(|(told, _)| told != name)));
    let mut set = |name: &str, text: String| {
        _ = edits.facts.entry(id.to_owned()).or_default().insert(name.to_owned(), text)
    };
    for name in names {
        let told = page.facts.iter().find(|(own, _)| own == name).map(|(_, text)| text.to_string());
        let text = own.get(name).cloned().or(told).unwrap_or_default();
        rows::row(ui, name, "An empty fact is left out", |ui, _| field(ui, name, text))
            .into_iter()
            .for_each(|text| set(name, text));
    }
    ui.horizontal(|ui| {
        if Button::new("Add a fact").clicked(ui) && !new_name.trim().is_empty() {
            set(std::mem::take(new_name).trim(), String::new());
        }
        rows::named(
            ui.add(rows::field(
                TextEdit::singleline(new_name).char_limit(LONGEST_FACT_NAME).hint_text("Its name"),
            )),
            "The new fact's name",
        );
    });
}

fn events(ui: &mut Ui, id: &str, page: &PlacePage, edits: &mut HistoryEdits) {
    let told = page.events.iter().filter(|event| !edits.events.contains_key(&event.id));
    let told = told.map(|event| {
        (
            event.id.clone(),
            updated!(OwnEvent {
                year: event.year,
                text: event.text.to_string(),
                places: event.places.clone(),
                ..OwnEvent::default()
            }),
        )
    });
    let own = edits.events.iter().filter_map(|(key, event)| {
        Some((
            key.clone(),
            event.clone().filter(|event| event.places.iter().any(|place| place == id))?,
        ))
    });
    let mut all: Vec<(String, OwnEvent)> = told.chain(own).collect();
    all.sort_by_key(|(key, event)| (event.year, key.clone()));
    for (key, before) in all {
        let mut event = before.clone();
        let mut is_deleted = false;
        ui.push_id(&key, |ui| {
            ui.horizontal(|ui| {
                rows::named(
                    ui.add(
                        DragValue::new(&mut event.year).range(YEARS).update_while_editing(false),
                    ),
                    "The event's year",
                );
                ui.checkbox(&mut event.is_secret, "Secret");
                is_deleted = Button::symbol(icons::TRASH, "Delete this event").clicked(ui);
            });
            event.text =
                field(ui, "What happened", event.text.clone()).unwrap_or(before.text.clone());
        });
        if is_deleted || event != before {
            edits.events.insert(key, (!is_deleted).then_some(event));
        }
    }
}
