//! Nothing is lost: not to a new world, a closed window, a failed save or a bad file.

use std::sync::Arc;

use bevy_egui::egui::{Event, Key, Modifiers, OutputCommand};
use terrella_maps::formats::save;
use terrella_places::document::KnownFile;
use terrella_planet::{LatLon, Progress, Recipe, Units};

use super::user::User;
use crate::viewer::ui::files;
use crate::viewer::ui::inspect::Tool;

fn with_a_marker() -> User {
    let mut user = User::new();
    user.mark("Home", LatLon::new(10.0, 20.0));
    user
}

fn with_a_saved_marker() -> User {
    let mut user = with_a_marker();
    user.click("Save");
    user.name_file("w.terrella");
    user
}

fn title(user: &mut User) -> String {
    files::title(&user.app().bench.document)
}

fn saved_names(user: &User, file: &str) -> Vec<String> {
    let (_, annotations) = save::load(user.path(file), &Progress::default()).unwrap();
    annotations.markers.into_iter().map(|marker| marker.name).collect()
}

#[test]
fn the_same_land_keeps_its_markers_its_file_the_tool_and_the_camera() {
    let mut user = with_a_saved_marker();
    user.click("Measure");
    let old = user.world();
    let view = user.app().globe.camera.view();
    user.fill("Land", "50");
    user.click("Generate");
    user.wait_for_world();
    assert!(!Arc::ptr_eq(&old, &user.world()));
    assert_eq!((title(&mut user).as_str(), user.marker_names()), ("w •", vec!["Home"]));
    assert_eq!(user.app().bench.inspection.tool, Tool::Measure);
    assert!(user.app().globe.camera.view().at.direction().distance(view.at.direction()) < 1e-9);
}

#[test]
fn other_land_asks_about_the_markers_even_if_they_are_saved() {
    let mut user = with_a_saved_marker();
    user.fill("Seed", "two");
    user.clicks(&["Generate", "Go back"]);
    assert!(user.app().globe.generator.progress().is_none());
    user.clicks(&["Generate", "Keep markers"]);
    user.wait_for_world();
    assert_eq!((title(&mut user).as_str(), user.marker_names()), ("Seed two •", vec!["Home"]));
    user.fill("Seed", "three");
    user.clicks(&["Generate", "Discard"]);
    assert!(user.marker_names().is_empty());
}

#[test]
fn markers_settings_and_generate_are_all_undone_and_redone() {
    let mut user = with_a_saved_marker();
    let first = user.world();
    user.fill("Seed", "two");
    user.clicks(&["Generate", "Leave them"]);
    user.wait_for_world();
    user.undo();
    assert!(Arc::ptr_eq(&first, &user.world()) && title(&mut user) == "w");
    assert_eq!(user.app().bench.recipe_page.draft.seed, "two");
    user.undo();
    assert_eq!(user.app().bench.recipe_page.draft.seed, first.recipe().seed);
    user.undo();
    assert_eq!(user.marker_names(), ["Place 1"]);
    user.click("Undo");
    assert!(user.marker_names().is_empty());
    (0..4).for_each(|_| user.redo());
    assert_eq!(user.world().recipe().seed, "two");
}

#[test]
fn a_world_that_fails_or_is_cancelled_leaves_the_old_one_with_its_markers() {
    let mut user = with_a_marker();
    let old = user.world();
    std::fs::write(user.path("broken.png"), "not a picture").unwrap();
    user.drop_file("broken.png");
    user.wait_to_see("The picture could not be opened");
    user.click("Dismiss");
    std::fs::write(user.path("broken.toml"), "heightmap = 'broken.png'").unwrap();
    user.drop_file("broken.toml");
    user.wait_to_see("Save your work?");
    user.click("Discard");
    user.wait_to_see("The world could not be made");
    user.clicks(&["Dismiss", "Use no picture", "Large", "Generate", "Cancel"]);
    user.wait_for_world();
    assert!(Arc::ptr_eq(&old, &user.world()) && !user.sees("could not"));
    assert_eq!(user.marker_names(), ["Home"]);
}

