//! Finding the cheapest way over a grid, and deciding which places to join.

use std::collections::HashSet;

use glam::DVec3;

use crate::LatLon;
use crate::gazetteer::cells::length;
use crate::sphere::Grid;
use crate::terrain::Queue;

const UNREACHED: f32 = f32::INFINITY;
/// A place looks for its neighbours among this many of the nearest.
const NEAREST: usize = 7;
const MOST_DETOURS: usize = 40;

/// A* on one grid, many times over.
pub(super) struct Finder {
    grid: Grid,
    spent: Vec<f32>,
    came_from: Vec<u32>,
    is_done: Vec<bool>,
    touched: Vec<u32>,
    /// Links that have been found unsound, with the lesser cell first.
    barred: HashSet<[usize; 2]>,
}

impl Finder {
    pub fn new(grid: &Grid) -> Self {
        let count = grid.cell_count();
        let (spent, came_from, is_done) =
            (vec![UNREACHED; count], vec![0; count], vec![false; count]);
        Self {
            grid: grid.clone(),
            spent,
            came_from,
            is_done,
            touched: Vec::new(),
            barred: HashSet::new(),
        }
    }

    pub fn bar(&mut self, [from, to]: [usize; 2]) {
        self.barred.insert([from.min(to), from.max(to)]);
    }

    /// Like [`Self::way`], by links that pass a test too costly to try on all: it is tried on those
    /// of the best way, until one has none that fail.
    pub fn sound_way(
        &mut self,
        ends: [usize; 2],
        bounds: [f32; 2],
        cost: impl Fn(usize, usize) -> Option<f32>,
        mut is_sound: impl FnMut([usize; 2]) -> bool,
    ) -> Option<Vec<usize>> {
        for _ in 0..MOST_DETOURS {
            let (way, barred) = (self.way(ends, bounds, &cost)?, self.barred.len());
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
    fn way(
        &mut self,
        [start, goal]: [usize; 2],
        [usual, limit]: [f32; 2],
        cost: impl Fn(usize, usize) -> Option<f32>,
    ) -> Option<Vec<usize>> {
        for cell in self.touched.drain(..) {
            (self.spent[cell as usize], self.is_done[cell as usize]) = (UNREACHED, false);
        }
        let (grid, end, mut queue) = (&self.grid, self.grid.direction(goal), Queue::default());
        let cell_radians = (grid.spacing_radians()) as f32;
        let most = limit * (grid.direction(start).distance(end) as f32 + 3.0 * cell_radians);
        self.spent[start] = 0.0;
        self.touched.push(start as u32);
        queue.push(0.0, start);
        while let Some(cell) = queue.pop() {
            if cell == goal {
                let back = |&at: &usize| (at != start).then(|| self.came_from[at] as usize);
                let mut way: Vec<usize> = std::iter::successors(Some(goal), back).collect();
                way.reverse();
                return Some(way);
            } else if std::mem::replace(&mut self.is_done[cell], true) {
                continue;
            }
            let here = grid.direction(cell);
            for next in grid.around(cell).into_iter().filter(|&next| !self.is_done[next]) {
                let Some(cost) = cost(cell, next) else { continue };
                let there = grid.direction(next);
                let spent = self.spent[cell] + cost * here.distance(there) as f32;
                let foreseen = spent + usual * there.distance(end) as f32;
                let is_barred = || self.barred.contains(&[cell.min(next), cell.max(next)]);
                if spent < self.spent[next] && foreseen < most && !is_barred() {
                    (self.spent[next], self.came_from[next]) = (spent, cell as u32);
                    self.touched.push(next as u32);
                    queue.push(foreseen, next);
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
    for (a, from) in places.iter().enumerate() {
        let others = places.iter().map(|to| to.distance_squared(*from)).zip(0..);
        let mut near: Vec<(f64, usize)> =
            others.filter(|&(d2, b)| b != a && d2 < longest * longest).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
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
pub(in crate::gazetteer) fn evenly(path: &[LatLon], step: f64) -> Vec<DVec3> {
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
