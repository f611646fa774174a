//! `terrella generate`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use clap::builder::BoolishValueParser;
use terrella_maps::formats::export::FileFormat;
use terrella_maps::formats::save;
use terrella_maps::formats::save::{EXTENSION, work_lost_by_replacing};
use terrella_places::document::Disclosed;
use terrella_places::{Annotations, Importance, Marker, MarkerKind, View, WorldState};
use terrella_planet::base::choice::ChoiceWord;
use terrella_planet::base::parse;
use terrella_planet::files::draft::DraftFile;
use terrella_planet::files::inputs::is_same_file;
use terrella_planet::{Choice, Error, Result, updated};

use super::source::{SourceArgs, marked_world_on_terminal};
use super::terminal;

#[derive(Args)]
pub(super) struct Generate {
    /// The file to save, such as my.terrella
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Write a copy for players, with no secret place or road, and no saved page
    #[arg(long)]
    for_players: bool,
    /// Whether the world has generated goods, peoples and history
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    history: Option<bool>,
    /// Replace a save even if it holds markers, strokes or edits that the new one would lack
    #[arg(long)]
    force: bool,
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
        [MarkerKind::words(), Importance::words(), vec![ChoiceWord { word: "secret", help: "" }]]
            .concat();
    for word in traits.split(',').filter(|word| !word.trim().is_empty()) {
        let word = all[parse::one_of(word, &all)?].word;
        marker.kind = parse::choice(word).unwrap_or(marker.kind);
        marker.importance = parse::choice(word).unwrap_or(marker.importance);
        marker.is_secret |= word == "secret";
    }
    Ok(marker)
}

impl Generate {
    pub fn run(self) -> Result<()> {
        if FileFormat::of(&self.output).is_ok() {
            return Err(Error::Invalid(format!(
                "generate saves a world, as .{EXTENSION}; to write {}, use export",
                self.output.display()
            )));
        }
        let is_in_place =
            self.source.world_path().is_some_and(|save| is_same_file(save, &self.output));
        if is_in_place && self.for_players {
            let why = "a players' copy would replace the save that holds its secrets; give it another name";
            return Err(Error::Invalid(format!("{}: {why}", self.output.display())));
        }
        let (source, inputs) = self.source.resolve_with_inputs()?;
        inputs.refuse_as_output(&self.output)?;
        // Learn of a folder that cannot be written before the wait, not after it.
        drop(DraftFile::create(&self.output)?);
        let (mut world, mut annotations) = marked_world_on_terminal(&source, &self.added.marker)?;
        if let Some(is_on) = self.history {
            Arc::make_mut(&mut world.amendments).history.is_off = !is_on;
        }
        if self.for_players {
            let disclosed = Disclosed::of(
                &annotations.markers,
                &world.amendments,
                world.recipe.radius_km,
                false,
            );
            disclosed.note().inspect(|note| terminal::say(&format!("note: {note}")));
            world = world.amended(&disclosed.amendments);
            // The author may have left the camera on a secret.
            annotations = updated!(Annotations {
                view: View::default(),
                markers: disclosed.markers,
                ..Annotations::default()
            });
        }
        if !is_in_place && !self.force {
            refuse_to_lose_work(&self.output, &world, &annotations.markers)?;
        }
        terminal::with_progress(|progress| save::save(&world, &self.output, &annotations, progress))
    }
}

fn refuse_to_lose_work(output: &Path, world: &WorldState, markers: &[Marker]) -> Result<()> {
    let name = output.display();
    let why = match work_lost_by_replacing(output, world, markers) {
        Ok(None) => return Ok(()),
        Ok(Some(work)) => format!(
            "{name} holds {work} that the new world would lack. To change that world, give it as the \
             source: `terrella generate {name} … -o {name}`"
        ),
        Err(error) => format!("{error}, so it may hold work that the new world would lack"),
    };
    Err(Error::Invalid(format!("{why}. --force replaces it")))
}
