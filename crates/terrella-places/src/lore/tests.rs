use std::sync::LazyLock;

use terrella_planet::LatLon;
use terrella_planet::world::samples::mild_world;

use super::*;
use crate::WorldState;
use crate::document::Edit;
use crate::world_state::chronicle::Ordinary;
use crate::world_state::{Amendment, HistoryEdits, OwnEvent};

fn world() -> &'static WorldState {
    static WORLD: LazyLock<WorldState> = LazyLock::new(|| mild_world().clone().into());
    &WORLD
}

fn edited(world: &WorldState, edit: Edit) -> WorldState {
    world.edited(&mut Vec::new(), vec![edit])
}

fn in_year(year: i32) -> Gazetteer {
    Gazetteer::of(&world().in_year(Some(year)))
}

#[test]
fn no_event_comes_before_its_towns_and_every_text_is_whole() {
    let gazetteer = Gazetteer::of(world());
    let lore = gazetteer.lore();
    assert!(lore.events.iter().map(|event| &event.kind).collect::<HashSet<_>>().len() > 12);
    for event in &lore.events {
        let towns = event
            .places
            .iter()
            .filter_map(|id| lore.chronicle.get(id))
            .filter(|record| record.arms.is_none());
        assert!(
            towns.into_iter().all(|record| record.founded <= event.year)
                && event.year <= lore.present,
            "{event:?}"
        );
    }
    let pages = gazetteer.places.iter().chain(&lore.relics).map(|place| gazetteer.page(place).text);
    for text in
        lore.events.iter().map(|event| event.text.clone()).chain(pages).map(|text| text.to_string())
    {
        assert!(
            !text.contains(['[', ']', '{', '}', '|']) && !text.contains("forgotten.")
                || text.contains("has not forgotten"),
            "{text}"
        );
        assert!(!text.starts_with(char::is_lowercase) && !text.contains("  "), "{text}");
    }
}

#[test]
fn the_past_ends_in_the_present_and_begins_with_other_realms() {
    let now = Gazetteer::of(world());
    let realms = |gazetteer: &Gazetteer| -> Vec<(Arc<str>, u64)> {
        let mut realms: Vec<_> = gazetteer
            .of_kind(PlaceKind::Realm)
            .map(|realm| (realm.id.clone(), realm.area_km2() as u64))
            .collect();
        realms.sort();
        realms
    };
    assert_eq!(realms(&in_year(now.lore().present - 1)), realms(&now));
    let then = in_year(now.lore().present - 450);
    assert!(realms(&then).iter().any(|(id, _)| id.starts_with(RELIC)));
    let towns = |gazetteer: &Gazetteer| {
        gazetteer.places.iter().filter(|place| place.kind.is_settlement()).count()
    };
    assert!((1..towns(&now)).contains(&towns(&then)));
}

#[test]
fn deleting_a_town_changes_only_the_records_near_it_and_a_saved_record_is_kept() {
    let before = Gazetteer::of(world());
    let gone = before.of_kind(PlaceKind::Town).last().unwrap();
    let mut saved = Chronicle::clone(&before.chronicle());
    saved
        .values_mut()
        .for_each(|record| record.sentences.push("As an earlier release told it.".into()));
    let mut world = edited(
        world(),
        Edit::Amend(gone.id.to_string(), Amendment { is_deleted: true, ..Amendment::default() }),
    );
    world.chronicle = saved.clone().into();
    let after = Gazetteer::of(&world).chronicle();
    let changed = after.iter().filter(|&(id, record)| saved[id] != *record).count();
    assert!(
        changed < 8 && !after.values().flat_map(Record::mentions).any(|id| *id == *gone.id),
        "{changed}"
    );
}

