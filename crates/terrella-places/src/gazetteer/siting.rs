//! A town's very spot: level ground by the water that it wants, and dry at every level.

use std::collections::{HashSet, VecDeque};

use glam::{DVec3, IVec2};
use terrella_detail::{Ground, PointSampler, channel_half_width_m};
use terrella_planet::algorithms::{Connectivity, Neighbours, RasterSize, flood_fill};
use terrella_planet::{Detail, LatLon, Planet, Water};

use super::cells::lattice;
use super::place::SiteKind;
use super::ways::{CoastCheck, TravelMedium};

/// In samples of the regional maps: how far each kind of site looks, and any that finds nothing.
const TOWN_REACH: i32 = 8;
const PORT_REACH: i32 = 6;
const HAMLET_REACH: i32 = 3;
const LAST_REACH: i32 = 24;
/// So many of the best regional samples are followed down before the search is widened.
const MOST_TRIES: usize = 8;
/// A spot is chosen on samples about this far apart. Finer levels add no stream that is drawn, and move
/// the rest and the shores by less than a sample, so a spot with room around it is checked on only the
/// first few, where ponds and coves come in.
const STREET_M: f64 = 160.0;
const POND_LEVELS: u8 = 2;
const LEVELS_A_STEP: usize = 3;
/// The samples along a side of what a town and a hamlet look at on each finer level.
const TOWN_PATCH: i32 = 17;
const HAMLET_PATCH: i32 = 9;
/// How far a hamlet's spot lies from its place on the regional maps, at most.
pub(super) const HAMLET_WANDER_M: f64 = 2.5 * STREET_M;
/// A spot has room if a river's middle is so many samples and half-widths away.
const ROOM_SAMPLES: f32 = 1.5;
const ROOM_HALF_WIDTHS: f32 = 1.5;
const LEAST_SURE_M: f32 = 0.5;
const OPEN_SEA_SAMPLES: usize = 150;
/// A port has the sea within this distance.
const QUAY_M: f64 = 700.0;
/// From the land, a shore is sought within so many cells. From the sea, so many cells of land are tried.
const MOST_INLAND_CELLS: f64 = 1.5;
const MOST_LANDINGS: usize = 200;
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

fn street_level(world: &Planet) -> u8 {
    world.level_at_least(STREET_M).max(world.level_of(Detail::Regional))
}

/// A square of samples, row by row.
struct GroundSquare {
    samples: Vec<(DVec3, Ground)>,
    side: i32,
    spacing_m: f32,
    spacing_radians: f64,
}

impl GroundSquare {
    fn of(world: &Planet, level: u8, samples: Vec<(DVec3, Ground)>) -> Self {
        let spacing_m = world.grid.level_spacing_m(level);
        let side = samples.len().isqrt() as i32;
        let spacing_radians = spacing_m / world.grid.radius_m();
        Self { samples, side, spacing_m: spacing_m as f32, spacing_radians }
    }

    fn regional(point_sampler: &PointSampler, centre: DVec3, reach: i32) -> Self {
        let level = point_sampler.planet().level_of(Detail::Regional);
        Self::of(point_sampler.planet(), level, lattice(point_sampler, centre, level, reach + 1))
    }

    fn fine(point_sampler: &PointSampler, near: DVec3, level: u8, side: i32) -> Self {
        let mut cursor = point_sampler.cursor(level);
        let samples =
            PointSampler::patch(near, level, side).into_iter().map(|at| (at, cursor.ground(at)));
        Self::of(point_sampler.planet(), level, samples.collect())
    }

    fn sides(&self, index: usize) -> impl Iterator<Item = usize> {
        self.size().around(index).into_iter().take(4).filter(move |&next| next != index)
    }

    fn size(&self) -> RasterSize {
        RasterSize([self.side as usize; 2])
    }

    /// Which samples of one sort are joined to some first ones.
    fn flooded(&self, firsts: impl Iterator<Item = usize>, is_so: fn(Water) -> bool) -> Vec<bool> {
        let mut is_reached = vec![false; self.samples.len()];
        let mut claim = |index: usize| {
            is_so(self.samples[index].1.water) && !std::mem::replace(&mut is_reached[index], true)
        };
        let firsts = firsts.filter(|&index| claim(index)).collect();
        flood_fill(&self.size(), Connectivity::Sides, firsts, |_, index| claim(index));
        is_reached
    }

    /// Whether no finer level is likely to put water on a sample.
    fn has_room(&self, index: usize) -> bool {
        let here = &self.samples[index].1;
        let room_m = ROOM_SAMPLES * self.spacing_m
            + ROOM_HALF_WIDTHS * channel_half_width_m(here.river_discharge_m3s);
        let dry_sides = self.sides(index).filter(|&side| self.samples[side].1.water == Water::Dry);
        here.river_distance_m > room_m && dry_sides.count() == SIDES.len()
    }

    /// Whether it has ponds or low shores, of which finer levels may show more.
    fn is_doubtful(&self, index: usize) -> bool {
        self.samples[index].1.surface_m < LEAST_SURE_M
            || self.samples.iter().any(|(_, ground)| ground.water.is_lake())
    }

