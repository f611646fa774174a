//! Reading a world: its layers at any place, the facts of a place, and tiles for other programs.

mod layer;
#[cfg(test)]
mod locality_tests;
#[cfg(test)]
mod pinned_tests;
mod probe;
mod reader;
mod tiles;

pub use layer::Layer;
pub use probe::Probe;
pub(crate) use reader::{ICE_NAMES, Reader};
pub use tiles::{Tile, TileAddress, Tiles};
