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
pub use form::Form;
pub use options::hex_rows;
pub use outline::{draw as outline, handles};
pub use page::previewed;
pub use page::show as page;
pub use photo::show as photo_mode;

use super::Workbench;
use super::chrome::Notices;
use super::files::finished_world;
use super::widgets::{Latest, MapTexture, Task, words};
use crate::viewer::Globe;
use crate::viewer::photo::{Photo, save};
use crate::{Error, Export, Exported, Marker, Progress};

const BUSY: &str = "Another export is still running";

#[derive(Default)]
pub struct Exporter {
    task: Option<Task<Exported>>,
    screenshot: Option<Task<PathBuf>>,
    photo: Option<Task<PathBuf>>,
    pub photo_mode: photo::PhotoMode,
    preview: Latest<(Export, Arc<Vec<Marker>>), MapTexture>,
}

impl Exporter {
    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.task.as_ref().map(|task| &task.progress)
    }

    /// Returns whether an export has ended.
    pub fn poll(&mut self, notices: &mut Notices) -> bool {
        for (task, failure) in [
            (&mut self.screenshot, "The screenshot was not saved"),
            (&mut self.photo, "The photo was not saved"),
        ] {
            match Task::finish(task) {
                Some(Ok(path)) => notices.tell(format!("Saved {}", words::file_name(&path))),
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

    /// The globe as it is now, without the panels.
    pub fn screenshot(&mut self, globe: &mut Globe, path: PathBuf) {
        let frame = globe.screenshot();
        self.screenshot = Some(Task::start(&globe.waker, move |_| {
            let picture =
                frame.recv().map_err(|_| Error::Graphics("nothing was drawn".to_owned()))??;
            save(&picture, &path).map(|()| path)
        }));
    }

    pub fn take_photo(&mut self, globe: &Globe, markers: Arc<Vec<Marker>>, path: PathBuf) {
        let size = self.photo_mode.size.map(|pixels| pixels.round() as u32);
        self.photo = Photo::of(globe, markers).map(|photo| {
            Task::start(&globe.waker, move |progress| {
                photo.save(size, &path, progress).map(|()| path)
            })
        });
    }

    pub fn is_developing(&self) -> bool {
        self.photo.is_some()
    }
}

pub fn start(bench: &mut Workbench, globe: &Globe, path: PathBuf) {
    let Some(world) = finished_world(globe) else { return };
    let world = world.amended(bench.document.amendments());
    if bench.exporter.is_busy() {
        return bench.notices.tell(BUSY);
    }
    let export = bench.preferences.export.request(&globe.display, bench.preferences.units);
    let markers = bench.document.markers().clone();
    let job = move |progress: &Progress| world.export(path, &export, &markers, progress);
    bench.exporter.task = Some(Task::start(&globe.waker, job));
}
