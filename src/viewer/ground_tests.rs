//! The last kilometre and the sky, through the real renderer.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3};
use image::RgbaImage;
use image::imageops::crop_imm;
use terrella_detail::{PointSampler, Sampler};
use terrella_places::WorldState;
use terrella_places::gazetteer::Gazetteer;
use terrella_planet::{LatLon, Progress, Recipe, Water, updated};

use super::camera::CameraView;
use super::globe::Screen;
use super::headless::Headless;
use super::tests::{MEANS, background_pixels, difference, headless, look, picture_of, recipe};
use crate::globe::display::{Display, Quality};
use crate::globe::render::Adapter;

fn stand(headless: &mut Headless, at: LatLon, altitude_m: f64, pitch_deg: f64) {
    headless.globe.camera.set_free(true);
    headless.globe.camera.move_to(CameraView { at, altitude_m, pitch_deg, heading_deg: 25.0 });
}

fn picture(headless: &mut Headless) -> RgbaImage {
    picture_of(headless, headless.globe.display)
}

fn mean_colour(picture: &RgbaImage) -> Vec3 {
    let colours = picture.pixels().map(|p| Vec3::new(p[0].into(), p[1].into(), p[2].into()));
    colours.sum::<Vec3>() / (picture.width() * picture.height()) as f32
}

/// The warm lowland with the most rain.
fn jungle(world: &WorldState) -> LatLon {
    let sampler = Sampler::new(world, 8);
    let rain_mm = |&at: &DVec3| {
        let ground = sampler.ground(at);
        let climate = sampler.climate(at, &ground);
        let is_fit = ground.water == Water::Dry && climate.coldest_month_c() > 15.0;
        if is_fit && ground.surface_m > 30.0 { climate.annual_rain_mm() as u32 } else { 0 }
    };
    let places = (0..world.grid.cell_count()).step_by(7).map(|cell| world.grid.direction(cell));
    LatLon::of(places.max_by_key(rain_mm).unwrap())
}

#[test]
fn trees_stand_up_against_the_sky_and_are_the_same_on_a_second_visit() {
    if Adapter::is_lacking() {
        return;
    }
    let mut headless = headless(96, 96);
    let at = jungle(headless.globe.world().unwrap());
    let mut look_up = |altitude_m: f64| {
        [0.0, 0.002, 0.004].map(|step| {
            stand(&mut headless, LatLon::new(at.lat + step, at.lon), altitude_m, 180.0);
            picture(&mut headless)
        })
    };
    let sky = |pictures: &[RgbaImage]| pictures.iter().map(background_pixels).sum::<usize>();
    let under_trees = look_up(2.0);
    let over_trees = look_up(80.0);
    assert_eq!(sky(&over_trees), 3 * 96 * 96);
    assert!(sky(&under_trees) < sky(&over_trees) * 9 / 10, "no crowns overhead");
    assert!(under_trees.iter().zip(&look_up(2.0)).all(|(a, b)| difference(a, b) < 0.1));
}

#[test]
fn sunset_is_golden_and_twilight_can_be_seen_in() {
    if Adapter::is_lacking() {
        return;
    }
    let mut headless = headless(64, 64);
    headless.globe.display.month = 2.17;
    headless.globe.camera.set_free(true);
    let at = LatLon::new(0.0, 10.0);
    headless.globe.camera.move_to(CameraView {
        at,
        altitude_m: 3000.0,
        pitch_deg: 88.0,
        heading_deg: 270.0,
    });
    let [noon, sunset, twilight, night] = [12.0, 17.85, 18.35, 23.0].map(|hour| {
        headless.globe.set_local_hour(hour);
        // Around the horizon.
        mean_colour(&crop_imm(&picture(&mut headless), 0, 28, 64, 12).to_image())
    });
    assert!(noon.z > noon.x && sunset.x > sunset.z, "{noon} {sunset}");
    assert!(
        twilight.max_element() > 40.0 && night.length() < 0.7 * twilight.length(),
        "{twilight} {night}"
    );
}

#[test]
fn a_world_with_no_air_is_grey_under_a_black_sky() {
    if Adapter::is_lacking() {
        return;
    }
    let recipe = updated!(Recipe { air: 0.0, land: 1.0, ..recipe("3", 32) });
    let world = Arc::new(WorldState::generate(&recipe, &Progress::default()).unwrap());
    let adapter = Adapter::find().unwrap();
    let mut headless = Headless::new(&adapter, MEANS, world, Screen::of_size(64, 64)).unwrap();
    for lat in [0.0, 89.0] {
        look(&mut headless, LatLon::new(lat, 0.0), 3e5, 0.0);
        let ground = mean_colour(&picture(&mut headless));
        assert!(ground.x > 50.0 && ground.x < 190.0, "{ground}");
        assert!(ground.max_element() - ground.min_element() < 6.0, "{ground}");
    }
    stand(&mut headless, LatLon::default(), 5000.0, 170.0);
    assert!(mean_colour(&picture(&mut headless)).length() < 10.0);
}

