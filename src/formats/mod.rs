//! Saves, heightmap import and exports.
