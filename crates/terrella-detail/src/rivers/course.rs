//! The way that a new tributary takes, from its mouth up to the divide.

use glam::{DVec2, DVec3, Vec2, Vec3};
use terrella_planet::base::hash::{hash1, signed};
use terrella_planet::base::math::ramp;
use terrella_planet::base::simd::{BATCH, Batch3};
use terrella_planet::sphere::{ChartedPoint, Face, locate_batch};

use crate::raster::BilinearWeights;
use crate::refine::{LevelContext, PaddedTile, WALL_REACH};
use crate::sheet::FaceRasters;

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
    const UNREAD: Self = Self {
        place: ChartedPoint { direction: DVec3::ZERO, face: Face(0), chart: DVec2::ZERO },
        heading: Vec3::ZERO,
        length: 0.0,
        shown_m: 0.0,
        land_m: 0.0,
        fill_m: 0.0,
        level_m: 0.0,
        is_by_lake: false,
        away: 0.0,
        uphill: Vec3::ZERO,
    };

    /// `None` in a sea of sand.
    #[inline(always)]
    pub fn read(scale: &LevelContext, parent: &PaddedTile, place: ChartedPoint) -> Option<Self> {
        let above = parent.sheet(place.face)?;
        let min = above.patch.min;
        let at = above.patch.lattice(place.chart);
        let between = above.ground_m.locate(min, at);
        if is_in_sand(above, between) {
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
}

/// Where a course sets out.
#[derive(Clone, Copy)]
pub(super) struct CourseStart {
    pub mouth: ChartedPoint,
    pub heading: Vec3,
    pub outlet_m: f32,
    pub hash: u32,
}

/// A course as far as it has climbed, and the step that it is to try.
struct Climber {
    course: TributaryCourse,
    start: usize,
    direction: DVec3,
    away: f32,
    length: f32,
    highest_m: f32,
    heading: Vec3,
    step: f32,
    is_last_step: bool,
}

impl Climber {
    /// `None` if a first look finds no room, which spares most of the courses that would end too soon.
    #[inline(always)]
    fn new(
        scale: &LevelContext,
        parent: &PaddedTile,
        start: &CourseStart,
        index: usize,
    ) -> Option<Self> {
        let CourseStart { mouth, heading, .. } = start;
        let above = parent.sheet(mouth.face)?;
        let x = mouth.face.gradient(mouth.direction, Vec2::X).dot(*heading);
        let y = mouth.face.gradient(mouth.direction, Vec2::Y).dot(*heading);
        let chart = Vec2::new(x, y).as_dvec2() * scale.spacing_radians;
        let way = chart * (f64::from(SHORTEST_COURSE) / std::f64::consts::FRAC_PI_2);
        let ahead = above.patch.lattice(mouth.chart + way);
        (2.0 * above.away.sample(above.patch.min, ahead) > 0.35 * SHORTEST_COURSE).then_some(())?;
        let between = above.ground_m.locate(above.patch.min, above.patch.lattice(mouth.chart));
        (!is_in_sand(above, between)).then(|| Self {
            course: TributaryCourse { spots: [CoursePoint::UNREAD; _], count: 0 },
            start: index,
            direction: mouth.direction,
            away: 2.0 * above.away.read(between).0,
            length: 0.0,
            highest_m: start.outlet_m,
            heading: *heading,
            step: STEP + STEP_JITTER * signed(hash1(start.hash, 0)),
            is_last_step: false,
        })
    }

    /// Takes its step to `next` if that climbs, and says whether it has another to try.
    #[inline(always)]
    fn advance(&mut self, start: &CourseStart, next: &CoursePoint) -> bool {
        let gain = next.away - self.away;
        if !self.is_last_step && gain < LEAST_GAIN * self.step && next.away < 1.7 * WALL_REACH {
            self.step = 0.5 * (self.step + gain / USUAL_GAIN) - HEADROOM;
            self.is_last_step = true;
            return self.step > SHORTEST_STEP && self.length + self.step >= SHORTEST_COURSE;
        }
        // Beside a lake, nothing may drain to below its level.
        let climbs = next.shown_m > next.level_m
            && next.level_m <= start.outlet_m
            && next.land_m - start.outlet_m > 0.8 * (self.highest_m - start.outlet_m);
        if !climbs {
            return false;
        }
        let hash = |step: usize| hash1(start.hash, step as u32);
        let straying = STRAYING * signed(hash(self.course.count) << 12);
        let heading = self.heading;
        self.length += self.step;
        self.course.spots[self.course.count] =
            CoursePoint { heading, length: self.length, ..*next };
        self.course.count += 1;
        self.direction = next.place.direction;
        self.away = next.away;
        self.highest_m = self.highest_m.max(next.land_m);
        let left = next.place.direction.as_vec3().cross(heading);
        let climbing = CLIMBING * ramp(-0.6, 0.0, next.uphill.dot(heading));
        self.heading = (heading + next.uphill * climbing + left * straying).normalize_or_zero();
        self.step = (STEP + STEP_JITTER * signed(hash(self.course.count)))
            .min(LONGEST_COURSE - self.length);
        !self.is_last_step && self.course.count < TributaryCourse::MOST_SPOTS
    }
}

/// Hands over each course that has room for a valley, with the index of its start, in order. All take
/// each step together, since one alone would wait on every division and every read.
#[inline(always)]
pub(super) fn climb(
    scale: &LevelContext,
    parent: &PaddedTile,
    starts: &[CourseStart],
    mut take: impl FnMut(usize, &TributaryCourse),
) {
    let mut climbers = Vec::with_capacity(starts.len());
    for (index, start) in starts.iter().enumerate() {
        climbers.extend(Climber::new(scale, parent, start, index));
    }
    let mut climbing: Vec<usize> = (0..climbers.len()).collect();
    let mut onward = Vec::with_capacity(climbing.len());
    while !climbing.is_empty() {
        for batch in climbing.chunks(BATCH) {
            let stepped = Batch3::of(
                batch,
                #[inline(always)]
                |index| {
                    let Climber { direction, heading, step, .. } = &climbers[index];
                    direction + heading.as_dvec3() * (f64::from(*step) * scale.spacing_radians)
                },
            );
            let stepped = stepped.map(DVec3::normalize);
            let (faces, charts) =
                locate_batch(&std::array::from_fn::<_, BATCH, _>(|i| stepped.get(i)));
            let mut spots = [None; BATCH];
            for (i, spot) in spots.iter_mut().enumerate().take(batch.len()) {
                let place =
                    ChartedPoint { direction: stepped.get(i), face: faces[i], chart: charts[i] };
                *spot = CoursePoint::read(scale, parent, place);
            }
            for (&index, spot) in batch.iter().zip(&spots) {
                let climber = &mut climbers[index];
                if let Some(spot) = spot
                    && climber.advance(&starts[climber.start], spot)
                {
                    onward.push(index);
                }
            }
        }
        std::mem::swap(&mut climbing, &mut onward);
        onward.clear();
    }
    for climber in climbers.iter().filter(|climber| climber.length >= SHORTEST_COURSE) {
        take(climber.start, &climber.course);
    }
}

#[inline(always)]
fn is_in_sand(sheet: &FaceRasters, between: BilinearWeights) -> bool {
    !sheet.sand.is_uniformly_at_most(0.3) && sheet.sand.read(between).0 > 0.3
}

/// The spots after the mouth, upstream last.
pub(super) struct TributaryCourse {
    spots: [CoursePoint; Self::MOST_SPOTS],
    count: usize,
}

impl TributaryCourse {
    pub const MOST_SPOTS: usize = 4;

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
