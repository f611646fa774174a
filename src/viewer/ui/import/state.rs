//! The picture that is being imported.

use std::path::PathBuf;
use std::sync::Arc;

use terrella_planet::terrain::import::Alternative;

use super::brushes::Brushes;
use super::reading::{ImportQuestion, OpenedPicture, Other, Understood};
use crate::globe::background::BackgroundQuery;
use crate::viewer::ui::widgets::Task;

#[derive(Default)]
pub struct Importer {
    pub(super) chosen: Option<PathBuf>,
    pub(super) opening: Option<Task<OpenedPicture>>,
    pub(super) open: Option<(Arc<OpenedPicture>, ImportQuestion)>,
    pub(super) brushes: Brushes,
    pub(super) understood: BackgroundQuery<ImportQuestion, Result<Understood, String>>,
    /// These come after the reading itself, so that they never delay it.
    pub(super) others: BackgroundQuery<(ImportQuestion, Vec<Alternative>), Vec<Other>>,
}

#[cfg(test)]
impl Importer {
    pub fn is_ready(&self) -> bool {
        self.understood.answer.is_some() && !self.understood.is_busy()
    }
}
