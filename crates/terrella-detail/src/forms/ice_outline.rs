//! The outline of a tile's glaciers, from transects across each, and the height of the meltwater along it.
//!
//! The water keeps to the contour where the ice meets the wall. Where the ground is lower than that, as at
//! the mouth of a side valley, it drops, and the ice draws back to a lower contour.

use std::collections::HashMap;
use std::iter::{once, successors};
use std::ops::Range;

use glam::DVec3;
use terrella_planet::base::hash::hash1;
use terrella_planet::base::math::lerp;
use terrella_planet::sphere::ChartedPoint;

use super::course::length_m;
use super::glaciers::half_width_m;
use crate::refine::{LevelContext, PaddedTile};
use crate::rivers::{ReachStrips, RiverReach, Vertex, crossing};

/// In half-widths of the ice: where a transect starts, and where the ice has thinned to an edge.
const TRANSECT_OUT: [f32; 2] = [0.15, 0.85];
const TRANSECT_STEPS: u8 = 7;
/// Transects are this many half-widths apart, or so many samples.
const GAP: f32 = 0.5;
const LEAST_GAP_SAMPLES: f32 = 2.0;
/// The water's greatest height above the valley's floor, as a share of the ice's thickness.
const HIGHEST_WATER: f32 = 0.8;
/// Water that has dropped stays down for this far, but for no fewer samples than the first or more than the second.
const INCISED_M: f32 = 3200.0;
const INCISED_SAMPLES: [f32; 2] = [6.0, 20.0];
/// A stream is in the open if it is so at this share of its way to an edge.
const UPSTREAM: f64 = 0.8;
/// The signs of the left bank and the right.
const BANKS: [f32; 2] = [1.0, -1.0];

/// One half of a transect.
pub(super) struct IceTransect {
    /// On the valley's floor, with the ice's thickness in its `spread_m`.
    pub middle: Vertex,
    /// One half-width of the ice, toward its edge.
    aside: DVec3,
    /// The ground at each step, up to the wall.
    grounds_m: Vec<f32>,
    pub water_m: f32,
    /// The greatest stream that has come to the edge here, or a little above.
    pub inflow_m3s: f32,
    /// Where the water runs, in half-widths and as a place.
    pub edge_out: f32,
    pub edge: DVec3,
}

/// The ice on one bank, between two transects.
pub(super) struct IceSpan {
    pub course: usize,
    pub bank: f32,
    pub transects: [usize; 2],
    pub is_snout: bool,
}

/// What is kept of a course, to find the spans near a place.
struct SpannedCourse {
    spans: Range<usize>,
    /// A circle that holds them, with its radius in radians.
    centre: DVec3,
    radius: f64,
    /// The courses whose circles meet it, in order.
    neighbours: Vec<usize>,
}

#[derive(Default)]
pub(super) struct IceOutline {
    pub transects: Vec<IceTransect>,
    pub spans: Vec<IceSpan>,
    courses: Vec<SpannedCourse>,
}

impl IceOutline {
    /// The courses have the ice's thickness in their `spread_m`.
    pub fn new(scale: &LevelContext, ground: &PaddedTile, courses: &[&RiverReach]) -> Self {
        let mut outline = Self::default();
        outline.survey(scale, ground, courses);
        outline.find_neighbours();
        outline.let_in(scale, &ground.reaches);
        outline.incise(scale);
        outline
    }

