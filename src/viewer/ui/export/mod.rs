//! Taking the world away. The page fills a [`Form`], which becomes the request that the command
//! line's flags would make.

mod area;
mod form;
mod options;
mod outline;
mod page;
mod photo;

use std::path::PathBuf;
use std::sync::Arc;

pub use area::view_shares;
use bevy_egui::egui::Ui;
pub use form::Form;
pub use options::hex_rows;
pub use outline::{draw as outline, handles};
pub use page::previewed;
pub use page::show as page;
pub use photo::show as photo_mode;

use super::Workbench;
use super::chrome::Notices;
use super::files::Purpose;
use super::widgets::{Latest, MapTexture, Task, rows, words};
use crate::formats::inputs::Inputs;
use crate::viewer::Globe;
use crate::viewer::photo::{Photo, save};
use crate::{Error, Export, Exported, Marker, Progress, World};

const BUSY: &str = "Another export is still running";

#[derive(Default)]
pub struct Exporter {
    task: Option<Task<Exported>>,
    waiting: Vec<(Purpose, PathBuf)>,
    /// Each gives its file, and how many secrets it left out.
    screenshot: Option<Task<(PathBuf, Option<String>)>>,
    photo: Option<Task<(PathBuf, Option<String>)>>,
    pub photo_mode: photo::PhotoMode,
    preview: Latest<(Export, Arc<Vec<Marker>>), MapTexture>,
}

impl Exporter {
    pub fn is_busy(&self) -> bool {
        self.task.is_some() || !self.waiting.is_empty()
    }

    pub fn progress(&self) -> Option<&Progress> {
        let export = self.task.as_ref().map(|task| &task.progress);
        export.or(self.photo.as_ref().map(|task| &task.progress))
    }

    pub fn cancel(&mut self) {
        self.waiting.clear();
        self.task.iter().for_each(|task| task.progress.cancel());
    }

    /// Returns whether an export has ended.
    pub fn poll(&mut self, notices: &mut Notices) -> bool {
        for (task, failure) in [
            (&mut self.screenshot, "The screenshot was not saved"),
            (&mut self.photo, "The photo was not saved"),
        ] {
            match Task::finish(task) {
                Some(Ok((path, note))) => {
                    let note = note.map(|note| format!(". {note}")).unwrap_or_default();
                    notices.tell(format!("Saved {}{note}", words::file_name(&path)));
                }
                Some(Err(Error::Cancelled)) => {}
                Some(Err(error)) => notices.fail(failure, error),
                None => {}
            }
        }
        let Some(outcome) = Task::finish(&mut self.task) else { return false };
        match outcome {
            Ok(Exported { files, notes }) => {
                notices.tell(match &files[..] {
                    [file] => format!("Exported {}", file.display()),
                    _ => {
                        let folder = files.first().and_then(|file| file.parent());
                        format!(
                            "Exported {} files to {}",
                            files.len(),
                            folder.unwrap_or(".".as_ref()).display()
                        )
                    }
                });
                notices.show_notes(&notes);
            }
            Err(Error::Cancelled) => notices.tell("The export was cancelled, and left no file"),
            Err(error) => notices.fail("The export failed", error),
        }
        true
    }

    pub fn is_developing(&self) -> bool {
        self.photo.is_some()
    }
}

/// Shown only where there is something to choose.
fn secrets_switch(ui: &mut Ui, bench: &mut Workbench, globe: &Globe) {
    if bench.document.has_secrets() && !globe.display.for_players {
        let hint = "Secret markers and roads are left out unless this is on";
        rows::switch(ui, "With secrets", hint, &mut bench.preferences.export.with_secrets);
    }
}

/// An export, a screenshot or a photo. It waits until the world has caught up with the document.
pub fn request(bench: &mut Workbench, globe: &mut Globe, purpose: Purpose, path: PathBuf) {
    if matches!(purpose, Purpose::Export) && bench.exporter.is_busy() {
        return bench.notices.tell(BUSY);
    }
    bench.exporter.waiting.push((purpose, path));
    start_waiting(bench, globe);
}

pub fn start_waiting(bench: &mut Workbench, globe: &mut Globe) {
    if bench.exporter.waiting.is_empty() || globe.generator.progress().is_some() {
        return;
    }
    let waiting = std::mem::take(&mut bench.exporter.waiting);
    let Some(world) = globe.generator.world_of(bench.document.plan()) else {
        return bench.notices.fail("The export failed", "the world has not been made");
    };
    let world = world.amended(bench.document.amendments());
    for (purpose, path) in waiting {
        match purpose {
            Purpose::Export => start_export(bench, globe, world.clone(), path),
            _ => start_picture(bench, globe, purpose, path),
        }
    }
}

fn start_export(bench: &mut Workbench, globe: &Globe, world: World, path: PathBuf) {
    let export = bench.preferences.export.request(&globe.display, bench.preferences.units);
    let markers = bench.document.markers().clone();
    let job = move |progress: &Progress| world.export(path, &export, &markers, progress);
    bench.exporter.task = Some(Task::start(&globe.waker, job));
}

/// A screenshot is the globe's next frame, unless that shows secrets which it must not have.
fn start_picture(bench: &mut Workbench, globe: &mut Globe, purpose: Purpose, path: PathBuf) {
    let with_secrets = bench.preferences.export.with_secrets && !globe.display.for_players;
    let hides_more = bench.document.has_secrets() && !globe.display.for_players && !with_secrets;
    let exporter = &mut bench.exporter;
    let screen_px = (globe.screen.max - globe.screen.min) * globe.screen.pixels_per_point;
    let size = match purpose {
        Purpose::Photo => exporter.photo_mode.size,
        _ if hides_more => screen_px.to_array(),
        _ => {
            let inputs = Inputs::default().with_picture_of(&bench.document.plan().recipe);
            let frame = globe.screenshot();
            exporter.screenshot = Some(Task::start(&globe.waker, move |_| {
                inputs.refuse_as_output(&path)?;
                let picture =
                    frame.recv().map_err(|_| Error::Graphics("nothing was drawn".to_owned()))??;
                save(&picture, &path).map(|()| (path, None))
            }));
            return;
        }
    };
    let size = size.map(|pixels| pixels.round() as u32);
    exporter.photo =
        Photo::of(globe, bench.document.markers().clone(), with_secrets).map(|photo| {
            Task::start(&globe.waker, move |progress| {
                photo.save(size, &path, progress).map(|note| (path, note))
            })
        });
}
