//! Which product an [`Export`] asks for. An option that the product lacks is refused, not ignored.

use std::path::Path;

use terrella_maps::formats::export::{
    CubemapOptions, DataGridOptions, FileFormat, GlobeOptions, HeightmapOptions, HexKeyOptions,
    NotesOptions, Product, SceneOptions, VectorOptions, WebPageOptions,
};
use terrella_maps::map::frame::Framing;
use terrella_maps::map::overlay::tabletop::Tabletop;
use terrella_maps::map::{Colouring, MapOptions, MapOverlays, Order, PageOptions};
use terrella_maps::{Arrangement, Feature, Names, Printing, Style};
use terrella_places::gazetteer::Gazetteer;
use terrella_places::town::TownPlan;
use terrella_places::world_state::chronicle::YEARS;
use terrella_places::{Layer, Marker, WorldState};
use terrella_planet::base::parse::shortened;
use terrella_planet::{Error, LatLon, Projection, Result};

use super::Export;

impl Export {
    /// Finds what is wrong with a request that needs no world to find, so that it can be refused
    /// before one is made.
    pub fn validate(&self, path: impl AsRef<Path>) -> Result<()> {
        self.order(path.as_ref()).map(drop)
    }

    /// With the options of the world's page, if it asks for one.
    pub(crate) fn order_in(
        &self,
        world: &WorldState,
        markers: &[Marker],
        path: &Path,
    ) -> Result<Order<Product>> {
        let order = self.order(path)?;
        if let Some(at) = self.centre.filter(|_| self.plan) {
            let gazetteer =
                Gazetteer::of(&world.in_year(self.year).disclosing(markers, order.with_secrets));
            let plan = gazetteer.town_plan(&gazetteer.planned_at(at)?);
            return self.around_town(Some(&plan), FileFormat::of(path)?).order(path);
        }
        let Some(name) = &self.page else { return Ok(order) };
        let Order { product, detail, year, .. } = Order::of_page(&world.amendments, name)?;
        let product = match order.product {
            Product::HexKey(_) => Product::HexKey(HexKeyOptions {
                page: product.page,
                min_discharge_m3s: product.colouring.min_discharge_m3s,
                units: product.overlays.units,
            }),
            _ => Product::Map(product),
        };
        Ok(Order { product, detail, year, ..order })
    }

    /// What a page saves.
    pub(crate) fn map_order(
        &self,
        world: &WorldState,
        markers: &[Marker],
    ) -> Result<Order<MapOptions>> {
        match self.order_in(world, markers, "map.png".as_ref())? {
            Order { product: Product::Map(product), detail, year, with_secrets } => {
                Ok(Order { product, detail, year, with_secrets })
            }
            _ => Err(Error::Invalid("heightmaps and cubemaps are written only to files".into())),
        }
    }

    pub(crate) fn order(&self, path: &Path) -> Result<Order<Product>> {
        let format = FileFormat::of(path)?;
        if self.plan {
            Error::refuse_if(
                self.centre.is_none() || self.bounds.is_some(),
                "--plan needs --at TOWN, and takes no --bounds",
            )?;
            return self.around_town(None, format).order(path);
        }
        let Self { with_secrets, for_players, .. } = *self;
        let is_bare =
            *self == Self { page: self.page.clone(), with_secrets, for_players, ..Self::default() };
        Error::refuse_if(
            self.page.is_some() && !is_bare,
            "a --page has its own options; change them in the window, or save it again",
        )?;
        Error::unless_within("month", self.month, 1..=12)?;
        let map = self.map();
        let product = self.product(format, map.clone());
        self.refuse_unused(&product)?;
        if self.page.is_some() {
            Error::refuse_if(
                !matches!(product, Product::Map(_) | Product::HexKey(_)),
                "a --page is a map: .png, .jpg, .svg or .pdf",
            )?;
        } else {
            product.validate(format)?;
        }
        map.validate()?;
        let with_secrets = self.with_secrets && !self.for_players;
        Error::unless_within("year", self.year, YEARS)?;
        Ok(Order { product, detail: self.detail, year: self.year, with_secrets })
    }

