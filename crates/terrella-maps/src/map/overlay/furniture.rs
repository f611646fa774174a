//! What makes a picture a map to hang: its rim, a frame, a title and a compass rose.

use std::f64::consts::TAU;

use glam::DVec2;
use terrella_planet::LatLon;

use super::{Font, Furniture, MapCanvas, MapLayer, PixelRect, Typeface};

// In nominal pixels.
const FRAME_WIDTH: f64 = 26.0;
const CHEQUER: DVec2 = DVec2::new(46.0, 4.5);
const INSET: f64 = 18.0;
const TITLE_SIZE: f64 = 30.0;
const ROSE_RADIUS: f64 = 44.0;

fn page(canvas: &MapCanvas) -> PixelRect {
    PixelRect { corner: DVec2::ZERO, size: canvas.frame.size.as_dvec2() }
}

/// A fine line round a map that does not fill its page, and paper outside it if `has_paper`.
pub fn rim(canvas: &mut MapCanvas, has_paper: bool) {
    let frame = canvas.frame;
    if !frame.has_corners_off_the_map() {
        return;
    }
    let (middle, farthest) = frame.whole_map();
    let width = 1.2 * canvas.unit;
    let edge = |step: u32| {
        let (sin, cos) = libm::sincos(f64::from(step) * TAU / 4096.0);
        let at = |distance: f64| middle + DVec2::new(cos, sin) * distance;
        let halve = |(on, off): (f64, f64), _| match on.midpoint(off) {
            half if frame.place_at(at(half)).1 => (half, off),
            half => (on, half),
        };
        at((0..32).fold((0.0, farthest), halve).0 - width / 2.0)
    };
    let rim: Vec<DVec2> = (0..=4096).map(edge).collect();
    if has_paper {
        let outside = page(canvas).grown(2.0 * farthest).outline();
        canvas.fill_rings(&[outside, rim.clone()], MapLayer::Margin.ink(canvas.inks.paper, 1.0));
    }
    let stratum = if has_paper { MapLayer::Margin } else { MapLayer::Grid };
    canvas.line(&[rim], width, stratum.ink(canvas.inks.ink, 0.8));
}

/// A margin of paper over the map's edges, with a chequered neat line.
pub fn frame(canvas: &mut MapCanvas) {
    let page = page(canvas);
    let unit = canvas.unit;
    canvas.reserve_margin(canvas.margin + (FRAME_WIDTH * unit).min(0.08 * page.size.min_element()));
    let inner = page.grown(-canvas.margin);
    let chequer = inner.grown(CHEQUER.y * unit);
    let outer = inner.grown(2.1 * CHEQUER.y * unit);
    canvas.fill_rings(
        &[page.outline(), inner.outline()],
        MapLayer::Frame.ink(canvas.inks.paper, 1.0),
    );
    let mut blocks = Vec::new();
    for (along, across) in [(DVec2::X, DVec2::Y), (DVec2::Y, DVec2::X)] {
        let length = inner.size.dot(along);
        let breadth = inner.size.dot(across);
        let count = (length / (CHEQUER.x * unit)) as u32 | 1;
        let size = along * length / f64::from(count) + across * CHEQUER.y * unit;
        for side in [-CHEQUER.y * unit, breadth] {
            let corner =
                |index: u32| inner.corner + along * size * f64::from(index) + across * side;
            blocks.extend(
                (0..count)
                    .step_by(2)
                    .map(|index| PixelRect { corner: corner(index), size }.outline()),
            );
        }
    }
    canvas.fill_rings(&blocks, canvas.pen(1.0));
    canvas.line(&[inner.outline(), chequer.outline()], 0.8 * unit, canvas.pen(1.0));
    canvas.line(&[outer.outline()], 1.9 * unit, canvas.pen(1.0));
}

/// The free corner or side that hides the least land.
fn quiet_room(canvas: &MapCanvas, size: DVec2, is_land: &dyn Fn(DVec2) -> bool) -> PixelRect {
    let within = page(canvas).grown(-canvas.margin - INSET * canvas.unit);
    let spots = [
        [0.0, 0.0],
        [1.0, 0.0],
        [0.5, 0.0],
        [0.0, 1.0],
        [1.0, 1.0],
        [0.0, 0.4],
        [1.0, 0.4],
        [0.5, 1.0],
    ];
    let areas = spots.map(|spot| PixelRect {
        corner: within.corner + (within.size - size) * DVec2::from(spot),
        size,
    });
    let hidden = |area: &PixelRect| {
        let points =
            (0..36).map(|i| area.corner + size * DVec2::new((i % 6).into(), (i / 6).into()) / 5.0);
        points.filter(|&point| is_land(point)).count() / 5
    };
    areas
        .into_iter()
        .filter(|&area| canvas.placer.is_free(area))
        .min_by_key(hidden)
        .unwrap_or(areas[0])
}

