//! The public library: a thin front over the crates that do the work.

mod export;
mod history;
mod map_image;
mod own;
mod places;
mod product;
mod route;
mod tiles;
mod world;

pub use export::{Export, Overlays};
pub use history::{About, PastEvent};
pub use map_image::MapImage;
pub use places::{Place, Places};
pub use route::{Route, RouteDay};
pub use tiles::{River, Tile, TileAddress, Tiles};
pub use world::World;
