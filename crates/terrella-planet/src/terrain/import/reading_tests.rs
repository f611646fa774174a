//! What is read in maps of many kinds, what is doubted, and what seeds put right.

use std::f64::consts::FRAC_PI_2;

use glam::DVec2;
use image::{Rgb, RgbImage};

use super::*;
use crate::{Choice, HeightmapProjection, LatLon};

const SIZE: [u32; 2] = [480, 240];
const WHITE: [u8; 3] = [255; 3];
const INK: [u8; 3] = [25; 3];
const SEA: [u8; 3] = [108, 136, 188];
const GRASS: [u8; 3] = [110, 170, 80];
const WEST: LatLon = LatLon { lat: 5.0, lon: -70.0 };
const EAST: LatLon = LatLon { lat: -10.0, lon: 80.0 };
const OCEAN: LatLon = LatLon { lat: 60.0, lon: 10.0 };

/// Degrees inland, on two continents with wavy coasts.
fn inland(place: LatLon) -> f64 {
    let within = |centre: LatLon, radius: f64| {
        let away = DVec2::new(place.lon - centre.lon, place.lat - centre.lat);
        radius * (1.0 + 0.12 * (5.0 * away.to_angle()).sin()) - away.length()
    };
    within(WEST, 50.0).max(within(EAST, 35.0))
}

fn place_of(x: u32, y: u32) -> LatLon {
    let degrees = |pixel: u32| (f64::from(pixel) + 0.5) * 360.0 / f64::from(SIZE[0]);
    LatLon::new(90.0 - degrees(y), degrees(x) - 180.0)
}

fn open(picture: &RgbImage) -> UserMap {
    let file = tempfile::Builder::new().suffix(".png").tempfile().unwrap();
    picture.save(&file).unwrap();
    UserMap::read(file.path(), 2048, &Progress::default()).unwrap()
}

fn draw(paint: impl Fn(LatLon) -> [u8; 3]) -> UserMap {
    open(&RgbImage::from_fn(SIZE[0], SIZE[1], |x, y| Rgb(paint(place_of(x, y)))))
}

fn read(map: &UserMap, lands: &[LatLon], seas: &[LatLon]) -> Understanding {
    let recipe =
        Recipe { land_at: Some(lands.into()), sea_at: Some(seas.into()), ..Recipe::default() };
    Understanding::new(map, &recipe).unwrap()
}

fn land_test(read: &Understanding) -> impl Fn(LatLon) -> bool {
    let land = read.heightmap.land();
    move |place| land.values[land.index_at(read.placement.position(place.direction()))] > 0.5
}

fn overlap(read: &Understanding, truth: impl Fn(LatLon) -> bool) -> f32 {
    let is_land = land_test(read);
    let places = || (0..SIZE[0]).flat_map(|x| (0..SIZE[1]).map(move |y| place_of(x, y)));
    let both = places().filter(|&place| is_land(place) && truth(place)).count();
    both as f32 / places().filter(|&place| is_land(place) || truth(place)).count() as f32
}

#[track_caller]
fn assert_continents(read: &Understanding) {
    let overlap = overlap(read, |place| inland(place) > 0.0);
    assert!(overlap > 0.95, "{overlap}: {:?}", read.notes());
}

fn is_in_box(place: LatLon, corner: LatLon, degrees: f64) -> bool {
    (0.0..degrees).contains(&(place.lat - corner.lat))
        && (0.0..degrees).contains(&(place.lon - corner.lon))
}

#[test]
fn green_and_blue_countries_are_land_and_a_key_is_not() {
    let read = read(
        &draw(|place| match inland(place) {
            _ if is_in_box(place, LatLon::new(-80.0, 140.0), 30.0) => {
                if place.lat.rem_euclid(8.0) < 0.8 && place.lon % 10.0 < 5.0 { INK } else { WHITE }
            }
            -0.5..0.5 => [70, 80, 100],
            -6.0..0.0 => [125, 150, 198],
            ..0.0 => SEA,
            _ if place.lon > 0.0 => [163, 220, 205],
            _ if place.lat > 20.0 => [174, 198, 232],
            _ => [240, 190, 220],
        }),
        &[],
        &[],
    );
    assert_continents(&read);
}

