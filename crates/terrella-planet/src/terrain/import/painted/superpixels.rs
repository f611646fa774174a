//! Cuts a sheet into superpixels, by a watershed with an area filter, and measures their borders.

use std::collections::BTreeMap;

use glam::Vec3A;

use super::colour::{is_blue, opponent};
use super::graph::{Graph, Superpixel, SuperpixelBorder};
use super::sheet::InkAndPaint;
use crate::algorithms::{FlatRaster, UnionFind};

/// In nominal pixels: the least area of a superpixel, and how far to each side a step of colour is read.
const LEAST_AREA: f32 = 48.0;
const STEP_REACH: f32 = 2.0;
/// Less contrast than this is noise.
const NOISE: f32 = 0.012;
/// The strength of an edge that is plain to see.
const PLAIN_EDGE: f32 = 0.07;
/// A pixel this many nominal ones from the nearest edge is half narrow.
const NARROW: f32 = 12.0;
/// One that is this far from it is in the open.
const OPEN: f32 = 3.0;
const WIDE_GAP_WEIGHT: f32 = 3.0;
/// What a line's own pixels add to its strength when superpixels are cut.
const LINE_CREST: f32 = 0.25;
/// Edges are sorted by their strength in steps of one part in this many.
const LEVELS: usize = 4096;
/// The two sides of a picture meet if this share of the lines that reach one go on from the other.
const MATCHING_SHARE: f32 = 0.7;
const MATCHING_REACH: f32 = 6.0;

pub(super) struct Superpixels {
    /// The region of each pixel. Off the map, it is that of the nearest pixel on it.
    pub labels: FlatRaster<u32>,
    pub graph: Graph,
}

struct Edges<'a> {
    sheet: &'a InkAndPaint,
    colours: FlatRaster<Vec3A>,
    step_reach: isize,
    /// From each pixel to the nearest plain edge.
    clearance: FlatRaster,
}

impl Superpixels {
    pub fn new(sheet: &InkAndPaint) -> Self {
        let edges = Edges::new(sheet);
        let (mut labels, count) = edges.watershed();
        let graph = edges.graph(&labels, count);
        labels.fill_in(sheet.is_map.values.clone());
        Self { labels, graph }
    }
}

impl<'a> Edges<'a> {
    fn new(sheet: &'a InkAndPaint) -> Self {
        let size = sheet.paint.size;
        let mut edges = Self {
            sheet,
            colours: sheet.paint.map(opponent),
            step_reach: (STEP_REACH * sheet.unit) as isize,
            clearance: FlatRaster { size, values: vec![0.0; size[0] * size[1]] },
        };
        let is_edge = |x, y| (0..2).any(|axis| edges.border(x, y, axis).strength() > PLAIN_EDGE);
        edges.clearance = FlatRaster::from_fn(size, is_edge).distance();
        edges
    }

    fn contrast(&self, x: usize, y: usize, axis: usize, reach: isize) -> f32 {
        let [right, down] = [axis == 0, axis == 1].map(isize::from);
        let colour =
            |step: isize| self.colours.get(x as isize + right * step, y as isize + down * step);
        (colour(-reach).distance(colour(1 + reach)) - NOISE).max(0.0)
    }

    /// Between a pixel and the next along an axis.
    fn border(&self, x: usize, y: usize, axis: usize) -> SuperpixelBorder {
        let [next_x, next_y] = [x + 1 - axis, y + axis].map(|at| at as isize);
        let at = y * self.colours.size[0] + x;
        let narrow = NARROW * self.sheet.unit;
        SuperpixelBorder {
            length: 1.0,
            contrast: self.contrast(x, y, axis, self.step_reach),
            boldness: self.sheet.boldness.values[at].max(self.sheet.boldness.get(next_x, next_y)),
            narrowness: narrow / (narrow + self.clearance.values[at]),
            open: (self.clearance.values[at] / (OPEN * self.sheet.unit).max(1.5) - 1.0)
                .clamp(0.0, WIDE_GAP_WEIGHT),
        }
    }

    /// The pixel after one along an axis, if both are on the map.
    fn next(&self, x: usize, y: usize, axis: usize) -> Option<usize> {
        let is_map = &self.sheet.is_map.values;
        let [width, height] = self.colours.size;
        let [next_x, next_y] = [x + 1 - axis, y + axis];
        let next = next_y * width + next_x;
        (next_x < width && next_y < height && is_map[y * width + x] && is_map[next]).then_some(next)
    }

