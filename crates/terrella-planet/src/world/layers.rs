//! A world as the named layers of a save.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{PastClimate, Planet, ReliefStatistics, Revision};
use crate::base::stored::{LayerSink, LayerSource, Stored};
use crate::climate::Climate;
use crate::hydrology::Hydrology;
use crate::terrain::Terrain;
use crate::terrain::sculpt::SculptCanvas;
use crate::{Recipe, Sculpting};

/// The world as it was made.
const BASE: &str = "base/";
/// The sculpted terrain before the sea moved. Adding the sea level back would not give its bits.
const UNFLOODED: &str = "unflooded/";
/// What the latest strokes overwrote.
const UNDO: &str = "undo/";

/// What a sculpted world's layers do not say.
#[derive(Serialize, Deserialize)]
pub struct Sculpted {
    #[serde(flatten)]
    pub sculpting: Sculpting,
    base_recipe: Recipe,
}

impl Planet {
    /// `None` if the world is whole without its base.
    pub fn sculpted(&self) -> Option<Sculpted> {
        let sculpting = self.sculpting().clone();
        let base_recipe = self.base().recipe.clone();
        (!sculpting.is_empty()).then_some(Sculpted { sculpting, base_recipe })
    }

    pub fn store<'a>(&'a self, sink: &mut LayerSink<'a>) {
        self.terrain.store(sink);
        self.climate.store(sink);
        self.hydrology.store(sink);
        self.store_past(sink);
        if let Some(revision) = self.revision.as_ref().filter(|_| !self.sculpting().is_empty()) {
            sink.under(BASE, |sink| revision.base.store(sink));
            sink.under(UNDO, |sink| revision.canvas.store_undoing(sink));
            if keeps_unflooded(&revision.sculpting) {
                sink.under(UNFLOODED, |sink| revision.canvas.terrain.store(sink));
            }
        }
    }

    /// What it keeps of the worlds that it was revised from.
    pub(super) fn store_past<'a>(&'a self, sink: &mut LayerSink<'a>) {
        self.past_climate.iter().for_each(|past| past.store(sink));
        self.regions.store(sink);
    }

    /// The error says what is wrong with the layers.
    pub fn restore(
        recipe: Recipe,
        generator_version: u32,
        sculpted: Option<Sculpted>,
        source: &mut LayerSource,
    ) -> Stored<Self> {
        let Some(Sculpted { sculpting, base_recipe }) = sculpted else {
            return Self::restore_stages(recipe, generator_version, source);
        };
        base_recipe.validate().and(sculpting.validate(&recipe)).map_err(|e| e.to_string())?;
        if !recipe.has_same_land(&base_recipe) {
            return Err("its two recipes make different land".to_owned());
        }
        let mut base_source = source.under(BASE);
        let mut unflooded = source.under(UNFLOODED);
        let (planet, base) = rayon::join(
            || Self::restore_stages(recipe, generator_version, source),
            || Self::restore_stages(base_recipe, generator_version, &mut base_source),
        );
        let planet = planet?;
        let base = base.map_err(|why| format!("under {BASE}, {why}"))?;
        let terrain = match &sculpting {
            sculpting if keeps_unflooded(sculpting) => {
                Terrain::restore(&planet.grid, &mut unflooded)
                    .map_err(|why| format!("under {UNFLOODED}, {why}"))?
                    .into()
            }
            sculpting if sculpting.strokes.is_empty() => base.terrain.clone(),
            _ => planet.terrain.clone(),
        };
        let canvas = SculptCanvas::restore(terrain, &mut source.under(UNDO))
            .map_err(|why| format!("under {UNDO}, {why}"))?;
        let revision = Revision { base, sculpting, canvas };
        Ok(Self { revision: Some(revision.into()), ..planet }.with_fine_strokes(None))
    }

    fn restore_stages(
        recipe: Recipe,
        generator_version: u32,
        source: &mut LayerSource,
    ) -> Stored<Self> {
        let terrain = Arc::new(Terrain::restore(&recipe.grid(), source)?);
        Ok(Self {
            climate: Climate::restore(&recipe, &terrain, source)?.into(),
            hydrology: Hydrology::restore(&recipe, &terrain, source)?.into(),
            past_climate: PastClimate::restore(&recipe.grid(), source)?.map(Arc::new),
            regions: ReliefStatistics::restore(&recipe, &terrain.elevation_m, source)?.into(),
            grid: recipe.grid(),
            recipe,
            terrain,
            generator_version,
            notes: Vec::new(),
            stage_cpu_s: Vec::new(),
            fine_strokes: Default::default(),
            revision: None,
        })
    }
}

fn keeps_unflooded(sculpting: &Sculpting) -> bool {
    sculpting.sea_level_m != 0.0 && !sculpting.strokes.is_empty()
}
