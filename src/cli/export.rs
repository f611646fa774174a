//! `terrella export`

use std::path::PathBuf;

use clap::{ArgMatches, Args, FromArgMatches};

use super::generate::MarkerArgs;
use super::level::LevelArgs;
use super::source::SourceArgs;
use super::terminal;
use crate::document::Whereabouts;
use crate::formats::draft::Draft;
use crate::sphere::coordinates;
use crate::{Export, Exported, Result};

#[derive(Args)]
pub(super) struct ExportCommand {
    /// The file to write: .png, .jpg, .svg or .pdf (a map), .html (a globe for a browser), .csv or .md
    /// (a key to hexes), .npy or .tif (a data grid), .raw or .exr (heights), .geojson (vectors), .glb
    /// or .gltf (a globe)
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    added: MarkerArgs,
    #[command(flatten)]
    request: Request,
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    source: SourceArgs,
}

/// An export whose centre may be a name, which only the world can place.
struct Request {
    export: Export,
    centre: Option<Whereabouts>,
}

impl Args for Request {
    fn augment_args(command: clap::Command) -> clap::Command {
        let read = |text: &str| Whereabouts::of(text, coordinates::centre(text));
        Export::augment_args(command)
            .mut_args(|arg| if arg.get_id() == "centre" { arg.value_parser(read) } else { arg })
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Request {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let mut matches = matches.clone();
        let centre = matches.remove_one("centre");
        Ok(Self { export: Export::from_arg_matches_mut(&mut matches)?, centre })
    }

    fn update_from_arg_matches(
        &mut self,
        matches: &ArgMatches,
    ) -> std::result::Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|request| *self = request)
    }
}

impl ExportCommand {
    pub fn run(self) -> Result<()> {
        let Request { export, centre } = self.request;
        let stand_in = centre.as_ref().map(|centre| centre.coordinates().unwrap_or_default());
        let mut export = Export { detail: self.level.detail(), centre: stand_in, ..export };
        export.validate(&self.output)?;
        let (source, inputs) = self.source.resolve_with_inputs()?;
        inputs.refuse_as_output(&self.output)?;
        drop(Draft::create(&self.output)?);
        let (world, annotations) = source.marked_world_on_terminal(&self.added.marker)?;
        export.overlays.markers |=
            !self.added.marker.is_empty() && export.can_draw_on(&self.output);
        export.centre =
            centre.map(|centre| centre.find(&world, &annotations.markers)).transpose()?;
        let Exported { files, notes } = terminal::with_progress(|progress| {
            world.export_sparing(&inputs, &self.output, &export, &annotations.markers, progress)
        })?;
        notes.iter().for_each(|note| terminal::say(&format!("note: {note}")));
        // The names of several files are a result; the one that was asked for is no news.
        match files.len() {
            1 => Ok(()),
            _ => files.iter().try_for_each(|file| terminal::print(&file.to_string_lossy())),
        }
    }
}
