//! The files that a planet is made from, and writing any file so that a failure loses nothing.

pub mod azgaar;
pub mod draft;
pub mod geojson;
pub mod inputs;
pub mod lon_lat;
mod reading;
mod strokes;

pub use strokes::StrokesFile;
