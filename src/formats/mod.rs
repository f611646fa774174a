//! Saves, recovery copies and exports.

pub(crate) mod draft;
pub(crate) mod export;
pub(crate) mod inputs;
mod lon_lat;
mod reading;
pub(crate) mod recovery;
pub(crate) mod save;
mod source;
mod strokes;

pub(crate) use source::{Changes, Source};
pub(crate) use strokes::StrokesFile;
