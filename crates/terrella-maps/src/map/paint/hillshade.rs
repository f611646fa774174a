//! Hill shading that suits any scale: the fine slopes, the broad forms under them, and the shade of
//! valleys, which is an unsharp mask of the heights.

use glam::{Vec2, Vec3};
use terrella_planet::base::math::at_least;
use terrella_planet::base::simd::{BATCH, apply, vectorised};

use super::raster::Block;

const BLUR_RADIUS: usize = 3;
/// How many pixels away the ground can affect a pixel's light.
pub const REACH: u32 = 2 * BLUR_RADIUS as u32 + 1;

/// From the top left, where the eye expects it.
const TO_SUN: Vec3 = Vec3::new(-0.53, -0.53, 0.662);
/// Slopes gentler than this are steepened by up to so many times more, or plains would look blank.
const PLAIN_SLOPE: f32 = 0.04;
const PLAIN_BOOST: f32 = 0.9;
/// Slopes flatten as pixels grow past this size, as this power of it.
const FLATTENING_M: f32 = 300.0;
const FLATTENING: f32 = 0.75;
/// The weights of the fine slopes and of the broad.
const FINE: f32 = 0.75;
const BROAD: f32 = 0.55;
/// Light wraps this far round a hill, so that shaded sides keep their form.
const WRAP: f32 = 0.25;
/// The light that ground gains by standing a pixel's width above its surroundings, and at most.
const OPENNESS: f32 = 0.14;
const MOST_OPENNESS: f32 = 0.33;
const SKY: Vec3 = Vec3::new(0.22, 0.26, 0.34);

pub struct Hillshade<'a> {
    block: &'a Block<'a>,
    /// The fine and the broad forms, weighted and added.
    forms_m: Vec<f32>,
    /// Above the broad forms.
    standing_m: Vec<f32>,
    /// Slopes flatten as pixels grow; this steepens them again.
    exaggeration: f32,
}

impl<'a> Hillshade<'a> {
    /// `grain_m` is the size of the finest thing that the picture shows.
    pub fn new(block: &'a Block, grain_m: f32) -> Self {
        let surface_m: Vec<f32> = block.grounds.iter().map(|ground| ground.surface_m).collect();
        let broad_m =
            [1, 1, block.stride, block.stride].into_iter().fold(surface_m.clone(), blurred);
        let mut forms_m = surface_m;
        let mut standing_m = broad_m;
        for (fine_m, broad_m) in forms_m.iter_mut().zip(&mut standing_m) {
            (*fine_m, *broad_m) = (FINE * *fine_m + BROAD * *broad_m, *fine_m - *broad_m);
        }
        let exaggeration = libm::powf(grain_m / FLATTENING_M + 1.0, FLATTENING);
        Self { block, forms_m, standing_m, exaggeration }
    }

    /// The light on a pixel over that on level ground: a warm sun and a cool sky.
    pub fn light(&self, index: usize) -> Vec3 {
        self.light_on(self.block.gradient_of(index, |i| self.forms_m[i]), self.standing_m[index])
    }

    /// The same for a batch of pixels in a row, which is two rows or more from the block's ends.
    pub fn lights(&self, first: usize) -> [Vec3; BATCH] {
        if self.block.raster.frame.is_cube_face() {
            std::array::from_fn(|i| self.light(first + i))
        } else {
            lights(self, first)
        }
    }

    #[inline(always)]
    fn light_on(&self, gradient: Vec2, standing_m: f32) -> Vec3 {
        let gradient = gradient * self.exaggeration;
        let gradient = gradient * (1.0 + PLAIN_BOOST / (1.0 + gradient.length() / PLAIN_SLOPE));
        let normal = (-gradient).extend(1.0).normalize();
        let sun = at_least((normal.dot(TO_SUN) + WRAP) / (TO_SUN.z + WRAP), 0.0);

        let openness = OPENNESS * standing_m * self.exaggeration / self.block.raster.pixel_m();
        let light = SKY * (0.5 + 0.5 * normal.z) + (Vec3::ONE - SKY) * sun * sun;
        light * (1.0 + openness / (1.0 + openness.abs() / MOST_OPENNESS))
    }
}

#[apply(vectorised)]
fn lights(hillshade: &Hillshade, first: usize) -> [Vec3; BATCH] {
    let gradients = hillshade.block.page_gradients(first, &hillshade.forms_m);
    let mut lights = [Vec3::ZERO; BATCH];
    let standing_m = &hillshade.standing_m[first..][..BATCH];
    for i in 0..BATCH {
        lights[i] = hillshade.light_on(Vec2::new(gradients[0][i], gradients[1][i]), standing_m[i]);
    }
    lights
}

/// A box blur among values `step` apart. Where a window runs off a row's end it takes in the next,
/// and those near the block's ends are left as they are, but all that is within the apron.
/// Its window is fixed so that it vectorises, which a running sum does not.
#[apply(vectorised)]
fn blurred(heights_m: Vec<f32>, step: usize) -> Vec<f32> {
    const WINDOW: usize = 2 * BLUR_RADIUS + 1;
    let mut blurred_m = heights_m.clone();
    let reach = BLUR_RADIUS * step;
    let count = heights_m.len() - 2 * reach;
    let windows: [&[f32]; WINDOW] = std::array::from_fn(|i| &heights_m[i * step..][..count]);
    for (index, mean_m) in blurred_m[reach..][..count].iter_mut().enumerate() {
        let mut sum_m = 0.0;
        for window in windows {
            sum_m += window[index];
        }
        *mean_m = sum_m / WINDOW as f32;
    }
    blurred_m
}
