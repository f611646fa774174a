//! A way's line at every level. It is cut into legs, and each leg is fitted to finer ground when it is
//! first looked at, so that every reader gets the same line.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use glam::DVec3;
use terrella_detail::PointSampler;
use terrella_planet::{Detail, Planet, Progress, Result};

use super::TravelMedium;
use super::crossings::{Crossing, inherit_names};
use super::router::{FittedWay, Router};
use super::shores::is_all_around;
use crate::gazetteer::NamedPlace;

/// Each fitting is this many levels finer than the last, until samples are this near together.
const LEVELS_A_FITTING: u8 = 3;
const CLOSEST_SPACING_M: f64 = 30.0;
/// A leg has this many points: first of cells, and then of a fitted line.
const LEG_POINTS: [RangeInclusive<usize>; 2] = [4..=7, 6..=11];
/// In samples: how far a leg may stray from its coarser line, and how far if that leaves it wet.
const CORRIDORS: [i32; 2] = [13, 44];
/// A ship has no hills to go round, and keeps to the curve of its line.
const FAIRWAY: i32 = 4;
/// In samples: how far the meeting of two legs may move.
const PIN_REACH: i32 = 6;
/// In samples: the most of the wrong element that a way crosses if it has any choice.
const LONGEST_FERRY: f64 = 2.0;
/// No finer level raises an island from a sea this deep.
const OPEN_SEA_M: f32 = 1200.0;

pub(super) struct Alignment {
    element: TravelMedium,
    /// Of the ground that it is fitted to.
    level: u8,
    route: FittedWay,
    /// The places that its ends stay at. Any other end moves to suit the ground.
    ends: [Option<NamedPlace>; 2],
    legs: Vec<(RangeInclusive<usize>, OnceLock<Box<Alignment>>)>,
}

/// What a walk down an alignment meets, in order.
#[derive(Default)]
pub(super) struct Trace {
    pub points: Vec<DVec3>,
    pub crossings: Vec<Crossing>,
    /// Where it is on the wrong element for longer than a ferry, in samples of its level.
    pub lapses: Vec<DVec3>,
}

/// The level that a line is fitted to next.
fn finer(world: &Planet, level: u8) -> Option<u8> {
    if level == world.grid.level() {
        Some(world.level_of(Detail::Regional))
    } else {
        (world.grid.level_spacing_m(level) > CLOSEST_SPACING_M && level < world.finest_level())
            .then(|| (level + LEVELS_A_FITTING).min(world.finest_level()))
    }
}

impl Alignment {
    /// Through some cells' waypoints, of which there are at least two.
    pub fn new(
        world: &Planet,
        element: TravelMedium,
        points: Vec<DVec3>,
        ends: [Option<NamedPlace>; 2],
    ) -> Self {
        // Legs meet far from a coast if they can.
        let is_sea = |cell: &usize| world.hydrology.network.is_sea(*cell);
        let awkwardness = |&at: &DVec3| {
            let around = world.grid.around(world.grid.cell_at(at));
            around.iter().filter(|cell| is_sea(cell) == (element == TravelMedium::Land)).count()
                as f32
        };
        let costs = points.iter().map(awkwardness).collect();
        Self::cut(
            world,
            element,
            world.grid.level(),
            FittedWay { points, costs, ..FittedWay::default() },
            ends,
        )
    }

    /// One that is never fitted.
    pub fn fixed(world: &Planet, points: Vec<DVec3>) -> Self {
        let route = FittedWay { points, ..FittedWay::default() };
        Self {
            element: TravelMedium::Land,
            level: world.finest_level(),
            route,
            ends: [None, None],
            legs: Vec::new(),
        }
    }

    fn cut(
        world: &Planet,
        element: TravelMedium,
        level: u8,
        route: FittedWay,
        ends: [Option<NamedPlace>; 2],
    ) -> Self {
        let lengths = &LEG_POINTS[usize::from(level != world.grid.level())];
        let last = route.points.len() - 1;
        let mut legs = Vec::new();
        let mut first = 0;
        while first < last && finer(world, level).is_some() {
            // A short last leg would have to go wherever the coarser line went.
            let farthest = (first + lengths.end()).min(last.saturating_sub(*lengths.start()));
            let choices = (first + lengths.start()..=farthest).rev();
            let end = if first + lengths.end() >= last {
                last
            } else {
                choices.min_by(|&a, &b| route.costs[a].total_cmp(&route.costs[b])).unwrap_or(last)
            };
            legs.push((first..=end, OnceLock::new()));
            first = end;
        }
        Self { element, level, route, ends, legs }
    }

