//! What the export page can make, in which formats and of which shapes.

use serde::{Deserialize, Serialize};

use super::area::AreaShape;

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
