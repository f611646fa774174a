//! The second stage: twelve months of temperature, rain, wind and currents.

mod koppen;
mod local;

use glam::{DVec3, Vec2};
pub(crate) use koppen::{KOPPEN_CLASSES, koppen_class};
pub(crate) use local::{Column, Ice, LocalClimate, Months};

use crate::sphere::Field;
use crate::terrain::Terrain;
use crate::world::{LayerSink, LayerSource, Stored};
use crate::{Progress, Recipe, Result};

pub(crate) struct Climate {
    /// What slopes too small for the coarse grid do to its rain: above 1 windward, below 1 in the lee.
    pub rain_factor: Field<f32>,
    /// The annual mean at each cell's surface (sea level at sea).
    pub mean_temperature_c: Field<f32>,
    pub annual_rain_mm: Field<f32>,
}

impl Climate {
    /// PLACEHOLDER
    pub fn simulate(recipe: &Recipe, terrain: &Terrain, _: &Progress) -> Result<Self> {
        let grid = recipe.grid();
        let z = |c: usize| grid.direction(c).z as f32;
        Ok(Self {
            rain_factor: Field::filled(&grid, 1.0),
            mean_temperature_c: Field::from_fn(&grid, |c| {
                27.0 - 45.0 * z(c) * z(c) - 0.0055 * terrain.elevation_m[c].max(0.0)
            }),
            annual_rain_mm: Field::from_fn(&grid, |c| 12.0 * (75.0 + 68.0 * (z(c) * 7.5).cos())),
        })
    }

    /// The coarse grid's smooth fields at a place. PLACEHOLDER
    pub fn column(&self, direction: DVec3) -> Column {
        let z = direction.z as f32;
        Column {
            sea_level_c: std::array::from_fn(|m| {
                27.0 - 45.0 * z * z - 14.0 * z * (m as f32 * 0.5236).cos()
            }),
            lapse_k_per_m: [0.0055; 12],
            rain_mm: [75.0 + 68.0 * (z * 7.5).cos(); 12],
        }
    }

    /// The climate of a surface at `height_m`, where the world's own surface is at `world_height_m`.
    pub fn at(&self, direction: DVec3, height_m: f32, world_height_m: f32) -> LocalClimate {
        let factor = self.rain_factor.sample(direction);
        self.column(direction).at(height_m, world_height_m, factor)
    }

    /// East and north components in m/s; month 0 is January. PLACEHOLDER
    pub fn wind_m_s(&self, direction: DVec3, _month: usize) -> Vec2 {
        Vec2::new(-6.0 * (direction.z as f32 * 4.0).cos(), 0.0)
    }

    /// East and north components in m/s. PLACEHOLDER
    pub fn current_m_s(&self, direction: DVec3, month: usize) -> Vec2 {
        self.wind_m_s(direction, month) * 0.03
    }

    pub fn store<'a>(&'a self, _sink: &mut LayerSink<'a>) {}

    pub fn restore(recipe: &Recipe, terrain: &Terrain, _: &mut LayerSource) -> Stored<Self> {
        Self::simulate(recipe, terrain, &Progress::default()).map_err(|e| e.to_string())
    }
}
