//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::{Error, Result};

const SUFFIX: &str = ".partial";

/// A file being written beside its destination. Dropping it leaves the folder as it was.
pub(crate) struct Draft {
    out: BufWriter<File>,
    file: Finished,
}

/// A draft that is whole, closed and on the disk, but not yet in its place.
pub(crate) struct Finished {
    /// As the user named it.
    path: PathBuf,
    /// With links followed, so that a link stays a link.
    destination: PathBuf,
    temporary: TempPath,
}

impl Draft {
    pub fn create(path: &Path) -> Result<Self> {
        let destination = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let temporary = temporary_beside(&destination).map_err(|error| Error::io(path, error))?;
        let (file, temporary) = temporary.into_parts();
        let (out, path) = (BufWriter::new(file), path.to_owned());
        Ok(Self { out, file: Finished { path, destination, temporary } })
    }

    /// Writes a whole file in one step.
    pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
        Self::create(path)?.fill(|out| out.write_all(bytes))?.commit().map(drop)
    }

    /// Runs a writer, and names the file in any error of its own. An [`Error`] that it passes on
    /// through [`io::Error::other`], such as a cancellation, comes back out unchanged.
    pub fn fill(
        mut self,
        writer: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<Finished> {
        let out = &mut self.out;
        match writer(out).and_then(|()| out.flush()).and_then(|()| out.get_ref().sync_all()) {
            Ok(()) => Ok(self.file),
            Err(error) => {
                Err(error.downcast().unwrap_or_else(|own| Error::io(&self.file.path, own)))
            }
        }
    }
}

impl Finished {
    pub fn commit(self) -> Result<PathBuf> {
        let moved = self.temporary.persist(&self.destination);
        moved.map_err(|failure| Error::io(&self.path, failure.error))?;
        Ok(self.path)
    }
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

fn temporary_beside(destination: &Path) -> io::Result<NamedTempFile> {
    let folder = folder_of(destination);
    let name = destination.file_name().unwrap_or_default();
    let prefix = format!(".terrella-{:08x}-", crc32fast::hash(name.as_encoded_bytes()));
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
        _ => remove_abandoned(folder, &prefix),
    }
    // Unlike a temporary file's own, these are the permissions that a new file usually gets.
    let create = |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
    let temporary =
        tempfile::Builder::new().prefix(&prefix).suffix(SUFFIX).make_in(folder, create)?;
    // A file system without locks or permissions is still fit to write to.
    let _ = temporary.as_file().try_lock();
    let _ = existing.map(|old| temporary.as_file().set_permissions(old.permissions()));
    Ok(temporary)
}

/// Removes a file's drafts that were left by a program that was killed: a live one holds a lock.
fn remove_abandoned(folder: &Path, prefix: &str) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name.to_str().is_some_and(|name| name.starts_with(prefix) && name.ends_with(SUFFIX))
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
        let failing = |out: &mut BufWriter<File>| {
            out.write_all(b"half").and(Err(io::Error::other(Error::Cancelled)))
        };
        assert!(matches!(Draft::create(&path).unwrap().fill(failing), Err(Error::Cancelled)));
        let finished = Draft::create(&path).unwrap().fill(|out| out.write_all(b"new")).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        finished.commit().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_draft_that_is_being_written_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("map");
        let interrupted = |out: &mut BufWriter<File>| {
            out.write_all(b"slow").and_then(|()| out.flush())?;
            Draft::write_file(&path, b"quick").map_err(io::Error::other)
        };
        Draft::create(&path).unwrap().fill(interrupted).unwrap().commit().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"slow");
    }
}
