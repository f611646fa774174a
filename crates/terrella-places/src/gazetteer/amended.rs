//! A place as the user has changed it.

use std::sync::Arc;
use terrella_planet::LatLon;

use terrella_detail::PointSampler;

use super::place::{ExactSpot, NamedPlace, PlaceOrigin};
use crate::WorldState;

impl NamedPlace {
    /// As the user has it; `None` if they have deleted it.
    pub(super) fn amended(&self, world: &WorldState) -> Option<Self> {
        let mut place = self.clone();
        let Some(change) = world.amendments.places.get(&*self.id) else { return Some(place) };
        if place.origin == PlaceOrigin::Generated {
            place.origin = PlaceOrigin::Changed;
        }
        place.note = change.note.as_str().into();
        place.is_secret = change.is_secret;
        place.label_at = change.label_at.map(LatLon::direction);
        place.population = change.population.unwrap_or(place.population);
        if let Some(name) = &change.name {
            place.name = name.as_str().into();
        }
        if let Some(at) = change.moved_to.map(LatLon::direction) {
            place.near = at;
            place.site = super::towns::site_of(world, world.grid.cell_at(at));
        }
        if let Some(at) = change.moved_to.or(change.pinned_at).map(LatLon::direction) {
            let is_as_named =
                !place.seeks_shore() || super::siting::is_by_sea(&PointSampler::new(world), at);
            let spot = ExactSpot {
                at,
                height_m: world.terrain.elevation_m.sample(at).max(0.0),
                is_as_named,
            };
            place.spot = Arc::new(spot.into());
            place.is_drowned = super::settle::is_under_water(world, at);
        }
        (!change.is_deleted).then_some(place)
    }
}
