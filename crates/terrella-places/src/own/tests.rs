use std::sync::LazyLock;

use glam::DVec3;
use terrella_detail::PointSampler;
use terrella_planet::{LatLon, Progress, Recipe, Water, updated};

use super::*;
use crate::document::Edit;
use crate::gazetteer::{Gazetteer, NamedPlace};
use crate::world_state::samples::make;
use crate::world_state::{DrawnShape, PlaceKind};
use crate::{Marker, WorldState};

static WORLD: LazyLock<WorldState> = LazyLock::new(|| {
    make(updated!(Recipe {
        seed: "atlas".into(),
        cells: 128,
        radius_km: 1600.0,
        ..Recipe::default()
    }))
});

/// Deep inside the greatest realm.
fn inland() -> LatLon {
    LatLon::of(Gazetteer::of(&WORLD).of_kind(PlaceKind::Realm).next().unwrap().near)
}

fn off(east_km: f64, north_km: f64) -> LatLon {
    let (east, north) = inland().east_north();
    LatLon::of(inland().direction() + (east * east_km + north * north_km) / WORLD.recipe.radius_km)
}

fn square(half_km: f64) -> DrawnShape {
    DrawnShape::Area(vec![vec![
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
            .map(|[x, y]| off(x * half_km, y * half_km))
            .into(),
    ]])
}

fn point(kind: PlaceKind, name: &str, east_km: f64) -> OwnPlace {
    OwnPlace::new(kind, name, DrawnShape::Point(off(east_km, 0.0)))
}

fn with(places: &[OwnPlace]) -> (WorldState, Vec<Marker>) {
    let mut markers = Vec::new();
    let edits = edits_for(places, &WORLD, &[], &Progress::default()).unwrap();
    (WORLD.edited(&mut markers, edits), markers)
}

fn gazetteer(places: &[OwnPlace], with_secrets: bool) -> Gazetteer {
    let (world, markers) = with(places);
    Gazetteer::of(&world.disclosing(&markers, with_secrets))
}

fn realms_at(gazetteer: &Gazetteer, at: LatLon) -> Vec<String> {
    let within = gazetteer.within(at.direction(), false).into_iter();
    within
        .filter(|area| area.kind == PlaceKind::Realm)
        .map(|realm| realm.name.to_string())
        .collect()
}

fn capitals<'g>(gazetteer: &'g Gazetteer, realm: &str) -> Vec<&'g str> {
    let is_in =
        |town: &&NamedPlace| gazetteer.realm_of(town).is_some_and(|own| *own.name == *realm);
    gazetteer.of_kind(PlaceKind::Capital).filter(is_in).map(|town| &*town.name).collect()
}

fn read(name: &str, bytes: &[u8]) -> terrella_planet::Result<Vec<OwnPlace>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    PlacesFile::read(&folder.path().join(name), None).map(|file| file.places)
}

#[test]
fn a_drawn_realm_holds_just_its_outline_however_small_and_has_one_capital() {
    for half_km in [2.0, 140.0] {
        let places = [
            OwnPlace::new(PlaceKind::Realm, "Mark", square(half_km)),
            point(PlaceKind::Capital, "Seat", 1.0),
            point(PlaceKind::Capital, "Rival", -1.0),
        ];
        let gazetteer = gazetteer(&places, false);
        assert_eq!(realms_at(&gazetteer, off(0.97 * half_km, 0.0)), ["Mark"]);
        assert!(!realms_at(&gazetteer, off(1.03 * half_km, 0.0)).contains(&"Mark".to_owned()));
        assert_eq!(capitals(&gazetteer, "Mark"), ["Seat"]);
        assert!(
            gazetteer
                .of_kind(PlaceKind::Realm)
                .all(|realm| capitals(&gazetteer, &realm.name).len() <= 1)
        );
        let is_deep_inside = |at: &DVec3| {
            at.distance(inland().direction()) * WORLD.recipe.radius_km < 0.95 * half_km
        };
        assert!(!gazetteer.borders().iter().flat_map(|border| &border.points).any(is_deep_inside));
    }
}

