//! Where people have changed the ground: streets, fields, roads and lights, painted in the
//! background on sheets around the place in view, and the solids that stand on them.

mod sheet;
mod solids;

use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;
use terrella_detail::PointSampler;
use terrella_places::gazetteer::{Gazetteer, NamedPlace, people_per_km2, settle_all};
use terrella_places::town::TownPlan;
use terrella_planet::LatLon;
use terrella_planet::base::memory::release_freed;

use super::camera::Camera;
use super::listing::Listing;
use crate::globe::background::{BackgroundQuery, Same, Waker};
use crate::globe::display::{Display, Quality};
use crate::globe::overlay_data::{
    SHEET_GROWTH, TOWNSCAPE_SHEETS, TOWNSCAPE_SIDE, Townscape, houses_reach_m,
};
use sheet::{TownPlane, TownscapeSheet};
use solids::TownViewpoint;

/// The first sheet is about as wide as the view, and never under this.
const LEAST_SIDE_M: f64 = 1000.0;
/// They are painted again when the view has moved by this share of it, or its width by this factor.
const DRIFT: f64 = 0.2;
const ZOOM: f64 = 1.5;
/// On a sheet no wider than this, places lie exactly, and there are villages and roads.
const CLOSE_SIDE_M: f64 = 160_000.0;
/// Towns have their plans in a view no wider than this: those within it, and within so far.
const PLANNED_SIDE_M: f64 = 24_000.0;
const PLANNED_REACH_M: f64 = 5000.0;
/// A road is fitted to ground whose samples are at most so many texels apart, but no finer than a town's.
const ROAD_SAMPLE_TEXELS: f64 = 3.0;
const FINEST_ROAD_M: f64 = 9.0;

#[derive(Clone, PartialEq)]
pub(super) struct TownscapeRequest {
    listing: Same<Listing>,
    has_towns: bool,
    has_roads: bool,
    centre: DVec3,
    side_m: f64,
    sight: TownViewpoint,
}

impl BackgroundQuery<TownscapeRequest, Townscape> {
    pub(super) fn follow(
        &mut self,
        camera: &Camera,
        listing: Option<&Arc<Listing>>,
        (display, quality): (&Display, Quality),
        waker: &Waker,
    ) {
        let Some(listing) = listing.filter(|_| display.has_townscape()) else {
            return *self = Self::default();
        };
        let pose = camera.pose();
        let target = camera.target();
        let view_m = camera.metres_per_point() * pose.size.max_element();
        let side_m = view_m.clamp(LEAST_SIDE_M, 2.0 * pose.radius_m);
        let sight = TownViewpoint {
            foot: pose.eye.normalize(),
            height_m: camera.altitude_m(),
            houses_reach_m: houses_reach_m(quality).into(),
        };
        let serves = |asked: &&TownscapeRequest| {
            asked.centre.distance(target) * pose.radius_m < DRIFT * side_m.min(pose.radius_m)
                && (1.0 / ZOOM..ZOOM).contains(&(asked.side_m / side_m))
                && (!asked.has_plans() || asked.sight.serves(&sight, pose.radius_m))
        };
        let kept = self.asked.as_ref().filter(serves);
        let (centre, side_m, sight) =
            kept.map_or((target, side_m, sight), |of| (of.centre, of.side_m, of.sight));
        let listing = Same(listing.clone());
        let has_towns = display.towns;
        let has_roads = display.roads || has_towns && side_m < PLANNED_SIDE_M;
        let before = self.answer.clone();
        self.ask(
            waker,
            TownscapeRequest { listing, has_towns, has_roads, centre, side_m, sight },
            move |request| request.paint(before.as_ref().map_or(&[], |before| &before.plans)),
        );
    }

    /// Whether the towns in view have no plans yet.
    pub(super) fn awaits_plans(&self) -> bool {
        let Some(asked) = self.asked.as_ref().filter(|asked| asked.has_plans() && self.is_busy())
        else {
            return false;
        };
        let radius_m = asked.listing.0.gazetteer.world.grid.radius_m();
        self.answer().is_none_or(|has| {
            has.side_m > PLANNED_SIDE_M
                || has.centre.direction().distance(asked.centre) * radius_m > PLANNED_REACH_M
        })
    }
}

