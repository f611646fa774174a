//! Recipes drawn from the whole range of every setting must make sound worlds.
//!
//! `TERRELLA_RANDOM_RECIPES=500` tries that many, and `=120..121` tries only those. Only those
//! runs reach cells of under 1.2 km, which take many cells and so up to a minute each.

use std::ops::Range;

use clap::ValueEnum;
use rand::RngExt;

use crate::base::hash::Seed;
use crate::query::Reader;
use crate::recipe::{Kind, SETTINGS, Setting};
use crate::{Annotations, Detail, LatLon, Layer, Progress, Recipe, World};

const QUICK_SAMPLE: Range<u32> = 0..CELL_SIZE_STEPS;
const QUICK_MOST_CELLS: u32 = 256;
/// Recipes take their cells' size from each of this many even steps of its logarithm in turn.
const CELL_SIZE_STEPS: u32 = 8;

/// The fewest cells, and a radius, whose cells are a share of the way from the smallest to the largest.
fn cells_and_radius_km(share: f64, most_cells: u32) -> (u32, f64) {
    let range = |key: &str| Setting::named(key).unwrap().range.unwrap();
    let ((least_km, most_km), (least_cells, _)) = (range("radius_km"), range("cells"));
    let (smallest, largest) = (least_km / f64::from(most_cells), most_km / least_cells);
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
            Kind::Text => number.to_string(),
            Kind::File if rng.random_bool(0.2) => crate::recipe::EARTH_NAME.to_owned(),
            Kind::Range if recipe.heightmap.is_some() => {
                let low = rng.random_range(-100_000..99_000);
                format!("{low},{}", rng.random_range(low + 1..=100_000))
            }
            Kind::File | Kind::Range | Kind::Place | Kind::Places | Kind::Bounds => continue,
            Kind::Number if setting.optional => continue,
            Kind::Switch => rng.random_bool(0.5).to_string(),
            Kind::Integer => value.round().to_string(),
            Kind::Number => value.to_string(),
            Kind::Choice(choices) => {
                choices()[rng.random_range(0..choices().len())].get_name().to_owned()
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
    let (progress, folder) = (Progress::default(), tempfile::tempdir().unwrap());
    let path = folder.path().join("world");
    let made = World::generate(recipe, &progress).map_err(|error| error.to_string())?;
    made.save(&path, &Annotations::default(), &progress).map_err(|error| error.to_string())?;
    let (world, _) = World::load(&path, &progress).map_err(|error| error.to_string())?;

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
            for &layer in Layer::value_variants() {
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
