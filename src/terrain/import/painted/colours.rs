//! The sea of a painted map, by its colour; and heights, where the land's tints plainly are that.

use glam::Vec3;

use super::shapes::Mask;
use super::sheet::Sheet;
use crate::base::math::{lerp, ramp};
use crate::terrain::import::Plane;

/// Blueness is blue less red, as a share of the colour. A map has a blue sea if this share of it is
/// plainly blue; the sea then takes in all that is faintly blue.
const PLAINLY_BLUE: f32 = 0.03;
const FAINTLY_BLUE: f32 = 0.016;
const LEAST_BLUE_SHARE: f32 = 0.08;
/// Colours this near to each other are one, whatever a JPEG or a paper's grain does to them.
const SAME_COLOUR: f32 = 0.09;
/// The heights that green and white stand for.
const TINTED_M: [f32; 2] = [120.0, 4600.0];

fn blueness(colour: Vec3) -> f32 {
    (colour.z - colour.x) / (colour.element_sum() + 0.3)
}

pub(super) fn blue_sea(sheet: &Sheet) -> Option<Mask> {
    let [plain, sea] = [PLAINLY_BLUE, FAINTLY_BLUE].map(|least| {
        let is_blue = sheet.colours.map(|colour| f32::from(blueness(colour) > least));
        is_blue.blurred(sheet.unit.round() as usize).map(|share| share > 0.5)
    });
    (plain.share() > LEAST_BLUE_SHARE && sea.share() < 0.995).then_some(sea)
}

/// The commonest colour around the picture's edges.
pub(super) fn surrounding(sheet: &Sheet) -> Vec3 {
    let (colours, [width, height]) = (&sheet.colours, sheet.colours.size.map(|side| side as isize));
    let edges = |step: isize| {
        let (x, y) = (step * width / 100, step * height / 100);
        [(x, 0), (x, height), (0, y), (width, y)].map(|(x, y)| colours.get(x, y))
    };
    let ring: Vec<Vec3> = (0..100).flat_map(edges).collect();
    let likes =
        |colour: &Vec3| ring.iter().filter(|of| of.distance(*colour) < 0.5 * SAME_COLOUR).count();
    ring.iter().copied().max_by_key(likes).unwrap_or_default()
}

/// All that has one of some colours. One blue stands for every blue, since a sea has many.
pub(super) fn sea_like(sheet: &Sheet, seas: &[Vec3]) -> Mask {
    let is_like = |colour: Vec3| seas.iter().any(|sea| sea.distance(colour) < SAME_COLOUR);
    let sea = sheet.colours.map(is_like);
    match blue_sea(sheet).filter(|_| seas.iter().any(|&sea| blueness(sea) > FAINTLY_BLUE)) {
        Some(blue) => blue.zip(&sea, |a, b| a || b),
        None => sea,
    }
}

/// From 0 for green, through yellow and brown, to 1 for grey and white.
fn altitude(colour: Vec3) -> f32 {
    let (most, least) = (colour.max_element(), colour.min_element());
    let redness = (colour.x - colour.y) / (most - least + 0.02);
    lerp(0.8 * ramp(-0.45, 0.65, redness), 1.0, ramp(0.16, 0.06, (most - least) / (most + 0.02)))
}

/// Tints are heights if the coasts are green and browns lie inland. Deserts, ice and the colours
/// of realms run down to the sea.
pub(super) fn heights_m(sheet: &Sheet, land: &Mask) -> Option<Plane> {
    let (mut altitude, inland) = (sheet.colours.map(altitude), land.inverse().distance());
    let shore = 4.0 * sheet.unit;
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
    let (coasts, interior) =
        (high_share(shore, 1.0 + 1.5 * shore), high_share(1.0 + 3.0 * shore, f32::MAX));
    (coasts < 0.15 && interior > 0.03 && interior > 2.0 * coasts && interior < 0.6).then_some(())?;
    altitude.fill_in(inland.map(|away| away > shore).values);
    let smooth = altitude.blurred((3.0 * sheet.unit) as usize);
    Some(smooth.map(|share| lerp(TINTED_M[0], TINTED_M[1], share.powi(3))))
}
