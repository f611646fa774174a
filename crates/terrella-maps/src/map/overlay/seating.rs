//! The ways that a name can sit: beside a point, along an area's spine or a river's bank, or in what
//! shows of an area that is larger than the view. The preferences are Imhof's.

use std::cmp::Reverse;
use std::sync::Arc;
use terrella_planet::LatLon;

use glam::{DVec2, DVec3};
use terrella_places::gazetteer::{PlaceRegion, PlaceShape};
use terrella_places::world_state::PlaceKind;
use terrella_planet::hydrology::smoothed_m;

use super::bend::{LabelCurve, spread_length};
use super::{Group, LabelItem, Projector, Text};
use crate::map::LabelAdjustment;

/// Where a label may go beside its point, from best to worst. The first is on it.
const SIDES: [[f64; 2]; 9] = [
    [0.0, 0.0],
    [1.0, 0.0],
    [-1.0, 0.0],
    [1.0, -1.0],
    [1.0, 1.0],
    [0.0, -1.0],
    [0.0, 1.0],
    [-1.0, -1.0],
    [-1.0, 1.0],
];
/// From a sign to its name, in nominal pixels.
const NAME_GAP: f64 = 3.5;
/// A name is spread over this share of its area's spine, and may overhang it by this much.
const SPINE_SHARE: f64 = 0.8;
const MOST_OVERHANG: f64 = 1.25;
/// Lines of text to either side of the spine, in the order that they are tried.
const SHIFTS: [i8; 7] = [0, -1, 1, -2, 2, -4, 4];
/// Stretches of a river that are tried, as shares of the way down what shows of it.
const STRETCHES: [f64; 9] = [0.6, 0.5, 0.7, 0.4, 0.8, 0.3, 0.88, 0.2, 0.1];
/// A name may stand this many ems farther off a winding river than off a smooth one.
const MOST_WINDING_EMS: f64 = 0.55;
/// Where a cell is this many nominal pixels wide, only sea this deep is sure to be sea on the fine ground.
const CLOSE_CELL_PX: f64 = 40.0;
const SURE_SEA_M: f32 = 10.0;
const MOST_POSTS: usize = 8;
/// Points along a name at which the ground under it is looked at.
const PROBES: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Way {
    Beside {
        side: u8,
    },
    Spine {
        shift: i8,
        is_spread: bool,
    },
    Post {
        at: DVec3,
        is_spread: bool,
    },
    Bank {
        index: usize,
        is_below: bool,
    },
    /// As the user has put it.
    Fixed,
}

/// One item in one view.
pub(super) struct LabelPositioner<'a> {
    pub item: &'a LabelItem,
    pub text: &'a Text,
    pub projector: &'a dyn Projector,
    pub unit: f64,
    /// Pixels a radian, where it is.
    pub scale: f64,
}

