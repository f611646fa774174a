//! Struct update syntax for the `#[non_exhaustive]` types of the public API, which Rust allows only
//! in the crate that declares them.

/// `updated!(Recipe { cells: 64, seed, ..base })`. The base is taken whole.
#[macro_export]
macro_rules! updated {
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { $value };
    ($type:path { $($field:ident $(: $value:expr)?,)+ ..$base:expr }) => {{
        let mut whole = ::core::convert::identity::<$type>($base);
        $(whole.$field = $crate::updated!(@value $field $($value)?);)+
        whole
    }};
}
