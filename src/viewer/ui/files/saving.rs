//! Saving the document, one file at a time, once its world is made.

use terrella_maps::formats::save;
use terrella_maps::formats::save::EXTENSION;
use terrella_places::Annotations;
use terrella_places::document::KnownFile;
use terrella_planet::updated;

use super::state::{SaveRequest, Saving};
use super::{FileQuestion, Intent, Purpose, open, report, request, stem};
use crate::viewer::Globe;
use crate::viewer::ui::Workbench;
use crate::viewer::ui::widgets::{Task, words};

pub fn save(bench: &mut Workbench) {
    match bench.document.file() {
        Some(_) => drop(bench.files.saving.request.get_or_insert(SaveRequest::Again)),
        None => save_as(bench),
    }
}

pub fn save_as(bench: &mut Workbench) {
    let name = format!("{}.{EXTENSION}", stem(&bench.document));
    bench.files.picker.write(Purpose::SaveWorld, &name, &bench.preferences);
}

/// Returns whether there is anything new to show.
pub(super) fn poll(bench: &mut Workbench, globe: &mut Globe) -> bool {
    let saved = Task::finish(&mut bench.files.saving.task);
    let has_ended = saved.is_some();
    match saved {
        Some(Ok((work, file))) => {
            let but =
                globe.tracing.as_ref().map_or("", |_| ". The traced picture is not kept in it.");
            bench.notices.tell(format!("Saved {}{but}", words::file_name(&file.path)));
            bench.document.note_saved(work, file);
            bench.preferences.remember(&bench.document);
            go_on(bench, globe);
        }
        Some(Err(error)) => {
            bench.files.saving = Saving::default();
            report(bench, "The world was not saved", error);
        }
        None => {}
    }
    start(bench, globe) || has_ended
}

fn go_on(bench: &mut Workbench, globe: &mut Globe) {
    let Some(intent) = bench.files.saving.then.take() else { return };
    match &intent {
        // What was read may be the very file that has just been written.
        Intent::Open(opened, None) if let Some(file) = opened.0.file() => {
            open(bench, globe, file.path.clone());
        }
        _ => request(bench, globe, intent),
    }
}

/// Returns whether a request was taken up.
fn start(bench: &mut Workbench, globe: &Globe) -> bool {
    let saving = &mut bench.files.saving;
    let document = &bench.document;
    let is_free = saving.task.is_none() && globe.generator.progress().is_none();
    let Some(request) = saving.request.take_if(|_| is_free) else { return false };
    let Some(world) = globe.generator.world_of(document.plan()).cloned() else {
        saving.then = None;
        bench.notices.fail("The world was not saved", "it has not been made");
        return true;
    };
    let path = match (request, document.file()) {
        (SaveRequest::Replace(path), _) => path,
        (SaveRequest::Again, Some(file)) if !file.has_changed() => file.path.clone(),
        (SaveRequest::Again, Some(file)) => {
            bench.files.asking = Some(FileQuestion::Replace(file.path.clone()));
            return true;
        }
        (SaveRequest::Again, None) => {
            save_as(bench);
            return true;
        }
    };
    let work = document.work().clone();
    let view = globe.view();
    saving.task = Some(Task::start(&globe.waker, move |progress| {
        save::save(
            &world.amended(&work.amendments),
            &path,
            &updated!(Annotations {
                view,
                markers: work.markers.to_vec(),
                ..Annotations::default()
            }),
            progress,
        )?;
        Ok((work, KnownFile::at(&path)))
    }));
    true
}
