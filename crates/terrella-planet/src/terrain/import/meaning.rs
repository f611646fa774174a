//! Chooses what a picture's values stand for.

use super::greys::SUMMIT_M;
use super::raster::PixelBin;
use super::sea_level::{SeaLevel, SeedGreys};
use super::survey::{LEAST_SEA_SHARE, PixelStatistics};
use super::{Alternative, Doubt, Heightmap, PicturePlacement, SeaOrLandSeed, Shows, UserMap};
use crate::algorithms::FlatRaster;
use crate::{HeightmapSea, Recipe};

/// Georeferenced floats that span this many units are kilometres, and those that span more, metres.
const KILOMETRES: std::ops::Range<f32> = 2.5..100.0;
/// Unsigned values that go higher are levels that fill their range, and not metres.
const HIGHEST_UNSIGNED_M: f32 = 22_000.0;
/// Greys are paint, and not heights, if a sea is within this share of white from the lightest, or
/// lighter than the land by it.
pub(super) const LIGHT_SEA: f32 = 0.1;
/// A mask's land is doubted if it has this share of the picture's rim.
const MOST_LAND_ON_RIM: f32 = 0.7;

/// What a picture gives.
pub(super) struct PictureReading {
    pub heightmap: Heightmap<FlatRaster>,
    /// How it was read, in words; empty if the user has said so.
    pub rule: String,
    pub doubt: Doubt,
    /// `None` for a picture that is not a painted or drawn map.
    pub is_lettered: Option<bool>,
}

impl PictureReading {
    pub fn sure(heightmap: Heightmap<FlatRaster>, rule: impl Into<String>) -> Self {
        Self { heightmap, rule: rule.into(), doubt: Doubt::default(), is_lettered: None }
    }
}

/// A reading that needs no painting, and its sea level if that is a grey.
struct Guess {
    reading: PictureReading,
    sea_grey: Option<f32>,
}

pub(super) fn interpret(
    map: &UserMap,
    placement: PicturePlacement,
    recipe: &Recipe,
    seeds: &[SeaOrLandSeed],
) -> PictureReading {
    let survey = PixelStatistics::new(map);
    let has_sea_seed = seeds.iter().any(|seed| seed.shows == Shows::Sea);
    match (recipe.height_range, recipe.sea_grey, recipe.heightmap_sea) {
        (Some(range), ..) => PictureReading::sure(survey.scaled(range), ""),
        (_, Some(grey), _) => sea_up_to(&survey, survey.grey_of_level(grey as f32)),
        _ if has_sea_seed => steered(&survey, placement, recipe, seeds),
        (.., HeightmapSea::Auto) => steered(&survey, placement, recipe, seeds),
        (.., HeightmapSea::Dark) => {
            PictureReading::sure(survey.mask(false), mask_rule("darker colour"))
        }
        (.., HeightmapSea::Light) => {
            PictureReading::sure(survey.mask(true), mask_rule("lighter colour"))
        }
        (.., HeightmapSea::Black) => on_black(&survey),
        (.., HeightmapSea::Lowest) => flooded(&survey, placement, recipe),
    }
}

/// The automatic reading, as far as the seeds bear it out.
fn steered(
    survey: &PixelStatistics,
    placement: PicturePlacement,
    recipe: &Recipe,
    seeds: &[SeaOrLandSeed],
) -> PictureReading {
    let Some(Guess { mut reading, sea_grey }) = guessed(survey, placement, recipe) else {
        return survey.map.painting().read(seeds);
    };
    let greys = SeedGreys::new(survey.map, seeds);
    if greys.lands.is_empty() && greys.seas.is_empty() {
        return reading;
    }
    let land = reading.heightmap.land();
    let is_misread = |shows: Shows| {
        let is_land = |seed: &SeaOrLandSeed| land.values[land.index_at(seed.position)] > 0.5;
        seeds.iter().any(|seed| seed.shows == shows && is_land(seed) != (shows == Shows::Land))
    };
    let is_mask = matches!(reading.heightmap, Heightmap::Mask { .. });
    // Stated heights and cut-outs have nothing that a land seed could move; it holds where it stands.
    let heeds_land = sea_grey.is_some() || is_mask && !survey.is_cut_out();
    let is_contradicted = is_misread(Shows::Sea) || heeds_land && is_misread(Shows::Land);
    // A level that only meets the land share gives way to any sea seed.
    let is_arbitrary =
        matches!(reading.heightmap, Heightmap::Relief { .. }) && !greys.seas.is_empty();
    if !is_contradicted && !is_arbitrary {
        if is_mask {
            reading.doubt = Doubt::default();
        }
        reading
    } else if survey.is_in_colour() {
        survey.map.painting().read(seeds)
    } else if survey.two_colours().is_some() {
        mask_by_seeds(survey, &greys)
    } else if greys.has_light_sea(survey) {
        survey.map.painting().read(seeds)
    } else {
        sea_up_to(survey, greys.sea_level(survey, sea_grey.filter(|_| !is_arbitrary)))
    }
}

fn mask_by_seeds(survey: &PixelStatistics, greys: &SeedGreys) -> PictureReading {
    let is_light_sea =
        2 * greys.misread_by(survey.mask_middle()) > greys.lands.len() + greys.seas.len();
    let sea = if is_light_sea { "lighter colour" } else { "darker colour" };
    PictureReading::sure(survey.mask(is_light_sea), mask_rule(sea))
}

