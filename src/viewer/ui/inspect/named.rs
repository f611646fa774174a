//! The inspector's part for a place in the gazetteer: its name and facts, and the user's changes to it.

use super::fields::PlaceFields;
use bevy_egui::egui::{Label, Link, Painter, RichText, Sides, Stroke, TextEdit, Ui};
use terrella_places::document::Edit;
use terrella_places::gazetteer::{NamedPlace, PlaceOrigin, PlaceShape};
use terrella_places::lore::RELIC;
use terrella_places::world_state::{Amendment, Claim, PlaceKind};
use terrella_places::{Marker, Probe};
use terrella_planet::base::units::Quantity;
use terrella_planet::{LatLon, Water};

use super::{MeasuredLine, ScreenProjector, Tool, polyline};
use crate::viewer::Globe;
use crate::viewer::camera::CameraView;
use crate::viewer::globe::ToolDrag;
use crate::viewer::ui::Workbench;
use crate::viewer::ui::chrome::Command;
use crate::viewer::ui::widgets::{Button, Number, icons, rows, segments, theme, words};

/// An area needs this many words to imitate, and takes no more than this.
const FEWEST_WORDS: usize = 3;
const MOST_WORDS: usize = 500;

/// Flies to where a place shows well, and switches on what draws it.
pub fn visit(globe: &mut Globe, place: &NamedPlace) {
    let radius_m = globe.camera.pose().radius_m;
    let (at, altitude_m, pitch_deg) = match (&place.shape, place.kind) {
        (PlaceShape::Area(region), _) => {
            (place.position(), (3.2 * region.radians).min(2.3) * radius_m, 0.0)
        }
        (PlaceShape::River(course), _) => {
            (course.points[course.points.len() / 2], 1100.0 * course.length_km, 0.0)
        }
        (_, PlaceKind::Peak | PlaceKind::Pass) => (place.position(), 5000.0, 72.0),
        (_, PlaceKind::Volcano | PlaceKind::Canyon | PlaceKind::Hills) => {
            (place.position(), 9000.0, 64.0)
        }
        (_, PlaceKind::Fjord | PlaceKind::Cape) => (place.position(), 22_000.0, 55.0),
        (_, PlaceKind::Bridge | PlaceKind::Ford | PlaceKind::Ferry) => {
            (place.position(), 2500.0, 40.0)
        }
        (_, PlaceKind::Village) => (place.position(), 0.005 * radius_m, 20.0),
        (_, PlaceKind::Sea) => (place.position(), 0.3 * radius_m, 0.0),
        _ => (place.position(), 130_000.0, 20.0),
    };
    globe.display.towns |= place.kind.is_settlement();
    globe.display.realms |= place.kind == PlaceKind::Realm;
    globe.fly_to(CameraView { at: LatLon::of(at), altitude_m, pitch_deg, heading_deg: 0.0 });
}

fn amendment(bench: &Workbench, place: &NamedPlace) -> Amendment {
    bench.document.amendments().places.get(&*place.id).cloned().unwrap_or_default()
}

