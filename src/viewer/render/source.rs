//! Joins the shaders into one module, after the constants that specialise it.

use clap::ValueEnum;
use glam::Vec3;

use super::maps::{HIGHEST_WORLD_M, MOST_RAIN_FACTOR, WARMEST_C, WETTEST};
use super::patches::PAGE_SIDE;
use crate::detail::{
    CHANNEL_DEEPENING_M, CHANNEL_LEAST_DEPTH_M, Cover, RIVER_RANGE, channel_half_width_m,
};
use crate::map::{COAST_INK, OPEN_WATER, PLAIN_LAND, PLAIN_SEA, RIVER_INK, natural, rgb};
use crate::viewer::display::{Display, Quality};
use crate::{Layer, climate};

pub(super) const SKY_STRIPS: u32 = 20;
pub(super) const SKY_SECTORS: u32 = 96;
/// Streamlines along a patch's side, and vertices in each.
pub(super) const STREAM_SEEDS: u32 = 8;
pub(super) const STREAM_VERTICES: u32 = 26;

macro_rules! shaders {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../../shaders/", $name, ".wgsl"))),*) };
}

#[rustfmt::skip]
const SHADERS: &str = shaders!(
    "view", "noise", "tile", "patch", "climate", "koppen", "atmosphere", "cloud_cover", "clouds",
    "shadow", "grain", "wetland", "land", "water", "relief", "layers", "overlays", "ground", "sky",
    "streamlines"
);

/// What the shaders are specialised for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Features {
    pub layer: Layer,
    pub quality: Quality,
    pub clouds: bool,
    relief: bool,
    overlays: Overlays,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Overlays {
    rivers: bool,
    contours: bool,
    graticule: bool,
    debug: bool,
}

impl Features {
    pub fn new(display: &Display, quality: Quality) -> Self {
        let Display { layer, rivers, contours, graticule, debug, .. } = *display;
        let rivers = rivers || matches!(layer, Layer::Rivers | Layer::Water);
        Self {
            layer,
            quality,
            clouds: layer == Layer::Relief && display.clouds > 0.0,
            relief: layer == Layer::Relief || display.layer_opacity < 1.0,
            overlays: Overlays { rivers, contours, graticule, debug },
        }
    }

    /// Without what only the ground depends on.
    pub fn of_the_sky(self) -> Self {
        Self { layer: Layer::Relief, relief: true, overlays: Overlays::default(), ..self }
    }

    pub fn has_shadows(self) -> bool {
        self.relief && self.quality >= Quality::High
    }

    pub fn source(self) -> String {
        let by_quality = |values: [i32; 4]| values[self.quality as usize].to_string();
        let switches = [
            ("SHOWS_RELIEF", self.relief),
            ("CLOUDS", self.clouds),
            ("RIVER_LINES", self.overlays.rivers),
            ("CONTOURS", self.overlays.contours),
            ("GRATICULE", self.overlays.graticule),
            ("DEBUG", self.overlays.debug),
            ("PER_PIXEL", self.quality > Quality::Low),
            ("CLOUD_SHADOW_DETAIL", self.quality > Quality::Medium),
        ];
        let counts = [
            ("LAYER", (self.layer as u8).to_string()),
            ("GROUND_SEGMENTS", by_quality([3, 3, 5, 5])),
            ("SKY_SEGMENTS", by_quality([6, 8, 12, 12])),
            ("CLOUD_OCTAVES", by_quality([2, 6, 10, 10])),
            ("GRAIN_STRIDE", by_quality([3, 2, 1, 1])),
            ("SHADOW_STEPS", by_quality([0, 0, 16, 18])),
            ("PAGE_SIDE", PAGE_SIDE.to_string()),
            ("STREAM_SEEDS", STREAM_SEEDS.to_string()),
            ("STREAM_VERTICES", STREAM_VERTICES.to_string()),
        ];
        let numbers = [
            ("GRAIN_OCTAVES", [3.0, 4.0, 5.0, 6.0][self.quality as usize]),
            ("MESH_QUADS", self.quality.mesh_quads() as f32),
            ("SKY_STRIPS", SKY_STRIPS as f32),
            ("SKY_SECTORS", SKY_SECTORS as f32),
            ("RIVER_RANGE", RIVER_RANGE),
            ("CHANNEL_HALF_WIDTH_M", channel_half_width_m(1.0)),
            ("CHANNEL_LEAST_DEPTH_M", CHANNEL_LEAST_DEPTH_M),
            ("CHANNEL_DEEPENING_M", CHANNEL_DEEPENING_M),
            ("WETLAND_FROM", Cover::WETLAND_FROM),
            ("WETLAND_FULL", Cover::WETLAND_FULL),
            ("MOST_RAIN_FACTOR", MOST_RAIN_FACTOR),
            ("HIGHEST_WORLD_M", HIGHEST_WORLD_M),
            ("WARMEST_C", WARMEST_C),
            ("WETTEST", WETTEST),
        ];
        let numbers = numbers
            .iter()
            .chain(climate::SHADER_NUMBERS)
            .chain(climate::plants::SHADER_NUMBERS)
            .chain(natural::SHADER_NUMBERS);
        let inks = crate::base::named![PLAIN_LAND, PLAIN_SEA, OPEN_WATER, COAST_INK, RIVER_INK];
        let inks = inks.map(|(name, hex)| (name, Vec3::from(rgb(hex).map(f32::from)) / 255.0));
        let colours = inks.iter().chain(natural::SHADER_COLOURS);

        let mut source = "diagnostic(off, derivative_uniformity);\n".to_owned();
        let mut define =
            |name: &str, value: String| source += &format!("const {name} = {value};\n");
        switches.into_iter().for_each(|(name, is_on)| define(name, is_on.to_string()));
        counts.into_iter().for_each(|(name, count)| define(name, count));
        numbers.for_each(|(name, number)| define(name, format!("{number:?}")));
        colours
            .for_each(|(name, c)| define(name, format!("vec3f({:?}, {:?}, {:?})", c.x, c.y, c.z)));
        for &layer in Layer::value_variants() {
            define(&format!("{layer:?}_LAYER").to_uppercase(), (layer as u8).to_string());
        }
        source + SHADERS
    }
}
