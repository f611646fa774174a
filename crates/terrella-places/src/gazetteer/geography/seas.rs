//! Oceans, seas and straits, where the water narrows; and gulfs and bays, where it is cornered.

use std::sync::Arc;

use terrella_planet::sphere::Field;
use terrella_planet::terrain::{RADIUS_KM, cell_km, chord_km};

use super::lobes::{Named, labels, lobes};
use crate::gazetteer::basins::{Standing, WatershedBasin, basins};
use crate::gazetteer::cells::{components, depths_km, disc, extent_km2};
use crate::gazetteer::land::SurveyGrid;
use crate::gazetteer::region::Medium;
use crate::gazetteer::{NamedPlace, PlaceRegion};
use crate::world_state::{PlaceKind, RegisterEntry};

/// Lesser islands do not divide the sea.
const ISLET_KM2: f32 = 14_000.0;
const LEAST_BAY_KM2: f32 = 9000.0;
const LEAST_GULF_KM2: f32 = 60_000.0;
const LEAST_SEA_KM2: f32 = 220_000.0;
const LEAST_OCEAN_KM2: f32 = 11e6;
/// An ocean has a place this far from land.
const OCEAN_DEPTH_KM: f32 = 1000.0;
/// A sea's mouth is narrower than this share of its width. Only a vast ocean's may be as wide as this,
/// or one basin would have several names.
const SEA_MOUTH: f32 = 0.66;
const OCEAN_MOUTH: f32 = 0.9;
const VAST_OCEAN_KM2: f32 = 45e6;
/// An ocean that has a name keeps it, if that is anchored this near to its middle.
const NAMED_WITHIN_KM: f32 = 400.0;
const WIDEST_STRAIT_KM: f32 = 260.0;
const GULF_RADII_KM: [f32; 3] = [880.0, 340.0, 130.0];
/// As a share of that radius.
const LEAST_GULF_LENGTH: f32 = 0.7;

pub(super) fn find(land: &SurveyGrid, entries: &[Arc<RegisterEntry>]) -> Vec<NamedPlace> {
    let mut is_water: Vec<bool> = land.is_dry.iter().map(|is_dry| !is_dry).collect();
    for island in components(&land.grid, |cell| land.is_dry[cell].then_some(())) {
        if extent_km2(&land.grid, &island) < ISLET_KM2 {
            island.iter().for_each(|&cell| is_water[cell as usize] = true);
        }
    }
    let depth_km = depths_km(&land.places, &is_water);
    let waters = basins(&depth_km, |Standing { cell, top, saddle, area_km2 }| {
        let is_ocean = top > OCEAN_DEPTH_KM && area_km2 > LEAST_OCEAN_KM2;
        let is_named = |entry: &Arc<RegisterEntry>| {
            matches!(entry.kind, PlaceKind::Ocean | PlaceKind::Sea)
                && chord_km(entry.at.direction().as_vec3(), land.places[cell]) < NAMED_WITHIN_KM
        };
        let is_apart = is_ocean && (area_km2 > VAST_OCEAN_KM2 || entries.iter().any(is_named));
        let mouth = if is_apart { OCEAN_MOUTH } else { SEA_MOUTH };
        saddle < mouth * top && area_km2 > 2.0 * LEAST_BAY_KM2
    });
    let labels = labels(land, &waters);
    let mut named = Named::new(land);
    let mut places = Vec::new();
    let mut add = |cells: &[u32], heart: usize, is_open: bool| {
        let kind = match extent_km2(&land.grid, cells) {
            km2 if km2 > LEAST_OCEAN_KM2 && depth_km[heart] > OCEAN_DEPTH_KM => PlaceKind::Ocean,
            km2 if km2 > LEAST_SEA_KM2 * if is_open { 6.0 } else { 1.0 } => PlaceKind::Sea,
            km2 if km2 > LEAST_GULF_KM2 => PlaceKind::Gulf,
            km2 if km2 > LEAST_BAY_KM2 => PlaceKind::Bay,
            _ => return,
        };
        if named.add(cells, heart) {
            let region = PlaceRegion::new(&land.grid, cells.to_vec(), Medium::Sea, Some(heart));
            places.push(NamedPlace::area(kind, region));
        }
    };
    waters.iter().for_each(|water| add(&water.cells, water.top(), false));
    for radius_km in GULF_RADII_KM {
        for lobe in lobes(land, &depth_km, (&waters, &labels), radius_km) {
            if lobe.length > LEAST_GULF_LENGTH {
                add(&lobe.cells, lobe.heart, true);
            }
        }
    }
    places.extend(waters.iter().filter_map(|water| strait(land, &depth_km, water)));
    places
}

fn strait(land: &SurveyGrid, depth_km: &Field<f32>, water: &WatershedBasin) -> Option<NamedPlace> {
    let (saddle, _) = water.saddle?;
    let half_width_km = depth_km[saddle];
    let is_narrow = 2.0 * half_width_km < WIDEST_STRAIT_KM.min(0.8 * depth_km[water.top()]);
    (is_narrow && extent_km2(&land.grid, &water.cells) > 2.0 * LEAST_GULF_KM2).then(|| {
        let chord = (1.5 * (half_width_km + cell_km(&land.grid)) / RADIUS_KM).into();
        let cells = disc(&land.grid, land.grid.direction(saddle), chord).into_iter();
        let cells = cells.filter(|&cell| depth_km[cell] > 0.0).map(|cell| cell as u32).collect();
        NamedPlace::area(
            PlaceKind::Strait,
            PlaceRegion::new(&land.grid, cells, Medium::Sea, Some(saddle)),
        )
    })
}
