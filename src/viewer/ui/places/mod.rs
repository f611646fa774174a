//! The page that lists the sights and the user's own places, and searches them all.

mod drawing;
mod state;

use bevy_egui::egui::{TextEdit, Ui};
use terrella_maps::map::overlay::LabelSubject;
use terrella_places::document::Edit;
use terrella_places::gazetteer::{Gazetteer, NamedPlace, Sight, folded};
use terrella_places::{Marker, MarkerKind};
use terrella_planet::Choice;
use terrella_planet::base::parse::shortened;

use super::files::Purpose;
use super::inspect::{MeasuredLine, Tool};
use super::widgets::{Button, icons, rows, theme, words};
use super::{Workbench, inspect, widgets};
use crate::globe::background::Same;
use crate::viewer::Globe;
pub use drawing::{follow, import};
pub use state::PlacesPage;

const LONGEST_HINT: usize = 600;
/// Fewer would match villages by the thousand.
const FEWEST_VILLAGE_LETTERS: usize = 4;

pub fn page(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    let is_marking = bench.inspection.tool == Tool::Mark;
    let width =
        (ui.available_width() - 2.0 * ui.spacing().item_spacing.x - theme::ROW_HEIGHT) / 2.0;
    ui.horizontal(|ui| {
        for (tool, icon, name, hint) in [
            (Tool::Mark, icons::MAP_PIN, "New marker", "A town, a castle or any other point"),
            (
                Tool::Draw,
                icons::PEN_LINE,
                "Draw a place",
                "A realm, a forest, a river or any other area or line",
            ),
        ] {
            let is_in_hand = bench.inspection.tool == tool;
            if Button::new(name).icon(icon).hint(hint).selected(is_in_hand).width(width).clicked(ui)
            {
                bench.inspection.put_away();
                bench.inspection.tool = if is_in_hand { Tool::Inspect } else { tool };
            }
        }
        if Button::symbol(icons::FILE_UP, "Add places from a GeoJSON or CSV file")
            .filled()
            .clicked(ui)
        {
            bench.files.picker.read(Purpose::Places, &bench.preferences);
        }
    });
    if bench.inspection.tool == Tool::Draw {
        drawing::options(ui, &mut bench.places_page.drawing);
    }
    if is_marking {
        rows::choice(
            ui,
            "New ones are",
            "",
            &mut bench.inspection.marker_kind,
            &rows::described(MarkerKind::ALL),
        );
    }
    let edit =
        TextEdit::singleline(&mut bench.places_page.search).prefix(theme::aside(icons::SEARCH));
    rows::named(
        ui.add(rows::field(edit.hint_text("A name, or a kind such as fjord"))),
        "Search the places",
    );
    let wanted = folded(&bench.places_page.search);
    own_places(ui, bench, globe, &wanted);
    if wanted.is_empty() {
        roads(ui, bench, globe);
        let mut is_peopled = !bench.document.amendments().is_unpeopled;
        if rows::switch(
            ui,
            "Generated people",
            "Off leaves only your towns and realms. To clear one area, draw a wilderness",
            &mut is_peopled,
        ) {
            bench.document.apply(Edit::SetUnpeopled(!is_peopled));
        }
    }
    let chosen = if globe.gazetteer().is_some() { sights(ui, bench, globe, &wanted) } else { None };
    if let Some(place) = chosen.or(matches(ui, &mut bench.places_page, globe, wanted)) {
        inspect::choose_place(bench, globe, &place);
    }
}

/// All that the user has made or changed.
fn own_places(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe, wanted: &str) {
    let markers = bench.document.markers().clone();
    let is_wanted = |name: &str, kind: &str| {
        wanted.is_empty() || folded(name).contains(wanted) || kind == wanted
    };
    let marked: Vec<(usize, &Marker)> = markers
        .iter()
        .enumerate()
        .filter(|(_, marker)| is_wanted(&marker.name, marker.kind.word()))
        .collect();
    let listing = globe.listings.whole().cloned();
    let named = listing.iter().flat_map(|listing| &listing.own);
    let named: Vec<&NamedPlace> =
        named.filter(|place| is_wanted(&place.name, &place.kind.word())).collect();
    if marked.len() + named.len() > 0 {
        rows::heading(ui, "Your places");
    }
    let chosen = bench.inspection.chosen();
    widgets::list(ui, marked.len() + named.len(), |ui, row| {
        let mut is_clicked =
            |name: &str, kind: &str, note: &str, is_secret: bool, subject: LabelSubject| {
                let name = shortened(
                    if name.trim().is_empty() { "Unnamed" } else { name },
                    Marker::LONGEST_NAME,
                );
                let note = shortened(note, LONGEST_HINT);
                Button::row(&name, if is_secret { "secret" } else { kind })
                    .hint(&note)
                    .selected(chosen == Some(subject))
                    .clicked(ui)
            };
        if let Some(&(index, marker)) = marked.get(row) {
            if is_clicked(
                &marker.name,
                marker.kind.word(),
                &marker.note,
                marker.is_secret,
                LabelSubject::Marker(index),
            ) {
                inspect::choose_marker(bench, globe, index);
            }
        } else {
            let place = named[row - marked.len()];
            if is_clicked(
                &place.name,
                &place.kind.word(),
                &place.note,
                place.is_secret,
                LabelSubject::Place(place.id.clone()),
            ) {
                inspect::choose_place(bench, globe, place);
            }
        }
    });
}