impl LabelPositioner<'_> {
    /// The best first. `posts` are places that are spread evenly over the view.
    pub fn ways(&self, posts: &[(DVec2, DVec3)]) -> Vec<Way> {
        let sides = |first: u8| (first..SIDES.len() as u8).map(|side| Way::Beside { side });
        let both = [true, false].into_iter();
        match self.item.shape() {
            PlaceShape::Point if self.item.group == Group::Hexes => sides(0).take(1).collect(),
            PlaceShape::Point => sides(self.item.role.icon.is_some().into()).collect(),
            PlaceShape::River(course) => {
                let (centre, arc) = self.projector.cap();
                let cosine = arc.cos();
                let is_near = |&index: &usize| course.points[index].dot(centre) > cosine;
                let near: Vec<usize> = (1..course.points.len() - 1).filter(is_near).collect();
                let picks = STRETCHES
                    .iter()
                    .filter_map(|share| near.get((share * near.len() as f64) as usize));
                picks
                    .flat_map(|&index| [false, true].map(|is_below| Way::Bank { index, is_below }))
                    .collect()
            }
            PlaceShape::Area(region) if self.is_small(region) => {
                // Only what has a shore around it can be named from outside.
                let has_shore = self.item.place.as_ref().is_some_and(|of| {
                    of.is_own()
                        || matches!(
                            of.kind,
                            PlaceKind::Island | PlaceKind::Archipelago | PlaceKind::Lake
                        )
                });
                sides(0).take(if has_shore || region.is_sea() { SIDES.len() } else { 1 }).collect()
            }
            PlaceShape::Area(region) => {
                let spine = both
                    .clone()
                    .flat_map(|is_spread| SHIFTS.map(|shift| Way::Spine { shift, is_spread }));
                let posts = deepest(region, &self.item.within, posts);
                let posts = both
                    .flat_map(|is_spread| posts.iter().map(move |&at| Way::Post { at, is_spread }));
                spine.chain(posts).collect()
            }
        }
    }

    /// The line that a way gives, and the name's length on it.
    pub fn line(&self, way: Way) -> Option<(LabelCurve, f64)> {
        let item = self.item;
        let text = self.text;
        let widest = spread_length(text, item.role.tracking);
        let snug = spread_length(text, 0.25 * item.role.tracking);
        let (bend, length) = match (way, item.shape()) {
            (Way::Fixed, _) => return self.fixed(),
            (Way::Beside { .. }, PlaceShape::Area(region)) if !self.is_small(region) => {
                return None;
            }
            (Way::Beside { side }, PlaceShape::Area(region)) => {
                (self.beside(side, self.half_width(region), text.size.x)?, text.size.x)
            }
            (Way::Beside { side }, _) => {
                let radius = item.role.icon.map_or(0.0, |icon| icon.radius() * self.unit);
                (self.beside(side, radius, widest)?, widest)
            }
            (Way::Spine { shift, is_spread }, PlaceShape::Area(region))
                if !self.is_small(region) =>
            {
                let (bend, room) = self.spine(region)?;
                let length =
                    (SPINE_SHARE * room).clamp(text.size.x, if is_spread { widest } else { snug });
                let pitch = (1.1 * text.font.size()).max(0.12 * self.half_width(region));
                (bend.lowered(f64::from(shift) * pitch), length)
            }
            (Way::Post { at, is_spread }, _) => (
                LabelCurve::level(self.projector.position(at)?),
                if is_spread { widest } else { snug },
            ),
            (Way::Bank { index, is_below }, PlaceShape::River(course)) => {
                (self.bank(&course.points, index, is_below, widest)?, widest)
            }
            _ => return None,
        };
        let bend = if text.is_separable { bend } else { LabelCurve { curvature: 0.0, ..bend } };
        Some((bend.eased(length), length))
    }

    fn fixed(&self) -> Option<(LabelCurve, f64)> {
        let LabelAdjustment { at, turn_deg, bend_deg, spacing, .. } = self.item.adjustment;
        let length = spread_length(self.text, spacing.unwrap_or(0.6 * self.item.role.tracking));
        let middle = match (at, self.item.role.icon) {
            (None, Some(icon)) => self.beside(1, icon.radius() * self.unit, length)?.middle,
            _ => self.projector.position(at.map_or(self.item.at(), LatLon::direction))?,
        };
        let curvature = if self.text.is_separable { bend_deg.to_radians() / length } else { 0.0 };
        Some((
            LabelCurve { middle, along: DVec2::from_angle(turn_deg.to_radians()), curvature },
            length,
        ))
    }

    /// A point in the middle of what shows of it, if anything does.
    pub fn anchor(
        &self,
        posts: &[(DVec2, DVec3)],
        is_shown: impl Fn(DVec2) -> bool,
    ) -> Option<DVec2> {
        let shown = |at: DVec3| self.projector.position(at).filter(|&point| is_shown(point));
        let points: Vec<DVec2> = match self.item.shape() {
            PlaceShape::Point => Vec::new(),
            PlaceShape::River(course) => course.points.iter().filter_map(|&at| shown(at)).collect(),
            PlaceShape::Area(region) => posts
                .iter()
                .filter(|&&(_, at)| region.contains(at))
                .map(|&(point, _)| point)
                .collect(),
        };
        let middle = points.iter().sum::<DVec2>() / points.len() as f64;
        shown(self.item.at())
            .or(points.into_iter().min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle))))
    }

    /// Level ways all round a point, the nearest first, for a name that fits nowhere on its own ground.
    pub fn ways_around(&self, anchor: DVec2) -> Vec<Way> {
        let step = DVec2::new(0.25 * self.text.size.x, 0.7 * self.text.font.size());
        let mut offsets: Vec<DVec2> = (-8..=8)
            .flat_map(|y| (-4..=4).map(move |x| step * DVec2::new(x.into(), y.into())))
            .collect();
        offsets.sort_by(|a, b| a.length().total_cmp(&b.length()));
        offsets
            .into_iter()
            .filter_map(|offset| {
                Some(Way::Post { at: self.projector.place_at(anchor + offset)?, is_spread: false })
            })
            .collect()
    }

    /// Whether a line lies on what it names.
    pub fn is_on_its_ground(&self, way: Way, bend: LabelCurve, length: f64) -> bool {
        let item = self.item;
        let world = self.projector.world();
        if item.group == Group::Markers || item.role.icon.is_some() {
            return true;
        }
        let place = |index: usize| {
            self.projector
                .place_at(bend.seat((index as f64 / (PROBES - 1) as f64 - 0.5) * length).origin)
        };
        let Some(places) = (0..PROBES).map(place).collect::<Option<Vec<DVec3>>>() else {
            return false;
        };
        let share = |holds: &dyn Fn(DVec3) -> bool| {
            places.iter().filter(|&&at| holds(at)).count() as f64 / PROBES as f64
        };
        let inside = |region: &PlaceRegion| share(&|at| region.contains(at));
        let at_sea = || share(&|at| world.terrain.elevation_m.nearest(at) <= 0.0);
        match (item.shape(), way) {
            (PlaceShape::Point, _) => true,
            (PlaceShape::River(course), _) if course.discharge_m3s == 0.0 => true,
            (PlaceShape::Area(region), way) if region.outline.is_some() => {
                matches!(way, Way::Beside { .. }) || inside(region) > 0.7
            }
            (PlaceShape::River(_), _) => {
                let is_lake = |at: DVec3| {
                    world
                        .hydrology
                        .lakes
                        .at(world.grid.cell_at(at))
                        .is_some_and(|lake| !lake.is_regional())
                };
                share(&is_lake) + at_sea() < 0.3
            }
            (PlaceShape::Area(region), Way::Beside { .. }) if region.is_sea() => at_sea() > 0.8,
            // Astride a coast, a name is hard to read.
            (PlaceShape::Area(_), Way::Beside { side }) => {
                at_sea() < 0.2 || side != 0 && at_sea() == 1.0
            }
            (PlaceShape::Area(region), _) if region.is_sea() => {
                let is_close =
                    self.scale * world.grid.spacing_radians() > CLOSE_CELL_PX * self.unit;
                let is_deep = |at: DVec3| smoothed_m(&world.terrain.elevation_m, at) < -SURE_SEA_M;
                at_sea() == 1.0
                    && (!is_close || share(&is_deep) == 1.0)
                    && inside(region) > 0.6
                    && item.within.iter().all(|lesser| inside(lesser) < 0.3)
            }
            (PlaceShape::Area(region), _) => inside(region) > 0.8,
        }
    }

    fn half_width(&self, region: &PlaceRegion) -> f64 {
        0.5 * region.area_km2.sqrt() * 1e3 / region.grid.radius_m() * self.scale
    }

    /// Whether its name would not fit in it.
    fn is_small(&self, region: &PlaceRegion) -> bool {
        let span = region.spine[0].distance(region.spine[region.spine.len() - 1]) * self.scale;
        MOST_OVERHANG * span.max(2.0 * self.half_width(region)) < self.text.size.x
    }

    fn beside(&self, side: u8, radius: f64, length: f64) -> Option<LabelCurve> {
        let way = DVec2::from(SIDES[usize::from(side)]);
        let half = 0.5 * DVec2::new(length, self.text.font.size());
        let gap = (radius + NAME_GAP * self.unit) * if way.x * way.y == 0.0 { 1.0 } else { 0.75 };
        Some(LabelCurve::level(self.projector.position(self.item.at())? + way * (half + gap)))
    }

    /// With its length in pixels.
    fn spine(&self, region: &PlaceRegion) -> Option<(LabelCurve, f64)> {
        let last = region.spine.len() - 1;
        let [first, middle, last] =
            [1, last / 2, last - 1].map(|index| self.projector.position(region.spine[index]));
        let points = [first?, middle?, last?];
        let halves = [points[0].distance(points[1]), points[1].distance(points[2])];
        // Halves that differ greatly are on the two sides of a seam, or over the horizon.
        let shorter = Some(halves[0].min(halves[1]))
            .filter(|&shorter| 3.0 * shorter > halves[0].max(halves[1]))?;
        Some((LabelCurve::through(points)?, 2.4 * shorter))
    }

    fn bank(
        &self,
        course: &[DVec3],
        index: usize,
        is_below: bool,
        length: f64,
    ) -> Option<LabelCurve> {
        let middle = self.projector.position(*course.get(index)?)?;
        let step_px = course[index].distance(course[index - 1]) * self.scale;
        let stride = ((0.08 * length / step_px.max(0.01)) as usize).max(1);
        let mut passed = vec![middle];
        let mut end = |onward: &mut dyn Iterator<Item = &DVec3>| {
            for &at in onward.step_by(stride).skip(1).take(40) {
                let point = self.projector.position(at)?;
                let before = passed[passed.len() - 1];
                let reach = point.distance(middle);
                (point.distance(before) < length + 4.0 * step_px).then_some(())?;
                if reach >= 0.5 * length {
                    passed.push(middle);
                    return Some(middle.lerp(point, 0.5 * length / reach));
                }
                passed.push(point);
            }
            None
        };
        let up = end(&mut course[..=index].iter().rev())?;
        let down = end(&mut course[index..].iter())?;
        (up.distance(down) > 0.85 * length).then_some(())?;
        let bend = LabelCurve::through([up, middle, down])?.eased(1.6 * length);
        let side = if is_below { 1.0 } else { -1.0 };
        let size = self.text.font.size();
        let drops = passed.iter().chain([&up, &down]).map(|&point| side * bend.drop_to(point));
        let (least, most) =
            drops.fold((0f64, 0f64), |(least, most), drop| (least.min(drop), most.max(drop)));
        (most - least < 2.0 * MOST_WINDING_EMS * size)
            .then(|| bend.lowered(side * (most + 0.72 * size)))
    }
}

