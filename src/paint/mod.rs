//! Each layer's colours and legend, defined once for the window and for exports.

mod legend;
pub(crate) mod natural;
mod palette;
mod palettes;
mod provinces;
mod srgb;

pub(crate) use legend::{Key, Legend, Tick};
pub(crate) use palette::{Axis, Curve, Palette, Ramp};
pub(crate) use palettes::{COAST_INK, OPEN_WATER, PLAIN_LAND, PLAIN_SEA, RIVER_INK};
pub(crate) use provinces::Provinces;
pub(crate) use srgb::{Rgb, mix, rgb, to_linear, to_srgb};
