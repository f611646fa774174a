//! Lanes split the ground as cracks split mud: each starts square to the nearest street, crosses the
//! widest open space, and ends on the next. So they meet in threes, and blocks come out long and narrow.

use glam::DVec2;

use super::Street;
use super::geometry::{heading, length_m, middle, relaxed, strip};
use super::graph::STEP_M;
use super::layout::TownLayout;

/// The rounds of splitting: the open ground that each needs, in those of the last, and its lanes' width.
pub(super) const BROAD: &[(f64, f64)] = &[(14.0, 6.5), (7.0, 5.5), (3.5, 4.6)];
pub(super) const NARROW: &[(f64, f64)] = &[(1.8, 3.8), (1.0, 3.0)];
/// The farthest that ground lies from a street: by the market, at the town's edge, and in a village.
const CORE_CLEARANCE_M: f64 = 25.0;
const EDGE_CLEARANCE_M: f64 = 36.0;
const VILLAGE_CLEARANCE_M: f64 = 52.0;
/// Lanes run out to this remoteness.
const OUTSKIRTS: f64 = 1.3;
/// In clearances: how far a lane reaches for a street to start from, how long it may be, and how near it
/// must come to another to end on it.
const ATTACHING: f64 = 2.3;
const LONGEST: f64 = 7.0;
const JOINING: f64 = 0.55;
const STEEPEST_GRADE: f32 = 0.2;

pub(super) fn split(layout: &mut TownLayout, rounds: &[(f64, f64)]) {
    let brief = layout.brief;
    let is_wanted = |&&(size, _): &&(f64, f64)| {
        brief.kind.is_settlement()
            && if brief.is_town() {
                size * CORE_CLEARANCE_M < 0.7 * brief.radius_m
            } else {
                size == 1.0 && brief.chance(40) < 0.7
            }
    };
    for &(size, width_m) in rounds.iter().filter(is_wanted) {
        let step_m = 0.4 * size * CORE_CLEARANCE_M;
        let count = (layout.site.reach_m / step_m) as i32;
        let lattice = (-count..=count)
            .flat_map(|y| (-count..=count).map(move |x| DVec2::new(x.into(), y.into()) * step_m));
        let mut seeds: Vec<(f64, DVec2)> = lattice
            .filter(|&at| layout.remoteness(at) < OUTSKIRTS)
            .map(|at| {
                let at = at + step_m * DVec2::new(brief.chance_at(41, at), brief.chance_at(42, at));
                (
                    layout.remoteness(at).sqrt()
                        + 4.0 * step_m / brief.radius_m * brief.chance_at(43, at),
                    at,
                )
            })
            .collect();
        seeds.sort_by(|a, b| a.0.total_cmp(&b.0));
        // The second pass reaches the ground that the first has opened up.
        for &(_, at) in seeds.iter().chain(&seeds) {
            let remoteness = layout.remoteness(at);
            let least_m = if brief.is_town() {
                CORE_CLEARANCE_M
                    + (EDGE_CLEARANCE_M - CORE_CLEARANCE_M)
                        * remoteness
                        * remoteness.max(1.0).powi(4)
            } else {
                VILLAGE_CLEARANCE_M
            };
            if let Some((line, is_joined)) = crack(layout, at, size * least_m, size > 3.0) {
                let mut line = relaxed(&line, 1);
                let last = line.len() - 1;
                line[0] = layout.graph.junction(line[0]);
                if is_joined {
                    line[last] = layout.graph.junction(line[last]);
                }
                layout.graph.add(Street {
                    line,
                    width_m: width_m - 0.6 * f64::from(brief.aridity),
                    is_main: false,
                    name: None,
                });
            }
        }
    }
}

/// A lane through an open place, and whether it ends on a street.
fn crack(
    layout: &TownLayout,
    through: DVec2,
    clearance_m: f64,
    may_bridge: bool,
) -> Option<(Vec<DVec2>, bool)> {
    let TownLayout { brief, site, graph, .. } = layout;
    (graph.nearest(through, clearance_m).is_none()
        && site.is_buildable(through)
        && layout.remoteness(through) < OUTSKIRTS)
        .then_some(())?;
    let is_open = |ends: [DVec2; 2]| layout.taken.is_free(&strip(ends, 7.0));
    is_open([through - 0.4 * CORE_CLEARANCE_M, through + 0.4 * CORE_CLEARANCE_M]).then_some(())?;
    let start = graph.nearest(through, ATTACHING * clearance_m)?.at;
    let mut way = (through - start).normalize();
    // Some peoples lay out straight streets, and in a desert they wind, for the shade.
    let winding = (0.03 + 0.2 * brief.habit(1) + 0.14 * f64::from(brief.aridity))
        * (CORE_CLEARANCE_M / clearance_m).sqrt();
    let is_blind =
        !may_bridge && brief.chance_at(44, through) < 0.06 + 0.3 * f64::from(brief.aridity);
    let mut line = vec![start];
    while (line.len() as f64) * STEP_M < clearance_m * if is_blind { 1.6 } else { LONGEST } {
        let at = line[line.len() - 1];
        let grade =
            |way: &DVec2| (site.height(at + *way * STEP_M) - site.height(at)).abs() / STEP_M as f32;
        way = way.rotate(heading(2.0 * winding * brief.noise(at, 2.5 * clearance_m)));
        if grade(&way) > STEEPEST_GRADE && line.len() > 1 {
            way = [0.35, -0.35]
                .map(|turn| way.rotate(heading(turn)))
                .into_iter()
                .min_by(|a, b| grade(a).total_cmp(&grade(b)))?;
        }
        let next = at + way * STEP_M;
        let is_passable = |at: DVec2| {
            site.is_buildable(at)
                || may_bridge && site.shore(at) > 10.0 && site.is_within(at) && site.slope(at) < 0.5
        };
        if let Some(met) = graph.crossings([at + 0.5 * way, next]).first() {
            line.push(met.at);
            return (length_m(&line) > clearance_m).then_some((line, true));
        }
        let is_blocked = !is_open([at + 3.0 * way, next])
            || !is_passable(next)
            || !is_passable(middle(&[at, next]));
        if is_blocked || layout.remoteness(next) > OUTSKIRTS {
            break;
        }
        line.push(next);
        let is_under_way = next.distance(start) > clearance_m;
        if let Some(near) =
            graph.nearest(next, JOINING * clearance_m).filter(|_| is_under_way && !is_blind)
        {
            let toward = (near.at - next).normalize_or(way);
            if toward.dot(way) < -0.1 || !is_open([next, near.at]) {
                break;
            }
            way = (way + 0.7 * toward).normalize_or(way);
        }
    }
    (length_m(&line) > clearance_m).then_some((line, false))
}
