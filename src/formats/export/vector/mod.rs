//! GeoJSON (RFC 7946): rivers, lakes and coasts, cut at the bounds and at 180°; markers; strokes;
//! and the gazetteer.

mod places;
mod rivers;
mod shores;

use std::io::{self, Write};

use glam::DVec2;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Bounds, Feature, Job};
use crate::formats::draft::{Draft, Finished};
use crate::formats::lon_lat;
use crate::world::Kind;
use crate::{Detail, LatLon, Layer, Result};

pub(super) fn write(job: &Job) -> Result<Finished> {
    let implied = match job.export.layer {
        _ if !job.export.features.is_empty() => &job.export.features[..],
        Layer::Rivers => &[Feature::Rivers],
        _ => &[Feature::Lakes, Feature::Coasts],
    };
    let bounds = job.export.bounds.unwrap_or(Bounds::WORLD);
    let usual = if job.export.bounds.is_some() { Detail::Regional } else { Detail::World };
    let level = job.world.checked_level(job.export.detail.unwrap_or(usual))?;
    let mut kinds = <Feature as clap::ValueEnum>::value_variants().to_vec();
    kinds.retain(|kind| implied.contains(kind));
    // Fitting the roads settles their towns too, on the same tiles.
    kinds.sort_by_key(|&kind| kind != Feature::Roads);

    Draft::create(job.path)?.fill(|out| {
        out.write_all(br#"{"type":"FeatureCollection","features":["#)?;
        let mut collection = Collection { out, separator: "\n" };
        for (index, kind) in kinds.into_iter().enumerate() {
            let span =
                index as f32 / implied.len() as f32..(index + 1) as f32 / implied.len() as f32;
            job.progress.begin("Tracing", span.clone()).map_err(io::Error::other)?;
            match kind {
                Feature::Rivers => rivers::write(job, bounds, level, &mut collection)?,
                Feature::Lakes => shores::write_lakes(job, bounds, level, &mut collection)?,
                Feature::Coasts => shores::write_coasts(job, bounds, level, &mut collection)?,
                Feature::Markers => write_markers(job, bounds, &mut collection)?,
                Feature::Geography => {
                    places::write_places(job, bounds, Kind::is_geography, span, &mut collection)?
                }
                Feature::Towns => {
                    places::write_places(job, bounds, Kind::is_settlement, span, &mut collection)?
                }
                Feature::Realms => places::write_places(
                    job,
                    bounds,
                    |kind| kind == Kind::Realm,
                    span,
                    &mut collection,
                )?,
                Feature::Roads => places::write_roads(job, bounds, level, &mut collection)?,
                Feature::Crossings => places::write_crossings(job, bounds, level, &mut collection)?,
                Feature::Strokes => write_strokes(job, bounds, &mut collection)?,
            }
        }
        collection.out.write_all(b"\n]}\n")
    })
}

/// Writes features as they come, one to a line.
struct Collection<'a> {
    out: &'a mut dyn Write,
    separator: &'static str,
}

impl Collection<'_> {
    fn add(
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

fn write_markers(job: &Job, bounds: Bounds, collection: &mut Collection) -> io::Result<()> {
    for marker in job.markers {
        let place = marker.place.checked().map_err(io::Error::other)?;
        if holds(bounds, place) {
            let properties = json!({
                "kind": "marker",
                "name": marker.name,
                "note": marker.note,
                "icon": marker.kind,
                "importance": marker.importance,
                "is_secret": marker.is_secret,
            });
            collection.add("Point", [place.lon, place.lat], properties)?;
        }
    }
    Ok(())
}

/// Strokes are neither cut nor rounded, so that they read back as the same strokes.
fn write_strokes(job: &Job, bounds: Bounds, collection: &mut Collection) -> io::Result<()> {
    let sculpting = job.world.sculpting();
    let is_within = |place: &LatLon| place.checked().is_ok_and(|place| holds(bounds, place));
    for stroke in sculpting.strokes.iter().filter(|stroke| stroke.places.iter().any(is_within)) {
        let has_moved = stroke.sea_level_m != 0.0 || sculpting.sea_level_m != 0.0;
        let numbers = [
            ("radius_km", stroke.radius_km),
            ("height_m", stroke.height_m),
            ("amount", stroke.amount),
            ("sea_level_m", has_moved.then_some(stroke.sea_level_m)),
        ];
        let mut properties = json!({ "tool": stroke.brush });
        for (key, number) in numbers.into_iter().filter(|(_, number)| number.is_some()) {
            properties[key] = json!(number);
        }
        let points: Vec<_> = stroke.places.iter().map(|place| [place.lon, place.lat]).collect();
        match points[..] {
            _ if stroke.is_outline => {
                collection.add("Polygon", lon_lat::write_rings(stroke), properties)?;
            }
            [point] => collection.add("Point", point, properties)?,
            _ if stroke.brush.is_stamp() => collection.add("MultiPoint", points, properties)?,
            _ => collection.add("LineString", lon_lat::write_line(&stroke.places), properties)?,
        }
    }
    Ok(())
}

fn holds(bounds: Bounds, LatLon { lat, lon }: LatLon) -> bool {
    bounds.overlaps(Bounds { west: lon, south: lat, east: lon, north: lat })
}

fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    // Adding zero turns a negative zero into a plain one.
    (value * scale).round() / scale + 0.0
}

/// Longitude and latitude, to about a centimetre.
fn rounded_degrees(point: DVec2) -> DVec2 {
    point.map(|degrees| rounded(degrees, 7))
}
