//! One page that shows the world as a globe in a browser, with nothing to fetch.

use crate::map::Names;
use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glam::{DVec3, UVec2};
use image::codecs::jpeg::JpegEncoder;
use serde_json::{Map, Value, json};
use terrella_places::gazetteer::{Gazetteer, PlaceShape, RealmBorder, Road, reach_radians};
use terrella_places::{Layer, Marker};
use terrella_planet::files::draft::{DraftFile, Finished};
use terrella_planet::{Error, LatLon, Result};

use super::{ExportJob, Picture, WebPageOptions};
use crate::map::frame::MapFrame;
use crate::map::overlay::ways::REALM_COLOURS;
use crate::map::overlay::{LabelItem, LabelSubject, Typeface};
use crate::map::paint::MapPage;
use crate::map::{Bounds, Colouring, Inks, Legend, LegendKey, MapOptions, Rgb, Style, rgb};

const PAGE: &str = include_str!("../../../assets/globe.html");
const SCRIPT: &str = include_str!("../../../assets/globe.js");
const DEFAULT_WIDTH: u32 = 6144;
const DATA_WIDTH: u32 = 2048;
const DATA_LAYERS: [Layer; 5] =
    [Layer::Elevation, Layer::Temperature, Layer::Rainfall, Layer::Climate, Layer::Population];
/// The first picture is coded at the best of these qualities that keeps it within its bytes a pixel.
const QUALITIES: [u8; 4] = [84, 72, 55, 35];
const MOST_BYTES_A_PIXEL: f64 = 0.3;

pub(super) fn write(job: &ExportJob, options: &WebPageOptions) -> Result<Finished> {
    let WebPageOptions { colouring, overlays, .. } = options;
    let gazetteer = Gazetteer::of(job.world);
    let width = options.texture_width.unwrap_or(DEFAULT_WIDTH);
    job.progress.begin("Painting the globe", 0.0..0.7)?;
    let mut layers = vec![layer(job, options, colouring.layer, width)?];
    for other in DATA_LAYERS.into_iter().filter(|&other| other != colouring.layer) {
        job.progress.begin("Painting its layers", 0.7..1.0)?;
        layers.push(layer(job, options, other, width.min(DATA_WIDTH))?);
    }
    let mut items = [
        LabelItem::of_markers(job.markers, None, Marker::LONGEST_NAME),
        LabelItem::of_places(&gazetteer.places),
    ]
    .concat();
    items.retain(|item| item.is_own || overlays.names == Names::All);
    let icons: Map<String, Value> = items
        .iter()
        .filter_map(|item| item.role.icon)
        .collect::<std::collections::BTreeSet<_>>()
        .into_iter()
        .map(|icon| {
            (format!("{icon:?}"), json!({ "radius": icon.radius(), "rings": icon.rings() }))
        })
        .collect();
    let road = |road: &Road| json!({ "reach": reach_radians(road.rank), "isLane": road.is_sea_lane, "line": line(&road.points, 2) });
    let border = |border: &RealmBorder| json!({ "colours": border.colours.map(|of| of.map(|of| css(rgb(REALM_COLOURS[of])))), "line": line(&border.points, 4) });
    let inks =
        if colouring.style == Style::Natural { &Inks::GLOBE } else { colouring.style.inks() };
    let is_chosen = overlays.labels || overlays.towns || overlays.roads || overlays.realms;
    let world = json!({
        "title": overlays.title.clone().unwrap_or_else(|| format!("Seed {}", job.world.recipe.seed)),
        "shown": { "Geography": overlays.labels || !is_chosen, "Towns": overlays.towns, "Roads": overlays.roads, "Realms": overlays.realms },
        "inks": { "road": css(inks.road), "border": css(inks.border) },
        "layers": layers,
        "icons": icons,
        "places": items.iter().map(|item| place(job, options, &gazetteer, item, inks)).collect::<Vec<_>>(),
        "roads": gazetteer.roads().map(road).collect::<Vec<_>>(),
        "borders": gazetteer.borders().iter().map(border).collect::<Vec<_>>(),
    });
    let [book, italic] =
        [Typeface::Book, Typeface::Italic].map(|face| BASE64_STANDARD.encode(face.file()));
    // Nothing in the data can then close its script element. It goes in last, so that it is never searched.
    let world = world.to_string().replace('<', "\\u003c");
    let page = PAGE
        .replace("{{script}}", SCRIPT)
        .replace("{{book}}", &book)
        .replace("{{italic}}", &italic)
        .replacen("{{world}}", &world, 1);
    DraftFile::create(job.path)?.fill(|out| out.write_all(page.as_bytes()))
}

