//! The inspector's parts for a town's plan, and for one building of it.

use std::sync::Arc;

use bevy_egui::egui::{TextEdit, Ui};
use terrella_maps::Style;
use terrella_places::document::Edit;
use terrella_places::gazetteer::Gazetteer;
use terrella_places::town::TownPlan;
use terrella_places::world_state::{PlaceKind, PlanChoices};
use terrella_places::{Layer, Marker, WorldState};
use terrella_planet::LatLon;

use crate::viewer::Globe;
use crate::viewer::camera::CameraView;
use crate::viewer::ui::Workbench;
use crate::viewer::ui::chrome::SidebarPage;
use crate::viewer::ui::widgets::{Button, icons, rows, theme, words};

/// A click within this distance of a building's middle is on it.
const CLICK_M: f64 = 4.0;

fn choices(bench: &Workbench, plan: &TownPlan) -> PlanChoices {
    bench.document.amendments().plans.get(&*plan.id).cloned().unwrap_or_default()
}

/// For the town, castle, tower or ruin at a place.
pub fn plan_rows(
    ui: &mut Ui,
    bench: &mut Workbench,
    globe: &mut Globe,
    kind: PlaceKind,
    at: LatLon,
) {
    let asked = &mut bench.inspection.inspector.plan;
    asked.ask_of_world(globe, at, |world: &WorldState, at, _: &_| {
        let gazetteer = Gazetteer::of(world);
        gazetteer.planned_at(at).map(|place| gazetteer.town_plan(&place))
    });
    let is_here = |plan: &&Arc<TownPlan>| plan.frame.flat(at.direction()).length() < plan.reach_m;
    let Some(plan) = asked.answer().filter(is_here).cloned() else {
        asked.is_busy().then(|| ui.label(theme::aside("Planning it…")));
        return;
    };
    let before = choices(bench, &plan);
    let mut after = before.clone();
    ui.horizontal(|ui| {
        if Button::new("Town plan")
            .icon(icons::MAP)
            .hint("Its page, to print or export")
            .clicked(ui)
        {
            open_page(bench, globe, &plan);
        }
        if Button::new("Fly there").clicked(ui) {
            let altitude_m = 1.3 * plan.built_reach_m;
            globe.camera.fly_to(CameraView { at, altitude_m, pitch_deg: 55.0, heading_deg: 0.0 });
        }
        after.reroll = after.reroll.wrapping_add(
            Button::symbol(icons::DICES, "Other streets").filled().clicked(ui).into(),
        );
    });
    if kind.is_settlement() {
        let has = [plan.has_walls, plan.has_castle, !plan.quays.is_empty()];
        let wanted = [&mut after.has_walls, &mut after.has_castle, &mut after.has_harbour];
        rows::section(ui, "Plan", false, |ui| {
            for ((name, wanted), has) in
                ["Walls", "Castle", "Harbour"].into_iter().zip(wanted).zip(has)
            {
                let mut is_on = wanted.unwrap_or(has);
                if rows::switch(ui, name, "If there is a place for it", &mut is_on) {
                    *wanted = Some(is_on);
                }
            }
            ui.label(theme::aside("Click any building to name it"));
        });
    }
    if after != before {
        bench.document.apply(Edit::PlanTown(plan.id.to_string(), after));
    }
}

fn open_page(bench: &mut Workbench, globe: &mut Globe, plan: &TownPlan) {
    bench.exporter.open_page = None;
    let form = &mut bench.preferences.export;
    form.frame_town(plan);
    if form.style == Style::Natural {
        form.style = Style::Parchment;
    }
    let display = &mut globe.display;
    (display.layer, display.towns, display.roads) = (Layer::Relief, true, true);
    bench.preferences.page = Some(SidebarPage::Export);
    (bench.preferences.shows_flat_map, bench.preferences.flat_map_fills) = (true, true);
    bench.inspection.flat_map.show_page(true);
    bench.inspection.put_away();
}

/// If one stands at a place.
pub fn building_rows(ui: &mut Ui, bench: &mut Workbench, globe: &Globe, at: LatLon) {
    let find = |plan: &'_ Arc<TownPlan>| {
        Some((plan.clone(), plan.building_at(plan.frame.flat(at.direction()), CLICK_M)?))
    };
    let Some((plan, index)) = globe.town_plans().iter().find_map(find) else { return };
    let building = &plan.buildings[index];
    ui.label(format!(
        "{} in {}",
        words::capitalised(building.purpose.into()),
        words::in_visual_order(&plan.name)
    ));
    let mut choices = choices(bench, &plan);
    let note = plan.note_in(&mut choices, index);
    let before = note.clone();
    if before.is_secret && globe.display.for_players {
        return;
    }
    let name = TextEdit::singleline(&mut note.name)
        .char_limit(Marker::LONGEST_NAME)
        .hint_text(building.name.as_deref().unwrap_or("Name"));
    rows::named(ui.add(rows::field(name)), "The building's name");
    super::fields::PlaceFields {
        note: &mut note.note,
        population: None,
        is_secret: &mut note.is_secret,
    }
    .show(ui);
    if *note != before {
        bench.document.amend(Edit::PlanTown(plan.id.to_string(), choices));
    }
}
