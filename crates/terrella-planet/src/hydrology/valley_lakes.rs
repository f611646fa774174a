//! Lakes that flood a stretch of river, in basins too narrow for the world's grid to hold.

use super::lake::{Lake, Lakes};
use super::network::Link;
use super::{DrainageInput, Water};
use crate::base::hash::{hash1, unit};
use crate::base::math::{lerp, smoothstep};

/// Lakes for each 1,000 km² of wet land of middling roughness.
const SMALL_PER_1000_KM2: f32 = 0.1;
const GLACIAL_PER_1000_KM2: f32 = 0.75;
/// A greater river would have silted the basin up.
const GREATEST_INFLOW_M3S: f32 = 4000.0;
const RIFT_FLOOR: u8 = 130;
const RIFT_RIVER_FROM_M3S: f32 = 15.0;

pub(super) struct Flooding<'a> {
    pub land: &'a DrainageInput<'a>,
    pub discharge_m3s: &'a [f32],
    pub runoff_mm: &'a [f32],
    pub height_m: &'a mut [f32],
    pub lakes: &'a mut Lakes,
}

impl Flooding<'_> {
    /// Works from the mouths upstream, so that each lake starts at its outlet.
    pub fn run(self, order: &[Link]) {
        for make in [Self::rift_lake, Self::glacial_or_small_lake] {
            for cell in order.iter().rev().map(|link| link.cell()) {
                if self.lakes.id[cell] == 0
                    && self.height_m[cell] > 2.0
                    && let Some((lake, cells)) = make(&self, cell)
                {
                    cells.iter().for_each(|&cell| self.height_m[cell] = lake.level_m);
                    self.lakes.add(lake, &cells);
                }
            }
        }
    }

    fn draw(&self, cell: usize, purpose: u32) -> f32 {
        unit(hash1(self.land.junctions.hash(cell), 10 + purpose))
    }

    fn spacing_m(&self) -> f32 {
        self.land.grid().spacing_m() as f32
    }

    fn free_donors(&self, cell: usize) -> impl Iterator<Item = usize> + '_ {
        self.land.network.donors(cell).filter(|&donor| self.lakes.id[donor] == 0)
    }

    fn main_donor(&self, cell: usize) -> Option<usize> {
        let by_flow =
            |&a: &usize, &b: &usize| self.discharge_m3s[a].total_cmp(&self.discharge_m3s[b]);
        self.free_donors(cell).max_by(by_flow)
    }

    fn rift_lake(&self, outlet: usize) -> Option<(Lake, Vec<usize>)> {
        let rift = &self.land.terrain.rift;
        if rift[outlet] < RIFT_FLOOR
            || self.discharge_m3s[outlet] < RIFT_RIVER_FROM_M3S
            || self.draw(outlet, 0) > self.spacing_m() / 200_000.0
        {
            return None;
        }
        let level_m = self.height_m[outlet];
        let longest_m = lerp(200_000.0, 650_000.0, self.draw(outlet, 1));
        let cells: Vec<usize> = std::iter::successors(Some(outlet), |&cell| self.main_donor(cell))
            .take_while(|&cell| rift[cell] >= RIFT_FLOOR && self.height_m[cell] < level_m + 250.0)
            .take((longest_m / self.spacing_m()) as usize + 1)
            .collect();
        let scoop_m = lerp(350.0, 1300.0, self.draw(outlet, 2));
        let half_width_m = lerp(12_000.0, 20_000.0, self.draw(outlet, 3)).min(self.spacing_m());
        let is_long = cells.len() >= 2 && cells.len() as f32 * self.spacing_m() > 110_000.0;
        is_long.then(|| (Lake::new(Water::RiftLake, level_m, scoop_m, half_width_m), cells))
    }

    fn glacial_or_small_lake(&self, outlet: usize) -> Option<(Lake, Vec<usize>)> {
        let land = self.land;
        let wetness = smoothstep(8.0, 120.0, self.runoff_mm[outlet]);
        let favour = wetness * (0.55 + 1.3 * land.terrain.roughness[outlet]);
        let expected = favour * (land.grid().area_m2(outlet) * 1e-9) as f32;
        let glaciation = land.glaciation(outlet);
        let chance = self.draw(outlet, 4);
        let size = self.draw(outlet, 5);
        let level_m = self.height_m[outlet];
        if self.discharge_m3s[outlet] > GREATEST_INFLOW_M3S {
            None
        } else if chance < (expected * GLACIAL_PER_1000_KM2).min(0.6) * glaciation {
            let open = lerp(1.0, 0.55, smoothstep(0.15, 0.6, land.terrain.roughness[outlet]));
            let scoop_m = lerp(45.0, 300.0, self.draw(outlet, 6) * size);
            let half_width_m = lerp(1300.0, 3400.0, self.draw(outlet, 7)) * open;
            let lake = Lake::new(Water::GlacialLake, level_m, scoop_m, half_width_m);
            let cells = self.flooded_valleys(outlet, lerp(15_000.0, 130_000.0, size * size));
            // A mountain stream has no room for a lake near its source.
            (self.main_donor(outlet).is_some() || self.draw(outlet, 9) < 0.6 * open * open)
                .then_some((lake, cells))
        } else if chance < (expected * SMALL_PER_1000_KM2).min(0.2) * (1.0 - glaciation) {
            let half_width_m = lerp(1700.0, 6000.0, size * size).min(0.3 * self.spacing_m());
            let scoop_m = lerp(6.0, 30.0, self.draw(outlet, 6));
            Some((Lake::new(Water::SmallLake, level_m, scoop_m, half_width_m), vec![outlet]))
        } else {
            None
        }
    }

    /// The main valley above an outlet, and some of its branches, as far as they stay low.
    fn flooded_valleys(&self, outlet: usize, length_m: f32) -> Vec<usize> {
        let highest_m = self.height_m[outlet] + 60.0 + 0.35 * self.land.relief_m[outlet];
        let mut cells = Vec::new();
        let mut heads = vec![(outlet, length_m)];
        while let Some((cell, left_m)) = heads.pop() {
            cells.push(cell);
            let main = self.main_donor(cell);
            for donor in self.free_donors(cell).filter(|&donor| self.height_m[donor] < highest_m) {
                let share = if Some(donor) == main { 1.0 } else { 0.6 * self.draw(donor, 8) };
                let left_m = left_m * share - self.spacing_m();
                if left_m > -0.5 * self.spacing_m() {
                    heads.push((donor, left_m));
                }
            }
        }
        cells
    }
}
