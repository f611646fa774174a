//! The card that tells all about one place, and edits its marker if it has one.

use super::fields::PlaceFields;
use bevy_egui::egui::{Label, RichText, Sides, TextEdit, Ui};
use glam::Vec2;
use terrella_places::document::Edit;
use terrella_places::query::standing_view;
use terrella_places::world_state::PlaceKind;
use terrella_places::{Importance, Marker, MarkerKind, Probe, View};
use terrella_planet::base::parse::{MONTH_NAMES, shortened};
use terrella_planet::base::units::Quantity;
use terrella_planet::{Choice, Detail, LatLon, Units, Water, updated};

use super::state::InspectorSubject;
use super::{Tool, climate_chart, named, town};
use crate::viewer::Globe;
use crate::viewer::ui::chrome::Command;
use crate::viewer::ui::widgets::{Button, Task, icons, rows, segments, theme, words};
use crate::viewer::ui::{Workbench, past};

/// Opens a place that was waited for, and moves the eye once its view is found.
pub fn follow(bench: &mut Workbench, globe: &mut Globe) {
    let inspector = &mut bench.inspection.inspector;
    if let Some(place) =
        inspector.awaited.as_ref().and_then(|id| globe.gazetteer()?.place(id)).cloned()
    {
        inspector.open_named(place, globe);
        inspector.awaited = None;
        inspector.wants_name = true;
    }
    if let Some(Ok(view)) = Task::finish(&mut inspector.standing) {
        let now = globe.view();
        globe.set_view(updated!(View { layer: now.layer, month: now.month, ..view }));
        bench.preferences.shows_flat_map &= !bench.preferences.flat_map_fills;
        bench.inspection.put_away();
    }
}

pub fn card(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    let named = bench
        .inspection
        .inspector
        .named()
        .cloned()
        .map(|place| named::heading(ui, bench, globe, place));
    let inspector = &mut bench.inspection.inspector;
    let (Some(subject), Some(detail)) = (inspector.subject, inspector.detail) else { return };
    let (place, is_closed) = match subject {
        InspectorSubject::Place(place) => {
            (place, rows::title(ui, &format!("{place:.3}"), "Close the inspector"))
        }
        InspectorSubject::Named => match named.flatten() {
            Some(place) => (place, false),
            None => return bench.inspection.put_away(),
        },
        InspectorSubject::Marker(index) => {
            let Some(marker) = bench.document.markers().get(index) else {
                return inspector.subject = None;
            };
            let place = marker.place;
            let (edited, is_closed) = marker_fields(ui, marker, &mut inspector.wants_name);
            if let Some(edited) = edited {
                let is_new_kind = edited.kind != marker.kind;
                bench.inspection.marker_kind =
                    if is_new_kind { edited.kind } else { bench.inspection.marker_kind };
                bench.document.amend(Edit::SetMarker(
                    index,
                    if is_new_kind { super::grounded(edited, globe) } else { edited },
                ));
            }
            (place, is_closed)
        }
    };
    let kind = match subject {
        InspectorSubject::Marker(index) => {
            bench.document.markers().get(index).map(|marker| marker.kind.into())
        }
        _ => inspector.named().map(|place| place.kind),
    };
    let id = match subject {
        InspectorSubject::Marker(index) => {
            bench.document.markers().get(index).map(|marker| marker.id().into())
        }
        _ => inspector.named().map(|place| place.id.clone()),
    };
    id.into_iter().for_each(|id| past::place_page(ui, bench, globe, id));
    match kind {
        Some(kind) if kind.is_built() => town::plan_rows(ui, bench, globe, kind, place),
        Some(_) => {}
        None => town::building_rows(ui, bench, globe, place),
    }
    let inspector = &mut bench.inspection.inspector;
    let read =
        |world: &terrella_places::WorldState, (place, detail), _: &_| world.probe(&[place], detail);
    inspector.probe.ask_of_world(globe, (place, detail), read);
    let units = bench.preferences.units;
    let is_behind = inspector.probe.is_busy();
    let mut chosen = None;
    let is_area = inspector.named().is_some_and(|place| place.region().is_some());
    ui.scope(|ui| match inspector.probe.answer().and_then(|probes| probes.first()) {
        _ if is_area => {}
        Some(probe) => {
            ui.multiply_opacity(if is_behind { 0.4 } else { 1.0 });
            let month = globe.display.nearest_month();
            facts(
                ui,
                probe,
                globe.display.data_month(),
                units,
                !matches!(subject, InspectorSubject::Place(_)),
            );
            chosen = named::within(ui, globe, probe).cloned();
            if let Some(month) = climate_chart::show(ui, probe, month, units) {
                globe.display.month = month as f32;
                globe.display.annual = false;
            }
        }
        None => match inspector.probe.error() {
            Some(error) => rows::error(ui, error),
            None => drop(ui.label(theme::aside("Reading…"))),
        },
    });
    ui.add_space(2.0);
    if !is_area {
        past::weather(ui, bench, globe, place);
        ui.horizontal(|ui| actions(ui, bench, globe, subject, place, detail));
    }
    if Button::new("Stand here")
        .icon(icons::EYE)
        .hint("Put the eye on the ground, facing the view")
        .wide()
        .clicked(ui)
        && let Some(world) = globe.world().cloned()
    {
        bench.inspection.inspector.standing = Some(Task::start(&globe.waker, move |_| {
            Ok(standing_view(&world, place, kind == Some(PlaceKind::Tower)))
        }));
    }
    chosen.into_iter().for_each(|area| bench.inspection.inspector.open_named(area, globe));
    if is_closed {
        bench.inspection.put_away();
    }
}

