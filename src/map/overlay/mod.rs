//! What is drawn over a map or the globe.
//!
//! A [`Scene`] holds the named places, and lays them out by rank through a [`Placer`], behind any
//! projection. A map draws the result on a [`Canvas`], with its grids and cards; the globe draws
//! the same marks as sprites.

mod canvas;
pub(crate) mod cards;
pub(crate) mod graticule;
pub(crate) mod hexes;
mod lettering;
pub(crate) mod pins;
mod placer;
mod scene;
pub(crate) mod streamlines;
mod trace;

pub(crate) use canvas::{Canvas, INK, Ink, Mark};
pub(crate) use lettering::Fonts;
pub(crate) use placer::{Area, Placer};
pub(crate) use scene::{Placed, Scene};
