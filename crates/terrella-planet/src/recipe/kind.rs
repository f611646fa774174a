//! The kinds of value that a setting can hold, so that flags and panels are built from the table.

use std::path::PathBuf;

use super::settings::*;
use crate::base::choice::{Choice, ChoiceWord};
use crate::sphere::{Bounds, LatLon};

#[derive(Clone, Copy, Debug)]
pub enum SettingKind {
    Text,
    File,
    Switch,
    Integer,
    Number,
    /// Two numbers, the lower first.
    Range,
    Place,
    /// Written with semicolons between them.
    Places,
    Bounds,
    /// One word of a list; each has a name and a line of help.
    Choice(fn() -> Vec<ChoiceWord>),
}

pub(super) trait SettingType {
    const KIND: SettingKind;
    const OPTIONAL: bool = false;
}

impl<T: SettingType> SettingType for Option<T> {
    const KIND: SettingKind = T::KIND;
    const OPTIONAL: bool = true;
}

macro_rules! kinds {
    ($($type:ty => $kind:expr,)*) => {
        $(impl SettingType for $type { const KIND: SettingKind = $kind; })*
    };
}

kinds! {
    String => SettingKind::Text,
    PathBuf => SettingKind::File,
    bool => SettingKind::Switch,
    u32 => SettingKind::Integer,
    f64 => SettingKind::Number,
    [f64; 2] => SettingKind::Range,
    LatLon => SettingKind::Place,
    Vec<LatLon> => SettingKind::Places,
    Bounds => SettingKind::Bounds,
    HeightmapBeyond => SettingKind::Choice(HeightmapBeyond::words),
    HeightmapProjection => SettingKind::Choice(HeightmapProjection::words),
    TerrainMethod => SettingKind::Choice(TerrainMethod::words),
    HeightmapSea => SettingKind::Choice(HeightmapSea::words),
}
