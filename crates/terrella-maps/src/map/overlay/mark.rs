//! One thing to draw: a path that is filled or stroked, or some words.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;
use terrella_planet::updated;
use tiny_skia::{
    BlendMode, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, PixmapMut, Stroke,
    StrokeDash, Transform,
};

use super::Text;
use crate::map::Rgb;

/// A halo's whole width, in ems.
pub(super) const HALO_EMS: f64 = 0.2;

/// The layers of a map, back to front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MapLayer {
    Fields,
    Rivers,
    Water,
    Coasts,
    Relief,
    Realms,
    Roads,
    Buildings,
    Grid,
    /// The paper around a map that does not fill its page.
    Margin,
    Towns,
    Labels,
    Frame,
}

impl MapLayer {
    /// Whether it shows only where the map does.
    pub fn is_clipped(self) -> bool {
        self < Self::Margin
    }

    pub fn ink(self, colour: Rgb, opacity: f32) -> Ink {
        Ink { colour, opacity, stratum: self }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Ink {
    pub colour: Rgb,
    pub opacity: f32,
    pub stratum: MapLayer,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pen {
    /// By the even-odd rule.
    Fill,
    Line {
        width: f32,
    },
    /// Lines have round ends, so a dash of no length is a dot.
    Dashed {
        width: f32,
        dash: f32,
        gap: f32,
    },
}

/// Where one glyph's origin is, and the way that its baseline runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GlyphPlacement {
    pub origin: DVec2,
    pub along: DVec2,
}

impl GlyphPlacement {
    pub fn transform(self) -> Transform {
        let origin = self.origin.as_vec2();
        let along = self.along.as_vec2();
        Transform::from_row(along.x, along.y, -along.y, along.x, origin.x, origin.y)
    }
}

/// Text with a seat for each glyph.
#[derive(Clone)]
pub struct TextRun {
    pub text: Arc<Text>,
    pub seats: Vec<GlyphPlacement>,
}

impl TextRun {
    pub fn level(text: &Arc<Text>, corner: DVec2) -> Self {
        let seats = text
            .glyphs
            .iter()
            .map(|glyph| GlyphPlacement { origin: corner + glyph.origin, along: DVec2::X });
        Self { text: text.clone(), seats: seats.collect() }
    }

    pub fn halo_width(&self) -> f32 {
        (HALO_EMS * self.text.font.size() + self.text.font.emboldening()) as f32
    }

    fn outline(&self) -> Option<Path> {
        let mut whole = PathBuilder::new();
        let seated = self.text.glyphs.iter().zip(&self.seats);
        let paths =
            seated.filter_map(|(glyph, seat)| glyph.outline.clone()?.transform(seat.transform()));
        paths.for_each(|path| whole.push_path(&path));
        // Letters that no font has are still text, for a reader that has one.
        if whole.is_empty() && !self.text.is_complete {
            let origin = self.seats.first()?.origin.as_vec2();
            whole.move_to(origin.x, origin.y);
            whole.close();
        }
        whole.finish()
    }
}

pub struct MapMark {
    pub path: Path,
    pub pen: Pen,
    pub ink: Ink,
    /// What the path spells, for formats that keep text.
    pub words: Option<TextRun>,
    /// Sets words off from the ground.
    pub halo: Option<Ink>,
}

impl MapMark {
    pub fn new(path: Path, pen: Pen, ink: Ink) -> Self {
        Self { path, pen, ink, words: None, halo: None }
    }

    pub fn of_words(words: TextRun, ink: Ink, halo: Option<Ink>) -> Option<Self> {
        let halo = halo.filter(|halo| halo.opacity > 0.0);
        Some(Self { path: words.outline()?, pen: Pen::Fill, ink, words: Some(words), halo })
    }

    pub fn reaches(&self, rows: &Range<u32>) -> bool {
        let width = match self.pen {
            Pen::Fill => self.words.as_ref().map_or(0.0, TextRun::halo_width),
            Pen::Line { width } | Pen::Dashed { width, .. } => width,
        };
        let bounds = self.path.bounds();
        let margin = width + 1.0;
        bounds.bottom() + margin >= rows.start as f32 && bounds.top() - margin <= rows.end as f32
    }

    /// Onto a band whose first row is `top`. If `is_clipped`, only over what is there.
    pub fn draw(&self, band: &mut PixmapMut, top: u32, is_clipped: bool) {
        let rule = if self.words.is_some() { FillRule::Winding } else { FillRule::EvenOdd };
        self.draw_by(rule, band, top, is_clipped);
    }

    pub(super) fn draw_by(&self, rule: FillRule, band: &mut PixmapMut, top: u32, is_clipped: bool) {
        // A thinner line is drawn paler instead: the library's hairlines show where two bands meet.
        const LEAST_WIDTH: f32 = 1.01;
        let shift = Transform::from_translate(0.0, -(top as f32));
        let mut coat = |pen: Pen, Ink { colour: [red, green, blue], opacity, stratum }: Ink| {
            let is_atop = is_clipped && stratum.is_clipped();
            let blend_mode = if is_atop { BlendMode::SourceAtop } else { BlendMode::SourceOver };
            let mut paint = Paint { blend_mode, ..Paint::default() };
            let mut stroke = pen.stroke();
            let thinness =
                stroke.as_ref().map_or(1.0, |stroke| (stroke.width / LEAST_WIDTH).min(1.0));
            stroke.iter_mut().for_each(|stroke| stroke.width = stroke.width.max(LEAST_WIDTH));
            paint.set_color_rgba8(red, green, blue, (opacity * thinness * 255.0) as u8);
            match stroke {
                None => band.fill_path(&self.path, &paint, rule, shift, None),
                Some(stroke) => band.stroke_path(&self.path, &paint, &stroke, shift, None),
            }
        };
        let Some(words) = &self.words else { return coat(self.pen, self.ink) };
        self.halo.into_iter().for_each(|halo| coat(Pen::Line { width: words.halo_width() }, halo));
        coat(Pen::Fill, self.ink);
        coat(Pen::Line { width: words.text.font.emboldening() as f32 }, self.ink);
    }
}

impl Pen {
    pub fn stroke(self) -> Option<Stroke> {
        let (width, dash) = match self {
            Self::Fill => return None,
            Self::Line { width } => (width, None),
            Self::Dashed { width, dash, gap } => (width, StrokeDash::new(vec![dash, gap], 0.0)),
        };
        Some(updated!(Stroke {
            width,
            line_cap: LineCap::Round,
            dash,
            line_join: LineJoin::Round,
            ..Stroke::default()
        }))
    }
}
