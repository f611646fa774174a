//! `terrella history`

use clap::Args;
use terrella_places::gazetteer::Gazetteer;
use terrella_planet::Result;
use terrella_planet::base::units::printable;

use super::source::{SourceArgs, world_on_terminal};
use super::terminal;
use crate::{PastEvent, Places};

#[derive(Args)]
pub(super) struct HistoryCommand {
    /// Only the events of this place
    #[arg(long, value_name = "PLACE")]
    of: Option<String>,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
    /// Count the secret places and events too
    #[arg(long)]
    with_secrets: bool,
    #[command(flatten)]
    source: SourceArgs,
}

pub(super) fn places_of(source: SourceArgs, with_secrets: bool) -> Result<Places> {
    let (world, annotations) = world_on_terminal(&source.resolve()?)?;
    Ok(Places(Gazetteer::of(&world.disclosing(&annotations.markers, with_secrets))))
}

pub(super) fn event_lines(events: &[PastEvent]) -> String {
    events
        .iter()
        .map(|event| format!("{:5}  {}", event.year, printable(&event.text)))
        .collect::<Vec<_>>()
        .join("\n")
}

impl HistoryCommand {
    pub fn run(self) -> Result<()> {
        let places = places_of(self.source, self.with_secrets)?;
        let events = match self.of {
            Some(place) => places.about(&place)?.events,
            None => places.history(),
        };
        if self.json {
            terminal::print_json(&events)
        } else {
            terminal::print(&event_lines(&events))
        }
    }
}
