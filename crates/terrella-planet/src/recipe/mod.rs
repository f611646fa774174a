//! Everything that decides what a world will be.

mod keys;
mod kind;
mod presets;
mod settings;
mod size;
mod text;

use crate::base::hash::Seed;
use crate::sphere::Grid;
pub use keys::{HEIGHT_LIMIT_M, MOST_PLACES};
pub use kind::SettingKind;
pub use presets::Preset;
pub use settings::{
    HeightmapBeyond, HeightmapProjection, HeightmapSea, Recipe, SETTINGS, Setting, TerrainMethod,
};
pub use size::Size;

/// The heightmap's path that stands for the built-in Earth, unless a file has that name.
pub const EARTH_NAME: &str = "earth";

/// Any thinner air has less weather.
const WEATHERING_AIR: f32 = 0.2;

/// The groups of settings that shape the land. The rest can change on land that is already made.
const LAND_GROUPS: [&str; 8] =
    ["Planet", "Land", "Plates", "Midpoint", "Faults", "Hills", "Shaping", "Heightmap"];

impl Setting {
    pub fn remakes_land(&self) -> bool {
        LAND_GROUPS.contains(&self.group)
    }
}

impl Recipe {
    /// Whether the two differ only in settings that leave the land alone, such as `warmth`.
    pub fn has_same_land(&self, other: &Self) -> bool {
        self.land_setting_unlike(other).is_none()
    }

    /// The first setting that shapes the land and is not the same in both.
    #[doc(hidden)]
    pub fn land_setting_unlike(&self, other: &Self) -> Option<&'static Setting> {
        let [ours, theirs] = [self, other].map(|recipe| recipe.table().unwrap_or_default());
        let differs = |setting: &&Setting| ours.get(setting.key) != theirs.get(setting.key);
        SETTINGS.iter().filter(|setting| setting.remakes_land()).find(differs)
    }

    /// With another picture, and none of the settings that were for the last.
    #[doc(hidden)]
    pub fn with_heightmap(mut self, path: std::path::PathBuf) -> Self {
        for setting in SETTINGS.iter().filter(|setting| setting.group == "Heightmap") {
            let _ = self.set_value(setting, None);
        }
        Self { heightmap: Some(path), ..self }
    }

    /// From 0 to 1, as the air becomes thick enough to bring rain and to rust the rock.
    #[doc(hidden)]
    pub fn weathering(&self) -> f32 {
        crate::base::math::smoothstep(0.0, WEATHERING_AIR, self.air as f32)
    }

    #[doc(hidden)]
    pub fn grid(&self) -> Grid {
        Grid::new(self.cells, self.radius_km * 1000.0)
    }

    /// The randomness of one stage, independent of every other stage's.
    #[doc(hidden)]
    pub fn seed_for(&self, purpose: &str) -> Seed {
        Seed::from_text(&crate::base::parse::plain(&self.seed)).child(purpose)
    }
}
