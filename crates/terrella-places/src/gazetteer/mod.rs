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
mod clearings;
mod facts;
mod findings;
mod folding;
mod geography;
mod land;
mod listing;
mod naming;
mod own_places;
mod own_realms;
mod past;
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

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use glam::DVec3;
use terrella_detail::PointSampler;

use crate::WorldState;
use crate::lore::{Lore, present_year};
use crate::world_state::{Amendments, DrawnPlace, DrawnShape, KeptRoad, MarkerKind, PlaceKind};
pub use borders::RealmBorder;
pub use cells::disc;
use clearings::Clearings;
use findings::Realms;
pub(crate) use findings::Survey;
pub use folding::folded;
pub(crate) use naming::{NameRng, capitalised, people_at};
use place::reach_km;
pub use place::{NamedPlace, PlaceOrigin, PlaceShape, reach_radians};
pub use population::people_per_km2;
pub use region::PlaceRegion;
pub use settle::{settle_all, settle_watched};
pub use sights::Sight;
pub use siting::{ashore, shore_near};
pub use survey::register;
pub(crate) use ways::evenly;
pub use ways::{Day, Event, Journey, Road, Travel, journey};

/// The fine coast lies within so many cells of the cells' own.
pub(crate) const SHORE_CELLS: f64 = 2.5;
/// A fine river is a named one that passes within so many cells, with a flow within this factor.
const RIVER_CELLS: f64 = 1.4;
const MOST_FLOW_RATIO: f32 = 2.0;

pub struct Gazetteer {
    pub world: WorldState,
    pub(crate) survey: Arc<Survey>,
    /// The most important first.
    pub places: Vec<NamedPlace>,
    realms: Arc<Realms>,
    clearings: Clearings,
    roads: Arc<OnceLock<Vec<Road>>>,
    own_roads: Vec<Road>,
    pub(crate) lore: OnceLock<Lore>,
    /// If this is of an earlier year.
    pub(crate) present: Option<Box<Self>>,
}

impl Survey {
    /// The roads that were laid between the same places, or else room for new ones.
    fn roads_between(
        &self,
        places: &[NamedPlace],
        amendments: &Amendments,
    ) -> Arc<OnceLock<Vec<Road>>> {
        if amendments.is_empty() {
            return self.roads.clone();
        }
        let ends = places.iter().filter(|place| place.kind.is_built() && !place.is_drowned);
        let ends = ends.map(|place| {
            (place.name.clone(), place.near, place.kind, place.population, place.is_secret)
        });
        let wild =
            amendments.drawn_places().filter(|(_, drawn)| drawn.kind == PlaceKind::Wilderness);
        let clearings = Amendments { drawn: wild.cloned().collect(), ..Amendments::default() };
        self.amended_roads.get((clearings, ends.collect()), OnceLock::new)
    }
}

impl Gazetteer {
    /// The first for a world takes a second or two; the rest share its survey.
    pub fn of(world: &WorldState) -> Self {
        if let Some(year) = world.amendments.year {
            let present = Self::of(&world.in_year(None));
            return if year < present_year(world) { present.in_year(world, year) } else { present };
        }
        let survey = Survey::of(world);
        let amendments = &world.amendments;
        let clearings = Clearings::of(world);
        let is_kept = |place: &NamedPlace| {
            let is_cleared =
                place.kind.is_settlement() && !place.is_own() && clearings.holds(place.near);
            !is_cleared && amendments.drawn(&place.id).is_none()
        };
        let mut places: Vec<NamedPlace> =
            survey.places.iter().filter_map(|place| place.amended(world)).filter(is_kept).collect();
        let drawn = |(id, drawn): &(String, DrawnPlace)| {
            let name = survey
                .places
                .iter()
                .find(|place| *place.id == **id)
                .map(|place| place.name.clone());
            NamedPlace {
                name: name.unwrap_or_default(),
                ..NamedPlace::of_drawing(id, drawn, world)
            }
            .amended(world)
        };
        places.extend(amendments.drawn_places().filter_map(drawn));
        places.extend(amendments.markers.iter().map(|marker| NamedPlace::of_marker(marker, world)));
        let realms = survey.realms_as_amended(world);
        realms.describe(&mut places, &survey.density, world);
        places.extend(remnants::find(world, &places));
        let has_new_capital =
            amendments.markers.iter().any(|marker| marker.kind == MarkerKind::Capital);
        if has_new_capital || !Arc::ptr_eq(&realms, &survey.realms) {
            realms.crown(&mut places, world);
        }
        places.sort_by(NamedPlace::by_importance);
        let roads = survey.roads_between(&places, amendments);
        let drawn_roads =
            amendments.drawn_places().filter_map(|(id, drawn)| match (&drawn.shape, drawn.kind) {
                (DrawnShape::Line(path), PlaceKind::Road) => Some(KeptRoad {
                    path: path.clone(),
                    is_secret: amendments.places.get(id)?.is_secret,
                }),
                _ => None,
            });
        let own_roads = amendments
            .roads
            .iter()
            .cloned()
            .chain(drawn_roads)
            .map(|road| Road::drawn(&road, world))
            .collect();
        Self {
            world: world.clone(),
            survey,
            places,
            realms,
            clearings,
            roads,
            own_roads,
            lore: OnceLock::new(),
            present: None,
        }
    }

