//! The public API, as another program would use it.

use terrella::{Annotations, Detail, Error, Export, LatLon, Layer, Progress, TileAddress, World};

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
    (export.layer, export.width) = (Layer::Elevation, Some(16_384));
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