fn roads(ui: &mut Ui, bench: &mut Workbench, globe: &Globe) {
    let amendments = bench.document.amendments().clone();
    let radius_m = 1000.0 * bench.document.plan().recipe.radius_km;
    if !amendments.roads.is_empty() {
        rows::heading(ui, "Your roads");
    }
    widgets::list(ui, amendments.roads.len(), |ui, index| {
        let length = words::length(
            bench.preferences.units,
            MeasuredLine::through(amendments.roads[index].path.iter().copied()).radians()
                * radius_m,
        );
        ui.horizontal(|ui| {
            if Button::symbol(icons::TRASH, &format!("Remove road {}", index + 1)).clicked(ui) {
                bench.document.apply(Edit::RemoveRoad(index));
            }
            ui.label(format!("Road {}, {length}", index + 1));
            let is_secret = amendments.roads[index].is_secret;
            let is_implied =
                !is_secret && globe.amendments.roads.get(index).is_some_and(|road| road.is_secret);
            let hint = if is_implied {
                "It ends at a secret marker"
            } else {
                "Left out of exports and pictures"
            };
            if Button::new("Secret").hint(hint).selected(is_secret || is_implied).clicked(ui) {
                bench.document.apply(Edit::SetRoadSecret(index, !is_secret));
            }
        });
    });
}

/// Returns the one that was clicked.
pub(super) fn sights(
    ui: &mut Ui,
    bench: &mut Workbench,
    globe: &Globe,
    wanted: &str,
) -> Option<NamedPlace> {
    let sights = &mut bench.places_page.sights;
    if globe.generator.progress().is_none() {
        sights.ask_of_world(globe, (), |world, (), _| Ok(Gazetteer::of(world).sights()));
    }
    let found: Vec<&Sight> =
        sights.answer()?.iter().filter(|sight| folded(sight.title).contains(wanted)).collect();
    if !found.is_empty() {
        rows::heading(ui, "Sights");
    }
    let mut clicked = None;
    widgets::list(ui, found.len(), |ui, row| {
        let Sight { title, place } = found[row];
        if Button::row(title, &shortened(&place.name, 22)).clicked(ui) {
            clicked = Some(place.clone());
        }
    });
    clicked
}

/// Returns the one that was clicked.
fn matches(
    ui: &mut Ui,
    page: &mut PlacesPage,
    globe: &Globe,
    wanted: String,
) -> Option<NamedPlace> {
    let Some(listing) = globe.listings.whole() else {
        ui.label(theme::aside("Finding the world's places…"));
        return None;
    };
    let question = (Some(wanted).filter(|words| !words.is_empty())?, Same(listing.clone()));
    page.found.take_if(|(asked, _)| *asked != question);
    let search = || {
        (
            question.clone(),
            listing
                .gazetteer
                .search(&question.0)
                .into_iter()
                .filter(|place| !place.is_own())
                .cloned()
                .collect(),
        )
    };
    let is_long = question.0.chars().count() >= FEWEST_VILLAGE_LETTERS;
    if is_long {
        page.villages.ask_of_world(globe, question.0.clone(), |world, words, progress| {
            Gazetteer::of(world).villages_called(|name| name.starts_with(&words), progress)
        });
    }
    let villages = page.villages.answer().filter(|_| is_long && !page.villages.is_busy());
    let listed = &page.found.get_or_insert_with(search).1;
    let found: Vec<&NamedPlace> = listed.iter().chain(villages.into_iter().flatten()).collect();
    let mut clicked = None;
    rows::heading(ui, &format!("{} in the gazetteer", found.len()));
    widgets::list(ui, found.len(), |ui, row| {
        if Button::row(&found[row].name, &found[row].kind.word()).clicked(ui) {
            clicked = Some(found[row].clone());
        }
    });
    clicked
}
