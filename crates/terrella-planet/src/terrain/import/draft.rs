//! Makes a world of a user's heightmap, adding only what the picture lacks.

use std::path::Path;

use glam::{DVec2, DVec3};

use super::{Heightmap, PicturePlacement, Understanding, UserMap};
use crate::algorithms::FlatRaster;
use crate::base::math::{lerp, ramp, smoothstep};
use crate::sphere::Field;
use crate::terrain::tools::distances::signed_distance_km;
use crate::terrain::tools::filters::{blur, resize, update};
use crate::terrain::tools::fractal::Fractal;
use crate::terrain::tools::geometry::{RADIUS_KM, cell_km, regrid};
use crate::terrain::{RawTerrain, shaping, tectonic};
use crate::{HeightmapBeyond, Progress, Recipe, Result};

/// Land stands at least this high, and sea lies at least this deep, away from the coast.
const LEAST_M: f32 = 4.0;
/// Steps lower than this do not show as terraces.
const HARMLESS_STEP_M: f32 = 3.0;
/// A sketch keeps this much of the generated lowlands, and its heights vary by this share.
const SKETCH_LOWLAND_M: f32 = 180.0;
const SKETCH_VARIETY: f32 = 0.22;
/// Land that a picture's edge cuts runs on for about this share of the picture's shorter side.
const RUN_ON: f32 = 0.1;
/// Generated continents sink by this much toward a picture, over this many nominal kilometres.
const CLEARING_M: f32 = 9000.0;
const CLEARING_KM: f32 = 1600.0;

pub(in crate::terrain) fn draft(
    path: &Path,
    recipe: &Recipe,
    progress: &Progress,
    notes: &mut Vec<String>,
) -> Result<RawTerrain> {
    let understanding = Understanding::new(&UserMap::for_world(path, recipe, progress)?, recipe)?;
    notes.extend(understanding.notes());
    let Understanding { heightmap, placement, .. } = understanding;
    let on_planet = if placement.is_whole() { of_whole } else { of_part };
    let mut draft = on_planet(&heightmap, placement, recipe, progress)?;
    hold_seeds(&mut draft.elevation_m, recipe);
    Ok(draft)
}

/// A seed holds even in a piece of land or sea that is too small for the cells.
fn hold_seeds(elevation_m: &mut Field<f32>, recipe: &Recipe) {
    let grid = elevation_m.grid().clone();
    let lands = recipe.land_at.iter().flatten().map(|place| (place.direction(), 1.0));
    let seas = recipe.sea_at.iter().flatten().map(|place| (place.direction(), -1.0));
    let seeds: Vec<(DVec3, f32)> = lands.chain(seas).collect();
    for &(place, sign) in &seeds {
        if sign * elevation_m.sample(place) <= 0.0 {
            for cell in grid.neighbours(grid.cell_at(place)) {
                elevation_m[cell] = sign * (sign * elevation_m[cell]).max(LEAST_M);
            }
        }
    }
    for (place, sign) in seeds {
        let own_m = &mut elevation_m[grid.cell_at(place)];
        if sign * *own_m <= 0.0 {
            *own_m = sign * LEAST_M;
        }
    }
}

fn of_whole(
    heightmap: &Heightmap<FlatRaster>,
    placement: PicturePlacement,
    recipe: &Recipe,
    progress: &Progress,
) -> Result<RawTerrain> {
    let grid = &recipe.grid();
    let on_grid = |plane: &FlatRaster| {
        Field::from_fn(grid, |cell| placement.sample(plane, grid, grid.direction(cell)))
    };
    Ok(match heightmap.map(on_grid) {
        Heightmap::Metres { elevation_m, step_m } => {
            RawTerrain::bare(without_terraces(elevation_m, step_m))
        }
        Heightmap::Relief { mut elevation_m, step_m } => {
            shaping::set_sea_level(&mut elevation_m, recipe.land);
            RawTerrain::bare(without_terraces(elevation_m, step_m))
        }
        Heightmap::Land { land, elevation_m, step_m } => {
            let seabed_m = around_coasts(&land, recipe, progress)?.elevation_m;
            let mut elevation_m = without_terraces(elevation_m, step_m);
            update(&mut elevation_m, |cell, metres| {
                if land[cell] > 0.5 { metres.max(0.5) } else { seabed_m[cell] }
            });
            RawTerrain::bare(elevation_m)
        }
        Heightmap::Sketch { land, elevation_m } => {
            generated(&land, Some((&elevation_m, &|_| 1.0)), recipe, progress)?
        }
        Heightmap::Mask { land } => generated(&land, None, recipe, progress)?,
    })
}

/// Heights that land is to follow roughly, and their weight in each cell.
type LandSketch<'a> = (&'a Field<f32>, &'a (dyn Fn(usize) -> f32 + Sync));

