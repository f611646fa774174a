//! Recipes drawn from the whole range of every setting must make sound worlds.
//!
//! `TERRELLA_RANDOM_RECIPES=500` tries that many, and `=120..121` tries only those. Only those
//! runs reach cells of under 1.2 km, which take many cells and so up to a minute each.

use std::ops::Range;

use rand::RngExt;
use terrella_places::query::Reader;
use terrella_places::{Annotations, Layer, WorldState};
use terrella_planet::base::hash::Seed;
use terrella_planet::recipe::{SETTINGS, Setting, SettingKind};
use terrella_planet::{Choice, Detail, LatLon, Progress, Recipe};

use crate::formats::save;

const QUICK_SAMPLE: Range<u32> = 0..CELL_SIZE_STEPS;
const QUICK_MOST_CELLS: u32 = 256;
/// Recipes take their cells' size from each of this many even steps of its logarithm in turn.
const CELL_SIZE_STEPS: u32 = 8;

/// The fewest cells, and a radius, whose cells are a share of the way from the smallest to the largest.
fn cells_and_radius_km(share: f64, most_cells: u32) -> (u32, f64) {
    let range = |key: &str| Setting::named(key).unwrap().range.unwrap();
    let (least_km, most_km) = range("radius_km");
    let (least_cells, _) = range("cells");
    let smallest = least_km / f64::from(most_cells);
    let largest = most_km / least_cells;
    let km_a_cell = smallest * (largest / smallest).powf(share);
    let cells = ((least_km / km_a_cell).max(least_cells).ceil() as u32).next_power_of_two();
    (cells, (km_a_cell * f64::from(cells)).clamp(least_km, most_km))
}

fn random_recipe(number: u32, most_cells: u32) -> Recipe {
    let mut rng = Seed::from_text(&number.to_string()).rng();
    let mut recipe = Recipe::default();
    for setting in SETTINGS {
        let (low, high) = setting.range.unwrap_or_default();
        // Faults gather at the ends of a range, so those come up often.
        let share = [0.0, 1.0, rng.random(), rng.random(), rng.random()][rng.random_range(0..5)];
        let value: f64 = (low + (high - low) * share).min(high);
        let text = match setting.kind {
            _ if setting.key == "cells" => continue,
            _ if setting.key != "seed" && rng.random_bool(0.3) => continue,
            SettingKind::Text => number.to_string(),
            SettingKind::File if rng.random_bool(0.2) => {
                terrella_planet::recipe::EARTH_NAME.to_owned()
            }
            SettingKind::Range if recipe.heightmap.is_some() => {
                let low = rng.random_range(-100_000..99_000);
                format!("{low},{}", rng.random_range(low + 1..=100_000))
            }
            SettingKind::File
            | SettingKind::Range
            | SettingKind::Place
            | SettingKind::Places
            | SettingKind::Bounds => continue,
            SettingKind::Number if setting.optional => continue,
            SettingKind::Switch => rng.random_bool(0.5).to_string(),
            SettingKind::Integer => value.round().to_string(),
            SettingKind::Number => value.to_string(),
            SettingKind::Choice(choices) => {
                choices()[rng.random_range(0..choices().len())].word.to_owned()
            }
        };
        recipe.set(setting.key, &text).unwrap();
    }
    let step = f64::from(number % CELL_SIZE_STEPS) + rng.random::<f64>();
    (recipe.cells, recipe.radius_km) =
        cells_and_radius_km(step / f64::from(CELL_SIZE_STEPS), most_cells);
    recipe
}

fn check(recipe: &Recipe) -> Result<(), String> {
    let progress = Progress::default();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world");
    let made = WorldState::generate(recipe, &progress).map_err(|error| error.to_string())?;
    save::save(&made, &path, &Annotations::default(), &progress)
        .map_err(|error| error.to_string())?;
    let (world, _) = save::load(&path, &progress).map_err(|error| error.to_string())?;

    let heights = &world.terrain.elevation_m;
    let summit = (0..heights.len()).max_by(|&a, &b| heights[a].total_cmp(&heights[b])).unwrap();
    let everywhere: Vec<_> = (0..heights.len())
        .step_by(7.max(heights.len() / 4000))
        .map(|c| world.grid.direction(c))
        .collect();
    let special = [world.grid.direction(summit), LatLon::new(35.264, 45.0).direction()];
    for (detail, places) in [(Detail::World, &everywhere[..]), (Detail::SpacingM(20.0), &special)] {
        let reader = Reader::new(&world, world.level_of(detail));
        for (&place, ground) in places.iter().zip(reader.sampler.grounds(places)) {
            for &layer in Layer::ALL {
                if !reader.value(layer, None, place, &ground).is_finite() {
                    return Err(format!("{layer:?} is not finite at {}", LatLon::of(place)));
                }
            }
        }
    }
    Ok(())
}

#[test]
fn random_recipes_make_sound_worlds() {
    #[expect(clippy::disallowed_methods, reason = "a test may be asked to run longer")]
    let numbers = std::env::var("TERRELLA_RANDOM_RECIPES").map_or(QUICK_SAMPLE, |text| {
        let (first, end) = text.split_once("..").unwrap_or(("0", &text));
        first.parse().unwrap()..end.parse().unwrap()
    });
    let most_cells = if numbers == QUICK_SAMPLE { QUICK_MOST_CELLS } else { 2048 };
    let failure = |number: u32| {
        let recipe = random_recipe(number, most_cells);
        let outcome =
            std::panic::catch_unwind(|| check(&recipe)).unwrap_or(Err("it panics".into()));
        outcome.err().map(|why| format!("recipe {number}: {why}\n{recipe}"))
    };
    let failures: Vec<String> = numbers.filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
