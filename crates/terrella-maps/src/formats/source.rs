//! A saved world or a recipe, with any changes to it: whatever a command starts from.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use terrella_places::own::PlacesFile;
use terrella_planet::terrain::import::stated_radius_km;

use terrella_places::document::{Document, Edit, KnownFile, Plan, losses};
use terrella_places::{Annotations, Marker, View, WorldState};
use terrella_planet::files::StrokesFile;
use terrella_planet::{Error, Progress, Recipe, Result, Sculpting, updated};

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
    pub places: Vec<PlacesFile>,
    pub clears_people: bool,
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
        let mut marked_before = annotations.markers.clone();
        if let Self::Changed(_, changes) = self {
            let (recipe, sculpting) = changes.applied(world.recipe(), world.sculpting())?;
            world = before.revised(&recipe, &sculpting, progress)?;
            changes.add_places(&mut world, &mut annotations.markers, progress)?;
        }
        let added = markers.iter().map(|marker| marker.clone().grounded(&world));
        marked_before.extend(added.clone());
        annotations.markers.extend(added);
        if matches!(self, Self::Changed(..)) {
            progress.begin("Checking the places", 1.0..1.0)?;
            let losses = losses(&before, &world, &marked_before)?;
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
            Self::Changed(source, changes) if changes.has_places() => {
                let file = if let Self::Saved(path) = &**source {
                    Some(KnownFile::at(path))
                } else {
                    None
                };
                let (world, Annotations { view, markers, .. }) = self.world(&[], progress)?;
                Ok((Document::new(Plan::of(Arc::new(world)), markers, file), view))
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

    /// The world of a save of Azgaar's Fantasy Map Generator, with its places. `recipe` is made to fit it.
    pub fn of_azgaar(path: &Path, recipe: Recipe) -> Result<Self> {
        let radius_km = stated_radius_km(path).unwrap_or(recipe.radius_km);
        let recipe = updated!(Recipe { radius_km, heightmap: Some(path.to_owned()), ..recipe });
        let places = vec![PlacesFile::read(path, Some(&recipe))?];
        Self::Recipe(Box::new(recipe)).changed(SourceChanges { places, ..SourceChanges::default() })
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
        let SourceChanges { settings, undo, strokes, sea_level_m, .. } = &changes;
        if settings.is_empty()
            && *undo == 0
            && strokes.is_empty()
            && sea_level_m.is_none()
            && !changes.has_places()
        {
            return Ok(self);
        } else if let Self::Recipe(recipe) = &self {
            changes.applied(recipe, &Sculpting::default())?;
        }
        Ok(Self::Changed(self.into(), changes))
    }
}

impl SourceChanges {
    fn has_places(&self) -> bool {
        !self.places.is_empty() || self.clears_people
    }

    fn add_places(
        &self,
        world: &mut WorldState,
        markers: &mut Vec<Marker>,
        progress: &Progress,
    ) -> Result<()> {
        if self.clears_people {
            *world = world.edited(markers, vec![Edit::SetUnpeopled(true)]);
        }
        for file in &self.places {
            let edits = file.edits(world, markers, progress)?;
            *world = world.edited(markers, edits);
            world.planet.notes.extend(file.notes.iter().cloned());
        }
        Ok(())
    }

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
        self.places.iter().flat_map(|file| &file.strokes).for_each(|stroke| {
            if !sculpting.strokes.contains(stroke) {
                sculpting.add(stroke.clone())
            }
        });
        sculpting.sea_level_m = self.sea_level_m.unwrap_or(sculpting.sea_level_m);
        sculpting.validate(&recipe)?;
        Ok((recipe, sculpting))
    }
}
