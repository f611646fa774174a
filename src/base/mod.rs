//! What every other folder builds on. Nothing here knows about planets.

pub(crate) mod error;
pub(crate) mod hash;
pub(crate) mod math;
pub(crate) mod memory;
pub(crate) mod parse;
pub(crate) mod progress;
pub(crate) mod simd;
pub(crate) mod stored;
pub(crate) mod units;

/// Constants with their names, for the shaders to share.
#[cfg(feature = "viewer")]
macro_rules! named {
    ($($name:ident),*) => { [$((stringify!($name), $name)),*] };
}
#[cfg(feature = "viewer")]
pub(crate) use named;
