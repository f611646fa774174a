//! Recorded hashes of worlds and tiles, so that no change alters them unnoticed.
//!
//! After a change that is meant to, raise the version that the failure names, and run these tests
//! with `TERRELLA_RECORD=1`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use terrella_detail::{DETAIL_VERSION, TileMaker};
use terrella_places::WorldState;
use terrella_places::gazetteer::Gazetteer;
use terrella_planet::base::stored::LayerSink;
use terrella_planet::sphere::TileId;
use terrella_planet::world::GENERATOR_VERSION;
use terrella_planet::{Brush, Choice, LatLon, Progress, Sculpting, Stroke};

use crate::formats::save;

const RECIPES: [&str; 7] = [
    "size = small",
    "cells = 32\nradius_km = 900\nseed = tilted\naxial_tilt = 60\nretrograde = true",
    "cells = 64\nradius_km = 800\nterrain = midpoint\ncraters = 200\nland = 0.7",
    "cells = 32\nterrain = faults\nwarmth = -10",
    "cells = 32\nterrain = hills\nsmoothing_km = 200",
    "cells = 64\nheightmap = earth",
    "cells = 128\nradius_km = 200\nglaciated_below = 30",
];
const PLACES_A_SAVE: usize = 6;

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct PinnedHashes {
    version: u32,
    hashes: BTreeMap<String, u32>,
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures").join(name)
}

#[expect(clippy::disallowed_methods, reason = "a test may be asked to record")]
fn compare(file: &str, version_name: &str, now: PinnedHashes) {
    let read = |json: Vec<u8>| serde_json::from_slice(&json).unwrap();
    let then: PinnedHashes = std::fs::read(fixture(file)).map(read).unwrap_or_default();
    if now.version > then.version && std::env::var_os("TERRELLA_RECORD").is_some() {
        return std::fs::write(fixture(file), serde_json::to_string_pretty(&now).unwrap()).unwrap();
    }
    assert_eq!(now.version, then.version, "run with TERRELLA_RECORD=1 to record {file}");
    assert_eq!(now.hashes, then.hashes, "the output has changed: raise {version_name}");
}

fn hash_of(world: &WorldState) -> u32 {
    let mut sink = LayerSink::default();
    let mut hasher = crc32fast::Hasher::new();
    world.store(&mut sink);
    sink.layers.iter().for_each(|layer| hasher.update(layer.bytes));
    hasher.finalize()
}

#[test]
fn recipes_make_the_recorded_worlds() {
    let hash = |recipe: &str| {
        let world = WorldState::generate(&recipe.parse().unwrap(), &Progress::default()).unwrap();
        (recipe.replace('\n', ", "), hash_of(&world))
    };
    let now = PinnedHashes { version: GENERATOR_VERSION, hashes: RECIPES.map(hash).into() };
    compare("pinned-worlds.json", "GENERATOR_VERSION", now);
}

#[test]
fn every_brush_makes_the_recorded_world_and_gazetteer() {
    let base =
        WorldState::generate(&"cells = 64\nradius_km = 800".parse().unwrap(), &Progress::default())
            .unwrap();
    let mut sculpting = Sculpting::default();
    for (&brush, step) in Brush::ALL.iter().zip(0u8..) {
        let lon = 9.0 * f64::from(step);
        sculpting
            .add(Stroke::new(brush, vec![LatLon::new(-10.0, lon), LatLon::new(15.0, lon + 12.0)]));
    }
    let world = base.revised(base.recipe(), &sculpting, &Progress::default()).unwrap();
    let places = Gazetteer::of(&world).places.into_iter().map(|place| {
        format!("{} {:?} {} {} {}", place.id, place.kind, place.name, place.near, place.population)
    });
    let gazetteer = crc32fast::hash(places.collect::<String>().as_bytes());
    let hashes =
        [("world".to_owned(), hash_of(&world)), ("gazetteer".to_owned(), gazetteer)].into();
    compare(
        "pinned-sculpting.json",
        "GENERATOR_VERSION",
        PinnedHashes { version: GENERATOR_VERSION, hashes },
    );
}

#[test]
fn a_save_makes_the_recorded_tiles() {
    let (world, _) = save::load(fixture("format-1.terrella"), &Progress::default()).unwrap();
    let heights = &world.terrain.elevation_m;
    let mut land: Vec<usize> = (0..heights.len()).filter(|&cell| heights[cell] > 0.0).collect();
    land.sort_by(|&a, &b| heights[a].total_cmp(&heights[b]));
    // From a shore to the highest summit.
    let cells = (0..PLACES_A_SAVE).map(|n| land[n * (land.len() - 1) / (PLACES_A_SAVE - 1)]);
    let maker = TileMaker::new(&world);
    let hash = |level: u8| {
        let mut hasher = crc32fast::Hasher::new();
        for cell in cells.clone() {
            let (id, _) = TileId::locate(world.grid.direction(cell), level);
            let tile = maker.tile(id);
            let packed = maker.packed(id);
            for metres in [&tile.ground_m, &tile.surface_m, &tile.depth_m] {
                hasher.update(bytemuck::cast_slice(metres));
            }
            hasher.update(bytemuck::cast_slice(&packed.shape));
            hasher.update(bytemuck::cast_slice(&packed.cover));
        }
        (format!("level {level:02}"), hasher.finalize())
    };
    let hashes = (world.grid.level()..=world.finest_level()).map(hash).collect();
    compare(
        "pinned-tiles.json",
        "DETAIL_VERSION",
        PinnedHashes { version: DETAIL_VERSION, hashes },
    );
}
