//! What every other folder builds on. Nothing here knows about planets.

pub mod choice;
pub(crate) mod error;
pub mod hash;
pub mod math;
pub mod memory;
pub mod parse;
pub(crate) mod progress;
mod shared;
pub mod simd;
pub mod stored;
pub mod units;
mod updated;

pub use crate::{named, shared_constants};
