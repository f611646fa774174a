//! Reads a user's map and says what it means, on the world's grid.
//!
//! A file is decoded to a [`UserMap`]. Its `meaning` is found in the picture's own pixels, as a
//! [`Heightmap`] of planes, which the user's [`SeaOrLandSeed`]s steer and correct; its [`PicturePlacement`] puts those on
//! the grid; and `draft` adds what is missing.

mod corrections;
mod decode;
mod draft;
mod greys;
mod heightmap;
mod meaning;
mod oval;
mod page;
mod painted;
mod placement;
mod plane;
mod raster;
#[cfg(test)]
mod reading_tests;
mod sea_level;
mod seeds;
mod survey;
#[cfg(test)]
mod tests;
mod transverse_mercator;
mod understanding;

use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::Path;

use crate::algorithms::FlatRaster;
use crate::recipe::EARTH_NAME;
use crate::{Error, Progress, Recipe, Result};
pub(super) use draft::draft;
pub use heightmap::{HEIGHT_RANGE_KEYWORD, Heightmap};
use meaning::PictureReading;
pub use placement::PicturePlacement;
pub use placement::{PLACING_FLAGS, PROJECTING_FLAG};
pub use raster::UserMap;
pub(crate) use seeds::Doubt;
pub use seeds::{Alternative, SeaOrLandSeed, Shows};
pub use understanding::{Understanding, seeds_of};

/// How a note tells a user of the command line to have a picture read another way.
pub const OVERRIDING_FLAGS: &str = "give --sea-at LAT,LON (a place in the sea), \
    --land-at LAT,LON (one on land), --ignore-at LAT,LON (a key or a ship), --sea-grey G (the grey \
    of sea level), --height-range LO,HI (metres at black and white) or --heightmap-sea; \
    --save-reading FILE.png shows what was understood";

const EARTH_PNG: &[u8] = include_bytes!("../../../assets/earth.png");
/// The ellipsoids of the Earth differ by less than this share.
const SAME_RADIUS: f64 = 0.005;

impl<T> Heightmap<T> {
    fn map<U>(&self, change: impl Fn(&T) -> U) -> Heightmap<U> {
        match *self {
            Self::Metres { ref elevation_m, step_m } => {
                Heightmap::Metres { elevation_m: change(elevation_m), step_m }
            }
            Self::Relief { ref elevation_m, step_m } => {
                Heightmap::Relief { elevation_m: change(elevation_m), step_m }
            }
            Self::Land { ref land, ref elevation_m, step_m } => {
                Heightmap::Land { land: change(land), elevation_m: change(elevation_m), step_m }
            }
            Self::Sketch { ref land, ref elevation_m } => {
                Heightmap::Sketch { land: change(land), elevation_m: change(elevation_m) }
            }
            Self::Mask { ref land } => Heightmap::Mask { land: change(land) },
        }
    }

    pub fn elevation_m(&self) -> Option<&T> {
        match self {
            Self::Metres { elevation_m, .. }
            | Self::Relief { elevation_m, .. }
            | Self::Land { elevation_m, .. }
            | Self::Sketch { elevation_m, .. } => Some(elevation_m),
            Self::Mask { .. } => None,
        }
    }
}

impl Heightmap<FlatRaster> {
    pub fn land(&self) -> FlatRaster {
        match self {
            Self::Metres { elevation_m, .. } | Self::Relief { elevation_m, .. } => {
                elevation_m.map(|metres| f32::from(metres > 0.0))
            }
            Self::Land { land, .. } | Self::Sketch { land, .. } | Self::Mask { land } => {
                land.clone()
            }
        }
    }
}

impl UserMap {
    /// The picture may be averaged down to `least_width` pixels.
    pub fn read(path: &Path, least_width: usize, progress: &Progress) -> Result<Self> {
        let job = decode::DecodeJob { path, least_width, progress };
        let mut map = if path.as_os_str().eq_ignore_ascii_case(EARTH_NAME) && !path.is_file() {
            job.decode(Cursor::new(EARTH_PNG))
        } else {
            job.decode(BufReader::new(File::open(path).map_err(|error| Error::io(path, error))?))
        }?;
        map.find_outline();
        Ok(map)
    }

    /// As finely as a recipe's world can show it.
    pub fn for_world(path: &Path, recipe: &Recipe, progress: &Progress) -> Result<Self> {
        Self::read(path, 4 * recipe.cells as usize, progress)
    }
}

/// The radius that a file gives for its planet, unless that is the Earth's or no recipe could have it.
pub fn stated_radius_km(path: &Path) -> Option<f64> {
    let radius_km = decode::stated(path)?.radius_km?;
    let is_other = (radius_km / Recipe::default().radius_km - 1.0).abs() > SAME_RADIUS;
    (is_other && Recipe { radius_km, ..Recipe::default() }.validate().is_ok()).then_some(radius_km)
}