#[test]
fn a_realm_spreads_from_a_point() {
    let gazetteer = gazetteer(
        &[point(PlaceKind::Realm, "Mark", 0.0), point(PlaceKind::Capital, "Seat", 0.0)],
        false,
    );
    assert!(gazetteer.named("Mark").unwrap().area_km2() > 3000.0);
    assert_eq!(capitals(&gazetteer, "Mark"), ["Seat"]);
}

#[test]
fn a_snapped_border_lies_more_on_rivers_crests_and_the_sea() {
    let DrawnShape::Area(drawn) = square(150.0) else { unreachable!() };
    let point_sampler = PointSampler::new(&WORLD);
    let level = WORLD.level_at_least(1700.0);
    let share = |ring: &[LatLon]| {
        let points = crate::gazetteer::evenly(ring, 0.002);
        let grounds = points.iter().map(|&at| point_sampler.ground(at, level));
        grounds
            .filter(|of| {
                of.water == Water::Sea || of.river_distance_m < 900.0 || of.cover.exposure > 170
            })
            .count() as f64
            / points.len() as f64
    };
    let [before, after] = [&drawn[0][0], &snapping::snapped(&point_sampler, &drawn[0][0], &[])]
        .map(|ring| share(ring));
    assert!(after > before + 0.15, "{before} {after}");
}

#[test]
fn two_snapped_realms_leave_no_land_between_them() {
    let realm = |name: &str, [west, east]: [f64; 2]| {
        let ring = vec![off(west, -150.0), off(east, -150.0), off(east, 150.0), off(west, 150.0)];
        OwnPlace {
            snaps: true,
            ..OwnPlace::new(PlaceKind::Realm, name, DrawnShape::Area(vec![vec![ring]]))
        }
    };
    let own = gazetteer(&[realm("West", [-200.0, 0.0]), realm("East", [1.0, 200.0])], true);
    for (east_km, north_km) in (-30..30).flat_map(|x| (-12..12).map(move |y| (x, 10 * y))) {
        let at = off(east_km.into(), north_km.into()).direction();
        let holds = |realm: &&NamedPlace| realm.is_own() && realm.region().unwrap().contains(at);
        assert_eq!(own.of_kind(PlaceKind::Realm).filter(holds).count(), 1, "{east_km} {north_km}");
    }
}

#[test]
fn every_built_place_gets_a_road_and_a_secret_changes_no_other_road() {
    let open = [
        point(PlaceKind::Village, "Wick", 0.0),
        point(PlaceKind::Tower, "Watch", 3.0),
        point(PlaceKind::Ruin, "Fell", 60.0),
    ];
    let all = [
        &open[..],
        &[OwnPlace { is_secret: Some(true), ..point(PlaceKind::Castle, "Lair", -45.0) }],
    ]
    .concat();
    let own = gazetteer(&all, true);
    let point_sampler = PointSampler::new(&WORLD);
    for place in &all {
        let at = place.shape.as_ref().unwrap().first().direction();
        let near =
            own.roads().filter(|road| road.points.iter().any(|point| point.distance(at) < 0.01));
        let mut points =
            near.flat_map(|road| road.close(&point_sampler, (at, 1e-3), WORLD.grid.level() + 5));
        assert!(
            points.any(|point| point.distance(at) * WORLD.grid.radius_m() < 50.0),
            "{:?}",
            place.name
        );
    }
    let lines = |gazetteer: Gazetteer| {
        gazetteer.roads().map(|road| road.points.clone()).collect::<Vec<_>>()
    };
    assert!(lines(gazetteer(&all, false)) == lines(gazetteer(&open, false)));
}

#[test]
fn clearing_leaves_only_the_users_people() {
    let places = [
        OwnPlace::new(PlaceKind::Wilderness, "", square(200.0)),
        point(PlaceKind::Town, "Last", 0.0),
    ];
    let cleared = gazetteer(&places, false);
    let listed = cleared.listed(&[], Some((inland(), 180.0)), &Progress::default()).unwrap();
    assert!(
        listed
            .iter()
            .filter(|place| place.kind.is_settlement())
            .map(|town| &*town.name)
            .eq(["Last"])
    );
    assert!(realms_at(&cleared, inland()).is_empty());
    let (world, mut markers) = with(&places[1..]);
    let empty = Gazetteer::of(
        &world.edited(&mut markers, vec![Edit::SetUnpeopled(true)]).disclosing(&markers, false),
    );
    assert_eq!(empty.places.iter().filter(|place| !place.kind.is_geography()).count(), 1);
}