/// Worn land within given coasts.
fn generated(
    land: &Field<f32>,
    sketch: Option<LandSketch>,
    recipe: &Recipe,
    progress: &Progress,
) -> Result<RawTerrain> {
    let mut draft = around_coasts(land, recipe, progress)?;
    if let Some((sketch_m, weight)) = sketch {
        let grid = land.grid();
        let sketch_m = blur(sketch_m, 1.2 * cell_km(grid));
        let variety = Fractal::new(recipe.seed_for("sketch"), 320.0, 20.0, 0.75).field(grid);
        update(&mut draft.elevation_m, |cell, metres| {
            let drawn_m = sketch_m[cell]
                * recipe.mountain_height as f32
                * (1.0 + SKETCH_VARIETY * variety[cell]).max(0.2);
            let lowland_m = SKETCH_LOWLAND_M * metres / (SKETCH_LOWLAND_M + metres);
            if metres > 0.0 { lerp(metres, drawn_m + lowland_m, weight(cell)) } else { metres }
        });
    }
    draft.wear(recipe, progress)?;
    hold_coasts(&mut draft.elevation_m, land);
    Ok(draft)
}

/// A picture of part of the world, in a world that is generated around it.
fn of_part(
    heightmap: &Heightmap<FlatRaster>,
    placement: PicturePlacement,
    recipe: &Recipe,
    progress: &Progress,
) -> Result<RawTerrain> {
    let grid = &recipe.grid();
    let arcs = placement.arcs(placement.place_at(DVec2::splat(0.5)), 0.0);
    let run_on_km = (RUN_ON * RADIUS_KM * arcs.min_element() as f32).min(0.5 * CLEARING_KM);
    let beyond_km = Field::from_fn(grid, |cell| {
        let direction = grid.direction(cell);
        let position = placement.position(grid.direction(cell));
        let edge = position.clamp(DVec2::ZERO, DVec2::ONE);
        if edge == position {
            0.0
        } else {
            RADIUS_KM * placement.place_at(edge).distance(direction) as f32
        }
    });
    let [x, y, z] = ["x", "y", "z"].map(|axis| {
        Fractal::new(recipe.seed_for("edges").child(axis), 2.0 * run_on_km, run_on_km / 16.0, 0.6)
            .field(grid)
    });
    let cover = Field::from_fn(grid, |cell| {
        smoothstep(2.0 * run_on_km, 0.0, beyond_km[cell] * libm::expf(0.6 * x[cell]))
    });
    // Beyond the edge the picture is read ever more crookedly, or its last pixels would make stripes.
    let on_grid = |plane: &FlatRaster| {
        Field::from_fn(grid, |cell| {
            let stray =
                glam::Vec3::new(x[cell], y[cell], z[cell]) * (0.6 * beyond_km[cell] / RADIUS_KM);
            let place = (grid.direction(cell) + stray.as_dvec3()).normalize();
            if cover[cell] > 0.0 { placement.sample(plane, grid, place) } else { 0.0 }
        })
    };
    let mut land = on_grid(&heightmap.land());
    update(&mut land, |cell, share| share * cover[cell]);
    if recipe.heightmap_beyond == HeightmapBeyond::Continents {
        let mut other_m = tectonic::draft(recipe, None, progress)?.elevation_m;
        shaping::set_sea_level(&mut other_m, recipe.land.min(0.98));
        update(&mut land, |cell, share| {
            let nearness = ramp(CLEARING_KM, 0.0, beyond_km[cell] * libm::expf(0.3 * y[cell]));
            let sunk_m = other_m[cell] - CLEARING_M * nearness.powi(3);
            share.max(ramp(-20.0, 20.0, sunk_m) * (1.0 - cover[cell]))
        });
    }
    let given_m = heightmap.elevation_m().map(on_grid);
    let weight = |cell: usize| cover[cell].powi(2);
    let (given_m, step_m) = match (heightmap, given_m) {
        (
            &(Heightmap::Metres { step_m, .. }
            | Heightmap::Relief { step_m, .. }
            | Heightmap::Land { step_m, .. }),
            Some(given_m),
        ) => (given_m, step_m),
        (_, sketch_m) => {
            return generated(
                &land,
                sketch_m.as_ref().map(|of| (of, &weight as _)),
                recipe,
                progress,
            );
        }
    };
    let mut draft = generated(&land, None, recipe, progress)?;
    let given_m = without_terraces(given_m, step_m);
    let has_seabed = !matches!(heightmap, Heightmap::Land { .. });
    update(&mut draft.elevation_m, |cell, metres| match land[cell] > 0.5 {
        true => lerp(metres, given_m[cell].max(0.5), weight(cell)),
        false if has_seabed => lerp(metres, given_m[cell].min(-0.5), weight(cell)),
        false => metres,
    });
    Ok(draft)
}

/// A tectonic world whose coasts are where the share of land passes a half.
fn around_coasts(land: &Field<f32>, recipe: &Recipe, progress: &Progress) -> Result<RawTerrain> {
    let mut dryness = resize(land, &regrid(land.grid(), land.grid().edge_cells().min(512)));
    update(&mut dryness, |_, share| share - 0.5);
    let mut draft = tectonic::draft(recipe, Some(signed_distance_km(&dryness)), progress)?;
    hold_coasts(&mut draft.elevation_m, land);
    Ok(draft)
}

/// Puts every cell on its proper side of sea level. Cells that the coast crosses lie near sea level,
/// which keeps the coast's place within them.
fn hold_coasts(elevation_m: &mut Field<f32>, land: &Field<f32>) {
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
    let mut smooth_m = stepped_m.clone();
    let mut sigma_km = 500.0;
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
