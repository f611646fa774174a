//! One named place.

use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

use glam::DVec3;
use terrella_planet::terrain::RADIUS_KM;

use super::PlaceRegion;
use crate::world_state::PlaceKind;

/// A place of rank 0 stands out across this many nominal kilometres, and each rank halves it.
const GREATEST_REACH_KM: f32 = 10_000.0;

#[derive(Clone)]
pub struct NamedPlace {
    pub id: Arc<str>,
    pub kind: PlaceKind,
    pub name: Arc<str>,
    /// 0 is the most important.
    pub rank: u8,
    /// Orders the places of one rank.
    pub(super) reach_km: f32,
    /// Where the world's cells put it. An area's is deep inside it.
    pub near: DVec3,
    pub shape: PlaceShape,
    pub population: u64,
    pub origin: PlaceOrigin,
    pub note: Arc<str>,
    pub is_secret: bool,
    /// Where the user wants maps to write its name.
    pub label_at: Option<DVec3>,
    /// Whether it is one that the user touched, and that water has since covered.
    pub is_drowned: bool,
    /// Whether it is too slight to be given a name. It keeps one that it already has.
    pub(super) is_minor: bool,
    pub(super) site: SiteKind,
    /// Whether its very spot is `near`.
    pub(super) is_pinned: bool,
    /// Where the finest tiles put it, once they have been asked.
    pub(super) spot: Arc<OnceLock<ExactSpot>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaceOrigin {
    Generated,
    /// Generated, and then changed or adopted by the user.
    Changed,
    Drawn,
    Marker,
}

#[derive(Clone)]
pub enum PlaceShape {
    Point,
    Area(Arc<PlaceRegion>),
    River(Arc<RiverCourse>),
}

pub struct RiverCourse {
    /// From source to mouth.
    pub points: Arc<[DVec3]>,
    pub length_km: f64,
    /// 0 for a line that the user drew.
    pub discharge_m3s: f32,
}

/// The nominal kilometres across which a place of a rank stands out.
pub fn reach_km(rank: u8) -> f32 {
    GREATEST_REACH_KM / (1u32 << rank.min(30)) as f32
}

/// The same as an arc.
pub fn reach_radians(rank: u8) -> f64 {
    (reach_km(rank) / RADIUS_KM).into()
}

pub(super) fn rank_of(reach_km: f32) -> u8 {
    ((GREATEST_REACH_KM / reach_km.max(1.0)) as u32).max(1).ilog2() as u8
}

impl NamedPlace {
    /// It has no name or id yet.
    pub(super) fn point(kind: PlaceKind, near: DVec3, site: SiteKind, reach_km: f32) -> Self {
        let (id, name, spot) = Default::default();
        let rank = rank_of(reach_km);
        let shape = PlaceShape::Point;
        Self {
            id,
            kind,
            name,
            rank,
            reach_km,
            near,
            shape,
            population: 0,
            origin: PlaceOrigin::Generated,
            note: Arc::default(),
            is_secret: false,
            label_at: None,
            is_drowned: false,
            is_minor: false,
            is_pinned: false,
            site,
            spot,
        }
    }

    pub(super) fn area(kind: PlaceKind, region: PlaceRegion) -> Self {
        // Cover has no clear edge and lies over everything else, so it waits for a closer look.
        let weight = match kind {
            PlaceKind::Ocean | PlaceKind::Continent => 1.6,
            PlaceKind::Plain
            | PlaceKind::Forest
            | PlaceKind::Hills
            | PlaceKind::Peninsula
            | PlaceKind::Marsh => 0.5,
            PlaceKind::Island | PlaceKind::Lake | PlaceKind::Strait => 1.3,
            _ => 1.0,
        };
        let site = match kind {
            PlaceKind::Island => SiteKind::Island,
            PlaceKind::Lake => SiteKind::Lake,
            _ => SiteKind::Fixed,
        };
        let place = Self::point(kind, region.heart, site, weight * region.reach_km);
        Self { shape: PlaceShape::Area(Arc::new(region)), ..place }
    }

    /// Whether the user made or changed it.
    pub fn is_own(&self) -> bool {
        self.origin != PlaceOrigin::Generated
    }

    pub fn region(&self) -> Option<&PlaceRegion> {
        if let PlaceShape::Area(region) = &self.shape { Some(region) } else { None }
    }

    pub fn course(&self) -> Option<&RiverCourse> {
        if let PlaceShape::River(course) = &self.shape { Some(course) } else { None }
    }

    pub fn area_km2(&self) -> f64 {
        self.region().map_or(0.0, |region| region.area_km2)
    }

    /// The arc across which it stands out.
    pub fn reach_radians(&self) -> f64 {
        (self.reach_km / RADIUS_KM).into()
    }

    pub(crate) fn seeks_shore(&self) -> bool {
        self.site == SiteKind::Port
    }

    /// It is sure once the place is settled.
    pub fn is_port(&self) -> bool {
        self.seeks_shore() && self.spot.get().is_none_or(|spot| spot.is_as_named)
    }

    /// Whether water covers it. An island that an earlier release named may have no land at all.
    pub fn is_under_water(&self) -> bool {
        self.is_drowned
            || self.site == SiteKind::Island && self.spot.get().is_some_and(|of| !of.is_as_named)
    }

    /// The best that is known of its position without making a tile.
    pub fn position(&self) -> DVec3 {
        self.spot.get().map_or(self.near, |spot| spot.at)
    }

    pub(super) fn by_importance(&self, other: &Self) -> Ordering {
        other.reach_km.total_cmp(&self.reach_km)
    }
}

/// The most important first, and all but the first `most` marked as minor.
pub(super) fn greatest(
    places: impl IntoIterator<Item = NamedPlace>,
    most: usize,
) -> Vec<NamedPlace> {
    let mut places: Vec<NamedPlace> = places.into_iter().collect();
    places.sort_by(NamedPlace::by_importance);
    places
        .iter_mut()
        .filter(|place| !place.is_minor)
        .skip(most)
        .for_each(|place| place.is_minor = true);
    places
}

/// What kind of spot a place wants.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SiteKind {
    /// Just where it is.
    Fixed,
    Summit,
    /// A volcano's rim is where its tiles put it, at the middle of its cell.
    Crater,
    /// The lowest crossing of a ridge that runs this way.
    Saddle {
        ridge: DVec3,
    },
    Headland {
        seaward: DVec3,
    },
    /// The floor of a valley, where its walls are highest: the sea in a fjord, or a canyon's river.
    Gorge {
        is_sea: bool,
    },
    /// Well inside the land, or the water of a lake.
    Land,
    Island,
    Lake,
    Port,
    Riverside,
    Dry,
    /// Dry ground, close by if there is any.
    Hamlet,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExactSpot {
    pub at: DVec3,
    pub height_m: f32,
    /// False for a port that has no sea, and for an island that has no land.
    pub is_as_named: bool,
}
