//! A tile in eight bytes a sample: what drawing needs and no more. `shaders/terrain/tile.wgsl` unpacks it.

use bytemuck::{NoUninit, cast_slice};
use terrella_planet::Water;
use terrella_planet::base::simd::{apply, vectorised};
use terrella_planet::sphere::TileId;

use super::{Cover, DetailTile, NearestRiver};

/// A deposit of 30, which none has.
const PAINTED: u32 = 30 << 4;

/// Laid out like a [`DetailTile`], border included.
pub struct PackedTile {
    pub id: TileId,
    pub heights: HeightScale,
    /// From the lowest bit: the surface's height (16 bits), the kind of water (3), and the signed
    /// root of the depth (13).
    pub shape: Vec<u32>,
    /// From the lowest bit: the offset to the nearest river (6 bits each way), the logarithm of its
    /// discharge (6; 0 is no river), exposure (5), watered (4), and the greatest deposit (5):
    /// 0 to 9 for sand, 10 to 19 for salt and 20 to 29 for glacier. Where cover is painted, those
    /// last nine bits hold [`PAINTED`] plus the same for forest, grass and rock.
    pub cover: Vec<u32>,
}

/// What a tile's 16-bit heights stand for. The step is a power of two and the base a multiple of
/// it, so that sea level is exact in every tile.
#[derive(Clone, Copy, Debug)]
pub struct HeightScale {
    pub base_m: f32,
    pub step_m: f32,
}

impl HeightScale {
    fn spanning(heights_m: &[f32]) -> Self {
        let (low, high) = bounds(heights_m);
        let least_step_m = ((high - low) / 65_000.0).max(1.0 / 1024.0);
        let step_m = libm::exp2f(libm::log2f(least_step_m).ceil());
        Self { base_m: (low / step_m).floor() * step_m, step_m }
    }

    pub fn metres(self, steps: f32) -> f32 {
        self.base_m + self.step_m * steps
    }
}

impl PackedTile {
    pub fn new(tile: &DetailTile) -> Self {
        let heights = HeightScale::spanning(&tile.surface_m);
        Self {
            id: tile.id,
            heights,
            shape: pack_shape(heights, &tile.surface_m, &tile.depth_m, &tile.water),
            cover: pack_cover(&tile.river, &tile.cover),
        }
    }

    /// The words for these covers, far from any river.
    pub fn cover_words(covers: &[Cover]) -> Vec<u32> {
        let none = NearestRiver { offset: [0.0; 2], distance: 0.0, discharge_m3s: 0.0 };
        pack_cover(&vec![none; covers.len()], covers)
    }

    /// Samples in a row, with the border.
    pub fn stride(&self) -> usize {
        self.id.intervals() + 3
    }
}

#[apply(vectorised)]
fn bounds(values: &[f32]) -> (f32, f32) {
    // Whole metres, rounded outwards: integers reduce in vector registers and floats do not.
    let metres = values.iter().map(|&value| rounded(value));
    let (low, high) = metres.fold((i32::MAX, i32::MIN), |(lo, hi), m| (lo.min(m), hi.max(m)));
    (low as f32 - 1.0, high as f32 + 1.0)
}

