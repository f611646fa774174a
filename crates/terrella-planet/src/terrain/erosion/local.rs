//! The same erosion on a region, for land that a brush has just made.

use super::rivers::FlowStep;
use super::{BASE_LEVEL_M, COARSEST_CELLS, StreamPower, carried_down, rivers, steps_on};
use crate::algorithms::priority_flood;
use crate::terrain::tools::geometry::cell_km;
use crate::terrain::tools::region::GridRegion;

/// Only free cells change. Water leaves them for the sea or for any other cell, at its own height.
pub(in crate::terrain) fn worn_region(
    region: &GridRegion,
    first_m: &[f32],
    is_free: &[bool],
    strength: f32,
    key: u32,
) -> Vec<f32> {
    if strength <= 0.0 || region.is_cancelled() {
        return first_m.to_vec();
    }
    let is_land = region.each(|i| is_free[i] && first_m[i] > BASE_LEVEL_M);
    let mut surface_m = first_m.to_vec();
    if region.grid().edge_cells() > COARSEST_CELLS {
        let coarse = region.halved();
        // Deep water counts as shallow, or it would drown the coast on the coarser grid.
        let shallow_m = |i: usize| first_m[i].max(BASE_LEVEL_M - 60.0);
        let coarse_m =
            coarse.each(|i| region.under(&coarse, i).map(shallow_m).iter().sum::<f32>() / 4.0);
        let is_free = coarse.each(|i| region.under(&coarse, i).iter().all(|&i| is_free[i]));
        let worn_m = worn_region(&coarse, &coarse_m, &is_free, strength, key);
        let change_m = region.doubled(&coarse, &coarse.each(|i| worn_m[i] - coarse_m[i]));
        surface_m = region
            .each(|i| if is_land[i] { carried_down(first_m[i], change_m[i]) } else { first_m[i] });
    }
    let stream = StreamPower { strength, cell_km: cell_km(region.grid()) };
    for step in (0..steps_on(region.grid())).take_while(|_| !region.is_cancelled()) {
        if step > 0 {
            surface_m = region.each(|i| {
                if is_land[i] {
                    let around_m = region.mean_of_sides(i, |s| surface_m[s].max(BASE_LEVEL_M));
                    stream.lifted_and_crept(surface_m[i], around_m, first_m[i])
                } else {
                    surface_m[i]
                }
            });
        }
        let reaches = route(region, &surface_m, &is_land, key);
        stream.cut_and_fill(&mut surface_m, &reaches);
    }
    surface_m
}

/// Priority-Flood from every fixed cell that touches the land.
fn route(region: &GridRegion, surface_m: &[f32], is_land: &[bool], key: u32) -> Vec<FlowStep> {
    let is_open =
        region.each(|i| is_land[i] || region.neighbours(i).iter().any(|&other| is_land[other]));
    let outlets = (0..is_land.len()).filter(|&index| !is_land[index]);
    let mut reaches = Vec::new();
    let mut is_drained = vec![false; is_land.len()];
    for index in priority_flood(region, surface_m, |i| is_open[i], outlets) {
        let index = index as usize;
        let neighbours = region.neighbours(index);
        if is_land[index] {
            let cell = region.cells()[index] as usize;
            let step = rivers::way_down(surface_m, index, cell, neighbours, key, |i| is_drained[i]);
            reaches.push(FlowStep::new(index, neighbours, step));
        }
        is_drained[index] = true;
    }
    reaches
}
