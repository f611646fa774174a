//! Maps that are painted or drawn: their coasts, without their lettering, rivers and ornaments.
//!
//! The picture is cut once into superpixels, which merge in the order of their borders' strength.
//! Land and sea then grow through those merges from seeds: the user's, and one that is proposed.

mod colour;
mod crop;
mod doubt;
mod flood;
mod fringe;
mod geodesic;
mod graph;
mod levels;
mod likeness;
mod ornaments;
mod painting;
mod proposal;
mod sheet;
mod superpixels;
mod tints;

use glam::Vec3;

use super::page::Outline;
use super::{Alternative, Doubt, Heightmap, PictureReading, SeaOrLandSeed, Shows};
use crate::algorithms::{FlatRaster, Mask};
use graph::Superpixel;
pub(super) use painting::Painting;
use painting::{Cut, MergeLevels};
use proposal::Given;
use sheet::InkAndPaint;
pub(super) use sheet::{NOMINAL_PIXELS, is_mostly_lines};
use superpixels::Superpixels;

/// Lines that enclose less than this share of a drawing are no coast.
const LEAST_LAND: f32 = 0.01;
/// Up to this share, they are towns and woods if the symbols stand outside them.
const MOST_SYMBOLS: f32 = 0.12;
/// Symbols cover this share of the paper at least, beyond this many nominal pixels from an outline.
const LEAST_SYMBOLS: f32 = 0.001;
const OUTLINE_REACH: f32 = 8.0;
/// The corners of superpixels are rounded over this many nominal pixels.
const SMOOTHING_REACH: f32 = 2.6;
/// Ink on this share of the land is lettering and symbols.
const LETTERED_SHARE: f32 = 0.015;

impl Painting {
    pub fn new(picture: &FlatRaster<Option<Vec3>>, margins: Option<Outline>) -> Self {
        let sheet = InkAndPaint::new(picture, margins);
        let superpixels = Superpixels::new(&sheet);
        let whole = Superpixel::sum(&superpixels.graph.regions);
        let mut painting = Self {
            unit: sheet.unit,
            crop: sheet.crop,
            tints: tints::reduced(&sheet.paint),
            is_map: sheet.is_map,
            ink: sheet.ink,
            merges: superpixels.graph.merges(),
            superpixels,
            whole,
            unaided: MergeLevels::default(),
        };
        painting.unaided = MergeLevels::new(&painting, &Given::new(&painting, &[]));
        painting
    }

    pub fn read(&self, seeds: &[SeaOrLandSeed]) -> PictureReading {
        let labels = &self.superpixels.labels;
        let marker = |seed: &SeaOrLandSeed| {
            (self.superpixel_at(labels.index_at(self.crop.to_sheet(seed.position))), seed.shows)
        };
        let markers: Vec<_> =
            seeds.iter().filter(|seed| seed.shows != Shows::Ornament).map(marker).collect();
        let given = Given::new(self, &markers);
        let has_sea = given.showing(Shows::Sea).next().is_some();
        let ladder = self.ladder_of_another_sea(&given);
        let ladder = ladder.as_ref().unwrap_or(&self.unaided);
        let cut = &Cut::new(self, ladder.best().level, &given);
        if !has_sea && (self.has_no_coast(self.unaided.best()) || !cut.is_land.contains(&false)) {
            return self.all_land(cut, markers.is_empty());
        }
        let land = self.land_pixels(cut);
        let sea = match (has_sea, cut.colour_tells) {
            (true, true) => "the colour at the given place is sea",
            (true, false) => "the sea spreads from the given place to the outlines",
            (false, true) if cut.segments.sea().blue().is_some() => "blue is sea",
            (false, true) => "the colour around the edges is sea",
            (false, false) => "what surrounds the outlines is sea",
        };
        let heights_m = tints::heights_m(&self.tints, &land);
        let land = self.crop.unframed(land.map(f32::from));
        let (heightmap, rule) = match heights_m {
            Some(heights_m) => (
                Heightmap::Sketch { land, elevation_m: self.crop.unframed(heights_m) },
                format!("it is a map in which {sea}, and whose tints are heights"),
            ),
            None => (
                Heightmap::Mask { land },
                format!(
                    "it is taken as a land mask in which {sea}; mountains, plains and a seabed come from the seed"
                ),
            ),
        };
        let dry = cut.land(self);
        PictureReading {
            heightmap,
            rule,
            doubt: doubt::measure(self, ladder, cut, &given),
            is_lettered: Some(dry.ink > LETTERED_SHARE * dry.area),
        }
    }

