//! Maps in memory.

use glam::DVec2;
use terrella_maps::map::paint::{MapPlacement, MapView, PaintedMap, paint};
use terrella_places::Marker;
use terrella_planet::base::memory;
use terrella_planet::{LatLon, Progress, Result};

use super::{Export, World};

/// The pixels that a PNG export would hold.
#[derive(Clone)]
#[non_exhaustive]
pub struct MapImage {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// Row by row from the top, in sRGB with straight alpha.
    pub pixels: Vec<[u8; 4]>,
    placement: MapPlacement,
}

impl World {
    /// Paints a map without writing a file.
    pub fn map(
        &self,
        options: &Export,
        markers: &[Marker],
        progress: &Progress,
    ) -> Result<MapImage> {
        let order = options.map_order(&self.0, markers)?;
        markers.iter().try_for_each(Marker::validate)?;
        let size = MapPlacement::of(&order.product.page, self.0.grid.radius_m())?.size();
        memory::reserve(4 * size.as_u64vec2().element_product(), "this map")?;
        let PaintedMap { pixels, placement, .. } =
            paint(&self.0, markers, &order, MapView::AsExported, progress)?;
        Ok(MapImage { width: size.x, height: size.y, pixels, placement })
    }
}

impl MapImage {
    /// The place at a position in pixels from the top left corner; `None` off the planet.
    pub fn place_at(&self, x: f64, y: f64) -> Option<LatLon> {
        self.placement.place_at(DVec2::new(x, y) / self.placement.size().as_dvec2())
    }

    /// The reverse. It may lie outside the picture, and is `None` where the projection hides it.
    pub fn position_of(&self, place: LatLon) -> Option<[f64; 2]> {
        Some((self.placement.shares_of(place)? * self.placement.size().as_dvec2()).into())
    }
}
