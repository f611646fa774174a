//! Ribs and chutes that run down the fall line: one octave of phasor noise, turned across the slope.
//!
//! Each level's ribs follow the ground that the last level's left, so they branch.

use glam::{DVec2, IVec2};
use terrella_planet::base::hash::{hash1, hash2, signed, unit};
use terrella_planet::base::math::{at_least, at_most, inverse_lerp, lerp};
use terrella_planet::base::simd::{apply, vectorised};

use super::LevelContext;
use crate::patch::LatticePatch;
use crate::raster::Raster;
use crate::stamp::{LANES, each_lane};

/// Lengths here are in samples. Each knot of a lattice sends out waves of about this length,
const KNOT_SPACING: i32 = LANES as i32;
const WAVELENGTH: f32 = 6.5;
/// which vary by these shares in length and in height.
const LENGTH_SPREAD: f32 = 0.3;
const HEIGHT_SPREAD: f32 = 0.5;
/// Where waves cancel to less than this, the ribs fade.
const LEAST_PHASOR: f32 = 0.5;
/// A rib's height over the slope's rise in a sample, on coarse samples and under soil. It fades on
/// samples finer and coarser than these.
const HEIGHT: [f32; 2] = [0.9, 1.15];
const FINEST_M: f32 = 55.0;
const COARSEST_M: f32 = 3000.0;
/// Ribs are rounder than chutes, and the ground is cut more than it is built up.
const ROUNDING: f32 = 0.2;
const SINKING: f32 = 0.134;
/// They grow with the slope between these.
const RIBBED_SLOPE: [f32; 2] = [0.02, 0.47];
/// The share of them that is left under soil and on cliffs, and the slopes at which those begin.
const SOIL_RIBS: f32 = 0.6;
const SOIL_SLOPE: [f32; 2] = [0.8, 0.35];
const CLIFF_RIBS: f32 = 0.25;
const CLIFF_SLOPE: [f32; 2] = [0.9, 1.8];

#[derive(Clone)]
pub(super) struct Hillsides {
    pub slope: Raster,
    pub ribs_m: Raster,
}

#[derive(Clone, Copy)]
struct Knot {
    /// In turns, and turns a sample.
    phase: f32,
    frequency: f32,
    strength: f32,
    /// As [`Face::shear`](terrella_planet::sphere::Face::shear) gives it.
    shear: [f32; 3],
}

/// Knots on a cube's edge are the same from both faces.
#[inline(always)]
fn knot_row(key: u32, patch: &LatticePatch, y: i32) -> Vec<Knot> {
    let size = patch.face_intervals();
    let knot = |column: i32| {
        let at = IVec2::new(column * KNOT_SPACING, y).min(IVec2::splat(size));
        let on_cube = patch.face.on_cube(at, size);
        let hash = hash2(hash1(key, on_cube.z as u32), on_cube.x, on_cube.y);
        Knot {
            phase: unit(hash),
            frequency: (1.0 + LENGTH_SPREAD * signed(hash << 10)) / WAVELENGTH,
            strength: 1.0 + HEIGHT_SPREAD * signed(hash << 20),
            shear: patch.face.shear(patch.face.direction(DVec2::from(at) / f64::from(size))),
        }
    };
    (patch.min.x / KNOT_SPACING..=patch.max.x / KNOT_SPACING + 1).map(knot).collect()
}

/// From 1 at whole turns to -1 at half ones.
#[inline(always)]
fn triangle(turns: f32) -> f32 {
    /// Adding 1.5 × 2²³ rounds to a whole number.
    const ROUNDER: f32 = 12_582_912.0;
    1.0 - 4.0 * (turns - ((turns + ROUNDER) - ROUNDER)).abs()
}

#[inline(always)]
fn eased(offset: f32) -> f32 {
    let share = offset / KNOT_SPACING as f32;
    share * share * (3.0 - 2.0 * share)
}

impl Hillsides {
    pub fn level(size: IVec2) -> Self {
        Self { slope: Raster::uniform(size, 0.0), ribs_m: Raster::uniform(size, 0.0) }
    }
}

