//! The user's own places and pages. Each change gives a new world and leaves the old one, to undo with.

use std::path::Path;

use terrella_places::Marker;
use terrella_places::document::Edit;
use terrella_places::own::{OwnPlace, PlacesFile, edits_for};
use terrella_places::world_state::PlanChoices;
use terrella_planet::{Progress, Result};

use super::{Export, World};

impl World {
    /// Adds or changes places. Settlements, castles, towers, ruins and pins go among the `markers`, which
    /// an error leaves as they were.
    pub fn with_places(
        &self,
        places: &[OwnPlace],
        markers: &mut Vec<Marker>,
        progress: &Progress,
    ) -> Result<Self> {
        let edits = edits_for(places, &self.0, markers, progress)?;
        Ok(Self(self.0.edited(markers, edits)))
    }

    /// The same from GeoJSON, a CSV or an Azgaar save, as `--places` reads them.
    pub fn with_places_from(
        &self,
        path: impl AsRef<Path>,
        markers: &mut Vec<Marker>,
        progress: &Progress,
    ) -> Result<Self> {
        let file = PlacesFile::read(path.as_ref(), Some(self.recipe()))?;
        let mut sculpting = self.sculpting().clone();
        file.strokes.iter().for_each(|stroke| sculpting.add(stroke.clone()));
        let world = self.revised(self.recipe(), &sculpting, progress)?.0;
        let edits = file.edits(&world, markers, progress)?;
        Ok(Self(world.edited(markers, edits)))
    }

    /// With or without the generated towns and realms that the user has not changed. To clear only an
    /// area, add a [`PlaceKind::Wilderness`](crate::PlaceKind::Wilderness).
    pub fn with_generated_people(&self, has_them: bool) -> Self {
        Self(self.0.edited(&mut Vec::new(), vec![Edit::SetUnpeopled(!has_them)]))
    }

    /// The author's say in the plan of the town with this id.
    pub fn plan_choices(&self, id: &str) -> PlanChoices {
        self.0.amendments.plans.get(id).cloned().unwrap_or_default()
    }

    /// With other choices for that plan. Its population is set by [`World::with_places`].
    pub fn with_plan_choices(&self, id: &str, choices: PlanChoices) -> Result<Self> {
        let world = self.0.edited(&mut Vec::new(), vec![Edit::PlanTown(id.to_owned(), choices)]);
        world.amendments.validate().map(|()| Self(world))
    }

    /// The names of its saved pages, for [`Export::page`].
    pub fn pages(&self) -> Vec<String> {
        self.0.amendments.pages.keys().cloned().collect()
    }

    /// Saves the options of a map under a name, or with none, deletes that page.
    pub fn with_page(&self, name: &str, options: Option<&Export>) -> Result<Self> {
        self.with_page_among(name, options, &[])
    }

    /// The same for a plan of a town that is among the markers.
    pub(crate) fn with_page_among(
        &self,
        name: &str,
        options: Option<&Export>,
        markers: &[Marker],
    ) -> Result<Self> {
        let page = options
            .map(|options| options.map_order(&self.0, markers)?.saved_as(name))
            .transpose()?;
        Ok(Self(self.0.edited(&mut Vec::new(), vec![Edit::Page(name.trim().to_owned(), page)])))
    }
}