pub fn title(
    canvas: &mut MapCanvas,
    words: &str,
    put_at: Option<[f64; 2]>,
    is_land: &dyn Fn(DVec2) -> bool,
) {
    let unit = canvas.unit;
    let room = 0.6 * f64::from(canvas.frame.size.x).min(f64::from(canvas.frame.size.y) * 1.1)
        - canvas.margin;
    let natural = canvas.set_in(words, Font::new(Typeface::Book, TITLE_SIZE * unit));
    let size = TITLE_SIZE * unit * (room / natural.size.x.max(1.0)).min(1.0);
    let text = canvas.set_in(words, Font::new(Typeface::Book, size));
    let area = canvas.furnish(
        Furniture::Title,
        put_at,
        quiet_room(canvas, text.size + DVec2::new(52.0, 22.0) * unit, is_land),
    );
    // A tablet with its corners scooped out.
    let tablet = |inset: f64| {
        let radius = (9.0 + inset) * unit;
        let corners =
            [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y, DVec2::ZERO].into_iter().zip(0u8..);
        let scoop = |(corner, turn): (DVec2, u8)| {
            let clipped = (inset * unit / radius).asin();
            let angle = move |step: u8| {
                (1.0 + f64::from(turn)) * TAU / 4.0
                    - clipped
                    - f64::from(step) / 8.0 * (TAU / 4.0 - 2.0 * clipped)
            };
            (0..=8).map(move |step| {
                area.corner + area.size * corner + DVec2::from_angle(angle(step)) * radius
            })
        };
        corners.flat_map(scoop).collect::<Vec<DVec2>>()
    };
    canvas.fill(tablet(0.0)[..36].to_vec(), MapLayer::Frame.ink(canvas.inks.paper, 1.0));
    canvas.line(&[tablet(0.0)], 1.6 * unit, canvas.pen(1.0));
    canvas.line(&[tablet(3.6)], 0.6 * unit, canvas.pen(1.0));
    canvas.write(&text, area.centre() - text.size * DVec2::new(0.5, 0.52));
}

/// It points to the north of the spot where it stands.
pub fn compass(canvas: &mut MapCanvas, put_at: Option<[f64; 2]>, is_land: &dyn Fn(DVec2) -> bool) {
    let frame = canvas.frame;
    let unit = canvas.unit;
    let radius = (ROSE_RADIUS * unit).min(0.075 * f64::from(frame.size.min_element()));
    let centre = canvas
        .furnish(
            Furniture::Compass,
            put_at,
            quiet_room(canvas, DVec2::splat(2.8 * radius), is_land),
        )
        .centre();
    let (place, is_on_map) = frame.place_at(centre);
    let ahead = frame
        .position_of((place + LatLon::of(place).east_north().1 * 1e-5).normalize())
        .filter(|_| is_on_map);
    let north = ahead.and_then(|ahead| (ahead - centre).try_normalize()).unwrap_or(DVec2::NEG_Y);
    let at = |turns: f64, reach: f64| {
        centre + north.rotate(DVec2::from_angle(turns * TAU)) * reach * radius
    };
    let ring =
        |reach: f64| (0..=72).map(|step| at(f64::from(step) / 72.0, reach)).collect::<Vec<DVec2>>();
    let paper = MapLayer::Frame.ink(canvas.inks.paper, 1.0);
    canvas.fill_rings(&[ring(0.7), ring(0.6)], paper);
    let ticks =
        (0..32).map(|step| [0.6, 0.7].map(|reach| at(f64::from(step) / 32.0, reach)).to_vec());
    canvas.line(
        &ticks.chain([ring(0.7), ring(0.6)]).collect::<Vec<_>>(),
        0.6 * unit,
        canvas.pen(1.0),
    );
    for (count, first, reach, waist) in
        [(8, 0.0625, 0.52, 0.12), (4, 0.125, 0.74, 0.16), (4, 0.0, 1.0, 0.19)]
    {
        for point in 0..count {
            let turns = first + f64::from(point) / f64::from(count);
            let half =
                |side: f64| vec![centre, at(turns, reach), at(turns + side / 8.0, waist), centre];
            canvas.fill(half(-1.0), paper);
            canvas.fill(half(1.0), canvas.pen(1.0));
            canvas.line(&[half(-1.0), half(1.0)], 0.6 * unit, canvas.pen(1.0));
        }
    }
    let letter = canvas.set_in("N", Font::new(Typeface::Book, 0.42 * radius));
    canvas.letter(
        super::TextRun::level(&letter, at(0.0, 1.22) - letter.size / 2.0),
        crate::map::Hue::Town,
    );
}
