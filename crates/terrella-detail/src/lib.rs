//! Detail below the world's cells: the simple world, regional maps and local tiles.
//!
//! A tile is finished from a *window*: the tile with an apron around it, and the river reaches that
//! cross it. A window is refined from its parent's alone, by steps of bounded reach, so neighbours
//! agree exactly without ever meeting.
//!
//! This crate is a part of `terrella`, whose API is the one that releases keep.

mod bumps;
pub mod cover;
mod cover_reader;
mod desert;
mod drawn;
mod finish;
mod forms;
mod ground;
mod landmarks;
mod landscape;
mod level_context;
mod maker;
mod memo;
mod packed;
mod padded_tile;
mod patch;
mod point_sampler;
pub mod provinces;
mod raster;
mod refine;
mod river_trace;
mod rivers;
mod sampler;
mod sheet;
mod simple;
mod stamp;
mod subdivision;
#[cfg(test)]
mod tests;
mod tile;

pub use cover_reader::{CoverReader, GroundCover};
pub use ground::Ground;
pub use landmarks::{has_delta, has_volcano};
pub use maker::TileMaker;
pub use packed::{HeightScale, PackedTile};
pub use point_sampler::{LevelSampler, PointSampler};
pub use rivers::{RiverEnd, RiverLine, river_lines};
pub use sampler::Sampler;
pub(crate) use tile::NearestRiver;
pub use tile::{
    CHANNEL_DEEPENING_M, CHANNEL_LEAST_DEPTH_M, Cover, DetailTile, RIVER_RANGE,
    channel_half_width_m,
};

/// Raised whenever the same world would get different detail. Saves record it.
pub const DETAIL_VERSION: u32 = 5;
