//! A painted map with its margins and frame cut off, and its ink told from its paint.

use glam::{Vec2, Vec3, Vec3A};

use super::colour::grey;
use super::crop::SheetCrop;
use crate::algorithms::{Connectivity, FlatRaster, Mask, RasterSize, components};
use crate::terrain::import::page::Outline;

/// Lengths in this folder are in pixels of a picture of this size; a larger one is averaged down to it.
pub(in crate::terrain::import) const NOMINAL_PIXELS: usize = 2048;
/// Ink is no wider than twice this, and is darker than what is around it by this share.
const INK_REACH: f32 = 5.0;
const LEAST_DARKNESS: f32 = 0.25;
/// Added to a grey, so that noise in a very dark one is not taken for ink.
const DARK_BIAS: f32 = 0.1;
/// Less darkness than this is the grain of the paper.
const GRAIN: f32 = 0.06;
/// The darkest lines are darker than this share of all ink.
const DARKEST_QUANTILE: f32 = 0.9;
const LEAST_GREEN: f32 = 0.03;
/// Rivers, rhumb lines and light letters up to this width are no part of the paint.
const THREAD_WIDTH: f32 = 3.4;
/// A line's boldness is its darkness, averaged over this reach.
const BOLDNESS_REACH: f32 = 2.0;
/// Ink that stands alone within this width and height counts for this share of a line.
const LARGEST_WORD: Vec2 = Vec2::new(70.0, 24.0);
const LETTER_WEIGHT: f32 = 0.5;
/// A row or a column of which this share has this darkness is a line of a grid.
const RULED_SHARE: f32 = 0.6;
const RULED_DARKNESS: f32 = 0.15;

pub(super) struct InkAndPaint {
    /// Its pixels in a nominal one.
    pub unit: f32,
    /// Red, green and blue, with the ink and the threads painted out.
    pub paint: FlatRaster<Vec3A>,
    /// From 0 on bare paint to 1 in the middle of a broad black line.
    pub boldness: FlatRaster,
    /// The same before it is averaged, which shows where a line's middle is.
    pub lines: FlatRaster,
    pub ink: Mask,
    /// Where it is not transparent.
    pub is_map: Mask,
    pub crop: SheetCrop,
}

impl InkAndPaint {
    pub fn new(picture: &FlatRaster<Option<Vec3>>, margins: Option<Outline>) -> Self {
        let unit = picture.size[0].max(picture.size[1]) as f32 / NOMINAL_PIXELS as f32;
        let crop = SheetCrop::inside_frame(picture, margins, unit);
        let inner = crop.cut(picture);
        let is_map = inner.map(|colour| colour.is_some());
        let mut paint = inner.map(|colour| Vec3A::from(colour.unwrap_or_default()));
        paint.fill_in(is_map.values.clone());

        let darkness = darkness(&paint.map(grey), unit);
        let ink = darkness.map(|darkness| darkness > LEAST_DARKNESS);
        // Lines that are too faint to be ink still darken the paint.
        paint = paint.zip(&darkness, |colour, darkness| {
            let lost = darkness * (grey(colour) + DARK_BIAS) / (1.0 - darkness);
            if darkness > LEAST_DARKNESS {
                colour
            } else {
                colour * (1.0 + lost / grey(colour).max(DARK_BIAS))
            }
        });
        // A dark wood beside bright shallows is no ink.
        let is_paint = |is_inked: bool, colour: Vec3A| {
            !is_inked || colour.y > colour.x.max(colour.z) + LEAST_GREEN
        };
        paint.fill_in(ink.grown(usize::from(unit > 1.0 / 3.0)).zip(&paint, is_paint).values);
        let lines = emphasised(&unruled(&unruled(&darkness)));
        let lines =
            lines.zip(
                &lettering(&ink, unit),
                |line, is_letter| if is_letter { LETTER_WEIGHT * line } else { line },
            );
        Self {
            unit,
            paint: paint.median((THREAD_WIDTH * unit).round() as usize),
            boldness: lines.blurred(((BOLDNESS_REACH * unit).round() as usize).max(1)),
            lines,
            ink,
            is_map,
            crop,
        }
    }
}

