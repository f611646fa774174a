//! The public API, as another program would use it.

use glam::{DVec3, Vec3};
use terrella::{
    Annotations, Detail, Error, Export, LatLon, Layer, Marker, Place, PlaceKind, Preset, Progress,
    Recipe, TileAddress, Travel, Water, World,
};

use crate::program::Folder;

fn open(folder: &Folder) -> World {
    World::load(folder.path("w.terrella"), &Progress::default()).unwrap().0
}

#[test]
fn tiles_agree_with_their_neighbours_and_with_probe() {
    let world = open(&Folder::with_world());
    let tiles = world.tiles();
    let address = tiles.address_of(LatLon::new(10.0, -10.0), Detail::Regional).unwrap();
    let [tile, next] =
        [0, 1].map(|step| tiles.get(TileAddress { x: address.x + step, ..address }).unwrap());
    let side = tile.side;
    assert!(
        (0..side)
            .all(|row| tile.elevation_m[row * side + side - 1] == next.elevation_m[row * side])
    );
    let probe = &world.probe(&[tile.place(40, 90)], Detail::Regional).unwrap()[0];
    assert!((probe.elevation_m - tile.elevation_m[90 * side + 40]).abs() < 0.01);
    for wrong in [
        TileAddress { face: 6, ..address },
        TileAddress { level: 200, ..address },
        TileAddress { y: 4, ..address },
    ] {
        assert!(matches!(tiles.get(wrong), Err(Error::Invalid(_))));
    }
}

#[test]
fn a_job_cancelled_once_under_way_leaves_no_file() {
    let folder = Folder::with_world();
    let world = open(&folder);
    let mut export = Export::default();
    export.layer = Layer::Elevation;
    export.width = Some(16_384);
    for name in ["a.png", "a.jpg", "a.npy", "a.tif", "a.exr", "a.glb"] {
        let progress = Progress::default();
        let outcome = std::thread::scope(|scope| {
            let job = scope.spawn(|| world.export(folder.path(name), &export, &[], &progress));
            while progress.fraction() == 0.0 && !job.is_finished() {
                std::thread::sleep(std::time::Duration::from_millis(2));
            }
            progress.cancel();
            job.join().unwrap()
        });
        assert!(matches!(outcome, Err(Error::Cancelled)), "{name}: {outcome:?}");
        let saved = world.save(folder.path("b.terrella"), &Annotations::default(), &progress);
        assert!(matches!(saved, Err(Error::Cancelled)));
        assert_eq!(folder.names(), ["w.terrella"]);
    }
}

#[test]
fn a_save_goes_through_any_reader_and_writer() {
    let folder = Folder::with_world();
    let progress = Progress::default();
    let world = open(&folder);
    let mut annotations = Annotations::default();
    annotations.markers.push(Marker::new("Camp", LatLon::new(1.0, 2.0)));
    let mut bytes = Vec::new();
    world.write_to(&mut bytes, &annotations, &progress).unwrap();
    world.save(folder.path("again.terrella"), &annotations, &progress).unwrap();
    assert!(bytes == std::fs::read(folder.path("again.terrella")).unwrap());

    let (read, kept) = World::read_from(&bytes[..], &progress).unwrap();
    assert_eq!((read.recipe(), kept), (world.recipe(), annotations));
    let cut = World::read_from(&bytes[..bytes.len() - 9], &progress).err().unwrap();
    assert!(cut.to_string().contains("truncated"), "{cut}");
}

#[test]
fn a_map_in_memory_has_the_pixels_of_the_exported_file() {
    let folder = Folder::with_world();
    let world = open(&folder);
    let mut options = Export::default();
    options.width = Some(200);
    options.overlays.graticule = true;
    let map = world.map(&options, &[], &Progress::default()).unwrap();
    world.export(folder.path("a.png"), &options, &[], &Progress::default()).unwrap();
    let file = image::open(folder.path("a.png")).unwrap().into_rgba8();
    assert!(file.dimensions() == (map.width, map.height) && *file == *map.pixels.as_flattened());
    let [x, y] = map.position_of(LatLon::new(45.0, 90.0)).unwrap();
    assert!((x - 150.0).abs() < 1e-6 && (y - 25.0).abs() < 1e-6);
    assert!((map.place_at(x, y).unwrap().lon - 90.0).abs() < 1e-6);
}

#[test]
fn places_are_found_by_kind_and_name_and_joined_by_a_route() {
    let folder = Folder::with_world();
    let progress = Progress::default();
    let places = open(&folder).places(&[]);
    let capital = places.of_kinds(&[PlaceKind::Capital], &progress).unwrap().remove(0);
    assert_eq!(places.named(&capital.id).unwrap(), capital);
    let villages = places.near(capital.at, 60.0, &[PlaceKind::Village], &progress).unwrap();
    let reached = |village: &Place| {
        places.route(&[capital.at, village.at], Travel::Foot, None, &progress).ok()
    };
    let route = villages.iter().find_map(reached).unwrap();
    let by_days_km: f64 = route.itinerary.iter().map(|day| day.length_km).sum();
    assert!(route.days > 0.0 && (by_days_km - route.length_km).abs() < 0.01 * route.length_km);
    assert!(places.route(&[capital.at], Travel::Foot, None, &progress).is_err());
}

#[test]
fn tiles_outlive_their_world_and_have_what_a_mesh_needs() {
    let progress = Progress::default();
    let world = open(&Folder::with_world());
    let capital = world.places(&[]).of_kinds(&[PlaceKind::Capital], &progress).unwrap().remove(0);
    let radius_m = 1000.0 * world.recipe().radius_km;
    let tiles = world.tiles();
    drop(world);
    let address = tiles.address_of(capital.at, Detail::Regional).unwrap();
    let sent = tiles.clone();
    let tile = std::thread::spawn(move || sent.get(address).unwrap()).join().unwrap();

    let mut mean_rise = 0.0;
    for ((position, normal), height_m) in
        tile.positions_m.iter().zip(&tile.normals).zip(&tile.elevation_m)
    {
        let position_m = DVec3::from(tile.origin_m) + Vec3::from(*position).as_dvec3();
        assert!((position_m.length() - radius_m - f64::from(*height_m)).abs() < 0.1);
        mean_rise +=
            Vec3::from(*normal).as_dvec3().dot(position_m.normalize()) / tile.normals.len() as f64;
    }
    assert!((0.9..1.0).contains(&mean_rise), "{mean_rise}");
    let cover = tiles.cover(&tile).unwrap();
    assert!(
        cover.iter().any(|of| of.plants > 0.5)
            && cover.iter().all(|of| of.trees <= of.plants + 1e-6)
    );
    assert!(
        cover.iter().zip(&tile.water).all(|(of, water)| *water != Water::Sea || of.plants == 0.0)
    );
    assert!(tiles.rivers(address).unwrap().iter().any(|river| river.points.len() > 2));

    let parent = tiles.parent(address).unwrap().unwrap();
    assert!(tiles.children(parent).unwrap().contains(&address));
    assert!(tiles.roots().iter().all(|&root| tiles.parent(root).unwrap().is_none()));
}

#[test]
fn a_preset_is_found_however_it_is_spelt_and_keeps_the_seed() {
    let mut recipe = Recipe::default();
    recipe.seed = "mine".to_owned();
    let ocean = Preset::named("EMPTY ocean").unwrap().recipe(&recipe);
    assert!(ocean.seed == "mine" && ocean.land == 0.0 && Preset::named("soup").is_err());
}
