use terrella_planet::{Brush, LatLon, Progress, Stroke, updated};

use super::*;
use crate::world_state::samples::small_recipe;

fn document() -> Document {
    Document::new(Plan::new(updated!(Recipe { cells: 32, ..small_recipe() })), Vec::new(), None)
}

fn marker(name: &str) -> Marker {
    Marker::new(name, LatLon::default())
}

fn names(document: &Document) -> Vec<&str> {
    document.markers().iter().map(|marker| marker.name.as_str()).collect()
}

fn generate(document: &mut Document, change: impl FnOnce(&mut Recipe)) {
    let mut settings = Box::new(document.settings().clone());
    change(&mut settings);
    document.apply(Edit::Settings(settings));
    document.apply(Edit::Generate { carries_markers: false });
}

#[test]
fn the_letters_of_a_name_are_one_step_and_a_new_edit_ends_the_redo() {
    let mut document = document();
    document.apply(Edit::AddMarker(marker("Place")));
    ["A", "As", "Ash"].iter().for_each(|name| document.amend(Edit::SetMarker(0, marker(name))));
    document.undo();
    assert_eq!(names(&document), ["Place"]);
    document.redo();
    assert_eq!(names(&document), ["Ash"]);
    document.undo();
    document.apply(Edit::RemoveMarker(0));
    assert!(!document.can_redo() && !document.has_unsaved_work());
}

#[test]
fn the_file_and_the_markers_stay_with_their_land() {
    let mut document = document();
    document.apply(Edit::AddMarker(marker("Home")));
    document.note_saved(document.work().clone(), KnownFile::at("mine.terrella".as_ref()));
    generate(&mut document, |settings| settings.land = 0.5);
    assert!(
        document.name() == "mine" && names(&document) == ["Home"] && document.has_unsaved_work()
    );

    generate(&mut document, |settings| settings.seed = "another".into());
    assert!(document.name() == "another" && names(&document).is_empty());
    (0..4).for_each(|_| document.undo());
    assert!(
        document.name() == "mine" && names(&document) == ["Home"] && !document.has_unsaved_work()
    );
}

#[test]
fn a_world_that_cannot_be_made_costs_no_marker_and_no_undo() {
    let mut document = document();
    document.apply(Edit::AddMarker(marker("Before")));
    let good = document.plan().clone();
    generate(&mut document, |settings| settings.heightmap = Some("missing.png".into()));
    document.apply(Edit::AddMarker(marker("Meanwhile")));
    document.fall_back_to(&good);
    assert_eq!(names(&document), ["Before", "Meanwhile"]);
    assert!(document.settings().heightmap.is_some());
    while document.can_undo() {
        assert!(Arc::ptr_eq(document.plan(), &good));
        document.undo();
    }
}

#[test]
fn undo_gives_back_the_same_world_even_across_generate() {
    let mut document = document();
    let mut last = None;
    let mut heights = |document: &Document| {
        let plan = document.plan().clone();
        let world = plan.build(last.as_ref(), &Progress::default(), drop).unwrap();
        last.insert(BuiltWorld { plan, world }).world.terrain.elevation_m.to_vec()
    };
    let plain = heights(&document);
    let path = vec![LatLon::new(0.0, 0.0), LatLon::new(10.0, 40.0)];
    document.apply(Edit::AddStroke(Stroke::new(Brush::Range, path)));
    let sculpted = heights(&document);
    generate(&mut document, |settings| settings.seed = "another".into());
    assert!(plain != sculpted && heights(&document) != sculpted);
    (0..2).for_each(|_| document.undo());
    assert!(heights(&document) == sculpted);
    document.undo();
    assert!(heights(&document) == plain);
}

#[test]
fn a_file_has_changed_if_it_holds_something_else() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let known = KnownFile::at(file.path());
    assert!(!known.has_changed());
    std::fs::write(&file, "theirs").unwrap();
    assert!(known.has_changed());
    drop(file);
    assert!(!known.has_changed());
}
