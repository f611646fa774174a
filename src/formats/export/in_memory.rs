//! Maps for the window: an export's pixels, with no file.

use glam::{DVec2, UVec2};

use super::Export;
use super::frame::Frame;
use super::picture::Picture;
use super::{Job, Page};
use crate::map::overlay::tabletop::Tabletop;
use crate::{LatLon, Marker, Progress, Result, World};

/// Which place lies where on a map, in shares of its width and height from the top left.
#[derive(Clone, Copy)]
pub(crate) struct Placement(Frame);

impl Placement {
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
pub(crate) struct Closeup {
    /// Its top left and bottom right, in shares of the whole.
    pub corners: [DVec2; 2],
    pub size: UVec2,
    pub unit: f64,
}

impl World {
    pub(crate) fn placement(&self, export: &Export) -> Result<Placement> {
        Ok(Placement(Page::of(export, self.grid.radius_m(), false)?.frame))
    }

    /// Rows of sRGB with straight alpha.
    pub(crate) fn map(
        &self,
        export: &Export,
        view: MapView,
        markers: &[Marker],
        progress: &Progress,
    ) -> Result<(Vec<[u8; 4]>, Placement)> {
        export.validate("map.png")?;
        let whole = Page::of(export, self.grid.radius_m(), false)?;
        let page = match view {
            MapView::AsExported => whole,
            MapView::Shrunk { longest_px } => whole.shrunk(longest_px),
            MapView::Closeup(Closeup { corners, size, unit }) => {
                Page { unit, ..Page::plain(whole.frame.part(corners, size)) }
            }
        };
        let disclosed = export.disclosed(self, markers);
        let job = Job {
            world: &self.amended(&disclosed.amendments),
            path: "map.png".as_ref(),
            export,
            markers: &disclosed.markers,
            progress,
        };
        let pixels = Picture::new(&job, page, false)?.band(0..page.frame.size.y)?;
        Ok((pixels, Placement(page.frame)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MapView {
    AsExported,
    /// The same page in fewer pixels.
    Shrunk {
        longest_px: u32,
    },
    Closeup(Closeup),
}

impl Page {
    fn shrunk(self, longest_px: u32) -> Self {
        let factor = (f64::from(longest_px) / f64::from(self.frame.size.max_element())).min(1.0);
        let size = (self.frame.size.as_dvec2() * factor).round().max(DVec2::ONE).as_uvec2();
        let tabletop = self.tabletop.map(|of| Tabletop { cell_px: of.cell_px * factor, ..of });
        Self { frame: self.frame.resized(size), unit: self.unit * factor, tabletop, ..self }
    }
}
