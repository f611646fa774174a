//! The constants that every shader may use: the features, and values that Rust defines.

use terrella_detail::provinces;
use terrella_detail::{
    CHANNEL_DEEPENING_M, CHANNEL_LEAST_DEPTH_M, RIVER_RANGE, channel_half_width_m, cover,
};
use terrella_maps::map::{COAST_INK, OPEN_WATER, PLAIN_LAND, PLAIN_SEA, RIVER_INK, natural, rgb};
use terrella_places::Layer;
use terrella_planet::climate::Ice;
use terrella_planet::{Water, climate};

use super::features::Features;
use super::overlays::{STREAM_SEEDS, STREAM_VERTICES};
use super::patches::{MESH_ROW, PAGE_SIDE};
use super::plots::{PLOT_CELLS, ScatterLattice};
use super::props::{BINS, THINNING, bin_starts};
use super::sky::{SKY_SECTORS, SKY_STRIPS};
use super::sky_maps::{FIELD_SIDE, SHADE_SIDES};
use super::trunks::MOST_TRUNKS;
use crate::globe::display::Quality;
use crate::globe::overlay_data::houses_reach_m;
use crate::globe::streaming::SLOT_SAMPLES;

/// As WGSL.
pub(super) fn declarations(features: Features) -> String {
    let constants = features.constants().into_iter().chain(numbers()).chain(kinds());
    let constants = constants.chain(scattering(features.quality));
    constants.map(|(name, value)| format!("const {name} = {value};\n")).collect()
}

impl Features {
    fn constants(self) -> Vec<Constant> {
        let by_quality = |values: [u32; 4]| values[self.quality as usize];
        let switches = [
            ("SHOWS_RELIEF", self.relief),
            ("FUSED", self.fused),
            ("CLOUDS", self.clouds),
            ("UNDER_CLOUDS", self.under_clouds),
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
            ("MESH_ROW", MESH_ROW.into()),
            ("PAGE_SIDE", PAGE_SIDE),
            ("FIELD_SIDE", FIELD_SIDE),
            ("SHADE_SIDE", by_quality(SHADE_SIDES)),
            ("STREAM_SEEDS", STREAM_SEEDS),
            ("STREAM_VERTICES", STREAM_VERTICES),
            ("SKY_STRIPS", SKY_STRIPS),
            ("SKY_SECTORS", SKY_SECTORS),
        ];
        let switches = switches.map(|(name, is_on)| (name, is_on.to_string()));
        let counts = counts.map(|(name, count)| (name, count.to_string()));
        let near = ("NEAR_M", format!("{:?}", super::target::NEAR_M));
        switches.into_iter().chain(counts).chain([near]).collect()
    }
}

