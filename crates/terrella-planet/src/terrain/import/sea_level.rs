//! The sea level of a heightmap in greys, and whether it stands out.

use super::meaning::LIGHT_SEA;
use super::survey::{LEAST_SEA_SHARE, PixelStatistics};
use super::{Alternative, Doubt, SeaOrLandSeed, Shows, UserMap};

/// A black that covers this share of a picture may be the sea, even where there is a shelf too.
const BROAD_BLACK: f32 = 0.35;
/// Above so much black, a shelf is believed if its seabed is this share as large as its land.
const LEAST_SEABED: f32 = 0.5;
/// Levels, of 255, are counted in bands of this many.
const BAND: usize = 8;
/// Coastal plains make the lowest land the commonest. A band is a hump if it has this many times the
/// lowest one's pixels, and the slope up to it covers this share of the picture.
const HUMP_RATIO: f32 = 3.0;
const LEAST_SLOPE_SHARE: f32 = 0.03;
/// The sea levels that map generators use most: a fifth of white, and a half.
const USUAL_LEVELS: [f64; 2] = [51.0, 127.0];

pub(super) enum SeaLevel {
    /// The lightest grey of the sea.
    Grey(f32),
    /// Exactly black, or transparent.
    Black,
    Unknown,
}

impl SeaLevel {
    /// With `has_land_share`, the user has said how much to flood, so no level needs to stand out.
    pub fn find(survey: &PixelStatistics, has_margin: bool, has_land_share: bool) -> (Self, Doubt) {
        let share = |low: f32, high: f32| survey.share(survey.between(low, high).len());
        let black = share(0.0, 0.0);
        let has_seabed =
            |&sea: &f32| share(0f32.next_up(), sea) > LEAST_SEABED * share(sea, f32::MAX);
        let mut doubt = Doubt::default();
        let level = if let Some(shelf) =
            survey.shelf().filter(|sea| black < BROAD_BLACK || has_seabed(sea))
        {
            if black >= BROAD_BLACK {
                doubt.raise("black may be all of the sea, or only its deeps");
                doubt.offer(Alternative::SeaGrey(0.0));
            }
            Self::Grey(shelf)
        } else if black >= LEAST_SEA_SHARE {
            if let Some(foot) = foot_of_hump(survey) {
                doubt.raise("black may be only the deeps, and no sea level stands out");
                doubt.offer(Alternative::SeaGrey(USUAL_LEVELS[0]));
                doubt.offer(Alternative::SeaGrey(foot));
            }
            Self::Black
        } else if let Some(flat) = survey.flat_sea() {
            Self::Grey(flat)
        } else if has_margin {
            Self::Black
        } else {
            if !has_land_share {
                doubt.raise("no sea level stands out");
                let is_shown = |&level: &f64| {
                    (0.1..0.95).contains(&share(f32::MIN, survey.grey_of_level(level as f32)))
                };
                USUAL_LEVELS
                    .into_iter()
                    .filter(is_shown)
                    .for_each(|level| doubt.offer(Alternative::SeaGrey(level)));
            }
            Self::Unknown
        };
        (level, doubt)
    }
}

/// The level at which the greys above black stop being rare, as a continental slope's are.
fn foot_of_hump(survey: &PixelStatistics) -> Option<f64> {
    let edge = |band: usize| survey.grey_of_level((band * BAND) as f32);
    let band =
        |band: usize| survey.share(survey.between(edge(band).next_up(), edge(band + 1)).len());
    let bands: Vec<f32> = (0..160 / BAND).map(band).collect();
    let peak = bands.iter().copied().fold(0.0, f32::max);
    let foot = bands.iter().position(|&share| share > 0.5 * peak)?;
    let slope: f32 = bands[..foot].iter().sum();
    (peak > HUMP_RATIO * bands[0] && slope > LEAST_SLOPE_SHARE).then_some((foot * BAND) as f64)
}

impl SeedGreys {
    /// The level that puts the most seeds on their side, and is nearest to the one that was found.
    /// With none found, the sea stands as high as its lightest seed.
    pub fn sea_level(&self, survey: &PixelStatistics, found: Option<f32>) -> f32 {
        let lightest_sea = self
            .seas
            .iter()
            .copied()
            .chain(survey.flat_sea())
            .fold(survey.map.extremes[0], f32::max);
        let first = found.unwrap_or(lightest_sea);
        let under_lands = self.lands.iter().map(|grey| grey.next_down());
        let levels = self
            .seas
            .iter()
            .copied()
            .chain(under_lands)
            .filter(|&level| level >= survey.map.extremes[0]);
        let cost = |&level: &f32| (self.misread_by(level), (level - first).abs().to_bits());
        levels.chain([first]).min_by_key(cost).unwrap_or(first)
    }
}

/// The greys that a picture has at the seeds of land and of sea.
pub(super) struct SeedGreys {
    pub lands: Vec<f32>,
    pub seas: Vec<f32>,
}

impl SeedGreys {
    pub(super) fn new(map: &UserMap, seeds: &[SeaOrLandSeed]) -> Self {
        let at = |shows: Shows| {
            let own = seeds.iter().filter(|seed| seed.shows == shows);
            own.filter_map(|seed| map.bin_at(seed.position).grey()).collect()
        };
        Self { lands: at(Shows::Land), seas: at(Shows::Sea) }
    }

    pub(super) fn has_light_sea(&self, survey: &PixelStatistics) -> bool {
        let Some(darkest_sea) = self.seas.iter().copied().reduce(f32::min) else { return false };
        let lightest_land = self.lands.iter().copied().reduce(f32::max);
        let margin = LIGHT_SEA * survey.span();
        darkest_sea >= survey.map.extremes[1] - margin && darkest_sea > survey.quantile(0.02)
            || lightest_land.is_some_and(|land| darkest_sea > land + margin)
    }

    /// How many are on the wrong side of a sea level.
    pub fn misread_by(&self, sea: f32) -> usize {
        let drowned = self.lands.iter().filter(|&&grey| grey <= sea);
        drowned.count() + self.seas.iter().filter(|&&grey| grey > sea).count()
    }
}
