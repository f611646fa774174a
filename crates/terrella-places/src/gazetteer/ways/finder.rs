//! Finding the cheapest way over a grid, and deciding which places to join.

use std::collections::HashSet;

use glam::DVec3;
use terrella_planet::LatLon;
use terrella_planet::algorithms::ShortestPaths;
use terrella_planet::sphere::Grid;

use crate::gazetteer::cells::length;

/// A place looks for its neighbours among this many of the nearest.
const NEAREST: usize = 7;
const MOST_DETOURS: usize = 40;

/// A* on one grid, many times over.
pub(super) struct PathFinder {
    grid: Grid,
    paths: ShortestPaths,
    /// Links that have been found unsound, with the lesser cell first.
    barred: HashSet<[usize; 2]>,
}

impl PathFinder {
    pub fn new(grid: &Grid) -> Self {
        Self {
            grid: grid.clone(),
            paths: ShortestPaths::new(grid.cell_count(), f32::INFINITY),
            barred: HashSet::new(),
        }
    }

    pub fn bar(&mut self, [from, to]: [usize; 2]) {
        self.barred.insert([from.min(to), from.max(to)]);
    }

    /// Like [`Self::a_star`], by links that pass a test too costly to try on all: it is tried on those
    /// of the best way, until one has none that fail.
    pub fn sound_way(
        &mut self,
        ends: [usize; 2],
        bounds: [f32; 2],
        cost: impl Fn(usize, usize) -> Option<f32>,
        mut is_sound: impl FnMut([usize; 2]) -> bool,
    ) -> Option<Vec<usize>> {
        for _ in 0..MOST_DETOURS {
            let way = self.a_star(ends, bounds, &cost)?;
            let barred = self.barred.len();
            for &link in way.array_windows() {
                if !is_sound(link) {
                    // The links beside it will most likely be tried next.
                    let grid = self.grid.clone();
                    let near =
                        link.into_iter().flat_map(|cell| grid.around(cell).map(|to| [cell, to]));
                    near.filter(|&link| !is_sound(link)).for_each(|link| self.bar(link));
                }
            }
            if self.barred.len() == barred {
                return Some(way);
            }
        }
        None
    }

    /// The cells from start to goal. `cost` is for a unit of length from one cell to the next, and
    /// `None` where there is no way; `usual` is the least that it mostly is. It gives up on ways
    /// that cost more than `limit` for each unit of the straight distance.
    fn a_star(
        &mut self,
        [start, goal]: [usize; 2],
        [usual, limit]: [f32; 2],
        cost: impl Fn(usize, usize) -> Option<f32>,
    ) -> Option<Vec<usize>> {
        let Self { grid, paths, barred } = self;
        let end = grid.direction(goal);
        let cell_radians = grid.spacing_radians() as f32;
        let most = limit * (grid.direction(start).distance(end) as f32 + 3.0 * cell_radians);
        paths.reset();
        paths.offer(start, 0.0, start);
        while let Some(cell) = paths.settle_next() {
            if cell == goal {
                return Some(paths.path(start, goal));
            }
            let here = grid.direction(cell);
            for next in grid.around(cell) {
                if paths.is_settled(next) {
                    continue;
                }
                let Some(cost) = cost(cell, next) else { continue };
                let there = grid.direction(next);
                let spent = paths.costs[cell] + cost * here.distance(there) as f32;
                let foreseen = spent + usual * there.distance(end) as f32;
                let is_barred = || barred.contains(&[cell.min(next), cell.max(next)]);
                if spent < paths.costs[next] && foreseen < most && !is_barred() {
                    paths.offer_foreseen(next, spent, foreseen, cell);
                }
            }
        }
        None
    }
}

/// The pairs that no third place lies between, within a chord: nearly Gabriel's graph, for a
/// `crowding` of 1, and sparser for more. The first places' pairs come first.
pub(super) fn neighbours(places: &[DVec3], longest: f64, crowding: f64) -> Vec<[usize; 2]> {
    let mut pairs = Vec::new();
    let mut northward: Vec<(DVec3, usize)> = places.iter().copied().zip(0..).collect();
    northward.sort_by(|a, b| a.0.z.total_cmp(&b.0.z));
    for (a, from) in places.iter().enumerate() {
        let [first, end] = [from.z - longest, from.z + longest]
            .map(|z| northward.partition_point(|(at, _)| at.z < z));
        let others = northward[first..end].iter().map(|&(to, b)| (to.distance_squared(*from), b));
        let mut near: Vec<(f64, usize)> =
            others.filter(|&(d2, b)| b != a && d2 < longest * longest).collect();
        near.sort_unstable_by_key(|&(d2, b)| (d2.to_bits(), b));
        for (order, &(d2, b)) in near.iter().enumerate().take(NEAREST) {
            let is_between = |&(to_c, c): &(f64, usize)| {
                let onward = places[c].distance_squared(places[b]);
                onward < d2 && to_c + onward < crowding * d2
            };
            if !near[..order].iter().any(is_between) {
                pairs.push([a.max(b), a.min(b)]);
            }
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// The places of a path, with more between them wherever they are over `step` radians apart.
pub(crate) fn evenly(path: &[LatLon], step: f64) -> Vec<DVec3> {
    let stops: Vec<DVec3> = path.iter().map(|place| place.direction()).collect();
    let leg = |&[from, to]: &[DVec3; 2]| {
        let radians = length(&[from, to]);
        let ahead = to.reject_from_normalized(from).normalize_or(from.any_orthonormal_vector());
        let count = (radians / step).ceil().max(1.0) as u32;
        (0..count).map(move |index| {
            let (sin, cos) = libm::sincos(radians * f64::from(index) / f64::from(count));
            from * cos + ahead * sin
        })
    };
    stops.array_windows().flat_map(leg).chain(stops.last().copied()).collect()
}
