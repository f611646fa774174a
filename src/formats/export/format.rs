//! Which kind of file an export makes, and whether its options suit that kind.

use std::path::Path;

use super::frame::MAX_SIDE;
use super::{Export, Feature, Overlays};
use crate::{Error, LatLon, Layer, Result, Style};

const MAX_TILES: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Picture(Coding),
    Svg,
    Pdf,
    Html,
    HexKey { is_markdown: bool },
    Cubemap(Coding),
    Npy,
    GeoTiff,
    Heights(Depth),
    GeoJson,
    Globe { is_binary: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Coding {
    Png,
    Jpeg,
}

/// How heights are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Depth {
    Png16,
    Raw16,
    Exr,
}

impl Export {
    /// Finds what is wrong with a request that needs no world to find, so that it can be refused
    /// before one is made.
    pub fn validate(&self, path: impl AsRef<Path>) -> Result<()> {
        self.format(path.as_ref()).map(drop)
    }

    /// Whether the file would be a map that takes overlays.
    pub(crate) fn can_draw_on(&self, path: &Path) -> bool {
        matches!(self.format(path), Ok(Format::Picture(_) | Format::Svg | Format::Pdf))
    }

    pub(super) fn could_show_secrets(&self, format: Format) -> bool {
        match format {
            Format::Html | Format::HexKey { .. } => true,
            Format::GeoJson => {
                self.features.iter().any(|kind| matches!(kind, Feature::Markers | Feature::Roads))
            }
            _ => self.overlays.markers || self.overlays.roads,
        }
    }

    pub(crate) fn knows_extension(path: &Path) -> bool {
        Self::default().format_by_extension(path).is_some()
    }

    fn format_by_extension(&self, path: &Path) -> Option<Format> {
        let extension = path.extension()?.to_string_lossy().to_lowercase();
        let picture = if self.cubemap { Format::Cubemap } else { Format::Picture };
        Some(match extension.as_str() {
            "png" if self.heights => Format::Heights(Depth::Png16),
            "png" => picture(Coding::Png),
            "jpg" | "jpeg" => picture(Coding::Jpeg),
            "svg" => Format::Svg,
            "pdf" => Format::Pdf,
            "html" | "htm" => Format::Html,
            "csv" | "md" => Format::HexKey { is_markdown: extension == "md" },
            "npy" => Format::Npy,
            "tif" | "tiff" => Format::GeoTiff,
            "raw" | "r16" => Format::Heights(Depth::Raw16),
            "exr" => Format::Heights(Depth::Exr),
            "geojson" => Format::GeoJson,
            "glb" | "gltf" => Format::Globe { is_binary: extension == "glb" },
            _ => return None,
        })
    }

    pub(super) fn format(&self, path: &Path) -> Result<Format> {
        let format = self.format_by_extension(path).ok_or_else(|| {
            Error::Invalid(format!(
                "{}: the extension picks the format, and must be .png, .jpg, .svg, .pdf, .html, \
                 .csv, .md, .npy, .tif, .raw, .exr, \
                 .geojson, .glb or .gltf",
                path.display()
            ))
        })?;
        self.check_ranges()?;
        match self.misfits(format).into_iter().find(|&(is_so, _)| is_so) {
            Some((_, why)) => Err(Error::Invalid(why.to_owned())),
            None => Ok(format),
        }
    }

    fn check_ranges(&self) -> Result<()> {
        Error::unless_within("month", self.month, 1..=12)?;
        Error::unless_within("width", self.width, 1..=MAX_SIDE)?;
        Error::unless_within("height", self.height, 1..=MAX_SIDE)?;
        Error::unless_within("tiles", self.tiles, 1..=MAX_TILES)?;
        Error::unless_within("exaggeration", self.exaggeration, 0.0..=100.0)?;
        Error::unless_within("hex-km", self.overlays.hex_km, 0.01..=10_000.0)?;
        Error::unless_within("min-discharge", self.overlays.min_discharge, 0.0..=1e9)?;
        Error::unless_within("dpi", self.dpi, 36..=1200)?;
        Error::unless_within("cell-px", self.overlays.cell_px, 20..=1000)?;
        Error::unless_within("line-weight", self.overlays.line_weight, 0.25..=4.0)?;
        let title = self.overlays.title.as_ref().map(|title| title.chars().count());
        Error::unless_within("the length of the title", title, 0..=crate::Marker::LONGEST_NAME)?;
        self.centre.map(LatLon::checked).transpose()?;
        self.bounds.map_or(Ok(()), |bounds| bounds.validate())
    }

