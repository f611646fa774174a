//! Markers: a dot, and the name beside it where there is room.

use glam::DVec2;

use super::canvas::{Area, Canvas, INK, Ink, PAPER};
use crate::Marker;
use crate::map::{Rgb, rgb};

const DOT: Rgb = rgb(0xc8372d);
/// Where a name may go, from best to worst.
const SIDES: [[f64; 2]; 8] = [
    [1.0, 0.0],
    [-1.0, 0.0],
    [0.0, -1.0],
    [0.0, 1.0],
    [1.0, -1.0],
    [1.0, 1.0],
    [-1.0, -1.0],
    [-1.0, 1.0],
];

/// Returns a note for each name that could not be drawn in full.
pub(super) fn draw(canvas: &mut Canvas, markers: &[Marker]) -> Vec<String> {
    let (frame, unit) = (canvas.frame, canvas.unit);
    let spot =
        |marker: &Marker| frame.position_of(marker.place.direction()).filter(|&s| frame.holds(s));
    let shown: Vec<(DVec2, &str)> =
        markers.iter().filter_map(|m| Some((spot(m)?, &*m.name))).collect();
    for &(spot, _) in &shown {
        for (radius, colour) in [(5.6, PAPER), (4.4, INK), (3.3, DOT)] {
            canvas.disc(spot, radius * unit, Ink::label(colour, 1.0));
        }
        canvas.take(Area::around(spot, DVec2::splat(11.0 * unit)));
    }
    let mut notes = Vec::new();
    for (spot, name) in shown {
        let name = crate::base::parse::shortened(name, Marker::LONGEST_NAME);
        let text = canvas.set(&name, 15.0 * unit);
        let beside = |side: [f64; 2]| spot + DVec2::from(side) * (text.size / 2.0 + 8.5 * unit);
        let areas = SIDES.map(|side| Area::around(beside(side), text.size));
        let area = areas.into_iter().find(|&area| canvas.is_free(area)).unwrap_or(areas[0]);
        canvas.label(&text, area.corner);
        if !text.is_complete {
            notes.push(format!(
                "No installed font has all the letters of {name:?}, so some are drawn as boxes. \
                 Install a font for that script, such as Noto."
            ));
        }
    }
    notes
}
