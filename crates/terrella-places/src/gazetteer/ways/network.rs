//! Roads join neighbouring towns by the cheapest way. A road that is there already costs half as much
//! to follow, so they merge into trunks.

use super::finder::{PathFinder, neighbours};
use super::roads::{CLASS_REACH_KM, Road, travel_cost};
use super::{CoastChart, CoastCheck, TravelMedium};
use crate::gazetteer::NamedPlace;
use crate::gazetteer::PlaceOrigin;
use crate::gazetteer::cells::whole;
use glam::DVec3;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};
use terrella_detail::PointSampler;
use terrella_planet::Planet;
use terrella_planet::base::math::smoothstep_range;
use terrella_planet::sphere::Field;
use terrella_planet::sphere::FlatShape;
use terrella_planet::terrain::RADIUS_KM;

/// Each class of road joins this share of the towns, if they are within so many nominal kilometres.
const CLASSES: [(f32, f32); 2] = [(0.09, 1300.0), (1.0, 420.0)];
const FOLLOWING_SHARE: f32 = 0.5;
/// No road is built that costs more than this many times a straight one on good land.
pub(super) const DEAREST: f32 = 5.5;
/// The same for the one road that each of the user's places gets, and the nearest towns that it tries.
const DEAREST_OWN: f32 = 30.0;
const LAST_RESORTS: usize = 3;
/// Two of the user's towns of this size are joined by a trunk.
const TRUNK_PEOPLE: u64 = 15_000;
const SECRET_CLASS: usize = 2;
/// How sparsely neighbours are joined; see [`neighbours`].
const CROWDING: f64 = 1.35;
/// What a desert adds to the cost of a road, where it has less rain than the first of these and no
/// stream as great as the second.
const THIRST_COST: f32 = 5.0;
const DESERT_RAIN_MM: [f32; 2] = [280.0, 120.0];
const WATERING_M3S: f32 = 1.0;
/// A place with a way out by land: the point where its road starts, and the cell that that leads to.
struct Gate<'a> {
    town: &'a NamedPlace,
    at: DVec3,
    cell: usize,
}

/// Each cell's links to the next, with their class.
type Links = BTreeMap<usize, Vec<(usize, usize)>>;

struct RoadBuilder<'a> {
    world: &'a Planet,
    density: &'a Field<f32>,
    shores: CoastCheck<'a>,
    finder: PathFinder,
    links: Links,
    has_road: Vec<bool>,
}

impl RoadBuilder<'_> {
    /// Returns whether there is a way that costs no more than `dearest` times a straight one.
    fn join(
        &mut self,
        ends: [usize; 2],
        class: usize,
        dearest: f32,
        avoided: &[FlatShape],
    ) -> bool {
        let Self { world, density, shores, finder, links, has_road } = self;
        let grid = &world.grid;
        let is_linked = |links: &Links, from: usize, to: usize| {
            links.get(&from).is_some_and(|onward| onward.iter().any(|&(next, _)| next == to))
        };
        let cost = |from: usize, to: usize| {
            (!avoided.iter().any(|area| area.holds(grid.direction(to)))).then_some(())?;
            let cost = cost_of_building(world, density, from, to)?;
            let is_built = has_road[from] && has_road[to] && is_linked(links, from, to);
            Some(if is_built { FOLLOWING_SHARE * cost } else { cost })
        };
        let is_sound = |link: [usize; 2]| shores.is_sound(link, TravelMedium::Land);
        let Some(way) = finder.sound_way(ends, [1.0, dearest], cost, is_sound) else {
            return false;
        };
        for &[from, to] in way.array_windows() {
            if !is_linked(links, from, to) {
                links.entry(from).or_default().push((to, class));
                links.entry(to).or_default().push((from, class));
                has_road[from] = true;
                has_road[to] = true;
            }
        }
        true
    }

    /// Joins each of the last gates, from `first` on, to its neighbours, and to some town whatever it costs.
    fn join_own(&mut self, gates: &[Gate], first: usize, class: usize, scale: f32) {
        let places: Vec<DVec3> = gates.iter().map(|gate| gate.town.near).collect();
        let pairs = if first < gates.len() {
            neighbours(&places, (CLASSES[1].1 / scale / RADIUS_KM).into(), CROWDING)
        } else {
            Vec::new()
        };
        let mut is_joined = vec![false; gates.len()];
        for pair in pairs.into_iter().filter(|&[later, _]| later >= first) {
            let is_wanted = pair.iter().all(|&index| gates[index].town.kind.is_settlement());
            let is_trunk = class != SECRET_CLASS
                && pair.iter().all(|&index| gates[index].town.population >= TRUNK_PEOPLE);
            let ends = pair.map(|index| gates[index].cell);
            if is_wanted
                && ends[0] != ends[1]
                && self.join(ends, if is_trunk { 0 } else { class }, DEAREST, &[])
            {
                pair.into_iter().for_each(|index| is_joined[index] = true);
            }
        }
        for index in (first..gates.len()).filter(|&index| !is_joined[index]) {
            let own = &gates[index];
            let mut others: Vec<&Gate> = gates
                .iter()
                .filter(|other| other.cell != own.cell && other.town.kind.is_settlement())
                .collect();
            others.retain(|other| {
                other.at.distance(own.at) < f64::from(CLASSES[0].1 / scale / RADIUS_KM)
            });
            others.sort_by(|a, b| a.at.distance(own.at).total_cmp(&b.at.distance(own.at)));
            if !self.has_road[own.cell] {
                others
                    .into_iter()
                    .take(LAST_RESORTS)
                    .any(|other| self.join([own.cell, other.cell], class, DEAREST_OWN, &[]));
            }
        }
    }
}