    pub fn place(&self, id: &str) -> Option<&NamedPlace> {
        self.places.iter().find(|place| *place.id == *id)
    }

    /// The areas that hold a place, the smallest first.
    pub fn within(&self, at: DVec3, is_sea: bool) -> Vec<&NamedPlace> {
        self.within_any_of(self.places.iter(), at, is_sea)
    }

    /// Likewise, of some of its places.
    pub(crate) fn within_any_of<'p>(
        &self,
        places: impl Iterator<Item = &'p NamedPlace>,
        at: DVec3,
        is_sea: bool,
    ) -> Vec<&'p NamedPlace> {
        // The fine coast is not the cells', so a place on it is taken to be in the nearest cell of its kind.
        let grid = &self.world.grid;
        let network = &self.world.hydrology.network;
        let is_alike = |cell: &usize| network.is_sea(*cell) == is_sea;
        let exact = at;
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
        let holds = |place: &&NamedPlace| {
            place.region().is_some_and(|area| {
                area.holds(if area.outline.is_some() { exact } else { at }, is_sea)
                    && !area.less.iter().any(|other| other.contains(exact))
            })
        };
        let mut areas: Vec<&NamedPlace> = places.filter(holds).collect();
        areas.sort_by(|a, b| a.area_km2().total_cmp(&b.area_km2()));
        areas
    }

    pub fn realm_of(&self, town: &NamedPlace) -> Option<&NamedPlace> {
        self.place(&self.realms.ids[self.realms.index_of(town, &PointSampler::new(&self.world))?])
    }

    /// Without settling the town, unless it is near a drawn border.
    pub(crate) fn realm_id_of(&self, town: &NamedPlace) -> Option<&str> {
        let index = if self.realms.outlines.is_empty() {
            self.realms.index_at(town.near)
        } else {
            self.realms.index_of(town, &PointSampler::new(&self.world))
        };
        self.realms.ids.get(index?).map(|id| &**id)
    }

    /// Roads and sea lanes, which are laid when first asked for, and then the user's own.
    pub fn roads(&self) -> impl Iterator<Item = &Road> {
        // In an earlier year, none leads to a town that was not there.
        let standing: Option<HashSet<&str>> =
            self.present.as_ref().map(|_| self.places.iter().map(|place| &*place.id).collect());
        let is_laid = move |road: &&Road| {
            standing
                .as_ref()
                .is_none_or(|standing| road.towns().all(|town| standing.contains(&*town.id)))
        };
        let present = self.present.as_deref().unwrap_or(self);
        present.generated_roads().iter().filter(is_laid).chain(&present.own_roads)
    }

    fn generated_roads(&self) -> &[Road] {
        // Not `get_or_init`, whose wait could block the very thread that it waits for.
        if self.roads.get().is_none() {
            let towns =
                self.places.iter().filter(|place| place.kind.is_built() && !place.is_drowned);
            let mut towns: Vec<&NamedPlace> = towns.collect();
            // The user's come last, and their secrets after those, so that neither changes a road before it.
            towns.sort_by_key(|town| {
                (
                    town.is_secret,
                    town.origin == PlaceOrigin::Marker,
                    std::cmp::Reverse(town.population),
                )
            });
            let point_sampler = PointSampler::new(&self.world);
            let chart = ways::CoastChart::new(&self.world);
            let (roads, lanes) = rayon::join(
                || {
                    ways::network::lay(
                        &point_sampler,
                        &chart,
                        &self.survey.density,
                        &towns,
                        &self.clearings.outlines,
                    )
                },
                || ways::lanes::lay(&point_sampler, &chart, &towns),
            );
            self.roads.get_or_init(|| roads.into_iter().chain(lanes).collect());
        }
        self.roads.get().map_or(&[], Vec::as_slice)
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
        let is_drawn_here = |river: &&NamedPlace| {
            let Some(course) = river.course().filter(|_| river.origin == PlaceOrigin::Drawn) else {
                return false;
            };
            let step = course.length_km / self.world.recipe.radius_km / course.points.len() as f64;
            course.points.iter().any(|point| point.distance(at) < step)
        };
        if let Some(drawn) = self.of_kind(PlaceKind::River).find(is_drawn_here) {
            return Some(drawn);
        }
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
