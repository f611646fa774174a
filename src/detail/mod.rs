//! Detail below the world's cells: the simple world, regional maps and local tiles.
//!
//! A tile is finished from a *window*: the tile with an apron around it, and the river reaches that
//! cross it. A window is refined from its parent's alone, by steps of bounded reach, so neighbours
//! agree exactly without ever meeting.

mod bumps;
pub(crate) mod cover;
mod desert;
mod finish;
mod forms;
mod landmarks;
mod landscape;
mod level;
mod maker;
mod memo;
mod packed;
mod raster;
mod refine;
mod river_trace;
mod rivers;
mod sampler;
mod sheet;
mod simple;
mod spotter;
mod stamp;
mod subdivision;
#[cfg(test)]
mod tests;
mod tile;

pub use level::Detail;
pub(crate) use maker::TileMaker;
pub(crate) use packed::{HeightScale, PackedTile};
pub(crate) use rivers::{RiverEnd, RiverLine, river_lines};
pub(crate) use sampler::{Ground, Sampler};
pub(crate) use spotter::{Cursor, Spotter};
pub(crate) use tile::{
    CHANNEL_DEEPENING_M, CHANNEL_LEAST_DEPTH_M, Cover, NearestRiver, RIVER_RANGE, Tile,
    channel_half_width_m,
};

/// Raised whenever the same world would get different detail. Saves record it.
pub(crate) const DETAIL_VERSION: u32 = 4;
