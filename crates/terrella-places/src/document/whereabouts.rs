//! A place as a user gives it: by its coordinates, or by its name.

use std::str::FromStr;

use terrella_detail::PointSampler;
use terrella_planet::{Detail, Error, LatLon, Result};

use super::Marker;
use crate::WorldState;
use crate::gazetteer::{Gazetteer, folded};

#[derive(Clone, Debug, PartialEq)]
pub enum Whereabouts {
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

    pub fn find(&self, world: &WorldState, markers: &[Marker]) -> Result<LatLon> {
        self.find_with_ground(world, markers).map(|(place, _)| place)
    }

    /// With the detail that a named place stands on. A marker's name wins over the gazetteer's.
    pub fn find_with_ground(
        &self,
        world: &WorldState,
        markers: &[Marker],
    ) -> Result<(LatLon, Option<Detail>)> {
        let name = match self {
            Self::At(place) => return Ok((*place, None)),
            Self::Named(name) => name,
        };
        let alike = markers.iter().filter(|marker| folded(&marker.name) == folded(name));
        if let Some(marker) = alike.min_by_key(|marker| marker.name.trim() != name) {
            let finest = Detail::SpacingM(world.grid.level_spacing_m(world.finest_level()));
            return Ok((marker.place, Some(finest)));
        }
        let place = Gazetteer::of(world).named(name)?;
        Ok((LatLon::of(place.settled(&PointSampler::new(world)).at), Some(place.detail(world))))
    }
}
