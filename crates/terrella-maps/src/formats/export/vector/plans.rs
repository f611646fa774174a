//! Town plans as GeoJSON.

use std::io;

use glam::DVec2;
use serde_json::{Value, json};
use terrella_places::gazetteer::Gazetteer;
use terrella_places::town::TownPlan;
use terrella_planet::{Bounds, Error, LatLon};

use super::{Collection, ExportJob, VectorOptions, holds, rounded, rounded_degrees};

/// Bounds with a longer diagonal hold too many plans.
const WIDEST_KM: f64 = 100.0;

/// That of the town at a place, or else of every town within the bounds.
pub(super) fn write(
    job: &ExportJob,
    options: &VectorOptions,
    bounds: Bounds,
    collection: &mut Collection,
) -> io::Result<()> {
    let gazetteer = Gazetteer::of(job.world);
    let places = if let Some(at) = options.town_at {
        vec![gazetteer.planned_at(at).map_err(io::Error::other)?]
    } else {
        let centre = bounds.at(0.5, 0.5).direction();
        let radians = [0.0, 1.0]
            .map(|y| bounds.at(0.0, y).direction().distance(centre))
            .into_iter()
            .fold(0.0, f64::max);
        let refusal = format!(
            "plans need --at TOWN, or --bounds that are under {WIDEST_KM} km from corner to corner"
        );
        Error::refuse_if(2.0 * radians * job.world.recipe.radius_km > WIDEST_KM, &refusal)
            .map_err(io::Error::other)?;
        let mut near = gazetteer.planned_near(centre, radians);
        near.retain(|place| holds(bounds, LatLon::of(place.position())));
        near
    };
    places.iter().try_for_each(|place| {
        job.progress.check().map_err(io::Error::other)?;
        write_plan(&gazetteer.town_plan(place), collection)
    })
}

fn write_plan(plan: &TownPlan, collection: &mut Collection) -> io::Result<()> {
    let middle_lon = LatLon::of(plan.frame.centre).lon;
    // A town on 180° stays in one piece.
    let point = |at: &DVec2| {
        let LatLon { lat, lon } = LatLon::of(plan.frame.place(*at));
        rounded_degrees(DVec2::new(lon + 360.0 * ((middle_lon - lon) / 360.0).round(), lat))
    };
    let line = |line: &[DVec2]| json!(line.iter().map(point).collect::<Vec<_>>());
    let polygon = |outline: &[DVec2]| {
        let mut ring: Vec<DVec2> = outline.iter().chain(outline.first()).copied().collect();
        if ring.array_windows().map(|[from, to]| from.perp_dot(*to)).sum::<f64>() < 0.0 {
            ring.reverse();
        }
        json!([line(&ring)])
    };
    let mut add = |shape: &str, coordinates: Value, mut properties: Value| {
        properties["town"] = (*plan.id).into();
        properties
            .as_object_mut()
            .into_iter()
            .for_each(|all| all.retain(|_, value| !value.is_null() && value != ""));
        collection.add(shape, coordinates, properties)
    };
    for square in &plan.squares {
        add("Polygon", polygon(square), json!({ "kind": "square" }))?;
    }
    for street in &plan.streets {
        add(
            "LineString",
            line(&street.line),
            json!({ "kind": "street", "width_m": rounded(street.width_m, 1), "name": street.name }),
        )?;
    }
    for building in &plan.buildings {
        let (purpose, height_m): (&str, f64) =
            (building.purpose.into(), rounded(building.height_m.into(), 1));
        add(
            "Polygon",
            polygon(&building.outline),
            json!({ "kind": "building", "use": purpose, "height_m": height_m, "name": building.name, "note": building.note }),
        )?;
    }
    for parcel in &plan.parcels {
        add(
            "Polygon",
            polygon(&parcel.outline),
            json!({ "kind": "field", "use": <&str>::from(parcel.crop) }),
        )?;
    }
    for (kind, lines) in [("wall", &plan.walls), ("quay", &plan.quays)] {
        lines.iter().try_for_each(|own| add("LineString", line(own), json!({ "kind": kind })))?;
    }
    for (ends, width_m) in &plan.bridges {
        add(
            "LineString",
            line(ends),
            json!({ "kind": "bridge", "width_m": rounded(*width_m, 1) }),
        )?;
    }
    for (kind, spots) in [("gate", &plan.gates), ("ward", &plan.wards)] {
        spots.iter().try_for_each(|spot| {
            add("Point", json!(point(&spot.at)), json!({ "kind": kind, "name": spot.name }))
        })?;
    }
    Ok(())
}
