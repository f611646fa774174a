//! Files that other programs and Terrella itself write, brought back in.

use crate::machine::lacks_program;
use crate::program::{Folder, Grid, PROGRAM, number};

const PLANET: &str = "--cells 64 --radius-km 800";

fn heights(folder: &Folder, source: &str) -> Grid {
    folder.grid(&format!("{source} --layer elevation --detail world --width 180"))
}

/// The land in both, as a share of the land in either.
fn overlap(one: &Grid, other: &Grid) -> f64 {
    let area = |is_land: fn(bool, bool) -> bool| {
        let cells = one.values.iter().zip(&other.values).enumerate();
        let land = cells.filter(|(_, (a, b))| is_land(**a > 0.0, **b > 0.0));
        land.map(|(at, _)| {
            ((at / one.width) as f64 / one.height() as f64 * std::f64::consts::PI).sin()
        })
        .sum::<f64>()
    };
    area(|a, b| a && b) / area(|a, b| a || b)
}

fn assert_same_heights(folder: &Folder, file: &str, truth: &Grid) {
    let read = heights(folder, &format!("--cells 64 --heightmap {file}"));
    let error_m = read.values.iter().zip(&truth.values).map(|(a, b)| (a - b).abs()).sum::<f32>();
    let error_m = error_m / truth.values.len() as f32;
    let overlap = overlap(&read, truth);
    assert!(overlap > 0.94 && error_m < 120.0, "{file}: {overlap}, {error_m} m");
}

#[test]
fn every_heightmap_that_is_written_reads_back() {
    let folder = Folder::with_world();
    let truth = heights(&folder, "w.terrella");
    for (file, flags) in [
        ("a.png", "--heights"),
        ("b.raw", ""),
        ("c.exr", ""),
        ("d.tif", "--layer elevation"),
        ("e.npy", "--layer elevation"),
    ] {
        folder.run(&format!("export w.terrella --detail world --width 720 {flags} -o {file}"));
        assert_same_heights(&folder, file, &truth);
    }
    let info = folder.run_json("info --cells 32 --heightmap d.tif --json");
    assert_eq!(number(&info["recipe"]["radius_km"]), 800.0);
}

#[test]
fn a_square_goes_back_where_it_came_from() {
    if lacks_program("rsvg-convert") {
        return;
    }
    let folder = Folder::with_world();
    folder.run(
        "export w.terrella --detail world --at 40,170 --square-km 600 --width 257 -o square.r16",
    );
    let around = |source: &str| {
        folder.grid(&format!(
            "{source} --layer elevation --detail world --at 40,170 --square-km 500 --width 50"
        ))
    };
    assert!(overlap(&around("--cells 64 --heightmap square.r16"), &around("w.terrella")) > 0.93);
}

#[test]
fn a_map_in_any_style_gives_back_its_coasts() {
    if lacks_program("rsvg-convert") {
        return;
    }
    let folder = Folder::empty();
    folder.run("generate --seed 5 --cells 128 --warmth 6 -o w.terrella");
    let truth = heights(&folder, "w.terrella");
    for style in ["natural", "atlas", "parchment", "ink"] {
        folder.run(&format!("export w.terrella --style {style} --labels -o map.png"));
        let overlap = overlap(&heights(&folder, "--cells 128 --heightmap map.png"), &truth);
        assert!(overlap > 0.9, "{style}: {overlap}");
    }
}

