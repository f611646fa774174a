//! The first stage: the shape of the land and the seabed.

mod classic;
mod craters;
mod erosion;
pub mod import;
mod profiles;
mod roughness;
pub mod sculpt;
mod shaping;
mod tectonic;
#[cfg(test)]
mod tests;
mod tools;
mod water;

use crate::base::stored::{LayerSink, LayerSource, Stored};
use crate::sphere::{Field, Grid};
use crate::terrain::sculpt::Marks;
use crate::{Progress, Recipe, Result, TerrainMethod};
pub use sculpt::{Brush, Sculpting, Stroke};
pub use tools::distances::places;
pub use tools::filters::{blur, resize};
pub(crate) use tools::fractal::Fractal;
pub use tools::geometry::{RADIUS_KM, cell_km, chord_km};
pub use water::Water;

#[derive(Clone)]
pub struct Terrain {
    /// Metres above sea level; the seabed is negative.
    pub elevation_m: Field<f32>,
    /// How rugged detail is: under 0.15 on plains, about 0.35 in hills, over 0.7 in young ranges.
    pub roughness: Field<f32>,
    pub plate: Field<u8>,
    /// 255 on the floor of a continental rift valley, falling to 0 at its shoulders.
    pub rift: Field<u8>,
    pub marks: Marks,
}

/// What a method makes, before it is worn and shaped.
struct RawTerrain {
    elevation_m: Field<f32>,
    /// How far the land is to be sunk after erosion.
    hollow_m: Option<Field<f32>>,
    /// How broken each region is, from 0 to 1, on any grid.
    wildness: Option<Field<f32>>,
    plate: Field<u8>,
    rift: Field<u8>,
}

impl RawTerrain {
    /// Heights alone, on one plate.
    fn bare(elevation_m: Field<f32>) -> Self {
        let blank = Field::filled(elevation_m.grid(), 0);
        Self { elevation_m, hollow_m: None, wildness: None, plate: blank.clone(), rift: blank }
    }

    fn generate(recipe: &Recipe, progress: &Progress) -> Result<Self> {
        let mut draft = match recipe.terrain {
            TerrainMethod::Tectonic => tectonic::draft(recipe, None, progress)?,
            TerrainMethod::Midpoint => Self::bare(classic::midpoint::elevation_m(recipe)),
            TerrainMethod::Faults => Self::bare(classic::faults::elevation_m(recipe)),
            TerrainMethod::Hills => Self::bare(classic::hills::elevation_m(recipe, progress)),
        };
        progress.advance(0.4)?;
        // Rivers need somewhere to end, even on a world with no sea.
        shaping::set_sea_level(&mut draft.elevation_m, recipe.land.min(0.98));
        if recipe.terrain != TerrainMethod::Tectonic {
            shaping::shape_land(
                &mut draft.elevation_m,
                recipe.plains as f32,
                recipe.mountain_height as f32,
            );
        }
        draft.wear(recipe, progress)?;
        Ok(draft)
    }

    fn wear(&mut self, recipe: &Recipe, progress: &Progress) -> Result<()> {
        let seed = recipe.seed_for("erosion");
        erosion::erode(&mut self.elevation_m, recipe.erosion as f32, seed, progress)?;
        if let Some(hollow_m) = self.hollow_m.take() {
            shaping::sink_hollows(&mut self.elevation_m, &hollow_m);
        }
        Ok(())
    }
}

impl Terrain {
    /// `notes` gets what the user should be told.
    pub fn generate(recipe: &Recipe, progress: &Progress, notes: &mut Vec<String>) -> Result<Self> {
        let RawTerrain { mut elevation_m, wildness, plate, rift, .. } = match &recipe.heightmap {
            Some(path) => import::draft(path, recipe, progress, notes)?,
            None => RawTerrain::generate(recipe, progress)?,
        };
        craters::bombard(&mut elevation_m, recipe.craters, recipe.seed_for("craters"));
        shaping::smooth(&mut elevation_m, recipe);
        if recipe.heightmap.is_none() {
            shaping::set_sea_level(&mut elevation_m, recipe.land);
        }
        shaping::scale_to_range(&mut elevation_m, recipe.deepest_m as f32, recipe.highest_m as f32);
        let roughness =
            roughness::measure(&elevation_m, wildness.as_ref(), recipe.roughness as f32);
        progress.advance(1.0)?;
        Ok(Self { elevation_m, roughness, plate, rift, marks: Marks::default() })
    }

    pub fn store<'a>(&'a self, sink: &mut LayerSink<'a>) {
        sink.put("elevation_m", &self.elevation_m);
        sink.put("roughness", &self.roughness);
        sink.put("plate", &self.plate);
        sink.put("rift", &self.rift);
        self.marks.store(sink);
    }

    pub fn restore(grid: &Grid, source: &mut LayerSource) -> Stored<Self> {
        Ok(Self {
            elevation_m: source.take_field("elevation_m", grid)?,
            roughness: source.take_field("roughness", grid)?,
            plate: source.take_field("plate", grid)?,
            rift: source.take_field("rift", grid)?,
            marks: Marks::restore(grid, source)?,
        })
    }
}
