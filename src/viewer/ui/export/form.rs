//! The choices on the export page, which are kept between runs, and the request that they make.

use serde::{Deserialize, Serialize};

use super::area::{Area, Shape};
use crate::base::units::Quantity;
use crate::viewer::display::Display;
use crate::{
    Detail, Export, Feature, LatLon, Lattice, Layer, Overlays, Paper, Projection, Style, Units,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Product {
    Map,
    Heightmap,
    Data,
    Vectors,
    Globe,
    Cubemap,
    Web,
    Key,
}

impl Product {
    /// The extension of each format, its name, and what it is for.
    pub fn formats(self) -> &'static [(&'static str, &'static str, &'static str)] {
        match self {
            Self::Map => &[
                ("png", "PNG", "Exact"),
                ("jpg", "JPEG", "Smaller"),
                ("svg", "SVG", "In layers, to edit"),
                ("pdf", "PDF", "To print"),
            ],
            Self::Cubemap => &[("png", "PNG", "Exact"), ("jpg", "JPEG", "Smaller")],
            Self::Web => &[("html", "HTML", "One file")],
            Self::Key => &[("csv", "CSV", "For a spreadsheet"), ("md", "Markdown", "For notes")],
            Self::Heightmap => &[
                ("png", "PNG", "16 bits, for Unreal"),
                ("raw", "RAW", "16 bits, little-endian, for Unity"),
                ("exr", "EXR", "Floats, for Godot and Blender"),
            ],
            Self::Data => {
                &[("tif", "GeoTIFF", "For QGIS and GDAL"), ("npy", "NumPy", "An array of float32")]
            }
            Self::Vectors => &[("geojson", "GeoJSON", "For QGIS and web maps")],
            Self::Globe => &[("glb", "GLB", "One file"), ("gltf", "glTF", "As text")],
        }
    }

    /// The first is the usual one.
    pub fn shapes(self) -> &'static [Shape] {
        match self {
            Self::Map | Self::Data | Self::Key => &[Shape::World, Shape::Region, Shape::Square],
            Self::Heightmap => &[Shape::Square, Shape::Region, Shape::World],
            Self::Vectors => &[Shape::World, Shape::Region],
            Self::Globe | Self::Cubemap | Self::Web => &[Shape::World],
        }
    }
}

pub const FEATURES: [Feature; 4] =
    [Feature::Rivers, Feature::Lakes, Feature::Coasts, Feature::Markers];

pub const PLACE_FEATURES: [Feature; 4] =
    [Feature::Geography, Feature::Towns, Feature::Roads, Feature::Realms];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Automatic,
    World,
    Simple,
    Regional,
    Spacing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    pub product: Product,
    /// An index into the product's formats.
    pub format: usize,
    pub area: Area,
    pub world_projection: Projection,
    pub region_projection: Projection,
    /// The middle of a map of the whole world.
    pub world_centre: LatLon,
    pub width: u32,
    pub heightmap_width: u32,
    /// `None` follows from the shape.
    pub height: Option<u32>,
    pub level: Level,
    pub spacing_m: f64,
    pub is_shaded: bool,
    pub hex_km: f64,
    pub has_hexes: bool,
    pub has_markers: bool,
    pub has_legend: bool,
    pub has_scale_bar: bool,
    /// Whether a heightmap has the water's surface in place of its bed.
    pub has_level_water: bool,
    pub tiles: u32,
    pub has_masks: bool,
    /// Which of [`FEATURES`] are written.
    pub features: [bool; 4],
    pub exaggeration: f64,
    /// Which of [`PLACE_FEATURES`] are written.
    pub place_features: [bool; 4],
    pub style: Style,
    /// Like `with_secrets`, it is for one world, and is not kept between runs.
    #[serde(skip)]
    pub title: String,
    #[serde(skip)]
    pub with_secrets: bool,
    pub has_frame: bool,
    pub has_compass: bool,
    pub has_key: bool,
    pub line_weight: f64,
    /// The name of a size; empty for a picture of so many pixels.
    pub paper: String,
    pub dpi: u32,
    pub grid: Option<Lattice>,
    pub cell_px: u32,
    pub has_numbers: bool,
}

const DEFAULT_HEX_KM: f64 = 50.0;
const DEFAULT_HEX_MI: f64 = 30.0;

impl Form {
    /// Their size, if there are any on the planet's own grid.
    pub fn hexes(&self, units: Units) -> Option<f64> {
        self.has_hexes.then_some(self.hex_km(units))
    }

    pub fn paper(&self) -> Option<Paper> {
        self.paper
            .parse()
            .ok()
            .filter(|_| self.grid.is_none() && matches!(self.product, Product::Map | Product::Key))
    }

