//! Joins the shaders into one module, after the constants that specialise it.

use clap::ValueEnum;

use super::overlays::{STREAM_SEEDS, STREAM_VERTICES};
use super::patches::PAGE_SIDE;
use super::plots::{Lattice, PLOT_CELLS};
use super::sky::{SKY_SECTORS, SKY_STRIPS};
use super::sky_maps::{FIELD_SIDE, SHADE_SIDES};
use super::things::{BINS, THINNING, bin_starts};
use crate::climate::{self, Ice};
use crate::detail::{
    CHANNEL_DEEPENING_M, CHANNEL_LEAST_DEPTH_M, RIVER_RANGE, channel_half_width_m, cover,
};
use crate::map::{
    COAST_INK, OPEN_WATER, PLAIN_LAND, PLAIN_SEA, RIVER_INK, natural, provinces, rgb,
};
use crate::viewer::display::{Display, Quality};
use crate::viewer::globe::Globe;
use crate::{Layer, Water};

macro_rules! shaders {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../shaders/", $name, ".wgsl")))),*]
    };
}

/// Each file's name and text.
#[rustfmt::skip]
pub(super) const SHADERS: &[(&str, &str)] = &shaders![
    "maths", "view", "noise", "tile", "patch", "climate", "koppen", "cover", "provinces", "natural",
    "grain", "land", "wetland", "water", "ice", "atmosphere", "shadow", "relief", "ground", "sky",
    "depth", "cloud_cover", "clouds", "tone", "layers", "overlays", "streamlines", "cumulus",
    "mirror", "current", "townscape", "shade", "scatter", "flora", "thing", "trees", "grass",
    "solids", "rock", "shore"
];

/// What the shaders are specialised for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Features {
    pub layer: Layer,
    pub quality: Quality,
    pub clouds: bool,
    /// Whether any of the natural colours show.
    pub relief: bool,
    /// Whether one pass draws the whole picture, with no texture of light between. A data layer has
    /// no light to keep, and a software adapter pays dearly for each pass.
    pub fused: bool,
    /// Whether things may stand on the ground. The lowest quality pays for that only when it is near.
    pub near: bool,
    townscape: bool,
    overlays: Overlays,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Overlays {
    rivers: bool,
    contours: bool,
    graticule: bool,
    drape: bool,
    debug: bool,
}

impl Features {
    pub fn of(globe: &Globe) -> Self {
        let mut features = Self::new(&globe.display, globe.quality());
        features.overlays.drape |=
            globe.tracing.as_ref().is_some_and(|(_, opacity)| *opacity > 0.0);
        features
    }

    pub fn new(display: &Display, quality: Quality) -> Self {
        let Display { layer, rivers, contours, graticule, debug, .. } = *display;
        let rivers = rivers || matches!(layer, Layer::Rivers | Layer::Water);
        let relief = layer == Layer::Relief || display.layer_opacity < 1.0;
        Self {
            layer,
            quality,
            clouds: layer == Layer::Relief && display.clouds > 0.0,
            relief,
            fused: quality == Quality::Low || !relief,
            near: quality > Quality::Low,
            townscape: display.has_townscape(),
            overlays: Overlays { rivers, contours, graticule, drape: display.has_drape(), debug },
        }
    }

    /// Whether a data layer or any lines are drawn.
    pub fn has_overlays(self) -> bool {
        self.layer != Layer::Relief || self.overlays != Overlays::default()
    }

    /// For pipelines that outlast a change of layer or overlay.
    pub fn without_overlays(self) -> Self {
        Self { layer: Layer::Relief, relief: true, overlays: Overlays::default(), ..self }
    }

    /// For pipelines that do not colour the ground, and so outlast more still.
    pub fn plainest(self) -> Self {
        Self { near: true, townscape: false, ..self.without_overlays() }
    }

    pub fn has_things(self) -> bool {
        self.near && self.layer == Layer::Relief
    }

    pub fn for_scattering(self) -> Option<Self> {
        self.has_things().then(|| self.without_overlays())
    }

    /// Whether the ground looks beyond its own tile, for shores and for the hills that shade it.
    pub fn has_pages(self) -> bool {
        self.relief && self.quality > Quality::Low
    }

    pub fn source(self) -> String {
        let mut source = "diagnostic(off, derivative_uniformity);\n".to_owned();
        source += depth_alias(self.quality);
        let constants = self.constants().into_iter().chain(numbers()).chain(kinds());
        let constants = constants.chain(scattering(self.quality));
        source.extend(constants.map(|(name, value)| format!("const {name} = {value};\n")));
        source.extend(SHADERS.iter().map(|(_, text)| *text));
        source
    }