/// For a file that states its heights, or plainly holds them.
fn in_metres(survey: &PixelStatistics) -> Option<PictureReading> {
    let map = survey.map;
    let [least, greatest] = survey.map.extremes;
    if map.stated.is_sketch {
        let sketch = Heightmap::Sketch {
            land: map.plane(PixelBin::opaque_share),
            elevation_m: map.plane(|bin| bin.grey().unwrap_or(0.0)),
        };
        return Some(PictureReading::sure(sketch, "the save's own coasts and heights are kept"));
    } else if let Some(range @ [low, high]) = map.stated.height_range {
        let rule = format!(
            "the file gives black as {low:.0} m and white as {high:.0} m, so its heights are kept"
        );
        return Some(PictureReading::sure(survey.scaled(range), rule));
    }
    let is_placed = map.stated.is_georeferenced;
    let span = greatest - least;
    let ([zero_m, unit_m], rule) = match (map.stated.scale_m, map.white) {
        _ if survey.is_in_colour() => return None,
        (Some(scale_m), _) => {
            (scale_m, "the file gives the scale of its heights, so they are kept")
        }
        (_, None) if span >= KILOMETRES.end && (is_placed || least < 0.0) => {
            ([0.0, 1.0], "its values are taken as metres, and kept")
        }
        (_, None) if KILOMETRES.contains(&span) && is_placed && survey.step() < 1.0 => {
            ([0.0, 1000.0], "its values are taken as kilometres, and kept")
        }
        (_, Some(white))
            if is_placed
                && white > HIGHEST_UNSIGNED_M
                && (256.0..HIGHEST_UNSIGNED_M).contains(&greatest) =>
        {
            ([0.0, 1.0], "its values are taken as metres, and kept")
        }
        _ => return None,
    };
    Some(PictureReading::sure(survey.metres(zero_m, unit_m), rule))
}

/// `None` for a painted or drawn map.
fn guessed(
    survey: &PixelStatistics,
    placement: PicturePlacement,
    recipe: &Recipe,
) -> Option<Guess> {
    let has_margin = survey.has_margin();
    let is_cut_out = survey.is_cut_out() && !has_margin;
    let reading = if let Some(reading) = in_metres(survey) {
        reading
    } else if survey.is_cut_out() && (survey.is_one_colour() || is_cut_out && survey.is_in_colour())
    {
        let land = survey.map.plane(PixelBin::opaque_share);
        PictureReading::sure(Heightmap::Mask { land }, mask_rule("transparent part"))
    } else if is_cut_out {
        on_black(survey)
    } else if survey.is_in_colour() || survey.is_drawing() {
        return None;
    } else if let Some(tones) = survey.tones() {
        let rule = format!(
            "the darkest of its {} flat tones is sea, and lighter ones are higher land",
            tones.len()
        );
        PictureReading::sure(survey.terraces(&tones), rule)
    } else if survey.two_colours().is_some() {
        dark_sea_mask(survey)
    } else {
        let (level, doubt) =
            SeaLevel::find(survey, has_margin, recipe.land != Recipe::default().land);
        let (reading, sea_grey) = match level {
            SeaLevel::Grey(grey) => (sea_up_to(survey, grey), grey),
            SeaLevel::Black => (on_black(survey), 0.0),
            SeaLevel::Unknown => {
                (flooded(survey, placement, recipe), survey.quantile(1.0 - recipe.land as f32))
            }
        };
        return Some(Guess {
            reading: PictureReading { doubt, ..reading },
            sea_grey: Some(sea_grey),
        });
    };
    Some(Guess { reading, sea_grey: None })
}

fn dark_sea_mask(survey: &PixelStatistics) -> PictureReading {
    let mut reading = PictureReading::sure(survey.mask(false), mask_rule("darker colour"));
    let land = reading.heightmap.land();
    let rim: Vec<usize> =
        (0..land.values.len()).filter(|&at| land.beside(at).count() < 4).collect();
    let dry: Vec<usize> = rim.iter().copied().filter(|&at| land.values[at] > 0.5).collect();
    if dry.len() as f32 > MOST_LAND_ON_RIM * rim.len() as f32 && !survey.is_one_colour() {
        reading.doubt.raise("its lighter colour surrounds the darker");
        let sea =
            SeaOrLandSeed { position: land.position_of(dry[dry.len() / 2]), shows: Shows::Sea };
        reading.doubt.offer(Alternative::Seeds(vec![sea]));
    }
    reading
}

fn sea_up_to(survey: &PixelStatistics, grey: f32) -> PictureReading {
    let level = survey.level_of_grey(grey).floor();
    let rule =
        format!("grey {level:.0} and darker is sea; lighter greys are land, up to {SUMMIT_M} m");
    PictureReading::sure(survey.above(grey), rule)
}

fn flooded(
    survey: &PixelStatistics,
    placement: PicturePlacement,
    recipe: &Recipe,
) -> PictureReading {
    let sea = 100.0 * (1.0 - recipe.land);
    let rule =
        format!("it shows no flat sea, so the lowest {sea:.0}% is flooded, to meet the land share");
    PictureReading::sure(survey.relief(placement, recipe.land), rule)
}

fn on_black(survey: &PixelStatistics) -> PictureReading {
    let has_black = survey.share(survey.between(0.0, 0.0).len()) >= 5.0 * LEAST_SEA_SHARE;
    let is_black_sea = !survey.is_cut_out() || has_black && survey.has_margin();
    let sea = if is_black_sea { "black" } else { "transparent" };
    let rule = format!("{sea} is sea and gets a seabed; greys are land, up to {SUMMIT_M} m");
    PictureReading::sure(survey.land(is_black_sea), rule)
}

fn mask_rule(sea: &str) -> String {
    format!(
        "it is a land mask whose {sea} is sea; mountains, plains and a seabed come from the seed"
    )
}
