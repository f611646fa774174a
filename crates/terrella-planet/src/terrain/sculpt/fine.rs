//! Strokes that are too small for the cells, or that paint the cover. Tiles are given them last.

use std::sync::{Arc, OnceLock};

use glam::{DVec2, DVec3};

use super::{Brush, Sculpting, Stroke};
use crate::Recipe;
use crate::algorithms::FlatRaster;
use crate::sphere::{FlatShape, Joining, arc_between};

/// In radii from its path: how far a stroke shapes the ground, and how far it may turn streams.
const SHAPING_RADII: f64 = 1.9;
const TURNING_RADII: f64 = 3.0;
/// A small form's streams are given at least so much room to find their way round it.
const LEAST_TURNING_M: f64 = 400.0;
/// An outline's bays are at most this share of its narrower side.
const BAYS_SHARE: f64 = 0.15;

pub struct FineStroke {
    pub stroke: Stroke,
    pub shape: FlatShape,
    pub radius_m: f64,
    /// The brush's default where the stroke has none.
    pub height_m: f32,
    pub amount: f32,
    /// Where the sea stood when it was drawn, from where it stands now.
    pub shore_m: f32,
    /// The middle and the arc of a cap that holds all that it changes.
    pub cap: (DVec3, f64),
    /// Filled in by the first tile that needs it.
    pub fit: OnceLock<GroundFit>,
}

/// What a stroke makes of the ground that it was drawn on. It is a pure function of the planet and the
/// earlier strokes.
#[derive(Default)]
pub struct GroundFit {
    /// Of a lake or a terrace.
    pub level_m: f32,
    /// The mean slope around, which says how rugged the form is to be.
    pub ruggedness: f32,
    /// Streams of at least this flow are taken out from under it, and led round or through it.
    pub least_turned_m3s: f32,
    pub brooks: Vec<Brook>,
    /// For smoothing: the blurred ground, the position of its first sample and their spacing.
    pub smoothed_m: Option<(FlatRaster, DVec2, f64)>,
}

pub struct Brook {
    /// On the stroke's plane, each with the height of the water, which never rises.
    pub points: Vec<(DVec2, f32)>,
    pub discharge_m3s: f32,
    /// Half the width of its valley.
    pub valley_m: f32,
}

/// In the order in which they are applied.
#[derive(Clone, Default)]
pub struct FineStrokes(pub Arc<[Arc<FineStroke>]>);

impl FineStrokes {
    /// `kept` are those of a planet with the same cells, which lend their fits as far as the two agree.
    pub(crate) fn of(sculpting: &Sculpting, recipe: &Recipe, kept: &[Arc<FineStroke>]) -> Self {
        let fine: Vec<&Stroke> = sculpting.strokes.iter().filter(|of| of.is_fine(recipe)).collect();
        let shared = kept.iter().zip(&fine).take_while(|(kept, new)| kept.stroke == ***new).count();
        let new =
            |stroke: &&Stroke| Arc::new(FineStroke::new(stroke, sculpting.sea_level_m, recipe));
        Self(kept[..shared].iter().cloned().chain(fine[shared..].iter().map(new)).collect())
    }

    /// Those of either list from where the two part.
    pub(crate) fn unlike(&self, other: &Self) -> Vec<Arc<FineStroke>> {
        let pairs = self.0.iter().zip(other.0.iter());
        let shared = pairs.take_while(|(own, other)| own.stroke == other.stroke).count();
        [&self.0[shared..], &other.0[shared..]].concat()
    }
}

impl FineStroke {
    fn new(stroke: &Stroke, sea_level_m: f64, recipe: &Recipe) -> Self {
        let brush = stroke.brush;
        let joining = if brush.is_stamp() {
            Joining::Points
        } else if stroke.is_outline {
            Joining::Outline
        } else {
            Joining::Path
        };
        let directions = |ring: &[crate::LatLon]| ring.iter().map(|of| of.direction()).collect();
        let rings: Vec<Vec<DVec3>> = stroke.rings().map(directions).collect();
        let planet_m = 1000.0 * recipe.radius_km;
        let shape =
            FlatShape::new(&rings, joining, stroke.inside.map(|of| of.direction()), planet_m);
        let [low, high] = shape.bounds;
        let mut radius_m = 1000.0 * stroke.radius_km.unwrap_or(brush.radius_km(recipe).default);
        if stroke.is_outline {
            radius_m = radius_m.min(BAYS_SHARE * (high - low).min_element()).max(1.0);
        }
        // An outline's own size says how high or deep it should be.
        let size_km =
            radius_m.max(f64::from(stroke.is_outline) * 0.5 * (high - low).min_element()) / 1000.0;
        let middle = shape.place(low.midpoint(high));
        let corners = shape.edges.as_flattened().iter();
        let arc =
            corners.map(|&corner| arc_between(middle, shape.place(corner))).fold(0.0, f64::max);
        let set = |value: Option<f64>, usual: Option<super::BrushParameter>| {
            value.or(usual.map(|of| of.default)).unwrap_or_default() as f32
        };
        let mut fine = Self {
            stroke: stroke.clone(),
            shape,
            radius_m,
            height_m: set(stroke.height_m, brush.fine_height_m(size_km)),
            amount: set(stroke.amount, brush.fine_amount(size_km)),
            shore_m: (stroke.sea_level_m - sea_level_m) as f32,
            cap: (middle, arc),
            fit: OnceLock::new(),
        };
        let is_huge = stroke.is_outline && arc > 1.0;
        fine.cap.1 =
            if is_huge { std::f64::consts::PI } else { arc + 1.5 * fine.reach_m() / planet_m };
        fine
    }

    pub fn brush(&self) -> Brush {
        self.stroke.brush
    }

    /// From its path, as far as it shapes the ground.
    pub fn shaping_reach_m(&self) -> f64 {
        SHAPING_RADII * self.radius_m
    }

    /// From its path, as far as it changes anything.
    pub fn reach_m(&self) -> f64 {
        if self.brush().paints_cover() {
            self.shaping_reach_m()
        } else {
            (TURNING_RADII * self.radius_m).max(self.radius_m + LEAST_TURNING_M)
        }
    }

    /// Whether samples so far apart show it: it must be about a sample wide.
    pub fn shows_at(&self, spacing_m: f64) -> bool {
        let [low, high] = self.shape.bounds;
        let width_m =
            if self.shape.is_outline() { (high - low).min_element() } else { 2.0 * self.radius_m };
        // A stream is drawn as a line, far thinner than a sample.
        let least_samples = if self.brush() == Brush::River { 0.1 } else { 0.75 };
        width_m >= least_samples * spacing_m
    }

    pub fn touches(&self, (middle, arc): (DVec3, f64)) -> bool {
        let apart = self.cap.1 + arc;
        // A chord is shorter than its arc.
        apart > 2.0 || self.cap.0.distance_squared(middle) < apart * apart
    }
}
