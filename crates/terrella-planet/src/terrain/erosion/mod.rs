//! Stream-power erosion with deposition.
//!
//! Rivers cut in proportion to slope and the square root of their basin, solved implicitly from the
//! sea upward (Braun and Willett, 2013), while uplift pushes the land back toward its first shape.
//! It runs from a coarse grid to the world's, so great valleys are wide and lie in the same places
//! at any resolution.

mod local;
mod rivers;

use rayon::prelude::*;

pub(super) use self::local::worn_region;
use self::rivers::{FlowStep, Ranked};
use super::tools::filters::{halve, resize, update};
use super::tools::geometry::cell_km;
use crate::base::hash::Seed;
use crate::base::math::{at_least, lerp, ramp};
use crate::sphere::{Field, Grid};
use crate::{Progress, Result};

/// Rivers cut to a sea that stood lower, so their mouths are now drowned.
const BASE_LEVEL_M: f32 = -20.0;
const COARSEST_CELLS: i32 = 128;
/// In one step, a river cuts down over this many times the square root of its basin's area.
const CUTTING: f32 = 0.2;
/// The share of what has been worn away that uplift restores in one step.
const UPLIFT: f32 = 0.22;
/// The share of a hollow's depth that sediment fills; the river cuts the rest through the sill.
const FILLING: f32 = 0.65;
/// A river drops its load where it falls less than this much a cell, for each metre that a step has
/// stripped from its basin on average.
const FALL_PER_LOAD: f32 = 0.08;
/// In metres a kilometre.
const LEAST_GRADE: f32 = 0.02;

pub(super) fn erode(
    elevation_m: &mut Field<f32>,
    strength: f32,
    seed: Seed,
    progress: &Progress,
) -> Result<()> {
    if strength > 0.0 {
        let finest = elevation_m.grid().edge_cells();
        *elevation_m = Erosion { strength, key: seed.key(), finest, progress }.worn(elevation_m)?;
    }
    Ok(())
}

struct Erosion<'a> {
    strength: f32,
    key: u32,
    finest: i32,
    progress: &'a Progress,
}

impl Erosion<'_> {
    fn worn(&self, first_m: &Field<f32>) -> Result<Field<f32>> {
        let grid = first_m.grid();
        let is_sea: Vec<bool> = first_m.iter().map(|&metres| metres <= BASE_LEVEL_M).collect();
        let is_shore =
            |&cell: &usize| !is_sea[cell] && grid.around(cell).iter().any(|&other| is_sea[other]);
        let shore: Vec<u32> = (0..grid.cell_count())
            .into_par_iter()
            .filter(is_shore)
            .map(|cell| cell as u32)
            .collect();
        let mut surface_m = self.start_from_coarser(first_m)?;
        if shore.is_empty() {
            return Ok(surface_m);
        }
        let stream = StreamPower { strength: self.strength, cell_km: cell_km(grid) };
        let steps = steps_on(grid);
        for step in 0..steps {
            if step > 0 {
                surface_m = stream.lift_and_creep(&surface_m, first_m, &is_sea);
            }
            let Ranked { rank, surface_m: mut ranked_m, reaches } =
                rivers::route(&surface_m, &is_sea, &shore, self.key);
            stream.cut_and_fill(&mut ranked_m, &reaches);
            update(&mut surface_m, |cell, metres| match rank[cell] {
                0 => metres,
                rank => ranked_m[rank as usize],
            });
            let level_share = (grid.edge_cells() as f32 / self.finest as f32).powi(2);
            self.progress
                .advance(0.4 + 0.55 * level_share * lerp(0.25, 1.0, step as f32 / steps as f32))?;
        }
        Ok(surface_m)
    }

    fn start_from_coarser(&self, first_m: &Field<f32>) -> Result<Field<f32>> {
        let grid = first_m.grid();
        if grid.edge_cells() <= COARSEST_CELLS {
            return Ok(first_m.clone());
        }
        // Deep water counts as shallow, or it would drown the coast on the coarser grid.
        let coarse_m = halve(&Field::from_fn(grid, |cell| first_m[cell].max(BASE_LEVEL_M - 60.0)));
        let mut change_m = self.worn(&coarse_m)?;
        update(&mut change_m, |cell, metres| metres - coarse_m[cell]);
        let mut surface_m = resize(&change_m, grid);
        update(&mut surface_m, |cell, change_m| carried_down(first_m[cell], change_m));
        Ok(surface_m)
    }
}