fn css([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Latitudes and longitudes in turn, of one point in every few.
fn line(points: &[DVec3], stride: usize) -> Vec<f64> {
    let kept = points
        .iter()
        .step_by(stride)
        .chain(points.last().filter(|_| !(points.len() - 1).is_multiple_of(stride)));
    kept.map(|&at| LatLon::of(at))
        .flat_map(|at| [at.lat, at.lon])
        .map(|degrees| (degrees * 100.0).round() / 100.0)
        .collect()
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
    let page =
        MapPage { unit: 1.3, ..MapPage::plain(MapFrame::equirectangular(Bounds::WORLD, size)) };
    let picture = Picture::new(job, &map, page, false)?;
    let mut pixels = Vec::new();
    for rows in crate::map::paint::raster::spans(0..size.y, crate::map::paint::raster::BAND_ROWS) {
        pixels.extend(picture.band(rows)?.iter().flat_map(|pixel| &pixel[..3]));
    }
    let mut jpeg = Vec::new();
    for quality in QUALITIES {
        jpeg.clear();
        let coded = JpegEncoder::new_with_quality(&mut jpeg, quality).encode(
            &pixels,
            size.x,
            size.y,
            image::ExtendedColorType::Rgb8,
        );
        coded.map_err(|error| Error::bad_file(job.path, error))?;
        if (jpeg.len() as f64) < MOST_BYTES_A_PIXEL * f64::from(size.element_product()) {
            break;
        }
    }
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
    Ok(
        json!({ "name": layer.title(), "legend": legend, "picture": format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(jpeg)) }),
    )
}

fn place(
    job: &ExportJob,
    options: &WebPageOptions,
    gazetteer: &Gazetteer,
    item: &LabelItem,
    inks: &Inks,
) -> Value {
    let (name, about) = match (&item.subject, &item.place) {
        (LabelSubject::Marker(index), _) => {
            (job.markers[*index].name.clone(), job.markers[*index].note.clone())
        }
        (_, place) => place
            .as_ref()
            .map(|place| {
                (
                    place.name.to_string(),
                    format!(
                        "{}\n{}\n{}",
                        gazetteer.about(place, options.overlays.units),
                        gazetteer.page(place).text,
                        place.note
                    )
                    .trim()
                    .to_owned(),
                )
            })
            .unwrap_or_default(),
    };
    // A name runs from the first of these through the second to the third.
    let spine = match item.shape() {
        PlaceShape::Point => vec![item.at()],
        PlaceShape::Area(region) => [1, 6, 11].map(|index| region.spine[index]).into(),
        PlaceShape::River(course) => {
            [5, 6, 7].map(|tenths| course.points[course.points.len() * tenths / 10]).into()
        }
    };
    let role = &item.role;
    let (letters, halo, _) = inks.of(item.role.hue);
    json!({
        "name": name, "about": about, "group": format!("{:?}", item.group), "at": line(&spine, 1),
        "kind": item.place.as_ref().map_or("marker".to_owned(), |place| place.kind.word()),
        "from": item.least_scale.round(), "arc": (item.radians * 1e3).round() / 1e3, "icon": role.icon.map(|icon| format!("{icon:?}")),
        "look": [role.size, role.typeface == Typeface::Italic, role.is_capitals, role.tracking, css(letters), css(halo)],
    })
}
