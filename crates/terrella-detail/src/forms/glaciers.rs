//! Valley glaciers: one sloping surface of ice, with moraines and crevasses.

use std::collections::HashMap;

use glam::DVec3;
use terrella_planet::Water;
use terrella_planet::base::hash::smooth_noise;
use terrella_planet::base::math::{inverse_lerp, lerp, ramp, smoothstep};

use super::canvas::{LandformCanvas, LandformSite, set_dry};
use super::course::ValleyStretch;
use super::ice_flow::{BORN_AT_M, IcedReaches, ReachIce, iced_reaches};
use super::margin_troughs::MarginTrough;
use crate::refine::{LONGEST_REACH, LevelContext, PaddedTile};
use crate::rivers::{RiverReach, Vertex};
use crate::tile::{DetailTile, RIVER_RANGE};

/// Half the width, for each metre of thickness.
const WIDTH: f32 = 6.5;
/// A course reaches this many times as far as its ice.
const MARGIN: f32 = 1.4;
/// It thins to this share at its snout.
const SNOUT_THICKNESS: f32 = 0.3;
/// The share of its thickness by which the surface bulges in the middle.
const CAMBER: f32 = 0.2;
/// Its edge moves in and out by this share, over this distance.
const LOBES: f32 = 0.25;
const LOBE_M: f64 = 700.0;
/// As shares of the ice's thickness: a moraine's height, and how far the ice falls short of its crest and its outer foot.
const MORAINE: f32 = 0.1;
const MORAINE_CREST: f32 = 0.17;
const MORAINE_FOOT: f32 = 0.51;
/// Crevasses fade out between these spacings.
const CREVASSES_SHOWN_M: [f32; 2] = [8.0, 30.0];
const CREVASSE_M: f32 = 4.0;
const CREVASSE_LENGTH_M: f64 = 160.0;
const CREVASSE_FIELD_M: f64 = 600.0;
/// The ice falls so far from one to the next.
const CREVASSE_FALL_M: f32 = 4.0;
/// On steeper ice they would be closer than the samples.
const CREVASSED_GRADIENT: [f32; 2] = [0.16, 0.1];

pub(super) fn half_width_m(thickness_m: f32) -> f32 {
    WIDTH * thickness_m + 1.0
}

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

/// Returns the courses that are new. Where ice is born on an older course, that one takes it in.
pub(super) fn born(
    scale: &LevelContext,
    window: &PaddedTile,
    older: &mut [ValleyStretch],
) -> Vec<ValleyStretch> {
    let ice = iced_reaches(scale, window);
    if ice.is_empty() {
        return Vec::new();
    }
    let mut older: HashMap<[u64; 3], &mut ValleyStretch> =
        older.iter_mut().map(|course| (course.reach.from.place.bits(), course)).collect();
    let is_new = |new: &ValleyStretch| {
        let Some(old) = older.get_mut(&new.reach.from.place.bits()) else { return true };
        let mut reach = old.reach;
        reach.from.spread_m = reach.from.spread_m.max(new.reach.from.spread_m);
        reach.to.spread_m = reach.to.spread_m.max(new.reach.to.spread_m);
        **old = course(scale, &reach);
        false
    };
    window.reaches.iter().filter_map(|reach| iced(scale, reach, &ice)).filter(is_new).collect()
}

fn iced(scale: &LevelContext, reach: &RiverReach, ice: &IcedReaches) -> Option<ValleyStretch> {
    let ReachIce { thickness_m: from_m, share, calves } = *ice.get(&reach.from.place.bits())?;
    let onward = ice.get(&reach.to.place.bits());
    let is_short = share < 1.0 && onward.is_none();
    let reach = if is_short { reach.halves(scale.planet.grid.radius_m())[0] } else { *reach };
    let snout_m = if calves { from_m } else { SNOUT_THICKNESS * from_m };
    let to_m = onward.map_or(snout_m, |ice| ice.thickness_m.min(1.5 * from_m));
    let from = Vertex { spread_m: from_m, ..reach.from };
    let to = Vertex { spread_m: to_m, ..reach.to };
    Some(course(scale, &RiverReach { from, to, ..reach }))
}

/// Splits the courses as their reaches are split, so that the ice follows its valley's bends.
pub(super) fn refined(scale: &LevelContext, courses: Vec<ValleyStretch>) -> Vec<ValleyStretch> {
    let mut pieces = Vec::new();
    let radius_m = scale.planet.grid.radius_m();
    for ValleyStretch { reach, half_width_m, .. } in courses {
        // While ice is still being born, the courses stay the same pieces as the reaches.
        let by_width_m =
            if 2.0 * scale.spacing_m < BORN_AT_M[1] { 0.9 * half_width_m } else { 0.0 };
        let longest_m = (LONGEST_REACH as f32 * scale.spacing_m).max(by_width_m);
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
            let out = course.distance_m(spot.flat_m) / half_width_m(thickness_m);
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

pub(super) fn lay(
    canvas: &LandformCanvas,
    courses: &[ValleyStretch],
    troughs: &[MarginTrough],
    tile: &mut DetailTile,
) {
    let spacing_m = canvas.scale.spacing_m;
    // The ice's edge spans a sample or two, so that it interpolates to a smooth line.
    let edge_m = 0.25 * spacing_m;
    let sums = ice_sums(canvas, courses, tile.ground_m.len()).into_iter().enumerate();
    for (index, sum) in sums.filter(|(_, sum)| sum.weight > 0.0) {
        let thickness_m = sum.thickness_m / sum.weight;
        let above_ice_m = tile.surface_m[index] - sum.surface_m / sum.weight;
        if above_ice_m > edge_m.max(MORAINE_FOOT * thickness_m) {
            continue;
        }
        let at = canvas.position(index);
        let place_m = canvas.place_m(at);
        let lobes =
            smooth_noise(3, place_m / LOBE_M) + 0.4 * smooth_noise(4, place_m * (3.0 / LOBE_M));
        let out = sum.out * (1.0 + LOBES * lobes.x * ramp(MARGIN, 1.0, sum.out));
        let surface_m = sum.surface_m / sum.weight - thickness_m * CAMBER * out * out;
        let over_m = surface_m - tile.surface_m[index];
        // Where no valley's side holds it in, it thins to nothing.
        let ice_m = over_m.min(1.2 * thickness_m * (1.0 - out * out));
        let trough = troughs.get(index).unwrap_or(&MarginTrough::NONE);
        let ice_m = trough.ice_m(ice_m, tile.surface_m[index]);
        let is_by_lake = tile.water[index] != Water::River && canvas.clear_of_lakes(at) < 1.0;
        let is_shore = tile.water[index] == Water::Sea || is_by_lake;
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
            let crest =
                ramp(0.0, MORAINE_CREST, beyond) * smoothstep(MORAINE_FOOT, MORAINE_CREST, beyond);
            let moraine_m = MORAINE
                * thickness_m
                * crest
                * ramp(-0.5, 0.6, lobes.y)
                * ramp(MARGIN, 1.15, sum.out);
            let moraine_m = moraine_m
                * ramp(0.5, RIVER_RANGE, tile.river[index].distance)
                * (1.0 - trough.levelled(spacing_m));
            set_dry(tile, index, tile.ground_m[index] + moraine_m);
        }
    }
}
