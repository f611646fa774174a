//! Reads a user's equirectangular picture and says what it means, on the world's grid.

mod decode;
mod draft;
mod meaning;
mod raster;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::Path;

pub(super) use draft::draft;

use crate::recipe::EARTH_NAME;
use crate::sphere::Field;
use crate::{Error, Progress, Recipe, Result};

/// The keyword of the PNG text chunk that holds `LO,HI`: metres at black and at white.
pub(crate) const HEIGHT_RANGE_KEYWORD: &str = "terrella:height-range";
/// How a note tells a user of the command line to have a picture read another way.
pub(crate) const OVERRIDING_FLAGS: &str = "give --height-range LO,HI (metres at black and white) \
    or --heightmap-sea black, dark, light or lowest";
const EARTH_PNG: &[u8] = include_bytes!("../../../assets/earth.png");

/// What a picture gives. `land` is the share of each cell that is land; `step_m` is the height
/// between two of the picture's greys.
pub(crate) enum Heightmap {
    /// Heights above sea level, to be kept.
    Metres { elevation_m: Field<f32>, step_m: f32 },
    /// Land and seabed with no sea level.
    Relief { elevation_m: Field<f32>, step_m: f32 },
    /// The land's heights, with no seabed.
    Land { land: Field<f32>, elevation_m: Field<f32>, step_m: f32 },
    /// Coasts alone.
    Mask { land: Field<f32> },
}

impl Heightmap {
    pub fn read(
        path: &Path,
        recipe: &Recipe,
        progress: &Progress,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let job = decode::Job { path, least_width: 4 * recipe.cells as usize, progress };
        let raster = if path.as_os_str().eq_ignore_ascii_case(EARTH_NAME) && !path.is_file() {
            job.decode(Cursor::new(EARTH_PNG))?
        } else {
            let file = File::open(path).map_err(|error| Error::io(path, error))?;
            job.decode(BufReader::new(file))?
        };
        let [width, height] = raster.source_size;
        if !(1.8..=2.2).contains(&(width as f64 / height as f64)) {
            notes.push(format!(
                "Warning: the heightmap is {width} × {height} pixels, far from the 2:1 of a \
                 whole-world map, and was stretched to fit."
            ));
        }
        Ok(meaning::interpret(&raster, recipe, notes))
    }
}
