//! The ground's cover at single places.

use crate::Ground;
use crate::cover::{CoverInputs, SlopeSample, VisibleCover};
use glam::DVec3;
use terrella_planet::climate::LocalClimate;
use terrella_planet::{Planet, Water};

use crate::provinces::Provinces;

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

    pub fn cover(
        &self,
        place: DVec3,
        ground: &Ground,
        climate: &LocalClimate,
        slope: f32,
    ) -> GroundCover {
        self.shown(place, ground, climate, slope).map_or_else(GroundCover::default, |shown| {
            GroundCover {
                plants: shown.vegetation,
                trees: shown.trees,
                sand: shown.sand,
                rock: shown.rock,
                snow: shown.snow,
            }
        })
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
                CoverInputs::new(ground, climate, None, lie, self.provinces.at(place).chance)
                    .layers();
            layers.shown_under(layers.snow)
        })
    }
}

/// The shares of the ground, from 0 to 1, that each material has as seen from above. The rest is bare
/// soil. All are 0 under water.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct GroundCover {
    /// All that grows, trees included.
    pub plants: f32,
    /// The part of that which is trees.
    pub trees: f32,
    /// With salt.
    pub sand: f32,
    /// Bare rock.
    pub rock: f32,
    /// Glaciers, and snow that lasts the summer.
    pub snow: f32,
}
