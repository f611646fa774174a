//! Whole rivers, with their deltas, fjords and canyons; and lakes.

use std::sync::Arc;

use glam::DVec3;
use terrella_planet::Planet;
use terrella_planet::hydrology::glaciation;
use terrella_planet::terrain::RADIUS_KM;

use crate::gazetteer::cells::length;
use crate::gazetteer::land::SurveyGrid;
use crate::gazetteer::place::{RiverCourse, SiteKind, greatest};
use crate::gazetteer::region::Medium;
use crate::gazetteer::{NamedPlace, PlaceRegion, PlaceShape};
use crate::world_state::PlaceKind;

const LEAST_RIVER_M3S: f32 = 25.0;
const SOURCE_M3S: f32 = 1.5;
const FEWEST_RIVER_CELLS: usize = 7;
const MOST_RIVERS: usize = 1800;
const MOST_LAKES: usize = 400;
const LEAST_FJORD_DEPTH_M: f32 = 60.0;
const LEAST_FJORD_LAND_M: f32 = 200.0;
/// Fjords, and canyons, are looked at closely: one for so many cells, between these many.
const CELLS_A_GORGE: usize = 20_000;
const GORGES: [usize; 2] = [8, 80];
const LEAST_CANYON_DEPTH_M: f32 = 450.0;
const CANYONS_APART_KM: f32 = 350.0;

pub(super) fn find(land: &SurveyGrid) -> Vec<NamedPlace> {
    let world = land.world;
    let water = &land.world.hydrology;
    let is_end = |&cell: &usize| {
        water.network.land_receiver(cell).is_none_or(|next| main_donor(world, next) != Some(cell))
    };
    let flowing =
        (0..world.grid.cell_count()).filter(|&c| water.discharge_m3s[c] > LEAST_RIVER_M3S);
    let upstream = |end: usize| -> Vec<usize> {
        let donor = |&cell: &usize| {
            main_donor(world, cell).filter(|&c| water.discharge_m3s[c] > SOURCE_M3S)
        };
        std::iter::successors(Some(end), donor).collect()
    };
    let mut stems: Vec<Vec<usize>> = flowing.filter(is_end).map(upstream).collect();
    let most_gorges = (world.grid.cell_count() / CELLS_A_GORGE).clamp(GORGES[0], GORGES[1]);
    let mut places = greatest(stems.iter().filter_map(|stem| fjord(world, stem)), most_gorges);
    stems.retain(|stem| stem.len() >= FEWEST_RIVER_CELLS);
    places.extend(greatest(stems.iter().map(|stem| river(world, stem)), MOST_RIVERS));
    let mut canyons: Vec<NamedPlace> = Vec::new();
    for canyon in greatest(stems.iter().filter_map(|stem| canyon(world, stem)), usize::MAX) {
        let is_apart = |other: &NamedPlace| {
            other.near.distance(canyon.near) as f32 * RADIUS_KM > CANYONS_APART_KM
        };
        let is_minor = !canyons.iter().filter(|other| !other.is_minor).all(is_apart);
        canyons.push(NamedPlace { is_minor, ..canyon });
    }
    places.extend(greatest(canyons, most_gorges));
    places.extend(stems.iter().filter_map(|stem| delta(world, stem[0])));
    places.extend(lakes(world));
    places
}

/// A river keeps its name up the branch with the larger basin.
fn main_donor(world: &Planet, cell: usize) -> Option<usize> {
    let km2 = &world.hydrology.basin_km2;
    world.hydrology.network.donors(cell).max_by(|&a, &b| km2[a].total_cmp(&km2[b]))
}

/// `stem` runs upstream.
fn river(world: &Planet, stem: &[usize]) -> NamedPlace {
    let water = &world.hydrology;
    let cells = stem.iter().rev().copied().chain(water.network.receiver(stem[0]));
    let mut points: Vec<DVec3> = cells.map(|cell| water.junctions.place(cell)).collect();
    if let [.., last, sea] = &mut points[..]
        && water.network.land_receiver(stem[0]).is_none()
        && water.network.receiver(stem[0]).is_some()
    {
        *sea = last.midpoint(*sea).normalize();
    }
    let radians = length(&points);
    let discharge_m3s = water.discharge_m3s[stem[0]];
    let reach_km = 0.14 * radians as f32 * RADIUS_KM * libm::powf(discharge_m3s, 0.15);
    let place = NamedPlace::point(
        PlaceKind::River,
        points[2 * points.len() / 3],
        SiteKind::Fixed,
        reach_km,
    );
    let length_km = radians * world.recipe.radius_km;
    let course = RiverCourse { points: points.into(), length_km, discharge_m3s };
    NamedPlace { shape: PlaceShape::River(Arc::new(course)), ..place }
}

