//! The strokes that tectonics leaves, in layers. Heights are metres.

use glam::Vec3;

use crate::sphere::Field;
use crate::terrain::tools::strokes::{RidgeProfile, Ridges};

pub(super) struct Landforms {
    /// Kilometres inside the continents' edge, before the strokes change it.
    pub inland_km: Field<f32>,
    /// Land that is added: arcs, peninsulas and stray fragments.
    pub slivers: Ridges,
    /// Land that is taken away: young seas, and all that lies beyond a trench.
    pub gulfs: Ridges,
    /// The broad rise under a belt of mountains.
    pub swells: Ridges,
    pub plateaus: Ridges,
    pub ridges: Ridges,
    /// From 0 to 1: how far mountains give way to the flat floor of a basin.
    pub basins: Ridges,
    /// From 0 to 1.
    pub rifts: Ridges,
    /// Sunk after erosion, so that they hold lakes.
    pub hollows: Ridges,
    pub volcanoes: Ridges,
    /// Raised on the ocean floor.
    pub rises: Ridges,
    /// Cut into the ocean floor.
    pub trenches: Ridges,
}

impl Landforms {
    pub fn new(inland_km: Field<f32>) -> Self {
        Self {
            inland_km,
            slivers: Ridges::new(RidgeProfile::Outline),
            gulfs: Ridges::new(RidgeProfile::Outline),
            swells: Ridges::new(RidgeProfile::Dome),
            plateaus: Ridges::new(RidgeProfile::Table),
            ridges: Ridges::new(RidgeProfile::Peak),
            basins: Ridges::new(RidgeProfile::Table),
            rifts: Ridges::new(RidgeProfile::Table),
            hollows: Ridges::new(RidgeProfile::Dome),
            volcanoes: Ridges::new(RidgeProfile::Peak),
            rises: Ridges::new(RidgeProfile::Peak),
            trenches: Ridges::new(RidgeProfile::Peak),
        }
    }

    pub fn inland_at(&self, place: Vec3) -> f32 {
        self.inland_km.sample(place.as_dvec3())
    }

    /// The heading that leads away from the sea.
    pub fn inward_at(&self, place: Vec3) -> Vec3 {
        let (a, b) = place.any_orthonormal_pair();
        let rise =
            |axis: Vec3| self.inland_at(place + axis * 0.04) - self.inland_at(place - axis * 0.04);
        (a * rise(a) + b * rise(b)).normalize_or(a)
    }
}
