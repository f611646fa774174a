//! A place as a user gives it: by its coordinates, or by its name.

use std::str::FromStr;

use super::Marker;
use crate::detail::Spotter;
use crate::gazetteer::{Gazetteer, folded};
use crate::{Error, LatLon, Result, World};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Whereabouts {
    At(LatLon),
    Named(String),
}

impl FromStr for Whereabouts {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::of(text, text.parse())
    }
}

impl Whereabouts {
    /// Text that failed as coordinates is a name, unless it has no letters but the compass's.
    pub fn of(text: &str, coordinates: Result<LatLon>) -> Result<Self> {
        let is_wordy = text.chars().any(|c| c.is_alphabetic() && !"NSEWnsewº".contains(c))
            || text.chars().all(|c| c.is_alphabetic() || c == ' ') && !text.trim().is_empty();
        match coordinates {
            Err(_) if is_wordy => Ok(Self::Named(text.trim().to_owned())),
            other => other.map(Self::At),
        }
    }

    pub fn coordinates(&self) -> Option<LatLon> {
        if let Self::At(place) = self { Some(*place) } else { None }
    }

    /// A marker's name wins over the gazetteer's.
    pub fn find(&self, world: &World, markers: &[Marker]) -> Result<LatLon> {
        let name = match self {
            Self::At(place) => return Ok(*place),
            Self::Named(name) => name,
        };
        if let Some(marker) = markers.iter().find(|marker| folded(&marker.name) == folded(name)) {
            return Ok(marker.place);
        }
        Ok(LatLon::of(Gazetteer::of(world).named(name)?.settled(&Spotter::new(world)).at))
    }
}