#[test]
fn the_author_rewrites_adds_and_deletes_and_a_secret_event_stays_in() {
    let before = Gazetteer::of(world());
    let capital = before.of_kind(PlaceKind::Capital).next().unwrap();
    let (id, page) = (capital.id.to_string(), before.page(capital));
    let event = |text: &str, is_secret| {
        Some(OwnEvent { year: 7, text: text.into(), places: vec![id.clone()], is_secret })
    };
    let edits = HistoryEdits {
        texts: [(id.clone(), "Mine {and} [only] mine".into())].into(),
        facts: [(
            id.clone(),
            [("Faith".into(), String::new()), ("Smell".into(), "Tar".into())].into(),
        )]
        .into(),
        events: [
            (page.events[0].id.clone(), None),
            ("a".into(), event("A comet", false)),
            ("b".into(), event("A murder", true)),
        ]
        .into(),
        is_off: false,
    };
    let world = edited(world(), Edit::Retell(id.clone(), edits.clone()));
    let after = Gazetteer::of(&world.disclosing(&[], false)).page(capital);
    assert_eq!(after.text.to_string(), "Mine {and} [only] mine");
    assert!(
        after.facts.iter().all(|(name, _)| name != "Faith")
            && after.facts.last().unwrap().0 == "Smell"
    );
    assert_eq!(after.events.len(), page.events.len());
    assert!(after.events.iter().all(|event| event.id != "b" && event.id != page.events[0].id));
    let off =
        Gazetteer::of(&edited(&world, Edit::Retell(id, HistoryEdits { is_off: true, ..edits })));
    assert_eq!((off.lore().events.len(), off.page(capital).facts.len()), (2, 1));
}

#[test]
fn arms_keep_the_rule_of_tinctures() {
    for key in 0..500 {
        let arms = arms::of(None, &mut teller::Teller::on(key, ""));
        let under = arms
            .ordinary
            .filter(|(ordinary, _)| matches!(ordinary, Ordinary::Fess | Ordinary::Pale))
            .map_or(arms.field, |(_, tincture)| tincture);
        assert!(
            arms.ordinary.is_none_or(|(_, tincture)| tincture.is_metal() != arms.field.is_metal())
        );
        assert!(
            arms.charge.is_none_or(|(_, tincture)| tincture.is_metal() != under.is_metal()),
            "{}",
            blazon(arms)
        );
        assert!(shield_pieces(arms).iter().all(|(outline, _)| outline.len() > 2));
    }
}

#[test]
fn the_days_add_up_to_the_climate_and_neighbours_share_them() {
    let place = LatLon::of(Gazetteer::of(world()).of_kind(PlaceKind::Capital).next().unwrap().near);
    let days_at = |place| {
        let station = WeatherStation::at(world(), place);
        (1..=30 * DAYS_A_YEAR).map(|day| station.on(0, day)).collect::<Vec<_>>()
    };
    let [here, beside] = [0.0, 0.1].map(|north| days_at(LatLon::new(place.lat + north, place.lon)));
    let climate = &world().probe(&[place], terrella_planet::Detail::Regional).unwrap()[0];
    let mean = |of: fn(&DayWeather) -> f32| here.iter().map(of).sum::<f32>() / here.len() as f32;
    assert!(
        (mean(|day| day.rain_mm) * 365.0 / climate.rainfall_mm.iter().sum::<f32>() - 1.0).abs()
            < 0.12
    );
    assert!(
        (mean(|day| day.high_c.midpoint(day.low_c))
            - climate.temperature_c.iter().sum::<f32>() / 12.0)
            .abs()
            < 0.5
    );
    assert!((mean(|day| day.daylight_h) - 12.0).abs() < 0.1);
    assert!(
        here.iter().zip(&beside).filter(|(a, b)| (a.rain_mm > 1.0) != (b.rain_mm > 1.0)).count()
            < here.len() / 10
    );
    assert_eq!(
        (here[364].date(), here[365].date()),
        ("31 December 0".into(), "1 January 1".into())
    );
}

#[test]
fn over_many_places_the_days_are_neither_wetter_nor_drier_than_the_climate() {
    const YEARS: i64 = 40;
    let places: Vec<LatLon> = (0..120)
        .map(|i| LatLon::new(f64::from(i) - 60.0, f64::from(i * 137 % 360) - 180.0))
        .collect();
    let climates = world().probe(&places, terrella_planet::Detail::Regional).unwrap();
    let climate_mm: f32 = climates.iter().flat_map(|climate| climate.rainfall_mm).sum();
    let fallen_mm = |&place: &LatLon| {
        let station = WeatherStation::at(world(), place);
        (1..=YEARS * DAYS_A_YEAR).map(|day| station.on(0, day).rain_mm).sum::<f32>()
    };
    let share = places.iter().map(fallen_mm).sum::<f32>() / YEARS as f32 / climate_mm;
    assert!((share - 1.0).abs() < 0.025, "{share}");
}
