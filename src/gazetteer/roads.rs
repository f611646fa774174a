//! Roads join neighbouring towns by the cheapest way. A road that is there already costs half as much
//! to follow, so they merge into trunks.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use glam::DVec3;

use super::Place;
use super::cells::{length, rounded, whole};
use super::place::rank_of;
use super::ways::{Finder, evenly, neighbours};
use crate::base::math::across;
use crate::detail::{Sampler, Spotter};
use crate::sphere::Field;
use crate::terrain::RADIUS_KM;
use crate::world::KeptRoad;
use crate::{LatLon, Water, World};

/// Each class of road joins this share of the towns, if they are within so many nominal kilometres.
const CLASSES: [(f32, f32); 2] = [(0.09, 1300.0), (1.0, 420.0)];
/// The nominal kilometres across which each class stands out.
const CLASS_REACH_KM: [f32; 2] = [900.0, 200.0];
const FOLLOWING_SHARE: f32 = 0.5;
/// No road is built that costs more than this many times a straight one on good land.
const DEAREST: f32 = 5.5;
/// Seen close, a road may leave its line by this many samples of the regional maps.
const CORRIDOR: i32 = 7;
/// A gradient that doubles the cost of a stretch.
const STEEP: f32 = 0.035;

pub(crate) struct Road {
    pub is_sea_lane: bool,
    pub is_secret: bool,
    pub rank: u8,
    pub points: Vec<DVec3>,
    pub length_km: f64,
    /// The world's cells that it runs through; none for a sea lane.
    pub(super) cells: Vec<usize>,
    /// The towns at its two ends.
    pub(super) ends: [Option<Place>; 2],
    close: OnceLock<Arc<[DVec3]>>,
}

impl Road {
    pub(super) fn new(points: Vec<DVec3>, reach_km: f32, world: &World) -> Self {
        let length_km = length(&points) * world.recipe.radius_km;
        let (cells, ends, close) = Default::default();
        Self {
            is_sea_lane: false,
            is_secret: false,
            rank: rank_of(reach_km),
            points,
            length_km,
            cells,
            ends,
            close,
        }
    }

    /// The user's own, which stays exactly where they put it.
    pub(super) fn drawn(road: &KeptRoad, world: &World) -> Self {
        let points = evenly(&road.path, 0.5 * world.grid.spacing_radians());
        let mut cells: Vec<usize> = points.iter().map(|&at| world.grid.cell_at(at)).collect();
        cells.dedup();
        let close = OnceLock::from(Arc::from(&points[..]));
        Self {
            cells,
            close,
            is_secret: road.is_secret,
            ..Self::new(points, CLASS_REACH_KM[0], world)
        }
    }

    /// As it is seen close up: from gate to gate, and round the hills and lakes of the regional maps.
    pub fn close(&self, regional: &Sampler, spotter: &Spotter) -> Arc<[DVec3]> {
        if let Some(close) = self.close.get() {
            return close.clone();
        }
        let (mut line, last) = (self.points.clone(), self.points.len() - 1);
        for (town, end) in self.ends.iter().zip([0, last]) {
            line[end] = town.as_ref().map_or(line[end], |town| town.settled(spotter).at);
        }
        let line = if self.is_sea_lane { line } else { graded(&line, regional, spotter.world()) };
        self.close.get_or_init(|| line.into()).clone()
    }
}

/// What a unit of length costs in a cell, where good land costs 1. `None` is water.
pub(super) fn going(world: &World, from: usize, to: usize) -> Option<f32> {
    let (water, height_m) = (&world.hydrology, &world.terrain.elevation_m);
    let lake = water.lakes.at(to);
    (!water.network.is_sea(to) && lake.is_none_or(|lake| lake.is_regional())).then_some(())?;
    let is_valley =
        water.network.receiver(from) == Some(to) || water.network.receiver(to) == Some(from);
    let ridges = water.relief_m[to] / if is_valley { 1100.0 } else { 380.0 };
    let climb = (height_m[to] - height_m[from]).abs() / (0.012 * world.grid.spacing_m() as f32);
    let flow = |cell: usize| across([3.0, 10.0], water.discharge_m3s[cell].sqrt().sqrt());
    let bridge = if is_valley { 0.0 } else { 2.5 * flow(to) };
    let is_drowned = lake.is_some() || water.river_height_m[to] < 1.0;
    Some(1.0 + ridges + climb + bridge + 3.0 * f32::from(is_drowned))
}

