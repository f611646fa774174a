//! What a user adds to a world: where they were looking, and the places they marked.

use serde::{Deserialize, Serialize};
use terrella_planet::{Error, LatLon, Result};

use crate::gazetteer::shore_near;
use crate::{Layer, WorldState};

/// What a save holds besides the world.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Annotations {
    pub view: View,
    pub markers: Vec<Marker>,
}

/// What the window shows. Where a field is `None`, the window chooses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct View {
    /// The point looked at.
    pub at: Option<LatLon>,
    pub altitude_km: Option<f64>,
    /// Degrees from straight down, to 90 at the horizon.
    pub pitch: f64,
    /// Degrees clockwise from north up.
    pub heading: f64,
    pub layer: Layer,
    /// 1 is January.
    pub month: Option<u8>,
    /// From 0 (none) to 1.
    pub clouds: Option<f64>,
    /// Whether the camera is free: `at` is then the point under the eye, and `pitch` goes up to 180.
    #[serde(skip_serializing_if = "is_default")]
    pub is_free: bool,
}

/// A named place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Marker {
    pub name: String,
    pub note: String,
    pub place: LatLon,
    #[serde(skip_serializing_if = "is_default")]
    pub kind: MarkerKind,
    #[serde(skip_serializing_if = "is_default")]
    pub importance: Importance,
    /// Whether it is left out of exports, unless they ask for secrets.
    #[serde(skip_serializing_if = "is_default")]
    pub is_secret: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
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
    Pin,
    City,
    Town,
    /// Put near a coast, it lands on the shore
    Port,
    Castle,
    Ruin,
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
    Minor,
    #[default]
    Normal,
    Major,
}

impl Marker {
    /// The most characters in a new name. A save may hold longer ones, which are shown cut short.
    #[doc(hidden)]
    pub const LONGEST_NAME: usize = 200;

    /// A marker with no note.
    pub fn new(name: impl Into<String>, place: LatLon) -> Self {
        Self { name: name.into(), place, ..Self::default() }
    }

    /// A port moves to the shore, if one is near. This takes some milliseconds.
    #[doc(hidden)]
    pub fn grounded(self, world: &WorldState) -> Self {
        let shore = (self.kind == MarkerKind::Port).then(|| shore_near(world, self.place));
        Self { place: shore.flatten().unwrap_or(self.place), ..self }
    }
}

impl Annotations {
    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        self.markers.iter().try_for_each(|marker| marker.place.checked().map(drop))?;
        self.view.validate()
    }
}

impl View {
    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        self.at.map(LatLon::checked).transpose()?;
        Error::unless_within("altitude-km", self.altitude_km, 0.0..=1e6)?;
        let steepest = if self.is_free { 180.0 } else { 90.0 };
        Error::unless_within("pitch", Some(self.pitch), 0.0..=steepest)?;
        Error::unless_within("heading", Some(self.heading), -360.0..=360.0)?;
        Error::unless_within("month", self.month, 1..=12)?;
        Error::unless_within("clouds", self.clouds, 0.0..=1.0)
    }
}
