//! The rows that each kind of export has. The layer, the month and the overlays that the globe also
//! has are the globe's own, so that what is seen is what is written.

use bevy_egui::egui::{TextEdit, Ui};
use terrella_maps::{Lattice, MapFont, Names, Paper, Printing, Style};
use terrella_places::Layer;
use terrella_planet::base::parse::MONTH_NAMES;
use terrella_planet::base::units::{Quantity, Unit};
use terrella_planet::{Choice, Projection, Units};

use super::area;
use super::area::AreaShape;
use super::form::{FEATURES, Form, Level, PLACE_FEATURES};
use super::product_kind::ProductKind;
use crate::globe::display::Display;
use crate::viewer::ui::layers::place_switches;
use crate::viewer::ui::widgets::{Button, Number, icons, rows, segments, words};

const WIDTHS: [(u32, &str); 6] =
    [(1024, ""), (2048, ""), (4096, ""), (8192, ""), (16_384, ""), (32_768, "")];
const ENGINE_WIDTHS: [(u32, &str); 9] = [
    (505, "Unreal"),
    (1009, "Unreal"),
    (2017, "Unreal"),
    (4033, "Unreal"),
    (8129, "Unreal"),
    (513, "Unity"),
    (1025, "Unity"),
    (2049, "Unity"),
    (4097, "Unity"),
];

const FIRST_UNITY_WIDTH: usize = 5;

/// Returns whether a font is to be chosen.
pub fn show(ui: &mut Ui, form: &mut Form, units: Units, display: &mut Display) -> bool {
    use ProductKind::*;
    ui.add_space(4.0);
    if matches!(form.product, Map | Data | Globe | Cubemap | Web) {
        layer_and_month(ui, form.product, display);
    }
    if matches!(form.product, Map | Web) && display.layer == Layer::Relief {
        rows::choice(ui, "Style", "", &mut form.style, &rows::described(Style::ALL));
    }
    if form.takes_projection() {
        let is_world = form.shape() == AreaShape::World;
        let projection =
            if is_world { &mut form.world_projection } else { &mut form.region_projection };
        rows::choice(ui, "Projection", "", projection, &rows::described(Projection::ALL));
        if is_world {
            area::centre_row(ui, &mut form.world_centre);
        }
    }
    match form.product {
        Vectors | Web | Key | Notes => {}
        Map => page_size(ui, form),
        Heightmap => {
            let shown = form.heightmap_width();
            let mut width = shown;
            size(
                ui,
                &mut width,
                &ENGINE_WIDTHS[if form.extension() == "raw" { FIRST_UNITY_WIDTH } else { 0 }..],
            );
            if width != shown {
                form.heightmap_width = width;
            }
        }
        _ => size(ui, &mut form.width, &WIDTHS),
    }
    let formats = form.product.formats().iter().enumerate();
    let formats: Vec<_> = formats.map(|(index, &(_, name, hint))| (index, name, hint)).collect();
    if formats.len() > 1 && (form.product, form.shape()) != (Data, AreaShape::Square) {
        rows::row(ui, "Format", "", |ui, _| segments(ui, &mut form.format, &formats));
    }
    match form.product {
        Map => overlays(ui, form, units, display),
        Key => {
            grid(ui, form, units);
            rows::switches(ui, place_switches(display).split_off(4));
        }
        Web => {
            title(ui, form);
            rows::switches(ui, place_switches(display));
            names(ui, form);
            if form.shape() != AreaShape::World {
                hex_rows(ui, form, units);
            }
        }
        Heightmap => heightmap(ui, form, units),
        Vectors => {
            let is_region = form.shape() == AreaShape::Region;
            let kinds = rows::described(&[FEATURES, PLACE_FEATURES].concat());
            let chosen = form.features.iter_mut().chain(&mut form.place_features);
            let switches =
                kinds.iter().zip(chosen).map(|((_, name, hint), is_in)| (&**name, &**hint, is_in));
            rows::switches(
                ui,
                switches
                    .chain([("Your places", "As they can be read back", &mut form.has_own_places)])
                    .chain(is_region.then_some((
                        "Town plans",
                        "In a region up to 100 km across",
                        &mut form.has_plans,
                    )))
                    .chain(place_switches(display).pop())
                    .collect(),
            );
        }
        Globe => {
            let factor = Number::new(0.0..=100.0, Unit::plain("×"), 0);
            factor.slider(ui, "Exaggeration", "0 is a smooth ball", &mut form.exaggeration);
        }
        Data | Cubemap | Scene | Notes => {}
    }
    ui.add_space(4.0);
    let mut wants_font = false;
    rows::section(ui, "Advanced", false, |ui| {
        wants_font = form.product == Map && font(ui, form);
        advanced(ui, form, units);
    });
    wants_font
}

