//! The sample planets with their places, which are surveyed once and shared between tests.

use std::sync::LazyLock;

use terrella_planet::Recipe;
use terrella_planet::world::samples;
pub use terrella_planet::world::samples::small_recipe;

use super::WorldState;

pub fn make(recipe: Recipe) -> WorldState {
    samples::make(recipe).into()
}

pub fn mild_world() -> &'static WorldState {
    static WORLD: LazyLock<WorldState> = LazyLock::new(|| samples::mild_world().clone().into());
    &WORLD
}
