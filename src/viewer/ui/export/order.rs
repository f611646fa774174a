//! The request that the export page's choices make.

use terrella_maps::formats::export::{
    CubemapOptions, DataGridOptions, GlobeOptions, HeightmapOptions, HexKeyOptions, NotesOptions,
    Product, SceneOptions, VectorOptions, WIDEST_SCENE_KM, WebPageOptions,
};
use terrella_maps::map::frame::Framing;
use terrella_maps::map::overlay::tabletop::Tabletop;
use terrella_maps::map::{Colouring, MapOptions, MapOverlays, Order, PageOptions};
use terrella_maps::{Feature, Style};
use terrella_places::Layer;
use terrella_planet::{Detail, LatLon, Projection, Units};

use super::area::AreaShape;
use super::form::{FEATURES, Form, Level, PLACE_FEATURES};
use super::product_kind::ProductKind;
use crate::globe::display::Display;

impl Form {
    /// What the flat map shows.
    pub fn flat(&self, display: &Display, projection: Projection) -> Order<MapOptions> {
        let framing = Framing { projection, ..Framing::default() };
        let colouring = Colouring { is_unshaded: false, line_weight: None, ..self.styled(display) };
        let overlays = MapOverlays { markers: true, ..overlays_as_displayed(display) };
        let product = MapOptions { overlays, ..MapOptions::plain(framing, colouring) };
        Order { product, detail: None, year: display.year, with_secrets: !display.for_players }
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

fn overlays_as_displayed(display: &Display) -> MapOverlays {
    let Display { graticule, labels, towns, roads, realms, .. } = *display;
    MapOverlays { graticule, labels, towns, roads, realms, ..MapOverlays::default() }
}

#[cfg(test)]
mod tests {
    use terrella_maps::formats::export::FileFormat;
    use terrella_planet::Choice;

    use super::super::area::ExportArea;
    use super::ProductKind::*;
    use super::*;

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
