//! River terraces: the old floodplains that step up on either side of a lowland river.
//!
//! Height above the river is turned into a staircase. That never reverses a slope, and the scarps
//! follow the contours, so each side stream notches them.

use terrella_planet::base::math::{lerp, ramp, smoothstep};

use super::canvas::LandformCanvas;
use super::course::{ValleyStretch, gradient};
use super::is_due;
use crate::refine::{LevelContext, PaddedTile};
use crate::tile::DetailTile;

const LEAST_DISCHARGE_M3S: f32 = 12.0;
const STEEPEST_GRADIENT: f32 = 0.006;
/// Terraces reach this many times as far as the floodplain, and are born at this many samples.
const WIDTH: f32 = 3.5;
const BORN_AT_SAMPLES: f32 = 4.0;
const WIDEST_SAMPLES: f32 = 12.0;
/// Ground this near the river's height is today's floodplain, and is left as it is.
const FLOODPLAIN_M: f32 = 4.0;
/// The height of each terrace's tread above that.
const TREADS_M: [f32; 3] = [0.0, 7.0, 21.0];
/// The share of a step that becomes its scarp. It is more where samples are far apart, so that on a
/// typical slope a scarp is a few of them wide.
const SCARP: [f32; 2] = [0.14, 0.6];
const SCARP_A_METRE: f32 = 0.005;
/// The share of the old slope that is left on the treads.
const TREAD_SLOPE: f32 = 0.15;
/// They fade in between these spacings.
const SHOWN_M: [f32; 2] = [500.0, 200.0];

pub(super) fn born(scale: &LevelContext, window: &PaddedTile) -> Vec<ValleyStretch> {
    let rivers = window.reaches.iter().filter(|reach| {
        reach.formative_m3s >= LEAST_DISCHARGE_M3S && reach.lake == 0 && !reach.in_delta
    });
    let courses = rivers.filter_map(|reach| {
        let half_width_m = WIDTH * reach.plain_half_width_m();
        let has_terraces = is_due(scale, half_width_m, BORN_AT_SAMPLES)
            && reach.to.floor_m > 0.0
            && gradient(scale, reach) < STEEPEST_GRADIENT;
        let half_width_m = half_width_m.min(WIDEST_SAMPLES * scale.spacing_m);
        has_terraces.then(|| ValleyStretch::new(scale, reach, half_width_m))
    });
    courses.collect()
}

pub(super) fn lay(canvas: &LandformCanvas, courses: &[ValleyStretch], tile: &mut DetailTile) {
    let shown = ramp(SHOWN_M[0], SHOWN_M[1], canvas.scale.spacing_m);
    if shown == 0.0 || !courses.iter().any(|course| canvas.touches(&course.site)) {
        return;
    }
    let scarp = (SCARP_A_METRE * canvas.scale.spacing_m).clamp(SCARP[0], SCARP[1]);
    // The summed weight of the reaches near each sample, and of their floors.
    let mut sums = vec![(0.0f32, 0.0f32); tile.ground_m.len()];
    for ValleyStretch { site, reach, length_m, .. } in courses {
        let floor_m = 0.5 * (reach.from.floor_m + reach.to.floor_m);
        canvas.each(site, |spot| {
            let near = 1.0 - spot.flat_m.length_squared() / (site.reach_m * site.reach_m);
            let weight = near * near * length_m / site.reach_m;
            let sum = &mut sums[spot.index];
            *sum = (sum.0 + weight, sum.1 + weight * floor_m);
        });
    }
    for (index, &(weight, floors_m)) in sums.iter().enumerate().filter(|(_, sum)| sum.0 > 0.0) {
        let above_m = tile.ground_m[index] - floors_m / weight - FLOODPLAIN_M;
        let share =
            shown * smoothstep(0.0, 0.25, weight) * canvas.clear_of_lakes(canvas.position(index));
        tile.ground_m[index] += share * (stepped_m(above_m, scarp) - above_m);
    }
}

#[inline(always)]
pub(super) fn stepped_m(above_m: f32, scarp: f32) -> f32 {
    let step = TREADS_M.windows(2).find(|step| (step[0]..step[1]).contains(&above_m));
    step.map_or(above_m, |step| {
        let within = ramp(step[0], step[1], above_m);
        let stepped = smoothstep(0.4 - 0.5 * scarp, 0.4 + 0.5 * scarp, within);
        lerp(step[0], step[1], lerp(stepped, within, TREAD_SLOPE))
    })
}
