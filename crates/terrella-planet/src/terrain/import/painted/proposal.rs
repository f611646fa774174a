//! Where the sea most likely is. This only proposes a seed, and the user's own come first.

use super::Painting;
use super::colour::{is_blue, is_green};
use super::flood::{Segments, WatershedSeed};
use super::graph::Superpixel;
use crate::terrain::import::Shows;

/// No border under this level can be seen, so a seed of the user's holds for all that they leave open.
const UNSEEN_LEVEL: f32 = 0.035;
/// The least share of the map that is taken for a sea, if it is blue and if it is not.
const LEAST_BLUE_SHARE: f32 = 0.004;
const LEAST_SHARE: f32 = 0.04;
/// A map's sea is blue if this share of the map is.
const BLUE_MAP_SHARE: f32 = 0.08;
/// A region's openness is its area, times the sum of this and its share of the map's rim.
const LANDLOCKED: f32 = 0.15;
/// Each island, up to this many, makes a sea likelier.
const MOST_ISLANDS: f32 = 3.0;
/// A proposal is withdrawn if the user's land leaves less than this share of it.
const LEAST_LEFT: f32 = 0.12;
/// Blue that covers this share of the map is never withdrawn: a land seed in it marks a blue country.
const OCEAN_SHARE: f32 = 0.35;
/// It gives way to a sea of the user's that lies across a coast, and has this share of its area.
const RIVAL_AREA: f32 = 0.33;
const RIVAL_COAST: f32 = 0.05;

/// The segments that may be the sea, the likeliest first: it is large, reaches the rim and holds islands.
pub(super) fn candidates(
    painting: &Painting,
    segments: &Segments,
    must_be_blue: bool,
) -> Vec<usize> {
    let whole = &painting.whole;
    let mut neighbours = vec![0; segments.graph.regions.len()];
    segments.graph.sides().for_each(|(own, ..)| neighbours[own] += 1);
    let mut islands = vec![0.0f32; neighbours.len()];
    for (own, around, _) in segments.graph.sides().filter(|&(own, ..)| neighbours[own] == 1) {
        islands[around] += f32::from(segments.graph.regions[own].rim == 0.0);
    }
    let can_be_sea = |region: &Superpixel| {
        let share = region.area / whole.area;
        if must_be_blue {
            region.blue().is_some() && share > LEAST_BLUE_SHARE
        } else {
            !is_green(region.rgb()) && share > LEAST_SHARE
        }
    };
    let score = |segment: usize| {
        let region = &segments.graph.regions[segment];
        openness(painting, region) * (1.0 + islands[segment].min(MOST_ISLANDS))
    };
    let mut candidates: Vec<usize> =
        segments.numbered().filter(|(_, region)| can_be_sea(region)).map(|(at, _)| at).collect();
    candidates.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
    candidates
}

fn openness(painting: &Painting, region: &Superpixel) -> f32 {
    region.area * (LANDLOCKED + region.rim / painting.whole.rim)
}

/// A picture that is blue all over is on blue paper.
pub(super) fn has_blue_sea(painting: &Painting) -> bool {
    (BLUE_MAP_SHARE..0.995).contains(&(painting.whole.blue_area / painting.whole.area))
}

/// The user's markers, and what they plainly cover.
pub(super) struct Given<'a> {
    pub markers: &'a [WatershedSeed],
    pub plain: Segments,
    wants_proposal: bool,
}

impl<'a> Given<'a> {
    pub fn new(painting: &Painting, markers: &'a [WatershedSeed]) -> Self {
        Self {
            markers,
            plain: Segments::flood(painting, UNSEEN_LEVEL, markers),
            wants_proposal: true,
        }
    }

    pub fn without_proposal(painting: &Painting, markers: &'a [WatershedSeed]) -> Self {
        Self { wants_proposal: false, ..Self::new(painting, markers) }
    }

    pub fn showing(&self, shows: Shows) -> impl Iterator<Item = usize> {
        self.markers.iter().filter(move |marker| marker.1 == shows).map(|marker| marker.0)
    }
}

/// A superpixel in the open sea, unless the user's markers make one needless. `segments` have no seeds.
pub(super) fn propose(painting: &Painting, segments: &Segments, given: &Given) -> Option<usize> {
    if !given.wants_proposal {
        return None;
    }
    let seas: Vec<usize> = given.showing(Shows::Sea).map(|at| segments.holding(at)).collect();
    for segment in candidates(painting, segments, has_blue_sea(painting)) {
        if !has_blue_sea(painting) && has_rival(segments, segment, &seas) {
            return None;
        }
        let superpixels = &painting.superpixels.graph.regions;
        let is_blue_in_it =
            |&at: &usize| segments.holding(at) == segment && is_blue(superpixels[at].rgb());
        let is_ocean = segments.graph.regions[segment].area > OCEAN_SHARE * painting.whole.area;
        let is_denied = given.showing(Shows::Land).any(|at| is_blue_in_it(&at));
        if has_blue_sea(painting) && (is_ocean || !is_denied) {
            let blue = (0..superpixels.len()).filter(is_blue_in_it);
            let unmarked = blue.filter(|&at| given.markers.iter().all(|marker| marker.0 != at));
            return unmarked.max_by(|&a, &b| superpixels[a].area.total_cmp(&superpixels[b].area));
        }
        let is_free = |&(plain, region): &(usize, &Superpixel)| {
            given.plain.shows[plain].is_none()
                && segments.holding(painting.superpixel_at(region.heart)) == segment
        };
        let free: Vec<&Superpixel> =
            given.plain.numbered().filter(is_free).map(|of| of.1).collect();
        if Superpixel::sum(free.iter().copied()).area
            > LEAST_LEFT * segments.graph.regions[segment].area
        {
            let openness = |region: &Superpixel| openness(painting, region);
            let widest = free.into_iter().max_by(|a, b| openness(a).total_cmp(&openness(b)))?;
            return Some(painting.superpixel_at(widest.heart));
        } else if !seas.is_empty() {
            return None;
        }
    }
    None
}

/// A coast has sea on one side only.
fn has_rival(segments: &Segments, proposed: usize, seas: &[usize]) -> bool {
    let regions = &segments.graph.regions;
    let sides = || segments.graph.sides().filter(|&(own, ..)| own == proposed);
    let coast: f32 = sides().map(|(.., border)| border.length).sum();
    sides().any(|(_, other, border)| {
        seas.contains(&other)
            && regions[other].area > RIVAL_AREA * regions[proposed].area
            && border.length > RIVAL_COAST * coast
    })
}
