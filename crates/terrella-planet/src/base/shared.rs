//! Constants that the shaders share.

/// Declares constants of floats, and `shader_constants`, which gives them to the shaders by name.
#[macro_export]
macro_rules! shared_constants {
    ($($(#[$doc:meta])* const $name:ident: $type:ty = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: $type = $value;)*

        pub fn shader_constants() -> Vec<(&'static str, Vec<f32>)> {
            vec![$((stringify!($name), bytemuck::cast_slice(&[$name]).to_vec())),*]
        }
    };
}

/// Constants with their names, for the shaders to share.
#[macro_export]
macro_rules! named {
    ($($name:ident),*) => { [$((stringify!($name), $name)),*] };
}
