//! Terrella makes a believable planet from a seed.
//!
//! **What is stored?** A [`World`]: terrain, climate and drainage on a cubesphere of about 20 km
//! cells, made from a [`Recipe`]. A save holds exactly this.
//!
//! **Where does the detail come from?** Tiles, each a pure function of the world and its place in a
//! quadtree, from the globe's texture down to 20 m a sample. They are made on demand, never saved.
//!
//! **Who reads it?** The window, the exports and `probe`, all through one sampler, so they agree.

// Streaming, packed tiles and lookup tables serve only the viewer, but are tested without it.
#![cfg_attr(not(feature = "viewer"), allow(dead_code, unused_imports))]

#[doc(hidden)]
pub mod cli;
mod climate;
mod detail;
mod error;
mod formats;
mod hash;
mod hydrology;
mod layer;
mod math;
mod memory;
mod paint;
mod probe;
mod progress;
mod recipe;
mod sphere;
mod streaming;
mod terrain;
mod tiles;
mod typed;
mod units;
mod vector;
mod view;
#[cfg(feature = "viewer")]
mod viewer;
mod world;

pub use detail::Detail;
pub use error::{Error, Result};
pub use formats::export::{Bounds, Export, Exported, Feature, Overlays, Projection};
pub use hydrology::Water;
pub use layer::Layer;
pub use probe::Probe;
pub use progress::Progress;
pub use recipe::{HeightmapSea, Recipe, Size, TerrainMethod};
pub use sphere::LatLon;
pub use tiles::{Tile, TileAddress, Tiles};
pub use units::Units;
pub use view::{Annotations, Marker, View};
pub use world::World;

/// Constants with their names, for the shaders to share.
#[cfg(feature = "viewer")]
macro_rules! named {
    ($($name:ident),*) => { [$((stringify!($name), $name)),*] };
}
#[cfg(feature = "viewer")]
use named;
