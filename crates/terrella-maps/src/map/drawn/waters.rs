//! Seas and lakes: their coasts, and the depth bands or water lines off them.

use glam::DVec2;
use terrella_planet::Units;
use terrella_planet::base::units::{Quantity, figure};

use super::CoverGrid;
use crate::Style;
use crate::map::overlay::key::SymbolKey;
use crate::map::overlay::{MapCanvas, MapLayer, PixelRect};
use crate::map::rgb;

/// Under a half, so that a narrow inlet stays open.
const SHORE: f32 = 0.46;
/// A shorter shore, in nominal pixels, would be a blot.
const LEAST_SHORE: [f64; 2] = [5.0, 11.0];
/// In nominal pixels: water that is narrower than the first has a shore as fine as the second.
const NARROW_WATER: f64 = 4.5;
const NARROW_SHORE: f64 = 0.6;
/// The depth in metres at which each band starts, and its colour.
const DEPTH_BANDS: [(f32, u32); 6] = [
    (0.0, 0xdcedf3),
    (200.0, 0xc9e2ee),
    (1000.0, 0xb7d7e9),
    (2500.0, 0xa6cce4),
    (4000.0, 0x96c0de),
    (5500.0, 0x85b2d6),
];
/// Each line's distance from the shore and its width, in nominal pixels, and its opacity.
const WATER_LINES: [(f64, f64, f32); 4] =
    [(2.8, 0.55, 0.62), (6.0, 0.5, 0.45), (10.2, 0.45, 0.3), (15.8, 0.4, 0.17)];

pub fn draw(canvas: &mut MapCanvas, sheet: &CoverGrid, style: Style) {
    let unit = canvas.unit;
    let inks = canvas.inks;
    let shores = sheet.water.rings(SHORE, LEAST_SHORE[usize::from(style.is_pictorial())] * unit);
    match style {
        Style::Atlas => {
            canvas.fill_rings(&shores, MapLayer::Water.ink(rgb(DEPTH_BANDS[0].1), 1.0));
            let depths_m =
                sheet.plane(|sample| (-sample.height_m).max(0.0).sqrt()).blurred(1.6 * unit);
            for &(depth_m, colour) in &DEPTH_BANDS[1..] {
                canvas.fill_rings(
                    &depths_m.rings(depth_m.sqrt(), 14.0 * unit),
                    MapLayer::Water.ink(rgb(colour), 1.0),
                );
            }
        }
        _ => water_lines(canvas, sheet, style == Style::Ink),
    }
    let width = if style.is_pictorial() { 1.25 } else { 0.7 };
    let colour = if style.is_pictorial() { inks.ink } else { inks.water };
    // Round water as narrow as an oxbow, the coast's pen would meet itself.
    let (broad, narrow): (Vec<_>, Vec<_>) =
        shores.into_iter().partition(|ring| mean_width(ring) > NARROW_WATER * unit);
    let fine = NARROW_SHORE * canvas.weight;
    let narrow: Vec<_> = narrow
        .into_iter()
        .filter(|ring| {
            !style.is_pictorial() || mean_width(ring) > 2.6 * fine.max(canvas.least_line)
        })
        .collect();
    canvas.line(&narrow, fine, MapLayer::Coasts.ink(colour, 1.0));
    canvas.line(&broad, width * canvas.weight, MapLayer::Coasts.ink(colour, 1.0));
}

/// Twice its area over its length.
fn mean_width(ring: &[DVec2]) -> f64 {
    let steps = || ring.array_windows().map(|&[from, to]| [from - ring[0], to - ring[0]]);
    steps().map(|[from, to]| from.perp_dot(to)).sum::<f64>().abs()
        / steps().map(|[from, to]| from.distance(to)).sum::<f64>()
}

/// They break off around the names that have been placed. Pure black cannot fade, so there the outer
/// ones are thinner and broken.
fn water_lines(canvas: &mut MapCanvas, sheet: &CoverGrid, is_black: bool) {
    let unit = canvas.symbol_unit();
    let offshore = sheet.water.blurred(1.5 * unit).distances().blurred(2.0 * unit);
    for (index, (distance, width, opacity)) in WATER_LINES.into_iter().enumerate() {
        let runs = canvas.clear_of_names(&offshore.rings((distance * unit) as f32, 16.0 * unit));
        let ink = MapLayer::Water.ink(canvas.inks.water, if is_black { 1.0 } else { opacity });
        match (is_black, index) {
            (true, 2) => canvas.dashed(&runs, 0.36 * canvas.weight, [22.0, 9.0], ink),
            (true, 3) => canvas.dashed(&runs, 0.36 * canvas.weight, [6.0, 15.0], ink),
            _ => canvas.line(&runs, width * canvas.weight * if is_black { 0.8 } else { 1.0 }, ink),
        }
    }
}

/// The atlas's tints of height and depth.
pub fn add_to_key(key: &mut SymbolKey, units: Units) {
    let unit = units.of(Quantity::HeightM);
    let heights = [4000.0, 2000.0, 1000.0, 200.0]
        .map(|metres| (metres, super::tints::atlas(metres, 1.0, 0.0)));
    let depths = [1, 4].map(|band| (-DEPTH_BANDS[band].0, rgb(DEPTH_BANDS[band].1)));
    for (metres, colour) in heights.into_iter().chain(depths) {
        let name = format!(
            "{} {}",
            figure((unit.shown(metres.into()) / 50.0).round() * 50.0, 0),
            unit.symbol
        );
        key.add(name, move |canvas, at| {
            let swatch = PixelRect::around(at, DVec2::new(20.0, 11.0) * canvas.unit).outline();
            canvas.fill(swatch.clone(), MapLayer::Frame.ink(colour, 1.0));
            canvas.line(&[swatch], 0.5 * canvas.unit, canvas.pen(0.7));
        });
    }
}
