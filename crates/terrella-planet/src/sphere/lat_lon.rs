//! Latitude and longitude.

use glam::DVec3;
use serde::{Deserialize, Serialize};

/// A place on the planet, in degrees north and east.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LatLon {
    pub lat: f64,
    pub lon: f64,
}

impl LatLon {
    pub fn new(lat: f64, lon: f64) -> Self {
        Self { lat, lon }
    }

    #[doc(hidden)]
    pub fn direction(self) -> DVec3 {
        let (sin_lat, cos_lat) = libm::sincos(self.lat.to_radians());
        let (sin_lon, cos_lon) = libm::sincos(self.lon.to_radians());
        DVec3::new(cos_lat * cos_lon, cos_lat * sin_lon, sin_lat)
    }

    #[doc(hidden)]
    pub fn of(direction: DVec3) -> Self {
        Self {
            lat: libm::atan2(direction.z, direction.truncate().length()).to_degrees(),
            lon: libm::atan2(direction.y, direction.x).to_degrees(),
        }
    }

    /// Unit vectors that point east and north from here.
    #[doc(hidden)]
    pub fn east_north(self) -> (DVec3, DVec3) {
        let (sin_lon, cos_lon) = libm::sincos(self.lon.to_radians());
        let east = DVec3::new(-sin_lon, cos_lon, 0.0);
        (east, self.direction().cross(east))
    }
}

/// In radians, and exact for places that are very close.
#[inline]
pub fn arc_between(a: DVec3, b: DVec3) -> f64 {
    libm::atan2(a.cross(b).length(), a.dot(b))
}