#[test]
fn steps_of_depth_and_dark_corners_are_sea() {
    let stepped = |place| match inland(place) {
        ..-15.0 => [25, 60, 130],
        ..-5.0 => [70, 130, 190],
        ..0.0 => [140, 205, 225],
        _ => GRASS,
    };
    let vignetted = |place: LatLon| {
        let shade =
            (DVec2::new(place.lon / 180.0, place.lat / 90.0).length() - 0.6).clamp(0.0, 0.5) * 2.0;
        let paint = if inland(place) > 0.0 { [110.0, 110.0, 30.0] } else { [55.0, 105.0, 120.0] };
        [0, 1, 2].map(|at| (paint[at] + ([45.0, 45.0, 30.0][at] - paint[at]) * shade) as u8)
    };
    for map in [draw(stepped), draw(vignetted)] {
        let read = read(&map, &[], &[]);
        assert_continents(&read);
        assert_eq!(read.doubts(), None);
    }
}

#[test]
fn a_coast_with_gaps_holds_on_squared_paper() {
    let map = draw(|place| {
        let is_gap = place.lat.abs() < 1.5;
        let is_grid = (place.lat + place.lon).rem_euclid(15.0) < 0.75
            || (place.lat - place.lon).rem_euclid(15.0) < 0.75;
        match inland(place).abs() {
            ..0.8 if !is_gap => INK,
            _ if is_grid => [150; 3],
            _ => WHITE,
        }
    });
    assert_continents(&read(&map, &[], &[]));
}

#[test]
fn a_coast_that_leaves_the_page_is_doubted_and_either_side_can_be_chosen() {
    let north = |place: LatLon| place.lat - 15.0 * (place.lon / 30.0).sin() - 10.0;
    let map = draw(|place| if north(place).abs() < 0.8 { INK } else { WHITE });
    let unaided = read(&map, &[], &[]);
    let notes = unaided.notes().join("\n");
    assert!(
        notes.contains("unsure") && notes.contains("--land-at") && !notes.contains("Heightmap:")
    );
    assert!(!unaided.doubt.alternatives.is_empty());
    for (seed, side) in [(OCEAN, 1.0), (LatLon::new(-60.0, 0.0), -1.0)] {
        assert!(overlap(&read(&map, &[seed], &[]), |place| side * north(place) > 0.0) > 0.95);
        assert!(overlap(&read(&map, &[], &[seed]), |place| side * north(place) < 0.0) > 0.95);
    }
}

#[test]
fn a_country_of_nearly_the_seas_colour_comes_back_with_one_seed() {
    let map = draw(|place| match inland(place) {
        ..0.0 => SEA,
        _ if place.lon > 0.0 => [120, 150, 200],
        _ => GRASS,
    });
    assert!(!land_test(&read(&map, &[], &[]))(EAST));
    assert_continents(&read(&map, &[EAST], &[]));
}

#[test]
fn a_map_with_no_coast_is_all_land_until_a_sea_is_named() {
    let wood = LatLon::new(10.0, 20.0);
    let map = draw(|place| {
        let is_wood =
            (DVec2::new(place.lon - wood.lon, place.lat - wood.lat).length() - 25.0).abs() < 0.5;
        let is_hill = is_in_box(
            LatLon::new(place.lat.rem_euclid(37.0), place.lon.rem_euclid(43.0)),
            LatLon::default(),
            6.0,
        ) && (place.lat.rem_euclid(37.0) - place.lon.rem_euclid(43.0)).abs() < 0.8;
        if is_wood || is_hill { INK } else { [200; 3] }
    });
    let unaided = read(&map, &[], &[]);
    assert!(overlap(&unaided, |_| true) == 1.0 && unaided.doubts().is_some());
    let with_lake = read(&map, &[OCEAN], &[wood]);
    assert!(!land_test(&with_lake)(wood) && overlap(&with_lake, |_| true) > 0.95);
}

#[test]
fn a_shelf_above_black_deeps_is_doubted_and_seeds_move_the_sea_level() {
    let map = draw(|place| match inland(place) {
        depth @ ..0.0 => [(51.0 + 2.0 * depth).max(0.0) as u8; 3],
        height => [(52.0 + 0.002 * height.powi(3)) as u8; 3],
    });
    let unaided = read(&map, &[], &[]);
    assert_continents(&unaided);
    assert!(unaided.doubt.alternatives.contains(&Alternative::SeaGrey(0.0)));
    let shelf = LatLon::new(WEST.lat, WEST.lon + 58.0);
    assert!(overlap(&read(&map, &[shelf], &[]), |place| inland(place) > inland(shelf)) > 0.95);
}

