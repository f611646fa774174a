//! Where an export's files go.

use std::path::{Path, PathBuf};

use terrella_planet::{Error, Result};

use super::FileFormat;
use crate::map::MapSource;

/// What every product's writer is given. It dereferences to what is exported.
pub(super) struct ExportJob<'a> {
    pub source: MapSource<'a>,
    pub path: &'a Path,
    pub format: FileFormat,
}

impl<'a> std::ops::Deref for ExportJob<'a> {
    type Target = MapSource<'a>;

    fn deref(&self) -> &MapSource<'a> {
        &self.source
    }
}

impl ExportJob<'_> {
    /// The path with `suffix` added to its stem.
    pub fn sibling(&self, suffix: &str) -> PathBuf {
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.extend([suffix.as_ref(), ".".as_ref(), self.path.extension().unwrap_or_default()]);
        self.path.with_file_name(name)
    }

    /// For a file that the user did not name, and that no earlier export wrote.
    pub fn in_the_way(&self, file: &Path) -> Error {
        let name = self.path.display();
        Error::bad_file(
            file,
            format!("{name} needs this name too; move the file, or export under another name"),
        )
    }

    /// The user named none of these files, so they may be replaced only as the whole set that an
    /// earlier export left.
    pub fn check_room(&self, set: &[PathBuf]) -> Result<()> {
        let stray =
            set.iter().find(|file| file.exists()).filter(|_| !set.iter().all(|file| file.exists()));
        stray.map_or(Ok(()), |file| Err(self.in_the_way(file)))
    }
}
