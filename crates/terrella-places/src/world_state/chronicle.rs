//! A world's past as a save holds it, and the author's changes to that.
//!
//! In a generated text, `{id}` stands for a place, so that its name can change.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use terrella_planet::{Error, LatLon, Result};

use super::PlaceKind;
use super::marker::is_default;

/// By the id of a town or a realm.
pub type Chronicle = BTreeMap<String, Record>;

/// The earliest and the latest year that anything may have.
pub const YEARS: std::ops::RangeInclusive<i32> = -100_000..=100_000;

/// All that is told of one town or realm.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// A hash of what it was told from. When that changes, it is told anew.
    pub basis: u32,
    pub founded: i32,
    pub sentences: Vec<String>,
    pub facts: Vec<(String, String)>,
    pub events: Vec<ToldEvent>,
    #[serde(skip_serializing_if = "is_default")]
    pub people: String,
    #[serde(skip_serializing_if = "is_default")]
    pub produces: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub trades_with: Vec<String>,
    /// With the year that it was given up.
    #[serde(skip_serializing_if = "is_default")]
    pub older_name: Option<(String, i32)>,
    #[serde(skip_serializing_if = "is_default")]
    pub arms: Option<Arms>,
    /// The first is its heartland.
    #[serde(skip_serializing_if = "is_default")]
    pub provinces: Vec<RealmProvince>,
    #[serde(skip_serializing_if = "is_default")]
    pub relics: Vec<Relic>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToldEvent {
    pub year: i32,
    pub kind: String,
    pub text: String,
    /// What is still to be seen of it, and the id of the place whose page says so.
    #[serde(default, skip_serializing_if = "is_default")]
    pub trace: Option<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RealmProvince {
    /// Ids. The first is its seat.
    pub towns: Vec<String>,
    /// The ids of the realms that have held it, each from a year.
    pub holders: Vec<(i32, String)>,
}

/// A place that only the past has: a realm that is gone, a ruin or a battlefield.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Relic {
    pub id: String,
    pub kind: PlaceKind,
    pub name: String,
    pub at: LatLon,
    /// When it began and ended.
    pub years: [i32; 2],
    /// The id of a realm's capital.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seat: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Tincture {
    Or,
    Argent,
    Gules,
    Azure,
    Vert,
    Sable,
    Purpure,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Ordinary {
    Chief,
    Base,
    Fess,
    Pale,
    Bend,
    Chevron,
    Cross,
    Saltire,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Charge {
    Mullet,
    Crescent,
    Sun,
    Lozenge,
    Tower,
    Fish,
    Tree,
    Mountain,
    Ship,
}

/// A charge lies on the field, unless the ordinary is a fess or a pale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arms {
    pub field: Tincture,
    pub ordinary: Option<(Ordinary, Tincture)>,
    pub charge: Option<(Charge, Tincture)>,
}

/// What the author has made of the past.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct HistoryEdits {
    /// Whether nothing is generated: no goods, peoples, rulers or events.
    pub is_off: bool,
    /// A text in place of the generated one, by a place's id.
    pub texts: BTreeMap<String, String>,
    /// By a place's id and then the fact's name. An empty one is deleted.
    pub facts: BTreeMap<String, BTreeMap<String, String>>,
    /// By id: that of a generated event to rewrite it, or any other to add one. `None` is deleted.
    pub events: BTreeMap<String, Option<OwnEvent>>,
}

/// An event in the author's words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct OwnEvent {
    /// When it happened.
    pub year: i32,
    /// What happened.
    pub text: String,
    /// The ids of the places whose pages have it.
    pub places: Vec<String>,
    /// Whether it is left out of exports, unless they ask for secrets.
    pub is_secret: bool,
}

impl HistoryEdits {
    pub(crate) fn validate(&self) -> Result<()> {
        self.events
            .values()
            .flatten()
            .try_for_each(|event| Error::unless_within("an event's year", Some(event.year), YEARS))
    }

    pub(crate) fn count_missing_from(&self, other: &Self) -> usize {
        let texts = self.texts.iter().filter(|&(id, own)| other.texts.get(id) != Some(own));
        let facts = self.facts.iter().filter(|&(id, own)| other.facts.get(id) != Some(own));
        let events = self.events.iter().filter(|&(id, own)| other.events.get(id) != Some(own));
        texts.count() + facts.count() + events.count()
    }
}

impl Record {
    /// The ids that its texts stand for, some perhaps twice.
    pub fn mentions(&self) -> impl Iterator<Item = &str> {
        let events = self.events.iter().flat_map(|event| {
            [&event.text].into_iter().chain(event.trace.iter().map(|(_, text)| text))
        });
        let texts =
            self.sentences.iter().chain(self.facts.iter().map(|(_, text)| text)).chain(events);
        let towns = self.provinces.iter().flat_map(|province| &province.towns);
        texts
            .flat_map(|text| ids_in(text))
            .chain(towns.chain(&self.trades_with).map(String::as_str))
    }

    pub(super) fn validate(&self) -> Result<()> {
        let held =
            self.provinces.iter().flat_map(|province| &province.holders).map(|&(year, _)| year);
        let years = self
            .events
            .iter()
            .map(|event| event.year)
            .chain(self.relics.iter().flat_map(|relic| relic.years));
        held.chain(years)
            .chain([self.founded])
            .try_for_each(|year| Error::unless_within("a year", Some(year), YEARS))?;
        self.relics.iter().try_for_each(|relic| relic.at.checked().map(drop))
    }
}

pub fn ids_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(['{', '}']).skip(1).step_by(2)
}
