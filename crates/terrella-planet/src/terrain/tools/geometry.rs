//! Places, paths and chance on the layout sphere.

use std::f32::consts::TAU;

use glam::{Mat3, Vec3};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::base::hash::{Seed, hash1, signed};
use crate::base::math::{lerp, smoothstep};
use crate::sphere::Grid;

pub const RADIUS_KM: f32 = 6371.0;

/// The width of a grid's cells on the layout sphere.
pub fn cell_km(grid: &Grid) -> f32 {
    (grid.spacing_m() / grid.radius_m()) as f32 * RADIUS_KM
}

/// The same planet with another number of cells.
pub fn regrid(grid: &Grid, edge_cells: i32) -> Grid {
    Grid::new(edge_cells as u32, grid.radius_m())
}

/// The straight line between two places, which is close to the arc up to a few thousand kilometres.
#[inline]
pub fn chord_km(a: Vec3, b: Vec3) -> f32 {
    a.distance(b) * RADIUS_KM
}

/// The place `km` away along a unit heading.
pub fn travel(from: Vec3, heading: Vec3, km: f32) -> Vec3 {
    let (sin, cos) = libm::sincosf(km / RADIUS_KM);
    (from * cos + heading * sin).normalize_or(from)
}

/// The unit heading at a place that is nearest to a vector.
pub fn heading_at(place: Vec3, toward: Vec3) -> Vec3 {
    (toward - place * toward.dot(place)).normalize_or(place.any_orthonormal_vector())
}

/// Turns a heading to the left.
pub fn turn(place: Vec3, heading: Vec3, radians: f32) -> Vec3 {
    let (sin, cos) = libm::sincosf(radians);
    heading * cos + place.cross(heading) * sin
}

/// Carries a place around a pole.
pub fn revolve(place: Vec3, pole: Vec3, radians: f32) -> Vec3 {
    let on_axis = pole * place.dot(pole);
    on_axis + turn(pole, place - on_axis, radians)
}

/// The heading at each point of a path, taken over `reach` points either way.
pub fn headings(path: &[Vec3], reach: usize) -> Vec<Vec3> {
    let across = |i: usize| path[(i + reach).min(path.len() - 1)] - path[i.saturating_sub(reach)];
    (0..path.len()).map(|i| heading_at(path[i], across(i))).collect()
}

/// Averages each value with its neighbours, `passes` times. The ends stay.
pub fn relax<T>(values: &mut [T], passes: usize)
where
    T: Copy + std::ops::Add<Output = T> + std::ops::Mul<f32, Output = T>,
{
    for _ in 0..passes {
        let Some(&(mut before)) = values.first() else { return };
        for i in 1..values.len() - 1 {
            let mean = (before + values[i + 1]) * 0.25 + values[i] * 0.5;
            before = std::mem::replace(&mut values[i], mean);
        }
    }
}

/// A smooth random function of the distance along a path, between -1 and 1.
#[derive(Clone, Copy)]
pub struct Wobble {
    key: u32,
    length_km: f32,
}

impl Wobble {
    pub fn at(self, km: f32) -> f32 {
        let octave = |key: u32, position: f32| {
            let whole = position.floor();
            let knot = |step: i32| signed(hash1(key, (whole as i32 + step) as u32));
            lerp(knot(0), knot(1), smoothstep(0.0, 1.0, position - whole))
        };
        let position = km / self.length_km + signed(self.key);
        0.72 * octave(self.key, position) + 0.28 * octave(!self.key, position * 2.7)
    }

    /// The same, from `low` to `high`.
    pub fn between(self, low: f32, high: f32, km: f32) -> f32 {
        lerp(low, high, smoothstep(-0.8, 0.8, self.at(km)))
    }
}

/// Draws made in a fixed order.
pub struct TerrainRng(Xoshiro256PlusPlus);

impl TerrainRng {
    pub fn new(seed: Seed) -> Self {
        Self(seed.rng())
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        lerp(low, high, self.0.random())
    }

    /// Even on a logarithmic scale, so that small values are commoner.
    pub fn size(&mut self, low: f32, high: f32) -> f32 {
        low * libm::powf(high / low, self.0.random())
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.between(0.0, 1.0) < probability
    }

    pub fn sign(&mut self) -> f32 {
        if self.chance(0.5) { 1.0 } else { -1.0 }
    }

    pub fn place(&mut self) -> Vec3 {
        let z = self.between(-1.0, 1.0);
        let (sin, cos) = libm::sincosf(self.between(0.0, TAU));
        let parallel = (1.0 - z * z).sqrt();
        Vec3::new(parallel * cos, parallel * sin, z)
    }

    /// A place that meets a condition, if one turns up in a fair number of tries.
    pub fn place_where(&mut self, fits: impl Fn(Vec3) -> bool) -> Option<Vec3> {
        (0..200).map(|_| self.place()).find(|&place| fits(place))
    }

    pub fn heading(&mut self, place: Vec3) -> Vec3 {
        heading_at(place, self.place())
    }

    pub fn rotation(&mut self) -> Mat3 {
        let x = self.place();
        let y = self.heading(x);
        Mat3::from_cols(x, y, x.cross(y))
    }

    pub fn wobble(&mut self, length_km: f32) -> Wobble {
        Wobble { key: self.0.random(), length_km }
    }

    /// A path of even steps that swings up to `sway` radians either side of a great circle.
    pub fn wander(
        &mut self,
        from: Vec3,
        heading: Vec3,
        km: f32,
        step_km: f32,
        sway: f32,
    ) -> Vec<Vec3> {
        let swing = self.wobble((km * 0.45).max(4.0 * step_km));
        let mut path = vec![from];
        let mut course = heading;
        for step in 0..((km / step_km) as usize).max(1) {
            let here = path[step];
            course = heading_at(here, course);
            path.push(travel(
                here,
                turn(here, course, sway * swing.at(step as f32 * step_km)),
                step_km,
            ));
        }
        path
    }
}
