//! Maps in memory: an export's pixels, with no file.

use glam::{DVec2, UVec2};
use terrella_places::{Marker, WorldState};
use terrella_planet::{LatLon, Progress, Result};

use super::{MapPage, MapSource, Picture};
use crate::map::frame::MapFrame;
use crate::map::overlay::tabletop::Tabletop;
use crate::map::{MapOptions, Order, PageOptions};

/// Which place lies where on a map, in shares of its width and height from the top left.
#[derive(Clone, Copy)]
pub struct MapPlacement(MapFrame);

impl MapPlacement {
    pub fn of(page: &PageOptions, radius_m: f64) -> Result<Self> {
        Ok(Self(MapPage::of(page, radius_m, false)?.frame))
    }

    pub fn size(&self) -> UVec2 {
        self.0.size
    }

    pub fn place_at(&self, shares: DVec2) -> Option<LatLon> {
        let (place, is_on_map) = self.0.place_at(shares * self.size().as_dvec2());
        is_on_map.then(|| LatLon::of(place))
    }

    pub fn shares_of(&self, place: LatLon) -> Option<DVec2> {
        Some(self.0.position_of(place.direction())? / self.size().as_dvec2())
    }
}

/// A part of a map that is seen closely, with lettering of a fixed size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Closeup {
    /// Its top left and bottom right, in shares of the whole.
    pub corners: [DVec2; 2],
    pub size: UVec2,
    pub unit: f64,
}

/// Rows of sRGB with straight alpha.
pub fn paint(
    world: &WorldState,
    markers: &[Marker],
    order: &Order<MapOptions>,
    view: MapView,
    progress: &Progress,
) -> Result<(Vec<[u8; 4]>, MapPlacement)> {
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
    Ok((picture.band(0..page.frame.size.y)?, MapPlacement(page.frame)))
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
        let factor = (f64::from(longest_px) / f64::from(self.frame.size.max_element())).min(1.0);
        let size = (self.frame.size.as_dvec2() * factor).round().max(DVec2::ONE).as_uvec2();
        let tabletop = self.tabletop.map(|of| Tabletop { cell_px: of.cell_px * factor, ..of });
        Self { frame: self.frame.resized(size), unit: self.unit * factor, tabletop, ..self }
    }
}
