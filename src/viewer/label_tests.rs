//! Markers on the globe, through the real renderer.

use crate::globe::render::Adapter;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use terrella_places::{Layer, Marker};
use terrella_planet::LatLon;

use super::globe::Globe;
use super::tests::{headless, look};
use crate::globe::display::Quality;

fn clearest_and_most_hidden(globe: &Globe, summit: DVec3) -> (LatLon, LatLon) {
    // Places around the summit, each with how far beyond the ground that shows at its pin, and above that, it lies.
    let (east, north) = LatLon::of(summit).east_north();
    let around = (0..1600)
        .map(|i| summit + (east * f64::from(i % 40 - 20) + north * f64::from(i / 40 - 20)) * 0.01);
    let beyond = |place: DVec3| {
        let point = globe.project(LatLon::of(place))?;
        let is_central =
            (point - DVec2::new(160.0, 100.0)).abs().cmplt(DVec2::new(90.0, 80.0)).all();
        let eye = globe.camera.pose().eye.normalize();
        let at = |above: f64| {
            let shown = globe.place_under(point - DVec2::Y * above).filter(|_| is_central)?;
            Some(place.angle_between(eye) - shown.direction().angle_between(eye))
        };
        Some((at(1.0)?, at(8.0)?, LatLon::of(place)))
    };
    let places: Vec<_> = around.map(DVec3::normalize).filter_map(beyond).collect();
    // A slope that faces the eye is in plain sight, where the tip of a ridge may be missed by the mesh.
    let clearest = places.iter().min_by(|a, b| a.0.hypot(a.1).total_cmp(&b.0.hypot(b.1)));
    let most_hidden = places.iter().max_by(|a, b| a.0.min(a.1).total_cmp(&b.0.min(b.1)));
    (clearest.unwrap().2, most_hidden.unwrap().2)
}

#[test]
fn a_name_is_drawn_unless_a_mountain_hides_its_pin() {
    if Adapter::is_lacking() {
        return;
    }
    let mut headless = headless(320, 200);
    headless.globe.display.layer = Layer::Water;
    headless.globe.display.exaggeration = 3.0;
    let world = headless.globe.world().unwrap().clone();
    let heights = &world.terrain.elevation_m;
    let summit = (0..heights.len()).max_by(|&a, &b| heights[a].total_cmp(&heights[b])).unwrap();
    let summit = world.grid.direction(summit);
    look(&mut headless, LatLon::of(summit), 12_000.0, 78.0);

    for quality in [Quality::Low, Quality::High] {
        headless.globe.display.quality = Some(quality);
        // Each quality draws ground of its own fineness.
        headless.settle().unwrap();
        let (seen, hidden) = clearest_and_most_hidden(&headless.globe, summit);
        let mut with = |places: &[LatLon]| {
            let markers = places.iter().map(|&place| Marker::new("Harbour", place)).collect();
            headless.globe.labels.show(&Arc::new(markers), None, false);
            headless.settle().unwrap();
            assert_eq!(headless.globe.labels.pins.len(), places.len());
            headless.picture().unwrap()
        };
        let bare = with(&[]);
        let changed = with(&[seen]).pixels().zip(bare.pixels()).filter(|(a, b)| a != b).count();
        assert!((300..2000).contains(&changed), "{changed} at {quality:?}");
        assert!(with(&[hidden]) == bare, "{quality:?}");
    }
}
