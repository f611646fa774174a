//! The simulated planet: terrain, climate and drainage on a cubesphere of about 20 km cells.
//!
//! This crate is a part of `terrella`, whose API is the one that releases keep.

pub mod algorithms;
pub mod base;
pub mod climate;
pub mod files;
pub mod hydrology;
pub mod recipe;
pub mod sphere;
pub mod terrain;
pub mod world;

pub use base::choice::Choice;
pub use base::error::{Error, Result};
pub use base::progress::Progress;
pub use base::units::Units;
pub use recipe::{HeightmapBeyond, HeightmapProjection, HeightmapSea, Recipe, Size, TerrainMethod};
pub use sphere::{Bounds, LatLon, Projection};
pub use terrain::{Brush, Sculpting, Stroke, Water};
pub use world::{Detail, Planet};
