//! The user's markers and drawings, as places of the gazetteer.

use std::sync::Arc;

use glam::DVec3;
use terrella_planet::LatLon;
use terrella_planet::terrain::RADIUS_KM;

use super::cells::length;
use super::place::{ExactSpot, PlaceOrigin, RiverCourse, SiteKind, rank_of};
use super::region::Medium;
use super::{NamedPlace, PlaceRegion, PlaceShape, towns, ways};
use crate::world_state::{DrawnPlace, DrawnShape, PlaceKind};
use crate::{Marker, WorldState};

/// In nominal kilometres: a place of 10,000 people stands out across this, and none across less than that.
const CITY_REACH_KM: f32 = 300.0;
const LEAST_REACH_KM: f32 = 40.0;
/// A drawn line has at least so many points, for its name to choose among.
const LINE_POINTS: f64 = 48.0;

impl NamedPlace {
    pub(super) fn of_marker(marker: &Marker, world: &WorldState) -> Self {
        let at = marker.place.direction();
        let kind = PlaceKind::from(marker.kind);
        let population = marker.people();
        let site = match kind {
            PlaceKind::Port => SiteKind::Port,
            _ if kind.is_settlement() => towns::site_of(world, world.grid.cell_at(at)),
            _ => SiteKind::Dry,
        };
        let reach_km =
            (CITY_REACH_KM * (population as f32 / 1e4).sqrt()).clamp(LEAST_REACH_KM, 1200.0);
        Self {
            id: marker.id().into(),
            name: marker.name.as_str().into(),
            note: marker.note.as_str().into(),
            is_secret: marker.is_secret,
            label_at: marker.label_at.map(LatLon::direction),
            origin: PlaceOrigin::Marker,
            population,
            is_pinned: true,
            ..Self::point(kind, at, site, reach_km)
        }
    }

    /// It has no name yet. A realm gets its land from [`Realms`](super::findings::Realms).
    pub(super) fn of_drawing(id: &str, drawn: &DrawnPlace, world: &WorldState) -> Self {
        let kind = drawn.kind;
        let first = drawn.shape.first().direction();
        let mut place = Self::point(kind, first, SiteKind::Fixed, CITY_REACH_KM);
        match &drawn.shape {
            _ if kind == PlaceKind::Realm => {}
            DrawnShape::Point(_) => {
                place.site = SiteKind::Dry;
                place.is_pinned = true;
            }
            DrawnShape::Line(line) => {
                let radians =
                    length(&line.iter().map(|place| place.direction()).collect::<Vec<DVec3>>());
                let points = ways::evenly(
                    line,
                    (radians / LINE_POINTS).clamp(1e-9, world.grid.spacing_radians()),
                );
                place.near = points[points.len() / 2];
                place.reach_km = radians as f32 * RADIUS_KM;
                let course = RiverCourse {
                    points: points.into(),
                    length_km: radians * world.recipe.radius_km,
                    discharge_m3s: 0.0,
                };
                place.shape = PlaceShape::River(Arc::new(course));
            }
            DrawnShape::Area(_) => {
                use PlaceKind::*;
                let medium = if matches!(kind, Ocean | Sea | Gulf | Bay | Strait) {
                    Medium::Sea
                } else if matches!(kind, Continent | Island | Peninsula) {
                    Medium::Land
                } else {
                    Medium::Both
                };
                let (region, _) =
                    PlaceRegion::outlined(world, drawn.shape.flat(world.grid.radius_m()), medium);
                place.near = region.heart;
                place.reach_km = region.reach_km;
                place.shape = PlaceShape::Area(Arc::new(region));
            }
        }
        Self { id: id.into(), origin: PlaceOrigin::Drawn, rank: rank_of(place.reach_km), ..place }
    }

    /// The spot of a place that stays exactly where the user put it.
    pub(super) fn pinned_spot(&self, point_sampler: &terrella_detail::PointSampler) -> ExactSpot {
        let level = point_sampler.planet().finest_level();
        ExactSpot {
            at: self.near,
            height_m: point_sampler.ground(self.near, level).surface_m,
            is_as_named: !self.seeks_shore() || super::siting::is_by_sea(point_sampler, self.near),
        }
    }
}
