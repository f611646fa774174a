//! Letters and signs as small pictures, for the globe.

use glam::{DVec2, UVec2};
use tiny_skia::{Path, Pixmap, Transform};

use super::icons::HALO;
use super::mark::HALO_EMS;
use super::{Font, Icon, MapLayer, MapMark, Pen};

/// Texels to a pixel, so that a sprite stays sharp when it is turned or falls between pixels.
pub const TEXELS_A_PIXEL: f64 = 2.0;

/// Red is the cover of its ink, and alpha that of its halo.
pub struct Sprite {
    pub size: UVec2,
    pub pixels: Vec<u8>,
    /// Its top left corner, in pixels from its origin.
    pub corner: DVec2,
}

impl Sprite {
    pub fn of_glyph(outline: &Path, font: Font) -> Option<Self> {
        // Pale letters on a dark ground look thin.
        let bold = font.emboldening() + 0.012 * font.size();
        Self::of(outline, outline, [bold + HALO_EMS * font.size(), bold])
    }

    pub fn of_icon(icon: Icon, unit: f64) -> Option<Self> {
        let [sign, whole] = icon.paths(DVec2::ZERO, unit);
        Self::of(&sign?, &whole?, [HALO * unit, 0.0])
    }

    fn of(sign: &Path, whole: &Path, widths: [f64; 2]) -> Option<Self> {
        let bounds = sign.bounds();
        let margin = 0.5 * widths[0] + 1.0;
        let corner = DVec2::new(bounds.left().into(), bounds.top().into()) - margin;
        let extent = DVec2::new(bounds.width().into(), bounds.height().into()) + 2.0 * margin;
        let size = (extent * TEXELS_A_PIXEL).ceil().as_uvec2();
        let shift = -corner.as_vec2();
        let scale = TEXELS_A_PIXEL as f32;
        let onto = Transform::from_translate(shift.x, shift.y).post_scale(scale, scale);
        let [halo, bold] =
            widths.map(|width| (width > 0.0).then_some(Pen::Line { width: width as f32 * scale }));
        let mut pixmap = Pixmap::new(size.x, size.y)?;
        for (path, pen, red) in [
            (whole, Some(Pen::Fill), 0),
            (sign, halo, 0),
            (sign, Some(Pen::Fill), 255),
            (sign, bold, 255),
        ] {
            let Some(pen) = pen else { continue };
            let mark = MapMark::new(
                path.clone().transform(onto)?,
                pen,
                MapLayer::Labels.ink([red, 0, 0], 1.0),
            );
            // A glyph's contours may overlap, which the even-odd rule would take for holes.
            mark.draw_by(
                if bold.is_some() {
                    tiny_skia::FillRule::Winding
                } else {
                    tiny_skia::FillRule::EvenOdd
                },
                &mut pixmap.as_mut(),
                0,
                false,
            );
        }
        Some(Self { size, pixels: pixmap.take(), corner })
    }
}
