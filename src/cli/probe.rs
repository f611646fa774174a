//! `terrella probe`

use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::level::LevelArgs;
use super::source::SourceArgs;
use super::terminal;
use crate::document::Whereabouts;
use crate::gazetteer::{Gazetteer, Place};
use crate::{Detail, LatLon, Probe, Result, Water};

#[derive(Serialize)]
struct Answer {
    #[serde(flatten)]
    probe: Probe,
    /// The named areas that hold it, the smallest first.
    within: Vec<Value>,
}

#[derive(Args)]
pub(super) struct ProbeCommand {
    /// A place, such as -33.9,18.4, "12.5N 40W" or a name; repeat for more
    #[arg(long, value_name = "LAT,LON", required = true)]
    at: Vec<Whereabouts>,
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    source: SourceArgs,
}

impl ProbeCommand {
    pub fn run(self) -> Result<()> {
        let (world, annotations) = self.source.resolve()?.world_on_terminal()?;
        let detail = self.level.detail().unwrap_or(Detail::Regional);
        let places: Vec<LatLon> = self
            .at
            .iter()
            .map(|at| at.find(&world, &annotations.markers))
            .collect::<Result<_>>()?;
        let (probes, gazetteer) =
            rayon::join(|| world.probe(&places, detail), || Gazetteer::of(&world));
        let area = |place: &Place| json!({ "id": *place.id, "kind": place.kind, "name": *place.name, "area_km2": place.area_km2().round() });
        let answer = |probe: Probe| {
            let within = gazetteer
                .within(LatLon::new(probe.lat, probe.lon).direction(), probe.water == Water::Sea);
            Answer { within: within.into_iter().map(area).collect(), probe }
        };
        terminal::print_json(&probes?.into_iter().map(answer).collect::<Vec<_>>())
    }
}
