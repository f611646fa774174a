//! The kinds of file that an export can be.

use std::path::Path;

use terrella_planet::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    Png,
    Jpeg,
    Svg,
    Pdf,
    Html,
    Csv,
    Markdown,
    Npy,
    GeoTiff,
    Raw,
    Exr,
    GeoJson,
    Glb,
    Gltf,
    Zip,
}

impl FileFormat {
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        Ok(match extension.as_str() {
            "png" => Self::Png,
            "jpg" | "jpeg" => Self::Jpeg,
            "svg" => Self::Svg,
            "pdf" => Self::Pdf,
            "html" | "htm" => Self::Html,
            "csv" => Self::Csv,
            "md" => Self::Markdown,
            "npy" => Self::Npy,
            "tif" | "tiff" => Self::GeoTiff,
            "raw" | "r16" => Self::Raw,
            "exr" => Self::Exr,
            "geojson" => Self::GeoJson,
            "glb" => Self::Glb,
            "gltf" => Self::Gltf,
            "zip" => Self::Zip,
            _ => {
                return Err(Error::Invalid(format!(
                    "{}: the extension picks the format, and must be .png, .jpg, .svg, .pdf, \
                     .html, .csv, .md, .npy, .tif, .raw, .exr, .geojson, .glb, .gltf or .zip",
                    path.display()
                )));
            }
        })
    }
}
