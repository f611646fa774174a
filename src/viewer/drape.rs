//! Roads, borders, hexes and a picture to trace: painted as a map in the background, around the
//! place in view, and draped over the ground.

use glam::{DVec2, DVec3};
use rayon::prelude::*;
use terrella_maps::map::Inks;
use terrella_maps::map::frame::{Framing, MapFrame};
use terrella_maps::map::overlay::{MapCanvas, hexes, ways};
use terrella_places::Layer;
use terrella_planet::{LatLon, Projection};
use tiny_skia::PixmapMut;

use super::camera::Camera;
use super::listing::Listing;
use super::tracing::Tracing;
use crate::globe::background::{BackgroundQuery, Same, Waker};
use crate::globe::display::Display;
use crate::globe::overlay_data::{DRAPE_SIDE, Drape};

/// The near sheet is this many times as wide as the view, and the far one as the near.
const NEAR_VIEWS: f64 = 1.35;
const FAR_SHEETS: f64 = 5.0;
/// From nearer, lines keep their width on the ground.
const LEAST_SIDE_M: f64 = 5000.0;
/// It is painted again when the view has moved by this share of it, or grown or shrunk by this factor.
const DRIFT: f64 = 0.1;
const ZOOM: f64 = 1.22;
/// From this near, roads are seen on the ground and need no line.
const PAVED_POINT_M: f64 = 6.0;
const LEAST_HEX_POINTS: f64 = 9.0;

#[derive(Clone, PartialEq)]
pub(super) struct DrapeRequest {
    listing: Option<Same<Listing>>,
    tracing: Option<(Same<Tracing>, f32)>,
    has_roads: bool,
    has_realms: bool,
    hex_km: Option<f64>,
    radius_m: f64,
    centre: DVec3,
    point_m: f64,
    view_points: f64,
}

impl BackgroundQuery<DrapeRequest, Drape> {
    pub(super) fn follow(
        &mut self,
        camera: &Camera,
        listing: Option<&std::sync::Arc<Listing>>,
        tracing: Option<(Same<Tracing>, f32)>,
        display: &Display,
        waker: &Waker,
    ) {
        if !display.has_drape() && tracing.is_none() {
            return *self = Self::default();
        }
        let pose = camera.pose();
        let view_points = pose.size.max_element();
        let radius_m = pose.radius_m;
        let point_m = camera.metres_per_point().max(LEAST_SIDE_M / NEAR_VIEWS / view_points);
        let shows_paving =
            display.layer == Layer::Relief && camera.metres_per_point() < PAVED_POINT_M;
        let serves = |asked: &&DrapeRequest| {
            let drift = asked.centre.distance(camera.target())
                / (point_m * view_points / radius_m).min(2.0);
            drift < DRIFT && (1.0 / ZOOM..ZOOM).contains(&(asked.point_m / point_m))
        };
        let (centre, point_m) = self
            .asked
            .as_ref()
            .filter(serves)
            .map_or((camera.target(), point_m), |of| (of.centre, of.point_m));
        let listing = listing.cloned().map(Same);
        let Display { roads, realms, hex_km, .. } = *display;
        self.ask(
            waker,
            DrapeRequest {
                listing,
                tracing,
                has_roads: roads && !shows_paving,
                has_realms: realms,
                hex_km,
                radius_m,
                centre,
                point_m,
                view_points,
            },
            DrapeRequest::paint,
        );
    }
}

impl DrapeRequest {
    fn paint(self) -> Drape {
        let widest_km = (2.0 * self.radius_m / 1000.0).floor();
        let near_km = (NEAR_VIEWS * self.view_points * self.point_m / 1000.0).min(widest_km);
        let sides_km = [near_km, (FAR_SHEETS * near_km).min(widest_km)];
        let sheet_bytes = (4 * DRAPE_SIDE * DRAPE_SIDE) as usize;
        let mut pixels = vec![0; 2 * sheet_bytes];
        let sheets = pixels.par_chunks_mut(sheet_bytes).zip(sides_km).enumerate();
        // A near sheet that holds the whole hemisphere leaves nothing to the far one.
        let sheets = sheets.filter(|&(index, _)| index == 0 || near_km < widest_km);
        sheets.for_each(|(_, (pixels, side_km))| {
            _ = self.paint_sheet(pixels, side_km, side_km / near_km)
        });
        Drape {
            centre: LatLon::of(self.centre),
            sides: sides_km.map(|km| 1000.0 * km / self.radius_m),
            pixels,
        }
    }

    fn paint_sheet(&self, pixels: &mut [u8], side_km: f64, remoteness: f64) -> Option<()> {
        let centre = Some(LatLon::of(self.centre));
        let square_km = Some(side_km);
        let framing = Framing {
            projection: Projection::Orthographic,
            centre,
            bounds: None,
            square_km,
            width: Some(DRAPE_SIDE),
            height: None,
        };
        let frame = MapFrame::of(&framing, self.radius_m).ok()?;
        let point_m = self.point_m * remoteness.sqrt();
        let mut canvas = MapCanvas::new(
            frame,
            point_m * f64::from(DRAPE_SIDE) / (1000.0 * side_km),
            &Inks::GLOBE,
        );
        if let Some(km) = self.hex_km.filter(|km| 1000.0 * km / point_m > LEAST_HEX_POINTS) {
            hexes::draw(&mut canvas, 1000.0 * km / self.radius_m);
        }
        if let Some(gazetteer) = self.listing.as_ref().map(|listing| &listing.0.gazetteer) {
            let is_land =
                |at: DVec2| gazetteer.world.terrain.elevation_m.sample(frame.place_at(at).0) > 0.0;
            self.has_roads.then(|| ways::roads(&mut canvas, gazetteer, &[]));
            self.has_realms.then(|| ways::borders(&mut canvas, gazetteer, &is_land));
        }
        if let Some((tracing, opacity)) = &self.tracing {
            tracing.0.paint(pixels, &frame, *opacity);
        }
        let mut pixmap = PixmapMut::from_bytes(pixels, DRAPE_SIDE, DRAPE_SIDE)?;
        canvas.into_marks().iter().for_each(|mark| mark.draw(&mut pixmap, 0, false));
        Some(())
    }
}
