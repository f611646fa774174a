//! Towns take the best sites first, and keep their distance. Their sizes follow the rank-size rule.

use glam::DVec3;
use rayon::prelude::*;
use terrella_planet::base::hash::{hash1, unit};
use terrella_planet::base::math::{lerp, smoothstep_range};
use terrella_planet::hydrology::smoothed_m;
use terrella_planet::sphere::Field;
use terrella_planet::terrain::{RADIUS_KM, blur};

use super::NamedPlace;
use super::cells::{disc, parts, whole};
use super::land::SurveyGrid;
use super::naming::Registrar;
use super::place::SiteKind;
use crate::WorldState;
use crate::world_state::PlaceKind;

/// Towns are this far apart in the emptiest land that has any, and in the fullest.
const SPACING_KM: [f32; 2] = [330.0, 92.0];
const LEAST_PER_KM2: f32 = 0.12;
const FULL_PER_KM2: f32 = 12.0;
/// A town that is already there stays until its land is this empty.
const ABANDONED_PER_KM2: f32 = 1e-3;
const RIVER_M3S: f32 = 15.0;
/// A lower shoal may be lost to a finer shore.
const LEAST_LAND_M: f32 = 1.0;
/// The greatest town holds this share of the planet's people, to the power below.
const GREATEST_TOWN: f32 = 8.0;
const GREATEST_TOWN_POWER: f32 = 0.57;
const RANK_SIZE_POWER: f32 = 0.66;
const LEAST_TOWN: f32 = 600.0;
pub(super) const LEAST_CITY: u64 = 10_000;

/// What a town would be built on, in a cell.
pub(super) fn site_of(world: &WorldState, cell: usize) -> SiteKind {
    let water = &world.hydrology;
    match world.grid.neighbours(cell).any(|next| water.network.is_sea(next)) {
        true => SiteKind::Port,
        false if water.discharge_m3s[cell] > RIVER_M3S => SiteKind::Riverside,
        false => SiteKind::Dry,
    }
}

pub(super) fn is_habitable(world: &WorldState, cell: usize) -> bool {
    let grid = &world.grid;
    let elevation_m = &world.terrain.elevation_m;
    let is_lake = world.hydrology.lakes.at(cell).is_some_and(|lake| !lake.is_regional());
    // Detail starts from smoothed heights, which drown an islet of a cell or two.
    let stays_dry = |cell: usize| smoothed_m(elevation_m, grid.direction(cell)) > LEAST_LAND_M;
    elevation_m[cell] > 0.0 && !is_lake && (stays_dry(cell) || grid.neighbours(cell).any(stays_dry))
}

/// A factor for what draws trade to a cell.
fn advantage(world: &WorldState, cell: usize) -> f32 {
    let water = &world.hydrology;
    let flow_m3s = world.hydrology.discharge_m3s[cell];
    let size = |m3s: f32| smoothstep_range([1.5, 8.0], m3s.sqrt().sqrt());
    let around = world.grid.around(cell);
    let seas = around.iter().filter(|&&next| water.network.is_sea(next)).count();
    // The less of it that is open, the better the shelter.
    let harbour = [0.0, 1.5, 1.3, 0.8, 0.5, 0.3, 0.2, 0.1, 0.0][seas];
    let is_mouth = seas > 0 && water.network.land_receiver(cell).is_none();
    let inflows = water.network.donors(cell).map(|donor| water.discharge_m3s[donor]);
    let (main_m3s, all_m3s) =
        inflows.fold((0f32, 0.0), |(most, sum), m3s| (most.max(m3s), sum + m3s));
    let confluence = size(all_m3s - main_m3s);
    let is_lakeside = around.iter().any(|&next| water.lakes.at(next).is_some());
    // Where a valley opens onto the plain is the gate of its pass.
    let above_m = around.iter().map(|&next| water.relief_m[next]).fold(0.0, f32::max);
    let gate = smoothstep_range([150.0, 500.0], above_m - water.relief_m[cell]);
    let ford = size(flow_m3s) * if is_mouth { 3.0 } else { 1.3 };
    (1.0 + harbour + ford + 2.0 * confluence + 0.5 * gate + 0.3 * f32::from(is_lakeside))
        * lerp(1.0, 0.35, smoothstep_range([300.0, 1300.0], water.relief_m[cell]))
}

