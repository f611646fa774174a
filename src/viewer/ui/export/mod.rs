//! Taking the world away. The page fills a [`Form`], which becomes the request that the command
//! line's flags would make.

mod area;
mod form;
mod options;
mod outline;
mod page;

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

pub use area::view_shares;
pub use form::Form;
pub use options::hex_rows;
pub use outline::{draw as outline, handles};
pub use page::previewed;
pub use page::show as page;

use super::Workbench;
use super::chrome::Notices;
use super::files::finished_world;
use super::widgets::{Latest, MapTexture, Task, words};
use crate::formats::draft::Draft;
use crate::viewer::Globe;
use crate::{Error, Export, Exported, Marker, Progress};

const BUSY: &str = "Another export is still running";

#[derive(Default)]
pub struct Exporter {
    task: Option<Task<Exported>>,
    screenshot: Option<Task<PathBuf>>,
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
        match Task::finish(&mut self.screenshot) {
            Some(Ok(path)) => notices.tell(format!("Saved {}", words::file_name(&path))),
            Some(Err(error)) => notices.fail("The screenshot was not saved", error),
            None => {}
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
            let mut bytes = Cursor::new(Vec::new());
            let coded = picture.write_to(&mut bytes, image::ImageFormat::Png);
            coded.map_err(|error| Error::bad_file(&path, error))?;
            Draft::write_file(&path, bytes.get_ref()).map(|()| path)
        }));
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
