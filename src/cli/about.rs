//! `terrella about`

use clap::Args;
use terrella_planet::base::units::printable;
use terrella_planet::{Error, Result};

use super::history::{event_lines, places_of};
use super::source::SourceArgs;
use super::terminal;

#[derive(Args)]
pub(super) struct AboutCommand {
    #[command(flatten)]
    source: SourceArgs,
    /// Its name or id
    #[arg(value_name = "PLACE", help_heading = None)]
    place: Option<String>,
    /// Print JSON
    #[arg(long, help_heading = None)]
    json: bool,
    /// Count the secret places and events too
    #[arg(long, help_heading = None)]
    with_secrets: bool,
}

impl AboutCommand {
    pub fn run(mut self) -> Result<()> {
        // With a recipe in flags, the place is the only word.
        let place = self.place.or_else(|| {
            Some(self.source.take_world_path_unless_file()?.to_string_lossy().into_owned())
        });
        let place = place
            .ok_or_else(|| Error::Invalid("name a place: terrella about WORLD PLACE".to_owned()))?;
        let about = places_of(self.source, self.with_secrets)?.about(&place)?;
        if self.json {
            return terminal::print_json(&about);
        }
        let facts: Vec<String> = about
            .facts
            .iter()
            .map(|(name, text)| printable(&format!("{name:12} {text}")))
            .collect();
        let parts = [
            printable(&format!("{} ({})", about.name, about.kind)),
            printable(&about.text),
            facts.join("\n"),
            event_lines(&about.events),
        ];
        terminal::print(
            &parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n"),
        )
    }
}
