//! The way between places.

use terrella_places::gazetteer::{Day, Event, Journey, Travel, journey};
use terrella_planet::{Error, LatLon, Progress, Result};

use super::Places;

/// A journey, as `terrella route` prints it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// From the first stop to the last.
    pub way: Vec<LatLon>,
    /// Along the way.
    pub length_km: f64,
    /// Days of travel.
    pub days: f64,
    /// The journey day by day.
    pub itinerary: Vec<RouteDay>,
}

/// One day of a [`Route`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RouteDay {
    /// How far it goes.
    pub length_km: f64,
    /// Where it ends.
    pub at: LatLon,
    /// The town or village there. With none it ends in a camp, or aboard.
    pub stop: Option<String>,
    /// The towns, crossings, passes and borders on the way, in words.
    pub events: Vec<String>,
}

impl Places {
    /// The quickest way through two or more stops. `month`, 1 to 12, gives a ship that month's winds.
    pub fn route(
        &self,
        stops: &[LatLon],
        by: Travel,
        month: Option<u8>,
        progress: &Progress,
    ) -> Result<Route> {
        Error::refuse_if(stops.len() < 2, "a route needs at least two stops")?;
        Error::unless_within("month", month, 1..=12)?;
        stops.iter().try_for_each(|stop| stop.checked().map(drop))?;
        let month = month.map(|month| usize::from(month) - 1);
        let Journey { way, length_km, days, itinerary } =
            journey(&self.0, stops, by, month, progress)?;
        let day = |Day { length_km, at, stop, events }: Day| {
            let events = events.into_iter().map(|event: Event| event.words).collect();
            RouteDay { length_km, at, stop, events }
        };
        let days = days[usize::from(by == Travel::Horse)];
        Ok(Route { way, length_km, days, itinerary: itinerary.into_iter().map(day).collect() })
    }
}