    /// What `plan` stands for in a format. Until the town is known, any width will do.
    fn around_town(&self, plan: Option<&TownPlan>, format: FileFormat) -> Self {
        let mut options = Self { plan: false, ..self.clone() };
        if format == FileFormat::GeoJson {
            options.features.push(Feature::Plan);
            return options;
        }
        options.centre = plan.map(|plan| LatLon::of(plan.frame.centre)).or(self.centre);
        options.square_km = self.square_km.or(Some(plan.map_or(1.0, TownPlan::page_km)));
        let over = &mut options.overlays;
        over.towns = !matches!(format, FileFormat::Glb | FileFormat::Gltf);
        if matches!(format, FileFormat::Png | FileFormat::Jpeg | FileFormat::Svg | FileFormat::Pdf)
            && !self.heights
        {
            (over.roads, over.labels, over.markers) = (true, true, true);
            // On a tabletop, furniture would cover cells.
            if over.grid.is_none() {
                (over.key, over.scale_bar, over.compass, over.frame) = (true, true, true, true);
                over.title = over
                    .title
                    .take()
                    .or(plan.map(|plan| shortened(&plan.name, Marker::LONGEST_NAME)));
            }
        }
        options
    }

    fn product(&self, format: FileFormat, map: MapOptions) -> Product {
        let MapOptions { page, colouring, .. } = map;
        let Colouring { layer, month, min_discharge_m3s, .. } = colouring;
        let framing = page.framing;
        match format {
            _ if self.heights || matches!(format, FileFormat::Raw | FileFormat::Exr) => {
                Product::Heightmap(HeightmapOptions {
                    framing,
                    has_level_water: layer == Layer::Surface,
                    tiles: self.tiles,
                    has_masks: self.masks,
                    has_towns: self.overlays.towns || self.overlays.roads,
                    month,
                })
            }
            _ if self.cubemap => {
                Product::Cubemap(CubemapOptions { colouring, side_px: self.width })
            }
            FileFormat::Zip => Product::Notes(NotesOptions { framing, units: self.overlays.units }),
            FileFormat::Html => Product::WebPage(WebPageOptions {
                colouring,
                texture_width: self.width,
                region: (self.bounds.is_some() || self.square_km.is_some()).then_some(framing),
                hex_km: page.hex_km,
                overlays: map.overlays,
            }),
            FileFormat::Csv | FileFormat::Markdown => Product::HexKey(HexKeyOptions {
                page,
                min_discharge_m3s,
                units: self.overlays.units,
            }),
            FileFormat::Npy | FileFormat::GeoTiff => {
                Product::DataGrid(DataGridOptions { framing, layer, month })
            }
            FileFormat::GeoJson => Product::Vectors(VectorOptions {
                features: match layer {
                    _ if !self.features.is_empty() => self.features.clone(),
                    Layer::Rivers => vec![Feature::Rivers],
                    Layer::Water => vec![Feature::Lakes, Feature::Coasts],
                    _ => Vec::new(),
                },
                bounds: self.bounds,
                town_at: self.centre,
                min_discharge_m3s,
            }),
            FileFormat::Glb | FileFormat::Gltf if self.square_km.is_some() => {
                Product::Scene(SceneOptions { framing, colouring })
            }
            FileFormat::Glb | FileFormat::Gltf => Product::Globe(GlobeOptions {
                colouring,
                texture_width: self.width,
                exaggeration: self.exaggeration,
            }),
            _ => Product::Map(map),
        }
    }

    fn map(&self) -> MapOptions {
        let Self { centre, bounds, square_km, width, height, ref overlays, .. } = *self;
        let projection = self.projection.or(square_km.map(|_| Projection::Azimuthal));
        let projection = projection.unwrap_or_default();
        MapOptions {
            page: PageOptions {
                framing: Framing { projection, centre, bounds, square_km, width, height },
                paper: self.paper,
                dpi: self.dpi,
                printing: self.printing,
                tabletop: overlays.grid.map(|lattice| Tabletop::new(lattice, overlays.cell_px)),
                hex_km: overlays.hex_km,
            },
            colouring: Colouring {
                layer: self.layer,
                month: self.month.map(|month| usize::from(month) - 1),
                style: self.style,
                is_unshaded: self.unshaded,
                has_rivers: overlays.rivers,
                min_discharge_m3s: overlays.min_discharge,
                line_weight: overlays.line_weight,
            },
            overlays: MapOverlays {
                graticule: overlays.graticule,
                unnumbered: overlays.unnumbered,
                labels: overlays.labels,
                towns: overlays.towns,
                roads: overlays.roads,
                realms: overlays.realms || overlays.arms,
                arms: overlays.arms,
                markers: overlays.markers,
                legend: overlays.legend,
                scale_bar: overlays.scale_bar,
                frame: overlays.frame,
                compass: overlays.compass,
                key: overlays.key,
                units: overlays.units,
                title: overlays.title.clone(),
                names: overlays.names,
                name_density: overlays.name_density,
                font: overlays.font.clone(),
                arrangement: overlays.arrangement.clone(),
                is_bare: false,
            },
        }
    }

