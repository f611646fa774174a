//! Saves, heightmap import and exports.

pub(crate) mod heightmap;
