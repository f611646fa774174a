//! Villages are too many to list. Each is a pure function of the world and its cell.

use std::collections::{HashMap, HashSet};

use glam::DVec3;
use rayon::prelude::*;
use terrella_planet::base::hash::{hash1, signed, unit};
use terrella_planet::{Progress, Result};

use super::cells::{disc, whole};
use super::naming::VillageNamer;
use super::place::SiteKind;
use super::settle::is_under_water;
use super::{Gazetteer, NamedPlace, folded, reach_km};
use crate::world_state::PlaceKind;

/// The rank of the greatest villages.
const VILLAGE_RANK: u8 = 8;
/// A cell may have one in each quarter.
const QUARTERS: [[f32; 2]; 4] = [[-0.25, -0.25], [0.25, 0.25], [0.25, -0.25], [-0.25, 0.25]];
/// Of the people, one in this many lives in a village that is large enough for the map.
const PEOPLE_A_VILLAGE: f32 = 2400.0;
const MOST_LIKELY: f32 = 0.7;
/// None stands within this many cells of a town.
const TOWN_CELLS: f64 = 0.8;
const LEAST_GROUND_M: f32 = 3.0;
/// The whole planet is searched in runs of so many cells.
const CELLS_A_TASK: usize = 16_384;

struct VillageGenerator<'g> {
    gazetteer: &'g Gazetteer,
    key: u32,
    namer: VillageNamer<'g>,
    touched: HashSet<&'g str>,
}

impl<'g> VillageGenerator<'g> {
    fn new(gazetteer: &'g Gazetteer) -> Self {
        let world = &gazetteer.world;
        let touched = world.amendments.touched().filter(|id| id.starts_with("village-")).collect();
        Self {
            gazetteer,
            key: world.recipe.seed_for("villages").key(),
            namer: VillageNamer::new(gazetteer),
            touched,
        }
    }

    /// As the user has it, if it `is_wanted`.
    fn village(
        &self,
        cell: usize,
        quarter: usize,
        is_wanted: impl Fn(&NamedPlace) -> bool,
    ) -> Option<NamedPlace> {
        let world = &self.gazetteer.world;
        let density = &self.gazetteer.survey.density;
        let grid = &world.grid;
        let hash = hash1(self.key, (4 * cell + quarter) as u32);
        let per_km2 = density[whole(grid, cell, density.grid())] * world.recipe.people as f32;
        let people = || per_km2 * 0.25e-6 * grid.area_m2(cell) as f32;
        let id = || format!("village-{cell}-{quarter}");
        let is_touched = !self.touched.is_empty() && self.touched.contains(&*id());
        let is_drawn = per_km2 > 0.0 && unit(hash) < (people() / PEOPLE_A_VILLAGE).min(MOST_LIKELY);
        (is_touched || is_drawn).then_some(())?;
        let jitter = [signed(hash1(hash, 1)), signed(hash1(hash, 2))];
        let at =
            grid.direction_within(cell, [0, 1].map(|i| QUARTERS[quarter][i] + 0.17 * jitter[i]));
        let is_lake = world.hydrology.lakes.at(cell).is_some_and(|lake| !lake.is_regional());
        let has_ground = world.terrain.elevation_m.sample(at) > LEAST_GROUND_M && !is_lake;
        (is_touched || has_ground && !self.gazetteer.clearings.holds(at)).then_some(())?;
        let size = unit(hash1(hash, 3)).powi(3);
        let reach_km = reach_km(VILLAGE_RANK + u8::from(size < 0.1)) * (0.6 + 0.39 * size);
        let mut village = NamedPlace::point(PlaceKind::Village, at, SiteKind::Hamlet, reach_km);
        let (face, x, y) = grid.position(cell);
        let [x, y] = [(x, 0), (y, 1)]
            .map(|(step, i)| 2 * step as u32 + u32::from(QUARTERS[quarter][i] > 0.0));
        village.id = id().into();
        village.population = 60 + 10 * (50.0 * size) as u64;
        village.name = self.namer.name(&village, [face.0.into(), x, y]).into();
        village.is_drowned = !has_ground && is_under_water(world, at);
        village.amended(world).filter(is_wanted)
    }

    fn villages(
        &self,
        cells: impl Iterator<Item = usize>,
        is_wanted: impl Fn(&NamedPlace) -> bool,
    ) -> Vec<NamedPlace> {
        let slots = cells.flat_map(|cell| (0..QUARTERS.len()).map(move |quarter| (cell, quarter)));
        slots.filter_map(|(cell, quarter)| self.village(cell, quarter, &is_wanted)).collect()
    }

    /// Without those that stand in a town, and the most important first.
    fn sifted(&self, mut villages: Vec<NamedPlace>) -> Vec<NamedPlace> {
        let grid = &self.gazetteer.world.grid;
        let mut towns = HashMap::<usize, Vec<DVec3>>::new();
        let cell_radians = grid.spacing_radians();
        for town in self.gazetteer.places.iter().filter(|town| town.kind.is_settlement()) {
            towns.entry(grid.cell_at(town.near)).or_default().push(town.near);
        }
        villages.retain(|village| {
            let cell = grid.cell_at(village.near);
            let mut near = grid
                .around(cell)
                .into_iter()
                .chain([cell])
                .filter_map(|of| towns.get(&of))
                .flatten();
            self.touched.contains(&*village.id)
                || near.all(|town| town.distance(village.near) > TOWN_CELLS * cell_radians)
        });
        villages.sort_by(NamedPlace::by_importance);
        villages
    }
}

impl Gazetteer {
    pub fn village(&self, id: &str) -> Option<NamedPlace> {
        let cell: usize = id.strip_prefix("village-")?.split('-').next()?.parse().ok()?;
        let villages = (cell < self.world.grid.cell_count()).then(|| self.villages_in(&[cell]))?;
        villages.into_iter().find(|village| *village.id == *id)
    }

    /// The villages that the user has changed, wherever they are.
    pub fn touched_villages(&self) -> Vec<NamedPlace> {
        self.world.amendments.touched().filter_map(|id| self.village(id)).collect()
    }

    pub(super) fn villages_in(&self, cells: &[usize]) -> Vec<NamedPlace> {
        let founder = VillageGenerator::new(self);
        founder.sifted(founder.villages(cells.iter().copied(), |_| true))
    }

    /// The villages within so many radians of a place.
    pub fn villages(&self, centre: DVec3, radians: f64) -> Vec<NamedPlace> {
        let grid = &self.world.grid;
        self.villages_in(&disc(grid, centre, radians + grid.spacing_radians()))
    }

    /// Those of the whole planet whose folded names `are_meant`. On a large world it takes a second.
    pub fn villages_called(
        &self,
        are_meant: impl Fn(&str) -> bool + Sync,
        progress: &Progress,
    ) -> Result<Vec<NamedPlace>> {
        let founder = VillageGenerator::new(self);
        let count = self.world.grid.cell_count();
        let run = |first: usize| {
            progress.check()?;
            let cells = first..count.min(first + CELLS_A_TASK);
            Ok(founder.villages(cells, |village| are_meant(&folded(&village.name))))
        };
        let runs: Vec<Vec<NamedPlace>> =
            (0..count).into_par_iter().step_by(CELLS_A_TASK).map(run).collect::<Result<_>>()?;
        Ok(founder.sifted(runs.concat()))
    }
}
