//! Maps in memory: an export's pixels, with no file.

use crate::map::overlay::PagePart;
use glam::{DVec2, UVec2};
use terrella_places::{Marker, WorldState};
use terrella_planet::{LatLon, Progress, Result};

use super::{MapPage, MapSource, Picture};
use crate::map::frame::MapFrame;
use crate::map::overlay::tabletop::Tabletop;
use crate::map::{MapOptions, Order, PageOptions};

/// Which place lies where on a map, in shares of its width and height from the top left.
#[derive(Clone, Copy)]
pub struct MapPlacement {
    frame: MapFrame,
    border: UVec2,
}

impl MapPlacement {
    pub fn of(page: &PageOptions, radius_m: f64) -> Result<Self> {
        MapPage::of(page, radius_m, false).map(Self::from)
    }

    /// With any margins.
    pub fn size(&self) -> UVec2 {
        self.frame.size + 2 * self.border
    }

    /// From the map's own pixels, which start inside the margins.
    pub fn shares_of_pixel(&self, pixel: DVec2) -> DVec2 {
        (pixel + self.border.as_dvec2()) / self.size().as_dvec2()
    }

    /// Shares of the map within the margins.
    pub fn shares_within(&self, shares: DVec2) -> DVec2 {
        (shares * self.size().as_dvec2() - self.border.as_dvec2()) / self.frame.size.as_dvec2()
    }

    pub fn place_at(&self, shares: DVec2) -> Option<LatLon> {
        let (place, is_on_map) =
            self.frame.place_at(self.shares_within(shares) * self.frame.size.as_dvec2());
        is_on_map.then(|| LatLon::of(place))
    }

    pub fn shares_of(&self, place: LatLon) -> Option<DVec2> {
        Some(self.shares_of_pixel(self.frame.position_of(place.direction())?))
    }
}

impl From<MapPage> for MapPlacement {
    fn from(page: MapPage) -> Self {
        Self { frame: page.frame, border: page.border() }
    }
}

pub struct PaintedMap {
    /// Rows of sRGB with straight alpha.
    pub pixels: Vec<[u8; 4]>,
    pub placement: MapPlacement,
    pub parts: Vec<PagePart>,
    pub notes: Vec<String>,
}

/// A part of a map that is seen closely, with lettering of a fixed size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Closeup {
    /// Its top left and bottom right, in shares of the whole.
    pub corners: [DVec2; 2],
    pub size: UVec2,
    pub unit: f64,
}

pub fn paint(
    world: &WorldState,
    markers: &[Marker],
    order: &Order<MapOptions>,
    view: MapView,
    progress: &Progress,
) -> Result<PaintedMap> {
    order.product.validate()?;
    let whole = MapPage::of(&order.product.page, world.grid.radius_m(), false)?;
    let page = match view {
        MapView::AsExported => whole,
        MapView::Shrunk { longest_px } => whole.shrunk(longest_px),
        MapView::Closeup(Closeup { corners, size, unit }) => {
            MapPage { unit, ..MapPage::plain(whole.frame.part(corners, size)) }
        }
    };
    let disclosed = order.disclosed(world, markers);
    let world = &world.amended(&disclosed.amendments);
    let source = MapSource { world, markers: &disclosed.markers, detail: order.detail, progress };
    let picture = Picture::new(&source, &order.product, page, false)?;
    Ok(PaintedMap {
        pixels: picture.band(0..page.size().y)?,
        placement: page.into(),
        parts: picture.parts,
        notes: picture.notes,
    })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MapView {
    AsExported,
    /// The same page in fewer pixels.
    Shrunk {
        longest_px: u32,
    },
    Closeup(Closeup),
}

impl MapPage {
    fn shrunk(self, longest_px: u32) -> Self {
        let factor = (f64::from(longest_px) / f64::from(self.size().max_element())).min(1.0);
        let size = (self.frame.size.as_dvec2() * factor).round().max(DVec2::ONE).as_uvec2();
        let tabletop = self.tabletop.map(|of| Tabletop { cell_px: of.cell_px * factor, ..of });
        Self {
            frame: self.frame.resized(size),
            unit: self.unit * factor,
            tabletop,
            print: self.print.map(|print| print.scaled(factor)),
            ..self
        }
    }
}