/// `towns` has the greatest first.
pub(super) fn lay(world: &World, density: &Field<f32>, towns: &[&Place]) -> Vec<Road> {
    let grid = &world.grid;
    let cells: Vec<usize> = towns.iter().map(|town| grid.cell_at(town.near)).collect();
    let places: Vec<DVec3> = towns.iter().map(|town| town.near).collect();
    let scale = (world.recipe.radius_km as f32 / RADIUS_KM).sqrt().clamp(0.3, 1.0);
    // Each cell's links to the next, with their class.
    let (mut links, mut finder) =
        (BTreeMap::<usize, Vec<(usize, usize)>>::new(), Finder::new(grid));
    let mut has_road = vec![false; grid.cell_count()];
    for (class, (share, longest_km)) in CLASSES.into_iter().enumerate() {
        let some = &places[..(share * places.len() as f32).ceil() as usize];
        for pair in neighbours(some, (longest_km / scale / RADIUS_KM).into(), 1.35) {
            let is_linked = |links: &BTreeMap<usize, Vec<(usize, usize)>>,
                             from: usize,
                             to: usize| {
                links.get(&from).is_some_and(|onward| onward.iter().any(|&(next, _)| next == to))
            };
            let cost = |from: usize, to: usize| {
                let is_empty = density[whole(grid, to, density.grid())] < 0.05;
                let cost = going(world, from, to)? + f32::from(is_empty);
                let is_built = has_road[from] && has_road[to] && is_linked(&links, from, to);
                Some(if is_built { FOLLOWING_SHARE * cost } else { cost })
            };
            let way = finder.way(pair.map(|town| cells[town]), [1.0, DEAREST], cost);
            for &[from, to] in way.unwrap_or_default().array_windows() {
                if !is_linked(&links, from, to) {
                    links.entry(from).or_default().push((to, class));
                    links.entry(to).or_default().push((from, class));
                    (has_road[from], has_road[to]) = (true, true);
                }
            }
        }
    }
    let town_in: HashMap<usize, &Place> = cells.into_iter().zip(towns.iter().copied()).collect();
    stretches(&links, |cell| town_in.contains_key(&cell))
        .map(|(cells, class)| {
            let ends =
                [cells[0], cells[cells.len() - 1]].map(|cell| town_in.get(&cell).copied().cloned());
            let stop = |cell: &usize| {
                town_in.get(cell).map_or_else(|| waypoint(world, *cell), |town| town.near)
            };
            let points = rounded(&cells.iter().map(stop).collect::<Vec<_>>());
            Road { cells, ends, ..Road::new(points, CLASS_REACH_KM[class], world) }
        })
        .collect()
}

/// Toward the valley's floor, and back from the shore.
pub(super) fn waypoint(world: &World, cell: usize) -> DVec3 {
    let (grid, water) = (&world.grid, &world.hydrology);
    let centre = grid.direction(cell);
    let is_wet = |&next: &usize| water.network.is_sea(next) || water.lakes.at(next).is_some();
    let ashore: DVec3 =
        grid.neighbours(cell).filter(is_wet).map(|wet| centre - grid.direction(wet)).sum();
    let cell_radians = grid.spacing_radians();
    match ashore.try_normalize() {
        Some(inland) => (centre + inland * (0.45 * cell_radians)).normalize(),
        None => centre.lerp(water.junctions.place(cell), 0.55).normalize(),
    }
}

/// The runs of cells from one town or fork to the next, each with its class.
fn stretches(
    links: &BTreeMap<usize, Vec<(usize, usize)>>,
    is_town: impl Fn(usize) -> bool + Copy,
) -> impl Iterator<Item = (Vec<usize>, usize)> {
    let is_stop = move |cell: usize| is_town(cell) || links[&cell].len() != 2;
    let stops = links.iter().filter(move |(cell, _)| is_stop(**cell));
    let starts = stops.flat_map(|(&cell, onward)| onward.iter().map(move |&link| (cell, link)));
    starts.filter_map(move |(first, (second, class))| {
        let mut cells = vec![first, second];
        while let [.., before, at] = cells[..]
            && !is_stop(at)
        {
            cells.push(links[&at].iter().find(|&&(next, _)| next != before)?.0);
        }
        // Each is found from both ends.
        ((first, second) < (cells[cells.len() - 1], cells[cells.len() - 2]))
            .then_some((cells, class))
    })
}

/// The gentlest dry way within a corridor around a line, by Viterbi's method.
fn graded(line: &[DVec3], regional: &Sampler, world: &World) -> Vec<DVec3> {
    const LANES: usize = 2 * CORRIDOR as usize + 1;
    let spacing_m = world.grid.level_spacing_m(world.level_of(crate::Detail::Regional));
    let step = spacing_m / world.grid.radius_m();
    let path: Vec<LatLon> = rounded(line).into_iter().map(LatLon::of).collect();
    let middle = evenly(&path, 1.5 * step);
    let across_it = |index: usize| {
        let ahead = middle[(index + 4).min(middle.len() - 1)] - middle[index.saturating_sub(4)];
        let (at, side) = (middle[index], middle[index].cross(ahead).normalize_or_zero());
        (-CORRIDOR..=CORRIDOR)
            .map(move |lane| (at + side * (0.8 * step * f64::from(lane))).normalize())
    };
    let places: Vec<DVec3> = (0..middle.len()).flat_map(across_it).collect();
    let grounds: Vec<_> = places.iter().map(|&at| regional.ground(at)).collect();
    let (mut spent, mut came_from) = (vec![f32::INFINITY; places.len()], vec![0; places.len()]);
    spent[LANES / 2] = 0.0;
    for to in LANES..places.len() {
        let wetness = match grounds[to].water {
            Water::Dry => grounds[to].cover.wetland(),
            Water::River => 0.6,
            _ => 30.0,
        };
        let (row, lane) = (to / LANES - 1, to % LANES);
        for from in (lane.saturating_sub(2)..(lane + 3).min(LANES)).map(|lane| row * LANES + lane) {
            let metres =
                (places[from].distance(places[to]) * world.grid.radius_m()).max(1.0) as f32;
            let gradient = (grounds[to].surface_m - grounds[from].surface_m) / metres / STEEP;
            let offered = spent[from] + metres * (1.0 + gradient * gradient + wetness);
            if offered < spent[to] {
                (spent[to], came_from[to]) = (offered, from);
            }
        }
    }
    let back = |&at: &usize| (at >= LANES).then(|| came_from[at]);
    let way = std::iter::successors(Some(places.len() - 1 - LANES / 2), back);
    let mut way: Vec<DVec3> = way.map(|index| places[index]).collect();
    way.reverse();
    rounded(&rounded(&way))
}
