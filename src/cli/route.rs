//! `terrella route`

use clap::Args;
use serde_json::json;

use super::source::SourceArgs;
use super::terminal;
use crate::Result;
use crate::base::parse;
use crate::base::units::{figure, printable};
use crate::document::Whereabouts;
use crate::gazetteer::{Gazetteer, Journey, Travel, journey};

#[derive(Args)]
pub(super) struct Route {
    /// Where it starts: a name or coordinates
    #[arg(long, value_name = "PLACE")]
    from: Whereabouts,
    /// Where it ends
    #[arg(long, value_name = "PLACE")]
    to: Whereabouts,
    /// How to travel
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    by: Travel,
    /// The month whose winds a ship has [default: the year's mean]
    #[arg(long, value_parser = parse::month)]
    month: Option<u8>,
    /// Print JSON, with the whole way
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: SourceArgs,
}

impl Route {
    pub fn run(self) -> Result<()> {
        let (world, annotations) = self.source.resolve()?.world_on_terminal()?;
        let stops = [
            self.from.find(&world, &annotations.markers)?,
            self.to.find(&world, &annotations.markers)?,
        ];
        let (gazetteer, month) =
            (Gazetteer::of(&world), self.month.map(|month| usize::from(month) - 1));
        let Journey { way, length_km, days } = journey(&gazetteer, &stops, self.by, month)?;
        let (days, by) = (days[usize::from(self.by == Travel::Horse)], parse::name_of(&self.by));
        let (passed, near) = (&mut Vec::<&str>::new(), world.grid.spacing_radians());
        for at in way.iter().map(|at| at.direction()) {
            let town = gazetteer
                .places
                .iter()
                .find(|town| town.kind.is_settlement() && town.near.distance(at) < near);
            passed.extend(town.map(|town| &*town.name).filter(|name| !passed.contains(name)));
        }
        if self.json {
            let way: Vec<[f64; 2]> = way
                .iter()
                .map(|at| [at.lat, at.lon].map(|degrees| (degrees * 1e4).round() / 1e4))
                .collect();
            return terminal::print_json(
                &json!({ "by": by, "length_km": length_km, "days": days, "towns": passed, "way": way }),
            );
        }
        let towns = if passed.is_empty() {
            String::new()
        } else {
            format!("\nBy way of {}", printable(&passed.join(", ")))
        };
        terminal::print(&format!(
            "{} km, {} days by {by}{towns}",
            figure(length_km, 0),
            figure(days, 1)
        ))
    }
}
