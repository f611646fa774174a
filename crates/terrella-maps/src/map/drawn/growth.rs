//! Trees, reeds, grass and dunes, lit from the left.

use std::f64::consts::TAU;

use glam::DVec2;

use super::pen::SymbolPen;
use crate::map::lines::smoothed;
use crate::map::{mix, rgb};

const NEEDLES: u32 = 0x7f9068;
const LEAVES: u32 = 0x9ca667;
const SHADE: u32 = 0x4d5433;

fn line<const N: usize>(points: [[f64; 2]; N]) -> Vec<DVec2> {
    points.map(DVec2::from).into()
}

/// A crown on a trunk. `shaded` is the part of the crown that is away from the light.
fn tree(hand: &mut SymbolPen, crown: Vec<DVec2>, shaded: &[DVec2], green: u32) {
    let colour = if hand.is_bare() {
        hand.ground
    } else {
        mix(hand.ground, rgb(green), 0.62 + hand.tremor(0.18) as f32)
    };
    hand.fill(&crown, colour);
    hand.fill(
        shaded,
        if hand.is_bare() { hand.canvas.inks.ink } else { mix(colour, rgb(SHADE), 0.5) },
    );
    let foot_of_crown = crown.iter().map(|point| point.y).fold(1.0, f64::min);
    hand.lines(&[crown, line([[0.0, 0.0], [0.0, foot_of_crown + 0.06]])], 0.58);
}

pub(super) fn conifer(hand: &mut SymbolPen) {
    let lean = hand.tremor(0.08);
    let right = line([
        [lean, 1.0],
        [0.5, 0.62],
        [0.26, 0.62],
        [0.78, 0.38],
        [0.45, 0.38],
        [1.0, 0.14],
        [0.3, 0.16],
    ]);
    let left = right[1..].iter().rev().map(|point| point * DVec2::new(-1.0, 1.0));
    let crown = right.iter().copied().chain(left).chain([right[0]]).collect();
    tree(hand, crown, &right, NEEDLES);
}

pub(super) fn broadleaf(hand: &mut SymbolPen) {
    let phase = hand.tremor(TAU);
    let rim = |step: u8| {
        let angle = f64::from(step) * TAU / 20.0 - TAU / 4.0;
        let billow = 0.88 + 0.16 * (2.5 * angle + phase).sin().abs();
        DVec2::new(0.0, 0.61) + DVec2::from_angle(angle) * DVec2::new(1.0, 0.4) * billow
    };
    let crown: Vec<DVec2> = (0..=20).map(|step| rim(step % 20)).collect();
    let inner = (1..8).rev().map(|step| {
        crown[step].lerp(DVec2::new(-0.2, 0.68), 0.36 * (step as f64 / 8.0 * TAU / 2.0).sin())
    });
    let shaded: Vec<DVec2> = crown[..=8].iter().copied().chain(inner).collect();
    tree(hand, crown, &shaded, LEAVES);
}

pub(super) fn palm(hand: &mut SymbolPen) {
    let top = DVec2::new(hand.tremor(0.3), 0.78);
    hand.stroke(&smoothed(&[DVec2::ZERO, DVec2::new(-0.3 * top.x, 0.4), top]), [0.9, 0.7, 0.5]);
    for [reach, droop] in [[-1.0, -0.26], [-0.85, 0.08], [0.1, 0.24], [0.85, 0.08], [1.0, -0.26]] {
        let frond = [
            top,
            top + DVec2::new(0.55 * reach, 0.17 + 0.5 * droop),
            top + DVec2::new(reach, droop),
        ];
        hand.stroke(&smoothed(&frond), [0.3, 1.15, 0.1]);
    }
}

pub(super) fn reeds(hand: &mut SymbolPen) {
    let mut strokes = vec![
        line([[-1.0, 0.0], [1.0, 0.0]]),
        line([[hand.tremor(0.3) - 0.4, -0.36], [0.5, -0.36]]),
    ];
    strokes.extend(
        [-2.0, -1.0, 0.0, 1.0, 2.0]
            .map(|stem: f64| line([[0.13 * stem, 0.16], [0.28 * stem, 1.0 - 0.11 * stem * stem]])),
    );
    hand.lines(&strokes, 0.48);
}

pub(super) fn grass(hand: &mut SymbolPen) {
    let blades = [-1.0, 0.0, 1.0].map(|blade: f64| {
        line([[0.4 * blade, 0.0], [blade + hand.tremor(0.2), 1.0 - 0.3 * blade.abs()]])
    });
    hand.lines(&blades, 0.36);
}

pub(super) fn dune(hand: &mut SymbolPen) {
    let crest = DVec2::new(0.2 + hand.tremor(0.15), 1.0);
    hand.stroke(
        &smoothed(&[DVec2::NEG_X, DVec2::new(-0.4, 0.35), crest - DVec2::X * 0.15, crest]),
        [0.1, 0.6, 0.8],
    );
    hand.stroke(&smoothed(&[crest, DVec2::new(crest.x + 0.25, 0.3), DVec2::X]), [0.8, 0.55, 0.1]);
    hand.stroke(
        &smoothed(&[crest, crest - DVec2::new(0.16, 0.55), DVec2::new(crest.x + 0.12, -0.2)]),
        [0.6, 0.45, 0.1],
    );
}

pub(super) fn stones(hand: &mut SymbolPen) {
    let mut speck = |_| {
        let at = DVec2::new(hand.tremor(1.0), 0.5 + hand.tremor(0.5));
        vec![at, at + DVec2::X * 0.03]
    };
    let specks: Vec<Vec<DVec2>> = (0..4).map(&mut speck).collect();
    hand.lines(&specks, 0.62);
}
