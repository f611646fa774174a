use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use terrella_detail::PointSampler;
use terrella_planet::{Brush, LatLon, Progress, Recipe, Sculpting, Stroke, Water, updated};

use super::*;
use crate::world_state::samples::make;
use crate::world_state::{Amendment, Amendments, Claim, KeptRoad};

fn recipe() -> Recipe {
    updated!(Recipe { seed: "atlas".into(), cells: 128, radius_km: 1600.0, ..Recipe::default() })
}

pub(super) static PLANET: LazyLock<Gazetteer> = LazyLock::new(|| Gazetteer::of(&make(recipe())));

fn names(gazetteer: &Gazetteer) -> Vec<(&str, &str)> {
    gazetteer.places.iter().map(|place| (&*place.id, &*place.name)).collect()
}

pub(super) fn towns(gazetteer: &Gazetteer) -> Vec<&NamedPlace> {
    gazetteer.places.iter().filter(|place| place.kind.is_settlement()).collect()
}

fn amended(change: impl FnOnce(&mut Amendments)) -> Gazetteer {
    let mut amendments = Amendments::default();
    change(&mut amendments);
    Gazetteer::of(&PLANET.world.amended(&Arc::new(amendments)))
}

/// With only the names that a save would keep.
fn reopened(world: &WorldState) -> WorldState {
    let names = serde_json::to_vec(&*register(world)).unwrap();
    let mut sink = terrella_planet::base::stored::LayerSink::default();
    world.store(&mut sink);
    sink.put(crate::world_state::NAMES_LAYER, &names);
    let recipe = world.recipe.clone();
    let source = &mut sink.as_source();
    let planet =
        terrella_planet::Planet::restore(recipe, world.generator_version, world.sculpted(), source);
    WorldState::restored(planet.unwrap(), source).unwrap().amended(&world.amendments)
}

#[test]
fn a_world_has_the_same_fit_names_every_time_and_no_two_ids_alike() {
    assert_eq!(names(&PLANET), names(&Gazetteer::of(&make(recipe()))));
    let ids: HashSet<&str> = PLANET.places.iter().map(|place| &*place.id).collect();
    assert_eq!(ids.len(), PLANET.places.len());
    assert!(PLANET.places.iter().all(|place| place.name.len() > 1 && naming::is_fit(&place.name)));
    for kind in [
        PlaceKind::Ocean,
        PlaceKind::Continent,
        PlaceKind::Range,
        PlaceKind::Peak,
        PlaceKind::River,
        PlaceKind::Realm,
    ] {
        assert!(PLANET.of_kind(kind).next().is_some(), "{kind:?}");
    }
}

#[test]
fn an_obscene_name_is_unfit() {
    assert!(!naming::is_fit("Port Shitam") && naming::is_fit("Port Avalon"));
}

#[test]
fn towns_are_dry_and_peaks_are_summits_on_the_finest_tiles() {
    let world = &PLANET.world;
    let point_sampler = PointSampler::new(&PLANET.world);
    let ground = |at: DVec3| point_sampler.ground(at, world.finest_level());
    for town in towns(&PLANET).into_iter().take(25) {
        assert_eq!(ground(town.settled(&point_sampler).at).water, Water::Dry, "{}", town.name);
    }
    for peak in PLANET.of_kind(PlaceKind::Peak).take(4) {
        let spot = peak.settled(&point_sampler);
        let (east, north) = LatLon::of(spot.at).east_north();
        for way in [east, north, -east, -north] {
            let beside = (spot.at + way * 15.0 / world.grid.radius_m()).normalize();
            assert!(ground(beside).surface_m < spot.height_m + 0.5, "{}", peak.name);
        }
    }
}

#[test]
fn no_town_is_left_on_an_islet_that_the_tiles_drown() {
    let world = &PLANET.world;
    let grid = &PLANET.world.grid;
    let point_sampler = PointSampler::new(world);
    let is_on_islet = |town: &&NamedPlace| {
        let is_sea = |&cell: &usize| world.terrain.elevation_m[cell] <= 0.0;
        grid.neighbours(grid.cell_at(town.near)).filter(is_sea).count() >= 6
    };
    for town in towns(&PLANET).into_iter().filter(is_on_islet) {
        let ground = point_sampler.ground(town.settled(&point_sampler).at, world.finest_level());
        assert_eq!(ground.water, Water::Dry, "{}", town.name);
    }

    let mut terrain = (*world.terrain).clone();
    let town = towns(&PLANET)[0];
    let cell = grid.cell_at(town.near);
    for near in grid.neighbours(cell).flat_map(|near| grid.neighbours(near)) {
        terrain.elevation_m[near] = if near == cell { 20.0 } else { -500.0 };
    }
    let mut sunk = world.clone();
    sunk.planet.terrain = terrain.into();
    assert!(towns::is_habitable(world, cell) && !towns::is_habitable(&sunk, cell));
}

