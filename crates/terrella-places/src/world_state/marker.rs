//! A point that the user has placed.

use super::PlaceKind;
use serde::{Deserialize, Serialize};
use terrella_planet::LatLon;
use terrella_planet::base::hash::Seed;
use terrella_planet::{Error, Result};

/// A point that the user has placed. Settlements, castles, towers and ruins get roads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Marker {
    /// What maps call it.
    pub name: String,
    /// Anything about it.
    pub note: String,
    /// Where it is.
    pub place: LatLon,
    /// What it is.
    #[serde(skip_serializing_if = "is_default")]
    pub kind: MarkerKind,
    /// How large its name is.
    #[serde(skip_serializing_if = "is_default")]
    pub importance: Importance,
    /// Whether it is left out of exports, unless they ask for secrets.
    #[serde(skip_serializing_if = "is_default")]
    pub is_secret: bool,
    /// Of a settlement. With none, it has what is usual for its kind.
    #[serde(skip_serializing_if = "is_default")]
    pub population: Option<u64>,
    /// Where maps write its name. With none, beside it.
    #[serde(skip_serializing_if = "is_default")]
    pub label_at: Option<LatLon>,
    /// Set when it is first changed, so that it stays the same place.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "is_default")]
    pub id: Option<String>,
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// What a marker stands for, which gives it its icon.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::VariantArray,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MarkerKind {
    #[default]
    /// Any place
    Pin,
    /// The seat of the realm that it stands in
    Capital,
    /// A great town
    City,
    /// A market town
    Town,
    /// A small settlement
    Village,
    /// Put near a coast, it lands on the shore
    Port,
    /// A stronghold
    Castle,
    /// A lone tower
    Tower,
    /// What is left of a building
    Ruin,
    /// A way underground, with no road
    Dungeon,
    /// A name with no dot, for a region
    Label,
}

/// A more important marker has larger letters, and first claim to room for them.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::VariantArray,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Importance {
    /// Small letters
    Minor,
    /// Those of its kind
    #[default]
    Normal,
    /// Large letters
    Major,
}

/// An id for something that the user made, from what it first was.
pub fn own_id(name: &str, place: LatLon) -> String {
    format!("own-{:08x}", Seed::from_text(&format!("{name} {} {}", place.lat, place.lon)).key())
}

impl Marker {
    /// The most characters in a new name. A save may hold longer ones, which are shown cut short.
    #[doc(hidden)]
    pub const LONGEST_NAME: usize = 200;
    /// The most people in one place.
    #[doc(hidden)]
    pub const MOST_PEOPLE: u64 = 10_000_000_000;

    /// A marker with no note.
    pub fn new(name: impl Into<String>, place: LatLon) -> Self {
        Self { name: name.into(), place, ..Self::default() }
    }

    /// Its id among the world's places.
    pub fn id(&self) -> String {
        self.id.clone().unwrap_or_else(|| own_id(&self.name, self.place))
    }

    #[doc(hidden)]
    pub fn people(&self) -> u64 {
        self.population.unwrap_or(match self.kind {
            MarkerKind::Capital => 40_000,
            MarkerKind::City => 20_000,
            MarkerKind::Town | MarkerKind::Port => 3000,
            MarkerKind::Village => 300,
            _ => 0,
        })
    }

    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        [Some(self.place), self.label_at]
            .into_iter()
            .flatten()
            .try_for_each(|place| place.checked().map(drop))?;
        Error::unless_within("population", self.population, 0..=Self::MOST_PEOPLE)
    }
}

impl From<MarkerKind> for PlaceKind {
    fn from(kind: MarkerKind) -> Self {
        match kind {
            MarkerKind::Pin => Self::Pin,
            MarkerKind::Capital => Self::Capital,
            MarkerKind::City => Self::City,
            MarkerKind::Town => Self::Town,
            MarkerKind::Village => Self::Village,
            MarkerKind::Port => Self::Port,
            MarkerKind::Castle => Self::Castle,
            MarkerKind::Tower => Self::Tower,
            MarkerKind::Ruin => Self::Ruin,
            MarkerKind::Dungeon => Self::Dungeon,
            MarkerKind::Label => Self::Label,
        }
    }
}
