//! Saving and opening, and asking before anything would be lost.

mod picker;
mod preferences;
mod prompt;
mod recovery;
mod saving;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy_egui::egui::Context;
pub use picker::{Picker, Purpose};
use preferences::LastWorld;
pub use preferences::{Preferences, Store};
use prompt::Question;
use recovery::Keeper;
pub use recovery::offers;
use saving::Saving;
pub use saving::{save, save_as};

use super::Workbench;
use super::inspect::Inspection;
use super::widgets::{Task, words};
use crate::document::{Document, Edit};
use crate::formats::Source;
use crate::formats::draft::Draft;
use crate::formats::recovery::Recovery;
use crate::viewer::Globe;
use crate::{Error, Progress, Recipe, View, World};

const PICTURES: [&str; 13] =
    ["png", "jpg", "jpeg", "tif", "tiff", "webp", "bmp", "gif", "exr", "raw", "r16", "r32", "npy"];
const RECIPES: [&str; 2] = ["toml", "txt"];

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
    opening: Option<Task<Intent>>,
    saving: Saving,
    writing_recipe: Option<Task<PathBuf>>,
    keeper: Keeper,
    /// Waits for the user's answer.
    asking: Option<Question>,
    is_quitting: bool,
}

impl Files {
    pub fn new(recovery: Option<PathBuf>, last_world: Option<LastWorld>) -> Self {
        Self {
            picker: Picker::default(),
            opening: None,
            saving: Saving::default(),
            writing_recipe: None,
            keeper: Keeper::new(recovery, last_world),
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
pub fn finished_world(globe: &Globe) -> Option<Arc<World>> {
    globe.generator.built().map(|built| built.world.clone())
}

/// Goes ahead, unless the user must be asked first.
pub fn request(bench: &mut Workbench, globe: &mut Globe, intent: Intent) {
    let document = &bench.document;
    let would_lose = match &intent {
        Intent::Generate(recipe) if document.plan().is_same_place(recipe) => {
            return proceed(bench, globe, intent, false);
        }
        // The settings go on to the next world, but its picture may not.
        Intent::Generate(recipe) => {
            let drops_picture =
                document.plan().recipe.heightmap.is_some() && recipe.heightmap.is_none();
            document.has_unsaved_edits()
                || !document.markers().is_empty()
                || drops_picture && document.has_unsaved_work()
        }
        Intent::Open(..) => document.has_unsaved_work(),
        Intent::Quit => document.has_unsaved_work() || bench.exporter.is_busy(),
    };
    if bench.files.saving.is_busy() {
        bench.files.saving.then = Some(intent);
    } else if would_lose {
        bench.files.asking = Some(Question::Leave(intent));
    } else {
        proceed(bench, globe, intent, false);
    }
}

fn proceed(bench: &mut Workbench, globe: &mut Globe, intent: Intent, carries_markers: bool) {
    match intent {
        Intent::Generate(recipe) => {
            if !bench.document.plan().is_same_place(&recipe) {
                bench.inspection.forget_marker();
                bench.leave_world(globe);
            }
            bench.recipe_page.set(*recipe);
            bench.recipe_page.record(&mut bench.document);
            bench.document.apply(Edit::Generate { carries_markers });
        }
        Intent::Open(opened, copy) => {
            let (document, view) = *opened;
            bench.leave_world(globe);
            bench.recipe_page.set(document.settings().clone());
            (bench.document, bench.inspection) = (document, Inspection::default());
            bench.files.keeper.take_over(copy);
            globe.generator.want(bench.document.plan());
            globe.set_view(view);
        }
        Intent::Quit => {
            bench.files.keeper.is_given_up = true;
            quit_unasked(bench);
        }
    }
}

/// Unsaved work stays in its recovery copy.
pub fn quit_unasked(bench: &mut Workbench) {
    (bench.files.is_quitting, bench.files.asking) = (true, None);
    bench.exporter.cancel();
}

/// Opens a world, a recipe or a heightmap, by its extension.
pub fn open(bench: &mut Workbench, globe: &mut Globe, path: PathBuf) {
    let is = |kinds: &[&str]| {
        path.extension().is_some_and(|own| kinds.iter().any(|kind| own.eq_ignore_ascii_case(kind)))
    };
    if is(&PICTURES) {
        return super::import::start(bench, path);
    }
    let is_recipe = is(&RECIPES);
    bench.files.opening = Some(Task::start(&globe.waker, move |progress| match is_recipe {
        true => Ok(Intent::Generate(Box::new(Recipe::read(path)?))),
        false => Ok(Intent::Open(Box::new(Source::Saved(path).document(progress)?), None)),
    }));
}

/// Returns whether any work has ended.
pub fn poll(bench: &mut Workbench, globe: &mut Globe) -> bool {
    let opened = Task::finish(&mut bench.files.opening);
    let has_ended = opened.is_some() | saving::poll(bench, globe);
    match opened {
        Some(Ok(intent)) => request(bench, globe, intent),
        Some(Err(error)) => report(bench, "The file could not be opened", error),
        None => {}
    }
    match Task::finish(&mut bench.files.writing_recipe) {
        Some(Ok(path)) => bench.notices.tell(format!("Saved {}", words::file_name(&path))),
        Some(Err(error)) => report(bench, "The recipe was not saved", error),
        None => {}
    }
    if let Some(error) = bench.files.keeper.follow(&bench.document, globe) {
        report(bench, "There is no recovery copy of your unsaved work", error);
    }
    has_ended
}

fn report(bench: &mut Workbench, failure: &'static str, error: Error) {
    if !matches!(error, Error::Cancelled) {
        bench.notices.fail(failure, error);
    }
}

pub fn dialogs(ctx: &Context, bench: &mut Workbench, globe: &mut Globe) {
    prompt::show(ctx, bench, globe);
    for file in ctx.input_mut(|input| std::mem::take(&mut input.raw.dropped_files)) {
        open(bench, globe, file.path().to_owned());
    }
    // Until another dialog has gone, the picker's text box could not take the focus.
    if ctx.memory(|memory| memory.top_modal_layer().is_some()) {
        return;
    }
    let was_open = bench.files.picker.is_open();
    let Some((purpose, path)) = bench.files.picker.show(ctx) else {
        if was_open && !bench.files.picker.is_open() && !bench.files.saving.is_busy() {
            bench.files.saving.then = None;
        }
        return;
    };
    bench.preferences.folder = path.parent().map(Path::to_owned);
    match purpose {
        Purpose::Open => open(bench, globe, path),
        Purpose::Heightmap => super::import::start(bench, path),
        Purpose::SaveWorld => bench.files.saving.replace(path),
        Purpose::SaveRecipe => {
            let text = bench.recipe_page.draft.to_string();
            let write =
                move |_: &Progress| Draft::write_file(&path, text.as_bytes()).map(|()| path);
            bench.files.writing_recipe = Some(Task::start(&globe.waker, write));
        }
        Purpose::Export | Purpose::Screenshot | Purpose::Photo => {
            super::export::request(bench, globe, purpose, path);
        }
    }
}
