//! Terrella makes a believable planet from a seed.
//!
//! **What is stored?** A [`World`]: terrain, climate and drainage on a cubesphere of about 20 km
//! cells, made from a [`Recipe`]. A save holds exactly this.
//!
//! **Where does the detail come from?** Tiles, each a pure function of the world and its place in a
//! quadtree, from the globe's texture down to 5 m a sample. They are made on demand, never saved.
//!
//! **Who reads it?** The window, the exports and `probe`, all through one sampler, so they agree.

#![cfg_attr(
    not(feature = "viewer"),
    allow(
        dead_code,
        unused_imports,
        reason = "some code serves only the viewer, but is tested without it"
    )
)]

mod base;
#[doc(hidden)]
pub mod cli;
mod climate;
mod detail;
mod document;
mod formats;
mod gazetteer;
mod hydrology;
mod map;
mod query;
mod recipe;
mod sphere;
mod streaming;
mod terrain;
#[cfg_attr(not(feature = "viewer"), path = "viewer/absent.rs")]
mod viewer;
mod world;

pub use base::error::{Error, Result};
pub use base::progress::Progress;
pub use base::units::Units;
pub use detail::Detail;
pub use document::{Annotations, Importance, Marker, MarkerKind, View};
pub use formats::export::{Export, Exported, Feature, Overlays};
pub use map::{Lattice, Paper, Projection, Style};
pub use query::{Layer, Probe, Tile, TileAddress, Tiles};
pub use recipe::{HeightmapBeyond, HeightmapProjection, HeightmapSea, Recipe, Size, TerrainMethod};
pub use sphere::{Bounds, LatLon};
pub use terrain::{Brush, Sculpting, Stroke, Water};
pub use world::World;