fn font(ui: &mut Ui, form: &mut Form) -> bool {
    rows::row(ui, "Font", "A .ttf or .otf file, for every word on the map", |ui, _| {
        if form.font.is_some() && Button::symbol(icons::X, "Use the built-in fonts").clicked(ui) {
            form.font = None;
        }
        Button::new(form.font.as_ref().map_or("From a file…", MapFont::family)).wide().clicked(ui)
    })
}

fn names(ui: &mut Ui, form: &mut Form) {
    let choices = [
        (Names::All, "All", "Yours first, and then generated ones"),
        (Names::Own, "Only mine", "The places that you made or changed"),
    ];
    rows::row(ui, "Names", "", |ui, _| segments(ui, &mut form.names, &choices));
    if form.names == Names::All && form.product == ProductKind::Map {
        Number::new(0.0..=2.0, Unit::plain("×"), 1).slider(
            ui,
            "How many",
            "Of the generated names",
            &mut form.name_density,
        );
    }
}

fn printing(ui: &mut Ui, printing: &mut Printing) {
    rows::switches(
        ui,
        vec![
            ("Bleed", "Run the map off the paper's edges", &mut printing.bleed),
            ("Spread", "Across two facing pages", &mut printing.spread),
        ],
    );
    let mut millimetres = |name: &str, set: &mut Option<f64>, usual_mm: f64| {
        let mut mm = set.unwrap_or(usual_mm);
        if Number::new(0.0..=30.0, Unit::plain("mm"), 1).slider(ui, name, "", &mut mm) {
            *set = Some(mm);
        }
    };
    millimetres("Margin", &mut printing.margin_mm, 12.7);
    if printing.spread {
        millimetres("Gutter", &mut printing.gutter_mm, 15.9);
    } else {
        printing.gutter_mm = None;
    }
}

fn layer_and_month(ui: &mut Ui, product: ProductKind, display: &mut Display) {
    let mut layers = rows::described(Layer::ALL);
    layers.retain(|(layer, ..)| product != ProductKind::Data || *layer != Layer::Relief);
    let is_offered = layers.iter().any(|(layer, ..)| *layer == display.layer);
    let mut layer = if is_offered { display.layer } else { Layer::Elevation };
    if rows::choice(ui, "Layer", "", &mut layer, &layers) {
        display.layer = layer;
    }
    let names = [(None, "Whole year")].into_iter().chain((0..12).map(Some).zip(MONTH_NAMES));
    let months: Vec<_> =
        names.map(|(month, name)| (month, name.to_owned(), String::new())).collect();
    let mut month = display.data_month();
    if layer.is_seasonal() && rows::choice(ui, "Month", "", &mut month, &months) {
        display.annual = month.is_none();
        display.playing = false;
        display.month = month.map_or(display.month, |month| month as f32);
    }
}

fn pixels(ui: &mut Ui, width: f32, name: &str, pixels: &mut u32) {
    let mut number = f64::from(*pixels);
    rows::named(
        Number::new(2.0..=32_768.0, Unit::plain("px"), 0).field(ui, width, &mut number),
        name,
    );
    *pixels = number as u32;
}