    /// Whether the page or the grid sets the number of pixels.
    pub fn is_sized_for_it(&self) -> bool {
        let is_by_cells = self.grid.is_some()
            && self.has_hexes
            && matches!(self.product, Product::Map | Product::Key);
        self.paper().is_some() || is_by_cells
    }

    /// What the flat map shows.
    pub fn flat(&self, display: &Display, projection: Projection) -> Export {
        let shown = as_displayed(display);
        let Display { labels, towns, roads, realms, for_players, .. } = *display;
        let overlays =
            Overlays { labels, towns, roads, realms, markers: true, ..shown.overlays.clone() };
        let style = if shown.layer == Layer::Relief { self.style } else { Style::Natural };
        Export {
            overlays,
            style,
            with_secrets: !for_players,
            projection: Some(projection),
            ..shown
        }
    }

    /// Until a size is chosen, it is a round one in either unit.
    pub fn hex_km(&self, units: Units) -> f64 {
        match (self.hex_km, units) {
            (DEFAULT_HEX_KM, Units::Imperial) => {
                units.of(Quantity::DistanceKm).held(DEFAULT_HEX_MI)
            }
            (km, _) => km,
        }
    }
}

impl Default for Form {
    fn default() -> Self {
        Self {
            product: Product::Map,
            format: 0,
            area: Area::default(),
            world_projection: Projection::Robinson,
            region_projection: Projection::Mercator,
            world_centre: LatLon::default(),
            width: 2048,
            heightmap_width: 1009,
            height: None,
            level: Level::Automatic,
            spacing_m: 100.0,
            is_shaded: true,
            hex_km: DEFAULT_HEX_KM,
            has_hexes: false,
            has_markers: true,
            has_legend: true,
            has_scale_bar: false,
            has_level_water: false,
            tiles: 1,
            has_masks: true,
            features: [true; 4],
            exaggeration: 10.0,
            place_features: [false; 4],
            style: Style::Natural,
            title: String::new(),
            with_secrets: false,
            has_frame: false,
            has_compass: false,
            has_key: false,
            line_weight: 1.0,
            paper: String::new(),
            dpi: 300,
            grid: None,
            cell_px: 70,
            has_numbers: true,
        }
    }
}

/// The layer, month and overlays that the globe shows.
pub fn as_displayed(display: &Display) -> Export {
    let month = display.data_month().filter(|_| display.layer.is_seasonal());
    // At its least, the threshold leaves the choice to the map's scale.
    let threshold =
        Some(display.river_threshold_m3s.into()).filter(|&m3s| display.rivers && m3s > 1.0);
    Export {
        layer: display.layer,
        month: month.map(|month| month as u8 + 1),
        overlays: Overlays {
            rivers: display.rivers,
            min_discharge: threshold,
            graticule: display.graticule,
            ..Overlays::default()
        },
        ..Export::default()
    }
}

impl Form {
    pub fn shape(&self) -> Shape {
        let shapes = self.product.shapes();
        if shapes.contains(&self.area.shape) { self.area.shape } else { shapes[0] }
    }

