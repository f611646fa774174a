//! The files that a world was made from, which no output may replace.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::{Error, Recipe, Result};

#[derive(Clone, Debug, Default)]
pub struct InputFiles(Vec<PathBuf>);

/// Whether both lead to one file that exists, by whatever links and spellings.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

impl InputFiles {
    pub fn new(files: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(files.into_iter().collect())
    }

    /// With a recipe's picture, and the file beside it that gives its scale.
    pub fn with_picture_of(mut self, recipe: &Recipe) -> Self {
        let pictures = recipe.heightmap.iter();
        self.0
            .extend(pictures.flat_map(|picture| [picture.clone(), picture.with_extension("json")]));
        self
    }

    pub fn refuse_as_output(&self, output: &Path) -> Result<()> {
        if self.0.iter().any(|input| is_same_file(input, output)) {
            let why =
                "the world is made from this file, so it is not replaced; write under another name";
            return Err(Error::Invalid(format!("{}: {why}", output.display())));
        }
        Ok(())
    }
}

/// The whole of a file, unless it is past the limit for `what` it is.
pub fn read_limited(path: &Path, limit_mb: u64, what: &str) -> Result<Vec<u8>> {
    let limit = limit_mb << 20;
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::io(path, error))?;
    if bytes.len() as u64 > limit {
        return Err(Error::bad_file(path, format!("{what} can be at most {limit_mb} MB")));
    }
    Ok(bytes)
}
