//! What a map is painted from.

use terrella_places::{Marker, WorldState};
use terrella_planet::{Detail, Progress, Result};

use super::raster::MapRaster;
use crate::map::frame::MapFrame;

/// Its world and markers hold only what the map may show.
#[derive(Clone, Copy)]
pub struct MapSource<'a> {
    pub world: &'a WorldState,
    pub markers: &'a [Marker],
    pub detail: Option<Detail>,
    pub progress: &'a Progress,
}

impl<'a> MapSource<'a> {
    pub fn raster(&self, frame: MapFrame) -> Result<MapRaster<'a>> {
        MapRaster::new(self.world, frame, self.detail, self.progress)
    }
}
