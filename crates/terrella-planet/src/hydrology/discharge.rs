//! Gathers runoff down the network.

use rayon::prelude::*;

use super::drawn::Drawn;
use super::lake::Lakes;
use super::network::Link;
use super::runoff::{annual_runoff_mm, evaporation_mm, flow_m3s, seasons_of};
use super::{DrainageInput, climate_at};
use crate::algorithms::accumulate_flow;
use crate::base::simd::BATCH;
use crate::climate::{Climate, Months};
use crate::sphere::Field;
use crate::terrain::Terrain;

/// The strip that a river keeps wet, and loses water from, is this wide for a flow of 1 m³/s and
/// grows with the root of the flow: so small rivers die in a desert that a great one crosses.
const WETTED_WIDTH_M: f32 = 110.0;
/// Rivers with less than this keep no monthly figures; theirs are those of the local runoff.
pub(super) const SEASONS_KEPT_FROM_M3S: f32 = 30.0;
/// A month's flow over the mean is stored as a byte, in steps of one over this.
pub(super) const SEASON_STEPS: f32 = 32.0;
/// Tasks are kept short, so that a thread can soon go back to the serial work beside them.
const ROWS_A_TASK: usize = 16;
const BATCHES_A_TASK: usize = 256;

/// Each land cell's yearly water.
pub(super) struct Budget {
    pub runoff_mm: Field<f32>,
    runoff_m3s: Field<f32>,
    /// What open water would lose, less the rain on it.
    pub thirst_mm: Field<f32>,
    /// The least flow of each drawn river's cells; empty if there are none.
    least_m3s: Vec<f32>,
}

impl Budget {
    pub fn new(terrain: &Terrain, climate: &Climate, sea: &Field<bool>) -> Self {
        let grid = sea.grid();
        let width = sea.grid().edge_cells() as usize;
        let mut runoff_mm = Field::filled(grid, 0.0);
        let mut thirst_mm = Field::filled(grid, 0.0);
        let rows = runoff_mm.par_chunks_mut(width).zip(thirst_mm.par_chunks_mut(width));
        rows.enumerate().with_max_len(ROWS_A_TASK).for_each(|(row, (runoff_mm, thirst_mm))| {
            for x in (0..width).filter(|x| !sea[row * width + x]) {
                let climate = climate_at(terrain, climate, row * width + x);
                runoff_mm[x] = annual_runoff_mm(&climate);
                thirst_mm[x] = evaporation_mm(&climate) - climate.annual_rain_mm();
            }
        });
        let runoff_m3s = Field::from_fn(grid, |cell| {
            if sea[cell] { 0.0 } else { flow_m3s(runoff_mm[cell], grid.area_m2(cell) as f32) }
        });
        Self { runoff_mm, runoff_m3s, thirst_mm, least_m3s: Vec::new() }
    }

    pub fn with_springs(mut self, drawn: &Drawn) -> Self {
        self.least_m3s = vec![0.0; if drawn.rivers.is_empty() { 0 } else { self.runoff_mm.len() }];
        drawn.rivers.iter().for_each(|(&cell, &(_, flow_m3s))| self.least_m3s[cell] = flow_m3s);
        self
    }

    fn least_m3s(&self, cell: usize) -> f32 {
        self.least_m3s.get(cell).copied().unwrap_or(0.0)
    }

    #[inline]
    pub fn runoff_m3s(&self, cell: usize) -> f32 {
        self.runoff_m3s[cell]
    }

    /// What a cell gives less as lake than as land.
    pub fn lake_loss_m3s(&self, cell: usize) -> f32 {
        let area_m2 = self.runoff_mm.grid().area_m2(cell) as f32;
        flow_m3s(self.thirst_mm[cell] + self.runoff_mm[cell], area_m2)
    }

    pub fn river_loss_m3s(&self, cell: usize, discharge_m3s: f32) -> f32 {
        // Each cell waits on the last, so wet land is spared the root.
        if self.thirst_mm[cell] <= 0.0 {
            return 0.0;
        }
        let length_m = self.runoff_mm.grid().spacing_m() as f32;
        flow_m3s(self.thirst_mm[cell], length_m * WETTED_WIDTH_M * discharge_m3s.sqrt())
    }

    /// The mean flow out of each cell. A lake's whole loss is taken where it drains.
    pub fn gather(&self, order: &[Link], lakes: &Lakes) -> Field<f32> {
        let mut discharge_m3s = Field::filled(self.runoff_mm.grid(), 0.0f32);
        let mut lake_loss_m3s = vec![0.0; lakes.list.len() + 1];
        accumulate_flow(
            order.iter().map(Link::ends),
            &mut discharge_m3s,
            |cell, next, inflow_m3s| {
                let lake = lakes.id[cell];
                let loss_m3s = if lake == 0 {
                    self.river_loss_m3s(cell, inflow_m3s).min(inflow_m3s)
                } else {
                    lake_loss_m3s[lake as usize] += self.lake_loss_m3s(cell);
                    let drains = next.is_none_or(|next| lakes.id[next] != lake);
                    if drains { lake_loss_m3s[lake as usize] } else { 0.0 }
                };
                (inflow_m3s + self.runoff_m3s(cell) - loss_m3s).max(self.least_m3s(cell))
            },
        );
        discharge_m3s
    }

    /// What each cell of `order` gives by itself in each month.
    pub fn own_months_m3s(&self, land: &DrainageInput, order: &[Link]) -> Vec<Months> {
        let mut flows_m3s = vec![[0.0; 12]; order.len()];
        let batches = flows_m3s.par_chunks_mut(BATCH).zip(order.par_chunks(BATCH));
        batches.with_max_len(BATCHES_A_TASK).for_each(|(flows_m3s, links)| {
            let climate = |i: usize| {
                climate_at(land.terrain, land.climate, links[i.min(links.len() - 1)].cell())
            };
            let seasons = seasons_of(&std::array::from_fn(climate));
            for ((flows_m3s, link), shares) in flows_m3s.iter_mut().zip(links).zip(seasons) {
                let runoff_m3s = self.runoff_m3s(link.cell());
                // A drawn river has seasons even where no rain falls.
                let spring_m3s = self.least_m3s(link.cell()).min(1.0);
                *flows_m3s = shares.map(|share| share * runoff_m3s + spring_m3s);
            }
        });
        flows_m3s
    }
}

/// Twelve bytes for each cell with at least [`SEASONS_KEPT_FROM_M3S`], in the cells' order. `flows`
/// are those of [`Budget::own_months_m3s`].
pub(super) fn gather_seasons(
    mut flows: Vec<Months>,
    order: &[Link],
    discharge_m3s: &[f32],
) -> Vec<u8> {
    let mut slot = vec![0u32; discharge_m3s.len()];
    order.iter().zip(0..).for_each(|(link, index)| slot[link.cell()] = index);
    for (index, link) in order.iter().enumerate() {
        let mean_m3s = flows[index].iter().sum::<f32>() / 12.0 + 1e-9;
        flows[index] = flows[index].map(|flow| flow / mean_m3s);
        if let Some(next) = link.next() {
            let shares = flows[index];
            let passed_m3s = discharge_m3s[link.cell()];
            let months = flows[slot[next] as usize].iter_mut().zip(shares);
            months.for_each(|(flow, share)| *flow += share * passed_m3s);
        }
    }
    (0..slot.len())
        .filter(|&cell| discharge_m3s[cell] >= SEASONS_KEPT_FROM_M3S)
        .flat_map(|cell| flows[slot[cell] as usize].map(|x| (x * SEASON_STEPS + 0.5) as u8))
        .collect()
}
