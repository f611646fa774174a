//! Where in each cell its rivers meet, and how far the land there rises above them.

use glam::{DVec3, Vec3};

use crate::Recipe;
use crate::base::hash::{hash1, signed, smooth_noise, smooth_noises};
use crate::base::math::{lerp, smoothstep};
use crate::base::simd::{BATCH, Batch3, apply, vectorised};
use crate::sphere::{Field, Grid};
use crate::terrain::Terrain;

const DISSECTION_WAVELENGTH_M: f64 = 170_000.0;
const SINKING_WAVELENGTH_M: f64 = 450_000.0;
const JITTER_CELLS: f32 = 0.36;
const DRIFT_CELLS: f64 = 0.4;
const DRIFT_WAVELENGTH_CELLS: f64 = 2.6;

/// Junctions are scattered about the cells' centres, so that rivers favour no direction of the grid.
#[derive(Clone)]
pub struct Junctions {
    grid: Grid,
    key: u32,
}

impl Junctions {
    pub fn new(recipe: &Recipe) -> Self {
        Self { grid: recipe.grid(), key: recipe.seed_for("junctions").key() }
    }

    pub fn place(&self, cell: usize) -> DVec3 {
        place(self, cell)
    }

    /// The places of a batch of cells in one row.
    pub fn places_from(&self, first: usize) -> Batch3<f64> {
        places_from(self, first)
    }

    /// From valley floor to ridge, within each cell.
    pub fn relief_m(&self, terrain: &Terrain) -> Field<f32> {
        let factor = cell_relief_factor(&self.grid);
        let bumps_a_radian = self.grid.radius_m() / DISSECTION_WAVELENGTH_M;
        Field::from_rows(&self.grid, |first, row| {
            for (cell, reliefs_m) in (first..).step_by(BATCH).zip(row.chunks_mut(BATCH)) {
                let is_land = |i: usize| terrain.elevation_m[cell + i] > 0.0;
                let noises = (0..BATCH).any(is_land).then(|| {
                    let places =
                        Batch3::from_fn(|i| self.grid.direction(cell + i) * bumps_a_radian);
                    smooth_noises(!self.key, &places)
                });
                for (i, found_m) in reliefs_m.iter_mut().enumerate() {
                    let roughness = terrain.roughness[cell + i];
                    let dissection = match &noises {
                        Some(noises) if is_land(i) => dissection(noises.get(i).x, roughness),
                        _ => 0.7,
                    };
                    *found_m = factor * relief_m(roughness) * dissection;
                }
            }
        })
    }

    /// 1 along the stretches of coast that are sinking, and 0 along those that are rising.
    pub fn sinking(&self, cell: usize) -> f32 {
        let place = self.grid.direction(cell) * (self.grid.radius_m() / SINKING_WAVELENGTH_M);
        smoothstep(-0.3, 0.15, smooth_noise(!self.key, place).y)
    }

    pub fn hash(&self, cell: usize) -> u32 {
        hash1(self.key, cell as u32)
    }
}

/// A factor on relief, so that flat tablelands lie among dissected ones. Mountains keep theirs.
fn dissection(noise: f32, roughness: f32) -> f32 {
    let varied = lerp(0.22, 1.3, smoothstep(-0.5, 0.55, noise));
    lerp(varied, 1.0, smoothstep(0.15, 0.5, roughness))
}

#[apply(vectorised)]
fn place(junctions: &Junctions, cell: usize) -> DVec3 {
    let jittered = jittered(junctions, cell);
    let cell_angle = junctions.grid.spacing_radians();
    let drift = smooth_noise(junctions.key, jittered / (cell_angle * DRIFT_WAVELENGTH_CELLS));
    drifted(jittered, drift, cell_angle)
}

#[apply(vectorised)]
fn places_from(junctions: &Junctions, first: usize) -> Batch3<f64> {
    let cell_angle = junctions.grid.spacing_radians();
    let places = Batch3::from_fn(
        #[inline(always)]
        |i| jittered(junctions, first + i),
    );
    let bumps = places.map(|place| place / (cell_angle * DRIFT_WAVELENGTH_CELLS));
    let drifts = smooth_noises(junctions.key, &bumps);
    Batch3::from_fn(
        #[inline(always)]
        |i| drifted(places.get(i), drifts.get(i), cell_angle),
    )
}

#[inline(always)]
fn jittered(junctions: &Junctions, cell: usize) -> DVec3 {
    let hash = junctions.hash(cell);
    let jitter = [signed(hash) * JITTER_CELLS, signed(hash << 16) * JITTER_CELLS];
    junctions.grid.direction_within(cell, jitter)
}

#[inline(always)]
fn drifted(place: DVec3, drift: Vec3, cell_angle: f64) -> DVec3 {
    (place + drift.as_dvec3() * (cell_angle * DRIFT_CELLS)).normalize()
}

/// The height from valley floor to ridge across 20 km of land of a given roughness.
#[inline(always)]
pub fn relief_m(roughness: f32) -> f32 {
    15.0 + roughness * (220.0 + 2300.0 * roughness * (1.0 - 0.35 * roughness * roughness))
}

/// How relief across a cell compares with relief across 20 km.
pub fn cell_relief_factor(grid: &Grid) -> f32 {
    libm::powf(grid.spacing_m() as f32 / 20_000.0, 0.5).min(1.3)
}
