//! The ground under a map, as far as a drawing needs it.

use glam::{DVec2, UVec2};
use rayon::prelude::*;

use super::plane::Plane;

/// Shares are from 0 to 255.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sample {
    /// Of the sea's bed, or else of the surface.
    pub height_m: f32,
    /// The share that is under the sea or a lake.
    pub water: u8,
    pub is_on_map: bool,
    pub plants: u8,
    pub trees: u8,
    pub wetland: u8,
    pub sand: u8,
    pub ice: u8,
    /// How much of it people have cleared.
    pub fields: u8,
    /// Of the growing season.
    pub warmth_c: i8,
}

pub(crate) struct Sheet {
    pub samples: Vec<Sample>,
    /// The share of water, without what is finer than the pen.
    pub water: Plane,
    /// The ground in one pixel of the map.
    pub pixel_m: f64,
}

impl Sheet {
    /// `step` is in the map's pixels.
    pub fn new(samples: Vec<Sample>, size: UVec2, step: DVec2, pixel_m: f64) -> Self {
        let values = samples.iter().map(|sample| f32::from(sample.water) / 255.0).collect();
        Self { water: Plane { size, step, values }.blurred(step.x), samples, pixel_m }
    }

    pub fn plane(&self, value: impl Fn(&Sample) -> f32 + Sync + Send) -> Plane {
        Plane { values: self.samples.par_iter().map(value).collect(), ..self.water }
    }

    pub fn at(&self, position: DVec2) -> &Sample {
        &self.samples[self.water.index(position)]
    }

    pub fn is_land(&self, position: DVec2) -> bool {
        self.water.at(position) < 0.5 && self.at(position).is_on_map
    }
}
