//! The cheapest way across one level's ground, in a corridor around a coarser line: A* on a lattice
//! in the tangent plane, with sixteen headings.

use glam::{DVec2, DVec3, IVec2};
use terrella_detail::{LevelSampler, channel_half_width_m};
use terrella_planet::algorithms::ShortestPaths;
use terrella_planet::{LatLon, Water};

use super::TravelMedium;
use super::crossings::{Crossing, CrossingKind, LEAST_NAMED_M3S};

/// A ship may use a river this great.
pub(super) const NAVIGABLE_M3S: f32 = 600.0;
/// Costs are in samples of level, dry ground.
const ASTRAY_COST: f32 = 400.0;
const CHANNEL_COST: f32 = 90.0;
const SHORE_COST: f32 = 2.0;
const BANK_COST: f32 = 3.0;
const MARSH_COST: f32 = 1.5;
const MOST_SLOPE_COST: f32 = 50.0;
/// For the least named river; it grows with the fourth root of the flow.
const BRIDGE_COST: f32 = 7.0;
/// The gradient at which a road climbs most cheaply, on samples this far apart. Coarser samples hide
/// steeper ground, so there it is less.
const RULING_GRADIENT: f32 = 0.075;
const RULING_SPACING_M: f32 = 1200.0;
/// Finer meanders stay within so many half-widths of a river's line, if those are under a sample.
const BELT_HALF_WIDTHS: f32 = 5.0;
/// The least room from a river's bank, in samples.
const BANK_SAMPLES: f32 = 0.4;
/// Interpolation puts a river's very middle up to this far from itself.
const ON_RIVER_SAMPLES: f32 = 0.16;
/// A slight greed, which spares most of the corridor on easy ground.
const GREED: f32 = 1.15;
/// What moving an end by one sample costs.
const PIN_COST: f32 = 0.35;
const HEADINGS: [[i32; 2]; 4] = [[1, 0], [1, 1], [2, 1], [1, 2]];
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

#[derive(Clone, Copy)]
struct RoutingNode {
    at: DVec3,
    height_m: f32,
    /// What standing here adds to a sample of the way.
    cost: f32,
    /// On the wrong element, which a road's river is not.
    is_astray: bool,
    /// To the middle of the nearest river.
    river_samples: f32,
}

/// A way at one level.
#[derive(Default)]
pub(super) struct FittedWay {
    pub points: Vec<DVec3>,
    /// How awkward each point is, beside water or a slope.
    pub costs: Vec<f32>,
    pub crossings: Vec<Crossing>,
    /// The most samples that it goes on the wrong element, and where.
    pub longest_astray: (f64, DVec3),
}

/// One level's ground.
pub(super) struct Router<'s> {
    pub cursor: LevelSampler<'s>,
    pub element: TravelMedium,
    pub spacing_m: f32,
    pub spacing_radians: f64,
}

/// The ground of a rectangle of the tangent plane, read as it is needed.
struct RoutingLattice<'r, 's> {
    router: &'r mut Router<'s>,
    origin: DVec3,
    /// One sample long.
    axes: [DVec3; 2],
    min: IVec2,
    size: IVec2,
    nodes: Vec<Option<RoutingNode>>,
}

impl RoutingLattice<'_, '_> {
    fn index(&self, point: IVec2) -> usize {
        let offset = (point - self.min).clamp(IVec2::ZERO, self.size - 1);
        (offset.y * self.size.x + offset.x) as usize
    }

