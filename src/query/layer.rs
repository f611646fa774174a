//! The layers that the window shows and exports write.

use serde::{Deserialize, Serialize};

/// One kind of map.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Layer {
    /// Natural colour, shaded; pictures only
    #[default]
    Relief,
    /// Metres above sea level of the ground, or of the bed under water
    Elevation,
    /// Metres of the water surface where there is water, else of the ground
    Surface,
    /// °C near the surface
    Temperature,
    /// Millimetres in the month, or in the year
    Rainfall,
    /// The Köppen class
    Climate,
    /// Mean discharge in m³/s
    Rivers,
    /// The kind of water
    Water,
    /// Snow, sea ice, glaciers and frozen lakes
    Ice,
    /// How rugged the land is, 0 to 1
    Roughness,
    /// Tectonic plates
    Plates,
    /// Drainage basins
    Basins,
    /// Wind speed in m/s
    Wind,
    /// Ocean current speed in m/s
    Currents,
    /// People a km²
    Population,
}
