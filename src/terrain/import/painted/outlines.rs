//! The land of a drawing is what its lines keep from the open sea.

use super::shapes::Mask;
use super::sheet::Sheet;
use crate::terrain::import::Plane;

/// Lines count if they are this share as dark as the boldest. Water lines and grids are fainter.
const BOLD_SHARE: f32 = 0.45;
const FAINTEST: f32 = 0.15;
/// The gaps in a line that are closed are twice the first of these that keeps most of the land in.
const GAPS: [f32; 3] = [2.2, 4.5, 9.0];
const MOST_OF_THE_LAND: f32 = 0.75;
/// What lines enclose is no land unless it is twice this wide: it is a letter, or a bar of a grid.
const LEAST_HALF_WIDTH: f32 = 7.0;

/// A row or a column that is this much ink is a line of a grid.
const RULED_SHARE: f32 = 0.6;
/// Lines that leave less sea than this are not coasts alone, so only bolder ones are tried.
const LEAST_SEA: f32 = 0.15;

/// With no pixels that are known to be sea, the sea is where the lines are farthest.
pub(super) fn land(sheet: &Sheet, seas: &[usize], wraps: bool) -> Mask {
    let darkness = unruled(&unruled(&sheet.darkness)).blurred((0.7 * sheet.unit).round() as usize);
    let mut inked: Vec<f32> = darkness.values.iter().copied().filter(|&of| of > FAINTEST).collect();
    inked.sort_by(f32::total_cmp);
    let within = |hundredths: usize, share: f32| {
        let bold = inked.get(inked.len() * hundredths / 100).map_or(1.0, |darkest| share * darkest);
        within_lines(&darkness.map(|of| of > bold), sheet.unit, seas, wraps)
    };
    let land = within(80, BOLD_SHARE);
    if land.share() < 1.0 - LEAST_SEA { land } else { within(98, 1.3 * BOLD_SHARE) }
}

/// Without its ruled rows, and with its rows turned into columns. A line that crosses one is kept.
fn unruled(darkness: &Plane) -> Plane {
    let [width, height] = darkness.size;
    let is_ruled = |row: &[f32]| {
        row.iter().filter(|&&of| of > FAINTEST).count() as f32 > RULED_SHARE * width as f32
    };
    let ruled: Vec<bool> = darkness.values.chunks(width).map(is_ruled).collect();
    let beside: Vec<[isize; 2]> = (0..height)
        .map(|y| [(0..y).rfind(|&at| !ruled[at]), (y..height).find(|&at| !ruled[at])])
        .map(|rows| rows.map(|row| row.map_or(0, |row| row as isize)))
        .collect();
    Plane::from_fn([height, width], |y, x| {
        let ([above, below], x) = (beside[y], x as isize);
        let near = |row: isize| (x - 2..=x + 2).map(|x| darkness.get(x, row)).fold(0.0, f32::max);
        let own = darkness.get(x, y as isize);
        if ruled[y] { own.min(near(above).max(near(below))) } else { own }
    })
}

fn within_lines(lines: &Mask, unit: f32, seas: &[usize], wraps: bool) -> Mask {
    let (away, [width, height]) = (lines.distance(), lines.size);
    let openness = |&at: &usize| {
        let (x, y) = (at % width, at / width);
        // A margin of paper is open too, but the sea is what the picture's edge runs through.
        let edge = x.min(width - 1 - x).min(y).min(height - 1 - y) as f32;
        (away.values[at].min(1e4) * if edge <= away.values[at] { 3.0 } else { 1.0 }) as u32
    };
    let widest = (0..away.values.len()).max_by_key(openness);
    let seas = if seas.is_empty() { widest.as_slice() } else { seas };
    let enclosed = |gap: f32| {
        let paper = away.map(|away| away > gap * unit);
        let mut is_near = paper.map(|_| false);
        seas.iter().for_each(|&at| is_near.values[at] = true);
        // A click on a letter means the paper beside it.
        if seas.iter().any(|&at| !paper.values[at]) {
            is_near = is_near.grown((gap + 4.0) * unit);
        }
        let sea = paper.keeping(wraps, |piece| piece.iter().any(|&at| is_near.values[at]));
        // The coast is the middle of its line.
        let land = sea.grown((gap + 1.7) * unit).inverse();
        land.without_threads(LEAST_HALF_WIDTH * unit, 1.7 * LEAST_HALF_WIDTH * unit)
    };
    let tries = GAPS.map(enclosed);
    let least = MOST_OF_THE_LAND * tries[GAPS.len() - 1].share();
    let first = tries.iter().position(|land| land.share() >= least).unwrap_or_default();
    tries[first].clone()
}
