//! One grid of hexes for the whole planet, so that any two maps with the same size of hex line up.
//!
//! The hexes' centres are a triangular lattice on each face of an icosahedron; its twelve corners
//! become pentagons. A hex's corners are the middles of the lattice's triangles.

use std::collections::HashSet;
use std::f64::consts::PI;

use glam::{DVec2, DVec3, IVec2};
use terrella_planet::sphere::arc_between;
use terrella_planet::{Error, LatLon, Result};

use super::trace::trace;
use super::{Font, MapCanvas, MapLayer, PixelRect, Typeface};
use crate::map::frame::MapFrame;

/// The arc between two corners of an icosahedron.
const EDGE_ARC: f64 = 1.107_148_717_794_090_4;
const LEAST_HEX_PX: f64 = 6.0;
const LEAST_NUMBER_PX: f64 = 6.5;
const MOST_HEXES: f64 = 500_000.0;
/// Squares of the lattice up to this size are drawn as one path.
const BATCH: i32 = 16;

/// A numbered cell of a grid.
pub struct HexCell {
    pub number: String,
    /// Its number on the planet's own grid, which is the same on any page; empty on a tabletop's.
    pub planet_number: String,
    pub centre: DVec3,
}

fn steradians(hex_arc: f64) -> f64 {
    0.75f64.sqrt() * hex_arc * hex_arc
}

/// Refuses hexes that are too small for a map.
pub fn check(frame: &MapFrame, hex_km: f64, radius_km: f64) -> Result<()> {
    let hex_px = hex_km / radius_km / frame.pixel_arc();
    if hex_px < LEAST_HEX_PX || frame.steradians / steradians(hex_km / radius_km) > MOST_HEXES {
        return Err(Error::Invalid(format!(
            "hexes of {hex_km} km are too small for this map, where they would be {hex_px:.1} pixels \
             wide: the least is {LEAST_HEX_PX}, and a map holds {MOST_HEXES} at most"
        )));
    }
    Ok(())
}

pub fn draw(canvas: &mut MapCanvas, hex_arc: f64) {
    let frame = canvas.frame;
    for (face, corner) in batches_near(frame.cap(), steps_for(steradians(hex_arc))) {
        let mut runs: Vec<Vec<DVec2>> = Vec::new();
        for [from, to] in face.sides_in(corner) {
            trace(&frame, 1, |t| from.lerp(to, t).normalize(), &mut runs);
        }
        rule(canvas, &runs, hex_arc / frame.pixel_arc());
    }
}

/// The sides of the hexes near a place.
pub fn sides(cap: (DVec3, f64), hex_arc: f64) -> Vec<[DVec3; 2]> {
    let batches = batches_near(cap, steps_for(steradians(hex_arc)));
    batches
        .iter()
        .flat_map(|(face, corner)| face.sides_in(*corner))
        .map(|side| side.map(DVec3::normalize))
        .collect()
}

/// Draws a grid's lines twice, pale and dark, so that they show on any ground.
pub(super) fn rule(canvas: &mut MapCanvas, runs: &[Vec<DVec2>], cell_px: f64) {
    let width = (cell_px / 36.0 / canvas.unit).clamp(0.4, 1.05) * canvas.weight;
    let (casing, opacity) = if canvas.inks.road_is_dashed { (0.0, 0.55) } else { (0.42, 0.85) };
    if casing > 0.0 {
        canvas.line(runs, 3.0 * width, MapLayer::Grid.ink(canvas.inks.paper, casing));
    }
    canvas.line(runs, width, MapLayer::Grid.ink(canvas.inks.ink, opacity));
}

/// The hexes within an arc of a place. A number is the letter of the icosahedron's face and the two
/// coordinates on it: their last two digits, unless that would give two of these hexes one number.
pub fn cells((centre, reach): (DVec3, f64), hex_arc: f64) -> Vec<HexCell> {
    let steps = steps_for(steradians(hex_arc));
    let mut seen = HashSet::new();
    let mut all = Vec::new();
    let mut batches = batches_near((centre, reach + hex_arc), steps);
    batches.sort_by_key(|(face, corner)| (face.letter, corner.x, corner.y));
    for (face, corner) in batches {
        let points =
            (0..(BATCH + 1).pow(2)).map(|i| corner + IVec2::new(i / (BATCH + 1), i % (BATCH + 1)));
        for point in points.filter(|point| point.x + point.y <= steps) {
            let place = face.place(point.as_dvec2());
            // A hex on an edge is on two faces.
            let key = (place / hex_arc * 8.0 + 0.37).floor().as_ivec3();
            if arc_between(place, centre) <= reach && seen.insert(key) {
                all.push((face.letter, point, place));
            }
        }
    }
    let short: HashSet<_> = all.iter().map(|&(letter, point, _)| (letter, point % 100)).collect();
    let digits = if short.len() == all.len() { 2 } else { steps.ilog10() as usize + 1 };
    let cell = |(letter, point, centre): (char, IVec2, DVec3)| {
        let IVec2 { x, y } = point % 10i32.pow(digits as u32);
        let number = format!("{letter}{x:0digits$}{y:0digits$}");
        HexCell { planet_number: number.clone(), number, centre }
    };
    all.into_iter().map(cell).collect()
}

/// Writes each cell's number inside its top or its foot, where no name is.
pub fn number(canvas: &mut MapCanvas, cells: &[HexCell], cell_px: f64) {
    let letters = cells.first().map_or(1, |cell| cell.number.len()) as f64;
    let size = (0.85 * cell_px / letters).min(9.0 * canvas.unit).min(0.19 * cell_px);
    for cell in cells.iter().filter(|_| size >= LEAST_NUMBER_PX) {
        let Some(centre) =
            canvas.frame.position_of(cell.centre).filter(|&at| canvas.frame.holds(at))
        else {
            continue;
        };
        let text = canvas.set_in(&cell.number, Font::new(Typeface::Plain, size));
        let areas = [-0.3, 0.3, 0.0]
            .map(|down| PixelRect::around(centre + DVec2::Y * down * cell_px, text.size));
        if let Some(area) = areas.into_iter().find(|&area| canvas.placer.is_free(area)) {
            canvas.label(&text, area.corner);
        }
    }
}

