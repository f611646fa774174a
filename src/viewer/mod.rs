//! The window, and pictures of the globe without one.
//!
//! [`Globe`] holds all the state and knows no engine. `window` runs it under Bevy, `ui` edits it
//! with egui, and the plugin draws it.

mod bench;
mod camera;
mod diagnostics;
mod drape;
mod generator;
mod globe;
#[cfg(test)]
mod ground_tests;
mod headless;
#[cfg(test)]
mod label_tests;
mod labels;
mod lettering;
mod listing;
mod pace;
mod photo;
mod resources;
#[cfg(test)]
mod tests;
mod townscape;
mod tracing;
mod ui;
mod walking;
mod window;

pub(crate) use bench::{fly, time_strokes};
use globe::Globe;
pub(crate) use photo::write_pictures;
pub(crate) use window::open;
