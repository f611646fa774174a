//! Salt pans. An outline is a contour of one field, of the salt lake's cells and of noise, so it is
//! the same at every level but for its finest bays.

use glam::DVec3;
use terrella_planet::Water;
use terrella_planet::base::hash::smooth_noise;
use terrella_planet::base::math::{lerp, ramp, smoothstep};
use terrella_planet::hydrology::Lake;

use super::canvas::{LandformCanvas, LandformSite, cells_near};
use crate::tile::DetailTile;

/// A cell counts as far as this many cells from its centre.
const REACH_CELLS: f32 = 1.35;
/// The cells' summed weight at the outline. A cell of the lake itself counts for less.
const OUTLINE: f32 = 0.62;
const LAKE_WEIGHT: f32 = 0.5;
/// The largest bays, in cells; how far they move the outline; and each finer octave's share.
const BAYS_CELLS: f32 = 0.9;
const BAYS: f32 = 0.6;
const BAYS_GAIN: f32 = 0.6;
/// Ground between these heights above the pan comes to count as so much of a bay.
const SPUR_M: [f32; 2] = [8.0, 70.0];
const SPURS: f32 = 1.6;
/// The land slopes down to the pan over this much of the field.
const SHORE: f32 = 0.22;
/// A lesser stream sinks at the pan's edge.
const LEAST_CROSSING_M3S: f32 = 5.0;

pub(super) fn lay(canvas: &LandformCanvas, tile: &mut DetailTile) {
    let planet = canvas.scale.planet;
    let spacing_m = canvas.scale.spacing_m;
    let cell_m = planet.grid.spacing_m() as f32;
    let key = planet.recipe.seed_for("pans").key();
    let near = weights(canvas, tile.ground_m.len()).into_iter().enumerate();
    for (index, Weights { pan, lake, level_m }) in near.filter(|(_, w)| w.pan + w.lake > 0.0) {
        let at = canvas.position(index);
        let weight = pan + LAKE_WEIGHT * lake;
        let place = canvas.place_m(at) / f64::from(BAYS_CELLS * cell_m);
        let bays = bays(key, place, spacing_m / (BAYS_CELLS * cell_m));
        // It runs up the low ground, and leaves the spurs standing.
        let spur = ramp(SPUR_M[0], SPUR_M[1], tile.ground_m[index] - level_m);
        let inside = (weight - OUTLINE).min(2.0 * BAYS)
            + BAYS * ramp(0.0, 0.4, weight) * (bays - SPURS * spur);
        // Away from the lake's own cells, silt fills any hollow that would hold water.
        let silted =
            ramp(0.5, 0.3, lake / (pan + lake) - 0.3 * bays) * (1.0 - canvas.clear_of_lakes(at));
        let ground_m = &mut tile.ground_m[index];
        let cover = &mut tile.cover[index];
        let pan_m = level_m + Lake::PAN_HEIGHT_M;
        let flat_m = lerp(ground_m.min(pan_m), pan_m, silted);
        *ground_m = lerp(*ground_m, flat_m, smoothstep(-SHORE, 0.0, inside));
        if *ground_m <= level_m {
            continue;
        }
        // The edge is a sample or two wide, so that it interpolates to a smooth line.
        let edge = (1.5 * spacing_m / cell_m).max(0.004);
        let salt = ramp(-edge, edge, inside);
        cover.salt = (255.0 * salt) as u8;
        [cover.sand, cover.watered] =
            [cover.sand, cover.watered].map(|byte| (f32::from(byte) * (1.0 - salt)) as u8);
        if inside > 0.0 && tile.river[index].discharge_m3s < LEAST_CROSSING_M3S {
            tile.river[index].hide();
        }
    }
}

/// The summed weights of the dry and the wet cells of the salt lakes near a sample, and their level.
#[derive(Clone, Copy, Default)]
struct Weights {
    pan: f32,
    lake: f32,
    level_m: f32,
}

/// Empty if no salt lake is near.
fn weights(canvas: &LandformCanvas, count: usize) -> Vec<Weights> {
    let planet = canvas.scale.planet;
    let lakes = &canvas.scale.planet.hydrology.lakes;
    let reach_m = REACH_CELLS * planet.grid.spacing_m() as f32;
    let salt_lake = |cell: usize| lakes.at(cell).filter(|lake| lake.kind() == Water::SaltLake);
    let mut weights = Vec::new();
    for cell in cells_near(canvas.scale, &canvas.frame, reach_m, |cell| salt_lake(cell).is_some()) {
        let level_m = salt_lake(cell).map_or(0.0, |lake| lake.level_m);
        let is_wet = planet.terrain.elevation_m[cell] < level_m;
        let centre =
            (planet.grid.direction(cell) + planet.hydrology.junctions.place(cell)).normalize();
        weights.resize(count, Weights::default());
        canvas.each(&LandformSite::new(centre, DVec3::Z, reach_m), |spot| {
            let near = 1.0 - spot.flat_m.length_squared() / (reach_m * reach_m);
            let sums = &mut weights[spot.index];
            *if is_wet { &mut sums.lake } else { &mut sums.pan } += near * near * near;
            sums.level_m = sums.level_m.max(level_m);
        });
    }
    weights
}

#[inline(always)]
fn bays(key: u32, place: DVec3, spacing: f32) -> f32 {
    let mut frequency = 1.0;
    let mut strength = 1.0;
    let mut sum = 0.0;
    // The greatest bays are always there, or the outline would move as the camera came near.
    while frequency < 3.0 || (frequency * spacing < 0.6 && strength > 0.01) {
        sum += strength * smooth_noise(key, place * f64::from(frequency)).x;
        frequency *= 2.1;
        strength *= BAYS_GAIN;
    }
    sum
}
