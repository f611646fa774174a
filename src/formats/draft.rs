//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::{Error, Result};

const PREFIX: &str = ".terrella-";
const SUFFIX: &str = ".partial";

/// A file being written beside its destination. Dropping it leaves the folder as it was.
pub(crate) struct Draft {
    /// As the user named it.
    path: PathBuf,
    /// With links followed, so that a link stays a link.
    destination: PathBuf,
    out: BufWriter<File>,
    temporary: TempPath,
}

impl Draft {
    pub fn create(path: &Path) -> Result<Self> {
        let destination = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let temporary = temporary_beside(&destination).map_err(|error| Error::io(path, error))?;
        let (file, temporary) = temporary.into_parts();
        Ok(Self { path: path.to_owned(), destination, out: BufWriter::new(file), temporary })
    }

    /// Writes a whole file in one step.
    pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
        Self::holding(path, bytes)?.commit().map(drop)
    }

    pub fn holding(path: &Path, bytes: &[u8]) -> Result<Self> {
        let mut draft = Self::create(path)?;
        draft.write(|out| out.write_all(bytes))?;
        Ok(draft)
    }

    /// Runs a writer, and names the file in any error of its own. An [`Error`] that it passes on
    /// through [`io::Error::other`], such as a cancellation, comes back out unchanged.
    pub fn write<T>(
        &mut self,
        writer: impl FnOnce(&mut BufWriter<File>) -> io::Result<T>,
    ) -> Result<T> {
        let written = writer(&mut self.out).and_then(|value| self.out.flush().map(|()| value));
        written.map_err(|error| error.downcast().unwrap_or_else(|own| Error::io(&self.path, own)))
    }

    /// Puts the file in its place, once it is safely on the disk.
    pub fn commit(mut self) -> Result<PathBuf> {
        self.write(|out| out.get_ref().sync_all())?;
        let moved = self.temporary.persist(&self.destination);
        moved.map_err(|failure| Error::io(&self.path, failure.error))?;
        Ok(self.path)
    }
}

fn temporary_beside(destination: &Path) -> io::Result<NamedTempFile> {
    let folder = destination.parent().filter(|folder| *folder != Path::new(""));
    let folder = folder.unwrap_or(Path::new("."));
    let existing = fs::metadata(destination).ok();
    match &existing {
        Some(old) if !old.is_file() => {
            return Err(io::Error::other("this is not an ordinary file"));
        }
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
        }
        None if !folder.is_dir() => {
            return Err(io::Error::new(ErrorKind::NotFound, "its folder does not exist"));
        }
        _ => remove_abandoned(folder),
    }
    // Unlike a temporary file's own, these are the permissions that a new file usually gets.
    let create = |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
    let temporary =
        tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, create)?;
    // A file system without locks or permissions is still fit to write to.
    let _ = temporary.as_file().try_lock();
    let _ = existing.map(|old| temporary.as_file().set_permissions(old.permissions()));
    Ok(temporary)
}

/// Removes the drafts of programs that were killed: a live one holds a lock before it writes.
fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name.to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX))
            && entry.metadata().is_ok_and(|draft| draft.is_file() && draft.len() > 0)
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_file_stands_until_the_new_one_is_committed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("map");
        fs::write(&path, "old").unwrap();
        drop(Draft::holding(&path, b"abandoned").unwrap());
        let draft = Draft::holding(&path, b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        draft.commit().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_dead_program_s_draft_is_removed_and_a_live_one_s_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let dead = folder.path().join(format!("{PREFIX}dead{SUFFIX}"));
        let live = Draft::holding(&folder.path().join("a"), b"live").unwrap();
        fs::write(&dead, "half").unwrap();
        Draft::write_file(&folder.path().join("b"), b"other").unwrap();
        assert!(!dead.exists());
        assert_eq!(fs::read(live.commit().unwrap()).unwrap(), b"live");
    }
}
