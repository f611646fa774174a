//! Reading strokes from GeoJSON (RFC 7946). `export::vector` writes them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::lon_lat;
use crate::base::parse;
use crate::{Brush, Error, LatLon, Recipe, Result, Sculpting, Stroke};

const FILE_LIMIT_MB: u64 = 32;
const KEYS: [&str; 5] = ["tool", "radius_km", "height_m", "amount", "sea_level_m"];
/// A line that goes round and round the planet runs on past 180°.
const FARTHEST_LON: f64 = 3960.0;
/// Of a value that is quoted back in an error.
const MOST_CHARACTERS: usize = 60;

/// Strokes that have been read, and checked as far as they can be without a world.
#[derive(Clone, Debug)]
pub struct StrokesFile {
    path: PathBuf,
    entries: Vec<StrokeFeature>,
}

#[derive(Clone, Debug)]
struct StrokeFeature {
    /// Counted from 1. A feature of several parts gives a stroke for each.
    feature: usize,
    stroke: Stroke,
    has_sea_level: bool,
}

impl Sculpting {
    /// Adds the strokes of a GeoJSON file, for a world of this recipe. An error gives the number of
    /// the feature that is wrong, and nothing is then added.
    pub fn add_from_file(&mut self, path: impl AsRef<Path>, recipe: &Recipe) -> Result<()> {
        StrokesFile::read(path.as_ref(), None)?.add_to(self, recipe)
    }

    /// The same for a layer from a GIS, whose features need not name a tool.
    pub fn add_from_layer(
        &mut self,
        path: impl AsRef<Path>,
        tool: Brush,
        recipe: &Recipe,
    ) -> Result<()> {
        StrokesFile::read(path.as_ref(), Some(tool))?.add_to(self, recipe)
    }
}

impl StrokesFile {
    /// `tool` is for the features that name none.
    pub fn read(path: &Path, tool: Option<Brush>) -> Result<Self> {
        let limit = FILE_LIMIT_MB << 20;
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
            .map_err(|error| Error::io(path, error))?;
        let refuse = |why: String| Error::bad_file(path, why);
        if bytes.len() as u64 > limit {
            return Err(refuse(format!("a strokes file can be at most {FILE_LIMIT_MB} MB")));
        }
        let text = parse::decode(&bytes)
            .ok_or_else(|| refuse("this is not a text file in UTF-8".into()))?;
        let root: Value =
            serde_json::from_str(&text).map_err(|e| refuse(format!("this is not GeoJSON: {e}")))?;
        let features = match (root["type"].as_str(), root["features"].as_array()) {
            (Some("FeatureCollection"), Some(features)) => features,
            (Some("Feature"), _) => std::slice::from_ref(&root),
            _ => return Err(refuse("this is not a GeoJSON FeatureCollection or Feature".into())),
        };
        let mut entries = Vec::new();
        for (feature, value) in (1..).zip(features) {
            let (strokes, has_sea_level) =
                strokes_of(value, tool).map_err(|e| at(path, feature, &e))?;
            entries.extend(strokes.into_iter().map(|stroke| StrokeFeature {
                feature,
                stroke,
                has_sea_level,
            }));
            if entries.len() > Sculpting::MOST_STROKES {
                return Err(at(path, feature, &too_many()));
            }
        }
        Ok(Self { path: path.to_owned(), entries })
    }

    pub fn add_to(&self, sculpting: &mut Sculpting, recipe: &Recipe) -> Result<()> {
        for (count, entry) in (sculpting.strokes.len() + 1..).zip(&self.entries) {
            let fits = entry.stroke.check_fits(recipe);
            let fits = if count > Sculpting::MOST_STROKES { Err(too_many()) } else { fits };
            fits.map_err(|error| at(&self.path, entry.feature, &error))?;
        }
        for StrokeFeature { stroke, has_sea_level, .. } in self.entries.iter().cloned() {
            if has_sea_level { sculpting.strokes.push(stroke) } else { sculpting.add(stroke) }
        }
        Ok(())
    }
}

fn at(path: &Path, feature: usize, error: &Error) -> Error {
    Error::bad_file(path, format!("feature {feature}: {error}"))
}