/// The nearest integer to a value under 2²², by a sum that vectorises where `as` does not.
#[inline(always)]
fn rounded(value: f32) -> i32 {
    const SHIFT: f32 = 12_582_912.0;
    (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i32
}

#[apply(vectorised)]
fn pack_shape(scale: HeightScale, surface_m: &[f32], depth_m: &[f32], water: &[Water]) -> Vec<u32> {
    let per_m = 1.0 / scale.step_m;
    let mut words = vec![0; surface_m.len()];
    for (((word, &surface), &depth), &kind) in
        words.iter_mut().zip(surface_m).zip(depth_m).zip(water)
    {
        let height = rounded((surface - scale.base_m) * per_m).clamp(0, 0xffff);
        let root = rounded(32.0 * depth.abs().sqrt()).clamp(1, 4095);
        let root = if depth > 0.0 { root } else { -root };
        *word = height as u32 | (kind as u32) << 16 | (root as u32) << 19;
    }
    words
}

#[apply(vectorised)]
fn pack_cover(rivers: &[NearestRiver], covers: &[Cover]) -> Vec<u32> {
    const RUN: usize = 64;
    let mut words = Vec::with_capacity(rivers.len());
    for (rivers, covers) in rivers.chunks(RUN).zip(covers.chunks(RUN)) {
        let mut run = [cover_word(&rivers[0], &covers[0]); RUN];
        // Most of the sea is even.
        if !(is_even(covers) && is_even(rivers)) {
            for ((word, river), cover) in run.iter_mut().zip(rivers).zip(covers) {
                *word = cover_word(river, cover);
            }
        }
        words.extend_from_slice(&run[..rivers.len()]);
    }
    words
}

#[inline(always)]
fn is_even<T: NoUninit>(values: &[T]) -> bool {
    cast_slice::<T, u8>(&values[1..]) == cast_slice::<T, u8>(&values[..values.len() - 1])
}

#[inline(always)]
fn cover_word(river: &NearestRiver, cover: &Cover) -> u32 {
    let [x, y] = river.offset;
    // A longer offset keeps its direction; that far from a river its length does not matter.
    let scale = 31.0 / x.abs().max(y.abs()).max(31.0 / 14.0);
    let [x, y] = [rounded(x * scale) as u32 & 63, rounded(y * scale) as u32 & 63];
    // A float's bits are nearly its logarithm: 2.5 steps an octave, from 2⁻⁶ m³/s.
    let octaves = river.discharge_m3s.to_bits() as i32 as f32 / 8_388_608.0 - 121.0;
    let flow = rounded(2.5 * octaves).clamp(1, 63) as u32;
    let flow = if river.discharge_m3s > 0.0 { flow } else { 0 };
    let steps = |byte: u8, most: u32| (u32::from(byte) * most + 128) >> 8;
    let kind = if cover.salt > cover.sand { 10 } else { 0 };
    let kind = if cover.glacier > cover.sand.max(cover.salt) { 20 } else { kind };
    let deposit = kind + steps(cover.sand.max(cover.salt).max(cover.glacier), 9);
    let kind = if cover.grass > cover.forest { 10 } else { 0 };
    let kind = if cover.rock > cover.forest.max(cover.grass) { 20 } else { kind };
    let paint = steps(cover.forest.max(cover.grass).max(cover.rock), 9);
    let natural = steps(cover.watered, 15) | deposit << 4;
    let ground =
        steps(cover.exposure, 30) | if paint > 0 { PAINTED + kind + paint } else { natural } << 5;
    x | y << 6 | flow << 12 | ground << 18
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heights_keep_sea_level_exact_and_shores_keep_their_side() {
        let surface_m = [0.0, 8848.3, -412.7, 0.0];
        let depth_m = [1e-6, -1e-6, 0.0, 10_900.0];
        let scale = HeightScale::spanning(&surface_m);
        let words = pack_shape(scale, &surface_m, &depth_m, &[Water::GlacialLake; 4]);
        let height = |i: usize| scale.metres((words[i] & 0xffff) as f32);
        let root = |i: usize| (words[i] as i32 >> 19) as f32 / 32.0;
        assert_eq!(height(0), 0.0);
        assert!((0..4).all(|i| (height(i) - surface_m[i]).abs() <= 0.125));
        assert!(root(0) > 0.0 && root(1) < 0.0 && root(2) < 0.0);
        assert!((root(3).powi(2) - depth_m[3]).abs() < 4.0);
        assert!(words.iter().all(|word| word >> 16 & 7 == Water::GlacialLake as u32));
    }

    #[test]
    fn the_least_river_is_still_a_river_and_fields_do_not_overflow() {
        let river =
            |discharge_m3s| NearestRiver { offset: [-3.0, 0.0], distance: 3.0, discharge_m3s };
        let full = Cover { watered: 255, sand: 255, exposure: 255, ..Cover::default() };
        let words = pack_cover(&[0.0, 1e-9, 1024.0, 1e9].map(river), &[full; 4]);
        assert_eq!(words.iter().map(|word| word >> 12 & 63).collect::<Vec<_>>(), [0, 1, 40, 63]);
        assert!(words.iter().all(|word| word >> 18 == 30 | 15 << 5 | 9 << 9));
        assert!(words.iter().all(|word| word & 0xfff == 64 - 31));

        // A pan or a glacier starts at 128, which must be past the middle of its steps.
        let deposit = |cover| pack_cover(&[river(0.0)], &[cover])[0] >> 27;
        let salt = [127, 128].map(|salt| deposit(Cover { salt, sand: 20, ..full }));
        let glacier = [128, 255].map(|glacier| deposit(Cover { glacier, ..Cover::default() }));
        assert_eq!([salt, glacier], [[14, 15], [25, 29]]);
    }
}
