//! One named place.

use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

use glam::DVec3;

use super::Region;
use super::settle::{Site, Spot};
use crate::World;
use crate::detail::Spotter;
use crate::terrain::RADIUS_KM;
use crate::world::Kind;

/// A place of rank 0 stands out across this many nominal kilometres, and each rank halves it.
const GREATEST_REACH_KM: f32 = 10_000.0;

#[derive(Clone)]
pub(crate) struct Place {
    pub id: Arc<str>,
    pub kind: Kind,
    pub name: Arc<str>,
    /// 0 is the most important.
    pub rank: u8,
    /// Orders the places of one rank.
    pub(super) reach_km: f32,
    /// Where the world's cells put it. An area's is deep inside it.
    pub near: DVec3,
    pub shape: Shape,
    pub population: u64,
    /// Whether it is one that the user touched, and that water has since covered.
    pub is_drowned: bool,
    /// Whether it is too slight to be given a name. It keeps one that it already has.
    pub(super) is_minor: bool,
    pub(super) site: Site,
    /// Where the finest tiles put it, once they have been asked.
    pub(super) spot: Arc<OnceLock<Spot>>,
}

#[derive(Clone)]
pub(crate) enum Shape {
    Point,
    Area(Arc<Region>),
    River(Arc<Course>),
}

pub(crate) struct Course {
    /// From source to mouth.
    pub points: Arc<[DVec3]>,
    pub length_km: f64,
    pub discharge_m3s: f32,
}

/// The nominal kilometres across which a place of a rank stands out.
pub(crate) fn reach_km(rank: u8) -> f32 {
    GREATEST_REACH_KM / (1u32 << rank.min(30)) as f32
}

/// The same as an arc.
pub(crate) fn reach_radians(rank: u8) -> f64 {
    (reach_km(rank) / RADIUS_KM).into()
}

pub(super) fn rank_of(reach_km: f32) -> u8 {
    ((GREATEST_REACH_KM / reach_km.max(1.0)) as u32).max(1).ilog2() as u8
}

impl Place {
    /// It has no name or id yet.
    pub(super) fn point(kind: Kind, near: DVec3, site: Site, reach_km: f32) -> Self {
        let (id, name, spot) = Default::default();
        let (rank, shape) = (rank_of(reach_km), Shape::Point);
        Self {
            id,
            kind,
            name,
            rank,
            reach_km,
            near,
            shape,
            population: 0,
            is_drowned: false,
            is_minor: false,
            site,
            spot,
        }
    }

    pub(super) fn area(kind: Kind, region: Region) -> Self {
        // Cover has no clear edge and lies over everything else, so it waits for a closer look.
        let weight = match kind {
            Kind::Ocean | Kind::Continent => 1.6,
            Kind::Plain | Kind::Forest | Kind::Hills | Kind::Peninsula | Kind::Marsh => 0.5,
            Kind::Island | Kind::Lake | Kind::Strait => 1.3,
            _ => 1.0,
        };
        let site = match kind {
            Kind::Island => Site::Island,
            Kind::Lake => Site::Lake,
            _ => Site::Fixed,
        };
        let place = Self::point(kind, region.heart, site, weight * region.reach_km);
        Self { shape: Shape::Area(Arc::new(region)), ..place }
    }

    pub fn region(&self) -> Option<&Region> {
        if let Shape::Area(region) = &self.shape { Some(region) } else { None }
    }

    pub fn course(&self) -> Option<&Course> {
        if let Shape::River(course) = &self.shape { Some(course) } else { None }
    }

    pub fn area_km2(&self) -> f64 {
        self.region().map_or(0.0, |region| region.area_km2)
    }

    /// The arc across which it stands out.
    pub fn reach_radians(&self) -> f64 {
        (self.reach_km / RADIUS_KM).into()
    }

    pub(super) fn seeks_shore(&self) -> bool {
        self.site == Site::Port
    }

    /// It is sure once the place is settled.
    pub fn is_port(&self) -> bool {
        self.seeks_shore() && self.spot.get().is_none_or(|spot| spot.is_as_named)
    }

    /// Whether water covers it. An island that an earlier release named may have no land at all.
    pub fn is_under_water(&self) -> bool {
        self.is_drowned
            || self.site == Site::Island && self.spot.get().is_some_and(|of| !of.is_as_named)
    }

    /// The best that is known of its position without making a tile.
    pub fn position(&self) -> DVec3 {
        self.spot.get().map_or(self.near, |spot| spot.at)
    }

    pub(super) fn by_importance(&self, other: &Self) -> Ordering {
        other.reach_km.total_cmp(&self.reach_km)
    }

    /// As the user has it; `None` if they have deleted it.
    pub(super) fn amended(&self, world: &World) -> Option<Self> {
        let mut place = self.clone();
        let Some(change) = world.amendments.places.get(&*self.id) else { return Some(place) };
        if let Some(name) = &change.name {
            place.name = name.as_str().into();
        }
        if let Some(at) = change.moved_to.map(crate::LatLon::direction) {
            place.near = at;
            place.site = super::towns::site_of(world, world.grid.cell_at(at));
        }
        if let Some(at) = change.moved_to.or(change.pinned_at).map(crate::LatLon::direction) {
            let is_as_named =
                !place.seeks_shore() || super::siting::is_by_sea(&Spotter::new(world), at);
            let spot =
                Spot { at, height_m: world.terrain.elevation_m.sample(at).max(0.0), is_as_named };
            place.spot = Arc::new(spot.into());
            place.is_drowned = super::settle::is_under_water(world, at);
        }
        (!change.is_deleted).then_some(place)
    }
}

/// The most important first, and all but the first `most` marked as minor.
pub(super) fn greatest(places: impl IntoIterator<Item = Place>, most: usize) -> Vec<Place> {
    let mut places: Vec<Place> = places.into_iter().collect();
    places.sort_by(Place::by_importance);
    places
        .iter_mut()
        .filter(|place| !place.is_minor)
        .skip(most)
        .for_each(|place| place.is_minor = true);
    places
}
