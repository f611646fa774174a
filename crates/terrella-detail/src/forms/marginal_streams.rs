//! Leads meltwater along each edge of a glacier's tongue, and down to the river at its snout.
//!
//! Where a stream would have to climb, or runs into the corner between two glaciers, it goes under the ice.

use std::collections::HashMap;

use glam::Vec3;
use terrella_planet::base::hash::hash1;
use terrella_planet::base::math::{inverse_lerp, lerp, lerp_range};
use terrella_planet::sphere::ChartedPoint;

use super::course::ValleyStretch;
use super::glaciers::half_width_m;
use super::ice_flow::snow_line_over_m;
use super::ice_outline::{IceOutline, IceSpan, IceTransect};
use super::list::IceMargin;
use crate::patch::LatticePatch;
use crate::refine::{LevelContext, PaddedTile, is_near};
use crate::rivers::{RecentCells, RiverReach, Vertex};

/// The ice draws back from the wall between these depths under the snow line.
const THAWING_M: [f32; 2] = [-120.0, 0.0];
/// A little higher, a margin still keeps its neighbours from clearing its ice.
const OUTLINED_M: f32 = -400.0;
/// Each side's share of the valley's flow, which grows between these depths under the snow line.
const FLOW_SHARE: [f32; 2] = [0.05, 0.4];
const GATHERING_M: [f32; 2] = [0.0, 700.0];
/// The streams join the river at least this many half-widths below the last course.
const OUTLET_OUT: f32 = 1.3;
/// A margin clears the ice to this many half-widths out, and over a range between these.
const CLEARED_OUT: f32 = 1.3;
const RANGE_M: [f32; 2] = [200.0, 700.0];
/// Gravel fills the hollows behind a stream where the ground rises from it, between these slopes.
const FILLED_SLOPE: [f32; 2] = [-0.04, 0.01];
/// A margin depends on the courses this far from it.
const SURVEYED_SAMPLES: i32 = 44;
/// No stream runs where it would have to cut a trench, between these depths.
const ENTRENCHED_M: [f32; 2] = [50.0, 25.0];
/// How often a piece is halved to find where it meets another glacier.
const BISECTIONS: usize = 6;

#[derive(Clone, Copy)]
struct MarginPoint {
    vertex: Vertex,
    under_snow_line_m: f32,
    inflow_m3s: f32,
    range_m: f32,
}

/// What other glaciers leave of a span's edge, and the span that it runs into.
#[derive(Clone, Copy)]
struct OpenEdge {
    ends: [MarginPoint; 2],
    runs_into: Option<usize>,
}

/// The margins of some courses.
pub(super) fn along(
    scale: &LevelContext,
    (parent, window): (&PaddedTile, &PaddedTile),
    courses: &[ValleyStretch],
) -> Vec<IceMargin> {
    let snow_lines = RecentCells::new(scale.planet);
    let snow_line_m = |at: &Vertex| snow_line_over_m(scale, &snow_lines, at).unwrap_or(f32::MAX);
    let is_thawing = |at: &RiverReach| snow_line_m(&at.to) - at.to.floor_m > OUTLINED_M;
    let patches = LatticePatch::around(window.id, SURVEYED_SAMPLES);
    let mut courses: Vec<&RiverReach> = courses.iter().map(|course| &course.reach).collect();
    courses.retain(|course| is_near(&patches, &course.from.place, 0));
    if !courses.iter().copied().any(is_thawing) {
        return Vec::new();
    }
    let outline = IceOutline::new(scale, parent, &courses);
    let open_edge = |span: &IceSpan| {
        let ends = span.transects.map(|index| &outline.transects[index]);
        let ends = ends.map(|at| point(at, snow_line_m(&at.middle), span.bank));
        ends.iter().any(|end| end.under_snow_line_m > OUTLINED_M).then_some(())?;
        clipped(&outline, span, ends)
    };
    let edges: Vec<Option<OpenEdge>> = outline.spans.iter().map(open_edge).collect();
    let older = window.reaches.iter().filter(|river| river.is_older_than(scale.spacing_m));
    let onward = older.map(|river| (river.from.place.bits(), &river.to)).collect();

    let mut margins = Vec::new();
    for (span, edge) in outline.spans.iter().zip(&edges) {
        let Some(OpenEdge { ends: [from, to], runs_into }) = *edge else { continue };
        let valley = courses[span.course];
        let junction = runs_into.and_then(|other| junction(&to, &edges[other]?));
        margins.push(margin(scale, valley, [from, junction.unwrap_or(to)], span.bank));
        if span.is_snout
            && runs_into.is_none()
            && let Some(outlet) = outlet(scale, &onward, &valley.to)
        {
            let floor_m = valley.surface_m(outlet).min(to.vertex.floor_m);
            let vertex = Vertex { place: outlet.place, key: outlet.key, floor_m, ..to.vertex };
            let last = margin(scale, valley, [to, MarginPoint { vertex, ..to }], span.bank);
            margins.push(IceMargin { joins_river: true, ..last });
        }
    }
    margins
}

