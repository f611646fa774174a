//! The planet's named places: its geography, towns, roads and realms.
//!
//! A [`Survey`] finds them in a world's cells, once, and names them from the world's register. A
//! [`Gazetteer`] is that with the user's amendments. What needs tiles, such as a peak's very summit
//! or the villages of a valley, is worked out only for the places that are asked about.
//!
//! Sizes that decide what a feature is are in *nominal* kilometres, on a sphere of Earth's radius,
//! since landforms scale with the planet. Figures that are reported are real.

mod amended;
mod basins;
mod borders;
mod cells;
mod facts;
mod findings;
mod folding;
mod geography;
mod land;
mod listing;
mod naming;
mod place;
mod population;
mod realms;
mod region;
mod remnants;
mod search;
mod settle;
mod sights;
mod siting;
mod survey;
#[cfg(test)]
mod tests;
mod towns;
mod vetting;
mod villages;
mod ways;

use std::sync::{Arc, OnceLock};

use glam::DVec3;
use terrella_detail::PointSampler;

use crate::WorldState;
use crate::world_state::PlaceKind;
pub use borders::RealmBorder;
pub use cells::disc;
use findings::Realms;
pub(crate) use findings::Survey;
pub use folding::folded;
use place::reach_km;
pub use place::{NamedPlace, PlaceShape, reach_radians};
pub use population::people_per_km2;
pub use region::PlaceRegion;
pub use settle::{settle_all, settle_watched};
pub use sights::Sight;
pub use siting::shore_near;
pub use survey::register;
pub use ways::{Day, Event, Journey, Road, Travel, journey};

/// The fine coast lies within so many cells of the cells' own.
const SHORE_CELLS: f64 = 2.5;
/// A fine river is a named one that passes within so many cells, with a flow within this factor.
const RIVER_CELLS: f64 = 1.4;
const MOST_FLOW_RATIO: f32 = 2.0;

pub struct Gazetteer {
    pub world: WorldState,
    survey: Arc<Survey>,
    /// The most important first.
    pub places: Vec<NamedPlace>,
    realms: Arc<Realms>,
    roads: Arc<OnceLock<Vec<Road>>>,
    own_roads: Vec<Road>,
}

impl Gazetteer {
    /// The first for a world takes a second or two; the rest share its survey.
    pub fn of(world: &WorldState) -> Self {
        let survey = Survey::of(world);
        let amendments = &world.amendments;
        let mut places: Vec<NamedPlace> =
            survey.places.iter().filter_map(|p| p.amended(world)).collect();
        let realms = survey.realms.amended(world);
        realms.describe(&mut places, &survey.density, world);
        places.extend(remnants::find(world, &places));
        places.sort_by(NamedPlace::by_importance);
        let towns_stand = amendments.places.is_empty();
        let roads = if towns_stand { survey.roads.clone() } else { Arc::default() };
        let own_roads = amendments.roads.iter().map(|road| Road::drawn(road, world)).collect();
        Self { world: world.clone(), survey, places, realms, roads, own_roads }
    }

    pub fn place(&self, id: &str) -> Option<&NamedPlace> {
        self.places.iter().find(|place| *place.id == *id)
    }

    /// The areas that hold a place, the smallest first.
    pub fn within(&self, at: DVec3, is_sea: bool) -> Vec<&NamedPlace> {
        // The fine coast is not the cells', so a place on it is taken to be in the nearest cell of its kind.
        let grid = &self.world.grid;
        let network = &self.world.hydrology.network;
        let is_alike = |cell: &usize| network.is_sea(*cell) == is_sea;
        let at = if is_alike(&grid.cell_at(at)) {
            at
        } else {
            let alike =
                disc(grid, at, SHORE_CELLS * grid.spacing_radians()).into_iter().filter(is_alike);
            let nearest = alike
                .map(|cell| grid.direction(cell))
                .max_by(|a, b| a.dot(at).total_cmp(&b.dot(at)));
            nearest.unwrap_or(at)
        };
        let holds = |place: &&NamedPlace| place.region().is_some_and(|area| area.holds(at, is_sea));
        let mut areas: Vec<&NamedPlace> = self.places.iter().filter(holds).collect();
        areas.sort_by(|a, b| a.area_km2().total_cmp(&b.area_km2()));
        areas
    }

    pub fn realm_of(&self, town: &NamedPlace) -> Option<&NamedPlace> {
        self.place(self.realms.id_at(town.near)?)
    }

    /// Roads and sea lanes, which are laid when first asked for, and then the user's own.
    pub fn roads(&self) -> impl Iterator<Item = &Road> {
        // Not `get_or_init`, whose wait could block the very thread that it waits for.
        if self.roads.get().is_none() {
            let towns =
                self.places.iter().filter(|place| place.kind.is_settlement() && !place.is_drowned);
            let mut towns: Vec<&NamedPlace> = towns.collect();
            towns.sort_by_key(|town| std::cmp::Reverse(town.population));
            let point_sampler = PointSampler::new(&self.world);
            let (roads, lanes) = rayon::join(
                || ways::roads::lay(&point_sampler, &self.survey.density, &towns),
                || ways::lanes::lay(&point_sampler, &towns),
            );
            self.roads.get_or_init(|| roads.into_iter().chain(lanes).collect());
        }
        self.roads.get().into_iter().flatten().chain(&self.own_roads)
    }

    /// The named river near a place that has about this flow there.
    pub fn river_at(&self, at: DVec3, m3s: f32) -> Option<&NamedPlace> {
        let grid = &self.world.grid;
        let flows_m3s = &self.world.hydrology.discharge_m3s;
        let unlikeness = |point: &DVec3| {
            let ratio = flows_m3s[grid.cell_at(*point)] / m3s;
            (point.distance(at) < RIVER_CELLS * grid.spacing_radians())
                .then(|| ratio.max(1.0 / ratio))
        };
        let is_near = |river: &&NamedPlace| {
            let length_km = river.course().map_or(0.0, |course| course.length_km);
            river.near.distance(at) * self.world.recipe.radius_km < length_km
        };
        let fit = |river: &'_ NamedPlace| {
            river.course()?.points.iter().filter_map(unlikeness).min_by(f32::total_cmp)
        };
        let fits = self
            .of_kind(PlaceKind::River)
            .filter(is_near)
            .filter_map(|river| Some((fit(river)?, river)));
        fits.filter(|&(ratio, _)| ratio < MOST_FLOW_RATIO)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, river)| river)
    }

    pub fn borders(&self) -> &[RealmBorder] {
        self.realms.borders(&self.world)
    }

    pub fn of_kind(&self, kind: PlaceKind) -> impl Iterator<Item = &NamedPlace> {
        self.places.iter().filter(move |place| place.kind == kind)
    }
}
