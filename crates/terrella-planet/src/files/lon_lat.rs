//! GeoJSON joins its points by lines that are straight in longitude and latitude (RFC 7946, 3.1.1), and
//! a stroke by great circles. Each becomes the other by adding points until the two kinds of line agree.

use std::collections::BTreeSet;

use crate::{LatLon, Stroke};

/// About 600 m on the Earth.
const TOLERANCE_RADIANS: f64 = 1e-4;
const LONGEST_STEP_DEG: f64 = 90.0;
/// The parallels along which a polygon's inside is looked for.
const SCAN_LINES: u32 = 16;
const WORLD: [LatLon; 5] = [
    LatLon { lat: -90.0, lon: -180.0 },
    LatLon { lat: -90.0, lon: 180.0 },
    LatLon { lat: 90.0, lon: 180.0 },
    LatLon { lat: 90.0, lon: -180.0 },
    LatLon { lat: -90.0, lon: -180.0 },
];

/// The places of a stroke that follows a GeoJSON line. It stops soon after a stroke would be full.
pub(super) fn read_line(points: &[LatLon]) -> Vec<LatLon> {
    densified(points).into_iter().map(within_a_turn).collect()
}

/// The rings of a stroke that fills a GeoJSON polygon. Edges that only cut a cap or a belt open, along
/// a meridian or a pole, are left out, since they are no coasts.
pub(super) fn read_rings(rings: &[Vec<LatLon>]) -> Vec<Vec<LatLon>> {
    let mut read = Vec::new();
    let mut count = 0;
    for ring in rings {
        let mut closed = ring.clone();
        closed.extend(ring.first().filter(|&first| ring.len() < 2 || ring.last() != Some(first)));
        let dense = densified(&closed);
        count += dense.len() - 1;
        let loops = without_seams(&dense).into_iter();
        read.extend(loops.map(|places| places.into_iter().map(within_a_turn).collect()));
        if count > Stroke::MOST_PLACES {
            break;
        }
    }
    read
}

/// A place well inside a GeoJSON polygon, if it has any area.
pub(super) fn interior(rings: &[Vec<LatLon>]) -> Option<LatLon> {
    let lats = || rings[0].iter().map(|place| place.lat);
    let south = lats().fold(f64::MAX, f64::min);
    let north = lats().fold(f64::MIN, f64::max);
    let widest_on = |line: u32| {
        let share = (f64::from(line) + 0.5) / f64::from(SCAN_LINES);
        let lat = south + (north - south) * share;
        let edges = rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
        let mut crossings: Vec<f64> = edges
            .filter(|(from, to)| (from.lat <= lat) != (to.lat <= lat))
            .map(|(&from, &to)| lerp(from, to, (lat - from.lat) / (to.lat - from.lat)).lon)
            .collect();
        crossings.sort_by(f64::total_cmp);
        let spans = crossings.as_chunks().0.iter();
        let &[west, east] = spans.max_by(|[a, b], [c, d]| (b - a).total_cmp(&(d - c)))?;
        let room = (east - west) * libm::cos(lat.to_radians()) * share.min(1.0 - share);
        (room > 0.0).then(|| (room, LatLon::new(lat, west.midpoint(east))))
    };
    let roomiest = (0..SCAN_LINES).filter_map(widest_on).max_by(|a, b| a.0.total_cmp(&b.0));
    roomiest.map(|(_, place)| within_a_turn(place))
}

/// The GeoJSON line that follows great circles through some places. It runs on past 180°, uncut.
pub fn write_line(places: &[LatLon]) -> Vec<[f64; 2]> {
    positions(&along_great_circles(places))
}

/// The GeoJSON rings of a stroke that is an outline.
pub fn write_rings(stroke: &Stroke) -> Vec<Vec<[f64; 2]>> {
    let mut rings = Vec::new();
    for (nth, places) in stroke.rings().enumerate() {
        let mut ring = along_great_circles(&[places, &places[..1]].concat());
        let [first, last] = [ring[0], ring[ring.len() - 1]];
        if (last.lon - first.lon).abs() > 180.0 {
            let has_north = stroke.ring_keeps(nth, LatLon::new(90.0, 0.0)) == (nth == 0);
            let pole = if has_north { 90.0 } else { -90.0 };
            ring.extend([LatLon::new(pole, last.lon), LatLon::new(pole, first.lon), first]);
        } else if nth == 0
            && stroke.inside.is_some()
            && interior(std::slice::from_ref(&ring))
                .is_some_and(|place| !stroke.ring_keeps(0, place))
        {
            rings.push(positions(&WORLD));
        }
        rings.push(positions(&ring));
    }
    rings
}

