//! The choices on the export page, which are kept between runs, and the request that they make.

use serde::{Deserialize, Serialize};
use terrella_maps::formats::export::{
    CubemapOptions, DataGridOptions, GlobeOptions, HeightmapOptions, HexKeyOptions, NotesOptions,
    Product, SceneOptions, VectorOptions, WIDEST_SCENE_KM, WebPageOptions,
};
use terrella_maps::map::frame::Framing;
use terrella_maps::map::overlay::tabletop::Tabletop;
use terrella_maps::map::{Colouring, MapOptions, MapOverlays, Order, PageOptions};
use terrella_maps::{Arrangement, Feature, Lattice, MapFont, Names, Paper, Printing, Style};
use terrella_places::Layer;
use terrella_places::town::TownPlan;
use terrella_planet::base::units::Quantity;
use terrella_planet::{Detail, LatLon, Projection, Units};

use super::area::{AreaShape, ExportArea};
use crate::globe::display::Display;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProductKind {
    Map,
    Heightmap,
    Data,
    Vectors,
    Globe,
    Cubemap,
    Web,
    Key,
    Scene,
    Notes,
}

impl ProductKind {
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
            Self::Notes => &[("zip", "Zip", "For Obsidian")],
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
            Self::Globe | Self::Scene => &[("glb", "GLB", "One file"), ("gltf", "glTF", "As text")],
        }
    }

    /// The first is the usual one.
    pub fn shapes(self) -> &'static [AreaShape] {
        match self {
            Self::Map | Self::Data | Self::Key | Self::Notes | Self::Web => {
                &[AreaShape::World, AreaShape::Region, AreaShape::Square]
            }
            Self::Heightmap => &[AreaShape::Square, AreaShape::Region, AreaShape::World],
            Self::Scene => &[AreaShape::Square],
            Self::Vectors => &[AreaShape::World, AreaShape::Region],
            Self::Globe | Self::Cubemap => &[AreaShape::World],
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
    pub product: ProductKind,
    /// An index into the product's formats.
    pub format: usize,
    pub area: ExportArea,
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
    pub has_arms: bool,
    pub line_weight: f64,
    /// The name of a size; empty for a picture of so many pixels.
    pub paper: String,
    pub dpi: u32,
    pub grid: Option<Lattice>,
    pub cell_px: u32,
    pub has_numbers: bool,
    /// Whether vectors have the user's own places.
    pub has_own_places: bool,
    /// Whether they have the plans of towns, and whether a heightmap has their ground and masks.
    pub has_plans: bool,
    pub has_towns: bool,
    pub printing: Printing,
    pub names: Names,
    pub name_density: f64,
    #[serde(skip)]
    pub font: Option<MapFont>,
    #[serde(skip)]
    pub arrangement: Arrangement,
}

const UNREAL_WIDTHS: [u32; 5] = [505, 1009, 2017, 4033, 8129];
const DEFAULT_HEX_KM: f64 = 50.0;
const DEFAULT_HEX_MI: f64 = 30.0;

impl Form {
    /// Their size, if there are any on the planet's own grid.
    pub fn hexes(&self, units: Units) -> Option<f64> {
        self.has_hexes.then_some(self.hex_km(units))
    }

    pub fn paper(&self) -> Option<Paper> {
        self.paper.parse().ok().filter(|_| {
            self.grid.is_none() && matches!(self.product, ProductKind::Map | ProductKind::Key)
        })
    }

    /// Whether the page or the grid sets the number of pixels.
    pub fn is_sized_for_it(&self) -> bool {
        let is_by_cells = self.grid.is_some()
            && self.has_hexes
            && matches!(self.product, ProductKind::Map | ProductKind::Key);
        self.paper().is_some() || is_by_cells
    }

    /// Makes the map a town's page.
    pub fn frame_town(&mut self, plan: &TownPlan) {
        (self.product, self.title, self.arrangement) =
            (ProductKind::Map, plan.name.to_string(), Arrangement::default());
        self.area = ExportArea {
            shape: AreaShape::Square,
            centre: Some(LatLon::of(plan.frame.centre)),
            square_km: plan.page_km(),
            ..self.area
        };
        (self.has_key, self.has_scale_bar, self.has_compass, self.has_frame) =
            (true, true, true, true);
        (self.has_hexes, self.names) = (false, Names::All);
    }

