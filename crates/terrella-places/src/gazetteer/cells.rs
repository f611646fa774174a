//! Distances and connections among a grid's cells.

use std::collections::VecDeque;

use glam::{DVec3, Vec3};
use terrella_detail::{Ground, PointSampler};
use terrella_planet::algorithms::Connectivity;
use terrella_planet::sphere::{Field, Grid};
use terrella_planet::terrain::{RADIUS_KM, cell_km};
use terrella_planet::{LatLon, algorithms};

/// Nominal kilometres from the nearest source, for the cells that can be reached through open ones
/// within a limit. The rest are infinitely far. Each cell passes on its nearest source, as in
/// Danielsson's transform, so distances show no trace of the grid. It needs no heap, unlike
/// `nearest_sites`, and the shapes of saved worlds' places follow from its very values.
pub(super) fn distances_km(
    places: &Field<Vec3>,
    is_source: impl Fn(usize) -> bool + Sync,
    is_open: impl Fn(usize) -> bool,
    limit_km: f32,
) -> Field<f32> {
    let grid = places.grid();
    let limit = (limit_km / RADIUS_KM).powi(2);
    let mut chord2 = Field::from_fn(grid, |c| if is_source(c) { 0.0 } else { f32::INFINITY });
    let sources = (0..grid.cell_count()).filter(|&cell| chord2[cell] == 0.0);
    let mut queue: VecDeque<(u32, u32)> = sources
        .filter(|&cell| grid.around(cell)[..4].iter().any(|&side| chord2[side] > 0.0))
        .map(|cell| (cell as u32, cell as u32))
        .collect();
    while let Some((cell, source)) = queue.pop_front() {
        let from = places[source as usize];
        if places[cell as usize].distance_squared(from) > chord2[cell as usize] {
            continue;
        }
        for &next in &grid.around(cell as usize)[..4] {
            let offered = places[next].distance_squared(from);
            if offered < 0.98 * chord2[next] && offered < limit && is_open(next) {
                chord2[next] = offered;
                queue.push_back((next as u32, source));
            }
        }
    }
    chord2.iter_mut().for_each(|value| *value = value.sqrt() * RADIUS_KM);
    chord2
}

/// How far each cell lies inside an area, in nominal kilometres.
pub(super) fn depths_km(places: &Field<Vec3>, is_inside: &[bool]) -> Field<f32> {
    let mut km = distances_km(places, |cell| !is_inside[cell], |_| true, f32::INFINITY);
    let half_cell_km = 0.5 * cell_km(places.grid());
    km.iter_mut().for_each(|km| *km = (*km - half_cell_km).clamp(0.0, 2.0 * RADIUS_KM));
    km
}

/// The groups of touching cells that share a label. `None` is in no group.
pub(super) fn components<T: PartialEq>(
    grid: &Grid,
    label: impl Fn(usize) -> Option<T>,
) -> Vec<Vec<u32>> {
    algorithms::components(grid, Connectivity::SidesAndCorners, label)
}

/// In nominal square kilometres.
pub(super) fn extent_km2(grid: &Grid, cells: &[u32]) -> f32 {
    let scale = f64::from(RADIUS_KM) / grid.radius_m();
    (cells.iter().map(|&cell| grid.area_m2(cell as usize)).sum::<f64>() * scale * scale) as f32
}

/// The cells whose centres are within a chord of a place, and the one that holds it.
pub fn disc(grid: &Grid, centre: DVec3, chord: f64) -> Vec<usize> {
    let first = grid.cell_at(centre);
    let mut cells = vec![first];
    let mut done = 0;
    let mut seen = std::collections::HashSet::from([first]);
    while let Some(&cell) = cells.get(done) {
        let is_near = |&next: &usize| grid.direction(next).distance_squared(centre) < chord * chord;
        cells.extend(grid.around(cell).into_iter().filter(is_near).filter(|&c| seen.insert(c)));
        done += 1;
    }
    cells
}

/// The cells of a finer grid that make up one of a coarser.
pub(super) fn parts(coarse: &Grid, cell: usize, fine: &Grid) -> impl Iterator<Item = usize> {
    let side = fine.edge_cells() / coarse.edge_cells();
    let (face, x, y) = coarse.position(cell);
    (0..side * side).map(move |i| fine.cell(face, x * side + i % side, y * side + i / side))
}

/// The cell of a coarser grid that holds one of a finer.
pub(super) fn whole(fine: &Grid, cell: usize, coarse: &Grid) -> usize {
    let shift = fine.level() - coarse.level();
    let (face, x, y) = fine.position(cell);
    coarse.cell(face, x >> shift, y >> shift)
}

/// Chaikin's cutting of corners, which keeps the ends.
pub(super) fn rounded(line: &[DVec3]) -> Vec<DVec3> {
    let cuts = line.array_windows().flat_map(|&[a, b]| [a.lerp(b, 0.25), a.lerp(b, 0.75)]);
    let ends = [line.first(), line.last()].map(|end| end.copied().into_iter());
    let [first, last] = ends;
    first.chain(cuts.map(DVec3::normalize_or_zero)).chain(last).collect()
}

/// In radians.
pub(super) fn length(line: &[DVec3]) -> f64 {
    line.array_windows().map(|[a, b]| 2.0 * libm::asin((0.5 * a.distance(*b)).min(1.0))).sum()
}

/// A square of samples around a place, row by row.
pub(super) fn lattice(
    point_sampler: &PointSampler,
    centre: DVec3,
    level: u8,
    reach: i32,
) -> Vec<(DVec3, Ground)> {
    let grid = &point_sampler.planet().grid;
    let step = grid.level_spacing_m(level) / grid.radius_m();
    let (east, north) = LatLon::of(centre).east_north();
    let place =
        |x: i32, y: i32| (centre + (east * f64::from(x) + north * f64::from(y)) * step).normalize();
    let places = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| place(x, y)));
    let mut cursor = point_sampler.cursor(level);
    places.map(|at| (at, cursor.ground(at))).collect()
}
