//! The controls that change what is shown, and how the panels behave at any size.

use std::sync::atomic::Ordering;

use bevy_egui::egui::{Key, Modifiers, Rect, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use terrella_maps::map::Legend;
use terrella_places::Layer;
use terrella_planet::base::units::Quantity;
use terrella_planet::recipe::SETTINGS;
use terrella_planet::{Choice, Detail, LatLon, TerrainMethod, Units};

use super::user::{App, User};
use crate::viewer::camera::CameraView;
use crate::viewer::ui::recipe;
use crate::viewer::ui::widgets::{rows, to_pos, words};

#[test]
fn every_layer_is_a_click_away_and_has_its_legend() {
    let mut user = User::new();
    user.clicks(&["Layers", "July"]);
    for (layer, name, _) in rows::described(Layer::ALL) {
        user.click(&name);
        assert_eq!(user.app().globe.display.layer, layer);
        Legend::of(layer, Some(6), Units::Metric).inspect(|legend| user.assert_sees(&legend.title));
    }
    user.clicks(&[
        "Temperature",
        "Year",
        "River lines",
        "Settings",
        "Imperial",
        "Debug view",
        "Settings",
    ]);
    user.fill("Smallest river", "5,000");
    for words in ["Temperature, annual mean (°F)", "Rivers from 5,000 ft³/s", "evicted"] {
        user.assert_sees(words);
    }
}

#[test]
fn the_seasons_play_and_stop_on_a_whole_month() {
    let mut user = User::new();
    user.clicks(&["December", "Play the seasons"]);
    user.wait("the new year", |app| app.globe.display.month < 6.0);
    user.click("Pause");
    let display = user.app().globe.display;
    assert!(!display.playing && display.month.fract() == 0.0);
}

#[test]
fn every_setting_has_a_control_and_showing_them_changes_none() {
    let mut user = User::new();
    user.clicks(&["Settings", "Imperial", "Settings"]);
    let mut unseen: Vec<_> = SETTINGS.iter().collect();
    let mut opened: Vec<&str> = Vec::new();
    for &terrain in TerrainMethod::ALL {
        user.app().bench.recipe_page.draft.terrain = terrain;
        let before = user.app().bench.recipe_page.draft.clone();
        user.settle();
        for setting in SETTINGS {
            if !opened.contains(&setting.group) && user.open_section(setting.group) {
                opened.push(setting.group);
            }
        }
        unseen.retain(|setting| {
            !opened.contains(&setting.group) || !user.sees(&recipe::name_of(setting))
        });
        assert_eq!(user.app().bench.recipe_page.draft, before);
    }
    let in_the_import_dialog = [
        "sea_at",
        "land_at",
        "ignore_at",
        "sea_grey",
        "heightmap_projection",
        "heightmap_bounds",
        "heightmap_centre",
        "heightmap_width_km",
    ];
    assert_eq!(unseen.iter().map(|setting| setting.key).collect::<Vec<_>>(), in_the_import_dialog);
}

#[test]
fn a_changed_draft_is_previewed_without_touching_the_globe() {
    let mut user = User::new();
    user.fill("Seed", "another");
    user.wait_to_see("Preview");
    assert_eq!(user.world().recipe().seed, terrella_planet::Recipe::default().seed);
}

#[test]
fn the_readout_agrees_with_probe_and_the_window_then_rests() {
    let mut user = User::new();
    let screen = user.app().globe.screen;
    let middle = screen.min.midpoint(screen.max).round();
    user.window.hover_at(to_pos(middle));
    let place = user.app().globe.place_under(middle).unwrap();
    let probe = user.world().probe(&[place], Detail::Regional).unwrap().remove(0);
    let mean_c = probe.temperature_c.iter().sum::<f32>() / 12.0;
    user.wait_to_see(&words::amount(Units::Metric, Quantity::TemperatureC, mean_c));
    user.assert_sees(&words::climate(&probe).or(words::water(Units::Metric, &probe)).unwrap());

    user.mark("Typing", place);
    user.click("Notes");
    user.window.hover_at(to_pos(middle));
    let calm_frames = std::cell::Cell::new((0, 0));
    user.wait_until("fifty frames that ask for no other", |user| {
        let wakes = user.wakes.load(Ordering::Relaxed);
        let (before, calm) = calm_frames.get();
        let is_calm = wakes == before && !user.window.ctx.has_requested_repaint();
        calm_frames.set((wakes, if is_calm { calm + 1 } else { 0 }));
        calm > 50
    });
}

#[test]
fn the_flat_map_takes_clicks_and_the_compass_turns_north() {
    let mut user = User::new();
    user.click("Flat map");
    user.wait_to_see("The flat map");
    user.clicks(&["The flat map", "Add marker"]);
    let place = user.app().bench.document.markers()[0].place;
    assert!(place.lat.abs() < 1.0 && place.lon.abs() < 1.0, "{place}");

    let camera = &mut user.app().globe.camera;
    camera.jump_to(CameraView { heading_deg: 70.0, ..camera.view() });
    user.click("North up");
    user.wait_for_world();
    assert!(user.app().globe.camera.view().heading_deg.to_radians().cos() > 0.9999);
}

#[test]
fn a_wrong_place_is_explained() {
    let mut user = User::new();
    user.fill("Go to", "95N 10E");
    user.assert_sees("must be from -90 to 90");
}

#[test]
fn the_controls_fit_and_keep_apart_at_full_and_double_scale() {
    let mut user = User::new();
    for size in [vec2(1280.0, 720.0), vec2(640.0, 360.0)] {
        user.resize(size);
        let labels = [
            "File", "Save", "Undo", "Redo", "Sculpt", "Inspect", "Mark", "Go to", "Flat map",
            "Help", "Places", "Generate",
        ];
        let labels = labels.into_iter().chain(["Play the seasons", "December", "Year", "North up"]);
        let mut taken: Vec<Rect> = Vec::new();
        for label in labels {
            let rect = user.control(label).rect().shrink(0.5);
            assert!(user.window.ctx.content_rect().contains_rect(rect), "{label} at {size}");
            assert!(!taken.iter().any(|other| other.intersects(rect)), "{label} at {size}");
            taken.push(rect);
        }
    }
}

#[test]
fn a_tiny_window_breaks_nothing() {
    let mut user = User::new();
    user.mark("Home", LatLon::new(10.0, 20.0));
    user.click("Flat map");
    let before = user.app().bench.recipe_page.draft.clone();
    let keys = [Key::Num1, Key::Num2, Key::F1, Key::F12, Key::Escape];
    for (page, key) in ["World", "Layers", "Places", "Export", "Export"].into_iter().zip(keys) {
        user.click(page);
        user.press(Modifiers::NONE, key);
        for size in [vec2(300.0, 200.0), vec2(40.0, 30.0), vec2(1.0, 1.0), vec2(1280.0, 720.0)] {
            user.resize(size);
        }
        user.press(Modifiers::NONE, Key::Escape);
    }
    assert_eq!(user.marker_names(), ["Home"]);
    assert_eq!(user.app().bench.recipe_page.draft, before);
    assert!(user.app().globe.camera.view().altitude_m.is_finite());
}

#[test]
fn imperial_figures_are_round_and_the_wind_follows_the_months() {
    let mut user = User::new();
    user.clicks(&["Settings", "Imperial", "Settings", "Export", "Hexes"]);
    let App { bench, globe } = user.app();
    let hex_km =
        bench.preferences.export.preview(&globe.display, Units::Imperial).product.page.hex_km;
    assert_eq!(words::length(Units::Imperial, 1000.0 * hex_km.unwrap()), "30 mi");

    assert!(user.app().globe.display.annual);
    user.click_globe(LatLon::new(40.0, 10.0));
    user.wait_to_see("over the year");
    assert!(!user.sees(" in in "));
    user.click("March");
    assert!(user.sees(" in Mar") && !user.sees("over the year"));
}

#[test]
fn the_gallery_makes_the_world_that_is_clicked() {
    let mut user = User::new();
    user.clicks(&["Gallery of seeds", "Show others"]);
    let card = user.window.get_all_by_label_contains("Make ").nth(4).unwrap();
    assert!(card.rect().width() > 250.0);
    let label = card.accesskit_node().label().unwrap();
    user.click(&label);
    user.wait_for_world();
    assert_eq!(format!("Make {}", user.world().recipe().seed), label);
}

#[test]
fn the_free_camera_is_offered_near_the_ground_and_photo_mode_saves_any_size() {
    if crate::globe::render::Adapter::is_lacking() {
        return;
    }
    let mut user = User::new();
    let at = LatLon::new(10.0, 10.0);
    let view = CameraView { at, altitude_m: 5000.0, pitch_deg: 0.0, heading_deg: 0.0 };
    user.app().globe.camera.jump_to(view);
    user.settle();
    user.click("Fly");
    assert!(user.app().globe.view().is_free);
    user.press(Modifiers::NONE, Key::G);
    assert!(!user.app().globe.view().is_free);

    user.app().globe.camera.jump_to(CameraView { altitude_m: 1e7, ..view });
    user.app().globe.display.layer = Layer::Elevation;
    user.press(Modifiers::NONE, Key::P);
    user.fill("Photo width", "50");
    user.fill("Photo height", "70");
    user.click("Save the photo…");
    user.name_file("tall.png");
    user.wait_to_see("Saved tall.png");
    assert_eq!(image::image_dimensions(user.path("tall.png")).unwrap(), (50, 70));
    user.press(Modifiers::NONE, Key::Escape);
    assert!(!user.sees("Photo width"));
}