impl TownscapeRequest {
    fn has_plans(&self) -> bool {
        self.has_towns && self.side_m < PLANNED_SIDE_M
    }

    /// `shown` are the plans that are on screen.
    fn paint(self, shown: &[Arc<TownPlan>]) -> Townscape {
        let gazetteer = &self.listing.0.gazetteer;
        let world = &gazetteer.world;
        let radius_m = world.grid.radius_m();
        let sides_m: [f64; TOWNSCAPE_SHEETS] =
            std::array::from_fn(|sheet| self.side_m * f64::from(SHEET_GROWTH).powi(sheet as i32));
        let close_m = sides_m.into_iter().rfind(|&side_m| side_m < CLOSE_SIDE_M);
        let close_arc = close_m.map(|side_m| side_m / radius_m);
        let villages = close_arc
            .filter(|_| self.has_towns)
            .map(|arc| gazetteer.villages(self.centre, 0.7 * arc));
        let towns =
            gazetteer.places.iter().filter(|place| self.has_towns && place.kind.is_settlement());
        let mut towns: Vec<&NamedPlace> = towns.chain(villages.iter().flatten()).collect();
        if let Some(arc) = close_arc {
            let arc = 0.7 * arc + 4.0 * world.grid.spacing_radians();
            let near = towns.iter().filter(|town| town.near.distance(self.centre) < arc);
            settle_all(world, &near.copied().collect::<Vec<_>>());
        }
        let planned_arc = PLANNED_REACH_M.max(0.6 * self.side_m) / radius_m;
        let plans = if self.has_plans() {
            gazetteer.plans_near(self.centre, planned_arc)
        } else {
            Vec::new()
        };
        release_freed();
        towns.retain(|town| plans.iter().all(|plan| plan.id != town.id));

        let people = self.has_towns.then(|| people_per_km2(world));
        let plane = TownPlane::new(self.centre, radius_m);
        let sheet_texels = 2 * (TOWNSCAPE_SIDE * TOWNSCAPE_SIDE) as usize;
        let mut texels = vec![[0; 4]; TOWNSCAPE_SHEETS * sheet_texels];
        texels.par_chunks_mut(sheet_texels).zip(sides_m).for_each(|(texels, side_m)| {
            let mut sheet = TownscapeSheet::new(texels, plane, side_m);
            people.iter().for_each(|people| sheet.farm(people));
            towns.iter().for_each(|town| sheet.sketch(town));
            let point_sampler = PointSampler::new(world);
            let roads = (self.has_roads && side_m < CLOSE_SIDE_M)
                .then(|| roads_near(gazetteer, &point_sampler, self.centre, side_m));
            let is_unplanned = |at: &DVec3| {
                plans
                    .iter()
                    .all(|plan| plan.frame.flat(*at).abs().max_element() > plan.reach_m - 40.0)
            };
            let stretches = roads.iter().flatten().flat_map(|road| road.array_windows());
            for &ends in stretches.filter(|ends| ends.iter().any(is_unplanned)) {
                sheet.pave_country_road(ends, &point_sampler);
            }
            plans.iter().for_each(|plan| sheet.draw_plan(plan));
        });
        let (solids, clusters) = solids::pack(&plans, shown, plane, self.sight);
        release_freed();
        Townscape {
            centre: LatLon::of(self.centre),
            side_m: self.side_m,
            texels: texels.into(),
            plans,
            solids,
            clusters,
        }
    }
}

/// For a sheet with this side.
fn roads_near(
    gazetteer: &Gazetteer,
    point_sampler: &PointSampler,
    centre: DVec3,
    side_m: f64,
) -> Vec<Vec<DVec3>> {
    let world = &gazetteer.world;
    let level = world.level_at_least(
        (side_m / f64::from(TOWNSCAPE_SIDE) * ROAD_SAMPLE_TEXELS).max(FINEST_ROAD_M),
    );
    let view = (centre, 0.7 * side_m / world.grid.radius_m());
    let roads = gazetteer.roads().filter(|road| !road.is_sea_lane);
    let near = roads.filter(|road| {
        road.points
            .iter()
            .any(|at| at.distance(centre) < view.1 + 3.0 * world.grid.spacing_radians())
    });
    near.map(|road| road.close(point_sampler, view, level)).collect()
}
