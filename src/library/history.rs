//! A world's past, its places' pages, and its weather.

use serde::Serialize;
use terrella_places::document::Edit;
use terrella_places::lore::{DayWeather, HistoryEvent, WeatherStation, present_year};
use terrella_places::world_state::HistoryEdits;
use terrella_places::world_state::chronicle::YEARS;
use terrella_planet::{Error, LatLon, Result};

use super::{Places, World};

/// The most days of weather that can be asked for at once.
const MOST_DAYS: u32 = 400_000;

/// One event, as `terrella history` prints it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PastEvent {
    /// For [`HistoryEdits::events`].
    pub id: String,
    /// When it happened.
    pub year: i32,
    /// Such as `founding`, `war`, `plague` or `flood`; `own` if the author added it.
    pub kind: String,
    /// A sentence or two.
    pub text: String,
    /// The ids of the places in it.
    pub places: Vec<String>,
}

/// A place's page, as `terrella about` prints it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct About {
    /// The place's.
    pub id: String,
    /// The place's.
    pub name: String,
    /// As `terrella places` prints it.
    pub kind: String,
    /// A few sentences.
    pub text: String,
    /// Each with its name.
    pub facts: Vec<(String, String)>,
    /// A town's people.
    pub people: Option<String>,
    /// The year that a town or a realm began.
    pub founded: Option<i32>,
    /// A town's goods, the best known first.
    pub produces: Vec<String>,
    /// The ids of the towns that it sells to or buys from.
    pub trades_with: Vec<String>,
    /// In order.
    pub events: Vec<PastEvent>,
}

impl From<&HistoryEvent> for PastEvent {
    fn from(event: &HistoryEvent) -> Self {
        let HistoryEvent { id, year, kind, text, places, .. } = event.clone();
        Self { id, year, kind, text: text.to_string(), places }
    }
}

impl Places {
    /// The page of the place with this name or id.
    pub fn about(&self, name: &str) -> Result<About> {
        let place = self.0.named(name)?;
        let page = self.0.page(&place);
        let facts: Vec<(String, String)> =
            page.facts.iter().map(|(name, text)| (name.clone(), text.to_string())).collect();
        let own = self.0.world.amendments.history.facts.get(&*place.id);
        let stated = |name: &str| own.and_then(|facts| facts.get(name));
        let record = self.0.lore().chronicle.get(&*place.id);
        let list = |text: &String| {
            text.replace(" and ", ",")
                .split(',')
                .map(str::trim)
                .filter(|item| !item.is_empty())
                .map(str::to_owned)
                .collect()
        };
        Ok(About {
            id: place.id.to_string(),
            name: place.name.to_string(),
            kind: place.kind.word(),
            text: page.text.to_string(),
            people: stated("People")
                .or(record.map(|record| &record.people))
                .filter(|people| !people.is_empty())
                .cloned(),
            founded: stated("Founded")
                .map_or(record.map(|record| record.founded), |year| year.trim().parse().ok()),
            produces: stated("Produces")
                .map(list)
                .or(record.map(|record| record.produces.clone()))
                .unwrap_or_default(),
            trades_with: record
                .filter(|_| stated("Trades with").is_none())
                .map(|record| record.trades_with.clone())
                .unwrap_or_default(),
            events: page.events.iter().map(PastEvent::from).collect(),
            facts,
        })
    }

    /// Every event, in order. The first call for a world that was never saved takes a second or so.
    pub fn history(&self) -> Vec<PastEvent> {
        self.0.lore().events.iter().map(PastEvent::from).collect()
    }
}

impl World {
    /// The year that its map shows.
    pub fn present_year(&self) -> i32 {
        present_year(&self.0)
    }

    /// What the author has changed of its past.
    pub fn history_edits(&self) -> HistoryEdits {
        self.0.amendments.history.clone()
    }

    /// With other changes to its past.
    pub fn with_history_edits(&self, edits: HistoryEdits) -> Result<Self> {
        let world = self.0.edited(&mut Vec::new(), vec![Edit::Retell(String::new(), edits)]);
        world.amendments.validate().map(|()| Self(world))
    }

    /// Some days in a row, from a `day` of a year, 1 to 365.
    pub fn weather(&self, at: LatLon, year: i32, day: u16, days: u32) -> Result<Vec<DayWeather>> {
        Error::unless_within("year", Some(year), YEARS)?;
        Error::unless_within("day", Some(day), 1..=365)?;
        Error::unless_within("days", Some(days), 1..=MOST_DAYS)?;
        let station = WeatherStation::at(&self.0, at.checked()?);
        Ok((0..days).map(|later| station.on(year, i64::from(day) + i64::from(later))).collect())
    }
}
