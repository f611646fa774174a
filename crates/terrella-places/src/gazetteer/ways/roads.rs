//! Roads join neighbouring towns by the cheapest way. A road that is there already costs half as much
//! to follow, so they merge into trunks.

use std::collections::{BTreeMap, HashMap};

use glam::DVec3;
use rayon::prelude::*;
use terrella_detail::PointSampler;
use terrella_planet::Planet;
use terrella_planet::base::math::smoothstep_range;
use terrella_planet::sphere::Field;
use terrella_planet::terrain::RADIUS_KM;

use super::alignment::{Alignment, Trace};
use super::crossings::Crossing;
use super::finder::{PathFinder, evenly, neighbours};
use super::{CoastCheck, TravelMedium};
use crate::gazetteer::NamedPlace;
use crate::gazetteer::cells::{length, rounded, whole};
use crate::gazetteer::place::rank_of;
use crate::world_state::KeptRoad;

/// Each class of road joins this share of the towns, if they are within so many nominal kilometres.
const CLASSES: [(f32, f32); 2] = [(0.09, 1300.0), (1.0, 420.0)];
/// The nominal kilometres across which each class stands out.
const CLASS_REACH_KM: [f32; 2] = [900.0, 200.0];
const FOLLOWING_SHARE: f32 = 0.5;
/// No road is built that costs more than this many times a straight one on good land.
const DEAREST: f32 = 5.5;
/// What a desert adds to the cost of a road, where it has less rain than the first of these and no
/// stream as great as the second.
const THIRST_COST: f32 = 5.0;
const DESERT_RAIN_MM: [f32; 2] = [280.0, 120.0];
const WATERING_M3S: f32 = 1.0;
const STRAIGHT_COSINE: f64 = 0.9999;
const MOST_STRAIGHT_STEPS: usize = 8;
const NARROW_VIEW_SAMPLES: f64 = 150.0;
/// A leg is fitted for a view that comes within so many of its samples.
const FITTED_MARGIN_SAMPLES: f64 = 2.5;

pub struct Road {
    pub is_sea_lane: bool,
    pub is_secret: bool,
    pub rank: u8,
    /// As it is seen from afar.
    pub points: Vec<DVec3>,
    pub length_km: f64,
    /// The world's cells that it runs through; none for a sea lane.
    pub(super) cells: Vec<usize>,
    /// The towns at its two ends.
    pub(in crate::gazetteer) ends: [Option<NamedPlace>; 2],
    pub(super) alignment: Alignment,
}

impl Road {
    pub(super) fn new(
        world: &Planet,
        element: TravelMedium,
        stops: Vec<DVec3>,
        ends: [Option<NamedPlace>; 2],
        reach_km: f32,
    ) -> Self {
        let points = rounded(&stops);
        Self {
            is_sea_lane: element != TravelMedium::Land,
            is_secret: false,
            rank: rank_of(reach_km),
            length_km: length(&points) * world.recipe.radius_km,
            points,
            cells: Vec::new(),
            alignment: Alignment::new(world, element, stops, ends.clone()),
            ends,
        }
    }

    /// The user's own, which stays exactly where they put it.
    pub(in crate::gazetteer) fn drawn(road: &KeptRoad, world: &Planet) -> Self {
        let points = evenly(&road.path, 0.5 * world.grid.spacing_radians());
        let mut cells: Vec<usize> = points.iter().map(|&at| world.grid.cell_at(at)).collect();
        cells.dedup();
        Self {
            is_sea_lane: false,
            is_secret: road.is_secret,
            rank: rank_of(CLASS_REACH_KM[0]),
            length_km: length(&points) * world.recipe.radius_km,
            cells,
            ends: [None, None],
            alignment: Alignment::fixed(world, points.clone()),
            points,
        }
    }

    pub fn is_trunk(&self) -> bool {
        self.rank <= rank_of(CLASS_REACH_KM[0])
    }

    /// The legs that come near a view, where their samples are coarser than `level` and `is_wanted`.
    fn trace(
        &self,
        point_sampler: &PointSampler,
        (centre, radians): (DVec3, f64),
        level: u8,
        is_wanted: impl Fn(u8, &[Crossing]) -> bool,
    ) -> Trace {
        let grid = &point_sampler.planet().grid;
        let mut trace = Trace::default();
        let is_fitted = |own: u8, points: &[DVec3], crossings: &[Crossing]| {
            let margin = FITTED_MARGIN_SAMPLES * grid.level_spacing_m(own) / grid.radius_m();
            let is_near = |at: &DVec3| at.distance(centre) < radians + margin;
            own < level && points.iter().any(is_near) && is_wanted(own, crossings)
        };
        self.alignment.trace(point_sampler, &is_fitted, &mut trace);
        trace
    }

    /// As it is seen close up, within so many radians of a place: from gate to gate, and fitted to the
    /// ground of `level` or a finer one.
    pub fn close(&self, point_sampler: &PointSampler, view: (DVec3, f64), level: u8) -> Vec<DVec3> {
        if self.alignment.is_fixed() {
            return self.points.clone();
        }
        rounded(&rounded(&straightened(self.trace(point_sampler, view, level, |_, _| true).points)))
    }

