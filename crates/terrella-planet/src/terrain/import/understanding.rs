//! All that is made of a picture and its recipe, and what the user is told of it.

use super::meaning::{PictureReading, interpret};
use super::{
    Doubt, Heightmap, OVERRIDING_FLAGS, PLACING_FLAGS, PicturePlacement, SeaOrLandSeed, Shows,
    UserMap,
};
use crate::algorithms::{FlatRaster, position_in};
use crate::base::math::{lerp, ramp};
use crate::{Bounds, Error, HeightmapBeyond, LatLon, Recipe, Result};

/// The shape of the land is judged on a plane of this size.
const JUDGED_SIZE: [usize; 2] = [256, 128];
/// A map is no whole world if this share of its rows have land at one end and sea at the other.
const MOST_UNMATCHED_ROWS: f32 = 0.12;
/// A map is of one country if one piece has this share of its land.
const ONE_COUNTRY: f32 = 0.85;
/// Red, green and blue of what was understood.
const SEA: [f32; 3] = [36.0, 80.0, 124.0];
const LOWLAND: [f32; 3] = [127.0, 168.0, 100.0];
const HIGHLAND: [f32; 3] = [240.0, 226.0, 196.0];
const HIGHLAND_M: f32 = 4000.0;

pub struct Understanding {
    pub heightmap: Heightmap<FlatRaster>,
    pub placement: PicturePlacement,
    /// How the picture was read, in words; empty if the user has said so.
    pub rule: String,
    pub doubt: Doubt,
    /// Whether it was read as a painted or drawn map, and not by its greys.
    pub is_painted: bool,
    /// Whether it was laid over the whole world, but looks like a part of one.
    pub looks_regional: bool,
    /// What else the user should know.
    pub remarks: Vec<String>,
}

impl Understanding {
    pub fn new(map: &UserMap, recipe: &Recipe) -> Result<Self> {
        if recipe.height_range.is_some() && recipe.sea_grey.is_some() {
            return Err(Error::Invalid(
                "height_range and sea_grey each say where the sea is; give one".into(),
            ));
        }
        let mut remarks = Vec::new();
        let placement = PicturePlacement::of(map, recipe, &mut remarks)?;
        let seeds = &seeds_of(recipe, placement)?;
        let PictureReading { mut heightmap, rule, doubt, is_lettered } =
            interpret(map, placement, recipe, seeds);
        if let (PicturePlacement::Projected { .. }, Some(oval)) = (placement, map.oval()) {
            heightmap.run_on_beyond(&oval);
        }
        heightmap.correct(seeds);
        let fills_beyond =
            !placement.is_whole() && recipe.heightmap_beyond == HeightmapBeyond::Continents;
        let uses_land_share = fills_beyond || matches!(heightmap, Heightmap::Relief { .. });
        if recipe.land != Recipe::default().land && !uses_land_share && !rule.is_empty() {
            remarks.push("The land share is not used, since the picture gives the coasts. A change of sea level moves them.".into());
        }
        let is_unplaced = placement == PicturePlacement::Degrees(Bounds::WORLD)
            && recipe.heightmap_bounds.is_none()
            && map.stated.bounds.is_none()
            && map.oval().is_none();
        let looks_regional = is_unplaced
            && is_lettered.is_some_and(|is_lettered| is_regional(&heightmap, is_lettered));
        Ok(Self {
            heightmap,
            placement,
            rule,
            doubt,
            is_painted: is_lettered.is_some(),
            looks_regional,
            remarks,
        })
    }

    /// Why it is unsure, if it is.
    pub fn doubts(&self) -> Option<String> {
        (!self.doubt.reasons.is_empty()).then(|| self.doubt.reasons.join(", and "))
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let rule = &self.rule;
        let mut notes = self.remarks.clone();
        if self.looks_regional {
            notes.push(format!(
                "The heightmap looks like a part of a world. To place it as one, {PLACING_FLAGS}."
            ));
        }
        if let Some(doubts) = self.doubts() {
            notes.push(format!(
                "Warning: unsure of the heightmap, since {doubts}. As a guess, {rule}. To correct it, {OVERRIDING_FLAGS}."
            ));
        } else if !rule.is_empty() {
            notes.push(format!("Heightmap: {rule}. To override this, {OVERRIDING_FLAGS}."));
        }
        notes
    }

    /// The land and its heights, laid out as the picture is, and as transparent as the paper around it.
    pub fn preview(&self, map: &UserMap, size: [usize; 2]) -> FlatRaster<[u8; 4]> {
        let land = self.heightmap.land().resized(size);
        let heights_m =
            self.heightmap.elevation_m().map_or(land.map(|_| 0.0), |of| of.resized(size));
        let oval =
            map.oval().filter(|_| matches!(self.placement, PicturePlacement::Projected { .. }));
        FlatRaster::from_fn(size, |x, y| {
            if oval.as_ref().is_some_and(|oval| !oval.holds(position_in(size, x, y))) {
                return [0; 4];
            }
            let share = land.values[y * size[0] + x];
            let height = ramp(0.0, HIGHLAND_M, heights_m.values[y * size[0] + x]);
            let channel =
                |at: usize| lerp(SEA[at], lerp(LOWLAND[at], HIGHLAND[at], height), share) as u8;
            [channel(0), channel(1), channel(2), 255]
        })
    }
}

/// The places that a recipe names, where they lie in the picture.
pub fn seeds_of(recipe: &Recipe, placement: PicturePlacement) -> Result<Vec<SeaOrLandSeed>> {
    let lists = [
        ("ignore_at", &recipe.ignore_at, Shows::Ornament),
        ("land_at", &recipe.land_at, Shows::Land),
        ("sea_at", &recipe.sea_at, Shows::Sea),
    ];
    let is_sea = |place: &&LatLon| recipe.sea_at.iter().flatten().any(|sea| sea == *place);
    if let Some(place) = recipe.land_at.iter().flatten().find(is_sea) {
        return Err(Error::Invalid(format!("{place:.2} is in both land_at and sea_at")));
    }
    let mut seeds = Vec::new();
    for (key, places, shows) in lists {
        for place in places.iter().flatten() {
            let position = placement.position(place.direction());
            if (position - 0.5).abs().max_element() > 0.501 {
                return Err(Error::Invalid(format!("{key}: {place:.2} is outside the picture")));
            }
            seeds.push(SeaOrLandSeed { position, shows });
        }
    }
    Ok(seeds)
}

/// Whether the picture's sides cut its land, or it is one lettered country.
fn is_regional(heightmap: &Heightmap<FlatRaster>, is_lettered: bool) -> bool {
    let land = heightmap.land().resized(JUDGED_SIZE).map(|share| share > 0.5);
    let [width, height] = JUDGED_SIZE;
    let unmatched = land.values.chunks(width).filter(|row| row[0] != row[width - 1]).count();
    let dry: Vec<usize> = (0..width * height).filter(|&at| land.values[at]).collect();
    let is_in_country =
        |&start: &usize| land.component(start).len() as f32 > ONE_COUNTRY * dry.len() as f32;
    unmatched as f32 > MOST_UNMATCHED_ROWS * height as f32
        || is_lettered && dry.iter().step_by(dry.len() / 8 + 1).any(is_in_country)
}
