//! Sea lanes between the great ports.

use glam::DVec3;

use super::cells::{components, parts, rounded};
use super::ways::{Finder, neighbours};
use super::{Place, Road};
use crate::World;
use crate::sphere::{Field, Grid};
use crate::terrain::RADIUS_KM;

const MOST_CELLS: i32 = 256;
/// The share of the ports that lanes join.
const GREAT_PORTS: f32 = 0.2;
const LONGEST_KM: f32 = 3200.0;
/// No lane is longer than this many times the straight distance.
const DEAREST: f32 = 2.6;
const INSHORE_COST: f32 = 1.8;
const REACH_KM: f32 = 700.0;

/// `towns` has the greatest first.
pub(super) fn lay(world: &World, towns: &[&Place]) -> Vec<Road> {
    let fine = &world.grid;
    let grid = Grid::new(fine.edge_cells().min(MOST_CELLS) as u32, fine.radius_m());
    let is_open = Field::from_fn(&grid, |cell| {
        parts(&grid, cell, fine).all(|part| world.terrain.elevation_m[part] < 0.0)
    });
    let is_offing = Field::from_fn(&grid, |cell| {
        is_open[cell] && grid.around(cell).iter().all(|&c| is_open[c])
    });
    let mut water_of = vec![0; grid.cell_count()];
    for (cells, number) in components(&grid, |cell| is_open[cell].then_some(())).iter().zip(1u32..)
    {
        cells.iter().for_each(|&cell| water_of[cell as usize] = number);
    }
    let roadstead = |port: &&Place| {
        let open = grid.neighbours(grid.cell_at(port.near)).filter(|&cell| is_open[cell]);
        let away = |cell: &usize| grid.direction(*cell).distance(port.near);
        Some((Place::clone(port), open.min_by(|a, b| away(a).total_cmp(&away(b)))?))
    };
    let mut ports: Vec<(Place, usize)> =
        towns.iter().filter(|town| town.is_port()).filter_map(roadstead).collect();
    ports.truncate((GREAT_PORTS * ports.len() as f32).ceil() as usize + 1);
    let places: Vec<DVec3> = ports.iter().map(|(port, _)| port.near).collect();

    let mut finder = Finder::new(&grid);
    let lane = |pair: [usize; 2]| {
        let [(from, start), (to, goal)] = pair.map(|index| ports[index].clone());
        (water_of[start] == water_of[goal]).then_some(())?;
        let cost =
            |_, to: usize| is_open[to].then_some(if is_offing[to] { 1.0 } else { INSHORE_COST });
        let cells = finder.way([start, goal], [1.1, DEAREST], cost)?;
        let mut line: Vec<DVec3> = cells.iter().map(|&cell| grid.direction(cell)).collect();
        tighten(&mut line, |at| is_offing.nearest(at));
        let points = rounded(&[&[from.near], &line[..], &[to.near]].concat());
        let mut lane = Road::new(points, REACH_KM, world);
        (lane.is_sea_lane, lane.ends) = (true, [Some(from), Some(to)]);
        Some(lane)
    };
    neighbours(&places, (LONGEST_KM / RADIUS_KM).into(), 1.0).into_iter().filter_map(lane).collect()
}

/// Pulls a way over the grid taut, wherever that keeps it in clear water.
pub(super) fn tighten(line: &mut [DVec3], is_clear: impl Fn(DVec3) -> bool) {
    for reach in [8, 4, 4, 2, 2, 1, 1, 1] {
        for index in 1..line.len().saturating_sub(1) {
            let reach = reach.min(index).min(line.len() - 1 - index);
            let taut = (line[index - reach] + line[index + reach] + line[index]).normalize();
            if is_clear(taut) {
                line[index] = taut;
            }
        }
    }
}
