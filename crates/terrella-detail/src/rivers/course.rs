//! The way that a new tributary takes, from its mouth up to the divide.

use glam::{Vec2, Vec3};
use terrella_planet::base::hash::{hash1, signed};
use terrella_planet::base::math::ramp;
use terrella_planet::sphere::ChartedPoint;

use crate::refine::{LevelContext, PaddedTile, WALL_REACH};

/// Lengths here are in samples of the level being made.
const STEP: f32 = 2.9;
const STEP_JITTER: f32 = 0.4;
const SHORTEST_STEP: f32 = 1.2;
const SHORTEST_COURSE: f32 = 3.6;
pub(super) const LONGEST_COURSE: f32 = 12.0;
/// A head stays this far from the divide.
const HEADROOM: f32 = 1.2;
/// A step that gains less than this share of its length on the older streams has met a divide.
const LEAST_GAIN: f32 = 0.2;
const USUAL_GAIN: f32 = 0.75;
/// How far each step turns up the slope, and at random.
const CLIMBING: f32 = 0.55;
const STRAYING: f32 = 0.3;

/// A place, and what the parent holds there.
#[derive(Clone, Copy)]
pub(super) struct CoursePoint {
    pub place: ChartedPoint,
    /// The way that it was reached, and how far it is from the mouth.
    pub heading: Vec3,
    pub length: f32,
    /// The parent's ground as it is drawn, and as it is handed down.
    pub shown_m: f32,
    pub land_m: f32,
    pub fill_m: f32,
    /// Of the lake or the sea whose shore this would be.
    pub level_m: f32,
    pub is_by_lake: bool,
    /// From the nearest older stream.
    pub away: f32,
    uphill: Vec3,
}

impl CoursePoint {
    /// `None` in a sea of sand.
    #[inline(always)]
    pub fn read(scale: &LevelContext, parent: &PaddedTile, place: ChartedPoint) -> Option<Self> {
        let above = parent.sheet(place.face)?;
        let min = above.patch.min;
        let at = above.patch.lattice(place.chart);
        let between = above.ground_m.locate(min, at);
        if !above.sand.is_uniformly_at_most(0.3) && above.sand.read(between).0 > 0.3 {
            return None;
        }
        let (shown_m, rise) = above.ground_m.read(between);
        let (level_m, is_by_lake) = above.water_level_m(scale, at);
        let fill_m = above.fill_m.read(between).0;
        Some(Self {
            place,
            heading: Vec3::ZERO,
            length: 0.0,
            shown_m,
            land_m: above.rock_m.read(between).0.max(fill_m),
            fill_m,
            level_m,
            is_by_lake,
            away: 2.0 * above.away.read(between).0,
            uphill: place.face.gradient(place.direction, rise).normalize_or_zero(),
        })
    }

    #[inline(always)]
    fn ahead(
        &self,
        scale: &LevelContext,
        parent: &PaddedTile,
        heading: Vec3,
        step: f32,
    ) -> Option<Self> {
        let way = heading.as_dvec3() * (f64::from(step) * scale.spacing_radians);
        let place = ChartedPoint::new((self.place.direction + way).normalize());
        Some(Self { heading, length: self.length + step, ..Self::read(scale, parent, place)? })
    }
}

/// The spots after the mouth, upstream last.
pub(super) struct TributaryCourse {
    spots: [CoursePoint; Self::MOST_SPOTS],
    count: usize,
}

impl TributaryCourse {
    pub const MOST_SPOTS: usize = 4;

    /// `None` if there is no room for a valley.
    #[inline(always)]
    pub fn climb(
        scale: &LevelContext,
        parent: &PaddedTile,
        (mouth, mut heading): (ChartedPoint, Vec3),
        outlet_m: f32,
        hash: u32,
    ) -> Option<Self> {
        if !Self::may_have_room(scale, parent, &mouth, heading) {
            return None;
        }
        let mut last = CoursePoint::read(scale, parent, mouth)?;
        let mut course = Self { spots: [last; Self::MOST_SPOTS], count: 0 };
        let mut highest_m = outlet_m;
        while course.count < Self::MOST_SPOTS {
            let hash = hash1(hash, course.count as u32);
            let step = (STEP + STEP_JITTER * signed(hash)).min(LONGEST_COURSE - last.length);

            // Beside a lake, nothing may drain to below its level.
            let climbs = |spot: &CoursePoint| {
                spot.shown_m > spot.level_m
                    && spot.level_m <= outlet_m
                    && spot.land_m - outlet_m > 0.8 * (highest_m - outlet_m)
            };
            let Some(next) = last.ahead(scale, parent, heading, step) else { break };
            let gain = next.away - last.away;
            if gain < LEAST_GAIN * step && next.away < 1.7 * WALL_REACH {
                let rest = 0.5 * (step + gain / USUAL_GAIN) - HEADROOM;
                let fits = rest > SHORTEST_STEP && last.length + rest >= SHORTEST_COURSE;
                if fits && let Some(end) = last.ahead(scale, parent, heading, rest).filter(climbs) {
                    course.push(end);
                }
                break;
            }
            if !climbs(&next) {
                break;
            }
            course.push(next);
            last = next;
            highest_m = highest_m.max(next.land_m);
            let left = next.place.direction.as_vec3().cross(heading);
            let climbing = CLIMBING * ramp(-0.6, 0.0, next.uphill.dot(heading));
            heading = heading + next.uphill * climbing + left * (STRAYING * signed(hash << 12));
            heading = heading.normalize_or_zero();
        }
        (course.count > 0 && course.head().length >= SHORTEST_COURSE).then_some(course)
    }

    /// A cheap first look, which spares most of the courses that would end too soon.
    #[inline(always)]
    fn may_have_room(
        scale: &LevelContext,
        parent: &PaddedTile,
        mouth: &ChartedPoint,
        heading: Vec3,
    ) -> bool {
        let Some(above) = parent.sheet(mouth.face) else { return false };
        let x = mouth.face.gradient(mouth.direction, Vec2::X).dot(heading);
        let y = mouth.face.gradient(mouth.direction, Vec2::Y).dot(heading);
        let chart = Vec2::new(x, y).as_dvec2() * scale.spacing_radians;
        let way = chart * (f64::from(SHORTEST_COURSE) / std::f64::consts::FRAC_PI_2);
        let at = above.patch.lattice(mouth.chart + way);
        2.0 * above.away.sample(above.patch.min, at) > 0.35 * SHORTEST_COURSE
    }

    #[inline(always)]
    fn push(&mut self, spot: CoursePoint) {
        self.spots[self.count] = spot;
        self.count += 1;
    }

    #[inline(always)]
    pub fn spots(&self) -> &[CoursePoint] {
        &self.spots[..self.count]
    }

    /// How far the land rises for each sample of the last step.
    #[inline(always)]
    pub fn head_rise_m(&self) -> f32 {
        let head = self.head();
        let below = &self.spots[self.count.saturating_sub(2)];
        (head.land_m - below.land_m) / (head.length - below.length).max(SHORTEST_STEP)
    }

    #[inline(always)]
    pub fn head(&self) -> &CoursePoint {
        &self.spots[self.count - 1]
    }
}
