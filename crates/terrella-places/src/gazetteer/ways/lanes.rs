//! Sea lanes between the great ports.

use crate::gazetteer::PlaceOrigin;
use crate::gazetteer::towns::LEAST_CITY;
use crate::world_state::PlaceKind;
use glam::DVec3;
use rayon::prelude::*;
use terrella_detail::PointSampler;
use terrella_planet::Planet;
use terrella_planet::terrain::RADIUS_KM;

use super::finder::{PathFinder, neighbours};
use super::shores::{Landfall, is_all_around};
use super::{CoastChart, CoastCheck, Road, TravelMedium};
use crate::gazetteer::NamedPlace;
use crate::gazetteer::cells::components;

/// The share of the ports that lanes join.
const GREAT_PORTS: f32 = 0.2;
pub(super) const LONGEST_KM: f32 = 3200.0;
/// No lane is longer than this many times the straight distance.
const DEAREST: f32 = 2.6;
const INSHORE_COST: f32 = 1.8;
const REACH_KM: f32 = 700.0;

/// `towns` has the greatest first.
pub(in crate::gazetteer) fn lay(
    point_sampler: &PointSampler,
    chart: &CoastChart,
    towns: &[&NamedPlace],
) -> Vec<Road> {
    let world = point_sampler.planet();
    let grid = &point_sampler.planet().grid;
    let is_sea = |cell: usize| world.hydrology.network.is_sea(cell);
    let water_of = bodies_of_water(world);
    let mut ports: Vec<&NamedPlace> = towns
        .iter()
        .copied()
        .filter(|town| town.seeks_shore() && town.origin != PlaceOrigin::Marker && !town.is_secret)
        .collect();
    ports.truncate(great_ports(ports.len()));
    let is_own_port = |town: &&NamedPlace| {
        let is_great = town.kind == PlaceKind::Port || town.population >= LEAST_CITY;
        (town.origin == PlaceOrigin::Marker || town.is_secret)
            && town.seeks_shore()
            && is_great
            && town.settled(point_sampler).is_as_named
    };
    ports.extend(towns.iter().copied().filter(is_own_port));
    let landfalls = ports.par_iter().map_init(
        || CoastCheck::charted(point_sampler, chart),
        |shores, port| Some((*port, shores.landfall(port.near)?)),
    );
    let ports: Vec<(&NamedPlace, Landfall)> = landfalls.flatten().collect();
    let places: Vec<DVec3> = ports.iter().map(|(port, _)| port.near).collect();

    let mut finder = PathFinder::new(grid);
    let mut shores = CoastCheck::charted(point_sampler, chart);
    let lane = |pair: [usize; 2]| {
        let [(from, start), (to, goal)] = pair.map(|index| &ports[index]);
        let ends = [start.offshore.cell, goal.offshore.cell];
        (water_of[ends[0]] == water_of[ends[1]]).then_some(())?;
        let cost = |_, to: usize| is_sea(to).then(|| sea_room_cost(world, to));
        let is_sound = |link: [usize; 2]| shores.is_sound(link, TravelMedium::Sea);
        let cells = finder.sound_way(ends, [1.1, DEAREST], cost, is_sound)?;
        let line: Vec<DVec3> =
            cells.iter().map(|&cell| shores.waypoint(cell, TravelMedium::Sea)).collect();
        let line = tightened(world, line);
        let stops =
            [&[start.ashore, start.offshore.at], &line[..], &[goal.offshore.at, goal.ashore]];
        let ends = [from, to].map(|port| Some(NamedPlace::clone(port)));
        Some(Road {
            is_secret: from.is_secret,
            ..Road::new(world, TravelMedium::Sea, stops.concat(), ends, REACH_KM)
        })
    };
    let public = ports.partition_point(|(port, _)| !port.is_secret);
    let pairs = |count: usize| {
        neighbours(&places[..count], (LONGEST_KM / RADIUS_KM).into(), 1.0).into_iter()
    };
    pairs(public)
        .chain(pairs(places.len()).filter(|&[later, _]| later >= public))
        .filter_map(lane)
        .collect()
}

/// How many of so many ports have lanes.
pub(super) fn great_ports(count: usize) -> usize {
    (GREAT_PORTS * count as f32).ceil() as usize + 1
}

/// A number for each cell, which is 0 on land.
pub(super) fn bodies_of_water(world: &Planet) -> Vec<u32> {
    let mut water_of = vec![0; world.grid.cell_count()];
    for (cells, number) in
        components(&world.grid, |cell| world.hydrology.network.is_sea(cell).then_some(()))
            .iter()
            .zip(1u32..)
    {
        cells.iter().for_each(|&cell| water_of[cell as usize] = number);
    }
    water_of
}

/// A factor that keeps a ship off the coast.
pub(super) fn sea_room_cost(world: &Planet, cell: usize) -> f32 {
    let is_offing = world.grid.around(cell).iter().all(|&of| world.hydrology.network.is_sea(of));
    if is_offing { 1.0 } else { INSHORE_COST }
}

/// Pulls a way over the grid taut, wherever that keeps it in clear water.
pub(super) fn tightened(world: &Planet, mut line: Vec<DVec3>) -> Vec<DVec3> {
    let grid = &world.grid;
    let network = &world.hydrology.network;
    let is_clear = |at: DVec3| is_all_around(grid, grid.cell_at(at), |cell| network.is_sea(cell));
    for reach in [16, 8, 8, 4, 4, 2, 2, 1, 1, 1] {
        for index in 1..line.len().saturating_sub(1) {
            let reach = reach.min(index).min(line.len() - 1 - index);
            let taut = (line[index - reach] + line[index + reach] + line[index]).normalize();
            // A point that jumped farther from its neighbours could put an island between them.
            let is_beside =
                |other: usize| line[other].distance(taut) < 2.5 * grid.spacing_radians();
            if is_beside(index - 1) && is_beside(index + 1) && is_clear(taut) {
                line[index] = taut;
            }
        }
    }
    // Nearer a coast its corners are only eased, and its fitting keeps it afloat.
    let is_afloat = |cell: usize| network.is_sea(cell);
    for index in (0..2).flat_map(|_| 1..line.len().saturating_sub(1)).collect::<Vec<_>>() {
        let eased = (line[index - 1] + 2.0 * line[index] + line[index + 1]).normalize();
        if grid.around(grid.cell_at(eased)).into_iter().all(is_afloat) {
            line[index] = eased;
        }
    }
    line
}
