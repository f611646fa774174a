//! What the window remembers from one run to the next.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::formats::draft::Draft;
use crate::streaming::Waker;
use crate::viewer::display::Display;
use crate::viewer::ui::chrome::Page;
use crate::viewer::ui::export::Form;
use crate::viewer::ui::widgets::Task;
use crate::{Error, Projection, Units};

const RECENT_FILES: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub units: Units,
    /// A factor on the size of the panels, over the system's own.
    pub scale: f32,
    /// `None` hides the sidebar.
    pub page: Option<Page>,
    pub shows_flat_map: bool,
    pub flat_projection: Projection,
    pub display: Display,
    pub export: Form,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    /// Where file dialogs start.
    pub folder: Option<PathBuf>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            units: Units::default(),
            scale: 1.0,
            page: Some(Page::World),
            shows_flat_map: false,
            flat_projection: Projection::Robinson,
            display: Display::default(),
            export: Form::default(),
            recent: Vec::new(),
            folder: None,
        }
    }
}

impl Preferences {
    pub fn remember(&mut self, path: &Path) {
        // The file that holds these is text.
        let Some(path) = std::path::absolute(path).ok().filter(|p| p.to_str().is_some()) else {
            return;
        };
        self.recent.retain(|known| *known != path);
        self.recent.insert(0, path);
        self.recent.truncate(RECENT_FILES);
    }

    /// The layer and the month belong to a world's view, and are saved with that.
    pub fn follow(&mut self, display: Display) {
        let Display { layer, month, annual, playing, debug, .. } = Display::default();
        self.display = Display { layer, month, annual, playing, debug, ..display };
    }

    /// The file may have been edited.
    fn within_limits(mut self) -> Self {
        self.follow(self.display);
        let display = &mut self.display;
        for (value, low, high) in [
            (&mut self.scale, 0.5, 3.0),
            (&mut display.exaggeration, 1.0, 10.0),
            (&mut display.clouds, 0.0, 1.0),
            (&mut display.layer_opacity, 0.0, 1.0),
            (&mut display.hour, 0.0, 24.0),
            (&mut display.river_threshold_m3s, 0.0, 1e6),
        ] {
            *value = value.clamp(low, high);
        }
        self
    }
}

/// The file of preferences. If it cannot be read or written, the window works without it.
pub struct Store {
    path: Option<PathBuf>,
    written: Preferences,
    writing: Option<Task<()>>,
}

impl Store {
    pub fn of_user() -> Self {
        Self::at(dirs::config_dir().map(|folder| folder.join("terrella").join("settings.json")))
    }

    pub fn at(path: Option<PathBuf>) -> Self {
        Self { path, written: Preferences::default(), writing: None }
    }

    pub fn read(&mut self) -> Preferences {
        let bytes = self.path.as_ref().and_then(|path| fs::read(path).ok()).unwrap_or_default();
        self.written = serde_json::from_slice(&bytes)
            .map_or_else(|_| Preferences::default(), Preferences::within_limits);
        self.written.clone()
    }

    pub fn holds(&self, preferences: &Preferences) -> bool {
        self.writing.is_none() && self.written == *preferences
    }

    /// Does nothing while they are unchanged, or while an earlier write is under way.
    pub fn write(&mut self, preferences: &Preferences, waker: &Waker) {
        Task::finish(&mut self.writing);
        if self.writing.is_some() || self.written == *preferences {
            return;
        }
        self.written = preferences.clone();
        let (Some(path), Ok(text)) = (self.path.clone(), serde_json::to_vec_pretty(preferences))
        else {
            return;
        };
        self.writing = Some(Task::start(waker, move |_| {
            let made = path.parent().map_or(Ok(()), fs::create_dir_all);
            made.map_err(|error| Error::io(&path, error))?;
            Draft::write_file(&path, &text)
        }));
    }
}
