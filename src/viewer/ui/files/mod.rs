//! Saving and opening, and asking before anything would be lost.

mod document;
mod picker;
mod preferences;
mod prompt;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy_egui::egui::Context;
pub use document::Document;
use document::{Saved, Sight};
pub use picker::{Picker, Purpose};
pub use preferences::{Preferences, Store};

use super::Workbench;
use super::chrome::Page;
use super::inspect::Inspection;
use super::widgets::{Task, words};
use crate::formats::draft::Draft;
use crate::viewer::Globe;
use crate::{Annotations, Error, Marker, Progress, Recipe, View, World};

const PICTURES: [&str; 5] = ["png", "jpg", "jpeg", "tif", "tiff"];
const RECIPES: [&str; 2] = ["toml", "txt"];

/// Something that ends the present world.
pub enum Intent {
    Generate(Box<Recipe>),
    Adopt(PathBuf, Arc<World>, Annotations),
    Quit,
}

#[derive(Default)]
pub struct Files {
    pub picker: Picker,
    opening: Option<Task<Intent>>,
    saving: Option<Task<Saved>>,
    /// A save that was asked for during another.
    next_save: Option<PathBuf>,
    writing_recipe: Option<Task<PathBuf>>,
    /// Waits for the user's answer.
    asking: Option<Intent>,
    after_saving: Option<Intent>,
    is_quitting: bool,
}

impl Files {
    pub fn is_asking(&self) -> bool {
        self.asking.is_some()
    }

    pub fn is_quitting(&self) -> bool {
        self.is_quitting && self.saving.is_none() && self.writing_recipe.is_none()
    }

    pub fn opening(&self) -> Option<&Progress> {
        self.opening.as_ref().map(|task| &task.progress)
    }

    pub fn saving(&self) -> Option<&Progress> {
        self.saving.as_ref().map(|task| &task.progress)
    }
}

/// Goes ahead, unless the user must be asked first.
pub fn request(bench: &mut Workbench, globe: &mut Globe, intent: Intent) {
    let stops_export = matches!(intent, Intent::Quit) && bench.exporter.is_busy();
    if bench.files.saving.is_some() {
        bench.files.after_saving = Some(intent);
    } else if bench.document.has_unsaved_markers() || stops_export {
        bench.files.asking = Some(intent);
    } else {
        proceed(bench, globe, intent, bench.document.markers.clone());
    }
}

/// Markers that are not given up follow to the next world.
fn proceed(bench: &mut Workbench, globe: &mut Globe, intent: Intent, given_up: Vec<Marker>) {
    match intent {
        Intent::Generate(recipe) => {
            bench.recipe_page.set(*recipe.clone());
            // The same land with other settings is best compared from the same place.
            let old = globe.world().map(|world| world.recipe());
            let is_same_land =
                old.is_some_and(|old| old.seed == recipe.seed && old.heightmap == recipe.heightmap);
            let sight = if is_same_land { Sight::Unchanged } else { Sight::Overview };
            bench.document.expect(None, Vec::new(), sight, given_up);
            globe.generator.generate(*recipe);
        }
        Intent::Adopt(path, world, Annotations { view, markers }) => {
            bench.recipe_page.set(world.recipe().clone());
            bench.preferences.remember(&path);
            bench.document.expect(Some(path), markers, Sight::Saved(view), given_up);
            globe.generator.adopt(world);
        }
        Intent::Quit => {
            bench.files.is_quitting = true;
            bench.exporter.progress().inspect(|export| export.cancel());
        }
    }
}

/// Opens a world, a recipe or a heightmap, by its extension.
pub fn open(bench: &mut Workbench, globe: &mut Globe, path: PathBuf) {
    let is = |kinds: &[&str]| {
        path.extension().is_some_and(|own| kinds.iter().any(|kind| own.eq_ignore_ascii_case(kind)))
    };
    if is(&PICTURES) {
        bench.preferences.page = Some(Page::World);
        let recipe = bench.recipe_page.with_heightmap(path);
        return request(bench, globe, Intent::Generate(Box::new(recipe)));
    }
    let is_recipe = is(&RECIPES);
    bench.files.opening = Some(Task::start(&globe.waker, move |progress| {
        if is_recipe {
            return Ok(Intent::Generate(Box::new(Recipe::read(path)?)));
        }
        let (world, annotations) = World::load(&path, progress)?;
        Ok(Intent::Adopt(path, Arc::new(world), annotations))
    }));
}