    fn constants(self) -> Vec<Constant> {
        let by_quality = |values: [u32; 4]| values[self.quality as usize];
        let switches = [
            ("SHOWS_RELIEF", self.relief),
            ("FUSED", self.fused),
            ("CLOUDS", self.clouds),
            ("RIVER_LINES", self.overlays.rivers),
            ("CONTOURS", self.overlays.contours),
            ("GRATICULE", self.overlays.graticule),
            ("DRAPE", self.overlays.drape),
            ("DEBUG", self.overlays.debug),
            ("PER_PIXEL", self.quality > Quality::Low),
            ("RICH", self.quality.is_rich()),
            ("NEAR", self.near),
            ("TOWNSCAPE", self.townscape),
        ];
        let counts = [
            ("LAYER", self.layer as u32),
            ("DEPTH_SAMPLES", self.quality.samples()),
            ("GROUND_SEGMENTS", by_quality([3, 3, 5, 5])),
            ("SKY_SEGMENTS", by_quality([6, 8, 12, 12])),
            ("CLOUD_OCTAVES", by_quality([2, 6, 10, 10])),
            ("GRAIN_OCTAVES", by_quality([3, 4, 5, 6])),
            ("GRAIN_STRIDE", by_quality([3, 2, 1, 1])),
            ("SHADOW_STEPS", by_quality([0, 0, 30, 30])),
            ("PAGE_SIDE", PAGE_SIDE),
            ("FIELD_SIDE", FIELD_SIDE),
            ("SHADE_SIDE", by_quality(SHADE_SIDES)),
            ("STREAM_SEEDS", STREAM_SEEDS),
            ("STREAM_VERTICES", STREAM_VERTICES),
            ("SKY_STRIPS", SKY_STRIPS),
            ("SKY_SECTORS", SKY_SECTORS),
        ];
        let switches = switches.map(|(name, is_on)| (name.to_owned(), is_on.to_string()));
        let counts = counts.map(|(name, count)| (name.to_owned(), count.to_string()));
        let near = ("NEAR_M".to_owned(), format!("{:?}", super::target::NEAR_M));
        switches.into_iter().chain(counts).chain([near]).collect()
    }
}

/// A name, and a value in WGSL.
type Constant = (String, String);

/// The numbers and colours that Rust defines.
fn numbers() -> impl Iterator<Item = Constant> {
    let rivers = [
        ("RIVER_RANGE", RIVER_RANGE),
        ("CHANNEL_HALF_WIDTH_M", channel_half_width_m(1.0)),
        ("CHANNEL_LEAST_DEPTH_M", CHANNEL_LEAST_DEPTH_M),
        ("CHANNEL_DEEPENING_M", CHANNEL_DEEPENING_M),
    ];
    let scalars = rivers.into_iter().chain(climate::SHADER_NUMBERS.iter().copied());
    let inks = crate::base::named![PLAIN_LAND, PLAIN_SEA, OPEN_WATER, COAST_INK, RIVER_INK];
    (scalars.map(|(name, number)| (name, vec![number])))
        .chain(inks.map(|(name, hex)| (name, rgb(hex).map(|byte| f32::from(byte) / 255.0).into())))
        .chain(climate::plants::shader_constants())
        .chain(cover::shader_constants())
        .chain(provinces::shader_constants())
        .chain(natural::shader_constants())
        .chain(super::clouds::shader_constants())
        .chain(crate::viewer::townscape::shader_constants())
        .map(|(name, floats)| {
            let list =
                floats.iter().map(|float| format!("{float:?}")).collect::<Vec<_>>().join(", ");
            let value =
                if floats.len() == 1 { list } else { format!("vec{}f({list})", floats.len()) };
            (name.to_owned(), value)
        })
}

/// The lattices that things stand on, and the bins that they are drawn from.
fn scattering(quality: Quality) -> impl Iterator<Item = Constant> {
    let lattices = Lattice::ALL.into_iter().flat_map(move |lattice| {
        let name = format!("{lattice:?}").to_uppercase();
        let reach = (format!("{name}_REACH_M"), format!("{:?}", lattice.reach_m(quality)));
        [(format!("{name}_LATTICE"), (lattice as u32).to_string()), reach]
    });
    let named = BINS.iter().enumerate().filter(|(_, bin)| !bin.name.is_empty());
    let bins = named.map(|(index, bin)| (format!("{}_BIN", bin.name), index.to_string()));
    let list = |numbers: Vec<u32>| {
        format!("array({}u)", numbers.iter().map(u32::to_string).collect::<Vec<_>>().join("u, "))
    };
    let rest = [
        ("PLOT_CELLS", PLOT_CELLS.to_string()),
        ("THINNING", THINNING.to_string()),
        ("BINS", BINS.len().to_string()),
        ("BIN_STARTS", list(bin_starts(quality))),
        ("BIN_QUADS", list(BINS.iter().map(|bin| bin.quads).collect())),
    ];
    lattices.chain(bins).chain(rest.map(|(name, value)| (name.to_owned(), value)))
}

/// The numbers of the layers and of the kinds of water and ice: `WIND_LAYER`, `SALT_LAKE`, `SEA_ICE`.
fn kinds() -> impl Iterator<Item = Constant> {
    let layers = Layer::value_variants().iter();
    let layers = layers.map(|&layer| (format!("{layer:?}_LAYER"), (layer as u8).to_string()));
    let waters = Water::ALL
        .map(|water| (format!("{water:?}").replace("Lake", "_Lake"), format!("{}u", water as u8)));
    let ices = [Ice::None, Ice::Snow, Ice::Sea, Ice::Glacier, Ice::Lake]
        .map(|ice| (format!("{ice:?}_ICE"), (ice as u8).to_string()));
    layers.chain(waters).chain(ices).map(|(name, value)| (name.to_uppercase(), value))
}

/// Names the type of the depth texture `DepthTexture`. `textureLoad(depth, pixel, 0)` reads either.
pub(super) fn depth_alias(quality: Quality) -> &'static str {
    match quality.samples() {
        1 => "alias DepthTexture = texture_depth_2d;\n",
        _ => "alias DepthTexture = texture_depth_multisampled_2d;\n",
    }
}
