//! A number for each sample of a sheet, and what can be made of that: blurs, distances and contours.

use glam::{DVec2, UVec2};
use terrella_planet::algorithms::FlatRaster;

use crate::map::contour::Tracer;
use crate::map::lines::{smoothed, thinned};

/// Contours close this many samples outside the sheet, where they cannot be seen.
const OVERHANG: usize = 4;
const FAR: f32 = 1e12;

/// It dereferences to its raster.
#[derive(Clone)]
pub struct MapField {
    pub raster: FlatRaster,
    /// The map's pixels from one sample to the next.
    pub step: DVec2,
}

impl std::ops::Deref for MapField {
    type Target = FlatRaster;

    fn deref(&self) -> &FlatRaster {
        &self.raster
    }
}

impl MapField {
    pub fn new(size: UVec2, step: DVec2, values: Vec<f32>) -> Self {
        Self { raster: FlatRaster { size: size.as_usizevec2().into(), values }, step }
    }

    pub fn size(&self) -> UVec2 {
        glam::USizeVec2::from(self.raster.size).as_uvec2()
    }

    /// The index of the sample that is nearest to a position on the map.
    pub fn index(&self, position: DVec2) -> usize {
        let sample = (position / self.step).as_uvec2().min(self.size() - 1);
        (sample.y * self.size().x + sample.x) as usize
    }

    pub fn position(&self, index: usize) -> DVec2 {
        (UVec2::new(index as u32 % self.size().x, index as u32 / self.size().x).as_dvec2() + 0.5)
            * self.step
    }

    pub fn at(&self, position: DVec2) -> f32 {
        self.values[self.index(position)]
    }

    fn samples(&self, pixels: f64) -> usize {
        ((pixels / self.step.x).round() as usize).max(1)
    }

    /// Two box filters, each of half the radius, which is in pixels.
    pub fn blurred(&self, radius: f64) -> Self {
        Self { raster: self.tent_blurred(self.samples(radius)), step: self.step }
    }

    /// The least value within a radius.
    pub fn lowest(&self, radius: f64) -> Self {
        let reach = self.samples(radius);
        let least = |row: &[f32], index: usize| {
            let window = &row[index.saturating_sub(reach)..(index + reach + 1).min(row.len())];
            window
                .iter()
                .step_by(reach.div_ceil(8))
                .fold(row[index], |least, &value| least.min(value))
        };
        Self {
            raster: self.filtered(|row| (0..row.len()).map(|index| least(row, index)).collect()),
            step: self.step,
        }
    }

    /// Pixels from the nearest value under a half.
    pub fn distances(&self) -> Self {
        let samples = self.map(|value| value < 0.5).distance();
        Self {
            raster: samples.map(|samples| samples.min(1e4) * self.step.x as f32),
            step: self.step,
        }
    }

    /// Closed lines around what is above a level, leaving out those shorter than `least` pixels.
    pub fn rings(&self, level: f32, least: f64) -> Vec<Vec<DVec2>> {
        let [width, height] = self.size().as_usizevec2().to_array();
        let last = [width, height].map(|side| side + 2 * OVERHANG - 1);
        let mut tracer = Tracer::default();
        for y in 0..=last[1] {
            let row = &self.values[y.saturating_sub(OVERHANG).min(height - 1) * width..][..width];
            let value = |x: usize| {
                if x == 0 || y == 0 || x == last[0] || y == last[1] {
                    (-FAR, ())
                } else {
                    (row[x.saturating_sub(OVERHANG).min(width - 1)] - level, ())
                }
            };
            tracer.add_row((0..=last[0]).map(value).collect());
        }
        let on_map = |point: &DVec2| (point + 0.5 - OVERHANG as f64) * self.step;
        let rings = tracer
            .finish()
            .into_iter()
            .filter(|ring| 0.8 * ring.points.len() as f64 * self.step.x > least);
        let tidy = |points: Vec<DVec2>| thinned(&smoothed(&points), 0.06 * self.step.x);
        rings.map(|ring| tidy(ring.points.iter().map(on_map).collect())).collect()
    }
}
