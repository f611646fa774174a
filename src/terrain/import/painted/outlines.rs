//! The land of a drawing is what its lines keep from the open sea.

use super::shapes::Mask;
use super::sheet::Sheet;

/// Lines count if they are this share as dark as the boldest. Water lines and grids are fainter.
const BOLD_SHARE: f32 = 0.45;
/// The gaps in a line that are closed are twice the first of these that keeps most of the land in.
const GAPS: [f32; 3] = [2.2, 4.5, 9.0];
const MOST_OF_THE_LAND: f32 = 0.75;
/// What lines enclose is no land unless it is twice this wide: it is a letter, or a bar of a grid.
const LEAST_HALF_WIDTH: f32 = 7.0;

/// With no pixels that are known to be sea, the sea is where the lines are farthest.
pub(super) fn land(sheet: &Sheet, seas: &[usize], wraps: bool) -> Mask {
    let (unit, darkness) =
        (sheet.unit, sheet.darkness.blurred((0.7 * sheet.unit).round() as usize));
    let mut inked: Vec<f32> = darkness.values.iter().copied().filter(|&of| of > 0.15).collect();
    inked.sort_by(f32::total_cmp);
    let bold = inked.get(inked.len() * 4 / 5).map_or(1.0, |darkest| BOLD_SHARE * darkest);
    let (away, [width, height]) = (darkness.map(|of| of > bold).distance(), darkness.size);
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
