//! The world level: everything that is simulated.

mod changes;
mod character;
mod checkpoint;
mod floor;
mod layers;
mod levels;
mod past_climate;
mod regions;
mod revision;
#[doc(hidden)]
pub mod samples;

use crate::terrain::sculpt::FineStrokes;
use std::sync::Arc;

use cpu_time::ProcessTime;

use crate::climate::Climate;
use crate::hydrology::Hydrology;
use crate::recipe::EARTH_NAME;
use crate::sphere::Grid;
use crate::terrain::Terrain;
use crate::{Progress, Recipe, Result, Sculpting};
pub use changes::{ChangedBlocks, Digest};
pub use character::Character;
pub use checkpoint::Checkpoint;
pub use layers::Sculpted;
pub use levels::Detail;
use past_climate::PastClimate;
pub use past_climate::formative_flow;
use regions::ReliefStatistics;
use revision::Revision;

/// Raised whenever the same recipe would give a different world.
pub const GENERATOR_VERSION: u32 = 3;

/// The peak while a world is made and saved, as measured, with a margin.
const WORLD_PEAK_BYTES_PER_CELL: u64 = 115;

/// A planet's terrain, climate and drainage. It never changes, and clones share their data.
#[derive(Clone)]
pub struct Planet {
    pub recipe: Recipe,
    pub grid: Grid,
    pub terrain: Arc<Terrain>,
    pub climate: Arc<Climate>,
    /// `None` while the climate's settings are those that the land was made with.
    past_climate: Option<Arc<PastClimate>>,
    pub hydrology: Arc<Hydrology>,
    /// Derived from the terrain's heights, for the landscape's character.
    regions: Arc<ReliefStatistics>,
    /// The [`GENERATOR_VERSION`] that made its land.
    pub generator_version: u32,
    /// What the user should be told, such as how a heightmap's sea was recognised.
    pub notes: Vec<String>,
    /// CPU seconds of each stage; empty for a world that was loaded.
    pub stage_cpu_s: Vec<(&'static str, f64)>,
    pub fine_strokes: FineStrokes,
    /// `None` for a world as it was made.
    revision: Option<Arc<Revision>>,
}

impl Planet {
    /// Makes the world of a recipe, on the current rayon pool.
    pub fn generate(recipe: &Recipe, progress: &Progress) -> Result<Self> {
        recipe.validate()?;
        reserve_memory(recipe)?;
        let mut notes = Vec::new();
        let mut stage_cpu_s = Vec::new();
        let mut clock = ProcessTime::now();
        let mut finish = |stage: &'static str| {
            let started = std::mem::replace(&mut clock, ProcessTime::now());
            stage_cpu_s.push((stage, started.elapsed().as_secs_f64()));
        };

        progress.begin("Raising the land", 0.0..0.55)?;
        let terrain = Terrain::generate(recipe, progress, &mut notes)?;
        finish("terrain");
        progress.begin("Running the seasons", 0.55..0.8)?;
        let climate = Climate::simulate(recipe, &terrain, progress)?;
        finish("climate");
        progress.begin("Draining the land", 0.8..1.0)?;
        let hydrology = Hydrology::drain(
            recipe,
            &terrain,
            &climate,
            climate.normals(),
            |_, m3s| m3s,
            progress,
        )?;
        finish("hydrology");
        progress.advance(1.0)?;

        Ok(Self {
            regions: ReliefStatistics::new(recipe, &terrain.elevation_m).into(),
            recipe: recipe.clone(),
            grid: recipe.grid(),
            terrain: terrain.into(),
            climate: climate.into(),
            past_climate: None,
            hydrology: hydrology.into(),
            generator_version: GENERATOR_VERSION,
            fine_strokes: FineStrokes::default(),
            revision: None,
            notes,
            stage_cpu_s,
        })
    }

    /// The recipe that this world was made from.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The strokes and the sea level that have changed it since it was made.
    pub fn sculpting(&self) -> &Sculpting {
        static NONE: Sculpting = Sculpting { strokes: Vec::new(), sea_level_m: 0.0 };
        self.revision.as_ref().map_or(&NONE, |revision| &revision.sculpting)
    }

    /// Remarks for the user, such as how a heightmap's sea was recognised.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The same world, whose picture is known by another path.
    pub fn with_heightmap_at(mut self, path: Option<std::path::PathBuf>) -> Self {
        self.revision = self.revision.map(|revision| {
            let base = revision.base.clone().with_heightmap_at(path.clone());
            let sculpting = revision.sculpting.clone();
            let canvas = revision.canvas.clone();
            Revision { base, sculpting, canvas }.into()
        });
        self.recipe.heightmap = path;
        self
    }

    /// Each reason why its recipe alone would not make this world again.
    pub fn unlike_its_recipe(&self) -> Vec<String> {
        let Sculpting { strokes, sea_level_m } = self.sculpting();
        let is_gone = |path: &&std::path::Path| !path.exists() && *path != EARTH_NAME;
        let plural = if strokes.len() == 1 { "" } else { "s" };
        let reasons = [
            (!strokes.is_empty()).then(|| format!("it has {} stroke{plural}", strokes.len())),
            (*sea_level_m != 0.0).then(|| format!("its sea level is moved by {sea_level_m} m")),
            self.past_climate.as_ref().map(|_| "another climate shaped its valleys".to_owned()),
            (self.generator_version != GENERATOR_VERSION)
                .then(|| "another version of Terrella made it".to_owned()),
            (self.recipe.heightmap.as_deref().filter(is_gone))
                .map(|path| format!("its heightmap {path:?} is not there")),
        ];
        reasons.into_iter().flatten().collect()
    }
}

fn reserve_memory(recipe: &Recipe) -> Result<()> {
    let bytes = 6 * u64::from(recipe.cells).pow(2) * WORLD_PEAK_BYTES_PER_CELL;
    crate::base::memory::reserve(
        bytes,
        &format!("a world with {} cells along a face's edge", recipe.cells),
    )
}
