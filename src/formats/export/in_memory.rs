//! Maps for the window: an export's pixels, with no file.

use glam::{DVec2, UVec2};

use super::Export;
use super::frame::Frame;
use super::picture::Picture;
use super::raster::Raster;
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

impl World {
    /// Rows of sRGB with straight alpha.
    pub(crate) fn map(
        &self,
        export: &Export,
        markers: &[Marker],
        progress: &Progress,
    ) -> Result<(Vec<[u8; 4]>, Placement)> {
        export.validate("map.png")?;
        let frame = Frame::of(export, self.grid.radius_m())?;
        let raster = Raster::new(self, frame, export.detail, progress)?;
        let pixels = Picture::new(&raster, export, markers)?.band(0..frame.size.y)?;
        Ok((pixels, Placement(frame)))
    }
}