#[test]
fn gdal_writes_many_kinds_of_geotiff_and_each_is_the_same_world() {
    if lacks_program("rsvg-convert") {
        return;
    }
    let folder = Folder::with_world();
    let truth = heights(&folder, "w.terrella");
    folder.run("export w.terrella --layer elevation --detail world --width 720 -o w.tif");
    let gdal = |program: &str, words: &str, system: Option<&str>| {
        let mut command = folder.command(program, &format!("-q {words}"));
        command.args(system.into_iter().flat_map(|system| ["-t_srs", system]));
        assert!(command.status().unwrap().success(), "{words}");
    };
    gdal(
        "gdalwarp",
        "-te 0 -90 360 90 -ts 720 360 -wo SOURCE_EXTRA=720 w.tif 0-to-360.tif",
        Some("+proj=longlat +R=800000 +lon_wrap=180"),
    );
    gdal("gdalwarp", "-te -180 90 180 -90 -ts 720 360 w.tif south-up.tif", None);
    gdal("gdalwarp", "w.tif metres-across.tif", Some("+proj=eqc +R=800000"));
    gdal("gdalwarp", "w.tif kilometres-across.tif", Some("+proj=eqc +R=800000 +units=km"));
    for words in [
        "-scale 0 1000 0 1 w.tif kilometres.tif",
        "-ot UInt16 -scale -10000 0 0 20000 -a_scale 0.5 -a_offset -10000 w.tif scaled.tif",
        "-ot UInt16 -co NBITS=12 -scale -10000 0 0 2000 -a_scale 5 -a_offset -10000 w.tif 12-bit.tif",
        "-co COMPRESS=ZSTD -co TILED=YES w.tif zstd.tif",
    ] {
        gdal("gdal_translate", words, None);
    }
    for name in folder.names().iter().filter(|name| name.ends_with(".tif")) {
        assert_same_heights(&folder, name, &truth);
    }
    gdal(
        "gdal_translate",
        "-ot Byte -scale 0 1 0 255 -co SPARSE_OK=YES -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16 w.tif sparse.tif",
        None,
    );
    assert!(overlap(&heights(&folder, &format!("{PLANET} --heightmap sparse.tif")), &truth) > 0.95);
    gdal("gdalwarp", "w.tif sinusoidal.tif", Some("+proj=sinu +R=800000"));
    folder.refuses(
        "generate --heightmap sinusoidal.tif -o a.terrella",
        2,
        "projection, sinusoidal, cannot",
    );
}

#[test]
fn a_geotiff_in_utm_or_in_jpeg_lies_where_gdal_put_it() {
    if lacks_program("rsvg-convert") {
        return;
    }
    let folder = Folder::empty();
    folder.run("export --cells 128 --heightmap earth --layer elevation --detail world --width 1440 -o w.tif");
    let gdal = |program: &str, words: &str| {
        assert!(
            folder.command(program, &format!("{words} -q")).status().unwrap().success(),
            "{words}"
        );
    };
    for (system, extent, bounds) in [
        ("EPSG:32633", "-600000 3600000 1600000 5600000", "7,35,23,48"),
        ("EPSG:32755", "-600000 4900000 1600000 6900000", "139,-44,155,-30"),
    ] {
        gdal(
            "gdalwarp",
            &format!("-overwrite -r bilinear -t_srs {system} -te {extent} w.tif utm.tif"),
        );
        let part = |file: &str| {
            folder.grid(&format!("--cells 128 --heightmap {file} --layer elevation --detail world --bounds={bounds} --width 60"))
        };
        let overlap = overlap(&part("utm.tif"), &part("w.tif"));
        assert!(overlap > 0.93, "{system}: {overlap}");
    }
    folder.put("tints.txt", "-12000 40 110 200\n0 40 110 200\n1 50 110 40\n3000 200 180 120\n");
    gdal("gdaldem", "color-relief w.tif tints.txt rgb.tif");
    gdal("gdal_translate", "-co COMPRESS=JPEG -co PHOTOMETRIC=YCBCR rgb.tif jpeg.tif");
    let [rgb, jpeg] =
        ["rgb", "jpeg"].map(|name| heights(&folder, &format!("--cells 64 --heightmap {name}.tif")));
    assert!(overlap(&rgb, &jpeg) > 0.95);

    gdal("gdal_translate", "-projwin 10 47 11 46 w.tif small.tif");
    let output = folder.command(PROGRAM, "info --cells 32 --heightmap small.tif").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("little or none of it will show"));
}

#[test]
fn a_reading_is_saved_beside_its_picture_and_never_over_it() {
    let folder = Folder::empty();
    let is_land = |x: u32, y: u32| x.abs_diff(60).pow(2) + y.abs_diff(50).pow(2) < 900;
    let mask = image::GrayImage::from_fn(200, 100, |x, y| [255 * u8::from(!is_land(x, y))].into());
    mask.save(folder.path("map.png")).unwrap();
    let source = "--cells 32 --heightmap map.png --land-at=0,-72";
    let probes = folder.run_json(&format!(
        "probe {source} --save-reading both.png --detail world --at=0,-72 --at=0,90"
    ));
    assert!(number(&probes[0]["elevation_m"]) > 0.0 && number(&probes[1]["elevation_m"]) < 0.0);
    let both = image::open(folder.path("both.png")).unwrap().into_rgb8();
    let is_blue = |x: u32| both[(x, 50)][2] > both[(x, 50)][1];
    assert!(
        both.dimensions() == (400, 100) && both[(60, 50)][0] == 0 && !is_blue(260) && is_blue(350)
    );
    folder.refuses(&format!("info {source} --save-reading map.png"), 2, "it is not replaced");
}
