//! A planet's places: its geography, names, towns and ways, and the document that edits them.
//!
//! This crate is a part of `terrella`, whose API is the one that releases keep.

pub mod document;
pub mod gazetteer;
pub mod lore;
pub mod own;
pub mod query;
pub mod town;
pub mod world_state;

pub use document::{Annotations, View};
pub use query::{Layer, Probe};
pub use world_state::{Importance, Marker, MarkerKind, WorldState};