/// The posts that lie deepest in what shows of an area.
fn deepest(
    region: &PlaceRegion,
    lesser: &[Arc<PlaceRegion>],
    posts: &[(DVec2, DVec3)],
) -> Vec<DVec3> {
    let holds = |region: &PlaceRegion, at: DVec3| region.contains(at);
    let is_inside =
        |&&(_, at): &&(DVec2, DVec3)| holds(region, at) && !lesser.iter().any(|of| holds(of, at));
    let (mut inside, outside): (Vec<&(DVec2, DVec3)>, Vec<_>) = posts.iter().partition(is_inside);
    if inside.len() < MOST_POSTS / 2 {
        return Vec::new();
    }
    // The view's own edge counts as outside, so an ocean that a map cuts in two is named on one side.
    let corners = posts.iter().map(|&(point, _)| point);
    let low = corners.clone().fold(DVec2::MAX, DVec2::min);
    let high = corners.fold(DVec2::MIN, DVec2::max);
    let room = |&&(point, _): &&(DVec2, DVec3)| {
        let to_edge = (point - low).min(high - point).min_element();
        Reverse(outside.iter().map(|of| of.0.distance(point)).fold(to_edge, f64::min) as u32)
    };
    inside.sort_by_cached_key(room);
    let step = (inside.len() / (4 * MOST_POSTS)).max(1);
    inside.iter().step_by(step).take(MOST_POSTS).map(|&&(_, at)| at).collect()
}
