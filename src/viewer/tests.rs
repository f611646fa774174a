//! The globe through the real renderer, on whatever adapter there is.

use std::sync::{Arc, LazyLock};

use glam::{DVec2, Vec3};
use image::RgbaImage;

use super::camera::Outlook;
use super::display::Quality;
use super::globe::{Means, Screen};
use super::headless::Headless;
use super::render::Adapter;
use crate::climate::koppen_class;
use crate::detail::Sampler;
use crate::sphere::Face;
use crate::streaming::TILE_BYTES;
use crate::{LatLon, Layer, Progress, Recipe, Water, World};

const MEANS: Means =
    Means { quality: Quality::Low, tile_budget_bytes: 128 * TILE_BYTES, worker_threads: 1 };

fn recipe(seed: &str, cells: u32) -> Recipe {
    Recipe { seed: seed.to_owned(), cells, radius_km: 800.0, land: 0.8, ..Recipe::default() }
}

fn headless(width: u32, height: u32) -> Headless {
    static WORLD: LazyLock<Arc<World>> = LazyLock::new(|| {
        Arc::new(World::generate(&recipe("3", 64), &Progress::default()).unwrap())
    });
    let (adapter, screen) = (Adapter::find().unwrap(), Screen::of_size(width, height));
    let mut headless = Headless::new(&adapter, MEANS, WORLD.clone(), screen).unwrap();
    headless.globe.display.clouds = 0.0;
    headless
}

fn look(headless: &mut Headless, at: LatLon, altitude_m: f64, pitch_deg: f64) {
    headless.globe.camera.jump_to(Outlook { at, altitude_m, pitch_deg, heading_deg: 25.0 });
}

fn background_pixels(picture: &RgbaImage) -> usize {
    picture.pixels().filter(|pixel| pixel[3] < 255).count()
}

#[test]
fn no_background_shows_through_the_ground_however_much_has_loaded() {
    let mut headless = headless(400, 300);
    // The cheapest to draw; the ground's shape is the same on every layer.
    headless.globe.display.layer = Layer::Water;
    headless.globe.display.exaggeration = 6.0;
    let tile_corner = DVec2::new(0.5, 0.25);
    for chart in [tile_corner, DVec2::new(1.0, 0.4), DVec2::ONE] {
        look(&mut headless, LatLon::of(Face(0).direction(chart)), 9000.0, 50.0);
        let mut levels_seen = std::collections::BTreeSet::new();
        for frame in 0.. {
            headless.globe.advance(0.2);
            let streamer = &headless.globe.shown.as_ref().unwrap().streamer;
            let is_settled = streamer.is_settled();
            streamer.wait_for_tile();
            if levels_seen.insert(headless.globe.counts().deepest_level)
                || frame % 12 == 0
                || is_settled
            {
                assert_eq!(background_pixels(&headless.picture().unwrap()), 0, "at {chart}");
            }
            if is_settled {
                break;
            }
        }
        assert!(levels_seen.len() >= 4, "{levels_seen:?}");
    }
}

#[test]
fn the_shader_finds_the_same_climates_as_the_inspector() {
    let mut headless = headless(320, 320);
    (headless.globe.display.layer, headless.globe.display.quality) =
        (Layer::Climate, Some(Quality::Medium));
    let world = headless.globe.world().unwrap().clone();
    let (sampler, palette) = (Sampler::new(&world, 8), Layer::Climate.palette(false).unwrap());
    let colour = |[r, g, b]: [u8; 3]| Vec3::new(r.into(), g.into(), b.into());
    let (mut agreed, mut classes) = (Vec::new(), std::collections::BTreeSet::new());
    for lat in [-50.0, 5.0, 45.0] {
        look(&mut headless, LatLon::new(lat, 2.0 * lat), 9e5, 0.0);
        headless.settle().unwrap();
        let picture = headless.picture().unwrap();
        for (x, y, pixel) in picture.enumerate_pixels().step_by(97) {
            let point = DVec2::new(x.into(), y.into()) + 0.5;
            let at = headless.globe.place_under(point).unwrap().direction();
            let ground = sampler.ground(at);
            if ground.water == Water::Dry {
                let class = koppen_class(&sampler.climate(at, &ground));
                let [drawn, due] =
                    [[pixel[0], pixel[1], pixel[2]], palette.colour(class.into())].map(colour);
                // Hill shading changes only the brightness.
                agreed.push(drawn.angle_between(due) < 0.03 && drawn.distance(due) < 50.0);
                classes.insert(class);
            }
        }
    }
    let share = agreed.iter().filter(|&&same| same).count() as f32 / agreed.len() as f32;
    assert!(classes.len() >= 8 && share > 0.9, "{share} agree, among {classes:?}");
}

#[test]
fn a_window_of_no_size_draws_and_recovers() {
    let mut headless = headless(0, 0);
    headless.globe.display.layer = Layer::Water;
    headless.settle().unwrap();
    assert_eq!(headless.picture().unwrap().dimensions(), (1, 1));
    headless.globe.screen = Screen::of_size(100, 50);
    headless.settle().unwrap();
    assert!((2500..4000).contains(&background_pixels(&headless.picture().unwrap())));
}
