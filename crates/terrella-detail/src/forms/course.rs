//! A strip of land along one reach.

use glam::Vec2;
use terrella_planet::base::math::lerp;

use super::canvas::LandformSite;
use crate::refine::LevelContext;
use crate::rivers::RiverReach;

/// Its site lies at the reach's middle, and faces downstream.
#[derive(Clone, Copy)]
pub(super) struct ValleyStretch {
    pub site: LandformSite,
    pub reach: RiverReach,
    pub length_m: f32,
    pub half_width_m: f32,
}

impl AsRef<LandformSite> for ValleyStretch {
    fn as_ref(&self) -> &LandformSite {
        &self.site
    }
}

impl ValleyStretch {
    pub fn new(scale: &LevelContext, reach: &RiverReach, half_width_m: f32) -> Self {
        let from = reach.from.place.direction;
        let to = reach.to.place.direction;
        let length_m = length_m(scale, reach);
        let site =
            LandformSite::new((from + to).normalize(), to - from, 0.5 * length_m + half_width_m);
        Self { site, reach: *reach, length_m, half_width_m }
    }

    /// 0 abreast of the upper end and 1 abreast of the lower, and so on beyond them.
    #[inline(always)]
    pub fn along(&self, flat_m: Vec2) -> f32 {
        flat_m.x / self.length_m + 0.5
    }

    #[inline(always)]
    pub fn distance_m(&self, flat_m: Vec2) -> f32 {
        Vec2::new((flat_m.x.abs() - 0.5 * self.length_m).max(0.0), flat_m.y).length()
    }

    /// The valley's floor abreast of a place. Its slope is continued beyond the ends.
    #[inline(always)]
    pub fn floor_m(&self, flat_m: Vec2) -> f32 {
        lerp(self.reach.from.floor_m, self.reach.to.floor_m, self.along(flat_m))
    }
}

pub(super) fn length_m(scale: &LevelContext, reach: &RiverReach) -> f32 {
    let radians = reach.from.place.direction.distance(reach.to.place.direction);
    ((radians * scale.planet.grid.radius_m()) as f32).max(1e-3)
}

/// Fall over length.
pub(super) fn gradient(scale: &LevelContext, reach: &RiverReach) -> f32 {
    (reach.from.floor_m - reach.to.floor_m) / length_m(scale, reach)
}
