//! Three jobs from start to finish: a novel, a game tonight and a video game.

use image::{GrayImage, Luma};
use terrella_places::Layer;
use terrella_planet::base::units::Quantity;
use terrella_planet::{Detail, LatLon, Units, Water};

use super::user::User;
use crate::viewer::camera::CameraView;
use crate::viewer::ui::widgets::words;

fn look_at(user: &mut User, at: LatLon, altitude_m: f64) {
    user.app().globe.camera.jump_to(CameraView {
        at,
        altitude_m,
        pitch_deg: 0.0,
        heading_deg: 0.0,
    });
    user.settle();
}

fn picture(user: &User, name: &str) -> image::RgbaImage {
    image::open(user.path(name)).unwrap().into_rgba8()
}

#[test]
fn a_novel() {
    let mut user = User::new();
    let is_land = |x: u32, y: u32| !(64..192).contains(&x) && (24..104).contains(&y);
    let mask = GrayImage::from_fn(256, 128, |x, y| Luma([if is_land(x, y) { 255 } else { 0 }]));
    mask.save(user.path("mask.png")).unwrap();
    user.drop_file("mask.png");
    user.wait_to_see("It is a land mask whose darker colour is sea");
    user.click("Make this world");
    user.wait_for_world();
    user.assert_sees("come from the seed. To override this, open the picture again.");
    user.fill("Radius", "1,000");
    user.fill("Axial tilt", "35");
    user.click("Generate");
    user.wait_for_world();
    let world = user.world();
    assert_eq!((world.recipe().radius_km, world.recipe().axial_tilt), (1000.0, 35.0));

    user.clicks(&["Settings", "Imperial", "Settings"]);
    for (name, place) in [("Αθήνα", LatLon::new(40.0, 170.0)), ("東京", LatLon::new(40.0, -170.0))]
    {
        user.mark(name, place);
        let probe = world.probe(&[place], Detail::Regional).unwrap().remove(0);
        assert_ne!(probe.water, Water::Sea);
        for extreme in [f32::min, f32::max] {
            let celsius = probe.temperature_c.into_iter().reduce(extreme).unwrap();
            user.wait_to_see(&words::amount(Units::Imperial, Quantity::TemperatureC, celsius));
        }
        user.assert_sees(probe.climate_name.unwrap());
        user.assert_sees("Climate chart");
    }
    user.clicks(&["Measure", "Places", "Αθήνα", "東京"]);
    // 2 × 1000 km × asin(cos 40° × sin 10°)
    user.assert_sees("166 mi");
    user.wait_to_see("Height profile");

    user.click("Export");
    user.fill("Pixels across", "400");
    user.click("Export .png…");
    user.name_file("world.png");
    let map = picture(&user, "world.png");
    assert_eq!((map.width(), map.get_pixel(0, 0)[3], map.get_pixel(200, 100)[3]), (400, 0, 255));
    look_at(&mut user, LatLon::new(40.0, 180.0), 500e3);
    user.clicks(&["Region", "Export .png…"]);
    user.name_file("page.png");
    let bounds = user.app().bench.preferences.export.area.bounds.unwrap();
    assert!(bounds.west > bounds.east && (bounds.south..bounds.north).contains(&40.0));
    assert_eq!(picture(&user, "page.png").width(), 400);

    user.click("Save");
    user.name_file("novel.terrella");
    let mut reader = User::new();
    std::fs::copy(user.path("novel.terrella"), reader.path("novel.terrella")).unwrap();
    drop(user);
    reader.drop_file("novel.terrella");
    assert_eq!(reader.marker_names(), ["Αθήνα", "東京"]);
    let city = [LatLon::new(40.0, 170.0)];
    assert_eq!(
        reader.world().probe(&city, Detail::Regional).unwrap(),
        world.probe(&city, Detail::Regional).unwrap()
    );
    assert!((reader.app().globe.camera.view().at.lat - 40.0).abs() < 1e-6);
}

#[test]
fn a_game_tonight() {
    let mut user = User::new();
    let roll = |user: &mut User| {
        user.click("Random seed");
        user.app().bench.recipe_page.draft.seed.clone()
    };
    let seeds: Vec<String> = (0..5).map(|_| roll(&mut user)).collect();
    user.click(&format!("Back to {}", seeds[1]));
    assert_eq!(user.app().bench.recipe_page.draft.seed, seeds[1]);
    // The rest needs rivers, which a random seed cannot promise.
    let first_seed = user.world().recipe().seed.clone();
    user.click(&format!("Back to {first_seed}"));
    user.clicks(&["Layers", "Rivers"]);
    assert_eq!(user.app().globe.display.layer, Layer::Rivers);

    let world = user.world();
    let across = (0..2000).map(|step| LatLon::new(f64::from(step) * 0.04 - 40.0, 0.0));
    let probes = world.probe(&across.collect::<Vec<_>>(), Detail::Regional).unwrap();
    let river = probes.iter().max_by(|a, b| a.discharge_m3s.total_cmp(&b.discharge_m3s)).unwrap();
    user.fill("Go to", &format!("{},{}", river.lat, river.lon));
    user.wait_for_world();
    user.wait_to_see("River, ");
    user.click("Add marker");
    user.enter("Ford");

    user.clicks(&["Export", "Region", "Hexes", "Scale bar"]);
    user.fill("Pixels across", "300");
    user.fill("Hex size", "10");
    user.click("Export .png…");
    user.name_file("tonight.png");
    let first = user.app().bench.preferences.export.clone();
    user.click("Save");
    user.name_file("campaign.terrella");

    let mut user = user.next_week();
    user.clicks(&["File", "campaign.terrella"]);
    user.wait_for_world();
    assert_eq!(user.marker_names(), ["Ford"]);
    user.clicks(&["Next to the east", "Export .png…"]);
    user.name_file("next.png");
    let next = user.app().bench.preferences.export.clone();
    let west = first.area.bounds.unwrap();
    let east = next.area.bounds.unwrap();
    assert_eq!((east.west, east.south, east.north), (west.east, west.south, west.north));
    assert!(next.has_hexes && next.has_scale_bar && next.hex_km == 10.0);

    let left = picture(&user, "tonight.png");
    let right = picture(&user, "next.png");
    assert_eq!(left.dimensions(), right.dimensions());
    let step = |a: &image::RgbaImage, x: u32, b: &image::RgbaImage, other_x: u32| -> u32 {
        (0..a.height())
            .map(|y| u32::from(a.get_pixel(x, y)[0].abs_diff(b.get_pixel(other_x, y)[0])))
            .sum()
    };
    let within = step(&left, 298, &left, 299).max(step(&right, 0, &right, 1));
    assert!(step(&left, 299, &right, 0) <= 2 * within + left.height(), "the pages do not join");
}

