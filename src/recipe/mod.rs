//! Everything that decides what a world will be.

mod keys;
mod kind;
mod presets;
mod settings;
mod size;
mod text;

#[cfg(feature = "viewer")]
pub(crate) use keys::HEIGHT_LIMIT_M;
pub(crate) use kind::Kind;
pub(crate) use presets::{PRESETS, Preset};
pub use settings::{HeightmapSea, Recipe, TerrainMethod};
pub(crate) use settings::{SETTINGS, Setting};
pub use size::Size;

use crate::base::hash::Seed;
use crate::sphere::Grid;

/// The heightmap's path that stands for the built-in Earth, unless a file has that name.
pub(crate) const EARTH_NAME: &str = "earth";

impl Recipe {
    pub(crate) fn grid(&self) -> Grid {
        Grid::new(self.cells, self.radius_km * 1000.0)
    }

    /// The randomness of one stage, independent of every other stage's.
    pub(crate) fn seed_for(&self, purpose: &str) -> Seed {
        Seed::from_text(&crate::base::parse::plain(&self.seed)).child(purpose)
    }
}