fn fjord(world: &Planet, stem: &[usize]) -> Option<NamedPlace> {
    let water = &world.hydrology;
    water.network.receiver(stem[0]).filter(|&next| water.network.is_sea(next))?;
    let drowned = stem.iter().take_while(|&&cell| water.river_height_m[cell] < 0.0).count();
    let cell = *stem[..drowned].get(drowned / 2)?;
    let walls_m = world.terrain.elevation_m[cell];
    let is_glacial = glaciation(&world.recipe, world.climate.mean_temperature_c[cell] - 4.0) > 0.3;
    let reach_km = 60.0 + 30.0 * drowned as f32 + 0.08 * walls_m;
    let place = NamedPlace::point(
        PlaceKind::Fjord,
        water.junctions.place(cell),
        SiteKind::Gorge { is_sea: true },
        reach_km,
    );
    (is_glacial && water.river_height_m[cell] < -LEAST_FJORD_DEPTH_M)
        .then(|| NamedPlace { is_minor: walls_m < LEAST_FJORD_LAND_M, ..place })
}

fn canyon(world: &Planet, stem: &[usize]) -> Option<NamedPlace> {
    let water = &world.hydrology;
    let depth_m =
        |cell: usize| world.terrain.elevation_m[cell] - water.river_height_m[cell].max(0.0);
    let is_canyon = |&cell: &usize| {
        let is_deep = depth_m(cell) > LEAST_CANYON_DEPTH_M && water.lakes.at(cell).is_none();
        is_deep && water.discharge_m3s[cell] > LEAST_RIVER_M3S && {
            let land = world.character(world.grid.direction(cell));
            land.ice < 0.3 && land.plateau.max(land.aridity) > 0.3
        }
    };
    let cell = stem
        .iter()
        .copied()
        .filter(is_canyon)
        .max_by(|&a, &b| depth_m(a).total_cmp(&depth_m(b)))?;
    let reach_km = (0.25 * depth_m(cell)).min(500.0);
    Some(NamedPlace::point(
        PlaceKind::Canyon,
        water.junctions.place(cell),
        SiteKind::Gorge { is_sea: false },
        reach_km,
    ))
}

fn delta(world: &Planet, mouth: usize) -> Option<NamedPlace> {
    let water = &world.hydrology;
    let sea = water.network.receiver(mouth).filter(|&next| water.network.is_sea(next))?;
    let near = water.junctions.place(mouth).midpoint(world.grid.direction(sea)).normalize();
    let reach_km = 22.0 * water.discharge_m3s[mouth].sqrt().sqrt();
    terrella_detail::has_delta(world, mouth)
        .then(|| NamedPlace::point(PlaceKind::Delta, near, SiteKind::Land, reach_km))
}

fn lakes(world: &Planet) -> Vec<NamedPlace> {
    let lakes = &world.hydrology.lakes;
    let mut cells = vec![Vec::new(); lakes.list.len()];
    for (&id, cell) in lakes.id.iter().zip(0..).filter(|&(&id, _)| id > 0) {
        let lake = &lakes.list[id as usize - 1];
        // The rest of a salt lake is its dry pan.
        if lake.scoop_m > 0.0 || world.terrain.elevation_m[cell as usize] < lake.level_m {
            cells[id as usize - 1].push(cell);
        }
    }
    let lake = |(cells, lake): (Vec<u32>, &terrella_planet::hydrology::Lake)| {
        (cells.len() > usize::from(lake.is_regional())).then_some(())?;
        let mut region = PlaceRegion::new(&world.grid, cells, Medium::Land, None);
        if lake.is_regional() {
            // It fills only the valley's floor.
            let share = (2.0 * f64::from(lake.half_width_m) / world.grid.spacing_m()).min(1.0);
            region.area_km2 *= share;
            region.reach_km *= 0.6;
            region.heart = world.hydrology.junctions.place(world.grid.cell_at(region.heart));
        }
        Some(NamedPlace::area(PlaceKind::Lake, region))
    };
    greatest(cells.into_iter().zip(&lakes.list).filter_map(lake), MOST_LAKES)
}
