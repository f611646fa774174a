//! The planet on the survey's grid.

use glam::Vec3;
use terrella_planet::climate::plants::{growing_warmth_c, moisture};
use terrella_planet::sphere::{Field, Grid};
use terrella_planet::terrain::{places, resize};

use super::cells::parts;
use crate::WorldState;

/// Broad features are found on a grid of at most this many cells along an edge.
const MOST_CELLS: i32 = 256;

/// What plants and people feel of a cell's climate.
#[derive(Clone, Copy, Default)]
pub(super) struct CellClimate {
    pub warmth_c: f32,
    pub warmest_c: f32,
    pub coldest_c: f32,
    pub moisture: f32,
    pub is_under_ice: bool,
}

/// The world on the survey's grid.
pub(super) struct SurveyGrid<'w> {
    pub world: &'w WorldState,
    pub grid: Grid,
    pub places: Field<Vec3>,
    /// With the sea as 0.
    pub height_m: Field<f32>,
    pub is_dry: Field<bool>,
    /// The greatest river in each cell.
    pub flow_m3s: Field<f32>,
    pub relief_m: Field<f32>,
    /// Only for cells with some land.
    pub weather: Field<CellClimate>,
}

impl<'w> SurveyGrid<'w> {
    pub fn of(world: &'w WorldState) -> Self {
        let fine = &world.grid;
        let elevation_m = &world.terrain.elevation_m;
        let grid = Grid::new(fine.edge_cells().min(MOST_CELLS) as u32, fine.radius_m());
        let share = grid.cell_count() as f32 / fine.cell_count() as f32;
        let mean = |cell: usize, of: &dyn Fn(f32) -> f32| {
            share * parts(&grid, cell, fine).map(|part| of(elevation_m[part])).sum::<f32>()
        };
        let height_m = Field::from_fn(&grid, |cell| mean(cell, &|metres| metres.max(0.0)));
        let places = places(&grid);
        let weather = |cell: usize| {
            let climate = world.climate.at(places[cell].as_dvec3(), height_m[cell], height_m[cell]);
            let warmth_c = growing_warmth_c(&climate);
            CellClimate {
                warmth_c,
                warmest_c: climate.warmest_month_c(),
                coldest_c: climate.coldest_month_c(),
                moisture: moisture(climate.annual_rain_mm(), warmth_c),
                is_under_ice: climate.glacier_margin_k() > 0.0,
            }
        };
        let flows = &world.hydrology.discharge_m3s;
        Self {
            is_dry: Field::from_fn(&grid, |cell| {
                mean(cell, &|metres| (metres > 0.0).into()) >= 0.5
            }),
            flow_m3s: Field::from_fn(&grid, |cell| {
                parts(&grid, cell, fine).map(|part| flows[part]).fold(0.0, f32::max)
            }),
            relief_m: resize(&world.hydrology.relief_m, &grid),
            weather: Field::from_fn(&grid, |cell| {
                if height_m[cell] > 0.0 { weather(cell) } else { CellClimate::default() }
            }),
            world,
            grid,
            places,
            height_m,
        }
    }
}
