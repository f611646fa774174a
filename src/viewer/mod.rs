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

use std::path::PathBuf;

use globe::Globe;
pub(crate) use window::open;

use crate::{Annotations, Recipe, World};

/// What the window opens with.
pub(crate) struct Launch {
    pub start: Start,
    pub annotations: Annotations,
}

pub(crate) enum Start {
    /// The window opens at once, and makes this in the background.
    Recipe(Box<Recipe>),
    /// A world and the file that it came from.
    Saved(Box<World>, PathBuf),
}
