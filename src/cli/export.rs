//! `terrella export`

use std::path::PathBuf;

use clap::Args;

use super::generate::MarkerArgs;
use super::level::LevelArgs;
use super::source::SourceArgs;
use super::terminal;
use crate::formats::draft::Draft;
use crate::{Export, Exported, Result};

#[derive(Args)]
pub(super) struct ExportCommand {
    /// The file to write: .png or .jpg (a picture), .npy or .tif (a data grid), .raw or .exr
    /// (heights), .geojson (vectors), .glb or .gltf (a globe)
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    added: MarkerArgs,
    #[command(flatten)]
    export: Export,
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    source: SourceArgs,
}

impl ExportCommand {
    pub fn run(self) -> Result<()> {
        let mut export = Export { detail: self.level.detail(), ..self.export };
        export.validate(&self.output)?;
        let source = self.source.resolve()?;
        drop(Draft::create(&self.output)?);
        let (world, mut annotations) = source.world_on_terminal()?;
        export.overlays.markers |=
            !self.added.marker.is_empty() && export.can_draw_on(&self.output);
        annotations.markers.extend(self.added.marker);
        let Exported { files, notes } = terminal::with_progress(|progress| {
            world.export(&self.output, &export, &annotations.markers, progress)
        })?;
        notes.iter().for_each(|note| terminal::say(&format!("note: {note}")));
        // The names of several files are a result; the one that was asked for is no news.
        match files.len() {
            1 => Ok(()),
            _ => files.iter().try_for_each(|file| terminal::print(&file.to_string_lossy())),
        }
    }
}
