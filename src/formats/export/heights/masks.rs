//! The weights that an engine blends its ground materials by.

use crate::Water;
use crate::base::math::smoothstep;
use crate::climate::Ice;
use crate::climate::plants::{growing_warmth_c, moisture};
use crate::formats::export::raster::Block;

pub(super) const MASK_NAMES: [&str; 4] = ["water", "snow", "rock", "vegetation"];

/// In the order of [`MASK_NAMES`]. They add up to 255 at most; the rest is bare soil or sand. With
/// no month, snow is the share of the year that it lies.
pub(super) fn at(block: &Block, index: usize, month: Option<usize>) -> [u8; 4] {
    let ground = &block.grounds[index];
    if ground.water != Water::Dry {
        return [255, 0, 0, 0];
    }
    let climate = block.raster.reader.sampler.climate(block.places[index], ground);
    let is_white = |month: &usize| climate.ice(*month, Water::Dry, ground.depth_m) != Ice::None;
    let months = month.map_or(0..12, |month| month..month + 1);
    let snow = months.clone().filter(is_white).count() as f32 / months.len() as f32;

    // Samples far apart miss the steepest ground between them.
    let steepening = libm::powf(block.raster.pixel_m().max(30.0) / 30.0, 0.25);
    let rock = smoothstep(0.45, 0.9, block.gradient(index).length() * steepening);

    let share = |byte: u8| f32::from(byte) / 255.0;
    let warmth_c = growing_warmth_c(&climate);
    let moisture = moisture(climate.annual_rain_mm(), warmth_c).max(share(ground.cover.watered));
    let barren = share(ground.cover.sand.max(ground.cover.salt));
    let plants = smoothstep(0.1, 0.9, moisture) * smoothstep(0.1, 3.0, warmth_c) * (1.0 - barren);

    [0.0, snow * (1.0 - rock), rock, plants * (1.0 - snow) * (1.0 - rock)]
        .map(|w| (w * 255.0) as u8)
}
