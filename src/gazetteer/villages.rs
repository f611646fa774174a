//! Villages are too many to list. Each is a pure function of the world and its cell.

use std::collections::HashSet;

use glam::DVec3;

use super::cells::{disc, whole};
use super::naming::village_name;
use super::settle::{Site, is_under_water};
use super::{Gazetteer, Place, reach_km};
use crate::base::hash::{hash1, signed, unit};
use crate::world::Kind;

/// The rank of the greatest villages.
const VILLAGE_RANK: u8 = 8;
/// A cell may have one in each quarter.
const QUARTERS: [[f32; 2]; 4] = [[-0.25, -0.25], [0.25, 0.25], [0.25, -0.25], [-0.25, 0.25]];
/// Of the people, one in this many lives in a village that is large enough for the map.
const PEOPLE_A_VILLAGE: f32 = 2400.0;
const MOST_LIKELY: f32 = 0.7;
/// None stands within this many cells of a town.
const TOWN_CELLS: f64 = 0.8;

impl Gazetteer {
    /// The villages that the user has changed, wherever they are.
    pub fn touched_villages(&self) -> Vec<Place> {
        let village = |id: &str| {
            let cell: usize = id.strip_prefix("village-")?.split('-').next()?.parse().ok()?;
            let centre =
                (cell < self.world.grid.cell_count()).then(|| self.world.grid.direction(cell))?;
            self.villages(centre, 0.0).into_iter().find(|village| *village.id == *id)
        };
        self.world.amendments.touched().filter_map(village).collect()
    }

    /// The villages within so many radians of a place.
    pub fn villages(&self, centre: DVec3, radians: f64) -> Vec<Place> {
        let (world, grid, density) = (&self.world, &self.world.grid, &self.survey.density);
        let (key, cell_radians) = (world.recipe.seed_for("villages").key(), grid.spacing_radians());
        let is_near = |town: &&Place| {
            town.kind.is_settlement() && town.near.distance(centre) < radians + 3.0 * cell_radians
        };
        let towns: Vec<DVec3> = self.places.iter().filter(is_near).map(|town| town.near).collect();
        let touched: HashSet<&str> =
            world.amendments.touched().filter(|id| id.starts_with("village-")).collect();
        let village = |cell: usize, quarter: usize| {
            let hash = hash1(key, (4 * cell + quarter) as u32);
            let per_km2 = density[whole(grid, cell, density.grid())] * world.recipe.people as f32;
            let people = per_km2 * 0.25e-6 * grid.area_m2(cell) as f32;
            let id = || format!("village-{cell}-{quarter}");
            let is_touched = !touched.is_empty() && touched.contains(&*id());
            (is_touched || unit(hash) < (people / PEOPLE_A_VILLAGE).min(MOST_LIKELY))
                .then_some(())?;
            let jitter = [signed(hash1(hash, 1)), signed(hash1(hash, 2))];
            let at = grid
                .direction_within(cell, [0, 1].map(|i| QUARTERS[quarter][i] + 0.17 * jitter[i]));
            let is_lake = world.hydrology.lakes.at(cell).is_some_and(|lake| !lake.is_regional());
            let is_clear = towns.iter().all(|town| town.distance(at) > TOWN_CELLS * cell_radians);
            let has_ground = world.terrain.elevation_m.sample(at) > 3.0 && !is_lake;
            (is_touched || has_ground && is_clear).then_some(())?;
            let size = unit(hash1(hash, 3)).powi(3);
            let id = id();
            let rank = VILLAGE_RANK + u8::from(size < 0.1);
            let place =
                Place::point(Kind::Village, at, Site::Hamlet, reach_km(rank) * (0.6 + 0.39 * size));
            let (name, population) =
                (village_name(self, at, &id).into(), 60 + 10 * (50.0 * size) as u32);
            Place {
                id: id.into(),
                name,
                population,
                is_drowned: !has_ground && is_under_water(world, at),
                ..place
            }
            .amended(world)
        };
        let cells = disc(grid, centre, radians + cell_radians).into_iter();
        let mut villages: Vec<Place> =
            cells.flat_map(|cell| (0..4).filter_map(move |q| village(cell, q))).collect();
        villages.sort_by(Place::by_importance);
        villages
    }
}
