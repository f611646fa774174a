//! Lines as a hand would draw them.

use glam::DVec2;
use terrella_planet::base::hash::{hash1, signed};

use crate::map::Rgb;
use crate::map::overlay::{MapCanvas, MapLayer};

/// Draws one symbol. Its points are in its own sizes, from the middle of its foot, with y up.
pub(super) struct SymbolPen<'a> {
    pub canvas: &'a mut MapCanvas,
    pub foot: DVec2,
    /// Half its width, and its height, in pixels.
    pub size: DVec2,
    pub stratum: MapLayer,
    /// The colour of the ground that it stands on.
    pub ground: Rgb,
    pub chance: u32,
}

impl SymbolPen<'_> {
    /// Up to so much either way.
    pub fn tremor(&mut self, most: f64) -> f64 {
        self.chance = hash1(self.chance, 1);
        most * f64::from(signed(self.chance))
    }

    fn on_page(&self, line: &[DVec2]) -> Vec<DVec2> {
        line.iter().map(|point| self.foot + point * self.size * DVec2::new(1.0, -1.0)).collect()
    }

    pub fn fill(&mut self, outline: &[DVec2], colour: Rgb) {
        let outline = self.on_page(outline);
        self.canvas.fill(outline, self.stratum.ink(colour, 1.0));
    }

    /// Even lines, of a width in nominal pixels.
    pub fn lines(&mut self, lines: &[Vec<DVec2>], width: f64) {
        let lines: Vec<Vec<DVec2>> = lines.iter().map(|line| self.on_page(line)).collect();
        self.canvas.line(
            &lines,
            width * self.canvas.weight,
            self.stratum.ink(self.canvas.inks.ink, 1.0),
        );
    }

    /// One stroke of a nib, whose width runs evenly through some nominal pixels.
    pub fn stroke(&mut self, line: &[DVec2], widths: [f64; 3]) {
        let last = line.len() - 1;
        let line = self.on_page(line);
        let side = |index: usize| {
            let share = 2.0 * index as f64 / last as f64;
            let (from, to) =
                if share < 1.0 { (widths[0], widths[1]) } else { (widths[2], widths[1]) };
            let width = to + (from - to) * (share - 1.0).abs();
            let ahead = line[(index + 1).min(last)] - line[index.saturating_sub(1)];
            ahead.normalize_or_zero().perp()
                * 0.5
                * width
                * self.canvas.weight.max(1.2 * self.canvas.least_line)
        };
        let outline = (0..=last)
            .map(|index| line[index] + side(index))
            .chain((0..=last).rev().map(|index| line[index] - side(index)));
        let outline = outline.collect();
        self.canvas.fill(outline, self.stratum.ink(self.canvas.inks.ink, 1.0));
    }

    /// Whether there is only ink, and no washes.
    pub fn is_bare(&self) -> bool {
        self.canvas.inks.band_opacity == 0.0
    }
}
