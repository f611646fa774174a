//! The streets while they are being laid: edges that can be found, and split where another joins them.

use glam::DVec2;
use terrella_planet::sphere::nearest_on;

use super::Street;
use super::geometry::{BucketGrid, crossing};

/// A street has a point about so often. One that comes this near to another runs in it.
pub(super) const STEP_M: f64 = 13.0;
const MERGING_M: f64 = 12.0;
/// A junction that is this near to a point of a street is put at that point.
const SNAPPING_M: f64 = 2.5;
const FIRST_SEARCH_M: f64 = 30.0;

#[derive(Clone, Copy)]
struct StreetEdge {
    ends: [DVec2; 2],
    street: usize,
    next: Option<usize>,
}

/// A point on an edge.
#[derive(Clone, Copy)]
pub(super) struct StreetPoint {
    edge: usize,
    pub at: DVec2,
    pub along: DVec2,
    pub width_m: f64,
}

pub(super) struct StreetGraph {
    edges: Vec<StreetEdge>,
    /// Each with its first edge. Their lines are filled in at the end.
    streets: Vec<(usize, Street)>,
    grid: BucketGrid,
}

impl StreetGraph {
    pub fn new(reach_m: f64) -> Self {
        Self { edges: Vec::new(), streets: Vec::new(), grid: BucketGrid::new(reach_m) }
    }

    fn point(&self, edge: usize, at: DVec2) -> StreetPoint {
        let StreetEdge { ends: [from, to], street, .. } = self.edges[edge];
        StreetPoint {
            edge,
            at,
            along: (to - from).normalize_or(DVec2::X),
            width_m: self.streets[street].1.width_m,
        }
    }

    /// The search widens by steps, so that among dense streets it costs the same at any range.
    pub fn nearest(&self, at: DVec2, within_m: f64) -> Option<StreetPoint> {
        let wider = |&range_m: &f64| (range_m < within_m).then(|| (3.0 * range_m).min(within_m));
        std::iter::successors(Some(within_m.min(FIRST_SEARCH_M)), wider)
            .find_map(|range_m| self.nearest_within(at, range_m))
    }

    fn nearest_within(&self, at: DVec2, within_m: f64) -> Option<StreetPoint> {
        let mut best = (within_m * within_m, None);
        for edge in self.grid.near(&[at - within_m, at + within_m]) {
            let on_edge = nearest_on(self.edges[edge].ends, at).0;
            if on_edge.distance_squared(at) < best.0 {
                best = (on_edge.distance_squared(at), Some((edge, on_edge)));
            }
        }
        best.1.map(|(edge, at)| self.point(edge, at))
    }

    /// In order along a segment.
    pub fn crossings(&self, segment: [DVec2; 2]) -> Vec<StreetPoint> {
        let crossed = self
            .grid
            .near(&segment)
            .filter_map(|edge| Some(self.point(edge, crossing(segment, self.edges[edge].ends)?)));
        let mut crossed: Vec<StreetPoint> = crossed.collect();
        crossed.sort_by(|a, b| a.at.distance(segment[0]).total_cmp(&b.at.distance(segment[0])));
        crossed.dedup_by(|a, b| a.at.distance(b.at) < SNAPPING_M);
        crossed
    }

    /// Makes a vertex of the street that is nearest to a place, for another to share.
    pub fn junction(&mut self, near: DVec2) -> DVec2 {
        let Some(StreetPoint { edge, at, .. }) = self.nearest(near, 2.0 * MERGING_M) else {
            return near;
        };
        let old = self.edges[edge];
        if let Some(end) = old.ends.into_iter().find(|end| end.distance(at) < SNAPPING_M) {
            return end;
        }
        self.edges[edge] =
            StreetEdge { ends: [old.ends[0], at], next: Some(self.edges.len()), ..old };
        self.push(StreetEdge { ends: [at, old.ends[1]], ..old });
        at
    }

    fn push(&mut self, edge: StreetEdge) {
        self.grid.add(&edge.ends, self.edges.len());
        self.edges.push(edge);
    }

    /// Its line must cross no other.
    pub fn add(&mut self, mut street: Street) {
        let mut line = std::mem::take(&mut street.line);
        line.dedup();
        let first = self.edges.len();
        for (index, &ends) in line.array_windows().enumerate() {
            self.push(StreetEdge {
                ends,
                street: self.streets.len(),
                next: (index + 2 < line.len()).then_some(first + index + 1),
            });
        }
        self.streets.extend((line.len() > 1).then_some((first, street)));
    }

    /// Adds the stretches of a street, with points a step apart, that do not run in another.
    pub fn merge(&mut self, street: Street) {
        let line = &street.line;
        let is_shared: Vec<bool> =
            line.iter().map(|&at| self.nearest(at, MERGING_M).is_some()).collect();
        let mut stretches = Vec::new();
        let mut first = 0;
        for run in is_shared.chunk_by(|a, b| a == b) {
            let end = first + run.len();
            if !run[0] && run.len() > 1 {
                let before = first.checked_sub(1).map(|index| self.junction(line[index]));
                let after = line.get(end).map(|&at| self.junction(at));
                stretches.push(
                    before
                        .into_iter()
                        .chain(line[first..end].iter().copied())
                        .chain(after)
                        .collect(),
                );
            }
            first = end;
        }
        for line in stretches {
            self.add(Street { line, name: street.name.clone(), ..street });
        }
    }

    pub fn streets(&self) -> Vec<Street> {
        let traced = |(first, street): &(usize, Street)| {
            let edges = std::iter::successors(Some(&self.edges[*first]), |edge| {
                Some(&self.edges[edge.next?])
            });
            let line = std::iter::once(self.edges[*first].ends[0])
                .chain(edges.map(|edge| edge.ends[1]))
                .collect();
            Street { line, name: street.name.clone(), ..*street }
        };
        self.streets.iter().map(traced).collect()
    }
}
