//! Changing a saved world from the command line.

use serde_json::{Value, json};
use terrella::{Brush, LatLon, Progress, Recipe, Sculpting, Stroke, World};

use crate::program::{Folder, RECIPE, number};

fn feature(properties: Value, shape: &str, coordinates: Value) -> Value {
    let geometry = json!({ "type": shape, "coordinates": coordinates });
    json!({ "type": "Feature", "properties": properties, "geometry": geometry })
}

fn range() -> Value {
    let properties = json!({ "tool": "range", "radius_km": 60, "name": "The Wall" });
    feature(properties, "LineString", json!([[170, 0.1], [199.876_543_211, 20]]))
}

fn put_strokes(folder: &Folder, features: &[Value]) {
    let collection = json!({ "type": "FeatureCollection", "features": features });
    folder.put("s.geojson", collection.to_string());
}

#[test]
fn strokes_that_are_written_back_make_the_same_world_and_can_be_undone() {
    let folder = Folder::with_world();
    let land =
        feature(json!({ "tool": "land" }), "Polygon", json!([[[0, 0], [30, 0], [9, 30], [0, 0]]]));
    let cones = feature(json!({ "tool": "Volcano" }), "MultiPoint", json!([[5, 5], [12, 9]]));
    put_strokes(&folder, &[range(), land, cones]);
    folder
        .run("generate w.terrella --strokes s.geojson --sea-level-m -40 --warmth=-3 -o a.terrella");
    folder.run("export a.terrella --features strokes -o back.geojson");
    let heights = |source: &str| folder.grid(&format!("{source} --layer elevation --width 90"));
    let again = format!("{RECIPE} --warmth=-3 --strokes back.geojson --sea-level-m=-40");
    assert!(
        heights(&again) == heights("a.terrella") && heights("a.terrella") != heights("w.terrella")
    );
    assert!(heights("a.terrella --undo 3 --sea-level-m 0 --warmth 0") == heights("w.terrella"));

    let info = folder.run_json("info a.terrella --json");
    assert!(info["strokes"] == 3 && info["markers"][1]["name"] == "Ash");
    assert_eq!(info["recipe_reproduces"], false);
    assert!(folder.run("info a.terrella").contains("no longer reproduces the world: it has 3"));
    assert_eq!(folder.run_json("info w.terrella --json")["recipe_reproduces"], true);
    assert!(
        folder.run("info w.terrella --warmth 2").contains("another climate shaped its valleys")
    );
}

#[test]
fn a_wrong_stroke_is_refused_with_its_number_and_its_cause() {
    let folder = Folder::with_world();
    let point = |properties: Value| feature(properties, "Point", json!([0, 0]));
    let land =
        |shape: &str, coordinates: Value| feature(json!({ "tool": "land" }), shape, coordinates);
    let ring = json!([[0, 0], [9, 0], [0, 9], [0, 0]]);
    for (wrong, cause) in [
        (point(json!({ "name": "Ash" })), "it has no tool"),
        (point(json!({ "tool": "rnage" })), "tool:"),
        (
            point(json!({ "tool": "land", "radius": 5 })),
            "there is no property \"radius\"; did you mean",
        ),
        (point(json!({ "tool": "land", "radius_km": -5 })), "radius_km must be 0.05 or more"),
        (point(json!({ "tool": "land", "radius_km": 900 })), "on this planet, radius_km"),
        (point(json!({ "tool": "range", "height_m": "tall" })), "height_m must be a number"),
        (point(json!({ "tool": "wetter", "amount": 0 })), "amount must be from 0.02"),
        (point(json!({ "tool": "smooth", "height_m": 5 })), "smooth takes no height_m"),
        (point(json!({ "tool": "river" })), "a river needs two"),
        (land("Point", json!([10, 120])), "a point is [longitude, latitude]"),
        (land("LineString", json!([[0, 0], [3700, 0]])), "it goes more than ten times round"),
        (land("LineString", json!(vec![[0, 0]; 10_001])), "a stroke has from 1 to 10000"),
        (land("Polygon", json!([ring, ring])), "its holes leave nothing"),
        (feature(json!({ "tool": "range" }), "Polygon", json!([ring])), "range follows a line"),
    ] {
        put_strokes(&folder, &[range(), wrong]);
        let words = "generate w.terrella --strokes s.geojson -o a.terrella";
        folder.refuses(words, 1, &format!("feature 2: {cause}"));
    }
}

fn rectangle([west, south, east, north]: [i32; 4]) -> Value {
    json!([[west, south], [east, south], [east, north], [west, north], [west, south]])
}

