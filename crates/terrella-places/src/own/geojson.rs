//! The user's places as GeoJSON features, both ways.

use std::path::Path;

use serde_json::{Value, json};
use terrella_planet::base::parse;
use terrella_planet::files::geojson::{at, features, known, place, shapes, wrong};
use terrella_planet::files::lon_lat;
use terrella_planet::{Brush, Error, LatLon, Result, Stroke, updated};

use super::OwnPlace;
use super::place::{kind_called, people};
use crate::WorldState;
use crate::gazetteer::register;
use crate::world_state::{DrawnShape, PlaceKind};

const KEYS: [&str; 12] = [
    "id",
    "kind",
    "name",
    "note",
    "is_secret",
    "population",
    "label_at",
    "importance",
    "icon",
    "snap",
    "is_deleted",
    "secret",
];

pub(super) fn read(path: &Path, bytes: &[u8]) -> Result<Vec<OwnPlace>> {
    let features = features(path, bytes)?;
    let read = |(number, feature): (usize, &Value)| {
        places_of(feature).map_err(|error| at(path, number, &error))
    };
    Ok((1..).zip(&features).map(read).collect::<Result<Vec<_>>>()?.concat())
}

/// A GIS keeps numbers and switches as text, and an empty cell as "".
fn text(key: &str, value: &Value) -> Result<Option<String>> {
    match value {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text.clone()).filter(|text| !text.trim().is_empty())),
        Value::Number(_) | Value::Bool(_) => Ok(Some(value.to_string())),
        _ => wrong(&format!("{key} must be text or a number"), value),
    }
}

/// A feature of several points or lines gives a place for each.
fn places_of(feature: &Value) -> Result<Vec<OwnPlace>> {
    let mut properties = feature["properties"].clone();
    if let Some(notes) = properties
        .as_object_mut()
        .filter(|all| !all.contains_key("note"))
        .and_then(|all| all.remove("notes"))
    {
        properties["note"] = notes;
    }
    let [
        id,
        kind,
        name,
        note,
        is_secret,
        population,
        label_at,
        importance,
        icon,
        snap,
        is_deleted,
        secret,
    ] = known(&KEYS, &properties)?;
    let switch =
        |key: &str, value: &Value| text(key, value)?.as_deref().map(parse::switch).transpose();
    let kind = if kind == "marker" && icon.is_string() { icon } else { kind };
    let blank = OwnPlace {
        id: text("id", if id.is_null() { &feature["id"] } else { id })?,
        kind: text("kind", kind)?.as_deref().map(kind_called).transpose()?,
        name: text("name", name)?.map(|name| name.trim().to_owned()),
        note: text("note", note)?,
        is_secret: switch("is_secret", is_secret)?.or(switch("secret", secret)?),
        population: match population.as_f64() {
            Some(count) if count >= 0.0 => Some(count.round() as u64),
            _ => text("population", population)?.as_deref().map(people).transpose()?,
        },
        label_at: match label_at {
            Value::Array(_) => Some(place(label_at)?.checked()?),
            Value::Object(_) => Some(
                serde_json::from_value(label_at.clone())
                    .or_else(|_| wrong("label_at is [longitude, latitude]", label_at))?,
            ),
            _ => text("label_at", label_at)?.as_deref().map(str::parse).transpose()?,
        },
        importance: text("importance", importance)?.as_deref().map(parse::choice).transpose()?,
        snaps: switch("snap", snap)?.unwrap_or(false),
        is_deleted: switch("is_deleted", is_deleted)?.unwrap_or(false),
        ..OwnPlace::default()
    };
    let mut shapes: Vec<Option<DrawnShape>> =
        shapes_of(&feature["geometry"])?.into_iter().map(Some).collect();
    shapes.resize(shapes.len().max(1), None);
    let is_one = shapes.len() == 1;
    let place = |shape: Option<DrawnShape>| {
        let place = OwnPlace { shape, id: blank.id.clone().filter(|_| is_one), ..blank.clone() };
        place.validate().map(|()| place)
    };
    shapes.into_iter().map(place).collect()
}

