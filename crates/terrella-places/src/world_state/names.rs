//! What a world keeps of its gazetteer: the places that it and its forebears have named.

use super::place_kind::PlaceKind;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use terrella_planet::world::ChangedBlocks;
use terrella_planet::{LatLon, Result};

/// A name, anchored to a kind and a place, since nothing else about a feature outlasts an edit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RegisterEntry {
    pub id: String,
    pub kind: PlaceKind,
    pub name: String,
    pub at: LatLon,
    /// Of a town, when the recipe's `people` is 1.
    #[serde(default)]
    pub population: u32,
}

/// Every name that a world or its forebears have given, oldest first. A name whose ground is gone
/// stays listed, and comes back with it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Register {
    /// Shared, since each state of a document has nearly the same.
    #[serde(serialize_with = "write_entries", deserialize_with = "read_entries")]
    pub entries: Vec<Arc<RegisterEntry>>,
    /// Whether its villages are named so that no two near each other are alike. Those of a save of
    /// format 2 keep the names that were drawn for them by chance.
    #[serde(default)]
    pub has_distinct_villages: bool,
}

fn write_entries<S: Serializer>(
    entries: &[Arc<RegisterEntry>],
    out: S,
) -> std::result::Result<S::Ok, S::Error> {
    out.collect_seq(entries.iter().map(Arc::as_ref))
}

fn read_entries<'de, D: Deserializer<'de>>(
    stored: D,
) -> std::result::Result<Vec<Arc<RegisterEntry>>, D::Error> {
    Ok(Vec::<RegisterEntry>::deserialize(stored)?.into_iter().map(Arc::new).collect())
}

impl Register {
    pub fn validate(&self) -> Result<()> {
        self.entries.iter().try_for_each(|entry| entry.at.checked().map(drop))
    }
}

/// A world's register, or what it will be made from.
#[derive(Default)]
pub struct Provenance {
    /// Read from the save, or filled in by the first survey. Nothing is added to it afterwards.
    pub own: OnceLock<Arc<Register>>,
    /// That of the latest forebear that had one.
    pub inherited: Option<Arc<Register>>,
    /// Where the world differs from that forebear; `None` is everywhere.
    pub changes: Option<ChangedBlocks>,
}

impl Provenance {
    /// The latest register that has been seen.
    pub fn latest(&self) -> Option<Arc<Register>> {
        self.own.get().or(self.inherited.as_ref()).cloned()
    }
}
