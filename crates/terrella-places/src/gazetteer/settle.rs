//! From a cell to the very spot: a place follows the tiles down, moving a little at each level.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::DVec3;
use rayon::prelude::*;
use terrella_detail::{Ground, PointSampler};
use terrella_planet::{Detail, Planet, Progress, Result, Water};

use super::cells::lattice;
use super::place::{ExactSpot, SiteKind};
use super::siting::HAMLET_WANDER_M;
use super::vetting::{gorge, island};
use super::ways::{CoastCheck, TravelMedium};
use super::{NamedPlace, siting};

/// At the regional level a place may move this many samples, which is most of a cell.
const FIRST_REACH: i32 = 12;
/// No place ends up farther than this many cells from where the cells put it.
const MOST_WANDER_CELLS: f64 = 4.0;

impl SiteKind {
    /// Where a town's search for its spot begins: on land that the roads can reach.
    pub(super) fn start(self, shores: &mut CoastCheck, near: DVec3) -> DVec3 {
        let landfall = (self == Self::Port).then(|| shores.landfall(near)).flatten();
        let ashore = landfall.map(|landfall| landfall.ashore);
        ashore.or_else(|| Some(shores.access(near, TravelMedium::Land)?.at)).unwrap_or(near)
    }

    /// The level whose ground a spot is true of.
    pub(super) fn level(self, world: &Planet) -> u8 {
        match self {
            Self::Fixed | Self::Saddle { .. } | Self::Land | Self::Island | Self::Lake => {
                world.level_of(Detail::Regional)
            }
            _ => world.finest_level(),
        }
    }
}

impl NamedPlace {
    /// Some milliseconds the first time.
    pub fn settled(&self, point_sampler: &PointSampler) -> ExactSpot {
        *self.spot.get_or_init(|| {
            if self.is_pinned {
                self.pinned_spot(point_sampler)
            } else {
                settle(point_sampler, self)
            }
        })
    }

    pub fn is_settled(&self) -> bool {
        self.site == SiteKind::Fixed || self.is_pinned || self.spot.get().is_some()
    }

    /// The ground that it stands on.
    pub fn detail(&self, world: &Planet) -> Detail {
        Detail::SpacingM(world.grid.level_spacing_m(self.site.level(world)))
    }

    /// Its spot, or a place that is so near that `is_sure` of it and of the radians between the two.
    pub fn settled_enough(
        &self,
        point_sampler: &PointSampler,
        is_sure: impl Fn(DVec3, f64) -> bool,
    ) -> DVec3 {
        let grid = &point_sampler.planet().grid;
        if self.is_pinned
            || !self.is_settled() && is_sure(self.near, MOST_WANDER_CELLS * grid.spacing_radians())
        {
            return self.near;
        }
        let rough = (self.site == SiteKind::Hamlet && !self.is_settled())
            .then(|| siting::rough_hamlet(point_sampler, self.near));
        let rough = rough.flatten().filter(|&at| is_sure(at, HAMLET_WANDER_M / grid.radius_m()));
        rough.unwrap_or_else(|| self.settled(point_sampler).at)
    }
}

/// Settles many places, in parallel.
pub fn settle_all(world: &Planet, places: &[&NamedPlace]) {
    // Nothing can cancel it.
    _ = settle_watched(world, places, &Progress::default(), 0.0..1.0);
}

/// The same as one stage of a job that may be cancelled.
pub fn settle_watched(
    world: &Planet,
    places: &[&NamedPlace],
    progress: &Progress,
    span: Range<f32>,
) -> Result<()> {
    progress.begin("Finding the places", span)?;
    let mut waiting: Vec<&NamedPlace> =
        places.iter().copied().filter(|of| !of.is_settled()).collect();
    waiting.sort_by_cached_key(|place| PointSampler::turn(place.near));
    let point_sampler = PointSampler::for_places(world, waiting.iter().map(|of| of.near));
    let done = AtomicUsize::new(0);
    waiting.par_iter().try_for_each(|place| {
        place.settled(&point_sampler);
        progress.advance(done.fetch_add(1, Ordering::Relaxed) as f32 / waiting.len() as f32)
    })
}

/// Whether the sea or a lake covers a place, both on the regional maps and close up.
pub(super) fn is_under_water(world: &Planet, at: DVec3) -> bool {
    let point_sampler = PointSampler::new(world);
    let levels = [world.level_of(Detail::Regional), world.finest_level()];
    levels.into_iter().all(|level| point_sampler.ground(at, level).water.is_still())
}

