//! What the climate does not explain of the land's colour: soils and bedrock, in provinces from a
//! thousand kilometres wide down to a few. It is fractal simplex noise with domain warping, and
//! `shaders/land/provinces.wgsl` makes the same.

use crate::cover::CoverNoise;
use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use terrella_planet::Planet;
use terrella_planet::base::hash::signed;
use terrella_planet::base::math::{at_least, inverse_lerp, whole_and_part};
use terrella_planet::base::simd::{BATCH, Batch3, apply, vectorised};

terrella_planet::base::shared_constants! {
    const PROVINCE_OCTAVES: f32 = 7.0;
    /// The first octave's cell and weight, and each one's over the last one's.
    const PROVINCE_M: f32 = 1_000_000.0;
    const PROVINCE_WEIGHT: f32 = 0.52;
    const PROVINCE_NARROWING: f32 = 0.38;
    const PROVINCE_WEAKENING: f32 = 0.84;
    /// How far an octave's gradient pushes the next aside, which folds blobs into streaks.
    const PROVINCE_FOLDING: f32 = 0.007;
    /// An octave comes in as its cells grow to so many pixels.
    const PROVINCE_PIXELS: [f32; 2] = [3.0, 7.5];
    /// Patches of woods and rock blur away between these octaves of a pixel's metres.
    const PATCH_BLUR: [f32; 2] = [1.5, 10.5];
}

/// Patches start where the provinces end.
const PATCH_OCTAVES: usize = 7;
const PATCH_WEIGHT: f32 = 0.55;
const LATTICE_PRIMES: [u32; 3] = [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d];
const SALT_STEP: u32 = 0x632b_e5ab;
/// What brings a noise's two values to a deviation near 1.
const NOISE_SCALES: Vec2 = Vec2::new(125.0, 90.0);

/// Each has a deviation near 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Province {
    /// Iron, against lime and clay.
    pub redness: f32,
    /// Lava and desert varnish, against limestone.
    pub darkness: f32,
    /// From 0 to 1, where no air has rusted the rock.
    pub rawness: f32,
    pub chance: CoverNoise,
}

pub struct Provinces {
    key: u32,
    radius_m: f64,
    blur: f32,
    rawness: f32,
    /// How much of each octave the picture shows, for those that it shows at all.
    shares: Vec<f32>,
}

impl Provinces {
    /// `pixel_m` is the size of the finest thing that the picture shows.
    pub fn new(world: &Planet, pixel_m: f32) -> Self {
        let cells_m = std::iter::successors(Some(PROVINCE_M), |m| Some(m * PROVINCE_NARROWING));
        let shares = cells_m.map(|cell_m| inverse_lerp(PROVINCE_PIXELS, cell_m / pixel_m));
        let most = PROVINCE_OCTAVES as usize + PATCH_OCTAVES;
        Self {
            key: Self::key(world),
            radius_m: world.grid.radius_m(),
            rawness: 1.0 - world.recipe.weathering(),
            blur: inverse_lerp(PATCH_BLUR, libm::log2f(pixel_m)),
            shares: shares.take(most).take_while(|&share| share > 0.0).collect(),
        }
    }

    /// The seed of all that is only for the eye.
    pub fn key(world: &Planet) -> u32 {
        world.recipe.seed_for("looks").key()
    }

    /// With no noise: only what is the same at every place.
    #[inline(always)]
    pub fn plain(&self) -> Province {
        Province {
            chance: CoverNoise { blur: self.blur, ..CoverNoise::default() },
            rawness: self.rawness,
            ..Province::default()
        }
    }

    pub fn at(&self, place: DVec3) -> Province {
        self.at_each([[place.x], [place.y], [place.z]])[0]
    }

    pub fn at_batch(&self, places: &Batch3<f64>) -> [Province; BATCH] {
        at_batch(self, places)
    }

