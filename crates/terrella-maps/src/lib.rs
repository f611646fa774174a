//! Maps of a planet, and the files that hold it: saves, recovery copies and exports.
//!
//! This crate is a part of `terrella`, whose API is the one that releases keep.

pub mod formats;
pub mod map;

pub use formats::export::{Exported, Feature};
pub use map::{Arrangement, LabelAdjustment, Lattice, MapFont, Names, Paper, Printing, Style};