#[test]
fn a_town_shows_on_the_ground_and_glows_at_night() {
    if Adapter::is_lacking() {
        return;
    }
    let mut headless = headless(96, 96);
    let world = headless.globe.world().unwrap().clone();
    let gazetteer = Gazetteer::of(&world);
    let towns = gazetteer.places.iter().filter(|place| place.kind.is_settlement());
    let sampler = PointSampler::new(&world);
    let town = towns.max_by_key(|town| town.population).unwrap().settled(&sampler);
    // Just beside it, where its name is not, and on the side that has most land.
    let around = |at: LatLon, degrees: f64| {
        [[-1.0, 0.0], [1.0, 0.0], [0.0, -1.0], [0.0, 1.0]]
            .map(|[north, east]| LatLon::new(at.lat + north * degrees, at.lon + east * degrees))
    };
    let is_dry =
        |at: &LatLon| !sampler.ground(at.direction(), world.finest_level()).water.is_still();
    let land = |&at: &LatLon| {
        [0.0, 0.01, 0.02].into_iter().flat_map(|away| around(at, away)).filter(is_dry).count()
    };
    let at = around(LatLon::of(town.at), 0.03).into_iter().max_by_key(land).unwrap();
    look(&mut headless, at, 700.0, 0.0);
    let [by_day, by_night] = [12.0, 0.0].map(|hour| {
        headless.globe.display.month = 2.17;
        headless.globe.set_local_hour(hour);
        let display = headless.globe.display;
        [false, true].map(|towns| picture_of(&mut headless, Display { towns, ..display }))
    });
    assert!(difference(&by_day[0], &by_day[1]) > 3.0);
    let lamps = mean_colour(&by_night[1]) - mean_colour(&by_night[0]);
    assert!(lamps.x > 5.0 && lamps.x > lamps.z, "{lamps}");
}

#[test]
fn thick_clouds_are_seen_from_below_and_from_above_and_blow_with_the_wind() {
    if Adapter::is_lacking() {
        return;
    }
    let mut headless = headless(48, 48);
    let at = jungle(headless.globe.world().unwrap());
    let cloudy = Display { clouds: 1.0, quality: Some(Quality::High), ..headless.globe.display };
    for (altitude_m, pitch_deg) in [(700.0, 115.0), (12_000.0, 40.0)] {
        stand(&mut headless, at, altitude_m, pitch_deg);
        let clear = picture_of(&mut headless, Display { clouds: 1e-3, ..cloudy });
        let before = picture_of(&mut headless, cloudy);
        assert!(difference(&clear, &before) > 5.0, "no clouds from {altitude_m} m");
        headless.globe.let_time_pass(60.0, true);
        assert!(difference(&before, &picture(&mut headless)) > 1.0);
    }
}

/// The first shore east of 0° on the equator.
fn warm_shore(is_sea: impl Fn(DVec3) -> bool) -> DVec3 {
    let place = |tens: u8| LatLon::new(0.0, 10.0 * f64::from(tens)).direction();
    let mut pairs = (0..18).map(|tens| [place(tens), place(tens + 1)]);
    let [mut land, mut sea] = pairs.find(|&[land, sea]| !is_sea(land) && is_sea(sea)).unwrap();
    for _ in 0..16 {
        let middle = (land + sea).normalize();
        *if is_sea(middle) { &mut sea } else { &mut land } = middle;
    }
    sea
}

#[test]
fn surf_rolls_in_along_the_shore_and_nowhere_else() {
    if Adapter::is_lacking() {
        return;
    }
    const SURF_REACH_M: f64 = 130.0;
    let mut headless = headless(192, 192);
    headless.globe.display.quality = Some(Quality::Medium);
    let world = headless.globe.world().unwrap().clone();
    let sampler = Sampler::new(&world, world.finest_level());
    let is_sea = |at: DVec3| sampler.ground(at).water == Water::Sea;
    look(&mut headless, LatLon::of(warm_shore(is_sea)), 600.0, 0.0);
    let before = picture(&mut headless);
    headless.globe.let_time_pass(4.0, true);
    let after = picture(&mut headless);

    let is_by_land = |at: DVec3| {
        let (east, north) = at.any_orthonormal_pair();
        (0..400).map(f64::from).any(|step| {
            let radians = SURF_REACH_M * (step / 400.0).sqrt() / world.grid.radius_m();
            !is_sea((at + (east * step.cos() + north * step.sin()) * radians).normalize())
        })
    };
    let foam =
        before.enumerate_pixels().filter(|&(x, y, was)| was[0].abs_diff(after[(x, y)][0]) > 40);
    let foam: Vec<DVec2> = foam.map(|(x, y, _)| DVec2::new(x.into(), y.into()) + 0.5).collect();
    assert!(foam.len() > 100, "{} pixels of surf", foam.len());
    for point in foam {
        assert!(is_by_land(headless.globe.place_under(point).unwrap().direction()), "at {point}");
    }
}
