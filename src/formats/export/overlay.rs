//! What is drawn over a picture. It is laid out once as paths, then drawn onto each band.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::DVec2;
use tiny_skia::{ColorU8, PixmapMut, PremultipliedColorU8};

use super::Export;
use super::raster::Raster;
use crate::map::overlay::{Canvas, INK, Ink, Mark, cards, graticule, hexes, pins, streamlines};
use crate::{Layer, Marker, Result};

pub(super) struct Overlay {
    width: u32,
    marks: Vec<Mark>,
    pub notes: Vec<String>,
}

impl Overlay {
    pub fn lay_out(raster: &Raster, export: &Export, markers: &[Marker]) -> Result<Self> {
        let (overlays, month) = (&export.overlays, export.month_index());
        let mut canvas = Canvas::new(raster.frame);
        if matches!(export.layer, Layer::Wind | Layer::Currents) {
            streamlines::draw(&mut canvas, &raster.reader, export.layer, month);
        }
        if let Some(hex_km) = overlays.hex_km {
            hexes::draw(&mut canvas, hex_km, raster.radius_m() / 1000.0)?;
        }
        outline(&mut canvas);
        // In order of their claim to a spot: whatever comes later keeps clear.
        if let Some(legend) = export.layer.legend(month, overlays.units).filter(|_| overlays.legend)
        {
            cards::legend(&mut canvas, &legend);
        }
        if overlays.scale_bar {
            cards::scale_bar(
                &mut canvas,
                raster.radius_m() / 1000.0,
                overlays.units,
                overlays.hex_km,
            );
        }
        let notes = if overlays.markers { pins::draw(&mut canvas, markers) } else { Vec::new() };
        if overlays.graticule {
            graticule::draw(&mut canvas);
        }
        Ok(Self { width: raster.frame.size.x, marks: canvas.into_marks(), notes })
    }

    /// `band` is sRGB with straight alpha.
    pub fn draw(&self, band: &mut [[u8; 4]], rows: Range<u32>) {
        let mut marks = self.marks.iter().filter(|mark| mark.reaches(&rows)).peekable();
        if marks.peek().is_none() {
            return;
        }
        for pixel in band.iter_mut().filter(|pixel| pixel[3] < 255) {
            let [red, green, blue, alpha] = *pixel;
            *pixel = bytemuck::cast(ColorU8::from_rgba(red, green, blue, alpha).premultiply());
        }
        if let Some(mut pixmap) =
            PixmapMut::from_bytes(band.as_flattened_mut(), self.width, rows.len() as u32)
        {
            marks.for_each(|mark| mark.draw(&mut pixmap, rows.start));
        }
        for pixel in band.iter_mut().filter(|pixel| pixel[3] < 255) {
            let plain = bytemuck::cast::<_, PremultipliedColorU8>(*pixel).demultiply();
            *pixel = [plain.red(), plain.green(), plain.blue(), plain.alpha()];
        }
    }
}

/// A fine line round a map that does not fill its frame, so that polar ice shows on white paper.
fn outline(canvas: &mut Canvas) {
    let frame = canvas.frame;
    if !frame.has_corners_off_the_map() || !frame.place_at(frame.middle()).1 {
        return;
    }
    let width = 1.2 * canvas.unit;
    let rim = |step: u32| {
        let (sin, cos) = libm::sincos(f64::from(step) * TAU / 4096.0);
        let at = |distance: f64| frame.middle() + DVec2::new(cos, sin) * distance;
        let halve = |(on, off): (f64, f64), _| match on.midpoint(off) {
            middle if frame.place_at(at(middle)).1 => (middle, off),
            middle => (on, middle),
        };
        at((0..24).fold((0.0, frame.middle().length() * 1.1), halve).0 - width / 2.0)
    };
    canvas.line(&[(0..=4096).map(rim).collect()], width, Ink::on_map(INK, 0.8));
}