fn settle(point_sampler: &PointSampler, place: &NamedPlace) -> ExactSpot {
    let world = point_sampler.planet();
    let near = place.near;
    let site = place.site;
    let regional = world.level_of(Detail::Regional);
    let finest = world.finest_level();
    let best = |at: DVec3, level: u8, reach: i32, merit: &dyn Fn(DVec3, &Ground) -> f64| {
        let around = lattice(point_sampler, at, level, reach).into_iter();
        around
            .max_by(|a, b| merit(a.0, &a.1).total_cmp(&merit(b.0, &b.1)))
            .map_or(at, |best| best.0)
    };
    let descend = |merit: &dyn Fn(DVec3, &Ground) -> f64| {
        let first = best(near, regional, FIRST_REACH, merit);
        (regional + 1..=finest).fold(first, |at, level| best(at, level, 5, merit))
    };
    let mut is_as_named = true;
    let mut found = |at: Option<DVec3>| {
        is_as_named = at.is_some();
        at.unwrap_or(near)
    };
    let at = match site {
        SiteKind::Fixed => {
            return ExactSpot {
                at: near,
                height_m: world.terrain.elevation_m.sample(near),
                is_as_named,
            };
        }
        SiteKind::Summit => {
            let height = |_, ground: &Ground| ground.surface_m.into();
            let climb = |&at: &DVec3| {
                Some(best(at, finest, 5, &height)).filter(|to| to.distance(at) > 1e-9)
            };
            std::iter::successors(Some(descend(&height)), climb).take(200).last().unwrap_or(near)
        }
        SiteKind::Crater => {
            let height = |_, ground: &Ground| ground.surface_m.into();
            (regional + 1..=finest).fold(near, |at, level| best(at, level, 4, &height))
        }
        SiteKind::Gorge { is_sea } => {
            let floor = |at: DVec3, level: u8| {
                // In a fjord that is the deepest water, and so the middle.
                best(at, level, 3, &|_, ground| (-ground.elevation_m).into())
            };
            let first = gorge(point_sampler, near, is_sea).map_or(near, |(at, _)| at);
            (regional + 2..=finest).step_by(2).fold(first, floor)
        }
        SiteKind::Land => found(inmost(point_sampler, near, |water| water == Water::Dry)),
        SiteKind::Island => {
            let middle =
                place.region().and_then(|region| island(point_sampler, region, 1)).unwrap_or(near);
            found(inmost(point_sampler, middle, |water| water == Water::Dry))
        }
        SiteKind::Lake => inmost(point_sampler, near, Water::is_lake).unwrap_or(near),
        SiteKind::Headland { seaward } => {
            descend(&|at, ground| at.dot(seaward) - f64::from(ground.water == Water::Sea))
        }
        SiteKind::Saddle { ridge } => saddle(point_sampler, near, ridge),
        _ => {
            let at = siting::dry_spot(point_sampler, near, site);
            is_as_named = site != SiteKind::Port || siting::is_by_sea(point_sampler, at);
            at
        }
    };
    // A town's height is never told, and the finest tiles would double its cost.
    let level = if place.kind.is_settlement() { regional } else { site.level(world) };
    ExactSpot { at, height_m: point_sampler.ground(at, level).surface_m, is_as_named }
}

/// The sample of the regional maps, near a place, that is most surrounded by its like.
fn inmost(point_sampler: &PointSampler, near: DVec3, is_so: fn(Water) -> bool) -> Option<DVec3> {
    let level = point_sampler.planet().level_of(Detail::Regional);
    [3, FIRST_REACH].into_iter().find_map(|reach| {
        let around = lattice(point_sampler, near, level, reach);
        let side = 2 * reach as usize + 1;
        let merit = |index: usize| {
            let (x, y) = (index % side, index / side);
            ((1..side - 1).contains(&x) && (1..side - 1).contains(&y)).then_some(())?;
            let block = (0..9).map(|i| around[index + i / 3 * side + i % 3 - side - 1].1.water);
            let is_lake = around[index].1.water.is_lake();
            let alike = block.filter(|water| water.is_still() == is_lake).count();
            let away = x.abs_diff(side / 2) + y.abs_diff(side / 2);
            is_so(around[index].1.water).then_some((alike, std::cmp::Reverse(away), index))
        };
        (0..around.len()).filter_map(merit).max().map(|(.., index)| around[index].0)
    })
}

/// The highest point of the lowest way across.
fn saddle(point_sampler: &PointSampler, near: DVec3, ridge: DVec3) -> DVec3 {
    let grid = &point_sampler.planet().grid;
    let level = point_sampler.planet().level_of(Detail::Regional);
    let step = grid.level_spacing_m(level) / grid.radius_m();
    let across = near.cross(ridge);
    let crest = |along: i32| {
        let place = |over: i32| {
            (near + (ridge * f64::from(along) + across * f64::from(over)) * step).normalize()
        };
        let way = (-FIRST_REACH..=FIRST_REACH)
            .map(place)
            .map(|at| (at, point_sampler.ground(at, level).surface_m));
        way.max_by(|a, b| a.1.total_cmp(&b.1))
    };
    let crests = (-FIRST_REACH..=FIRST_REACH).filter_map(crest);
    crests.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(near, |lowest| lowest.0)
}
