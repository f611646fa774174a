//! The legend, in the bottom left corner, and the scale bar, in the bottom right.

use std::sync::Arc;

use glam::DVec2;
use terrella_planet::Units;
use terrella_planet::base::units::{Quantity, figure, round_down};

use super::lettering::Text;
use super::{Furniture, MapCanvas, MapLayer, PixelRect};
use crate::map::{Legend, LegendKey, Ramp, Rgb, Tick};

// In nominal pixels.
const MARGIN: f64 = 14.0;
const PADDING: f64 = 11.0;
const TITLE: f64 = 13.5;
const SMALL: f64 = 11.0;
const BAR: DVec2 = DVec2::new(300.0, 12.0);
const SWATCH_ROW: f64 = 15.0;
/// A list longer than this is laid out low and wide, where it hides the least of a map.
const SHORT_LIST: usize = 7;
const LONGEST_SCALE: f64 = 230.0;

pub fn legend(canvas: &mut MapCanvas, legend: &Legend, put_at: Option<[f64; 2]>) {
    let title = canvas.set(&legend.title, TITLE * canvas.unit);
    match &legend.key {
        LegendKey::Bar(ramp, ticks) => bar(canvas, &title, ramp, ticks, put_at),
        LegendKey::Swatches(swatches) => swatch_list(canvas, &title, swatches, put_at),
    }
}

fn bar(
    canvas: &mut MapCanvas,
    title: &Arc<Text>,
    ramp: &Ramp,
    ticks: &[Tick],
    put_at: Option<[f64; 2]>,
) {
    let unit = canvas.unit;
    let size = DVec2::new((BAR.x * unit).max(title.size.x), BAR.y * unit).round();
    let corner = titled_card(canvas, title, size + DVec2::new(0.0, 18.0 * unit), put_at).round();
    for column in (0..size.x as u32).map(f64::from) {
        let strip = PixelRect { corner: corner + DVec2::X * column, size: size.with_x(1.0) };
        canvas.fill(
            strip.outline(),
            MapLayer::Frame.ink(ramp.colour_at(((column + 0.5) / size.x) as f32), 1.0),
        );
    }
    canvas.line(&[PixelRect { corner, size }.outline()], 0.7 * unit, canvas.pen(0.8));
    for tick in ticks {
        let foot = corner + size * DVec2::new(tick.position.into(), 1.0);
        canvas.line(&[vec![foot, foot + DVec2::Y * 4.0 * unit]], 0.8 * unit, canvas.pen(1.0));
        let text = canvas.set(&tick.label, SMALL * unit);
        let overhang = 5.0 * unit;
        let left = (foot.x - text.size.x / 2.0).min(corner.x + size.x + overhang - text.size.x);
        let at = DVec2::new(left.max(corner.x - overhang), foot.y + 5.0 * unit);
        canvas.write(&text, at);
    }
}

fn swatch_list(
    canvas: &mut MapCanvas,
    title: &Arc<Text>,
    swatches: &[(Rgb, String)],
    put_at: Option<[f64; 2]>,
) {
    let unit = canvas.unit;
    let names: Vec<Arc<Text>> =
        swatches.iter().map(|(_, name)| canvas.set(name, SMALL * unit)).collect();
    let widest = names.iter().map(|name| name.size.x).fold(0.0, f64::max);
    let cell = DVec2::new(widest + 32.0 * unit, SWATCH_ROW * unit);
    let fitting = (0.9 * f64::from(canvas.frame.size.x) / cell.x) as usize;
    let rows = swatches.len().div_ceil(swatches.len().div_ceil(SHORT_LIST).min(fitting).max(1));
    let columns = swatches.len().div_ceil(rows.max(1));
    let size = cell * DVec2::new(columns as f64, rows as f64) - DVec2::X * 10.0 * unit;
    let corner = titled_card(canvas, title, size, put_at);
    for (index, ((colour, _), name)) in swatches.iter().zip(&names).enumerate() {
        let at = corner + cell * DVec2::new((index / rows) as f64, (index % rows) as f64);
        let swatch =
            PixelRect { corner: at + DVec2::Y * 1.5 * unit, size: DVec2::new(16.0, 11.0) * unit };
        canvas.fill(swatch.outline(), MapLayer::Frame.ink(*colour, 1.0));
        canvas.line(&[swatch.outline()], 0.5 * unit, canvas.pen(0.6));
        canvas.write(name, at + DVec2::X * 22.0 * unit);
    }
}