#[test]
fn a_video_game() {
    let mut user = User::new();
    let recipe = "seed = \"level one\"\ncells = 32\nradius_km = 400\nterrain = \"hills\"\n";
    std::fs::write(user.path("level.toml"), recipe).unwrap();
    user.drop_file("level.toml");
    assert_eq!(*user.world().recipe(), recipe.parse().unwrap());

    user.fill("Go to", "60N 10E");
    user.wait_for_world();
    user.clicks(&["Export", "Heightmap", "RAW", "Usual sizes", "513"]);
    user.fill("Side", "40");
    let area = user.app().bench.preferences.export.area.clone();
    assert_eq!((area.centre, area.square_km), (Some(LatLon::new(60.0, 10.0)), 40.0));
    user.click("Export .raw…");
    user.name_file("coast.raw");
    assert_eq!(std::fs::read(user.path("coast.raw")).unwrap().len(), 513 * 513 * 2);
    for part in ["water", "snow", "rock", "vegetation", ".json"] {
        assert!(
            user.files().iter().any(|name| name.contains(part)),
            "{part} in {:?}",
            user.files()
        );
    }

    user.click("3D globe");
    user.fill("Pixels across", "256");
    user.click("Export .glb…");
    user.name_file("planet.glb");
    assert_eq!(gltf::Gltf::open(user.path("planet.glb")).unwrap().meshes().count(), 1);
}

#[test]
fn a_map_of_one_continent_is_corrected_and_placed_before_anything_is_replaced() {
    let mut user = User::new();
    let before = user.world();
    // An inland sea, in the middle, that is taken for the land.
    let is_sea = |x: u32, y: u32| (70..130).contains(&x) && (50..100).contains(&y);
    let map = GrayImage::from_fn(200, 150, |x, y| Luma([if is_sea(x, y) { 255 } else { 0 }]));
    map.save(user.path("map.png")).unwrap();
    user.drop_file("map.png");
    user.wait_to_see("darker colour is sea");
    user.click("Your picture, as a map");
    user.wait_to_see("lighter colour is sea");
    user.click("Undo the correction");
    user.wait_to_see("darker colour is sea");
    user.click("Redo the correction");
    user.wait_to_see("lighter colour is sea");
    user.click("Part of a world");
    user.fill("Width", "1000");
    user.wait_until("no warning", |user| !user.sees("stretched"));
    assert!(std::sync::Arc::ptr_eq(&before, &user.world()));
    user.wait("the answer", |app| app.bench.importer.is_ready());
    user.click("Make this world");
    user.wait_for_world();
    let world = user.world();
    let step_degrees = (280.0 / world.recipe().radius_km).to_degrees();
    let places = [(35.0, 0.0), (35.0 - step_degrees, 0.0), (-35.0, 180.0)]
        .map(|(lat, lon)| LatLon::new(lat, lon));
    let seas: Vec<bool> = world
        .probe(&places, Detail::World)
        .unwrap()
        .iter()
        .map(|at| at.water == Water::Sea)
        .collect();
    assert_eq!(seas, [true, false, true]);
    user.click("Sculpt");
    user.fill("Your picture", "50");
    assert_eq!(user.app().globe.tracing.as_ref().unwrap().1, 0.5);
    assert!(crate::globe::render::Features::of(&user.app().globe.view_state()).has_overlays());
}

#[test]
fn a_doubt_is_shown_with_another_reading_to_pick() {
    let mut user = User::new();
    let is_land = |x: u32, y: u32| x.abs_diff(100).pow(2) + y.abs_diff(50).pow(2) < 900;
    let map = GrayImage::from_fn(200, 100, |x, y| Luma([if is_land(x, y) { 0 } else { 255 }]));
    map.save(user.path("map.png")).unwrap();
    user.drop_file("map.png");
    user.wait_to_see("Is one of these better?");
    user.click("Other reading 1");
    user.wait_to_see("lighter colour is sea");
    assert!(!user.sees("Unsure"));
}
