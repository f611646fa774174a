//! Changing a saved world from the command line.

use serde_json::{Value, json};

use crate::program::{Folder, RECIPE};

fn feature(properties: Value, shape: &str, coordinates: Value) -> Value {
    let geometry = json!({ "type": shape, "coordinates": coordinates });
    json!({ "type": "Feature", "properties": properties, "geometry": geometry })
}

fn range() -> Value {
    let properties = json!({ "tool": "range", "radius_km": 60, "name": "The Wall" });
    feature(properties, "LineString", json!([[170, 0.1], [-160.123_456_789, 20]]))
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
    assert_eq!(folder.run_json("info w.terrella --warmth 2 --json")["recipe_reproduces"], true);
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
        (point(json!({ "tool": "land", "radius_km": -5 })), "radius_km must be 1 or more"),
        (point(json!({ "tool": "land", "radius_km": 900 })), "on this planet, radius_km"),
        (point(json!({ "tool": "range", "height_m": "tall" })), "height_m must be a number"),
        (point(json!({ "tool": "wetter", "amount": 0 })), "amount must be from 0.02"),
        (point(json!({ "tool": "smooth", "height_m": 5 })), "smooth takes no height_m"),
        (point(json!({ "tool": "river" })), "a river needs two"),
        (land("Point", json!([10, 120])), "a point is [longitude, latitude]"),
        (land("LineString", json!([[0, 0], [180, 0]])), "two points in a row are on opposite"),
        (land("LineString", json!(vec![[0, 0]; 10_001])), "a stroke has from 1 to 10000"),
        (land("Polygon", json!([ring, ring])), "a Polygon cannot have holes"),
        (feature(json!({ "tool": "range" }), "Polygon", json!([ring])), "range follows a line"),
    ] {
        put_strokes(&folder, &[range(), wrong]);
        let words = "generate w.terrella --strokes s.geojson -o a.terrella";
        folder.refuses(words, 1, &format!("feature 2: {cause}"));
    }
}

#[test]
fn a_change_that_a_save_cannot_take_is_refused_by_name() {
    let folder = Folder::with_world();
    folder.refuses("generate w.terrella --warmth 3 --plates 9 -o a.terrella", 2, "--plates would");
    folder.refuses("generate w.terrella --undo 1 -o a.terrella", 2, "cannot undo 1");
    folder.refuses("generate w.terrella --sea-level-m 1e9 -o a.terrella", 2, "sea_level_m");
}
