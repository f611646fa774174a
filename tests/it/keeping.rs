//! Secrets stay in, and nothing that the user made is written over.

use crate::program::{Folder, PROGRAM, RECIPE};

const LAIR: &str = "--marker Lair=2,2@dungeon,secret";

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8_lossy(&folder.bytes(name)).into_owned()
}

fn said(folder: &Folder, words: &str) -> String {
    let output = folder.command(PROGRAM, words).output().unwrap();
    assert!(output.status.success(), "{words}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn no_export_holds_a_secret_unless_asked_and_each_says_so() {
    let folder = Folder::with_world();
    folder.run(&format!("generate w.terrella {LAIR} -o w.terrella"));
    for (flags, name) in [
        ("--width 128", "a.html"),
        ("--hex-km 900", "a.csv"),
        ("--markers --width 1200", "a.svg"),
        ("--features markers", "a.geojson"),
    ] {
        let export = format!("export w.terrella {flags} -o {name}");
        assert!(said(&folder, &export).contains("Left out 1 secret marker."), "{name}");
        assert!(!text(&folder, name).contains("Lair") && text(&folder, name).contains("Ash"));
        folder.run(&format!("{export} --with-secrets"));
        assert!(text(&folder, name).contains("Lair"), "{name}");
    }
}

#[test]
fn a_players_save_has_no_secret_and_never_replaces_its_source() {
    let folder = Folder::with_world();
    folder.run(&format!("generate w.terrella {LAIR} -o w.terrella"));
    folder.refuses("generate w.terrella --for-players --force -o ./w.terrella", 2, "players' copy");
    folder.run("generate w.terrella --for-players -o p.terrella");
    assert!(text(&folder, "w.terrella").contains("Lair"));
    assert!(
        !text(&folder, "p.terrella").contains("Lair")
            && text(&folder, "p.terrella").contains("Ash")
    );
}

#[test]
fn no_input_is_replaced() {
    let folder = Folder::with_world();
    folder.run("export w.terrella --heights --width 64 -o map.png");
    folder.put("r.toml", "cells = 32");
    folder.put("k.geojson", include_str!("../../examples/kingdom.geojson"));
    let before = ["map.png", "map.json", "r.toml", "k.geojson"].map(|name| folder.bytes(name));
    for words in [
        "export --cells 32 --heightmap map.png -o ./map.png",
        "export --cells 32 --heightmap map.png --width 64 -o map.raw",
        "export --cells 32 --strokes k.geojson --layer rivers -o k.geojson",
        "generate --recipe r.toml --force -o r.toml",
        "generate r.toml -o r.toml",
    ] {
        folder.refuses(words, 2, "is made from this file");
    }
    assert_eq!(
        before,
        ["map.png", "map.json", "r.toml", "k.geojson"].map(|name| folder.bytes(name))
    );
}

#[test]
fn masks_tiles_and_faces_replace_only_their_own_kind() {
    for (flags, stray) in [
        ("--heights --masks", "coast_water.png"),
        ("--heights --tiles 2 --centre 0,0 --square-km 900", "coast_x1_y0.png"),
        ("--cubemap", "coast_nz.png"),
    ] {
        let folder = Folder::with_world();
        let export = format!("export w.terrella {flags} --width 33 -o coast.png");
        folder.put(stray, "mine");
        folder.refuses(&export, 1, stray);
        assert_eq!(folder.bytes(stray), b"mine");
        std::fs::remove_file(folder.path(stray)).unwrap();
        assert_eq!(folder.run(&export), folder.run(&export));
    }
}

#[test]
fn a_save_that_holds_work_is_replaced_only_by_one_that_has_it_too() {
    let folder = Folder::with_world();
    folder.refuses("generate --cells 32 -o w.terrella", 2, "2 markers");
    folder
        .run(&format!("generate {RECIPE} --marker Αθήνα=10,179 --marker Ash=-20,30 -o w.terrella"));
    folder.put("k.geojson", include_str!("../../examples/kingdom.geojson"));
    (0..2).for_each(|_| _ = folder.run("generate --cells 32 --strokes k.geojson -o k.terrella"));
    folder.refuses("generate --cells 32 -o k.terrella", 2, "strokes");
    folder.run("generate --cells 32 --force -o k.terrella");
}

#[test]
fn a_flood_names_what_it_covers_and_takes() {
    let folder = Folder::with_world();
    let capital = &folder.run_json("places w.terrella --kind capital --json")[0];
    let inn = format!("--marker Inn={},{}", capital["lat"], capital["lon"]);
    let said =
        said(&folder, &format!("generate w.terrella {inn} --sea-level-m 5000 -o f.terrella"));
    assert!(said.contains("Inn.") && said.contains("No longer on the map: "), "{said}");
}

#[test]
fn any_name_is_text_in_a_sound_svg() {
    let folder = Folder::with_world();
    let names = "--marker \u{10fffd}\u{10fffc}=0,0 --marker A\u{ffff}B=30,60 --title C\u{ffff}D";
    folder.run(&format!("export w.terrella {names} -o a.svg"));
    let svg = text(&folder, "a.svg");
    assert!(
        svg.contains("\u{10fffd}\u{10fffc}") && svg.contains("A B") && !svg.contains('\u{ffff}')
    );
}
