//! Bridges, fords and ferries as named places.

use glam::DVec3;
use rayon::prelude::*;
use terrella_detail::PointSampler;
use terrella_planet::{Progress, Result};

use super::Road;
use super::crossings::{CROSSING_RANK, Crossing};
use crate::gazetteer::place::SiteKind;
use crate::gazetteer::{Gazetteer, NamedPlace, reach_km};
use crate::world_state::PlaceKind;

impl Gazetteer {
    /// `None` if the user has deleted it.
    pub(super) fn crossing_place(&self, crossing: &Crossing, road: &Road) -> Option<NamedPlace> {
        let kind = crossing.kind(road.is_trunk());
        let rank = CROSSING_RANK - u8::from(kind == PlaceKind::Ferry || road.is_trunk());
        let place = NamedPlace::point(kind, crossing.at, SiteKind::Fixed, 0.9 * reach_km(rank));
        let id = format!("crossing-{:08x}", crossing.key);
        let name = self.drawn_name(&place, crossing.key);
        NamedPlace { id: id.into(), name: name.into(), ..place }.amended(&self.world)
    }

    /// The bridges, fords and ferries within so many radians of a place. Each is where the roads
    /// cross on ground whose samples are `spacing_m` apart, or less.
    pub fn crossings(
        &self,
        (centre, radians): (DVec3, f64),
        spacing_m: f64,
        progress: &Progress,
    ) -> Result<Vec<NamedPlace>> {
        let world = &self.world;
        let is_near =
            |at: &&DVec3| at.distance(centre) < radians + 3.0 * world.grid.spacing_radians();
        let mut roads: Vec<&Road> = self
            .roads()
            .filter(|road| !road.is_sea_lane && road.points.iter().any(|at| is_near(&at)))
            .collect();
        roads.sort_by_cached_key(|road| PointSampler::turn(road.points[0]));
        let point_sampler = PointSampler::for_places(
            world,
            roads.iter().flat_map(|road| &road.points).filter(is_near).copied(),
        );
        let of_road = |road: &Road| {
            progress.check()?;
            let crossings =
                road.crossings(&point_sampler, (centre, radians), world.level_at_least(spacing_m));
            let near =
                crossings.into_iter().filter(|crossing| crossing.at.distance(centre) < radians);
            Ok(near.filter_map(|crossing| self.crossing_place(&crossing, road)).collect())
        };
        Ok(roads.into_par_iter().map(of_road).collect::<Result<Vec<Vec<NamedPlace>>>>()?.concat())
    }
}