fn size(ui: &mut Ui, width: &mut u32, usual: &[(u32, &str)]) {
    rows::row(ui, "Width", "Drag it, type it, or pick a usual one", |ui, _| {
        pixels(
            ui,
            (ui.available_width() - ui.spacing().item_spacing.x) / 2.0,
            "Pixels across",
            width,
        );
        let engine = usual.iter().find(|(size, name)| size == width && !name.is_empty());
        rows::dropdown(ui, "Usual sizes", engine.map_or("Sizes", |(_, name)| name), |ui| {
            for &(size, engine) in usual {
                if Button::row(&size.to_string(), engine).selected(size == *width).clicked(ui) {
                    *width = size;
                }
            }
        });
    });
}

fn page_size(ui: &mut Ui, form: &mut Form) {
    let names = [""].into_iter().chain(Paper::SIZES.map(|(name, _)| name));
    let named = |name: &str| {
        if name.is_empty() { "None".to_owned() } else { name[..1].to_uppercase() + &name[1..] }
    };
    let own = Some(&*form.paper)
        .filter(|own| !own.is_empty() && Paper::SIZES.iter().all(|(name, _)| name != own));
    let papers: Vec<_> =
        names.chain(own).map(|name| (name.to_owned(), named(name), String::new())).collect();
    if form.grid.is_none() {
        rows::choice(ui, "Paper", "The page is turned to suit the map", &mut form.paper, &papers);
    }
    if form.paper().is_some() {
        Number::new(72.0..=600.0, Unit::plain("dpi"), 0).slider(
            ui,
            "Resolution",
            "",
            &mut form.dpi,
        );
        printing(ui, &mut form.printing);
    } else if !form.is_sized_for_it() {
        size(ui, &mut form.width, &WIDTHS);
    }
}

fn title(ui: &mut Ui, form: &mut Form) {
    let edit = TextEdit::singleline(&mut form.title)
        .char_limit(terrella_places::Marker::LONGEST_NAME)
        .hint_text("None");
    rows::row(ui, "Title", "", |ui, label| ui.add(rows::field(edit)).labelled_by(label));
}

fn overlays(ui: &mut Ui, form: &mut Form, units: Units, display: &mut Display) {
    title(ui, form);
    rows::switches(ui, place_switches(display));
    names(ui, form);
    let is_data = display.layer != Layer::Relief;
    let mut switches = vec![
        ("Markers", "With their names", &mut form.has_markers),
        ("Scale bar", "True at the middle of the map", &mut form.has_scale_bar),
        ("Graticule", "Parallels and meridians", &mut display.graticule),
        ("Frame", "A margin with a chequered line", &mut form.has_frame),
        ("Compass", "A compass rose", &mut form.has_compass),
        ("Key", "What the signs mean", &mut form.has_key),
    ];
    switches.extend(display.realms.then_some(("Arms", "Of each realm", &mut form.has_arms)));
    if is_data {
        switches.extend([
            ("Legend", "", &mut form.has_legend),
            ("River lines", "", &mut display.rivers),
        ]);
    }
    rows::switches(ui, switches);
    Number::new(0.25..=4.0, Unit::plain("×"), 2).logarithmic(true).slider(
        ui,
        "Line weight",
        "",
        &mut form.line_weight,
    );
    grid(ui, form, units);
}

/// The globe has the same hexes.
pub fn hex_rows(ui: &mut Ui, form: &mut Form, units: Units) {
    rows::switch(
        ui,
        "Hexes",
        "One grid for the whole planet, so that pages join",
        &mut form.has_hexes,
    );
    if form.has_hexes {
        let size = Number::new(0.1..=2000.0, units.of(Quantity::DistanceKm), 1).logarithmic(true);
        let mut hex_km = form.hex_km(units);
        if size.slider(ui, "Hex size", "From side to side", &mut hex_km) {
            form.hex_km = hex_km;
        }
    }
}

