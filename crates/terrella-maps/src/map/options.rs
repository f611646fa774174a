//! What a map shows, on what page, with what drawn over it. Saved pages hold these fields by name.

use serde::{Deserialize, Serialize};
use terrella_places::{Layer, Marker};
use terrella_planet::{Error, Result, Units};

use super::frame::Framing;
use super::overlay::tabletop::Tabletop;
use super::{Arrangement, MapFont, Names, Paper, Printing, Style};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MapOptions {
    pub page: PageOptions,
    pub colouring: Colouring,
    pub overlays: MapOverlays,
}

/// The ground that a page covers, its size, and its grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PageOptions {
    pub framing: Framing,
    pub paper: Option<Paper>,
    pub dpi: Option<u32>,
    pub printing: Printing,
    pub tabletop: Option<Tabletop>,
    /// The width of a tabletop's cells, or else of hexes on the planet's own grid.
    pub hex_km: Option<f64>,
}

/// How the ground is painted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Colouring {
    pub layer: Layer,
    /// 0 is January; `None` is the whole year.
    pub month: Option<usize>,
    pub style: Style,
    pub is_unshaded: bool,
    /// On a data layer. Relief always has them.
    pub has_rivers: bool,
    pub min_discharge_m3s: Option<f64>,
    /// A factor on the width of lines.
    pub line_weight: Option<f64>,
}

/// What is drawn over the ground.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MapOverlays {
    pub graticule: bool,
    pub unnumbered: bool,
    pub labels: bool,
    pub towns: bool,
    pub roads: bool,
    pub realms: bool,
    /// Beside the realms' names.
    pub arms: bool,
    pub markers: bool,
    pub legend: bool,
    pub scale_bar: bool,
    pub title: Option<String>,
    pub frame: bool,
    pub compass: bool,
    pub key: bool,
    pub units: Units,
    pub names: Names,
    /// A factor on the number of generated names.
    pub name_density: Option<f64>,
    pub font: Option<MapFont>,
    pub arrangement: Arrangement,
    /// Whether only town plans are drawn, with no words, as for a texture.
    #[serde(skip)]
    pub is_bare: bool,
}

impl MapOptions {
    /// The ground alone.
    pub fn plain(framing: Framing, colouring: Colouring) -> Self {
        let page = PageOptions { framing, ..PageOptions::default() };
        Self { page, colouring, overlays: MapOverlays::default() }
    }

    pub fn validate(&self) -> Result<()> {
        self.page.validate().and(self.colouring.validate()).and(self.overlays.validate())
    }
}

impl PageOptions {
    pub fn validate(&self) -> Result<()> {
        self.framing.validate()?;
        self.printing.validate(self.paper.is_some())?;
        Error::unless_within("hex-km", self.hex_km, 0.01..=10_000.0)?;
        Error::unless_within("dpi", self.dpi, 36..=1200)?;
        Error::unless_within("cell-px", self.tabletop.map(|grid| grid.cell_px), 20.0..=1000.0)?;
        Error::refuse_if(
            self.paper.is_some() && self.framing.is_sized(),
            "--paper and --dpi set the size, so leave out --width and --height",
        )?;
        Error::refuse_if(
            self.paper.is_some() && self.tabletop.is_some(),
            "a tabletop's --grid sets the size, so leave out --paper; --hex-km alone draws hexes \
             for print",
        )?;
        Error::refuse_if(
            self.tabletop.is_some() && self.hex_km.is_some() && self.framing.is_sized(),
            "--grid with --hex-km sets the size, so leave out --width and --height",
        )
    }
}

impl Colouring {
    pub fn validate(&self) -> Result<()> {
        Error::unless_within("min-discharge", self.min_discharge_m3s, 0.0..=1e9)?;
        Error::unless_within("line-weight", self.line_weight, 0.25..=4.0)?;
        Error::refuse_if(
            self.style != Style::Natural && self.layer != Layer::Relief,
            "a --style draws the relief, and takes no other --layer",
        )
    }
}

impl MapOverlays {
    pub fn needs_gazetteer(&self) -> bool {
        self.labels || self.towns || self.roads || self.realms || self.names == Names::Own
    }

    pub fn validate(&self) -> Result<()> {
        self.arrangement.validate()?;
        Error::unless_within("name-density", self.name_density, 0.0..=2.0)?;
        let title = self.title.as_ref().map(|title| title.chars().count());
        Error::unless_within("the length of the title", title, 0..=Marker::LONGEST_NAME)
    }
}
