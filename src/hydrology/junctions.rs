//! Where in each cell its rivers meet, and how far the land there rises above them.

use glam::DVec3;

use crate::Recipe;
use crate::base::hash::{hash1, signed, smooth_noise};
use crate::base::math::{lerp, smoothstep};
use crate::base::simd::{apply, vectorised};
use crate::sphere::{Field, Grid};
use crate::terrain::Terrain;

const DISSECTION_WAVELENGTH_M: f64 = 170_000.0;
const SINKING_WAVELENGTH_M: f64 = 450_000.0;
const JITTER_CELLS: f32 = 0.36;
const DRIFT_CELLS: f64 = 0.4;
const DRIFT_WAVELENGTH_CELLS: f64 = 2.6;

/// Junctions are scattered about the cells' centres, so that rivers favour no direction of the grid.
#[derive(Clone)]
pub(crate) struct Junctions {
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

    /// From valley floor to ridge, within each cell.
    pub fn relief_m(&self, terrain: &Terrain) -> Field<f32> {
        let factor = cell_relief_factor(&self.grid);
        Field::from_fn(&self.grid, |cell| {
            let roughness = terrain.roughness[cell];
            let is_land = terrain.elevation_m[cell] > 0.0;
            let dissection =
                if is_land { self.dissection(self.grid.direction(cell), roughness) } else { 0.7 };
            factor * relief_m(roughness) * dissection
        })
    }

    /// A factor on relief, so that flat tablelands lie among dissected ones. Mountains keep theirs.
    fn dissection(&self, direction: DVec3, roughness: f32) -> f32 {
        let noise =
            smooth_noise(!self.key, direction * (self.grid.radius_m() / DISSECTION_WAVELENGTH_M));
        let varied = lerp(0.22, 1.3, smoothstep(-0.5, 0.55, noise.x));
        lerp(varied, 1.0, smoothstep(0.15, 0.5, roughness))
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
fn place(junctions: &Junctions, cell: usize) -> DVec3 {
    let hash = junctions.hash(cell);
    let jitter = [signed(hash), signed(hash << 16)].map(|share| share * JITTER_CELLS);
    let jittered = junctions.grid.direction_within(cell, jitter);
    let cell_angle = junctions.grid.spacing_m() / junctions.grid.radius_m();
    let drift = smooth_noise(junctions.key, jittered / (cell_angle * DRIFT_WAVELENGTH_CELLS));
    (jittered + drift.as_dvec3() * (cell_angle * DRIFT_CELLS)).normalize()
}

/// The height from valley floor to ridge across 20 km of land of a given roughness.
#[inline(always)]
pub(crate) fn relief_m(roughness: f32) -> f32 {
    15.0 + roughness * (220.0 + 2300.0 * roughness * (1.0 - 0.35 * roughness * roughness))
}

/// How relief across a cell compares with relief across 20 km.
pub(crate) fn cell_relief_factor(grid: &Grid) -> f32 {
    libm::powf(grid.spacing_m() as f32 / 20_000.0, 0.5).min(1.3)
}
