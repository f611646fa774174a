//! Valley glaciers: one sloping surface of ice, with moraines and crevasses.

use glam::DVec3;
use terrella_planet::Water;
use terrella_planet::base::hash::smooth_noise;
use terrella_planet::base::math::{inverse_lerp, lerp, ramp, smoothstep};

use super::canvas::{LandformCanvas, LandformSite, set_dry};
use super::course::ValleyStretch;
use super::ice_flow::{IcedReaches, ReachIce, iced_reaches};
use crate::refine::{LevelContext, PaddedTile};
use crate::rivers::{RiverReach, Vertex};
use crate::tile::{DetailTile, RIVER_RANGE};

/// Half the width, for each metre of thickness.
const WIDTH: f32 = 6.5;
/// A course reaches this many times as far as its ice.
const MARGIN: f32 = 1.4;
/// The share of its thickness by which the surface bulges in the middle.
const CAMBER: f32 = 0.2;
/// Its edge moves in and out by this share, over this distance.
const LOBES: f32 = 0.25;
const LOBE_M: f64 = 700.0;
/// As shares of the ice's thickness: a moraine's height, and how far the ice falls short of its crest.
const MORAINE: f32 = 0.1;
const MORAINE_CREST: f32 = 0.17;
/// Crevasses fade out between these spacings.
const CREVASSES_SHOWN_M: [f32; 2] = [8.0, 30.0];
const CREVASSE_M: f32 = 4.0;
const CREVASSE_LENGTH_M: f64 = 160.0;
const CREVASSE_FIELD_M: f64 = 600.0;
/// The ice falls so far from one to the next.
const CREVASSE_FALL_M: f32 = 4.0;
/// On steeper ice they would be closer than the samples.
const CREVASSED_GRADIENT: [f32; 2] = [0.16, 0.1];

/// The ice's thickness at each end of a course is kept in its vertices' `spread_m`.
fn course(scale: &LevelContext, reach: &RiverReach) -> ValleyStretch {
    let widest_m = WIDTH * reach.from.spread_m.max(reach.to.spread_m);
    let course = ValleyStretch::new(scale, reach, MARGIN * widest_m);
    // Its pieces may wander aside.
    let reach_m = course.site.reach_m + 0.3 * course.length_m;
    ValleyStretch {
        site: LandformSite::new(
            course.site.centre,
            reach.to.place.direction - reach.from.place.direction,
            reach_m,
        ),
        ..course
    }
}

pub(super) fn born(scale: &LevelContext, window: &PaddedTile) -> Vec<ValleyStretch> {
    let ice = iced_reaches(scale, window);
    if ice.is_empty() {
        return Vec::new();
    }
    window.reaches.iter().filter_map(|reach| iced(scale, reach, &ice)).collect()
}

fn iced(scale: &LevelContext, reach: &RiverReach, ice: &IcedReaches) -> Option<ValleyStretch> {
    let ReachIce { thickness_m: from_m, share } = *ice.get(&reach.from.place.bits())?;
    let onward = ice.get(&reach.to.place.bits());
    let reach = if share < 1.0 && onward.is_none() { reach.cut(share, 0.0)[0] } else { *reach };
    // The tongue narrows to its snout.
    let to_m = onward.map_or(0.3 * from_m, |ice| ice.thickness_m.min(1.5 * from_m));
    let from = Vertex { spread_m: from_m, ..reach.from };
    let to = Vertex { spread_m: to_m, ..reach.to };
    Some(course(scale, &RiverReach { from, to, ..reach }))
}

/// Splits the courses as their reaches are split, so that the ice follows its valley's bends.
pub(super) fn refined(scale: &LevelContext, courses: Vec<ValleyStretch>) -> Vec<ValleyStretch> {
    let mut pieces = Vec::new();
    let radius_m = scale.planet.grid.radius_m();
    for ValleyStretch { reach, half_width_m, .. } in courses {
        let longest_m = (3.4 * scale.spacing_m).max(0.9 * half_width_m);
        reach.split_into(&mut pieces, f64::from(longest_m) / radius_m, radius_m);
    }
    pieces.iter().map(|reach| course(scale, reach)).collect()
}

/// What the courses near a sample say of the ice there.
#[derive(Clone, Copy)]
struct IceSums {
    /// Shepard's weights, and the weighted heights and thicknesses of the middle of the ice.
    weight: f32,
    surface_m: f32,
    thickness_m: f32,
    gradient: f32,
    /// From the middle of the nearest, in its half-widths.
    out: f32,
}

