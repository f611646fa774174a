//! Reads a painting with ever stronger borders taken for coasts, and finds the steadiest reading.

use rayon::prelude::*;

use super::flood::Segments;
use super::graph::{Superpixel, SuperpixelBorder};
use super::painting::{Cut, MergeLevels};
use super::proposal::{Given, has_blue_sea, propose};
use super::{Painting, fringe, geodesic, likeness, ornaments};
use crate::base::math::{lerp, ramp};
use crate::terrain::import::Shows;

/// The levels that are tried: the lowest, the ratio of each to the last, and how many.
const LOWEST_LEVEL: f32 = 0.04;
const LEVEL_RATIO: f32 = 1.15;
const LEVELS: usize = 18;
/// The step of a usual painted coast, and what a reading loses for each step that it lies from there.
const PAINTED_STEP: f32 = 6.0;
const PAINTED_LOSS: f32 = 0.012;
/// In a drawing the coast is the boldest line, so a reading loses this for each step under the top.
const DRAWN_LOSS: f32 = 0.045;
/// Fainter islands come back on the way down, for as long as the land keeps this overlap.
const SAME_LAND: f32 = 0.975;
const MOST_STEPS_DOWN: usize = 3;
/// Over these shares of the map, a sea and a land become likely.
const LIKELY_SEA: [f32; 2] = [0.02, 0.2];
const LIKELY_LAND: [f32; 2] = [0.005, 0.06];

impl Cut {
    /// What the sea does not reach is land.
    pub fn new(painting: &Painting, level: f32, given: &Given) -> Self {
        let open = Segments::flood(painting, level, &[]);
        let proposed = propose(painting, &open, given);
        let mut markers = Vec::from_iter(proposed.map(|superpixel| (superpixel, Shows::Sea)));
        markers.extend(given.markers);
        let mut segments = Segments::flood(painting, level, &markers);
        if let Some(settled) =
            geodesic::settle(painting, level, [&open, &segments], given.markers, proposed)
        {
            segments = Segments::flood(painting, level, &settled);
        }
        let colour_tells = likeness::spread_sea(painting, &mut segments, given);
        let superpixels = 0..painting.superpixels.graph.regions.len();
        let mut is_land: Vec<bool> =
            superpixels.map(|superpixel| !segments.is_sea(segments.holding(superpixel))).collect();
        if colour_tells && has_blue_sea(painting) {
            likeness::open_bays(painting, &segments, given, &mut is_land);
            fringe::trim(painting, &mut is_land);
            given.showing(Shows::Land).for_each(|superpixel| is_land[superpixel] = true);
        }
        ornaments::remove(painting, &mut is_land, given.markers, !colour_tells);
        Self { level, open, proposed, segments, colour_tells, is_land }
    }

    /// Whether the coast is a line more than it is a change of colour, in a sea that is not blue.
    fn is_drawn(&self, painting: &Painting) -> bool {
        let mut coast = SuperpixelBorder::default();
        let sides = painting.superpixels.graph.sides();
        sides
            .filter(|&(own, other, _)| self.is_land[own] && !self.is_land[other])
            .for_each(|(.., border)| coast += *border);
        !self.colour_tells || !has_blue_sea(painting) && coast.is_mostly_ink()
    }

    pub fn land(&self, painting: &Painting) -> Superpixel {
        painting.sum(|superpixel| self.is_land[superpixel])
    }

    /// The land of both, as a share of the land of either.
    pub fn overlap(&self, other: &Self, painting: &Painting) -> f32 {
        let both = painting.sum(|at| self.is_land[at] && other.is_land[at]).area;
        let either = painting.sum(|at| self.is_land[at] || other.is_land[at]).area;
        if either > 0.0 { both / either } else { 1.0 }
    }
}

impl MergeLevels {
    /// A real coast stays where it is when the level changes, as a maximally stable region does.
    pub fn new(painting: &Painting, given: &Given) -> Self {
        let levels = std::iter::successors(Some(LOWEST_LEVEL), |level| Some(level * LEVEL_RATIO));
        let levels: Vec<f32> = levels.take(LEVELS).collect();
        let cuts: Vec<Cut> =
            levels.par_iter().map(|&level| Cut::new(painting, level, given)).collect();
        let land = |step: usize| cuts[step].land(painting).area / painting.whole.area;
        let drawn = (0..LEVELS).rfind(|&step| {
            cuts[step].is_drawn(painting) && land(step) > LIKELY_LAND[1] && land(step) < 1.0
        });
        let score = |step: usize| {
            let stability = cuts[step].overlap(&cuts[step.checked_sub(1).unwrap_or(1)], painting);
            let likelihood = ramp(LIKELY_SEA[0], LIKELY_SEA[1], 1.0 - land(step)).min(ramp(
                LIKELY_LAND[0],
                LIKELY_LAND[1],
                land(step),
            ));
            let loss = if !cuts[step].is_drawn(painting) {
                PAINTED_LOSS * (step as f32 - PAINTED_STEP).abs()
            } else {
                DRAWN_LOSS * drawn.map_or(0, |top| top.saturating_sub(step)) as f32
            };
            stability * lerp(0.1, 1.0, likelihood) * (1.0 - loss)
        };
        let scores: Vec<f32> = (0..LEVELS).map(score).collect();
        let mut best = (0..LEVELS).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0);
        if cuts[best].is_drawn(painting) {
            let is_same = |&step: &usize| cuts[step].overlap(&cuts[best], painting) > SAME_LAND;
            best = (0..best).rev().take(MOST_STEPS_DOWN).take_while(is_same).last().unwrap_or(best);
        }
        Self { cuts, scores, best }
    }

    pub fn best(&self) -> &Cut {
        &self.cuts[self.best]
    }
}
