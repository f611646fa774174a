//! The strokes that tectonics leaves, in layers. Heights are metres.

use glam::Vec3;

use crate::sphere::Field;
use crate::terrain::tools::strokes::{Profile, Strokes};

pub(super) struct Landforms {
    /// Kilometres inside the continents' edge, before the strokes change it.
    pub inland_km: Field<f32>,
    /// Land that is added: arcs, peninsulas and stray fragments.
    pub slivers: Strokes,
    /// Land that is taken away: young seas, and all that lies beyond a trench.
    pub gulfs: Strokes,
    /// The broad rise under a belt of mountains.
    pub swells: Strokes,
    pub plateaus: Strokes,
    pub ridges: Strokes,
    /// From 0 to 1: how far mountains give way to the flat floor of a basin.
    pub basins: Strokes,
    /// From 0 to 1.
    pub rifts: Strokes,
    /// Sunk after erosion, so that they hold lakes.
    pub hollows: Strokes,
    pub volcanoes: Strokes,
    /// Raised on the ocean floor.
    pub rises: Strokes,
    /// Cut into the ocean floor.
    pub trenches: Strokes,
}

impl Landforms {
    pub fn new(inland_km: Field<f32>) -> Self {
        Self {
            inland_km,
            slivers: Strokes::new(Profile::Outline),
            gulfs: Strokes::new(Profile::Outline),
            swells: Strokes::new(Profile::Dome),
            plateaus: Strokes::new(Profile::Table),
            ridges: Strokes::new(Profile::Peak),
            basins: Strokes::new(Profile::Table),
            rifts: Strokes::new(Profile::Table),
            hollows: Strokes::new(Profile::Dome),
            volcanoes: Strokes::new(Profile::Peak),
            rises: Strokes::new(Profile::Peak),
            trenches: Strokes::new(Profile::Peak),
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
