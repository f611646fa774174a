//! A document is the same whether it is reached by editing, undoing, saving or recovering.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use terrella_places::document::{BuiltWorld, Document, Edit, Losses, Plan, losses};
use terrella_places::gazetteer::Gazetteer;
use terrella_places::world_state::Amendment;
use terrella_places::world_state::samples::small_recipe;
use terrella_places::{Annotations, Marker, View, WorldState};
use terrella_planet::base::hash::Seed;
use terrella_planet::base::stored::LayerSink;
use terrella_planet::{Brush, LatLon, Progress, Recipe, Stroke, updated};

use crate::formats::WorldSource;
use crate::formats::recovery::{Journal, Recovery};

/// All that a user could see.
#[derive(Debug, PartialEq)]
struct Seen {
    layers: Vec<(String, u32)>,
    places: Vec<String>,
    markers: Vec<Marker>,
}

struct Author {
    document: Document,
    last: Option<BuiltWorld>,
}

impl Author {
    fn of(document: Document) -> Self {
        Self { document, last: None }
    }

    fn world(&mut self) -> WorldState {
        let plan = self.document.plan().clone();
        let world = plan.build(self.last.as_ref(), &Progress::default(), drop).unwrap();
        self.last.insert(BuiltWorld { plan, world }).world.amended(self.document.amendments())
    }

    fn look(&mut self) -> Seen {
        let world = self.world();
        let mut sink = LayerSink::default();
        world.store(&mut sink);
        // An unsculpted save has no base, and how much undo is at hand is no part of a world.
        sink.layers.retain(|layer| !layer.name.contains('/'));
        let gazetteer = Gazetteer::of(&world);
        let places = gazetteer.places.iter().map(|of| {
            format!(
                "{} {:?} {} {} {} {}",
                of.id, of.kind, of.name, of.near, of.population, of.is_drowned
            )
        });
        Seen {
            layers: sink
                .layers
                .iter()
                .map(|of| (of.name.clone(), crc32fast::hash(of.bytes)))
                .collect(),
            places: places.collect(),
            markers: self.document.markers().to_vec(),
        }
    }

    fn reopened(&mut self, folder: &Path) -> Self {
        let path = folder.join("w.terrella");
        let annotations = updated!(Annotations {
            markers: self.document.markers().to_vec(),
            ..Annotations::default()
        });
        super::save::save(&self.world(), &path, &annotations, &Progress::default()).unwrap();
        Self::of(WorldSource::Saved(path).document(&Progress::default()).unwrap().0)
    }

    fn recovered(&mut self, folder: &Path) -> Self {
        self.world();
        let copy = Recovery::create_in(folder).unwrap();
        let world = self.document.plan().world_to_revise(self.last.as_ref());
        copy.write(Journal::of(&self.document, View::default()), world).unwrap();
        Self::of(copy.read(&Progress::default()).unwrap().0)
    }

    fn edit(&mut self, rng: &mut Xoshiro256PlusPlus) {
        let place = LatLon::new(rng.random_range(-60.0..60.0), rng.random_range(-180.0..180.0));
        let brush = [Brush::Land, Brush::Sea, Brush::Range, Brush::Wetter][rng.random_range(0..4)];
        let edit = match rng.random_range(0..8) {
            0..=2 => Edit::AddStroke(Stroke::new(brush, vec![place])),
            3 => Edit::RemoveStroke(0),
            4 => Edit::SeaLevel { metres: rng.random_range(-200.0..400.0) },
            5 => {
                let warmth = rng.random_range(-4.0..4.0);
                let settings = updated!(Recipe { warmth, ..self.document.settings().clone() });
                self.document.apply(Edit::Settings(settings.into()));
                Edit::ApplySettings
            }
            6 => Edit::AddMarker(Marker::new("Inn", place)),
            _ => {
                let places = Gazetteer::of(&self.world()).places;
                let id = places[rng.random_range(0..places.len())].id.to_string();
                Edit::Amend(id, Amendment { name: Some("Mine".into()), ..Amendment::default() })
            }
        };
        self.document.apply(edit);
    }

