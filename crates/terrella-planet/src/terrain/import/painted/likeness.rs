//! Where colour tells land from sea, the sea also takes in the segments that look like it.

use std::collections::BTreeMap;

use glam::Vec3A;

use super::Painting;
use super::colour::{has_same_hue, is_blue, opponent};
use super::flood::Segments;
use super::graph::{Superpixel, SuperpixelBorder};
use super::proposal::{Given, has_blue_sea};
use crate::terrain::import::Shows;

/// Colours of less contrast than this are one.
const SAME_COLOUR: f32 = 0.055;
/// A sea that is not blue is told by its colour if this share of its shores have this contrast with
/// it. Its likes then have at most this share of that contrast.
const COLOURED_SHORES: f32 = 0.6;
const OTHER_COLOUR: f32 = 0.07;
const LIKENESS: f32 = 0.35;
/// A colour is one of the sea's if it covers this share of it: of a blue sea, and of another.
const LEAST_BLUE_SHARE: f32 = 0.004;
const LEAST_SHARE: f32 = 0.15;
/// A border that is less bold than this has no line.
const FAINTEST_LINE: f32 = 0.03;
/// Blue bands that lie along this share of the sea's edge are shallow water, and not countries, if
/// they are no wider than this share of the side of a square map.
const SHALLOWS_SHARE: f32 = 0.5;
const WIDEST_SHALLOWS: f32 = 0.06;
/// The sea crosses at most this many lines of a grid, or steps of depth.
const MOST_STEPS: usize = 8;

/// Returns whether colour tells.
pub(super) fn spread_sea(painting: &Painting, segments: &mut Segments, given: &Given) -> bool {
    let sea = segments.sea();
    let blue = sea.blue().filter(|_| has_blue_sea(painting));
    let tolerance = match blue {
        Some(_) => SAME_COLOUR,
        None if let contrast @ OTHER_COLOUR.. = shore_contrast(segments, &sea) => {
            SAME_COLOUR.min(LIKENESS * contrast)
        }
        None => return false,
    };
    let [lands, named] =
        [Shows::Land, Shows::Sea].map(|shows| marked_colours(painting, given, shows));
    let from_land: Vec<f32> =
        segments.numbered().map(|(_, of)| contrast_with(&lands, of.rgb())).collect();
    for _ in 0..if blue.is_some() { MOST_STEPS } else { 1 } {
        let seas = palette(painting, segments, blue.is_some());
        let is_like_sea = |&(at, region): &(usize, &Superpixel)| {
            let is_like = |palette: &[Vec3A], rgb: Vec3A| {
                contrast_with(palette, rgb) < tolerance.min(from_land[at])
            };
            let own = if blue.is_some() { region.blue() } else { Some(region.rgb()) };
            segments.shows[at].is_none()
                && (own.is_some_and(|own| is_like(&seas, own)) || is_like(&named, region.rgb()))
        };
        let mut wet = blue.map_or(Vec::new(), |blue| adjoining_water(painting, segments, blue));
        wet.retain(|&segment| from_land[segment] > tolerance);
        wet.extend(segments.numbered().filter(is_like_sea).map(|(at, _)| at));
        if wet.is_empty() {
            break;
        }
        wet.into_iter().for_each(|segment| segments.shows[segment] = Some(Shows::Sea));
    }
    true
}

/// Gives a blue sea back its bays, where lettering or a route has shut them in with land of another colour.
pub(super) fn open_bays(
    painting: &Painting,
    segments: &Segments,
    given: &Given,
    is_land: &mut [bool],
) {
    let seas = palette(painting, segments, true);
    let lands = marked_colours(painting, given, Shows::Land);
    for (superpixel, region) in painting.superpixels.graph.regions.iter().enumerate() {
        let rgb = region.rgb();
        if is_land[superpixel]
            && is_blue(rgb)
            && segments.graph.regions[segments.holding(superpixel)].blue().is_none()
        {
            is_land[superpixel] =
                contrast_with(&seas, rgb) >= SAME_COLOUR.min(contrast_with(&lands, rgb));
        }
    }
}

