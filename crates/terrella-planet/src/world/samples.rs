//! Small worlds with 20 km cells and much land, made once and shared between tests.

use std::sync::{Arc, LazyLock};

use super::ReliefStatistics;
use crate::sphere::Field;
use crate::{LatLon, Planet, Progress, Recipe, TerrainMethod};

pub fn small_recipe() -> Recipe {
    Recipe {
        cells: 64,
        radius_km: 800.0,
        land: 0.7,
        terrain: TerrainMethod::Midpoint,
        ..Recipe::default()
    }
}

pub fn make(recipe: Recipe) -> Planet {
    Planet::generate(&recipe, &Progress::default()).expect("a sample's recipe is valid")
}

pub fn mild_world() -> &'static Planet {
    static WORLD: LazyLock<Planet> =
        LazyLock::new(|| make(Recipe { glaciated_below: -50.0, ..small_recipe() }));
    &WORLD
}

/// The same land, all of it once under ice.
pub fn cold_world() -> &'static Planet {
    static WORLD: LazyLock<Planet> =
        LazyLock::new(|| make(Recipe { glaciated_below: 30.0, ..small_recipe() }));
    &WORLD
}

/// A planet with the ground that a test needs. `ground` gives a place's metres and its roughness, from
/// 0 to 1; the climate and the rivers follow.
pub fn with_ground(recipe: Recipe, ground: impl Fn(LatLon) -> (f32, f32) + Send + Sync) -> Planet {
    let blank = Recipe { terrain: TerrainMethod::Midpoint, erosion: 0.0, ..recipe.clone() };
    let mut planet = make(blank);
    let grid = &planet.grid;
    let both = Field::from_fn(grid, |cell| ground(LatLon::of(grid.direction(cell))));
    let terrain = Arc::make_mut(&mut planet.terrain);
    terrain.elevation_m = Field::from_fn(grid, |cell| both[cell].0);
    terrain.roughness = Field::from_fn(grid, |cell| both[cell].1);
    planet.regions = ReliefStatistics::new(&recipe, &terrain.elevation_m).into();
    planet.remade(&recipe, &Progress::default()).expect("a sample's recipe is valid")
}
