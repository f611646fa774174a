//! Saves, recovery copies and exports.

pub mod export;
#[cfg(test)]
mod history_tests;
#[cfg(test)]
mod pinned_tests;
pub mod recovery;
#[cfg(test)]
mod revision_tests;
pub mod save;
mod source;

pub use source::{SourceChanges, WorldSource};
