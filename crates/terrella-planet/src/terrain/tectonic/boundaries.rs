//! Plate boundaries as smooth curves, cut into stretches that converge or diverge.

use std::collections::BTreeSet;

use glam::{DVec3, IVec2, Vec3};

use super::plates::Plates;
use crate::sphere::{Face, Field, Grid};
use crate::terrain::tools::distances::nearest;
use crate::terrain::tools::geometry::{chord_km, headings, relax, travel};

/// The distance between the points of a boundary.
pub(super) const STEP_KM: f32 = 50.0;

pub(super) struct Boundary {
    pub path: Vec<Vec3>,
    /// How fast the plates approach at each point; negative where they part.
    pub closing: Vec<f32>,
    /// The plates on the left and on the right.
    pub plates: [usize; 2],
    pub converges: bool,
}

impl Boundary {
    /// Swaps left and right.
    pub fn reverse(&mut self) {
        self.path.reverse();
        self.closing.reverse();
        self.plates.reverse();
    }
}

/// At each point of a path, the heading to its left, taken over `reach` points either way.
pub(super) fn lefts(path: &[Vec3], reach: usize) -> Vec<Vec3> {
    path.iter().zip(headings(path, reach)).map(|(place, heading)| place.cross(heading)).collect()
}

pub(super) fn find(plates: &Plates) -> Vec<Boundary> {
    let mut boundaries = Vec::new();
    for (pair, mut corners) in trace(&plates.owner) {
        relax(&mut corners, 14);
        let path = respace(&corners);
        let [left, right] = pair.map(|plate| &plates.list[plate]);
        let approach = |(&place, to_left): (&Vec3, Vec3)| {
            (right.velocity(place) - left.velocity(place)).dot(to_left)
        };
        let mut closing: Vec<f32> = path.iter().zip(lefts(&path, 16)).map(approach).collect();
        relax(&mut closing, 150);
        let mut start = 0;
        for stretch in closing.chunk_by(|a, b| (*a > 0.0) == (*b > 0.0)) {
            let range = start..(start + stretch.len() + 1).min(path.len());
            start += stretch.len();
            if range.len() >= 2 {
                let path = path[range.clone()].to_vec();
                let closing = closing[range].to_vec();
                boundaries.push(Boundary {
                    path,
                    closing,
                    plates: pair,
                    converges: stretch[0] > 0.0,
                });
            }
        }
    }
    boundaries
}

/// Puts points [`STEP_KM`] apart along a path, keeping its ends.
fn respace(path: &[Vec3]) -> Vec<Vec3> {
    let mut spaced = Vec::new();
    let mut due_km = 0.0;
    for pair in path.windows(2) {
        let km = chord_km(pair[0], pair[1]);
        while due_km < km {
            spaced.push(pair[0].lerp(pair[1], due_km / km).normalize());
            due_km += STEP_KM;
        }
        due_km -= km;
    }
    spaced.extend(path.last());
    spaced
}

/// A corner of a cell, in whole numbers that all the faces at it agree on.
type CellCorner = [i32; 3];

/// Follows the cell edges between each pair of plates, with the first plate on the left.
fn trace(owner: &Field<u8>) -> Vec<([usize; 2], Vec<Vec3>)> {
    const AROUND: [(i32, i32); 5] = [(1, 0), (1, 1), (0, 1), (0, 0), (1, 0)];
    let grid = owner.grid();
    let mut edges = BTreeSet::new();
    let size = grid.edge_cells();
    for cell in 0..grid.cell_count() {
        let (face, x, y) = grid.position(cell);
        let corner = |(dx, dy)| face.on_cube(IVec2::new(x + dx, y + dy), size).to_array();
        for (side, other) in grid.sides(cell).into_iter().enumerate() {
            if owner[cell] < owner[other] {
                edges.insert((
                    [owner[cell], owner[other]],
                    corner(AROUND[side]),
                    corner(AROUND[side + 1]),
                ));
            }
        }
    }
    let place = |corner: CellCorner| {
        let tangents = corner.map(|i| Face::tangent(f64::from(i + size) / f64::from(2 * size)));
        DVec3::from(tangents).normalize().as_vec3()
    };
    // Open chains are followed from their starts; what is left is loops.
    let ends: BTreeSet<_> = edges.iter().map(|&(pair, _, to)| (pair, to)).collect();
    let mut starts: Vec<_> = edges.iter().map(|&(pair, from, _)| (pair, from)).collect();
    starts.sort_by_key(|start| ends.contains(start));
    let mut chains = Vec::new();
    for (pair, mut at) in starts {
        let mut chain = vec![place(at)];
        while let Some(&edge) =
            edges.range((pair, at, [i32::MIN; 3])..=(pair, at, [i32::MAX; 3])).next()
        {
            edges.remove(&edge);
            at = edge.2;
            chain.push(place(at));
        }
        if chain.len() > 1 {
            chains.push((pair.map(usize::from), chain));
        }
    }
    chains
}

/// The plate of every cell, following the boundaries as they finally lie. Each point of a boundary
/// gets a marker on either side, and a cell takes the plate of the nearest marker.
pub(super) fn plate_map(boundaries: &[Boundary], coarse: &Grid, grid: &Grid) -> Field<u8> {
    let mut markers = Vec::new();
    let mut plates = Vec::new();
    for boundary in boundaries {
        let inner = boundary.path.iter().zip(lefts(&boundary.path, 2)).skip(1);
        for (&place, left) in inner.take(boundary.path.len() - 2) {
            markers.extend([70.0, -70.0].map(|km| travel(place, left, km)));
            plates.extend(boundary.plates.map(|plate| plate as u8));
        }
    }
    if markers.is_empty() {
        return Field::filled(grid, 0);
    }
    let found = nearest(coarse, &markers).source;
    let around = |cell| coarse.neighbours(cell).chain([cell]).map(|near| found[near] as usize);
    let is_border =
        Field::from_fn(coarse, |c| around(c).any(|m| plates[m] != plates[found[c] as usize]));
    Field::from_fn(grid, |cell| {
        let (face, x, y) = grid.position(cell);
        let [x, y] = [x, y].map(|i| (i << coarse.level()) >> grid.level());
        let within = coarse.cell(face, x, y);
        if !is_border[within] {
            return plates[found[within] as usize];
        }
        let place = grid.direction(cell).as_vec3();
        let distance = |marker: &usize| markers[*marker].distance_squared(place);
        around(within).min_by(|a, b| distance(a).total_cmp(&distance(b))).map_or(0, |m| plates[m])
    })
}
