//! Painting a map. Its options become a page, a raster reads the ground under the page's pixels in
//! bands, and the overlays' marks are drawn over each band.

pub(crate) mod backdrop;
mod flatten;
pub(crate) mod hillshade;
mod in_memory;
mod knots;
pub(crate) mod overlay;
mod page;
pub(crate) mod painter;
mod picture;
pub(crate) mod print_layout;
pub(crate) mod raster;
pub(crate) mod scenery;
mod source;

pub use in_memory::{Closeup, MapPlacement, MapView, PaintedMap, paint};
pub(crate) use page::MapPage;
pub(crate) use picture::Picture;
pub use source::MapSource;
