//! Map projections of a sphere of radius 1, each centred on 0°N 0°E, with y pointing north.

use std::f64::consts::{FRAC_PI_2, PI, SQRT_2};

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::LatLon;

/// How the globe is laid flat.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::VariantArray,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Projection {
    /// Even steps of longitude and latitude; for textures and data
    #[default]
    Equirectangular,
    /// The atlas's rounded world map
    Robinson,
    /// An ellipse on which areas are true
    Mollweide,
    /// Shapes are true and north is always up; neighbouring regions join
    Mercator,
    /// The globe as seen from far away
    Orthographic,
    /// Distances and bearings from the centre are true; for regions and poles
    Azimuthal,
}

/// Robinson's table: the length and height of every fifth parallel, as shares of the greatest.
#[rustfmt::skip]
const ROBINSON_LENGTH: [f64; 19] = [
    1.0, 0.9986, 0.9954, 0.99, 0.9822, 0.973, 0.96, 0.9427, 0.9216, 0.8962,
    0.8679, 0.835, 0.7986, 0.7597, 0.7186, 0.6732, 0.6213, 0.5722, 0.5322,
];
#[rustfmt::skip]
const ROBINSON_HEIGHT: [f64; 19] = [
    0.0, 0.062, 0.124, 0.186, 0.248, 0.31, 0.372, 0.434, 0.4958, 0.5571,
    0.6176, 0.6769, 0.7346, 0.7903, 0.8435, 0.8936, 0.9394, 0.9761, 1.0,
];

impl Projection {
    /// Whether the map's centre is a point, with no favoured line through it.
    #[doc(hidden)]
    pub fn is_azimuthal(self) -> bool {
        matches!(self, Self::Orthographic | Self::Azimuthal)
    }

    /// Half the width and height of the whole map.
    #[doc(hidden)]
    pub fn reach(self) -> DVec2 {
        match self {
            Self::Equirectangular => DVec2::new(PI, FRAC_PI_2),
            Self::Robinson => DVec2::new(0.8487 * PI, 1.3523),
            Self::Mollweide => DVec2::new(2.0 * SQRT_2, SQRT_2),
            Self::Mercator | Self::Azimuthal => DVec2::splat(PI),
            Self::Orthographic => DVec2::ONE,
        }
    }

    /// `None` on the far side of an orthographic globe.
    #[doc(hidden)]
    pub fn forward(self, place: DVec3) -> Option<DVec2> {
        let LatLon { lat, lon } = LatLon::of(place);
        let sideways = DVec2::new(place.y, place.z);
        let (length, height) = match self {
            Self::Orthographic => return (place.x >= 0.0).then_some(sideways),
            Self::Azimuthal => {
                let arc = libm::atan2(sideways.length(), place.x);
                return Some(sideways.normalize_or(DVec2::X) * arc);
            }
            Self::Equirectangular => (1.0, lat / 90.0),
            Self::Mercator => (1.0, libm::atanh(place.z.clamp(-0.999_99, 0.999_99)) / PI),
            Self::Robinson => {
                let row = lat.abs() / 5.0;
                (spline(&ROBINSON_LENGTH, row), spline(&ROBINSON_HEIGHT, row).copysign(lat))
            }
            Self::Mollweide => {
                let angle = solve(|a| 2.0 * a + libm::sin(2.0 * a), FRAC_PI_2, PI * place.z.abs());
                (libm::cos(angle), libm::sin(angle).copysign(lat))
            }
        };
        Some(self.reach() * DVec2::new(length * lon / 180.0, height))
    }

    /// The place at a point, and whether the point is on the map; off it, a place on its edge.
    /// The rectangular maps go on without end.
    #[doc(hidden)]
    pub fn inverse(self, point: DVec2) -> (DVec3, bool) {
        let share = point / self.reach();
        let height = share.y.clamp(-1.0, 1.0);
        let (lat, length) = match self {
            Self::Orthographic | Self::Azimuthal => {
                let out = share.length().min(1.0);
                let (sin, cos) = match self {
                    Self::Orthographic => (out, (1.0 - out * out).sqrt()),
                    _ => libm::sincos(out * PI),
                };
                let sideways = point.normalize_or_zero() * sin;
                return (DVec3::new(cos, sideways.x, sideways.y), out < 1.0);
            }
            Self::Equirectangular | Self::Mercator => {
                let lat =
                    if self == Self::Mercator { libm::atan(libm::sinh(point.y)) } else { point.y };
                return (LatLon::new(lat.to_degrees(), point.x.to_degrees()).direction(), true);
            }
            Self::Robinson => {
                let row = robinson_row(height.abs());
                ((row * 5.0).copysign(height), spline(&ROBINSON_LENGTH, row))
            }
            Self::Mollweide => {
                let length = (1.0 - height * height).sqrt();
                let sin_lat = 2.0 * (libm::asin(height) + height * length) / PI;
                (libm::asin(sin_lat.clamp(-1.0, 1.0)).to_degrees(), length)
            }
        };
        let lon = 180.0 * (share.x / length.max(1e-12)).clamp(-1.0, 1.0);
        (LatLon::new(lat, lon).direction(), share.x.abs() <= length && height == share.y)
    }
}

/// Catmull-Rom through a table's entries, so that no row of it shows as a crease.
fn spline(table: &[f64; 19], row: f64) -> f64 {
    let low = (row as usize).min(17);
    let b = table[low];
    let c = table[low + 1];
    let t = row - low as f64;
    let a = low.checked_sub(1).map_or(2.0 * b - c, |before| table[before]);
    let d = table.get(low + 2).copied().unwrap_or(2.0 * c - b);
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

fn robinson_row(height: f64) -> f64 {
    let low = ROBINSON_HEIGHT.partition_point(|&entry| entry <= height).clamp(1, 18) - 1;
    let rise = ROBINSON_HEIGHT[low + 1] - ROBINSON_HEIGHT[low];
    (0..7).fold(low as f64, |row, _| row + (height - spline(&ROBINSON_HEIGHT, row)) / rise)
}

/// Where between 0 and `limit` a rising function reaches `target`.
fn solve(rising: impl Fn(f64) -> f64, limit: f64, target: f64) -> f64 {
    let halve = |(low, high): (f64, f64), _| match f64::midpoint(low, high) {
        middle if rising(middle) < target => (middle, high),
        middle => (low, middle),
    };
    (0..40).fold((0.0, limit), halve).0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Choice;

    #[test]
    fn each_inverse_undoes_its_projection() {
        for &projection in Projection::ALL {
            for (lat, lon) in (-12..=12).flat_map(|y| (-8..=8).map(move |x| (7 * y, 21 * x))) {
                let place = LatLon::new(lat.into(), lon.into()).direction();
                let Some(point) = projection.forward(place) else { continue };
                let (back, is_on_map) = projection.inverse(point);
                assert!(is_on_map && back.distance(place) < 1e-6, "{projection:?} {lat} {lon}");
            }
        }
    }

    #[test]
    fn places_fall_where_proj_puts_them() {
        let place = LatLon::new(50.0, 60.0).direction();
        for (projection, x, y) in [
            (Projection::Robinson, 0.7714, 0.8352),
            (Projection::Mollweide, 0.7155, 0.9209),
            (Projection::Mercator, PI / 3.0, 1.0107),
            (Projection::Orthographic, 0.5567, 0.7660),
            (Projection::Azimuthal, 0.7311, 1.0060),
        ] {
            let point = projection.forward(place).unwrap();
            assert!(point.distance(DVec2::new(x, y)) < 2e-4, "{projection:?} {point}");
        }
    }
}