/// The world on screen, unless it is only a stand-in for the first.
pub fn finished_world(globe: &Globe) -> Option<Arc<World>> {
    globe.world().filter(|_| !globe.is_preview()).cloned()
}

pub fn save(bench: &mut Workbench, globe: &Globe) {
    match bench.document.path.clone() {
        Some(path) => save_to(bench, globe, path),
        None => save_as(bench, globe),
    }
}

pub fn save_as(bench: &mut Workbench, globe: &Globe) {
    if finished_world(globe).is_some() {
        let name = format!("{}.{}", bench.document.stem(globe), crate::formats::save::EXTENSION);
        bench.files.picker.write(Purpose::SaveWorld, &name, &bench.preferences);
    }
}

fn save_to(bench: &mut Workbench, globe: &Globe, path: PathBuf) {
    let Some(world) = finished_world(globe) else { return };
    if bench.files.saving.is_some() {
        return bench.files.next_save = Some(path);
    }
    let annotations = Annotations { view: globe.view(), markers: bench.document.markers.clone() };
    bench.files.saving = Some(Task::start(&globe.waker, move |progress| {
        world.save(&path, &annotations, progress)?;
        Ok(Saved { world: Arc::downgrade(&world), path, markers: annotations.markers })
    }));
}

/// Returns whether any work has ended.
pub fn poll(bench: &mut Workbench, globe: &mut Globe) -> bool {
    let (opened, saved) =
        (Task::finish(&mut bench.files.opening), Task::finish(&mut bench.files.saving));
    let has_arrived = welcome(bench, globe);
    let has_ended = opened.is_some() || saved.is_some() || has_arrived;
    match saved {
        Some(Ok(saved)) => {
            bench.notices.tell(format!("Saved {}", words::file_name(&saved.path)));
            bench.preferences.remember(&saved.path);
            bench.document.note_saved(saved);
            if let Some(path) = bench.files.next_save.take() {
                save_to(bench, globe, path);
            }
            match bench.files.after_saving.take() {
                // What was read may be the very file that has just been written.
                Some(Intent::Adopt(path, ..)) => open(bench, globe, path),
                Some(intent) => request(bench, globe, intent),
                None => {}
            }
        }
        Some(Err(error)) => {
            (bench.files.next_save, bench.files.after_saving) = (None, None);
            report(bench, "The world was not saved", error);
        }
        None => {}
    }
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
    has_ended
}

fn report(bench: &mut Workbench, failure: &'static str, error: Error) {
    if !matches!(error, Error::Cancelled) {
        bench.notices.fail(failure, error);
    }
}

/// Hands the panels over to a world that has just appeared. Returns whether one has.
fn welcome(bench: &mut Workbench, globe: &mut Globe) -> bool {
    let Some(world) = finished_world(globe) else { return false };
    let Some(arrival) = bench.document.adopt(&world) else { return false };
    match arrival.sight {
        Sight::Unchanged => {}
        Sight::Overview => {
            let View { layer, month, .. } = globe.view();
            globe.set_view(View { layer, month, ..View::default() });
        }
        Sight::Saved(view) => globe.set_view(view),
    }
    if !arrival.is_first {
        bench.inspection = Inspection::default();
    }
    bench.recipe_page.redraw(world.recipe());
    bench.files.next_save = None;
    bench.notices.show_notes(world.notes());
    true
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
        if was_open && !bench.files.picker.is_open() && bench.files.saving.is_none() {
            bench.files.after_saving = None;
        }
        return;
    };
    bench.preferences.folder = path.parent().map(Path::to_owned);
    match purpose {
        Purpose::Open => open(bench, globe, path),
        Purpose::Heightmap => bench.recipe_page.draft = bench.recipe_page.with_heightmap(path),
        Purpose::SaveWorld => save_to(bench, globe, path),
        Purpose::SaveRecipe => {
            let text = bench.recipe_page.draft.to_string();
            let write =
                move |_: &Progress| Draft::write_file(&path, text.as_bytes()).map(|()| path);
            bench.files.writing_recipe = Some(Task::start(&globe.waker, write));
        }
        Purpose::Export => super::export::start(bench, globe, path),
        Purpose::Screenshot => bench.exporter.screenshot(globe, path),
    }
}
