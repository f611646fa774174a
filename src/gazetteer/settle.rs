//! From a cell to the very spot: a place follows the tiles down, moving a little at each level.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{DVec3, IVec2};
use rayon::prelude::*;

use super::Place;
use crate::detail::{Ground, Spotter};
use crate::{Detail, LatLon, Progress, Result, Water, World};

/// At the regional level a place may move this many samples, which is most of a cell.
const FIRST_REACH: i32 = 12;
/// A hamlet first looks no farther than this. Any place that finds no dry ground looks up to the last.
const HAMLET_REACH: i32 = 3;
const LAST_REACH: i32 = 32;
/// A town's spot is chosen on samples about this far apart, and only checked on finer ones.
const STREET_M: f64 = 80.0;

/// What kind of spot a place wants.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Site {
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
    /// A valley's lowest ground or water.
    Floor,
    Port,
    Riverside,
    Dry,
    /// Dry ground, close by if there is any.
    Hamlet,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub at: DVec3,
    pub height_m: f32,
}

impl Place {
    /// A few milliseconds the first time.
    pub fn settled(&self, spotter: &Spotter) -> Spot {
        *self.spot.get_or_init(|| settle(spotter, self.near, self.site))
    }

    pub fn is_settled(&self) -> bool {
        self.site == Site::Fixed || self.spot.get().is_some()
    }
}

/// Settles many places, in parallel.
pub(crate) fn settle_all(world: &World, places: &[&Place]) {
    let waiting = places.par_iter().filter(|place| !place.is_settled());
    waiting.for_each_init(|| Spotter::new(world), |spotter, place| _ = place.settled(spotter));
}

/// The same as one stage of a job that may be cancelled.
pub(crate) fn settle_watched(
    world: &World,
    places: &[&Place],
    progress: &Progress,
    span: Range<f32>,
) -> Result<()> {
    progress.begin("Finding the places", span)?;
    let done = AtomicUsize::new(0);
    places.par_iter().try_for_each_init(
        || Spotter::new(world),
        |spotter, place| {
            place.settled(spotter);
            progress.advance(done.fetch_add(1, Ordering::Relaxed) as f32 / places.len() as f32)
        },
    )
}

/// The nearest dry shore of the sea, if there is one within about a cell.
pub(crate) fn shore_near(world: &World, place: LatLon) -> Option<LatLon> {
    let (spotter, regional) = (Spotter::new(world), world.level_of(Detail::Regional));
    let is_sea = |&(_, ground): &(DVec3, Ground)| ground.water == Water::Sea;
    let around = lattice(&spotter, place.direction(), regional, FIRST_REACH);
    (around.iter().any(is_sea) && !around.iter().all(is_sea))
        .then(|| LatLon::of(settle(&spotter, place.direction(), Site::Port).at))
}

/// Whether the sea or a lake covers a place, both on the regional maps and close up.
pub(super) fn is_under_water(world: &World, at: DVec3) -> bool {
    let spotter = Spotter::new(world);
    [world.level_of(Detail::Regional), world.finest_level()].into_iter().all(|level| {
        let water = spotter.ground(at, level).water;
        water == Water::Sea || water.is_lake()
    })
}

/// A square of samples around a place, row by row.
fn lattice(spotter: &Spotter, centre: DVec3, level: u8, reach: i32) -> Vec<(DVec3, Ground)> {
    let grid = &spotter.world().grid;
    let (step, (east, north)) =
        (grid.level_spacing_m(level) / grid.radius_m(), LatLon::of(centre).east_north());
    let place =
        |x: i32, y: i32| (centre + (east * f64::from(x) + north * f64::from(y)) * step).normalize();
    let places = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| place(x, y)));
    places.map(|at| (at, spotter.ground(at, level))).collect()
}

fn settle(spotter: &Spotter, near: DVec3, site: Site) -> Spot {
    let world = spotter.world();
    let (regional, finest) = (world.level_of(Detail::Regional), world.finest_level());
    let best = |at: DVec3, level: u8, reach: i32, merit: &dyn Fn(DVec3, &Ground) -> f64| {
        let around = lattice(spotter, at, level, reach).into_iter();
        around
            .max_by(|a, b| merit(a.0, &a.1).total_cmp(&merit(b.0, &b.1)))
            .map_or(at, |best| best.0)
    };
    let descend = |merit: &dyn Fn(DVec3, &Ground) -> f64| {
        let first = best(near, regional, FIRST_REACH, merit);
        (regional + 1..=finest).fold(first, |at, level| best(at, level, 5, merit))
    };
    let at = match site {
        Site::Fixed => return Spot { at: near, height_m: world.terrain.elevation_m.sample(near) },
        Site::Summit => {
            let height = |_, ground: &Ground| ground.surface_m.into();
            let climb = |&at: &DVec3| {
                Some(best(at, finest, 5, &height)).filter(|to| to.distance(at) > 1e-9)
            };
            std::iter::successors(Some(descend(&height)), climb).take(200).last().unwrap_or(near)
        }
        Site::Crater => {
            let height = |_, ground: &Ground| ground.surface_m.into();
            (regional + 1..=finest).fold(near, |at, level| best(at, level, 4, &height))
        }
        Site::Floor => best(near, regional, 2, &|_, ground| (-ground.elevation_m).into()),
        Site::Headland { seaward } => {
            descend(&|at, ground| at.dot(seaward) - f64::from(ground.water == Water::Sea))
        }
        Site::Saddle { ridge } => saddle(spotter, near, ridge),
        _ => dry_spot(spotter, near, site),
    };
    let level = if matches!(site, Site::Floor | Site::Saddle { .. }) { regional } else { finest };
    Spot { at, height_m: spotter.ground(at, level).surface_m }
}