fn too_many() -> Error {
    Error::TooLarge(format!("a world takes at most {} strokes", Sculpting::MOST_STROKES))
}

fn wrong<T>(what: &str, value: &Value) -> Result<T> {
    let quoted = parse::shortened(&value.to_string(), MOST_CHARACTERS);
    Err(Error::Invalid(format!("{what}, not {quoted}")))
}

/// Also whether the feature says where the sea stood.
fn strokes_of(feature: &Value, usual_tool: Option<Brush>) -> Result<(Vec<Stroke>, bool)> {
    let properties = match &feature["properties"] {
        Value::Object(properties) => properties,
        Value::Null => &Map::new(),
        other => return wrong("its properties must be an object", other),
    };
    let [tool, numbers @ ..] = known(properties)?;
    let [radius_km, height_m, amount, sea_level_m] =
        std::array::from_fn(|i| number(KEYS[i + 1], numbers[i]));
    let brush = brush(tool, usual_tool)?;
    let sea_level_m = sea_level_m?;
    let blank = Stroke {
        radius_km: radius_km?,
        height_m: height_m?,
        amount: amount?,
        sea_level_m: sea_level_m.unwrap_or(0.0),
        ..Stroke::new(brush, Vec::new())
    };
    Ok((shapes(&feature["geometry"], &blank)?, sea_level_m.is_some()))
}

/// The values of [`KEYS`]. Other properties, such as a name, are ignored, unless they look like a
/// slip for one of those.
fn known(properties: &Map<String, Value>) -> Result<[&Value; KEYS.len()]> {
    const LIKENESS: f64 = 0.9;
    let mut values = [&Value::Null; KEYS.len()];
    for (key, value) in properties.iter().filter(|(_, value)| !value.is_null()) {
        let plain = parse::word(key).replace('-', "_");
        let is_like = |known: &&&str| strsim::jaro_winkler(&plain, known) > LIKENESS;
        match (KEYS.iter().position(|known| *known == plain), KEYS.iter().find(is_like)) {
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

fn brush(tool: &Value, usual: Option<Brush>) -> Result<Brush> {
    let refuse = |why: &str| Err(Error::Invalid(why.to_owned()));
    match tool.as_str().map(parse::word).as_deref() {
        None | Some("") if tool.is_null() || tool.is_string() => usual.map_or_else(
            || refuse("it has no tool, such as \"tool\": \"range\"; --tool gives one to every such feature"),
            Ok,
        ),
        Some("drier") => refuse("for a drier region, use the tool wetter with an amount under 1"),
        Some("colder") => refuse("for a colder region, use the tool warmer with a negative amount"),
        Some(name) => parse::choice(&parse::shortened(name, MOST_CHARACTERS))
            .map_err(|error| Error::Invalid(format!("tool: {error}"))),
        None => wrong("tool must be a word", tool),
    }
}

/// Map editors often keep a table's numbers as text, and an empty one as "".
fn number(key: &str, value: &Value) -> Result<Option<f64>> {
    match value {
        Value::Null => Ok(None),
        Value::Number(number) => Ok(number.as_f64()),
        Value::String(text) if text.trim().is_empty() => Ok(None),
        Value::String(text) if let Ok(number) = parse::number(text) => Ok(Some(number)),
        _ => wrong(&format!("{key} must be a number"), value),
    }
}

/// A stroke for each part, like `blank` in all but its shape.
fn shapes(geometry: &Value, blank: &Stroke) -> Result<Vec<Stroke>> {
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

fn each<T>(list: &Value, read: impl Fn(&Value) -> Result<T>) -> Result<Vec<T>> {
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

fn place(position: &Value) -> Result<LatLon> {
    match (position[0].as_f64(), position[1].as_f64()) {
        (Some(lon), Some(lat)) if lat.abs() <= 90.0 && lon.abs() <= FARTHEST_LON => {
            Ok(LatLon { lat, lon })
        }
        _ => {
            wrong("a point is [longitude, latitude] in degrees, the latitude within ±90", position)
        }
    }
}
