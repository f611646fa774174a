//! The third stage: where the rain goes. It never changes the terrain's heights.

mod blocks;
mod breaches;
mod discharge;
mod drawn;
mod graph;
mod hollows;
mod junctions;
mod lake;
mod land;
mod network;
mod patch;
mod profile;
mod routing;
mod runoff;
mod sounds;
#[cfg(test)]
mod tests;
mod valley_lakes;

use crate::base::stored::{LayerSink, LayerSource, Stored};
use crate::climate::{Climate, Months, Normals};
use crate::sphere::{Field, Grid};
use crate::terrain::Terrain;
use crate::{Progress, Recipe, Result, Water};
use discharge::{Budget, SEASON_STEPS, SEASONS_KEPT_FROM_M3S, gather_seasons};
pub(crate) use junctions::Junctions;
pub use junctions::{cell_relief_factor, relief_m};
pub use lake::Lake;
pub(crate) use lake::Lakes;
pub use land::glaciation;
use land::{DrainageInput, climate_at};
use network::{Link, Network};
use routing::Routes;
pub use runoff::{annual_runoff_m3s_per_km2, seasons as runoff_seasons};
pub use sounds::{Sound, smoothed_m};
use valley_lakes::Flooding;

#[derive(Clone)]
pub struct Hydrology {
    pub junctions: Junctions,
    pub network: Network,
    /// From valley floor to ridge, within each cell.
    pub relief_m: Field<f32>,
    /// The annual mean flow out of each cell.
    pub discharge_m3s: Field<f32>,
    /// The water's surface at each junction or, if negative, the bed of a fjord or estuary.
    pub river_height_m: Field<f32>,
    pub lakes: Lakes,
    /// The area that drains through each cell.
    pub basin_km2: Field<f32>,
    /// Cells that drain to the same mouth or sink share an id; the sea is 0.
    pub basin: Field<u32>,
    /// The cells that keep monthly figures, in order, and twelve bytes for each.
    seasonal_cells: Vec<u32>,
    seasons: Vec<u8>,
    sounds: std::sync::OnceLock<std::collections::BTreeMap<usize, Sound>>,
}

impl Hydrology {
    /// `formative_m3s` gives the flow that cut a cell's valley, from the cell and its present flow.
    pub fn drain(
        recipe: &Recipe,
        terrain: &Terrain,
        climate: &Climate,
        formative: Normals,
        formative_m3s: impl Fn(usize, f32) -> f32 + Sync,
        progress: &Progress,
    ) -> Result<Self> {
        let (mut land, budget) =
            DrainageInput::route(recipe, terrain, climate, formative, progress)?;
        progress.advance(0.55)?;

        let mut lakes = hollows::fill(&mut land, &budget);
        progress.advance(0.75)?;
        let order = land.network.upstream_first();
        let run_rivers = || {
            let discharge_m3s = budget.gather(&order, &lakes);
            let basin_km2 = land.network.basin_areas_km2(&order);
            let mut height_m = profile::river_heights_m(&land, &order, &basin_km2, &lakes);
            let cutting_m3s = |cell: usize| formative_m3s(cell, discharge_m3s[cell]);
            profile::drown_mouths(&land, &order, cutting_m3s, &lakes, &mut height_m);
            let flooding = Flooding {
                land: &land,
                discharge_m3s: &discharge_m3s,
                runoff_mm: &budget.runoff_mm,
                height_m: &mut height_m,
                lakes: &mut lakes,
            };
            flooding.run(&order);
            (discharge_m3s, basin_km2, height_m)
        };
        let ((discharge_m3s, basin_km2, river_height_m), own_m3s) =
            rayon::join(run_rivers, || budget.own_months_m3s(&land, &order));
        progress.advance(0.9)?;
        drop(budget);

        let (seasons, (seasonal_cells, basin)) = rayon::join(
            || gather_seasons(own_m3s, &order, &discharge_m3s),
            || (seasonal_cells(&discharge_m3s), basin_ids(land.grid(), &order)),
        );
        Ok(Self {
            seasons,
            seasonal_cells,
            basin,
            junctions: land.junctions,
            network: land.network,
            relief_m: land.relief_m,
            discharge_m3s,
            river_height_m,
            lakes,
            basin_km2,
            sounds: Default::default(),
        })
    }

