//! Deserts, forests, plains, marshes and ice sheets.

use crate::gazetteer::basins::{Standing, WatershedBasin, basins};
use crate::gazetteer::cells::{depths_km, extent_km2};
use crate::gazetteer::land::{CellClimate, SurveyGrid};
use crate::gazetteer::region::Medium;
use crate::gazetteer::{NamedPlace, PlaceRegion};
use crate::world_state::PlaceKind;

const DESERT_MOISTURE: f32 = 0.24;
const FOREST_MOISTURE: f32 = 0.95;
/// Trees need a month this warm.
const TREE_LINE_C: f32 = 12.0;
const PLAIN_RELIEF_M: f32 = 110.0;
const MARSH_RELIEF_M: f32 = 38.0;
const MARSH_FLOW_M3S: f32 = 120.0;

struct CoverRule {
    kind: PlaceKind,
    least_km2: f32,
    /// It is parted where it narrows to this share of its width.
    neck: f32,
}

const COVERS: [CoverRule; 5] = [
    CoverRule { kind: PlaceKind::Desert, least_km2: 40_000.0, neck: 0.5 },
    CoverRule { kind: PlaceKind::IceSheet, least_km2: 60_000.0, neck: 0.3 },
    CoverRule { kind: PlaceKind::Forest, least_km2: 40_000.0, neck: 0.8 },
    CoverRule { kind: PlaceKind::Plain, least_km2: 50_000.0, neck: 0.7 },
    CoverRule { kind: PlaceKind::Marsh, least_km2: 5000.0, neck: 0.5 },
];

fn kind_at(land: &SurveyGrid, cell: usize) -> Option<PlaceKind> {
    let CellClimate { warmest_c, moisture, is_under_ice, .. } = land.weather[cell];
    let relief_m = land.relief_m[cell];
    match () {
        _ if !land.is_dry[cell] => None,
        _ if is_under_ice => Some(PlaceKind::IceSheet),
        _ if moisture < DESERT_MOISTURE && warmest_c > TREE_LINE_C => Some(PlaceKind::Desert),
        _ if moisture > FOREST_MOISTURE
            && relief_m < MARSH_RELIEF_M
            && land.flow_m3s[cell] > MARSH_FLOW_M3S =>
        {
            Some(PlaceKind::Marsh)
        }
        _ if moisture > FOREST_MOISTURE && warmest_c > TREE_LINE_C => Some(PlaceKind::Forest),
        _ => (relief_m < PLAIN_RELIEF_M).then_some(PlaceKind::Plain),
    }
}

pub(super) fn find(land: &SurveyGrid) -> Vec<NamedPlace> {
    let kinds = terrella_planet::sphere::Field::from_fn(&land.grid, |cell| kind_at(land, cell));
    let mut places = Vec::new();
    for CoverRule { kind, least_km2, neck } in COVERS {
        // A marsh along a river does not cut the forest in two.
        let is_part = |of: &Option<PlaceKind>| {
            *of == Some(kind) || (kind, *of) == (PlaceKind::Forest, Some(PlaceKind::Marsh))
        };
        let depth_km = depths_km(&land.places, &kinds.iter().map(is_part).collect::<Vec<_>>());
        let stands_alone =
            |at: Standing| at.saddle < neck * at.top && at.area_km2 > 3.0 * least_km2;
        let place = |area: WatershedBasin| {
            let heart = Some(area.top());
            NamedPlace::area(kind, PlaceRegion::new(&land.grid, area.cells, Medium::Land, heart))
        };
        let areas = basins(&depth_km, stands_alone).into_iter();
        places.extend(
            areas.filter(|area| extent_km2(&land.grid, &area.cells) > least_km2).map(place),
        );
    }
    places
}
