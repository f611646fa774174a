//! A GeoJSON feature collection, as it is written.

use std::io;
use std::io::Write;

use glam::DVec2;
use serde::Serialize;
use serde_json::Value;
use terrella_planet::{Bounds, LatLon};

/// Writes features as they come, one to a line.
pub(crate) struct Collection<'a> {
    pub(crate) out: &'a mut dyn Write,
    pub(crate) separator: &'static str,
}

impl Collection<'_> {
    pub(crate) fn add(
        &mut self,
        shape: &str,
        coordinates: impl Serialize,
        properties: Value,
    ) -> io::Result<()> {
        let separator = std::mem::replace(&mut self.separator, ",\n");
        let coordinates = serde_json::to_string(&coordinates)?;
        let geometry = format!(r#"{{"type":"{shape}","coordinates":{coordinates}}}"#);
        write!(
            self.out,
            r#"{separator}{{"type":"Feature","properties":{properties},"geometry":{geometry}}}"#
        )
    }
}

pub(crate) fn holds(bounds: Bounds, LatLon { lat, lon }: LatLon) -> bool {
    bounds.overlaps(Bounds { west: lon, south: lat, east: lon, north: lat })
}

pub(crate) fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    // Adding zero turns a negative zero into a plain one.
    (value * scale).round() / scale + 0.0
}

/// Longitude and latitude, to about a centimetre.
pub(crate) fn rounded_degrees(point: DVec2) -> DVec2 {
    point.map(|degrees| rounded(degrees, 7))
}
