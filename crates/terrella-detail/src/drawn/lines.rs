//! Rivers as lines, where fine strokes have turned them.

use std::collections::HashSet;

use glam::DVec3;
use terrella_planet::Brush;
use terrella_planet::sphere::TileId;

use super::fit::{BaseTiles, fits, hides};
use super::forms::Stamp;
use crate::rivers::{RiverEnd, RiverLine, least_drawn_m3s};

/// Cuts out of the lines of some tiles what the strokes hide, and adds the strokes' own brooks.
pub(crate) fn turn_rivers(base: &impl BaseTiles, tiles: &[TileId], lines: &mut Vec<RiverLine>) {
    let planet = base.planet();
    let Some(level) = tiles.first().map(|id| id.level) else { return };
    let spacing_m = planet.grid.level_spacing_m(level);
    let strokes = &planet.fine_strokes.0;
    let is_shown = |&index: &usize| {
        let stroke = &strokes[index];
        !stroke.brush().paints_cover()
            && stroke.shows_at(spacing_m)
            && tiles.iter().any(|id| stroke.touches(id.cap()))
    };
    let shown: Vec<usize> = (0..strokes.len()).filter(is_shown).collect();
    let wanted: HashSet<TileId> = tiles.iter().copied().collect();
    for (&index, fit) in shown.iter().zip(fits(base, &shown)) {
        let stamp = Stamp::new(planet, &strokes[index], fit, spacing_m);
        let brush = stamp.stroke.brush();
        let cut_end = match brush {
            Brush::Lake => RiverEnd::Lake,
            Brush::Sea => RiverEnd::Sea,
            _ => RiverEnd::River,
        };
        *lines = std::mem::take(lines)
            .into_iter()
            .flat_map(|line| {
                let discharge_m3s = line.discharge_m3s;
                parts(line, cut_end, |place| !hides(&stamp, place, discharge_m3s))
            })
            .collect();
        let least_m3s = least_drawn_m3s(spacing_m as f32);
        let least_m3s =
            if brush == Brush::River { least_m3s.min(stamp.stroke.amount) } else { least_m3s };
        for brook in fit.brooks.iter().filter(|brook| brook.discharge_m3s >= least_m3s) {
            let points = brook
                .points
                .iter()
                .map(|&(flat, water_m)| (stamp.stroke.shape.place(flat), water_m));
            let is_at_sea = brook.points.last().is_some_and(|&(_, water_m)| water_m <= 0.0);
            let ends = if is_at_sea { RiverEnd::Sea } else { RiverEnd::River };
            let line = RiverLine {
                points: points.collect(),
                discharge_m3s: brook.discharge_m3s,
                basin_km2: 0.0,
                ends,
            };
            lines.extend(parts(line, RiverEnd::Bounds, |place| {
                wanted.contains(&TileId::locate(place, level).0)
            }));
        }
    }
}

/// The stretches of a line that start at places which are kept.
fn parts(line: RiverLine, cut_end: RiverEnd, is_kept: impl Fn(DVec3) -> bool) -> Vec<RiverLine> {
    let kept: Vec<bool> = line.points.iter().map(|&(place, _)| is_kept(place)).collect();
    if !kept.contains(&false) {
        return vec![line];
    }
    let mut parts = Vec::new();
    let mut start = 0;
    for run in kept.chunk_by(|a, b| a == b) {
        let end = start + run.len();
        let points = &line.points[start..(end + 1).min(kept.len())];
        if run[0] && points.len() > 1 {
            let ends = if end < kept.len() { cut_end } else { line.ends };
            parts.push(RiverLine { points: points.to_vec(), ends, ..line });
        }
        start = end;
    }
    parts
}
