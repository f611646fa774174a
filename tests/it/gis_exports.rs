//! GeoTIFF and GeoJSON, with GDAL (Debian's `gdal-bin`) as the independent reader.

use crate::machine::lacks_program;
use serde_json::{Value, json};

use crate::program::{Folder, number};

fn gdal(folder: &Folder, tool: &str, words: &str, last: &[&str]) -> String {
    let output = folder.command(tool, words).args(last).output().expect("GDAL: install gdal-bin");
    let complaints = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && complaints.is_empty(), "{tool}: {complaints}");
    String::from_utf8(output.stdout).unwrap()
}

fn features(folder: &Folder, flags: &str) -> Vec<Value> {
    folder.run(&format!("export w.terrella {flags} -o v.geojson"));
    folder.json("v.geojson")["features"].as_array().unwrap().clone()
}

fn points(feature: &Value) -> Vec<Vec<f64>> {
    serde_json::from_value(feature["geometry"]["coordinates"].clone()).unwrap()
}

#[test]
fn gdal_reads_the_geotiff_on_the_planet_s_own_sphere() {
    if lacks_program("gdalinfo") {
        return;
    }
    let folder = Folder::with_world();
    let window = "w.terrella --layer elevation --bounds -30,10,20,35 --width 100";
    folder.run(&format!("export {window} -o e.tif"));
    let info: Value =
        serde_json::from_str(&gdal(&folder, "gdalinfo", "-json -proj4 e.tif", &[])).unwrap();
    assert_eq!(info["geoTransform"], json!([-30.0, 0.5, 0.0, 35.0, 0.0, -0.5]));
    assert!(info["coordinateSystem"]["proj4"].as_str().unwrap().contains("+R=800000"));
    gdal(&folder, "gdal_translate", "-of ENVI e.tif e.bin", &[]);
    assert!(folder.bytes("e.bin") == bytemuck::cast_slice::<f32, u8>(&folder.grid(window).values));
}

#[test]
fn gdal_finds_the_vectors_valid_and_the_lakes_on_the_grid_s_lakes() {
    if lacks_program("gdalinfo") {
        return;
    }
    let folder = Folder::with_world();
    let window = "--bounds -180,-70,180,70 --detail regional";
    let all = features(&folder, &format!("--features rivers,lakes,coasts,markers {window}"));
    for kind in ["river", "lake", "coast", "marker"] {
        assert!(
            all.iter().any(|f| f["properties"]["kind"].as_str().unwrap().ends_with(kind)),
            "{kind}"
        );
    }
    let invalid = "SELECT COUNT(*) AS bad FROM v WHERE NOT ST_IsValid(geometry)";
    assert!(
        gdal(&folder, "ogrinfo", "v.geojson -dialect sqlite -sql", &[invalid])
            .contains("bad (Integer) = 0")
    );

    let burn = "-q -burn 1 -te -180 -70 180 70 -ts 1800 700 -ot Byte v.geojson lakes.tif -where";
    gdal(&folder, "gdal_rasterize", burn, &["kind LIKE '%lake'"]);
    gdal(&folder, "gdal_translate", "-of ENVI lakes.tif lakes.bin", &[]);
    let water = folder.grid(&format!("w.terrella --layer water --width 1800 {window}")).values;
    let verdicts: Vec<[bool; 2]> = (folder.bytes("lakes.bin").iter().zip(water))
        .map(|(&burnt, kind)| [burnt == 1, kind >= 3.0])
        .filter(|&[polygon, grid]| polygon || grid)
        .collect();
    let agreeing = verdicts.iter().filter(|[polygon, grid]| polygon == grid).count();
    assert!(agreeing * 10 > verdicts.len() * 7, "{agreeing} of {}", verdicts.len());
}

#[test]
fn coasts_have_the_land_on_their_left() {
    let folder = Folder::with_world();
    let elevation = folder.grid("w.terrella --layer elevation --width 1440 --detail world");
    let at = |lon: f64, lat: f64| {
        elevation.at(((lon + 180.0) * 4.0) as usize % 1440, ((90.0 - lat) * 4.0) as usize)
    };
    let mut rises_to_left = Vec::new();
    for line in features(&folder, "--features coasts").iter().map(points) {
        for [a, b] in line.array_windows().filter(|[a, _]| a[1].abs() < 60.0) {
            let left = glam::DVec2::new(b[0] - a[0], b[1] - a[1]).perp().normalize() * 0.5;
            rises_to_left.push(at(a[0] + left.x, a[1] + left.y) > at(a[0] - left.x, a[1] - left.y));
        }
    }
    assert!(rises_to_left.iter().filter(|&&rises| rises).count() * 10 > rises_to_left.len() * 9);
}

#[test]
fn rivers_stay_in_bounds_join_up_and_continue_in_the_next_window() {
    let folder = Folder::with_world();
    let rivers = |bounds: &str| {
        features(&folder, &format!("--layer rivers --detail simple --bounds {bounds}"))
    };
    let west = rivers("120,-60,-100,60");
    let east = rivers("-100,-60,120,60");
    let starts: Vec<Vec<f64>> =
        west.iter().chain(&east).map(|line| points(line)[0].clone()).collect();
    let mut crossings = 0;
    for (index, line) in west.iter().chain(&east).enumerate() {
        let points = points(line);
        let properties = &line["properties"];
        let is_inside = |lon: f64| {
            if index < west.len() {
                lon >= 120.0 || lon <= -100.0
            } else {
                (-100.0..=120.0).contains(&lon)
            }
        };
        assert!(
            points.iter().all(|p| is_inside(p[0]) && p[0].abs() <= 180.0 && p[1].abs() <= 60.0)
        );
        assert!(
            points.array_windows().all(|[a, b]| (a[0] - b[0]).abs() < 5.0 && b[2] <= a[2] + 0.011)
        );
        assert!(
            number(&properties["discharge_m3s"]) >= 0.0 && number(&properties["basin_km2"]) > 0.0
        );

        let last = points.last().unwrap();
        let is_cut = properties["ends"] == "bounds";
        crossings += usize::from(is_cut && last[1].abs() < 60.0);
        if properties["ends"] == "river" || (is_cut && last[1].abs() < 60.0) {
            let joins =
                |start: &Vec<f64>| (start[0] - last[0]) % 360.0 == 0.0 && start[1] == last[1];
            assert!(starts.iter().any(joins), "{last:?} {properties}");
        }
    }
    assert!(crossings > 0);
}

#[test]
fn a_marker_s_words_stay_text() {
    let folder = Folder::with_world();
    let markers =
        features(&folder, r#"--features markers --bounds 170,0,-170,20 --marker "},{\=5,-175"#);
    let names: Vec<_> =
        markers.iter().map(|marker| marker["properties"]["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["Αθήνα", r#""},{\"#]);
    assert_eq!(markers[0]["geometry"]["coordinates"], json!([179.0, 10.0]));
}

#[test]
fn a_geotiff_s_directory_is_at_an_even_offset() {
    let folder = Folder::with_world();
    for width in 8..16 {
        folder.run(&format!("export w.terrella --layer elevation --width {width} -o e.tif"));
        assert_eq!(folder.bytes("e.tif")[4] % 2, 0);
    }
}
