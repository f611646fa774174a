//! Continents, islands and archipelagos; and peninsulas and capes.

use terrella_planet::sphere::Field;
use terrella_planet::terrain::cell_km;

use super::lobes::{Named, labels, lobes};
use crate::gazetteer::basins::{Standing, WatershedBasin, basins};
use crate::gazetteer::cells::{components, depths_km, distances_km, extent_km2, parts, whole};
use crate::gazetteer::land::SurveyGrid;
use crate::gazetteer::place::SiteKind;
use crate::gazetteer::region::Medium;
use crate::gazetteer::{NamedPlace, PlaceRegion};
use crate::world_state::PlaceKind;

const LEAST_CONTINENT_KM2: f32 = 3e6;
const MOST_ISLANDS: usize = 700;
/// An archipelago is so many islands, none larger than this, with no wider gap between them.
const FEWEST_IN_ARCHIPELAGO: usize = 4;
const LARGEST_IN_ARCHIPELAGO_KM2: f32 = 70_000.0;
const ARCHIPELAGO_GAP_KM: f32 = 220.0;
/// A peninsula's neck is narrower than this share of its width, and an isthmus than this.
const PENINSULA_NECK: f32 = 0.72;
const ISTHMUS_NECK: f32 = 0.25;
const LEAST_PENINSULA_KM2: f32 = 14_000.0;
/// The share of a peninsula's outline that may be joined to other land.
const MOST_JOINED: f32 = 0.24;
const PENINSULA_RADII_KM: [f32; 2] = [330.0, 120.0];
/// As shares of those radii.
const LEAST_PENINSULA_LENGTH: f32 = 1.5;
const LEAST_CAPE_LENGTH: f32 = 0.8;

pub(super) fn find(land: &SurveyGrid) -> Vec<NamedPlace> {
    let world = land.world;
    let depth_km = depths_km(&land.places, &land.is_dry);
    let is_land = |cell: usize| (world.terrain.elevation_m[cell] > 0.0).then_some(());
    let mut masses = components(&world.grid, is_land);
    masses.sort_by_key(|cells| std::cmp::Reverse(cells.len()));
    let coarse = |cell: &u32| whole(&world.grid, *cell as usize, &land.grid);
    let mut places = continents(land, &depth_km);
    let is_in_continent = |cells: &Vec<u32>| {
        let regions = places.iter().filter_map(NamedPlace::region);
        let middle = coarse(&cells[cells.len() / 2]);
        extent_km2(&world.grid, cells) > 0.1 * LEAST_CONTINENT_KM2
            && regions.into_iter().any(|region| region.has(middle))
    };
    masses.retain(|cells| !is_in_continent(cells));
    places.extend(archipelagos(land, &masses));
    for (order, cells) in masses.into_iter().enumerate() {
        let deepest =
            cells.iter().max_by(|a, b| depth_km[coarse(a)].total_cmp(&depth_km[coarse(b)]));
        let heart = deepest.filter(|cell| depth_km[coarse(cell)] > 2.0 * cell_km(&land.grid));
        let heart = heart.map(|&cell| cell as usize);
        let island = NamedPlace::area(
            PlaceKind::Island,
            PlaceRegion::new(&world.grid, cells, Medium::Land, heart),
        );
        places.push(NamedPlace { is_minor: order >= MOST_ISLANDS, ..island });
    }
    places.extend(peninsulas(land, &depth_km));
    places
}

/// Great masses of land, parted at their isthmuses.
fn continents(land: &SurveyGrid, depth_km: &Field<f32>) -> Vec<NamedPlace> {
    let masses = basins(depth_km, |Standing { top, saddle, area_km2, .. }| {
        saddle < ISTHMUS_NECK * top && area_km2 > 2.0 * LEAST_CONTINENT_KM2
    });
    let continent = |mass: WatershedBasin| {
        let heart = Some(mass.top());
        NamedPlace::area(
            PlaceKind::Continent,
            PlaceRegion::new(&land.grid, mass.cells, Medium::Land, heart),
        )
    };
    let is_great =
        |mass: &WatershedBasin| extent_km2(&land.grid, &mass.cells) > LEAST_CONTINENT_KM2;
    masses.into_iter().filter(is_great).map(continent).collect()
}

