//! The transverse Mercator projection of an ellipsoid, as in UTM, by Krüger's series to the third order.

use glam::{DVec2, DVec3};

use crate::LatLon;

/// The series holds within some thousands of kilometres of the central meridian. Farther places only
/// need to fall outside a picture, so they are held at this many radii.
const FARTHEST: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TransverseMercator {
    pub central_meridian: f64,
    /// The equatorial radius, times the scale on the central meridian.
    pub radius_m: f64,
    pub flattening: f64,
}

impl TransverseMercator {
    fn third_flattening(self) -> f64 {
        self.flattening / (2.0 - self.flattening)
    }

    fn rectifying_radius_m(self) -> f64 {
        let n = self.third_flattening();
        self.radius_m / (1.0 + n) * (1.0 + n * n / 4.0)
    }

    /// Metres east of the central meridian, and north of the equator.
    pub fn forward(self, direction: DVec3) -> DVec2 {
        let n = self.third_flattening();
        let eccentricity = 2.0 * n.sqrt() / (1.0 + n);
        let sin_lat = direction.z.clamp(-1.0 + 1e-15, 1.0 - 1e-15);
        let tan_conformal =
            libm::sinh(libm::atanh(sin_lat) - eccentricity * libm::atanh(eccentricity * sin_lat));
        let (sin_lon, cos_lon) =
            libm::sincos((LatLon::of(direction).lon - self.central_meridian).to_radians());
        let spherical = DVec2::new(
            libm::atanh(sin_lon / libm::hypot(1.0, tan_conformal)).clamp(-FARTHEST, FARTHEST),
            libm::atan2(tan_conformal, cos_lon),
        );
        let alpha = [
            n / 2.0 - 2.0 / 3.0 * n * n + 5.0 / 16.0 * n * n * n,
            13.0 / 48.0 * n * n - 0.6 * n * n * n,
            61.0 / 240.0 * n * n * n,
        ];
        (spherical + series(alpha, spherical)) * self.rectifying_radius_m()
    }

    pub fn inverse(self, metres: DVec2) -> DVec3 {
        let n = self.third_flattening();
        let point = metres / self.rectifying_radius_m();
        let beta = [
            n / 2.0 - 2.0 / 3.0 * n * n + 37.0 / 96.0 * n * n * n,
            n * n / 48.0 + n * n * n / 15.0,
            17.0 / 480.0 * n * n * n,
        ];
        let spherical = point - series(beta, point);
        let conformal = libm::asin(libm::sin(spherical.y) / libm::cosh(spherical.x));
        let delta = [
            2.0 * n - 2.0 / 3.0 * n * n - 2.0 * n * n * n,
            7.0 / 3.0 * n * n - 1.6 * n * n * n,
            56.0 / 15.0 * n * n * n,
        ];
        let lat = conformal + series(delta, DVec2::new(0.0, conformal)).y;
        let lon = libm::atan2(libm::sinh(spherical.x), libm::cos(spherical.y));
        LatLon::new(lat.to_degrees(), self.central_meridian + lon.to_degrees()).direction()
    }
}

/// The sum of `c[j] sin(2j z)`, for the complex `z` = northing + i easting.
fn series(coefficients: [f64; 3], point: DVec2) -> DVec2 {
    let term = |(coefficient, multiple): (f64, f64)| {
        let (sin, cos) = libm::sincos(multiple * point.y);
        coefficient
            * DVec2::new(cos * libm::sinh(multiple * point.x), sin * libm::cosh(multiple * point.x))
    };
    coefficients.into_iter().zip([2.0, 4.0, 6.0]).map(term).sum()
}