    /// A main stem's last transects are the first of its next course, so its outline is unbroken.
    fn survey(&mut self, scale: &LevelContext, ground: &PaddedTile, courses: &[&RiverReach]) {
        let mut leaving = HashMap::new();
        let mut arriving = HashMap::new();
        for (index, reach) in courses.iter().enumerate() {
            leaving.insert(reach.from.place.bits(), index);
            let main = arriving.entry(reach.to.place.bits()).or_insert(index);
            if reach.basin_km2 > courses[*main].basin_km2 {
                *main = index;
            }
        }
        let mut surveyed = Vec::new();
        for (course, &reach) in courses.iter().enumerate() {
            let end = reach.to.place.bits();
            let above = arriving.get(&reach.from.place.bits()).map_or(reach, |&at| courses[at]);
            let onward = leaving.get(&end).copied();
            let below = onward.filter(|_| arriving[&end] == course);
            let first = self.transects.len();
            for (middle, left) in lines_across(scale, above, reach, below.map(|at| courses[at])) {
                let half =
                    |bank: f32| IceTransect::new(scale, ground, middle, left * f64::from(bank));
                self.transects.extend(BANKS.map(half));
            }
            surveyed.push((first..self.transects.len(), below, onward.is_none()));
        }
        for (course, (own, below, is_snout)) in surveyed.iter().enumerate() {
            let mut lefts: Vec<usize> = own.clone().step_by(BANKS.len()).collect();
            lefts.extend(below.map(|below| surveyed[below].0.start));
            let first = self.spans.len();
            for (side, bank) in BANKS.into_iter().enumerate() {
                self.spans.extend(lefts.array_windows().map(|&[upper, lower]| IceSpan {
                    course,
                    bank,
                    transects: [upper + side, lower + side],
                    is_snout: *is_snout && lefts.last() == Some(&lower),
                }));
            }
            let centre =
                0.5 * (courses[course].from.place.direction + courses[course].to.place.direction);
            let ends = self.spans[first..].iter().flat_map(|span| span.transects);
            let farthest =
                ends.map(|at| self.transects[at].place(TRANSECT_OUT[1]).distance(centre));
            let radius =
                farthest.fold(centre.distance(courses[course].to.place.direction), f64::max);
            self.courses.push(SpannedCourse {
                spans: first..self.spans.len(),
                centre,
                radius,
                neighbours: Vec::new(),
            });
        }
    }

    /// Sweeps the circles along one axis.
    fn find_neighbours(&mut self) {
        let Some(axis) =
            self.courses.first().map(|at| at.centre.normalize().any_orthonormal_vector())
        else {
            return;
        };
        let circle = |(index, at): (usize, &SpannedCourse)| {
            (at.centre.dot(axis) - at.radius, at.centre, at.radius, index)
        };
        let mut circles: Vec<(f64, DVec3, f64, usize)> =
            self.courses.iter().enumerate().map(circle).collect();
        circles.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (rank, &(start, centre, radius, index)) in circles.iter().enumerate() {
            self.courses[index].neighbours.push(index);
            let abreast =
                circles[rank + 1..].iter().take_while(|other| other.0 < start + 2.0 * radius);
            for &(.., other) in
                abreast.filter(|at| at.1.distance_squared(centre) < (radius + at.2).powi(2))
            {
                self.courses[index].neighbours.push(other);
                self.courses[other].neighbours.push(index);
            }
        }
        self.courses.iter_mut().for_each(|course| course.neighbours.sort_unstable());
    }

    /// Lowers the water to each stream that comes to the edge.
    fn let_in(&mut self, scale: &LevelContext, rivers: &[RiverReach]) {
        let radius_m = scale.planet.grid.radius_m();
        let streams = ReachStrips::new(rivers, radius_m, |river| river.discharge_m3s > 0.0);
        let mut inlets = Vec::new();
        for span in &self.spans {
            let edge = span.transects.map(|at| self.transects[at].edge);
            let length_m = (edge[0].distance(edge[1]) * radius_m) as f32;
            for river in streams.near(edge[0], length_m).map(|index| &rivers[index]) {
                let way = [river.from.place.direction, river.to.place.direction];
                if let Some(share) = crossing(way, edge)
                    && self
                        .burying(way[0].lerp(way[1], UPSTREAM * f64::from(share)), span.course, &[])
                        .is_none()
                {
                    let floor_m = lerp(river.from.floor_m, river.to.floor_m, share);
                    inlets.push((span.transects[0], river.from.floor_m, 0.0));
                    inlets.push((span.transects[1], floor_m, river.discharge_m3s));
                }
            }
        }
        for (index, water_m, inflow_m3s) in inlets {
            let transect = &mut self.transects[index];
            transect.water_m = transect.water_m.min(water_m);
            transect.inflow_m3s = transect.inflow_m3s.max(inflow_m3s);
        }
    }

