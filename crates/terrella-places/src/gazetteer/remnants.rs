//! A place that the user has touched is never removed. When its ground is gone it stays as a point.

use std::collections::{BTreeSet, HashSet};

use super::place::SiteKind;
use super::settle::is_under_water;
use super::towns::LEAST_CITY;
use super::{NamedPlace, register};
use crate::WorldState;
use crate::world_state::{PlaceKind, RegisterEntry};

/// In nominal kilometres: it is lettered from as far away as a capital.
const REACH_KM: f32 = 640.0;

/// Those that `found` lacks, as the user has them.
pub(super) fn find(world: &WorldState, found: &[NamedPlace]) -> Vec<NamedPlace> {
    let found: HashSet<&str> = found.iter().map(|place| &*place.id).collect();
    let lost: BTreeSet<&str> =
        world.amendments.touched().filter(|id| !found.contains(id)).collect();
    let register = register(world);
    let kind_of = |entry: &RegisterEntry| {
        let mut realms = register.entries.iter().filter(|other| other.kind == PlaceKind::Realm);
        match entry.kind {
            PlaceKind::Town if realms.any(|realm| realm.at == entry.at) => PlaceKind::Capital,
            PlaceKind::Town if u64::from(entry.population) >= LEAST_CITY => PlaceKind::City,
            kind => kind,
        }
    };
    let remnant = |entry: &RegisterEntry| {
        let at = entry.at.direction();
        let is_water = matches!(
            entry.kind,
            PlaceKind::Ocean
                | PlaceKind::Sea
                | PlaceKind::Gulf
                | PlaceKind::Bay
                | PlaceKind::Strait
                | PlaceKind::Fjord
                | PlaceKind::Lake
        );
        let people = if entry.kind == PlaceKind::Town { entry.population } else { 0 };
        let place = NamedPlace {
            id: entry.id.as_str().into(),
            name: entry.name.as_str().into(),
            population: (f64::from(people) * world.recipe.people).ceil() as u64,
            is_drowned: !is_water && is_under_water(world, at),
            ..NamedPlace::point(kind_of(entry), at, SiteKind::Fixed, REACH_KM)
        };
        place.amended(world)
    };
    let entries = register.entries.iter().filter(|entry| lost.contains(&*entry.id));
    entries.filter_map(|entry| remnant(entry)).collect()
}
