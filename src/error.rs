//! The one error type. Each message names its cause and is fit to show to a user.

use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

/// Why a request failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request itself is wrong: a bad setting, flag or coordinate.
    #[error("{0}")]
    Invalid(String),
    /// The request is well formed but beyond a limit of memory or time.
    #[error("{0}")]
    TooLarge(String),
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: std::io::Error },
    /// A file was read, but does not hold what it should.
    #[error("{}: {reason}", path.display())]
    BadFile { path: PathBuf, reason: String },
    /// There is no display or no graphics adapter, or drawing failed.
    #[error("{0}")]
    Graphics(String),
    /// [`Progress::cancel`](crate::Progress::cancel) was called.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn io(path: &Path, source: std::io::Error) -> Self {
        let path = path.to_owned();
        Self::Io { path, source }
    }

    pub(crate) fn bad_file(path: &Path, reason: impl ToString) -> Self {
        let (path, reason) = (path.to_owned(), reason.to_string());
        Self::BadFile { path, reason }
    }
}
