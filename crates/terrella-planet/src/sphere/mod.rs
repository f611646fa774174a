//! The equi-angular cubesphere. A place is a unit vector: +z is the north pole, +x is 0°N 0°E and
//! +y is 0°N 90°E.

mod bounds;
pub mod coordinates;
mod face;
mod field;
mod flat_shape;
mod grid;
mod lat_lon;
mod place;
mod projection;
mod tile_id;

pub use bounds::Bounds;
pub use face::{Face, locate_batch};
pub use field::Field;
pub use flat_shape::{FlatShape, Joining, NearEdges, nearest_on};
pub use grid::Grid;
pub use lat_lon::{LatLon, arc_between};
pub use place::ChartedPoint;
pub use projection::Projection;
pub use tile_id::{TILE_INTERVALS, TileId};
