//! The globe through the real renderer, on whatever adapter there is.

use crate::globe::render::{PIECE_SIDE, Readiness};
use std::sync::{Arc, LazyLock};

use glam::{DVec2, Vec3};
use image::RgbaImage;
use image::imageops::thumbnail;
use terrella_detail::Sampler;
use terrella_maps::map::Palette;
use terrella_places::{Layer, WorldState};
use terrella_planet::climate::koppen_class;
use terrella_planet::sphere::Face;
use terrella_planet::{Choice, LatLon, Progress, Recipe, Water, updated};

use super::camera::CameraView;
use super::globe::Screen;
use super::headless::Headless;
use crate::globe::GpuBudget;
use crate::globe::background::Waker;
use crate::globe::display::{Display, Quality};
use crate::globe::render::{Adapter, Compiling, Renderer, WorldTextures};
use crate::globe::streaming::TILE_BYTES;

pub(super) const MEANS: GpuBudget = GpuBudget {
    quality: Quality::Low,
    tile_budget_bytes: 128 * TILE_BYTES,
    streams_simple_world: false,
    worker_threads: 1,
};

pub(super) fn recipe(seed: &str, cells: u32) -> Recipe {
    updated!(Recipe {
        seed: seed.to_owned(),
        cells,
        radius_km: 800.0,
        land: 0.8,
        ..Recipe::default()
    })
}

pub(super) fn headless(width: u32, height: u32) -> Headless {
    static WORLD: LazyLock<Arc<WorldState>> = LazyLock::new(|| {
        Arc::new(WorldState::generate(&recipe("3", 64), &Progress::default()).unwrap())
    });
    let adapter = Adapter::find().unwrap();
    let screen = Screen::of_size(width, height);
    let mut headless = Headless::new(&adapter, MEANS, WORLD.clone(), screen).unwrap();
    headless.globe.display.clouds = 0.0;
    headless
}

pub(super) fn look(headless: &mut Headless, at: LatLon, altitude_m: f64, pitch_deg: f64) {
    headless.globe.camera.jump_to(CameraView { at, altitude_m, pitch_deg, heading_deg: 25.0 });
}

pub(super) fn background_pixels(picture: &RgbaImage) -> usize {
    picture.pixels().filter(|pixel| pixel[3] < 255).count()
}