#[test]
fn the_sizes_of_towns_fall_with_their_rank() {
    let mut people: Vec<u64> = towns(&PLANET).iter().map(|town| town.population).collect();
    people.sort_by(|a, b| b.cmp(a));
    let exponent = (people[2] as f64 / people[29] as f64).log10();
    assert!((0.6..1.4).contains(&exponent), "{exponent}");
}

#[test]
fn a_planet_with_no_people_keeps_its_geography() {
    let empty = Gazetteer::of(&make(updated!(Recipe { people: 0.0, ..recipe() })));
    let geography = PLANET.places.iter().filter(|place| place.kind.is_geography());
    assert_eq!(names(&empty), geography.map(|p| (&*p.id, &*p.name)).collect::<Vec<_>>());
    assert!(empty.roads().count() == 0 && empty.villages(towns(&PLANET)[0].near, 0.1).is_empty());
}

#[test]
fn a_village_is_the_same_from_wherever_it_is_asked_for() {
    let centre = towns(&PLANET)[0].near;
    let aside = (centre + 0.05 * centre.any_orthonormal_vector()).normalize();
    let wide = PLANET.villages(aside, 0.2);
    let wide: HashMap<_, _> = wide.iter().map(|v| (&v.id, (&v.name, v.near))).collect();
    let close = PLANET.villages(centre, 0.06);
    assert!(!close.is_empty() && close.iter().all(|v| wide[&v.id] == (&v.name, v.near)));
}

#[test]
fn the_users_changes_outlast_a_save() {
    let [first, second, third] = *towns(&PLANET).first_chunk().unwrap();
    let realm = PLANET.of_kind(PlaceKind::Realm).last().unwrap();
    let changed = amended(|all| {
        let mut change = |of: &NamedPlace, to: Amendment| all.places.insert(of.id.to_string(), to);
        change(first, Amendment { name: Some("Αθήνα".into()), ..Amendment::default() });
        change(second, Amendment { is_deleted: true, ..Amendment::default() });
        change(third, Amendment { moved_to: Some(LatLon::of(second.near)), ..Default::default() });
        let path = vec![LatLon::of(first.near)];
        all.claims.push(Claim { realm: Some(realm.id.to_string()), path, radius_km: 60.0 });
        all.roads.push(KeptRoad {
            path: vec![LatLon::of(first.near), LatLon::of(second.near)],
            is_secret: true,
        });
    });
    let opened = Gazetteer::of(&reopened(&changed.world));
    assert_eq!(names(&opened), names(&changed));
    assert!(opened.named("αθηνα").unwrap().id == first.id && opened.place(&second.id).is_none());
    assert!(opened.place(&third.id).unwrap().position().distance(second.near) < 1e-9);
    assert_eq!(opened.realm_of(first).unwrap().id, realm.id);
    assert!(opened.own_roads.len() == 1 && opened.own_roads[0].is_secret);
}

#[test]
fn names_and_towns_survive_sculpting_unless_their_ground_is_gone() {
    let world = &PLANET.world;
    let drowned = towns(&PLANET)[0];
    let sea = updated!(Stroke {
        radius_km: Some(90.0),
        ..Stroke::new(Brush::Sea, vec![LatLon::of(drowned.near)])
    });
    let sculpting = updated!(Sculpting { strokes: vec![sea], ..Sculpting::default() });
    let after =
        Gazetteer::of(&world.revised(&world.recipe, &sculpting, &Progress::default()).unwrap());
    assert!(after.place(&drowned.id).is_none());
    let far: Vec<&NamedPlace> =
        PLANET.places.iter().filter(|p| p.near.distance(drowned.near) > 0.4).collect();
    let is_kept =
        |place: &NamedPlace| after.place(&place.id).is_some_and(|now| now.name == place.name);
    assert!(far.iter().all(|place| !place.kind.is_settlement() || is_kept(place)));
    assert!(far.iter().filter(|place| is_kept(place)).count() * 100 > far.len() * 95);
    assert_eq!(names(&Gazetteer::of(&reopened(&after.world))), names(&after));
}

#[test]
fn a_region_imitates_its_words() {
    let words = ["Kalevala", "Kajaani", "Joensuu", "Savonlinna", "Oulu"].map(String::from);
    let renamed = PLANET.imitations(PLANET.of_kind(PlaceKind::Realm).next().unwrap(), &words);
    let letters = words.concat().to_lowercase();
    let towns: Vec<_> =
        renamed.iter().filter(|(id, _)| PLANET.place(id).unwrap().kind.is_settlement()).collect();
    let is_alike = |name: &str| {
        name.to_lowercase().split(' ').any(|word| word.chars().all(|c| letters.contains(c)))
    };
    assert!(!towns.is_empty() && towns.iter().all(|(_, name)| is_alike(name)), "{towns:?}");
    let place = &PLANET.places[0];
    assert_ne!(PLANET.reroll(place, &place.name), *place.name);
}

