//! Visits the samples near a line segment, many at a time.

use std::ops::Deref;

use glam::{IVec2, Vec2};
use terrella_planet::base::math::{at_least, at_most};
use terrella_planet::sphere::ChartedPoint;

use super::patch::LatticePatch;

/// Stamps work on this many samples at once; a raster's rows are padded so that they may overrun.
pub(super) const LANES: usize = 8;
const ROWS_AT_ONCE: usize = 16;

/// A segment in one patch's lattice. Positions are relative to its own first sample, so that every
/// tile gets the same distances.
pub(super) struct LatticeSegment {
    origin: IVec2,
    size: IVec2,
    start: Vec2,
    run: Vec2,
    /// Turns a step in the lattice into one on the ground: x gains from x and y, then y from y.
    shear: [f32; 3],
}

/// A run of samples in one row, as seen from a segment.
#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    x: usize,
    y: usize,
    /// Where on the segment each sample's nearest point is, from 0 to 1.
    pub along: [f32; LANES],
    /// The same on the segment's line, which goes on beyond its ends.
    pub abreast: [f32; LANES],
    /// In samples as they are spaced at a face's middle.
    pub distance: [f32; LANES],
}

/// Room for a stamp's runs. Stamps share one, since clearing it would take a tenth of their time.
#[derive(Default)]
pub(super) struct Runs([Run; ROWS_AT_ONCE]);

/// A raster, borrowed for one stamp. Using it calls no function, which would spill the stamp's
/// vector registers on every run.
pub(super) struct RasterLanes<V> {
    pub values: V,
    pub stride: usize,
}

impl<V: Deref<Target = [f32]>> RasterLanes<V> {
    #[inline(always)]
    pub fn get(&self, run: &Run) -> [f32; LANES] {
        let mut lanes = [0.0; LANES];
        lanes.copy_from_slice(&self.values[run.y * self.stride + run.x..][..LANES]);
        lanes
    }
}

impl RasterLanes<&mut [f32]> {
    #[inline(always)]
    pub fn set(&mut self, run: &Run, lanes: [f32; LANES]) {
        self.values[run.y * self.stride + run.x..][..LANES].copy_from_slice(&lanes);
    }

    /// Replaces the lanes whose `wins` is positive.
    #[inline(always)]
    pub fn replace(&mut self, run: &Run, wins: [f32; LANES], new: [f32; LANES]) {
        let old = self.get(run);
        self.set(run, each_lane(|i| if wins[i] > 0.0 { new[i] } else { old[i] }));
    }
}

impl LatticeSegment {
    /// Segments farther than this from a patch are not worth projecting onto its face.
    const REACH_SAMPLES: i32 = 16;

    /// `None` if the segment is far from the patch.
    #[inline(always)]
    pub fn new(patch: &LatticePatch, from: &ChartedPoint, to: &ChartedPoint) -> Option<Self> {
        Some(Self::flat(patch, from, to)?.on_ground(patch, from))
    }

    #[inline(always)]
    pub fn on_ground(self, patch: &LatticePatch, from: &ChartedPoint) -> Self {
        Self { shear: patch.face.shear(from.direction), ..self }
    }

    /// Like [`Self::new`], but distances are measured in the lattice instead of on the ground.
    #[inline(always)]
    pub fn flat(patch: &LatticePatch, from: &ChartedPoint, to: &ChartedPoint) -> Option<Self> {
        if from.face != patch.face {
            let [normal, ..] = patch.face.axes();
            let below_edge = from.direction.abs().max_element() - from.direction.dot(normal);
            let limit = f64::from(3 * Self::REACH_SAMPLES) / f64::from(patch.face_intervals());
            if below_edge > limit.min(0.45) {
                return None;
            }
        }
        let start = patch.lattice(from.chart_on(patch.face));
        let own = start.as_ivec2();
        let origin = own - patch.min;
        let is_near = origin.cmpge(IVec2::splat(-Self::REACH_SAMPLES)).all()
            && origin.cmple(patch.size() + Self::REACH_SAMPLES).all();
        if !is_near {
            return None;
        }
        Some(Self {
            origin,
            size: patch.size(),
            start: (start - own.as_dvec2()).as_vec2(),
            run: (patch.lattice(to.chart_on(patch.face)) - start).as_vec2(),
            shear: [1.0, 0.0, 1.0],
        })
    }

