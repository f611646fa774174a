//! Ready-made kinds of world.

use super::{Recipe, TerrainMethod};
use crate::recipe::EARTH_NAME;

/// A named set of changes to the default recipe.
pub(crate) struct Preset {
    pub name: &'static str,
    pub help: &'static str,
    apply: fn(&mut Recipe),
}

impl Preset {
    /// This kind of world, with the seed and size of another recipe.
    pub fn recipe(&self, from: &Recipe) -> Recipe {
        let (seed, cells, radius_km) = (from.seed.clone(), from.cells, from.radius_km);
        let mut recipe = Recipe { seed, cells, radius_km, ..Recipe::default() };
        (self.apply)(&mut recipe);
        recipe
    }
}

pub(crate) const PRESETS: &[Preset] = &[
    Preset {
        name: "Earth-like",
        help: "Several continents under a climate like ours",
        apply: |_| {},
    },
    Preset {
        name: "Supercontinent",
        help: "One vast landmass with a dry heart, in a world ocean",
        apply: |recipe| (recipe.continents, recipe.land) = (1, 0.33),
    },
    Preset {
        name: "Archipelago",
        help: "Islands and arcs scattered over a warm ocean",
        apply: |recipe| {
            (recipe.continents, recipe.plates, recipe.hotspots) = (50, 30, 60);
            (recipe.land, recipe.roughness, recipe.warmth) = (0.13, 1.3, 2.0);
        },
    },
    Preset {
        name: "Ice age",
        help: "Ice sheets, tundra and a lower sea",
        apply: |recipe| (recipe.warmth, recipe.wetness, recipe.land) = (-8.0, 0.9, 0.34),
    },
    Preset {
        name: "Desert",
        help: "A hot, dry world with a few shrunken seas",
        apply: |recipe| {
            (recipe.land, recipe.continents, recipe.erosion) = (0.8, 1, 0.7);
            (recipe.warmth, recipe.wetness) = (6.0, 0.4);
        },
    },
    Preset {
        name: "Cratered moon",
        help: "Airless, unworn and scarred by impacts",
        apply: |recipe| {
            (recipe.terrain, recipe.midpoint_variability_m) = (TerrainMethod::Midpoint, 1500.0);
            (recipe.land, recipe.craters, recipe.erosion, recipe.wetness) = (1.0, 16_000, 0.0, 0.0);
            (recipe.radius_km, recipe.air) = (1737.0, 0.0);
        },
    },
    Preset {
        name: "Tidally locked",
        help: "A day side, a frozen night side, and a ring of twilight between them",
        apply: |recipe| (recipe.tidally_locked, recipe.land) = (true, 0.4),
    },
    Preset {
        name: "Empty ocean",
        help: "No land at all, to sculpt your own",
        apply: |recipe| {
            (recipe.land, recipe.hotspots, recipe.mountain_height) = (0.0, 0, 0.0);
            recipe.deepest_m = 8000.0;
        },
    },
    Preset {
        name: "The real Earth",
        help: "Earth's own heights, with a simulated climate and rivers",
        apply: |recipe| (recipe.heightmap, recipe.radius_km) = (Some(EARTH_NAME.into()), 6371.0),
    },
];
