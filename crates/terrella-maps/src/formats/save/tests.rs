use std::sync::{Arc, LazyLock};

use rand::RngExt;
use serde_json::{Value, json};
use terrella_places::{Layer, Marker, View, WorldState};
use terrella_planet::base::hash::Seed;
use terrella_planet::base::stored::LayerSink;
use terrella_planet::{Detail, LatLon, Progress, Result, updated};

use super::*;
use crate::formats::export::{Feature, Product, VectorOptions, export};
use crate::formats::save;
use crate::map::Order;

static WORLD: LazyLock<WorldState> = LazyLock::new(|| {
    let recipe = updated!(Recipe { cells: 32, radius_km: 900.0, land: 0.5, ..Recipe::default() });
    WorldState::generate(&recipe, &Progress::default()).unwrap()
});

static SAVED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    save::save(&WORLD, folder.path().join("world"), &annotations(), &Progress::default()).unwrap();
    std::fs::read(folder.path().join("world")).unwrap()
});

fn annotations() -> Annotations {
    let place = LatLon::new(-33.9, 0.1 + 0.2);
    let marker =
        updated!(Marker { note: "\"two\"\nlines\0".into(), ..Marker::new("東京 🌍", place) });
    let view =
        updated!(View { at: Some(place), layer: Layer::Ice, month: Some(7), ..View::default() });
    updated!(Annotations { view, markers: vec![marker], ..Annotations::default() })
}

fn open(bytes: &[u8]) -> Result<(WorldState, Annotations)> {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&file, bytes).unwrap();
    save::load(&file, &Progress::default())
}

fn refusal(bytes: &[u8]) -> String {
    open(bytes).err().expect("a refusal").to_string()
}

fn layers_of(world: &WorldState) -> Vec<Vec<u8>> {
    let mut sink = LayerSink::default();
    world.store(&mut sink);
    let names = serde_json::to_vec(&*terrella_places::gazetteer::register(world)).unwrap();
    let chronicle =
        terrella_places::gazetteer::Gazetteer::of(&world.disclosing(&annotations().markers, true))
            .chronicle();
    let chronicle = serde_json::to_vec(&*chronicle).unwrap();
    sink.layers.iter().map(|layer| layer.bytes.to_vec()).chain([names, chronicle]).collect()
}

/// A save whose checksums are all right, however wrong `edit` makes its header and layers.
fn forged(edit: impl FnOnce(&mut Value, &mut [Vec<u8>])) -> Vec<u8> {
    let original: Value =
        serde_json::from_slice(block::read(&mut &SAVED[PREAMBLE_BYTES..]).unwrap()).unwrap();
    let mut header = original.clone();
    static LAYERS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| layers_of(&WORLD));
    let mut layers = LAYERS.clone();
    edit(&mut header, &mut layers);
    let mut body = Vec::new();
    block::write(&mut body, header.to_string().as_bytes()).unwrap();
    for (index, layer) in layers.iter().enumerate() {
        let element_bytes = original["layers"][index]["element_bytes"].as_u64().unwrap() as usize;
        for piece in layer.chunks(block::PIECE_BYTES) {
            block::write(&mut body, &block::pack(piece, element_bytes).unwrap()).unwrap();
        }
    }
    [preamble(FORMAT_VERSION, (PREAMBLE_BYTES + body.len()) as u64), body].concat()
}

#[test]
fn a_world_comes_back_whole_with_the_same_detail() {
    let (world, kept) = open(&SAVED).unwrap();
    assert_eq!((world.recipe(), &kept, world.notes()), (WORLD.recipe(), &annotations(), &[][..]));
    assert!(layers_of(&world) == layers_of(&WORLD));
    let places: Vec<_> =
        (0..20).map(|i| LatLon::new(f64::from(i) * 4.0, f64::from(i) * 3.0)).collect();
    let probe = |world: &WorldState| world.probe(&places, Detail::Regional).unwrap();
    assert_eq!(probe(&world), probe(&WORLD));
}

