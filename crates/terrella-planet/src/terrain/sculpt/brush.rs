//! The brushes, and what can be set on each.

use serde::{Deserialize, Serialize};

use crate::terrain::tools::geometry::RADIUS_KM;
use crate::{Choice, Recipe};

/// What a stroke makes.
#[derive(
    Clone,
    Copy,
    Debug,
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
pub enum Brush {
    /// Land with a ragged coast, a shelf, plains and hills
    Land,
    /// Sea with a ragged coast; a narrow stroke cuts a strait
    Sea,
    /// A mountain range with a crest, spurs, passes and foothills
    Range,
    /// Level ground at a height, edged by escarpments
    Plateau,
    /// Lift the ground
    Raise,
    /// Sink the ground
    Lower,
    /// Wear hills and mountains down
    Smooth,
    /// Break the ground into hills and crags
    Roughen,
    /// A volcano at each point
    Volcano,
    /// An impact crater at each point
    Crater,
    /// A river from the first point to the last, whatever the climate or the land
    River,
    /// A lake, whatever the climate
    Lake,
    /// Multiply the rain; a factor under 1 makes a region drier
    Wetter,
    /// Add to the temperature; a negative amount makes a region colder
    Warmer,
    /// Paint trees, of the kinds that the climate has
    Forest,
    /// Paint reeds and pools
    Marsh,
    /// Paint open grass
    Grass,
    /// Paint sand
    Sand,
    /// Paint bare rock
    Rock,
    /// Take painted cover off again
    Erase,
}

pub(super) const LEAST_RADIUS_KM: f64 = 0.05;
/// A fine stroke's heights and flows go down to these, and not only to its brush's least.
pub(super) const LEAST_FINE_HEIGHT_M: f64 = 1.0;
pub(super) const LEAST_FINE_FLOW_M3S: f64 = 0.02;

/// One number that can be set on a brush.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BrushParameter {
    pub label: &'static str,
    pub unit: &'static str,
    pub default: f64,
    pub least: f64,
    pub most: f64,
}

const fn dial(
    label: &'static str,
    unit: &'static str,
    default: f64,
    range: [f64; 2],
) -> BrushParameter {
    BrushParameter { label, unit, default, least: range[0], most: range[1] }
}

impl Brush {
    /// The word for it in a strokes file.
    pub fn name(self) -> String {
        self.word().to_owned()
    }

    /// Whether it can fill an outline, as well as follow a path.
    pub fn takes_outline(self) -> bool {
        matches!(self, Self::Land | Self::Sea | Self::Plateau | Self::Lake) || self.paints_cover()
    }

    /// Whether it changes what covers the ground, and not its shape.
    pub fn paints_cover(self) -> bool {
        use Brush::*;
        matches!(self, Forest | Marsh | Grass | Sand | Rock | Erase)
    }

    /// Whether it changes the climate, which is no finer than the world's cells.
    #[doc(hidden)]
    pub fn changes_climate(self) -> bool {
        matches!(self, Self::Wetter | Self::Warmer)
    }

    /// Whether it makes one thing at each place, and nothing between them.
    pub fn is_stamp(self) -> bool {
        matches!(self, Self::Volcano | Self::Crater)
    }

    /// Landforms scale with their planet, and so does the default.
    #[doc(hidden)]
    pub fn radius_km(self, recipe: &Recipe) -> BrushParameter {
        let on_earth_km = match self {
            Self::Land | Self::Wetter | Self::Warmer => 500.0,
            Self::Sea | Self::Plateau => 300.0,
            Self::Raise | Self::Lower | Self::Smooth | Self::Roughen => 250.0,
            Self::Range => 170.0,
            Self::Crater | Self::Lake => 100.0,
            Self::Volcano | Self::River => 60.0,
            Self::Forest | Self::Marsh | Self::Grass | Self::Sand | Self::Rock | Self::Erase => {
                50.0
            }
        };
        let scaled_km = on_earth_km * recipe.radius_km / f64::from(RADIUS_KM);
        let cell_km = recipe.radius_km * std::f64::consts::FRAC_PI_2 / f64::from(recipe.cells);
        dial(
            "Radius",
            "km",
            scaled_km.max(2.0 * cell_km).round(),
            [LEAST_RADIUS_KM, recipe.radius_km],
        )
    }

    /// Its height for a fine stroke, whose default suits the radius.
    #[doc(hidden)]
    pub fn fine_height_m(self, radius_km: f64) -> Option<BrushParameter> {
        // A small form can be steeper than a great one.
        let metres_at_1_km = match self {
            Self::Range | Self::Volcano => 420.0,
            Self::Raise | Self::Lower | Self::Crater => 170.0,
            Self::Land => 70.0,
            _ => 25.0,
        };
        let whole = self.height_m()?;
        let default = (metres_at_1_km * libm::pow(radius_km, 0.8)).min(whole.default).round();
        Some(BrushParameter {
            default: default.max(LEAST_FINE_HEIGHT_M),
            least: LEAST_FINE_HEIGHT_M,
            ..whole
        })
    }

    /// The same for its amount.
    #[doc(hidden)]
    pub fn fine_amount(self, radius_km: f64) -> Option<BrushParameter> {
        /// The flow of a stream whose valley has a radius of 1 km.
        const FLOW_M3S: f64 = 6.0;
        let whole = self.amount()?;
        let default = (FLOW_M3S * radius_km).max(LEAST_FINE_FLOW_M3S);
        let of_river = BrushParameter { default, least: LEAST_FINE_FLOW_M3S, ..whole };
        Some(if self == Self::River { of_river } else { whole })
    }

    /// `None` if the brush has no such dial.
    #[doc(hidden)]
    pub fn height_m(self) -> Option<BrushParameter> {
        Some(match self {
            Self::Land => dial("Inland height", "m", 400.0, [10.0, 3000.0]),
            Self::Sea => dial("Depth", "m", 4000.0, [20.0, 11_000.0]),
            Self::Range => dial("Summits", "m", 4000.0, [100.0, 15_000.0]),
            Self::Plateau => dial("Height", "m", 1500.0, [10.0, 10_000.0]),
            Self::Raise | Self::Lower => dial("By", "m", 400.0, [1.0, 10_000.0]),
            Self::Volcano => dial("Height", "m", 3000.0, [100.0, 25_000.0]),
            Self::Crater => dial("Depth", "m", 1200.0, [10.0, 10_000.0]),
            Self::Lake => dial("Depth", "m", 120.0, [10.0, 2000.0]),
            _ => return None,
        })
    }

    /// `None` if the brush has no such dial.
    #[doc(hidden)]
    pub fn amount(self) -> Option<BrushParameter> {
        Some(match self {
            Self::Smooth | Self::Roughen => dial("Strength", "", 0.6, [0.0, 1.0]),
            Self::River => dial("Flow", "m³/s", 3000.0, [10.0, 250_000.0]),
            Self::Wetter => dial("Rain", "×", 2.0, [0.02, 20.0]),
            Self::Warmer => dial("Warmth", "K", 6.0, [-40.0, 40.0]),
            _ => return None,
        })
    }
}