    /// What the flat map shows.
    pub fn flat(&self, display: &Display, projection: Projection) -> Order<MapOptions> {
        let framing = Framing { projection, ..Framing::default() };
        let colouring = Colouring { is_unshaded: false, line_weight: None, ..self.styled(display) };
        let overlays = MapOverlays { markers: true, ..overlays_as_displayed(display) };
        let product = MapOptions { overlays, ..MapOptions::plain(framing, colouring) };
        Order { product, detail: None, year: display.year, with_secrets: !display.for_players }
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
            product: ProductKind::Map,
            format: 0,
            area: ExportArea::default(),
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
            has_arms: false,
            line_weight: 1.0,
            paper: String::new(),
            dpi: 300,
            grid: None,
            cell_px: 70,
            has_numbers: true,
            has_own_places: false,
            has_plans: false,
            has_towns: false,
            printing: Printing::default(),
            names: Names::All,
            name_density: 1.0,
            font: None,
            arrangement: Arrangement::default(),
        }
    }
}

fn overlays_as_displayed(display: &Display) -> MapOverlays {
    let Display { graticule, labels, towns, roads, realms, .. } = *display;
    MapOverlays { graticule, labels, towns, roads, realms, ..MapOverlays::default() }
}

impl Form {
    pub fn shape(&self) -> AreaShape {
        let shapes = self.product.shapes();
        if shapes.contains(&self.area.shape) { self.area.shape } else { shapes[0] }
    }

