//! All that follows from a world alone, found once and kept with it.

use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::cells::parts;
use super::naming::Registrar;
use super::realms::Realms;
use super::{Place, Road, geography, population, towns};
use crate::World;
use crate::climate::plants::{growing_warmth_c, moisture};
use crate::sphere::{Field, Grid};
use crate::terrain::{places, resize};
use crate::world::Register;

/// Broad features are found on a grid of at most this many cells along an edge.
const MOST_CELLS: i32 = 256;

pub(super) struct Survey {
    pub places: Vec<Place>,
    /// People a km², when the recipe's `people` is 1.
    pub density: Field<f32>,
    pub realms: Arc<Realms>,
    pub roads: Arc<OnceLock<Vec<Road>>>,
}

impl Survey {
    pub fn of(world: &World) -> Arc<Self> {
        let kept = || world.names.survey.get()?.clone().downcast::<Self>().ok();
        // Two threads may both make it, since one that waited could be holding the other's work.
        kept().unwrap_or_else(|| {
            let made = Arc::new(Self::new(world));
            world.names.survey.get_or_init(|| made.clone());
            kept().unwrap_or(made)
        })
    }

    fn new(world: &World) -> Self {
        let (land, mut registrar) = (Land::of(world), Registrar::new(world));
        let density = population::density(&land);
        let (mut places, (towns, realms)) = rayon::join(
            || geography::find(&land, registrar.entries()),
            || {
                let mut towns = towns::found(&land, &density, &registrar);
                let realms = Realms::grow(&land, &density, &mut towns, &registrar);
                (towns, realms)
            },
        );
        let (mut realms, mut seats) = realms;
        let mut towns = towns;
        registrar.name_features(&mut places);
        registrar.name_towns(&mut towns, &mut seats, &realms);
        world.names.provenance.own.get_or_init(|| Arc::new(registrar.finish()));

        realms.ids = seats.iter().map(|realm| realm.id.clone()).collect();
        if world.recipe.people > 0.0 {
            let scaled = |town: Place| {
                let population = (town.population as f64 * world.recipe.people).ceil() as u64;
                Place { population, ..town }
            };
            places.extend(seats.into_iter().chain(towns.into_iter().map(scaled)));
        } else {
            realms = Realms::none(world);
        }
        Self { places, density, realms: Arc::new(realms), roads: Arc::default() }
    }
}

/// The names that a save of this world keeps.
pub(crate) fn register(world: &World) -> Arc<Register> {
    if world.names.provenance.own.get().is_none() {
        Survey::of(world);
    }
    world.names.provenance.own.get().cloned().unwrap_or_default()
}

/// What plants and people feel of a cell's climate.
#[derive(Clone, Copy, Default)]
pub(super) struct Weather {
    pub warmth_c: f32,
    pub warmest_c: f32,
    pub coldest_c: f32,
    pub moisture: f32,
    pub is_under_ice: bool,
}

/// The world on the survey's grid.
pub(super) struct Land<'w> {
    pub world: &'w World,
    pub grid: Grid,
    pub places: Field<Vec3>,
    /// With the sea as 0.
    pub height_m: Field<f32>,
    pub is_dry: Field<bool>,
    /// The greatest river in each cell.
    pub flow_m3s: Field<f32>,
    pub relief_m: Field<f32>,
    /// Only for cells with some land.
    pub weather: Field<Weather>,
}

impl<'w> Land<'w> {
    pub fn of(world: &'w World) -> Self {
        let (fine, elevation_m) = (&world.grid, &world.terrain.elevation_m);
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
            Weather {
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
                if height_m[cell] > 0.0 { weather(cell) } else { Weather::default() }
            }),
            world,
            grid,
            places,
            height_m,
        }
    }
}
