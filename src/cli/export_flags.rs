//! The flags that say what to export.

use clap::Args;
use std::path::PathBuf;
use terrella_maps::{
    Arrangement, Feature, LabelAdjustment, Lattice, MapFont, Names, Paper, Printing, Style,
};
use terrella_places::Layer;
use terrella_places::document::Whereabouts;
use terrella_planet::base::parse;
use terrella_planet::sphere::coordinates;
use terrella_planet::{Bounds, Choice, Detail, Error, Projection, Result, Units, updated};

use super::choice::choice;
use crate::{Export, Overlays};

#[derive(Args)]
#[command(next_help_heading = "Map")]
pub(super) struct ExportFlags {
    /// What the map shows
    #[arg(long, value_parser = choice::<Layer>(), default_value = Layer::default().word(), ignore_case = true)]
    layer: Layer,
    /// The month, 1 to 12, of a layer that changes with the seasons [default: the whole year]
    #[arg(long, value_parser = parse::month)]
    month: Option<u8>,
    /// Pixels across, up to 32768 [default: 2048 on the longer side]
    #[arg(long, value_name = "PX")]
    width: Option<u32>,
    /// Pixels down [default: follows from the shape]
    #[arg(long, value_name = "PX")]
    height: Option<u32>,
    /// A window in degrees; W greater than E crosses 180° [default: the whole world]
    #[arg(long, value_name = "W,S,E,N")]
    bounds: Option<Bounds>,
    /// The place in the middle of the map; a latitude other than 0 tilts a world map
    #[arg(long, visible_alias = "at", alias = "center", value_name = "LAT,LON")]
    #[arg(value_parser = |text: &str| Whereabouts::of(text, coordinates::centre(text)))]
    pub centre: Option<Whereabouts>,
    /// A square this many kilometres wide around the centre, in place of bounds
    #[arg(long, value_name = "KM", value_parser = parse::distance_km)]
    square_km: Option<f64>,
    /// Frame the town that --at names, with its plan, its name and its key; a .glb has it in 3D
    #[arg(long)]
    plan: bool,
    /// How the globe is laid flat [default: equirectangular, or azimuthal for a square]
    #[arg(long, value_parser = choice::<Projection>(), ignore_case = true)]
    projection: Option<Projection>,
    /// How a relief map is drawn
    #[arg(long, value_parser = choice::<Style>(), default_value = Style::default().word(), ignore_case = true)]
    style: Style,
    /// Fill a page: a0 to a6, letter, legal, tabloid, paperback, or a size such as 6x9in [default for .pdf: a4]
    #[arg(long, value_name = "SIZE")]
    paper: Option<Paper>,
    /// Pixels an inch on paper, 36 to 1200 [default: 300]
    #[arg(long, value_name = "N")]
    dpi: Option<u32>,
    /// Blank paper around the map; with --bleed, what names keep clear of [default: 12.7]
    #[arg(long, value_name = "MM", value_parser = parse::number)]
    margin_mm: Option<f64>,
    /// Run the map off the paper, by 3.2 mm on each side that is trimmed
    #[arg(long)]
    bleed: bool,
    /// Lay the map across two facing pages of that paper
    #[arg(long)]
    spread: bool,
    /// The margin by the binding of a spread [default: 15.9]
    #[arg(long, value_name = "MM", value_parser = parse::number)]
    gutter_mm: Option<f64>,
    /// The thinnest line on paper, in points [default: 0.75 in a book, 0.4 on a larger sheet]
    #[arg(long, value_name = "PT", value_parser = parse::number)]
    least_line_pt: Option<f64>,
    /// A page that is saved in the world, in place of all these options
    #[arg(long, value_name = "NAME")]
    page: Option<String>,
    /// Show the towns and realms of this year [default: the present]
    #[arg(long, value_name = "Y")]
    year: Option<i32>,
    /// Put in the secret places and roads, which are otherwise left out
    #[arg(long)]
    with_secrets: bool,
    /// Leave out every secret, whatever else is asked
    #[arg(long)]
    for_players: bool,
    /// Leave out the hill shading, for a texture that will be lit later
    #[arg(long)]
    unshaded: bool,
    #[command(flatten)]
    overlays: OverlayFlags,