#[test]
fn a_world_that_would_not_open_never_replaces_one_that_does() {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&file, &*SAVED).unwrap();
    type Fault = fn(&mut WorldState);
    let faults: [(Fault, &str); 4] = [
        (|world| Arc::make_mut(&mut world.planet.terrain).roughness[5] = f32::NAN, "roughness"),
        (|world| Arc::make_mut(&mut world.planet.hydrology).lakes.id[5] = u32::MAX, "lake_id"),
        (|world| Arc::make_mut(&mut world.planet.climate).rain_factor[5] = -1.0, "rain_factor"),
        (|world| world.planet.recipe.warmth = 500.0, "warmth"),
    ];
    for (spoil, cause) in faults {
        let (mut world, annotations) = open(&SAVED).unwrap();
        spoil(&mut world);
        let error = save::save(&world, &file, &annotations, &Progress::default()).unwrap_err();
        assert!(error.to_string().contains(cause) && std::fs::read(&file).unwrap() == *SAVED);
    }
}

#[test]
fn a_save_with_lakes_wider_than_its_cells_opens_whole() {
    let bytes = include_bytes!("../../../../../tests/fixtures/format-1-wide-lakes.terrella");
    let (world, annotations) = open(bytes).unwrap();
    assert_eq!(annotations.markers[0].name, "Harbour");
    let lakes = &world.hydrology.lakes;
    let cell_m = world.grid.spacing_m() as f32;
    assert!(lakes.list.iter().all(|lake| lake.half_width_m <= cell_m));
    let is_widest = |&cell: &usize| lakes.at(cell).is_some_and(|lake| lake.half_width_m == cell_m);
    let cells = (0..world.grid.cell_count()).filter(is_widest).take(40);
    let places: Vec<_> = cells.map(|cell| LatLon::of(world.grid.direction(cell))).collect();
    let probes = world.probe(&places, Detail::Regional).unwrap();
    assert!(probes.iter().any(|probe| probe.water == terrella_planet::Water::GlacialLake));
}

#[test]
fn a_save_names_its_picture_but_not_the_folder() {
    let mut sculpting = terrella_planet::Sculpting::default();
    sculpting.add(terrella_planet::Stroke::new(
        terrella_planet::Brush::Land,
        vec![LatLon::new(0.0, 0.0)],
    ));
    let world = WORLD.revised(WORLD.recipe(), &sculpting, &Progress::default()).unwrap();
    let world = world.with_heightmap_at(Some("/home/someone/maps/coast.png".into()));
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    save::save(&world, &file, &annotations(), &Progress::default()).unwrap();
    let bytes = std::fs::read(&file).unwrap();
    assert!(!String::from_utf8_lossy(&bytes).contains("someone"));
    assert_eq!(open(&bytes).unwrap().0.recipe.heightmap, Some("coast.png".into()));
}

#[test]
fn a_save_of_format_2_keeps_every_name_and_amendment() {
    let (world, _) =
        open(include_bytes!("../../../../../tests/fixtures/format-2-amended.terrella")).unwrap();
    let listed: Vec<(String, String)> =
        serde_json::from_str(include_str!("../../../../../tests/fixtures/format-2-amended.names"))
            .unwrap();
    let gazetteer = terrella_places::gazetteer::Gazetteer::of(&world);
    assert_eq!(gazetteer.places.len(), listed.len());
    for (id, name) in listed {
        assert_eq!(gazetteer.place(&id).map(|place| &*place.name), Some(&*name), "{id}");
    }
    assert!(gazetteer.named("Ys").is_ok() && world.amendments.roads[0].path.len() == 2);
}

#[test]
fn a_file_cut_anywhere_is_called_truncated() {
    for len in (0..40).chain((40..SAVED.len()).step_by(SAVED.len() / 30)).chain([SAVED.len() - 1]) {
        assert!(refusal(&SAVED[..len]).contains("truncated"), "{len}");
    }
}

#[test]
fn a_bit_changed_anywhere_is_called_corrupt() {
    let mut rng = Seed::from_text("bits").rng();
    let anywhere: Vec<usize> =
        (0..150).map(|_| rng.random_range(MAGIC.len()..SAVED.len())).collect();
    for index in (MAGIC.len()..40).chain(anywhere) {
        let mut bytes = SAVED.clone();
        bytes[index] ^= 1 << rng.random_range(0..8);
        assert!(refusal(&bytes).contains("corrupt"), "{index}");
    }
}

#[test]
fn newer_and_foreign_files_are_told_apart() {
    let newer =
        [&preamble(FORMAT_VERSION + 1, SAVED.len() as u64), &SAVED[PREAMBLE_BYTES..]].concat();
    assert!(refusal(&newer).contains("newer Terrella"));
    assert!(refusal(b"\x89PNG\r\n\x1a\n").contains("not a saved Terrella world"));
}

