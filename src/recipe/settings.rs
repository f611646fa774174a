//! The recipe's settings, each declared once: its name, type, default, range and explanation.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// How the land is first shaped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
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

/// What the command line, recipe files and the window need to know about one setting.
pub(crate) struct Setting {
    pub key: &'static str,
    pub group: &'static str,
    pub help: &'static str,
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

        pub(crate) const SETTINGS: &[Setting] = &[$($(Setting {
            key: stringify!($key),
            group: $group,
            help: $help.trim_ascii(),
            range: settings!(@range $($low, $high)?),
        },)*)*];
    };
}

settings! {
    "Planet" {
        /// A number or any text; the same seed gives the same world
        seed: String = "terrella".to_owned();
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
        /// An equirectangular image to take the terrain from
        heightmap: Option<PathBuf> = None;
        /// Metres at the heightmap's black and white; heights are then kept as given
        height_range: Option<[f64; 2]> = None;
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
        /// Offset to the mean temperature, in °C
        warmth: f64 = 0.0, -60.0..=60.0;
        /// Factor on the air's moisture
        wetness: f64 = 1.0, 0.0..=5.0;
    }
    "Water" {
        /// Land with a mean temperature under this, in °C, was once under ice and has its lakes and fjords
        glaciated_below: f64 = 4.0, -50.0..=30.0;
    }
}