    /// Kruskal's algorithm, which never joins two regions that are both large enough already.
    fn watershed(&self) -> (FlatRaster<u32>, usize) {
        let size @ [width, height] = self.colours.size;
        let levels = FlatRaster::from_fn(size, |x, y| {
            [0, 1].map(|axis| {
                let lines = &self.sheet.lines.values;
                let line = lines[y * width + x].max(lines[self.next(x, y, axis)?]);
                // What is nearest puts the cut in the middle of a broad edge or a blurred line.
                let nearest = self.contrast(x, y, axis, 0) + LINE_CREST * line;
                let strength = self.border(x, y, axis).strength() + nearest;
                Some((strength * LEVELS as f32).min(LEVELS as f32 - 1.0) as u16)
            })
        });
        let mut by_level = vec![Vec::new(); LEVELS];
        for (edge, level) in (0u32..).zip(levels.values.as_flattened()) {
            level.inspect(|&level| by_level[usize::from(level)].push(edge));
        }
        let least_area = ((LEAST_AREA * self.sheet.unit.powi(2)) as u32).max(3);
        let mut sets = UnionFind::new(width * height);
        let mut areas = vec![1u32; width * height];
        for edge in by_level.into_iter().flatten() {
            let next = edge / 2 + if edge % 2 == 0 { 1 } else { width as u32 };
            let [one, other] = [edge / 2, next].map(|pixel| sets.find(pixel));
            let sides = [one, other].map(|root| areas[root as usize]);
            if sides[0].min(sides[1]) < least_area && one != other {
                areas[sets.union(one, other) as usize] = sides[0] + sides[1];
            }
        }
        let mut label_of_root = vec![None; width * height];
        let mut count = 0;
        let mut values = sets.into_roots();
        for (label, &is_map) in values.iter_mut().zip(&self.sheet.is_map.values) {
            *label = if is_map { *label_of_root[*label as usize].get_or_insert(count) } else { 0 };
            count = count.max(*label + 1);
        }
        (FlatRaster { size, values }, count as usize)
    }

    fn graph(&self, labels: &FlatRaster<u32>, count: usize) -> Graph {
        let sheet = self.sheet;
        let [width, height] = labels.size;
        let mut regions = vec![Superpixel::EMPTY; count];
        let mut borders = BTreeMap::<[u32; 2], SuperpixelBorder>::new();
        let mut link = |at: usize, next: usize, border: SuperpixelBorder| {
            let [one, other] = [at, next].map(|pixel| labels.values[pixel]);
            *borders.entry([one.min(other), one.max(other)]).or_default() += border;
        };
        for at in (0..width * height).filter(|&at| sheet.is_map.values[at]) {
            let (x, y) = (at % width, at / width);
            let inner_sides = labels.beside(at).filter(|&next| sheet.is_map.values[next]).count();
            let paint = sheet.paint.values[at];
            let blue = f32::from(is_blue(paint));
            regions[labels.values[at] as usize].absorb(&Superpixel {
                area: 1.0,
                paint: paint.as_dvec3(),
                blue_area: blue,
                blue_paint: (blue * paint).as_dvec3(),
                ink: f32::from(sheet.ink.values[at]),
                rim: (4 - inner_sides) as f32,
                corners: [glam::Vec2::new(x as f32, y as f32); 2],
                centre: glam::DVec2::new(x as f64, y as f64),
                heart: at,
                clearance: self.clearance.values[at]
                    .min(x.min(y).min(width - x).min(height - y) as f32),
            });
            for axis in 0..2 {
                let is_other = |&next: &usize| labels.values[next] != labels.values[at];
                if let Some(next) = self.next(x, y, axis).filter(is_other) {
                    link(at, next, self.border(x, y, axis));
                }
            }
        }
        for (left, right) in self.seam().filter(|&(a, b)| labels.values[a] != labels.values[b]) {
            let contrast = self.colours.values[left].distance(self.colours.values[right]);
            link(left, right, SuperpixelBorder { contrast, ..self.border(0, left / width, 0) });
        }
        Graph { regions, borders: borders.into_iter().collect() }
    }

    /// The pairs of pixels that meet at 180°, in a picture whose lines show that it wraps.
    fn seam(&self) -> impl Iterator<Item = (usize, usize)> {
        let [width, height] = self.colours.size;
        let ends = move |y: usize| (y * width, y * width + width - 1);
        let reach = (MATCHING_REACH * self.sheet.unit).max(2.0);
        let away = |at: usize| self.clearance.values[at];
        let crossings: Vec<bool> = (0..height)
            .map(ends)
            .filter(|&(left, right)| away(left).min(away(right)) == 0.0)
            .map(|(left, right)| away(left).max(away(right)) <= reach)
            .collect();
        let matching = crossings.iter().filter(|&&goes_on| goes_on).count();
        let wraps = matching as f32 > MATCHING_SHARE * crossings.len() as f32;
        let is_map = &self.sheet.is_map.values;
        (0..height).map(ends).filter(move |&(left, right)| wraps && is_map[left] && is_map[right])
    }
}
