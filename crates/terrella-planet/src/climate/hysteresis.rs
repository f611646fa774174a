//! Keeps an edit's effect on the climate where it is real.
//!
//! The model is global, so any stroke changes every pixel a little, and with it every river and tile.
//! A pixel therefore keeps its earlier climate, bit for bit, until the model's differs from that by
//! more than a tolerance: `1 + (distance / reach)²` least changes, at a distance from the edit.

use glam::Vec3;
use rayon::prelude::*;

use super::atlas::{AtlasPosition, ClimateAtlas};
use super::cell_positions::CellPositions;
use crate::sphere::Field;
use crate::terrain::{RADIUS_KM, cell_km, chord_km};

/// The least changes that count beside an edit, as root mean squares over the months.
pub(super) const LEAST_CHANGE_K: f32 = 0.25;
pub(super) const LEAST_RAIN_SHARE: f32 = 0.04;
pub(super) const LEAST_WIND_M_S: f32 = 0.4;
pub(super) const LEAST_CURRENT_M_S: f32 = 0.05;
/// Rain is compared as if a month had this much more, since a share of a desert's is nothing.
pub(super) const RAIN_FLOOR_MM: f32 = 10.0;
/// However far from the edit, this many of the least changes count.
const MOST_TOLERANCE: f32 = 12.0;
/// An edit's reach is this many nominal kilometres, and so many times the width of what it moved.
const LEAST_REACH_KM: f32 = 300.0;
const REACH_WIDTHS: f32 = 2.0;
/// Ground that moves less adds nothing to that width.
const NOTICED_M: f32 = 25.0;

/// How much of the model's change is ignored at each pixel.
pub(super) struct Tolerances<'a> {
    atlas: &'a ClimateAtlas,
    pixels: Vec<f32>,
}

impl<'a> Tolerances<'a> {
    pub fn around_edit(
        atlas: &'a ClimateAtlas,
        places: &CellPositions,
        before_m: &Field<f32>,
        after_m: &Field<f32>,
    ) -> Self {
        let mut is_edited = vec![false; atlas.pixel_count()];
        let mut moved_cells = 0.0f32;
        for cell in (0..after_m.len()).filter(|&cell| before_m[cell] != after_m[cell]) {
            is_edited[atlas.pixel_at(places.of(cell))] = true;
            moved_cells += f32::from((before_m[cell] - after_m[cell]).abs() > NOTICED_M);
        }
        let reach_km = LEAST_REACH_KM + REACH_WIDTHS * moved_cells.sqrt() * cell_km(after_m.grid());
        let directions: Vec<Vec3> =
            (0..is_edited.len()).map(|pixel| atlas.direction_of(pixel)).collect();
        let edited: Vec<Vec3> =
            (0..is_edited.len()).filter(|&at| is_edited[at]).map(|at| directions[at]).collect();
        let tolerance = |(&direction, &is_edited): (&Vec3, &bool)| {
            if is_edited {
                return 1.0;
            }
            let distances_km = edited.iter().map(|&other| chord_km(direction, other));
            let reaches = distances_km.fold(2.0 * RADIUS_KM, f32::min) / reach_km;
            (1.0 + reaches * reaches).min(MOST_TOLERANCE)
        };
        Self { atlas, pixels: directions.par_iter().zip(&is_edited).map(tolerance).collect() }
    }

    pub fn pixels(&self) -> &[f32] {
        &self.pixels
    }

    /// Whether a cell's factor on the rain has really changed.
    pub fn is_exceeded(&self, place: AtlasPosition, factor_before: f32, factor: f32) -> bool {
        let tolerance = self.pixels[self.atlas.pixel_at(place)];
        (factor - factor_before).abs() > tolerance * LEAST_RAIN_SHARE * factor_before
    }
}
