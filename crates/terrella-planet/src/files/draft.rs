//! Files that appear whole or not at all.

use std::fs::File;
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use tempfile::{NamedTempFile, TempPath};

use crate::{Error, Result};

const SUFFIX: &str = ".partial";
const RETRY_WAITS_MS: [u64; 7] = [5, 20, 50, 125, 300, 600, 1200];

/// This program's drafts. The lock is also held while any is made or moved into place.
static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn live() -> MutexGuard<'static, Vec<PathBuf>> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the program at once, whatever its threads are writing, and leaves no draft behind.
pub fn discard_all_and_exit(status: u8) -> ! {
    let live = live();
    live.iter().for_each(|draft| drop(fs::remove_file(draft)));
    std::process::exit(status.into())
}

/// A file being written beside its destination. Dropping it leaves the folder as it was.
pub struct DraftFile {
    out: BufWriter<File>,
    file: Finished,
}

/// A draft that is whole, closed and on the disk, but not yet in its place.
pub struct Finished {
    /// As the user named it.
    path: PathBuf,
    /// With links followed, so that a link stays a link.
    destination: PathBuf,
    temporary: TempPath,
}

impl DraftFile {
    pub fn create(path: &Path) -> Result<Self> {
        let destination = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let mut live = live();
        let temporary = temporary_beside(&destination).map_err(|error| Error::io(path, error))?;
        let (file, temporary) = temporary.into_parts();
        live.retain(|draft| draft.exists());
        live.push(temporary.to_path_buf());
        let out = BufWriter::new(file);
        let path = path.to_owned();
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
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn commit(self) -> Result<PathBuf> {
        let _uninterrupted = live();
        self.move_into_place()
    }

    /// Commits all of the files or, if one cannot be, puts every old one back.
    pub fn commit_all(files: Vec<Self>) -> Result<Vec<PathBuf>> {
        let _uninterrupted = live();
        let mut replaced = Vec::new();
        let last = files.len().saturating_sub(1);
        let commit = |(index, file): (usize, Self)| {
            // Nothing can fail after the last, so it replaces its old file in one step.
            let old = if index < last { file.set_old_aside()? } else { None };
            let destination = file.destination.clone();
            let moved = file.move_into_place();
            if moved.is_ok() || old.is_some() {
                replaced.push((destination, old));
            }
            moved
        };
        let committed: Result<Vec<PathBuf>> = files.into_iter().enumerate().map(commit).collect();
        for (destination, old) in replaced {
            let _ = match (old, &committed) {
                (Some(old), Ok(_)) => fs::remove_file(old),
                (Some(old), Err(_)) => rename(&old, &destination),
                (None, Err(_)) => fs::remove_file(destination),
                (None, Ok(_)) => Ok(()),
            };
        }
        committed
    }

    /// Under a name that is never tidied away, in case the program is killed before it is done.
    fn set_old_aside(&self) -> Result<Option<PathBuf>> {
        if !self.destination.is_file() {
            return Ok(None);
        }
        let aside = self.temporary.with_extension("old");
        rename(&self.destination, &aside).map_err(|error| Error::io(&self.path, error))?;
        Ok(Some(aside))
    }

    fn move_into_place(self) -> Result<PathBuf> {
        let mut temporary = self.temporary;
        rename(&temporary, &self.destination).map_err(|error| Error::io(&self.path, error))?;
        temporary.disable_cleanup(true);
        Ok(self.path)
    }
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    // Windows refuses while a virus scanner, an indexer or a sync client has either file open.
    const IN_USE: [i32; 3] = [5, 32, 33];
    let may_pass = |error: &io::Error| {
        cfg!(windows) && error.raw_os_error().is_some_and(|code| IN_USE.contains(&code))
    };
    retried(|| fs::rename(from, to), may_pass)
}

/// Tries again after each of [`RETRY_WAITS_MS`], while the error is one that may pass.
fn retried(
    mut attempt: impl FnMut() -> io::Result<()>,
    may_pass: impl Fn(&io::Error) -> bool,
) -> io::Result<()> {
    for wait_ms in RETRY_WAITS_MS {
        match attempt() {
            Err(error) if may_pass(&error) => {
                std::thread::sleep(std::time::Duration::from_millis(wait_ms))
            }
            outcome => return outcome,
        }
    }
    attempt()
}

pub fn folder_of(path: &Path) -> &Path {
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
    let temporary = loop {
        let temporary =
            tempfile::Builder::new().prefix(&prefix).suffix(SUFFIX).make_in(folder, create)?;
        // A file system without locks or permissions is still fit to write to.
        let _ = temporary.as_file().lock();
        // Until it was locked, another program could take it for abandoned.
        if temporary.path().exists() {
            break temporary;
        }
    };
    let _ = existing.map(|old| temporary.as_file().set_permissions(old.permissions()));
    Ok(temporary)
}

/// Removes a file's drafts that were left by a program that was killed: a live one holds a lock.
fn remove_abandoned(folder: &Path, prefix: &str) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name.to_str().is_some_and(|name| name.starts_with(prefix) && name.ends_with(SUFFIX))
            && entry.metadata().is_ok_and(|draft| draft.is_file())
            && let Ok(draft) = File::open(entry.path())
            && draft.try_lock().is_ok()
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
        assert!(matches!(DraftFile::create(&path).unwrap().fill(failing), Err(Error::Cancelled)));
        let finished = DraftFile::create(&path).unwrap().fill(|out| out.write_all(b"new")).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        finished.commit().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn only_a_refusal_that_may_pass_is_tried_again() {
        for (kind, expected_attempts) in [(ErrorKind::ResourceBusy, 3), (ErrorKind::NotFound, 1)] {
            let mut attempts = 0;
            let attempt = || {
                attempts += 1;
                if attempts < 3 { Err(kind.into()) } else { Ok(()) }
            };
            let outcome = retried(attempt, |error| error.kind() == ErrorKind::ResourceBusy);
            assert_eq!((attempts, outcome.is_ok()), (expected_attempts, expected_attempts == 3));
        }
    }

