//! Chooses what a picture's values stand for, and tells the user which rule was used.

use glam::DVec2;

use super::greys::SUMMIT_M;
use super::raster::Bin;
use super::survey::{LEAST_SEA_SHARE, Survey};
use super::{Heightmap, OVERRIDING_FLAGS, Placement, Plane, UserMap, painted};
use crate::{Error, HeightmapSea, LatLon, Recipe, Result};

/// Georeferenced floats that span this many units are kilometres, and those that span more, metres.
const KILOMETRES: std::ops::Range<f32> = 2.5..100.0;
/// Unsigned values that go higher are levels that fill their range, and not metres.
const HIGHEST_UNSIGNED_M: f32 = 22_000.0;

/// What a picture gives, and the rule in words.
pub(super) type Reading = (Heightmap<Plane>, String);

pub(super) fn interpret(
    map: &UserMap,
    placement: Placement,
    recipe: &Recipe,
    notes: &mut Vec<String>,
) -> Result<Heightmap<Plane>> {
    let survey = Survey::new(map);
    let seas = recipe.sea_at.iter().flatten().map(|&place| position_in(placement, place));
    let seas = seas.collect::<Result<Vec<DVec2>>>()?;
    let given = [recipe.height_range.is_some(), recipe.sea_grey.is_some(), !seas.is_empty()];
    if given.into_iter().filter(|&is_given| is_given).count() > 1 {
        return Err(Error::Invalid(
            "height_range, sea_grey and sea_at each say where the sea is; give one".into(),
        ));
    }
    let (heightmap, rule) = match (recipe.height_range, recipe.sea_grey, recipe.heightmap_sea) {
        (Some(range), ..) => return Ok(survey.scaled(range)),
        (_, Some(grey), _) => {
            sea_up_to(&survey, map.black_and_white()[0] + grey as f32 / 255.0 * survey.span())
        }
        _ if !seas.is_empty() => by_places(&survey, &seas, placement),
        (.., HeightmapSea::Dark) => (survey.mask(false), mask_rule("darker colour")),
        (.., HeightmapSea::Light) => (survey.mask(true), mask_rule("lighter colour")),
        (.., HeightmapSea::Black) => on_black(&survey),
        (.., sea) => {
            let guess = (sea == HeightmapSea::Auto)
                .then(|| in_metres(&survey).or_else(|| guessed(&survey, placement)));
            guess.flatten().unwrap_or_else(|| {
                let sea = 100.0 * (1.0 - recipe.land);
                let rule = format!("it shows no flat sea, so the lowest {sea:.0}% is flooded, to meet the land share");
                (survey.relief(placement, recipe.land), rule)
            })
        }
    };
    notes.push(format!("Heightmap: {rule}. To override this, {OVERRIDING_FLAGS}."));
    let fills_beyond =
        !placement.is_whole() && recipe.heightmap_beyond == crate::HeightmapBeyond::Continents;
    if recipe.land != Recipe::default().land
        && !fills_beyond
        && !matches!(heightmap, Heightmap::Relief { .. })
    {
        notes.push("The land share is not used, since the picture gives the coasts. A change of sea level moves them.".into());
    }
    Ok(heightmap)
}

fn position_in(placement: Placement, place: LatLon) -> Result<DVec2> {
    let position = placement.position(place.direction());
    match (position - 0.5).abs().max_element() <= 0.501 {
        true => Ok(position),
        false => Err(Error::Invalid(format!("sea_at: {place:.2} is outside the picture"))),
    }
}

/// For a file that states its heights, or plainly holds them.
fn in_metres(survey: &Survey) -> Option<Reading> {
    let (map, [least, greatest]) = (survey.map, survey.map.extremes);
    if let Some(range @ [low, high]) = map.stated.height_range {
        let rule = format!(
            "the file gives black as {low:.0} m and white as {high:.0} m, so its heights are kept"
        );
        return Some((survey.scaled(range), rule));
    }
    let (is_placed, span) = (map.stated.is_georeferenced, greatest - least);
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
    Some((survey.metres(zero_m, unit_m), rule.to_owned()))
}

/// `None` for greys that show no sea.
fn guessed(survey: &Survey, placement: Placement) -> Option<Reading> {
    let has_margin = survey.has_margin();
    let is_cut_out = survey.is_cut_out() && !has_margin;
    let black = survey.share(survey.between(0.0, 0.0).len());
    if survey.is_cut_out() && (survey.is_one_colour() || is_cut_out && survey.is_in_colour()) {
        let land = survey.map.plane(Bin::opaque_share);
        Some((Heightmap::Mask { land }, mask_rule("transparent part")))
    } else if is_cut_out {
        Some(on_black(survey))
    } else if survey.is_in_colour() || painted::is_drawing(survey) {
        Some(painted::read(survey.map, &[], placement.is_whole()))
    } else if let Some(tones) = survey.tones() {
        let rule = format!(
            "the darkest of its {} flat tones is sea, and lighter ones are higher land",
            tones.len()
        );
        Some((survey.terraces(&tones), rule))
    } else if survey.two_colours().is_some() {
        Some((survey.mask(false), mask_rule("darker colour")))
    } else if let Some(grey) = survey.shelf().filter(|_| black < 0.35) {
        Some(sea_up_to(survey, grey))
    } else if black >= LEAST_SEA_SHARE {
        Some(on_black(survey))
    } else {
        survey
            .flat_sea()
            .map(|grey| sea_up_to(survey, grey))
            .or_else(|| has_margin.then(|| on_black(survey)))
    }
}

/// In a heightmap, the sea stands as high as the lightest of the places.
fn by_places(survey: &Survey, seas: &[DVec2], placement: Placement) -> Reading {
    let greys = survey.map.plane(Bin::grey);
    let lightest = seas
        .iter()
        .filter_map(|&at| greys.values[greys.index_at(at)])
        .fold(survey.map.extremes[0], f32::max);
    let is_light_sea = lightest >= survey.map.extremes[1] - 0.1 * survey.span()
        && lightest > survey.quantile(0.02);
    match survey.tones() {
        _ if survey.is_in_colour() || is_light_sea || painted::is_drawing(survey) => {
            painted::read(survey.map, seas, placement.is_whole())
        }
        Some(tones) if lightest < tones[1] => (
            survey.terraces(&tones),
            "its darkest tone is sea, and lighter ones are higher land".into(),
        ),
        None if survey.two_colours().is_some() => (survey.mask(false), mask_rule("darker colour")),
        _ => sea_up_to(survey, survey.flat_sea().map_or(lightest, |flat| flat.max(lightest))),
    }
}

fn sea_up_to(survey: &Survey, grey: f32) -> Reading {
    let shown = 255.0 * (grey - survey.map.black_and_white()[0]) / survey.span();
    (
        survey.above(grey),
        format!(
            "grey {:.0} and darker is sea; lighter greys are land, up to {SUMMIT_M} m",
            shown.floor()
        ),
    )
}

fn on_black(survey: &Survey) -> Reading {
    let has_black = survey.share(survey.between(0.0, 0.0).len()) >= 5.0 * LEAST_SEA_SHARE;
    let is_black_sea = !survey.is_cut_out() || has_black && survey.has_margin();
    let sea = if is_black_sea { "black" } else { "transparent" };
    (
        survey.land(is_black_sea),
        format!("{sea} is sea and gets a seabed; greys are land, up to {SUMMIT_M} m"),
    )
}

fn mask_rule(sea: &str) -> String {
    format!(
        "it is a land mask whose {sea} is sea; mountains, plains and a seabed come from the seed"
    )
}
