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
        Field::from_rows(&self.grid, |first, row| row_relief_m(self, terrain, first, row))
    }

    /// The same, from that of a terrain which is mostly like this one.
    pub fn relief_after_m(&self, before: (&Terrain, &Field<f32>), after: &Terrain) -> Field<f32> {
        let (before, before_m) = before;
        Field::from_rows(&self.grid, |first, row| {
            let cells = first..first + row.len();
            let is_same = |of: fn(&Terrain) -> &Field<f32>| {
                of(before)[cells.clone()] == of(after)[cells.clone()]
            };
            if is_same(|terrain| &terrain.elevation_m) && is_same(|terrain| &terrain.roughness) {
                row.copy_from_slice(&before_m[cells]);
            } else {
                row_relief_m(self, after, first, row);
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

#[apply(vectorised)]
fn row_relief_m(junctions: &Junctions, terrain: &Terrain, first: usize, row: &mut [f32]) {
    let grid = &junctions.grid;
    let factor = cell_relief_factor(grid);
    let bumps_a_radian = grid.radius_m() / DISSECTION_WAVELENGTH_M;
    for (cell, reliefs_m) in (first..).step_by(BATCH).zip(row.as_chunks_mut::<BATCH>().0) {
        let elevation_m = &terrain.elevation_m[cell..][..BATCH];
        let roughness = &terrain.roughness[cell..][..BATCH];
        let mut noises = [0.0; BATCH];
        if elevation_m.iter().any(|&metres| metres > 0.0) {
            let places = Batch3::from_fn(|i| grid.direction(cell + i) * bumps_a_radian);
            noises = smooth_noises(!junctions.key, &places).0[0];
        }
        for i in 0..BATCH {
            let on_land = dissection(noises[i], roughness[i]);
            reliefs_m[i] =
                factor * relief_m(roughness[i]) * if elevation_m[i] > 0.0 { on_land } else { 0.7 };
        }
    }
}

/// A factor on relief, so that flat tablelands lie among dissected ones. Mountains keep theirs.
#[inline(always)]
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
