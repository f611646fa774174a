//! Spreads a fan of gravel where a new desert gully leaves its range.

use terrella_planet::base::math::{at_least, ramp};
use terrella_planet::base::simd::{apply, vectorised};

use super::LevelContext;
use crate::raster::Raster;
use crate::rivers::RiverReach;
use crate::sheet::FaceRasters;
use crate::stamp::{LatticeSegment, Runs, each_lane};

/// A fan's radius, in samples of the level at which its gully is born.
const RADIUS: f32 = 5.0;

/// Adds to the fill. Where fans overlap the higher wins, which leaves a crease between them.
#[apply(vectorised)]
pub(super) fn spread(scale: &LevelContext, sheet: &mut FaceRasters, reaches: &[RiverReach]) {
    let mut fans_m = Raster::uniform(sheet.patch.size(), 0.0);
    let is_new = |reach: &&RiverReach| {
        reach.section.fan_m > 0.0 && reach.section.birth_spacing_m == scale.spacing_m
    };
    let mut runs = Runs::default();
    for reach in reaches.iter().filter(is_new) {
        let Some(apex) = LatticeSegment::new(&sheet.patch, &reach.to.place, &reach.to.place) else {
            continue;
        };
        let mut fans_m = fans_m.lanes_mut();
        apex.stamp(
            RADIUS,
            &mut runs,
            #[inline(always)]
            |run| {
                let before_m = fans_m.get(run);
                let raised_m = each_lane(|i| {
                    let left = at_least(1.0 - run.distance[i] * (1.0 / RADIUS), 0.0);
                    at_least(before_m[i], reach.section.fan_m * left * (0.6 + 0.4 * left))
                });
                fans_m.set(run, raised_m);
            },
        );
    }
    for y in (0..sheet.patch.size().y as usize).filter(|_| !fans_m.is_uniform()) {
        let inputs = fans_m.row(y).iter().zip(sheet.lake_room.row(y));
        for (fill_m, (fan_m, &room)) in sheet.fill_m.row_mut(y).iter_mut().zip(inputs) {
            *fill_m += fan_m * ramp(0.0, 10.0, *fill_m) * ramp(0.0, -1.5, room);
        }
    }
}
