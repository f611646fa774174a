//! Measures how far a reading can be trusted, and finds the seeds that would give the likeliest others.

use super::Painting;
use super::colour::is_blue;
use super::flood::Segments;
use super::graph::Superpixel;
use super::painting::{Cut, MergeLevels};
use super::proposal::{Given, candidates};
use crate::terrain::import::{Alternative, Doubt, Shows};

/// Another reading is a rival if it has this share of the best score, and less than this overlap with it.
const RIVAL_SCORE: f32 = 0.9;
const SAME_READING: f32 = 0.9;
/// A reading whose own score is under this moves with every change of level.
const STEADY_SCORE: f32 = 0.75;
/// A coast is doubted if this share of it has under this share of the level's strength.
const MOST_UNSEEN_COAST: f32 = 0.12;
const UNSEEN_STRENGTH: f32 = 0.5;
/// It is also doubted if lines that are nearly as strong, and this share as long, have sea on both sides.
const MOST_LOOSE_LINES: f32 = 0.15;
const LOOSE_STRENGTH: f32 = 0.85;
/// A blue sea is sure if it has this share of the map's rim.
const BLUE_RIM_SHARE: f32 = 0.25;
/// A sea that is not blue is sure only if it has this share of the map's rim.
const SURROUNDING_SHARE: f32 = 0.8;
/// Land that could be water matters if it is this share of all land.
const MATTERING_SHARE: f32 = 0.05;
/// Other seas that are offered, and seeds in one offer.
const MOST_RIVALS: usize = 2;
const MOST_SEEDS: usize = 6;

pub(super) fn measure(
    painting: &Painting,
    ladder: &MergeLevels,
    cut: &Cut,
    given: &Given,
) -> Doubt {
    let mut doubt = Doubt::default();
    if let Some(proposed) = cut.proposed.filter(|_| given.showing(Shows::Sea).next().is_none()) {
        doubt_the_side(painting, cut, proposed, &mut doubt);
    }
    doubt_blue_land(painting, cut, given, &mut doubt);
    if unseen_share(painting, cut) > MOST_UNSEEN_COAST {
        doubt.raise("much of the coast follows no edge in the picture");
    }
    if !cut.colour_tells
        && given.markers.is_empty()
        && loose_share(painting, cut) > MOST_LOOSE_LINES
    {
        doubt.raise("lines as bold as the coast stand in the sea");
    }
    let score = ladder.scores.iter().copied().fold(0.0, f32::max);
    let others = ladder.cuts.iter().zip(&ladder.scores);
    let others = others.filter(|(other, _)| other.overlap(ladder.best(), painting) < SAME_READING);
    if let Some((other, &other_score)) = others.max_by(|a, b| a.1.total_cmp(b.1))
        && given.markers.is_empty()
        && (other_score > RIVAL_SCORE * score || score < STEADY_SCORE)
    {
        doubt.raise("other lines would make nearly as good a coast");
        doubt.offer(toward(painting, cut, other));
    }
    doubt
}

/// Nothing but a convention says which side of a line is the sea.
fn doubt_the_side(painting: &Painting, cut: &Cut, proposed: usize, doubt: &mut Doubt) {
    let sea = cut.segments.sea();
    let is_blue_sea = cut.colour_tells && sea.blue().is_some();
    if sea.rim > painting.whole.rim * if is_blue_sea { BLUE_RIM_SHARE } else { SURROUNDING_SHARE } {
        return;
    }
    doubt.raise("little shows which side of the coast is the sea");
    let regions = &cut.open.graph.regions;
    let own = &regions[cut.open.holding(proposed)];
    let rivals =
        candidates(painting, &cut.open, false).into_iter().map(|segment| &regions[segment]);
    let rivals = rivals.filter(|rival| cut.is_land[painting.superpixel_at(rival.heart)]);
    let seas: Vec<_> =
        rivals.take(MOST_RIVALS).map(|rival| painting.seed(rival, Shows::Sea)).collect();
    let instead = seas.first().map(|&sea| vec![sea, painting.seed(own, Shows::Land)]);
    let as_well = seas.iter().map(|&sea| vec![sea, painting.seed(own, Shows::Sea)]);
    instead.into_iter().chain(as_well).for_each(|seeds| doubt.offer(Alternative::Seeds(seeds)));
}

fn doubt_blue_land(painting: &Painting, cut: &Cut, given: &Given, doubt: &mut Doubt) {
    let segments = &cut.segments;
    let is_blue_land = |&(segment, region): &(usize, &Superpixel)| {
        segments.shows[segment].is_none()
            && is_blue(region.rgb())
            && cut.is_land[painting.superpixel_at(region.heart)]
    };
    let blue: Vec<&Superpixel> = segments.numbered().filter(is_blue_land).map(|of| of.1).collect();
    let is_settled =
        given.showing(Shows::Land).any(|at| is_blue(painting.superpixels.graph.regions[at].rgb()));
    if cut.colour_tells
        && !is_settled
        && Superpixel::sum(blue.iter().copied()).area > MATTERING_SHARE * cut.land(painting).area
    {
        doubt.raise("some of the land is blue");
        doubt
            .offer(seeds_in_largest(painting, blue.into_iter().map(|region| (region, Shows::Sea))));
    }
}

/// The share of the coast along which there is little to see.
fn unseen_share(painting: &Painting, cut: &Cut) -> f32 {
    share_of_coast(painting, cut, |sides, strength| {
        sides[0] != sides[1] && strength < UNSEEN_STRENGTH * cut.level
    })
}

fn loose_share(painting: &Painting, cut: &Cut) -> f32 {
    share_of_coast(painting, cut, |sides, strength| {
        sides == [false; 2] && strength > LOOSE_STRENGTH * cut.level
    })
}

/// The length of the borders that a test picks, by whether their sides are land and by their strength.
fn share_of_coast(
    painting: &Painting,
    cut: &Cut,
    is_picked: impl Fn([bool; 2], f32) -> bool,
) -> f32 {
    let mut coast = 0.0;
    let mut picked = 0.0;
    for (ends, border) in &painting.superpixels.graph.borders {
        let sides = ends.map(|superpixel| cut.is_land[superpixel as usize]);
        coast += border.length * f32::from(sides[0] != sides[1]);
        picked += border.length * f32::from(is_picked(sides, border.strength()));
    }
    picked / f32::max(coast, 1.0)
}

/// Seeds that bring one reading nearer to another.
fn toward(painting: &Painting, from: &Cut, to: &Cut) -> Alternative {
    let finer: &Segments = if from.level < to.level { &from.open } else { &to.open };
    let changed = finer.graph.regions.iter().filter_map(|region| {
        let superpixel = painting.superpixel_at(region.heart);
        let shows = if to.is_land[superpixel] { Shows::Land } else { Shows::Sea };
        (from.is_land[superpixel] != to.is_land[superpixel]).then_some((region, shows))
    });
    seeds_in_largest(painting, changed)
}

fn seeds_in_largest<'a>(
    painting: &Painting,
    regions: impl Iterator<Item = (&'a Superpixel, Shows)>,
) -> Alternative {
    let mut regions: Vec<_> = regions.collect();
    regions.sort_by(|a, b| b.0.area.total_cmp(&a.0.area));
    let largest = regions.into_iter().take(MOST_SEEDS);
    Alternative::Seeds(largest.map(|(region, shows)| painting.seed(region, shows)).collect())
}
