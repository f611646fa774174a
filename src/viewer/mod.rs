//! The window, and pictures of the globe without one.
//!
//! [`Globe`] holds all the state and knows no engine. `window` runs it under Bevy, `ui` edits it
//! with egui, and `gpu` draws it.

mod camera;
mod display;
mod generator;
mod globe;
mod planet;
mod ui;
mod window;

use globe::Globe;
pub(crate) use window::open;

/// PLACEHOLDER
pub(crate) fn render(_: crate::cli::Launch, _: &std::path::Path) -> crate::Result<()> {
    Err(crate::Error::Graphics("there is no renderer yet".to_owned()))
}

/// PLACEHOLDER
pub(crate) fn fly(_: crate::cli::Launch) -> crate::Result<serde_json::Value> {
    Err(crate::Error::Graphics("there is no renderer yet".to_owned()))
}
