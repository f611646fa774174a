//! `terrella places`

use clap::Args;
use rayon::prelude::*;
use terrella_places::document::Whereabouts;
use terrella_places::gazetteer::{Gazetteer, NamedPlace, settle_watched};
use terrella_places::world_state::PlaceKind;
use terrella_planet::base::parse;
use terrella_planet::base::units::printable;
use terrella_planet::{Error, LatLon, Result, Units};

use super::source::{SourceArgs, world_on_terminal};
use super::terminal;

#[derive(Args)]
pub(super) struct PlacesCommand {
    /// Only places of these kinds, such as peak, "ice sheet" or capital,city
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = parse::choice::<PlaceKind>)]
    kind: Vec<PlaceKind>,
    /// Only places around this one, with its villages; a name or coordinates
    #[arg(long, value_name = "PLACE")]
    near: Option<Whereabouts>,
    /// How far --near reaches
    #[arg(long, value_name = "KM", value_parser = parse::distance_km, default_value = "150", requires = "near")]
    within_km: f64,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
    /// Count the secret places too
    #[arg(long)]
    with_secrets: bool,
    #[command(flatten)]
    source: SourceArgs,
}

impl PlacesCommand {
    pub fn run(self) -> Result<()> {
        Error::unless_within("within-km", Some(self.within_km), 0.0..=Gazetteer::WIDEST_LIST_KM)?;
        let (world, annotations) = world_on_terminal(&self.source.resolve()?)?;
        let gazetteer = Gazetteer::of(&world.disclosing(&annotations.markers, self.with_secrets));
        let centre = self.near.map(|near| near.find(&world, &annotations.markers)).transpose()?;
        let around = centre.map(|centre| (centre, self.within_km));
        let listed =
            terminal::with_progress(|progress| gazetteer.listed(&self.kind, around, progress))?;
        let places: Vec<&NamedPlace> = listed.iter().collect();
        terminal::with_progress(|progress| settle_watched(&world, &places, progress, 0.0..1.0))?;
        if self.json {
            let facts = |place: &&NamedPlace| {
                let mut facts = gazetteer.facts(place);
                let at = LatLon::of(place.position());
                (facts["lat"], facts["lon"]) = (at.lat.into(), at.lon.into());
                facts
            };
            return terminal::print_json(&places.par_iter().map(facts).collect::<Vec<_>>());
        }
        let row = |place: &&NamedPlace| {
            let name = printable(&place.name);
            let at = LatLon::of(place.position()).to_string();
            format!(
                "{name:28} {:12} {at:17} {}",
                place.kind.word(),
                printable(&gazetteer.about(place, Units::Metric))
            )
            .trim_end()
            .to_owned()
        };
        terminal::print(&places.iter().map(row).collect::<Vec<_>>().join("\n"))
    }
}
