//! The recipe's settings, each declared once: its name, type, default, range and explanation.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::kind::{SettingKind, SettingType};
use crate::sphere::{Bounds, LatLon};

/// How the land is first shaped.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::VariantArray,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TerrainMethod {
    /// Moving plates, and the landforms of their boundaries
    Tectonic,
    /// Midpoint displacement (diamond-square)
    Midpoint,
    /// Random great circles, each raising one side
    Faults,
    /// Random hills, summed
    Hills,
}

/// How the sea is found in a heightmap that has no height range.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::VariantArray,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum HeightmapSea {
    /// Work it out from the picture
    Auto,
    /// Black or transparent is sea; greys are the heights of the land
    Black,
    /// A land mask whose darker colour is sea
    Dark,
    /// A land mask whose lighter colour is sea
    Light,
    /// The picture has a seabed; flood it to the land share
    Lowest,
}

/// How a picture of the whole world is laid flat.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::VariantArray,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum HeightmapProjection {
    /// Work it out from the map's outline
    Auto,
    /// Even steps of longitude and latitude, over the whole picture
    Equirectangular,
    /// Rounded sides, and a straight line for each pole
    Robinson,
    /// An ellipse
    Mollweide,
    /// Winkel's tripel: rounded sides, and bent parallels
    Winkel,
}

/// What lies beyond a picture that shows only a part of the world.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::VariantArray,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum HeightmapBeyond {
    /// Open sea
    Ocean,
    /// Continents that are made from the seed
    Continents,
}

/// What the command line, recipe files and the window need to know about one setting.
pub struct Setting {
    pub key: &'static str,
    pub group: &'static str,
    pub help: &'static str,
    pub kind: SettingKind,
    /// Whether it can be left unset.
    pub optional: bool,
    /// The least and greatest values of a number.
    pub range: Option<(f64, f64)>,
}

