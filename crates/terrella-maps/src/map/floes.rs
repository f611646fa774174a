//! The fractal noise that breaks up the edge of the pack ice.

use glam::DVec3;
use terrella_planet::base::hash::{smooth_noise, smooth_noises};
use terrella_planet::base::simd::{BATCH, Batch3};

/// Bumps to a radian, and their weights.
const OCTAVES: [(f64, f32); 5] =
    [(9.0, 0.5), (24.0, 0.3), (65.0, 0.2), (170.0, 0.12), (450.0, 0.08)];
/// An octave can be interpolated between places that are less than this share of a bump apart.
const SMOOTH_SHARE: f64 = 0.22;

pub(super) fn floes_at(place: DVec3) -> f32 {
    Floes(&OCTAVES).at(place)
}

/// Some of the octaves.
#[derive(Clone, Copy)]
pub struct Floes(&'static [(f64, f32)]);

impl Floes {
    /// Those that are smooth over an arc, and the rest.
    pub fn split(arc: f64) -> [Self; 2] {
        let count = OCTAVES.partition_point(|(bumps, _)| bumps * arc < SMOOTH_SHARE);
        [Self(&OCTAVES[..count]), Self(&OCTAVES[count..])]
    }

    pub fn at(self, place: DVec3) -> f32 {
        self.0.iter().map(|&(bumps, weight)| weight * smooth_noise(0, place * bumps).x).sum()
    }

    pub fn at_batch(self, places: &Batch3<f64>) -> [f32; BATCH] {
        let mut sums = [0.0; BATCH];
        for &(bumps, weight) in self.0 {
            let Batch3([noises, ..]) = smooth_noises(0, &places.map(|place| place * bumps));
            sums.iter_mut().zip(noises).for_each(|(sum, noise)| *sum += weight * noise);
        }
        sums
    }
}
