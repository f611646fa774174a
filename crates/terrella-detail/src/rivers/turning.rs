//! Joins the streams that run into a glacier's side to the marginal stream there.

use std::collections::HashMap;

use glam::DVec3;

use super::reach::{RiverReach, Vertex};
use super::strips::ReachStrips;
use crate::refine::LevelContext;

/// On coarse samples the ice seems to start this many of them before its marginal stream.
const BLURRED_SAMPLES: f64 = 1.5;

/// `is_iced` says whether a vertex lies under ice.
pub(super) fn turn_at_margins(
    scale: &LevelContext,
    reaches: &mut Vec<RiverReach>,
    is_iced: impl Fn(&Vertex) -> bool,
) {
    if !reaches.iter().any(|reach| reach.is_marginal) {
        return;
    }
    let mut left_dry = Vec::new();
    let radius_m = scale.planet.grid.radius_m();
    let margins = ReachStrips::new(reaches, radius_m, |reach| reach.is_marginal);
    for index in 0..reaches.len() {
        let reach = reaches[index];
        if reach.is_marginal
            || reach.trunk_m.is_none() && !is_iced(&reach.to)
            || is_iced(&reach.from)
        {
            continue;
        }
        let beyond = if is_iced(&reach.to) { BLURRED_SAMPLES * scale.spacing_radians } else { 0.0 };
        let way = [reach.from.place.direction, reach.to.place.direction + reach.bearing() * beyond];
        let near = margins.near(way[0], (way[0].distance(way[1]) * radius_m) as f32);
        let crossed = near.map(|margin| &reaches[margin]).filter(|margin| {
            crossing(way, [margin.from.place.direction, margin.to.place.direction]).is_some()
        });
        let lowest = crossed.map(|margin| margin.to).min_by(|a, b| a.floor_m.total_cmp(&b.floor_m));
        if let Some(junction) = lowest {
            left_dry.push(reach.to.place.bits());
            reaches[index].to = junction;
        }
    }
    drop_unfed(reaches, left_dry);
}

/// How far along one short arc it crosses another, from 0 to 1.
pub(crate) fn crossing(way: [DVec3; 2], edge: [DVec3; 2]) -> Option<f32> {
    let parting = |[from, to]: [DVec3; 2], ends: [DVec3; 2]| {
        let [first, second] = ends.map(|end| (to - from).cross(end - from).dot(from));
        (first * second < 0.0).then(|| (first / (first - second)) as f32)
    };
    parting(way, edge).and(parting(edge, way))
}

/// Drops the reaches below some vertices, until another stream comes in.
fn drop_unfed(reaches: &mut Vec<RiverReach>, mut left_dry: Vec<[u64; 3]>) {
    let mut arriving: HashMap<[u64; 3], usize> = HashMap::new();
    let mut onward = HashMap::new();
    for reach in reaches.iter() {
        *arriving.entry(reach.to.place.bits()).or_default() += 1;
        onward.insert(reach.from.place.bits(), reach.to.place.bits());
    }
    while let Some(start) = left_dry.pop() {
        if arriving.get(&start).is_none_or(|&count| count == 0)
            && let Some(end) = onward.remove(&start)
        {
            arriving.entry(end).and_modify(|count| *count -= 1);
            left_dry.push(end);
        }
    }
    reaches.retain(|reach| onward.contains_key(&reach.from.place.bits()));
}
