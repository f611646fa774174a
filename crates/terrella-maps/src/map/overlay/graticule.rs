//! Parallels and meridians at round angles, with their labels.

use glam::DVec2;
use terrella_planet::base::units::{figure, round_down};
use terrella_planet::{Bounds, LatLon};

use super::trace::trace;
use super::{MapCanvas, MapLayer, PixelRect};

pub fn draw(canvas: &mut MapCanvas) {
    let frame = canvas.frame;
    let (centre, reach) = frame.cap();
    let window = frame.degrees.unwrap_or_else(|| Bounds::around(centre, reach));
    let pixel_deg = frame.pixel_arc().to_degrees();
    let lat_step = round_angle(pixel_deg * 230.0 * canvas.unit);
    // Toward a pole, meridians crowd together.
    let crowding = frame.degrees.map_or(centre.truncate().length().max(reach.min(1.0)), |_| 1.0);
    let lon_step = round_angle(pixel_deg * 230.0 * canvas.unit / crowding).max(lat_step);

    let middle = LatLon::of(centre);
    let label_lat = ((middle.lat / lat_step).round() * lat_step).clamp(-60.0, 60.0);
    for lat in multiples(lat_step, window.south, window.north).filter(|lat| lat.abs() < 90.0) {
        let runs = line(canvas, |t| LatLon::new(lat, window.at(t, 0.0).lon));
        let is_closed =
            runs.first().and_then(|run| run.first()).zip(runs.last().and_then(|run| run.last()));
        let spot = if is_closed.is_some_and(|(start, end)| start.distance(*end) < 1.0) {
            frame.position_of(LatLon::new(lat, middle.lon + lon_step / 2.0).direction())
        } else {
            farthest(canvas, &runs, DVec2::NEG_X)
        };
        label(canvas, &angle(lat, ["N", "S"]), spot, DVec2::X);
    }
    let east = window.west + window.width();
    for lon in multiples(lon_step, window.west, east).filter(|lon| lon - window.west < 360.0) {
        let runs = line(canvas, |t| LatLon::new(window.at(0.0, t).lat, lon));
        let (spot, inward) = if frame.has_corners_off_the_map()
            || window.width() >= 360.0 && frame.degrees.is_none()
        {
            (frame.position_of(LatLon::new(label_lat, lon).direction()), DVec2::NEG_Y)
        } else {
            (farthest(canvas, &runs, DVec2::NEG_Y), DVec2::Y)
        };
        label(canvas, &angle((lon + 540.0) % 360.0 - 180.0, ["E", "W"]), spot, inward);
    }
}

fn round_angle(at_most_deg: f64) -> f64 {
    [30.0, 15.0].into_iter().find(|&step| step <= at_most_deg).unwrap_or(round_down(at_most_deg))
}

fn multiples(step: f64, low: f64, high: f64) -> impl Iterator<Item = f64> {
    // A sliver of a map can span any number of its own pixels' worth of degrees.
    const MOST: usize = 2000;
    ((low / step).ceil() as i64..=(high / step).floor() as i64)
        .map(move |i| i as f64 * step)
        .take(MOST)
}

/// Draws a line twice, pale and dark, so that it shows on any ground.
fn line(canvas: &mut MapCanvas, place: impl Fn(f64) -> LatLon) -> Vec<Vec<DVec2>> {
    let mut runs = Vec::new();
    trace(&canvas.frame, 180, |t| place(t).direction(), &mut runs);
    canvas.line(&runs, 1.7 * canvas.weight, MapLayer::Grid.ink(canvas.inks.paper, 0.22));
    canvas.line(&runs, 0.6 * canvas.weight, MapLayer::Grid.ink(canvas.inks.ink, 0.4));
    runs
}

/// The point of a line, within the frame, that lies farthest in a direction.
fn farthest(canvas: &MapCanvas, runs: &[Vec<DVec2>], direction: DVec2) -> Option<DVec2> {
    let steps = runs.iter().flat_map(|run| run.array_windows());
    let points = steps.flat_map(|&[a, b]| (0..=16).map(move |i| a.lerp(b, f64::from(i) / 16.0)));
    let points = points.filter(|&point| canvas.frame.holds(point));
    points.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))
}

fn angle(degrees: f64, [positive, negative]: [&str; 2]) -> String {
    let size = figure(degrees.abs(), 6);
    let side = if degrees > 0.0 { positive } else { negative };
    format!("{size}°{}", if size == "0" || size == "180" { "" } else { side })
}

fn label(canvas: &mut MapCanvas, words: &str, spot: Option<DVec2>, inward: DVec2) {
    let Some(spot) = spot else { return };
    let text = canvas.set(words, 12.0 * canvas.unit);
    let area = PixelRect::around(
        spot + inward * (text.size / 2.0 + 4.0 * canvas.unit + canvas.margin),
        text.size,
    );
    if canvas.placer.is_free(area) && canvas.frame.place_at(area.corner + area.size / 2.0).1 {
        canvas.label(&text, area.corner);
    }
}
