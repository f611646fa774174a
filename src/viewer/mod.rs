//! The window, and pictures of the globe without one.
//!
//! [`Globe`] holds all the state and knows no engine. `window` runs it under Bevy, `ui` edits it
//! with egui, and `render` draws it.

mod bench;
mod camera;
mod display;
mod drape;
mod generator;
mod globe;
#[cfg(test)]
mod ground_tests;
mod headless;
#[cfg(test)]
mod label_tests;
mod labels;
pub(crate) mod launch;
mod lettering;
mod listing;
mod pace;
mod photo;
mod planet;
mod render;
mod sun;
mod task;
#[cfg(test)]
mod tests;
mod townscape;
mod tracing;
mod ui;
mod window;

pub(crate) use bench::{fly, time_stroke};
use globe::Globe;
pub(crate) use photo::write_pictures;
pub(crate) use window::open;
