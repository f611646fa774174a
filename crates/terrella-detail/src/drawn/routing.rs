//! Where water goes on ground that a stroke has changed.

use glam::{DVec2, DVec3};
use terrella_planet::algorithms::{Connectivity, Neighbours, RasterSize, ShortestPaths};
use terrella_planet::base::hash::smooth_noise;
use terrella_planet::base::math::lerp;
use terrella_planet::terrain::sculpt::{Brook, FineStroke};
use terrella_planet::{Brush, Planet, Water};

use super::forms::Stamp;
use super::spot::StrokeSample;
use crate::channel_half_width_m;

/// So many of the greatest streams that run into a form are led on; lesser ones end at it.
const MOST_TURNED: usize = 24;
/// What a step costs more for each step's length that water would have to be dug down, and for rising.
const DIGGING_COST: f32 = 40.0;
/// A stream would rather cut into an old slope than into a new hill.
const INTRUDING_COST: f32 = 2.0 * DIGGING_COST;
const CLIMBING_COST: f32 = 60.0;
/// What leaving the ground that was read costs, in its widths, where there is no stream to join.
const LEAVING_COST: f32 = 1.5;
/// The outflow of a lake that no stream feeds.
const SPRING_M3S: f32 = 0.03;
const LEAST_FALL: f32 = 0.0005;
/// A drawn river has a point every so many radii, and sways by this share of one.
const DRAWN_STEP_RADII: f64 = 0.2;
const DRAWN_SWAY_RADII: f64 = 0.3;
const MOST_DRAWN_POINTS: f64 = 4000.0;

/// The ground around a stroke, on its plane, row by row.
pub(super) struct GroundGrid {
    pub size: [usize; 2],
    pub first: DVec2,
    pub step_m: f64,
    pub samples: Vec<StrokeSample>,
    pub radii: Vec<f32>,
}

impl GroundGrid {
    pub fn flat(&self, node: usize) -> DVec2 {
        self.first
            + self.step_m * DVec2::new((node % self.size[0]) as f64, (node / self.size[0]) as f64)
    }

    fn node_at(&self, flat: DVec2) -> Option<usize> {
        let at = ((flat - self.first) / self.step_m).round();
        let is_on_grid =
            at.min_element() >= 0.0 && at.x < self.size[0] as f64 && at.y < self.size[1] as f64;
        is_on_grid.then(|| at.y as usize * self.size[0] + at.x as usize)
    }
}

/// A short piece of a stream: its upper and lower end, each with the water's height.
pub(super) struct Stream {
    pub ends: [(DVec2, f32); 2],
    pub discharge_m3s: f32,
}

/// A point where a stream can end, with the water's height there.
type Outfall = (DVec2, f32);

/// New courses for the streams that run into a form, and a lake's outlet.
pub(super) fn turned_streams(
    stamp: &Stamp,
    grid: &GroundGrid,
    streams: &[Stream],
    radii_at: impl Fn(DVec2) -> f32,
) -> Vec<Brook> {
    let brush = stamp.stroke.brush();
    let mut outfalls: Vec<Option<Outfall>> = (0..grid.samples.len())
        .map(|node| {
            let sample = &grid.samples[node];
            let is_own_lake = brush == Brush::Lake && grid.radii[node] < 1.0;
            (sample.is_wet() && !is_own_lake).then(|| (grid.flat(node), sample.surface_m))
        })
        .collect();
    let mut inflows: Vec<(Outfall, f32)> = Vec::new();
    let mut taken_m3s: f32 = 0.0;
    for stream in streams {
        let [from, to] = stream.ends;
        let count = (2.0 * from.0.distance(to.0) / grid.step_m).ceil().max(1.0) as u32;
        let point = |step: u32| {
            let share = step as f32 / count as f32;
            (from.0.lerp(to.0, share.into()), lerp(from.1, to.1, share))
        };
        let mut above: Option<Outfall> = None;
        for here in (0..=count).map(point) {
            let Some(node) = grid.node_at(here.0) else { continue };
            if grid.radii[node] < 1.5 && stamp.turns(radii_at(here.0), stream.discharge_m3s) {
                inflows.extend(above.take().map(|above| (above, stream.discharge_m3s)));
                taken_m3s = taken_m3s.max(stream.discharge_m3s);
            } else {
                above = Some(here);
                if grid.radii[node] > 1.05
                    && outfalls[node].is_none_or(|(_, water_m)| here.1 < water_m)
                {
                    outfalls[node] = Some(here);
                }
            }
        }
    }
    inflows.sort_by(|a, b| b.1.total_cmp(&a.1));
    inflows.truncate(MOST_TURNED);
    if brush == Brush::Sea {
        return Vec::new();
    } else if brush == Brush::Lake {
        let gathered_m3s =
            inflows.iter().map(|(_, m3s)| m3s).sum::<f32>().max(taken_m3s).max(SPRING_M3S);
        let shore = (0..grid.radii.len()).filter(|&node| (0.7..1.0).contains(&grid.radii[node]));
        let outlet =
            course(grid, &outfalls, shore.collect(), None, stamp.fit.level_m, gathered_m3s, 0.0);
        return outlet.into_iter().collect();
    }
    let is_obstacle = matches!(brush, Brush::Raise | Brush::Range | Brush::Volcano);
    let shunning = if is_obstacle { INTRUDING_COST } else { 0.0 };
    let mut brooks = Vec::new();
    for ((start, water_m), m3s) in inflows {
        let sources = grid.node_at(start).into_iter().collect();
        let Some(brook) = course(grid, &outfalls, sources, Some(start), water_m, m3s, shunning)
        else {
            continue;
        };
        for &(point, water_m) in &brook.points {
            grid.node_at(point)
                .into_iter()
                .for_each(|node| outfalls[node] = Some((point, water_m)));
        }
        brooks.push(brook);
    }
    brooks
}

