//! The first stage: the shape of the land and the seabed.

use noise::{Fbm, MultiFractal, NoiseFn, Perlin};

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

impl Terrain {
    /// PLACEHOLDER
    pub fn generate(recipe: &Recipe, progress: &Progress, notes: &mut Vec<String>) -> Result<Self> {
        let grid = recipe.grid();
        let noise = Fbm::<Perlin>::new(recipe.seed_for("terrain").key() >> 1).set_octaves(7);
        let elevation_m = Field::from_fn(&grid, |cell| {
            let n = noise.get((grid.direction(cell) * 1.5).to_array()) as f32 - 0.15;
            if n > 0.0 { 1500.0 * n + 14000.0 * n * n } else { (20000.0 * n).max(-4500.0) }
        });
        use crate::formats::heightmap::Heightmap;
        let elevation_m = match recipe
            .heightmap
            .as_ref()
            .map(|path| Heightmap::read(path, recipe, progress, notes))
            .transpose()?
        {
            Some(Heightmap::Metres { elevation_m, .. }) => elevation_m,
            _ => elevation_m,
        };
        Ok(Self {
            roughness: Field::from_fn(&grid, |c| (elevation_m[c] / 3500.0).clamp(0.08, 1.0)),
            plate: Field::filled(&grid, 0),
            rift: Field::filled(&grid, 0),
            elevation_m,
        })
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