    /// A coast runs along the middle of its line. A line of one pixel has none, and is land.
    fn land_pixels(&self, cut: &Cut) -> Mask {
        let steps =
            self.superpixels.labels.map(|superpixel| f32::from(cut.is_land[superpixel as usize]));
        let land = steps.blurred((SMOOTHING_REACH * self.unit) as usize).map(|share| share > 0.5);
        FlatRaster::from_fn(land.size, |x, y| {
            let at = y * land.size[0] + x;
            let is_bare_land = |next: usize| land.values[next] && !self.ink.values[next];
            let is_shore = || self.ink.values[at] && land.beside(at).any(is_bare_land);
            self.is_map.values[at] && (land.values[at] || is_shore())
        })
    }

    /// For seeds that put the sea elsewhere than it was proposed.
    fn ladder_of_another_sea(&self, given: &Given) -> Option<MergeLevels> {
        let seas: Vec<_> = given.showing(Shows::Sea).map(|at| (at, Shows::Sea)).collect();
        let unaided = self.unaided.best();
        let is_elsewhere = seas.iter().all(|&(at, _)| unaided.is_land[at])
            && proposal::propose(self, &unaided.open, given).is_none();
        (!seas.is_empty() && is_elsewhere)
            .then(|| MergeLevels::new(self, &Given::without_proposal(self, &seas)))
    }

    /// Whether what was taken for sea is the ground on which everything is drawn.
    fn has_no_coast(&self, cut: &Cut) -> bool {
        let land = cut.land(self).area / self.whole.area;
        if land == 1.0 || cut.colour_tells {
            return land == 1.0;
        }
        land < LEAST_LAND || land < MOST_SYMBOLS && self.has_symbols_at_sea(cut)
    }

    /// Whether symbols stand outside the outlines about as thickly as within them.
    fn has_symbols_at_sea(&self, cut: &Cut) -> bool {
        let land = self.superpixels.labels.map(|superpixel| cut.is_land[superpixel as usize]);
        let reach = 2 + (OUTLINE_REACH * self.unit) as usize;
        let [at_sea, inland] = [land.grown(reach), land.inverse().grown(reach)].map(|left_out| {
            let inked = self.ink.zip(&left_out, |is_ink, is_left_out| is_ink && !is_left_out);
            inked.share() / (1.0 - left_out.share())
        });
        at_sea > LEAST_SYMBOLS && at_sea > 0.5 * inland
    }

    fn all_land(&self, cut: &Cut, is_guess: bool) -> PictureReading {
        let mut doubt = Doubt::default();
        if is_guess {
            doubt.raise("it shows no coast");
            let sea =
                cut.proposed.map(|at| self.seed(&self.superpixels.graph.regions[at], Shows::Sea));
            sea.inspect(|&sea| doubt.offer(Alternative::Seeds(vec![sea])));
        }
        let land = self.crop.unframed(self.is_map.map(f32::from));
        PictureReading {
            heightmap: Heightmap::Mask { land },
            rule: "it is all land; mountains and plains come from the seed".into(),
            doubt,
            is_lettered: Some(true),
        }
    }

    fn superpixel_at(&self, pixel: usize) -> usize {
        self.superpixels.labels.values[pixel] as usize
    }

    /// The superpixels that a test picks, as one region.
    fn sum(&self, is_picked: impl Fn(usize) -> bool) -> Superpixel {
        let regions = self.superpixels.graph.regions.iter().enumerate();
        Superpixel::sum(regions.filter(|&(at, _)| is_picked(at)).map(|(_, region)| region))
    }

    /// At the heart of a region.
    fn seed(&self, region: &Superpixel, shows: Shows) -> SeaOrLandSeed {
        let position = self.crop.to_picture(self.superpixels.labels.position_of(region.heart));
        SeaOrLandSeed { position, shows }
    }
}
