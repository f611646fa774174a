//! Grid algorithms, each written once over [`Neighbours`]: for the cubesphere, a region of it, and a
//! flat raster. Ties go to the lower node, so every result is repeatable.

mod flat_raster;
mod flood_fill;
mod flow;
mod neighbours;
mod priority_flood;
mod queue;
mod raster_filters;
mod shortest_paths;
mod union_find;

pub use flat_raster::{FlatRaster, Mask, position_in};
pub use flood_fill::{components, flood_fill};
pub(crate) use flow::accumulate_flow;
pub use neighbours::{Connectivity, Neighbours, RasterSize};
pub(crate) use priority_flood::{PriorityFloodQueue, priority_flood};
pub use queue::{MinQueue, height_key};
pub use shortest_paths::{ShortestPaths, dijkstra};
pub(crate) use union_find::UnionFind;
