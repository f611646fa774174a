//! The author's own places, pages and Azgaar saves, from the command line.

use serde_json::json;

use crate::program::{Folder, PROGRAM};

const VIEW: &str = "--centre 0,20 --square-km 300 --style ink";

fn folder() -> Folder {
    let folder = Folder::with_world();
    let ring = |half: f64| {
        json!([[
            [20.0 - half, -half],
            [20.0 + half, -half],
            [20.0 + half, half],
            [20.0 - half, half],
            [20.0 - half, -half]
        ]])
    };
    let features = [
        (json!({ "name": "Aldermark", "kind": "realm" }), "Polygon", ring(8.0)),
        (json!({ "name": "Mirk", "kind": "forest", "note": "Spiders" }), "Polygon", ring(0.1)),
        (
            json!({ "name": "Vaultofzarn", "kind": "valley", "is_secret": true }),
            "Polygon",
            ring(2.0),
        ),
        (
            json!({ "name": "Ald", "kind": "river" }),
            "LineString",
            json!([[14.0, -5.0], [24.0, -4.0]]),
        ),
        (json!({ "name": "Thornwick", "kind": "town" }), "Point", json!([23.0, 5.0])),
    ];
    let features = features.map(|(properties, shape, at)| json!({ "type": "Feature", "properties": properties, "geometry": { "type": shape, "coordinates": at } }));
    folder.put(
        "own.geojson",
        json!({ "type": "FeatureCollection", "features": features }).to_string(),
    );
    folder.run("generate w.terrella --places own.geojson -o w.terrella");
    folder
}

/// The names of an SVG, each with the attributes of its element.
fn lettered(folder: &Folder, flags: &str) -> Vec<(String, String)> {
    folder.run(&format!("export w.terrella {flags} -o map.svg"));
    let svg = String::from_utf8(folder.bytes("map.svg")).unwrap();
    let name = |element: &str| {
        let (attributes, rest) = element.split_once("</text>").unwrap().0.split_once('>').unwrap();
        let letters = rest.split('<').map(|part| part.rsplit('>').next().unwrap());
        (letters.collect::<String>().to_lowercase(), attributes.to_owned())
    };
    let mut names: Vec<_> = svg.split("<text ").skip(1).map(name).collect();
    names.sort();
    names
}

#[test]
fn a_page_letters_the_authors_names_and_as_many_others_as_are_asked() {
    let folder = folder();
    let names = |flags: &str| {
        lettered(&folder, &format!("{VIEW} --labels --towns --realms {flags}"))
            .into_iter()
            .map(|(name, _)| name)
            .collect::<Vec<_>>()
    };
    let own = names("--names own");
    assert_eq!(own, ["ald", "aldermark", "mirk", "thornwick"]);
    let [thin, all] = ["--name-density 0.1", "--name-density 2"].map(names);
    assert!(
        thin.len() < all.len() && own.iter().all(|name| thin.contains(name) && all.contains(name))
    );
}

#[test]
fn a_secret_place_is_in_no_export_or_players_copy() {
    let folder = folder();
    folder.run("generate w.terrella --for-players -o players.terrella");
    for (source, flags, file) in [
        ("w", "--features own,geography", "a.geojson"),
        ("w", "--width 64", "a.html"),
        ("w", "--centre 0,20 --square-km 200 --hex-km 30", "a.md"),
        ("players", "--features own,geography --with-secrets", "b.geojson"),
    ] {
        folder.run(&format!("export {source}.terrella {flags} -o {file}"));
        let text = String::from_utf8(folder.bytes(file)).unwrap();
        assert!(text.contains("Spiders") && !text.contains("Vaultofzarn"), "{file}");
    }
    assert!(!folder.run("probe w.terrella --at 1,20").contains("Vaultofzarn"));
    assert!(folder.run("probe w.terrella --at 1,20 --with-secrets").contains("Vaultofzarn"));
}

#[test]
fn a_saved_page_keeps_its_arrangement_and_its_font_through_later_edits() {
    let folder = folder();
    folder.put("own.otf", include_bytes!("../../assets/fonts/Inter-Regular.otf"));
    let page = format!(
        "{VIEW} --names own --font own.otf --label Aldermark:turn=-30;size=2 --label Mirk:hide"
    );
    let before = lettered(&folder, &page);
    assert!(
        before.len() == 3
            && before[1].1.contains("rotate(-30.00)")
            && before[1].1.contains("Inter"),
        "{before:?}"
    );
    folder.run(&format!("page w.terrella End {page}"));
    std::fs::remove_file(folder.path("own.otf")).unwrap();
    folder.run("generate w.terrella --axial-tilt 30 -o w.terrella");
    assert_eq!(lettered(&folder, "--page end"), before);
    folder.refuses("page w.terrella end --style atlas", 2, "--force");
    folder.refuses("export w.terrella --page Start -o a.png", 2, "it has \"End\"");
    folder.refuses("export w.terrella --page End --style atlas -o a.png", 2, "its own options");
}