fn steps_on(grid: &Grid) -> usize {
    match grid.edge_cells() {
        ..=256 => 8,
        512 => 6,
        _ => 4,
    }
}

/// A height with the change that a coarser grid found for it.
#[inline]
fn carried_down(first_m: f32, change_m: f32) -> f32 {
    let above_m = first_m - BASE_LEVEL_M;
    first_m + if above_m > 0.0 { change_m.clamp(-0.8 * above_m, 3.0 * above_m) } else { 0.0 }
}

/// The laws of one step, on cells of one size.
struct StreamPower {
    strength: f32,
    cell_km: f32,
}

impl StreamPower {
    fn lift_and_creep(
        &self,
        surface_m: &Field<f32>,
        first_m: &Field<f32>,
        is_sea: &[bool],
    ) -> Field<f32> {
        Field::from_rows(surface_m.grid(), |first, row| {
            let width = row.len();
            let [south, here, north] = surface_m.rows_around(first, 0.0);
            let first_m = &first_m[first..][..width];
            let is_sea = &is_sea[first..][..width];
            let sides =
                [&here[2..], &north[1..], &here[..], &south[1..]].map(|side| &side[..width]);
            for (x, (height_m, &here_m)) in row.iter_mut().zip(&here[1..]).enumerate() {
                let side_m = |side: usize| at_least(sides[side][x], BASE_LEVEL_M);
                let around_m = (side_m(0) + side_m(1) + side_m(2) + side_m(3)) / 4.0;
                let land_m = self.lifted_and_crept(here_m, around_m, first_m[x]);
                *height_m = if is_sea[x] { here_m } else { land_m };
            }
        })
    }

    /// Soil creeps downhill and sediment spreads sideways, which smooths lowlands more than crags.
    #[inline]
    fn lifted_and_crept(&self, here_m: f32, around_m: f32, first_m: f32) -> f32 {
        let creep = lerp(0.16, 0.02, ramp(200.0, 1500.0, here_m)) * self.strength.min(1.5);
        let lift = if first_m > here_m { UPLIFT } else { 0.0 };
        here_m + creep * (around_m - here_m) + lift * (first_m - here_m)
    }

    fn cut_and_fill(&self, surface_m: &mut [f32], reaches: &[FlowStep]) {
        let least_fall_m = LEAST_GRADE * self.cell_km;
        // For each cell: the cells of its basin, the metres stripped from them, and the height that
        // would let them all drain without filling.
        let mut basins: Vec<[f32; 3]> =
            surface_m.iter().map(|&metres| [1.0, 0.0, metres]).collect();
        for reach in reaches.iter().rev() {
            let cell = reach.cell as usize;
            let receiver = reach.receiver as usize;
            let [cells, stripped_m, breached_m] = basins[cell];
            let fall_m = (surface_m[cell] - surface_m[receiver].max(BASE_LEVEL_M)).max(0.0);
            let cutting = self.cutting(cells, reach.length, surface_m[receiver]);
            basins[cell][1] = stripped_m + fall_m * cutting / (1.0 + cutting);
            let [below_cells, below_stripped_m, below_breached_m] = basins[receiver];
            basins[receiver] = [
                below_cells + cells,
                below_stripped_m + basins[cell][1],
                below_breached_m.min(breached_m),
            ];
        }
        for reach in reaches {
            let cell = reach.cell as usize;
            let receiver = reach.receiver as usize;
            let [cells, stripped_m, breached_m] = basins[cell];
            let below_m = surface_m[receiver].max(BASE_LEVEL_M);
            let here_m = lerp(breached_m, surface_m[cell], FILLING);
            let cutting = self.cutting(cells, reach.length, below_m);
            let cut_m = (here_m + cutting * below_m) / (1.0 + cutting);
            let graded_m =
                below_m + reach.length * (least_fall_m + FALL_PER_LOAD * stripped_m / cells);
            let deposit_m = (graded_m - cut_m).min(stripped_m / cells).max(0.0);
            surface_m[cell] = (cut_m + deposit_m).max(below_m + 0.2 * least_fall_m);
        }
    }

    /// Little rain reaches the inside of a high plateau, so it is cut from its edges.
    #[inline]
    fn cutting(&self, basin_cells: f32, length_cells: f32, below_m: f32) -> f32 {
        let rain = lerp(1.0, 0.35, ramp(2000.0, 4200.0, below_m));
        self.strength * CUTTING * rain * basin_cells.sqrt() / length_cells
    }
}