/// Returns the marker if it was edited, and whether the card was closed. A name from a save that is
/// past the limit is shown cut short, and stays whole unless it is edited.
fn marker_fields(ui: &mut Ui, marker: &Marker, wants_name: &mut bool) -> (Option<Marker>, bool) {
    let shown = shortened(&marker.name, Marker::LONGEST_NAME);
    let mut name = shown.clone();
    let name_field = |ui: &mut Ui| {
        let edit = TextEdit::singleline(&mut name).char_limit(Marker::LONGEST_NAME);
        rows::ready_field(ui, "Name", edit.font(theme::strong(14.0)).hint_text("Name"), wants_name);
    };
    let close = |ui: &mut Ui| Button::symbol(icons::X, "Close the inspector").clicked(ui);
    let ((), is_closed) = Sides::new().shrink_left().show(ui, name_field, close);
    let name = if name == shown { marker.name.clone() } else { name };
    let mut edited = updated!(Marker { name, ..marker.clone() });
    let population = PlaceKind::from(marker.kind)
        .is_settlement()
        .then_some((&mut edited.population, marker.people()));
    PlaceFields { note: &mut edited.note, population, is_secret: &mut edited.is_secret }.show(ui);
    rows::choice(ui, "Kind", "", &mut edited.kind, &rows::described(MarkerKind::ALL));
    segments(ui, &mut edited.importance, &rows::described(Importance::ALL));
    (Some(edited).filter(|edited| edited != marker), is_closed)
}

/// In a month, or else the mean of the year's, as the wind layer shows it.
fn wind(probe: &Probe, month: Option<usize>, units: Units) -> String {
    let of = |m: usize| Vec2::from_angle(probe.wind_from_deg[m].to_radians()) * probe.wind_m_s[m];
    let wind = month.map_or_else(|| (0..12).map(of).sum::<Vec2>() / 12.0, of);
    let speed = words::amount(units, Quantity::SpeedMS, wind.length());
    let when = month.map_or("over the year".to_owned(), |m| format!("in {}", &MONTH_NAMES[m][..3]));
    format!("{speed} from {} {when}", words::bearing(wind.to_angle().to_degrees().into()))
}

fn facts(ui: &mut Ui, probe: &Probe, month: Option<usize>, units: Units, with_position: bool) {
    let amount = |quantity, value: f32| words::amount(units, quantity, value);
    let by_warmth =
        |a: &usize, b: &usize| probe.temperature_c[*a].total_cmp(&probe.temperature_c[*b]);
    let weather = |month: usize| {
        let warmth = amount(Quantity::TemperatureC, probe.temperature_c[month]);
        let rain = amount(Quantity::RainMm, probe.rainfall_mm[month]);
        format!("{}: {warmth}, {rain}", &MONTH_NAMES[month][..3])
    };
    let mean_c = amount(Quantity::TemperatureC, probe.temperature_c.iter().sum::<f32>() / 12.0);
    let lines = [
        ("Position", with_position.then(|| format!("{:.3}", LatLon::new(probe.lat, probe.lon)))),
        ("Height", (probe.water != Water::Sea).then(|| amount(Quantity::HeightM, probe.surface_m))),
        ("Water", words::water(units, probe)),
        ("Climate", words::climate(probe)),
        ("Summer", (0..12).max_by(by_warmth).map(weather)),
        ("Winter", (0..12).min_by(by_warmth).map(weather)),
        (
            "Year",
            Some(format!("{mean_c}, {}", amount(Quantity::RainMm, probe.rainfall_mm.iter().sum()))),
        ),
        ("Wind", Some(wind(probe, month, units))),
        ("Ice", Some(ice(&probe.ice))),
    ];
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.spacing_mut().interact_size.y = 16.0;
        for (name, value) in lines {
            value.into_iter().for_each(|value| rows::fact(ui, name, &value));
        }
    });
}

