//! Reading GeoJSON (RFC 7946): its features, their properties, and their shapes on the sphere.

use super::lon_lat;
use crate::base::parse;
use crate::{Error, LatLon, Result, Stroke};
use serde_json::Value;
use std::path::Path;

/// A line that goes round and round the planet runs on past 180°.
const FARTHEST_LON: f64 = 3960.0;
/// Of a value that is quoted back in an error.
pub(super) const MOST_CHARACTERS: usize = 60;

pub fn at(path: &Path, feature: usize, error: &Error) -> Error {
    Error::bad_file(path, format!("feature {feature}: {error}"))
}

pub fn wrong<T>(what: &str, value: &Value) -> Result<T> {
    let quoted = parse::shortened(&value.to_string(), MOST_CHARACTERS);
    Err(Error::Invalid(format!("{what}, not {quoted}")))
}

/// The values of some keys. Other properties, such as a name, are ignored, unless they look like a
/// slip for one of those.
pub fn known<'v, const N: usize>(
    keys: &[&str; N],
    properties: &'v Value,
) -> Result<[&'v Value; N]> {
    if !properties.is_object() && !properties.is_null() {
        return wrong("its properties must be an object", properties);
    }
    const LIKENESS: f64 = 0.9;
    let mut values = [&Value::Null; N];
    for (key, value) in
        properties.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null())
    {
        let plain = parse::word(key).replace('-', "_");
        let is_like = |known: &&&str| strsim::jaro_winkler(&plain, known) > LIKENESS;
        match (keys.iter().position(|known| *known == plain), keys.iter().find(is_like)) {
            (Some(slot), _) if values[slot].is_null() => values[slot] = value,
            (Some(_), _) => return Err(Error::Invalid(format!("{plain} is set twice"))),
            (None, Some(meant)) => {
                let why = format!("there is no property {key:?}; did you mean {meant}?");
                return Err(Error::Invalid(why));
            }
            (None, None) => {}
        }
    }
    Ok(values)
}

/// Map editors often keep a table's numbers as text, and an empty one as "".
pub fn number(key: &str, value: &Value) -> Result<Option<f64>> {
    match value {
        Value::Null => Ok(None),
        Value::Number(number) => Ok(number.as_f64()),
        Value::String(text) if text.trim().is_empty() => Ok(None),
        Value::String(text) if let Ok(number) = parse::number(text) => Ok(Some(number)),
        _ => wrong(&format!("{key} must be a number"), value),
    }
}

/// A stroke for each part, like `blank` in all but its shape.
pub fn shapes(geometry: &Value, blank: &Stroke) -> Result<Vec<Stroke>> {
    let coordinates = &geometry["coordinates"];
    let along = |places: Vec<LatLon>| {
        let stroke = Stroke { places, ..blank.clone() };
        stroke.validate().map(|()| stroke)
    };
    let point = |value: &Value| along(lon_lat::read_line(&[place(value)?]));
    let line = |value: &Value| {
        let points = each(value, place)?;
        if blank.brush.is_stamp() { along(points) } else { along(lon_lat::read_line(&points)) }
    };
    let area = |value: &Value| polygon(value, blank);
    match geometry["type"].as_str() {
        Some("Point") => Ok(vec![point(coordinates)?]),
        Some("LineString") => Ok(vec![line(coordinates)?]),
        Some("Polygon") => Ok(vec![area(coordinates)?]),
        Some("MultiPoint") if blank.brush.is_stamp() => Ok(vec![line(coordinates)?]),
        Some("MultiPoint") => each(coordinates, point),
        Some("MultiLineString") => each(coordinates, line),
        Some("MultiPolygon") => each(coordinates, area),
        _ => wrong("its geometry must be a Point, a LineString or a Polygon", &geometry["type"]),
    }
}

pub(super) fn each<T>(list: &Value, read: impl Fn(&Value) -> Result<T>) -> Result<Vec<T>> {
    match list.as_array().filter(|items| !items.is_empty()) {
        Some(items) => items.iter().map(read).collect(),
        None => wrong("its coordinates must be a list of points", list),
    }
}

fn polygon(rings: &Value, blank: &Stroke) -> Result<Stroke> {
    let refuse = |why: &str| Err(Error::Invalid(why.to_owned()));
    let flat = each(rings, |ring| each(ring, place))?;
    let mut rings = lon_lat::read_rings(&flat).into_iter();
    let Some(places) = rings.next() else {
        return refuse("it covers the whole planet, so it has no outline");
    };
    let mut stroke = Stroke { places, holes: rings.collect(), is_outline: true, ..blank.clone() };
    stroke.validate()?;
    match lon_lat::interior(&flat) {
        Some(inside) => stroke.fill_around(inside),
        None if flat.len() > 1 => return refuse("its holes leave nothing of it"),
        None => {}
    }
    Ok(stroke)
}

pub fn place(position: &Value) -> Result<LatLon> {
    match (position[0].as_f64(), position[1].as_f64()) {
        (Some(lon), Some(lat)) if lat.abs() <= 90.0 && lon.abs() <= FARTHEST_LON => {
            Ok(LatLon { lat, lon })
        }
        _ => {
            wrong("a point is [longitude, latitude] in degrees, the latitude within ±90", position)
        }
    }
}

/// The features of a file with these bytes.
pub fn features(path: &Path, bytes: &[u8]) -> Result<Vec<Value>> {
    let refuse = |why: &str| Error::bad_file(path, why);
    let text = parse::decode(bytes).ok_or_else(|| refuse("this is not a text file in UTF-8"))?;
    let mut root: Value = serde_json::from_str(&text)
        .map_err(|error| refuse(&format!("this is not GeoJSON: {error}")))?;
    match (root["type"].clone().as_str(), root.get_mut("features")) {
        (Some("FeatureCollection"), Some(Value::Array(features))) => Ok(std::mem::take(features)),
        (Some("Feature"), _) => Ok(vec![root]),
        _ => Err(refuse("this is not a GeoJSON FeatureCollection or Feature")),
    }
}
