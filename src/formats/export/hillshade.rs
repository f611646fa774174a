//! Hill shading that suits any scale: the fine slopes, the broad forms under them, and the shade of
//! valleys, which is an unsharp mask of the heights.

use glam::Vec3;

use super::raster::Block;

const BLUR_RADIUS: usize = 3;
/// How many pixels away the ground can affect a pixel's light.
pub(super) const REACH: u32 = 2 * BLUR_RADIUS as u32 + 1;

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

pub(super) struct Hillshade<'a> {
    block: &'a Block<'a>,
    /// The surface with its fine detail blurred away.
    broad_m: Vec<f32>,
    /// Slopes flatten as pixels grow; this steepens them again.
    exaggeration: f32,
}

impl<'a> Hillshade<'a> {
    /// `grain_m` is the size of the finest thing that the picture shows.
    pub fn new(block: &'a Block, grain_m: f32) -> Self {
        let surface_m: Vec<f32> = block.grounds.iter().map(|ground| ground.surface_m).collect();
        // Where a window runs off a row's end it takes in the next, but only within the apron.
        let blur = |heights: Vec<f32>, step: usize| {
            block.map(|index| {
                let at = |i: usize| (index + i * step).saturating_sub(BLUR_RADIUS * step);
                let window = (0..=2 * BLUR_RADIUS).map(|i| heights[at(i).min(heights.len() - 1)]);
                window.sum::<f32>() / (2 * BLUR_RADIUS + 1) as f32
            })
        };
        let broad_m = [1, 1, block.stride, block.stride].into_iter().fold(surface_m, blur);
        Self { block, broad_m, exaggeration: libm::powf(grain_m / FLATTENING_M + 1.0, FLATTENING) }
    }

    /// The light on a pixel over that on level ground: a warm sun and a cool sky.
    pub fn light(&self, index: usize) -> Vec3 {
        let block = self.block;
        let broad = block.gradient_of(index, |pixel| self.broad_m[pixel]);
        let gradient = (block.gradient(index) * FINE + broad * BROAD) * self.exaggeration;
        let gradient = gradient * (1.0 + PLAIN_BOOST / (1.0 + gradient.length() / PLAIN_SLOPE));
        let normal = (-gradient).extend(1.0).normalize();
        let sun = ((normal.dot(TO_SUN) + WRAP) / (TO_SUN.z + WRAP)).max(0.0);

        let standing_m = block.grounds[index].surface_m - self.broad_m[index];
        let openness = OPENNESS * standing_m * self.exaggeration / block.raster.pixel_m();
        let light = SKY * (0.5 + 0.5 * normal.z) + (Vec3::ONE - SKY) * sun * sun;
        light * (1.0 + openness / (1.0 + openness.abs() / MOST_OPENNESS))
    }
}
