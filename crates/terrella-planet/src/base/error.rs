//! The one error type. Each message names its cause and is fit to show to a user.

use std::fmt::Display;
use std::ops::RangeInclusive;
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
    /// Refuses, by name, a value that is given and is outside its range or not a number.
    #[doc(hidden)]
    pub fn unless_within<T: PartialOrd + Display>(
        name: &str,
        value: Option<T>,
        range: RangeInclusive<T>,
    ) -> Result<()> {
        let (low, high) = (range.start(), range.end());
        value.filter(|value| !range.contains(value)).map_or(Ok(()), |value| {
            Err(Self::Invalid(format!("{name} must be from {low} to {high}, not {value}")))
        })
    }

    #[doc(hidden)]
    pub fn refuse_if(is_wrong: bool, why: &str) -> Result<()> {
        if is_wrong { Err(Self::Invalid(why.to_owned())) } else { Ok(()) }
    }

    #[doc(hidden)]
    pub fn io(path: &Path, source: std::io::Error) -> Self {
        let path = path.to_owned();
        Self::Io { path, source }
    }

    #[doc(hidden)]
    pub fn bad_file(path: &Path, reason: impl ToString) -> Self {
        let path = path.to_owned();
        let reason = reason.to_string();
        Self::BadFile { path, reason }
    }
}