    pub fn extension(&self) -> &'static str {
        let formats = self.product.formats();
        match (self.product, self.shape()) {
            // A GeoTIFF is in degrees, which a square is not.
            (ProductKind::Data, AreaShape::Square) => "npy",
            _ => formats.get(self.format).unwrap_or(&formats[0]).0,
        }
    }

    /// In RAW, one of Unreal's widths gives way to the nearest that Unity has.
    pub fn heightmap_width(&self) -> u32 {
        let powers = (5..=12).map(|power| (1 << power) + 1);
        let nearest = powers.min_by_key(|side: &u32| side.abs_diff(self.heightmap_width));
        nearest
            .filter(|_| self.extension() == "raw" && UNREAL_WIDTHS.contains(&self.heightmap_width))
            .unwrap_or(self.heightmap_width)
    }

    pub fn takes_projection(&self) -> bool {
        let is_free = matches!(self.product, ProductKind::Map | ProductKind::Key)
            || self.extension() == "npy";
        is_free && self.shape() != AreaShape::Square
    }

    pub fn projection(&self) -> Option<Projection> {
        let chosen = if self.shape() == AreaShape::World {
            self.world_projection
        } else {
            self.region_projection
        };
        self.takes_projection().then_some(chosen)
    }

    pub fn takes_height(&self) -> bool {
        matches!(self.product, ProductKind::Map | ProductKind::Data | ProductKind::Heightmap)
            && self.shape() != AreaShape::Square
            && !self.is_sized_for_it()
    }

    pub fn order(&self, display: &Display, units: Units) -> Order<Product> {
        let framing = self.framing();
        let colouring = self.colouring(display);
        let Colouring { layer, month, min_discharge_m3s, .. } = colouring;
        let product = match self.product {
            ProductKind::Map => Product::Map(self.map(display, units)),
            ProductKind::Key => {
                let page = self.map(display, units).page;
                Product::HexKey(HexKeyOptions { page, min_discharge_m3s, units })
            }
            ProductKind::Web => Product::WebPage(WebPageOptions {
                colouring: self.styled(display),
                texture_width: None,
                region: (self.shape() != AreaShape::World).then_some(framing),
                hex_km: self.hexes(units).filter(|_| self.shape() != AreaShape::World),
                overlays: MapOverlays {
                    title: self.title(),
                    units,
                    names: self.names,
                    ..overlays_as_displayed(display)
                },
            }),
            ProductKind::Heightmap => Product::Heightmap(HeightmapOptions {
                framing: Framing { width: Some(self.heightmap_width()), ..framing },
                has_level_water: self.has_level_water,
                tiles: Some(self.tiles)
                    .filter(|&tiles| tiles > 1 && self.shape() == AreaShape::Square),
                has_masks: self.has_masks,
                has_towns: self.has_towns && self.shape() == AreaShape::Square,
                month: None,
            }),
            ProductKind::Data => {
                let layer = if layer == Layer::Relief { Layer::Elevation } else { layer };
                Product::DataGrid(DataGridOptions { framing, layer, month })
            }
            ProductKind::Vectors => {
                let natural = FEATURES.into_iter().zip(self.features);
                let kinds = natural.chain(PLACE_FEATURES.into_iter().zip(self.place_features));
                let features = kinds
                    .chain([
                        (Feature::Own, self.has_own_places),
                        (Feature::Plan, self.has_plans && self.shape() == AreaShape::Region),
                    ])
                    .filter_map(|(kind, is_in)| is_in.then_some(kind))
                    .collect();
                Product::Vectors(VectorOptions {
                    features,
                    bounds: framing.bounds,
                    town_at: None,
                    min_discharge_m3s,
                })
            }
            ProductKind::Globe => Product::Globe(GlobeOptions {
                colouring,
                texture_width: Some(self.width),
                exaggeration: Some(self.exaggeration),
            }),
            ProductKind::Scene => Product::Scene(SceneOptions { framing, colouring }),
            ProductKind::Notes => Product::Notes(NotesOptions { framing, units }),
            ProductKind::Cubemap => {
                Product::Cubemap(CubemapOptions { colouring, side_px: Some(self.width) })
            }
        };
        Order {
            product,
            detail: self.detail(),
            year: display.year,
            with_secrets: self.with_secrets && !display.for_players,
        }
    }

    /// The map that stands for what will be exported.
    pub fn preview(&self, display: &Display, units: Units) -> Order<MapOptions> {
        let Order { product, with_secrets, .. } = self.order(display, units);
        let colouring = match product {
            Product::Heightmap(_) | Product::Vectors(_) => Colouring::default(),
            Product::DataGrid(DataGridOptions { layer, month, .. }) => {
                Colouring { layer, month, ..Colouring::default() }
            }
            Product::WebPage(page) => page.colouring,
            _ => self.colouring(display),
        };
        let product = match self.product {
            ProductKind::Map | ProductKind::Key => self.map(display, units),
            ProductKind::Scene => MapOptions {
                overlays: MapOverlays { towns: true, is_bare: true, ..MapOverlays::default() },
                ..MapOptions::plain(self.framing(), colouring)
            },
            _ => MapOptions::plain(self.framing(), colouring),
        };
        Order { product, detail: None, year: display.year, with_secrets }
    }

    fn map(&self, display: &Display, units: Units) -> MapOptions {
        let needs_hexes = self.product == ProductKind::Key && self.grid.is_none();
        let width = Some(self.width).filter(|_| !self.is_sized_for_it());
        MapOptions {
            page: PageOptions {
                framing: Framing { width, ..self.framing() },
                paper: self.paper(),
                dpi: self.paper().map(|_| self.dpi),
                printing: self.paper().map(|_| self.printing).unwrap_or_default(),
                tabletop: self.grid.map(|lattice| Tabletop::new(lattice, Some(self.cell_px))),
                hex_km: (self.has_hexes || needs_hexes).then_some(self.hex_km(units)),
            },
            colouring: Colouring { line_weight: Some(self.line_weight), ..self.styled(display) },
            overlays: MapOverlays {
                unnumbered: !self.has_numbers,
                markers: self.has_markers,
                legend: self.has_legend && display.layer != Layer::Relief,
                scale_bar: self.has_scale_bar,
                frame: self.has_frame,
                compass: self.has_compass,
                key: self.has_key,
                arms: self.has_arms && display.realms,
                names: self.names,
                name_density: Some(self.name_density),
                font: self.font.clone(),
                arrangement: self.arrangement.clone(),
                title: self.title(),
                units,
                ..overlays_as_displayed(display)
            },
        }
    }

    fn title(&self) -> Option<String> {
        Some(self.title.trim().to_owned()).filter(|title| !title.is_empty())
    }

    /// The layer, month and rivers that the globe shows.
    fn colouring(&self, display: &Display) -> Colouring {
        // At its least, the threshold leaves the choice to the map's scale.
        let threshold_m3s = Some(display.river_threshold_m3s.into());
        Colouring {
            layer: display.layer,
            month: display.data_month().filter(|_| display.layer.is_seasonal()),
            is_unshaded: !self.is_shaded,
            has_rivers: display.rivers,
            min_discharge_m3s: threshold_m3s.filter(|&m3s| display.rivers && m3s > 1.0),
            ..Colouring::default()
        }
    }

    fn styled(&self, display: &Display) -> Colouring {
        let style = if display.layer == Layer::Relief { self.style } else { Style::Natural };
        Colouring { style, ..self.colouring(display) }
    }

    pub fn framing(&self) -> Framing {
        let shape = self.shape();
        let is_moved = self.takes_projection() && self.world_centre != LatLon::default();
        let widest_km = if self.product == ProductKind::Scene { WIDEST_SCENE_KM } else { f64::MAX };
        let usual =
            if shape == AreaShape::Square { Projection::Azimuthal } else { Projection::default() };
        Framing {
            bounds: self.area.bounds.filter(|_| shape == AreaShape::Region),
            square_km: (shape == AreaShape::Square).then_some(self.area.square_km.min(widest_km)),
            centre: match shape {
                AreaShape::World => is_moved.then_some(self.world_centre),
                AreaShape::Region => None,
                AreaShape::Square => self.area.centre,
            },
            projection: self.projection().unwrap_or(usual),
            width: Some(self.width),
            height: self.height.filter(|_| self.takes_height()),
        }
    }

    fn detail(&self) -> Option<Detail> {
        match self.level {
            Level::Automatic => None,
            Level::World => Some(Detail::World),
            Level::Simple => Some(Detail::Simple),
            Level::Regional => Some(Detail::Regional),
            Level::Spacing => Some(Detail::SpacingM(self.spacing_m)),
        }
    }
}

