//! How a world looks on a map: colours, legends and projections, defined once for the window and for exports.

pub(crate) mod contour;
pub(crate) mod drawn;
mod floes;
pub(crate) mod frame;
mod legend;
mod lines;
pub(crate) mod natural;
pub(crate) mod overlay;
mod palette;
mod palettes;
mod paper;
pub(crate) mod provinces;
mod srgb;
mod style;

pub(crate) use crate::sphere::Bounds;
pub use crate::sphere::Projection;
pub(crate) use floes::Floes;
pub(crate) use legend::{Key, Legend, Tick};
pub use overlay::tabletop::Lattice;
pub(crate) use palette::{Axis, Curve, Palette, Ramp};
pub(crate) use palettes::{COAST_INK, OPEN_WATER, PLAIN_LAND, PLAIN_SEA, RIVER_INK};
pub use paper::Paper;
pub(crate) use provinces::{Province, Provinces};
pub(crate) use srgb::{Rgb, mix, rgb, to_linear, to_srgb};
pub use style::Style;
pub(crate) use style::{Hue, Inks};
