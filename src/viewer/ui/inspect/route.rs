//! The line that the ruler measures.

use glam::DVec3;
use terrella_detail::Ground;
use terrella_places::Marker;
use terrella_places::gazetteer::{Journey, Travel};
use terrella_planet::LatLon;

use crate::viewer::ui::widgets::WorldQuery;

/// Places joined by the shortest ways between them.
#[derive(Clone, PartialEq)]
pub struct MeasuredLine(Vec<DVec3>);

impl MeasuredLine {
    pub fn through(places: impl IntoIterator<Item = LatLon>) -> Self {
        Self(places.into_iter().map(LatLon::direction).collect())
    }

    /// Each leg's start, the way that it sets out, and its length in radians.
    fn legs(&self) -> impl Iterator<Item = (DVec3, DVec3, f64)> {
        self.0.windows(2).map(|leg| {
            let from = leg[0];
            let across = leg[0].cross(leg[1]);
            // Every way to the antipode is as short as any other.
            let axis = if across.length() > 1e-12 {
                across.normalize()
            } else {
                from.any_orthonormal_vector()
            };
            (from, axis.cross(from), libm::atan2(across.length(), from.dot(leg[1])))
        })
    }

    pub fn radians(&self) -> f64 {
        self.legs().map(|(.., arc)| arc).sum()
    }

    /// The place at a share of the whole way.
    pub fn at(&self, share: f64) -> LatLon {
        self.walker()(share)
    }

    pub fn evenly(&self, steps: u16) -> impl Iterator<Item = LatLon> {
        (0..=steps).map(move |step| f64::from(step) / f64::from(steps)).map(self.walker())
    }

    /// Gives the places at shares of the way that never decrease.
    fn walker(&self) -> impl FnMut(f64) -> LatLon {
        let whole = self.radians();
        let mut legs = self.legs().peekable();
        let mut walked = 0.0;
        move |share| {
            while let Some((.., arc)) = legs.next_if(|(.., arc)| walked + arc < share * whole) {
                walked += arc;
            }
            let (sin, cos) = libm::sincos(share * whole - walked);
            let on_leg = legs.peek().map(|&(from, ahead, _)| from * cos + ahead * sin);
            on_leg.or(self.0.last().copied()).map(LatLon::of).unwrap_or_default()
        }
    }

    /// In degrees clockwise from north.
    pub(super) fn first_bearing(&self) -> Option<f64> {
        let (from, ahead, _) = self.legs().next()?;
        let (east, north) = LatLon::of(from).east_north();
        Some(libm::atan2(ahead.dot(east), ahead.dot(north)).to_degrees().rem_euclid(360.0))
    }
}

/// The days of a journey, and the year and the day that it sets out.
type DatedJourney = (Vec<terrella_places::gazetteer::Day>, (i32, u16));

#[derive(Default)]
pub struct Ruler {
    /// A stop that is not on a marker has no name.
    pub stops: Vec<Marker>,
    /// The place that the pointer picks out on the profile.
    pub picked: Option<LatLon>,
    pub weather: WorldQuery<DatedJourney, Vec<terrella_places::lore::DayWeather>>,
    pub(super) profile: WorldQuery<MeasuredLine, Vec<Ground>>,
    /// `None` is the straight way.
    pub(super) by: Option<Travel>,
    pub(super) journey: WorldQuery<(Vec<LatLon>, Travel, Option<usize>), Journey>,
}

impl Ruler {
    pub fn add(&mut self, stop: Marker) {
        if self.stops.last().is_none_or(|last| last.place != stop.place) {
            self.stops.push(stop);
        }
    }

    /// Once it is found, if the way follows the ground or the sea.
    pub fn journey(&self) -> Option<&Journey> {
        self.journey
            .answer()
            .filter(|_| self.by.is_some() && self.stops.len() > 1 && !self.journey.is_busy())
    }

    pub(super) fn way(&self) -> Vec<LatLon> {
        self.journey().map_or_else(
            || self.stops.iter().map(|stop| stop.place).collect(),
            |journey| journey.way.clone(),
        )
    }

    pub fn route(&self) -> MeasuredLine {
        MeasuredLine::through(self.way())
    }
}
