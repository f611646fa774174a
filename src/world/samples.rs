//! Small worlds with 20 km cells and much land, made once and shared between tests.

use std::sync::LazyLock;

use crate::{Progress, Recipe, TerrainMethod, World};

pub fn small_recipe() -> Recipe {
    Recipe {
        cells: 64,
        radius_km: 800.0,
        land: 0.7,
        terrain: TerrainMethod::Midpoint,
        ..Recipe::default()
    }
}

pub fn make(recipe: Recipe) -> World {
    World::generate(&recipe, &Progress::default()).unwrap()
}

pub fn mild_world() -> &'static World {
    static WORLD: LazyLock<World> =
        LazyLock::new(|| make(Recipe { glaciated_below: -50.0, ..small_recipe() }));
    &WORLD
}

/// The same land, all of it once under ice.
pub fn cold_world() -> &'static World {
    static WORLD: LazyLock<World> =
        LazyLock::new(|| make(Recipe { glaciated_below: 30.0, ..small_recipe() }));
    &WORLD
}
