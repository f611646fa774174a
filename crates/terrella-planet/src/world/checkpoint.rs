//! What a world owes to the path of edits that led to it, kept so that undo can make it again exactly.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::revision::Revision;
use super::{PastClimate, Planet, ReliefStatistics};
use crate::base::stored::{LayerSink, LayerSource};
use crate::climate::Climate;
use crate::hydrology::Hydrology;
use crate::{Error, Progress, Recipe, Result, Sculpting};

/// An edit is local, so most pieces this long are those of the checkpoint before.
const PIECE_BYTES: usize = 2048;

struct SharedLayer {
    element_type: &'static str,
    pieces: Vec<Arc<[u8]>>,
}

pub struct Checkpoint {
    layers: BTreeMap<String, SharedLayer>,
}

impl Checkpoint {
    fn shares_all_with(&self, other: &Self) -> bool {
        let [own, others] = [self, other]
            .map(|of| of.layers.values().flat_map(|layer| &layer.pieces).map(Arc::as_ptr));
        self.layers.keys().eq(other.layers.keys()) && own.eq(others)
    }

    fn source(&self) -> LayerSource<'static> {
        let whole = |(name, layer): (&String, &SharedLayer)| {
            (name.clone(), (layer.element_type.to_owned(), layer.pieces.concat().into()))
        };
        LayerSource { layers: self.layers.iter().map(whole).collect() }
    }
}

impl Planet {
    /// It shares what it can with an earlier one.
    pub fn checkpoint(&self, earlier: Option<&Checkpoint>) -> Checkpoint {
        let mut sink = LayerSink::default();
        self.climate.store(&mut sink);
        self.store_past(&mut sink);
        let mut layers = BTreeMap::new();
        for layer in sink.layers {
            let known = earlier.and_then(|earlier| earlier.layers.get(&layer.name));
            let shared = |(index, bytes): (usize, &[u8])| {
                let same = known.and_then(|known| known.pieces.get(index));
                same.filter(|piece| ***piece == *bytes).cloned().unwrap_or_else(|| bytes.into())
            };
            let pieces = layer.bytes.chunks(PIECE_BYTES).enumerate().map(shared).collect();
            layers.insert(layer.name, SharedLayer { element_type: layer.element_type, pieces });
        }
        Checkpoint { layers }
    }

    /// The world of the same land that had this recipe, sculpting and checkpoint.
    pub fn at_checkpoint(
        &self,
        recipe: &Recipe,
        sculpting: &Sculpting,
        checkpoint: &Checkpoint,
        progress: &Progress,
    ) -> Result<Self> {
        if sculpting.is_empty() && self.base().recipe == *recipe {
            return Ok(self.base().clone());
        }
        let canvas = self.canvas_with(&sculpting.strokes, progress)?;
        if self.recipe == *recipe
            && sculpting.shapes_cells_like(self.sculpting(), recipe)
            && self.checkpoint(Some(checkpoint)).shares_all_with(checkpoint)
        {
            return Ok(self.with_revision(sculpting, canvas).with_fine_strokes(Some(self)));
        }
        let terrain = canvas.flooded(sculpting.sea_level_m as f32, recipe);
        let source = &mut checkpoint.source();
        let climate = Climate::restore(recipe, &terrain, source).map_err(Error::Invalid)?;
        let past_climate = PastClimate::restore(&self.grid, source).map_err(Error::Invalid)?;
        let regions = ReliefStatistics::restore(recipe, &terrain.elevation_m, source)
            .map_err(Error::Invalid)?;
        progress.begin("Draining the land", 0.2..1.0)?;
        let formative = past_climate.as_ref().map_or(climate.normals(), PastClimate::normals);
        let flow = |cell: usize, m3s: f32| {
            past_climate.as_ref().map_or(m3s, |past| past.formative_m3s(cell, m3s))
        };
        let hydrology = Hydrology::drain(recipe, &terrain, &climate, formative, flow, progress)?;
        let revision = Revision { base: self.base().clone(), sculpting: sculpting.clone(), canvas };
        Ok(Self {
            recipe: recipe.clone(),
            terrain,
            climate: climate.into(),
            past_climate: past_climate.map(Arc::new),
            hydrology: hydrology.into(),
            regions: regions.into(),
            revision: Some(revision.into()),
            ..self.clone()
        }
        .with_fine_strokes(None))
    }
}