/// One of each, since a stroke of a brush marks the same colour many times.
fn marked_colours(painting: &Painting, given: &Given, shows: Shows) -> Vec<Vec3A> {
    let superpixels = &painting.superpixels.graph.regions;
    let colours = given.showing(shows).map(|superpixel| opponent(superpixels[superpixel].rgb()));
    let binned = colours.map(|colour| (bin_of(colour, 0.25 * SAME_COLOUR), colour));
    binned.collect::<BTreeMap<_, _>>().into_values().collect()
}

fn bin_of(colour: Vec3A, width: f32) -> [i32; 3] {
    (colour / width).floor().as_ivec3().to_array()
}

fn contrast_with(palette: &[Vec3A], rgb: Vec3A) -> f32 {
    let own = opponent(rgb);
    palette.iter().map(|colour| colour.distance(own)).fold(f32::MAX, f32::min)
}

/// Each segment's whole border with the sea.
fn shores(segments: &Segments) -> BTreeMap<usize, SuperpixelBorder> {
    let mut shores = BTreeMap::<usize, SuperpixelBorder>::new();
    for (own, other, border) in segments.graph.sides() {
        if segments.is_sea(own) && !segments.is_sea(other) {
            *shores.entry(other).or_default() += *border;
        }
    }
    shores
}

/// The contrast with the sea that most of its shores have at least.
fn shore_contrast(segments: &Segments, sea: &Superpixel) -> f32 {
    let sea = [opponent(sea.rgb())];
    let measure = |(at, shore): (usize, SuperpixelBorder)| {
        (contrast_with(&sea, segments.graph.regions[at].rgb()), shore.length)
    };
    let mut shores: Vec<(f32, f32)> = shores(segments).into_iter().map(measure).collect();
    shores.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut left = COLOURED_SHORES * shores.iter().map(|shore| shore.1).sum::<f32>();
    let last = shores.into_iter().find(|shore| {
        left -= shore.1;
        left <= 0.0
    });
    last.map_or(0.0, |shore| shore.0)
}

/// The open segments that only a line, or only a step of depth, parts from a blue sea.
fn adjoining_water(painting: &Painting, segments: &Segments, sea_rgb: Vec3A) -> Vec<usize> {
    let shores = shores(segments);
    let rgb = |segment: usize| segments.graph.regions[segment].rgb();
    let is_unlined_blue = |segment: usize, shore: &SuperpixelBorder| {
        is_blue(rgb(segment)) && shore.mean_boldness() < FAINTEST_LINE
    };
    let coast: f32 = shores.values().map(|shore| shore.length).sum();
    let widest = WIDEST_SHALLOWS * painting.whole.area.sqrt();
    let is_band = |segment: usize, shore: &SuperpixelBorder| {
        segments.graph.regions[segment].area < widest * shore.length
    };
    let blue =
        shores.iter().filter(|&(&at, shore)| is_unlined_blue(at, shore) && is_band(at, shore));
    let has_shallows = blue.map(|(_, shore)| shore.length).sum::<f32>() > SHALLOWS_SHARE * coast;
    let is_water = |&(&segment, shore): &(&usize, &SuperpixelBorder)| {
        let is_shallow = is_unlined_blue(segment, shore)
            && (has_shallows && is_band(segment, shore) || has_same_hue(rgb(segment), sea_rgb));
        segments.shows[segment].is_none()
            && (is_shallow || shore.mean_contrast() < 0.5 * SAME_COLOUR)
    };
    shores.iter().filter(is_water).map(|(&segment, _)| segment).collect()
}

/// The sea's common colours. Those of a blue sea's dark corners are left out, since woods have them too.
fn palette(painting: &Painting, segments: &Segments, is_blue_sea: bool) -> Vec<Vec3A> {
    let mut bins = BTreeMap::<[i32; 3], Superpixel>::new();
    for (superpixel, region) in painting.superpixels.graph.regions.iter().enumerate() {
        if segments.is_sea(segments.holding(superpixel)) && (!is_blue_sea || is_blue(region.rgb()))
        {
            let bin = bin_of(opponent(region.rgb()), SAME_COLOUR);
            bins.entry(bin).or_insert(Superpixel::EMPTY).absorb(region);
        }
    }
    let least_area = segments.sea().area * if is_blue_sea { LEAST_BLUE_SHARE } else { LEAST_SHARE };
    bins.values().filter(|bin| bin.area > least_area).map(|bin| opponent(bin.rgb())).collect()
}