#[test]
fn an_ornament_is_painted_out_and_the_rest_is_left() {
    let ship = LatLon::new(-60.0, 0.0);
    let is_ship =
        |place: LatLon| DVec2::new(place.lon - ship.lon, place.lat - ship.lat).length() < 15.0;
    for [sea, land] in [[SEA, GRASS], [[0; 3], WHITE]] {
        let map = draw(|place| if inland(place) > 0.0 || is_ship(place) { land } else { sea });
        assert!(land_test(&read(&map, &[], &[]))(ship));
        let recipe = Recipe { ignore_at: Some(vec![ship]), ..Recipe::default() };
        assert_continents(&Understanding::new(&map, &recipe).unwrap());
    }
}

#[test]
fn any_seeds_hold_where_they_stand() {
    let maps = [
        draw(|place| if inland(place) > 0.0 { GRASS } else { SEA }),
        draw(|place| if inland(place).abs() < 0.8 { INK } else { WHITE }),
        draw(|place| [(4.0 * inland(place)) as u8; 3]),
        draw(|place| if inland(place) > 0.0 { WHITE } else { INK }),
    ];
    for (case, map) in (0..24).zip(maps.iter().cycle()) {
        let place = |nth: u32| {
            let hash = crate::base::hash::hash1(case, nth as _);
            place_of(hash % SIZE[0], hash / SIZE[0] % SIZE[1])
        };
        let [lands, seas] = [[0, 1, 2], [3, 4, 5]].map(|numbers| numbers.map(place));
        let read = read(map, &lands, &seas);
        let is_land = land_test(&read);
        assert!(lands.into_iter().all(&is_land) && !seas.into_iter().any(&is_land), "case {case}");
    }
}

#[test]
fn an_oval_is_read_in_its_projection_and_its_paper_is_no_land() {
    for &projection in &HeightmapProjection::ALL[2..] {
        let half = DVec2::new(150.0 * projection.aspect(), 150.0);
        let page = RgbImage::from_fn(700, 380, |x, y| {
            let point = DVec2::new(f64::from(x) - 339.5, 199.5 - f64::from(y)) / half;
            let place = projection.inverse(point);
            Rgb(match projection.forward(place).distance(point) {
                1e-3.. => WHITE,
                _ if inland(LatLon::of(place)) > 0.0 => GRASS,
                _ => SEA,
            })
        });
        let read = read(&open(&page), &[], &[]);
        assert!(read.remarks[0].contains(projection.title()), "{:?}", read.remarks);
        assert_continents(&read);
    }
}

#[test]
fn an_oval_of_no_known_projection_is_read_as_it_lies_with_a_warning() {
    let map = draw(|place| match DVec2::new(place.lon / 175.0, place.lat / 75.0).length() {
        1.0.. => WHITE,
        _ if inland(place) > 0.0 => GRASS,
        _ => SEA,
    });
    let read = read(&map, &[], &[]);
    assert_continents(&read);
    assert!(read.remarks[0].contains("--heightmap-projection"));
}

#[test]
fn one_lettered_country_is_offered_as_a_part_of_a_world() {
    let with_land_from = |west: f64| {
        let map = draw(|place| match inland(place) {
            10.0.. if place.lat.rem_euclid(12.0) < 4.0 && place.lon.rem_euclid(3.0) < 0.75 => INK,
            0.0.. if place.lon < west => GRASS,
            _ => SEA,
        });
        read(&map, &[], &[]).looks_regional
    };
    assert!(with_land_from(0.0) && !with_land_from(180.0));
}

#[test]
fn projections_put_places_where_proj_does() {
    let place = LatLon::new(50.0, 18.0).direction();
    let winkel =
        HeightmapProjection::Winkel.forward(place) * DVec2::new(1.0 + FRAC_PI_2, FRAC_PI_2);
    assert!(winkel.distance(DVec2::new(0.214914, 0.874053)) < 1e-5, "{winkel}");
    let utm = transverse_mercator::TransverseMercator {
        central_meridian: 15.0,
        radius_m: 0.9996 * 6_378_137.0,
        flattening: 1.0 / 298.257_223_563,
    };
    let metres = DVec2::new(214_984.237, 5_542_944.019);
    assert!(
        utm.forward(place).distance(metres) < 0.01 && utm.inverse(metres).distance(place) < 1e-8
    );
}
