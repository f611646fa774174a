//! Saves and exports.

pub(crate) mod draft;
pub(crate) mod export;
pub(crate) mod save;
mod source;

pub(crate) use source::Source;
