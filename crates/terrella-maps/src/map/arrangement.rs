//! What the user has done to one page's lettering and furniture.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use terrella_planet::files::inputs::read_limited;
use terrella_planet::{Error, LatLon, Result};

const FONT_LIMIT_MB: u64 = 24;

/// Whose names a map letters.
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
pub enum Names {
    /// Yours, and then generated ones where there is room
    #[default]
    All,
    /// Only those of the places that you made or changed
    Own,
}

/// What has been moved on a page. Positions are shares of the map's width and height from its top left.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Arrangement {
    /// By the place's id, or else by its name.
    pub labels: BTreeMap<String, LabelAdjustment>,
    /// The middle of the title.
    pub title_at: Option<[f64; 2]>,
    /// The middle of the compass rose.
    pub compass_at: Option<[f64; 2]>,
    /// The middle of the key.
    pub key_at: Option<[f64; 2]>,
}

/// How one name is written. It is left to the map to place, unless it is moved, turned or bent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct LabelAdjustment {
    /// The place under its middle.
    pub at: Option<LatLon>,
    /// Clockwise from level.
    pub turn_deg: f64,
    /// How far it curves from end to end, up to 120. Positive makes an arch.
    pub bend_deg: f64,
    /// A factor on its letters, 0.3 to 6.
    pub size: Option<f64>,
    /// Ems between its letters, up to 3.
    pub spacing: Option<f64>,
    /// Whether it is left out.
    pub is_hidden: bool,
}

impl LabelAdjustment {
    pub(crate) fn is_fixed(&self) -> bool {
        self.at.is_some() || self.turn_deg != 0.0 || self.bend_deg != 0.0
    }
}

impl Arrangement {
    pub(crate) fn validate(&self) -> Result<()> {
        let shares = [self.title_at, self.compass_at, self.key_at].into_iter().flatten().flatten();
        shares.into_iter().try_for_each(|share| {
            Error::unless_within("a position on the page", Some(share), 0.0..=1.0)
        })?;
        self.labels.values().try_for_each(|label| {
            label.at.map(LatLon::checked).transpose()?;
            Error::unless_within("a label's turn", Some(label.turn_deg), -360.0..=360.0)?;
            Error::unless_within("a label's bend", Some(label.bend_deg), -120.0..=120.0)?;
            Error::unless_within("a label's size", label.size, 0.3..=6.0)?;
            Error::unless_within("a label's spacing", label.spacing, 0.0..=3.0)
        })
    }
}

/// A font of the user's, for every word on a map. A saved page holds a copy.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct MapFont {
    pub(crate) bytes: Arc<Vec<u8>>,
    family: String,
}

impl MapFont {
    /// From a TrueType or OpenType file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::of(read_limited(path, FONT_LIMIT_MB, "a font")?)
            .map_err(|why| Error::bad_file(path, why))
    }

    /// What its maker calls it.
    pub fn family(&self) -> &str {
        &self.family
    }

    fn of(bytes: Vec<u8>) -> std::result::Result<Self, &'static str> {
        let bytes = Arc::new(bytes);
        let mut fonts = cosmic_text::fontdb::Database::new();
        fonts.load_font_source(cosmic_text::fontdb::Source::Binary(bytes.clone()));
        let family = fonts.faces().next().and_then(|face| Some(face.families.first()?.0.clone()));
        Ok(Self {
            family: family.ok_or("this is not a TrueType or OpenType font (.ttf or .otf)")?,
            bytes,
        })
    }
}

impl PartialEq for MapFont {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.bytes, &other.bytes) || self.bytes == other.bytes
    }
}

impl std::fmt::Debug for MapFont {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.family.fmt(out)
    }
}

impl TryFrom<String> for MapFont {
    type Error = &'static str;

    fn try_from(base64: String) -> std::result::Result<Self, Self::Error> {
        Self::of(BASE64_STANDARD.decode(base64).unwrap_or_default())
    }
}

impl From<MapFont> for String {
    fn from(font: MapFont) -> Self {
        BASE64_STANDARD.encode(&*font.bytes)
    }
}