/// Returns the corner of the room under the title.
pub(super) fn titled_card(
    canvas: &mut MapCanvas,
    title: &Arc<Text>,
    room: DVec2,
    put_at: Option<[f64; 2]>,
) -> DVec2 {
    let heading = title.size.y + if room.y > 0.0 { 6.0 * canvas.unit } else { 0.0 };
    let corner = card(canvas, DVec2::new(room.x.max(title.size.x), heading + room.y), 0.0, put_at);
    canvas.write(title, corner);
    corner + DVec2::Y * heading
}

/// Draws a card at the foot of the map, `across` from 0 at the left to 1 at the right, and returns
/// the corner of its contents. It rises above a card that is in its way.
fn card(canvas: &mut MapCanvas, contents: DVec2, across: f64, put_at: Option<[f64; 2]>) -> DVec2 {
    let margin = MARGIN * canvas.unit + canvas.margin;
    let padding = PADDING * canvas.unit;
    let size = contents + 2.0 * padding;
    let corner =
        margin + (canvas.frame.size.as_dvec2() - size - 2.0 * margin) * DVec2::new(across, 1.0);
    let raised = |steps: u8| PixelRect {
        corner: corner - DVec2::Y * MARGIN * canvas.unit * f64::from(steps),
        size,
    };
    let area = (0..30).map(raised).find(|&area| canvas.placer.is_free(area)).unwrap_or(raised(0));
    let area = if across == 0.0 { canvas.furnish(Furniture::Key, put_at, area) } else { area };
    canvas.fill(area.outline(), MapLayer::Frame.ink(canvas.inks.paper, 1.0));
    canvas.line(&[area.outline()], 0.7 * canvas.unit, canvas.pen(0.55));
    canvas.placer.take(area);
    area.corner + padding
}

pub fn scale_bar(canvas: &mut MapCanvas, radius_km: f64, units: Units, hex_km: Option<f64>) {
    let unit = canvas.unit;
    let distance = units.of(Quantity::DistanceKm);
    let per_pixel = canvas.frame.pixel_arcs().map(|arc| distance.shown(arc * radius_km));
    let longest_px = (LONGEST_SCALE * unit).min(f64::from(canvas.frame.size.x) * 0.4);
    let length = round_down(longest_px * per_pixel.max_element());
    // Where the map is stretched, one bar cannot be true both ways.
    let bars = if (per_pixel.x / per_pixel.y - 1.0).abs() < 0.03 {
        vec![(length, per_pixel.x, "")]
    } else {
        vec![
            (round_down(longest_px * per_pixel.x), per_pixel.x, " east–west"),
            (round_down(longest_px * per_pixel.y), per_pixel.y, " north–south"),
        ]
    };
    let caption = |&(length, per_pixel, way): &(f64, f64, &str)| {
        let words = format!("{} {}{way}", figure(length, 6), distance.symbol);
        (length / per_pixel, canvas.set(&words, SMALL * unit))
    };
    let bars: Vec<(f64, Arc<Text>)> = bars.iter().map(caption).collect();
    let hex_size =
        |km: f64| format!("Hexes of {} {}", figure(distance.shown(km), 1), distance.symbol);
    let hexes = hex_km.map(|km| canvas.set(&hex_size(km), SMALL * unit));

    let row = 16.0 * unit;
    let gap = 7.0 * unit;
    let widths = bars.iter().map(|(length_px, caption)| length_px + gap + caption.size.x);
    let width = widths.chain(hexes.iter().map(|text| text.size.x)).fold(0.0, f64::max);
    let rows = bars.len() + usize::from(hexes.is_some());
    let mut corner = card(canvas, DVec2::new(width, row * rows as f64 - 2.0 * unit), 1.0, None);
    for (length_px, caption) in &bars {
        let whole = PixelRect {
            corner: corner + DVec2::Y * 4.5 * unit,
            size: DVec2::new(*length_px, 5.0 * unit),
        };
        let fifth = whole.size * DVec2::new(0.2, 1.0);
        for dark in [0.0, 2.0, 4.0] {
            let part = PixelRect { corner: whole.corner + DVec2::X * fifth.x * dark, size: fifth };
            canvas.fill(part.outline(), canvas.pen(1.0));
        }
        canvas.line(&[whole.outline()], 0.8 * unit, canvas.pen(1.0));
        canvas.write(caption, corner + DVec2::X * (length_px + gap));
        corner.y += row;
    }
    if let Some(hexes) = hexes {
        canvas.write(&hexes, corner);
    }
}
