//! The list of things to draw, and the room that labels have taken.

use std::sync::Arc;

use glam::DVec2;
use tiny_skia::{Path, PathBuilder};

use super::{
    CollisionGrid, Font, Fonts, Furniture, Ink, MapLayer, MapMark, PagePart, Pen, PixelRect, Text,
    TextRun,
};
use crate::map::frame::MapFrame;
use crate::map::lines::{stepped, thinned};
use crate::map::{Hue, Inks, MapFont};

/// Sizes are given for a map of this many pixels, and grow with it so that a print looks the same.
const NOMINAL_PIXELS: f64 = 1400.0 * 900.0;

pub struct MapCanvas {
    pub frame: MapFrame,
    /// The pixels in one nominal pixel.
    pub unit: f64,
    /// The same for the widths of lines, which the user may make heavier.
    pub weight: f64,
    pub inks: &'static Inks,
    /// What a frame covers of each side.
    pub margin: f64,
    /// In pixels: no line is thinner, and no type smaller.
    pub least_line: f64,
    pub least_type: f64,
    pub font: Option<MapFont>,
    pub parts: Vec<PagePart>,
    pub placer: CollisionGrid,
    marks: Vec<MapMark>,
    fonts: Option<Fonts>,
}

impl MapCanvas {
    /// The unit of a map that is looked at whole.
    pub fn unit_for(frame: &MapFrame) -> f64 {
        (frame.size.as_dvec2().element_product() / NOMINAL_PIXELS).sqrt().max(0.8)
    }

    pub fn new(frame: MapFrame, unit: f64, inks: &'static Inks) -> Self {
        let placer = CollisionGrid::new(frame.size.as_dvec2(), unit);
        Self {
            frame,
            unit,
            weight: unit,
            inks,
            margin: 0.0,
            least_line: 0.0,
            least_type: 0.0,
            font: None,
            parts: Vec::new(),
            placer,
            marks: Vec::new(),
            fonts: None,
        }
    }

    /// Symbols grow with a heavier pen, so that their lines stay apart.
    pub fn symbol_unit(&self) -> f64 {
        self.unit.max(1.15 * self.least_line)
    }

    /// Keeps names and cards so far from each edge.
    pub fn reserve_margin(&mut self, margin: f64) {
        self.margin = margin;
        let size = self.placer.size;
        for across in [DVec2::X, DVec2::Y] {
            for corner in [DVec2::ZERO, across * (size - margin)] {
                self.placer.take(PixelRect { corner, size: size + across * (margin - size) });
            }
        }
    }

    /// Takes room for a piece of furniture: around where the user has put it, or else what was `chosen`.
    pub fn furnish(
        &mut self,
        piece: Furniture,
        put_at: Option<[f64; 2]>,
        chosen: PixelRect,
    ) -> PixelRect {
        let half = chosen.size / 2.0 + self.margin;
        let within = |shares: [f64; 2]| {
            (DVec2::from(shares) * self.placer.size).min(self.placer.size - half).max(half)
        };
        let area = put_at.map_or(chosen, |shares| PixelRect::around(within(shares), chosen.size));
        self.placer.take(area);
        self.parts.push(PagePart::Furniture(piece, area));
        area
    }

    pub fn into_marks(mut self) -> Vec<MapMark> {
        self.marks.sort_by_key(|mark| mark.ink.stratum);
        self.marks
    }

    pub fn line(&mut self, runs: &[Vec<DVec2>], width: f64, ink: Ink) {
        self.add(path_through(runs), Pen::Line { width: width.max(self.least_line) as f32 }, ink);
    }

    /// The dash and the gap are in widths of the line.
    pub fn dashed(&mut self, runs: &[Vec<DVec2>], width: f64, [dash, gap]: [f64; 2], ink: Ink) {
        let width = width.max(self.least_line);
        let [width, dash, gap] = [width, dash * width, gap * width].map(|pixels| pixels as f32);
        self.add(path_through(runs), Pen::Dashed { width, dash, gap }, ink);
    }

    pub fn fill(&mut self, outline: Vec<DVec2>, ink: Ink) {
        self.fill_rings(&[outline], ink);
    }

    /// What is left of some lines where they pass under no name or sign.
    pub fn clear_of_names(&self, runs: &[Vec<DVec2>]) -> Vec<Vec<DVec2>> {
        let is_under = |point: &DVec2| {
            self.placer.is_taken(PixelRect::around(*point, DVec2::splat(self.unit)))
        };
        let clear = |run: &Vec<DVec2>| -> Vec<Vec<DVec2>> {
            let points = stepped(run, 1.2 * self.unit);
            points
                .split(is_under)
                .filter(|run| run.len() > 2)
                .map(|run| thinned(run, 0.05 * self.unit))
                .collect()
        };
        runs.iter().flat_map(clear).collect()
    }

    /// A ring inside another is a hole.
    pub fn fill_rings(&mut self, rings: &[Vec<DVec2>], ink: Ink) {
        self.add(path_through(rings), Pen::Fill, ink);
    }

    pub fn extend(&mut self, marks: impl IntoIterator<Item = MapMark>) {
        self.marks.extend(marks);
    }

    /// Shapes words to letters `size` pixels high, in the style's typeface.
    pub fn set(&mut self, words: &str, size: f64) -> Arc<Text> {
        // The book face is small for its size.
        let size = if self.inks.typeface == super::Typeface::Plain { size } else { 1.14 * size };
        self.set_in(words, Font::new(self.inks.typeface, size))
    }

    pub fn set_in(&mut self, words: &str, font: Font) -> Arc<Text> {
        let font = Font::new(font.typeface, font.size().max((4.0 * self.least_type).ceil() / 4.0));
        self.fonts.get_or_insert_with(|| Fonts::of_user(self.font.clone())).set(words, font)
    }

    /// The style's ink, for the frame and the cards.
    pub fn pen(&self, opacity: f32) -> Ink {
        MapLayer::Frame.ink(self.inks.ink, opacity)
    }

    /// Writes on a card.
    pub fn write(&mut self, text: &Arc<Text>, corner: DVec2) {
        self.extend(MapMark::of_words(TextRun::level(text, corner), self.pen(1.0), None));
    }

    /// Writes over the map, in room that later labels keep clear of.
    pub fn label(&mut self, text: &Arc<Text>, corner: DVec2) {
        self.letter(TextRun::level(text, corner), Hue::Town);
        self.placer.take(PixelRect { corner, size: text.size });
    }

    pub fn letter(&mut self, words: TextRun, hue: Hue) {
        let (letters, halo, opacity) = self.inks.of(hue);
        let [ink, halo] =
            [(letters, 1.0), (halo, opacity)].map(|(c, o)| MapLayer::Labels.ink(c, o));
        self.extend(MapMark::of_words(words, ink, Some(halo)));
    }

    pub fn add(&mut self, path: Option<Path>, pen: Pen, ink: Ink) {
        self.marks.extend(path.map(|path| MapMark::new(path, pen, ink)));
    }
}

pub(super) fn path_through(runs: &[Vec<DVec2>]) -> Option<Path> {
    let mut path = PathBuilder::new();
    for (first, rest) in runs.iter().filter_map(|run| run.split_first()) {
        path.move_to(first.x as f32, first.y as f32);
        rest.iter().for_each(|point| path.line_to(point.x as f32, point.y as f32));
    }
    path.finish()
}