    #[test]
    fn several_files_are_committed_together_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new, blocked] = ["old", "new", "blocked"].map(|name| folder.path().join(name));
        fs::write(&old, "before").unwrap();
        let draft =
            |path| DraftFile::create(path).unwrap().fill(|out| out.write_all(b"after")).unwrap();
        for order in [[&old, &new, &blocked], [&old, &blocked, &new]] {
            let drafts = order.map(|path| draft(path));
            fs::create_dir(&blocked).unwrap();
            assert!(
                Finished::commit_all(drafts.into()).unwrap_err().to_string().contains("blocked")
            );
            fs::remove_dir(&blocked).unwrap();
            assert_eq!(fs::read(&old).unwrap(), b"before");
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        }
        Finished::commit_all(vec![draft(&old), draft(&new)]).unwrap();
        assert_eq!(fs::read(&old).unwrap(), b"after");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }

    #[test]
    fn an_abandoned_draft_is_removed_even_if_it_is_empty() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("map");
        let abandoned = DraftFile::create(&path).unwrap().file.temporary.keep().unwrap();
        // A process that another test is starting may hold the lock for a moment.
        File::open(&abandoned).unwrap().lock().unwrap();
        DraftFile::write_file(&path, b"new").unwrap();
        assert!(!abandoned.exists());
    }

    #[test]
    fn a_draft_that_is_being_written_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("map");
        let interrupted = |out: &mut BufWriter<File>| {
            out.write_all(b"slow").and_then(|()| out.flush())?;
            DraftFile::write_file(&path, b"quick").map_err(io::Error::other)
        };
        DraftFile::create(&path).unwrap().fill(interrupted).unwrap().commit().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"slow");
    }
}
