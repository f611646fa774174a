//! Reading a world: its layers at any place, and the facts of a place.

mod layer;
#[cfg(test)]
mod locality_tests;
mod probe;
mod reader;

pub use layer::Layer;
pub use probe::Probe;
pub use reader::{ICE_NAMES, Reader};
