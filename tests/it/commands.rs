//! The commands, their sources and their exit statuses.

use crate::program::{Folder, RECIPE, number};

#[test]
fn a_save_has_the_same_bytes_on_any_number_of_threads() {
    let folder = Folder::empty();
    let saved = |threads: u32| {
        assert_eq!(folder.run(&format!("generate {RECIPE} --threads {threads} -o w.terrella")), "");
        folder.bytes("w.terrella")
    };
    assert!(saved(1) == saved(5));
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_world_and_its_detail_have_the_same_bits_at_every_vector_width() {
    let folder = Folder::empty();
    let recipe = "--seed 7 --cells 32 --radius-km 400 --land 0.6 --wetness 0.6";
    let calls = [
        (format!("generate {recipe}"), "w.terrella"),
        (
            "export w.terrella --layer elevation --bounds 10,10,30,30 --spacing-m 600 --width 99"
                .into(),
            "a.npy",
        ),
    ];
    for (words, name) in calls {
        folder.run(&format!("{words} -o {name}"));
        let native = folder.bytes(name);
        // An emulated processor with no wide vectors, and one with AVX2.
        for processor in ["qemu64", "Haswell"] {
            let mut command = folder.command("qemu-x86_64", &format!("-cpu {processor}"));
            command.arg(crate::program::PROGRAM).args(words.split(' ')).args(["-o", name]);
            let output = command.output().expect("this test needs QEMU: apt install qemu-user");
            assert!(
                output.status.success() && folder.bytes(name) == native,
                "{processor}: {words}"
            );
        }
    }
}

#[test]
fn info_prints_a_recipe_that_makes_the_same_world_and_flags_override_it() {
    let folder = Folder::with_world();
    let in_utf16 = format!("\u{feff}{}", folder.run("info w.terrella").replace('\n', "\r\n"));
    folder.put("r.toml", in_utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let saved = folder.run_json("info w.terrella --json");
    let again = folder.run_json("info r.toml --json");
    assert_eq!((&saved["recipe"], &saved["statistics"]), (&again["recipe"], &again["statistics"]));
    assert_eq!(saved["markers"][0]["name"], "Αθήνα");
    assert!((number(&saved["statistics"]["land_share"]) - 0.5).abs() < 0.02);

    let changed = folder
        .run_json("info --recipe r.toml --cells 32 --size small --warmth -5 --retrograde --json");
    let recipe = &changed["recipe"];
    assert!(recipe["seed"] == "7" && recipe["retrograde"] == true);
    assert_eq!(
        ["cells", "radius_km", "warmth"].map(|key| number(&recipe[key])),
        [32.0, 1593.0, -5.0]
    );
}

#[test]
fn probe_agrees_with_every_exported_layer() {
    let folder = Folder::with_world();
    let pixels: Vec<(usize, usize)> = (0..6).flat_map(|y| (0..12).map(move |x| (x, y))).collect();
    let at =
        |&(x, y): &(usize, usize)| format!(" --at {},{}", 75 - 30 * y as i32, 30 * x as i32 - 165);
    let probes = folder.run_json(&format!(
        "probe w.terrella --detail simple{}",
        pixels.iter().map(at).collect::<String>()
    ));
    let grid = |layer: &str| {
        folder.grid(&format!("w.terrella --width 12 --detail simple --month 7 --layer {layer}"))
    };
    for (layer, field) in [
        ("elevation", "/elevation_m"),
        ("surface", "/surface_m"),
        ("rivers", "/discharge_m3s"),
        ("temperature", "/temperature_c/6"),
        ("rainfall", "/rainfall_mm/6"),
        ("wind", "/wind_m_s/6"),
    ] {
        let grid = grid(layer);
        for (index, &(x, y)) in pixels.iter().enumerate() {
            let probed = number(probes[index].pointer(field).unwrap());
            assert!((probed - f64::from(grid.at(x, y))).abs() < 0.01, "{layer} at {x},{y}");
        }
    }
    let water = grid("water");
    let climate = grid("climate");
    for (index, &(x, y)) in pixels.iter().enumerate() {
        let probe = &probes[index];
        let says_sea =
            [probe["water"] == "sea", probe["climate"].is_null(), climate.at(x, y) == 0.0];
        assert_eq!(says_sea, [water.at(x, y) == 1.0; 3]);
    }
}

#[test]
fn a_place_is_the_same_however_it_is_written() {
    let probes = Folder::with_world()
        .run_json("probe w.terrella --at -12.5,-40 --at=-12.5,320 --at 12.5s40W");
    assert!(probes[0] == probes[1] && probes[0] == probes[2] && probes[0]["lon"] == -40.0);
}

#[test]
fn a_wrong_call_exits_2_and_names_its_cause() {
    let folder = Folder::with_world();
    folder.put("typo.toml", "seed = 1\naxial_tlit = 3");
    for (words, cause) in [
        ("genrate", "did you mean generate"),
        ("generate", "--output"),
        ("generate -o map.png", "use export"),
        ("generate --land 1.5 -o x", "land must be from 0 to 1"),
        ("generate --warmth nan -o x", "warmth"),
        ("generate --cells 100 -o x", "power of two"),
        ("generate --threads 0 -o x", "--threads"),
        (
            "generate --recipe typo.toml -o x",
            "line 2: there is no setting \"axial_tlit\"; did you mean axial_tilt",
        ),
        ("info w.terrella --seed 3", "--seed would remake"),
        ("probe w.terrella --at 95,0", "latitude"),
        ("probe w.terrella --at 0,0 --spacing-m -1", "spacing-m"),
        ("render w.terrella --pitch 120 -o x.png", "pitch"),
        ("render w.terrella --free --pitch 181 -o x.png", "pitch"),
        ("render w.terrella --frames 9 --to-pitch 120 -o x.png", "to-pitch"),
        ("render w.terrella --exposure 9 -o x.png", "exposure"),
        ("export w.terrella -o x.bmp", "extension"),
        ("export w.terrella -o x.npy", "relief is a picture"),
        ("export w.terrella --layer heat -o x.png", "--layer"),
        ("export w.terrella --month 13 -o x.png", "month"),
        ("export w.terrella --width 0 -o x.png", "width"),
        ("export w.terrella --width 32769 -o x.png", "32768"),
        ("export w.terrella --bounds 0,10,10,0 -o x.png", "south must be less than north"),
        ("export w.terrella --bounds 0,-80,0.01,80 --width 100 -o x.png", "neither side"),
        ("export w.terrella --hex-km 0.1 -o x.png", "too small"),
        ("export w.terrella --square-km 5 -o x.raw", "--centre"),
    ] {
        folder.refuses(words, 2, cause);
    }
}

#[test]
fn any_other_failure_exits_1_and_names_its_cause() {
    let folder = Folder::with_world();
    folder.put("cut.terrella", &folder.bytes("w.terrella")[..5000]);
    folder.put("notes.txt", "not a world");
    for (words, cause) in [
        ("info missing.terrella", "missing.terrella"),
        ("info cut.terrella", "truncated"),
        ("info notes.txt", "not a saved Terrella world"),
        ("info --recipe w.terrella", "not a recipe"),
        ("generate -o nowhere/w.terrella", "folder does not exist"),
        ("export w.terrella --spacing-m 20 -o x.png", "tiles"),
        ("export w.terrella --spacing-m 20 --layer rivers -o x.geojson", "tiles"),
    ] {
        folder.refuses(words, 1, cause);
    }
}

#[test]
fn bench_reports_every_figure() {
    let figures =
        Folder::empty().run_json("bench --cells 32 --radius-km 400 --preset desert --json");
    for name in ["world_cpu_s", "world_wall_s", "simple_world_cpu_s", "regional_map_cpu_ms"] {
        assert!(number(&figures[name]) >= 0.0);
    }
    assert!(number(&figures["stages"]["climate"]) <= number(&figures["world_cpu_s"]));
    assert!(number(&figures["regional_maps_timed"]) >= 20.0);
}

#[test]
fn completions_know_the_settings_and_the_layers() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Folder::empty().run(&format!("completions {shell}"));
        assert!(script.contains("axial-tilt") && script.contains("rainfall"), "{shell}");
    }
}