    /// The dry samples that can be walked to from a place, the best for a town first. On the level of
    /// its streets it wants room.
    fn ranked(&self, from: DVec3, site: SiteKind) -> Vec<usize> {
        let is_street = f64::from(self.spacing_m) <= STREET_M;
        let all = 0..self.samples.len();
        let ground = |index: usize| &self.samples[index].1;
        let away =
            |index: usize| (self.samples[index].0.distance(from) / self.spacing_radians) as f32;
        let land = all.clone().filter(|&index| !ground(index).water.is_still());
        let first = land.min_by(|&a, &b| away(a).total_cmp(&away(b)));
        let is_walked = self.flooded(first.into_iter(), |water| !water.is_still());
        // A pond of sea that does not reach the patch's rim is no harbour.
        let rim = all.clone().filter(|&index| self.sides(index).count() < 4);
        let is_open_sea = self.flooded(rim, |water| water == Water::Sea);
        let greatest_m3s =
            all.clone().map(|index| ground(index).river_discharge_m3s).fold(1e-3, f32::max);
        let merit = |index: usize| {
            let here = ground(index);
            let count = self.sides(index).count();
            (is_walked[index] && here.water == Water::Dry && here.cover.glacier < 128)
                .then_some(())?;
            let rises_m =
                self.sides(index).map(|side| (ground(side).surface_m - here.surface_m).abs());
            let slope = rises_m.sum::<f32>() / count as f32 / self.spacing_m;
            let is_sea = |side: &usize| is_open_sea[*side];
            let is_quay = if is_street {
                self.sides(index).any(|side| self.sides(side).any(|beyond| is_sea(&beyond)))
            } else {
                (1..=2).contains(&self.sides(index).filter(is_sea).count())
            };
            let by_river = here.river_discharge_m3s / greatest_m3s
                * (1.0 - here.river_distance_m / (3.0 * self.spacing_m));
            let wanted = match site {
                SiteKind::Port => 5.0 * f32::from(is_quay) + 0.7 * by_river,
                // It can hardly move on finer maps, whose shores and meanders are elsewhere.
                SiteKind::Hamlet => {
                    let is_by_shore = self.sides(index).any(|side| ground(side).water.is_still());
                    let is_in_belt = here.river_distance_m
                        < 4.0 * channel_half_width_m(here.river_discharge_m3s);
                    1.5 * by_river - 3.0 * f32::from(is_by_shore || is_in_belt)
                }
                _ => 2.0 * by_river,
            };
            let cost = (12.0 * slope).min(2.5)
                + here.cover.wetland()
                + 1.6 * away(index) / self.side as f32;
            Some((wanted - cost + 3.0 * f32::from(is_street && self.has_room(index)), index))
        };
        let mut spots: Vec<(f32, usize)> = all.clone().filter_map(merit).collect();
        spots.sort_by(|a, b| b.0.total_cmp(&a.0));
        spots.into_iter().map(|(_, index)| index).collect()
    }

    fn best(&self, from: DVec3, site: SiteKind) -> impl Iterator<Item = DVec3> {
        self.ranked(from, site).into_iter().map(|index| self.samples[index].0)
    }
}

/// Within [`HAMLET_WANDER_M`] of where a hamlet stands, at a fraction of the cost.
pub(super) fn rough_hamlet(point_sampler: &PointSampler, near: DVec3) -> Option<DVec3> {
    GroundSquare::regional(point_sampler, near, HAMLET_REACH).best(near, SiteKind::Hamlet).next()
}

pub(super) fn dry_spot(point_sampler: &PointSampler, near: DVec3, site: SiteKind) -> DVec3 {
    let world = point_sampler.planet();
    let regional = world.level_of(Detail::Regional);
    let street = street_level(world);
    let is_ashore = |at: DVec3, levels: std::ops::Range<u8>| {
        levels.into_iter().all(|level| !point_sampler.ground(at, level).water.is_still())
    };
    let followed = |site: SiteKind, start: DVec3| {
        let closer = |at: DVec3, level: u8| {
            let patch = GroundSquare::fine(point_sampler, at, level, TOWN_PATCH);
            patch.best(at, site).find(|&spot| is_ashore(spot, regional..level))
        };
        let mut steps = (regional..street).step_by(LEVELS_A_STEP).skip(1);
        let (at, side) = match site {
            SiteKind::Hamlet => (start, HAMLET_PATCH),
            _ => (steps.try_fold(start, closer)?, TOWN_PATCH),
        };
        let patch = GroundSquare::fine(point_sampler, at, street, side);
        let is_by_water = patch.samples.iter().any(|(_, ground)| ground.water.is_still());
        let suits = |&index: &usize| {
            let spot = patch.samples[index].0;
            let stays_dry = |level: u8| point_sampler.ground(spot, level).water == Water::Dry;
            let is_sure = patch.has_room(index) && !patch.is_doubtful(index);
            let last = if is_sure { street + POND_LEVELS } else { u8::MAX };
            (site != SiteKind::Hamlet
                || spot.distance(at) * world.grid.radius_m() < HAMLET_WANDER_M)
                && is_ashore(spot, regional..if is_by_water { street } else { regional + 1 })
                && (street + 1..=last.min(world.finest_level())).all(stays_dry)
        };
        let spot = patch.samples[patch.ranked(at, site).into_iter().find(suits)?].0;
        (site != SiteKind::Port || is_by_sea(point_sampler, spot)).then_some(spot)
    };
    let (start, reach) = match site {
        SiteKind::Hamlet => (near, HAMLET_REACH),
        SiteKind::Port => (site.start(&mut CoastCheck::new(point_sampler), near), PORT_REACH),
        _ => (site.start(&mut CoastCheck::new(point_sampler), near), TOWN_REACH),
    };
    let within = |reach: i32, site: SiteKind| {
        let patch = GroundSquare::regional(point_sampler, start, reach);
        let starts = patch
            .best(start, site)
            .filter(|&at| site != SiteKind::Port || faces_open_sea(point_sampler, at));
        starts
            .step_by(if site == SiteKind::Port { 1 } else { 2 })
            .take(MOST_TRIES)
            .find_map(|at| followed(site, at))
    };
    within(reach, site)
        .or_else(|| (site == SiteKind::Port).then(|| within(LAST_REACH, site)).flatten())
        .or_else(|| within(LAST_REACH, SiteKind::Dry))
        .unwrap_or(start)
}

