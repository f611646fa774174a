//! `terrella weather`

use clap::Args;
use terrella_places::document::Whereabouts;
use terrella_planet::{Choice, Result, Units};

use super::choice::choice;
use super::source::{SourceArgs, world_on_terminal};
use super::terminal;
use crate::World;

#[derive(Args)]
pub(super) struct WeatherCommand {
    /// A name or coordinates
    #[arg(long, value_name = "PLACE")]
    at: Whereabouts,
    /// The year [default: the present]
    #[arg(long, value_name = "Y")]
    year: Option<i32>,
    /// The first day, 1 to 365
    #[arg(long, value_name = "D", default_value_t = 1)]
    day: u16,
    /// How many days
    #[arg(long, value_name = "N", default_value_t = 7)]
    days: u32,
    /// The units of the lines; JSON is metric
    #[arg(long, value_parser = choice::<Units>(), default_value = Units::default().word(), ignore_case = true)]
    units: Units,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: SourceArgs,
}

impl WeatherCommand {
    pub fn run(self) -> Result<()> {
        let (world, annotations) = world_on_terminal(&self.source.resolve()?)?;
        let at = self.at.find(&world, &annotations.markers)?;
        let world = World(world);
        let days =
            world.weather(at, self.year.unwrap_or(world.present_year()), self.day, self.days)?;
        if self.json {
            return terminal::print_json(&days);
        }
        terminal::print(
            &days
                .iter()
                .map(|day| format!("{:18} {}", day.date(), day.words(self.units)))
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }
}
