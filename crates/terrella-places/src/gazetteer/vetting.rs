//! A landform is named only if the fine ground shows what the cells promise.

use glam::DVec3;
use terrella_detail::PointSampler;
use terrella_planet::{Detail, LatLon, Water};

use super::cells::lattice;
use super::place::SiteKind;
use super::ways::CoastCheck;
use super::{NamedPlace, PlaceRegion};

/// An island of more cells than this is sure to have land at its heart.
const MOST_DOUBTFUL_CELLS: usize = 60;
/// Of the simple world's samples. Finer maps may drown a smaller island.
const FEWEST_ISLAND_SAMPLES: usize = 3;
/// A fjord or a canyon has walls this high on both sides, within this distance of its floor.
const LEAST_WALL_M: f32 = 400.0;
const WALL_REACH_M: f64 = 2600.0;
/// In samples of the regional maps: how far from its cell it is sought.
const GORGE_REACH: i32 = 10;
const LEAST_GORGE_M3S: f32 = 5.0;
const BEARINGS: u32 = 6;

pub(super) fn is_as_named(point_sampler: &PointSampler, place: &NamedPlace) -> bool {
    match (place.site, place.region()) {
        (SiteKind::Island, Some(region)) => {
            island(point_sampler, region, FEWEST_ISLAND_SAMPLES).is_some()
        }
        (SiteKind::Gorge { is_sea }, _) => gorge(point_sampler, place.near, is_sea)
            .is_some_and(|(_, wall_m)| wall_m > LEAST_WALL_M),
        _ => true,
    }
}

/// The middle of an island's land, if it has so many samples of it and is parted from other land.
pub(super) fn island(
    point_sampler: &PointSampler,
    region: &PlaceRegion,
    fewest_samples: usize,
) -> Option<DVec3> {
    if region.cells.len() > MOST_DOUBTFUL_CELLS {
        Some(region.heart)
    } else {
        CoastCheck::new(point_sampler).island(&region.cells, fewest_samples)
    }
}

/// The water near a place whose lower wall is highest, with that height.
pub(super) fn gorge(
    point_sampler: &PointSampler,
    near: DVec3,
    is_sea: bool,
) -> Option<(DVec3, f32)> {
    let world = point_sampler.planet();
    let (east, north) = LatLon::of(near).east_north();
    let level = world.level_of(Detail::Regional);
    let mut cursor = point_sampler.cursor(level);
    let reach = WALL_REACH_M / world.grid.radius_m();
    let mut lower_wall_m = |at: DVec3, bearing: u32| {
        let (sin, cos) =
            libm::sincos(std::f64::consts::PI * f64::from(bearing) / f64::from(BEARINGS));
        let mut height_m = |share: f64| {
            cursor.ground((at + (east * cos + north * sin) * (share * reach)).normalize()).surface_m
        };
        let [ahead_m, behind_m] = [1.0, -1.0].map(|side| height_m(side).max(height_m(0.5 * side)));
        ahead_m.min(behind_m)
    };
    let floors =
        lattice(point_sampler, near, level, GORGE_REACH).into_iter().filter(|(_, ground)| {
            if is_sea { ground.water == Water::Sea } else { ground.discharge_m3s > LEAST_GORGE_M3S }
        });
    let walled = floors.map(|(at, ground)| {
        (
            at,
            (0..BEARINGS).map(|bearing| lower_wall_m(at, bearing)).fold(f32::MIN, f32::max)
                - ground.surface_m,
        )
    });
    walled.max_by(|a, b| a.1.total_cmp(&b.1))
}