    /// From a sample to its nearest point on the segment, in the lattice.
    #[inline(always)]
    pub fn offset_from(&self, at: IVec2) -> Vec2 {
        let from_start = (at - self.origin).as_vec2() - self.start;
        let along = from_start.dot(self.run) / (self.run.length_squared() + 1e-12);
        self.run * along.clamp(0.0, 1.0) - from_start
    }

    /// The sample nearest to its middle, which may lie outside the patch.
    pub fn middle(&self) -> IVec2 {
        self.origin + (self.start + 0.5 * self.run).as_ivec2()
    }

    /// For some rows, the first column within `radius` and the last. `run` is on the ground.
    #[inline(always)]
    fn spans(&self, run: Vec2, radius: f32, first_y: i32) -> [[i32; ROWS_AT_ONCE]; 2] {
        /// Adding 1.5 × 2²³ leaves a whole number in the low bits; a cast would not vectorise.
        const SHIFT: f32 = 12_582_912.0;
        let whole = |value: f32| (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i32;
        let [xx, xy, yy] = self.shear;
        let per_xx = 1.0 / xx;
        let per_rise = 1.0 / if run.y.abs() > 1e-6 { run.y } else { 1e-6 };
        // The circle that reaches farthest west in a row is so far south of it, if the segment goes there.
        let lead = radius * run.x.copysign(run.x * per_rise) / (run.length() + 1e-12);
        let [mut firsts, mut lasts] = [[0; ROWS_AT_ONCE]; 2];
        for i in 0..ROWS_AT_ONCE {
            let dy = (first_y - self.origin.y + i as i32) as f32 - self.start.y;
            let edge = |side: f32| {
                let t = at_most(at_least((yy * dy + side * lead) * per_rise, 0.0), 1.0);
                let north = yy * dy - t * run.y;
                let half_chord = at_least(1.001 * radius * radius - north * north, 0.0).sqrt();
                (t * run.x + side * half_chord - xy * dy) * per_xx + self.start.x
            };
            firsts[i] = (whole(edge(-1.0) + 0.49) + self.origin.x).max(0);
            lasts[i] = (whole(edge(1.0) - 0.49) + self.origin.x).min(self.size.x - 1);
        }
        [firsts, lasts]
    }

    /// Runs may hold samples beyond `radius`, and `visit` must leave those as they are.
    #[inline(always)]
    pub fn stamp(&self, radius: f32, Runs(runs): &mut Runs, mut visit: impl FnMut(&Run)) {
        let [xx, xy, yy] = self.shear;
        // The offset of 64 makes truncation round down.
        let row = |y: f32| (self.start.y + y + 64.0) as i32 - 64 + self.origin.y;
        let low = (row(at_most(self.run.y, 0.0) - radius / yy) + 1).max(0);
        let end = (row(at_least(self.run.y, 0.0) + radius / yy) + 1).min(self.size.y);
        let run = Vec2::new(xx * self.run.x + xy * self.run.y, yy * self.run.y);
        let projector = run / (run.length_squared() + 1e-12);

        let mut first_y = low;
        while first_y < end {
            let [mut firsts, lasts] = self.spans(run, radius, first_y);
            let mut is_due = (1u32 << (end - first_y).min(ROWS_AT_ONCE as i32)) - 1;
            loop {
                let mut has_samples = 0;
                for i in 0..ROWS_AT_ONCE {
                    has_samples |= u32::from(firsts[i] <= lasts[i]) << i;
                }
                is_due &= has_samples;
                if is_due == 0 {
                    break;
                }
                // Measuring the rows before visiting any lets the processor overlap their square roots.
                let runs = &mut runs[..is_due.count_ones() as usize];
                let mut left = is_due;
                for measured in runs.iter_mut() {
                    let index = left.trailing_zeros() as usize % ROWS_AT_ONCE;
                    left &= left - 1;
                    let (x, y) = (firsts[index], first_y + index as i32);
                    let dy = (y - self.origin.y) as f32 - self.start.y;
                    measured.x = x as usize;
                    measured.y = y as usize;
                    for i in 0..LANES {
                        let dx = (x - self.origin.x + i as i32) as f32 - self.start.x;
                        let (east, north) = (xx * dx + xy * dy, yy * dy);
                        measured.abreast[i] = east * projector.x + north * projector.y;
                        let t = at_most(at_least(measured.abreast[i], 0.0), 1.0);
                        let away_x = east - t * run.x;
                        let away_y = north - t * run.y;
                        measured.along[i] = t;
                        measured.distance[i] = (away_x * away_x + away_y * away_y).sqrt();
                    }
                }
                for measured in runs.iter() {
                    visit(measured);
                }
                firsts = firsts.map(|x| x + LANES as i32);
            }
            first_y += ROWS_AT_ONCE as i32;
        }
    }
}

/// Builds the lanes of a run, in a form that compiles to vector instructions.
#[inline(always)]
pub(super) fn each_lane(value_of: impl Fn(usize) -> f32) -> [f32; LANES] {
    let mut lanes = [0.0; LANES];
    for (i, lane) in lanes.iter_mut().enumerate() {
        *lane = value_of(i);
    }
    lanes
}

/// 1 on a centre line and 0 at `half_width` from it. It is a parabola, which interpolation keeps.
#[inline(always)]
pub(super) fn shape(distance: f32, half_width: f32) -> f32 {
    let share = distance / half_width;
    1.0 - share * share
}

#[cfg(test)]
mod tests {
    use terrella_planet::base::hash::{hash1, signed, unit};

