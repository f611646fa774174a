//! The globe's quality presets.

use serde::{Deserialize, Serialize};

/// How much work goes into each picture of the globe.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::VariantArray,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Quality {
    /// For a software adapter
    Low,
    /// For an integrated GPU
    Medium,
    /// With shadows and thick clouds
    High,
    /// Four samples a pixel, for photos
    Ultra,
}
