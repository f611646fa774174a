//! The main streets, and the ground that the town covers along them.

use std::f64::consts::{PI, TAU};

use glam::DVec2;
use terrella_planet::Water;
use terrella_planet::algorithms::{
    Connectivity, FlatRaster, Neighbours, RasterSize, ShortestPaths,
};

use super::brief::Approach;
use super::geometry::{heading, relaxed, resampled};
use super::graph::STEP_M;
use super::layout::TownLayout;
use super::{Street, harbour, site};

/// A step costs twice as much at this gradient, and so many times as much over a river or a brook.
const STEEP_GRADE: f32 = 0.09;
const RIVER_TOLL: f32 = 9.0;
const BROOK_TOLL: f32 = 3.0;
/// Luck in the going, over this distance, is what makes a track wind.
const LUCK_M: f64 = 130.0;
/// The town spreads so far into the country, as a share of its own ground.
const FARTHEST: f32 = 3.0;

/// Dijkstra's method from the market, until `visit` has had enough.
fn search(
    layout: &TownLayout,
    tolls: &FlatRaster,
    grade: f32,
    mut visit: impl FnMut(usize) -> bool,
) -> ShortestPaths {
    let site = layout.site;
    let nodes = RasterSize([site.side; 2]);
    let mut paths = ShortestPaths::new(nodes.node_count(), f32::INFINITY);
    let start = site.node(DVec2::ZERO);
    paths.offer(start, 0.0, start);
    while let Some(node) = paths.settle_next().filter(|&node| visit(node)) {
        for next in nodes.touching(node, Connectivity::SidesAndCorners) {
            let steps = if next.abs_diff(node) == 1 || next.abs_diff(node) == site.side {
                1.0
            } else {
                std::f32::consts::SQRT_2
            };
            let steepness = (site.height_m.values[next] - site.height_m.values[node])
                / (steps * site::STEP_M as f32 * grade);
            paths.offer(
                next,
                paths.costs[node] + steps * (tolls.values[next] + steepness * steepness),
                node,
            );
        }
    }
    paths
}

fn tolls(layout: &TownLayout, luck: f64) -> FlatRaster {
    let site = layout.site;
    FlatRaster::from_fn([site.side; 2], |x, y| {
        let node = y * site.side + x;
        let at = site.position(node);
        let luck = 1.0
            + luck
                * (0.7 * layout.brief.noise(at, LUCK_M)
                    + 0.3 * layout.brief.noise(at, 3.0 * LUCK_M));
        match site.water.values[node] {
            Water::Dry if site.brook_m.values[node] < 5.0 || site.shore_m.values[node] < 12.0 => {
                BROOK_TOLL
            }
            Water::Dry => luck as f32 + site.watered.values[node].powi(4),
            Water::River => RIVER_TOLL,
            _ => f32::INFINITY,
        }
    })
}

pub(super) fn lay(layout: &mut TownLayout, roads: &[Approach]) {
    let (brief, site) = (layout.brief, layout.site);
    let width_m =
        if brief.is_town() { (4.0 + 0.25 * brief.people.sqrt().sqrt()).min(9.5) } else { 4.5 };
    let mut bearings = Vec::new();
    for road in roads {
        let ends = [road.line[0], road.line[road.line.len() - 1]];
        bearings.extend(
            ends.iter()
                .filter(|end| end.length() > 0.5 * site.reach_m)
                .map(|end| libm::atan2(end.y, end.x)),
        );
        let name = road.leads_to.as_ref().map(|town| format!("{town} Road"));
        let line = relaxed(&road.line, 2);
        layout.graph.merge(Street {
            line,
            width_m: width_m + f64::from(road.is_trunk),
            is_main: true,
            name,
        });
    }

    let paths = search(layout, &tolls(layout, 1.1), STEEP_GRADE, |_| true);
    let lay_track = |layout: &mut TownLayout, end: DVec2| {
        let way: Vec<DVec2> = paths
            .path(site.node(DVec2::ZERO), site.node(end))
            .into_iter()
            .map(|node| site.position(node))
            .collect();
        let line = resampled(&relaxed(&relaxed(&way, 3), 3), STEP_M);
        layout.graph.merge(Street { line, width_m: width_m - 0.7, is_main: true, name: None });
    };
    let is_reached = |at: DVec2| site.is_dry(at) && paths.costs[site.node(at)].is_finite();
    layout.harbour = harbour::choose(layout, &paths.costs);
    layout.harbour.into_iter().for_each(|at| lay_track(layout, harbour::behind(site, at)));

    // Tracks to the country fill the widest gaps between the roads.
    let wanted = match brief.people {
        _ if !brief.kind.is_settlement() => 1,
        _ if !brief.is_town() => 2 + (2.6 * brief.chance(10)) as usize,
        people => (2.2 + 0.26 * people.sqrt().sqrt()) as usize,
    };
    for attempt in 0..wanted.saturating_sub(bearings.len()) {
        bearings.sort_by(f64::total_cmp);
        let gap = |index: usize| {
            (
                bearings[index],
                (bearings[(index + 1) % bearings.len()] - bearings[index] - 1e-9).rem_euclid(TAU),
            )
        };
        let (first, width) = (0..bearings.len())
            .map(gap)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or((TAU * brief.chance(11), TAU));
        let bearing = (first + width * (0.38 + 0.24 * brief.chance(20 + attempt as u32)) + PI)
            .rem_euclid(TAU)
            - PI;
        bearings.push(bearing);
        let way = heading(bearing);
        let mut inward = (0..16).map(|step| way * site.reach_m * (0.96 - 0.04 * f64::from(step)));
        inward.find(|&at| is_reached(at)).into_iter().for_each(|end| lay_track(layout, end));
    }
}

/// Sets the remoteness. The going is quicker along the main streets, so the town grows out along them.
pub(super) fn spread(layout: &mut TownLayout) {
    let (brief, site) = (layout.brief, layout.site);
    let mut tolls = tolls(layout, 0.6);
    let on_street = if brief.is_town() { 0.62 } else { 0.2 + 0.5 * brief.chance(12) as f32 };
    let streets = layout.graph.streets();
    streets
        .iter()
        .flat_map(|street| resampled(&street.line, 0.5 * site::STEP_M))
        .for_each(|at| tolls.values[site.node(at)] = on_street);
    // A port is drawn out toward its harbour.
    for at in
        layout.harbour.iter().flat_map(|&at| resampled(&[DVec2::ZERO, at], 0.5 * site::STEP_M))
    {
        tolls.values[site.node(at)] = tolls.values[site.node(at)].min(0.18);
    }
    let share = (site::STEP_M / brief.radius_m).powi(2) as f32 / std::f32::consts::PI;
    let mut remoteness = layout.remoteness.clone();
    let mut covered = 0.0;
    search(layout, &tolls, 2.5 * STEEP_GRADE, |node| {
        remoteness.values[node] = covered;
        covered += share * f32::from(site.is_buildable(site.position(node)));
        covered < FARTHEST
    });
    layout.remoteness = remoteness;
}
