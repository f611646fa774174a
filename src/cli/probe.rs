//! `terrella probe`

use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};
use terrella_places::Probe;
use terrella_places::document::Whereabouts;
use terrella_places::gazetteer::{Gazetteer, NamedPlace};
use terrella_planet::{Detail, LatLon, Result, Water};

use super::level::LevelArgs;
use super::source::{SourceArgs, world_on_terminal};
use super::terminal;

#[derive(Serialize)]
struct ProbeReport {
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
    /// Count the secret places too
    #[arg(long)]
    with_secrets: bool,
    #[command(flatten)]
    source: SourceArgs,
}

impl ProbeCommand {
    pub fn run(self) -> Result<()> {
        let (world, annotations) = world_on_terminal(&self.source.resolve()?)?;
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
            || Gazetteer::of(&world.disclosing(&annotations.markers, self.with_secrets)),
        );
        let area = |place: &NamedPlace| json!({ "id": *place.id, "kind": place.kind, "name": *place.name, "area_km2": place.area_km2().round() });
        let answer = |probe: Probe| {
            let within = gazetteer
                .within(LatLon::new(probe.lat, probe.lon).direction(), probe.water == Water::Sea);
            ProbeReport { within: within.into_iter().map(area).collect(), probe }
        };
        terminal::print_json(&probes?.into_iter().flatten().map(answer).collect::<Vec<_>>())
    }
}