/// `towns` has the generated ones first, from the greatest, and the secret ones last. No road between
/// generated towns crosses the `avoided` areas.
pub(in crate::gazetteer) fn lay<'a>(
    point_sampler: &'a PointSampler,
    chart: &'a CoastChart,
    density: &'a Field<f32>,
    towns: &[&'a NamedPlace],
    avoided: &[FlatShape],
) -> Vec<Road> {
    let world = point_sampler.planet();
    let gate = |shores: &mut CoastCheck, &town: &&'a NamedPlace| {
        let at = if town.is_pinned { town.near } else { town.site.start(shores, town.near) };
        let access = shores.access(at, TravelMedium::Land).or_else(|| {
            let ashore = town.is_pinned.then(|| town.site.start(shores, town.near))?;
            shores.access(ashore, TravelMedium::Land)
        });
        Some(Gate {
            town,
            at,
            cell: access
                .map(|access| access.cell)
                .or(town.is_pinned.then(|| world.grid.cell_at(at)))?,
        })
    };
    let gates: Vec<Gate> = towns
        .par_iter()
        .map_init(|| CoastCheck::charted(point_sampler, chart), gate)
        .flatten()
        .collect();
    let public = gates.partition_point(|gate| !gate.town.is_secret);
    let generated = gates[..public].partition_point(|gate| gate.town.origin != PlaceOrigin::Marker);
    let places: Vec<DVec3> = gates[..generated].iter().map(|gate| gate.town.near).collect();
    let scale = road_scale(world);
    let mut builder = RoadBuilder {
        world,
        density,
        shores: CoastCheck::charted(point_sampler, chart),
        finder: PathFinder::new(&world.grid),
        links: Links::new(),
        has_road: vec![false; world.grid.cell_count()],
    };
    for class in 0..CLASSES.len() {
        for pair in joined_pairs(world, &places, class) {
            builder.join(pair.map(|town| gates[town].cell), class, DEAREST, avoided);
        }
    }
    builder.join_own(&gates[..public], generated, 1, scale);
    builder.join_own(&gates, public, SECRET_CLASS, scale);

    // A cell's roads meet at its first town. A secret one is never on the way between two others.
    let RoadBuilder { links, mut shores, .. } = builder;
    let is_hub = |gate: &Gate| {
        !gate.town.is_secret
            || links
                .get(&gate.cell)
                .is_none_or(|onward| onward.iter().all(|&(_, class)| class == SECRET_CLASS))
    };
    let mut hubs: HashMap<usize, &Gate> =
        gates[..generated].iter().map(|gate| (gate.cell, gate)).collect();
    gates[generated..]
        .iter()
        .filter(|gate| is_hub(gate))
        .for_each(|gate| _ = hubs.entry(gate.cell).or_insert(gate));
    let mut stop = |cell: &usize| {
        hubs.get(cell).map_or_else(|| shores.waypoint(*cell, TravelMedium::Land), |gate| gate.at)
    };
    let road = |cells: Vec<usize>, stops: Vec<DVec3>, ends: [Option<&Gate>; 2], class: usize| {
        let ends = ends.map(|end| Some(end?.town.clone()));
        Road {
            cells,
            is_secret: class == SECRET_CLASS,
            ..Road::new(world, TravelMedium::Land, stops, ends, CLASS_REACH_KM[class.min(1)])
        }
    };
    let mut roads = Vec::new();
    for (cells, class) in stretches(&links, |cell| hubs.contains_key(&cell)) {
        let ends = [cells[0], cells[cells.len() - 1]].map(|cell| hubs.get(&cell).copied());
        let stops = cells.iter().map(&mut stop).collect();
        roads.push(road(cells, stops, ends, class));
    }
    for (index, gate) in gates.iter().enumerate().skip(generated) {
        if hubs.get(&gate.cell).is_none_or(|hub| !std::ptr::eq(*hub, gate)) {
            let earlier = gates[..index].iter().filter(|other| other.cell == gate.cell);
            let nearest =
                earlier.min_by(|a, b| a.at.distance(gate.at).total_cmp(&b.at.distance(gate.at)));
            let stops = vec![gate.at, nearest.map_or_else(|| stop(&gate.cell), |other| other.at)];
            roads.push(road(
                vec![gate.cell],
                stops,
                [Some(gate), nearest],
                if gate.town.is_secret { SECRET_CLASS } else { 1 },
            ));
        }
    }
    roads
}

fn road_scale(world: &Planet) -> f32 {
    (world.recipe.radius_km as f32 / RADIUS_KM).sqrt().clamp(0.3, 1.0)
}

/// Those that a class of road is to join. `towns` has the greatest first.
pub(super) fn joined_pairs(world: &Planet, towns: &[DVec3], class: usize) -> Vec<[usize; 2]> {
    let (share, longest_km) = CLASSES[class];
    let some = &towns[..(share * towns.len() as f32).ceil() as usize];
    neighbours(some, (longest_km / road_scale(world) / RADIUS_KM).into(), CROWDING)
}

/// For a unit of length, where there is no road yet.
pub(super) fn cost_of_building(
    world: &Planet,
    density: &Field<f32>,
    from: usize,
    to: usize,
) -> Option<f32> {
    let is_empty = density[whole(&world.grid, to, density.grid())] < 0.05;
    Some(travel_cost(world, from, to)? + f32::from(is_empty) + thirst(world, to))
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
