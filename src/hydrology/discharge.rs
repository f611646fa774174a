//! Gathers runoff down the network.

use rayon::prelude::*;

use super::Land;
use super::lake::Lakes;
use super::network::Link;
use super::runoff::{annual_runoff_mm, evaporation_mm, flow_m3s, seasons};
use crate::climate::Months;
use crate::sphere::Field;

/// The strip that a river keeps wet, and loses water from, is this wide for a flow of 1 m³/s and
/// grows with the root of the flow: so small rivers die in a desert that a great one crosses.
const WETTED_WIDTH_M: f32 = 110.0;
/// Rivers with less than this keep no monthly figures; theirs are those of the local runoff.
pub(super) const SEASONS_KEPT_FROM_M3S: f32 = 30.0;
/// A month's flow over the mean is stored as a byte, in steps of one over this.
pub(super) const SEASON_STEPS: f32 = 32.0;

/// Each land cell's yearly water.
pub(super) struct Budget {
    pub runoff_mm: Field<f32>,
    /// What open water would lose, less the rain on it.
    pub thirst_mm: Field<f32>,
    /// The least flow of each drawn river's cells; empty if there are none.
    least_m3s: Vec<f32>,
}

impl Budget {
    pub fn new(land: &Land) -> Self {
        let grid = land.grid();
        let (mut runoff_mm, mut thirst_mm) = (Field::filled(grid, 0.0), Field::filled(grid, 0.0));
        let cells = runoff_mm.par_iter_mut().zip(thirst_mm.par_iter_mut()).enumerate();
        cells.filter(|(cell, _)| !land.network.is_sea(*cell)).for_each(
            |(cell, (runoff_mm, thirst_mm))| {
                let climate = land.climate_at(cell);
                *runoff_mm = annual_runoff_mm(&climate);
                *thirst_mm = evaporation_mm(&climate) - climate.annual_rain_mm();
            },
        );
        let rivers = &land.drawn.rivers;
        let mut least_m3s = vec![0.0; if rivers.is_empty() { 0 } else { grid.cell_count() }];
        rivers.iter().for_each(|(&cell, &(_, flow_m3s))| least_m3s[cell] = flow_m3s);
        Self { runoff_mm, thirst_mm, least_m3s }
    }

    fn least_m3s(&self, cell: usize) -> f32 {
        self.least_m3s.get(cell).copied().unwrap_or(0.0)
    }

    pub fn runoff_m3s(&self, cell: usize) -> f32 {
        flow_m3s(self.runoff_mm[cell], self.runoff_mm.grid().area_m2(cell) as f32)
    }

    /// What a cell gives less as lake than as land.
    pub fn lake_loss_m3s(&self, cell: usize) -> f32 {
        let area_m2 = self.runoff_mm.grid().area_m2(cell) as f32;
        flow_m3s(self.thirst_mm[cell] + self.runoff_mm[cell], area_m2)
    }

    pub fn river_loss_m3s(&self, cell: usize, discharge_m3s: f32) -> f32 {
        let length_m = self.runoff_mm.grid().spacing_m() as f32;
        flow_m3s(self.thirst_mm[cell].max(0.0), length_m * WETTED_WIDTH_M * discharge_m3s.sqrt())
    }

    /// The mean flow out of each cell. A lake's whole loss is taken where it drains.
    pub fn gather(&self, order: &[Link], lakes: &Lakes) -> Field<f32> {
        let mut discharge_m3s = Field::filled(self.runoff_mm.grid(), 0.0f32);
        let mut lake_loss_m3s = vec![0.0; lakes.list.len() + 1];
        for link in order {
            let (cell, lake) = (link.cell(), lakes.id[link.cell()]);
            let inflow_m3s = discharge_m3s[cell];
            let loss_m3s = if lake == 0 {
                self.river_loss_m3s(cell, inflow_m3s).min(inflow_m3s)
            } else {
                lake_loss_m3s[lake as usize] += self.lake_loss_m3s(cell);
                let drains = link.next().is_none_or(|next| lakes.id[next] != lake);
                if drains { lake_loss_m3s[lake as usize] } else { 0.0 }
            };
            discharge_m3s[cell] =
                (inflow_m3s + self.runoff_m3s(cell) - loss_m3s).max(self.least_m3s(cell));
            if let Some(next) = link.next() {
                discharge_m3s[next] += discharge_m3s[cell];
            }
        }
        discharge_m3s
    }

    /// Twelve bytes for each cell with at least [`SEASONS_KEPT_FROM_M3S`], in the cells' order.
    pub fn gather_seasons(&self, land: &Land, order: &[Link], discharge_m3s: &[f32]) -> Vec<u8> {
        let mut slot = vec![0u32; discharge_m3s.len()];
        order.iter().zip(0..).for_each(|(link, index)| slot[link.cell()] = index);
        let own_flow = |link: &Link| -> Months {
            let runoff_m3s = self.runoff_m3s(link.cell());
            // A drawn river has seasons even where no rain falls.
            let spring_m3s = self.least_m3s(link.cell()).min(1.0);
            seasons(&land.climate_at(link.cell())).map(|share| share * runoff_m3s + spring_m3s)
        };
        let mut flows: Vec<Months> = order.par_iter().map(own_flow).collect();
        for (index, link) in order.iter().enumerate() {
            let mean_m3s = flows[index].iter().sum::<f32>() / 12.0 + 1e-9;
            flows[index] = flows[index].map(|flow| flow / mean_m3s);
            if let Some(next) = link.next() {
                let (shares, passed_m3s) = (flows[index], discharge_m3s[link.cell()]);
                let months = flows[slot[next] as usize].iter_mut().zip(shares);
                months.for_each(|(flow, share)| *flow += share * passed_m3s);
            }
        }
        (0..slot.len())
            .filter(|&cell| discharge_m3s[cell] >= SEASONS_KEPT_FROM_M3S)
            .flat_map(|cell| flows[slot[cell] as usize].map(|x| (x * SEASON_STEPS + 0.5) as u8))
            .collect()
    }
}