    fn incise(&mut self, scale: &LevelContext) {
        // A transect that runs up another glacier's valley says nothing of where the water is.
        let is_misled = |span: &&IceSpan| {
            let upper = &self.transects[span.transects[0]];
            upper.water_m < upper.highest_m() && self.burying_transect(span, 0).is_some()
        };
        let buried: Vec<usize> =
            self.spans.iter().filter(is_misled).map(|span| span.transects[0]).collect();
        for index in buried {
            self.transects[index].water_m = self.transects[index].highest_m();
        }
        let [least_m, most_m] = INCISED_SAMPLES.map(|samples| samples * scale.spacing_m);
        let incised = f64::from(INCISED_M.clamp(least_m, most_m)) / scale.planet.grid.radius_m();
        let mut onward = vec![None; self.transects.len()];
        self.spans.iter().for_each(|span| onward[span.transects[0]] = Some(span.transects[1]));
        let before: Vec<(DVec3, f32, f32)> = self
            .transects
            .iter()
            .map(|at| (at.middle.place.direction, at.water_m, at.inflow_m3s))
            .collect();
        for (start, &(place, water_m, inflow_m3s)) in before.iter().enumerate() {
            let below = successors(Some(start), |index| onward[*index]);
            for index in below.take_while(|&index| before[index].0.distance(place) < incised) {
                let transect = &mut self.transects[index];
                transect.water_m = transect.water_m.min(water_m);
                transect.inflow_m3s = transect.inflow_m3s.max(inflow_m3s);
            }
        }
        self.transects.iter_mut().for_each(IceTransect::find_edge);
    }

    /// The span that buries the edge at a span's upper end, 0, or at its lower, 1.
    pub fn burying_transect(&self, span: &IceSpan, end: usize) -> Option<usize> {
        let own = span.transects[end];
        self.burying(self.transects[own].edge, span.course, &[own])
    }

    /// The first span whose ice covers a place beside a course, of those that have none of the transects given.
    pub fn burying(&self, place: DVec3, course: usize, own: &[usize]) -> Option<usize> {
        let covers = |&index: &usize| {
            let IceSpan { transects, .. } = &self.spans[index];
            let [upper, lower] = transects.map(|at| &self.transects[at]);
            let [from, to] = [upper, lower].map(|at| at.middle.place.direction);
            !transects.iter().any(|at| own.contains(at))
                && is_within(place, [from, upper.edge, lower.edge, to])
        };
        let near = self.courses[course].neighbours.iter().map(|&index| &self.courses[index]);
        let around = near.filter(|at| at.centre.distance_squared(place) < at.radius * at.radius);
        around.flat_map(|at| at.spans.clone()).find(covers)
    }
}

/// Whether a place lies in either half of a quadrilateral.
#[inline(always)]
fn is_within(place: DVec3, corners: [DVec3; 4]) -> bool {
    let [a, b, c, d] = corners.map(|corner| corner - place);
    let turn = |from: DVec3, to: DVec3| from.cross(to).dot(place);
    let agree = |x: f64, y: f64, z: f64| x * y >= 0.0 && y * z >= 0.0 && z * x >= 0.0;
    let diagonal = turn(c, a);
    agree(turn(a, b), turn(b, c), diagonal) || agree(-diagonal, turn(c, d), turn(d, a))
}

