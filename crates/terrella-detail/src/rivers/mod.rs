//! The river network of a tile, as curves on the sphere. Each level splits its parent's reaches and
//! grows new tributaries on them; nothing here knows about faces.

mod beheading;
mod capture;
mod cells;
mod course;
mod delta;
mod lines;
mod reach;
mod section;
mod settling;
mod strips;
mod tributaries;
mod turning;
mod world_reaches;

pub(super) use beheading::behead;
pub(super) use cells::{RecentCells, cells_near};
pub use lines::river_lines;
pub use reach::RiverEnd;
pub use reach::RiverLine;
pub(super) use reach::{OUTLET_SILL_M, RiverReach, Vertex, least_drawn_m3s};
pub(super) use section::ValleySection;
pub(super) use settling::settle;
pub(super) use strips::ReachStrips;
pub(super) use tributaries::grow;
pub(super) use turning::crossing;
pub(super) use world_reaches::world_reaches;

/// How far from a sample the parent level decides which new streams pass it: the longest course of a
/// tributary, and the reach that it joins.
#[cfg(test)]
pub(super) const GROWTH_REACH_SAMPLES: i32 = course::LONGEST_COURSE as i32 + 4;
