//! Maps for print, the table and the browser, read back by other programs.

use crate::machine::lacks_program;
use crate::program::{Folder, PROGRAM};

const NAMED: &str = "--labels --towns --roads --realms --markers --with-secrets";
/// Of `Folder::with_world`.
const RADIUS_KM: f64 = 800.0;
const SECRET: &str = "Vaultofzarn";

fn folder() -> Folder {
    let folder = Folder::with_world();
    folder.run(&format!(
        "generate w.terrella --marker {SECRET}=12,-40@dungeon,secret \
         --marker </script><b>&amp;=-30,-90 --marker =1+1=35,80 -o w.terrella"
    ));
    folder
}

const BROWSER: &str = "--headless --no-sandbox --user-data-dir=profile --disable-background-networking \
                       --enable-unsafe-swiftshader --virtual-time-budget=3000 --window-size=900,600";

/// What another program prints.
fn read_with(folder: &Folder, program: &str, words: &str) -> String {
    let output = folder.command(program, words).output();
    let output = output.unwrap_or_else(|error| panic!("{program}: {error}; see scripts/test"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// The mean difference of two pictures, of 255, once both are small.
fn difference(folder: &Folder, names: [&str; 2]) -> f64 {
    let [one, other] = names
        .map(|name| image::open(folder.path(name)).unwrap().thumbnail_exact(200, 100).to_luma8());
    one.iter().zip(&*other).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / one.len() as f64
}

/// How many pixels more than one name of an SVG inks, and how many names there are. Each name is
/// drawn by rsvg, half transparent and in one colour, so only an overlap is darker.
fn overprinted(folder: &Folder, name: &str) -> (usize, usize) {
    let svg = String::from_utf8(folder.bytes(name)).unwrap();
    let texts = svg.split("<text ").skip(1).map(|rest| rest.split_once("</text>").unwrap().0);
    let texts: Vec<String> =
        texts.map(|text| format!("<g opacity='0.4'><text {text}</text></g>")).collect();
    let root = &svg[..=svg.find('>').unwrap()];
    let style = "<style>text{fill:#000!important;stroke:none!important}</style>";
    folder.put("names.svg", format!("{root}{style}{}</svg>", texts.concat()));
    read_with(folder, "rsvg-convert", "names.svg -o names.png");
    let drawn = image::open(folder.path("names.png")).unwrap().to_rgba8();
    (drawn.pixels().filter(|pixel| pixel[3] > 115).count(), texts.len())
}

#[test]
fn an_svg_is_the_same_map_with_layers_and_names_that_stay_apart() {
    if lacks_program("rsvg-convert") {
        return;
    }
    let folder = folder();
    for style in ["natural", "atlas", "parchment", "ink"] {
        let map = format!("export w.terrella --style {style} {NAMED} --width 1200 --title A&B<C");
        folder.run(&format!("{map} -o map.svg"));
        folder.run(&format!("{map} -o map.png"));
        read_with(&folder, "rsvg-convert", "map.svg -b white -o read.png");
        assert!(difference(&folder, ["map.png", "read.png"]) < 6.0, "{style}");
        let (pixels, names) = overprinted(&folder, "map.svg");
        assert!(pixels == 0 && names > 20, "{style}: {pixels} pixels, {names} names");
        let svg = String::from_utf8(folder.bytes("map.svg")).unwrap();
        assert!(
            svg.contains("inkscape:label=\"Labels\"")
                && svg.contains(SECRET)
                && !svg.contains("<b>")
        );
    }
}

#[test]
fn a_pdf_has_its_paper_its_fonts_and_its_names_as_text() {
    if lacks_program("pdfinfo") {
        return;
    }
    let folder = folder();
    let map = format!("export w.terrella --style atlas {NAMED} --paper a5 --dpi 150");
    folder.run(&format!("{map} -o map.pdf"));
    folder.run(&format!("{map} -o map.png"));
    assert!(read_with(&folder, "pdfinfo", "map.pdf").contains("595.276 x 419.528 pts"));
    let fonts = read_with(&folder, "pdffonts", "map.pdf");
    assert!(
        fonts.contains("Alegreya")
            && fonts.lines().skip(2).all(|font| font.contains("yes yes yes")),
        "{fonts}"
    );
    assert!(read_with(&folder, "pdftotext", "map.pdf -").contains(SECRET));
    read_with(&folder, "pdftoppm", "-r 150 -y 90 -W 1240 -H 695 -png -singlefile map.pdf read");
    assert!(difference(&folder, ["map.png", "read.png"]) < 6.0);
}

#[test]
fn an_export_is_as_if_there_were_no_secret() {
    let folder = folder();
    let plain = Folder::with_world();
    plain.run(
        "generate w.terrella --marker </script><b>&amp;=-30,-90 --marker =1+1=35,80 -o w.terrella",
    );
    for (file, flags) in [
        ("m.png", "--markers --key --width 500"),
        ("m.svg", "--markers --key --width 500"),
        ("m.pdf", "--markers --paper a6 --dpi 72"),
        ("m.html", "--width 256"),
        ("m.csv", "--hex-km 150"),
        ("m.md", "--hex-km 150"),
        ("m.geojson", "--features markers"),
    ] {
        let export = |folder: &Folder, whom: &str| {
            folder.run(&format!("export w.terrella {flags} {whom} -o {file}"));
            folder.bytes(file)
        };
        let without = export(&plain, "");
        assert!(
            ["", "--for-players"].iter().all(|whom| export(&folder, whom) == without)
                && export(&folder, "--with-secrets") != without,
            "{file}"
        );
    }
}

#[test]
fn a_hex_key_keeps_a_formula_as_text() {
    if lacks_program("ogr2ogr") {
        return;
    }
    let folder = folder();
    folder.run("export w.terrella --hex-km 150 -o key.csv");
    read_with(&folder, "ogr2ogr", "-f GeoJSON key.json key.csv");
    let key = folder.json("key.json");
    let hexes = key["features"].as_array().unwrap();
    let column =
        |name: &'static str| hexes.iter().map(move |hex| hex["properties"][name].as_str().unwrap());
    assert!(column("notes").any(|note| note == "'=1+1") && column("terrain").any(|of| of == "sea"));
    assert!(column("town").any(|town| town.contains("capital")));
    assert_eq!(column("hex").collect::<std::collections::HashSet<_>>().len(), hexes.len());
}

#[test]
fn a_tabletop_map_is_a_whole_number_of_cells_and_says_what_to_type() {
    let folder = Folder::with_world();
    let words = "export w.terrella --at 10,30 --square-km 200 --grid square --hex-km 20 --cell-px 50 -o t.png";
    let said = String::from_utf8(folder.command(PROGRAM, words).output().unwrap().stderr).unwrap();
    assert_eq!(image::image_dimensions(folder.path("t.png")).unwrap(), (500, 500));
    assert!(said.contains("50 pixels from side to side, 10 columns"), "{said}");
}

#[test]
fn a_pdf_and_its_key_have_the_same_hexes_numbered_from_the_corner() {
    if lacks_program("pdfinfo") {
        return;
    }
    let folder = Folder::with_world();
    let flags = "--at 10,30 --square-km 200 --hex-km 20";
    folder.run(&format!("export w.terrella {flags} --style ink -o m.pdf"));
    folder.run(&format!("export w.terrella {flags} --units imperial -o key.csv"));
    let key = String::from_utf8(folder.bytes("key.csv")).unwrap();
    assert!(key.lines().next().unwrap().contains(",elevation_ft,") && !key.contains("m³/s"));
    let rows: Vec<&str> = key.lines().skip(1).map(|row| &row[1..5]).collect();
    let printed = read_with(&folder, "pdftotext", "m.pdf -");
    let printed: Vec<&str> = printed.split_whitespace().collect();
    assert!(printed.len() * 10 > rows.len() * 8 && printed.iter().all(|hex| rows.contains(hex)));
    assert!(
        rows[0].starts_with("01") && rows.iter().all(|hex| &hex[..2] < "20" && &hex[2..] < "15")
    );
}

#[test]
fn a_tabletops_cells_are_their_stated_size_far_from_the_equator() {
    let folder = Folder::with_world();
    for grid in ["square", "hex-pointed", "roll20"] {
        folder.run(&format!(
            "export w.terrella --bounds 0,55,20,65 --grid {grid} --hex-km 15 -o k.csv"
        ));
        let key = String::from_utf8(folder.bytes("k.csv")).unwrap();
        let place = |row: &str| {
            let [lat, lon] =
                [1, 2].map(|index| row.split(',').nth(index).unwrap().parse::<f64>().unwrap());
            [lat, lon * 60f64.to_radians().cos()].map(|degrees| degrees.to_radians() * RADIUS_KM)
        };
        let places: Vec<[f64; 2]> = key.lines().skip(1).map(place).collect();
        let middle = places[places.len() / 2 + 3];
        let mut away_km: Vec<f64> =
            places.iter().map(|at| (at[0] - middle[0]).hypot(at[1] - middle[1])).collect();
        away_km.sort_by(f64::total_cmp);
        assert!(away_km[1..4].iter().all(|km| (km - 15.0).abs() < 0.6), "{grid}: {away_km:?}");
    }
}

#[test]
fn a_browser_shows_the_globe_and_finds_a_marker_whose_name_stays_text() {
    if lacks_program("chromium") {
        return;
    }
    let folder = folder();
    folder.run("export w.terrella --width 512 -o globe.html");
    let user = "<script>const box = document.getElementById('search'); box.value = '&amp';\
                box.dispatchEvent(new Event('input')); document.querySelector('#found button').click()</script>";
    folder.put("used.html", [folder.bytes("globe.html"), user.into()].concat());
    let page = read_with(&folder, "chromium", &format!("{BROWSER} --dump-dom used.html"));
    assert!(page.contains("<h2 id=\"name\">&lt;/script&gt;&lt;b&gt;&amp;amp;</h2>"));
    read_with(&folder, "chromium", &format!("{BROWSER} --screenshot=seen.png globe.html"));
    let seen = image::open(folder.path("seen.png")).unwrap().to_luma8();
    assert!(seen.pixels().filter(|pixel| pixel[0] > 50).count() * 6 > seen.len());
}

#[test]
fn a_web_page_holds_a_region_and_outlives_its_graphics_context() {
    if lacks_program("chromium") {
        return;
    }
    let folder = Folder::with_world();
    let town = &folder.run_json("places w.terrella --kind capital --json")[0];
    let at = format!("{},{}", town["lat"], town["lon"]);
    folder.run(&format!(
        "export w.terrella --width 512 --centre {at} --square-km 60 --hex-km 10 -o globe.html"
    ));
    folder.refuses("export w.terrella --hex-km 10 -o a.html", 2, "region");
    let user = format!(
        "<script>location.hash = encodeURIComponent({}); measure([toVector(0, 0), toVector(0, 0.1)]);\
         const losing = gl.getExtension('WEBGL_lose_context');\
         gl.canvas.addEventListener('webglcontextlost', () => setTimeout(() => losing.restoreContext(), 50));\
         setTimeout(() => losing.loseContext(), 300);\
         document.title = ['village', 'hex'].every((kind) => world.places.some((place) => place.kind === kind))</script>",
        town["id"]
    );
    folder.put("used.html", [folder.bytes("globe.html"), user.into()].concat());
    let page = read_with(&folder, "chromium", &format!("{BROWSER} --dump-dom used.html"));
    let name = town["name"].as_str().unwrap();
    assert!(
        page.contains(&format!("<h2 id=\"name\">{name}</h2>"))
            && page.contains("<title>true<")
            && page.contains(">80 km")
    );
    let html = String::from_utf8(folder.bytes("globe.html")).unwrap();
    folder.put("inert.html", html.replace("script-src 'unsafe-inline'", "script-src 'none'"));
    for page in ["used.html", "inert.html"] {
        read_with(&folder, "chromium", &format!("{BROWSER} --screenshot=seen.png {page}"));
        let seen = image::open(folder.path("seen.png")).unwrap().to_luma8();
        assert!(seen.pixels().filter(|pixel| pixel[0] > 40).count() * 4 > seen.len(), "{page}");
    }
}
