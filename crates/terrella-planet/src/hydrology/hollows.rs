//! Decides what becomes of each hollow: a gorge drains it, a lake fills it, or it stays closed.

use super::discharge::Budget;
use super::lake::{Lake, Lakes};
use super::network::{Link, SINK};
use super::{DrainageInput, Water};
use crate::algorithms::MinQueue;
use crate::base::math::smoothstep;

/// A smaller or shallower hollow is taken to be silted up.
const LEAST_LAKE_KM2: f32 = 1200.0;
const LEAST_MEAN_DEPTH_M: f32 = 15.0;
/// However smooth its rim, the greatest river cuts this deep through it.
const GREAT_GORGE_M: f32 = 190.0;
/// A salt pan covers this many times the area of its lake, and at least this share of the hollow.
const PAN_OVER_LAKE: f32 = 2.0;
const PAN_SHARE: f32 = 0.12;
/// Ground higher than this above the lake is never part of its pan.
const PAN_RISE_M: f32 = 45.0;

/// What is left under water behind one sill, once the river has cut as deep as it can.
struct Pond {
    level_m: f32,
    /// The outlet comes first.
    cells: Vec<usize>,
}

/// Makes the large lakes, and turns the network of each closed basin toward its bottom.
pub(super) fn fill(land: &mut DrainageInput, budget: &Budget) -> Lakes {
    let order = land.network.upstream_first();
    let mut lakes = Lakes::none(land.grid());
    let mut ponds = ponds(land, &order, &budget.gather(&order, &lakes));
    ponds.retain(|pond| is_lake_sized(land, pond));
    for pond in &ponds {
        let in_rift = pond.cells.iter().filter(|&&cell| land.terrain.rift[cell] > 100).count();
        let kind = if in_rift * 2 > pond.cells.len() { Water::RiftLake } else { Water::LargeLake };
        lakes.add(Lake::in_hollow(kind, pond.level_m, land.grid()), &pond.cells);
    }

    let discharge_m3s = budget.gather(&order, &lakes);
    for (index, pond) in ponds.iter().enumerate() {
        if discharge_m3s[pond.cells[0]] == 0.0 {
            let inflow_m3s = (land.network.donors(pond.cells[0]).map(|cell| discharge_m3s[cell]))
                .sum::<f32>()
                + budget.runoff_m3s(pond.cells[0]);
            close(land, budget, &mut lakes, index, pond, inflow_m3s);
        }
    }
    land.drawn.add_lakes(&mut land.network, &mut lakes);
    // With no sea, water gathers at the planet's lowest place, or where a drawn river is shut in.
    let is_bottom = |&cell: &usize| land.network.step[cell] == SINK && lakes.id[cell] == 0;
    let bottoms: Vec<usize> = order.iter().map(|link| link.cell()).filter(is_bottom).collect();
    for cell in bottoms.into_iter().filter(|&cell| discharge_m3s[cell] > 0.0) {
        let level_m = land.ground_m[cell].min(lowest_lake_above_m(land, &lakes, cell));
        let lake = Lake::new(Water::SaltLake, level_m, 10.0, 0.5 * land.grid().spacing_m() as f32);
        lakes.add(lake, &[cell]);
    }
    lakes
}

fn lowest_lake_above_m(land: &DrainageInput, lakes: &Lakes, bottom: usize) -> f32 {
    let mut lowest_m = f32::MAX;
    let mut cells = vec![bottom];
    while let Some(cell) = cells.pop() {
        match lakes.at(cell) {
            Some(lake) => lowest_m = lowest_m.min(lake.level_m),
            None => cells.extend(land.network.donors(cell)),
        }
    }
    lowest_m
}

