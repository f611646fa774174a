//! The river network of a tile, as curves on the sphere. Each level splits its parent's reaches and
//! grows new tributaries on them; nothing here knows about faces.

mod cells;
mod course;
mod delta;
mod lines;
mod reach;
mod section;
mod tributaries;
mod world_reaches;

pub(super) use cells::{RecentCells, cells_near};
pub(crate) use lines::{RiverEnd, RiverLine, river_lines};
pub(super) use reach::{Reach, Vertex, least_drawn_m3s};
pub(super) use section::Section;
pub(super) use tributaries::grow;
pub(super) use world_reaches::world_reaches;
