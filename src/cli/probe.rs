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
        let find = |at: &Whereabouts| {
            let (place, own) = at.find_with_ground(&world, &annotations.markers)?;
            Ok((place, self.level.detail().or(own).unwrap_or(Detail::Regional)))
        };
        let asked: Vec<(LatLon, Detail)> = self.at.iter().map(find).collect::<Result<_>>()?;
        let read = |run: &[(LatLon, Detail)]| {
            world.probe(&run.iter().map(|&(place, _)| place).collect::<Vec<_>>(), run[0].1)
        };
        let (probes, gazetteer) = rayon::join(
            || asked.chunk_by(|a, b| a.1 == b.1).map(read).collect::<Result<Vec<_>>>(),
            || Gazetteer::of(&world),
        );
        let area = |place: &Place| json!({ "id": *place.id, "kind": place.kind, "name": *place.name, "area_km2": place.area_km2().round() });
        let answer = |probe: Probe| {
            let within = gazetteer
                .within(LatLon::new(probe.lat, probe.lon).direction(), probe.water == Water::Sea);
            Answer { within: within.into_iter().map(area).collect(), probe }
        };
        terminal::print_json(&probes?.into_iter().flatten().map(answer).collect::<Vec<_>>())
    }
}