#[cfg(test)]
mod tests {
    use terrella_maps::formats::export::FileFormat;
    use terrella_planet::Choice;

    use super::ProductKind::*;
    use super::*;

    #[test]
    fn raw_starts_at_a_size_that_unity_has() {
        let width =
            |format| Form { product: Heightmap, format, ..Form::default() }.heightmap_width();
        assert_eq!([0, 1].map(width), [1009, 1025]);
    }

    #[test]
    fn no_choice_on_the_page_makes_a_request_that_is_refused() {
        let bounds = Some("170,-5,-170,5".parse().unwrap());
        let centre = Some(LatLon::new(60.0, 5.0));
        for product in [Map, Heightmap, Data, Vectors, Globe, Cubemap, Web, Key, Scene, Notes] {
            for (shape, format) in Map.shapes().iter().flat_map(|&s| (0..3).map(move |f| (s, f))) {
                for &layer in Layer::ALL {
                    let form = Form {
                        product,
                        format,
                        area: ExportArea { shape, bounds, centre, square_km: 50.0 },
                        world_centre: LatLon::new(20.0, 150.0),
                        height: Some(300),
                        tiles: 2,
                        has_hexes: true,
                        has_scale_bar: true,
                        ..Form::default()
                    };
                    let display =
                        Display { layer, rivers: true, graticule: true, ..Display::default() };
                    let order = form.order(&display, Units::Imperial);
                    let format =
                        FileFormat::of(format!("a.{}", form.extension()).as_ref()).unwrap();
                    let outcome = order.product.validate(format);
                    assert!(outcome.is_ok(), "{product:?} {shape:?} {layer:?}: {outcome:?}");
                }
            }
        }
    }
}