#[test]
fn a_file_that_another_program_changed_is_not_replaced_unasked() {
    let mut user = with_a_saved_marker();
    std::fs::write(user.path("w.terrella"), "theirs").unwrap();
    user.press(Modifiers::COMMAND, Key::S);
    user.press(Modifiers::NONE, Key::Enter);
    user.name_file("copy.terrella");
    assert_eq!(std::fs::read(user.path("w.terrella")).unwrap(), b"theirs");

    std::fs::write(user.path("copy.terrella"), "theirs").unwrap();
    user.clicks(&["Save", "Replace it"]);
    user.wait_for_world();
    assert_eq!(saved_names(&user, "copy.terrella"), ["Home"]);
}

#[test]
fn unsaved_work_is_offered_after_a_crash_until_it_is_saved() {
    let mut user = with_a_saved_marker();
    user.mark("Away", LatLon::new(-10.0, 60.0));
    let mut user = user.after_a_crash();
    user.click("Later");
    let mut user = user.after_a_crash();
    user.click("Restore");
    let mut user = user.after_a_crash();
    user.click("Restore");
    user.wait_for_world();
    assert_eq!((title(&mut user).as_str(), user.marker_names()), ("w •", vec!["Home", "Away"]));
    user.click("Save");
    user.wait_for_world();
    assert_eq!((saved_names(&user, "w.terrella").len(), user.recovery_copies()), (2, 0));
}

#[test]
fn work_that_was_discarded_is_not_offered_but_the_last_world_is() {
    let mut user = with_a_saved_marker();
    user.mark("Away", LatLon::new(-10.0, 60.0));
    user.press(Modifiers::COMMAND, Key::Q);
    user.click("Discard");
    user.wait("the window to close", |app| app.bench.may_quit());
    let mut user = user.after_a_crash();
    user.click("Open it again");
    user.wait_for_world();
    assert_eq!((title(&mut user).as_str(), user.marker_names()), ("w", vec!["Home"]));
}

#[test]
fn generate_pressed_twenty_times_gives_the_last_world() {
    let mut user = User::new();
    for press in 0..20 {
        user.app().bench.recipe_page.draft.seed = press.to_string();
        user.click("Generate");
    }
    user.wait_for_world();
    assert_eq!(user.world().recipe().seed, "19");
    assert_eq!(user.app().bench.notices.count(), 0);
}

#[test]
fn closing_waits_for_the_save_and_is_called_off_if_that_fails() {
    let mut user = with_a_marker();
    let gone = KnownFile::at(&user.path("gone/w.terrella"));
    let document = &mut user.app().bench.document;
    document.note_saved(document.work().clone(), gone);
    user.mark("Away", LatLon::new(-10.0, 60.0));
    user.press(Modifiers::COMMAND, Key::Q);
    user.click("Save first");
    user.wait_to_see("The world was not saved");
    user.assert_sees("folder does not exist");
    assert!(!user.app().bench.may_quit() && user.app().bench.document.has_unsaved_work());

    let mut user = with_a_marker();
    user.press(Modifiers::COMMAND, Key::Q);
    user.clicks(&["Save first", "Cancel"]);
    assert!(!user.app().bench.may_quit());
    user.press(Modifiers::COMMAND, Key::Q);
    user.press(Modifiers::NONE, Key::Enter);
    user.name_file("w");
    user.wait("the window to close", |app| app.bench.may_quit());
    let (_, annotations) = save::load(user.path("w.terrella"), &Progress::default()).unwrap();
    assert_eq!(annotations.markers[0].name, "Home");
}

#[test]
fn a_truncated_file_is_named_as_such_and_asks_nothing() {
    let mut user = with_a_saved_marker();
    let bytes = std::fs::read(user.path("w.terrella")).unwrap();
    std::fs::write(user.path("half.terrella"), &bytes[..bytes.len() / 2]).unwrap();
    user.mark("Away", LatLon::new(-10.0, 60.0));
    user.drop_file("half.terrella");
    user.assert_sees("truncated");
    assert!(!user.app().bench.files.is_asking());
    assert_eq!(user.marker_names(), ["Home", "Away"]);
}

#[test]
fn reopening_the_same_file_after_saving_it_has_the_new_markers() {
    let mut user = with_a_saved_marker();
    user.mark("Away", LatLon::new(-10.0, 60.0));
    user.drop_file("w.terrella");
    user.click("Save first");
    user.wait_for_world();
    assert_eq!(user.marker_names(), ["Home", "Away"]);
}

