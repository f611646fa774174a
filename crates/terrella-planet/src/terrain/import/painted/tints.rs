//! Heights, where the tints of a map's land plainly are that.

use glam::Vec3A;

use super::NOMINAL_PIXELS;
use crate::algorithms::{FlatRaster, Mask};
use crate::base::math::{lerp, ramp};

/// The heights that green and white stand for.
const TINTED_M: [f32; 2] = [120.0, 4600.0];
/// Tints give only a sketch, so they are read at no more than this size.
const MOST_PIXELS: usize = 1024;

pub(super) fn reduced(paint: &FlatRaster<Vec3A>) -> FlatRaster<Vec3A> {
    let longest = paint.size[0].max(paint.size[1]).max(MOST_PIXELS);
    paint.resized(paint.size.map(|side| (side * MOST_PIXELS).div_ceil(longest)))
}

/// From 0 for green, through yellow and brown, to 1 for grey and white.
fn altitude(colour: Vec3A) -> f32 {
    let (most, least) = (colour.max_element(), colour.min_element());
    let redness = (colour.x - colour.y) / (most - least + 0.02);
    lerp(0.8 * ramp(-0.45, 0.65, redness), 1.0, ramp(0.16, 0.06, (most - least) / (most + 0.02)))
}

/// Tints are heights if the coasts are green and browns lie inland. Deserts, ice and the colours
/// of realms run down to the sea.
pub(super) fn heights_m(tints: &FlatRaster<Vec3A>, land: &Mask) -> Option<FlatRaster> {
    let unit = tints.size[0].max(tints.size[1]) as f32 / NOMINAL_PIXELS as f32;
    let mut altitude = tints.map(altitude);
    let inland = land.resized(tints.size).inverse().distance();
    let shore = 4.0 * unit;
    let high_share = |from: f32, to: f32| {
        let band = inland
            .values
            .iter()
            .zip(&altitude.values)
            .filter(|&(&away, _)| from < away && away <= to);
        let (high, all) =
            band.fold((0, 0), |(high, all), (_, &of)| (high + u32::from(of > 0.5), all + 1));
        high as f32 / all.max(1) as f32
    };
    let coasts = high_share(shore, 1.0 + 1.5 * shore);
    let interior = high_share(1.0 + 3.0 * shore, f32::MAX);
    (coasts < 0.15 && interior > 0.03 && interior > 2.0 * coasts && interior < 0.6).then_some(())?;
    altitude.fill_in(inland.map(|away| away > shore).values);
    let smooth = altitude.blurred((3.0 * unit) as usize);
    Some(smooth.map(|share| lerp(TINTED_M[0], TINTED_M[1], share.powi(3))))
}
