//! The second stage: twelve months of temperature, rain, wind and currents.
//!
//! `model` solves the year on a coarse grid, `atlas` keeps the result and reads it smoothly, and
//! `local` brings it down to the real height of one place.

mod atlas;
mod koppen;
mod local;
mod model;
pub(crate) mod plants;
mod score;
#[cfg(test)]
mod tests;

use atlas::{Atlas, Axes, Place};
use glam::{DVec3, Vec2};
pub(crate) use koppen::{KOPPEN_CLASSES, koppen_class};
#[cfg(feature = "viewer")]
pub(crate) use local::SHADER_NUMBERS;
pub(crate) use local::{Column, Ice, LocalClimate, Months};
use model::{Planet, Relief, TUNED};
pub(crate) use score::{Reference, Scores};

use crate::base::stored::{LayerSink, LayerSource, Stored};
use crate::sphere::Field;
use crate::terrain::Terrain;
use crate::terrain::sculpt::{Mark, Marks};
use crate::{Progress, Recipe, Result};

/// The coarse solution's share of the stage's time.
const MODEL_SHARE: f32 = 0.5;
const RAIN_FACTOR_LIMIT: f32 = 1000.0;

#[derive(Clone)]
pub(crate) struct Climate {
    /// What slopes too small for the coarse grid do to its rain: above 1 windward, below 1 in the lee.
    pub rain_factor: Field<f32>,
    /// The annual mean at each cell's surface (sea level at sea).
    pub mean_temperature_c: Field<f32>,
    pub annual_rain_mm: Field<f32>,
    atlas: Atlas,
    /// Where strokes have made it warmer or wetter than the model does.
    marks: Marks,
}

impl Climate {
    pub fn simulate(recipe: &Recipe, terrain: &Terrain, progress: &Progress) -> Result<Self> {
        Ok(Self::over(&terrain.elevation_m, recipe, progress)?.with_marks(&terrain.marks))
    }

    fn over(elevation_m: &Field<f32>, recipe: &Recipe, progress: &Progress) -> Result<Self> {
        let (planet, axes) = (planet_of(recipe), Axes::of(recipe));
        let relief = relief_of(elevation_m, axes);
        let report = |share: f32| progress.advance(share * MODEL_SHARE);
        let solution = model::solve(&TUNED, &planet, &relief, report)?;
        let factors = relief.rain_factors(planet.radius_km, &solution);
        report(1.0)?;

        let raster: Vec<_> =
            factors.iter().zip(&relief.height_km).map(|(&f, &km)| [f, km]).collect();
        let grid = elevation_m.grid();
        let rain_factor = Field::from_fn(grid, |cell| {
            let [factor, km] =
                Place::of(axes.to_model(grid.direction(cell))).taps(Relief::WIDTH).blend(&raster);
            factor * local::uplift(elevation_m[cell].max(0.0) - 1000.0 * km)
        });
        progress.advance(0.75)?;
        Ok(Self::brought_down(Atlas::of(&solution).turned_back(axes), rain_factor, elevation_m))
    }

    fn brought_down(atlas: Atlas, rain_factor: Field<f32>, elevation_m: &Field<f32>) -> Self {
        let (grid, year) = (elevation_m.grid(), atlas.annual());
        let annual = Field::from_fn(grid, |cell| year.at(Place::of(grid.direction(cell))));
        Self {
            mean_temperature_c: Field::from_fn(grid, |cell| {
                annual[cell].sea_level_c - annual[cell].lapse_k_per_m * elevation_m[cell].max(0.0)
            }),
            annual_rain_mm: Field::from_fn(grid, |cell| annual[cell].rain_mm * rain_factor[cell]),
            rain_factor,
            atlas,
            marks: Marks::default(),
        }
    }

    fn with_marks(mut self, marks: &Marks) -> Self {
        if let Some(warming_k) = marks.get(Mark::WarmingK) {
            self.mean_temperature_c.iter_mut().zip(warming_k.iter()).for_each(|(c, k)| *c += k);
        }
        if let Some(wetting) = marks.get(Mark::Wetting) {
            let cells = self.annual_rain_mm.iter_mut().zip(wetting.iter());
            cells.filter(|cell| *cell.1 != 0.0).for_each(|(mm, &log)| *mm *= libm::expf(log));
        }
        Self { marks: marks.clone(), ..self }
    }

    /// The coarse grid's smooth fields at a place.
    pub fn column(&self, direction: DVec3) -> Column {
        let mut column = self.atlas.column(Place::of(direction));
        if let Some(warming_k) = self.marks.get(Mark::WarmingK).map(|k| k.sample(direction)) {
            column.sea_level_c = column.sea_level_c.map(|celsius| celsius + warming_k);
        }
        if let Some(factor) = self.marks.get(Mark::Wetting).map(|f| libm::expf(f.sample(direction)))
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
        self.atlas.wind_m_s(Place::of(direction), month)
    }

    /// East and north components in m/s; month 0 is January.
    pub fn current_m_s(&self, direction: DVec3, month: usize) -> Vec2 {
        self.atlas.current_m_s(Place::of(direction), month)
    }

    pub fn store<'a>(&'a self, sink: &mut LayerSink<'a>) {
        self.atlas.store(sink);
        sink.put("rain_factor", &self.rain_factor);
    }

    pub fn restore(recipe: &Recipe, terrain: &Terrain, source: &mut LayerSource) -> Stored<Self> {
        let atlas = Atlas::restore(source)?;
        let rain_factor: Field<f32> = source.take_field("rain_factor", &recipe.grid())?;
        if !rain_factor.iter().all(|factor| (0.0..RAIN_FACTOR_LIMIT).contains(factor)) {
            return Err("the layer rain_factor holds an impossible value".to_owned());
        }
        Ok(Self::brought_down(atlas, rain_factor, &terrain.elevation_m).with_marks(&terrain.marks))
    }
}

fn planet_of(recipe: &Recipe) -> Planet {
    Planet {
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
    Relief::sampled(samples, |direction| elevation_m.sample(axes.to_planet(direction.into())))
}
