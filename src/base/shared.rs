//! Constants that the shaders share.

/// Declares constants of floats, and `shader_constants`, which gives them to the shaders by name.
macro_rules! shared_constants {
    ($($(#[$doc:meta])* const $name:ident: $type:ty = $value:expr;)*) => {
        $($(#[$doc])* pub(crate) const $name: $type = $value;)*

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
