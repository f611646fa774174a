//! Reading strokes from GeoJSON (RFC 7946). `export::vector` writes them.

use super::geojson::MOST_CHARACTERS;
use super::geojson::at;
use super::geojson::features;
use super::geojson::known;
use super::geojson::number;
use super::geojson::shapes;
use super::geojson::wrong;
use super::inputs::read_limited;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::base::parse;
use crate::{Brush, Error, Recipe, Result, Sculpting, Stroke};

const FILE_LIMIT_MB: u64 = 32;
pub(super) const KEYS: [&str; 5] = ["tool", "radius_km", "height_m", "amount", "sea_level_m"];

/// Strokes that have been read, and checked as far as they can be without a world.
#[derive(Clone, Debug)]
pub struct StrokesFile {
    pub(super) path: PathBuf,
    entries: Vec<StrokeFeature>,
}

#[derive(Clone, Debug)]
struct StrokeFeature {
    /// Counted from 1. A feature of several parts gives a stroke for each.
    pub(super) feature: usize,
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
        let features = features(path, &read_limited(path, FILE_LIMIT_MB, "a strokes file")?)?;
        let mut entries = Vec::new();
        for (feature, value) in (1..).zip(&features) {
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

fn too_many() -> Error {
    Error::TooLarge(format!("a world takes at most {} strokes", Sculpting::MOST_STROKES))
}

/// Also whether the feature says where the sea stood.
fn strokes_of(feature: &Value, usual_tool: Option<Brush>) -> Result<(Vec<Stroke>, bool)> {
    let [tool, numbers @ ..] = known(&KEYS, &feature["properties"])?;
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

pub(super) fn brush(tool: &Value, usual: Option<Brush>) -> Result<Brush> {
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