macro_rules! settings {
    (@range) => { None };
    (@range $low:expr, $high:expr) => { Some(($low as f64, $high as f64)) };
    ($($group:literal {
        $(#[doc = $help:literal] $key:ident: $kind:ty = $default:expr $(, $low:literal ..= $high:literal)?;)*
    })*) => {
        /// Everything that decides what a world will be. Start from [`Recipe::default`].
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct Recipe {
            $($(#[doc = $help] pub $key: $kind,)*)*
        }

        impl Default for Recipe {
            fn default() -> Self {
                Self { $($($key: $default,)*)* }
            }
        }

        pub const SETTINGS: &[Setting] = &[$($(Setting {
            key: stringify!($key),
            group: $group,
            help: $help.trim_ascii(),
            kind: <$kind>::KIND,
            optional: <$kind>::OPTIONAL,
            range: settings!(@range $($low, $high)?),
        },)*)*];
    };
}

settings! {
    "Planet" {
        /// A number or any text; the same seed gives the same world
        seed: String = "Avalon".to_owned();
        /// Cells along each cube face's edge, a power of two; more is sharper and slower
        cells: u32 = 512, 32..=2048;
        /// The planet's radius in kilometres
        radius_km: f64 = 6371.0, 200.0..=30000.0;
    }
    "Land" {
        /// How the land is first shaped
        terrain: TerrainMethod = TerrainMethod::Tectonic;
        /// Share of the surface above sea level
        land: f64 = 0.29, 0.0..=1.0;
        /// Factor on the height of mountains
        mountain_height: f64 = 1.0, 0.0..=3.0;
        /// Factor on how rugged the land and its coasts are
        roughness: f64 = 1.0, 0.0..=2.0;
        /// Factor on how deeply rivers have worn the land; 0 leaves it raw
        erosion: f64 = 1.0, 0.0..=3.0;
        /// Number of impact craters, for moons and dry worlds
        craters: u32 = 0, 0..=50000;
    }
    "Plates" {
        /// Number of tectonic plates; more gives more ranges and island arcs
        plates: u32 = 16, 3..=60;
        /// Number of continents, from one supercontinent to a world of islands
        continents: u32 = 6, 1..=60;
        /// Number of hotspots, each leaving a chain of volcanoes
        hotspots: u32 = 20, 0..=200;
    }
    "Midpoint" {
        /// The greatest displacement at the first level, in metres
        midpoint_variability_m: f64 = 4000.0, 100.0..=20000.0;
        /// Divides the displacement at each level; more is smoother
        midpoint_roughness: f64 = 1.5, 1.1..=3.0;
        /// Interpolate with random weights instead of halves, which gives cliffs and valleys
        midpoint_random_weights: bool = false;
    }
    "Faults" {
        /// Number of great circles, each raising one side and lowering the other
        faults: u32 = 4000, 1..=20000;
    }
    "Hills" {
        /// Number of hills
        hills: u32 = 30000, 1..=50000;
        /// Radius of the smallest hill, in degrees of arc
        hill_min_radius: f64 = 0.6, 0.1..=90.0;
        /// Radius of the largest hill, in degrees of arc
        hill_max_radius: f64 = 35.0, 0.1..=90.0;
        /// The power that heights are raised to; more flattens the valleys
        hill_flattening: f64 = 2.0, 1.0..=6.0;
    }
    "Shaping" {
        /// How far the low land of a classic method is flattened into plains
        plains: f64 = 0.7, 0.0..=1.0;
        /// Smooth the land over this many kilometres
        smoothing_km: f64 = 0.0, 0.0..=2000.0;
        /// Scale the land so that its highest point is this many metres; 0 leaves it
        highest_m: f64 = 0.0, 0.0..=30000.0;
        /// Scale the seabed so that its deepest point is this many metres down; 0 leaves it
        deepest_m: f64 = 0.0, 0.0..=30000.0;
    }
    "Heightmap" {
        /// A heightmap, or a painted or drawn map, to take the land from; or `earth`
        heightmap: Option<PathBuf> = None;
        /// Metres at the heightmap's black and white; heights are then kept as given
        height_range: Option<[f64; 2]> = None;
        /// How the sea is found in a heightmap that has no height range
        heightmap_sea: HeightmapSea = HeightmapSea::Auto;
        /// A place where the picture shows the sea; may be repeated
        sea_at: Option<Vec<LatLon>> = None;
        /// A place where the picture shows land; may be repeated
        land_at: Option<Vec<LatLon>> = None;
        /// A place where the picture shows a key, a ship or another ornament; may be repeated
        ignore_at: Option<Vec<LatLon>> = None;
        /// The picture's grey that is sea level
        sea_grey: Option<f64> = None, 0.0..=255.0;
        /// The projection of a picture of the whole world
        heightmap_projection: HeightmapProjection = HeightmapProjection::Auto;
        /// Where a picture of part of the world lies, in degrees
        heightmap_bounds: Option<Bounds> = None;
        /// The middle of a picture that is placed by its width
        heightmap_centre: Option<LatLon> = None;
        /// The width of a picture of part of the world, whose shape is then kept true
        heightmap_width_km: Option<f64> = None, 10.0..=100000.0;
        /// What lies beyond a picture of part of the world
        heightmap_beyond: HeightmapBeyond = HeightmapBeyond::Ocean;
    }
    "Climate" {
        /// Tilt of the axis in degrees; more gives stronger seasons
        axial_tilt: f64 = 23.44, 0.0..=90.0;
        /// How far the orbit is from a circle
        eccentricity: f64 = 0.0, 0.0..=0.5;
        /// Length of the day in hours; a slower spin widens the wind belts
        day_hours: f64 = 24.0, 4.0..=1000.0;
        /// Spin from east to west, which mirrors the winds and currents
        retrograde: bool = false;
        /// Length of the year in Earth's days; a longer one gives stronger seasons
        year_days: f64 = 365.25, 20.0..=10000.0;
        /// Factor on the strength of the sun
        sunlight: f64 = 1.0, 0.4..=2.0;
        /// Keep one side to the sun, with noon for ever at 0°N 0°E; tilt, orbit and spin then count for nothing
        tidally_locked: bool = false;
        /// Offset to the mean temperature, in °C
        warmth: f64 = 0.0, -60.0..=60.0;
        /// Factor on the air's moisture
        wetness: f64 = 1.0, 0.0..=5.0;
        /// Factor on the amount of air; 0 is a grey, dry world under a black sky
        air: f64 = 1.0, 0.0..=5.0;
    }
    "Water" {
        /// Land with a mean temperature under this, in °C, was once under ice and has its lakes and fjords
        glaciated_below: f64 = 4.0, -50.0..=30.0;
    }
    "People" {
        /// Factor on the population; 0 is an empty planet, with no towns, roads or realms
        people: f64 = 1.0, 0.0..=20.0;
    }
}
