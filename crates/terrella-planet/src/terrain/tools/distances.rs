//! Fronts that spread over a grid: territories, arrival times and distances.

use glam::Vec3;

use super::geometry::{RADIUS_KM, chord_km};
use crate::algorithms::{Connectivity, Neighbours, ShortestPaths, dijkstra};
use crate::sphere::{Field, Grid};

pub fn places(grid: &Grid) -> Field<Vec3> {
    Field::from_fn(grid, |cell| grid.direction(cell).as_vec3())
}

/// Tags each node with the nearest of some sites, and costs it the kilometres to that. A site is a
/// place, with the node that it lies in. Where none is found, it is a diameter away.
pub fn nearest_sites(
    grid: &impl Neighbours,
    connectivity: Connectivity,
    places: &[Vec3],
    sites: &[(usize, Vec3)],
) -> ShortestPaths {
    let km = |site: usize, node: usize| chord_km(sites[site].1, places[node]);
    let sources = sites.iter().enumerate().map(|(site, &(node, _))| (node, km(site, node)));
    dijkstra(grid, connectivity, sources, 2.0 * RADIUS_KM, |site, _, _, to| km(site, to))
}

/// Where values cross 0: each positive node, its neighbour that is not, and the share of the way there.
pub fn zero_crossings<'a>(
    grid: &'a impl Neighbours,
    values: &'a [f32],
) -> impl Iterator<Item = (usize, usize, f32)> + 'a {
    (0..values.len()).filter(|&node| values[node] > 0.0).flat_map(move |node| {
        let sides = grid.touching(node, Connectivity::Sides).filter(|&side| values[side] <= 0.0);
        sides.map(move |side| {
            (node, side, (values[node] / (values[node] - values[side])).clamp(0.1, 0.9))
        })
    })
}

/// For each cell, the source that reached it first and when.
pub struct Arrival {
    pub source: Field<u32>,
    pub time: Field<f32>,
}

impl Arrival {
    fn of(grid: &Grid, paths: ShortestPaths) -> Self {
        Self {
            source: Field::from_fn(grid, |cell| paths.tags[cell]),
            time: Field::from_fn(grid, |cell| paths.costs[cell]),
        }
    }
}

/// [`dijkstra`] over the whole sphere.
pub fn arrival_times(
    grid: &Grid,
    sources: impl Iterator<Item = (usize, f32)>,
    arrive: impl Fn(usize, f32, usize, usize) -> f32,
) -> Arrival {
    Arrival::of(grid, dijkstra(grid, Connectivity::SidesAndCorners, sources, f32::MAX, arrive))
}

/// [`nearest_sites`] over the whole sphere.
pub fn nearest(grid: &Grid, sites: &[Vec3]) -> Arrival {
    let sites: Vec<_> = sites.iter().map(|&site| (grid.cell_at(site.as_dvec3()), site)).collect();
    Arrival::of(grid, nearest_sites(grid, Connectivity::SidesAndCorners, &places(grid), &sites))
}

/// Kilometres to the line where a field crosses 0, positive where the field is.
pub fn signed_distance_km(field: &Field<f32>) -> Field<f32> {
    let grid = field.grid();
    let crossings = zero_crossings(grid, field).map(|(cell, side, share)| {
        grid.direction(cell).lerp(grid.direction(side), share.into()).normalize().as_vec3()
    });
    let km = nearest(grid, &crossings.collect::<Vec<_>>()).time;
    Field::from_fn(grid, |cell| if field[cell] > 0.0 { km[cell] } else { -km[cell] })
}