#[test]
fn the_saved_world_of_every_format_version_still_opens() {
    let folder = Folder::empty();
    let fixtures =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures")).unwrap();
    let mut paths: Vec<_> = fixtures.map(|entry| entry.unwrap().path()).collect();
    // The one with amendments has its names beside it instead, and a test of its own.
    paths.retain(|path| {
        path.extension().is_some_and(|e| e == "terrella") && !path.with_extension("names").exists()
    });
    assert!(paths.len() >= 4);
    for path in paths {
        folder.put("old.terrella", std::fs::read(&path).unwrap());
        let info = folder.run_json("info old.terrella --json");
        assert!(info["recipe"]["seed"] == "fixture" && info["markers"][0]["name"] == "Harbour");
        // What the world held when it was saved is written beside it.
        let saved: serde_json::Value =
            serde_json::from_slice(&std::fs::read(path.with_extension("json")).unwrap()).unwrap();
        let now =
            folder.run_json("probe old.terrella --detail world --at 12.5,-40 --at -46.56,131.96");
        for (place, field) in [0, 1].into_iter().flat_map(|place| {
            ["elevation_m", "temperature_c/6", "rainfall_mm/6"].map(|field| (place, field))
        }) {
            let [saved, now] = [&saved, &now]
                .map(|json| number(json[place].pointer(&format!("/{field}")).unwrap()));
            assert!((saved - now).abs() < 0.01, "{path:?}: {field} was {saved} and is {now}");
        }
    }
}