    /// Write heights for a game engine: a 16-bit PNG (.raw and .exr imply this)
    #[arg(long, help_heading = "Heightmaps")]
    heights: bool,
    /// Split a square into N × N heightmaps, each `width` samples wide, that share their edges
    #[arg(long, value_name = "N", help_heading = "Heightmaps")]
    tiles: Option<u32>,
    /// Also write masks for materials, and maps of flow, sediment, normals and colour
    #[arg(long, help_heading = "Heightmaps")]
    masks: bool,

    /// What a .geojson file holds [default: follows from the layer, rivers or water]
    #[arg(long, value_parser = choice::<Feature>(), value_delimiter = ',', ignore_case = true)]
    #[arg(value_name = "KINDS", help_heading = "Vectors and globes")]
    features: Vec<Feature>,
    /// Write the six faces of a cubemap, each `width` pixels square
    #[arg(long, help_heading = "Vectors and globes")]
    cubemap: bool,
    /// Factor on the heights of a .glb or .gltf globe; 0 is a smooth ball [default: 10]
    #[arg(long, value_name = "X", value_parser = parse::number, help_heading = "Vectors and globes")]
    exaggeration: Option<f64>,
}

#[derive(Args)]
#[command(next_help_heading = "Overlays")]
struct OverlayFlags {
    /// Draw rivers on a data layer; relief always has them
    #[arg(long)]
    rivers: bool,
    /// Leave out rivers of less than this many m³/s [default: to suit the scale]
    #[arg(long, value_name = "M3S", value_parser = parse::number)]
    min_discharge: Option<f64>,
    /// Draw parallels and meridians
    #[arg(long)]
    graticule: bool,
    /// Draw hexes this many kilometres from side to side, on one grid for the whole planet
    #[arg(long, value_name = "KM", value_parser = parse::distance_km)]
    hex_km: Option<f64>,
    /// Draw a regular grid for a virtual tabletop; --hex-km then sets a cell's width, and so the map's
    #[arg(long, value_parser = choice::<Lattice>(), ignore_case = true)]
    grid: Option<Lattice>,
    /// Pixels across a cell of that grid, 20 to 1000 [default: 70]
    #[arg(long, value_name = "PX")]
    cell_px: Option<u32>,
    /// Leave the numbers out of hexes and cells
    #[arg(long)]
    unnumbered: bool,
    /// Name the seas, lands, ranges and rivers
    #[arg(long)]
    labels: bool,
    /// Draw and name the towns, with their plans on a close map; a heightmap gets their masks
    #[arg(long)]
    towns: bool,
    /// Draw the roads and sea lanes
    #[arg(long)]
    roads: bool,
    /// Draw the realms' borders and names
    #[arg(long)]
    realms: bool,
    /// Draw the realms, with their coats of arms
    #[arg(long)]
    arms: bool,
    /// Draw the markers and their names
    #[arg(long)]
    markers: bool,
    /// Draw the layer's legend
    #[arg(long)]
    legend: bool,
    /// Draw a scale bar, true at the middle of the map
    #[arg(long)]
    scale_bar: bool,
    /// Write a title, of up to 200 characters
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Draw a frame over the map's edges
    #[arg(long)]
    frame: bool,
    /// Draw a compass rose
    #[arg(long)]
    compass: bool,
    /// Draw a key to the map's signs
    #[arg(long)]
    key: bool,
    /// A factor on the width of lines, 0.25 to 4 [default: 1]
    #[arg(long, value_name = "X", value_parser = parse::number)]
    line_weight: Option<f64>,
    /// The units of the legend and the scale bar
    #[arg(long, value_parser = choice::<Units>(), default_value = Units::default().word(), ignore_case = true)]
    units: Units,
    /// Whose names are lettered
    #[arg(long, value_parser = choice::<Names>(), default_value = Names::default().word(), ignore_case = true)]
    names: Names,
    /// A factor on the number of generated names, 0 to 2 [default: 1]
    #[arg(long, value_name = "X", value_parser = parse::number)]
    name_density: Option<f64>,
    /// Letter the map in a .ttf or .otf font
    #[arg(long, value_name = "FILE")]
    font: Option<PathBuf>,
    /// Adjust a name, such as "Aldermark: at 12N 3E; turn -20; bend 30; size 1.5; spacing 0.4" or "Ostrey: hide"; repeat for more
    #[arg(long, value_name = "NAME: HOW", value_parser = label)]
    label: Vec<(String, LabelAdjustment)>,
    /// The middle of the title, in shares of the map from its top left
    #[arg(long, value_name = "X,Y", value_parser = shares, requires = "title")]
    title_at: Option<[f64; 2]>,
    /// The same for the compass rose
    #[arg(long, value_name = "X,Y", value_parser = shares, requires = "compass")]
    compass_at: Option<[f64; 2]>,
    /// The same for the key or the legend
    #[arg(long, value_name = "X,Y", value_parser = shares)]
    key_at: Option<[f64; 2]>,
}

