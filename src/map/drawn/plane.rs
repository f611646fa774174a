//! A number for each sample of a sheet, and what can be made of that: blurs, distances and contours.

use glam::{DVec2, UVec2};
use rayon::prelude::*;

use crate::map::contour::Tracer;
use crate::map::lines::{smoothed, thinned};

/// Contours close this many samples outside the sheet, where they cannot be seen.
const OVERHANG: usize = 4;
const FAR: f32 = 1e12;

#[derive(Clone)]
pub(crate) struct Plane {
    pub size: UVec2,
    /// The map's pixels from one sample to the next.
    pub step: DVec2,
    pub values: Vec<f32>,
}

impl Plane {
    /// The index of the sample that is nearest to a position on the map.
    pub fn index(&self, position: DVec2) -> usize {
        let sample = (position / self.step).as_uvec2().min(self.size - 1);
        (sample.y * self.size.x + sample.x) as usize
    }

    pub fn position(&self, index: usize) -> DVec2 {
        (UVec2::new(index as u32 % self.size.x, index as u32 / self.size.x).as_dvec2() + 0.5)
            * self.step
    }

    pub fn at(&self, position: DVec2) -> f32 {
        self.values[self.index(position)]
    }

    /// Applies a filter along the rows, and then down the columns.
    fn filtered(&self, filter: impl Fn(&[f32]) -> Vec<f32> + Sync) -> Self {
        let turned = |values: &[f32], width: usize| -> Vec<f32> {
            let rows: Vec<Vec<f32>> = values.par_chunks(width).map(&filter).collect();
            (0..width)
                .into_par_iter()
                .flat_map_iter(|x| rows.iter().map(move |row| row[x]))
                .collect()
        };
        let values = turned(&turned(&self.values, self.size.x as usize), self.size.y as usize);
        Self { values, ..*self }
    }

    fn samples(&self, pixels: f64) -> usize {
        ((pixels / self.step.x).round() as usize).max(1)
    }

    /// Two box filters, each of half the radius, which is in pixels.
    pub fn blurred(&self, radius: f64) -> Self {
        let reach = self.samples(radius);
        let boxed = |row: &[f32], [before, after]: [usize; 2]| -> Vec<f32> {
            let at = |index: usize| f64::from(row[index.saturating_sub(before).min(row.len() - 1)]);
            let mut sum: f64 = (0..=before + after).map(at).sum();
            let mean = |index: usize| {
                let mean = sum / (before + after + 1) as f64;
                sum += at(index + before + after + 1) - at(index);
                mean as f32
            };
            (0..row.len()).map(mean).collect()
        };
        let halves = [reach / 2, reach - reach / 2];
        self.filtered(|row| boxed(&boxed(row, halves), [halves[1], halves[0]]))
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
        self.filtered(|row| (0..row.len()).map(|index| least(row, index)).collect())
    }

    /// Pixels from the nearest value under a half, by Felzenszwalb and Huttenlocher's transform.
    pub fn distances(&self) -> Self {
        let values = self.values.iter().map(|&value| if value < 0.5 { 0.0 } else { FAR }).collect();
        let mut squared = Self { values, ..*self }.filtered(lower_envelope);
        squared
            .values
            .iter_mut()
            .for_each(|value| *value = value.sqrt().min(1e4) * self.step.x as f32);
        squared
    }

    /// Closed lines around what is above a level, leaving out those shorter than `least` pixels.
    pub fn rings(&self, level: f32, least: f64) -> Vec<Vec<DVec2>> {
        let [width, height] = self.size.as_usizevec2().to_array();
        let (last, mut tracer) =
            ([width, height].map(|side| side + 2 * OVERHANG - 1), Tracer::default());
        for y in 0..=last[1] {
            let row = &self.values[y.saturating_sub(OVERHANG).min(height - 1) * width..][..width];
            let value = |x: usize| match x == 0 || y == 0 || x == last[0] || y == last[1] {
                true => (-FAR, ()),
                false => (row[x.saturating_sub(OVERHANG).min(width - 1)] - level, ()),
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

/// For each index, the least of a value plus the square of the distance to it.
fn lower_envelope(row: &[f32]) -> Vec<f32> {
    let height = |index: usize| f64::from(row[index]) + (index * index) as f64;
    // Each parabola, and where it starts to be the lowest.
    let mut hull: Vec<(usize, f64)> = Vec::new();
    for index in (0..row.len()).filter(|&index| row[index] < FAR) {
        let crossing =
            |other: usize| (height(index) - height(other)) / (2 * (index - other)) as f64;
        while hull.pop_if(|&mut (other, start)| crossing(other) <= start).is_some() {}
        hull.push((index, hull.last().map_or(f64::MIN, |&(other, _)| crossing(other))));
    }
    let mut lowest = 0;
    let value = |index: usize| {
        while hull.get(lowest + 1).is_some_and(|&(_, start)| start < index as f64) {
            lowest += 1;
        }
        hull.get(lowest).map_or(FAR, |&(other, _)| row[other] + index.abs_diff(other).pow(2) as f32)
    };
    (0..row.len()).map(value).collect()
}