    fn point(&self, index: usize) -> IVec2 {
        self.min + IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    fn node(&mut self, point: IVec2) -> RoutingNode {
        let index = self.index(point);
        let at =
            self.origin + self.axes[0] * f64::from(point.x) + self.axes[1] * f64::from(point.y);
        *self.nodes[index].get_or_insert_with(|| self.router.node(at.normalize()))
    }

    /// With what the wrong element beside it adds.
    fn standing_cost(&mut self, point: IVec2) -> f32 {
        let is_by_shore = SIDES.into_iter().any(|side| self.node(point + side).is_astray);
        self.node(point).cost + SHORE_COST * f32::from(is_by_shore)
    }

    fn step_cost(&mut self, from: IVec2, step: IVec2) -> f32 {
        let length = step.as_vec2().length();
        let start = self.node(from);
        let end = self.node(from + step);
        let mut cost = self.standing_cost(from + step);
        if length > 1.0 {
            // What it passes between. A corner may be cut on one side, but nothing may be leapt.
            let near = if length > 2.0 { step / 2 } else { IVec2::new(step.x, 0) };
            let [a, b] = [near, step - near].map(|offset| self.node(from + offset).cost);
            cost = cost.max(if length > 2.0 { a.max(b) } else { 0.5 * (a + b) });
        }
        if self.router.element != TravelMedium::Land {
            return length * (1.0 + cost);
        }
        length * (1.0 + cost + self.router.slope_cost((end.height_m - start.height_m) / length))
    }

    fn bridge_cost(&mut self, from: IVec2, step: IVec2) -> f32 {
        let [start, end] = [from, from + step].map(|point| self.node(point));
        let river = self.router.river_between(&start, &end, step.as_vec2().length());
        river.map_or(0.0, |(_, m3s)| BRIDGE_COST * (m3s / LEAST_NAMED_M3S).sqrt().sqrt())
    }
}

impl<'s> Router<'s> {
    fn node(&mut self, at: DVec3) -> RoutingNode {
        let ground = self.cursor.ground(at);
        let samples = ground.river_distance_m / self.spacing_m;
        let m3s = ground.river_discharge_m3s;
        let is_still = ground.water.is_still();
        let is_channel = ground.water == Water::River && ground.depth_m > 0.0;
        let is_astray = match self.element {
            TravelMedium::Land => is_still,
            TravelMedium::Sea => ground.water != Water::Sea,
            TravelMedium::Waterways => {
                !(is_still || m3s > 0.5 * NAVIGABLE_M3S && (is_channel || samples < 0.8))
            }
        };
        let by_river = (m3s >= LEAST_NAMED_M3S).then(|| {
            let half_width = channel_half_width_m(m3s) / self.spacing_m;
            let room = (half_width + BANK_SAMPLES).max((BELT_HALF_WIDTHS * half_width).min(1.5));
            BANK_COST * (2.0 * (1.0 - samples / room)).clamp(0.0, 1.0)
        });
        let cost = match self.element {
            _ if is_astray => ASTRAY_COST,
            TravelMedium::Land if is_channel => CHANNEL_COST,
            TravelMedium::Land => by_river.unwrap_or(0.0) + MARSH_COST * ground.cover.wetland(),
            _ => 0.0,
        };
        RoutingNode { at, height_m: ground.surface_m, cost, is_astray, river_samples: samples }
    }

    fn slope_cost(&self, rise_m_a_sample: f32) -> f32 {
        let ruling = RULING_GRADIENT / (1.0 + self.spacing_m / RULING_SPACING_M);
        (rise_m_a_sample / (self.spacing_m * ruling)).powi(2).min(MOST_SLOPE_COST)
    }

    /// Where a step of so many samples crosses the middle of a river that takes a bridge, and its flow.
    /// It is found by sphere tracing, since any cheaper test leaves gaps, and the search finds them all.
    fn river_between(
        &mut self,
        start: &RoutingNode,
        end: &RoutingNode,
        length: f32,
    ) -> Option<(DVec3, f32)> {
        let mut gone = (start.river_samples - ON_RIVER_SAMPLES).max(0.5 * ON_RIVER_SAMPLES);
        while self.element == TravelMedium::Land
            && gone < length - end.river_samples + 2.0 * ON_RIVER_SAMPLES
        {
            let at = start.at.lerp(end.at, (gone / length).min(1.0).into()).normalize();
            let ground = self.cursor.ground(at);
            let samples = ground.river_distance_m / self.spacing_m;
            if samples < ON_RIVER_SAMPLES && ground.river_discharge_m3s >= LEAST_NAMED_M3S {
                return Some((at, ground.river_discharge_m3s));
            }
            gone += samples.max(ON_RIVER_SAMPLES);
        }
        None
    }

    fn lattice(
        &mut self,
        origin: DVec3,
        ahead: DVec3,
        [min, max]: [IVec2; 2],
    ) -> RoutingLattice<'_, 's> {
        let axes = [ahead, origin.cross(ahead)].map(|of| of * self.spacing_radians);
        let size = max - min + 1;
        let nodes = vec![None; size.element_product() as usize];
        RoutingLattice { router: self, origin, axes, min, size, nodes }
    }

    /// The easiest spot within so many samples of a place, for two legs to meet at.
    pub fn pin(&mut self, near: DVec3, reach: i32) -> DVec3 {
        let east = LatLon::of(near).east_north().0;
        let is_land = self.element == TravelMedium::Land;
        let mut lattice = self.lattice(near, east, [-reach - 1, reach + 1].map(IVec2::splat));
        let mut points: Vec<IVec2> = (-reach..=reach)
            .flat_map(|y| (-reach..=reach).map(move |x| IVec2::new(x, y)))
            .collect();
        points.sort_by_key(|point| point.length_squared());
        let mut best = (f32::INFINITY, near);
        for point in points {
            let moving = PIN_COST * point.as_vec2().length();
            let node = lattice.node(point);
            if moving > best.0 {
                break;
            }
            let rises_m =
                SIDES.map(|side| (lattice.node(point + side).height_m - node.height_m).abs());
            let slope = lattice.router.slope_cost(rises_m.into_iter().sum::<f32>() / 4.0).sqrt();
            let cost = moving + lattice.standing_cost(point) + f32::from(is_land) * 0.3 * slope;
            best = if cost < best.0 { (cost, node.at) } else { best };
        }
        best.1
    }

