//! The first stage: the shape of the land and the seabed.

mod erosion;
mod roughness;
mod shaping;
mod tectonic;
mod tools;

use crate::sphere::{Field, Grid};
use crate::world::{LayerSink, LayerSource, Stored};
use crate::{Progress, Recipe, Result};

pub(crate) struct Terrain {
    /// Metres above sea level; the seabed is negative.
    pub elevation_m: Field<f32>,
    /// How rugged detail is: under 0.15 on plains, about 0.35 in hills, over 0.7 in young ranges.
    pub roughness: Field<f32>,
    pub plate: Field<u8>,
    /// 255 on the floor of a continental rift valley, falling to 0 at its shoulders.
    pub rift: Field<u8>,
}

/// What a method makes, before it is worn and shaped.
struct Draft {
    elevation_m: Field<f32>,
    /// How far the land is to be sunk after erosion.
    hollow_m: Option<Field<f32>>,
    /// How broken each region is, from 0 to 1, on any grid.
    wildness: Option<Field<f32>>,
    plate: Field<u8>,
    rift: Field<u8>,
}

impl Draft {
    /// Heights alone, on one plate.
    fn bare(elevation_m: Field<f32>) -> Self {
        let blank = Field::filled(elevation_m.grid(), 0);
        Self { elevation_m, hollow_m: None, wildness: None, plate: blank.clone(), rift: blank }
    }

    fn finish(self, recipe: &Recipe) -> Terrain {
        let Self { mut elevation_m, hollow_m, wildness, plate, rift } = self;
        if let Some(hollow_m) = hollow_m {
            shaping::sink_hollows(&mut elevation_m, &hollow_m);
        }
        let roughness =
            roughness::measure(&elevation_m, wildness.as_ref(), recipe.roughness as f32);
        Terrain { elevation_m, roughness, plate, rift }
    }
}

impl Terrain {
    pub fn generate(recipe: &Recipe, progress: &Progress, notes: &mut Vec<String>) -> Result<Self> {
        use crate::formats::heightmap::Heightmap;
        if let Some(path) = &recipe.heightmap
            && let Heightmap::Metres { elevation_m, .. } =
                Heightmap::read(path, recipe, progress, notes)?
        {
            return Ok(Draft::bare(elevation_m).finish(recipe));
        }
        let mut draft = tectonic::draft(recipe, None, progress)?;
        shaping::set_sea_level(&mut draft.elevation_m, recipe.land);
        erosion::erode(
            &mut draft.elevation_m,
            recipe.erosion as f32,
            recipe.seed_for("erosion"),
            progress,
        )?;
        Ok(draft.finish(recipe))
    }

    pub fn store<'a>(&'a self, sink: &mut LayerSink<'a>) {
        sink.put("elevation_m", &self.elevation_m);
        sink.put("roughness", &self.roughness);
        sink.put("plate", &self.plate);
        sink.put("rift", &self.rift);
    }

    pub fn restore(grid: &Grid, source: &mut LayerSource) -> Stored<Self> {
        Ok(Self {
            elevation_m: source.take_field("elevation_m", grid)?,
            roughness: source.take_field("roughness", grid)?,
            plate: source.take_field("plate", grid)?,
            rift: source.take_field("rift", grid)?,
        })
    }
}
