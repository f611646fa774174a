//! What the window remembers from one run to the next.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use terrella_places::document::Document;
use terrella_planet::base::parse;
use terrella_planet::files::draft::DraftFile;
use terrella_planet::{Error, Projection, Recipe, Units};

use crate::globe::background::Waker;
use crate::globe::display::Display;
use crate::viewer::ui::chrome::SidebarPage;
use crate::viewer::ui::export::Form;
use crate::viewer::ui::widgets::Task;

const RECENT_FILES: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LastWorld {
    File(PathBuf),
    Recipe(Box<Recipe>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub units: Units,
    /// A factor on the size of the panels, over the system's own.
    pub scale: f32,
    /// `None` hides the sidebar.
    pub page: Option<SidebarPage>,
    pub shows_flat_map: bool,
    /// Whether it takes all of the globe's room.
    pub flat_map_fills: bool,
    pub flat_projection: Projection,
    pub display: Display,
    pub export: Form,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    pub last_world: Option<LastWorld>,
    /// Where file dialogs start.
    pub folder: Option<PathBuf>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            units: Units::default(),
            scale: 1.0,
            page: Some(SidebarPage::World),
            shows_flat_map: false,
            flat_map_fills: false,
            flat_projection: Projection::Robinson,
            display: Display::default(),
            export: Form::default(),
            recent: Vec::new(),
            last_world: None,
            folder: None,
        }
    }
}

impl Preferences {
    /// The world that a plain launch opens anyway is not worth remembering.
    pub fn remember(&mut self, document: &Document) {
        let recipe = &document.plan().recipe;
        // The file that holds these is text.
        match document.file().map(|file| &file.path).filter(|path| path.to_str().is_some()) {
            Some(path) => {
                self.recent.retain(|known| known != path);
                self.recent.insert(0, path.clone());
                self.recent.truncate(RECENT_FILES);
                self.last_world = Some(LastWorld::File(path.clone()));
            }
            None if *recipe == Recipe::default() => {}
            None => self.last_world = Some(LastWorld::Recipe(Box::new(recipe.clone()))),
        }
    }

    /// Takes in what the user has just changed. What a flag or a save has set is for this run only.
    pub fn follow(&mut self, before: Display, after: Display) {
        if before == after {
            return;
        }
        let [before, after, mut kept] = [before, after, self.display].map(|display| json!(display));
        let changes =
            after.as_object().into_iter().flatten().filter(|(key, now)| before[key] != **now);
        changes.for_each(|(key, now)| kept[key] = now.clone());
        self.keep_display(serde_json::from_value(kept).unwrap_or(self.display));
    }

    /// The layer and the month belong to a world's view, and are saved with that. Hexes are the export's.
    /// An hour that suits one view may be night in the next.
    fn keep_display(&mut self, display: Display) {
        let Display { layer, month, annual, playing, debug, hex_km, sun, .. } = Display::default();
        self.display = Display { layer, month, annual, playing, debug, hex_km, sun, ..display };
    }

    /// Takes each value of a file that can be taken, so that a wrong one costs only itself.
    fn of_json(file: &Value) -> Self {
        fn merge(whole: &mut Value, pointer: &str, value: &Value) {
            let mut trial = whole.clone();
            trial.pointer_mut(pointer).into_iter().for_each(|slot| *slot = value.clone());
            if Preferences::deserialize(&trial).is_ok() {
                return *whole = trial;
            }
            for (key, inner) in value.as_object().into_iter().flatten() {
                merge(whole, &format!("{pointer}/{key}"), inner);
            }
        }
        let mut whole = json!(Self::default());
        merge(&mut whole, "", file);
        Self::deserialize(&whole).unwrap_or_default().within_limits()
    }

    /// The file may have been edited.
    fn within_limits(mut self) -> Self {
        self.keep_display(self.display);
        let display = &mut self.display;
        for (value, low, high) in [
            (&mut self.scale, 0.5, 3.0),
            (&mut display.exaggeration, 1.0, 10.0),
            (&mut display.clouds, 0.0, 1.0),
            (&mut display.layer_opacity, 0.0, 1.0),
            (&mut display.hour, 0.0, 24.0),
            (&mut display.exposure, -4.0, 4.0),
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
    pub fn at(path: Option<PathBuf>) -> Self {
        Self { path, written: Preferences::default(), writing: None }
    }

    pub fn read(&mut self) -> Preferences {
        let bytes = self.path.as_ref().and_then(|path| fs::read(path).ok()).unwrap_or_default();
        let json = parse::decode(&bytes).and_then(|text| serde_json::from_str(&text).ok());
        self.written = json.as_ref().map(Preferences::of_json).unwrap_or_default();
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
            DraftFile::write_file(&path, &text)
        }));
    }
}
