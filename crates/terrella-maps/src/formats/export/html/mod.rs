//! One page that shows the world as a globe in a browser, with nothing to fetch.

mod encoding;
mod region;

use std::collections::{BTreeSet, HashSet};
use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glam::{DVec3, UVec2};
use rayon::prelude::*;
use serde_json::{Map, Value, json};
use terrella_places::gazetteer::{Gazetteer, PlaceShape, RealmBorder, Road, reach_radians};
use terrella_places::{Layer, Marker};
use terrella_planet::Result;
use terrella_planet::base::units::Quantity;
use terrella_planet::files::draft::{DraftFile, Finished};

use super::{ExportJob, Picture, WebPageOptions};
use crate::map::frame::MapFrame;
use crate::map::overlay::ways::REALM_COLOURS;
use crate::map::overlay::{Group, LabelItem, LabelSubject, Typeface};
use crate::map::paint::MapPage;
use crate::map::{Bounds, Colouring, Inks, Legend, LegendKey, MapOptions, Names, Style, rgb};
use encoding::{COARSE, FINE, css, jpeg_url, line};
use region::{Region, SYMBOL_UNIT};

const PAGE: &str = include_str!("../../../../assets/globe.html");
const SCRIPTS: [&str; 4] = [
    include_str!("../../../../assets/globe/view.js"),
    include_str!("../../../../assets/globe/ground.js"),
    include_str!("../../../../assets/globe/overlay.js"),
    include_str!("../../../../assets/globe/controls.js"),
];
const DEFAULT_WIDTH: u32 = 6144;
const DATA_WIDTH: u32 = 2048;
const DATA_LAYERS: [Layer; 5] =
    [Layer::Elevation, Layer::Temperature, Layer::Rainfall, Layer::Climate, Layer::Population];

pub(super) fn write(job: &ExportJob, options: &WebPageOptions) -> Result<Finished> {
    let WebPageOptions { colouring, overlays, .. } = options;
    let width = options.texture_width.unwrap_or(DEFAULT_WIDTH);
    let region = options
        .region
        .map(|framing| Region::of(job, &framing, options.hex_km, width))
        .transpose()?;
    let region = region.as_ref();
    let gazetteer = Gazetteer::of(job.world);
    job.progress.begin("Painting the globe", 0.0..0.5)?;
    let mut layers = vec![layer(job, options, colouring.layer, width)?];
    for other in DATA_LAYERS.into_iter().filter(|&other| other != colouring.layer) {
        job.progress.begin("Painting its layers", 0.5..0.7)?;
        layers.push(layer(job, options, other, width.min(DATA_WIDTH))?);
    }
    job.progress.begin("Painting its region", 0.7..1.0)?;
    let has_all_names = overlays.names == Names::All;
    let detail = region.map(|region| region.json(job, *colouring, has_all_names)).transpose()?;
    let mut items = [
        LabelItem::of_markers(job.markers, None, Marker::LONGEST_NAME),
        LabelItem::of_places(&gazetteer.places),
        region.map(|region| region.items(&gazetteer)).unwrap_or_default(),
    ]
    .concat();
    let mut listed = HashSet::new();
    items.retain(|item| {
        (item.is_own || has_all_names || item.group == Group::Hexes)
            && (item.id.is_empty() || listed.insert(item.id.clone()))
    });
    let icons: BTreeSet<_> = items.iter().filter_map(|item| item.role.icon).collect();
    let icons: Map<String, Value> = icons
        .into_iter()
        .map(|icon| {
            (format!("{icon:?}"), json!({ "radius": icon.radius(), "rings": icon.rings() }))
        })
        .collect();
    let border = |border: &RealmBorder| {
        let is_near = region.is_some_and(|region| border.points.iter().any(|&at| region.holds(at)));
        let line =
            if is_near { line(&border.points, 1, FINE) } else { line(&border.points, 4, COARSE) };
        json!({ "colours": border.colours.map(|of| of.map(|of| css(rgb(REALM_COLOURS[of])))), "line": line })
    };
    let inks =
        if colouring.style == Style::Natural { &Inks::GLOBE } else { colouring.style.inks() };
    let is_chosen = overlays.labels || overlays.towns || overlays.roads || overlays.realms;
    let is_for_play = region.is_some() && !is_chosen;
    let title = overlays.title.clone().unwrap_or_else(|| format!("Seed {}", job.world.recipe.seed));
    let distance = overlays.units.of(Quantity::DistanceKm);
    // The page shows it as a flat map until its script has run.
    let flat = layers[0]["picture"].take();
    let world = json!({
        "shown": { "Geography": overlays.labels || !is_chosen, "Towns": overlays.towns || is_for_play, "Roads": overlays.roads || is_for_play, "Realms": overlays.realms, "Hexes": true },
        "inks": { "road": css(inks.road), "border": css(inks.border) },
        "radius": [distance.shown(job.world.recipe.radius_km), distance.symbol],
        "layers": layers,
        "region": detail,
        "icons": icons,
        "places": items.par_iter().map(|item| place(options, &gazetteer, job.markers, item, inks, region)).collect::<Vec<_>>(),
        "roads": roads(&gazetteer, region, inks),
        "borders": gazetteer.borders().iter().map(border).collect::<Vec<_>>(),
    });
    let filling = |name: &str| match name {
        "title" => quick_xml::escape::escape(&title).into_owned(),
        "book" => BASE64_STANDARD.encode(Typeface::Book.file()),
        "italic" => BASE64_STANDARD.encode(Typeface::Italic.file()),
        "flat" => flat.as_str().unwrap_or_default().to_owned(),
        "script" => SCRIPTS.concat(),
        // Nothing in the data can then close its script element.
        _ => world.to_string().replace('<', "\\u003c"),
    };
    // In one pass, so that what is filled in is never searched.
    let filled = |part: &str| {
        part.split_once("}}").map_or(part.to_owned(), |(name, rest)| filling(name) + rest)
    };
    let page: String = PAGE.split("{{").map(filled).collect();
    DraftFile::create(job.path)?.fill(|out| out.write_all(page.as_bytes()))
}

