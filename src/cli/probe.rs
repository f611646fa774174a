//! `terrella probe`

use clap::Args;

use super::level::LevelArgs;
use super::source::SourceArgs;
use super::terminal;
use crate::{Detail, LatLon, Result};

#[derive(Args)]
pub(super) struct ProbeCommand {
    /// A place, such as -33.9,18.4 or "12.5N 40W"; repeat for more
    #[arg(long, value_name = "LAT,LON", required = true)]
    at: Vec<LatLon>,
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    source: SourceArgs,
}

impl ProbeCommand {
    pub fn run(self) -> Result<()> {
        let (world, _) = self.source.resolve()?.world_on_terminal()?;
        let detail = self.level.detail().unwrap_or(Detail::Regional);
        terminal::print_json(&world.probe(&self.at, detail)?)
    }
}
