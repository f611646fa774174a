//! The colours under a drawing: an atlas's tints, and washes on parchment.

use glam::DVec2;
use noise::{NoiseFn, Perlin};
use rayon::prelude::*;
use terrella_detail::Cover;
use terrella_planet::base::hash::{hash1, signed};
use terrella_planet::base::math::{inverse_lerp, smoothstep_range};

use super::CoverGrid;
use super::hachures::Slopes;
use crate::map::{Rgb, mix, rgb};

/// Heights in metres, and their tints in wet country and in dry: Patterson and Jenny's cross-blending.
const HEIGHT_TINTS: [(f32, u32, u32); 8] = [
    (0.0, 0xa9c596, 0xdcd9ae),
    (200.0, 0xc1d3a0, 0xe6dfb4),
    (500.0, 0xdddfae, 0xeee0b3),
    (1000.0, 0xebdcaa, 0xecd4a3),
    (2000.0, 0xdcbb8c, 0xdfb88a),
    (3000.0, 0xc7a183, 0xcba182),
    (4000.0, 0xc6b0a8, 0xc8b0a4),
    (5500.0, 0xf3efee, 0xf3efee),
];
const GREEN_MOISTURE: [f32; 2] = [0.1, 0.6];
const ICE: u32 = 0xf4f7fa;

const PARCHMENT: u32 = 0xe9d9b0;
const STAIN: u32 = 0xc49e62;
const OPEN_SEA: u32 = 0xcfd2b8;
const INSHORE: u32 = 0x9fb5ab;
const WOODS: u32 = 0xb4b884;
const DESERT: u32 = 0xecc98c;
const HILL_SHADE: u32 = 0x8f7148;
const SNOW: u32 = 0xf5efdf;
/// The nominal pixels across each kind of blotch, and how strong it is.
const BLOTCHES: [(f64, f32); 4] = [(330.0, 0.1), (90.0, 0.06), (24.0, 0.035), (5.0, 0.03)];

/// `ice` is the share under lasting ice.
pub fn atlas(height_m: f32, moisture: f32, ice: f32) -> Rgb {
    let above =
        HEIGHT_TINTS.partition_point(|tint| tint.0 <= height_m).clamp(1, HEIGHT_TINTS.len() - 1);
    let [low, high] = [above - 1, above].map(|index| HEIGHT_TINTS[index]);
    let tint = |(_, wet, dry): (f32, u32, u32)| {
        mix(rgb(dry), rgb(wet), smoothstep_range(GREEN_MOISTURE, moisture))
    };
    mix(mix(tint(low), tint(high), inverse_lerp([low.0, high.0], height_m)), rgb(ICE), ice)
}

/// An atlas's tint, under the woods, grass and rock that were painted, and under marsh and sand.
pub fn covered(tint: Rgb, cover: &Cover) -> Rgb {
    let share = |level: u8| f32::from(level) / 255.0;
    let covers = [
        (0x7fae74, share(cover.forest)),
        (0xcfdfa2, share(cover.grass)),
        (0xb4ada6, share(cover.rock)),
        (0x9cc6b4, cover.wetland()),
        (0xf3e2ab, share(cover.sand)),
    ];
    covers.into_iter().fold(tint, |tint, (colour, share)| mix(tint, rgb(colour), 0.8 * share))
}

/// A colour for each sample.
pub fn parchment(sheet: &CoverGrid, unit: f64) -> Vec<Rgb> {
    let share = |of: fn(&super::CoverSample) -> u8| {
        sheet.plane(|sample| f32::from(of(sample)) / 255.0).blurred(7.0 * unit)
    };
    let woods = share(|of| of.trees.saturating_sub(of.fields));
    let ice = share(|of| of.ice);
    let barren = share(|of| if of.water < 128 && of.warmth_c > 8 { 255 - of.plants } else { 0 });
    let shore = sheet.water.blurred(13.0 * unit);
    let page = sheet.water.size().as_dvec2() * sheet.water.step;
    let relief = sheet.shows_slopes(unit).then(|| Slopes::of(sheet, unit));
    let stains = Perlin::new(7);
    let colour = |index: usize| {
        let position = sheet.water.position(index);
        let nearness = shore.values[index];
        let land = mix(rgb(PARCHMENT), rgb(WOODS), 0.5 * woods.values[index]);
        let land = mix(
            mix(land, rgb(DESERT), 0.5 * barren.values[index]),
            rgb(SNOW),
            0.85 * ice.values[index],
        );
        let shade = relief.as_ref().map_or(0.0, |relief| relief.shade(position));
        let land = mix(land, rgb(if shade > 0.0 { HILL_SHADE } else { SNOW }), 0.42 * shade.abs());
        let sea = mix(rgb(OPEN_SEA), rgb(INSHORE), (1.5 * (1.0 - nearness)).min(0.8));
        let wash =
            mix(mix(land, rgb(STAIN), 0.4 * nearness.min(0.6)), sea, sheet.water.values[index]);
        let blotch = |&(size, strength): &(f64, f32)| {
            strength * stains.get((position / (size * unit)).extend(size).to_array()) as f32
        };
        let from_middle = (2.0 * position / page - DVec2::ONE).abs().powf(5.0).element_sum() as f32;
        let age = 0.06 + BLOTCHES.iter().map(blotch).sum::<f32>() + 0.2 * from_middle;
        mix(wash, rgb(STAIN), (age + 0.025 * signed(hash1(7, index as u32))).max(0.0))
    };
    (0..sheet.samples.len()).into_par_iter().map(colour).collect()
}
