//! The user's own places on their way in and out: from GeoJSON, a spreadsheet or an Azgaar save, to the
//! edits that put them in a document.

mod azgaar;
mod edits;
mod file;
mod geojson;
mod place;
mod snapping;
mod table;
#[cfg(test)]
mod tests;

pub use edits::edits_for;
pub use file::PlacesFile;
pub use geojson::own_features;
pub use place::OwnPlace;