/// The middle and the leftward direction of each transect of a course. The first halves the bend there,
/// and the last is left to the course below.
fn lines_across(
    scale: &LevelContext,
    above: &RiverReach,
    course: &RiverReach,
    below: Option<&RiverReach>,
) -> Vec<(Vertex, DVec3)> {
    let (from, to) = (course.from, below.map_or(course.to, |below| below.from));
    let left = |at: &Vertex, bearing: DVec3| at.place.direction.cross(bearing).normalize_or_zero();
    let upper = left(&from, above.bearing() + course.bearing());
    let lower = left(&to, course.bearing() + below.unwrap_or(course).bearing());
    let gap_m = (GAP * half_width_m(from.spread_m)).max(LEAST_GAP_SAMPLES * scale.spacing_m);
    let gaps = (length_m(scale, course) / gap_m).ceil() as u32;
    let between = (1..gaps).map(|step| {
        let share = step as f32 / gaps as f32;
        let place = from.place.direction.lerp(to.place.direction, share.into());
        let middle = Vertex {
            place: ChartedPoint::new(place.normalize()),
            key: hash1(from.key, step),
            floor_m: lerp(from.floor_m, to.floor_m, share),
            spread_m: lerp(from.spread_m, to.spread_m, share),
            ..from
        };
        (middle, upper.lerp(lower, share.into()).normalize_or_zero())
    });
    once((from, upper)).chain(between).chain(below.is_none().then_some((to, lower))).collect()
}

fn out_at(step: f32) -> f32 {
    lerp(TRANSECT_OUT[0], TRANSECT_OUT[1], step / f32::from(TRANSECT_STEPS))
}

impl IceTransect {
    /// With its water as high as the ice and the ground let it be.
    fn new(scale: &LevelContext, ground: &PaddedTile, middle: Vertex, way: DVec3) -> Self {
        let aside = way * (f64::from(half_width_m(middle.spread_m)) / scale.planet.grid.radius_m());
        let edge = middle.place.direction;
        let mut transect = Self {
            middle,
            aside,
            grounds_m: Vec::new(),
            water_m: 0.0,
            inflow_m3s: 0.0,
            edge_out: 0.0,
            edge,
        };
        for step in 0..=TRANSECT_STEPS {
            let place = ChartedPoint::new(transect.place(out_at(step.into())));
            let ground_m = ground.ground_m(&place).unwrap_or(middle.floor_m);
            transect.grounds_m.push(ground_m);
            transect.water_m = ground_m.min(transect.highest_m());
            if ground_m >= transect.highest_m() {
                break;
            }
        }
        transect.find_edge();
        transect
    }

    fn place(&self, out: f32) -> DVec3 {
        (self.middle.place.direction + self.aside * f64::from(out)).normalize()
    }

    /// How far the water would lie under even the lowest ground that it could keep to.
    pub fn entrenched_m(&self) -> f32 {
        self.grounds_m.iter().copied().fold(f32::MAX, f32::min) - self.water_m
    }

    fn highest_m(&self) -> f32 {
        self.middle.floor_m + HIGHEST_WATER * self.middle.spread_m
    }

    /// Positive where the ground rises from the edge, so that a hollow behind it is closed.
    pub fn outward_slope(&self) -> f32 {
        let step_m = (out_at(1.0) - out_at(0.0)) * half_width_m(self.middle.spread_m);
        match self.grounds_m[..] {
            [.., inner_m, outer_m] => (outer_m - inner_m) / step_m,
            _ => 1.0,
        }
    }

    /// The outermost place where the ground rises through the water's height.
    fn find_edge(&mut self) {
        let last = self.grounds_m.len() - 1;
        let step = match self.grounds_m.iter().rposition(|&ground_m| ground_m <= self.water_m) {
            Some(step) if step < last => {
                let [inner_m, outer_m] = [self.grounds_m[step], self.grounds_m[step + 1]];
                step as f32 + (self.water_m - inner_m) / (outer_m - inner_m)
            }
            Some(step) => step as f32,
            None => 0.0,
        };
        self.edge_out = out_at(step);
        self.edge = self.place(self.edge_out);
    }
}
