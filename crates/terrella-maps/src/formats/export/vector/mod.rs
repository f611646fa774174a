//! GeoJSON (RFC 7946): rivers, lakes and coasts, cut at the bounds and at 180°; markers; strokes;
//! and the gazetteer.

use std::io;
use std::io::Write;
use terrella_places::own::own_features;

use serde_json::json;
use terrella_places::world_state::PlaceKind;
use terrella_planet::files::draft::{DraftFile, Finished};
use terrella_planet::files::lon_lat;
use terrella_planet::{Bounds, Choice, Detail, LatLon, Result};

use super::{ExportJob, Feature, VectorOptions};
use collection::{Collection, holds, rounded, rounded_degrees};

mod collection;
mod places;
mod plans;
mod rivers;
mod shores;

pub(super) fn write(job: &ExportJob, options: &VectorOptions) -> Result<Finished> {
    let bounds = options.bounds.unwrap_or(Bounds::WORLD);
    let usual = if options.bounds.is_some() { Detail::Regional } else { Detail::World };
    let level = job.world.checked_level(job.detail.unwrap_or(usual))?;
    let mut kinds = Feature::ALL.to_vec();
    kinds.retain(|kind| options.features.contains(kind));
    // Fitting the roads settles their towns too, on the same tiles.
    kinds.sort_by_key(|&kind| kind != Feature::Roads);
    let count = kinds.len();

    DraftFile::create(job.path)?.fill(|out| {
        out.write_all(br#"{"type":"FeatureCollection","features":["#)?;
        let mut collection = Collection { out, separator: "\n" };
        for (index, kind) in kinds.into_iter().enumerate() {
            let span = index as f32 / count as f32..(index + 1) as f32 / count as f32;
            job.progress.begin("Tracing", span.clone()).map_err(io::Error::other)?;
            match kind {
                Feature::Rivers => rivers::write(
                    job,
                    options.min_discharge_m3s.unwrap_or(0.0),
                    bounds,
                    level,
                    &mut collection,
                )?,
                Feature::Lakes => shores::write_lakes(job, bounds, level, &mut collection)?,
                Feature::Coasts => shores::write_coasts(job, bounds, level, &mut collection)?,
                Feature::Markers => write_markers(job, bounds, &mut collection)?,
                Feature::Geography => places::write_places(
                    job,
                    options,
                    bounds,
                    PlaceKind::is_geography,
                    span,
                    &mut collection,
                )?,
                Feature::Towns => places::write_places(
                    job,
                    options,
                    bounds,
                    PlaceKind::is_built,
                    span,
                    &mut collection,
                )?,
                Feature::Realms => places::write_places(
                    job,
                    options,
                    bounds,
                    |kind| kind == PlaceKind::Realm,
                    span,
                    &mut collection,
                )?,
                Feature::Roads => places::write_roads(job, bounds, level, &mut collection)?,
                Feature::Crossings => places::write_crossings(job, bounds, level, &mut collection)?,
                Feature::Plan => plans::write(job, options, bounds, &mut collection)?,
                Feature::Own => write_own(job, bounds, &mut collection)?,
                Feature::Strokes => write_strokes(job, bounds, &mut collection)?,
            }
        }
        collection.out.write_all(b"\n]}\n")
    })
}

fn write_markers(job: &ExportJob, bounds: Bounds, collection: &mut Collection) -> io::Result<()> {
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

fn write_own(job: &ExportJob, bounds: Bounds, collection: &mut Collection) -> io::Result<()> {
    for (shape, mut properties) in own_features(job.world) {
        if shape
            .lines()
            .into_iter()
            .flatten()
            .any(|place| place.checked().is_ok_and(|place| holds(bounds, place)))
        {
            properties
                .as_object_mut()
                .into_iter()
                .for_each(|all| all.retain(|_, value| !value.is_null()));
            let (kind, coordinates) = shape.geojson();
            collection.add(kind, coordinates, properties)?;
        }
    }
    Ok(())
}

/// Strokes are neither cut nor rounded, so that they read back as the same strokes.
fn write_strokes(job: &ExportJob, bounds: Bounds, collection: &mut Collection) -> io::Result<()> {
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
