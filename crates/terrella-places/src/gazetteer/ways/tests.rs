use glam::DVec3;
use terrella_detail::PointSampler;
use terrella_planet::{Detail, LatLon, Progress, Water};

use super::*;
use crate::gazetteer::cells::length;
use crate::gazetteer::tests::{PLANET, towns};
use crate::world_state::PlaceKind;

const RADIUS_KM: f64 = 1600.0;

/// The kilometres of the longest stretch of a line that is so.
fn longest_km(line: &[DVec3], is_so: impl Fn(DVec3) -> bool) -> f64 {
    let stretches = line.split(|&at| !is_so(at));
    stretches.map(|stretch| length(stretch) * RADIUS_KM).fold(0.0, f64::max)
}

fn go(ends: [DVec3; 2], by: Travel) -> terrella_planet::Result<Journey> {
    journey(&PLANET, &ends.map(LatLon::of), by, None, &Progress::default())
}

#[test]
fn roads_keep_to_the_land_and_lanes_to_the_sea() {
    let world = &PLANET.world;
    let point_sampler =
        PointSampler::for_places(world, PLANET.roads().flat_map(|road| road.points.clone()));
    let regional = world.level_of(Detail::Regional);
    let mut ways: Vec<&Road> = PLANET.roads().collect();
    ways.sort_by_key(|way| PointSampler::turn(way.points[0]));
    assert!(ways.iter().filter(|way| way.is_sea_lane).count() > 3 && ways.len() > 50);
    for way in ways {
        let line = way.close(&point_sampler, (DVec3::X, 4.0), regional);
        let is_astray =
            |at: DVec3| (point_sampler.ground(at, regional).water == Water::Sea) != way.is_sea_lane;
        assert!(longest_km(&line, is_astray) < 3.0, "{}", way.name());
    }
}

#[test]
fn close_up_a_road_meets_a_river_only_at_a_named_crossing() {
    let world = &PLANET.world;
    let point_sampler = PointSampler::new(&PLANET.world);
    let level = world.level_at_least(30.0);
    let mut named = 0;
    for town in towns(&PLANET).into_iter().take(6) {
        let view = (town.settled(&point_sampler).at, 6.0 / RADIUS_KM);
        let crossings =
            PLANET.crossings((view.0, 2.0 * view.1), 30.0, &Progress::default()).unwrap();
        assert!(
            crossings.iter().all(|of| of.name.ends_with(['e', 'd', 'y']) && of.kind.is_crossing())
        );
        named += crossings.len();
        for road in PLANET.roads().filter(|road| !road.is_sea_lane) {
            let is_wading = |at: DVec3| {
                let is_crossing = crossings.iter().any(|of| of.near.distance(at) * RADIUS_KM < 1.0);
                at.distance(view.0) < view.1
                    && !is_crossing
                    && point_sampler.ground(at, level).depth_m > 0.3
            };
            let waded_km = longest_km(&road.close(&point_sampler, view, level), is_wading);
            assert!(waded_km < 0.06, "{waded_km} km near {}", town.name);
        }
    }
    assert!(named > 0);
}

#[test]
fn every_river_that_a_road_crosses_has_a_crossing() {
    let world = &PLANET.world;
    let point_sampler = PointSampler::new(&PLANET.world);
    let level = world.level_of(Detail::Regional);
    let view = (towns(&PLANET)[0].near, 0.2);
    let spacing_m = world.grid.level_spacing_m(level);
    let crossings = PLANET.crossings((view.0, 0.22), spacing_m, &Progress::default()).unwrap();
    let roads = PLANET.roads().filter(|road| !road.is_sea_lane);
    let mut on_rivers: Vec<DVec3> =
        roads.flat_map(|road| road.close(&point_sampler, view, level)).collect();
    on_rivers.retain(|&at| {
        at.distance(view.0) < view.1 && {
            let ground = point_sampler.ground(at, level);
            ground.river_discharge_m3s > 4.0 && ground.river_distance_m < 0.1 * spacing_m as f32
        }
    });
    let is_named =
        |at: &&DVec3| crossings.iter().any(|of| of.near.distance(**at) * RADIUS_KM < 3.0);
    let named = on_rivers.iter().filter(is_named).count();
    assert!(
        on_rivers.len() > 5 && named * 10 >= on_rivers.len() * 9,
        "{named} of {}",
        on_rivers.len()
    );
}

#[test]
fn an_itinerary_adds_up_and_a_horse_is_quicker_than_a_walker() {
    let road = PLANET.roads().filter(|road| !road.is_sea_lane).max_by_key(|road| road.points.len());
    let points = &road.unwrap().points;
    let ends = [points[0], points[points.len() - 1]];
    let way = go(ends, Travel::Foot).unwrap();
    assert!(way.length_km >= 0.95 * length(&ends) * RADIUS_KM && way.days[1] < way.days[0]);
    assert!((8.0..31.0).contains(&(way.length_km / way.days[0])), "{way:?}");
    let walked_km: f64 = way.itinerary.iter().map(|day| day.length_km).sum();
    assert!((walked_km - way.length_km).abs() < 0.01);
    assert!(way.itinerary.iter().all(|day| day.length_km < 36.0));
    assert!((0.85..1.5).contains(&(way.itinerary.len() as f64 / way.days[0])));
}

#[test]
fn a_ship_keeps_to_the_water_from_quay_to_quay_and_none_leaves_from_dry_land() {
    let world = &PLANET.world;
    let point_sampler = PointSampler::new(&PLANET.world);
    let regional = world.level_of(Detail::Regional);
    for lane in PLANET.roads().filter(|road| road.is_sea_lane).take(3) {
        let quays = lane.ends.clone().map(|port| port.unwrap().settled(&point_sampler).at);
        let line: Vec<DVec3> =
            go(quays, Travel::Ship).unwrap().way.iter().map(|at| at.direction()).collect();
        assert!(
            line[0].distance(quays[0]) < 1e-6 && line[line.len() - 1].distance(quays[1]) < 1e-6
        );
        assert!(
            longest_km(&line, |at| point_sampler.ground(at, regional).water == Water::Dry) < 3.0
        );
    }
    let peak = PLANET.of_kind(PlaceKind::Peak).next().unwrap().near;
    let heart = PLANET.of_kind(PlaceKind::Continent).next().unwrap().near;
    let refusals = [peak, heart].map(|at| go([at; 2], Travel::Ship).err());
    assert!(
        refusals.into_iter().flatten().any(|why| why.to_string().contains("is not by the sea"))
    );
}
