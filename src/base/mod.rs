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

/// Declares constants of floats, and `shader_constants`, which gives them to the shaders by name.
macro_rules! shared_constants {
    ($($(#[$doc:meta])* const $name:ident: $type:ty = $value:expr;)*) => {
        $($(#[$doc])* const $name: $type = $value;)*

        #[cfg(feature = "viewer")]
        pub(crate) fn shader_constants() -> Vec<(&'static str, Vec<f32>)> {
            vec![$((stringify!($name), bytemuck::cast_slice(&[$name]).to_vec())),*]
        }
    };
}
pub(crate) use shared_constants;

/// Constants with their names, for the shaders to share.
#[cfg(feature = "viewer")]
macro_rules! named {
    ($($name:ident),*) => { [$((stringify!($name), $name)),*] };
}
#[cfg(feature = "viewer")]
pub(crate) use named;
