//! A file of places, in any of its formats.

use std::path::{Path, PathBuf};

use terrella_planet::files::azgaar::is_azgaar;
use terrella_planet::files::inputs::read_limited;
use terrella_planet::{Error, Progress, Recipe, Result, Stroke};

use super::{OwnPlace, azgaar, edits_for, geojson, table};
use crate::document::Edit;
use crate::{Marker, WorldState};

const FILE_LIMIT_MB: u64 = 32;
const MOST_PLACES: usize = 10_000;

/// Checked as far as it can be without a world.
#[derive(Clone, Debug, Default)]
pub struct PlacesFile {
    pub path: PathBuf,
    pub places: Vec<OwnPlace>,
    /// The rivers and lakes of an Azgaar save.
    pub strokes: Vec<Stroke>,
    /// Whether it has all the people of its world.
    pub is_complete: bool,
    pub notes: Vec<String>,
}

impl PlacesFile {
    /// An Azgaar save lies where `recipe` has put it, if it is that recipe's heightmap.
    pub fn read(path: &Path, recipe: Option<&Recipe>) -> Result<Self> {
        let mut file = Self { path: path.to_owned(), ..Self::default() };
        if is_azgaar(path) {
            (file.places, file.strokes) = azgaar::read(path, recipe)?;
            file.is_complete = true;
        } else {
            let bytes = read_limited(path, FILE_LIMIT_MB, "a file of places")?;
            let is =
                |kind: &&str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(kind));
            file.places = if ["csv", "tsv", "txt"].iter().any(is) {
                table::read(&bytes, &mut file.notes)
                    .map_err(|error| Error::bad_file(path, error))?
            } else if ["xlsx", "xls", "ods", "numbers"].iter().any(is) {
                return Err(Error::bad_file(path, "save the sheet as CSV first"));
            } else {
                geojson::read(path, &bytes)?
            };
        }
        match file.places.len() {
            0 => Err(Error::bad_file(path, "it has no places")),
            1..=MOST_PLACES => Ok(file),
            _ => {
                Err(Error::bad_file(path, format!("a file can have at most {MOST_PLACES} places")))
            }
        }
    }

    /// For a world that already has the file's strokes.
    pub fn edits(
        &self,
        world: &WorldState,
        markers: &[Marker],
        progress: &Progress,
    ) -> Result<Vec<Edit>> {
        let mut edits =
            edits_for(&self.places, world, markers, progress).map_err(|error| match error {
                Error::Cancelled => error,
                _ => Error::bad_file(&self.path, error),
            })?;
        edits.extend(self.is_complete.then_some(Edit::SetUnpeopled(true)));
        Ok(edits)
    }
}
