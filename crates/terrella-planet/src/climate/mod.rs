//! The second stage: twelve months of temperature, rain, wind and currents.
//!
//! `model` solves the year on a coarse grid, `atlas` keeps the result and reads it smoothly, and
//! `local` brings it down to the real height of one place.

mod atlas;
mod cell_positions;
mod hysteresis;
pub mod koppen;
pub mod local;
pub mod model;
pub mod plants;
mod score;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::{DVec3, Vec2};
use rayon::prelude::*;

use crate::base::stored::{LayerSink, LayerSource, Stored};
use crate::sphere::Field;
use crate::terrain::Terrain;
use crate::terrain::sculpt::{Marks, SculptMark};
use crate::{Progress, Recipe, Result};
use atlas::{AtlasPosition, Axes, ClimateAtlas};
use cell_positions::CellPositions;
use hysteresis::Tolerances;
pub use koppen::{KOPPEN_CLASSES, koppen_class};
pub use local::{Column, Ice, LocalClimate, Months, SHADER_NUMBERS, sea_ice_margin_k};
use model::{PlanetParameters, Relief, TUNED};
pub use score::{Reference, Scores};

/// The coarse solution's share of the stage's time.
const MODEL_SHARE: f32 = 0.5;
const RAIN_FACTOR_LIMIT: f32 = 1000.0;

#[derive(Clone)]
pub struct Climate {
    /// What slopes too small for the coarse grid do to its rain: above 1 windward, below 1 in the lee.
    pub rain_factor: Field<f32>,
    /// The annual mean at each cell's surface (sea level at sea).
    pub mean_temperature_c: Field<f32>,
    pub annual_rain_mm: Field<f32>,
    atlas: ClimateAtlas,
    places: Arc<CellPositions>,
    /// Where strokes have made it warmer or wetter than the model does.
    marks: Marks,
}

/// The year's means in each cell, which are all that the shape of the land owes to a climate.
#[derive(Clone, Copy)]
pub struct Normals<'a> {
    pub mean_temperature_c: &'a Field<f32>,
    pub annual_rain_mm: &'a Field<f32>,
}

/// Whether two recipes give the same land the same climate.
pub fn has_same_forcing(a: &Recipe, b: &Recipe) -> bool {
    planet_of(a) == planet_of(b)
}

impl Climate {
    pub fn simulate(recipe: &Recipe, terrain: &Terrain, progress: &Progress) -> Result<Self> {
        Ok(Self::over(&terrain.elevation_m, recipe, progress)?.with_marks(&terrain.marks))
    }

    /// The climate once this one's terrain has been edited. It differs only where it really does.
    pub fn after_edit(
        &self,
        recipe: &Recipe,
        before: &Terrain,
        after: &Terrain,
        progress: &Progress,
    ) -> Result<Self> {
        let before_m = &before.elevation_m;
        let after_m = &after.elevation_m;
        let places = &self.places;
        if before_m[..] == after_m[..] {
            let unmarked =
                Self::brought_down(self.atlas.clone(), self.rain_factor.clone(), after_m, places);
            return Ok(unmarked.with_marks(&after.marks));
        }
        let (atlas, mut rain_factor) = Self::solve(after_m, places, recipe, progress)?;
        let tolerances = Tolerances::around_edit(&atlas, places, before_m, after_m);
        rain_factor.par_iter_mut().enumerate().for_each(|(cell, factor)| {
            let factor_before = self.rain_factor[cell];
            if before_m[cell] == after_m[cell]
                && !tolerances.is_exceeded(places.of(cell), factor_before, *factor)
            {
                *factor = factor_before;
            }
        });
        let atlas = atlas.held_to(&self.atlas, tolerances.pixels());
        Ok(Self::brought_down(atlas, rain_factor, after_m, places).with_marks(&after.marks))
    }

