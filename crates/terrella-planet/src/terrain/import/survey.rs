//! What kind of picture a sample of its pixels shows it to be.

use super::UserMap;
use super::painted::{NOMINAL_PIXELS, is_mostly_lines};
use super::raster::{Pixel, PixelBin};

/// Less black or transparency than this is taken for a blemish, not a sea.
pub(super) const LEAST_SEA_SHARE: f32 = 0.02;
/// A picture is in colour if this share of it has a tint of this share of white.
const COLOURED_SHARE: f32 = 0.04;
const LEAST_TINT: f32 = 0.05;
/// A flat sea takes this share of a picture at least, and JPEG moves its grey by this share of white.
const FLAT_SEA_SHARE: f32 = 0.25;
const NOISE: f32 = 2.5 / 255.0;
/// Flat tones are this share of white apart at least.
const TONE_GAP: f32 = 0.04;
const MOST_TONES: usize = 8;

pub(super) struct PixelStatistics<'a> {
    pub map: &'a UserMap,
    /// The opaque part, darkest first.
    pub sorted: Vec<Pixel>,
}

impl<'a> PixelStatistics<'a> {
    pub fn new(map: &'a UserMap) -> Self {
        let mut sorted = map.survey.clone();
        sorted.retain(|pixel| pixel.grey.is_finite());
        sorted.sort_by(|a, b| a.grey.total_cmp(&b.grey));
        Self { map, sorted }
    }

    pub fn share(&self, pixels: usize) -> f32 {
        pixels as f32 / self.map.survey.len() as f32
    }

    pub fn quantile(&self, share: f32) -> f32 {
        let index = (share * self.sorted.len().saturating_sub(1) as f32) as usize;
        self.sorted.get(index).map_or(0.0, |pixel| pixel.grey)
    }

    pub fn between(&self, low: f32, high: f32) -> &[Pixel] {
        let from = &self.sorted[self.sorted.partition_point(|pixel| pixel.grey < low)..];
        &from[..from.partition_point(|pixel| pixel.grey <= high)]
    }

    pub fn is_cut_out(&self) -> bool {
        1.0 - self.share(self.sorted.len()) >= LEAST_SEA_SHARE
    }

    pub fn is_one_colour(&self) -> bool {
        self.quantile(0.02) == self.quantile(0.98)
    }

    /// The least gap between two greys, which finds an 8-bit picture inside a deeper file too.
    pub fn step(&self) -> f32 {
        let gaps = self.sorted.windows(2).map(|pair| pair[1].grey - pair[0].grey);
        let least = gaps.filter(|&gap| gap > 0.0).fold(f32::INFINITY, f32::min);
        let [black, white] = self.map.black_and_white();
        // Wider gaps in a picture of few greys are cliffs that the user drew.
        if least > 1.5 * (white - black) / 15.0 { 0.0 } else { least }
    }

    /// The pixels of a land mask's dark and light colours. Soft edges and JPEG's ripples are
    /// allowed; a plain just above a black sea is not.
    pub fn two_colours(&self) -> Option<[&[Pixel]; 2]> {
        let middle = self.mask_middle();
        let [dark, light] =
            [self.between(f32::MIN, middle), self.between(middle.next_up(), f32::MAX)]
                .map(commonest);
        let (Some(low), Some(high)) = (dark.first(), light.first()) else {
            return Some([dark, dark]);
        };
        let near = 0.08 * (high.grey - low.grey);
        let [darks, lights] = [low, high].map(|c| self.between(c.grey - near, c.grey + near));
        let others = self.sorted.len() - darks.len() - lights.len();
        let faint = self.between(low.grey.next_up(), low.grey + near);
        let plain = commonest(faint).len();
        let has_plain = self.share(plain) > 0.002 && 10 * plain > 6 * faint.len();
        let is_flat = 2 * dark.len() > darks.len() && 3 * light.len() > lights.len();
        (is_flat && !has_plain && 2 * others < darks.len().min(lights.len()))
            .then_some([dark, light])
    }

    pub fn mask_middle(&self) -> f32 {
        let [least, greatest] = self.map.extremes;
        let dark = self.quantile(0.02);
        let light = self.quantile(0.98);
        if light - dark > 0.3 * (greatest - least) {
            (dark + light) / 2.0
        } else if greatest > least {
            (least + greatest) / 2.0
        } else {
            0.0
        }
    }

    /// From black to white.
    pub fn span(&self) -> f32 {
        let [black, white] = self.map.black_and_white();
        white - black
    }

    /// From a level of 0 to 255.
    pub fn grey_of_level(&self, level: f32) -> f32 {
        self.map.black_and_white()[0] + level / 255.0 * self.span()
    }

    pub fn level_of_grey(&self, grey: f32) -> f32 {
        255.0 * (grey - self.map.black_and_white()[0]) / self.span()
    }