/// Whether the sea beside a place on the regional maps is more than a lagoon.
fn faces_open_sea(point_sampler: &PointSampler, at: DVec3) -> bool {
    let grid = &point_sampler.planet().grid;
    let level = point_sampler.planet().level_of(Detail::Regional);
    let (east, north) = LatLon::of(at).east_north();
    let step = grid.level_spacing_m(level) / grid.radius_m();
    let mut cursor = point_sampler.cursor(level);
    let mut sea = HashSet::new();
    let mut waiting = VecDeque::from(SIDES);
    while let Some(point) = waiting.pop_front().filter(|_| sea.len() < OPEN_SEA_SAMPLES) {
        let place = at + (east * f64::from(point.x) + north * f64::from(point.y)) * step;
        if !sea.contains(&point) && cursor.ground(place.normalize()).water == Water::Sea {
            sea.insert(point);
            waiting.extend(SIDES.map(|side| point + side));
        }
    }
    sea.len() >= OPEN_SEA_SAMPLES
}

/// Ground near a place that a town could stand on: the place itself, if that is dry.
pub fn ashore(point_sampler: &PointSampler, place: LatLon, is_port: bool) -> LatLon {
    let at = place.direction();
    let is_dry =
        point_sampler.ground(at, point_sampler.planet().finest_level()).water == Water::Dry;
    if is_dry && (!is_port || is_by_sea(point_sampler, at)) {
        return place;
    }
    LatLon::of(dry_spot(point_sampler, at, if is_port { SiteKind::Port } else { SiteKind::Dry }))
}

/// Whether a quay could be built at a place.
pub(super) fn is_by_sea(point_sampler: &PointSampler, at: DVec3) -> bool {
    let world = point_sampler.planet();
    let level = street_level(point_sampler.planet());
    let is_near_sea = |(place, ground): &(DVec3, Ground)| {
        ground.water == Water::Sea && place.distance(at) * world.grid.radius_m() < QUAY_M
    };
    let reach = (QUAY_M / world.grid.level_spacing_m(level)).ceil() as i32;
    // The patch costs no new tile.
    GroundSquare::fine(point_sampler, at, level, TOWN_PATCH).samples.iter().any(is_near_sea)
        || lattice(point_sampler, at, level, reach).iter().any(is_near_sea)
}

/// The nearest dry shore of the sea. From the sea it is sought however far; from the land, nearby.
pub fn shore_near(world: &Planet, place: LatLon) -> Option<LatLon> {
    let point_sampler = PointSampler::new(world);
    let at = place.direction();
    let grid = &world.grid;
    let is_at_sea = point_sampler.ground(at, world.finest_level()).water == Water::Sea;
    if !is_at_sea && is_by_sea(&point_sampler, at) {
        return Some(place);
    }
    let is_land = |&cell: &usize| is_at_sea && !world.hydrology.network.is_sea(cell);
    let mut cells: Vec<usize> = (0..grid.cell_count()).filter(is_land).collect();
    cells.sort_by_cached_key(|&cell| grid.direction(cell).distance(at).to_bits());
    let mut shores = CoastCheck::new(&point_sampler);
    let mut starts = [at]
        .into_iter()
        .chain(cells.into_iter().take(MOST_LANDINGS).map(|cell| grid.direction(cell)));
    let start = starts.find(|&start| shores.access(start, TravelMedium::Land).is_some())?;
    let spot = dry_spot(&point_sampler, start, SiteKind::Port);
    let is_close = is_at_sea || spot.distance(at) < MOST_INLAND_CELLS * grid.spacing_radians();
    (is_close && is_by_sea(&point_sampler, spot)).then(|| LatLon::of(spot))
}
