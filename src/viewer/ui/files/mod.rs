//! Saving and opening, and asking before anything would be lost.

mod keeper;
mod naming;
mod picker;
mod preferences;
mod prompt;
mod recovery;
mod saving;
mod state;
mod system_dialog;

use std::path::{Path, PathBuf};
use terrella_maps::MapFont;
use terrella_planet::files::azgaar::is_azgaar;

use bevy_egui::egui::Context;
use terrella_maps::formats::WorldSource;
use terrella_places::document::Edit;
use terrella_planet::files::draft::DraftFile;
use terrella_planet::{Error, Progress, Recipe};

use super::Workbench;
use super::inspect::Inspection;
use super::widgets::{Task, words};
use crate::viewer::Globe;
pub use naming::{finished_world, stem, title};
pub use picker::Purpose;
use picker::{PICTURES, PLACES, RECIPES};
use preferences::LastWorld;
pub use preferences::{Preferences, Store};
pub use recovery::offers;
pub use saving::{save, save_as};
use state::FileQuestion;
pub use state::{Files, Folders, Intent};
pub use system_dialog::SystemDialog;

const NO_COPY: &str = "There is no recovery copy of your unsaved work";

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
        bench.files.asking = Some(FileQuestion::Leave(intent));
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
            bench.document = document;
            bench.inspection = Inspection::default();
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
    bench.files.is_quitting = true;
    bench.files.asking = None;
    bench.exporter.cancel();
}

/// Opens a world, a recipe, a heightmap, some places or an Azgaar save, by its extension.
pub fn open(bench: &mut Workbench, globe: &mut Globe, path: PathBuf) {
    let is = |kinds: &[&str]| {
        path.extension().is_some_and(|own| kinds.iter().any(|kind| own.eq_ignore_ascii_case(kind)))
    };
    if is(&PICTURES) {
        return super::import::start(bench, path);
    } else if is(&PLACES) {
        return super::places::import(bench, globe, path);
    }
    let is_recipe = is(&RECIPES);
    bench.files.opening = Some(Task::start(&globe.waker, move |progress| {
        if is_recipe {
            Ok(Intent::Generate(Box::new(Recipe::read(path)?)))
        } else if is_azgaar(&path) {
            Ok(Intent::Open(
                Box::new(WorldSource::of_azgaar(&path, Recipe::default())?.document(progress)?),
                None,
            ))
        } else {
            Ok(Intent::Open(Box::new(WorldSource::Saved(path).document(progress)?), None))
        }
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
    match bench.files.keeper.follow(&bench.document, globe) {
        Some(Err(error)) => report(bench, NO_COPY, error),
        Some(Ok(())) => bench.notices.withdraw(NO_COPY),
        None => {}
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
        Purpose::Places => super::places::import(bench, globe, path),
        Purpose::Font => match MapFont::read(path) {
            Ok(font) => bench.preferences.export.font = Some(font),
            Err(error) => bench.notices.fail("The font cannot be used", error),
        },
        Purpose::SaveWorld => bench.files.saving.replace(path),
        Purpose::SaveRecipe => {
            let text = bench.recipe_page.draft.to_string();
            let write =
                move |_: &Progress| DraftFile::write_file(&path, text.as_bytes()).map(|()| path);
            bench.files.writing_recipe = Some(Task::start(&globe.waker, write));
        }
        Purpose::Export | Purpose::Screenshot | Purpose::Photo => {
            super::export::request(bench, globe, purpose, path);
        }
    }
}