#[test]
fn a_book_page_meets_a_printers_rules() {
    let folder = folder();
    let read = |program: &str, words: &str| {
        String::from_utf8(folder.command(program, words).output().unwrap().stdout).unwrap()
    };
    let map = "export w.terrella --centre 0,20 --square-km 300 --labels --towns --roads --key --paper paperback";
    for (flags, pages, width_pt) in [
        ("--style ink", 1, 360.0),
        ("--style ink --spread", 2, 360.0),
        ("--style parchment --spread --bleed", 2, 369.0),
    ] {
        folder.run(&format!("{map} {flags} -o map.pdf"));
        assert!(!folder.bytes("map.pdf").windows(5).any(|bytes| bytes == b"/ca 0"), "{flags}");
        let words = read("pdftotext", "-bbox map.pdf -");
        assert_eq!(
            words.matches(&format!("<page width=\"{width_pt:.6}\"")).count(),
            pages,
            "{flags}"
        );
        let edges = ["xMin=\"", "xMax=\""].into_iter().flat_map(|key| words.split(key).skip(1));
        let edges: Vec<f64> =
            edges.map(|rest| rest.split('"').next().unwrap().parse().unwrap()).collect();
        assert!(
            edges.len() > 10 && edges.iter().all(|x| (33.0..width_pt - 33.0).contains(x)),
            "{flags}"
        );
    }
    assert!(read("pdfimages", "-list map.pdf").contains(" 300   300 "));
    folder.run(&format!("{map} --style ink -o map.svg"));
    let svg = String::from_utf8(folder.bytes("map.svg")).unwrap();
    let widths = svg
        .split("fill=\"none\" stroke-width=\"")
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap().parse::<f64>().unwrap());
    assert!(widths.reduce(f64::min).unwrap() * 72.0 / 300.0 > 0.745);
}

/// A square island with a hill, a state, a capital and a river.
fn azgaar_save() -> String {
    let mut sections = vec![String::new(); 36];
    let square = "M60,20L140,20L140,80L60,80L60,20Z";
    let level = |cell: usize| if (8..12).contains(&(cell % 20)) { "70" } else { "24" };
    for (index, text) in [
        (0, "1.92|A save|2023-8-14|1|200|100|1".to_owned()),
        (1, "km|7|square|m|1.8|°C|2||||||1000|1".to_owned()),
        (2, r#"{"latN":20,"latS":-20,"lonW":-40,"lonE":40}"#.to_owned()),
        (4, r#"[{"id":"burg1","name":"Seat","legend":"<p>Old &amp; proud</p>"}]"#.to_owned()),
        (5, format!("<svg>\n<path id=\"land_2\" d=\"{square}\"/><path id=\"state1\" d=\"{square}\"/><path id=\"river1\" d=\"M60,49L95,50L60,51\"/></svg>")),
        (6, r#"{"spacing":10,"cellsX":20,"cellsY":10}"#.to_owned()),
        (7, (0..200).map(level).collect::<Vec<_>>().join(",")),
        (12, r#"[0,{"i":2,"land":true,"type":"island"}]"#.to_owned()),
        (14, r#"[{"i":0,"name":"Neutrals"},{"i":1,"name":"Liria"}]"#.to_owned()),
        (15, r#"[{},{"i":1,"x":120,"y":40,"name":"Seat","capital":1,"population":8.5},{"i":2,"x":70,"y":30,"name":"Gone","population":1,"removed":true}]"#.to_owned()),
        (32, r#"[{"i":1,"name":"Tarton","type":"River","discharge":300}]"#.to_owned()),
    ] {
        sections[index] = text;
    }
    sections.join("\r\n")
}

#[test]
fn an_azgaar_save_becomes_its_own_world() {
    let folder = Folder::empty();
    folder.put("a.map", azgaar_save());
    folder.run("generate a.map --cells 64 -o a.terrella");
    let probes = folder.run_json("probe a.terrella --at 5,0 --at 5,13 --at 5,25");
    assert!(
        probes[0]["elevation_m"].as_f64() > probes[1]["elevation_m"].as_f64()
            && probes[2]["water"] == "sea"
    );
    let towns = folder.run_json("places a.terrella --kind capital,city,town --json");
    let [town] = &towns.as_array().unwrap()[..] else { panic!("{towns}") };
    assert_eq!(
        [&town["realm"], &town["note"], &town["population"]],
        [&json!("Liria"), &json!("Old & proud"), &json!(8500)]
    );
    assert!(folder.run("places a.terrella --kind river").contains("Tarton River"));
    folder.put("cut.map", &azgaar_save()[..400]);
    crate::program::assert_failed(
        &folder.command(PROGRAM, "info cut.map").output().unwrap(),
        1,
        "not a whole save",
    );
}
