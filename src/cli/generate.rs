//! `terrella generate`

use std::path::PathBuf;

use clap::Args;

use super::source::SourceArgs;
use super::terminal;
use crate::base::parse;
use crate::formats::draft::Draft;
use crate::formats::save::EXTENSION;
use crate::{Error, Export, Importance, Marker, MarkerKind, Result};

#[derive(Args)]
pub(super) struct Generate {
    /// The file to save, such as my.terrella
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    added: MarkerArgs,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Args)]
pub(super) struct MarkerArgs {
    /// Add a marker, such as "Port Ash=12.5N 40W" or "Tomb=3S 8E@dungeon,minor,secret"; repeat for more
    #[arg(long, value_name = "NAME=LAT,LON", value_parser = marker)]
    pub marker: Vec<Marker>,
}

fn marker(text: &str) -> Result<Marker> {
    let no_name = || Error::Invalid("write a marker like \"Port Ash=12.5N 40W\"".to_owned());
    let (name, place) = text.rsplit_once('=').ok_or_else(no_name)?;
    let length = name.trim().chars().count();
    Error::unless_within("the length of a marker's name", Some(length), 0..=Marker::LONGEST_NAME)?;
    let (place, traits) = place.split_once('@').unwrap_or((place, ""));
    let mut marker = Marker::new(name.trim(), place.parse()?);
    let all =
        [parse::choices::<MarkerKind>(), parse::choices::<Importance>(), vec!["secret".into()]]
            .concat();
    for word in traits.split(',').filter(|word| !word.trim().is_empty()) {
        let word = parse::one_of(word, &all)?;
        marker.kind = parse::choice(&word).unwrap_or(marker.kind);
        marker.importance = parse::choice(&word).unwrap_or(marker.importance);
        marker.is_secret |= word == "secret";
    }
    Ok(marker)
}

impl Generate {
    pub fn run(self) -> Result<()> {
        if Export::knows_extension(&self.output) {
            return Err(Error::Invalid(format!(
                "generate saves a world, as .{EXTENSION}; to write {}, use export",
                self.output.display()
            )));
        }
        let source = self.source.resolve()?;
        // Learn of a folder that cannot be written before the wait, not after it.
        drop(Draft::create(&self.output)?);
        let (world, mut annotations) = source.world_on_terminal()?;
        annotations
            .markers
            .extend(self.added.marker.into_iter().map(|marker| marker.grounded(&world)));
        terminal::with_progress(|progress| world.save(&self.output, &annotations, progress))
    }
}