#[test]
fn no_background_shows_through_the_ground_however_much_has_loaded() {
    if Adapter::is_lacking() {
        return;
    }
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

/// The rule itself is compared exactly in `render`. Here pixels on a border may differ.
#[test]
fn the_globe_puts_climates_where_the_inspector_does() {
    if Adapter::is_lacking() {
        return;
    }
    let mut headless = headless(320, 320);
    headless.globe.display.layer = Layer::Climate;
    headless.globe.display.quality = Some(Quality::Medium);
    let world = headless.globe.world().unwrap().clone();
    let sampler = Sampler::new(&world, 8);
    let palette = Palette::of(Layer::Climate, false).unwrap();
    let colour = |[r, g, b]: [u8; 3]| Vec3::new(r.into(), g.into(), b.into());
    let mut agreed = Vec::new();
    let mut classes = std::collections::BTreeSet::new();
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

/// The mean difference of two pictures' colours, in levels.
pub(super) fn difference(a: &RgbaImage, b: &RgbaImage) -> f32 {
    a.iter().zip(b.iter()).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / a.len() as f32
}

pub(super) fn picture_of(headless: &mut Headless, display: Display) -> RgbaImage {
    headless.globe.display = display;
    headless.settle().unwrap();
    headless.picture().unwrap()
}

#[test]
fn every_layer_and_overlay_draws_a_picture_of_its_own() {
    if Adapter::is_lacking() {
        return;
    }
    let mut headless = headless(96, 96);
    let plain = Display { layer: Layer::Elevation, ..headless.globe.display };
    let layers = Layer::ALL.iter().map(|&layer| Display { layer, ..plain });
    let overlays = [
        Display { rivers: true, ..plain },
        Display { contours: true, ..plain },
        Display { graticule: true, ..plain },
        Display { debug: true, ..plain },
    ];
    look(&mut headless, LatLon::new(20.0, 40.0), 3e5, 0.0);
    let mut seen: Vec<RgbaImage> = Vec::new();
    for display in layers.chain(overlays) {
        let picture = picture_of(&mut headless, display);
        assert_eq!(background_pixels(&picture), 0);
        assert!(!seen.contains(&picture), "{display:?}");
        seen.push(picture);
    }
}

#[test]
fn every_quality_draws_the_same_planet_with_its_clouds_and_overlays() {
    if Adapter::is_lacking() {
        return;
    }
    let mut headless = headless(64, 64);
    let cloudy = Display { clouds: 1.0, ..headless.globe.display };
    let pictures = [Quality::Low, Quality::Medium, Quality::High, Quality::Ultra].map(|quality| {
        let cloudy = Display { quality: Some(quality), ..cloudy };
        let picture = picture_of(&mut headless, cloudy);
        // The same pipelines, so that nothing more is compiled.
        let clear = picture_of(&mut headless, Display { clouds: 1e-3, ..cloudy });
        assert!(difference(&picture, &clear) > 2.0, "no clouds at {quality:?}");
        picture
    });
    // They differ in sharpness, which a thumbnail has none of.
    let [low, medium, high, ultra] = pictures.map(|picture| thumbnail(&picture, 4, 4));
    for (other, most) in [(&low, 4.0), (&medium, 1.5), (&ultra, 1.5)] {
        assert!(difference(&high, other) < most, "{}", difference(&high, other));
    }
    // An overlay's own pass lands on the ground's depths, and covers it as a fused layer does.
    for quality in [Quality::Medium, Quality::High] {
        let layer = Display { layer: Layer::Temperature, quality: Some(quality), ..cloudy };
        let fused = picture_of(&mut headless, layer);
        let overlaid = picture_of(&mut headless, Display { layer_opacity: 0.999, ..layer });
        assert!(difference(&fused, &overlaid) < 1.0, "{}", difference(&fused, &overlaid));
    }
}

#[test]
fn the_old_layer_follows_the_camera_until_the_new_one_is_compiled() {
    if Adapter::is_lacking() {
        return;
    }
    let mut headless = headless(48, 48);
    let (woken, wakes) = crossbeam_channel::unbounded();
    let waker = Waker::new(move || woken.send(()).unwrap_or_default());
    let (gpu, fault) = Adapter::find().unwrap().open().unwrap();
    let mut renderer = Renderer::new(gpu, Compiling::InBackground(waker, None));
    let mut draw = |layer, altitude_m| {
        headless.globe.display.layer = layer;
        look(&mut headless, LatLon::default(), altitude_m, 0.0);
        headless.globe.advance(0.0);
        let is_as_asked = renderer.draw(headless.globe.take_frame().unwrap()) == Readiness::All;
        (is_as_asked, renderer.read().ok())
    };
    assert_eq!(draw(Layer::Temperature, 2e6), (false, None));
    wakes.recv().unwrap();
    let (is_as_asked, near) = draw(Layer::Temperature, 2e6);
    assert!(is_as_asked);

    let (is_as_asked, stand_in) = draw(Layer::Rainfall, 4e6);
    assert!(!is_as_asked && stand_in != near);
    assert!(draw(Layer::Temperature, 4e6) == (true, stand_in.clone()));
    wakes.recv().unwrap();
    let (is_as_asked, rain) = draw(Layer::Rainfall, 4e6);
    assert!(is_as_asked && rain != stand_in && fault.get().is_none());
}

#[test]
fn the_planet_is_drawn_before_its_trees_are_compiled() {
    if Adapter::is_lacking() {
        return;
    }
    let mut headless = headless(48, 48);
    headless.globe.display.quality = Some(Quality::Medium);
    let (woken, wakes) = crossbeam_channel::unbounded();
    let waker = Waker::new(move || woken.send(()).unwrap_or_default());
    let (gpu, fault) = Adapter::find().unwrap().open().unwrap();
    let mut renderer = Renderer::new(gpu, Compiling::InBackground(waker, None));
    headless.globe.advance(0.0);
    for expected in [Readiness::Nothing, Readiness::Planet] {
        assert_eq!(renderer.draw(headless.globe.take_frame().unwrap()), expected);
        assert_eq!(renderer.read().is_ok(), expected == Readiness::Planet);
        wakes.recv().unwrap();
    }
    assert_eq!(renderer.draw(headless.globe.take_frame().unwrap()), Readiness::All);
    assert!(fault.get().is_none());
}

#[test]
fn a_picture_in_pieces_is_the_same_as_in_one() {
    if Adapter::is_lacking() {
        return;
    }
    let mut headless = headless(201, 119);
    headless.globe.display.quality = Some(Quality::Medium);
    headless.globe.display.graticule = true;
    look(&mut headless, LatLon::default(), 3e6, 40.0);
    headless.settle().unwrap();
    let [pieces, whole] = [64, PIECE_SIDE].map(|side| headless.picture_in_pieces(side).unwrap());
    // Each piece has its own dither.
    let differing = whole.iter().zip(pieces.iter()).filter(|(a, b)| a.abs_diff(**b) > 6).count();
    assert!(
        whole.dimensions() == pieces.dimensions() && differing < whole.len() / 200,
        "{differing}"
    );
}

#[test]
fn the_atlas_keeps_its_tiles_as_it_grows_and_in_another_world() {
    if Adapter::is_lacking() {
        return;
    }
    let mut headless = headless(48, 48);
    let heights = Display { layer: Layer::Elevation, ..headless.globe.display };
    let before = picture_of(&mut headless, heights);
    let overview = headless.globe.camera.view();
    look(&mut headless, LatLon::default(), 3000.0, 60.0);
    headless.settle().unwrap();
    let scenery = &mut headless.globe.shown.as_mut().unwrap().scenery;
    *scenery = Arc::new(WorldTextures {
        world: scenery.world.clone(),
        maps: None.into(),
        trunks: Default::default(),
        slot_count: scenery.slot_count,
    });
    headless.globe.camera.move_to(overview);
    assert!(picture_of(&mut headless, heights) == before);
}

#[test]
fn a_window_of_no_size_draws_and_recovers() {
    if Adapter::is_lacking() {
        return;
    }
    let mut headless = headless(0, 0);
    headless.globe.display.layer = Layer::Water;
    headless.settle().unwrap();
    assert_eq!(headless.picture().unwrap().dimensions(), (1, 1));
    headless.globe.screen = Screen::of_size(100, 50);
    headless.settle().unwrap();
    assert!((2500..4000).contains(&background_pixels(&headless.picture().unwrap())));
}
