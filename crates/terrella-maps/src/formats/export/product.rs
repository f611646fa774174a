//! What an export makes. Each product has its own options, and the file's extension picks one of its
//! formats.

use terrella_places::Layer;
use terrella_planet::{Bounds, Error, LatLon, Result, Units};

use super::FileFormat;
use crate::map::frame::{Framing, MAX_SIDE};
use crate::map::{Colouring, MapOptions, MapOverlays, PageOptions};

const MAX_TILES: u32 = 32;
pub const WIDEST_SCENE_KM: f64 = 20.0;
const WIDEST_WITH_TOWNS_KM: f64 = 70.0;
const MAX_GLOBE_TEXTURE_WIDTH: u32 = 16_384;

#[derive(Clone, Debug, PartialEq)]
pub enum Product {
    Map(MapOptions),
    HexKey(HexKeyOptions),
    WebPage(WebPageOptions),
    Cubemap(CubemapOptions),
    Globe(GlobeOptions),
    Scene(SceneOptions),
    Notes(NotesOptions),
    DataGrid(DataGridOptions),
    Heightmap(HeightmapOptions),
    Vectors(VectorOptions),
}

#[derive(Clone, Debug, PartialEq)]
pub struct HexKeyOptions {
    /// That of the map which it is the key to.
    pub page: PageOptions,
    pub min_discharge_m3s: Option<f64>,
    pub units: Units,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WebPageOptions {
    pub colouring: Colouring,
    pub texture_width: Option<u32>,
    /// What it also holds in full detail. The projection and the size are its own.
    pub region: Option<Framing>,
    /// Of the hexes in that region.
    pub hex_km: Option<f64>,
    /// Its title, its units, and the places that show when it opens.
    pub overlays: MapOverlays,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CubemapOptions {
    pub colouring: Colouring,
    pub side_px: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GlobeOptions {
    pub colouring: Colouring,
    pub texture_width: Option<u32>,
    pub exaggeration: Option<f64>,
}

/// A page for each place in view.
#[derive(Clone, Debug, PartialEq)]
pub struct NotesOptions {
    pub framing: Framing,
    pub units: Units,
}

/// A square of ground with its towns, in three dimensions.
#[derive(Clone, Debug, PartialEq)]
pub struct SceneOptions {
    /// Its width is the texture's.
    pub framing: Framing,
    pub colouring: Colouring,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DataGridOptions {
    pub framing: Framing,
    pub layer: Layer,
    /// 0 is January; `None` is the whole year.
    pub month: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HeightmapOptions {
    pub framing: Framing,
    /// Whether it has the water's surface in place of its bed.
    pub has_level_water: bool,
    /// A square is split into so many along each side.
    pub tiles: Option<u32>,
    pub has_masks: bool,
    /// Whether it has the levelled ground of towns, and masks of their buildings and of roads.
    pub has_towns: bool,
    /// That of the masks' snow.
    pub month: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct VectorOptions {
    pub features: Vec<Feature>,
    pub bounds: Option<Bounds>,
    /// Whose plan is written.
    pub town_at: Option<LatLon>,
    pub min_discharge_m3s: Option<f64>,
}

/// A kind of thing that GeoJSON can hold.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::EnumMessage, strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Feature {
    /// A line for each stretch between junctions
    Rivers,
    /// Polygons, with their islands as holes
    Lakes,
    /// Lines, with the land on their left
    Coasts,
    /// Points, with their names and notes
    Markers,
    /// The sculpting, as `--strokes` reads it
    Strokes,
    /// The named seas, lands, ranges, rivers and peaks
    Geography,
    /// Points; with bounds, villages too
    Towns,
    /// Roads and sea lanes
    Roads,
    /// Polygons, with their people
    Realms,
    /// Points: the roads' bridges, fords and ferries
    Crossings,
    /// The places that you made or changed, as `--places` reads them
    Own,
    /// The streets, buildings and fields of the town that `--at` names
    Plan,
}

impl Product {
    /// Finds what needs no world to find, so that it can be refused before one is made.
    pub fn validate(&self, format: FileFormat) -> Result<()> {
        let (formats, refusal) = self.formats();
        Error::refuse_if(!formats.contains(&format), refusal)?;
        match self {
            Self::Map(map) => map.validate(),
            Self::HexKey(key) => key.validate(),
            Self::WebPage(page) => page.validate(),
            Self::Cubemap(cubemap) => cubemap.validate(),
            Self::Globe(globe) => globe.validate(),
            Self::Notes(notes) => notes.framing.validate(),
            Self::Scene(scene) => scene.validate(),
            Self::DataGrid(grid) => grid.validate(format),
            Self::Heightmap(heightmap) => heightmap.validate(),
            Self::Vectors(vectors) => vectors.validate(),
        }
    }

    pub(super) fn could_show_secrets(&self) -> bool {
        let may_be_secret = |kind: &Feature| {
            !matches!(kind, Feature::Rivers | Feature::Lakes | Feature::Coasts | Feature::Strokes)
        };
        match self {
            Self::WebPage(_) | Self::HexKey(_) | Self::Scene(_) | Self::Notes(_) => true,
            Self::Heightmap(heightmap) => heightmap.has_towns,
            Self::Vectors(vectors) => vectors.features.iter().any(may_be_secret),
            Self::Map(map) => map.overlays.markers || map.overlays.needs_gazetteer(),
            _ => false,
        }
    }

    /// With what to say of any other.
    fn formats(&self) -> (&'static [FileFormat], &'static str) {
        use FileFormat::*;
        match self {
            Self::Map(_) => (&[Png, Jpeg, Svg, Pdf], "a map is .png, .jpg, .svg or .pdf"),
            Self::HexKey(_) => (&[Csv, Markdown], "a key to hexes is .csv or .md"),
            Self::WebPage(_) => (&[Html], "a globe for a browser is .html"),
            Self::Cubemap(_) => (&[Png, Jpeg], "a cubemap is coloured .png or .jpg"),
            Self::Globe(_) => (&[Glb, Gltf], "a globe is .glb or .gltf"),
            Self::Notes(_) => (&[Zip], "linked pages are a .zip"),
            Self::Scene(_) => (&[Glb, Gltf], "a town in 3D is .glb or .gltf"),
            Self::DataGrid(_) => (&[Npy, GeoTiff], "a data grid is .npy or .tif"),
            Self::Heightmap(_) => (&[Png, Raw, Exr], "--heights writes .png, .raw or .exr"),
            Self::Vectors(_) => (&[GeoJson], "--features are written as .geojson"),
        }
    }
}

impl HexKeyOptions {
    fn validate(&self) -> Result<()> {
        self.page.validate()?;
        Error::unless_within("min-discharge", self.min_discharge_m3s, 0.0..=1e9)?;
        Error::refuse_if(
            self.page.hex_km.is_none() && self.page.tabletop.is_none(),
            "a .csv or .md is a key to hexes, and needs --hex-km or --grid",
        )
    }
}

impl WebPageOptions {
    fn validate(&self) -> Result<()> {
        self.colouring.validate().and(self.overlays.validate())?;
        self.region.iter().try_for_each(Framing::validate)?;
        Error::unless_within("hex-km", self.hex_km, 0.01..=10_000.0)?;
        Error::refuse_if(
            self.hex_km.is_some() && self.region.is_none(),
            "a web page has hexes in its region: give --bounds, or --centre and --square-km",
        )?;
        let name = "the --width of a globe for a browser";
        Error::unless_within(name, self.texture_width, 64..=MAX_GLOBE_TEXTURE_WIDTH)
    }
}

impl CubemapOptions {
    fn validate(&self) -> Result<()> {
        self.colouring.validate()?;
        Error::unless_within("width", self.side_px, 1..=MAX_SIDE)
    }
}

impl GlobeOptions {
    fn validate(&self) -> Result<()> {
        self.colouring.validate()?;
        Error::unless_within("exaggeration", self.exaggeration, 0.0..=100.0)?;
        Error::unless_within("a globe's width", self.texture_width, 2..=MAX_GLOBE_TEXTURE_WIDTH)
    }
}

impl SceneOptions {
    fn validate(&self) -> Result<()> {
        self.colouring.validate().and(self.framing.validate())?;
        Error::refuse_if(
            self.framing.square_km.is_none(),
            "a town in 3D needs --plan or --square-km",
        )?;
        Error::unless_within(
            "the --square-km of a town in 3D",
            self.framing.square_km,
            0.05..=WIDEST_SCENE_KM,
        )?;
        Error::unless_within("a texture's width", self.framing.width, 64..=MAX_GLOBE_TEXTURE_WIDTH)
    }
}

impl DataGridOptions {
    fn validate(&self, format: FileFormat) -> Result<()> {
        self.framing.validate()?;
        Error::refuse_if(
            self.layer == Layer::Relief,
            "relief is a picture (.png or .jpg); a data grid needs a --layer such as elevation",
        )?;
        let is_tilted = self.framing.centre.is_some_and(|centre| centre.lat != 0.0);
        Error::refuse_if(
            format == FileFormat::GeoTiff && (self.framing.is_projected() || is_tilted),
            "a GeoTIFF is in longitude and latitude; reproject it with gdalwarp, or export .npy",
        )
    }
}

impl HeightmapOptions {
    fn validate(&self) -> Result<()> {
        let framing = &self.framing;
        framing.validate()?;
        Error::unless_within("tiles", self.tiles, 1..=MAX_TILES)?;
        let is_narrow = framing.square_km.is_some_and(|km| km <= WIDEST_WITH_TOWNS_KM);
        Error::refuse_if(
            self.has_towns && !is_narrow,
            &format!("a heightmap with --towns is a --square-km of {WIDEST_WITH_TOWNS_KM} or less"),
        )?;
        if framing.square_km.is_none() {
            Error::refuse_if(self.tiles.is_some(), "--tiles needs --heights and --square-km")?;
            let refusal = "a heightmap is equirectangular or a --square-km";
            return Error::refuse_if(framing.is_projected(), refusal);
        }
        let is_oblong = framing.height.is_some() && framing.height != framing.width;
        Error::refuse_if(
            framing.width == Some(1) || is_oblong,
            "a square heightmap has one size, --width, of at least 2",
        )
    }
}

impl VectorOptions {
    fn validate(&self) -> Result<()> {
        self.bounds.map_or(Ok(()), Bounds::validate)?;
        Error::unless_within("min-discharge", self.min_discharge_m3s, 0.0..=1e9)?;
        Error::refuse_if(
            self.features.is_empty(),
            "GeoJSON needs --layer rivers, --layer water or --features rivers,lakes,coasts,markers",
        )
    }
}