fn point(transect: &IceTransect, snow_line_m: f32, bank: f32) -> MarginPoint {
    let under_snow_line_m = snow_line_m - transect.water_m;
    let key = hash1(transect.middle.key, bank.to_bits());
    let range_m = (CLEARED_OUT - transect.edge_out) * half_width_m(transect.middle.spread_m);
    MarginPoint {
        vertex: Vertex {
            spread_m: inverse_lerp(THAWING_M, under_snow_line_m)
                * inverse_lerp(ENTRENCHED_M, transect.entrenched_m()),
            depth_m: inverse_lerp(FILLED_SLOPE, transect.outward_slope()),
            ..Vertex::new(ChartedPoint::new(transect.edge), key, Vec3::ZERO, transect.water_m)
        },
        under_snow_line_m,
        inflow_m3s: transect.inflow_m3s,
        range_m: range_m.clamp(RANGE_M[0], RANGE_M[1]),
    }
}

fn clipped(outline: &IceOutline, span: &IceSpan, ends: [MarginPoint; 2]) -> Option<OpenEdge> {
    let [upper, lower] = [0, 1].map(|end| outline.burying_transect(span, end));
    let meeting = |open: &MarginPoint, buried: &MarginPoint, mut burying: usize| {
        let place = |share: f32| {
            open.vertex
                .place
                .direction
                .lerp(buried.vertex.place.direction, share.into())
                .normalize()
        };
        let (mut clear, mut covered) = (0.0, 1.0);
        for _ in 0..BISECTIONS {
            let middle = 0.5 * (clear + covered);
            match outline.burying(place(middle), span.course, &span.transects) {
                Some(other) => (covered, burying) = (middle, other),
                None => clear = middle,
            }
        }
        let floor_m = lerp(open.vertex.floor_m, buried.vertex.floor_m, covered);
        let place = ChartedPoint::new(place(covered));
        let vertex = Vertex { place, key: buried.vertex.key, floor_m, ..open.vertex };
        (MarginPoint { vertex, ..*open }, burying)
    };
    let [from, to] = &ends;
    match (upper, lower) {
        (None, None) => Some(OpenEdge { ends, runs_into: None }),
        (Some(other), None) => {
            Some(OpenEdge { ends: [meeting(to, from, other).0, *to], runs_into: None })
        }
        (None, Some(other)) => {
            let (end, other) = meeting(from, to, other);
            Some(OpenEdge { ends: [*from, end], runs_into: Some(other) })
        }
        (Some(_), Some(_)) => None,
    }
}

/// The nearer end of the edge that a stream runs into, if that lies lower.
fn junction(end: &MarginPoint, other: &OpenEdge) -> Option<MarginPoint> {
    let apart = |at: &MarginPoint| at.vertex.place.direction.distance(end.vertex.place.direction);
    let [upper, lower] = other.ends;
    let nearer = if apart(&upper) < apart(&lower) { upper } else { lower };
    (nearer.vertex.floor_m < end.vertex.floor_m).then_some(nearer)
}

fn margin(
    scale: &LevelContext,
    valley: &RiverReach,
    [from, to]: [MarginPoint; 2],
    bank: f32,
) -> IceMargin {
    let flows = from.vertex.spread_m.min(to.vertex.spread_m) == 1.0
        && from.vertex.floor_m >= to.vertex.floor_m
        && from.vertex.floor_m > valley.base_level_m;
    let gathered = lerp_range(FLOW_SHARE, inverse_lerp(GATHERING_M, from.under_snow_line_m));
    let turned = from.inflow_m3s / valley.discharge_m3s.max(from.inflow_m3s).max(f32::MIN_POSITIVE);
    let share = if flows { gathered.max(turned) } else { 0.0 };
    let reach = RiverReach {
        discharge_m3s: share * valley.discharge_m3s,
        formative_m3s: share * valley.discharge_m3s,
        basin_km2: share * valley.basin_km2,
        base_level_m: valley.base_level_m,
        has_meandered: true,
        is_marginal: true,
        ..RiverReach::new(from.vertex, to.vertex, valley.country)
    };
    let course = ValleyStretch::new(scale, &reach, from.range_m.max(to.range_m));
    IceMargin { course, ice_side: -bank, joins_river: false }
}

/// The first vertex of the river that is clear of a snout.
fn outlet<'a>(
    scale: &LevelContext,
    onward: &HashMap<[u64; 3], &'a Vertex>,
    snout: &Vertex,
) -> Option<&'a Vertex> {
    let next = |vertex: &Vertex| onward.get(&vertex.place.bits()).copied();
    let clear = f64::from(OUTLET_OUT * half_width_m(snout.spread_m)) / scale.planet.grid.radius_m();
    std::iter::successors(next(snout), |vertex| next(vertex)).find(|vertex| {
        vertex.place.direction.distance(snout.place.direction) > clear || next(vertex).is_none()
    })
}
