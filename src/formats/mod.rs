//! Saves, heightmap import and exports.

pub(crate) mod draft;
pub(crate) mod export;
pub(crate) mod heightmap;
pub(crate) mod save;
