//! How a world looks on a map: colours, legends and projections, defined once for the window and for exports.

mod arrangement;
pub(crate) mod contour;
pub(crate) mod drawn;
mod floes;
pub mod frame;
mod legend;
mod lines;
pub mod natural;
mod options;
mod order;
pub mod overlay;
pub mod paint;
mod palette;
mod palettes;
mod paper;
mod saved_pages;
mod srgb;
mod style;

pub(crate) use terrella_planet::sphere::Bounds;
pub use terrella_planet::sphere::Projection;

pub use arrangement::{Arrangement, LabelAdjustment, MapFont, Names};
pub(crate) use floes::Floes;
pub use legend::{Legend, LegendKey, Tick};
pub use options::{Colouring, MapOptions, MapOverlays, PageOptions};
pub use order::Order;
pub use overlay::tabletop::Lattice;
pub use paint::MapSource;
pub(crate) use palette::PaletteAxis;
pub use palette::{Curve, Palette, Ramp};
pub use palettes::{COAST_INK, OPEN_WATER, PLAIN_LAND, PLAIN_SEA, RIVER_INK};
pub use paper::{Paper, Printing};
pub use srgb::{Rgb, rgb};
pub(crate) use srgb::{mix, to_linear, to_srgb};
pub(crate) use style::Hue;
pub use style::{Inks, Style};
pub(crate) use terrella_detail::provinces::{Province, Provinces};
