//! Reading a world: its layers at any place, and the facts of a place.

mod layer;
#[cfg(test)]
mod locality_tests;
mod outlook;
mod probe;
mod reader;

pub use layer::Layer;
pub use outlook::standing_view;
pub use probe::Probe;
pub use reader::{ICE_NAMES, Reader};