    /// Each group of options, and the products that have it.
    fn refuse_unused(&self, product: &Product) -> Result<()> {
        use Product::*;
        let is_map = matches!(product, Map(_) | HexKey(_));
        let is_whole_planet = matches!(product, Cubemap(_) | Globe(_) | WebPage(_));
        let is_projected = self.projection.is_some_and(|of| of != Projection::Equirectangular);
        let is_placed = self.centre.is_some() || self.square_km.is_some() || is_projected;
        if !is_map {
            self.refuse_map_options(product)?;
        }
        Error::refuse_if(
            self.overlays.cell_px.is_some() && self.overlays.grid.is_none(),
            "--cell-px needs --grid hex or --grid square",
        )?;
        Error::refuse_if(
            self.overlays.rivers && !is_map && !is_whole_planet,
            "--rivers draws only on pictures; did you mean --layer rivers?",
        )?;
        if matches!(product, Heightmap(_)) {
            Error::refuse_if(
                !matches!(self.layer, Layer::Relief | Layer::Elevation | Layer::Surface),
                "a heightmap holds the layer elevation or surface",
            )?;
            Error::refuse_if(self.cubemap, "a cubemap is coloured .png or .jpg")?;
        } else {
            Error::refuse_if(self.masks, "--masks go with a heightmap: add --heights")?;
            Error::refuse_if(self.tiles.is_some(), "--tiles needs --heights and --square-km")?;
        }
        let has_region = matches!(product, WebPage(WebPageOptions { region: Some(_), .. }))
            && self.projection.is_none();
        Error::refuse_if(
            is_whole_planet
                && ((is_placed || self.bounds.is_some()) && !has_region || self.height.is_some()),
            "a globe or a cubemap is the whole planet: it takes no bounds, centre, projection or \
             height",
        )?;
        Error::refuse_if(
            self.exaggeration.is_some() && !matches!(product, Globe(_)),
            "--exaggeration is for .glb and .gltf",
        )?;
        if matches!(product, Vectors(_)) {
            let refusal = "GeoJSON is in longitude and latitude; choose its area with --bounds";
            let is_of_town =
                self.features.contains(&Feature::Plan) && self.square_km.is_none() && !is_projected;
            Error::refuse_if(is_placed && !is_of_town, refusal)
        } else {
            Error::refuse_if(!self.features.is_empty(), "--features are written as .geojson")
        }
    }

    /// A web page takes a style, and the overlays that have names.
    fn refuse_map_options(&self, product: &Product) -> Result<()> {
        let (over, is_web_page) = (&self.overlays, matches!(product, Product::WebPage(_)));
        let is_heightmap = matches!(product, Product::Heightmap(_));
        let has_grid =
            over.graticule || over.hex_km.is_some() && !is_web_page || over.grid.is_some();
        let has_furniture = over.legend
            || over.scale_bar
            || over.frame
            || over.compass
            || over.key
            || over.arms
            || over.name_density.is_some()
            || over.font.is_some()
            || over.arrangement != Arrangement::default();
        let has_places = over.markers
            || over.labels
            || (over.towns || over.roads) && !is_heightmap
            || over.realms
            || over.names == Names::Own;
        Error::refuse_if(
            has_grid || has_furniture || (has_places || over.title.is_some()) && !is_web_page,
            "overlays are drawn only on .png and .jpg maps, and on .svg and .pdf",
        )?;
        Error::refuse_if(
            self.style != Style::Natural && !is_web_page,
            "a --style is for maps: .png, .jpg, .svg, .pdf or .html",
        )?;
        Error::refuse_if(
            self.paper.is_some() || self.dpi.is_some() || self.printing != Printing::default(),
            "--paper and --dpi are for maps: .png, .jpg, .svg or .pdf",
        )
    }
}
