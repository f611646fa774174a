//! The brushes, the sea's level, and other weather on the same land.

use bevy_egui::egui::{Event, vec2};
use terrella_maps::formats::save;
use terrella_places::WorldState;
use terrella_planet::{Brush, Detail, LatLon, Progress, Water};

use super::user::User;

fn heights(world: &WorldState) -> Vec<f32> {
    world.terrain.elevation_m.to_vec()
}

#[test]
fn strokes_are_listed_removed_undone_and_saved() {
    let mut user = User::new();
    let plain = heights(&user.world());
    user.clicks(&["Sculpt", "Range"]);
    user.paint(&[(0.0, 170.0), (10.0, -170.0)]);
    let with_range = heights(&user.world());
    user.click("Drier");
    user.window.event(Event::Text("]".to_owned()));
    user.settle();
    user.paint(&[(40.0, 0.0)]);
    let world = user.world();
    let dry = user.world().sculpting().strokes[1].clone();
    let radius_km = 1.25 * Brush::Wetter.radius_km(world.recipe()).default;
    assert_eq!((dry.amount, dry.radius_km), (Some(0.5), Some(radius_km)));
    user.assert_sees("2. Drier");

    user.click("Remove stroke 1");
    user.wait_for_world();
    assert!(with_range != plain && heights(&user.world()) == plain);
    user.undo();
    user.click("Save");
    user.name_file("w.terrella");
    let (saved, _) = save::load(user.path("w.terrella"), &Progress::default()).unwrap();
    assert!(heights(&saved) == with_range && saved.sculpting() == world.sculpting());
}

#[test]
fn the_flat_map_takes_a_stroke() {
    let mut user = User::new();
    user.clicks(&["Flat map", "Sculpt", "Raise"]);
    user.wait_to_see("The flat map");
    let middle = user.control("The flat map").rect().center();
    user.window.hover_at(middle);
    user.window.drag_at(middle);
    for step in [20.0, 40.0] {
        user.settle();
        user.window.hover_at(middle + vec2(step, 0.0));
    }
    user.settle();
    user.window.drop_at(middle + vec2(40.0, 0.0));
    user.settle();
    user.wait_for_world();
    let places = user.world().sculpting().strokes[0].places.clone();
    assert!(places[0].lon.abs() < 1.0 && places.last().unwrap().lon > 20.0, "{places:?}");
}

#[test]
fn a_rising_sea_names_the_markers_that_it_floods() {
    let mut user = User::new();
    let places: Vec<_> =
        (0..180).map(|step| LatLon::new(10.0, 2.0 * f64::from(step) - 180.0)).collect();
    let probes = user.world().probe(&places, Detail::Regional).unwrap();
    let is_low = |i: &usize| probes[*i].water == Water::Dry && probes[*i].elevation_m < 100.0;
    user.mark("Lowtown", places[(0..180).find(is_low).unwrap()]);
    user.click("Sculpt");
    user.fill("Sea level", "1500");
    user.wait_to_see("Now under water: Lowtown.");
    assert_eq!(user.marker_names(), ["Lowtown"]);
}

#[test]
fn other_weather_is_applied_to_the_same_land() {
    let mut user = User::new();
    user.clicks(&["Sculpt", "Volcano"]);
    user.paint(&[(5.0, 5.0)]);
    let before = user.world();
    user.click("World");
    assert!(!user.app().globe.tool_takes_drags);
    user.fill("Warmth", "-10");
    user.click("Apply");
    user.wait_for_world();
    let after = user.world();
    assert!(heights(&after) == heights(&before) && after.sculpting() == before.sculpting());
    assert!(after.climate.mean_temperature_c[0] < before.climate.mean_temperature_c[0] - 5.0);
}
