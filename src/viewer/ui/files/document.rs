//! What belongs to the world on screen: its file and its markers.

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use crate::viewer::Globe;
use crate::{Marker, View, World};

#[derive(Default)]
pub struct Document {
    pub path: Option<PathBuf>,
    pub markers: Vec<Marker>,
    /// As the file has them.
    saved_markers: Vec<Marker>,
    world: Option<Weak<World>>,
    /// Takes over only when its world appears, so that a failure or a cancellation loses nothing.
    next: Next,
}

#[derive(Default)]
struct Next {
    path: Option<PathBuf>,
    markers: Vec<Marker>,
    sight: Sight,
    /// Those of the present markers that the user has agreed to leave behind.
    given_up: Vec<Marker>,
}

/// What a finished save wrote.
pub struct Saved {
    pub world: Weak<World>,
    pub path: PathBuf,
    pub markers: Vec<Marker>,
}

/// Where the camera goes when a world appears.
#[derive(Default)]
pub enum Sight {
    #[default]
    Unchanged,
    Overview,
    Saved(View),
}

pub struct Arrival {
    pub sight: Sight,
    pub is_first: bool,
}

impl Document {
    /// For the first world, which is on its way.
    pub fn awaiting(path: Option<PathBuf>, markers: Vec<Marker>) -> Self {
        Self { next: Next { path, markers, ..Next::default() }, ..Self::default() }
    }

    pub fn has_unsaved_markers(&self) -> bool {
        self.markers != self.saved_markers
    }

    /// The file's name without its extension, or else the seed.
    pub fn name(&self, globe: &Globe) -> String {
        let stem = self.path.as_ref().and_then(|path| path.file_stem());
        let seed = globe.world().map(|world| world.recipe().seed.trim()).filter(|s| !s.is_empty());
        stem.map_or_else(
            || seed.unwrap_or("world").to_owned(),
            |s| s.to_string_lossy().into_owned(),
        )
    }

    pub fn title(&self, globe: &Globe) -> String {
        let name: String = self.name(globe).chars().filter(|c| !c.is_control()).take(80).collect();
        let kind = if self.path.is_none() && globe.world().is_some() { "Seed " } else { "" };
        format!("{kind}{name}{}", if self.has_unsaved_markers() { " •" } else { "" })
    }

    /// The name, fit to begin a file's.
    pub fn stem(&self, globe: &Globe) -> String {
        let plain = |c: char| if c.is_alphanumeric() || "_ ".contains(c) { c } else { '-' };
        self.name(globe).chars().map(plain).take(48).collect()
    }

    pub(super) fn expect(
        &mut self,
        path: Option<PathBuf>,
        markers: Vec<Marker>,
        sight: Sight,
        given_up: Vec<Marker>,
    ) {
        self.next = Next { path, markers, sight, given_up };
    }

    /// Does nothing if the world is not new.
    pub(super) fn adopt(&mut self, world: &Arc<World>) -> Option<Arrival> {
        let world = Arc::downgrade(world);
        if self.is_of(&world) {
            return None;
        }
        let Next { path, markers, sight, given_up } = std::mem::take(&mut self.next);
        self.markers.retain(|marker| !given_up.contains(marker) && !markers.contains(marker));
        self.markers.splice(0..0, markers.clone());
        (self.path, self.saved_markers) = (path, markers);
        Some(Arrival { sight, is_first: self.world.replace(world).is_none() })
    }

    pub(super) fn note_saved(&mut self, saved: Saved) {
        if self.is_of(&saved.world) {
            (self.path, self.saved_markers) = (Some(saved.path), saved.markers);
        }
    }

    fn is_of(&self, world: &Weak<World>) -> bool {
        self.world.as_ref().is_some_and(|own| own.ptr_eq(world))
    }
}
