//! A user's picture, laid over the globe to be traced with the brushes.

use glam::{DVec2, DVec3, Vec3};
use rayon::prelude::*;

use crate::map::frame::Frame;
use crate::terrain::import::{Placement, Plane, UserMap};

const MOST_PIXELS: usize = 4096;

pub(crate) struct Tracing {
    pub placement: Placement,
    pub colours: std::sync::Arc<Plane<[u8; 4]>>,
}

impl Tracing {
    /// A picture's colours, as premultiplied bytes.
    pub fn colours_of(map: &UserMap, most_pixels: Option<usize>) -> Plane<[u8; 4]> {
        let bytes =
            |colour: Vec3| colour.extend(1.0).to_array().map(|share| (255.0 * share + 0.5) as u8);
        map.colours(most_pixels.unwrap_or(MOST_PIXELS)).map(|colour| colour.map_or([0; 4], bytes))
    }

    fn colour_at(&self, place: DVec3) -> [u8; 4] {
        let position = self.placement.position(place);
        let is_in = (position - 0.5).abs().max_element() <= 0.5;
        if is_in { self.colours.values[self.colours.index_at(position)] } else { [0; 4] }
    }

    pub(super) fn paint(&self, pixels: &mut [u8], frame: &Frame, opacity: f32) {
        let rows = pixels.as_chunks_mut().0.par_chunks_mut(frame.size.x as usize).enumerate();
        rows.for_each(|(y, row): (usize, &mut [[u8; 4]])| {
            for (x, pixel) in row.iter_mut().enumerate() {
                let (place, _) = frame.place_at(DVec2::new(x as f64, y as f64) + 0.5);
                *pixel = self.colour_at(place).map(|byte| (f32::from(byte) * opacity) as u8);
            }
        });
    }
}
