//! A place's page in the inspector, and its weather.

use std::sync::Arc;

use bevy_egui::egui::{Color32, Label, Sense, Shape, Stroke, Ui, vec2};
use terrella_places::gazetteer::Gazetteer;
use terrella_places::lore::{PlacePage, WeatherStation, shield_pieces};
use terrella_places::world_state::chronicle::Arms;
use terrella_planet::{Error, LatLon};

use super::{rewriting, text};
use crate::viewer::Globe;
use crate::viewer::ui::Workbench;
use crate::viewer::ui::widgets::{Button, icons, rows, theme, words};

const SHIELD_HALF_WIDTH: f32 = 20.0;
const DAYS_SHOWN: u16 = 5;

pub fn place_page(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe, id: Arc<str>) {
    bench.past.page.ask_of_world(globe, id.clone(), |world, id, _| {
        let gazetteer = Gazetteer::of(world);
        let place = gazetteer.with_id(&id).ok_or(Error::Cancelled)?;
        Ok((id, gazetteer.page(&place)))
    });
    let Some(answer) = bench.past.page.answer.clone().filter(|answer| answer.0 == id) else {
        return;
    };
    let PlacePage { text, facts, events, arms } = &answer.1;
    if bench.past.editing.as_ref() == Some(&id) && !globe.display.for_players {
        return rewriting::show(ui, bench, &id, &answer.1, super::year(globe));
    }
    arms.iter().for_each(|&arms| shield(ui, arms));
    let mut clicked = (!text.0.is_empty()).then(|| text::linked(ui, "", text)).flatten();
    rows::section(ui, "Facts and history", false, |ui| {
        facts
            .iter()
            .for_each(|(name, fact)| clicked = text::linked(ui, name, fact).or(clicked.take()));
        ui.add_space(4.0);
        events.iter().for_each(|event| clicked = text::event(ui, event).or(clicked.take()));
        if !globe.display.for_players
            && Button::new("Rewrite")
                .icon(icons::PEN_LINE)
                .hint("Change, add or delete any of this")
                .clicked(ui)
        {
            bench.past.editing = Some(id.clone());
        }
    });
    clicked.into_iter().for_each(|id| text::follow_link(bench, globe, &id));
}

fn shield(ui: &mut Ui, arms: Arms) {
    let (room, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), 2.5 * SHIELD_HALF_WIDTH), Sense::hover());
    for (outline, tincture) in shield_pieces(arms) {
        let [red, green, blue] = tincture.colour();
        let corners = outline
            .iter()
            .map(|at| room.center() + vec2(at.x as f32, at.y as f32) * SHIELD_HALF_WIDTH);
        ui.painter().add(Shape::convex_polygon(
            corners.collect(),
            Color32::from_rgb(red, green, blue),
            Stroke::NONE,
        ));
    }
}

pub fn weather(ui: &mut Ui, bench: &mut Workbench, globe: &Globe, at: LatLon) {
    rows::section(ui, "Weather", false, |ui| {
        let question = (at, super::year(globe), bench.past.day());
        bench.past.weather.ask_of_world(globe, question, |world, (at, year, day), _| {
            let station = WeatherStation::at(world, at);
            Ok((day..day + DAYS_SHOWN).map(|day| station.on(year, day.into())).collect())
        });
        for day in bench.past.weather.answer().into_iter().flatten() {
            ui.label(theme::aside(day.date()));
            ui.add(Label::new(words::capitalised(&day.words(bench.preferences.units))).wrap());
        }
        ui.label(theme::aside("The Past page sets the date"));
    });
}