/// The easiest way from some nodes to water that lies lower than `water_m`, or else off the grid.
/// `shunning` is the added cost of a step in the middle of the form.
fn course(
    grid: &GroundGrid,
    outfalls: &[Option<Outfall>],
    sources: Vec<usize>,
    start: Option<DVec2>,
    water_m: f32,
    discharge_m3s: f32,
    shunning: f32,
) -> Option<Brook> {
    let nodes = RasterSize(grid.size);
    let step_m = grid.step_m as f32;
    let height_m = |node: usize| grid.samples[node].surface_m;
    let mut paths = ShortestPaths::new(nodes.node_count() + 1, f32::INFINITY);
    let beyond = nodes.node_count();
    sources.iter().for_each(|&node| paths.offer(node, 0.0, node));
    let is_lower =
        |&(_, below_m): &Outfall| below_m < water_m - LEAST_FALL * step_m || below_m <= 0.0;
    let (last, outfall) = loop {
        let node = paths.settle_next()?;
        if node == beyond {
            break (paths.tags[node] as usize, None);
        } else if let Some(outfall) =
            outfalls[node].filter(is_lower).filter(|_| paths.costs[node] > 0.0)
        {
            break (node, Some(outfall));
        }
        let cost = paths.costs[node];
        if nodes.around(node).contains(&node) {
            paths.offer(beyond, cost + LEAVING_COST * grid.size[0].min(grid.size[1]) as f32, node);
        }
        for next in nodes.touching(node, Connectivity::SidesAndCorners) {
            let length = (grid.flat(node).distance(grid.flat(next)) / grid.step_m) as f32;
            let dug = (height_m(next) - water_m).max(0.0) / step_m;
            let climbed = (height_m(next) - height_m(node)).max(0.0) / step_m;
            paths.offer(
                next,
                cost + length
                    * (1.0 + DIGGING_COST * dug + shunning * (1.0 - grid.radii[next]).max(0.0))
                    + CLIMBING_COST * climbed,
                node,
            );
        }
    };
    let before = |&node: &usize| Some(paths.tags[node] as usize).filter(|&before| before != node);
    let way: Vec<usize> = std::iter::successors(Some(last), before).collect();
    let mut points: Vec<(DVec2, f32)> =
        way.iter().rev().map(|&node| (grid.flat(node), height_m(node))).collect();
    points[0] = (start.unwrap_or(points[0].0), water_m);
    points.extend(outfall);
    let lowest_m = outfall.map_or(0.0, |(_, water_m)| water_m).min(water_m);
    let deepest_m = run_downhill(&mut points, lowest_m);
    let valley_m = valley_m(discharge_m3s, deepest_m).max(1.5 * step_m);
    let widest_m = 0.3 * step_m * grid.size[0].min(grid.size[1]) as f32 / 2.0;
    Some(Brook {
        points: rounded(&rounded(&points)),
        discharge_m3s,
        valley_m: valley_m.min(widest_m),
    })
}

/// Lowers each point to the lowest before it, and returns the deepest cut.
fn run_downhill(points: &mut [(DVec2, f32)], lowest_m: f32) -> f32 {
    let mut deepest_m: f32 = 0.0;
    let mut above = points[0];
    for point in points {
        let fall_m = LEAST_FALL * above.0.distance(point.0) as f32;
        let water_m = point.1.min(above.1 - fall_m).max(lowest_m);
        deepest_m = deepest_m.max(point.1 - water_m);
        point.1 = water_m;
        above = *point;
    }
    deepest_m
}

