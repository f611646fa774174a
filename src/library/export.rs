//! What to export, as one list of options.

use terrella_maps::{Arrangement, Feature, Lattice, MapFont, Names, Paper, Printing, Style};
use terrella_places::Layer;
use terrella_planet::{Bounds, Detail, LatLon, Projection, Units};

/// What to export; the file's extension picks the format. Start from [`Export::default`], which is
/// a relief map of the whole world.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Export {
    /// What the map shows.
    pub layer: Layer,
    /// The month, 1 to 12, of a layer that changes with the seasons. By default, the whole year.
    pub month: Option<u8>,
    /// Pixels across, up to 32768. By default, 2048 on the longer side.
    pub width: Option<u32>,
    /// Pixels down. By default it follows from the shape.
    pub height: Option<u32>,
    /// A window in degrees; W greater than E crosses 180°. By default, the whole world.
    pub bounds: Option<Bounds>,
    /// The place in the middle of the map; a latitude other than 0 tilts a world map.
    pub centre: Option<LatLon>,
    /// A square this many kilometres wide around the centre, in place of bounds.
    pub square_km: Option<f64>,
    /// Frame the town at the centre, with its plan, its name and its key. A .glb or .gltf has it in 3D.
    pub plan: bool,
    /// How the globe is laid flat. By default, equirectangular, or azimuthal for a square.
    pub projection: Option<Projection>,
    /// The level to read; with none, the coarsest that is at least as fine as a pixel.
    pub detail: Option<Detail>,
    /// How a relief map is drawn.
    pub style: Style,
    /// Fill a page: a0 to a6, letter, legal, tabloid, paperback, or a size such as 6x9in. By default for .pdf, a4.
    pub paper: Option<Paper>,
    /// Pixels an inch on paper, 36 to 1200. By default, 300.
    pub dpi: Option<u32>,
    /// Margins or a bleed, and a spread, on that paper.
    pub printing: Printing,
    /// A page that is saved in the world, in place of every other option but those for secrets.
    pub page: Option<String>,
    /// The year whose towns and realms are shown. By default, the present.
    pub year: Option<i32>,
    /// Put in the secret places and roads, which are otherwise left out.
    pub with_secrets: bool,
    /// Leave out every secret, whatever else is asked.
    pub for_players: bool,
    /// Leave out the hill shading, for a texture that will be lit later.
    pub unshaded: bool,
    /// What is drawn over a picture.
    pub overlays: Overlays,

    /// Write heights for a game engine: a 16-bit PNG (.raw and .exr imply this).
    pub heights: bool,
    /// Split a square into N × N heightmaps, each `width` samples wide, that share their edges.
    pub tiles: Option<u32>,
    /// Also write masks for materials, and maps of flow, sediment, normals and colour.
    pub masks: bool,

    /// What a .geojson file holds. By default it follows from the layer, rivers or water.
    pub features: Vec<Feature>,
    /// Write the six faces of a cubemap, each `width` pixels square.
    pub cubemap: bool,
    /// Factor on the heights of a .glb or .gltf globe; 0 is a smooth ball. By default, 10.
    pub exaggeration: Option<f64>,
}

/// What is drawn over a picture.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overlays {
    /// Draw rivers on a data layer; relief always has them.
    pub rivers: bool,
    /// Leave out rivers of less than this many m³/s. By default, to suit the scale.
    pub min_discharge: Option<f64>,
    /// Draw parallels and meridians.
    pub graticule: bool,
    /// Draw hexes this many kilometres from side to side, on one grid for the whole planet.
    pub hex_km: Option<f64>,
    /// Draw a regular grid for a virtual tabletop; `hex_km` then sets a cell's width, and so the map's.
    pub grid: Option<Lattice>,
    /// Pixels across a cell of that grid, 20 to 1000. By default, 70.
    pub cell_px: Option<u32>,
    /// Leave the numbers out of hexes and cells.
    pub unnumbered: bool,
    /// Name the seas, lands, ranges and rivers.
    pub labels: bool,
    /// Draw and name the towns.
    pub towns: bool,
    /// Draw the roads and sea lanes.
    pub roads: bool,
    /// Draw the realms' borders and names.
    pub realms: bool,
    /// Draw the realms, with their coats of arms.
    pub arms: bool,
    /// Draw the markers and their names.
    pub markers: bool,
    /// Draw the layer's legend.
    pub legend: bool,
    /// Draw a scale bar, true at the middle of the map.
    pub scale_bar: bool,
    /// Write a title, of up to 200 characters.
    pub title: Option<String>,
    /// Draw a frame over the map's edges.
    pub frame: bool,
    /// Draw a compass rose.
    pub compass: bool,
    /// Draw a key to the map's signs.
    pub key: bool,
    /// A factor on the width of lines, 0.25 to 4. By default, 1.
    pub line_weight: Option<f64>,
    /// The units of the legend and the scale bar.
    pub units: Units,
    /// Whose names are lettered. [`Names::Own`] letters all the user's, whatever else is drawn.
    pub names: Names,
    /// A factor on the number of generated names, 0 to 2. By default, 1.
    pub name_density: Option<f64>,
    /// For every word on the map.
    pub font: Option<MapFont>,
    /// Names and furniture that are moved, turned, bent, resized or hidden.
    pub arrangement: Arrangement,
}
