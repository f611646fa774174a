//! What every other folder builds on. Nothing here knows about planets.

pub(crate) mod error;
pub(crate) mod hash;
pub(crate) mod math;
pub(crate) mod memory;
pub(crate) mod parse;
pub(crate) mod progress;
mod shared;
pub(crate) mod simd;
pub(crate) mod stored;
pub(crate) mod units;

pub(crate) use shared::*;
