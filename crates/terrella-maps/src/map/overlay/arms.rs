//! The realms' coats of arms, beside their names.

use glam::DVec2;
use terrella_places::gazetteer::Gazetteer;
use terrella_places::lore::{SHIELD, shield_pieces};

use super::{MapCanvas, MapLayer, PagePart, PixelRect};

/// Half a shield's width, in nominal pixels.
const HALF_WIDTH: f64 = 13.0;
const TRIES: u8 = 60;

/// In black ink, a metal is white and a colour black.
pub fn draw(canvas: &mut MapCanvas, gazetteer: &Gazetteer, is_black: bool) {
    let half = HALF_WIDTH * canvas.unit;
    let armed = |part: &PagePart| match part {
        PagePart::Label(label) => {
            Some((label.middle, gazetteer.lore().chronicle.get(&label.id)?.arms?))
        }
        PagePart::Furniture(..) => None,
    };
    for (name_at, arms) in canvas.parts.iter().filter_map(armed).collect::<Vec<_>>() {
        let area = |at: DVec2| PixelRect::around(at, DVec2::new(2.2, 2.6) * half);
        let mut spiral = (0..TRIES).map(f64::from).map(|step| {
            name_at
                + DVec2::from_angle(2.4 * step).rotate(DVec2::NEG_Y) * half * (2.0 + 0.07 * step)
        });
        let Some(at) = spiral.find(|&at| canvas.placer.is_free(area(at))) else { continue };
        canvas.placer.take(area(at));
        for (outline, tincture) in shield_pieces(arms) {
            let colour =
                if is_black { [255 * u8::from(tincture.is_metal()); 3] } else { tincture.colour() };
            canvas.fill(
                outline.into_iter().map(|corner| at + corner * half).collect(),
                MapLayer::Towns.ink(colour, 1.0),
            );
        }
        let rim = SHIELD
            .iter()
            .chain(&SHIELD[..2])
            .map(|&corner| at + DVec2::from(corner) * half)
            .collect();
        canvas.line(&[rim], canvas.weight, MapLayer::Towns.ink(canvas.inks.ink, 1.0));
    }
}
