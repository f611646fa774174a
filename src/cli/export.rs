//! `terrella export`

use std::path::PathBuf;

use clap::Args;
use terrella_maps::formats::export::{Exported, Product, export};
use terrella_planet::Result;
use terrella_planet::files::draft::DraftFile;

use super::export_flags::ExportFlags;
use super::generate::MarkerArgs;
use super::level::LevelArgs;
use super::source::{SourceArgs, marked_world_on_terminal};
use super::terminal;

#[derive(Args)]
pub(super) struct ExportCommand {
    /// The file to write: .png, .jpg, .svg or .pdf (a map), .html (a globe for a browser), .csv or .md
    /// (a key to hexes), .npy or .tif (a data grid), .raw or .exr (heights), .geojson (vectors), .glb
    /// or .gltf (a globe, or a town), .zip (linked Markdown pages)
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    added: MarkerArgs,
    #[command(flatten)]
    flags: ExportFlags,
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    source: SourceArgs,
}

impl ExportCommand {
    pub fn run(self) -> Result<()> {
        let centre = self.flags.centre.clone();
        let mut options = self.flags.export(self.level.detail())?;
        let is_map = matches!(options.order(&self.output)?.product, Product::Map(_));
        let (source, inputs) = self.source.resolve_with_inputs()?;
        inputs.refuse_as_output(&self.output)?;
        drop(DraftFile::create(&self.output)?);
        let (world, annotations) = marked_world_on_terminal(&source, &self.added.marker)?;
        options.overlays.markers |=
            is_map && options.page.is_none() && !self.added.marker.is_empty();
        options.centre =
            centre.map(|centre| centre.find(&world, &annotations.markers)).transpose()?;
        let order = options.order_in(&world, &annotations.markers, &self.output)?;
        let Exported { files, notes, .. } = terminal::with_progress(|progress| {
            export(&world, &annotations.markers, &order, &self.output, &inputs, progress)
        })?;
        notes.iter().for_each(|note| terminal::say(&format!("note: {note}")));
        // The names of several files are a result; the one that was asked for is no news.
        match files.len() {
            1 => Ok(()),
            _ => files.iter().try_for_each(|file| terminal::print(&file.to_string_lossy())),
        }
    }
}
