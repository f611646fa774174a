//! The line that a name is written along: an arc of a circle, which is as much as letters can follow.

use std::sync::Arc;

use glam::DVec2;

use super::{GlyphPlacement, PixelRect, Text, TextRun};

/// A name turns through no more than this from end to end.
const MOST_TURN_RADIANS: f64 = 1.1;
/// The letters' own height, without the leading, in ems.
const BODY_EMS: f64 = 1.0;

#[derive(Clone, Copy)]
pub(super) struct LabelCurve {
    pub middle: DVec2,
    /// The way of reading there, which is never leftward.
    pub along: DVec2,
    /// Radians a pixel, clockwise on the page.
    pub curvature: f64,
}

/// A name in its place, and the room that it takes.
#[derive(Clone)]
pub struct Label {
    pub words: TextRun,
    pub boxes: Vec<PixelRect>,
    pub(super) curve: LabelCurve,
    pub(super) length: f64,
}

impl LabelCurve {
    pub fn level(middle: DVec2) -> Self {
        Self { middle, along: DVec2::X, curvature: 0.0 }
    }

    pub fn through([first, middle, last]: [DVec2; 3]) -> Option<Self> {
        let [first, last] = if last.x < first.x { [last, first] } else { [first, last] };
        let (along, chord) = (last - first).normalize_and_length();
        let turn = (middle - first).try_normalize()?.perp_dot((last - middle).try_normalize()?);
        (chord > 0.0).then_some(Self { middle, along, curvature: 2.0 * turn / chord })
    }

    /// Moved down the page, as its letters see it.
    pub fn lowered(self, pixels: f64) -> Self {
        Self { middle: self.middle + self.along.perp() * pixels, ..self }
    }

    /// No more curved than a name of this length can be.
    pub fn eased(self, length: f64) -> Self {
        let most = MOST_TURN_RADIANS / length.max(1.0);
        Self { curvature: self.curvature.clamp(-most, most), ..self }
    }

    /// So many pixels on from the middle.
    pub fn seat(self, onward: f64) -> GlyphPlacement {
        // The series for the sine and cosine, which hold well within the most turn.
        let turn = self.curvature * onward;
        let offset = DVec2::new(1.0 - turn * turn / 6.0, 0.5 * turn * (1.0 - turn * turn / 12.0));
        let heading = DVec2::new(1.0 - 0.5 * turn * turn, turn * offset.x).normalize();
        GlyphPlacement {
            origin: self.middle + self.along.rotate(offset * onward),
            along: self.along.rotate(heading),
        }
    }

    /// How far below it a point lies.
    pub fn drop_to(self, point: DVec2) -> f64 {
        let offset = point - self.middle;
        self.along.perp().dot(offset) - 0.5 * self.curvature * self.along.dot(offset).powi(2)
    }

    /// The room that a name of this length would take.
    pub fn boxes(self, text: &Text, length: f64) -> Vec<PixelRect> {
        let body = BODY_EMS * text.font.size();
        if self.along == DVec2::X && self.curvature == 0.0 {
            return vec![PixelRect::around(self.middle, DVec2::new(length, body))];
        }
        let count = (length / body).ceil().max(1.0);
        let part = |index: u32| {
            let GlyphPlacement { origin, along } =
                self.seat(((f64::from(index) + 0.5) / count - 0.5) * length);
            PixelRect::around(origin, along.abs() * length / count + along.perp().abs() * body)
        };
        (0..count as u32).map(part).collect()
    }

    /// Spreads the letters evenly to a length.
    pub fn words(self, text: &Arc<Text>, length: f64) -> TextRun {
        let gap = (length - text.size.x) / (text.glyphs.len().max(2) - 1) as f64;
        let seat = |(index, glyph): (usize, &super::lettering::Glyph)| {
            let half = 0.5 * glyph.advance;
            let GlyphPlacement { origin, along } =
                self.seat(glyph.origin.x + half + gap * index as f64 - 0.5 * length);
            let offset = DVec2::new(-half, glyph.origin.y - 0.53 * text.size.y);
            GlyphPlacement { origin: origin + along.rotate(offset), along }
        };
        TextRun { text: text.clone(), seats: text.glyphs.iter().enumerate().map(seat).collect() }
    }
}

/// The length of a name with so many ems between its letters.
pub(super) fn spread_length(text: &Text, tracking: f64) -> f64 {
    let gaps = if text.is_separable { text.glyphs.len().saturating_sub(1) } else { 0 };
    text.size.x + tracking * text.font.size() * gaps as f64
}
