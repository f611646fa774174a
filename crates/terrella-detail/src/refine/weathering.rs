//! Weathers the interpolated land: soil creeps, crests stay sharp, and scree gathers under cliffs.

use terrella_planet::base::math::{at_least, at_most, lerp, ramp};
use terrella_planet::base::simd::{apply, vectorised};

use super::LevelContext;
use crate::raster::Raster;
use crate::sheet::{FaceRasters, RIM};
use crate::subdivision::Faceted;

/// Creep rounds slopes gentler than the first of these, and leaves those steeper than the second.
const CREEPING_SLOPE: f32 = 0.12;
const BARE_SLOPE: f32 = 0.42;
const CREEP: f32 = 0.4;
/// The share of a bare crest's curvature that is added back, on coarse samples and under soil.
const SHARPENING: [f32; 2] = [0.4, 0.1];
/// The share of a hollow down a bare slope that scree fills at each fine level.
const SCREE: f32 = 0.15;
/// Crests between slopes from the first of these to the second become knife ridges, by this share.
const ROUNDED_SLOPE: f32 = 0.08;
const KNIFE_SLOPE: f32 = 0.35;
/// It is less on fine samples, whose lattice would saw a crest into teeth.
const FACETING: [f32; 2] = [0.9, 0.25];
/// How much curvature counts against a slope, since a crest or a floor has no one fall line.
const CURVATURE_DOUBT: f32 = 0.6;

/// How the rock of the level above is to be interpolated.
pub(super) fn facets(scale: &LevelContext) -> Faceted {
    let above_m = 2.0 * scale.spacing_m;
    let per_rise = 1.0 / ((KNIFE_SLOPE - ROUNDED_SLOPE) * above_m);
    Faceted {
        gentle: ROUNDED_SLOPE * above_m,
        per_rise,
        sharpness: lerp(FACETING[0], FACETING[1], scale.soil()),
    }
}

/// A row of samples and their eight neighbours, from south-west to north-east.
#[inline(always)]
pub(super) fn stencil(padded: &Raster, y: usize, rim: usize, width: usize) -> [&[f32]; 9] {
    let row = |dy: usize| &padded.row(y + rim - 1 + dy)[rim - 1..][..width + 2];
    let s = row(0);
    let c = row(1);
    let n = row(2);
    let west = 0..width;
    let middle = 1..width + 1;
    let east = 2..width + 2;
    [
        &s[west.clone()],
        &s[middle.clone()],
        &s[east.clone()],
        &c[west.clone()],
        &c[middle.clone()],
        &c[east.clone()],
        &n[west],
        &n[middle],
        &n[east],
    ]
}

/// Sets the rock and the fill from their interpolated values, which have a rim. Returns the rock's rise
/// for a step along each axis, which fades on crests and floors.
#[apply(vectorised)]
pub(super) fn weather(
    scale: &LevelContext,
    sheet: &mut FaceRasters,
    rock_m: &Raster,
    fill_m: &Raster,
) -> [Raster; 2] {
    let size = sheet.patch.size();
    let width = size.x as usize;
    let shore_m = super::lakes::levels_m(scale, sheet);
    let [mut rises_x, mut rises_y] = [(); 2].map(|()| Raster::dense(size, 0.0));
    let creeping_m = CREEPING_SLOPE * scale.spacing_m;
    let bare_m = BARE_SLOPE * scale.spacing_m;
    let sharpening = lerp(SHARPENING[0], SHARPENING[1], scale.soil());
    let scree = SCREE * scale.soil();
    let mut hollow_m = vec![0.0; width];
    for y in 0..size.y as usize {
        let shore_m = &shore_m.row(y)[..width];
        let [sw, s, se, w, c, e, nw, n, ne] = stencil(rock_m, y, RIM as usize, width);
        let rise_x = &mut rises_x.row_mut(y)[..width];
        let rise_y = &mut rises_y.row_mut(y)[..width];
        let hollow_m = &mut hollow_m[..width];
        let far = |dx: usize, dy: usize| &rock_m.row(y + 2 * dy)[2 * dx..][..width];
        let [sw2, s2, se2, w2, e2, nw2, n2, ne2] = [
            far(0, 0),
            far(1, 0),
            far(2, 0),
            far(0, 1),
            far(2, 1),
            far(0, 2),
            far(1, 2),
            far(2, 2),
        ];
        for x in 0..width {
            let east = 0.1 * ((e2[x] - w2[x]) + (e[x] - w[x]))
                + 0.05 * ((ne2[x] - nw2[x]) + (se2[x] - sw2[x]));
            let north = 0.1 * ((n2[x] - s2[x]) + (n[x] - s[x]))
                + 0.05 * ((ne2[x] - se2[x]) + (nw2[x] - sw2[x]));
            let xx = (w2[x] - c[x]) + (e2[x] - c[x]);
            let yy = (s2[x] - c[x]) + (n2[x] - c[x]);
            let xy = 0.25 * ((ne2[x] - nw2[x]) + (sw2[x] - se2[x]));
            let rise2 = east * east + north * north + 1e-9;
            let bend2 = xx * xx + yy * yy + 2.0 * xy * xy;
            let down_m = (east * east * xx + 2.0 * east * north * xy + north * north * yy)
                / (rise2 + 0.1 * bend2);
            hollow_m[x] = at_least(down_m, 0.0);
            let sureness = rise2 / (rise2 + CURVATURE_DOUBT * bend2);
            rise_x[x] = east * sureness;
            rise_y[x] = north * sureness;
        }
        let out_m = &mut sheet.rock_m.row_mut(y)[..width];
        for x in 0..width {
            let sides = (w[x] + e[x]) + (s[x] + n[x]);
            let corners = (sw[x] + ne[x]) + (se[x] + nw[x]);
            let blur_m = 0.125 * sides + 0.0625 * corners - 0.75 * c[x];
            let across = (w[x] - c[x]).abs() + (e[x] - c[x]).abs();
            let up = (s[x] - c[x]).abs() + (n[x] - c[x]).abs();
            let bare = ramp(creeping_m, bare_m, 0.5 * (across * across + up * up).sqrt());
            let change_m = lerp(
                CREEP * blur_m,
                sharpening * at_least(-blur_m, 0.0) + scree * hollow_m[x],
                bare,
            );
            // No sample changes sides of a shore.
            let most_m = 0.5 * (c[x] - shore_m[x]).abs();
            out_m[x] = c[x] + at_most(at_least(change_m, -most_m), most_m);
        }
        let [sw, s, se, w, c, e, nw, n, ne] = stencil(fill_m, y, RIM as usize, width);
        let out_m = &mut sheet.fill_m.row_mut(y)[..width];
        for x in 0..width {
            let sides = (w[x] + e[x]) + (s[x] + n[x]);
            let corners = (sw[x] + ne[x]) + (se[x] + nw[x]);
            let most_m = 0.5 * (c[x] - shore_m[x]).abs();
            let blur_m = 0.125 * sides + 0.0625 * corners - 0.75 * c[x];
            out_m[x] = c[x] + at_most(at_least(blur_m, -most_m), most_m);
        }
    }
    [rises_x, rises_y]
}
