//! The layers that the window shows and exports write.

use serde::{Deserialize, Serialize};

/// One kind of map.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::VariantArray,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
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
    /// The kind of rock under the soil
    Bedrock,
    /// Deposits of metals, gems, coal and salt
    Ore,
    /// The crops and herds that the climate allows
    Farming,
    /// The lands of each people
    Peoples,
}

impl Layer {
    /// The layer's name as a heading.
    #[doc(hidden)]
    pub fn title(self) -> &'static str {
        match self {
            Self::Relief => "Relief",
            Self::Elevation => "Elevation",
            Self::Surface => "Surface height",
            Self::Temperature => "Temperature",
            Self::Rainfall => "Rainfall",
            Self::Climate => "Köppen climate",
            Self::Rivers => "River discharge",
            Self::Water => "Water",
            Self::Ice => "Snow and ice",
            Self::Roughness => "Roughness",
            Self::Plates => "Tectonic plates",
            Self::Basins => "Drainage basins",
            Self::Population => "Population",
            Self::Bedrock => "Bedrock",
            Self::Ore => "Ore",
            Self::Farming => "Farming",
            Self::Peoples => "Peoples",
            Self::Wind => "Wind",
            Self::Currents => "Ocean currents",
        }
    }

    #[doc(hidden)]
    pub fn is_seasonal(self) -> bool {
        use Layer::*;
        matches!(self, Relief | Temperature | Rainfall | Ice | Wind | Currents)
    }
}
