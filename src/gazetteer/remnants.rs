//! A place that the user has touched is never removed. When its ground is gone it stays as a point.

use std::collections::{BTreeSet, HashSet};

use super::settle::{Site, is_under_water};
use super::towns::LEAST_CITY;
use super::{Place, register};
use crate::World;
use crate::world::{Entry, Kind};

/// In nominal kilometres: it is lettered from as far away as a capital.
const REACH_KM: f32 = 640.0;

/// Those that `found` lacks, as the user has them.
pub(super) fn find(world: &World, found: &[Place]) -> Vec<Place> {
    let found: HashSet<&str> = found.iter().map(|place| &*place.id).collect();
    let lost: BTreeSet<&str> =
        world.amendments.touched().filter(|id| !found.contains(id)).collect();
    let register = register(world);
    let kind_of = |entry: &Entry| {
        let mut realms = register.entries.iter().filter(|other| other.kind == Kind::Realm);
        match entry.kind {
            Kind::Town if realms.any(|realm| realm.at == entry.at) => Kind::Capital,
            Kind::Town if u64::from(entry.population) >= LEAST_CITY => Kind::City,
            kind => kind,
        }
    };
    let remnant = |entry: &Entry| {
        let at = entry.at.direction();
        let is_water = matches!(
            entry.kind,
            Kind::Ocean
                | Kind::Sea
                | Kind::Gulf
                | Kind::Bay
                | Kind::Strait
                | Kind::Fjord
                | Kind::Lake
        );
        let people = if entry.kind == Kind::Town { entry.population } else { 0 };
        let place = Place {
            id: entry.id.as_str().into(),
            name: entry.name.as_str().into(),
            population: (f64::from(people) * world.recipe.people).ceil() as u64,
            is_drowned: !is_water && is_under_water(world, at),
            ..Place::point(kind_of(entry), at, Site::Fixed, REACH_KM)
        };
        place.amended(world)
    };
    let entries = register.entries.iter().filter(|entry| lost.contains(&*entry.id));
    entries.filter_map(|entry| remnant(entry)).collect()
}
