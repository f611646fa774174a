//! What the pages of the past are showing and editing.

use std::sync::Arc;

use terrella_places::lore::{DayWeather, PlacePage};
use terrella_planet::LatLon;

use crate::viewer::ui::widgets::WorldQuery;

#[derive(Default)]
pub struct PastState {
    /// Of the year, from 0.
    pub(super) day: u16,
    /// For a place's id.
    pub(super) page: WorldQuery<Arc<str>, (Arc<str>, PlacePage)>,
    /// For a place, a year and a day.
    pub(super) weather: WorldQuery<(LatLon, i32, u16), Vec<DayWeather>>,
    /// The first year, and the events of the years in view.
    pub(super) annals: WorldQuery<(i32, [i32; 3]), (i32, Vec<terrella_places::lore::HistoryEvent>)>,
    /// The id of the place whose page is being rewritten, and the name of a fact that is being added.
    pub(super) editing: Option<Arc<str>>,
    pub(super) new_fact: String,
}

impl PastState {
    /// Of the year, from 1.
    pub fn day(&self) -> u16 {
        self.day + 1
    }
}
