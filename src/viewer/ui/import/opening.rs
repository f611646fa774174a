//! Opens the import dialog on a picture.

use std::path::PathBuf;

use super::state::Importer;
use crate::viewer::ui::Workbench;

/// Has a picture read in the background, and then shown. The World page's own picture keeps its settings.
pub fn start(bench: &mut Workbench, path: PathBuf) {
    bench.importer = Importer { chosen: Some(path), ..Importer::default() };
}
