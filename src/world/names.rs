//! What a world keeps of its gazetteer: the names that it has given, and the user's changes to them.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::World;
use crate::base::hash::Seed;
use crate::recipe::SETTINGS;
use crate::{Error, LatLon, Recipe, Result};

/// What a named place is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Ocean,
    Sea,
    Gulf,
    Bay,
    Strait,
    Continent,
    Island,
    Archipelago,
    Peninsula,
    Range,
    Hills,
    Plateau,
    Plain,
    Desert,
    Forest,
    Marsh,
    #[serde(rename = "ice sheet")]
    IceSheet,
    Lake,
    River,
    Peak,
    Volcano,
    Pass,
    Cape,
    Fjord,
    Canyon,
    Delta,
    Realm,
    Capital,
    City,
    Town,
    Village,
}

impl Kind {
    pub fn word(self) -> String {
        crate::base::parse::name_of(&self).replace('-', " ")
    }

    pub fn is_settlement(self) -> bool {
        matches!(self, Self::Capital | Self::City | Self::Town | Self::Village)
    }

    pub fn is_geography(self) -> bool {
        self != Self::Realm && !self.is_settlement()
    }
}

/// A name, anchored to a kind and a place, since nothing else about a feature outlasts an edit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub id: String,
    pub kind: Kind,
    pub name: String,
    pub at: LatLon,
    /// Of a town, when the recipe's `people` is 1.
    #[serde(default)]
    pub population: u32,
}

/// Every name that a world or its forebears have given, oldest first. A name whose ground is gone
/// stays listed, and comes back with it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Register {
    pub entries: Vec<Entry>,
    /// The fingerprint of each world that added to it, and how long it was afterwards.
    pub stages: Vec<(u32, usize)>,
}

impl Register {
    pub fn validate(&self) -> Result<()> {
        self.entries.iter().try_for_each(|entry| entry.at.checked().map(drop))
    }
}

/// The user's changes to the gazetteer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Amendments {
    /// By the place's id.
    pub places: BTreeMap<String, Amendment>,
    /// Words for new names to imitate, by the id of the area that they are used in.
    pub tongues: BTreeMap<String, Vec<String>>,
    pub claims: Vec<Claim>,
    pub roads: Vec<Vec<LatLon>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Amendment {
    pub name: Option<String>,
    pub moved_to: Option<LatLon>,
    pub is_deleted: bool,
}

/// Land that is painted into a realm.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Claim {
    /// The realm's id; `None` makes wilderness.
    pub realm: Option<String>,
    pub path: Vec<LatLon>,
    pub radius_km: f64,
}

impl Amendments {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn validate(&self) -> Result<()> {
        let moves = self.places.values().filter_map(|place| place.moved_to.as_ref());
        let paths = self.claims.iter().map(|claim| &claim.path).chain(&self.roads).flatten();
        moves.chain(paths).try_for_each(|place| place.checked().map(drop))?;
        let radius = |claim: &Claim| {
            Error::unless_within("a border brush's radius", Some(claim.radius_km), 0.0..=1e5)
        };
        self.claims.iter().try_for_each(radius)
    }
}

#[derive(Default)]
pub(crate) struct Names {
    /// Read from the save, or filled in by the first survey.
    pub own: OnceLock<Arc<Register>>,
    /// That of the latest forebear that had one.
    pub inherited: Option<Arc<Register>>,
    /// The gazetteer's survey, whose type this layer does not know.
    pub survey: OnceLock<Arc<dyn Any + Send + Sync>>,
}

impl Names {
    /// For a world that is revised from this one's.
    pub(super) fn handed_down(&self) -> Arc<Self> {
        let inherited = self.own.get().or(self.inherited.as_ref()).cloned();
        Arc::new(Self { inherited, ..Self::default() })
    }
}

impl World {
    /// The same world, whose gazetteer has these changes.
    pub(crate) fn amended(&self, amendments: &Arc<Amendments>) -> Self {
        Self { amendments: amendments.clone(), ..self.clone() }
    }

    /// The same for worlds that must have the same names.
    pub(crate) fn fingerprint(&self) -> u32 {
        let recipe = Recipe { people: 1.0, heightmap: None, ..self.recipe.clone() };
        // Only what differs from its default, so that a release with more settings agrees.
        let usual = Recipe::default();
        let changed =
            SETTINGS.iter().filter(|setting| recipe.value(setting) != usual.value(setting));
        let recipe: Vec<_> = changed.map(|setting| (setting.key, recipe.value(setting))).collect();
        Seed::from_text(&serde_json::json!([recipe, self.sculpting()]).to_string()).key()
    }
}