/// The towns of the register that still have ground, and new ones where there is room. The greatest
/// are first, and those that are new have no name.
pub(super) fn found(
    land: &SurveyGrid,
    density: &Field<f32>,
    registrar: &Registrar,
) -> Vec<NamedPlace> {
    let world = land.world;
    let fine = &land.world.grid;
    let town_at = |cell: usize| {
        NamedPlace::point(
            PlaceKind::Town,
            world.hydrology.junctions.place(cell),
            site_of(world, cell),
            0.0,
        )
    };
    let mut towns = Vec::new();
    for entry in registrar.entries().iter().filter(|entry| entry.kind == PlaceKind::Town) {
        let cell = fine.cell_at(entry.at.direction());
        if is_habitable(world, cell) && density[whole(fine, cell, &land.grid)] > ABANDONED_PER_KM2 {
            let id = entry.id.as_str().into();
            let name = entry.name.as_str().into();
            towns.push((
                cell,
                NamedPlace { id, name, population: entry.population.into(), ..town_at(cell) },
            ));
        }
    }
    if registrar.is_open() {
        let old: Vec<usize> = towns.iter().map(|&(cell, _)| cell).collect();
        let sized = sizes(land, density, &old).into_iter();
        towns.extend(
            sized.map(|(cell, population)| (cell, NamedPlace { population, ..town_at(cell) })),
        );
    }
    towns.sort_by_key(|(cell, town)| (std::cmp::Reverse(town.population), *cell));
    let scale = world.recipe.radius_km as f32 / RADIUS_KM;
    let ranked = |((cell, town), order): ((usize, NamedPlace), u32)| {
        let kind = if town.population >= LEAST_CITY { PlaceKind::City } else { PlaceKind::Town };
        let reach_km = (6000.0 / (order as f32).sqrt()).min(1200.0 / scale.sqrt());
        // The register knows it by its cell's centre, which its junction may lie outside.
        let site = NamedPlace::point(kind, fine.direction(cell), town.site, reach_km);
        NamedPlace { id: town.id, name: town.name, population: town.population, ..site }
    };
    towns.into_iter().zip(1..).map(ranked).collect()
}

/// The cells of new towns, with their people.
fn sizes(land: &SurveyGrid, density: &Field<f32>, old: &[usize]) -> Vec<(usize, u64)> {
    let world = land.world;
    let fine = &land.world.grid;
    let key = world.recipe.seed_for("towns").key();
    let scale = world.recipe.radius_km as f32 / RADIUS_KM;
    let hinterland = blur(density, 120.0);
    let score = |cell: usize| {
        let coarse = whole(fine, cell, &land.grid);
        let luck = lerp(0.6, 1.4, unit(hash1(key, cell as u32)));
        (density[coarse] + hinterland[coarse]).sqrt() * advantage(world, cell) * luck
    };
    let best_in = |coarse: usize| {
        let cells = parts(&land.grid, coarse, fine).filter(|&cell| is_habitable(world, cell));
        cells.map(|cell| (score(cell), cell)).max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let peopled = (0..density.len()).into_par_iter().filter(|&c| density[c] > LEAST_PER_KM2);
    let mut sites: Vec<(f32, usize)> = peopled.filter_map(best_in).collect();
    sites.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut is_claimed = vec![false; density.len()];
    let mut chosen = Vec::new();
    let old_sites = old.iter().map(|&cell| (score(cell), cell));
    for (index, (score, cell)) in old_sites.chain(sites).enumerate() {
        let coarse = whole(fine, cell, &land.grid);
        let is_old = index < old.len();
        if is_old || !is_claimed[coarse] {
            let fullness = (density[coarse] / FULL_PER_KM2).min(1.0).sqrt().sqrt();
            // An old town claims more, so that a small change of climate founds no new ones.
            let km = lerp(SPACING_KM[0], SPACING_KM[1], fullness) * if is_old { 1.3 } else { 1.0 };
            let chord = (km / scale.sqrt().max(0.3) / RADIUS_KM).into();
            disc(&land.grid, fine.direction(cell), chord)
                .into_iter()
                .for_each(|c| is_claimed[c] = true);
            chosen.push((score, cell, is_old));
        }
    }

    // A town grows with its site, and with the room between it and a better one.
    chosen.sort_by(|a, b| b.0.total_cmp(&a.0));
    let places: Vec<DVec3> = chosen.iter().map(|&(_, cell, _)| fine.direction(cell)).collect();
    for (index, (score, ..)) in chosen.iter_mut().enumerate() {
        let room2 = places[..index].iter().map(|at| at.distance_squared(places[index]));
        *score *= room2.fold(0.04, f64::min).sqrt().sqrt() as f32;
    }
    chosen.sort_by(|a, b| b.0.total_cmp(&a.0));
    let in_cell = |cell: usize| f64::from(density[cell]) * land.grid.area_m2(cell) * 1e-6;
    let people = (0..density.len()).map(in_cell).sum::<f64>() as f32;
    let greatest = GREATEST_TOWN * libm::powf(people, GREATEST_TOWN_POWER);
    let size = |order: u32| (greatest / libm::powf(order as f32, RANK_SIZE_POWER)).max(LEAST_TOWN);
    let new = chosen.into_iter().zip(1..).filter(|&((.., is_old), _)| !is_old);
    new.map(|((_, cell, _), order)| (cell, (size(order) / 10.0) as u64 * 10)).collect()
}
