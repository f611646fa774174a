//! Works out what a picture's values stand for, and tells the user which rule was used.

use super::raster::{Bin, Pixel, Raster};
use super::{Heightmap, OVERRIDING_FLAGS};
use crate::base::math::ramp;
use crate::sphere::{Field, Grid};
use crate::{HeightmapSea, Recipe};

/// The height of the brightest land in a picture with a black sea.
const SUMMIT_M: f32 = 6000.0;
/// From the deeps to the high ranges, in a picture with a seabed but no scale.
const RELIEF_M: f32 = 12_000.0;
/// No planet's relief comes near this; it keeps absurd files from overflowing later stages.
const LIMIT_M: f32 = 100_000.0;
/// Less black or transparency than this is taken for a blemish, not a sea.
const LEAST_SEA_SHARE: f32 = 0.02;

pub(super) fn interpret(raster: &Raster, recipe: &Recipe, notes: &mut Vec<String>) -> Heightmap {
    let picture = Reading::new(raster, recipe.grid());
    if let Some(range) = recipe.height_range {
        return picture.scaled(range);
    }
    let (heightmap, rule) = picture.by_rule(recipe.heightmap_sea, recipe.land);
    notes.push(format!("Heightmap: {rule}. To override this, {OVERRIDING_FLAGS}."));
    heightmap
}

struct Reading<'a> {
    raster: &'a Raster,
    grid: Grid,
    /// The opaque part of the survey, darkest first.
    sorted: Vec<Pixel>,
}

impl<'a> Reading<'a> {
    fn new(raster: &'a Raster, grid: Grid) -> Self {
        let mut sorted = raster.survey.clone();
        sorted.retain(|pixel| pixel.grey.is_finite());
        sorted.sort_by(|a, b| a.grey.total_cmp(&b.grey));
        Self { raster, grid, sorted }
    }

    fn by_rule(&self, sea: HeightmapSea, land: f64) -> (Heightmap, String) {
        let rule = match (sea, self.raster.height_range) {
            (HeightmapSea::Auto, Some(range @ [low, high])) => {
                let rule = format!(
                    "the file gives black as {low:.0} m and white as {high:.0} m, so its heights are kept"
                );
                return (self.scaled(range), rule);
            }
            (HeightmapSea::Auto, None) if self.is_in_metres() => {
                return (
                    self.metres(0.0, 1.0),
                    "its values are taken as metres, and kept".to_owned(),
                );
            }
            (HeightmapSea::Auto, None) if self.is_cut_out() && self.is_one_colour() => {
                let land = self.raster.resample(&self.grid, Bin::opaque_share);
                return (Heightmap::Mask { land }, mask_rule("transparent part"));
            }
            (HeightmapSea::Auto, None) => self.guess_sea(),
            (chosen, _) => chosen,
        };
        match rule {
            HeightmapSea::Dark => (self.mask(false), mask_rule("darker colour")),
            HeightmapSea::Light => (self.mask(true), mask_rule("lighter colour")),
            HeightmapSea::Black => {
                let sea = if self.is_cut_out() { "transparent" } else { "black" };
                (
                    self.land(),
                    format!("{sea} is sea and gets a seabed; greys are land, up to {SUMMIT_M} m"),
                )
            }
            HeightmapSea::Lowest | HeightmapSea::Auto => {
                let sea = 100.0 * (1.0 - land);
                (
                    self.relief(),
                    format!(
                        "it shows no flat sea, so the lowest {sea:.0}% is flooded, to meet the land share"
                    ),
                )
            }
        }
    }

    fn guess_sea(&self) -> HeightmapSea {
        if self.is_cut_out() {
            HeightmapSea::Black
        } else if let Some([dark, light]) = self.two_colours() {
            let tint = 0.05 * self.black_and_white()[1];
            let is_light_bluer = blueness(light) > blueness(dark) + tint && blueness(light) > 0.0;
            if is_light_bluer { HeightmapSea::Light } else { HeightmapSea::Dark }
        } else if self.share(self.between(0.0, 0.0).len()) >= LEAST_SEA_SHARE {
            HeightmapSea::Black
        } else {
            HeightmapSea::Lowest
        }
    }

    fn share(&self, pixels: usize) -> f32 {
        pixels as f32 / self.raster.survey.len() as f32
    }

    fn quantile(&self, share: f32) -> f32 {
        let index = (share * self.sorted.len().saturating_sub(1) as f32) as usize;
        self.sorted.get(index).map_or(0.0, |pixel| pixel.grey)
    }

    fn between(&self, low: f32, high: f32) -> &[Pixel] {
        let from = &self.sorted[self.sorted.partition_point(|pixel| pixel.grey < low)..];
        &from[..from.partition_point(|pixel| pixel.grey <= high)]
    }

    fn is_cut_out(&self) -> bool {
        1.0 - self.share(self.sorted.len()) >= LEAST_SEA_SHARE
    }

    fn is_one_colour(&self) -> bool {
        self.quantile(0.02) == self.quantile(0.98)
    }

    fn is_in_metres(&self) -> bool {
        let [least, greatest] = self.raster.extremes;
        let is_placed = self.raster.is_georeferenced || least < 0.0;
        self.raster.white.is_none() && is_placed && greatest - least > 100.0
    }

    /// Floats and wide integers fix no white, so take the first usual one that fits.
    fn black_and_white(&self) -> [f32; 2] {
        let [least, greatest] = self.raster.extremes;
        let usual = [1.0, 255.0, 65_535.0, u32::MAX as f32].into_iter().find(|&w| greatest <= w);
        match self.raster.white.or(usual) {
            Some(white) if least >= 0.0 => [0.0, white],
            _ => [least, greatest.max(least + 1e-3)],
        }
    }