fn positions(places: &[LatLon]) -> Vec<[f64; 2]> {
    places.iter().map(|place| [place.lon, place.lat]).collect()
}

fn within_a_turn(place: LatLon) -> LatLon {
    if place.lon.abs() > 360.0 { LatLon::new(place.lat, place.lon % 360.0) } else { place }
}

fn lerp(from: LatLon, to: LatLon, share: f64) -> LatLon {
    LatLon::new(from.lat + (to.lat - from.lat) * share, from.lon + (to.lon - from.lon) * share)
}

/// Whether both kinds of line between two places are the same.
fn agree(from: LatLon, to: LatLon) -> bool {
    let normal = from.direction().cross(to.direction()).normalize_or_zero();
    let is_on_circle =
        |share: f64| lerp(from, to, share).direction().dot(normal).abs() < TOLERANCE_RADIANS;
    (to.lon - from.lon).abs().max((to.lat - from.lat).abs()) <= LONGEST_STEP_DEG
        && [0.25, 0.5, 0.75].into_iter().all(is_on_circle)
}

fn densified(points: &[LatLon]) -> Vec<LatLon> {
    fn halve(from: LatLon, to: LatLon, line: &mut Vec<LatLon>) {
        if line.len() > Stroke::MOST_PLACES || agree(from, to) {
            return line.push(to);
        }
        let middle = lerp(from, to, 0.5);
        halve(from, middle, line);
        halve(middle, to, line);
    }
    let mut line = Vec::from_iter(points.first().copied());
    points.array_windows().for_each(|&[from, to]| halve(from, to, &mut line));
    line
}

fn along_great_circles(places: &[LatLon]) -> Vec<LatLon> {
    fn extend_to(place: LatLon, line: &mut Vec<LatLon>) {
        let from = line[line.len() - 1];
        let turns = ((from.lon - place.lon) / 360.0).round_ties_even();
        let to = LatLon::new(place.lat, place.lon + 360.0 * turns);
        if from.direction().distance(to.direction()) < TOLERANCE_RADIANS || agree(from, to) {
            return line.push(to);
        }
        extend_to(LatLon::of(from.direction() + to.direction()), line);
        extend_to(place, line);
    }
    let mut line = Vec::from_iter(places.first().copied());
    places.iter().skip(1).for_each(|&place| extend_to(place, &mut line));
    line
}

/// The loops that a closed ring makes on the sphere, each without its closing point.
fn without_seams(ring: &[LatLon]) -> Vec<Vec<LatLon>> {
    const PARTS: f64 = 1e6;
    let meridian = |[from, to]: [LatLon; 2]| {
        let [one, other] = [from, to].map(|place| (place.lon * PARTS).round() as i64);
        (one == other && from.lat != to.lat).then_some(one)
    };
    let meridians: BTreeSet<i64> = ring.array_windows().copied().filter_map(meridian).collect();
    let is_seam = |edge: [LatLon; 2]| {
        let turn = (360.0 * PARTS) as i64;
        meridian(edge).is_some_and(|lon| {
            meridians.contains(&(lon + turn)) || meridians.contains(&(lon - turn))
        })
    };
    if !ring.array_windows().copied().any(is_seam) {
        return vec![ring[..ring.len() - 1].to_vec()];
    }
    let is_coast =
        |&from: &LatLon, &to: &LatLon| !is_seam([from, to]) && (from.lat + to.lat).abs() < 180.0;
    let mut runs: Vec<&[LatLon]> = ring.chunk_by(is_coast).filter(|run| run.len() > 1).collect();
    let mut loops = Vec::new();
    while !runs.is_empty() {
        let mut places = runs.remove(0).to_vec();
        loop {
            let end = places[places.len() - 1].direction();
            let gap = |run: &[LatLon]| run[0].direction().distance(end);
            let next = (0..runs.len()).min_by(|&a, &b| gap(runs[a]).total_cmp(&gap(runs[b])));
            let Some(next) = next.filter(|&next| gap(runs[next]) < gap(&places)) else { break };
            places.extend(runs.remove(next));
        }
        if places[0].direction().distance(places[places.len() - 1].direction()) < 1.0 / PARTS {
            places.pop();
        }
        loops.push(places);
    }
    loops
}
