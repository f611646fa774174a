//! The ground under a map, as far as a drawing needs it.

use glam::{DVec2, UVec2};
use rayon::prelude::*;

use super::plane::MapField;

/// The ground in a nominal pixel, on a map about 25 km wide.
const SLOPES_PIXEL_M: f64 = 26.0;

/// Shares are from 0 to 255.
#[derive(Clone, Copy, Default)]
pub struct CoverSample {
    /// Of the sea's bed, or else of the surface.
    pub height_m: f32,
    /// The share that is under the sea or a lake.
    pub water: u8,
    pub is_on_map: bool,
    pub plants: u8,
    pub trees: u8,
    /// What the user has painted of trees, and of rock.
    pub painted_trees: u8,
    pub rock: u8,
    pub wetland: u8,
    pub sand: u8,
    pub ice: u8,
    /// How much of it people have cleared.
    pub fields: u8,
    /// Of the growing season.
    pub warmth_c: i8,
}

pub struct CoverGrid {
    pub samples: Vec<CoverSample>,
    /// The share of water, without what is finer than the pen.
    pub water: MapField,
    /// The ground in one pixel of the map.
    pub pixel_m: f64,
}

impl CoverGrid {
    /// `step` is in the map's pixels.
    pub fn new(samples: Vec<CoverSample>, size: UVec2, step: DVec2, pixel_m: f64) -> Self {
        let values = samples.iter().map(|sample| f32::from(sample.water) / 255.0).collect();
        Self { water: MapField::new(size, step, values).blurred(step.x), samples, pixel_m }
    }

    pub fn plane(&self, value: impl Fn(&CoverSample) -> f32 + Sync + Send) -> MapField {
        MapField::new(
            self.water.size(),
            self.water.step,
            self.samples.par_iter().map(value).collect(),
        )
    }

    pub fn at(&self, position: DVec2) -> &CoverSample {
        &self.samples[self.water.index(position)]
    }

    /// Whether the map is so close that hills are drawn by their slopes, and not as symbols.
    pub fn shows_slopes(&self, unit: f64) -> bool {
        self.pixel_m * unit < SLOPES_PIXEL_M
    }

    pub fn is_land(&self, position: DVec2) -> bool {
        self.water.at(position) < 0.5 && self.at(position).is_on_map
    }
}