/// Returns where it is; `None` if it is gone, or its card was closed.
pub fn heading(
    ui: &mut Ui,
    bench: &mut Workbench,
    globe: &mut Globe,
    opened: NamedPlace,
) -> Option<LatLon> {
    let gazetteer = globe.gazetteer()?;
    let nearby = globe
        .listings
        .nearby()
        .into_iter()
        .flat_map(|items| items.iter())
        .filter_map(|item| item.place.as_ref());
    let village = || nearby.into_iter().find(|place| place.id == opened.id).unwrap_or(&opened);
    let place = gazetteer
        .place(&opened.id)
        .or((opened.kind == PlaceKind::Village
            || opened.id.starts_with(RELIC)
            || globe.display.year.is_some())
        .then(village))?
        .clone();
    let before = amendment(bench, &place);
    let mut after = before.clone();
    let shown = before.name.clone().unwrap_or_else(|| place.name.to_string());
    let mut name = shown.clone();
    let name_field = |ui: &mut Ui| {
        let edit = TextEdit::singleline(&mut name)
            .char_limit(Marker::LONGEST_NAME)
            .font(theme::strong(14.0));
        rows::ready_field(ui, "Name", edit, &mut bench.inspection.inspector.wants_name);
    };
    let buttons = |ui: &mut Ui| {
        [
            Button::symbol(icons::X, "Close the inspector"),
            Button::symbol(icons::DICES, "Another name"),
        ]
        .map(|of| of.clicked(ui))
    };
    let ((), [is_closed, is_rerolled]) = Sides::new().shrink_left().show(ui, name_field, buttons);
    if is_rerolled || name != shown {
        after.name = Some(if is_rerolled { gazetteer.reroll(&place, &shown) } else { name });
    }
    let about =
        [words::capitalised(&place.kind.word()), gazetteer.about(&place, bench.preferences.units)];
    ui.add(Label::new(about.join(", ").trim_end_matches(", ")).wrap());
    let population =
        place.kind.is_settlement().then_some((&mut after.population, place.population));
    PlaceFields { note: &mut after.note, population, is_secret: &mut after.is_secret }.show(ui);
    let is_outlined = place.region().is_some_and(|region| region.outline.is_some());
    let mut is_adopted = false;
    if place.region().is_some() {
        imitation(ui, bench, globe, &place);
    }
    ui.horizontal(|ui| {
        let own = [(Tool::MoveTown, icons::MOVE, "Move"), (Tool::Claim, icons::SPLINE, "Repaint")];
        for (tool, icon, name) in own
            .into_iter()
            .zip([place.kind.is_settlement(), place.kind == PlaceKind::Realm && !is_outlined])
            .filter_map(|(own, has)| has.then_some(own))
        {
            let is_in_hand = bench.inspection.tool == tool;
            if Button::new(name).icon(icon).selected(is_in_hand).clicked(ui) {
                bench.inspection.tool = if is_in_hand { Tool::Inspect } else { tool };
            }
        }
        if !place.is_own() {
            is_adopted =
                Button::new("Adopt").hint("Make it one of your places, just as it is").clicked(ui);
        }
        if (is_outlined || place.origin == PlaceOrigin::Drawn && place.course().is_some())
            && Button::new("Redraw")
                .icon(icons::PEN_LINE)
                .selected(bench.inspection.tool == Tool::Draw)
                .clicked(ui)
        {
            bench.places_page.drawing.redraw(&place);
            bench.inspection.tool = Tool::Draw;
        }
        if Button::new("Delete").icon(icons::TRASH).clicked(ui) {
            after.is_deleted = true;
            bench
                .notices
                .tell(format!("Deleted {shown}. {} brings it back.", Command::Undo.keys(ui.ctx())));
        }
    });
    if bench.inspection.tool == Tool::Claim {
        let brush = &mut bench.inspection.inspector.realm_brush;
        let unit = bench.preferences.units.of(Quantity::DistanceKm);
        segments(
            ui,
            &mut brush.is_wilderness,
            &[(false, "This realm", ""), (true, "Wilderness", "")],
        );
        Number::new(10.0..=1000.0, unit, 0).logarithmic(true).slider(
            ui,
            "Radius",
            "",
            &mut brush.radius_km,
        );
    }
    let is_gone = is_closed || after.is_deleted;
    if after != before || is_adopted {
        if place.kind.is_settlement() && place.is_settled() {
            after.pinned_at.get_or_insert(LatLon::of(place.position()));
        }
        bench.document.amend(Edit::Amend(place.id.to_string(), after));
    }
    (!is_gone).then(|| before.moved_to.unwrap_or(LatLon::of(place.position())))
}

fn imitation(ui: &mut Ui, bench: &mut Workbench, globe: &Globe, area: &NamedPlace) {
    let typed = &mut bench.inspection.inspector.imitated;
    let Some(text) = typed else {
        if Button::new("Name its places like…")
            .hint("Give it some words to imitate")
            .wide()
            .clicked(ui)
        {
            *typed = Some(
                bench
                    .document
                    .amendments()
                    .tongues
                    .get(&*area.id)
                    .map(|words| words.join(", "))
                    .unwrap_or_default(),
            );
        }
        return;
    };
    let edit = TextEdit::multiline(text)
        .desired_rows(3)
        .char_limit(40 * MOST_WORDS)
        .hint_text("Caerwyn, Llanfair, Aberdare, …");
    rows::named(ui.add(rows::field(edit)), "Words to imitate");
    let words = text
        .split(|letter: char| !letter.is_alphabetic() && letter != '\'')
        .filter(|word| word.chars().count() > 1);
    let words: Vec<String> = words.take(MOST_WORDS).map(str::to_owned).collect();
    let rename = ui.add_enabled_ui(words.len() >= FEWEST_WORDS, |ui| {
        Button::new("Rename them").hint("From three words or more").clicked(ui)
    });
    if let Some(gazetteer) = globe.gazetteer().filter(|_| rename.inner) {
        let names = gazetteer.imitations(area, &words);
        bench.notices.tell(format!("Renamed {} places", names.len()));
        bench.document.apply(Edit::Imitate { area: area.id.to_string(), words, names });
        *typed = None;
    }
}

