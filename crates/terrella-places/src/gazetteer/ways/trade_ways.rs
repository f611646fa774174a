//! Which towns are joined, and how far apart they are. It makes the choices that the roads and the sea
//! lanes make, but on the world's cells alone, which is many times quicker than laying them.

use glam::DVec3;
use terrella_planet::terrain::RADIUS_KM;

use super::finder::{PathFinder, neighbours};
use super::{lanes, network};
use crate::gazetteer::cells::length;
use crate::gazetteer::{Gazetteer, NamedPlace};

/// A ship sails this much farther than the straight line.
const SEA_DETOUR: f64 = 1.25;

pub(crate) struct TradeWay {
    pub towns: [usize; 2],
    pub is_by_sea: bool,
    pub radians: f64,
}

impl Gazetteer {
    /// `towns` has the greatest first.
    pub(crate) fn trade_ways(&self, towns: &[&NamedPlace]) -> Vec<TradeWay> {
        let (world, grid) = (&self.world, &self.world.grid);
        let places: Vec<DVec3> = towns.iter().map(|town| town.near).collect();
        let by_land = || {
            let mut finder = PathFinder::new(grid);
            let road = |towns: [usize; 2]| {
                let cost = |from: usize, to: usize| {
                    network::cost_of_building(world, &self.survey.density, from, to)
                };
                let cells = finder.sound_way(
                    towns.map(|town| grid.cell_at(places[town])),
                    [1.5, network::DEAREST],
                    cost,
                    |_| true,
                )?;
                Some(TradeWay {
                    towns,
                    is_by_sea: false,
                    radians: length(
                        &cells.into_iter().map(|cell| grid.direction(cell)).collect::<Vec<_>>(),
                    ),
                })
            };
            network::joined_pairs(world, &places, 1)
                .into_iter()
                .filter_map(road)
                .collect::<Vec<_>>()
        };
        let by_sea = || {
            let water_of = lanes::bodies_of_water(world);
            let water = |town: usize| {
                grid.neighbours(grid.cell_at(places[town])).map(|cell| water_of[cell]).max()
            };
            let mut ports: Vec<usize> =
                (0..towns.len()).filter(|&town| towns[town].seeks_shore()).collect();
            ports.truncate(lanes::great_ports(ports.len()));
            let pairs = neighbours(
                &ports.iter().map(|&town| places[town]).collect::<Vec<_>>(),
                (lanes::LONGEST_KM / RADIUS_KM).into(),
                1.0,
            );
            let pairs = pairs.into_iter().map(|pair| pair.map(|port| ports[port]));
            // A lane needs open water between its ports.
            let is_at_sea =
                |[a, b]: [usize; 2]| {
                    (1..8)
                        .filter(|&step| {
                            world.hydrology.network.is_sea(grid.cell_at(
                                places[a].lerp(places[b], f64::from(step) / 8.0).normalize(),
                            ))
                        })
                        .count()
                        > 3
                };
            let lanes = pairs.filter(|&[a, b]| water(a) == water(b) && is_at_sea([a, b]));
            lanes
                .map(|[a, b]| TradeWay {
                    towns: [a, b],
                    is_by_sea: true,
                    radians: SEA_DETOUR * places[a].distance(places[b]),
                })
                .collect::<Vec<_>>()
        };
        let (mut ways, lanes) = rayon::join(by_land, by_sea);
        ways.extend(lanes);
        ways
    }
}
