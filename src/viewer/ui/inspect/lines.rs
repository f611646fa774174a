//! Lines on the ground, as the panels draw them.

use bevy_egui::egui::{Color32, Painter, Pos2, Shape, Stroke};
use terrella_planet::LatLon;

pub(super) const SHADE: Color32 = Color32::from_black_alpha(205);

/// Where a place is on the screen, if it can be seen.
pub type ScreenProjector<'a> = &'a dyn Fn(LatLon) -> Option<Pos2>;

/// Breaks where it goes out of sight, and where it leaps from one side of a map to the other.
pub fn polyline(
    painter: &Painter,
    project: ScreenProjector,
    places: impl Iterator<Item = LatLon>,
    stroke: Stroke,
) {
    let points: Vec<Option<Pos2>> = places.map(project).collect();
    let clip = painter.clip_rect();
    let is_joined = |a: &Option<Pos2>, b: &Option<Pos2>| {
        a.zip(*b).is_some_and(|(a, b)| {
            (a.x - b.x).abs() < 0.4 * clip.width() || !clip.contains(a) || !clip.contains(b)
        })
    };
    for run in points.chunk_by(is_joined).filter(|run| run.len() > 1) {
        let run: Vec<Pos2> = run.iter().flatten().copied().collect();
        painter.add(Shape::line(run.clone(), Stroke::new(stroke.width + 2.0, SHADE)));
        painter.add(Shape::line(run, stroke));
    }
}
