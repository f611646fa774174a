//! A window of longitude and latitude.

use std::str::FromStr;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::base::parse;
use crate::{Error, LatLon, Result};

/// A window in degrees. It crosses 180° where `west` is greater than `east`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub west: f64,
    pub south: f64,
    pub east: f64,
    pub north: f64,
}

impl Bounds {
    pub const WORLD: Self = Self { west: -180.0, south: -90.0, east: 180.0, north: 90.0 };

    /// Degrees from west to east.
    #[doc(hidden)]
    pub fn width(self) -> f64 {
        self.east - self.west + if self.west > self.east { 360.0 } else { 0.0 }
    }

    #[doc(hidden)]
    pub fn height(self) -> f64 {
        self.north - self.south
    }

    /// The place that is given shares of the way east and north.
    #[doc(hidden)]
    pub fn at(self, eastward: f64, northward: f64) -> LatLon {
        LatLon::new(self.south + self.height() * northward, self.west + self.width() * eastward)
    }

    /// The least window that holds all within `arc` radians of a place.
    #[doc(hidden)]
    pub fn around(centre: DVec3, arc: f64) -> Self {
        let LatLon { lat, lon } = LatLon::of(centre);
        let south = lat - arc.to_degrees();
        let north = lat + arc.to_degrees();
        if south <= -90.0 || north >= 90.0 {
            return Self { south: south.max(-90.0), north: north.min(90.0), ..Self::WORLD };
        }
        let half = libm::asin((libm::sin(arc) / libm::cos(lat.to_radians())).min(1.0)).to_degrees();
        Self { west: lon - half, south, east: lon + half, north }
    }

    #[doc(hidden)]
    pub fn overlaps(self, other: Self) -> bool {
        let starts_in = |a: Self, b: Self| (a.west - b.west).rem_euclid(360.0) <= b.width();
        (self.south <= other.north && other.south <= self.north)
            && (starts_in(self, other) || starts_in(other, self))
    }

    /// The same ground as one window within ±180°, or as two if it crosses that line.
    #[doc(hidden)]
    pub fn split_at_180(self) -> Vec<Self> {
        let east = if self.west > self.east { self.east + 360.0 } else { self.east };
        let part = |turn: f64| Self {
            west: (self.west + turn).max(-180.0),
            east: (east + turn).min(180.0),
            ..self
        };
        if self.width() < 360.0 {
            [-360.0, 0.0, 360.0].map(part).into_iter().filter(|p| p.west < p.east).collect()
        } else {
            vec![Self { west: -180.0, east: 180.0, ..self }]
        }
    }

    /// The area on a sphere of radius 1.
    #[doc(hidden)]
    pub fn steradians(self) -> f64 {
        let sin = |degrees: f64| libm::sin(degrees.to_radians());
        self.width().to_radians() * (sin(self.north) - sin(self.south))
    }

    #[doc(hidden)]
    pub fn validate(self) -> Result<()> {
        Error::unless_within("the bounds' west", Some(self.west), -360.0..=360.0)?;
        Error::unless_within("the bounds' south", Some(self.south), -90.0..=90.0)?;
        Error::unless_within("the bounds' east", Some(self.east), -360.0..=360.0)?;
        Error::unless_within("the bounds' north", Some(self.north), -90.0..=90.0)?;
        let problem = if self.height() < 1e-6 {
            "south must be less than north"
        } else if !(1e-6..=360.0).contains(&self.width()) {
            "west and east must differ, by 360° at most"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(format!("the bounds are west,south,east,north, and {problem}")))
    }
}

/// Reads `WEST,SOUTH,EAST,NORTH`.
impl FromStr for Bounds {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let [west, south, east, north] = parse::numbers(text, |index, item| {
            crate::sphere::coordinates::degrees(item, index % 2 == 1)
        })?;
        let bounds = Self { west, south, east, north };
        bounds.validate().map(|()| bounds)
    }
}
