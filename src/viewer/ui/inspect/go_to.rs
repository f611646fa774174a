//! The box that flies to typed coordinates, or to a place by its name.

use bevy_egui::egui::{Id, Key, TextEdit, Ui};
use terrella_places::document::Whereabouts;
use terrella_places::gazetteer;
use terrella_places::gazetteer::{Gazetteer, NamedPlace};
use terrella_planet::LatLon;

use crate::viewer::Globe;
use crate::viewer::ui::Workbench;
use crate::viewer::ui::widgets::{icons, rows, theme};

const FAILURE: &str = "There is no such place";

pub fn search_id() -> Id {
    Id::new("go to")
}

pub fn show(ui: &mut Ui, width: f32, bench: &mut Workbench, globe: &mut Globe) {
    let edit = TextEdit::singleline(&mut bench.inspection.search).id(search_id());
    let hint = if width < 200.0 { "12.5N 40W" } else { "Go to 12.5N 40W or a name" };
    let edit = edit.prefix(theme::aside(icons::SEARCH)).hint_text(hint);
    let response = ui.add_sized([width, theme::ROW_HEIGHT], rows::field(edit).desired_width(width));
    rows::named(response.clone(), "Go to");
    let folded = |text: &str| terrella_planet::base::parse::plain(text).to_lowercase();
    let text = folded(&bench.inspection.search);
    let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if !(is_entered || std::mem::take(&mut bench.inspection.is_searching)) || text.is_empty() {
        return;
    }
    let names = bench.document.markers().iter().map(|marker| folded(&marker.name)).enumerate();
    let nearest = names.filter(|(_, name)| name.contains(&text)).min_by_key(|(_, name)| name.len());
    match (bench.inspection.search.parse::<LatLon>(), nearest) {
        (Ok(place), _) => {
            super::visit(globe, place);
            if globe.world().is_some() {
                super::use_tool(bench, globe, place, None, super::detail_in_view(globe));
            }
        }
        (_, Some((index, _))) => super::choose_marker(bench, globe, index),
        (Err(error), None) if text.parse::<Whereabouts>().is_err() => {
            return bench.notices.fail(FAILURE, error);
        }
        (Err(error), None) => {
            let Some(gazetteer) = globe.gazetteer() else {
                return bench.inspection.is_searching = true;
            };
            let is_spelt = |place: &&NamedPlace| folded(&place.name) == text;
            let exact =
                globe.labels.places().find(is_spelt).or(gazetteer.places.iter().find(is_spelt));
            let mut found = exact.or(gazetteer.search(&text).first().copied()).cloned();
            if found.is_none() {
                let villages = &mut bench.inspection.villages;
                villages.ask_of_world(
                    globe,
                    gazetteer::folded(&text),
                    |world, wanted, progress| {
                        Gazetteer::of(world).villages_called(|name| name == wanted, progress)
                    },
                );
                if villages.is_busy() {
                    return bench.inspection.is_searching = true;
                }
                found = villages.answer().and_then(|villages| villages.first().cloned());
            }
            match found {
                Some(place) => super::choose_place(bench, globe, &place),
                None => return bench.notices.fail(FAILURE, error),
            }
        }
    }
    bench.notices.withdraw(FAILURE);
    bench.inspection.search.clear();
}