    pub(super) fn crossings(
        &self,
        point_sampler: &PointSampler,
        view: (DVec3, f64),
        level: u8,
    ) -> Vec<Crossing> {
        let grid = &point_sampler.planet().grid;
        // A finer line may cross where the coarser did not, which only a narrow view is searched for.
        let is_wanted = |own: u8, crossings: &[Crossing]| {
            let samples = view.1 * grid.radius_m() / grid.level_spacing_m(own);
            own == grid.level() || !crossings.is_empty() || samples < NARROW_VIEW_SAMPLES
        };
        self.trace(point_sampler, view, level, is_wanted).crossings
    }
}

/// Without the points that lie on a straight run, but for one beside each bend, which keeps it tight.
fn straightened(points: Vec<DVec3>) -> Vec<DVec3> {
    let is_bend = |index: usize| match points.get(index.wrapping_sub(1)..=index + 1) {
        Some(&[before, at, after]) => {
            (at - before).normalize_or_zero().dot((after - at).normalize_or_zero())
                < STRAIGHT_COSINE
        }
        _ => true,
    };
    let is_kept =
        |&index: &usize| index % MOST_STRAIGHT_STEPS == 0 || (index - 1..=index + 1).any(is_bend);
    (0..points.len()).filter(is_kept).map(|index| points[index]).collect()
}

/// What a unit of length costs in a cell, where good land costs 1. `None` is water.
pub(super) fn travel_cost(world: &Planet, from: usize, to: usize) -> Option<f32> {
    let water = &world.hydrology;
    let height_m = &world.terrain.elevation_m;
    let lake = water.lakes.at(to);
    (!water.network.is_sea(to) && lake.is_none_or(|lake| lake.is_regional())).then_some(())?;
    let is_valley =
        water.network.receiver(from) == Some(to) || water.network.receiver(to) == Some(from);
    let ridges = water.relief_m[to] / if is_valley { 1100.0 } else { 380.0 };
    let climb = (height_m[to] - height_m[from]).abs() / (0.012 * world.grid.spacing_m() as f32);
    let flow = |cell: usize| smoothstep_range([3.0, 10.0], water.discharge_m3s[cell].sqrt().sqrt());
    let bridge = if is_valley { 0.0 } else { 2.5 * flow(to) };
    let is_drowned = lake.is_some() || water.river_height_m[to] < 1.0;
    Some(1.0 + ridges + climb + bridge + 3.0 * f32::from(is_drowned))
}

/// `towns` has the greatest first.
pub(in crate::gazetteer) fn lay<'a>(
    point_sampler: &PointSampler,
    density: &Field<f32>,
    towns: &[&'a NamedPlace],
) -> Vec<Road> {
    let world = point_sampler.planet();
    let grid = &point_sampler.planet().grid;
    let mut shores = CoastCheck::new(point_sampler);
    let gate = |shores: &mut CoastCheck, town: &&'a NamedPlace| {
        let at = town.site.start(shores, town.near);
        Some((*town, (at, shores.access(at, TravelMedium::Land)?.cell)))
    };
    let gates = towns.par_iter().map_init(|| CoastCheck::new(point_sampler), gate).flatten();
    let (towns, (gates, cells)): (Vec<&NamedPlace>, (Vec<DVec3>, Vec<usize>)) = gates.unzip();
    let places: Vec<DVec3> = towns.iter().map(|town| town.near).collect();
    let scale = (world.recipe.radius_km as f32 / RADIUS_KM).sqrt().clamp(0.3, 1.0);
    // Each cell's links to the next, with their class.
    let mut links = BTreeMap::<usize, Vec<(usize, usize)>>::new();
    let mut finder = PathFinder::new(grid);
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
                let cost = travel_cost(world, from, to)? + f32::from(is_empty) + thirst(world, to);
                let is_built = has_road[from] && has_road[to] && is_linked(&links, from, to);
                Some(if is_built { FOLLOWING_SHARE * cost } else { cost })
            };
            let is_sound = |link: [usize; 2]| shores.is_sound(link, TravelMedium::Land);
            let way =
                finder.sound_way(pair.map(|town| cells[town]), [1.0, DEAREST], cost, is_sound);
            for &[from, to] in way.unwrap_or_default().array_windows() {
                if !is_linked(&links, from, to) {
                    links.entry(from).or_default().push((to, class));
                    links.entry(to).or_default().push((from, class));
                    (has_road[from], has_road[to]) = (true, true);
                }
            }
        }
    }
    let town_in: HashMap<usize, usize> = cells.into_iter().zip(0..).collect();
    let road = |(cells, class): (Vec<usize>, usize)| {
        let ends = [cells[0], cells[cells.len() - 1]].map(|cell| town_in.get(&cell).copied());
        let stop = |cell: &usize| match town_in.get(cell) {
            Some(&town) => gates[town],
            None => shores.waypoint(*cell, TravelMedium::Land),
        };
        let stops = cells.iter().map(stop).collect();
        let ends = ends.map(|end| Some(towns[end?].clone()));
        Road { cells, ..Road::new(world, TravelMedium::Land, stops, ends, CLASS_REACH_KM[class]) }
    };
    stretches(&links, |cell| town_in.contains_key(&cell)).map(road).collect()
}

fn thirst(world: &Planet, cell: usize) -> f32 {
    let water = &world.hydrology;
    let is_warm = world.climate.mean_temperature_c[cell] > 0.0;
    let is_dry = water.discharge_m3s[cell] < WATERING_M3S && water.lakes.at(cell).is_none();
    THIRST_COST
        * f32::from(is_warm && is_dry)
        * smoothstep_range(DESERT_RAIN_MM, world.climate.annual_rain_mm[cell])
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
