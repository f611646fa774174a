//! The document's name, and its world once that is made.

use std::sync::Arc;

use terrella_places::WorldState;
use terrella_places::document::Document;

use crate::viewer::Globe;

pub fn title(document: &Document) -> String {
    let name: String = document.name().chars().filter(|c| !c.is_control()).take(80).collect();
    let kind = if document.file().is_none() { "Seed " } else { "" };
    format!("{kind}{name}{}", if document.has_unsaved_work() { " •" } else { "" })
}

/// The document's name, fit to begin a file's.
pub fn stem(document: &Document) -> String {
    let plain = |c: char| if c.is_alphanumeric() || "_ ".contains(c) { c } else { '-' };
    document.name().chars().map(plain).take(48).collect()
}

/// The last world that was finished.
pub fn finished_world(globe: &Globe) -> Option<Arc<WorldState>> {
    globe.generator.built().map(|built| built.world.clone())
}
