//! The exports and pictures that are under way.

use bevy_egui::egui::Vec2;
use std::path::PathBuf;
use std::sync::Arc;
use terrella_maps::map::overlay::PagePart;
use terrella_places::world_state::SavedPage;

use terrella_maps::formats::export::Exported;
use terrella_maps::map::{MapOptions, Order};
use terrella_places::Marker;
use terrella_planet::{Error, Progress};

use crate::viewer::ui::chrome::Notices;
use crate::viewer::ui::files::Purpose;
use crate::viewer::ui::widgets::{MapTexture, Task, WorldQuery, words};

/// A saved page that the form is editing.
pub struct OpenPage {
    pub name: String,
    /// As the document and the form had it when they last agreed.
    pub(super) saved: SavedPage,
    pub(super) shown: Order<MapOptions>,
}

/// What has been taken hold of on the large page.
pub(super) struct HeldPart {
    pub part: PagePart,
    /// How far it has been dragged, in points.
    pub shift: Vec2,
}

#[derive(Default)]
pub struct ExportState {
    pub(crate) task: Option<Task<Exported>>,
    pub(crate) waiting: Vec<(Purpose, PathBuf)>,
    /// Each gives its file, and how many secrets it left out.
    pub(crate) screenshot: Option<Task<(PathBuf, Option<String>)>>,
    pub(crate) photo: Option<Task<(PathBuf, Option<String>)>>,
    pub photo_mode: PhotoMode,
    pub open_page: Option<OpenPage>,
    /// The name that a page is being given.
    pub(super) page_name: Option<String>,
    pub(super) held: Option<HeldPart>,
    pub(crate) preview: WorldQuery<(Order<MapOptions>, Arc<Vec<Marker>>), MapTexture>,
}

impl ExportState {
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
            Ok(Exported { files, notes, .. }) => {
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

    pub fn is_rendering_photo(&self) -> bool {
        self.photo.is_some()
    }
}

pub struct PhotoMode {
    pub is_open: bool,
    pub size: [f64; 2],
}

impl Default for PhotoMode {
    fn default() -> Self {
        Self { is_open: false, size: [3840.0, 2160.0] }
    }
}
