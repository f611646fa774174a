//! The equi-angular cubesphere. A place is a unit vector: +z is the north pole, +x is 0°N 0°E and
//! +y is 0°N 90°E.

mod bounds;
pub(crate) mod coordinates;
mod face;
mod field;
mod grid;
mod lat_lon;
mod place;
mod projection;
mod tile_id;

pub use bounds::Bounds;
pub(crate) use face::{Face, locate_batch};
pub(crate) use field::Field;
pub(crate) use grid::Grid;
pub use lat_lon::LatLon;
pub(crate) use place::Place;
pub use projection::Projection;
pub(crate) use tile_id::{TILE_INTERVALS, TileId};
