//! The land as the water finds it.

use super::drawn::Drawn;
use super::junctions::Junctions;
use super::network::Network;
use crate::Recipe;
use crate::base::math::smoothstep;
use crate::climate::{Climate, LocalClimate, Normals};
use crate::sphere::{Field, Grid};
use crate::terrain::Terrain;

/// What the steps of this stage share.
pub(crate) struct DrainageInput<'a> {
    pub(crate) recipe: &'a Recipe,
    pub(crate) terrain: &'a Terrain,
    pub(crate) climate: &'a Climate,
    /// The climate that cut the canyons and the fjords.
    pub(crate) formative: Normals<'a>,
    pub(crate) junctions: Junctions,
    pub(crate) network: Network,
    /// The ground's height at each junction.
    pub(crate) ground_m: Field<f32>,
    pub(crate) relief_m: Field<f32>,
    pub(crate) drawn: Drawn,
}

impl<'a> DrainageInput<'a> {
    pub(crate) fn grid(&self) -> &Grid {
        self.ground_m.grid()
    }

    pub(crate) fn glaciation(&self, cell: usize) -> f32 {
        glaciation(self.recipe, self.formative.mean_temperature_c[cell])
    }

    /// Ice flowed from the cold land out into land this much milder.
    pub(crate) fn reached_by_ice(&self, cell: usize) -> f32 {
        const MILDER_K: f32 = 6.0;
        glaciation(self.recipe, self.formative.mean_temperature_c[cell] - MILDER_K)
    }
}

#[inline]
pub(crate) fn climate_at(terrain: &Terrain, climate: &Climate, cell: usize) -> LocalClimate {
    let height_m = terrain.elevation_m[cell].max(0.0);
    climate.cell_column(cell).at(height_m, height_m, climate.rain_factor[cell])
}

/// 1 where ice once covered the land, and 0 where it is too warm for that.
pub fn glaciation(recipe: &Recipe, mean_temperature_c: f32) -> f32 {
    let limit_c = recipe.glaciated_below as f32;
    smoothstep(limit_c, limit_c - 2.5, mean_temperature_c) * recipe.weathering()
}