/// `rises_m` are the ground's, for a step along each axis.
#[apply(vectorised)]
pub(super) fn hillsides(
    scale: &LevelContext,
    patch: &LatticePatch,
    rises_m: &[Raster; 2],
) -> Hillsides {
    let width = patch.size().x as usize;
    let spacing_m = scale.spacing_m;
    let height_m = lerp(HEIGHT[0], HEIGHT[1], scale.soil()) * spacing_m
        / (1.0 + (FINEST_M / spacing_m).powi(2)).sqrt()
        / (1.0 + (spacing_m / COARSEST_M).powi(2));
    let under_soil = lerp(1.0, SOIL_RIBS, scale.soil());
    let first_y = patch.min.y / KNOT_SPACING * KNOT_SPACING;
    let mut knots = [first_y, first_y + KNOT_SPACING].map(|y| knot_row(scale.key, patch, y));
    let mut sides = Hillsides::level(patch.size());
    // Rows are worked on from the knot before the patch, so that each run of lanes lies between two knots.
    let lead = (patch.min.x % KNOT_SPACING) as usize;
    let [mut rise_x, mut rise_y, mut slopes, mut ribs_m] =
        [(); 4].map(|()| vec![[0.0; LANES]; knots[0].len() - 1]);
    for (row, y) in (patch.min.y..=patch.max.y).enumerate() {
        if y % KNOT_SPACING == 0 && y != first_y {
            knots.swap(0, 1);
            knots[1] = knot_row(scale.key, patch, y + KNOT_SPACING);
        }
        rise_x.as_flattened_mut()[lead..][..width].copy_from_slice(rises_m[0].row(row));
        rise_y.as_flattened_mut()[lead..][..width].copy_from_slice(rises_m[1].row(row));
        for run in 0..slopes.len() {
            let corners = [knots[0][run], knots[0][run + 1], knots[1][run], knots[1][run + 1]];
            let (rise_m, wave) =
                waves(&corners, (y % KNOT_SPACING) as f32, &rise_x[run], &rise_y[run]);
            let slope = each_lane(|i| rise_m[i] * (1.0 / spacing_m));
            slopes[run] = slope;
            ribs_m[run] = each_lane(|i| {
                let steepness =
                    at_most(at_least(slope[i], RIBBED_SLOPE[0]), RIBBED_SLOPE[1]) - RIBBED_SLOPE[0];
                (wave[i] - ROUNDING * wave[i] * wave[i] - SINKING)
                    * height_m
                    * steepness
                    * lerp(1.0, under_soil, inverse_lerp(SOIL_SLOPE, slope[i]))
                    * lerp(1.0, CLIFF_RIBS, inverse_lerp(CLIFF_SLOPE, slope[i]))
            });
        }
        sides.slope.row_mut(row).copy_from_slice(&slopes.as_flattened()[lead..][..width]);
        sides.ribs_m.row_mut(row).copy_from_slice(&ribs_m.as_flattened()[lead..][..width]);
    }
    sides
}

/// For a run of samples `dy` above the first two knots: the rise in a sample, and the wave, from about -1
/// in a chute to 1 on a rib.
#[inline(always)]
fn waves(
    corners: &[Knot; 4],
    dy: f32,
    rise_x: &[f32; LANES],
    rise_y: &[f32; LANES],
) -> ([f32; LANES], [f32; LANES]) {
    let [xx, xy, yy] = corners[0].shear;
    let east = each_lane(|i| rise_x[i] * (1.0 / xx));
    let north = each_lane(|i| (rise_y[i] - xy * east[i]) * (1.0 / yy));
    let rise_m = each_lane(|i| (east[i] * east[i] + north[i] * north[i] + 1e-12).sqrt());
    let per_rise = each_lane(|i| 1.0 / rise_m[i]);
    let across_x = each_lane(|i| -north[i] * xx * per_rise[i]);
    let across_y = each_lane(|i| (east[i] * yy - north[i] * xy) * per_rise[i]);
    let [mut cosine, mut sine, mut strength] = [[0.0; LANES]; 3];
    for (corner, knot) in corners.iter().enumerate() {
        let (right, above) = ((corner % 2) as f32, (corner / 2) as f32);
        let by_row = lerp(1.0 - eased(dy), eased(dy), above);
        for i in 0..LANES {
            let dx = i as f32;
            let across = across_x[i] * (dx - right * KNOT_SPACING as f32)
                + across_y[i] * (dy - above * KNOT_SPACING as f32);
            let turns = knot.phase + knot.frequency * across;
            let weight = by_row * lerp(1.0 - eased(dx), eased(dx), right);
            cosine[i] += weight * triangle(turns);
            sine[i] += weight * triangle(turns - 0.25);
            strength[i] += weight * knot.strength;
        }
    }
    (
        rise_m,
        each_lane(|i| {
            strength[i] * cosine[i] / at_least(cosine[i].abs() + sine[i].abs(), LEAST_PHASOR)
        }),
    )
}
