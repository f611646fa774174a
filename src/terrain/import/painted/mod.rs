//! Maps that are painted or drawn: their coasts, without their lettering, rivers and ornaments.

mod colours;
mod outlines;
mod shapes;
mod sheet;

use glam::DVec2;
use shapes::Mask;
use sheet::Sheet;

use super::meaning::Reading;
use super::survey::Survey;
use super::{Heightmap, UserMap};

/// In nominal pixels: half the width of the widest river, of the widest stroke of a letter and of the
/// least island, and the side of the least sea. Lakes come from the terrain.
const RIVER: f32 = 3.0;
const STROKE: f32 = 1.6;
const ISLAND: f32 = 4.2;
const SEA: f32 = 30.0;

/// Whether a picture in greys is thin lines on light paper.
pub(super) fn is_drawing(survey: &Survey) -> bool {
    let paper = survey.quantile(0.9);
    let light = survey.share(survey.between(0.88 * paper, f32::MAX).len());
    if paper < 0.6 * survey.span() || light < 0.55 || survey.map.white.is_none() {
        return false;
    }
    let sheet = Sheet::new(survey.map);
    let dark = sheet.colours.map(|colour| sheet::grey(colour) < 0.6 * paper / survey.span());
    sheet.ink.share() > 2.0 * dark.share()
}

/// `seas` are shares of the picture at which it is known to show the sea.
pub(super) fn read(map: &UserMap, seas: &[DVec2], wraps: bool) -> Reading {
    let sheet = Sheet::new(map);
    let seas: Vec<usize> = seas.iter().map(|&at| sheet.index_at(at)).collect();
    let (land, rule) = find_land(&sheet, &seas, wraps);
    let land = without_ornaments(&sheet, &land.and(&sheet.is_opaque), &seas);
    let heights_m = colours::heights_m(&sheet, &land);
    let land = sheet.unframed(&land.map(f32::from));
    match heights_m {
        Some(heights_m) => (
            Heightmap::Sketch { land, elevation_m: sheet.unframed(&heights_m) },
            format!("it is a map in which {rule}, and whose tints are heights"),
        ),
        None => (
            Heightmap::Mask { land },
            format!(
                "it is taken as a land mask in which {rule}; mountains, plains and a seabed come from the seed"
            ),
        ),
    }
}

fn find_land(sheet: &Sheet, seas: &[usize], wraps: bool) -> (Mask, &'static str) {
    let by_colour = |sea: Mask| {
        let sea = sea.without_threads(RIVER * sheet.unit, 1.5 * RIVER * sheet.unit);
        sea.inverse().without_threads(STROKE * sheet.unit, 2.5 * STROKE * sheet.unit)
    };
    let (painted, rule) = match colours::blue_sea(sheet) {
        Some(sea) if seas.is_empty() => return (by_colour(sea), "blue is sea"),
        _ if seas.is_empty() => {
            (vec![colours::surrounding(sheet)], "the colour around the edges is sea")
        }
        _ => (
            seas.iter().map(|&at| sheet.colours.values[at]).collect(),
            "the colour at the given place is sea",
        ),
    };
    let is_blue =
        colours::blue_sea(sheet).is_some_and(|blue| seas.iter().any(|&at| blue.values[at]));
    let (painted, drawn) =
        (by_colour(colours::sea_like(sheet, &painted)), outlines::land(sheet, seas, wraps));
    // Old paper has many colours, so lines are believed if they enclose much of what has another one.
    match !is_blue && drawn.share() > 0.3 * painted.share() && drawn.share() < 0.9 {
        true => (drawn, "what surrounds the outlines is sea"),
        false => (painted, rule),
    }
}

/// Drops specks, cartouches and compass roses, and fills lakes.
fn without_ornaments(sheet: &Sheet, land: &Mask, seas: &[usize]) -> Mask {
    let (inland, width) = (land.inverse().distance(), land.size[0]);
    let is_land = |piece: &[usize]| {
        let core = piece.iter().filter(|&&at| inland.values[at] > ISLAND * sheet.unit);
        let inked =
            core.clone().filter(|&&at| sheet.ink.values[at]).count() as f32 / piece.len() as f32;
        let extent = |of: &dyn Fn(&usize) -> usize| {
            (piece.iter().map(of).max().unwrap_or(0) - piece.iter().map(of).min().unwrap_or(0) + 1)
                as f32
        };
        let (across, down) = (extent(&|at| at % width), extent(&|at| at / width));
        let is_cartouche = piece.len() as f32 > 0.93 * across * down && inked > 0.04;
        let is_rose =
            (across / down - 1.0).abs() < 0.3 && inked > 0.2 && across < 0.1 * width as f32;
        core.count() > 0 && !is_cartouche && !is_rose
    };
    let is_sea = |piece: &[usize]| {
        piece.len() as f32 >= (SEA * sheet.unit).powi(2) || seas.iter().any(|at| piece.contains(at))
    };
    land.keeping(false, is_land).inverse().keeping(false, is_sea).inverse()
}
