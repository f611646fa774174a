//! `#[apply(vectorised)]` compiles a function once for each width of vector, and picks at run time
//! the widest that the processor has. Rust neither fuses nor reorders float arithmetic, so every
//! width gives the same bits.

pub(crate) use macro_rules_attribute::apply;

macro_rules_attribute::attribute_alias! {
    #[apply(vectorised)] =
        #[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))];
}
