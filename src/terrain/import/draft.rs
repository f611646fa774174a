//! Makes a world of a user's heightmap, adding only what the picture lacks.

use super::Heightmap;
use crate::sphere::Field;
use crate::terrain::tools::filters::{blur, resize, update};
use crate::terrain::tools::geometry::{cell_km, regrid};
use crate::terrain::tools::spread::signed_distance_km;
use crate::terrain::{Draft, shaping, tectonic};
use crate::{Progress, Recipe, Result};

/// Steps lower than this do not show as terraces.
const HARMLESS_STEP_M: f32 = 3.0;

pub(in crate::terrain) fn draft(
    heightmap: Heightmap,
    recipe: &Recipe,
    progress: &Progress,
) -> Result<Draft> {
    Ok(match heightmap {
        Heightmap::Metres { elevation_m, step_m } => {
            Draft::bare(without_terraces(elevation_m, step_m))
        }
        Heightmap::Relief { mut elevation_m, step_m } => {
            shaping::set_sea_level(&mut elevation_m, recipe.land);
            Draft::bare(without_terraces(elevation_m, step_m))
        }
        Heightmap::Land { land, elevation_m, step_m } => {
            let seabed_m = around_coasts(&land, recipe, progress)?.elevation_m;
            let mut elevation_m = without_terraces(elevation_m, step_m);
            update(&mut elevation_m, |cell, metres| match land[cell] > 0.5 {
                true => metres.max(0.5),
                false => seabed_m[cell],
            });
            Draft::bare(elevation_m)
        }
        Heightmap::Mask { land } => {
            let mut draft = around_coasts(&land, recipe, progress)?;
            draft.wear(recipe, progress)?;
            hold_coasts(&mut draft.elevation_m, &land);
            draft
        }
    })
}

/// A tectonic world whose coasts are where the share of land passes a half.
fn around_coasts(land: &Field<f32>, recipe: &Recipe, progress: &Progress) -> Result<Draft> {
    let mut dryness = resize(land, &regrid(land.grid(), land.grid().edge_cells().min(512)));
    update(&mut dryness, |_, share| share - 0.5);
    let mut draft = tectonic::draft(recipe, Some(signed_distance_km(&dryness)), progress)?;
    hold_coasts(&mut draft.elevation_m, land);
    Ok(draft)
}

/// Puts every cell on its proper side of sea level. Cells that the coast crosses lie near sea level,
/// which keeps the coast's place within them.
fn hold_coasts(elevation_m: &mut Field<f32>, land: &Field<f32>) {
    const LEAST_M: f32 = 4.0;
    update(elevation_m, |cell, metres| {
        let certainty = (2.0 * land[cell] - 1.0).abs().clamp(0.05, 1.0);
        certainty * if land[cell] > 0.5 { metres.max(LEAST_M) } else { metres.min(-LEAST_M) }
    });
}

/// The smoothest surface that would round to the same greys and has the same coasts.
fn without_terraces(stepped_m: Field<f32>, step_m: f32) -> Field<f32> {
    if step_m < HARMLESS_STEP_M {
        return stepped_m;
    }
    let (mut smooth_m, mut sigma_km) = (stepped_m.clone(), 500.0);
    while sigma_km > 0.6 * cell_km(stepped_m.grid()) {
        smooth_m = blur(&smooth_m, sigma_km);
        update(&mut smooth_m, |cell, metres| {
            let given_m = stepped_m[cell];
            let slack_m = (step_m / 2.0).min(0.9 * given_m.abs());
            metres.max(given_m - slack_m).min(given_m + slack_m)
        });
        sigma_km *= 0.72;
    }
    smooth_m
}
