//! The ground's cover at single places.

use glam::DVec3;
use terrella_detail::Ground;
use terrella_detail::cover::{SlopeSample, VisibleCover};
use terrella_planet::climate::LocalClimate;
use terrella_planet::{Planet, Water};

use super::Provinces;
use super::natural::LandColouring;

pub struct CoverReader<'p> {
    planet: &'p Planet,
    provinces: Provinces,
    spacing_m: f32,
}

impl<'p> CoverReader<'p> {
    /// For slopes that are taken between samples so far apart.
    pub fn new(planet: &'p Planet, spacing_m: f32) -> Self {
        Self { planet, provinces: Provinces::new(planet, spacing_m), spacing_m }
    }

    /// With the snow that lasts the summer. `None` under water.
    pub fn shown(
        &self,
        place: DVec3,
        ground: &Ground,
        climate: &LocalClimate,
        slope: f32,
    ) -> Option<VisibleCover> {
        (ground.depth_m <= 0.0 && matches!(ground.water, Water::Dry | Water::River)).then(|| {
            let lie = SlopeSample::at(self.planet, place, slope, self.spacing_m);
            let layers =
                LandColouring::new(ground, climate, None, lie, self.provinces.at(place)).layers;
            layers.shown_under(layers.snow)
        })
    }
}
