//! `terrella places`

use clap::Args;
use rayon::prelude::*;

use super::source::SourceArgs;
use super::terminal;
use crate::base::parse;
use crate::base::units::printable;
use crate::document::Whereabouts;
use crate::gazetteer::{Gazetteer, Place, Shape, settle_watched};
use crate::map::frame::arc_between;
use crate::world::Kind;
use crate::{Error, LatLon, Result, Units};

#[derive(Args)]
pub(super) struct Places {
    /// Only places of these kinds, such as peak, "ice sheet" or capital,city
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = parse::choice::<Kind>)]
    kind: Vec<Kind>,
    /// Only places around this one, with its villages; a name or coordinates
    #[arg(long, value_name = "PLACE")]
    near: Option<Whereabouts>,
    /// How far --near reaches
    #[arg(long, value_name = "KM", value_parser = parse::distance_km, default_value = "150", requires = "near")]
    within_km: f64,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: SourceArgs,
}

impl Places {
    pub fn run(self) -> Result<()> {
        Error::unless_within("within-km", Some(self.within_km), 0.0..=2000.0)?;
        let (world, annotations) = self.source.resolve()?.world_on_terminal()?;
        let (gazetteer, arc) = (Gazetteer::of(&world), self.within_km / world.recipe.radius_km);
        let centre = self
            .near
            .map(|near| near.find(&world, &annotations.markers))
            .transpose()?
            .map(LatLon::direction);
        let villages =
            centre.map(|centre| gazetteer.villages(centre, arc.min(1.0))).unwrap_or_default();
        let wants_crossings = self.kind.iter().any(|kind| kind.is_crossing());
        if wants_crossings && centre.is_none() {
            return Err(Error::Invalid(
                "bridges, fords and ferries are listed only with --near".into(),
            ));
        }
        let crossings = centre.filter(|_| wants_crossings).map(|at| {
            terminal::with_progress(|progress| gazetteer.crossings((at, arc), 0.0, progress))
        });
        let crossings = crossings.transpose()?;
        let is_near = |place: &Place, centre| match &place.shape {
            Shape::River(course) => course.points.iter().any(|&at| arc_between(at, centre) < arc),
            Shape::Area(region) if region.touches(centre) => true,
            _ => arc_between(place.near, centre) < arc,
        };
        let is_wanted = |place: &&Place| {
            (self.kind.is_empty() || self.kind.contains(&place.kind))
                && centre.is_none_or(|centre| is_near(place, centre))
        };
        let places: Vec<&Place> = gazetteer
            .places
            .iter()
            .chain(&villages)
            .chain(crossings.iter().flatten())
            .filter(is_wanted)
            .collect();
        terminal::with_progress(|progress| settle_watched(&world, &places, progress, 0.0..1.0))?;
        if self.json {
            let facts = |place: &&Place| {
                let (mut facts, at) = (gazetteer.facts(place), LatLon::of(place.position()));
                (facts["lat"], facts["lon"]) = (at.lat.into(), at.lon.into());
                facts
            };
            return terminal::print_json(&places.par_iter().map(facts).collect::<Vec<_>>());
        }
        let row = |place: &&Place| {
            let (name, at) = (printable(&place.name), LatLon::of(place.position()).to_string());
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
