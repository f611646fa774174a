//! A window of longitude and latitude.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use glam::DVec3;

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
    pub(crate) fn width(self) -> f64 {
        self.east - self.west + if self.west > self.east { 360.0 } else { 0.0 }
    }

    pub(crate) fn height(self) -> f64 {
        self.north - self.south
    }

    /// The place that is given shares of the way east and north.
    pub(crate) fn at(self, eastward: f64, northward: f64) -> LatLon {
        LatLon::new(self.south + self.height() * northward, self.west + self.width() * eastward)
    }

    /// The least window that holds all within `arc` radians of a place.
    pub(crate) fn around(centre: DVec3, arc: f64) -> Self {
        let LatLon { lat, lon } = LatLon::of(centre);
        let (south, north) = (lat - arc.to_degrees(), lat + arc.to_degrees());
        if south <= -90.0 || north >= 90.0 {
            return Self { south: south.max(-90.0), north: north.min(90.0), ..Self::WORLD };
        }
        let half = libm::asin((libm::sin(arc) / libm::cos(lat.to_radians())).min(1.0)).to_degrees();
        Self { west: lon - half, south, east: lon + half, north }
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        let starts_in = |a: Self, b: Self| (a.west - b.west).rem_euclid(360.0) <= b.width();
        (self.south <= other.north && other.south <= self.north)
            && (starts_in(self, other) || starts_in(other, self))
    }

    /// The same ground as one window within ±180°, or as two if it crosses that line.
    pub(crate) fn split_at_180(self) -> Vec<Self> {
        let east = if self.west > self.east { self.east + 360.0 } else { self.east };
        let part = |turn: f64| Self {
            west: (self.west + turn).max(-180.0),
            east: (east + turn).min(180.0),
            ..self
        };
        match self.width() < 360.0 {
            true => {
                [-360.0, 0.0, 360.0].map(part).into_iter().filter(|p| p.west < p.east).collect()
            }
            false => vec![Self { west: -180.0, east: 180.0, ..self }],
        }
    }

    /// The area on a sphere of radius 1.
    pub(crate) fn steradians(self) -> f64 {
        let sin = |degrees: f64| libm::sin(degrees.to_radians());
        self.width().to_radians() * (sin(self.north) - sin(self.south))
    }

    pub(crate) fn validate(self) -> Result<()> {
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
