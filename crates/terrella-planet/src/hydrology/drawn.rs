//! Rivers and lakes that strokes have asked for, which are there whatever the climate.

use std::collections::{BTreeMap, BTreeSet};

use super::lake::{Lake, Lakes};
use super::network::{Network, SINK};
use crate::Water;
use crate::algorithms::{Connectivity, flood_fill};
use crate::sphere::Grid;
use crate::terrain::Terrain;
use crate::terrain::sculpt::SculptMark;

/// Any lower, a lake is an arm of the sea.
const LOWEST_LAKE_M: f32 = 1.0;

#[derive(Default)]
pub(super) struct Drawn {
    /// The step that each cell of a river must take, and its least flow.
    pub rivers: BTreeMap<usize, (u8, f32)>,
    /// The level of the water on each cell of a lake.
    pub levels_m: BTreeMap<usize, f32>,
    /// Each lake's cells.
    lakes: Vec<Vec<usize>>,
}

impl Drawn {
    pub fn new(terrain: &Terrain, sea: &[bool]) -> Self {
        let grid = terrain.elevation_m.grid();
        let ground_m = &terrain.elevation_m;
        let marked = |mark: SculptMark| {
            let values = terrain.marks.get(mark).into_iter().flat_map(|field| field.iter());
            values.copied().enumerate().filter(|&(cell, value)| value > 0.0 && !sea[cell])
        };
        let holds_water = |cell: usize, level_m: f32| level_m > LOWEST_LAKE_M.max(ground_m[cell]);
        let mut levels_m: BTreeMap<usize, f32> =
            marked(SculptMark::LakeLevelM).filter(|&(cell, m)| holds_water(cell, m)).collect();
        // A later stroke may have cut a lake's rim, and then it falls to the gap.
        for cells in sheets(grid, &levels_m) {
            let rim = cells.iter().flat_map(|&cell| grid.neighbours(cell));
            let rim_m = rim.map(|cell| levels_m.get(&cell).copied().unwrap_or(ground_m[cell]));
            let level_m = rim_m.fold(levels_m[&cells[0]], f32::min);
            levels_m.extend(cells.into_iter().map(|cell| (cell, level_m)));
        }
        levels_m.retain(|&cell, &mut level_m| holds_water(cell, level_m));

        let river = |(cell, step): (usize, f32)| {
            let step = (step as u8).checked_sub(1).filter(|_| !levels_m.contains_key(&cell))?;
            grid.step(cell, step.into())?;
            Some((cell, (step, terrain.marks.at(SculptMark::RiverM3s, cell))))
        };
        let rivers = marked(SculptMark::RiverStep).filter_map(river).collect();
        Self { rivers, lakes: sheets(grid, &levels_m), levels_m }
    }

    /// Leads all of each lake's water to the cell that the flood reached first.
    pub fn give_lakes_one_outlet(&self, network: &mut Network, rank: &[u32]) {
        let grid = network.grid().clone();
        for cells in &self.lakes {
            let mut left: BTreeSet<usize> = cells.iter().copied().collect();
            let mut reached = Vec::from_iter(cells.iter().copied().min_by_key(|&cell| rank[cell]));
            left.remove(&reached[0]);
            for done in 0..cells.len() {
                for side in grid.sides(reached[done]).into_iter().filter(|side| left.remove(side)) {
                    network.point(side, reached[done]);
                    reached.push(side);
                }
            }
        }
    }

    /// A drawn lake takes the place of any that nature put there, unless that one covers it.
    pub fn add_lakes(&self, network: &mut Network, lakes: &mut Lakes) {
        let mut outlets = Vec::new();
        for cells in &self.lakes {
            let level_m = self.levels_m[&cells[0]];
            if cells.iter().filter_map(|&cell| lakes.at(cell)).any(|lake| lake.level_m > level_m) {
                continue;
            }
            cells.iter().for_each(|&cell| lakes.remove_at(cell));
            lakes.add(Lake::in_hollow(Water::LargeLake, level_m, network.grid()), cells);
            let leaves = |&&cell: &&usize| {
                network.receiver(cell).is_some_and(|next| lakes.id[next] != lakes.id[cell])
            };
            outlets.extend(cells.iter().find(leaves).map(|&outlet| (outlet, level_m)));
        }
        // Water cannot climb to a higher lake, so one that lies under it stays closed.
        for (outlet, level_m) in outlets {
            let below = std::iter::successors(Some(outlet), |&cell| network.land_receiver(cell));
            if below.filter_map(|cell| lakes.at(cell)).any(|lake| lake.level_m > level_m) {
                network.step[outlet] = SINK;
            }
        }
    }
}

/// The groups of cells that share sides and a level.
fn sheets(grid: &Grid, levels_m: &BTreeMap<usize, f32>) -> Vec<Vec<usize>> {
    let mut left = levels_m.clone();
    let mut sheets = Vec::new();
    while let Some((first, level_m)) = left.pop_first() {
        let claim =
            |_, side: usize| left.get(&side) == Some(&level_m) && left.remove(&side).is_some();
        sheets.push(flood_fill(grid, Connectivity::Sides, vec![first], claim));
    }
    sheets
}