fn ponds(land: &DrainageInput, order: &[Link], discharge_m3s: &[f32]) -> Vec<Pond> {
    const NONE: u32 = u32::MAX;
    let mut level_m = vec![0.0f32; discharge_m3s.len()];
    let mut pond_of = vec![NONE; discharge_m3s.len()];
    let mut ponds: Vec<Pond> = Vec::new();
    for link in order.iter().rev() {
        let cell = link.cell();
        let power = smoothstep(1.0, 4.4, libm::log10f(discharge_m3s[cell] + 1.0));
        // Where ice has lately been, rivers have had little time to cut through plains.
        let great_m = GREAT_GORGE_M * power * power * (1.0 - 0.75 * land.reached_by_ice(cell));
        let gorge_m = land.relief_m[cell] * (0.15 + 1.1 * power) + great_m;
        // A drawn river has cut through whatever is in its way.
        let is_cut = land.drawn.rivers.contains_key(&cell);
        let sill_m = if is_cut { 0.5 } else { (land.ground_m[cell] - gorge_m).max(0.5) };
        let below_m = link.next().map_or(0.0, |next| level_m[next]);
        if let Some(&drawn_m) = land.drawn.levels_m.get(&cell).filter(|&&m| m >= below_m) {
            level_m[cell] = drawn_m;
            continue;
        }
        level_m[cell] = sill_m.max(below_m);
        let joined = link.next().map(|next| pond_of[next]).filter(|&pond| pond != NONE);
        let is_drowned = land.terrain.elevation_m[cell] < below_m;
        match joined {
            // A strait between two basins is part of their lake if its floor is under water.
            Some(pond) if sill_m <= below_m => pond_of[cell] = pond,
            _ if is_drowned && sill_m <= below_m => {
                pond_of[cell] = ponds.len() as u32;
                ponds.push(Pond { level_m: below_m, cells: Vec::new() });
            }
            _ => continue,
        }
        ponds[pond_of[cell] as usize].cells.push(cell);
    }

    // Valleys that lead to no drowned cell are shore, not strait.
    let mut is_lake = vec![false; discharge_m3s.len()];
    for pond in &mut ponds {
        for &cell in pond.cells.iter().rev() {
            is_lake[cell] |= land.terrain.elevation_m[cell] < pond.level_m;
            if let Some(next) = land.network.receiver(cell).filter(|_| cell != pond.cells[0]) {
                is_lake[next] |= is_lake[cell];
            }
        }
        pond.cells.retain(|&cell| is_lake[cell]);
    }
    ponds
}

fn is_lake_sized(land: &DrainageInput, pond: &Pond) -> bool {
    let depths_m = pond.cells.iter().map(|&cell| pond.level_m - land.terrain.elevation_m[cell]);
    let mean_depth_m = depths_m.map(|m| m.max(0.0)).sum::<f32>() / pond.cells.len() as f32;
    let area_km2: f64 = pond.cells.iter().map(|&cell| land.grid().area_m2(cell) * 1e-6).sum();
    // Under a metre, the "lake" is an arm of the sea.
    pond.level_m > 1.0
        && pond.cells.len() >= 3
        && area_km2 as f32 >= LEAST_LAKE_KM2
        && mean_depth_m >= LEAST_MEAN_DEPTH_M
}

/// Shrinks a lake that evaporates all it gets, to the size at which it just does.
fn close(
    land: &mut DrainageInput,
    budget: &Budget,
    lakes: &mut Lakes,
    index: usize,
    pond: &Pond,
    mut inflow_m3s: f32,
) {
    let height_m = &land.terrain.elevation_m;
    let id = index as u32 + 1;
    let lowest = pond.cells.iter().min_by(|&&a, &&b| height_m[a].total_cmp(&height_m[b]));
    let bottom = *lowest.unwrap_or(&pond.cells[0]);
    let way_out: Vec<usize> = std::iter::successors(Some(bottom), |&cell| {
        land.network.receiver(cell).filter(|&next| lakes.id[next] == id)
    })
    .collect();
    way_out.windows(2).for_each(|pair| land.network.point(pair[1], pair[0]));
    land.network.step[bottom] = SINK;

    // The pond is now a tree with its root at the bottom: flood it from there, lowest cell first.
    let mut lake = Lake::in_hollow(Water::SaltLake, height_m[bottom].max(0.0), land.grid());
    let mut rim = MinQueue::default();
    rim.push(height_m[bottom], bottom);
    let mut flooded = Vec::new();
    let mut pan_cells = PAN_SHARE * pond.cells.len() as f32;
    while let Some(cell) = rim.pop() {
        let is_past_pan =
            flooded.len() as f32 > pan_cells || height_m[cell] > lake.level_m + PAN_RISE_M;
        // Ground under sea level is always water.
        if inflow_m3s <= 0.0 && is_past_pan && height_m[cell] > 0.0 {
            break;
        }
        flooded.push(cell);

        inflow_m3s -= budget.lake_loss_m3s(cell);
        if inflow_m3s > 0.0 {
            lake.level_m = lake.level_m.max(height_m[cell].min(pond.level_m));
            pan_cells = pan_cells.max(PAN_OVER_LAKE * flooded.len() as f32);
        }
        let in_pond = land.network.donors(cell).filter(|&donor| lakes.id[donor] == id);
        in_pond.for_each(|donor| rim.push(height_m[donor], donor));
    }
    pond.cells.iter().for_each(|&cell| lakes.id[cell] = 0);
    flooded.iter().for_each(|&cell| lakes.id[cell] = id);
    lakes.list[index] = lake;
}
