//! What a user adds to a world: where they were looking, and the places they marked.

use crate::world_state::marker::Marker;
use crate::world_state::marker::MarkerKind;
use crate::world_state::marker::is_default;
use serde::{Deserialize, Serialize};
use terrella_planet::{Error, LatLon, Result};

use crate::gazetteer::shore_near;
use crate::{Layer, WorldState};

/// What a save holds besides the world.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Annotations {
    /// Where the user was looking.
    pub view: View,
    /// The points that they placed.
    pub markers: Vec<Marker>,
}

/// What the window shows. Where a field is `None`, the window chooses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct View {
    /// The point looked at.
    pub at: Option<LatLon>,
    /// Of the camera.
    pub altitude_km: Option<f64>,
    /// Degrees from straight down, to 90 at the horizon.
    pub pitch: f64,
    /// Degrees clockwise from north up.
    pub heading: f64,
    /// What the globe shows.
    pub layer: Layer,
    /// 1 is January.
    pub month: Option<u8>,
    /// From 0 (none) to 1.
    pub clouds: Option<f64>,
    /// Whether the camera is free: `at` is then the point under the eye, and `pitch` goes up to 180.
    #[serde(skip_serializing_if = "is_default")]
    pub is_free: bool,
}

impl Marker {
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
        self.markers.iter().try_for_each(Marker::validate)?;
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
