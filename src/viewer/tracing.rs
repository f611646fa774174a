//! A user's picture, laid over the globe to be traced with the brushes.

use glam::{DVec2, DVec3};
use rayon::prelude::*;
use terrella_maps::map::frame::MapFrame;
use terrella_planet::algorithms::FlatRaster;
use terrella_planet::terrain::import::PicturePlacement;

pub(crate) struct Tracing {
    pub placement: PicturePlacement,
    pub colours: std::sync::Arc<FlatRaster<[u8; 4]>>,
}

impl Tracing {
    fn colour_at(&self, place: DVec3) -> [u8; 4] {
        let position = self.placement.position(place);
        let is_in = (position - 0.5).abs().max_element() <= 0.5;
        if is_in { self.colours.values[self.colours.index_at(position)] } else { [0; 4] }
    }

    pub(super) fn paint(&self, pixels: &mut [u8], frame: &MapFrame, opacity: f32) {
        let rows = pixels.as_chunks_mut().0.par_chunks_mut(frame.size.x as usize).enumerate();
        rows.for_each(|(y, row): (usize, &mut [[u8; 4]])| {
            for (x, pixel) in row.iter_mut().enumerate() {
                let (place, _) = frame.place_at(DVec2::new(x as f64, y as f64) + 0.5);
                *pixel = self.colour_at(place).map(|byte| (f32::from(byte) * opacity) as u8);
            }
        });
    }
}
