//! Where no edge lies between land and sea seeds, each takes what is nearest to it, around the lines.

use super::Painting;
use super::colour::opponent;
use super::flood::{Segments, WatershedSeed};
use super::graph::{Graph, SuperpixelBorder};
use crate::algorithms::ShortestPaths;
use crate::terrain::import::Shows;

/// An edge parts two seeds if this share of it is this many times as strong as the borders around it.
const DISTINCT_SHARE: f32 = 0.85;
const DISTINCT_RATIO: f32 = 1.6;
const FAINTEST_EDGE: f32 = 0.02;
/// Distances are in shares of the picture's longer side. Crossing a border as strong as a coast is as
/// far as this, and a fainter one far less.
const COAST_CROSSING: f32 = 0.5;
/// So is a change of colour, however gradual, times this. Less than the noise is none.
const COLOUR_CHANGE: f32 = 3.0;
const COLOUR_NOISE: f32 = 0.005;
/// A seed of the user's takes no more than this from the proposed sea.
const REACH: f32 = 0.3;
/// A piece of it that is left with less than this share of the largest is a pocket, which the
/// nearest seed takes.
const POCKET_SHARE: f32 = 0.2;

/// The markers, and more in place of those whose watershed follows no edge.
/// `open` has no seeds, and `seeded` has the markers and the proposed sea.
pub(super) fn settle(
    painting: &Painting,
    level: f32,
    [open, seeded]: [&Segments; 2],
    markers: &[WatershedSeed],
    proposed: Option<usize>,
) -> Option<Vec<WatershedSeed>> {
    let is_unsettled = unsettled(painting, open, seeded)?;
    let graph = &painting.superpixels.graph;
    let side = painting.is_map.size[0].max(painting.is_map.size[1]) as f32;
    let mut steps = vec![Vec::new(); graph.regions.len()];
    for (own, other, border) in graph.sides() {
        if open.holding(own) == open.holding(other) && is_unsettled[open.holding(own)] {
            let way =
                graph.regions[own].centroid().distance(graph.regions[other].centroid()) / side;
            let [from, to] = [own, other].map(|at| opponent(graph.regions[at].rgb()));
            let way = way + COLOUR_CHANGE * (from.distance(to) - COLOUR_NOISE).max(0.0);
            let steepness = (border.strength() / level).powi(2);
            steps[own].push((other, way + COAST_CROSSING * steepness * steepness));
        }
    }
    let mut paths = ShortestPaths::new(steps.len(), f32::INFINITY);
    // A tie goes to the sea.
    for wanted in [Shows::Sea, Shows::Land] {
        let seeds =
            markers.iter().filter(|&&(_, shows)| (shows == Shows::Land) == (wanted == Shows::Land));
        seeds.for_each(|&(at, _)| paths.offer(at, 0.0, usize::from(wanted == Shows::Land)));
    }
    let mut nearest = vec![None; steps.len()];
    while let Some(at) = paths.settle_next() {
        let way = paths.costs[at];
        let is_land = paths.tags[at] as usize;
        nearest[at] = Some((way, [Shows::Sea, Shows::Land][is_land]));
        steps[at].iter().for_each(|&(next, step)| paths.offer(next, way + step, is_land));
    }
    let sea = proposed.map(|at| open.holding(at));
    let is_out_of_reach = |at: usize| {
        Some(open.holding(at)) == sea && nearest[at].is_some_and(|(way, _)| way > REACH)
    };
    let stays_sea = without_pockets(graph, is_out_of_reach);
    let marker = |at: usize| {
        nearest[at].map(|(_, shows)| (at, if stays_sea[at] { Shows::Sea } else { shows }))
    };
    let settled = (0..nearest.len()).filter_map(marker);
    Some(proposed.map(|at| (at, Shows::Sea)).into_iter().chain(settled).collect())
}

/// For each superpixel, whether it is in one of the large pieces that a test picks.
fn without_pockets(graph: &Graph, is_picked: impl Fn(usize) -> bool) -> Vec<bool> {
    let (pieces, piece_of) = graph.pieces(&is_picked);
    let area =
        |at: usize| if is_picked(at) { pieces.regions[piece_of[at] as usize].area } else { 0.0 };
    let largest = (0..piece_of.len()).map(area).fold(0.0, f32::max);
    (0..piece_of.len()).map(|at| area(at) > POCKET_SHARE * largest).collect()
}

/// For each open segment, whether its seeds have split it along no distinct edge. `None` if none is.
fn unsettled(painting: &Painting, open: &Segments, seeded: &Segments) -> Option<Vec<bool>> {
    let inner = || {
        let sides = painting.superpixels.graph.sides();
        sides.filter(|&(own, other, _)| open.holding(own) == open.holding(other))
    };
    let mut usual = vec![SuperpixelBorder::default(); open.shows.len()];
    inner().for_each(|(own, _, border)| usual[open.holding(own)] += *border);
    // The length of each one's split, and of the distinct part of that.
    let mut splits = vec![[0.0; 2]; usual.len()];
    for (own, other, border) in inner() {
        if seeded.is_sea(seeded.holding(own)) != seeded.is_sea(seeded.holding(other)) {
            let segment = open.holding(own);
            let least = (DISTINCT_RATIO * usual[segment].unbroken_strength()).max(FAINTEST_EDGE);
            splits[segment][0] += border.length;
            splits[segment][1] += border.length * f32::from(border.unbroken_strength() > least);
        }
    }
    let unsettled: Vec<bool> =
        splits.iter().map(|[all, distinct]| *distinct < DISTINCT_SHARE * all).collect();
    unsettled.contains(&true).then_some(unsettled)
}
