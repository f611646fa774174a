//! Deserts, forests, plains, marshes and ice sheets.

use crate::gazetteer::basins::{Basin, Standing, basins};
use crate::gazetteer::cells::{depths_km, extent_km2};
use crate::gazetteer::region::Medium;
use crate::gazetteer::survey::{Land, Weather};
use crate::gazetteer::{Place, Region};
use crate::world::Kind;

const DESERT_MOISTURE: f32 = 0.24;
const FOREST_MOISTURE: f32 = 0.95;
/// Trees need a month this warm.
const TREE_LINE_C: f32 = 12.0;
const PLAIN_RELIEF_M: f32 = 110.0;
const MARSH_RELIEF_M: f32 = 38.0;
const MARSH_FLOW_M3S: f32 = 120.0;

struct Cover {
    kind: Kind,
    least_km2: f32,
    /// It is parted where it narrows to this share of its width.
    neck: f32,
}

const COVERS: [Cover; 5] = [
    Cover { kind: Kind::Desert, least_km2: 40_000.0, neck: 0.5 },
    Cover { kind: Kind::IceSheet, least_km2: 60_000.0, neck: 0.3 },
    Cover { kind: Kind::Forest, least_km2: 40_000.0, neck: 0.8 },
    Cover { kind: Kind::Plain, least_km2: 50_000.0, neck: 0.7 },
    Cover { kind: Kind::Marsh, least_km2: 5000.0, neck: 0.5 },
];

fn kind_at(land: &Land, cell: usize) -> Option<Kind> {
    let Weather { warmest_c, moisture, is_under_ice, .. } = land.weather[cell];
    let relief_m = land.relief_m[cell];
    match () {
        _ if !land.is_dry[cell] => None,
        _ if is_under_ice => Some(Kind::IceSheet),
        _ if moisture < DESERT_MOISTURE && warmest_c > TREE_LINE_C => Some(Kind::Desert),
        _ if moisture > FOREST_MOISTURE
            && relief_m < MARSH_RELIEF_M
            && land.flow_m3s[cell] > MARSH_FLOW_M3S =>
        {
            Some(Kind::Marsh)
        }
        _ if moisture > FOREST_MOISTURE && warmest_c > TREE_LINE_C => Some(Kind::Forest),
        _ => (relief_m < PLAIN_RELIEF_M).then_some(Kind::Plain),
    }
}

pub(super) fn find(land: &Land) -> Vec<Place> {
    let kinds = crate::sphere::Field::from_fn(&land.grid, |cell| kind_at(land, cell));
    let mut places = Vec::new();
    for Cover { kind, least_km2, neck } in COVERS {
        // A marsh along a river does not cut the forest in two.
        let is_part = |of: &Option<Kind>| {
            *of == Some(kind) || (kind, *of) == (Kind::Forest, Some(Kind::Marsh))
        };
        let depth_km = depths_km(&land.places, &kinds.iter().map(is_part).collect::<Vec<_>>());
        let stands_alone =
            |at: Standing| at.saddle < neck * at.top && at.area_km2 > 3.0 * least_km2;
        let place = |area: Basin| {
            let heart = Some(area.top());
            Place::area(kind, Region::new(&land.grid, area.cells, Medium::Land, heart))
        };
        let areas = basins(&depth_km, stands_alone).into_iter();
        places.extend(
            areas.filter(|area| extent_km2(&land.grid, &area.cells) > least_km2).map(place),
        );
    }
    places
}
