//! What a user makes of a world, and every state that it has been in.
//!
//! A [`WorldState`](crate::WorldState) never changes. A [`Document`] holds a history of small states, each
//! with a [`Plan`] that says how to make its world. Every change is an [`Edit`], and undo only moves
//! through the history.

mod annotations;
mod edit;
mod losses;
mod plan;
mod secrets;
#[cfg(test)]
mod tests;
mod whereabouts;

use crate::WorldState;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use terrella_planet::Recipe;
use terrella_planet::recipe::Preset;

pub use super::world_state::marker::{Importance, Marker, MarkerKind};
use crate::world_state::Amendments;
pub use annotations::{Annotations, View};
pub use edit::Edit;
use edit::EditSubject;
pub use losses::{Losses, losses};
pub use plan::{BuiltWorld, Plan};
pub use secrets::Disclosed;
pub use whereabouts::Whereabouts;

/// What a save keeps. Clones share everything.
#[derive(Clone)]
pub struct Work {
    pub plan: Arc<Plan>,
    pub markers: Arc<Vec<Marker>>,
    pub amendments: Arc<Amendments>,
    /// Which of the document's files it belongs in. Other land is another world, with another file.
    file: usize,
}

impl PartialEq for Work {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.plan, &other.plan)
            && self.file == other.file
            && self.amendments == other.amendments
            && (Arc::ptr_eq(&self.markers, &other.markers) || self.markers == other.markers)
    }
}

impl Work {
    /// Whether there is more to it than a recipe.
    pub fn has_additions(&self) -> bool {
        !self.markers.is_empty() || self.plan.is_sculpted() || !self.amendments.is_empty()
    }
}

#[derive(Clone)]
struct DocumentState {
    work: Work,
    /// The settings as the user has them, which reach the world only when they are applied.
    settings: Arc<Recipe>,
}

/// A file, as it was when it was last read or written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownFile {
    pub path: PathBuf,
    /// Its length, and when it was changed.
    stamp: Option<(u64, SystemTime)>,
}

impl KnownFile {
    pub fn at(path: &Path) -> Self {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let stamp = path.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok();
        Self { path, stamp }
    }

    /// Whether writing it would destroy what another program has put there.
    pub fn has_changed(&self) -> bool {
        Self::at(&self.path).stamp.is_some_and(|now| Some(now) != self.stamp)
    }
}

/// A world's file, and the work that it holds if that is in the history.
#[derive(Default)]
struct Saved {
    file: Option<KnownFile>,
    work: Option<Work>,
}

pub struct Document {
    history: Vec<DocumentState>,
    now: usize,
    files: Vec<Saved>,
    /// What the present step is about, while more of the same may join it.
    amending: Option<EditSubject>,
    /// The plan that the command line asked for, and can ask for again.
    launched: Option<u64>,
}

impl Document {
    /// Work that is in no file, or that its file does not hold.
    pub fn new(plan: Plan, markers: Vec<Marker>, file: Option<KnownFile>) -> Self {
        let settings = Arc::new(plan.recipe.clone());
        let amendments = plan.first_amendments.clone();
        let launched = Some(plan.id);
        let work = Work { plan: Arc::new(plan), markers: Arc::new(markers), amendments, file: 0 };
        let files = vec![Saved { file, work: None }];
        Self {
            history: vec![DocumentState { work, settings }],
            now: 0,
            files,
            amending: None,
            launched,
        }
    }

    /// Work as it was just read from its file.
    pub fn opened(plan: Plan, markers: Vec<Marker>, file: KnownFile) -> Self {
        let mut document = Self::new(plan, markers, None);
        document.note_saved(document.work().clone(), file);
        document
    }

    pub fn work(&self) -> &Work {
        &self.history[self.now].work
    }

    pub fn plan(&self) -> &Arc<Plan> {
        &self.work().plan
    }

    pub fn markers(&self) -> &Arc<Vec<Marker>> {
        &self.work().markers
    }

    pub fn amendments(&self) -> &Arc<Amendments> {
        &self.work().amendments
    }

    pub fn disclosed(&self, with_secrets: bool) -> Disclosed {
        Disclosed::of(self.markers(), self.amendments(), self.plan().recipe.radius_km, with_secrets)
    }

    pub fn has_secrets(&self) -> bool {
        self.markers().iter().any(|marker| marker.is_secret)
            || self.amendments().roads.iter().any(|road| road.is_secret)
            || self.amendments().places.values().any(|place| place.is_secret)
    }

    /// Whether any of its states has this plan.
    pub fn has_plan(&self, plan: &Plan) -> bool {
        self.history.iter().any(|state| state.work.plan.id == plan.id)
    }