    pub fn is_fixed(&self) -> bool {
        self.legs.is_empty()
    }

    /// The crossings that are nearest to one of its legs.
    fn crossings_of(&self, leg: &RangeInclusive<usize>) -> Vec<Crossing> {
        let points = &self.route.points;
        let last = self.route.points.len() - 1;
        let is_on_leg = |crossing: &&Crossing| {
            let away =
                |&step: &usize| points[step].midpoint(points[step + 1]).distance(crossing.at);
            let step = (0..last).min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or(0);
            (*leg.start()..*leg.end()).contains(&step)
        };
        self.route.crossings.iter().filter(is_on_leg).copied().collect()
    }

    fn fit(&self, leg: &RangeInclusive<usize>, level: u8, point_sampler: &PointSampler) -> Self {
        let world = point_sampler.planet();
        let mut guide = self.route.points[leg.clone()].to_vec();
        let is_end = [*leg.start() == 0, *leg.end() == self.route.points.len() - 1];
        let ends = [0, 1].map(|end| self.ends[end].clone().filter(|_| is_end[end]));
        let is_open_sea = |&at: &DVec3| {
            let is_deep = |cell: usize| world.terrain.elevation_m[cell] < -OPEN_SEA_M;
            is_all_around(&world.grid, world.grid.cell_at(at), is_deep)
        };
        let spacing_m = world.grid.level_spacing_m(level);
        let mut router = Router {
            cursor: point_sampler.cursor(level),
            element: self.element,
            spacing_m: spacing_m as f32,
            spacing_radians: spacing_m / world.grid.radius_m(),
        };
        for (index, place) in [0, guide.len() - 1].into_iter().zip(&ends) {
            guide[index] = match place {
                Some(place) => place.settled(point_sampler).at,
                None if is_open_sea(&guide[index]) => guide[index],
                None => router.pin(guide[index], PIN_REACH),
            };
        }
        let is_still = guide.iter().all(|&at| at == guide[0]);
        if is_still || self.element != TravelMedium::Land && guide.iter().all(is_open_sea) {
            return Self { element: self.element, ..Self::fixed(world, guide) };
        }
        let corridor = if self.element == TravelMedium::Land { CORRIDORS[0] } else { FAIRWAY };
        let known = self.crossings_of(leg);
        let mut route = router.route(&guide, corridor);
        let has_more_crossings =
            self.level != world.grid.level() && route.crossings.len() > known.len();
        let is_at_quay = self.element != TravelMedium::Land && ends.iter().any(Option::is_some);
        if route.longest_astray.0 > 0.0 || has_more_crossings || is_at_quay {
            route = router.route(&guide, CORRIDORS[1]);
        }
        let coarser_radians = world.grid.level_spacing_m(self.level) / world.grid.radius_m();
        inherit_names(&mut route.crossings, known, coarser_radians);
        Self::cut(world, self.element, level, route, ends)
    }

    /// Its line, with each leg fitted for as long as `is_wanted` of its level, points and crossings.
    pub fn trace(
        &self,
        point_sampler: &PointSampler,
        is_wanted: &impl Fn(u8, &[DVec3], &[Crossing]) -> bool,
        trace: &mut Trace,
    ) {
        let (length, at) = self.route.longest_astray;
        trace.lapses.extend((length > LONGEST_FERRY).then_some(at));
        let Some(level) =
            finer(point_sampler.planet(), self.level).filter(|_| !self.legs.is_empty())
        else {
            return trace.add(&self.route.points, &self.route.crossings);
        };
        for (leg, fitted) in &self.legs {
            let points = &self.route.points[leg.clone()];
            let crossings = self.crossings_of(leg);
            if is_wanted(self.level, points, &crossings) {
                fitted.get_or_init(|| Box::new(self.fit(leg, level, point_sampler))).trace(
                    point_sampler,
                    is_wanted,
                    trace,
                );
            } else {
                trace.add(points, &crossings);
            }
        }
    }

    /// Its whole line on the regional maps.
    pub fn regional(&self, point_sampler: &PointSampler, progress: &Progress) -> Result<Trace> {
        let mut trace = Trace::default();
        let cells = point_sampler.planet().grid.level();
        self.trace(
            point_sampler,
            &|level, _, _| level == cells && !progress.is_cancelled(),
            &mut trace,
        );
        progress.check().map(|()| trace)
    }
}

impl Trace {
    fn add(&mut self, points: &[DVec3], crossings: &[Crossing]) {
        let is_joined = self.points.last() == points.first();
        self.points.extend(&points[usize::from(is_joined)..]);
        self.crossings.extend(crossings);
    }
}
