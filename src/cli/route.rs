//! `terrella route`

use clap::Args;
use serde_json::json;
use terrella_places::document::Whereabouts;
use terrella_places::gazetteer::{Day, Gazetteer, Journey, Travel, journey};
use terrella_places::lore::{present_year, weather_on_way};
use terrella_planet::base::parse;
use terrella_planet::base::units::{figure, printable};
use terrella_planet::{Choice, LatLon, Result, Units};

use super::choice::choice;
use super::source::{SourceArgs, world_on_terminal};
use super::terminal;
use crate::World;

#[derive(Args)]
pub(super) struct RouteCommand {
    /// Where it starts: a name or coordinates
    #[arg(long, value_name = "PLACE")]
    from: Whereabouts,
    /// Where it ends
    #[arg(long, value_name = "PLACE")]
    to: Whereabouts,
    /// How to travel
    #[arg(long, value_parser = choice::<Travel>(), default_value = Travel::default().word(), ignore_case = true)]
    by: Travel,
    /// The month whose winds a ship has [default: the year's mean]
    #[arg(long, value_parser = parse::month)]
    month: Option<u8>,
    /// Set out on this day of the year, 1 to 365, and give each day's weather
    #[arg(long, value_name = "D", conflicts_with = "month")]
    day: Option<u16>,
    /// The year of that day [default: the present]
    #[arg(long, value_name = "Y", requires = "day")]
    year: Option<i32>,
    /// Print JSON, with the whole way
    #[arg(long)]
    json: bool,
    /// Count the secret places too
    #[arg(long)]
    with_secrets: bool,
    #[command(flatten)]
    source: SourceArgs,
}

impl RouteCommand {
    pub fn run(self) -> Result<()> {
        let (world, annotations) = world_on_terminal(&self.source.resolve()?)?;
        let stops = [
            self.from.find(&world, &annotations.markers)?,
            self.to.find(&world, &annotations.markers)?,
        ];
        let gazetteer = Gazetteer::of(&world.disclosing(&annotations.markers, self.with_secrets));
        let year = self.year.unwrap_or(present_year(&world));
        let first =
            self.day.map(|day| World(world.clone()).weather(stops[0], year, day, 1)).transpose()?;
        let month =
            self.month.or(first.map(|days| days[0].month)).map(|month| usize::from(month) - 1);
        let Journey { way, length_km, days, itinerary } = terminal::with_progress(|progress| {
            journey(&gazetteer, &stops, self.by, month, progress)
        })?;
        let days = days[usize::from(self.by == Travel::Horse)];
        let by = self.by.word();
        let weather =
            self.day.map(|day| weather_on_way(&world, &itinerary, year, day)).unwrap_or_default();
        let mut passed: Vec<&str> = Vec::new();
        let start = gazetteer.places.iter().find(|town| {
            town.kind.is_settlement()
                && town.position().distance(stops[0].direction()) < world.grid.spacing_radians()
        });
        let events = itinerary.iter().flat_map(|day| &day.events);
        let towns = events.filter(|event| event.kind == "town").map(|event| &*event.name);
        for name in start.map(|town| &*town.name).into_iter().chain(towns) {
            passed.extend(Some(name).filter(|name| !passed.contains(name)));
        }
        let tidy = |at: &LatLon| [at.lat, at.lon].map(|degrees| (degrees * 1e4).round() / 1e4);
        if self.json {
            let day = |(index, day): (usize, &Day)| {
                let mut facts = json!({ "length_km": day.length_km, "at": tidy(&day.at), "stop": day.stop, "events": day.events });
                weather
                    .get(index)
                    .into_iter()
                    .for_each(|weather| facts["weather"] = json!(weather));
                facts
            };
            return terminal::print_json(&json!({
                "by": by,
                "length_km": length_km,
                "days": days,
                "towns": passed,
                "itinerary": itinerary.iter().enumerate().map(day).collect::<Vec<_>>(),
                "way": way.iter().map(tidy).collect::<Vec<_>>(),
            }));
        }
        let mut lines =
            vec![format!("{} km, {} days by {by}", figure(length_km, 0), figure(days, 1))];
        lines.extend((!passed.is_empty()).then(|| format!("By way of {}", passed.join(", "))));
        lines.extend(itinerary.iter().zip(1..).map(|(day, number)| {
            let words = day.words(self.by, number == itinerary.len());
            let sky = weather
                .get(number - 1)
                .map(|day| format!(" [{}: {}]", day.date(), day.words(Units::Metric)))
                .unwrap_or_default();
            format!("Day {number:<3} {:>4} km  {words}{sky}", figure(day.length_km, 0))
        }));
        terminal::print(&lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n"))
    }
}
