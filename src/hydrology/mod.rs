//! The third stage: where the rain goes.

mod water;

pub use water::Water;

use crate::climate::Climate;
use crate::sphere::Field;
use crate::terrain::Terrain;
use crate::world::{LayerSink, LayerSource, Stored};
use crate::{Progress, Recipe, Result};

pub(crate) struct Hydrology {
    /// Cells that drain to the same mouth share an id; the sea is 0.
    pub basin: Field<u32>,
}

impl Hydrology {
    /// PLACEHOLDER
    pub fn drain(recipe: &Recipe, _: &Terrain, _: &Climate, _: &Progress) -> Result<Self> {
        Ok(Self { basin: Field::filled(&recipe.grid(), 0) })
    }

    pub fn store<'a>(&'a self, _sink: &mut LayerSink<'a>) {}

    pub fn restore(recipe: &Recipe, _: &Terrain, _: &mut LayerSource) -> Stored<Self> {
        Ok(Self { basin: Field::filled(&recipe.grid(), 0) })
    }
}
