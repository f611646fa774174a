//! Hashed gradient noise, summed over octaves, in loops that vectorise.

use glam::{Mat3, Vec3};
use noise::{Fbm, MultiFractal, NoiseFn, Perlin};

use super::geometry::{RADIUS_KM, TerrainRng};
use super::patch::{Points, field_by_patch};
use crate::base::hash::{Seed, signed};
use crate::base::math::lerp;
use crate::base::simd::{apply, vectorised};
use crate::sphere::{Field, Grid};

/// Brings one octave to a standard deviation of about 1.
const UNIT_SPREAD: f32 = 5.2;

/// Noise with a mean of 0 and a standard deviation of about 1.
pub struct Fractal(Vec<Octave>);

struct Octave {
    key: u32,
    /// Turned at random, so that the lattices of the octaves do not line up.
    to_lattice: Mat3,
    size_km: f32,
    weight: f32,
}

impl Fractal {
    /// Each octave is half the size of the last and `gain` times as strong.
    pub fn new(seed: Seed, largest_km: f32, smallest_km: f32, gain: f32) -> Self {
        let mut rng = TerrainRng::new(seed);
        let mut octaves = Vec::new();
        let mut size_km = largest_km;
        let mut weight = 1.0;
        while size_km >= smallest_km {
            let to_lattice = rng.rotation() * (RADIUS_KM / size_km);
            let key = seed.key().wrapping_add(octaves.len() as u32).wrapping_mul(0x9e37_79b1);
            octaves.push(Octave { key, to_lattice, size_km, weight });
            size_km /= 2.0;
            weight *= gain;
        }
        let spread = octaves.iter().map(|octave| octave.weight * octave.weight).sum::<f32>().sqrt();
        octaves.iter_mut().for_each(|octave| octave.weight /= spread);
        Self(octaves)
    }

    pub fn over(&self, points: &Points) -> Vec<f32> {
        self.sum(points, |value| value)
    }

    /// With sharp crests in place of round tops.
    pub fn ridged_over(&self, points: &Points) -> Vec<f32> {
        self.sum(points, |value| 1.35 - 1.66 * value.abs())
    }

    pub fn field(&self, grid: &Grid) -> Field<f32> {
        field_by_patch(grid, |patch| self.over(&patch.points()))
    }

    fn sum(&self, points: &Points, shape: impl Fn(f32) -> f32) -> Vec<f32> {
        let mut sums = vec![0.0; points.count()];
        let mut values = vec![0.0; points.count()];
        for octave in self.0.iter().filter(|octave| octave.size_km > 1.2 * points.spacing_km) {
            evaluate(octave, points, &mut values);
            sums.iter_mut()
                .zip(&values)
                .for_each(|(sum, &value)| *sum += octave.weight * shape(value));
        }
        sums
    }
}

/// A broad, smooth field with a standard deviation of about 1, for a coarse grid.
pub fn broad_field(seed: Seed, grid: &Grid, size_km: f32) -> Field<f32> {
    let noise = Fbm::<Perlin>::new(seed.key() >> 1).set_octaves(3).set_lacunarity(2.1);
    let shift = TerrainRng::new(seed).place().as_dvec3() * 50.0;
    let scale = f64::from(RADIUS_KM / size_km);
    Field::from_fn(grid, |cell| {
        4.0 * noise.get((grid.direction(cell) * scale + shift).to_array()) as f32
    })
}

/// Moves every point by about `km`, in directions that three fractals give.
pub struct Warp([Fractal; 3]);

impl Warp {
    pub fn new(seed: Seed, largest_km: f32, smallest_km: f32, gain: f32) -> Self {
        Self(
            ["x", "y", "z"]
                .map(|axis| Fractal::new(seed.child(axis), largest_km, smallest_km, gain)),
        )
    }

    pub fn apply(&self, points: &Points, km: f32) -> Points {
        let [mut x, mut y, mut z] = self.0.each_ref().map(|fractal| fractal.over(points));
        for i in 0..points.count() {
            let place =
                (points.get(i) + Vec3::new(x[i], y[i], z[i]) * (km / RADIUS_KM)).normalize();
            (x[i], y[i], z[i]) = place.into();
        }
        Points::new([x, y, z], points.spacing_km)
    }
}

#[apply(vectorised)]
fn evaluate(octave: &Octave, points: &Points, values: &mut [f32]) {
    let rows = octave.to_lattice.transpose().to_cols_array_2d();
    for (value, (x, y, z)) in values.iter_mut().zip(points.coordinates()) {
        let along = |row: [f32; 3]| row[0] * x + row[1] * y + row[2] * z;
        *value = gradient_noise(octave.key, along(rows[0]), along(rows[1]), along(rows[2]));
    }
}

/// One axis of a lattice cell: the hashes of its two walls, the way across, and that eased.
#[inline(always)]
fn lattice_axis(position: f32, prime: u32) -> (u32, u32, f32, f32) {
    // Adding 1.5 × 2²³ leaves the integer in the low bits; a cast would not vectorise.
    const INTEGER_MAKER: f32 = 12_582_912.0;
    let whole = position.floor();
    let low = (whole + INTEGER_MAKER).to_bits().wrapping_mul(prime);
    let t = position - whole;
    (low, low.wrapping_add(prime), t, t * t * t * (t * (t * 6.0 - 15.0) + 10.0))
}

#[inline(always)]
fn gradient_noise(key: u32, x: f32, y: f32, z: f32) -> f32 {
    let (x0, x1, x, ease_x) = lattice_axis(x, 0x8da6_b343);
    let (y0, y1, y, ease_y) = lattice_axis(y, 0xd816_3841);
    let (z0, z1, z, ease_z) = lattice_axis(z, 0xcb1a_b31f);
    #[inline(always)]
    fn corner(mixed: u32, x: f32, y: f32, z: f32) -> f32 {
        let hash = (mixed ^ (mixed >> 15)).wrapping_mul(0x2c1b_3c6d);
        signed(hash) * x + signed(hash << 8) * y + signed(hash << 16) * z
    }
    macro_rules! edge {
        ($mixed:expr, $y:expr, $z:expr) => {
            lerp(corner($mixed ^ x0, x, $y, $z), corner($mixed ^ x1, x - 1.0, $y, $z), ease_x)
        };
    }
    let near = lerp(edge!(key ^ y0 ^ z0, y, z), edge!(key ^ y1 ^ z0, y - 1.0, z), ease_y);
    let far =
        lerp(edge!(key ^ y0 ^ z1, y, z - 1.0), edge!(key ^ y1 ^ z1, y - 1.0, z - 1.0), ease_y);
    UNIT_SPREAD * lerp(near, far, ease_z)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_has_unit_spread() {
        let seed = Seed::from_text("spread");
        let grid = Grid::new(64, 1.0);
        for field in
            [Fractal::new(seed, 900.0, 200.0, 0.6).field(&grid), broad_field(seed, &grid, 900.0)]
        {
            let spread = (field.iter().map(|v| v * v).sum::<f32>() / field.len() as f32).sqrt();
            assert!((0.75..1.25).contains(&spread), "{spread}");
        }
    }
}