    /// Each way in which the options could contradict one another or the format.
    #[rustfmt::skip]
    fn misfits(&self, format: Format) -> Vec<(bool, &'static str)> {
        use Format::*;
        let is_heights = matches!(format, Heights(_));
        let is_whole_ball = matches!(format, Cubemap(_) | Globe { .. } | Html);
        let is_map = matches!(format, Picture(_) | Svg | Pdf | HexKey { .. });
        let is_square = self.square_km.is_some();
        let is_projected = self.projection_or_default() != Default::default();
        let is_tilted = self.centre.is_some_and(|centre| centre.lat != 0.0);
        let Overlays { graticule, hex_km, markers, legend, scale_bar, rivers, grid, .. } = self.overlays;
        let Overlays { labels, towns, roads, realms, frame, compass, key, cell_px, .. } = self.overlays;
        let is_drawn_on = graticule || hex_km.is_some() || grid.is_some() || legend || scale_bar || frame || compass || key;
        let is_named = markers || labels || towns || roads || realms || self.overlays.title.is_some();
        let is_sized = self.width.is_some() || self.height.is_some();
        let is_styled = self.style != Style::Natural;
        vec![
            (is_square && self.centre.is_none(), "--square-km needs --centre LAT,LON"),
            (is_square && self.bounds.is_some(), "give either --square-km or --bounds, not both"),
            (is_square && !self.projection_or_default().is_azimuthal(),
                "a square is azimuthal or orthographic; for another projection, use --bounds"),
            (matches!(format, Npy | GeoTiff) && self.layer == Layer::Relief,
                "relief is a picture (.png or .jpg); a data grid needs a --layer such as elevation"),
            (format == GeoTiff && (is_projected || is_tilted),
                "a GeoTIFF is in longitude and latitude; reproject it with gdalwarp, or export .npy"),
            ((is_drawn_on || is_named && format != Html) && !is_map, "overlays are drawn only on .png and .jpg maps, and on .svg and .pdf"),
            (is_styled && self.layer != Layer::Relief, "a --style draws the relief, and takes no other --layer"),
            (is_styled && !is_map && format != Html, "a --style is for maps: .png, .jpg, .svg, .pdf or .html"),
            ((self.paper.is_some() || self.dpi.is_some()) && !is_map, "--paper and --dpi are for maps: .png, .jpg, .svg or .pdf"),
            (self.paper.is_some() && is_sized, "--paper and --dpi set the size, so leave out --width and --height"),
            (self.paper.is_some() && grid.is_some(), "a tabletop's --grid sets the size, so leave out --paper; --hex-km alone draws hexes for print"),
            (grid.is_some() && hex_km.is_some() && is_sized, "--grid with --hex-km sets the size, so leave out --width and --height"),
            (cell_px.is_some() && grid.is_none(), "--cell-px needs --grid hex or --grid square"),
            (matches!(format, HexKey { .. }) && hex_km.is_none() && grid.is_none(), "a .csv or .md is a key to hexes, and needs --hex-km or --grid"),
            (format == Html && self.width.is_some_and(|width| !(64..=16_384).contains(&width)), "the --width of a globe for a browser is from 64 to 16384"),
            (rivers && !is_whole_ball && !is_map, "--rivers draws only on pictures; did you mean --layer rivers?"),
            (self.heights && !is_heights, "--heights writes .png, .raw or .exr"),
            (is_heights && !matches!(self.layer, Layer::Relief | Layer::Elevation | Layer::Surface),
                "a heightmap holds the layer elevation or surface"),
            (is_heights && !is_square && is_projected, "a heightmap is equirectangular or a --square-km"),
            (is_heights && is_square && (self.width == Some(1) || self.height.is_some_and(|h| Some(h) != self.width)),
                "a square heightmap has one size, --width, of at least 2"),
            (self.masks && !is_heights, "--masks go with a heightmap: add --heights"),
            (self.tiles.is_some() && !(is_heights && is_square), "--tiles needs --heights and --square-km"),
            (self.cubemap && !matches!(format, Cubemap(_)), "a cubemap is coloured .png or .jpg"),
            (is_whole_ball && (self.bounds.is_some() || self.centre.is_some() || is_projected || self.height.is_some()),
                "a globe or a cubemap is the whole planet: it takes no bounds, centre, projection or height"),
            (self.exaggeration.is_some() && !matches!(format, Globe { .. }), "--exaggeration is for .glb and .gltf"),
            (!self.features.is_empty() && format != GeoJson, "--features are written as .geojson"),
            (format == GeoJson && (is_projected || self.centre.is_some()),
                "GeoJSON is in longitude and latitude; choose its area with --bounds"),
            (format == GeoJson && self.features.is_empty() && !matches!(self.layer, Layer::Rivers | Layer::Water),
                "GeoJSON needs --layer rivers, --layer water or --features rivers,lakes,coasts,markers"),
        ]
    }
}
