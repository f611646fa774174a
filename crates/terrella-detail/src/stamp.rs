//! Visits the samples near a line segment, many at a time.

use std::ops::Deref;

use glam::{IVec2, Vec2};
use terrella_planet::sphere::ChartedPoint;

use super::patch::LatticePatch;

/// Stamps work on this many samples at once; a raster's rows are padded so that they may overrun.
pub(super) const LANES: usize = 8;
const ROWS_AT_ONCE: usize = 10;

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

    /// Runs may hold samples beyond `radius`, and `visit` must leave those as they are.
    #[inline(always)]
    pub fn stamp(&self, radius: f32, Runs(runs): &mut Runs, mut visit: impl FnMut(&Run)) {
        let [xx, xy, yy] = self.shear;
        let extent = Vec2::new((xy * xy + yy * yy).sqrt() / (xx * yy), 1.0 / yy) * radius;
        // The offset of 64 makes truncation round down.
        let cell = |point: Vec2| (point + 64.0).as_ivec2() - 64 + self.origin;
        let low = (cell(self.start + self.run.min(Vec2::ZERO) - extent) + 1).max(IVec2::ZERO);
        let high = cell(self.start + self.run.max(Vec2::ZERO) + extent).min(self.size - 1);
        let run = Vec2::new(xx * self.run.x + xy * self.run.y, yy * self.run.y);
        let projector = run / (run.length_squared() + 1e-12);

        let mut x = low.x;
        while x <= high.x {
            let mut dx = [0.0; LANES];
            for (i, dx) in dx.iter_mut().enumerate() {
                *dx = (x - self.origin.x + i as i32) as f32 - self.start.x;
            }
            // Measuring some rows before visiting any lets the processor overlap their square roots.
            for first_y in (low.y..high.y + 1).step_by(ROWS_AT_ONCE) {
                let mut count = 0;
                for y in first_y..(high.y + 1).min(first_y + ROWS_AT_ONCE as i32) {
                    let measured = &mut runs[count];
                    let dy = (y - self.origin.y) as f32 - self.start.y;
                    measured.x = x as usize;
                    measured.y = y as usize;
                    let mut is_reached = false;
                    for (i, dx) in dx.into_iter().enumerate() {
                        let (east, north) = (xx * dx + xy * dy, yy * dy);
                        let t = (east * projector.x + north * projector.y).clamp(0.0, 1.0);
                        let away_x = east - t * run.x;
                        let away_y = north - t * run.y;
                        let squared = away_x * away_x + away_y * away_y;
                        measured.along[i] = t;
                        measured.distance[i] = squared.sqrt();
                        is_reached |= squared <= 1.001 * radius * radius;
                    }
                    count += usize::from(is_reached);
                }
                for measured in &runs[..count] {
                    visit(measured);
                }
            }
            x += LANES as i32;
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
