//! A saved world or a recipe, with any changes to it: whatever a command starts from.

use std::path::PathBuf;
use std::sync::Arc;

use terrella_places::document::{Document, Edit, KnownFile, Plan, losses};
use terrella_places::{Annotations, Marker, View, WorldState};
use terrella_planet::files::StrokesFile;
use terrella_planet::{Error, Progress, Recipe, Result, Sculpting};

use crate::formats::save;

/// Where a world comes from.
#[derive(Clone, Debug)]
pub enum WorldSource {
    Saved(PathBuf),
    Recipe(Box<Recipe>),
    Changed(Box<Self>, SourceChanges),
}

/// What is done to a world once it is made or opened, in this order.
#[derive(Clone, Debug, Default)]
pub struct SourceChanges {
    /// Keys of the recipe, and their values as typed.
    pub settings: Vec<(&'static str, String)>,
    pub undo: usize,
    pub strokes: Vec<StrokesFile>,
    pub sea_level_m: Option<f64>,
}

impl WorldSource {
    /// Opens or makes the world, and adds some markers. Its notes say what any changes took away.
    pub fn world(
        &self,
        markers: &[Marker],
        progress: &Progress,
    ) -> Result<(WorldState, Annotations)> {
        let (before, mut annotations) = self.unchanged_world(progress)?;
        let mut world = before.clone();
        if let Self::Changed(_, changes) = self {
            let (recipe, sculpting) = changes.applied(world.recipe(), world.sculpting())?;
            world = before.revised(&recipe, &sculpting, progress)?;
        }
        annotations.markers.extend(markers.iter().map(|marker| marker.clone().grounded(&world)));
        if matches!(self, Self::Changed(..)) {
            progress.begin("Checking the places", 1.0..1.0)?;
            let losses = losses(&before, &world, &annotations.markers)?;
            world.planet.notes.extend(losses.flooded.into_iter().chain(losses.gone));
        }
        Ok((world, annotations))
    }

    fn unchanged_world(&self, progress: &Progress) -> Result<(WorldState, Annotations)> {
        match self {
            Self::Saved(path) => save::load(path, progress),
            Self::Recipe(recipe) => {
                Ok((WorldState::generate(recipe, progress)?, Annotations::default()))
            }
            Self::Changed(source, _) => source.unchanged_world(progress),
        }
    }

    /// Opens a save, with its view. A recipe's world, and any changes, are left to be made.
    pub fn document(&self, progress: &Progress) -> Result<(Document, View)> {
        match self {
            Self::Recipe(recipe) => {
                Ok((Document::new(Plan::new(*recipe.clone()), Vec::new(), None), View::default()))
            }
            Self::Saved(path) => {
                let file = KnownFile::at(path);
                let (world, Annotations { view, markers, .. }) = save::load(path, progress)?;
                Ok((Document::opened(Plan::of(Arc::new(world)), markers, file), view))
            }
            Self::Changed(source, changes) => {
                let (mut document, view) = source.document(progress)?;
                let (recipe, sculpting) =
                    changes.applied(&document.plan().recipe, &document.plan().sculpting())?;
                document.apply(Edit::Revise(Box::new(recipe), sculpting));
                Ok((document, view))
            }
        }
    }

    /// `None` for a save, which has not been read yet.
    pub fn recipe(&self) -> Option<&Recipe> {
        match self {
            Self::Saved(_) => None,
            Self::Recipe(recipe) => Some(recipe),
            Self::Changed(source, _) => source.recipe(),
        }
    }

    /// Where it can, it refuses wrong changes now, before the wait for the world.
    pub fn changed(self, changes: SourceChanges) -> Result<Self> {
        let SourceChanges { settings, undo, strokes, sea_level_m } = &changes;
        if settings.is_empty() && *undo == 0 && strokes.is_empty() && sea_level_m.is_none() {
            return Ok(self);
        } else if let Self::Recipe(recipe) = &self {
            changes.applied(recipe, &Sculpting::default())?;
        }
        Ok(Self::Changed(self.into(), changes))
    }
}

impl SourceChanges {
    fn applied(&self, recipe: &Recipe, sculpting: &Sculpting) -> Result<(Recipe, Sculpting)> {
        let mut recipe = recipe.clone();
        let mut sculpting = sculpting.clone();
        self.settings.iter().try_for_each(|(key, text)| recipe.set(key, text))?;
        let count = sculpting.strokes.len();
        let undo = self.undo;
        let too_few =
            || Error::Invalid(format!("cannot undo {undo} of the world's {count} strokes"));
        sculpting.strokes.truncate(count.checked_sub(undo).ok_or_else(too_few)?);
        self.strokes.iter().try_for_each(|file| file.add_to(&mut sculpting, &recipe))?;
        sculpting.sea_level_m = self.sea_level_m.unwrap_or(sculpting.sea_level_m);
        sculpting.validate(&recipe)?;
        Ok((recipe, sculpting))
    }
}