    /// From the first place of `guide` to its last, within `margin` samples of it.
    pub fn route(&mut self, guide: &[DVec3], margin: i32) -> FittedWay {
        let origin = guide[0];
        let last = guide[guide.len() - 1];
        let step = self.spacing_radians;
        let ahead =
            last.reject_from_normalized(origin).normalize_or(origin.any_orthonormal_vector());
        let flat = |at: &DVec3| {
            DVec2::new(at.dot(ahead), at.dot(origin.cross(ahead))) / (at.dot(origin) * step)
        };
        let guide: Vec<DVec2> = guide.iter().map(flat).collect();
        let [low, high] =
            [DVec2::min, DVec2::max].map(|pick| guide.iter().copied().fold(DVec2::ZERO, pick));
        let bounds = [low.as_ivec2() - margin - 4, high.as_ivec2() + margin + 4];
        let mut lattice = self.lattice(origin, ahead, bounds);
        let goal = guide[guide.len() - 1].round().as_ivec2();
        let points = cheapest(&mut lattice, &guide, goal, margin);
        let costs = points.iter().map(|&point| lattice.standing_cost(point)).collect();
        let nodes: Vec<RoutingNode> = points.iter().map(|&point| lattice.node(point)).collect();
        let mut route = FittedWay {
            points: nodes.iter().map(|node| node.at).collect(),
            costs,
            ..FittedWay::default()
        };
        self.note_water(&nodes, &mut route);
        route.points.truncate((nodes.len() - 1).max(1));
        route.points.push(last);
        route.costs.resize(route.points.len(), 0.0);
        route
    }

    fn note_water(&mut self, nodes: &[RoutingNode], route: &mut FittedWay) {
        let step = self.spacing_radians;
        let spacing_m = f64::from(self.spacing_m);
        let samples = |a: &RoutingNode, b: &RoutingNode| a.at.distance(b.at) / step;
        // An end may be a quay, which is on both elements.
        let inner = nodes.get(1..nodes.len() - 1).unwrap_or_default();
        for run in inner.chunk_by(|a, b| a.is_astray == b.is_astray).filter(|run| run[0].is_astray)
        {
            let length = 1.0 + samples(&run[0], &run[run.len() - 1]);
            let at = run[run.len() / 2].at;
            if length > route.longest_astray.0 {
                route.longest_astray = (length, at);
            }
            let span = CrossingKind::Still { width_m: (length * spacing_m) as f32 };
            route
                .crossings
                .extend((self.element == TravelMedium::Land).then(|| Crossing::new(at, span)));
        }
        for [start, end] in nodes.array_windows().filter(|[a, b]| !a.is_astray && !b.is_astray) {
            let Some((at, m3s)) = self.river_between(start, end, samples(start, end) as f32) else {
                continue;
            };
            // A point on the very line is the end of two steps.
            if route.crossings.iter().all(|other| other.at.distance(at) > 1.5 * step) {
                route.crossings.push(Crossing::new(at, CrossingKind::River { m3s }));
            }
        }
    }
}

/// From the lattice's origin to `goal`.
fn cheapest(lattice: &mut RoutingLattice, guide: &[DVec2], goal: IVec2, margin: i32) -> Vec<IVec2> {
    // Nothing outside the corridor can be improved on, so none of it is entered.
    let mut paths = ShortestPaths::new(lattice.nodes.len(), f32::INFINITY);
    paths.costs.fill(f32::NEG_INFINITY);
    for &[from, to] in guide.array_windows() {
        let count = (2.0 * from.distance(to) / f64::from(margin)).ceil().max(1.0);
        for centre in
            (0..=count as u32).map(|step| from.lerp(to, f64::from(step) / count).as_ivec2())
        {
            for y in -margin..=margin {
                let half = (margin * margin - y * y).isqrt();
                let [first, last] = [-half, half].map(|x| lattice.index(centre + IVec2::new(x, y)));
                paths.costs[first..=last].fill(f32::INFINITY);
            }
        }
    }
    let turns = |step: IVec2| [step, step.perp(), -step, -step.perp()];
    let steps: Vec<IVec2> = HEADINGS.into_iter().map(IVec2::from).flat_map(turns).collect();
    let (start, end) = (lattice.index(IVec2::ZERO), lattice.index(goal));
    paths.offer(start, 0.0, start);
    while let Some(index) = paths.settle_next().filter(|&index| index != end) {
        let point = lattice.point(index);
        let spent = paths.costs[index];
        for &step in &steps {
            let next = lattice.index(point + step);
            if paths.is_settled(next) || spent + step.as_vec2().length() >= paths.costs[next] {
                continue;
            }
            let mut offered = spent + lattice.step_cost(point, step);
            if offered < paths.costs[next] {
                offered += lattice.bridge_cost(point, step);
            }
            let foreseen = offered + GREED * (goal - point - step).as_vec2().length();
            paths.offer_foreseen(next, offered, foreseen, index);
        }
    }
    let path = if paths.costs[end].is_finite() { paths.path(start, end) } else { vec![start, end] };
    path.into_iter().map(|index| lattice.point(index)).collect()
}
