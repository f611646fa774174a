//! Fits the surface to the recipe by trial on a coarse grid, whatever the plates happened to do.

use super::surface::TectonicSurface;
use crate::Recipe;
use crate::sphere::{Field, Grid};
use crate::terrain::tools::filters::{level_above, update};
use crate::terrain::tools::geometry::regrid;
use crate::terrain::tools::patch::field_by_patch;

const TRIAL_CELLS: i32 = 64;
/// Earth-like heights before erosion, as the trial grid sees them.
const MEDIAN_LAND_M: f32 = 470.0;
const HIGH_GROUND_M: f32 = 4500.0;
/// The share of the land that lies above [`HIGH_GROUND_M`].
const HIGH_GROUND_SHARE: f64 = 0.015;
const MEDIAN_SEABED_M: f32 = -4200.0;
/// How much of the way to those heights a world is taken; the rest is its own character.
const PULL: f32 = 0.75;

pub(super) fn to_recipe(surface: &mut TectonicSurface, recipe: &Recipe) {
    let grid = regrid(&recipe.grid(), TRIAL_CELLS);
    let trial_m = match surface.fixed_coast_km {
        Some(_) => trial(surface, &grid),
        None => advance_coasts(surface, &grid, recipe.land),
    };
    let level_m = |is_land: bool, share: f64| {
        let cells = (0..trial_m.len()).filter(|&cell| (trial_m[cell] > 0.0) == is_land);
        cells.clone().next().map(|_| level_above(&trial_m, cells, share))
    };
    let factor = |wanted_m: f32, is_m: Option<f32>| {
        is_m.map_or(1.0, |is_m| libm::powf(wanted_m / is_m, PULL).clamp(0.7, 1.45))
    };
    surface.plain_height = factor(MEDIAN_LAND_M, level_m(true, 0.5));
    surface.mountain_height =
        factor(HIGH_GROUND_M, level_m(true, HIGH_GROUND_SHARE)) * recipe.mountain_height as f32;
    let deepening = factor(MEDIAN_SEABED_M, level_m(false, 0.5).map(|metres| metres.min(-3700.0)));
    update(&mut surface.regions.ocean_floor_m, |_, metres| metres * deepening);
}

fn trial(surface: &TectonicSurface, grid: &Grid) -> Field<f32> {
    field_by_patch(grid, |patch| {
        let points = patch.points();
        surface.elevation_m(patch, &points, &surface.warped(&points))
    })
}

/// Moves the coasts in or out until the land share is right, and returns the last trial. Moving
/// the sea up or down instead would drown the plains or lay the shelves bare.
fn advance_coasts(surface: &mut TectonicSurface, grid: &Grid, land: f64) -> Field<f32> {
    let mut trial_m = trial(surface, grid);
    let mut tried = None;
    let mut share_per_km = 1.0 / 3500.0;
    for _ in 0..6 {
        let area = |is_land: bool| -> f64 {
            (0..trial_m.len())
                .filter(|&c| (trial_m[c] > 0.0) == is_land)
                .map(|c| grid.area_m2(c))
                .sum()
        };
        let excess = (area(true) / (area(true) + area(false)) - land) as f32;
        if excess.abs() < 0.001 {
            break;
        }
        let km = surface.advance_km;
        if let Some((last_km, last_excess)) = tried.replace((km, excess)) {
            share_per_km = f32::max((excess - last_excess) / (km - last_km), 2e-5);
        }
        surface.advance_km = (km - excess / share_per_km).clamp(-3000.0, 6000.0);
        trial_m = trial(surface, grid);
    }
    trial_m
}
