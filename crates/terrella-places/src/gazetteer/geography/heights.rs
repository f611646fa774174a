//! Ranges, hills and plateaus; and peaks, passes and volcanoes.

use terrella_planet::sphere::Field;
use terrella_planet::terrain::{blur, chord_km};

use crate::gazetteer::basins::{Standing, WatershedBasin, basins};
use crate::gazetteer::cells::{extent_km2, parts};
use crate::gazetteer::land::SurveyGrid;
use crate::gazetteer::place::{SiteKind, greatest};
use crate::gazetteer::region::Medium;
use crate::gazetteer::{NamedPlace, PlaceRegion};
use crate::world_state::PlaceKind;

/// A range is land that, seen at the first of these widths, stands above what it is at the second.
const RANGE_WIDTH_KM: f32 = 45.0;
const SURROUNDINGS_KM: f32 = 330.0;
const LEAST_STANDING_M: f32 = 95.0;
/// Two ranges are one unless the land between them falls to this share of the lower's standing.
const RANGE_GAP: f32 = 0.42;
const LEAST_RANGE_KM2: f32 = 14_000.0;
/// Summits that stand less than this above their surroundings are hills.
const MOUNTAINS_STAND_M: f32 = 330.0;
const HILLS_STAND_M: f32 = 70.0;
const PLATEAU_WIDTH_KM: f32 = 110.0;
const LOWEST_PLATEAU_M: f32 = 800.0;
/// A plateau is the land above this share of its greatest height, and most of it is no range.
const PLATEAU_RIM: f32 = 0.72;
const LEAST_PLATEAU_KM2: f32 = 70_000.0;
const LEAST_PROMINENCE_M: f32 = 220.0;
const LOWEST_PEAK_M: f32 = 550.0;
const MOST_PEAKS: usize = 600;
/// A pass is at least this high, and this share of the lower summit beside it.
const LOWEST_PASS_M: f32 = 700.0;
const PASS_SHARE: f32 = 0.45;

pub(super) fn find(land: &SurveyGrid) -> Vec<NamedPlace> {
    let near_m = blur(&land.height_m, RANGE_WIDTH_KM);
    let far_m = blur(&land.height_m, SURROUNDINGS_KM);
    // Surroundings are measured on land alone, or every high coast would be a range.
    let dry = blur(&Field::from_fn(&land.grid, |c| f32::from(land.is_dry[c])), SURROUNDINGS_KM);
    let standing_m = Field::from_fn(&land.grid, |cell| {
        let is_open =
            land.is_dry[cell] && !land.weather[cell].is_under_ice || land.relief_m[cell] > 500.0;
        let around_m = far_m[cell] / dry[cell].max(0.1).sqrt();
        if land.is_dry[cell] && is_open { near_m[cell] - around_m - LEAST_STANDING_M } else { 0.0 }
    });
    let ranges = basins(&standing_m, |Standing { top, saddle, area_km2, .. }| {
        saddle < RANGE_GAP * top && area_km2 > 2.0 * LEAST_RANGE_KM2
    });
    let range = |range: WatershedBasin| {
        let top_m = standing_m[range.top()];
        let kind = if top_m > MOUNTAINS_STAND_M { PlaceKind::Range } else { PlaceKind::Hills };
        (top_m > HILLS_STAND_M && extent_km2(&land.grid, &range.cells) > LEAST_RANGE_KM2).then(
            || {
                NamedPlace::area(
                    kind,
                    PlaceRegion::new(&land.grid, range.cells, Medium::Land, None),
                )
            },
        )
    };
    let mut places: Vec<NamedPlace> = ranges.into_iter().filter_map(range).collect();
    places.extend(plateaus(land, &standing_m));
    places.extend(summits(land, &standing_m));
    places
}

fn plateaus(land: &SurveyGrid, standing_m: &Field<f32>) -> Vec<NamedPlace> {
    let broad_m = blur(&land.height_m, PLATEAU_WIDTH_KM);
    let high_m = Field::from_fn(&land.grid, |cell| {
        let is_high = broad_m[cell] > PLATEAU_RIM * LOWEST_PLATEAU_M && land.is_dry[cell];
        if is_high && !land.weather[cell].is_under_ice { broad_m[cell] } else { 0.0 }
    });
    let plateau = |mut high: WatershedBasin| {
        let top_m = high_m[high.top()];
        high.cells.retain(|&cell| high_m[cell as usize] > PLATEAU_RIM * top_m);
        let is_level = |cell: &&u32| standing_m[**cell as usize] < 0.11 * top_m;
        let level = high.cells.iter().filter(is_level).count();
        let is_broad = extent_km2(&land.grid, &high.cells) > LEAST_PLATEAU_KM2;
        (top_m > LOWEST_PLATEAU_M && is_broad && 2 * level > high.cells.len()).then(|| {
            NamedPlace::area(
                PlaceKind::Plateau,
                PlaceRegion::new(&land.grid, high.cells, Medium::Land, None),
            )
        })
    };
    let highlands = basins(&high_m, |Standing { top, saddle, .. }| saddle < PLATEAU_RIM * top);
    highlands.into_iter().filter_map(plateau).collect()
}

fn summits(land: &SurveyGrid, standing_m: &Field<f32>) -> Vec<NamedPlace> {
    let world = land.world;
    let fine = &land.world.grid;
    let elevation_m = &world.terrain.elevation_m;
    let by_height = |a: &usize, b: &usize| elevation_m[*a].total_cmp(&elevation_m[*b]);
    let highest = |cell: usize| parts(&land.grid, cell, fine).max_by(by_height).unwrap_or(0);
    let top_m = Field::from_fn(&land.grid, |cell| elevation_m[highest(cell)]);
    let hills = basins(&top_m, |Standing { top, saddle, .. }| top - saddle > LEAST_PROMINENCE_M);
    let mut peaks = Vec::new();
    let mut others = Vec::new();
    for hill in hills.iter().filter(|hill| top_m[hill.top()] > 0.5 * LOWEST_PEAK_M) {
        let cell = highest(hill.top());
        let height_m = top_m[hill.top()];
        let prominence_m = height_m - hill.saddle.map_or(0.0, |(saddle, _)| top_m[saddle]);
        let reach_km = 0.075 * (prominence_m * (height_m + prominence_m)).sqrt() + 40.0;
        if terrella_detail::has_volcano(world, cell) {
            others.push(NamedPlace::point(
                PlaceKind::Volcano,
                fine.direction(cell),
                SiteKind::Crater,
                reach_km,
            ));
        } else if height_m > LOWEST_PEAK_M && world.hydrology.relief_m[cell] > 150.0 {
            peaks.push(NamedPlace::point(
                PlaceKind::Peak,
                fine.direction(cell),
                SiteKind::Summit,
                reach_km,
            ));
        }
        let is_pass = |&(saddle, _): &(usize, usize)| {
            let is_between = chord_km(land.places[saddle], land.places[hill.top()]) < 400.0;
            top_m[saddle] > LOWEST_PASS_M.max(PASS_SHARE * height_m)
                && standing_m[saddle] > 0.0
                && is_between
        };
        others.extend(hill.saddle.filter(is_pass).map(|(saddle, _)| {
            let near = fine.direction(highest(saddle));
            let ridge = (fine.direction(cell) - near).normalize_or_zero();
            NamedPlace::point(
                PlaceKind::Pass,
                near,
                SiteKind::Saddle { ridge },
                0.6 * reach_km.min(250.0),
            )
        }));
    }
    greatest(peaks, MOST_PEAKS).into_iter().chain(others).collect()
}