/// A name, and a value in WGSL.
type Constant = (&'static str, String);

/// The numbers and colours that Rust defines.
fn numbers() -> impl Iterator<Item = Constant> {
    let of_tiles = [
        ("SLOT_SAMPLES", SLOT_SAMPLES as f32),
        ("RIVER_RANGE", RIVER_RANGE),
        ("CHANNEL_HALF_WIDTH_M", channel_half_width_m(1.0)),
        ("CHANNEL_LEAST_DEPTH_M", CHANNEL_LEAST_DEPTH_M),
        ("CHANNEL_DEEPENING_M", CHANNEL_DEEPENING_M),
    ];
    let scalars = of_tiles.into_iter().chain(climate::SHADER_NUMBERS.iter().copied());
    let inks =
        terrella_planet::base::named![PLAIN_LAND, PLAIN_SEA, OPEN_WATER, COAST_INK, RIVER_INK];
    (scalars.map(|(name, number)| (name, vec![number])))
        .chain(inks.map(|(name, hex)| (name, rgb(hex).map(|byte| f32::from(byte) / 255.0).into())))
        .chain(climate::plants::shader_constants())
        .chain(cover::shader_constants())
        .chain(provinces::shader_constants())
        .chain(natural::shader_constants())
        .chain(super::clouds::shader_constants())
        .chain(crate::globe::overlay_data::shader_constants())
        .map(|(name, floats)| {
            let list =
                floats.iter().map(|float| format!("{float:?}")).collect::<Vec<_>>().join(", ");
            let value =
                if floats.len() == 1 { list } else { format!("vec{}f({list})", floats.len()) };
            (name, value)
        })
}

/// The lattices that props stand on, and the bins that they are drawn from.
fn scattering(quality: Quality) -> impl Iterator<Item = Constant> {
    let lattices = [
        ("TREES_LATTICE", "TREES_REACH_M", ScatterLattice::Trees),
        ("STONES_LATTICE", "STONES_REACH_M", ScatterLattice::Stones),
        ("GRASS_LATTICE", "GRASS_REACH_M", ScatterLattice::Grass),
    ];
    let lattices = lattices.into_iter().flat_map(move |(name, reach, lattice)| {
        [(name, (lattice as u32).to_string()), (reach, format!("{:?}", lattice.reach_m(quality)))]
    });
    let named = BINS.iter().enumerate().filter(|(_, bin)| !bin.name.is_empty());
    let bins = named.map(|(index, bin)| (bin.name, index.to_string()));
    let list = |numbers: Vec<u32>| {
        format!("array({}u)", numbers.iter().map(u32::to_string).collect::<Vec<_>>().join("u, "))
    };
    lattices.chain(bins).chain([
        ("SOLIDS_LATTICE", ScatterLattice::SOLIDS.to_string()),
        ("HOUSES_REACH_M", format!("{:?}", houses_reach_m(quality))),
        ("MOST_TRUNKS", format!("{MOST_TRUNKS}u")),
        ("PLOT_CELLS", PLOT_CELLS.to_string()),
        ("THINNING", THINNING.to_string()),
        ("BINS", BINS.len().to_string()),
        ("BIN_STARTS", list(bin_starts(quality))),
        ("BIN_QUADS", list(BINS.iter().map(|bin| bin.quads).collect())),
    ])
}

/// The numbers of the layers, and of the kinds of water and ice.
fn kinds() -> impl Iterator<Item = Constant> {
    let layers = [
        ("RELIEF_LAYER", Layer::Relief),
        ("ELEVATION_LAYER", Layer::Elevation),
        ("SURFACE_LAYER", Layer::Surface),
        ("TEMPERATURE_LAYER", Layer::Temperature),
        ("RAINFALL_LAYER", Layer::Rainfall),
        ("CLIMATE_LAYER", Layer::Climate),
        ("RIVERS_LAYER", Layer::Rivers),
        ("WATER_LAYER", Layer::Water),
        ("ICE_LAYER", Layer::Ice),
        ("ROUGHNESS_LAYER", Layer::Roughness),
        ("PLATES_LAYER", Layer::Plates),
        ("BASINS_LAYER", Layer::Basins),
        ("WIND_LAYER", Layer::Wind),
        ("CURRENTS_LAYER", Layer::Currents),
        ("POPULATION_LAYER", Layer::Population),
        ("BEDROCK_LAYER", Layer::Bedrock),
        ("PEOPLES_LAYER", Layer::Peoples),
    ];
    let waters = [
        ("DRY", Water::Dry),
        ("SEA", Water::Sea),
        ("RIVER", Water::River),
        ("SALT_LAKE", Water::SaltLake),
        ("SMALL_LAKE", Water::SmallLake),
    ];
    let ices = [
        ("NONE_ICE", Ice::None),
        ("SNOW_ICE", Ice::Snow),
        ("SEA_ICE", Ice::Sea),
        ("GLACIER_ICE", Ice::Glacier),
        ("LAKE_ICE", Ice::Lake),
    ];
    let layers = layers.map(|(name, layer)| (name, (layer as u8).to_string()));
    let waters = waters.map(|(name, water)| (name, format!("{}u", water as u8)));
    layers.into_iter().chain(waters).chain(ices.map(|(name, ice)| (name, (ice as u8).to_string())))
}
