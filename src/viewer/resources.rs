//! What the window and the panels share through Bevy.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::prelude::*;
use terrella_places::document::Document;

use super::Globe;
use crate::cli::launch::LookArgs;

#[derive(Resource, Deref, DerefMut)]
pub(crate) struct GlobeState(pub Globe);

/// What the command line opened, for the panels to take over.
#[derive(Resource)]
pub(crate) struct OpenedDocument {
    pub document: Document,
    /// These win over the remembered settings.
    pub looks: Option<LookArgs>,
    /// The name of a place to go to, once the world has its names.
    pub destination: Option<String>,
    /// Whether no world was asked for.
    pub is_plain: bool,
}

/// Files that the desktop asks a running program to open.
#[derive(Resource)]
pub(crate) struct OpenedFiles(pub crossbeam_channel::Receiver<std::path::PathBuf>);

/// Set when the terminal or the system has asked the program to stop.
#[derive(Resource, Clone, Default)]
pub(crate) struct Interrupted(pub Arc<AtomicBool>);

impl Interrupted {
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
