//! Whether detail will put a form at a cell, answered without making a tile.

use terrella_planet::{Detail, Planet};

use super::refine::LevelContext;
use super::{forms, rivers};

pub fn has_volcano(planet: &Planet, cell: usize) -> bool {
    forms::is_volcano(&LevelContext::new(planet, planet.level_of(Detail::Regional)), cell)
}

/// `cell` is the last of a river.
pub fn has_delta(planet: &Planet, cell: usize) -> bool {
    rivers::world_reaches(planet, &[cell], true).iter().any(|reach| reach.in_delta)
}
