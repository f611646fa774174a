//! The styles of a map, and the inks of each.

use serde::{Deserialize, Serialize};

use super::overlay::Typeface;
use super::{Rgb, rgb};

/// How a relief map is drawn.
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
pub enum Style {
    /// The colours of the ground, shaded
    #[default]
    Natural,
    /// Height tints, depth bands and crisp lines
    Atlas,
    /// Drawn mountains and woods, in brown ink on old paper
    Parchment,
    /// The same drawing in black on white, for print
    Ink,
}

/// What a name is of, which gives it its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hue {
    Sea,
    River,
    Land,
    Relief,
    Cover,
    Realm,
    Town,
    Pin,
}

pub struct Inks {
    pub paper: Rgb,
    pub ink: Rgb,
    /// For coasts and rivers.
    pub water: Rgb,
    pub road: Rgb,
    pub road_is_dashed: bool,
    pub border: Rgb,
    /// How strongly a realm's colour lines its border.
    pub band_opacity: f32,
    /// For legends and grids.
    pub typeface: Typeface,
    /// Letters, and their halo with its opacity, for each [`Hue`].
    hues: [(u32, u32, f32); 8],
}

impl Inks {
    /// The globe is mostly dark, so its marks are pale.
    pub const GLOBE: Self = Self {
        paper: rgb(0x10141a),
        ink: rgb(0xffffff),
        road: rgb(0xffe3a8),
        border: rgb(0xfff3f0),
        band_opacity: 0.55,
        hues: [
            (0xa9cdf0, 0x0b1d38, 0.45),
            (0xbfe0ff, 0x0b1624, 0.75),
            (0xfff8ea, 0x10141a, 0.65),
            (0xffe9c9, 0x17120c, 0.7),
            (0xf1f3d4, 0x12150c, 0.68),
            (0xffdcd2, 0x220d10, 0.75),
            (0xffffff, 0x10141a, 0.85),
            (0xffffff, 0x10141a, 0.92),
        ],
        ..Self::NATURAL
    };

    const NATURAL: Self = Self {
        paper: rgb(0xfdfbf6),
        ink: rgb(0x1c2530),
        water: rgb(0x3680d0),
        road: rgb(0x7a2d12),
        road_is_dashed: false,
        border: rgb(0x2a1420),
        band_opacity: 0.6,
        typeface: Typeface::Plain,
        hues: [
            (0xe3f0fb, 0x16355c, 0.5),
            (0x12467e, 0xf2f7fb, 0.8),
            (0x1c2530, 0xfdfbf6, 0.72),
            (0x43290f, 0xfdfbf6, 0.75),
            (0x23330f, 0xfdfbf6, 0.72),
            (0x6a1420, 0xfdfbf6, 0.8),
            (0x1c2530, 0xfdfbf6, 0.88),
            (0xc8372d, 0xfdfbf6, 0.92),
        ],
    };

    const ATLAS: Self = Self {
        paper: rgb(0xfbf8ef),
        ink: rgb(0x24211e),
        water: rgb(0x2f77a8),
        road: rgb(0xb8402a),
        road_is_dashed: false,
        border: rgb(0x5b3560),
        band_opacity: 0.42,
        typeface: Typeface::Book,
        hues: [
            (0x1f6496, 0xd8ecf4, 0.0),
            (0x1b5c8e, 0xf3f1dc, 0.55),
            (0x3a342d, 0xf6f2de, 0.5),
            (0x55300f, 0xf6edd6, 0.55),
            (0x46502a, 0xf6f2de, 0.5),
            (0x5b2a5e, 0xf8f3e4, 0.55),
            (0x1b1917, 0xfbf8ef, 0.72),
            (0xb8281e, 0xfbf8ef, 0.9),
        ],
    };

    const PARCHMENT: Self = Self {
        paper: rgb(0xecdcb4),
        ink: rgb(0x3b2a1a),
        water: rgb(0x35525c),
        road: rgb(0x7d4523),
        road_is_dashed: true,
        border: rgb(0x8e2a1c),
        band_opacity: 0.3,
        typeface: Typeface::Book,
        hues: [
            (0x2f4548, 0xc8cbb0, 0.0),
            (0x29454f, 0xe8d8b0, 0.7),
            (0x3b2a1a, 0xe8d8b0, 0.6),
            (0x3b2a1a, 0xe8d8b0, 0.7),
            (0x40401e, 0xe8d8b0, 0.6),
            (0x8e2a1c, 0xe8d8b0, 0.7),
            (0x2a1c10, 0xecdcb4, 0.85),
            (0x8e2a1c, 0xecdcb4, 0.9),
        ],
    };

    const INK: Self = Self {
        paper: [255; 3],
        ink: [0; 3],
        water: [0; 3],
        road: [0; 3],
        road_is_dashed: true,
        border: [0; 3],
        band_opacity: 0.0,
        typeface: Typeface::Book,
        hues: [(0x000000, 0xffffff, 1.0); 8],
    };

    /// Letters, and their halo with its opacity.
    pub fn of(&self, hue: Hue) -> (Rgb, Rgb, f32) {
        let (letters, halo, opacity) = self.hues[hue as usize];
        (rgb(letters), rgb(halo), opacity)
    }
}

impl Style {
    #[doc(hidden)]
    pub fn inks(self) -> &'static Inks {
        match self {
            Self::Natural => &Inks::NATURAL,
            Self::Atlas => &Inks::ATLAS,
            Self::Parchment => &Inks::PARCHMENT,
            Self::Ink => &Inks::INK,
        }
    }

    /// Whether mountains and woods are drawn as symbols.
    #[doc(hidden)]
    pub fn is_pictorial(self) -> bool {
        matches!(self, Self::Parchment | Self::Ink)
    }
}