/// Such as "Snow from Nov to Mar".
fn ice(months: &[&str; 12]) -> String {
    let is_icy = |month: usize| months[month % 12] != "none";
    let Some(kind) = months.iter().find(|&&kind| kind != "none") else { return "None".to_owned() };
    let spell = |first: usize| {
        let last = (first..first + 12).take_while(|&month| is_icy(month)).last().unwrap_or(first);
        match [first, last % 12].map(|month| &MONTH_NAMES[month][..3]) {
            [only, _] if last == first => format!("in {only}"),
            [first, last] => format!("from {first} to {last}"),
        }
    };
    let spells: Vec<String> =
        (0..12).filter(|&m| is_icy(m) && !is_icy(m + 11)).map(spell).collect();
    let when = if spells.is_empty() { "all year".to_owned() } else { spells.join(" and ") };
    format!("{} {when}", words::capitalised(kind))
}

fn actions(
    ui: &mut Ui,
    bench: &mut Workbench,
    globe: &Globe,
    subject: InspectorSubject,
    place: LatLon,
    detail: Detail,
) {
    let pin = match subject {
        InspectorSubject::Marker(index) => Some(index),
        InspectorSubject::Place(_) | InspectorSubject::Named => None,
    };
    if pin.is_none() && Button::new("Add marker").icon(icons::MAP_PIN).clicked(ui) {
        super::add_marker(bench, globe, place, detail);
    }
    if Button::symbol(icons::RULER, "Measure from here").filled().clicked(ui) {
        bench.inspection.put_away();
        bench.inspection.tool = Tool::Measure;
        super::use_tool(bench, globe, place, pin.map(super::Hit::Marker), detail);
    }
    if Button::symbol(icons::COPY, "Copy the coordinates").filled().clicked(ui) {
        ui.ctx().copy_text(format!("{},{}", place.lat, place.lon));
        bench.notices.tell("Copied the coordinates");
    }
    if let Some(index) = pin {
        let is_moving = bench.inspection.tool == Tool::Move(index);
        if Button::symbol(icons::MOVE, "Move the marker").filled().selected(is_moving).clicked(ui) {
            bench.inspection.tool = if is_moving { Tool::Inspect } else { Tool::Move(index) };
        }
        if Button::symbol(icons::TRASH, "Delete the marker").filled().clicked(ui) {
            bench.inspection.put_away();
            bench.document.apply(Edit::RemoveMarker(index));
            let keys = Command::Undo.keys(ui.ctx());
            bench.notices.tell(format!("Deleted the marker. {keys} brings it back."));
        }
    }
    if let Detail::SpacingM(metres) = detail {
        let text = format!("{} grid", words::length(bench.preferences.units, metres));
        let hint =
            format!("Read as finely as the view shows it, like probe --spacing-m {metres:.0}");
        ui.add(Label::new(RichText::new(text).small().color(theme::WEAK)).truncate())
            .on_hover_text(hint);
    }
}

#[cfg(test)]
mod tests {
    use super::ice;

    #[test]
    fn a_spell_of_ice_runs_across_the_new_year() {
        let snow_in = |months: &[usize]| {
            ice(&std::array::from_fn(|month| if months.contains(&month) { "snow" } else { "none" }))
        };
        assert_eq!(snow_in(&[0, 1, 10, 11]), "Snow from Nov to Feb");
        assert_eq!(snow_in(&[0, 6, 7]), "Snow in Jan and from Jul to Aug");
        assert_eq!(snow_in(&[]), "None");
        assert_eq!(ice(&["glacier"; 12]), "Glacier all year");
    }
}