/// Whether each place is land, once some flags have changed an empty ocean.
fn lands(folder: &Folder, flags: &str, places: &[[i32; 2]]) -> Vec<bool> {
    let places: String = places.iter().map(|[lat, lon]| format!(" --at={lat},{lon}")).collect();
    let probes = folder.run_json(&format!("probe ocean.terrella --detail world {flags}{places}"));
    probes.as_array().unwrap().iter().map(|probe| number(&probe["elevation_m"]) > 0.0).collect()
}

#[test]
fn a_polygon_fills_what_it_does_in_a_gis_and_is_written_back_so() {
    let folder = Folder::empty();
    folder.run("generate --preset empty-ocean --cells 64 -o ocean.terrella");
    let world = [-180, -90, 180, 90];
    for (rings, dry, wet) in [
        (vec![[-60, 30, 60, 50]], [[36, 0], [44, 50]], [[59, 0], [22, 0]]),
        (vec![[-100, -20, 100, 20]], [[0, 0], [0, 90]], [[0, 180], [0, -120]]),
        (vec![[-170, -75, 170, 75]], [[0, 0], [60, 150]], [[0, 180], [88, 0]]),
        (vec![[-40, -35, 40, 35], [-15, -15, 15, 15]], [[25, 0], [0, -28]], [[0, 0], [0, 60]]),
        (vec![[-180, -90, 180, -60]], [[-75, 180], [-90, 0]], [[-45, 180], [80, 0]]),
        (vec![[-180, 0, 180, 90]], [[45, 180], [90, 0]], [[-45, 180], [-15, 0]]),
        (vec![[-180, -15, 180, 15]], [[0, 180], [0, 0]], [[40, 180], [-40, 0]]),
        (vec![world, [-30, -30, 30, 30]], [[0, 180], [80, 0]], [[0, 0], [15, 15]]),
    ] {
        let polygon: Value = rings.iter().copied().map(rectangle).collect();
        put_strokes(
            &folder,
            &[feature(json!({ "tool": "land", "radius_km": 200 }), "Polygon", polygon)],
        );
        folder.run("generate ocean.terrella --strokes s.geojson --force -o a.terrella");
        folder.run("export a.terrella --features strokes -o back.geojson");
        for file in ["s.geojson", "back.geojson"] {
            let found = lands(&folder, &format!("--strokes {file}"), &[dry, wet].concat());
            assert_eq!(found, [true, true, false, false], "{rings:?} in {file}");
        }
    }
}

#[test]
fn a_great_circle_is_written_densely_enough_to_stay_one() {
    let folder = Folder::empty();
    let mut recipe = Recipe::default();
    recipe.cells = 32;
    let progress = Progress::default();
    let mut sculpting = Sculpting::default();
    let ends = vec![LatLon::new(45.0, 135.0), LatLon::new(45.0, -135.0)];
    sculpting.add(Stroke::new(Brush::Range, ends));
    let world = World::generate(&recipe, &progress)
        .unwrap()
        .revised(&recipe, &sculpting, &progress)
        .unwrap();
    world.save(folder.path("a.terrella"), &Default::default(), &progress).unwrap();
    folder.run("export a.terrella --features strokes -o s.geojson");
    let line = folder.json("s.geojson")["features"][0]["geometry"]["coordinates"].clone();
    for pair in line.as_array().unwrap().windows(2) {
        let [lon, lat] = [0, 1].map(|axis| number(&pair[0][axis]).midpoint(number(&pair[1][axis])));
        let on_circle = (2f64.sqrt() * (lon - 180.0).to_radians().cos()).atan().to_degrees();
        assert!((lat - on_circle).abs() < 0.02, "{lat} at {lon}");
    }
}

#[test]
fn a_flag_gives_its_tool_to_the_features_that_have_none() {
    let folder = Folder::empty();
    folder.run("generate --preset empty-ocean --cells 32 -o ocean.terrella");
    let strait = feature(json!({ "tool": "sea" }), "LineString", json!([[0, -40], [0, 40]]));
    put_strokes(
        &folder,
        &[feature(Value::Null, "Polygon", json!([rectangle([-40, -40, 40, 40])])), strait],
    );
    assert_eq!(
        lands(&folder, "--strokes s.geojson --tool land", &[[0, 25], [0, 0]]),
        [true, false]
    );
    folder.refuses("info ocean.terrella --strokes s.geojson", 1, "--tool");
}

#[test]
fn a_change_that_a_save_cannot_take_is_refused_by_name() {
    let folder = Folder::with_world();
    folder.refuses("generate w.terrella --warmth 3 --plates 9 -o a.terrella", 2, "--plates would");
    folder.refuses("generate w.terrella --undo 1 -o a.terrella", 2, "cannot undo 1");
    folder.refuses("generate w.terrella --sea-level-m 1e9 -o a.terrella", 2, "sea_level_m");
}
