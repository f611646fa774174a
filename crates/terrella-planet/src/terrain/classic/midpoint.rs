//! Midpoint displacement (diamond-square) over the six faces of a cube at once.

use glam::{DVec3, IVec2, Vec2};
use rayon::prelude::*;

use crate::Recipe;
use crate::base::hash::{hash1, hash2, signed, unit};
use crate::base::math::lerp;
use crate::sphere::{Face, Field};
use crate::terrain::tools::fractal::Warp;
use crate::terrain::tools::geometry::TerrainRng;
use crate::terrain::tools::patch::field_by_patch;

/// Heights at the corners of `size` × `size` squares on each face. Faces repeat their shared edges.
struct CornerHeights {
    size: i32,
    heights_m: Vec<f32>,
}

pub fn elevation_m(recipe: &Recipe) -> Field<f32> {
    let seed = recipe.seed_for("midpoint");
    let mut variability_m = recipe.midpoint_variability_m as f32;
    let mut lattice =
        CornerHeights::from_fn(1, |face, at| variability_m * signed(name(seed.key(), face, at, 1)));
    while lattice.size < recipe.cells as i32 {
        lattice = lattice.refined(seed.key(), variability_m, recipe.midpoint_random_weights);
        variability_m /= recipe.midpoint_roughness as f32;
    }
    // The method creases along its lattice, so that is turned at random and bent.
    let turn = TerrainRng::new(seed).rotation().as_dmat3();
    let warp = Warp::new(seed, 3000.0, 300.0, 0.5);
    field_by_patch(&recipe.grid(), |patch| {
        let points = warp.apply(&patch.points(), 130.0);
        (0..points.count()).map(|i| lattice.sample(turn * points.get(i).as_dvec3())).collect()
    })
}

/// A hash of a lattice point that every face holding it agrees on.
fn name(key: u32, face: Face, at: IVec2, size: i32) -> u32 {
    let on_cube = face.on_cube(at, size);
    hash2(hash1(key, on_cube.x as u32), on_cube.y, on_cube.z)
}

impl CornerHeights {
    fn from_fn(size: i32, height_m: impl Fn(Face, IVec2) -> f32 + Sync) -> Self {
        let side = size as usize + 1;
        let mut heights_m = vec![0.0; 6 * side * side];
        heights_m.par_chunks_mut(side).enumerate().for_each(|(row, heights_m)| {
            let face = Face::ALL[row / side];
            let y = (row % side) as i32;
            (0..).zip(heights_m).for_each(|(x, value)| *value = height_m(face, IVec2::new(x, y)));
        });
        Self { size, heights_m }
    }

    fn at(&self, face: Face, at: IVec2) -> f32 {
        let side = self.size as usize + 1;
        self.heights_m[(face.index() * side + at.y as usize) * side + at.x as usize]
    }

    /// Fills the centre of each square from its corners, then the middle of each side from its
    /// ends and the two centres beside it.
    fn refined(&self, key: u32, variability_m: f32, has_random_weights: bool) -> Self {
        let size = self.size * 2;
        let displace = |from: &Self, face: Face, at: IVec2, steps: [IVec2; 2]| {
            let own = name(key, face, at, size);
            let [first, second] = steps.map(|step| {
                let [a, b] = [at + step, at - step].map(|parent| {
                    let (face, parent) = face.wrap(parent, size).unwrap_or((face, at));
                    let weight = if has_random_weights {
                        unit(name(own, face, parent, size)).powi(2) + 0.01
                    } else {
                        1.0
                    };
                    Vec2::new(from.at(face, parent * from.size / size), 1.0) * weight
                });
                a + b
            });
            let sum = first + second;
            sum.x / sum.y + variability_m * signed(own)
        };
        let squares = Self::from_fn(size, |face, at| match (at.x % 2, at.y % 2) {
            (0, 0) => self.at(face, at / 2),
            (1, 1) => displace(self, face, at, [IVec2::ONE, IVec2::new(1, -1)]),
            _ => 0.0,
        });
        Self::from_fn(size, |face, at| match (at.x + at.y) % 2 {
            0 => squares.at(face, at),
            _ => displace(&squares, face, at, [IVec2::X, IVec2::Y]),
        })
    }

    fn sample(&self, direction: DVec3) -> f32 {
        let (face, chart) = Face::locate(direction);
        let at = chart * f64::from(self.size);
        let low = at.as_ivec2().min(IVec2::splat(self.size - 1));
        let share = (at - low.as_dvec2()).as_vec2();
        let row =
            |up: IVec2| lerp(self.at(face, low + up), self.at(face, low + up + IVec2::X), share.x);
        lerp(row(IVec2::ZERO), row(IVec2::Y), share.y)
    }
}
