//! Randomness that depends only on the seed and on where it is asked for, never on order.

use glam::{DMat3, DVec3, Vec3};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::math::whole_and_part;
use super::simd::{BATCH, Batch3, apply, vectorised};

/// The root of one stream of randomness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(u64);

impl Seed {
    pub fn from_text(text: &str) -> Self {
        Self(0).child(text)
    }

    /// An independent seed for the named purpose.
    pub fn child(self, purpose: &str) -> Self {
        let fold = |state: u64, byte: u8| mix64(state ^ u64::from(byte));
        Self(purpose.bytes().fold(mix64(self.0), fold))
    }

    /// A portable stream, for draws made in a fixed order.
    pub fn rng(self) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.0)
    }

    /// A key for [`hash2`] and for the `noise` crate.
    pub fn key(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// SplitMix64's step.
#[inline(always)]
pub fn mix64(value: u64) -> u64 {
    let mut z = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// Hashes a key and one number, in 32-bit steps that vectorise.
#[inline(always)]
pub fn hash1(key: u32, value: u32) -> u32 {
    let mut h = key ^ value.wrapping_mul(0x9e37_79b1);
    h = (h ^ (h >> 16)).wrapping_mul(0x7feb_352d);
    h = (h ^ (h >> 15)).wrapping_mul(0x846c_a68b);
    h ^ (h >> 16)
}

/// Hashes a key and a lattice position.
#[inline(always)]
pub fn hash2(key: u32, x: i32, y: i32) -> u32 {
    hash1(hash1(key, y as u32), x as u32)
}

/// Maps a hash to 0..1.
#[inline(always)]
pub fn unit(hash: u32) -> f32 {
    (hash >> 8) as i32 as f32 / 16_777_216.0
}

/// Maps a hash to -1..1.
#[inline(always)]
pub fn signed(hash: u32) -> f32 {
    hash as i32 as f32 / 2_147_483_648.0
}

/// The noise's lattice is turned, so that it lines up with neither the cube nor the compass.
const NOISE_TURN: DMat3 =
    DMat3::from_cols_array(&[0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6]);
const NOISE_STEPS: [u32; 3] = [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d];
/// Makes every position positive.
const NOISE_SHIFT: f64 = 1e8;

/// Three independent smooth noises from -1 to 1, with one bump for each unit of `position`.
#[inline(always)]
pub fn smooth_noise(key: u32, position: DVec3) -> Vec3 {
    // Truncation is far cheaper than `floor`, and equal to it for positive numbers.
    let position = NOISE_TURN * position + NOISE_SHIFT;
    let low = position.as_ivec3();
    let share = (position - low.as_dvec3()).as_vec3();
    let eased = share * share * (3.0 - 2.0 * share);
    let steps = NOISE_STEPS;
    let first =
        (0..3).fold(0u32, |sum, axis| sum.wrapping_add(steps[axis].wrapping_mul(low[axis] as u32)));
    let mut hashes = [0; 8];
    let mut weights = [1.0; 8];
    for corner in 0..8 {
        let mut point = first;
        for axis in 0..3 {
            let is_far = corner >> axis & 1 == 1;
            point = point.wrapping_add(if is_far { steps[axis] } else { 0 });
            weights[corner] *= if is_far { eased[axis] } else { 1.0 - eased[axis] };
        }
        hashes[corner] = hash1(key, point);
    }
    let mut sums = [0.0; 3];
    for (hash, weight) in hashes.into_iter().zip(weights) {
        for (sum, shift) in sums.iter_mut().zip([0, 10, 20]) {
            *sum += weight * signed(hash << shift);
        }
    }
    sums.into()
}

/// [`smooth_noise`] at several positions, with the same bits, in a fraction of the time.
#[apply(vectorised)]
pub fn smooth_noises(key: u32, positions: &Batch3<f64>) -> Batch3<f32> {
    let mut first = [0u32; BATCH];
    let mut eased = [[0.0; BATCH]; 3];
    for axis in 0..3 {
        let turn = NOISE_TURN.row(axis);
        let [x, y, z] = &positions.0;
        for i in 0..BATCH {
            let turned = turn.x * x[i] + turn.y * y[i] + turn.z * z[i];
            let (low, share) = whole_and_part(turned + NOISE_SHIFT);
            first[i] = first[i].wrapping_add(NOISE_STEPS[axis].wrapping_mul(low));
            eased[axis][i] = share * share * (3.0 - 2.0 * share);
        }
    }
    let mut sums = [[0.0; BATCH]; 3];
    for corner in 0..8 {
        let is_far = |axis: usize| corner >> axis & 1 == 1;
        let step = (0..3).filter(|&axis| is_far(axis)).map(|axis| NOISE_STEPS[axis]);
        let step = step.fold(0, u32::wrapping_add);
        for i in 0..BATCH {
            let share = |axis| if is_far(axis) { eased[axis][i] } else { 1.0 - eased[axis][i] };
            let weight = share(0) * share(1) * share(2);
            let hash = hash1(key, first[i].wrapping_add(step));
            sums[0][i] += weight * signed(hash);
            sums[1][i] += weight * signed(hash << 10);
            sums[2][i] += weight * signed(hash << 20);
        }
    }
    Batch3(sums)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_is_the_same_in_batches() {
        for batch in 0..200 {
            let position = |i: usize| {
                let along = |axis| f64::from(signed(hash2(batch, i as i32, axis)));
                DVec3::new(along(0), along(1), along(2)) * f64::from(batch * batch)
            };
            let noises = smooth_noises(batch, &Batch3::from_fn(position));
            assert!((0..BATCH).all(|i| noises.get(i) == smooth_noise(batch, position(i))));
        }
    }
}