    /// Markers and amendments are compared as part of what is seen.
    fn state(&self) -> (u64, usize, usize) {
        (
            self.document.plan().id,
            self.document.markers().len(),
            Arc::as_ptr(self.document.amendments()) as usize,
        )
    }
}

fn author() -> Author {
    let recipe = updated!(Recipe { cells: 32, land: 0.4, ..small_recipe() });
    Author::of(Document::new(Plan::new(recipe), Vec::new(), None))
}

#[test]
fn every_path_leads_to_the_same_document() {
    for seed in ["first", "second"] {
        let rng = &mut Seed::from_text(seed).rng();
        let folder = tempfile::tempdir().unwrap();
        let mut author = author();
        let mut seen = HashMap::new();
        for step in 0..40 {
            let before = author.look();
            match rng.random_range(0..10) {
                0..=3 => (0..rng.random_range(1..3)).for_each(|_| author.edit(rng)),
                4 | 5 => (0..rng.random_range(1..5)).for_each(|_| author.document.undo()),
                6 => (0..rng.random_range(1..5)).for_each(|_| author.document.redo()),
                7 => assert!(author.reopened(folder.path()).look() == before, "{seed} {step}"),
                8 => assert!(author.recovered(folder.path()).look() == before, "{seed} {step}"),
                _ => {
                    let made = author.document.plan().recipe.clone();
                    author.document.apply(Edit::Settings(made.into()));
                    author.document.apply(Edit::Generate { carries_markers: false });
                    assert!(author.look() == before, "{seed} {step}");
                }
            }
            let now = author.look();
            let listed = |id: &str| now.places.iter().any(|place| place.starts_with(id));
            assert!(author.document.amendments().touched().all(listed), "{seed} {step}");
            // The work is kept, so that no later state has its address.
            let work = author.document.work().clone();
            let (first, _) = seen.entry(author.state()).or_insert_with(|| (author.look(), work));
            assert!(*first == now, "{seed} {step}");
        }
    }
}

#[test]
fn a_renamed_capital_that_the_sea_takes_stays_and_is_reported() {
    let mut author = author();
    let before = author.world();
    let capital = Gazetteer::of(&before)
        .of_kind(terrella_places::world_state::PlaceKind::Capital)
        .next()
        .unwrap()
        .clone();
    let renamed = Amendment { name: Some("Ys".into()), ..Amendment::default() };
    author.document.apply(Edit::Amend(capital.id.to_string(), renamed));
    author.document.apply(Edit::SeaLevel { metres: 9000.0 });
    let after = author.world();
    let drowned = Gazetteer::of(&after).named("Ys").unwrap().clone();
    assert!(
        drowned.is_drowned
            && drowned.kind == capital.kind
            && drowned.near.distance(capital.near) < 1e-5
    );
    let Losses { flooded, gone } = losses(&before, &after, &[]).unwrap();
    assert_eq!(flooded.unwrap(), "Now under water: Ys.");
    assert!(gone.unwrap().contains(" more."));
    author.document.undo();
    assert!(!Gazetteer::of(&author.world()).named("Ys").unwrap().is_drowned);
}

#[test]
fn a_tuned_recipe_is_unsaved_work_and_makes_what_the_recipe_alone_would() {
    let mut author = author();
    author.world();
    assert!(!author.document.has_unsaved_work());
    let tuned = updated!(Recipe { axial_tilt: 40.0, ..author.document.settings().clone() });
    author.document.apply(Edit::Settings(tuned.clone().into()));
    author.document.apply(Edit::ApplySettings);
    assert!(author.document.has_unsaved_work() && !author.document.has_unsaved_edits());
    let mut fresh = Author::of(Document::new(Plan::new(tuned), Vec::new(), None));
    assert_eq!(author.look().layers, fresh.look().layers);
}