fn archipelagos(land: &SurveyGrid, islands: &[Vec<u32>]) -> Vec<NamedPlace> {
    let fine = &land.world.grid;
    let mut is_island = vec![false; land.places.len()];
    let mut firsts = vec![0; land.places.len()];
    for cells in islands.iter().filter(|cells| extent_km2(fine, cells) < LARGEST_IN_ARCHIPELAGO_KM2)
    {
        cells.iter().for_each(|&cell| is_island[whole(fine, cell as usize, &land.grid)] = true);
        firsts[whole(fine, cells[0] as usize, &land.grid)] += 1;
    }
    let is_sea = |cell: usize| land.height_m[cell] == 0.0;
    let away_km = distances_km(&land.places, |c| is_island[c], is_sea, 0.5 * ARCHIPELAGO_GAP_KM);
    let count = |cells: &Vec<u32>| cells.iter().map(|&cell| firsts[cell as usize]).sum::<usize>();
    components(&land.grid, |cell| away_km[cell].is_finite().then_some(()))
        .into_iter()
        .filter(|cells| count(cells) >= FEWEST_IN_ARCHIPELAGO)
        .map(|cells| PlaceRegion::new(&land.grid, cells, Medium::Both, None))
        .map(|region| NamedPlace::area(PlaceKind::Archipelago, region))
        .collect()
}

fn peninsulas(land: &SurveyGrid, depth_km: &Field<f32>) -> Vec<NamedPlace> {
    let masses = basins(depth_km, |Standing { top, saddle, area_km2, .. }| {
        saddle < PENINSULA_NECK * top
            && (LEAST_PENINSULA_KM2..LEAST_CONTINENT_KM2).contains(&area_km2)
    });
    let labels = labels(land, &masses);
    let mut named = Named::new(land);
    let mut places = Vec::new();
    let mut add = |cells: &[u32], heart: usize, places: &mut Vec<NamedPlace>| {
        if extent_km2(&land.grid, cells) > LEAST_PENINSULA_KM2 && named.add(cells, heart) {
            let region = PlaceRegion::new(&land.grid, cells.to_vec(), Medium::Land, Some(heart));
            places.push(NamedPlace::area(PlaceKind::Peninsula, region));
        }
    };
    for mass in &masses {
        let own = labels[mass.top()];
        let sides = mass.cells.iter().flat_map(|&cell| land.grid.sides(cell as usize));
        let outside: Vec<usize> = sides.filter(|&side| labels[side] != own).collect();
        let joined = outside.iter().filter(|&&side| land.is_dry[side]).count();
        let is_lesser = |(_, other): (usize, usize)| masses[other].cells.len() > mass.cells.len();
        if mass.saddle.is_some_and(is_lesser)
            && (joined as f32) < MOST_JOINED * outside.len() as f32
        {
            add(&mass.cells, mass.top(), &mut places);
        }
    }
    let mut tips = std::collections::HashSet::new();
    for radius_km in PENINSULA_RADII_KM {
        for lobe in lobes(land, depth_km, (&masses, &labels), radius_km) {
            if lobe.length > LEAST_PENINSULA_LENGTH {
                add(&lobe.cells, lobe.heart, &mut places);
            }
            let is_new = land.grid.around(lobe.tip).iter().all(|cell| !tips.contains(cell));
            if lobe.length > LEAST_CAPE_LENGTH && is_new && tips.insert(lobe.tip) {
                places.extend(cape(land, lobe.heart, lobe.tip, radius_km));
            }
        }
    }
    places
}

fn cape(land: &SurveyGrid, heart: usize, tip: usize, reach_km: f32) -> Option<NamedPlace> {
    let fine = &land.world.grid;
    let inland = land.grid.direction(heart);
    let around = land.grid.neighbours(tip).chain([tip]);
    let dry = around.flat_map(|cell| parts(&land.grid, cell, fine));
    let dry = dry.filter(|&cell| land.world.terrain.elevation_m[cell] > 0.0);
    let end = dry
        .min_by(|&a, &b| fine.direction(a).dot(inland).total_cmp(&fine.direction(b).dot(inland)))?;
    let is_coast = fine.neighbours(end).any(|next| land.world.hydrology.network.is_sea(next));
    let site = SiteKind::Headland { seaward: (fine.direction(end) - inland).normalize_or_zero() };
    is_coast.then(|| NamedPlace::point(PlaceKind::Cape, fine.direction(end), site, 1.2 * reach_km))
}