/// With `n` steps along each edge there are `10 n² + 2` cells.
fn steps_for(hex_steradians: f64) -> i32 {
    (4.0 * PI / 10.0 / hex_steradians).sqrt().round().max(1.0) as i32
}

#[derive(Clone, Copy)]
struct IcosahedronFace {
    letter: char,
    corners: [DVec3; 3],
    steps: i32,
}

impl IcosahedronFace {
    fn all(steps: i32) -> impl Iterator<Item = Self> {
        let lat = 90.0 - EDGE_ARC.to_degrees();
        let belt = move |i: i32| {
            LatLon::new(if i % 2 == 0 { lat } else { -lat }, 36.0 * f64::from(i)).direction()
        };
        (0..10).flat_map(move |i| {
            let pole = if i % 2 == 0 { DVec3::Z } else { DVec3::NEG_Z };
            [(pole, b'A'), (belt(i + 1), b'K')].map(|(apex, first)| Self {
                letter: char::from(first + i as u8),
                corners: [apex, belt(i), belt(i + 2)],
                steps,
            })
        })
    }

    /// Weighting by sines keeps every hex within 9% of the mean width.
    fn place(&self, lattice: DVec2) -> DVec3 {
        let DVec2 { x, y } = lattice / f64::from(self.steps);
        let weighted = |(share, corner): (f64, DVec3)| corner * libm::sin(share * EDGE_ARC);
        [1.0 - x - y, x, y].into_iter().zip(self.corners).map(weighted).sum::<DVec3>().normalize()
    }

    /// The hexes' sides in a batch: three from the middle of each triangle that points the face's way.
    fn sides_in(&self, corner: IVec2) -> impl Iterator<Item = [DVec3; 2]> {
        let cells = (0..BATCH * BATCH).map(move |i| corner + IVec2::new(i % BATCH, i / BATCH));
        cells.filter(|cell| cell.x + cell.y < self.steps).flat_map(move |cell| {
            let middle = cell.as_dvec2() + 1.0 / 3.0;
            let from = self.place(middle);
            let ways = [
                (DVec2::new(1.0, 1.0), cell.x + cell.y + 1 == self.steps, [1, 2]),
                (DVec2::new(-2.0, 1.0), cell.x == 0, [0, 2]),
                (DVec2::new(1.0, -2.0), cell.y == 0, [0, 1]),
            ];
            ways.map(|(way, leaves_face, [a, b])| match leaves_face {
                // The next face is this one's mirror image, and draws the other half.
                true => {
                    [from, from.reject_from(self.corners[a].cross(self.corners[b])).normalize()]
                }
                false => [from, self.place(middle + way / 3.0)],
            })
        })
    }
}

/// The first corners of the batches that may lie within `reach` of `centre`.
fn batches_near((centre, reach): (DVec3, f64), steps: i32) -> Vec<(IcosahedronFace, IVec2)> {
    let whole = (steps.max(BATCH) as u32).next_power_of_two() as i32;
    let mut squares: Vec<_> =
        IcosahedronFace::all(steps).map(|face| (face, IVec2::ZERO, whole)).collect();
    let mut batches = Vec::new();
    while let Some((face, corner, side)) = squares.pop() {
        // The part of the square that is on the face is within this of its first corner.
        let extent = 2.2 * EDGE_ARC * f64::from(side + 1) / f64::from(steps);
        if corner.x + corner.y >= steps
            || arc_between(face.place(corner.as_dvec2()), centre) > reach + extent
        {
            continue;
        }
        match side {
            BATCH => batches.push((face, corner)),
            _ => squares.extend(
                (0..4).map(|i| (face, corner + IVec2::new(i % 2, i / 2) * side / 2, side / 2)),
            ),
        }
    }
    batches
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sides(cap: (DVec3, f64), steps: i32) -> Vec<[DVec3; 2]> {
        batches_near(cap, steps).iter().flat_map(|(face, corner)| face.sides_in(*corner)).collect()
    }

    #[test]
    fn the_sides_join_up_over_the_whole_planet() {
        let ends: Vec<DVec3> = sides((DVec3::Z, PI), 5).into_iter().flatten().collect();
        for end in &ends {
            // Three meet at a hex's corner, and two halves at a face's edge.
            let meeting = ends.iter().filter(|other| other.distance(*end) < 1e-9).count();
            assert!(meeting == 2 || meeting == 3);
        }
    }

    #[test]
    fn hexes_are_the_size_that_was_asked_for_at_any_latitude() {
        let hex_arc = 10.0 / 6371.0;
        let steps = steps_for(0.75f64.sqrt() * hex_arc * hex_arc);
        for lat in [0.0, 20.0, 45.0, 60.0, 80.0] {
            let centre = LatLon::new(lat, 17.0).direction();
            let sides = sides((centre, hex_arc * 3.0), steps);
            let near: Vec<_> =
                sides.iter().filter(|[from, _]| from.distance(centre) < hex_arc * 3.0).collect();
            let mean =
                near.iter().map(|[from, to]| from.distance(*to)).sum::<f64>() / near.len() as f64;
            assert!((mean * 3f64.sqrt() / hex_arc - 1.0).abs() < 0.09, "{lat}");
            assert!((85..115).contains(&near.len()), "{lat}: {}", near.len());
        }
    }
}