/// Lists the areas that a place lies in. Returns the one that was clicked.
pub fn within<'g>(ui: &mut Ui, globe: &'g Globe, probe: &Probe) -> Option<&'g NamedPlace> {
    let areas = globe
        .gazetteer()?
        .within(LatLon::new(probe.lat, probe.lon).direction(), probe.water == Water::Sea);
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        ui.label(RichText::new(if areas.is_empty() { "" } else { "Lies in" }).color(theme::WEAK));
        for (index, area) in areas.into_iter().enumerate() {
            if index > 0 {
                ui.label(RichText::new("·").color(theme::WEAK));
            }
            let link = ui.add(Link::new(
                RichText::new(words::in_visual_order(&area.name)).color(theme::ACCENT),
            ));
            clicked = link.on_hover_text(area.kind.word()).clicked().then_some(area).or(clicked);
        }
    });
    clicked
}

/// Moves the town in the inspector.
pub fn move_to(bench: &mut Workbench, globe: &Globe, place: LatLon) {
    let Some((town, world)) = bench.inspection.inspector.named().zip(globe.world()) else { return };
    let is_dry = world
        .probe(&[place], terrella_planet::Detail::Regional)
        .is_ok_and(|probes| probes[0].water != Water::Sea);
    let is_near = |shore: &LatLon| {
        shore.direction().distance(place.direction()) < world.grid.spacing_radians()
    };
    let Some(place) = is_dry
        .then_some(place)
        .or_else(|| terrella_places::gazetteer::shore_near(world, place).filter(is_near))
    else {
        return bench.notices.tell("A town needs land to stand on");
    };
    bench.document.apply(Edit::Amend(
        town.id.to_string(),
        Amendment { moved_to: Some(place), ..amendment(bench, town) },
    ));
    bench.inspection.tool = Tool::Inspect;
}

/// Takes the drags while a realm is being repainted.
pub fn follow_claim(bench: &mut Workbench, globe: &mut Globe) {
    let inspector = &mut bench.inspection.inspector;
    let radius_km = bench.document.plan().recipe.radius_km;
    let realm = inspector
        .named()
        .filter(|place| place.kind == PlaceKind::Realm)
        .map(|realm| realm.id.to_string());
    let brush = &mut inspector.realm_brush;
    if bench.inspection.tool != Tool::Claim {
        return brush.path.clear();
    } else if realm.is_none() {
        return bench.inspection.tool = Tool::Inspect;
    }
    for drag in std::mem::take(&mut globe.drags) {
        let is_far = |place: LatLon| {
            brush.path.last().is_none_or(|last| {
                last.direction().distance(place.direction()) * radius_km > 0.3 * brush.radius_km
            })
        };
        match drag {
            ToolDrag::Over(place) if is_far(place) => brush.path.push(place),
            ToolDrag::Released if !brush.path.is_empty() => {
                let realm = realm.clone().filter(|_| !brush.is_wilderness);
                let path = std::mem::take(&mut brush.path);
                bench.document.apply(Edit::Claim(Claim {
                    realm,
                    path,
                    radius_km: brush.radius_km,
                }));
            }
            _ => {}
        }
    }
}

pub fn draw_claim(painter: &Painter, project: ScreenProjector, bench: &Workbench) {
    let brush = &bench.inspection.inspector.realm_brush;
    let stroke = Stroke::new(1.5, theme::ACCENT);
    polyline(
        painter,
        project,
        MeasuredLine::through(brush.path.iter().copied())
            .evenly(200)
            .filter(|_| brush.path.len() > 1),
        stroke,
    );
    if let Some(centre) = bench.inspection.readout.place() {
        crate::viewer::ui::sculpt::ring(
            painter,
            project,
            centre,
            brush.radius_km / bench.document.plan().recipe.radius_km,
        );
    }
}
