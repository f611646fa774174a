//! What is being opened, saved or asked about.

use std::path::PathBuf;

use terrella_maps::formats::recovery::Recovery;
use terrella_places::View;
use terrella_places::document::{Document, KnownFile, Work};
use terrella_planet::{Progress, Recipe};

use super::keeper::RecoveryWriter;
use super::picker::Picker;
use super::preferences::LastWorld;
use crate::viewer::ui::widgets::Task;

/// Where the window keeps its own files. It works without them.
pub struct Folders {
    pub settings: Option<PathBuf>,
    pub recovery: Option<PathBuf>,
}

impl Folders {
    pub fn of_user() -> Self {
        let own = |folder: PathBuf, name: &str| folder.join("terrella").join(name);
        Self {
            settings: dirs::config_dir().map(|folder| own(folder, "settings.json")),
            recovery: dirs::data_local_dir().map(|folder| own(folder, "recovery")),
        }
    }
}

/// Something that may end the present world.
pub enum Intent {
    Generate(Box<Recipe>),
    /// With the recovery copy that the document came from, if it did.
    Open(Box<(Document, View)>, Option<Recovery>),
    Quit,
}

pub struct Files {
    pub picker: Picker,
    pub(super) opening: Option<Task<Intent>>,
    pub(super) saving: Saving,
    pub(super) writing_recipe: Option<Task<PathBuf>>,
    pub(super) keeper: RecoveryWriter,
    /// Waits for the user's answer.
    pub(super) asking: Option<FileQuestion>,
    pub(super) is_quitting: bool,
}

impl Files {
    pub fn new(recovery: Option<PathBuf>, last_world: Option<LastWorld>) -> Self {
        Self {
            picker: Picker::default(),
            opening: None,
            saving: Saving::default(),
            writing_recipe: None,
            keeper: RecoveryWriter::new(recovery, last_world),
            asking: None,
            is_quitting: false,
        }
    }

    pub fn is_asking(&self) -> bool {
        self.asking.is_some()
    }

    pub fn is_quitting(&self) -> bool {
        self.is_quitting && self.is_at_rest()
    }

    /// Whether every file that is due has been written.
    pub fn is_at_rest(&self) -> bool {
        !self.saving.is_busy() && self.writing_recipe.is_none() && !self.keeper.is_busy()
    }

    pub fn has_offers(&self) -> bool {
        self.keeper.has_offers()
    }

    pub fn opening(&self) -> Option<&Progress> {
        self.opening.as_ref().map(|task| &task.progress)
    }

    pub fn saving(&self) -> Option<&Progress> {
        self.saving.progress()
    }
}

pub(super) enum FileQuestion {
    /// Whether to leave work, or a running export, behind.
    Leave(Intent),
    /// Whether to write over what another program has put in the file.
    Replace(PathBuf),
}

pub(super) enum SaveRequest {
    /// To the document's own file, unless another program has changed that.
    Again,
    Replace(PathBuf),
}

#[derive(Default)]
pub(super) struct Saving {
    /// Waits for the world, or for an earlier save.
    pub(super) request: Option<SaveRequest>,
    pub(super) task: Option<Task<(Work, KnownFile)>>,
    /// What to go on to, if the save succeeds.
    pub then: Option<Intent>,
}

impl Saving {
    pub fn is_busy(&self) -> bool {
        self.request.is_some() || self.task.is_some()
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.task.as_ref().map(|task| &task.progress)
    }

    /// For a file that the user has agreed to write.
    pub fn replace(&mut self, path: PathBuf) {
        self.request = Some(SaveRequest::Replace(path));
    }
}