/// The highest point of the lowest way across.
fn saddle(spotter: &Spotter, near: DVec3, ridge: DVec3) -> DVec3 {
    let (grid, level) = (&spotter.world().grid, spotter.world().level_of(Detail::Regional));
    let (step, across) = (grid.level_spacing_m(level) / grid.radius_m(), near.cross(ridge));
    let crest = |along: i32| {
        let place = |over: i32| {
            (near + (ridge * f64::from(along) + across * f64::from(over)) * step).normalize()
        };
        let way = (-FIRST_REACH..=FIRST_REACH)
            .map(place)
            .map(|at| (at, spotter.ground(at, level).surface_m));
        way.max_by(|a, b| a.1.total_cmp(&b.1))
    };
    let crests = (-FIRST_REACH..=FIRST_REACH).filter_map(crest);
    crests.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(near, |lowest| lowest.0)
}

/// Level ground by the water that it wants, which is dry at every level from the streets down.
fn dry_spot(spotter: &Spotter, near: DVec3, site: Site) -> DVec3 {
    let world = spotter.world();
    let (regional, finest) = (world.level_of(Detail::Regional), world.finest_level());
    let street = world.level_at_least(STREET_M).max(regional);
    let first_reach = if site == Site::Hamlet { HAMLET_REACH } else { FIRST_REACH };
    let stays_dry =
        |at: &DVec3| (street..=finest).all(|level| spotter.ground(*at, level).water == Water::Dry);
    let spot_from = |&start: &DVec3| {
        let closer = |at: DVec3, level: u8| ranked(spotter, at, level, 5, site).first().copied();
        let at = (regional + 2..street).step_by(2).try_fold(start, closer)?;
        ranked(spotter, at, street, 5, site).into_iter().find(stays_dry)
    };
    let within = |reach: i32, site: Site| {
        ranked(spotter, near, regional, reach, site).iter().step_by(3).take(12).find_map(spot_from)
    };
    within(first_reach, site).or_else(|| within(LAST_REACH, Site::Dry)).unwrap_or(near)
}

/// The dry samples around a place, the best for a town first.
fn ranked(spotter: &Spotter, centre: DVec3, level: u8, reach: i32, site: Site) -> Vec<DVec3> {
    let around = lattice(spotter, centre, level, reach + 1);
    let (side, spacing_m) = (2 * reach + 3, spotter.world().grid.level_spacing_m(level) as f32);
    let sample = |at: IVec2| &around[((at.y + reach + 1) * side + at.x + reach + 1) as usize];
    let greatest_m3s =
        around.iter().map(|(_, ground)| ground.river_discharge_m3s).fold(1e-3, f32::max);
    let merit = |at: IVec2| {
        let (place, here) = sample(at);
        (here.water == Water::Dry && here.cover.glacier < 128).then_some(())?;
        let sides =
            [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| &sample(at + step).1);
        let rise_m =
            sides.iter().map(|side| (side.surface_m - here.surface_m).abs()).sum::<f32>() / 4.0;
        let seas = sides.iter().filter(|side| side.water == Water::Sea).count();
        let by_river = here.river_discharge_m3s / greatest_m3s
            * (1.0 - here.river_distance_m / (3.0 * spacing_m));
        let wanted = match site {
            Site::Port => 4.0 * f32::from(seas == 1 || seas == 2) + 0.7 * by_river,
            _ => 2.0 * by_river,
        };
        let cost = (12.0 * rise_m / spacing_m).min(2.5) + here.cover.wetland();
        Some((wanted - cost - 0.8 * at.as_vec2().length() / reach as f32, *place))
    };
    let offsets = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| IVec2::new(x, y)));
    let mut spots: Vec<(f32, DVec3)> = offsets.filter_map(merit).collect();
    spots.sort_by(|a, b| b.0.total_cmp(&a.0));
    spots.into_iter().map(|(_, place)| place).collect()
}
