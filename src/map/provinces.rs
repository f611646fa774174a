//! What the climate does not explain of the land's colour: soils and bedrock, in provinces from a
//! thousand kilometres wide down to a few. It is fractal simplex noise with domain warping, and
//! `shaders/provinces.wgsl` makes the same.

use glam::{BVec3, DVec3, UVec3, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::World;
use crate::base::math::along;
use crate::detail::cover::Chance;

crate::base::shared_constants! {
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
const LATTICE_PRIMES: UVec3 = UVec3::new(0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d);
const SALT_STEP: u32 = 0x632b_e5ab;
/// What brings a noise's two values to a deviation near 1.
const NOISE_SCALES: Vec2 = Vec2::new(125.0, 90.0);

/// Each has a deviation near 1.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Province {
    /// Iron, against lime and clay.
    pub redness: f32,
    /// Lava and desert varnish, against limestone.
    pub darkness: f32,
    /// From 0 to 1, where no air has rusted the rock.
    pub rawness: f32,
    pub chance: Chance,
}

pub(crate) struct Provinces {
    key: u32,
    radius_m: f64,
    blur: f32,
    rawness: f32,
    /// How much of each octave the picture shows, for those that it shows at all.
    shares: Vec<f32>,
}

impl Provinces {
    /// `pixel_m` is the size of the finest thing that the picture shows.
    pub fn new(world: &World, pixel_m: f32) -> Self {
        let cells_m = std::iter::successors(Some(PROVINCE_M), |m| Some(m * PROVINCE_NARROWING));
        let shares = cells_m.map(|cell_m| along(PROVINCE_PIXELS, cell_m / pixel_m));
        let most = PROVINCE_OCTAVES as usize + PATCH_OCTAVES;
        Self {
            key: Self::key(world),
            radius_m: world.grid.radius_m(),
            rawness: 1.0 - world.recipe.weathering(),
            blur: along(PATCH_BLUR, libm::log2f(pixel_m)),
            shares: shares.take(most).take_while(|&share| share > 0.0).collect(),
        }
    }

    /// The seed of all that is only for the eye.
    pub fn key(world: &World) -> u32 {
        world.recipe.seed_for("looks").key()
    }

    pub fn at(&self, place: DVec3) -> Province {
        let mut unfolded = place * (self.radius_m / f64::from(PROVINCE_M));
        let mut point = unfolded;
        let (mut sum, mut patches, mut weight) = (Vec3::ZERO, Vec2::ZERO, PROVINCE_WEIGHT);
        for (octave, &share) in (0u32..).zip(&self.shares) {
            let (values, gradient) =
                simplex(point, self.key.wrapping_add(SALT_STEP.wrapping_mul(octave)));
            if octave < PROVINCE_OCTAVES as u32 {
                // Alternate signs make a third noise out of the first.
                let sign = if octave % 2 == 0 { 1.0 } else { -1.0 };
                sum += share * weight * values.extend(sign * values.x);
                point += (share * PROVINCE_FOLDING * gradient.yzx()).as_dvec3();
            } else {
                patches += share * PATCH_WEIGHT * values;
            }
            // Patches are round, however the provinces under them are stretched.
            unfolded /= f64::from(PROVINCE_NARROWING);
            let is_folded = octave + 1 < PROVINCE_OCTAVES as u32;
            point = if is_folded { point / f64::from(PROVINCE_NARROWING) } else { unfolded };
            weight *= PROVINCE_WEAKENING;
        }
        let chance =
            Chance { fertility: sum.z, tone: patches.x, mosaic: patches.y, blur: self.blur };
        Province { redness: sum.x, darkness: sum.y, rawness: self.rawness, chance }
    }
}

/// Perlin's simplex noise, as `shaders/noise.wgsl` has it: two independent values, and the first
/// one's gradient.
#[inline]
fn simplex(point: DVec3, salt: u32) -> (Vec2, Vec3) {
    // Truncation is far cheaper than `floor`, and equal to it for positive numbers.
    const SHIFT: i32 = 1 << 26;
    let skewed = point + point.element_sum() / 3.0 + f64::from(SHIFT);
    let whole = skewed.as_ivec3();
    let part = (skewed - whole.as_dvec3()).as_vec3();
    let first = part - part.element_sum() / 6.0;
    let [x, y, z] = [part.x >= part.y, part.y >= part.z, part.z > part.x];
    let corners = [
        BVec3::FALSE,
        BVec3::new(x && !z, y && !x, z && !y),
        BVec3::new(x || !z, y || !x, z || !y),
        BVec3::TRUE,
    ];
    let (mut values, mut gradient) = (Vec2::ZERO, Vec3::ZERO);
    for (step, corner) in corners.into_iter().enumerate() {
        let offset = first - Vec3::from(corner) + step as f32 / 6.0;
        let cell = (whole - SHIFT).as_uvec3().wrapping_add(corner.into());
        let random = draws(
            cell.wrapping_mul(LATTICE_PRIMES).to_array().into_iter().fold(salt, u32::wrapping_add),
        );
        let (slope, near) = (random.truncate(), (0.5 - offset.length_squared()).max(0.0));
        let (weight, rise) = (near * near * near, slope.dot(offset));
        values += weight * Vec2::new(rise, slope.zxy().dot(offset) + 0.25 * random.w);
        gradient += weight * slope - 6.0 * near * near * rise * offset;
    }
    (values * NOISE_SCALES, gradient * NOISE_SCALES.x)
}

/// Four numbers from -1 to 1.
#[inline]
fn draws(key: u32) -> Vec4 {
    let mixed = (key ^ key >> 15).wrapping_mul(0x7feb_352d);
    [0, 8, 16, 24].map(|shift| crate::base::hash::signed((mixed ^ mixed >> 16) << shift)).into()
}