#[test]
fn what_is_written_reads_back_as_the_same_places_and_adds_none() {
    let generated = Gazetteer::of(&WORLD);
    let renamed = |kind: PlaceKind| OwnPlace {
        id: Some(generated.of_kind(kind).next().unwrap().id.to_string()),
        name: Some("Mine".into()),
        ..OwnPlace::default()
    };
    let places = [
        OwnPlace {
            note: Some("Dark".into()),
            label_at: Some(off(1.0, 1.0)),
            ..OwnPlace::new(PlaceKind::Forest, "Mirk", square(5.0))
        },
        OwnPlace::new(
            PlaceKind::River,
            "Ald",
            DrawnShape::Line(vec![off(0.0, 0.0), off(9.0, 4.0)]),
        ),
        OwnPlace { population: Some(77), ..point(PlaceKind::Village, "Wick", 0.0) },
        renamed(PlaceKind::City),
        renamed(PlaceKind::Continent),
    ];
    let (world, markers) = with(&places);
    let features = own_features(&world.disclosing(&markers, true)).into_iter().map(|(shape, properties)| {
        let (kind, coordinates) = shape.geojson();
        serde_json::json!({ "type": "Feature", "properties": properties, "geometry": { "type": kind, "coordinates": coordinates } })
    });
    let file = serde_json::json!({ "type": "FeatureCollection", "features": features.collect::<Vec<_>>() });
    let again = read("own.geojson", file.to_string().as_bytes()).unwrap();
    assert_eq!(again.len(), places.len());
    for (mut found, base) in [(Vec::new(), &*WORLD), (markers.clone(), &world)] {
        let edits = edits_for(&again, base, &found, &Progress::default()).unwrap();
        let read_back = base.edited(&mut found, edits);
        assert_eq!(found, markers);
        assert_eq!(read_back.amendments.places, world.amendments.places);
        assert_eq!(read_back.amendments.drawn.len(), 2);
    }
}

#[test]
fn a_table_is_read_as_spreadsheets_save_it() {
    let clean =
        read("a.csv", "name,lat,lon,kind,population\nCaër Dûn,12.5,-40.25,city,12000\n".as_bytes())
            .unwrap();
    assert_eq!(clean[0].shape, Some(DrawnShape::Point(LatLon::new(12.5, -40.25))));
    let utf16: Vec<u8> = "\u{feff}Name\tLatitude\tLongitude\tType\tPopulation\r\nCaër Dûn\t12.5N\t40.25W\tCity\t12 000\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [&[u8]; 5] = [
        "name,lat,lon,kind,population\nCaër Dûn,12.5,-40.25,city,12000\nTotal,12.5,-40.25,,12000\n".as_bytes(),
        "\u{feff}sep=;\r\nLon;Lat;Name;Kind;Population;\r\n-40,25;12,5;Caër Dûn;city;12.000;\r\n;;;;;\r\n".as_bytes(),
        b"Name,Coordinates,Kind,Population\rCa\xebr D\xfbn,\"12.5, -40.25\",city,\"12,000\"\r",
        &utf16,
        "My towns,,,,\nname , lat , lon , kind , population\n Caër Dûn , 12.5 , −40.25 , city , 12000".as_bytes(),
    ];
    for bytes in variants {
        assert_eq!(read("a.csv", bytes).unwrap(), clean);
    }
    let error = |text: &str| read("a.csv", text.as_bytes()).unwrap_err().to_string();
    assert!(error("name,lat,lon\nA,1,2\nB,12,5,40,25\n").contains("row 3: it has more cells"));
    assert!(error("name,lat,lon,kind\nA,1,2,cty\n").contains("did you mean city?"));
    assert!(error("A,1,2\n").contains("must name the columns"));
}
