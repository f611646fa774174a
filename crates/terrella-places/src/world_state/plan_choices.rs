//! The author's say in a town's plan.

use serde::{Deserialize, Serialize};
use terrella_planet::LatLon;

/// What is left as `None` follows from the town's size and its site.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PlanChoices {
    /// Whether a wall goes round it.
    pub has_walls: Option<bool>,
    /// Whether it has a castle.
    pub has_castle: Option<bool>,
    /// Whether it has quays, if it has a shore.
    pub has_harbour: Option<bool>,
    /// Each number gives other streets.
    pub reroll: u32,
    /// The buildings that the user has named or written about.
    pub buildings: Vec<BuildingNote>,
}

/// It belongs to a spot, so after a change of plan it goes to the building that is nearest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct BuildingNote {
    /// A point in the building.
    pub at: LatLon,
    /// With none, it keeps its own.
    pub name: String,
    /// Anything about it.
    pub note: String,
    /// Whether it is left out of exports, unless they ask for secrets.
    pub is_secret: bool,
}