    /// Everything is an array for each axis, so that the loops over places vectorise.
    #[inline(always)]
    fn at_each<const N: usize>(&self, mut unfolded: [[f64; N]; 3]) -> [Province; N] {
        let scale = |points: &mut [[f64; N]; 3], factor: f64| {
            points.as_flattened_mut().iter_mut().for_each(|part| *part *= factor);
        };
        scale(&mut unfolded, self.radius_m / f64::from(PROVINCE_M));
        let mut points = unfolded;
        let mut weight = PROVINCE_WEIGHT;
        let [mut redness, mut darkness, mut fertility, mut tone, mut mosaic] = [[0.0; N]; 5];
        for (octave, &share) in (0u32..).zip(&self.shares) {
            let ([one, other], gradient) =
                simplex(&points, self.key.wrapping_add(SALT_STEP.wrapping_mul(octave)));
            if octave < PROVINCE_OCTAVES as u32 {
                // Alternate signs make a third noise out of the first.
                let sign = if octave % 2 == 0 { 1.0 } else { -1.0 };
                for i in 0..N {
                    redness[i] += share * weight * one[i];
                    darkness[i] += share * weight * other[i];
                    fertility[i] += share * weight * sign * one[i];
                    for axis in 0..3 {
                        let push = share * PROVINCE_FOLDING * gradient[(axis + 1) % 3][i];
                        points[axis][i] += f64::from(push);
                    }
                }
            } else {
                for i in 0..N {
                    tone[i] += share * PATCH_WEIGHT * one[i];
                    mosaic[i] += share * PATCH_WEIGHT * other[i];
                }
            }
            scale(&mut unfolded, 1.0 / f64::from(PROVINCE_NARROWING));
            scale(&mut points, 1.0 / f64::from(PROVINCE_NARROWING));
            // Patches are round, however the provinces under them are stretched.
            if octave + 1 >= PROVINCE_OCTAVES as u32 {
                points = unfolded;
            }
            weight *= PROVINCE_WEAKENING;
        }
        let mut provinces = [self.plain(); N];
        for (i, province) in provinces.iter_mut().enumerate() {
            province.redness = redness[i];
            province.darkness = darkness[i];
            let chance = &mut province.chance;
            chance.fertility = fertility[i];
            chance.tone = tone[i];
            chance.mosaic = mosaic[i];
        }
        provinces
    }
}

#[apply(vectorised)]
fn at_batch(provinces: &Provinces, places: &Batch3<f64>) -> [Province; BATCH] {
    provinces.at_each(places.0)
}

/// Perlin's simplex noise, as `shaders/common/noise.wgsl` has it: two independent values, and the first
/// one's gradient.
#[inline(always)]
fn simplex<const N: usize>(points: &[[f64; N]; 3], salt: u32) -> ([[f32; N]; 2], [[f32; N]; 3]) {
    /// Makes every position positive.
    const SHIFT: u32 = 1 << 26;
    let mut keys = [salt; N];
    let mut parts = [[0.0; N]; 3];
    for axis in 0..3 {
        for i in 0..N {
            let skew = (points[0][i] + points[1][i] + points[2][i]) * (1.0 / 3.0);
            let (whole, part) = whole_and_part(points[axis][i] + skew + f64::from(SHIFT));
            keys[i] =
                keys[i].wrapping_add(whole.wrapping_sub(SHIFT).wrapping_mul(LATTICE_PRIMES[axis]));
            parts[axis][i] = part;
        }
    }
    // The way from the first corner to the last steps along the axes in the order of the parts.
    let mut firsts = [[0.0; N]; 3];
    let mut turns = [[0u32; N]; 3];
    for i in 0..N {
        let part = Vec3::new(parts[0][i], parts[1][i], parts[2][i]);
        (firsts[0][i], firsts[1][i], firsts[2][i]) = (part - part.element_sum() / 6.0).into();
        let x = part.x >= part.y;
        let y = part.y >= part.z;
        let z = part.z > part.x;
        turns[0][i] = u32::from(!x) + u32::from(z);
        turns[1][i] = u32::from(!y) + u32::from(x);
        turns[2][i] = u32::from(!z) + u32::from(y);
    }
    let mut values = [[0.0; N]; 2];
    let mut gradients = [[0.0; N]; 3];
    for corner in 0..4 {
        for i in 0..N {
            let mut key = keys[i];
            let mut offset = Vec3::splat(corner as f32 / 6.0);
            for axis in 0..3 {
                let has_stepped = turns[axis][i] < corner;
                key = key.wrapping_add(if has_stepped { LATTICE_PRIMES[axis] } else { 0 });
                offset[axis] += firsts[axis][i] - if has_stepped { 1.0 } else { 0.0 };
            }
            let (slope, level) = draws(key);
            let near = at_least(0.5 - offset.length_squared(), 0.0);
            let weight = near * near * near;
            let rise = slope.dot(offset);
            values[0][i] += NOISE_SCALES.x * weight * rise;
            values[1][i] += NOISE_SCALES.y * weight * (slope.zxy().dot(offset) + 0.25 * level);
            let gradient = NOISE_SCALES.x * (weight * slope - 6.0 * near * near * rise * offset);
            for axis in 0..3 {
                gradients[axis][i] += gradient[axis];
            }
        }
    }
    (values, gradients)
}

/// Four numbers from -1 to 1.
#[inline(always)]
fn draws(key: u32) -> (Vec3, f32) {
    let mixed = (key ^ key >> 15).wrapping_mul(0x7feb_352d);
    let hash = mixed ^ mixed >> 16;
    (Vec3::new(signed(hash), signed(hash << 8), signed(hash << 16)), signed(hash << 24))
}
