//! What to export. The command line's flags are these fields, and their help is these comments.

use clap::{Args, ValueEnum};

use super::{Bounds, Projection};
use crate::base::parse;
use crate::document::Disclosed;
use crate::map::frame::Framing;
use crate::{Detail, LatLon, Lattice, Layer, Marker, Paper, Style, Units, World};

/// What to export; the file's extension picks the format. Start from [`Export::default`], which is
/// a relief map of the whole world.
#[derive(Clone, Debug, Default, PartialEq, Args)]
#[command(next_help_heading = "Map")]
#[non_exhaustive]
pub struct Export {
    /// What the map shows
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub layer: Layer,
    /// The month, 1 to 12, of a layer that changes with the seasons [default: the whole year]
    #[arg(long, value_parser = parse::month)]
    pub month: Option<u8>,
    /// Pixels across, up to 32768 [default: 2048 on the longer side]
    #[arg(long, value_name = "PX")]
    pub width: Option<u32>,
    /// Pixels down [default: follows from the shape]
    #[arg(long, value_name = "PX")]
    pub height: Option<u32>,
    /// A window in degrees; W greater than E crosses 180° [default: the whole world]
    #[arg(long, value_name = "W,S,E,N")]
    pub bounds: Option<Bounds>,
    /// The place in the middle of the map; a latitude other than 0 tilts a world map
    #[arg(long, visible_alias = "at", alias = "center", value_name = "LAT,LON")]
    #[arg(value_parser = crate::sphere::coordinates::centre)]
    pub centre: Option<LatLon>,
    /// A square this many kilometres wide around the centre, in place of bounds
    #[arg(long, value_name = "KM", value_parser = parse::distance_km)]
    pub square_km: Option<f64>,
    /// How the globe is laid flat [default: equirectangular, or azimuthal for a square]
    #[arg(long, value_enum, ignore_case = true)]
    pub projection: Option<Projection>,
    /// The level to read; with none, the coarsest that is at least as fine as a pixel
    #[arg(skip)]
    pub detail: Option<Detail>,
    /// How a relief map is drawn
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub style: Style,
    /// Fill a page: a0 to a6, letter, legal, tabloid, paperback, or a size such as 6x9in [default for .pdf: a4]
    #[arg(long, value_name = "SIZE")]
    pub paper: Option<Paper>,
    /// Pixels an inch on paper, 36 to 1200 [default: 300]
    #[arg(long, value_name = "N")]
    pub dpi: Option<u32>,
    /// Put in the secret markers and roads, which are otherwise left out
    #[arg(long)]
    pub with_secrets: bool,
    /// Leave out every secret, whatever else is asked
    #[arg(long)]
    pub for_players: bool,
    /// Leave out the hill shading, for a texture that will be lit later
    #[arg(long)]
    pub unshaded: bool,
    #[command(flatten)]
    pub overlays: Overlays,

    /// Write heights for a game engine: a 16-bit PNG (.raw and .exr imply this)
    #[arg(long, help_heading = "Heightmaps")]
    pub heights: bool,
    /// Split a square into N × N heightmaps, each `width` samples wide, that share their edges
    #[arg(long, value_name = "N", help_heading = "Heightmaps")]
    pub tiles: Option<u32>,
    /// Also write masks for materials, and maps of flow, sediment, normals and colour
    #[arg(long, help_heading = "Heightmaps")]
    pub masks: bool,

    /// What a .geojson file holds [default: follows from the layer, rivers or water]
    #[arg(long, value_enum, value_delimiter = ',', ignore_case = true)]
    #[arg(value_name = "KINDS", help_heading = "Vectors and globes")]
    pub features: Vec<Feature>,
    /// Write the six faces of a cubemap, each `width` pixels square
    #[arg(long, help_heading = "Vectors and globes")]
    pub cubemap: bool,
    /// Factor on the heights of a .glb or .gltf globe; 0 is a smooth ball [default: 10]
    #[arg(long, value_name = "X", value_parser = parse::number, help_heading = "Vectors and globes")]
    pub exaggeration: Option<f64>,
}

/// What is drawn over a picture.
#[derive(Clone, Debug, Default, PartialEq, Args)]
#[command(next_help_heading = "Overlays")]
#[non_exhaustive]
pub struct Overlays {
    /// Draw rivers on a data layer; relief always has them
    #[arg(long)]
    pub rivers: bool,
    /// Leave out rivers of less than this many m³/s [default: to suit the scale]
    #[arg(long, value_name = "M3S", value_parser = parse::number)]
    pub min_discharge: Option<f64>,
    /// Draw parallels and meridians
    #[arg(long)]
    pub graticule: bool,
    /// Draw hexes this many kilometres from side to side, on one grid for the whole planet
    #[arg(long, value_name = "KM", value_parser = parse::distance_km)]
    pub hex_km: Option<f64>,
    /// Draw a regular grid for a virtual tabletop; --hex-km then sets a cell's width, and so the map's
    #[arg(long, value_enum, ignore_case = true)]
    pub grid: Option<Lattice>,
    /// Pixels across a cell of that grid, 20 to 1000 [default: 70]
    #[arg(long, value_name = "PX")]
    pub cell_px: Option<u32>,
    /// Leave the numbers out of hexes and cells
    #[arg(long)]
    pub unnumbered: bool,
    /// Name the seas, lands, ranges and rivers
    #[arg(long)]
    pub labels: bool,
    /// Draw and name the towns
    #[arg(long)]
    pub towns: bool,
    /// Draw the roads and sea lanes
    #[arg(long)]
    pub roads: bool,
    /// Draw the realms' borders and names
    #[arg(long)]
    pub realms: bool,
    /// Draw the markers and their names
    #[arg(long)]
    pub markers: bool,
    /// Draw the layer's legend
    #[arg(long)]
    pub legend: bool,
    /// Draw a scale bar, true at the middle of the map
    #[arg(long)]
    pub scale_bar: bool,
    /// Write a title, of up to 200 characters
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// Draw a frame over the map's edges
    #[arg(long)]
    pub frame: bool,
    /// Draw a compass rose
    #[arg(long)]
    pub compass: bool,
    /// Draw a key to the map's signs
    #[arg(long)]
    pub key: bool,
    /// A factor on the width of lines, 0.25 to 4 [default: 1]
    #[arg(long, value_name = "X", value_parser = parse::number)]
    pub line_weight: Option<f64>,
    /// The units of the legend and the scale bar
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub units: Units,
}

/// A kind of thing that GeoJSON can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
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
}

impl Export {
    /// What this export may show.
    pub(super) fn disclosed(&self, world: &World, markers: &[Marker]) -> Disclosed {
        let with_secrets = self.with_secrets && !self.for_players;
        Disclosed::of(markers, &world.amendments, world.recipe.radius_km, with_secrets)
    }

    /// 0 is January.
    pub(super) fn month_index(&self) -> Option<usize> {
        self.month.map(|month| usize::from(month) - 1)
    }

    pub(super) fn projection_or_default(&self) -> Projection {
        self.projection.or(self.square_km.map(|_| Projection::Azimuthal)).unwrap_or_default()
    }
}

impl From<&Export> for Framing {
    fn from(export: &Export) -> Self {
        let Export { centre, bounds, square_km, width, height, .. } = *export;
        Self {
            projection: export.projection_or_default(),
            centre,
            bounds,
            square_km,
            width,
            height,
        }
    }
}