/// Whether more of what is dark on a paper of some grey is lines than is patches.
pub(in crate::terrain::import) fn is_mostly_lines(
    picture: &FlatRaster<Option<Vec3>>,
    paper: f32,
) -> bool {
    let unit = picture.size[0].max(picture.size[1]) as f32 / NOMINAL_PIXELS as f32;
    let greys = picture.map(|colour| colour.map_or(paper, |rgb| grey(rgb.into())));
    let ink = darkness(&greys, unit).map(|darkness| darkness > LEAST_DARKNESS);
    ink.share() > 2.0 * greys.zip(&ink, |grey, is_ink| grey < 0.6 * paper && !is_ink).share()
}

/// How much darker each pixel is than what is around it, from 0 to 1.
fn darkness(greys: &FlatRaster, unit: f32) -> FlatRaster {
    let around = greys.closed(((INK_REACH * unit).round() as usize).max(1));
    greys.zip(&around, |own, around| (around - own) / (around + DARK_BIAS))
}

/// The darkest lines keep their darkness and fainter ones lose more of theirs, so that close water
/// lines or hatching do not add up to a coast.
fn emphasised(darkness: &FlatRaster) -> FlatRaster {
    let mut inked: Vec<f32> =
        darkness.values.iter().copied().filter(|&of| of > 2.0 * GRAIN).collect();
    inked.sort_unstable_by(f32::total_cmp);
    let darkest =
        inked.get((DARKEST_QUANTILE * inked.len() as f32) as usize).copied().unwrap_or(1.0);
    darkness.map(|darkness| (darkness - GRAIN).max(0.0) * (darkness / darkest).min(1.0))
}

/// The pieces of ink that are as small as a letter or a word.
fn lettering(ink: &Mask, unit: f32) -> Mask {
    let width = ink.size[0];
    let mut lettering = ink.clone();
    let label = |at: usize| ink.values[at].then_some(());
    for piece in components(&RasterSize(ink.size), Connectivity::SidesAndCorners, label) {
        let pixels = piece
            .iter()
            .map(|&at| Vec2::new((at as usize % width) as f32, (at as usize / width) as f32));
        let extent = pixels.clone().fold(Vec2::MIN, Vec2::max) - pixels.fold(Vec2::MAX, Vec2::min);
        let is_small = extent.cmplt(LARGEST_WORD * unit).all();
        piece.iter().for_each(|&at| lettering.values[at as usize] = is_small);
    }
    lettering
}

/// Without its ruled rows, and with its rows turned into columns. A line that crosses one is kept.
fn unruled(darkness: &FlatRaster) -> FlatRaster {
    let [width, height] = darkness.size;
    let is_ruled = |row: &[f32]| {
        row.iter().filter(|&&of| of > RULED_DARKNESS).count() as f32 > RULED_SHARE * width as f32
    };
    let ruled: Vec<bool> = darkness.values.chunks(width).map(is_ruled).collect();
    let beside: Vec<[isize; 2]> = (0..height)
        .map(|y| [(0..y).rfind(|&at| !ruled[at]), (y..height).find(|&at| !ruled[at])])
        .map(|rows| rows.map(|row| row.map_or(0, |row| row as isize)))
        .collect();
    FlatRaster::from_fn([height, width], |y, x| {
        let [above, below] = beside[y];
        let x = x as isize;
        let near = |row: isize| (x - 2..=x + 2).map(|x| darkness.get(x, row)).fold(0.0, f32::max);
        let own = darkness.get(x, y as isize);
        if ruled[y] { own.min(near(above).max(near(below))) } else { own }
    })
}
