//! The styles that are drawn, not painted: atlas, parchment and ink.
//!
//! The ground under a map is read once into a [`CoverGrid`], at about the fineness of a pen. Coasts,
//! water lines and depth bands are its contours, and mountains and woods stand where it has them.

mod growth;
mod hachures;
mod mountains;
mod pen;
mod plane;
pub(crate) mod rivers;
mod sheet;
pub(crate) mod symbols;
pub(crate) mod tints;
pub(crate) mod waters;

pub(crate) use sheet::{CoverGrid, CoverSample};
