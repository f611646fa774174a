//! Mountains and hills in profile, lit from the left.

use glam::DVec2;

use super::pen::SymbolPen;
use crate::map::lines::smoothed;
use crate::map::{mix, rgb};

/// Between the strokes that shade a face, in nominal pixels.
const HATCHING: f64 = 1.75;
const LIGHT: u32 = 0xf7edd2;
const SHADE: u32 = 0x7d5f3c;

/// From the summit down to the foot on one side, which is -1 or 1. It is hollow, with a shoulder.
fn flank(hand: &mut SymbolPen, summit: DVec2, side: f64) -> Vec<DVec2> {
    let shoulder = 2 + usize::from(hand.tremor(1.0) > 0.0);
    let bulge = (0.07 + hand.tremor(0.12)).max(0.0);
    let mut point = |step: usize| {
        let share = step as f64 / 6.0;
        let raised = if step == shoulder { bulge } else { hand.tremor(0.028) };
        let height = (1.0 - share).powf(1.28) + if step.is_multiple_of(6) { 0.0 } else { raised };
        DVec2::new(
            summit.x
                + (side - summit.x) * (share + if step == 0 { 0.0 } else { hand.tremor(0.03) }),
            height,
        )
    };
    (0..=6).map(&mut point).collect()
}

/// Where a line that runs downward is at a height.
fn at_height(line: &[DVec2], height: f64) -> DVec2 {
    let step = line.array_windows().find(|[_, below]| below.y <= height);
    step.map_or(line[line.len() - 1], |&[above, below]| {
        above.lerp(below, ((above.y - height) / (above.y - below.y).max(1e-6)).clamp(0.0, 1.0))
    })
}

pub(super) fn mountain(hand: &mut SymbolPen, is_snowy: bool) {
    let summit = DVec2::new(hand.tremor(0.16), 1.0);
    let left = flank(hand, summit, -1.0);
    let right = flank(hand, summit, 1.0);
    let mut zigzag = |step: u8| {
        let share = f64::from(step) / 5.0;
        let sway = if step.is_multiple_of(2) { 0.075 } else { -0.075 };
        DVec2::new(
            summit.x + 0.1 * share + (sway + hand.tremor(0.05)) * share.sqrt(),
            1.0 - 1.06 * share,
        )
    };
    let spur: Vec<DVec2> = (0..=5).map(&mut zigzag).collect();
    let skyline: Vec<DVec2> = left.iter().rev().chain(&right[1..]).copied().collect();
    let lit = if hand.is_bare() {
        hand.ground
    } else {
        mix(hand.ground, rgb(LIGHT), if is_snowy { 1.0 } else { 0.35 })
    };
    hand.fill(&[&skyline[..], &spur[5..]].concat(), lit);
    if !hand.is_bare() {
        let face: Vec<DVec2> = right.iter().chain(spur.iter().rev()).copied().collect();
        hand.fill(&face, mix(hand.ground, rgb(SHADE), if is_snowy { 0.2 } else { 0.34 }));
    }
    let count =
        (hand.size.y / (HATCHING * hand.canvas.unit).max(2.3 * hand.canvas.least_line)) as u32;
    let mut hatch = |index: u32| {
        let height = 1.0 - (f64::from(index) + 0.9) / f64::from(count + 1);
        let from = at_height(&spur, height);
        let to = at_height(&right, (height - 0.1 - 0.2 * (1.0 - height)).max(0.0));
        vec![from, from.lerp(to, (0.35 + 0.6 * height + hand.tremor(0.12)).min(0.95))]
    };
    let mut strokes: Vec<Vec<DVec2>> = (0..count).map(&mut hatch).collect();
    let crease = at_height(&left, 0.5 + hand.tremor(0.12));
    strokes.push(vec![crease, crease + DVec2::new(0.07, -0.16), crease + DVec2::new(0.02, -0.3)]);
    hand.lines(&strokes, 0.48);
    hand.stroke(&spur[..5], [0.9, 0.75, 0.25]);
    let nib = 0.8 + 0.028 * hand.size.y / hand.canvas.unit;
    hand.stroke(&left, [nib, 0.75 * nib, 0.15]);
    hand.stroke(&right, [nib, 1.1 * nib, 0.2]);
}

pub(super) fn hill(hand: &mut SymbolPen) {
    let lean = hand.tremor(0.15);
    let knots = [
        [-1.0, 0.0],
        [-0.6, 0.42],
        [lean - 0.22, 1.06],
        [lean + 0.25, 1.0],
        [0.62, 0.36],
        [1.0, 0.0],
    ];
    let skyline = smoothed(&smoothed(&knots.map(DVec2::from)));
    hand.fill(&skyline, hand.ground);
    let far_side = &skyline[skyline.len() / 2 + 1..skyline.len() - 5];
    let hatch = |&from: &DVec2| {
        vec![from - DVec2::new(0.03, 0.1), from * DVec2::new(1.0, 0.3) - DVec2::X * 0.14 * from.y]
    };
    hand.lines(&far_side.iter().step_by(2).map(hatch).collect::<Vec<_>>(), 0.42);
    hand.stroke(&skyline, [0.15, 1.05, 0.3]);
}