    pub fn normals(&self) -> Normals<'_> {
        Normals {
            mean_temperature_c: &self.mean_temperature_c,
            annual_rain_mm: &self.annual_rain_mm,
        }
    }

    fn over(elevation_m: &Field<f32>, recipe: &Recipe, progress: &Progress) -> Result<Self> {
        let places = Arc::new(CellPositions::new(elevation_m.grid()));
        let (atlas, rain_factor) = Self::solve(elevation_m, &places, recipe, progress)?;
        Ok(Self::brought_down(atlas, rain_factor, elevation_m, &places))
    }

    /// The atlas, and each cell's factor on its rain.
    fn solve(
        elevation_m: &Field<f32>,
        places: &CellPositions,
        recipe: &Recipe,
        progress: &Progress,
    ) -> Result<(ClimateAtlas, Field<f32>)> {
        let planet = planet_of(recipe);
        let axes = Axes::of(recipe);
        let relief = relief_of(elevation_m, axes);
        let report = |share: f32| progress.advance(share * MODEL_SHARE);
        let grid = elevation_m.grid();
        let solution = model::solve(&TUNED, &planet, &relief, report)?;
        let factors = relief.rain_factors(planet.radius_km, &solution);
        report(1.0)?;

        let raster: Vec<_> =
            factors.iter().zip(&relief.height_km).map(|(&f, &km)| [f, km]).collect();
        let rain_factor = Field::from_fn(grid, |cell| {
            let place = if recipe.tidally_locked {
                AtlasPosition::of(axes.to_model(grid.direction(cell)))
            } else {
                places.of(cell)
            };
            let [factor, km] = place.taps(Relief::WIDTH).blend(&raster);
            factor * local::uplift(elevation_m[cell].max(0.0) - 1000.0 * km)
        });
        progress.advance(0.75)?;
        Ok((ClimateAtlas::of(&solution).turned_back(axes), rain_factor))
    }

    fn brought_down(
        atlas: ClimateAtlas,
        rain_factor: Field<f32>,
        elevation_m: &Field<f32>,
        places: &Arc<CellPositions>,
    ) -> Self {
        let grid = elevation_m.grid();
        let year = atlas.annual();
        let [mut mean_temperature_c, mut annual_rain_mm] =
            [(); 2].map(|()| Field::filled(grid, 0.0));
        let width = grid.edge_cells() as usize;
        let rows =
            mean_temperature_c.par_chunks_mut(width).zip(annual_rain_mm.par_chunks_mut(width));
        rows.enumerate().for_each(|(row, (mean_c, rain_mm))| {
            for (cell, (mean_c, rain_mm)) in (row * width..).zip(mean_c.iter_mut().zip(rain_mm)) {
                let annual = year.at(places.of(cell));
                *mean_c = annual.sea_level_c - annual.lapse_k_per_m * elevation_m[cell].max(0.0);
                *rain_mm = annual.rain_mm * rain_factor[cell];
            }
        });
        let places = places.clone();
        Self {
            mean_temperature_c,
            annual_rain_mm,
            rain_factor,
            atlas,
            places,
            marks: Marks::default(),
        }
    }

    fn with_marks(mut self, marks: &Marks) -> Self {
        if let Some(warming_k) = marks.get(SculptMark::WarmingK) {
            self.mean_temperature_c.iter_mut().zip(warming_k.iter()).for_each(|(c, k)| *c += k);
        }
        if let Some(wetting) = marks.get(SculptMark::Wetting) {
            let cells = self.annual_rain_mm.iter_mut().zip(wetting.iter());
            cells.filter(|cell| *cell.1 != 0.0).for_each(|(mm, &log)| *mm *= libm::expf(log));
        }
        Self { marks: marks.clone(), ..self }
    }

    /// The coarse grid's smooth fields at a place.
    pub fn column(&self, direction: DVec3) -> Column {
        self.marked(self.atlas.column(AtlasPosition::of(direction)), direction)
    }

    /// The same at a cell's centre.
    #[inline]
    pub fn cell_column(&self, cell: usize) -> Column {
        let column = self.atlas.column(self.places.of(cell));
        let is_marked = |mark: SculptMark| self.marks.get(mark).is_some();
        if is_marked(SculptMark::WarmingK) || is_marked(SculptMark::Wetting) {
            self.marked(column, self.rain_factor.grid().direction(cell))
        } else {
            column
        }
    }

    fn marked(&self, mut column: Column, direction: DVec3) -> Column {
        if let Some(warming_k) = self.marks.get(SculptMark::WarmingK).map(|k| k.sample(direction)) {
            column.sea_level_c = column.sea_level_c.map(|celsius| celsius + warming_k);
        }
        if let Some(factor) =
            self.marks.get(SculptMark::Wetting).map(|f| libm::expf(f.sample(direction)))
        {
            column.rain_mm = column.rain_mm.map(|mm| mm * factor);
        }
        column
    }

    /// The climate of a surface at `height_m`, where the world's own surface is at `world_height_m`.
    pub fn at(&self, direction: DVec3, height_m: f32, world_height_m: f32) -> LocalClimate {
        let factor = self.rain_factor.sample(direction);
        self.column(direction).at(height_m, world_height_m, factor)
    }

    /// East and north components in m/s; month 0 is January.
    pub fn wind_m_s(&self, direction: DVec3, month: usize) -> Vec2 {
        self.atlas.wind_m_s(AtlasPosition::of(direction), month)
    }

    /// East and north components in m/s; month 0 is January.
    pub fn current_m_s(&self, direction: DVec3, month: usize) -> Vec2 {
        self.atlas.current_m_s(AtlasPosition::of(direction), month)
    }

    pub fn store<'a>(&'a self, sink: &mut LayerSink<'a>) {
        self.atlas.store(sink);
        sink.put("rain_factor", &self.rain_factor);
    }

    pub fn restore(recipe: &Recipe, terrain: &Terrain, source: &mut LayerSource) -> Stored<Self> {
        let atlas = ClimateAtlas::restore(source)?;
        let rain_factor: Field<f32> = source.take_field("rain_factor", &recipe.grid())?;
        if !rain_factor.iter().all(|factor| (0.0..RAIN_FACTOR_LIMIT).contains(factor)) {
            return Err("the layer rain_factor holds an impossible value".to_owned());
        }
        let places = Arc::new(CellPositions::new(rain_factor.grid()));
        let climate = Self::brought_down(atlas, rain_factor, &terrain.elevation_m, &places);
        Ok(climate.with_marks(&terrain.marks))
    }
}

fn planet_of(recipe: &Recipe) -> PlanetParameters {
    PlanetParameters {
        radius_km: recipe.radius_km as f32,
        tilt_deg: recipe.axial_tilt as f32,
        eccentricity: recipe.eccentricity as f32,
        spin: if recipe.tidally_locked {
            0.0
        } else {
            (if recipe.retrograde { -24.0 } else { 24.0 } / recipe.day_hours) as f32
        },
        warmth_k: recipe.warmth as f32,
        wetness: recipe.wetness as f32 * recipe.weathering(),
        year: (recipe.year_days / Recipe::default().year_days) as f32,
        sunlight: recipe.sunlight as f32,
        is_locked: recipe.tidally_locked,
    }
}

fn relief_of(elevation_m: &Field<f32>, axes: Axes) -> Relief {
    // Cells smaller than the raster's pixels need several samples to a pixel.
    let samples = if elevation_m.grid().edge_cells() >= 256 { 2 } else { 1 };
    Relief::sampled(samples, |places| {
        elevation_m.sample_batch(&places.map(|place| axes.to_planet(place)))
    })
}