#[test]
fn search_takes_names_and_kinds_and_says_what_a_slip_meant() {
    let town = towns(&PLANET)[0];
    assert_eq!(PLANET.search(&town.name.to_uppercase())[0].id, town.id);
    assert_eq!(PLANET.search("rivers")[0].kind, PlaceKind::River);
    let refusal = PLANET.named(&format!("{}x", town.name)).err().unwrap().to_string();
    assert!(refusal.contains(&format!("did you mean {}", town.name)), "{refusal}");
}

#[test]
fn a_village_is_found_by_its_name_and_has_no_namesake_near() {
    let villages = PLANET.villages(towns(&PLANET)[0].near, 0.35);
    let names: HashSet<&str> = villages.iter().map(|village| &*village.name).collect();
    assert!(villages.len() > 300 && names.len() * 100 >= villages.len() * 99, "{}", names.len());
    for (a, b) in villages.iter().flat_map(|a| villages.iter().map(move |b| (a, b))) {
        assert!(a.id == b.id || a.name != b.name || a.near.distance(b.near) * 1600.0 > 200.0);
    }
    let village = &villages[villages.len() / 2];
    assert_eq!(PLANET.named(&village.id).unwrap().name, village.name);
    let called = PLANET.villages_called(|name| name == folded(&village.name), &Progress::default());
    assert!(called.unwrap().iter().any(|found| found.id == village.id));
    assert!(
        villages.iter().take(5).any(|of| PLANET.named(&of.name).is_ok_and(|it| it.id == of.id))
    );
}

#[test]
fn an_exact_spelling_wins_over_one_that_differs_by_an_accent() {
    let [first, second] = *towns(&PLANET).first_chunk().unwrap();
    let changed = amended(|all| {
        for (town, name) in [(first, "Käämi"), (second, "Kaami")] {
            let change = Amendment { name: Some(name.into()), ..Amendment::default() };
            all.places.insert(town.id.to_string(), change);
        }
    });
    for (name, town) in [("käämi", first), ("Ka\u{308}a\u{308}mi", first), ("KAAMI", second)] {
        assert_eq!(changed.named(name).unwrap().id, town.id, "{name}");
    }
}

#[test]
fn an_invented_word_means_nothing_everyday_rude_or_warlike() {
    for word in ["Koala", "Kilo", "Hamas", "Kurvala", "Merdavik", "Stronzo"] {
        assert!(!(naming::is_foreign(word) && naming::is_fit(word)), "{word}");
    }
    assert!(naming::is_foreign("Kaimura"));
}

#[test]
fn each_place_is_what_its_name_says_on_the_ground_that_it_stands_on() {
    let world = &PLANET.world;
    let point_sampler = PointSampler::new(&PLANET.world);
    let water = |place: &NamedPlace, level: u8| {
        point_sampler.ground(place.settled(&point_sampler).at, level).water
    };
    let regional = world.level_of(terrella_planet::Detail::Regional);
    assert!(PLANET.of_kind(PlaceKind::Island).count() > 3);
    for island in PLANET.of_kind(PlaceKind::Island) {
        assert_eq!(water(island, regional), Water::Dry, "{}", island.name);
    }
    let mut ports = 0;
    for town in towns(&PLANET).into_iter().take(40) {
        assert!((regional..=world.finest_level()).all(|level| !water(town, level).is_still()));
        let at = town.position();
        let realm = PLANET.realm_of(town).and_then(NamedPlace::region);
        assert!(realm.is_none_or(|realm| realm.share_at(at) > 0.5), "{}", town.name);
        assert_eq!(town.is_port(), town.seeks_shore() && siting::is_by_sea(&point_sampler, at));
        ports += usize::from(town.is_port());
    }
    assert!(ports > 5);
}

#[test]
fn a_spot_is_the_same_from_whole_tiles_as_from_small_ones() {
    let again = Gazetteer::of(&make(recipe()));
    let some: Vec<&NamedPlace> = towns(&again).into_iter().take(6).collect();
    let crowd = disc(&again.world.grid, some[0].near, 0.4).into_iter();
    let whole =
        PointSampler::for_places(&again.world, crowd.map(|cell| again.world.grid.direction(cell)));
    for town in some {
        let first = PLANET.place(&town.id).unwrap().settled(&PointSampler::new(&PLANET.world));
        assert_eq!(town.settled(&whole), first);
    }
}

#[test]
fn a_marker_that_is_made_a_port_comes_ashore_from_the_open_sea() {
    let world = &PLANET.world;
    let point_sampler = PointSampler::new(&PLANET.world);
    let port = towns(&PLANET).into_iter().find(|town| town.seeks_shore()).unwrap();
    let is_offing = |&cell: &usize| {
        ways::is_all_around(&world.grid, cell, |near| world.hydrology.network.is_sea(near))
    };
    let offing = disc(&world.grid, port.near, 0.1).into_iter().find(is_offing).unwrap();
    let quay = shore_near(world, LatLon::of(world.grid.direction(offing))).unwrap().direction();
    assert_eq!(point_sampler.ground(quay, world.finest_level()).water, Water::Dry);
    assert!(siting::is_by_sea(&point_sampler, quay));
}