    use super::*;

    #[test]
    fn a_stamp_visits_every_sample_in_reach_once() {
        for case in 0..3000 {
            let draw = |purpose: u32| hash1(purpose, case);
            let mut run = 3.0 * Vec2::new(signed(draw(0)), signed(draw(1)));
            run *= [Vec2::ONE, Vec2::X, Vec2::Y, Vec2::ZERO, Vec2::ONE][case as usize % 5];
            let shear =
                [1.0 - 0.3 * unit(draw(2)), 0.4 * signed(draw(3)), 1.0 - 0.3 * unit(draw(4))];
            let segment = LatticeSegment {
                origin: IVec2::new(draw(5) as i32 & 31, draw(6) as i32 & 31) - 4,
                size: IVec2::splat(24),
                start: Vec2::new(unit(draw(7)), unit(draw(8))),
                run,
                shear,
            };
            let radius = 1.0 + 9.0 * unit(draw(9));
            let mut visits = [[0; 24 + LANES]; 24];
            segment.stamp(radius, &mut Runs::default(), |run| {
                visits[run.y][run.x..][..LANES].iter_mut().for_each(|count| *count += 1);
            });
            let on_ground =
                |at: Vec2| Vec2::new(shear[0] * at.x + shear[1] * at.y, shear[2] * at.y);
            for at in (0..24 * 24).map(|i| IVec2::new(i % 24, i / 24)) {
                let from_start = on_ground((at - segment.origin).as_vec2() - segment.start);
                let run = on_ground(run);
                let along = (from_start.dot(run) / (run.length_squared() + 1e-12)).clamp(0.0, 1.0);
                let least = i32::from(from_start.distance(run * along) < radius);
                assert!((least..=1).contains(&visits[at.y as usize][at.x as usize]), "{case} {at}");
            }
        }
    }
}