    /// Each month's flow over the annual mean, if the cell's river is large enough to keep it.
    pub fn seasons(&self, cell: usize) -> Option<Months> {
        let slot = self.seasonal_cells.binary_search(&(cell as u32)).ok()?;
        Some(std::array::from_fn(|month| f32::from(self.seasons[12 * slot + month]) / SEASON_STEPS))
    }

    pub fn store<'a>(&'a self, sink: &mut LayerSink<'a>) {
        sink.put("flow_step", &self.network.step);
        sink.put("discharge_m3s", &self.discharge_m3s);
        sink.put("river_height_m", &self.river_height_m);
        sink.put("river_seasons", &self.seasons);
        self.lakes.store(sink);
    }

    pub fn restore(recipe: &Recipe, terrain: &Terrain, source: &mut LayerSource) -> Stored<Self> {
        let grid = recipe.grid();
        let network = Network { step: source.take_field("flow_step", &grid)? };
        let discharge_m3s: Field<f32> = source.take_field("discharge_m3s", &grid)?;
        let seasons: Vec<u8> = source.take("river_seasons")?;
        let order = network.upstream_first();
        let seasonal_cells = seasonal_cells(&discharge_m3s);
        if order.len() != (0..grid.cell_count()).filter(|&cell| !network.is_sea(cell)).count() {
            return Err("the layer flow_step leads water round in a loop".to_owned());
        }
        if seasons.len() != 12 * seasonal_cells.len() || discharge_m3s.iter().any(|&q| q < 0.0) {
            return Err("the layers river_seasons and discharge_m3s do not agree".to_owned());
        }
        let junctions = Junctions::new(recipe);
        let (relief_m, (basin_km2, basin)) = rayon::join(
            || junctions.relief_m(terrain),
            || (network.basin_areas_km2(&order), basin_ids(&grid, &order)),
        );
        Ok(Self {
            relief_m,
            junctions,
            river_height_m: source.take_field("river_height_m", &grid)?,
            lakes: Lakes::restore(&grid, source)?,
            basin_km2,
            basin,
            network,
            discharge_m3s,
            seasonal_cells,
            seasons,
            sounds: Default::default(),
        })
    }
}

fn seasonal_cells(discharge_m3s: &[f32]) -> Vec<u32> {
    let cells = (0..).zip(discharge_m3s);
    cells.filter(|&(_, &flow)| flow >= SEASONS_KEPT_FROM_M3S).map(|(cell, _)| cell).collect()
}

fn basin_ids(grid: &Grid, order: &[Link]) -> Field<u32> {
    let mut basin = Field::filled(grid, 0);
    let mut count = 0;
    for link in order.iter().rev() {
        count += u32::from(link.next().is_none());
        basin[link.cell()] = link.next().map_or(count, |next| basin[next]);
    }
    basin
}

impl<'a> DrainageInput<'a> {
    /// Routing is largely serial, so what does not depend on it is done meanwhile.
    pub(crate) fn route(
        recipe: &'a Recipe,
        terrain: &'a Terrain,
        climate: &'a Climate,
        formative: Normals<'a>,
        progress: &Progress,
    ) -> Result<(Self, Budget)> {
        let junctions = Junctions::new(recipe);
        let (sea, relief_m) =
            rayon::join(|| routing::open_sea(&terrain.elevation_m), || junctions.relief_m(terrain));
        let (routes, budget) = rayon::join(
            || routing::route(terrain, &sea, &junctions, recipe.seed_for("swells"), progress),
            || Budget::new(terrain, climate, &sea),
        );
        let Routes { network, ground_m, drawn } = routes?;
        let budget = budget.with_springs(&drawn);
        Ok((
            Self {
                recipe,
                terrain,
                climate,
                formative,
                junctions,
                network,
                ground_m,
                relief_m,
                drawn,
            },
            budget,
        ))
    }
}