/// All courses blend into one surface, so that none ends in a step.
fn ice_sums(canvas: &LandformCanvas, courses: &[ValleyStretch], count: usize) -> Vec<IceSums> {
    let mut sums = Vec::new();
    for course in courses.iter().filter(|course| canvas.touches(&course.site)) {
        sums.resize(
            count,
            IceSums { weight: 0.0, surface_m: 0.0, thickness_m: 0.0, gradient: 0.0, out: MARGIN },
        );
        let RiverReach { from, to, .. } = &course.reach;
        canvas.each(&course.site, |spot| {
            let along = course.along(spot.flat_m).clamp(0.0, 1.0);
            let thickness_m = lerp(from.spread_m, to.spread_m, along);
            let out = course.distance_m(spot.flat_m) / (WIDTH * thickness_m + 1.0);
            let near = ramp(MARGIN, 0.0, out);
            let weight = near * near * near * course.length_m * thickness_m;
            let sum = &mut sums[spot.index];
            sum.weight += weight;
            sum.surface_m += weight * (lerp(from.floor_m, to.floor_m, along) + thickness_m);
            sum.thickness_m += weight * thickness_m;
            sum.gradient += weight * (from.floor_m - to.floor_m) / course.length_m;
            sum.out = sum.out.min(out);
        });
    }
    sums
}

/// Crevasses open across the flow, which is along the contours of the ice, in fields.
fn crevasse_m(place_m: DVec3, surface_m: f32, spacing_m: f32) -> f32 {
    let shown = ramp(CREVASSES_SHOWN_M[1], CREVASSES_SHOWN_M[0], spacing_m);
    if shown == 0.0 {
        return 0.0;
    }
    let field = smooth_noise(1, place_m / CREVASSE_FIELD_M);
    let across =
        smooth_noise(2, place_m / CREVASSE_LENGTH_M + f64::from(surface_m / CREVASSE_FALL_M)).x;
    CREVASSE_M * shown * smoothstep(0.0, 0.4, field.x) * ramp(0.2, 0.0, across.abs())
}

pub(super) fn lay(canvas: &LandformCanvas, courses: &[ValleyStretch], tile: &mut DetailTile) {
    let spacing_m = canvas.scale.spacing_m;
    // The ice's edge spans a sample or two, so that it interpolates to a smooth line.
    let edge_m = 0.25 * spacing_m;
    let sums = ice_sums(canvas, courses, tile.ground_m.len()).into_iter().enumerate();
    for (index, sum) in sums.filter(|(_, sum)| sum.weight > 0.0) {
        let at = canvas.position(index);
        let place_m = canvas.place_m(at);
        let thickness_m = sum.thickness_m / sum.weight;
        let lobes =
            smooth_noise(3, place_m / LOBE_M) + 0.4 * smooth_noise(4, place_m * (3.0 / LOBE_M));
        let out = sum.out * (1.0 + LOBES * lobes.x * ramp(MARGIN, 1.0, sum.out));
        let surface_m = sum.surface_m / sum.weight - thickness_m * CAMBER * out * out;
        let over_m = surface_m - tile.surface_m[index];
        // Where no valley's side holds it in, it thins to nothing.
        let ice_m = over_m.min(1.2 * thickness_m * (1.0 - out * out));
        let is_shore = tile.water[index] == Water::Sea || canvas.clear_of_lakes(at) < 1.0;
        // It calves where it meets the sea or one of the world's lakes, and buries lesser water.
        let ice_m = if is_shore { ice_m.min(-12.0 * tile.depth_m[index]) } else { ice_m };
        let cover = &mut tile.cover[index];
        cover.glacier = (255.9 * ramp(-edge_m, edge_m, ice_m) * ramp(MARGIN, 1.2, out)) as u8;
        if ice_m > 0.0 {
            cover.sand = 0;
            cover.salt = 0;
            cover.watered = 0;
            cover.exposure = lerp(cover.exposure.into(), 128.0, ramp(0.0, 20.0, ice_m)) as u8;
            let ice_m = ice_m
                - crevasse_m(place_m, surface_m, spacing_m)
                    * ramp(0.0, 40.0, ice_m)
                    * inverse_lerp(CREVASSED_GRADIENT, sum.gradient / sum.weight);
            tile.surface_m[index] += ice_m;
            tile.ground_m[index] = tile.surface_m[index];
            tile.depth_m[index] = tile.depth_m[index].min(0.0) - ice_m;
            tile.river[index].hide();
        } else if tile.depth_m[index] < -1.0 {
            // A moraine lies along the ice's edge, but for where a stream has cut through it.
            let beyond = -ice_m / thickness_m;
            let crest = ramp(0.0, MORAINE_CREST, beyond)
                * smoothstep(3.0 * MORAINE_CREST, MORAINE_CREST, beyond);
            let moraine_m = MORAINE
                * thickness_m
                * crest
                * ramp(-0.5, 0.6, lobes.y)
                * ramp(MARGIN, 1.15, sum.out);
            let moraine_m = moraine_m * ramp(0.5, RIVER_RANGE, tile.river[index].distance);
            set_dry(tile, index, tile.ground_m[index] + moraine_m);
        }
    }
}
