//! Randomness that depends only on the seed and on where it is asked for, never on order.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// The root of one stream of randomness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Seed(u64);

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
pub(crate) fn mix64(value: u64) -> u64 {
    let mut z = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// Hashes a key and one number, in 32-bit steps that vectorise.
#[inline(always)]
pub(crate) fn hash1(key: u32, value: u32) -> u32 {
    let mut h = key ^ value.wrapping_mul(0x9e37_79b1);
    h = (h ^ (h >> 16)).wrapping_mul(0x7feb_352d);
    h = (h ^ (h >> 15)).wrapping_mul(0x846c_a68b);
    h ^ (h >> 16)
}

/// Hashes a key and a lattice position.
#[inline(always)]
pub(crate) fn hash2(key: u32, x: i32, y: i32) -> u32 {
    hash1(hash1(key, y as u32), x as u32)
}

/// Maps a hash to 0..1.
#[inline(always)]
pub(crate) fn unit(hash: u32) -> f32 {
    (hash >> 8) as i32 as f32 / 16_777_216.0
}

/// Maps a hash to -1..1.
#[inline(always)]
pub(crate) fn signed(hash: u32) -> f32 {
    hash as i32 as f32 / 2_147_483_648.0
}

/// Three independent smooth noises from -1 to 1, with one bump for each unit of `position`.
#[inline]
pub(crate) fn smooth_noise(key: u32, position: glam::DVec3) -> glam::Vec3 {
    // Turned, so that the lattice lines up with neither the cube nor the compass.
    const TURN: glam::DMat3 =
        glam::DMat3::from_cols_array(&[0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6]);
    // Truncation is far cheaper than `floor`, and equal to it for positive numbers.
    let position = TURN * position + 1e8;
    let low = position.as_ivec3();
    let share = (position - low.as_dvec3()).as_vec3();
    let eased = share * share * (3.0 - 2.0 * share);
    let corner = |row: u32, dx: i32| {
        let hash = hash1(row, (low.x + dx) as u32);
        glam::Vec3::new(signed(hash), signed(hash << 10), signed(hash << 20))
    };
    let row = |dy: i32, dz: i32| {
        let row = hash2(key, low.y + dy, low.z + dz);
        corner(row, 0).lerp(corner(row, 1), eased.x)
    };
    let plane = |dz: i32| row(0, dz).lerp(row(1, dz), eased.y);
    plane(0).lerp(plane(1), eased.z)
}
