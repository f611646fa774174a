//! Tests of the built program and the public library, in one binary so that they link once.

mod commands;
mod conventions;
mod engine_exports;
mod gis_exports;
mod importing;
mod keeping;
mod library;
mod machine;
mod maps;
#[cfg(unix)]
mod mishaps;
#[cfg(target_os = "linux")]
mod own_places;
mod past;
mod printed_maps;
mod program;
#[cfg(feature = "viewer")]
mod render;
mod sculpting;
mod towns;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod window;
