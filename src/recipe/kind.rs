//! The kinds of value that a setting can hold, so that flags and panels are built from the table.

use std::path::PathBuf;

use clap::builder::PossibleValue;

use super::settings::*;
use crate::base::parse::choices;
use crate::sphere::{Bounds, LatLon};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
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
    Choice(fn() -> Vec<PossibleValue>),
}

pub(super) trait SettingType {
    const KIND: Kind;
    const OPTIONAL: bool = false;
}

impl<T: SettingType> SettingType for Option<T> {
    const KIND: Kind = T::KIND;
    const OPTIONAL: bool = true;
}

macro_rules! kinds {
    ($($type:ty => $kind:expr,)*) => {
        $(impl SettingType for $type { const KIND: Kind = $kind; })*
    };
}

kinds! {
    String => Kind::Text,
    PathBuf => Kind::File,
    bool => Kind::Switch,
    u32 => Kind::Integer,
    f64 => Kind::Number,
    [f64; 2] => Kind::Range,
    LatLon => Kind::Place,
    Vec<LatLon> => Kind::Places,
    Bounds => Kind::Bounds,
    HeightmapBeyond => Kind::Choice(choices::<HeightmapBeyond>),
    HeightmapProjection => Kind::Choice(choices::<HeightmapProjection>),
    TerrainMethod => Kind::Choice(choices::<TerrainMethod>),
    HeightmapSea => Kind::Choice(choices::<HeightmapSea>),
}
