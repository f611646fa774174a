//! What a world keeps of its gazetteer: the places that it and its forebears have named.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Changes, World};
use crate::{LatLon, Result};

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
    Bridge,
    Ford,
    Ferry,
}

impl Kind {
    pub fn word(self) -> String {
        crate::base::parse::name_of(&self).replace('-', " ")
    }

    pub fn is_settlement(self) -> bool {
        matches!(self, Self::Capital | Self::City | Self::Town | Self::Village)
    }

    pub fn is_geography(self) -> bool {
        self != Self::Realm && !self.is_settlement() && !self.is_crossing()
    }

    pub fn is_crossing(self) -> bool {
        matches!(self, Self::Bridge | Self::Ford | Self::Ferry)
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
    /// Shared, since each state of a document has nearly the same.
    #[serde(serialize_with = "write_entries", deserialize_with = "read_entries")]
    pub entries: Vec<Arc<Entry>>,
    /// Whether its villages are named so that no two near each other are alike. Those of a save of
    /// format 2 keep the names that were drawn for them by chance.
    #[serde(default)]
    pub has_distinct_villages: bool,
}

fn write_entries<S: Serializer>(
    entries: &[Arc<Entry>],
    out: S,
) -> std::result::Result<S::Ok, S::Error> {
    out.collect_seq(entries.iter().map(Arc::as_ref))
}

fn read_entries<'de, D: Deserializer<'de>>(
    stored: D,
) -> std::result::Result<Vec<Arc<Entry>>, D::Error> {
    Ok(Vec::<Entry>::deserialize(stored)?.into_iter().map(Arc::new).collect())
}

impl Register {
    pub fn validate(&self) -> Result<()> {
        self.entries.iter().try_for_each(|entry| entry.at.checked().map(drop))
    }
}

/// A world's register, or what it will be made from.
#[derive(Default)]
pub(crate) struct Provenance {
    /// Read from the save, or filled in by the first survey. Nothing is added to it afterwards.
    pub own: OnceLock<Arc<Register>>,
    /// That of the latest forebear that had one.
    pub inherited: Option<Arc<Register>>,
    /// Where the world differs from that forebear; `None` is everywhere.
    pub changes: Option<Changes>,
}

impl Provenance {
    /// The latest register that has been seen.
    pub fn latest(&self) -> Option<Arc<Register>> {
        self.own.get().or(self.inherited.as_ref()).cloned()
    }
}

#[derive(Default)]
pub(crate) struct Names {
    pub provenance: Arc<Provenance>,
    /// The gazetteer's survey, whose type this layer does not know.
    pub survey: OnceLock<Arc<dyn Any + Send + Sync>>,
}

impl Names {
    pub(super) fn of(provenance: Arc<Provenance>) -> Self {
        Self { provenance, survey: OnceLock::new() }
    }

    pub(super) fn settled(register: Register) -> Self {
        Self::of(Provenance { own: Arc::new(register).into(), ..Provenance::default() }.into())
    }

    /// For a world that may differ anywhere from the one whose register it takes over.
    pub fn inheriting(inherited: Option<Arc<Register>>) -> Self {
        Self::of(Provenance { inherited, ..Provenance::default() }.into())
    }

    pub fn after_edit(before: &World, after: &World) -> Self {
        let earlier = &before.names.provenance;
        let own = earlier.own.get().cloned();
        let changes = after.digest().changes_since(&before.digest());
        // With no register at all, the base's is inherited.
        let changes = if own.is_some() || before.revision.is_none() && earlier.inherited.is_none() {
            changes
        } else {
            changes.zip(earlier.changes.as_ref()).map(|(latest, older)| latest.with(older))
        };
        let inherited = own.or_else(|| earlier.inherited.clone());
        Self::of(Provenance { own: OnceLock::new(), inherited, changes }.into())
    }
}