fn shares(text: &str) -> Result<[f64; 2]> {
    parse::numbers(text, |_, share| parse::number(share))
}

fn label(text: &str) -> Result<(String, LabelAdjustment)> {
    let refusal = || {
        Error::Invalid("write a name, a colon, and any of at, turn, bend, size, spacing and hide, with semicolons between".into())
    };
    let (name, changes) = text.rsplit_once(':').ok_or_else(refusal)?;
    let mut label = LabelAdjustment::default();
    for change in changes.split(';').map(str::trim).filter(|change| !change.is_empty()) {
        let (word, value) = change.split_once([' ', '=']).unwrap_or((change, ""));
        match &*parse::word(word) {
            "at" => label.at = Some(value.parse()?),
            "turn" => label.turn_deg = parse::number(value)?,
            "bend" => label.bend_deg = parse::number(value)?,
            "size" => label.size = Some(parse::number(value)?),
            "spacing" => label.spacing = Some(parse::number(value)?),
            "hide" => label.is_hidden = true,
            _ => return Err(refusal()),
        }
    }
    Ok((name.trim().to_owned(), label))
}

impl ExportFlags {
    /// Until the world can place a centre that is a name, 0°N 0°E stands for it.
    pub fn export(self, detail: Option<Detail>) -> Result<Export> {
        let Self { margin_mm, gutter_mm, bleed, spread, least_line_pt, .. } = self;
        Ok(Export {
            printing: updated!(Printing {
                margin_mm,
                gutter_mm,
                bleed,
                spread,
                least_line_pt,
                ..Printing::default()
            }),
            page: self.page,
            plan: self.plan,
            year: self.year,
            detail,
            centre: self.centre.map(|centre| centre.coordinates().unwrap_or_default()),
            overlays: self.overlays.try_into()?,
            layer: self.layer,
            month: self.month,
            width: self.width,
            height: self.height,
            bounds: self.bounds,
            square_km: self.square_km,
            projection: self.projection,
            style: self.style,
            paper: self.paper,
            dpi: self.dpi,
            with_secrets: self.with_secrets,
            for_players: self.for_players,
            unshaded: self.unshaded,
            heights: self.heights,
            tiles: self.tiles,
            masks: self.masks,
            features: self.features,
            cubemap: self.cubemap,
            exaggeration: self.exaggeration,
        })
    }
}

impl TryFrom<OverlayFlags> for Overlays {
    type Error = Error;

    fn try_from(flags: OverlayFlags) -> Result<Self> {
        let OverlayFlags { title_at, compass_at, key_at, .. } = flags;
        let labels = flags.label.into_iter().collect();
        Ok(Self {
            names: flags.names,
            name_density: flags.name_density,
            font: flags.font.map(MapFont::read).transpose()?,
            arrangement: updated!(Arrangement {
                labels,
                title_at,
                compass_at,
                key_at,
                ..Arrangement::default()
            }),
            rivers: flags.rivers,
            min_discharge: flags.min_discharge,
            graticule: flags.graticule,
            hex_km: flags.hex_km,
            grid: flags.grid,
            cell_px: flags.cell_px,
            unnumbered: flags.unnumbered,
            labels: flags.labels,
            towns: flags.towns,
            roads: flags.roads,
            realms: flags.realms,
            arms: flags.arms,
            markers: flags.markers,
            legend: flags.legend,
            scale_bar: flags.scale_bar,
            title: flags.title,
            frame: flags.frame,
            compass: flags.compass,
            key: flags.key,
            line_weight: flags.line_weight,
            units: flags.units,
        })
    }
}