    pub fn settings(&self) -> &Recipe {
        &self.history[self.now].settings
    }

    pub fn file(&self) -> Option<&KnownFile> {
        self.files[self.work().file].file.as_ref()
    }

    /// The file's name without its extension, or else the seed.
    pub fn name(&self) -> String {
        let stem = self.file().and_then(|file| file.path.file_stem());
        let seed = Some(self.plan().recipe.seed.trim()).filter(|seed| !seed.is_empty());
        stem.map_or(seed.unwrap_or("world").into(), |stem| stem.to_string_lossy()).into_owned()
    }

    /// Work as a recovery copy had it, which is nowhere else.
    pub fn recovered(self) -> Self {
        Self { launched: None, ..self }
    }

    /// Whether closing it would lose anything, be that only an imported map or a tuned recipe.
    pub fn has_unsaved_work(&self) -> bool {
        let recipe = &self.plan().recipe;
        let is_stock = Preset::ALL.iter().any(|preset| preset.recipe(recipe) == *recipe);
        let is_only_here = self.file().is_none() && self.launched != Some(self.plan().id);
        self.has_unsaved_edits() || is_only_here && !is_stock
    }

    /// The same, less the recipe.
    pub fn has_unsaved_edits(&self) -> bool {
        match &self.files[self.work().file] {
            Saved { file: None, .. } => self.work().has_additions(),
            Saved { work, .. } => work.as_ref() != Some(self.work()),
        }
    }

    pub fn note_saved(&mut self, work: Work, file: KnownFile) {
        let index = work.file;
        self.files[index] = Saved { file: Some(file), work: Some(work) };
    }

    /// One step of the history.
    pub fn apply(&mut self, edit: Edit) {
        self.end_step();
        self.amend(edit);
        self.end_step();
    }

    /// Like [`Self::apply`], but edits of one thing make one step until [`Self::end_step`]: the
    /// letters of a name, or the drag of a slider.
    pub fn amend(&mut self, edit: Edit) {
        let subject = edit.subject();
        let state = edit.applied_to(
            self.history[self.now].clone(),
            self.file().is_some(),
            self.files.len(),
        );
        self.files.resize_with(self.files.len().max(state.work.file + 1), Saved::default);
        self.now += usize::from(subject.is_none() || subject != self.amending);
        self.history.truncate(self.now);
        self.history.push(state);
        self.amending = subject;
    }

    pub fn end_step(&mut self) {
        self.amending = None;
    }

    pub fn can_undo(&self) -> bool {
        self.now > 0
    }

    pub fn can_redo(&self) -> bool {
        self.now + 1 < self.history.len()
    }

    pub fn undo(&mut self) {
        self.now = self.now.saturating_sub(1);
        self.amending = None;
    }

    pub fn redo(&mut self) {
        self.now += usize::from(self.can_redo());
        self.amending = None;
    }

    /// Returns to a plan whose world is at hand, when the present one's cannot be made. The
    /// settings stay, to be mended, and so do the markers that were made meanwhile.
    pub fn fall_back_to(&mut self, plan: &Arc<Plan>) {
        let has_plan = |state: &DocumentState| Arc::ptr_eq(&state.work.plan, plan);
        let Some(last) = self.history[..=self.now].iter().rposition(has_plan) else {
            // It was an undo that failed.
            self.now = self.history.iter().position(has_plan).unwrap_or(self.now);
            return;
        };
        let Some(next) = self.history.get(last + 1).filter(|_| last < self.now) else { return };
        let before = &self.history[last];
        let DocumentState { work, settings } = self.history[self.now].clone();
        let left_behind = before.work.markers.iter().filter(|_| next.work.markers.is_empty());
        let markers = Arc::new(left_behind.chain(work.markers.iter()).cloned().collect());
        let is_same_file = work.file == before.work.file;
        let amendments =
            if is_same_file { work.amendments } else { before.work.amendments.clone() };
        let state =
            DocumentState { work: Work { markers, amendments, ..before.work.clone() }, settings };
        let is_new = state.work != before.work || state.settings != before.settings;
        self.history.truncate(last + 1);
        self.history.extend(is_new.then_some(state));
        self.now = self.history.len() - 1;
        self.amending = None;
    }
}

impl WorldState {
    /// The same planet, after some edits of its places, its pages and some markers.
    pub fn edited(&self, markers: &mut Vec<Marker>, edits: Vec<Edit>) -> Self {
        let mut document =
            Document::new(Plan::of(Arc::new(self.clone())), std::mem::take(markers), None);
        document.apply(Edit::All(edits));
        *markers = document.markers().to_vec();
        self.amended(document.amendments())
    }
}