fn grid(ui: &mut Ui, form: &mut Form, units: Units) {
    hex_rows(ui, form, units);
    let grids = [
        (None, "No grid", ""),
        (Some(Lattice::Hex), "Hexes, flat tops", "Foundry's Hexagonal Columns, Even"),
        (Some(Lattice::HexPointed), "Hexes, pointed tops", "Foundry's Hexagonal Rows, Even"),
        (Some(Lattice::Roll20), "Roll20 Hex (H)", "Its slightly squashed hexes, with flat tops"),
        (Some(Lattice::Roll20Pointed), "Roll20 Hex (V)", "The same with pointed tops"),
        (Some(Lattice::Square), "Squares", ""),
    ]
    .map(|(grid, name, hint)| (grid, name.to_owned(), hint.to_owned()));
    let hint = "A regular grid for a virtual tabletop; with Hexes on, each cell has their size";
    rows::choice(ui, "Tabletop", hint, &mut form.grid, &grids);
    if form.grid.is_some() {
        Number::new(20.0..=300.0, Unit::plain("px"), 0).slider(
            ui,
            "Cell",
            "From side to side",
            &mut form.cell_px,
        );
    }
    if form.grid.is_some() || form.has_hexes {
        rows::switch(ui, "Numbers", "In each cell that has room", &mut form.has_numbers);
    }
}

fn heightmap(ui: &mut Ui, form: &mut Form, units: Units) {
    if form.shape() == AreaShape::Square {
        let hint = "Splits the square into this many each way, with shared edges; each has the width above";
        Number::new(1.0..=32.0, Unit::plain(""), 0).slider(
            ui,
            "Tiles a side",
            hint,
            &mut form.tiles,
        );
        let steps = f64::from(form.tiles) * (f64::from(form.heightmap_width()) - 1.0);
        let spacing = words::length(units, form.area.square_km * 1000.0 / steps.max(1.0));
        rows::row(ui, "Samples", "", |ui, _| ui.label(format!("{spacing} apart")));
        rows::switch(
            ui,
            "Towns and roads",
            "Level ground under them, and a mask of each",
            &mut form.has_towns,
        );
    }
    rows::switch(ui, "Masks", "Materials, flow, normals and colour", &mut form.has_masks);
    let hint = "Takes the surface of seas and lakes, in place of their beds";
    rows::switch(ui, "Level water", hint, &mut form.has_level_water);
}

fn advanced(ui: &mut Ui, form: &mut Form, units: Units) {
    let levels = [
        (Level::Automatic, "Automatic", "As fine as a pixel"),
        (Level::World, "World", "The world's own cells"),
        (Level::Simple, "Simple world", "Four samples a cell"),
        (Level::Regional, "Regional", "Sixteen samples a cell"),
        (Level::Spacing, "By spacing", "The level nearest to a given spacing"),
    ];
    let levels = levels.map(|(level, name, hint)| (level, name.to_owned(), hint.to_owned()));
    rows::choice(
        ui,
        "Detail",
        "At one level, a place is the same in every export",
        &mut form.level,
        &levels,
    );
    if form.level == Level::Spacing {
        Number::new(1.0..=1e5, units.of(Quantity::HeightM), 0).row(
            ui,
            "Spacing",
            "",
            &mut form.spacing_m,
        );
    }
    if form.takes_height() {
        let mut is_fixed = form.height.is_some();
        rows::switch(ui, "Fix the height", "Otherwise it follows from the shape", &mut is_fixed);
        form.height = is_fixed.then(|| form.height.unwrap_or(form.width / 2));
        if let Some(height) = &mut form.height {
            rows::row(ui, "Height", "", |ui, _| {
                pixels(ui, ui.available_width(), "Pixels down", height)
            });
        }
    }
    if matches!(form.product, ProductKind::Map | ProductKind::Cubemap) {
        rows::switch(
            ui,
            "Hill shading",
            "Leave it out of a texture that will be lit later",
            &mut form.is_shaded,
        );
    }
}
