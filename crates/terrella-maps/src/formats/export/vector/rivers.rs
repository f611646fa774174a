//! Rivers as lines of longitude, latitude and height.

use std::collections::BTreeSet;
use std::io;

use glam::{DVec2, DVec3, UVec2};
use serde_json::json;
use terrella_detail::{RiverEnd, RiverLine, river_lines};
use terrella_planet::sphere::{TileId, arc_between};
use terrella_planet::{Bounds, LatLon, Result};

use super::{Collection, rounded, rounded_degrees};
use crate::formats::export::ExportJob;
use crate::map::frame::MapFrame;
use crate::map::paint::raster::check_tile_count;

/// The part of a line that lies in one window.
#[derive(Debug, PartialEq)]
pub(super) struct Piece {
    pub points: Vec<DVec3>,
    ends: RiverEnd,
}

pub(super) fn write(
    job: &ExportJob,
    least_m3s: f64,
    bounds: Bounds,
    level: u8,
    out: &mut Collection,
) -> io::Result<()> {
    let lines = lines_near(job, least_m3s, bounds, level).map_err(io::Error::other)?;
    let windows = bounds.split_at_180();
    let pieces_of = |line| windows.iter().flat_map(move |&w| clip(line, w)).map(move |p| (line, p));
    let pieces: Vec<(&RiverLine, Piece)> = lines.iter().flat_map(pieces_of).collect();

    let key = |point: &DVec3| [point.x, point.y].map(f64::to_bits);
    let starts: BTreeSet<_> =
        pieces.iter().filter_map(|(_, p)| p.points.first().map(key)).collect();
    for (line, piece) in pieces {
        let is_continued = piece.points.last().is_some_and(|last| starts.contains(&key(last)));
        let ends = match piece.ends {
            RiverEnd::River if is_continued => "river",
            // A junction on the window's very edge has no line after it.
            RiverEnd::River | RiverEnd::Bounds => "bounds",
            RiverEnd::Sea => "sea",
            RiverEnd::Lake => "lake",
            RiverEnd::Sink => "sink",
        };
        let properties = json!({
            "kind": "river",
            "discharge_m3s": rounded(line.discharge_m3s.into(), 3),
            "basin_km2": rounded(line.basin_km2.into(), 2),
            "ends": ends,
        });
        out.add("LineString", piece.points, properties)?;
    }
    Ok(())
}

fn lines_near(
    job: &ExportJob,
    least_m3s: f64,
    bounds: Bounds,
    level: u8,
) -> Result<Vec<RiverLine>> {
    let reach_arc = MapFrame::equirectangular(bounds, UVec2::ONE).cap().1;
    check_tile_count(job.world, level, bounds.steradians(), reach_arc, 0.0)?;
    let touches = |tile: &TileId| {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE];
        let corners = corners.map(|corner| tile.direction(corner * tile.intervals() as f64));
        let reach = corners.into_iter().map(|c| arc_between(c, tile.centre())).fold(0.0, f64::max);
        bounds.overlaps(Bounds::around(tile.centre(), reach * 1.02))
    };
    let tiles = (0..level).fold(TileId::all_at(0).collect(), |tiles: Vec<TileId>, _| {
        tiles.into_iter().flat_map(TileId::children).filter(touches).collect()
    });
    let mut lines = river_lines(job.world, &tiles, job.progress)?;
    lines.retain(|line| f64::from(line.discharge_m3s) >= least_m3s);
    Ok(lines)
}

/// `window` lies within ±180°.
pub(super) fn clip(line: &RiverLine, window: Bounds) -> Vec<Piece> {
    let in_degrees = |&(place, surface_m): &(DVec3, f32)| {
        let LatLon { lat, lon } = LatLon::of(place);
        DVec3::new(lon, lat, surface_m.into())
    };
    let tidy = |point: DVec3| rounded_degrees(point.truncate()).extend(rounded(point.z, 2));
    let points: Vec<DVec3> = line.points.iter().map(in_degrees).collect();
    let mut pieces: Vec<Piece> = Vec::new();
    for &[from, to] in points.array_windows() {
        // A step over 180° is seen twice: leaving one side of the map, and entering the other.
        let turn = DVec3::X * 360.0 * ((to.x - from.x) / 360.0).round();
        let sightings = [(from, to - turn), (from + turn, to)];
        for &(from, to) in &sightings[..if turn.x == 0.0 { 1 } else { 2 }] {
            let Some([start, end]) = clip_step(from, to, window).map(|ends| ends.map(tidy)) else {
                continue;
            };
            match pieces.last_mut().filter(|piece| piece.points.last() == Some(&start)) {
                _ if start == end => {}
                Some(piece) => piece.points.push(end),
                None => pieces.push(Piece { points: vec![start, end], ends: RiverEnd::Bounds }),
            }
        }
    }
    if let Some(last) = pieces.last_mut()
        && last.points.last().copied() == points.last().copied().map(tidy)
    {
        last.ends = line.ends;
    }
    pieces
}

/// Liang and Barsky's method: the shares of the step between which it is inside on both axes.
fn clip_step(from: DVec3, to: DVec3, window: Bounds) -> Option<[DVec3; 2]> {
    let mut enters = 0f64;
    let mut leaves = 1f64;
    for (start, end, low, high) in
        [(from.x, to.x, window.west, window.east), (from.y, to.y, window.south, window.north)]
    {
        if start == end {
            (low..=high).contains(&start).then_some(())?;
            continue;
        }
        let [at_low, at_high] = [low, high].map(|edge| (edge - start) / (end - start));
        enters = enters.max(at_low.min(at_high));
        leaves = leaves.min(at_low.max(at_high));
    }
    let at = |share: f64| if share == 1.0 { to } else { from + (to - from) * share };
    (enters <= leaves).then(|| [at(enters), at(leaves)])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn river(points: &[[f64; 3]]) -> RiverLine {
        let point = |&[lon, lat, m]: &[f64; 3]| (LatLon::new(lat, lon).direction(), m as f32);
        let points = points.iter().map(point).collect();
        RiverLine { points, discharge_m3s: 1.0, basin_km2: 1.0, ends: RiverEnd::Sea }
    }

    fn piece(points: &[[f64; 3]], ends: RiverEnd) -> Piece {
        Piece { points: points.iter().copied().map(DVec3::from).collect(), ends }
    }

    #[test]
    fn a_river_is_cut_where_it_crosses_180() {
        let line = river(&[[178.0, 0.0, 30.0], [179.0, 0.0, 20.0], [-179.0, 2.0, 0.0]]);
        let expected = [
            piece(&[[178.0, 0.0, 30.0], [179.0, 0.0, 20.0], [180.0, 1.0, 10.0]], RiverEnd::Bounds),
            piece(&[[-180.0, 1.0, 10.0], [-179.0, 2.0, 0.0]], RiverEnd::Sea),
        ];
        assert_eq!(clip(&line, Bounds::WORLD), expected);
    }

    #[test]
    fn a_river_that_leaves_the_window_and_returns_is_two_lines() {
        let line = river(&[[1.0, 1.0, 8.0], [3.0, 1.0, 4.0], [1.0, 2.0, 0.0]]);
        let expected = [
            piece(&[[1.0, 1.0, 8.0], [2.0, 1.0, 6.0]], RiverEnd::Bounds),
            piece(&[[2.0, 1.5, 2.0], [1.0, 2.0, 0.0]], RiverEnd::Sea),
        ];
        assert_eq!(clip(&line, "0,0,2,3".parse().unwrap()), expected);
    }
}
