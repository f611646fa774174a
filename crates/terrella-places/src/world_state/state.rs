//! A planet, and the names that it hands on through each edit.

use super::chronicle::{Chronicle, Record};
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use terrella_planet::world::ChangedBlocks;

use terrella_planet::base::stored::{LayerSource, Stored};
use terrella_planet::{Planet, Progress, Recipe, Result, Sculpting};

use super::{Amendments, Provenance, Register};
use crate::gazetteer::Survey;

/// The register, as JSON. Older saves have none.
pub const NAMES_LAYER: &str = "names";

/// The [`Chronicle`], likewise.
pub const CHRONICLE_LAYER: &str = "chronicle";

/// A planet's register, and the places that were found with it.
#[derive(Default)]
pub struct NamedPlaces {
    pub provenance: Arc<Provenance>,
    pub survey: OnceLock<Arc<Survey>>,
}

/// It never changes, and clones share their data. It dereferences to its planet.
#[derive(Clone)]
pub struct WorldState {
    pub planet: Planet,
    pub amendments: Arc<Amendments>,
    pub names: Arc<NamedPlaces>,
    /// What its save told of the past. Whatever of that still fits is told again.
    pub chronicle: Arc<Chronicle>,
    /// Those of the planet as it was made.
    base_names: Arc<NamedPlaces>,
}

impl Deref for WorldState {
    type Target = Planet;

    fn deref(&self) -> &Planet {
        &self.planet
    }
}

impl From<Planet> for WorldState {
    /// Its places are named when they are first asked for.
    fn from(planet: Planet) -> Self {
        Self {
            planet,
            amendments: Arc::default(),
            names: Arc::default(),
            chronicle: Arc::default(),
            base_names: Arc::default(),
        }
        .with_provenance(Arc::default())
    }
}

impl WorldState {
    pub fn generate(recipe: &Recipe, progress: &Progress) -> Result<Self> {
        Planet::generate(recipe, progress).map(Self::from)
    }

    /// A planet that was read from a save, with the names among the save's layers.
    pub fn restored(planet: Planet, source: &mut LayerSource) -> Stored<Self> {
        let mut world = Self::from(planet);
        if source.layers.contains_key(CHRONICLE_LAYER) {
            let chronicle: Chronicle = serde_json::from_slice(&source.take::<u8>(CHRONICLE_LAYER)?)
                .map_err(|error| format!("in its history, {error}"))?;
            chronicle
                .values()
                .try_for_each(Record::validate)
                .map_err(|error| format!("in its history, {error}"))?;
            world.chronicle = chronicle.into();
        }
        if !source.layers.contains_key(NAMES_LAYER) {
            return Ok(world);
        }
        let register: Register = serde_json::from_slice(&source.take::<u8>(NAMES_LAYER)?)
            .map_err(|error| format!("in its names, {error}"))?;
        register.validate().map_err(|error| format!("in its names, {error}"))?;
        let own = Arc::new(register).into();
        Ok(world.with_provenance(Provenance { own, ..Provenance::default() }.into()))
    }

    /// As [`Planet::revised`]. Places keep their names wherever the change does not reach.
    pub fn revised(
        &self,
        recipe: &Recipe,
        sculpting: &Sculpting,
        progress: &Progress,
    ) -> Result<Self> {
        Ok(self.edited_into(self.planet.revised(recipe, sculpting, progress)?))
    }

    /// As [`Planet::revised_in_steps`].
    pub fn revised_in_steps(
        &self,
        recipe: &Recipe,
        sculpting: &Sculpting,
        progress: &Progress,
        show_land: impl FnOnce(Self),
    ) -> Result<Self> {
        let show_land = |planet: Planet| {
            show_land(self.with_planet(planet).inheriting(self.names.provenance.latest()));
        };
        Ok(self.edited_into(self.planet.revised_in_steps(recipe, sculpting, progress, show_land)?))
    }

    /// The same world, whose gazetteer has these changes.
    pub fn amended(&self, amendments: &Arc<Amendments>) -> Self {
        Self { amendments: amendments.clone(), ..self.clone() }
    }

    /// The same world, whose picture is known by another path.
    pub fn with_heightmap_at(self, path: Option<PathBuf>) -> Self {
        Self { planet: self.planet.with_heightmap_at(path), ..self }
    }

    /// The world as it was made.
    pub fn as_made(&self) -> Self {
        Self { names: self.base_names.clone(), ..self.with_planet(self.base().clone()) }
    }

    /// Another planet of the same land. Its names are still this one's.
    pub fn with_planet(&self, planet: Planet) -> Self {
        Self { planet, ..self.clone() }
    }

    pub fn with_provenance(self, provenance: Arc<Provenance>) -> Self {
        let names = Arc::new(NamedPlaces { provenance, survey: OnceLock::new() });
        let base_names = if self.is_revised() { self.base_names } else { names.clone() };
        Self { names, base_names, ..self }
    }

    /// For a world that may differ anywhere from the one whose register it takes over.
    pub fn inheriting(self, inherited: Option<Arc<Register>>) -> Self {
        self.with_provenance(Provenance { inherited, ..Provenance::default() }.into())
    }

    /// The world of a planet that was revised from this one's.
    pub fn edited_into(&self, planet: Planet) -> Self {
        if self.recipe == planet.recipe && self.sculpting() == planet.sculpting() {
            return self.clone();
        }
        let earlier = &self.names.provenance;
        let own = earlier.own.get().cloned();
        let changes = if planet.has_same_cells(self) {
            Some(ChangedBlocks::none(self))
        } else {
            planet.digest().changes_since(&self.digest())
        };
        // With no register at all, the base's is inherited.
        let changes = if own.is_some() || !self.is_revised() && earlier.inherited.is_none() {
            changes
        } else {
            changes.zip(earlier.changes.as_ref()).map(|(latest, older)| latest.with(older))
        };
        let inherited = own.or_else(|| earlier.inherited.clone());
        let provenance = Provenance { own: OnceLock::new(), inherited, changes };
        self.with_planet(planet).with_provenance(provenance.into())
    }
}