fn roads(gazetteer: &Gazetteer, region: Option<&Region>, inks: &'static Inks) -> Vec<Value> {
    let part = |road: &Road, line: Vec<f64>| json!({ "reach": reach_radians(road.rank), "isLane": road.is_sea_lane, "line": line });
    let is_inside = |at: &DVec3| region.is_some_and(|region| region.holds(*at));
    let coarse = gazetteer.roads().flat_map(|road| {
        road.points
            .split(is_inside)
            .filter(|run| run.len() > 1)
            .map(move |run| part(road, line(run, 2, COARSE)))
    });
    let fine = region.into_iter().flat_map(|region| region.roads(gazetteer, inks));
    coarse.chain(fine.map(|(road, run)| part(road, line(&run, 1, FINE)))).collect()
}

fn layer(job: &ExportJob, options: &WebPageOptions, layer: Layer, width: u32) -> Result<Value> {
    let colouring = Colouring {
        layer,
        month: options.colouring.month.filter(|_| layer.is_seasonal()),
        style: if layer == Layer::Relief { options.colouring.style } else { Style::Natural },
        has_rivers: false,
        min_discharge_m3s: None,
        ..options.colouring
    };
    let map = MapOptions { colouring, ..MapOptions::default() };
    let size = UVec2::new(width, width / 2);
    // It is seen a part at a time, so its symbols are small.
    let page = MapPage {
        unit: SYMBOL_UNIT,
        ..MapPage::plain(MapFrame::equirectangular(Bounds::WORLD, size))
    };
    let picture = Picture::new(job, &map, page, false)?;
    let legend = Legend::of(layer, colouring.month, options.overlays.units).map(|legend| {
        let swatches: Vec<(String, String)> = match legend.key {
            LegendKey::Bar(ramp, ticks) => ticks
                .into_iter()
                .map(|tick| (css(ramp.colour_at(tick.position)), tick.label))
                .collect(),
            LegendKey::Swatches(all) => {
                all.into_iter().map(|(colour, name)| (css(colour), name)).collect()
            }
        };
        json!({ "title": legend.title, "swatches": swatches })
    });
    Ok(json!({ "name": layer.title(), "legend": legend, "picture": jpeg_url(job, &picture)? }))
}

fn place(
    options: &WebPageOptions,
    gazetteer: &Gazetteer,
    markers: &[Marker],
    item: &LabelItem,
    inks: &Inks,
    region: Option<&Region>,
) -> Value {
    // Each part of what is said is some words, and perhaps the place that they link to.
    let (name, about): (&str, Vec<Value>) = match (&item.subject, &item.place) {
        (LabelSubject::Marker(index), _) => {
            (&markers[*index].name, vec![json!([markers[*index].note])])
        }
        (_, Some(place)) => {
            let page = gazetteer.page(place);
            let told = page.text.0.iter().map(|span| json!([&*span.text, span.id.as_deref()]));
            let summary = json!([gazetteer.about(place, options.overlays.units) + "\n"]);
            (
                &place.name,
                [summary]
                    .into_iter()
                    .chain(told)
                    .chain([json!([format!("\n{}", place.note)])])
                    .collect(),
            )
        }
        (_, None) => (&item.words, Vec::new()),
    };
    let is_in_region = region.is_some_and(|region| region.holds(item.at()));
    // A name runs from the first of these through the second to the third.
    let spine = match item.shape() {
        PlaceShape::Point => vec![
            item.place
                .as_ref()
                .filter(|_| is_in_region)
                .map_or(item.at(), |place| place.position()),
        ],
        PlaceShape::Area(region) => [1, 6, 11].map(|index| region.spine[index]).into(),
        PlaceShape::River(course) => {
            [5, 6, 7].map(|tenths| course.points[course.points.len() * tenths / 10]).into()
        }
    };
    let role = &item.role;
    let (letters, halo, _) = inks.of(item.role.hue);
    json!({
        "id": &*item.id, "name": name, "about": about, "group": format!("{:?}", item.group), "at": line(&spine, 1, if is_in_region { FINE } else { COARSE }),
        "kind": item.place.as_ref().map_or(if item.group == Group::Hexes { "hex" } else { "marker" }.to_owned(), |place| place.kind.word()),
        "from": item.least_scale.round(), "arc": (item.radians * 1e3).round() / 1e3, "icon": role.icon.map(|icon| format!("{icon:?}")),
        "look": [role.size, role.typeface == Typeface::Italic, role.is_capitals, role.tracking, css(letters), css(halo)],
    })
}
