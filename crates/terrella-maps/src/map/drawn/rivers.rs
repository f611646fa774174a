//! Rivers as lines that taper to their sources.

use std::collections::HashMap;

use glam::{DVec2, DVec3};
use terrella_detail::RiverLine;

use super::CoverGrid;
use crate::Style;
use crate::map::lines::{smoothed, stepped, thinned};
use crate::map::overlay::{MapCanvas, MapLayer, runs_of};

/// Nominal pixels of land for each of river, in an atlas and in a drawing.
const RIVER_SPACING: [f64; 2] = [38.0, 62.0];
/// In nominal pixels: at a source, for the least river drawn, for each doubling, and at most.
const SOURCE_WIDTH: f64 = 0.2;
const LEAST_WIDTH: f64 = 0.55;
const WIDENING: f64 = 0.22;
const MOST_WIDTH: f64 = 2.1;
/// Widths are rounded to this, so that they can share a path.
const WIDTH_STEP: f64 = 0.1;
/// A tributary that is shorter than this is a whisker.
const SHORTEST: f64 = 14.0;

struct Stretch {
    runs: Vec<Vec<DVec2>>,
    length: f64,
    discharge_m3s: f64,
    ends: [[u64; 3]; 2],
}

/// With no `least_m3s`, as many are drawn as suit the map. Returns those that are drawn.
pub fn draw(
    canvas: &mut MapCanvas,
    sheet: &CoverGrid,
    lines: &[RiverLine],
    least_m3s: Option<f64>,
    style: Style,
) -> Vec<Vec<DVec2>> {
    let frame = canvas.frame;
    let unit = canvas.unit;
    // However dry the land, a stream that is this small for the scale is left out.
    let trickle_m3s = least_m3s.unwrap_or(0.8 * (sheet.pixel_m * unit / 1000.0).powf(1.5));
    let stretch = |line: &RiverLine| {
        let points: Vec<DVec3> = line.points.iter().map(|&(at, _)| at).collect();
        let ashore = |run: Vec<DVec2>| -> Vec<Vec<DVec2>> {
            let points = stepped(&smoothed(&smoothed(&run)), 0.8 * unit);
            points
                .split(|&at| sheet.water.at(at) > 0.7)
                .filter(|run| run.len() > 1)
                .map(<[_]>::to_vec)
                .collect()
        };
        let runs: Vec<Vec<DVec2>> = runs_of(&frame, &points).into_iter().flat_map(ashore).collect();
        let length =
            runs.iter().flat_map(|run| run.array_windows()).map(|[a, b]| a.distance(*b)).sum();
        let ends =
            [points[0], points[points.len() - 1]].map(|end| end.to_array().map(f64::to_bits));
        Stretch { runs, length, discharge_m3s: line.discharge_m3s.into(), ends }
    };
    let mut stretches: Vec<Stretch> = lines
        .iter()
        .filter(|line| f64::from(line.discharge_m3s) >= trickle_m3s)
        .map(stretch)
        .collect();
    stretches.sort_by(|a, b| b.discharge_m3s.total_cmp(&a.discharge_m3s));
    let land_px2 = sheet.samples.iter().filter(|of| of.water < 128 && of.is_on_map).count() as f64
        * sheet.water.step.element_product();
    let mut room = least_m3s
        .map_or(land_px2 / (RIVER_SPACING[usize::from(style.is_pictorial())] * unit), |_| f64::MAX);
    stretches.retain(|stretch| {
        room -= stretch.length;
        room > 0.0
    });
    without_whiskers(&mut stretches, SHORTEST * unit);

    let least_m3s = stretches.last().map_or(1.0, |least| least.discharge_m3s.max(1e-6));
    let width = |m3s: f64| (LEAST_WIDTH + WIDENING * (m3s / least_m3s).log2()).min(MOST_WIDTH);
    let arriving: HashMap<[u64; 3], f64> =
        stretches.iter().rev().map(|of| (of.ends[1], width(of.discharge_m3s))).collect();
    let mut by_width = vec![Vec::new(); (MOST_WIDTH / WIDTH_STEP) as usize + 2];
    let mut drawn = Vec::new();
    for stretch in &stretches {
        let first = arriving.get(&stretch.ends[0]).copied().unwrap_or(SOURCE_WIDTH);
        let last = width(stretch.discharge_m3s);
        for run in stretch.runs.iter().map(|run| thinned(run, 0.05 * unit)) {
            let parts = (((last - first).abs() / WIDTH_STEP) as usize).clamp(1, run.len() - 1);
            for part in 0..parts {
                let [from, to] = [part, part + 1].map(|part| part * (run.len() - 1) / parts);
                let width = first + (last - first) * (part + 1) as f64 / parts as f64;
                by_width[(width / WIDTH_STEP).round() as usize].push(run[from..=to].to_vec());
            }
            drawn.push(run);
        }
    }
    for (steps, runs) in by_width.iter().enumerate() {
        canvas.line(
            runs,
            steps as f64 * WIDTH_STEP * canvas.weight,
            MapLayer::Rivers.ink(canvas.inks.water, 1.0),
        );
    }
    drawn
}

/// Drops the branches that are short from their source to a greater river or the sea. `stretches` has
/// the greatest first.
fn without_whiskers(stretches: &mut Vec<Stretch>, shortest: f64) {
    let main_into: HashMap<[u64; 3], usize> =
        stretches.iter().enumerate().rev().map(|(index, of)| (of.ends[1], index)).collect();
    let mut is_seen = vec![false; stretches.len()];
    let mut is_kept = is_seen.clone();
    for mouth in 0..stretches.len() {
        let upstream = |&index: &usize| main_into.get(&stretches[index].ends[0]).copied();
        let branch = std::iter::successors(Some(mouth), upstream);
        let branch: Vec<usize> =
            branch.take_while(|&index| !std::mem::replace(&mut is_seen[index], true)).collect();
        let is_long = branch.iter().map(|&index| stretches[index].length).sum::<f64>() > shortest;
        // A short stretch of a great river joins two lakes, or is cut by the map's edge.
        let is_great =
            stretches[mouth].discharge_m3s > 4.0 * stretches[stretches.len() - 1].discharge_m3s;
        branch.into_iter().for_each(|index| is_kept[index] = is_long || is_great);
    }
    let mut is_kept = is_kept.into_iter();
    stretches.retain(|_| is_kept.next() == Some(true));
}
