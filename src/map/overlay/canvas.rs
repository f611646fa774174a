//! The list of things to draw, and the room that labels have taken.

use std::ops::Range;

use glam::DVec2;
use tiny_skia::{
    BlendMode, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, PixmapMut, Stroke, Transform,
};

use super::lettering::{Fonts, Text};
use super::{Area, Placer};
use crate::map::frame::Frame;
use crate::map::{Rgb, rgb};

pub(crate) const INK: Rgb = rgb(0x1c2530);
pub(crate) const PAPER: Rgb = rgb(0xfdfbf6);

/// Sizes are given for a map of this many pixels, and grow with it so that a print looks the same.
const NOMINAL_PIXELS: f64 = 1400.0 * 900.0;

/// Back to front.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    /// Shows only where the map does.
    Map,
    Label,
    Card,
}

#[derive(Clone, Copy)]
pub(crate) struct Ink {
    colour: Rgb,
    opacity: f32,
    tier: Tier,
}

impl Ink {
    pub fn on_map(colour: Rgb, opacity: f32) -> Self {
        Self { colour, opacity, tier: Tier::Map }
    }

    pub fn label(colour: Rgb, opacity: f32) -> Self {
        Self { colour, opacity, tier: Tier::Label }
    }

    pub fn card(colour: Rgb, opacity: f32) -> Self {
        Self { colour, opacity, tier: Tier::Card }
    }
}

pub(crate) struct Mark {
    path: Path,
    /// `None` fills the path.
    stroke_width: Option<f32>,
    ink: Ink,
}

impl Mark {
    pub fn disc(centre: DVec2, radius: f64, ink: Ink) -> Option<Self> {
        let path = PathBuilder::from_circle(centre.x as f32, centre.y as f32, radius as f32)?;
        Some(Self { path, stroke_width: None, ink })
    }

    /// Letters with a halo that sets them off from any ground.
    pub fn label(text: &Text, corner: DVec2, [letters, halo]: [Rgb; 2]) -> Vec<Self> {
        let (bold, letters) = (text.emboldening as f32, Ink::label(letters, 1.0));
        let coats =
            [(Some(bold * 7.5), Ink::label(halo, 0.92)), (None, letters), (Some(bold), letters)];
        let mark =
            |(stroke_width, ink)| Some(Self { path: text.path_at(corner)?, stroke_width, ink });
        coats.into_iter().filter_map(mark).collect()
    }

    pub fn reaches(&self, rows: &Range<u32>) -> bool {
        let (bounds, margin) = (self.path.bounds(), self.stroke_width.unwrap_or(0.0) + 1.0);
        bounds.bottom() + margin >= rows.start as f32 && bounds.top() - margin <= rows.end as f32
    }

    pub fn draw(&self, band: &mut PixmapMut, top: u32) {
        let Ink { colour: [red, green, blue], opacity, tier } = self.ink;
        let blend_mode =
            if tier == Tier::Map { BlendMode::SourceAtop } else { BlendMode::SourceOver };
        let mut paint = Paint { blend_mode, ..Paint::default() };
        paint.set_color_rgba8(red, green, blue, (opacity * 255.0) as u8);
        let shift = Transform::from_translate(0.0, -(top as f32));
        match self.stroke_width {
            None => band.fill_path(&self.path, &paint, FillRule::Winding, shift, None),
            Some(width) => {
                let (line_cap, line_join) = (LineCap::Butt, LineJoin::Round);
                let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
                band.stroke_path(&self.path, &paint, &stroke, shift, None);
            }
        }
    }
}

pub(crate) struct Canvas {
    pub frame: Frame,
    /// The pixels in one nominal pixel.
    pub unit: f64,
    marks: Vec<Mark>,
    pub placer: Placer,
    fonts: Option<Fonts>,
}

impl Canvas {
    pub fn new(frame: Frame) -> Self {
        let unit = (frame.size.as_dvec2().element_product() / NOMINAL_PIXELS).sqrt().max(0.8);
        Self {
            frame,
            unit,
            marks: Vec::new(),
            placer: Placer::new(frame.size.as_dvec2(), unit),
            fonts: None,
        }
    }

    pub fn into_marks(mut self) -> Vec<Mark> {
        self.marks.sort_by_key(|mark| mark.ink.tier);
        self.marks
    }

    pub fn line(&mut self, runs: &[Vec<DVec2>], width: f64, ink: Ink) {
        self.add(path_through(runs), Some(width), ink);
    }

    pub fn fill(&mut self, outline: Vec<DVec2>, ink: Ink) {
        self.add(path_through(&[outline]), None, ink);
    }

    pub fn extend(&mut self, marks: impl IntoIterator<Item = Mark>) {
        self.marks.extend(marks);
    }

    /// Shapes words to letters `size` pixels high.
    pub fn set(&mut self, words: &str, size: f64) -> Text {
        self.fonts.get_or_insert_with(Fonts::new).set(words, size)
    }

    pub fn write(&mut self, text: &Text, corner: DVec2, ink: Ink) {
        let path = text.path_at(corner);
        self.add(path.clone(), None, ink);
        self.add(path, Some(text.emboldening), ink);
    }

    /// Writes over the map, in room that later labels keep clear of.
    pub fn label(&mut self, text: &Text, corner: DVec2) {
        self.extend(Mark::label(text, corner, [INK, PAPER]));
        self.placer.take(Area { corner, size: text.size });
    }

    fn add(&mut self, path: Option<Path>, stroke_width: Option<f64>, ink: Ink) {
        let stroke_width = stroke_width.map(|width| width as f32);
        self.marks.extend(path.map(|path| Mark { path, stroke_width, ink }));
    }
}

fn path_through(runs: &[Vec<DVec2>]) -> Option<Path> {
    let mut path = PathBuilder::new();
    for (first, rest) in runs.iter().filter_map(|run| run.split_first()) {
        path.move_to(first.x as f32, first.y as f32);
        rest.iter().for_each(|point| path.line_to(point.x as f32, point.y as f32));
    }
    path.finish()
}