fn shapes_of(geometry: &Value) -> Result<Vec<DrawnShape>> {
    if geometry.is_null() {
        return Ok(Vec::new());
    }
    let parts = shapes(geometry, &Stroke::new(Brush::Forest, Vec::new()))?;
    if parts[0].is_outline {
        let shape = DrawnShape::Area(
            parts.iter().map(|part| part.rings().map(<[_]>::to_vec).collect()).collect(),
        );
        let flat = shape.flat(1.0);
        let is_as_drawn = parts
            .iter()
            .filter_map(|part| part.inside)
            .all(|inside| flat.holds(inside.direction()));
        return Error::refuse_if(!is_as_drawn, "an area must be smaller than a hemisphere")
            .map(|()| vec![shape]);
    }
    let shape = |part: Stroke| match part.places[..] {
        [point] => point.checked().map(DrawnShape::Point),
        _ => Ok(DrawnShape::Line(part.places)),
    };
    parts.into_iter().map(shape).collect()
}

impl DrawnShape {
    /// Its GeoJSON type and coordinates. They are neither cut nor rounded, so that they read back the same.
    #[doc(hidden)]
    pub fn geojson(&self) -> (&'static str, Value) {
        let polygon = |rings: &Vec<Vec<LatLon>>| {
            lon_lat::write_rings(&updated!(Stroke {
                is_outline: true,
                holes: rings[1..].to_vec(),
                ..Stroke::new(Brush::Forest, rings[0].clone())
            }))
        };
        match self {
            Self::Point(place) => ("Point", json!([place.lon, place.lat])),
            Self::Line(line) => ("LineString", json!(lon_lat::write_line(line))),
            Self::Area(polygons) if polygons.len() == 1 => {
                ("Polygon", json!(polygon(&polygons[0])))
            }
            Self::Area(polygons) => {
                ("MultiPolygon", polygons.iter().map(polygon).map(|rings| json!(rings)).collect())
            }
        }
    }
}

/// The shape and the properties of all that the user has made or changed in a disclosed world. A changed
/// place is a point, and a deleted one is left out.
pub fn own_features(world: &WorldState) -> Vec<(DrawnShape, Value)> {
    let amendments = &world.amendments;
    let position = |at: Option<LatLon>| at.map(|at| [at.lon, at.lat]);
    let mut features = Vec::new();
    for marker in &amendments.markers {
        let properties = json!({
            "id": marker.id(), "kind": marker.kind, "name": marker.name, "note": marker.note, "is_secret": marker.is_secret,
            "population": marker.population, "label_at": position(marker.label_at), "importance": marker.importance,
        });
        features.push((DrawnShape::Point(marker.place), properties));
    }
    let is_generated = |id: &&String| amendments.drawn(id).is_none() && !amendments.is_deleted(id);
    let changed: Vec<&String> = amendments.places.keys().filter(is_generated).collect();
    let gazetteer = (!changed.is_empty()).then(|| crate::gazetteer::Gazetteer::of(world));
    let generated = changed.into_iter().filter_map(|id| {
        let gazetteer = gazetteer.as_ref()?;
        let place = gazetteer.place(id).cloned().or_else(|| gazetteer.village(id))?;
        let change = &amendments.places[id];
        let at = change.moved_to.or(change.pinned_at).unwrap_or_else(|| {
            LatLon::of(place.settled(&terrella_detail::PointSampler::new(world)).at)
        });
        Some((id, place.kind, DrawnShape::Point(at), place.name.to_string()))
    });
    let drawn = amendments.drawn_places().map(|(id, drawn)| {
        let given = || {
            register(world)
                .entries
                .iter()
                .find(|entry| entry.id == *id)
                .map(|entry| entry.name.clone())
        };
        let name = amendments.places.get(id).and_then(|change| change.name.clone()).or_else(given);
        (id, drawn.kind, drawn.shape.clone(), name.unwrap_or_default())
    });
    for (id, kind, shape, name) in drawn.chain(generated) {
        let change = amendments.places.get(id).cloned().unwrap_or_default();
        let properties = json!({
            "id": id, "kind": kind, "name": name, "note": change.note, "is_secret": change.is_secret,
            "population": change.population, "label_at": position(change.label_at),
        });
        features.push((shape, properties));
    }
    for road in amendments.roads.iter().filter(|road| road.path.len() > 1) {
        features.push((
            DrawnShape::Line(road.path.clone()),
            json!({ "kind": PlaceKind::Road, "is_secret": road.is_secret }),
        ));
    }
    features
}