    pub fn extension(&self) -> &'static str {
        let formats = self.product.formats();
        match (self.product, self.shape()) {
            // A GeoTIFF is in degrees, which a square is not.
            (Product::Data, Shape::Square) => "npy",
            _ => formats.get(self.format).unwrap_or(&formats[0]).0,
        }
    }

    pub fn takes_projection(&self) -> bool {
        let is_free =
            matches!(self.product, Product::Map | Product::Key) || self.extension() == "npy";
        is_free && self.shape() != Shape::Square
    }

    pub fn projection(&self) -> Option<Projection> {
        let chosen = if self.shape() == Shape::World {
            self.world_projection
        } else {
            self.region_projection
        };
        self.takes_projection().then_some(chosen)
    }

    pub fn takes_height(&self) -> bool {
        matches!(self.product, Product::Map | Product::Data | Product::Heightmap)
            && self.shape() != Shape::Square
            && !self.is_sized_for_it()
    }

    pub fn request(&self, display: &Display, units: Units) -> Export {
        let shown = as_displayed(display);
        let place = Export {
            with_secrets: self.with_secrets,
            for_players: display.for_players,
            ..self.place()
        };
        let flat = self.flat(display, Projection::default());
        let title = Some(self.title.trim().to_owned()).filter(|title| !title.is_empty());
        let rivers_only = Overlays { graticule: false, ..shown.overlays.clone() };
        let painted = Export {
            layer: shown.layer,
            month: shown.month,
            unshaded: !self.is_shaded,
            ..place.clone()
        };
        match self.product {
            Product::Map | Product::Key => {
                let overlays = Overlays {
                    hex_km: self
                        .hexes(units)
                        .or((self.product == Product::Key && self.grid.is_none())
                            .then_some(self.hex_km(units))),
                    grid: self.grid,
                    cell_px: self.grid.map(|_| self.cell_px),
                    unnumbered: !self.has_numbers,
                    markers: self.has_markers,
                    legend: self.has_legend && shown.layer != Layer::Relief,
                    scale_bar: self.has_scale_bar,
                    frame: self.has_frame,
                    compass: self.has_compass,
                    key: self.has_key,
                    line_weight: Some(self.line_weight).filter(|&weight| weight != 1.0),
                    title,
                    units,
                    ..flat.overlays
                };
                let (paper, width) =
                    (self.paper(), painted.width.filter(|_| !self.is_sized_for_it()));
                Export {
                    overlays,
                    style: flat.style,
                    paper,
                    dpi: paper.map(|_| self.dpi),
                    width,
                    ..painted
                }
            }
            Product::Web => {
                let overlays = Overlays { title, units, graticule: false, ..flat.overlays };
                Export { overlays, style: flat.style, width: None, ..painted }
            }
            Product::Heightmap => Export {
                layer: if self.has_level_water { Layer::Surface } else { Layer::Elevation },
                width: Some(self.heightmap_width),
                heights: true,
                tiles: Some(self.tiles).filter(|&tiles| tiles > 1 && self.shape() == Shape::Square),
                masks: self.has_masks,
                ..place
            },
            Product::Data if shown.layer == Layer::Relief => {
                Export { layer: Layer::Elevation, ..place }
            }
            Product::Data => Export { layer: shown.layer, month: shown.month, ..place },
            Product::Vectors => Export {
                features: FEATURES
                    .into_iter()
                    .zip(self.features)
                    .chain(PLACE_FEATURES.into_iter().zip(self.place_features))
                    .filter_map(|(kind, is_in)| is_in.then_some(kind))
                    .collect(),
                overlays: Overlays { rivers: false, ..rivers_only },
                width: None,
                ..place
            },
            Product::Globe => {
                Export { exaggeration: Some(self.exaggeration), overlays: rivers_only, ..painted }
            }
            Product::Cubemap => Export { cubemap: true, overlays: rivers_only, ..painted },
        }
    }

    /// The part of a request that says where, and how finely.
    pub fn place(&self) -> Export {
        let (shape, area) = (self.shape(), &self.area);
        let is_moved = self.takes_projection() && self.world_centre != LatLon::default();
        Export {
            bounds: area.bounds.filter(|_| shape == Shape::Region),
            square_km: (shape == Shape::Square).then_some(area.square_km),
            centre: match shape {
                Shape::World => is_moved.then_some(self.world_centre),
                Shape::Region => None,
                Shape::Square => area.centre,
            },
            projection: self.projection(),
            width: Some(self.width),
            height: self.height.filter(|_| self.takes_height()),
            detail: match self.level {
                Level::Automatic => None,
                Level::World => Some(Detail::World),
                Level::Simple => Some(Detail::Simple),
                Level::Regional => Some(Detail::Regional),
                Level::Spacing => Some(Detail::SpacingM(self.spacing_m)),
            },
            ..Export::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::Product::*;
    use super::*;

    #[test]
    fn no_choice_on_the_page_makes_a_request_that_is_refused() {
        let (bounds, centre) =
            (Some("170,-5,-170,5".parse().unwrap()), Some(LatLon::new(60.0, 5.0)));
        for product in [Map, Heightmap, Data, Vectors, Globe, Cubemap] {
            for (shape, format) in Map.shapes().iter().flat_map(|&s| (0..3).map(move |f| (s, f))) {
                for &layer in Layer::value_variants() {
                    let form = Form {
                        product,
                        format,
                        area: Area { shape, bounds, centre, square_km: 50.0 },
                        world_centre: LatLon::new(20.0, 150.0),
                        height: Some(300),
                        tiles: 2,
                        has_hexes: true,
                        has_scale_bar: true,
                        ..Form::default()
                    };
                    let display =
                        Display { layer, rivers: true, graticule: true, ..Display::default() };
                    let request = form.request(&display, Units::Imperial);
                    let outcome = request.validate(format!("a.{}", form.extension()));
                    assert!(outcome.is_ok(), "{product:?} {shape:?} {layer:?}: {outcome:?}");
                }
            }
        }
    }
}