fn valley_m(discharge_m3s: f32, deepest_m: f32) -> f32 {
    4.0 * channel_half_width_m(discharge_m3s) + 2.0 * deepest_m
}

/// Chaikin's corner cutting, which keeps the ends.
fn rounded(points: &[(DVec2, f32)]) -> Vec<(DVec2, f32)> {
    let cut = points.array_windows().flat_map(|&[from, to]| {
        [0.25, 0.75].map(|share| (from.0.lerp(to.0, share), lerp(from.1, to.1, share as f32)))
    });
    points.first().copied().into_iter().chain(cut).chain(points.last().copied()).collect()
}

/// A river that follows its stroke, with bends of its own. It ends where it first runs into the sea.
pub(super) fn drawn_river(
    stroke: &FineStroke,
    planet: &Planet,
    mut ground_at: impl FnMut(DVec3) -> StrokeSample,
) -> Vec<Brook> {
    let edges = &stroke.shape.edges;
    let length_m: f64 = edges.iter().map(|[from, to]| from.distance(*to)).sum();
    let step_m = (DRAWN_STEP_RADII * stroke.radius_m).max(length_m / MOST_DRAWN_POINTS);
    let key = planet.recipe.seed_for("fine rivers").key();
    let bend_m =
        (60.0 * f64::from(channel_half_width_m(stroke.amount))).clamp(4.0 * step_m, 12.0 * step_m);
    let mut line: Vec<DVec2> = Vec::new();
    for &[from, to] in edges {
        let count = (from.distance(to) / step_m).ceil().max(1.0) as u32;
        line.extend((0..count).map(|step| from.lerp(to, f64::from(step) / f64::from(count))));
    }
    line.extend(edges.last().map(|edge| edge[1]));
    let mut points = Vec::new();
    for (index, &point) in line.iter().enumerate() {
        let from_end = index.min(line.len() - 1 - index) as f64;
        let noise =
            smooth_noise(key, stroke.shape.place(point) * (planet.grid.radius_m() / bend_m));
        let sway = DRAWN_SWAY_RADII * stroke.radius_m * (from_end / 4.0).min(1.0);
        let point = point + 2.0 * sway * noise.truncate().as_dvec2();
        let ground = ground_at(stroke.shape.place(point));
        let is_sea = ground.is_wet() && ground.water == Water::Sea;
        if !(is_sea && points.is_empty()) {
            points.push((point, ground.surface_m));
            if is_sea {
                break;
            }
        }
    }
    if points.len() < 2 {
        return Vec::new();
    }
    run_downhill(&mut points, 0.0);
    let valley_m = (stroke.radius_m as f32)
        .max(valley_m(stroke.amount, 0.0))
        .min(stroke.shaping_reach_m() as f32);
    vec![Brook { points: rounded(&points), discharge_m3s: stroke.amount, valley_m }]
}

/// Leads each stream that runs into a drawn river's valley on to that river.
pub(super) fn captured_streams(
    river: &Brook,
    streams: &[Stream],
    is_taken: impl Fn(DVec2, f32) -> bool,
) -> Vec<Brook> {
    const CHECKS: u8 = 8;
    let join = |&Stream { ends: [from, to], discharge_m3s }: &Stream| {
        let point = |step: u8| {
            let share = f32::from(step) / f32::from(CHECKS);
            (from.0.lerp(to.0, share.into()), lerp(from.1, to.1, share))
        };
        let first_taken = (0..=CHECKS).find(|&step| is_taken(point(step).0, discharge_m3s))?;
        let (start, water_m) = point(first_taken.checked_sub(1)?);
        let away = |index: &usize| river.points[*index].0.distance(start);
        let nearest = (0..river.points.len()).min_by(|a, b| away(a).total_cmp(&away(b)))?;
        // It leans downstream, as tributaries do.
        let mouth = (nearest..river.points.len())
            .take_while(|index| away(index) < 1.2 * away(&nearest))
            .last()?;
        let mouth = river.points[mouth];
        let water_m = water_m.max(mouth.1);
        let onward = (to.0 - from.0).normalize_or_zero() * 0.25 * away(&nearest);
        let bend = (start.lerp(mouth.0, 0.3) + onward, water_m.midpoint(mouth.1));
        let points = rounded(&rounded(&[(start, water_m), bend, mouth]));
        Some(Brook {
            points,
            discharge_m3s,
            valley_m: valley_m(discharge_m3s, water_m - mouth.1).min(0.5 * river.valley_m),
        })
    };
    streams.iter().filter_map(join).collect()
}
