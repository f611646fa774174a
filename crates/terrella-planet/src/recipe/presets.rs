//! Ready-made kinds of world.

use super::{Recipe, TerrainMethod};
use crate::base::parse;
use crate::recipe::EARTH_NAME;
use crate::{Error, Result};

/// A named set of changes to the default recipe.
pub struct Preset {
    /// Such as "Cratered moon".
    pub name: &'static str,
    /// A line about it.
    pub help: &'static str,
    apply: fn(&mut Recipe),
}

impl Preset {
    /// Every preset, the Earth-like one first.
    pub const ALL: &'static [Self] = PRESETS;

    /// Whatever the letter case, and with `-` or a space between the words.
    pub fn named(name: &str) -> Result<&'static Self> {
        let typed = parse::word(name);
        Self::ALL.iter().find(|preset| parse::word(preset.name) == typed).ok_or_else(|| {
            let names: Vec<&str> = Self::ALL.iter().map(|preset| preset.name).collect();
            Error::Invalid(format!("{name:?} is not one of {}", names.join(", ")))
        })
    }

    /// This kind of world, with the seed and size of another recipe.
    pub fn recipe(&self, from: &Recipe) -> Recipe {
        let seed = from.seed.clone();
        let cells = from.cells;
        let radius_km = from.radius_km;
        let mut recipe = Recipe { seed, cells, radius_km, ..Recipe::default() };
        (self.apply)(&mut recipe);
        recipe
    }
}

const PRESETS: &[Preset] = &[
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
            recipe.continents = 50;
            recipe.plates = 30;
            recipe.hotspots = 60;
            recipe.land = 0.13;
            recipe.roughness = 1.3;
            recipe.warmth = 2.0;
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
            recipe.land = 0.8;
            recipe.continents = 1;
            recipe.erosion = 0.7;
            recipe.warmth = 6.0;
            recipe.wetness = 0.4;
        },
    },
    Preset {
        name: "Cratered moon",
        help: "Airless, unworn and scarred by impacts",
        apply: |recipe| {
            recipe.terrain = TerrainMethod::Midpoint;
            recipe.midpoint_variability_m = 1500.0;
            recipe.land = 1.0;
            recipe.craters = 16_000;
            recipe.erosion = 0.0;
            recipe.wetness = 0.0;
            recipe.radius_km = 1737.0;
            recipe.air = 0.0;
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
            recipe.land = 0.0;
            recipe.hotspots = 0;
            recipe.mountain_height = 0.0;
            recipe.deepest_m = 8000.0;
        },
    },
    Preset {
        name: "The real Earth",
        help: "Earth's own heights, with a simulated climate and rivers",
        apply: |recipe| (recipe.heightmap, recipe.radius_km) = (Some(EARTH_NAME.into()), 6371.0),
    },
];