#[test]
fn a_name_without_its_extension_never_replaces_a_file_unasked() {
    let mut user = User::new();
    std::fs::write(user.path("w.terrella"), "precious").unwrap();
    user.click("Save");
    user.name_file("w");
    user.click("Save file");
    user.assert_sees("Overwrite");
    assert_eq!(std::fs::read(user.path("w.terrella")).unwrap(), b"precious");
}

#[test]
fn a_cancelled_export_leaves_no_file() {
    let mut user = User::new();
    user.click("Export");
    user.fill("Pixels across", "16384");
    user.clicks(&["Export .png…", "Save file", "Cancel"]);
    user.wait_for_world();
    assert_eq!(user.files(), [""; 0]);
}

#[test]
fn a_marker_is_moved_deleted_and_brought_back() {
    let mut user = with_a_marker();
    user.click("Notes");
    user.window.event(Event::Text("A mill town".to_owned()));
    user.click("Move the marker");
    user.click_globe(LatLon::new(-5.0, 7.0));
    user.click("Delete the marker");
    assert!(user.marker_names().is_empty());
    user.undo();
    user.fill("Go to", "home");
    user.wait_for_world();
    let marker = user.app().bench.document.markers()[0].clone();
    assert_eq!((marker.note.as_str(), marker.place), ("A mill town", LatLon::new(-5.0, 7.0)));
    assert!((user.app().globe.camera.view().at.lon - 7.0).abs() < 1e-6);
}

#[test]
fn a_recipe_goes_through_the_clipboard() {
    let mut user = User::new();
    user.clicks(&["Preset", "Ice age"]);
    let draft = user.app().bench.recipe_page.draft.clone();
    assert!(draft.warmth < 0.0);
    user.control("Copy the recipe").click();
    user.window.step();
    let [OutputCommand::CopyText(text)] = &user.window.output().platform_output.commands[..] else {
        panic!("nothing was copied")
    };
    let text = text.clone();
    user.app().bench.recipe_page.draft = Recipe::default();
    for pasted in [text, "axial_tlit = 3".to_owned()] {
        user.window.event(Event::Paste(pasted));
        user.settle();
        assert_eq!(user.app().bench.recipe_page.draft, draft);
    }
    user.assert_sees("did you mean axial_tilt");

    user.click("Paste or edit the recipe as text");
    user.window.event(Event::Paste("land = 0.5".to_owned()));
    user.click("Use this recipe");
    assert_eq!(
        user.app().bench.recipe_page.draft,
        terrella_planet::updated!(Recipe { land: 0.5, ..Recipe::default() })
    );
}

#[test]
fn settings_persist_and_a_damaged_file_of_them_is_ignored() {
    let mut user = User::new();
    user.clicks(&["Settings", "Imperial", "High", "Settings", "Layers", "Contours"]);
    user.fill("Exaggeration", "3");
    let mut user = user.next_week();
    let display = user.app().globe.display;
    assert!(display.contours && display.exaggeration == 3.0 && display.quality.is_some());
    assert_eq!(user.app().bench.preferences.units, Units::Imperial);

    std::fs::write(user.path("config/settings.json"), "{\"units\": 7").unwrap();
    assert_eq!(user.next_week().app().bench.preferences.units, Units::Metric);
}

#[test]
fn a_wrong_value_in_the_settings_costs_only_itself() {
    let mut user = User::new();
    user.wait("the settings to be written", |app| app.bench.settings_are_written());
    let json = "\u{feff}{\"units\": \"imperial\", \"page\": \"moons\", \"novel\": 1, \
                \"display\": {\"quality\": \"epic\", \"contours\": true}}";
    std::fs::write(user.path("config/settings.json"), json).unwrap();
    let mut user = user.next_week();
    assert_eq!(user.app().bench.preferences.units, Units::Imperial);
    assert!(user.app().globe.display.contours);
}

#[test]
fn what_a_flag_or_a_save_sets_is_not_remembered() {
    let mut user = User::new();
    let display = &mut user.app().globe.display;
    display.clouds = 0.0;
    display.graticule = true;
    user.clicks(&["Layers", "Contours"]);
    let display = user.next_week().app().globe.display;
    assert!(display.contours && !display.graticule && display.clouds > 0.0);
}
