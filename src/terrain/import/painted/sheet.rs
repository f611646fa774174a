//! A painted map with its frame cut off, and its ink told from its colours.

use glam::{DVec2, Vec3};

use super::shapes::Mask;
use crate::terrain::import::{Plane, UserMap};

/// Lengths in this folder are in pixels of a picture of this size; a larger one is averaged down to it.
const NOMINAL_PIXELS: usize = 2048;
/// Ink is no wider than twice this, and is darker than what is around it by this share.
const INK_REACH: f32 = 5.0;
const LEAST_DARKNESS: f32 = 0.25;
const LEAST_GREEN: f32 = 0.03;
/// A frame is a dark line within this share of the picture from its edge.
const FRAME_SHARE: f32 = 0.07;
const FRAME_BRIGHTNESS: f32 = 0.45;

pub(super) struct Sheet {
    /// Its pixels in a nominal one.
    pub unit: f32,
    /// With the ink painted out.
    pub colours: Plane<Vec3>,
    /// How much darker each pixel is than what is around it, from 0 to 1.
    pub darkness: Plane,
    pub ink: Mask,
    pub is_opaque: Mask,
    /// Where it lies in the whole picture, and that one's size.
    corner: [usize; 2],
    whole: [usize; 2],
}

pub(super) fn grey(colour: Vec3) -> f32 {
    colour.dot(Vec3::new(0.299, 0.587, 0.114))
}

impl Sheet {
    pub fn new(map: &UserMap) -> Self {
        let all = map.colours(NOMINAL_PIXELS);
        let whole @ [width, height] = all.size;
        let unit = width.max(height) as f32 / NOMINAL_PIXELS as f32;
        let is_dark = |x: usize, y: usize| {
            all.values[y * width + x].is_some_and(|of| of.max_element() < FRAME_BRIGHTNESS)
        };
        let gap = ((7.0 * unit) as usize).max(2);
        let left = frame_depth([width, height], gap, is_dark);
        let right = frame_depth([width, height], gap, |x, y| is_dark(width - 1 - x, y));
        let top = frame_depth([height, width], gap, |y, x| is_dark(x, y));
        let bottom = frame_depth([height, width], gap, |y, x| is_dark(x, height - 1 - y));
        let inner = Plane::from_fn([width - left - right, height - top - bottom], |x, y| {
            all.values[(y + top) * width + x + left]
        });
        let (mut colours, is_opaque) =
            (inner.map(Option::unwrap_or_default), inner.map(|of| of.is_some()));
        colours.fill_in(is_opaque.values.clone());
        let greys = colours.map(grey);
        let around = greys.closed(((INK_REACH * unit).round() as usize).max(1));
        let darkness = greys.zip(&around, |own, around| (around - own) / (around + 0.05));
        let ink = darkness.map(|darkness| darkness > LEAST_DARKNESS);
        // A dark wood beside bright shallows is no ink.
        let is_paint = |is_inked: bool, colour: Vec3| {
            !is_inked || colour.y > colour.x.max(colour.z) + LEAST_GREEN
        };
        colours.fill_in(ink.grown(3.0 * unit.min(0.4)).zip(&colours, is_paint).values);
        Self { unit, colours, darkness, ink, is_opaque, corner: [left, top], whole }
    }

    /// The pixel at some shares of the whole picture.
    pub fn index_at(&self, position: DVec2) -> usize {
        let [corner, whole, size] = [self.corner, self.whole, self.colours.size]
            .map(|pair| DVec2::from(pair.map(|of| of as f64)));
        self.colours.index_at((position * whole - corner) / size)
    }

    /// Over the whole picture, running on under its frame.
    pub fn unframed(&self, plane: &Plane) -> Plane {
        let [left, top] = self.corner.map(|pixels| pixels as isize);
        Plane::from_fn(self.whole, |x, y| plane.get(x as isize - left, y as isize - top))
    }
}

/// How far in from one edge the map begins. `is_dark` takes the depth, and the way along the edge.
fn frame_depth(
    [across, along]: [usize; 2],
    gap: usize,
    is_dark: impl Fn(usize, usize) -> bool,
) -> usize {
    let middle = along / 10..along - along / 10;
    let share = |depth: usize| {
        middle.clone().filter(|&at| is_dark(depth, at)).count() as f32 / middle.len() as f32
    };
    let mut depths =
        (0..(FRAME_SHARE * across as f32) as usize).filter(|depth| 4 * (depth + gap) < across);
    depths
        .rfind(|&depth| share(depth) > 0.85 && share(depth + gap) < 0.5)
        .map_or(0, |depth| depth + gap)
}