#[test]
fn a_change_in_the_detail_code_is_noted() {
    let (world, _) = open(&forged(|header, _| header["detail_version"] = json!(0))).unwrap();
    assert!(world.notes()[0].contains("detail"));
}

#[test]
fn a_small_file_cannot_claim_a_huge_size() {
    for bytes in [1 << 32, u64::MAX] {
        let greedy = forged(|header, _| header["layers"][0]["bytes"] = json!(bytes));
        assert!(refusal(&greedy).contains("claims far more"));
    }
    assert!(
        refusal(&forged(|header, _| header["recipe"]["cells"] = json!(2048))).contains("corrupt")
    );
    assert!(
        refusal(&forged(|header, _| header["recipe"]["cells"] = json!(1 << 30))).contains("cells")
    );
}

#[test]
fn a_blank_layer_is_padded_to_stay_within_the_limit_on_expansion() {
    let packed = block::pack(&[0; block::PIECE_BYTES], 4).unwrap();
    assert!(packed.len() * block::MAX_EXPANSION >= block::PIECE_BYTES);
    let mut piece = vec![1; block::PIECE_BYTES];
    block::unpack(&packed, 4, &mut piece).unwrap();
    assert!(piece.iter().all(|&byte| byte == 0));
}

/// Whatever opens must also be safe to use.
fn open_and_use(bytes: &[u8]) -> bool {
    let Ok((world, _)) = open(bytes) else { return false };
    let places = [LatLon::new(35.0, 45.0), LatLon::new(-20.0, -100.0)];
    world.probe(&places, Detail::Simple).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let rivers = VectorOptions {
        features: vec![Feature::Rivers],
        bounds: None,
        town_at: None,
        min_discharge_m3s: None,
    };
    let order =
        Order { product: Product::Vectors(rivers), detail: None, with_secrets: false, year: None };
    let path = folder.path().join("a.geojson");
    export(&world, &[], &order, &path, &Default::default(), &Progress::default()).unwrap();
    true
}

#[expect(clippy::disallowed_methods, reason = "a test may be asked to run longer")]
fn fuzz_rounds() -> usize {
    std::env::var("TERRELLA_FUZZ_ROUNDS").map_or(150, |rounds| rounds.parse().unwrap())
}

#[test]
fn fuzzed_headers_are_refused_or_safe() {
    let odd = [
        json!(null),
        json!(0),
        json!(-1),
        json!(3),
        json!(64),
        json!(1e300),
        json!("u8"),
        json!([]),
    ];
    let mut rng = Seed::from_text("headers").rng();
    let fuzz = |header: &mut Value, _: &mut [Vec<u8>], rng: &mut rand::rngs::Xoshiro256PlusPlus| {
        let mut node = header;
        while let Some(len @ 1..) =
            node.as_object().map(|o| o.len()).or(node.as_array().map(Vec::len))
        {
            let child = rng.random_range(0..len);
            node = match node {
                Value::Object(fields) => fields.values_mut().nth(child).unwrap(),
                items => &mut items[child],
            };
        }
        *node = odd[rng.random_range(0..odd.len())].clone();
    };
    let opened =
        (0..fuzz_rounds()).filter(|_| open_and_use(&forged(|h, l| fuzz(h, l, &mut rng)))).count();
    assert!((1..fuzz_rounds()).contains(&opened));
}

#[test]
fn fuzzed_layers_are_refused_or_safe() {
    let mut rng = Seed::from_text("layers").rng();
    let mut fuzz = |header: &mut Value, layers: &mut [Vec<u8>]| {
        let index = rng.random_range(0..layers.len());
        let layer = &mut layers[index];
        let len = header["layers"][index]["bytes"].as_u64().unwrap() as usize;
        match rng.random_range(0..5) {
            0 => layer.resize(rng.random_range(0..=len / 2) * 4, 0),
            1 => layer.fill([0, 1, 0x3f, 0x50, 0xc5, 0xff][rng.random_range(0..6)]),
            2 => layer.rotate_left(rng.random_range(0..=len / 4) * 4),
            _ => (0..len.min(12)).for_each(|_| layer[rng.random_range(0..len)] = rng.random()),
        }
        header["layers"][index]["bytes"] = json!(layer.len());
    };
    let opened = (0..fuzz_rounds()).filter(|_| open_and_use(&forged(&mut fuzz))).count();
    assert!((1..fuzz_rounds()).contains(&opened));
}
