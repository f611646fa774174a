//! The list of things to draw, and the room that labels have taken.

use std::ops::Range;

use glam::DVec2;
use tiny_skia::{
    BlendMode, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, PixmapMut, Stroke, Transform,
};

use super::lettering::{Fonts, Text};
use crate::formats::export::frame::Frame;
use crate::map::{Rgb, rgb};

pub(super) const INK: Rgb = rgb(0x1c2530);
pub(super) const PAPER: Rgb = rgb(0xfdfbf6);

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
pub(super) struct Ink {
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

pub(super) struct Mark {
    path: Path,
    /// `None` fills the path.
    stroke_width: Option<f32>,
    ink: Ink,
}

impl Mark {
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

/// A rectangle in pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub corner: DVec2,
    pub size: DVec2,
}

impl Area {
    pub fn around(centre: DVec2, size: DVec2) -> Self {
        Self { corner: centre - size / 2.0, size }
    }

    pub fn far_corner(self) -> DVec2 {
        self.corner + self.size
    }

    pub fn outline(self) -> Vec<DVec2> {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y, DVec2::ZERO, DVec2::X];
        corners.map(|corner| self.corner + self.size * corner).into()
    }
}

pub(super) struct Canvas {
    pub frame: Frame,
    /// The pixels in one nominal pixel.
    pub unit: f64,
    marks: Vec<Mark>,
    taken: Vec<Area>,
    fonts: Option<Fonts>,
}

impl Canvas {
    pub fn new(frame: Frame) -> Self {
        let unit = (frame.size.as_dvec2().element_product() / NOMINAL_PIXELS).sqrt().max(0.8);
        Self { frame, unit, marks: Vec::new(), taken: Vec::new(), fonts: None }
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

    pub fn disc(&mut self, centre: DVec2, radius: f64, ink: Ink) {
        self.add(
            PathBuilder::from_circle(centre.x as f32, centre.y as f32, radius as f32),
            None,
            ink,
        );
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

    /// Writes over the map, with a pale edge that sets the letters off from any ground.
    pub fn label(&mut self, text: &Text, corner: DVec2) {
        self.add(text.path_at(corner), Some(text.emboldening * 7.5), Ink::label(PAPER, 0.92));
        self.write(text, corner, Ink::label(INK, 1.0));
        self.take(Area { corner, size: text.size });
    }

    pub fn take(&mut self, area: Area) {
        self.taken.push(area);
    }

    /// Whether an area is in the frame and clear of every card and label so far.
    pub fn is_free(&self, area: Area) -> bool {
        let overlaps = |other: &Area| {
            (area.corner.cmplt(other.far_corner()) & other.corner.cmplt(area.far_corner())).all()
        };
        (self.frame.holds(area.corner) && self.frame.holds(area.far_corner()))
            && !self.taken.iter().any(overlaps)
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
