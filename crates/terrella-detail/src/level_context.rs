//! What is the same throughout one level of the quadtree.

use terrella_planet::base::hash::hash1;
use terrella_planet::{Detail, Planet};

use super::rivers;

/// Slopes add up level by level, so forms much broader or finer than these are gentler.
const BROADEST_STEEP_M: f64 = 8000.0;
const FINEST_STEEP_M: f64 = 170.0;
const SOIL_SPACING_M: [f32; 2] = [120.0, 20.0];

/// What is the same throughout one level.
pub(crate) struct LevelContext<'w> {
    pub planet: &'w Planet,
    /// Levels below the world's own.
    pub depth: u8,
    pub spacing_m: f32,
    pub spacing_radians: f64,
    pub key: u32,
    pub has_all_lakes: bool,
    /// The share of the land's ruggedness that shows at this level.
    gain: f32,
}

impl<'w> LevelContext<'w> {
    pub fn new(planet: &'w Planet, level: u8) -> Self {
        let spacing_m = planet.grid.level_spacing_m(level);
        // Slopes add up level by level, so both the broadest and the finest forms are gentler.
        let fine = 1.0 + libm::pow(FINEST_STEEP_M / spacing_m, 0.68);
        Self {
            planet,
            depth: level - planet.grid.level(),
            spacing_m: spacing_m as f32,
            spacing_radians: spacing_m / planet.grid.radius_m(),
            key: hash1(planet.recipe.seed_for("detail").key(), u32::from(level)),
            has_all_lakes: level > planet.level_of(Detail::Regional),
            gain: (1.7 / (fine * (1.0 + spacing_m / BROADEST_STEEP_M))) as f32,
        }
    }

    /// The typical height of this level's detail, on ground of a given ruggedness.
    #[inline(always)]
    pub fn unit_m(&self, ruggedness: f32) -> f32 {
        ruggedness.max(1e-4) * self.gain * self.spacing_m
    }

    /// From 0 on samples too coarse to show how soil smooths the ground, to 1.
    pub fn soil(&self) -> f32 {
        terrella_planet::base::math::inverse_lerp(SOIL_SPACING_M, self.spacing_m)
    }

    pub fn least_drawn_m3s(&self) -> f32 {
        rivers::least_drawn_m3s(self.spacing_m)
    }
}

/// The depth at which the world's rivers are first carved; it is the simple world's.
pub(crate) const FIRST_CARVED: u8 = 2;
