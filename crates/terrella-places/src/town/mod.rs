//! Town plans. A plan is a repeatable function of a place, its ground, its roads and the user's choices.
//!
//! The main streets are the real roads. The town covers the ground that is quickest to reach from its
//! market, and lanes split that as cracks split mud. Houses then line every street.

mod brief;
mod briefing;
mod earthworks;
mod fields;
mod frontage;
mod geometry;
mod graph;
mod harbour;
mod landmarks;
mod lanes;
mod layout;
mod levelling;
mod main_streets;
mod names;
mod plan;
mod ramparts;
mod site;
mod solid;
mod solids;
#[cfg(test)]
mod tests;
mod trades;

use std::sync::Arc;

use glam::{DVec2, DVec3};
use terrella_detail::PointSampler;
use terrella_planet::{Error, LatLon, Result};

use crate::gazetteer::{Gazetteer, NamedPlace, settle_all};
pub(crate) use brief::PlanInputs;
use brief::{Approach, TownBrief};
pub use brief::{TOWER_HEIGHT_M, plan_reach_m, town_radius_m};
pub use earthworks::BANK_M;
pub use geometry::{bounds, holds, middle, nearest_side, strip};
pub(crate) use geometry::{clipped, disc, heading};
use layout::TownLayout;
pub use plan::{Building, BuildingUse, Crop, NamedSpot, Parcel, Street, TownFrame, TownPlan};
use site::TownSite;
pub use solid::{Solid, SolidShape, WallFinish};

/// A town's roads are fitted to ground whose samples are this close.
const ROAD_SPACING_M: f64 = 30.0;
/// A place that is asked for by its coordinates may lie this far off.
const NEAR_ENOUGH_M: f64 = 3000.0;

impl Gazetteer {
    /// The last few are kept with the world.
    pub fn town_plan(&self, place: &NamedPlace) -> Arc<TownPlan> {
        let brief = TownBrief::of(self, place);
        let roads = self.roads_into(&brief);
        self.survey.plans.get((brief.clone(), roads.clone()), || draw(self, &brief, &roads))
    }

    /// Those of [`Self::planned_near`]. Each has threads enough of its own.
    pub fn plans_near(&self, centre: DVec3, radians: f64) -> Vec<Arc<TownPlan>> {
        self.planned_near(centre, radians).iter().map(|place| self.town_plan(place)).collect()
    }

    /// The places that have plans, and whose fields come within so many radians of a point. The greatest are first.
    pub fn planned_near(&self, centre: DVec3, radians: f64) -> Vec<NamedPlace> {
        let grid = &self.world.grid;
        let reach = |place: &NamedPlace| radians + plan_reach_m(place) / grid.radius_m();
        let mut villages = self.villages(centre, radians + 0.5 * grid.spacing_radians());
        villages.extend(self.relics_near(centre, radians + grid.spacing_radians()));
        let point_sampler = PointSampler::new(&self.world);
        let may_be_near = |place: &&NamedPlace| {
            let is_far = |at: DVec3, doubt: f64| at.distance(centre) > reach(place) + doubt;
            place.kind.is_built()
                && !place.is_drowned
                && !is_far(place.settled_enough(&point_sampler, is_far), 0.0)
        };
        let mut near: Vec<&NamedPlace> =
            self.places.iter().chain(&villages).filter(may_be_near).collect();
        settle_all(&self.world, &near);
        near.sort_by_key(|place| std::cmp::Reverse(place.population));
        near.into_iter().cloned().collect()
    }

    /// The settlement, castle, tower or ruin that is nearest to a point, if one is close by.
    pub fn planned_at(&self, at: LatLon) -> Result<NamedPlace> {
        let away_m = |place: &NamedPlace| {
            place.position().distance(at.direction()) * self.world.grid.radius_m()
        };
        let near = self
            .planned_near(at.direction(), 0.0)
            .into_iter()
            .filter(|place| away_m(place) < NEAR_ENOUGH_M);
        near.min_by(|a, b| away_m(a).total_cmp(&away_m(b))).ok_or_else(|| {
            Error::Invalid(format!(
                "no settlement, castle, tower or ruin lies at {at:.3}, so there is no plan"
            ))
        })
    }

    /// Each on the plan's own plane, with the name of the town that it leads to. The trunks come first.
    fn roads_into(&self, brief: &TownBrief) -> Vec<Approach> {
        let world = &self.world;
        let frame = brief.frame;
        let view = (frame.centre, 1.5 * brief.reach_m / frame.radius_m);
        let is_near =
            |at: &DVec3| at.distance(view.0) < view.1 + 4.0 * world.grid.spacing_radians();
        let mut roads: Vec<_> = self
            .roads()
            .filter(|road| !road.is_sea_lane && road.points.iter().any(is_near))
            .collect();
        roads.sort_by_key(|road| !road.is_trunk());
        let point_sampler = PointSampler::new(world);
        let mut approaches = Vec::new();
        for road in roads {
            let line: Vec<DVec2> = road
                .close(&point_sampler, view, world.level_at_least(ROAD_SPACING_M))
                .into_iter()
                .map(|at| frame.flat(at))
                .collect();
            let is_outside = |at: &DVec2| at.abs().max_element() > brief.reach_m - site::STEP_M;
            let near: Vec<&[DVec2]> = line.split(|at| at.length() > 20.0 * brief.reach_m).collect();
            for line in near.into_iter().map(|line| geometry::resampled(line, graph::STEP_M)) {
                let leads_to =
                    road.towns().find(|town| town.id != brief.id).map(|town| town.name.clone());
                let runs = line.split(is_outside).filter(|run| run.len() > 2);
                approaches.extend(runs.map(|run| Approach {
                    line: run.to_vec(),
                    is_trunk: road.is_trunk(),
                    leads_to: leads_to.clone(),
                }));
            }
        }
        approaches
    }
}

fn draw(gazetteer: &Gazetteer, brief: &TownBrief, roads: &[Approach]) -> TownPlan {
    let site = TownSite::read(&gazetteer.world, brief);
    let mut layout = TownLayout::new(brief, &site);
    main_streets::lay(&mut layout, roads);
    main_streets::spread(&mut layout);
    landmarks::open_market(&mut layout);
    ramparts::raise_castle(&mut layout);
    ramparts::raise_wall(&mut layout);
    harbour::line_the_shores(&mut layout);
    lanes::split(&mut layout, lanes::BROAD);
    landmarks::raise_temples(&mut layout);
    lanes::split(&mut layout, lanes::NARROW);
    layout.fix_streets();
    harbour::build_quays(&mut layout);
    ramparts::fill_castle(&mut layout);
    landmarks::raise_mills(&mut layout);
    frontage::build(&mut layout);
    trades::assign(&mut layout);
    fields::divide(&mut layout);
    names::give(&mut layout, gazetteer);
    layout.plan.solids = solids::of(&layout);
    layout.plan.earthworks = levelling::earthworks(&layout);
    layout.finish()
}