    /// The least gap between two greys, which finds an 8-bit picture inside a deeper file too.
    fn step(&self) -> f32 {
        let gaps = self.sorted.windows(2).map(|pair| pair[1].grey - pair[0].grey);
        let least = gaps.filter(|&gap| gap > 0.0).fold(f32::INFINITY, f32::min);
        let [black, white] = self.black_and_white();
        // Wider gaps in a picture of few greys are cliffs that the user drew.
        if least > 1.5 * (white - black) / 15.0 { 0.0 } else { least }
    }

    /// The pixels of a land mask's dark and light colours. Soft edges and JPEG's ripples are
    /// allowed; a plain just above a black sea is not.
    fn two_colours(&self) -> Option<[&[Pixel]; 2]> {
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

    fn mask_middle(&self) -> f32 {
        let [least, greatest] = self.raster.extremes;
        let (dark, light) = (self.quantile(0.02), self.quantile(0.98));
        if light - dark > 0.3 * (greatest - least) {
            (dark + light) / 2.0
        } else if greatest > least {
            (least + greatest) / 2.0
        } else {
            0.0
        }
    }

    fn mask(&self, is_light_sea: bool) -> Heightmap {
        let middle = self.mask_middle();
        // Short of either colour, so that ripples within one do not count as part of the other.
        let sides = [self.between(f32::MIN, middle), self.between(middle.next_up(), f32::MAX)];
        let gaps = sides
            .iter()
            .filter_map(|side| side.get(side.len() / 2))
            .map(|pixel| (pixel.grey - middle).abs());
        let reach = (0.8 * gaps.reduce(f32::min).unwrap_or(0.0)).max(1e-6);
        let land = self.raster.resample(&self.grid, |bin| {
            let light = |grey| {
                if grey == 0.0 && middle == 0.0 { 0.0 } else { ramp(-reach, reach, grey - middle) }
            };
            let land = bin.grey().map(light).map(|l| if is_light_sea { 1.0 - l } else { l });
            land.unwrap_or(0.0) * bin.opaque_share()
        });
        Heightmap::Mask { land }
    }

    fn scaled(&self, [low_m, high_m]: [f64; 2]) -> Heightmap {
        let [black, white] = self.black_and_white().map(f64::from);
        let metres_a_grey = (high_m - low_m) / (white - black);
        self.metres(low_m - black * metres_a_grey, metres_a_grey)
    }

    fn heights(&self, zero_m: f64, metres_a_grey: f64, clear_m: f32) -> (Field<f32>, f32) {
        let metres = |grey: f32| {
            ((zero_m + f64::from(grey) * metres_a_grey) as f32).clamp(-LIMIT_M, LIMIT_M)
        };
        let elevation_m =
            self.raster.resample(&self.grid, |bin| bin.grey().map_or(clear_m, metres));
        (elevation_m, (self.step() * metres_a_grey.abs() as f32).min(LIMIT_M))
    }

    /// Known heights. A sea that is missing, or lies flat at 0 m, gets a seabed.
    fn metres(&self, zero_m: f64, metres_a_grey: f64) -> Heightmap {
        let (elevation_m, step_m) = self.heights(zero_m, metres_a_grey, 0.0);
        let is_dry = |grey: f32| zero_m + f64::from(grey) * metres_a_grey > 0.0;
        let is_zero = |grey: f32| zero_m + f64::from(grey) * metres_a_grey == 0.0;
        let has_seabed = self.sorted.iter().any(|p| !is_dry(p.grey) && !is_zero(p.grey));
        if has_seabed && !self.is_cut_out() {
            return Heightmap::Metres { elevation_m, step_m };
        }
        let land = self.raster.resample(&self.grid, |bin| match bin.grey() {
            Some(grey) if is_zero(0.0) && grey >= 0.0 => bin.lit_share(),
            Some(grey) if is_dry(grey) => bin.opaque_share(),
            _ => 0.0,
        });
        Heightmap::Land { land, elevation_m, step_m }
    }

    fn land(&self) -> Heightmap {
        let [black, white] = self.black_and_white();
        // A dim picture is brightened, but only so far: faint plains are not made into mountains.
        let usual_white =
            if self.raster.extremes[1] > white / 64.0 { white } else { white / 257.0 };
        let brightest = self.raster.extremes[1].max(usual_white / 2.0);
        let metres_a_grey = f64::from(SUMMIT_M / (brightest - black).max(1e-6));
        let (elevation_m, step_m) =
            self.heights(-f64::from(black) * metres_a_grey, metres_a_grey, 0.0);
        let share = if self.is_cut_out() { Bin::opaque_share } else { Bin::lit_share };
        Heightmap::Land { land: self.raster.resample(&self.grid, share), elevation_m, step_m }
    }

    fn relief(&self) -> Heightmap {
        let (low, high) = (self.quantile(0.001), self.quantile(0.999));
        let metres_a_grey =
            if high > low { f64::from(RELIEF_M) / f64::from(high - low) } else { 0.0 };
        let (elevation_m, step_m) =
            self.heights(-f64::from(low) * metres_a_grey, metres_a_grey, 0.0);
        Heightmap::Relief { elevation_m, step_m }
    }
}

fn mask_rule(sea: &str) -> String {
    format!(
        "it is a land mask whose {sea} is sea; mountains, plains and a seabed come from the seed"
    )
}

/// The longest run of one grey.
fn commonest(sorted: &[Pixel]) -> &[Pixel] {
    sorted.chunk_by(|a, b| a.grey == b.grey).max_by_key(|run| run.len()).unwrap_or_default()
}

fn blueness(pixels: &[Pixel]) -> f32 {
    pixels.get(pixels.len() / 2).map_or(0.0, |pixel| pixel.blueness)
}
