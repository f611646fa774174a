//! Pictures and data grids.

use std::collections::BTreeSet;

use image::{GenericImageView, RgbaImage};

use crate::program::Folder;

fn changed_pixels(a: &RgbaImage, b: &RgbaImage) -> Vec<(u32, u32)> {
    let differs = |x, y| (0..4).any(|i| a[(x, y)][i].abs_diff(b[(x, y)][i]) > 12);
    a.enumerate_pixels().map(|(x, y, _)| (x, y)).filter(|&(x, y)| differs(x, y)).collect()
}

#[test]
fn every_layer_makes_its_own_picture_and_a_finite_grid() {
    let folder = Folder::with_world();
    let layers = "relief elevation surface temperature rainfall climate rivers water ice roughness plates basins wind currents";
    let mut pictures = BTreeSet::new();
    for layer in layers.split(' ') {
        let picture = folder.picture(&format!("--layer {layer} --width 200 --month 1"));
        assert_eq!(picture.dimensions(), (200, 100));
        assert!(pictures.insert(picture.into_raw()), "{layer}");
        if layer != "relief" {
            let values =
                folder.grid(&format!("w.terrella --layer {layer} --width 90 --month 1")).values;
            assert!(
                values.iter().all(|v| v.is_finite()) && values.iter().any(|&v| v != values[0]),
                "{layer}"
            );
        }
    }
}

#[test]
fn a_window_across_180_holds_the_same_values_as_the_whole_world() {
    let folder = Folder::with_world();
    let whole = folder.grid("w.terrella --layer elevation --width 360 --detail simple");
    let window = folder
        .grid("w.terrella --layer elevation --width 30 --detail simple --bounds 170E,10S,160W,30N");
    assert_eq!(window.height(), 40);
    for (x, y) in (0..40).flat_map(|y| (0..30).map(move |x| (x, y))) {
        assert!((window.at(x, y) - whole.at((350 + x) % 360, 60 + y)).abs() < 0.01);
    }
}

#[test]
fn detail_is_the_coarsest_level_as_fine_as_a_pixel() {
    let folder = Folder::with_world();
    let grid = |flags: &str| {
        folder.grid(&format!("w.terrella --layer elevation --bounds 0,0,45,45 {flags}"))
    };
    assert!(grid("--width 32") == grid("--width 32 --detail world"));
    assert!(grid("--width 128") == grid("--width 128 --detail simple"));
    assert!(grid("--width 129") != grid("--width 129 --detail simple"));
    assert!(grid("--width 32 --spacing-m 5500") == grid("--width 32 --detail simple"));
}

#[test]
fn neighbouring_pages_join_with_their_rivers_and_hexes() {
    let folder = Folder::with_world();
    let page = |bounds, width| {
        folder.picture(&format!(
            "--projection mercator --hex-km 40 --bounds {bounds} --width {width}"
        ))
    };
    let both = page("150,10,-150,40", 600);
    let west = page("150,10,180,40", 300);
    let east = page("-180,10,-150,40", 300);
    for (half, left) in [(west, 0), (east, 300)] {
        let same_ground = both.view(left, 0, 300, half.height()).to_image();
        assert!(changed_pixels(&half, &same_ground).len() < 300);
    }
}

#[test]
fn bands_and_blocks_do_not_show() {
    let folder = Folder::with_world();
    let strip = |bounds| folder.picture(&format!("--hex-km 20 --width 40 --bounds {bounds}"));
    let long = strip("20,-60,24,60");
    let shifted = strip("20,-60,24,50");
    let differing = changed_pixels(&shifted, &long.view(0, 100, 40, 1100).to_image());
    assert!(differing.len() < 40, "{differing:?}");
}

#[test]
fn round_maps_are_clear_outside_and_white_in_a_jpeg() {
    let folder = Folder::with_world();
    for (projection, share) in
        [("mollweide", 0.785), ("orthographic", 0.785), ("robinson", 0.87), ("mercator", 1.0)]
    {
        let picture = folder
            .picture(&format!("--projection {projection} --centre 0,150 --graticule --width 200"));
        let covered = picture.pixels().map(|pixel| f64::from(pixel[3]) / 255.0).sum::<f64>();
        assert!((covered / f64::from(200 * picture.height()) - share).abs() < 0.02, "{projection}");
    }
    folder.run("export w.terrella --projection mollweide --width 200 -o map.JPG");
    let jpeg = image::open(folder.path("map.JPG")).unwrap().into_rgb8();
    assert!(jpeg[(0, 0)].0.iter().all(|&c| c > 250) && jpeg[(100, 50)].0.iter().any(|&c| c < 240));
}

#[test]
fn each_overlay_is_drawn_where_it_belongs() {
    let folder = Folder::with_world();
    let map = |flags: &str| {
        folder.picture(&format!(
            "--layer temperature --bounds 0,-40,80,0 --detail simple --width 800 {flags}"
        ))
    };
    let plain = map("");
    let drawn = |flags: &str| changed_pixels(&plain, &map(flags));
    let within = |flags: &str, columns: std::ops::Range<u32>, rows: std::ops::Range<u32>| {
        let pixels = drawn(flags);
        assert!(pixels.len() > 100, "{flags}");
        assert!(pixels.iter().all(|(x, y)| columns.contains(x) && rows.contains(y)), "{flags}");
    };
    within("--markers", 294..345, 188..212);
    within("--legend", 0..300, 320..400);
    within("--scale-bar --units imperial", 450..800, 330..400);
    within("--rivers", 0..800, 0..400);
    within("--graticule", 0..800, 0..400);
}

#[test]
fn a_sliver_reads_no_more_detail_than_its_pixels_can_show() {
    let folder = Folder::with_world();
    let sliver = "w.terrella --layer elevation --bounds=-180,0,180,0.001 --width 128";
    // A sixteenth of a pixel's width.
    assert_eq!(folder.grid(sliver), folder.grid(&format!("{sliver} --spacing-m 2454")));
    let too_fine = "--radius-km 30000 --cells 32 --bounds=-180,0,180,0.0001 --spacing-m 20";
    folder.refuses(&format!("export {too_fine} -o sliver.png"), 1, "tiles");
}

#[test]
fn a_new_name_has_a_limit_and_a_longer_one_in_a_save_is_kept() {
    let folder = Folder::with_world();
    let progress = terrella::Progress::default();
    let long = format!("generate w.terrella --marker {}=1,2 -o long.terrella", "a".repeat(201));
    folder.refuses(&long, 2, "from 0 to 200");

    let (world, mut annotations) =
        terrella::World::load(folder.path("w.terrella"), &progress).unwrap();
    annotations.markers[1].name = "a".repeat(200_000);
    world.save(folder.path("w.terrella"), &annotations, &progress).unwrap();
    let name = &folder.run_json("info w.terrella --json")["markers"][1]["name"];
    assert_eq!(name.as_str().unwrap().len(), 200_000);
    assert_eq!(folder.picture("--markers --width 200").width(), 200);
}
