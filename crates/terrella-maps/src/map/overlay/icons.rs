//! The small signs that stand for towns, peaks and markers.

use std::f64::consts::TAU;

use glam::DVec2;
use tiny_skia::Path;

use super::canvas::path_through;
use super::{MapCanvas, MapLayer, Pen};
use crate::map::Hue;

/// The whole width of the halo around a sign, in nominal pixels.
pub(super) const HALO: f64 = 2.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Icon {
    Capital,
    City,
    Town,
    Village,
    Port,
    Castle,
    Tower,
    Ruin,
    Dungeon,
    Pin,
    Peak,
    Volcano,
    Pass,
    Crossing,
    Battlefield,
}

fn circle(y: f64, radius: f64) -> Vec<DVec2> {
    (0..=24)
        .map(|step| DVec2::new(0.0, y) + DVec2::from_angle(f64::from(step) * TAU / 24.0) * radius)
        .collect()
}

/// From pairs of x and y.
fn polygon(numbers: &[f64]) -> Vec<DVec2> {
    let corners = numbers.as_chunks().0;
    corners.iter().chain(corners.first()).map(|&corner| DVec2::from(corner)).collect()
}

/// From its right half.
fn symmetric(numbers: &[f64]) -> Vec<DVec2> {
    let mut half = polygon(numbers);
    half.pop();
    let left = half.iter().rev().map(|corner| *corner * DVec2::new(-1.0, 1.0));
    half.iter().copied().chain(left).chain(half.first().copied()).collect()
}

impl Icon {
    /// In nominal pixels.
    pub fn radius(self) -> f64 {
        match self {
            Self::Village => 2.2,
            Self::Crossing => 2.8,
            Self::Town => 3.1,
            Self::City | Self::Pin | Self::Peak | Self::Pass => 4.3,
            Self::Volcano | Self::Battlefield => 5.0,
            Self::Capital => 5.8,
            Self::Port | Self::Castle | Self::Tower | Self::Ruin | Self::Dungeon => 6.5,
        }
    }

    /// In radii, to be filled by the even-odd rule.
    #[rustfmt::skip]
    pub fn rings(self) -> Vec<Vec<DVec2>> {
        let star = |step: u8| {
            let radius = if step.is_multiple_of(2) { 0.74 } else { 0.3 };
            DVec2::from_angle(f64::from(step) * TAU / 10.0 - TAU / 4.0) * radius
        };
        match self {
            Self::Village | Self::Pin => vec![circle(0.0, 1.0)],
            Self::Town => vec![circle(0.0, 1.0), circle(0.0, 0.62)],
            Self::City => vec![circle(0.0, 1.0), circle(0.0, 0.75), circle(0.0, 0.45)],
            Self::Capital => vec![circle(0.0, 1.0), circle(0.0, 0.82), (0..=10).map(star).collect()],
            Self::Port => vec![circle(-0.74, 0.3), circle(-0.74, 0.12), symmetric(&[
                0.11, -0.45, 0.11, -0.32, 0.45, -0.32, 0.45, -0.12, 0.11, -0.12, 0.11, 0.68, 0.42, 0.58,
                0.6, 0.38, 0.44, 0.32, 0.9, 0.0, 0.94, 0.54, 0.79, 0.47, 0.52, 0.8, 0.0, 1.02,
            ])],
            Self::Castle => vec![symmetric(&[
                0.0, -0.5, 0.14, -0.5, 0.14, -0.25, 0.36, -0.25, 0.36, -0.9, 0.56, -0.9, 0.56, -0.64,
                0.76, -0.64, 0.76, -0.9, 0.96, -0.9, 0.9, 0.85, 0.24, 0.85, 0.24, 0.34, 0.0, 0.12,
            ])],
            Self::Tower => vec![symmetric(&[
                0.0, -1.0, 0.13, -1.0, 0.13, -0.76, 0.3, -0.76, 0.3, -1.0, 0.54, -1.0, 0.54, -0.5, 0.36, -0.36,
                0.48, 0.92, 0.14, 0.92, 0.14, 0.56, 0.0, 0.44,
            ])],
            Self::Ruin => vec![polygon(&[
                -0.95, 0.85, -0.95, 0.58, -0.75, 0.58, -0.75, -0.6, -0.92, -0.6, -0.92, -0.88, 0.3, -0.88,
                0.14, -0.6, 0.14, 0.58, 0.42, 0.58, 0.42, -0.1, 0.76, 0.16, 0.76, 0.58, 0.95, 0.58,
                0.95, 0.85,
            ]), polygon(&[-0.44, -0.6, -0.16, -0.6, -0.16, 0.58, -0.44, 0.58])],
            Self::Dungeon => vec![
                symmetric(&[0.0, -0.92, 0.4, -0.82, 0.7, -0.55, 0.85, -0.12, 0.85, 0.88]),
                symmetric(&[0.0, -0.45, 0.2, -0.38, 0.28, -0.18, 0.13, 0.06, 0.26, 0.58]),
            ],
            Self::Crossing => vec![symmetric(&[0.0, -1.0, 1.0, 0.0, 0.0, 1.0]), symmetric(&[0.0, -0.45, 0.45, 0.0, 0.0, 0.45])],
            Self::Battlefield => vec![symmetric(&[
                0.0, -0.16, 0.72, -0.88, 0.98, -0.98, 0.88, -0.72, 0.16, 0.0, 0.5, 0.34, 0.7, 0.14, 0.82, 0.26, 0.64, 0.48,
                0.98, 0.82, 0.82, 0.98, 0.48, 0.64, 0.26, 0.82, 0.14, 0.7, 0.34, 0.5, 0.0, 0.16,
            ])],
            Self::Peak => vec![symmetric(&[0.0, -0.9, 0.95, 0.7])],
            Self::Volcano => vec![symmetric(&[0.0, -0.4, 0.32, -0.68, 0.98, 0.7])],
            Self::Pass => [1.0, -1.0].map(|side| {
                let arc = polygon(&[-1.0, 0.75, -0.5, 0.22, 0.5, 0.22, 1.0, 0.75, 0.42, 0.5, -0.42, 0.5]);
                arc.into_iter().map(|corner| corner * side).collect()
            }).into(),
        }
    }

    /// The sign, and all that it covers.
    pub(super) fn paths(self, centre: DVec2, unit: f64) -> [Option<Path>; 2] {
        let mut rings = self.rings();
        rings
            .iter_mut()
            .flatten()
            .for_each(|corner| *corner = centre + *corner * self.radius() * unit);
        [path_through(&rings), path_through(&rings[..1])]
    }

    pub fn draw(self, canvas: &mut MapCanvas, centre: DVec2, hue: Hue, stratum: MapLayer) {
        let [sign, whole] = self.paths(centre, canvas.unit);
        let (colour, ..) = canvas.inks.of(hue);
        let paper = stratum.ink(canvas.inks.paper, 0.9);
        let width = (HALO * canvas.unit) as f32;
        canvas.add(whole, Pen::Fill, paper);
        canvas.add(sign.clone(), Pen::Line { width: 0.8 * width }, paper);
        canvas.add(sign, Pen::Fill, stratum.ink(colour, 1.0));
    }
}