    /// Whether a picture in greys is thin lines on light paper.
    pub fn is_drawing(&self) -> bool {
        let paper = self.quantile(0.9);
        let light = self.between(0.88 * paper, f32::MAX).len() as f32 / self.sorted.len() as f32;
        if paper < 0.6 * self.span() || light < 0.55 || self.map.white.is_none() {
            return false;
        }
        let is_drawing = self.map.is_drawing.get().copied();
        let is_drawing = is_drawing.unwrap_or_else(|| {
            is_mostly_lines(&self.map.colours(NOMINAL_PIXELS), paper / self.span())
        });
        *self.map.is_drawing.get_or_init(|| is_drawing)
    }

    pub fn is_in_colour(&self) -> bool {
        let least = LEAST_TINT * self.span();
        let tinted = self.sorted.iter().filter(|pixel| pixel.tint.abs().max_element() > least);
        self.share(tinted.count()) > COLOURED_SHARE
    }

    /// Whether the transparent part only surrounds the map, and is not its sea: what is opaque is
    /// large, and in one piece along nearly every row.
    pub fn has_margin(&self) -> bool {
        let opaque = self.map.plane(|bin: PixelBin| bin.opaque_share() > 0.5);
        let is_broken =
            |row: &&[bool]| row.chunk_by(|a, b| a == b).filter(|run| run[0]).count() > 1;
        let broken = opaque.values.chunks(opaque.size[0]).filter(is_broken).count();
        self.is_cut_out() && self.share(self.sorted.len()) > 0.4 && 50 * broken < opaque.size[1]
    }

    /// The greatest grey of a flat sea that nothing lies under.
    pub fn flat_sea(&self) -> Option<f32> {
        let flat = commonest(&self.sorted);
        let noise = NOISE * self.span();
        let grey = flat.first()?.grey;
        let near = self.between(grey - noise, grey + noise).len();
        let [under, over] =
            [self.between(f32::MIN, grey - noise), self.between(grey + noise, f32::MAX)];
        // Noise goes both ways, and a coastal plain only up.
        let is_noisy = self.share(self.between(grey - noise, grey.next_down()).len()) > 0.002;
        (near as f32 > FLAT_SEA_SHARE * self.sorted.len() as f32
            && 25 * under.len() < near
            && !over.is_empty())
        .then_some(if is_noisy { grey + 2.0 * noise } else { grey })
    }

    /// The greatest grey of a seabed that ends at a step in the histogram, where the coastal
    /// plains begin.
    pub fn shelf(&self) -> Option<f32> {
        const BELOW: usize = 4;
        let [black, _] = self.map.black_and_white();
        let width = self.span() / 255.0;
        let edge = |level: usize| black + (level as f32 - 0.5) * width;
        let under: Vec<usize> =
            (0..=256).map(|level| self.between(f32::MIN, edge(level)).len()).collect();
        let abruptness = |&level: &usize| {
            let over = self.share(under[level + BELOW] - under[level]);
            over / (self.share(under[level] - under[level - BELOW]) + 0.002)
        };
        let is_likely = |&level: &usize| {
            (0.3..0.9).contains(&self.share(under[level])) && under[level + 1] > under[level]
        };
        let level = (2 * BELOW..200)
            .filter(is_likely)
            .max_by(|a, b| abruptness(a).total_cmp(&abruptness(b)))?;
        // The band above the step may begin with levels that are as rare as the seabed's.
        let seabed = under[level] - under[level - BELOW];
        let is_plain = |&next: &usize| BELOW * (under[next + 1] - under[next]) > 2 * seabed;
        let step = (level..level + BELOW).find(is_plain).unwrap_or(level);
        (abruptness(&level) > 4.0 && self.step() > 0.0 && self.step() < 2.5 * width)
            .then(|| edge(step))
    }

    /// The greys of a picture that is painted in three or more flat tones, darkest first.
    pub fn tones(&self) -> Option<Vec<f32>> {
        let mut runs: Vec<&[Pixel]> = self.sorted.chunk_by(|a, b| a.grey == b.grey).collect();
        runs.retain(|run| self.share(run.len()) > 0.003);
        let tones: Vec<f32> = runs.iter().map(|run| run[0].grey).collect();
        let are_apart =
            tones.array_windows().all(|[low, high]| high - low > TONE_GAP * self.span());
        let land = self.sorted.len() - runs.first()?.len();
        // A mask's soft edge is a tone too, but a thin one.
        let is_broad = 6 * runs.get(1)?.len() > land;
        let is_flat = 10 * runs[1..].iter().map(|run| run.len()).sum::<usize>() > 7 * land;
        ((3..=MOST_TONES).contains(&tones.len()) && are_apart && is_broad && is_flat)
            .then_some(tones)
    }
}

/// The longest run of one grey.
fn commonest(sorted: &[Pixel]) -> &[Pixel] {
    sorted.chunk_by(|a, b| a.grey == b.grey).max_by_key(|run| run.len()).unwrap_or_default()
}
