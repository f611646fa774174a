//! A save of Azgaar's Fantasy Map Generator: sections of text, one to a line, around an SVG of the map.
//! Positions are in that picture's pixels.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use glam::DVec2;
use quick_xml::events::{BytesStart, Event};
use serde::Deserialize;
use serde_json::Value;

use super::inputs::read_limited;
use crate::algorithms::FlatRaster;
use crate::{Bounds, Error, Result};

const FILE_LIMIT_MB: u64 = 128;
const LONGEST_SIDE_PX: f64 = 32_768.0;
/// The land starts at this level of the heights, and would be at 0 m two levels lower.
const SHORE_LEVEL: f32 = 20.0;
const ZERO_LEVEL: f32 = 18.0;
/// How far a line may stray from the curve that it stands for.
const FLATNESS_PX: f64 = 0.15;

/// Each section's number, counted with the SVG as one.
#[derive(Clone, Copy)]
pub enum AzgaarSection {
    Settings = 1,
    Coordinates = 2,
    Notes = 4,
    Grid = 6,
    Heights = 7,
    Features = 12,
    States = 14,
    Burgs = 15,
    Rivers = 32,
    Markers = 35,
}

pub struct AzgaarMap {
    sections: Vec<String>,
    pub size: DVec2,
    pub bounds: Bounds,
    /// The `d` of each path, by its id.
    paths: HashMap<String, String>,
    /// The names that the author wrote on the map: id, words, and how far each was dragged.
    pub labels: Vec<(String, String, DVec2)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Coordinates {
    lat_n: f64,
    lat_s: f64,
    lon_w: f64,
    lon_e: f64,
}

/// Whether a file's name is that of such a save, plain or compressed.
pub fn is_azgaar(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case("map") || own.eq_ignore_ascii_case("gz"))
}

impl AzgaarMap {
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = read_limited(path, FILE_LIMIT_MB, "an Azgaar save")?;
        if bytes.starts_with(&[0x1f, 0x8b]) {
            let packed = std::mem::take(&mut bytes);
            let mut unpacked = flate2::read::GzDecoder::new(&packed[..]).take(FILE_LIMIT_MB << 20);
            unpacked.read_to_end(&mut bytes).map_err(|error| Error::io(path, error))?;
        }
        let text = crate::base::parse::decode(&bytes).unwrap_or_default();
        Self::parse(&text).map_err(|why| {
            Error::bad_file(
                path,
                format!("this is not a whole save of Azgaar's Fantasy Map Generator: {why}"),
            )
        })
    }

    fn parse(text: &str) -> std::result::Result<Self, &'static str> {
        // The picture has line breaks of its own, which a text editor makes like the others.
        let start = text.find("\n<svg").ok_or("it has no picture")? + 1;
        let end = start + text[start..].find("\n{\"spacing\"").ok_or("it has no grid")?;
        let lines = text[..start].lines().chain([""]).chain(text[end + 1..].lines());
        let sections: Vec<String> = lines.map(str::to_owned).collect();
        if sections.len() <= AzgaarSection::Rivers as usize {
            return Err("it is cut short, or from before version 1.2");
        }
        let number = |field: usize| {
            sections[0]
                .split('|')
                .nth(field)?
                .parse::<f64>()
                .ok()
                .filter(|side| (1.0..=LONGEST_SIDE_PX).contains(side))
        };
        let size = number(4).zip(number(5)).ok_or("it does not give its size")?.into();
        let Coordinates { lat_n, lat_s, lon_w, lon_e } =
            serde_json::from_str(&sections[AzgaarSection::Coordinates as usize])
                .map_err(|_| "it has no coordinates")?;
        let bounds = Bounds {
            west: lon_w.max(-180.0),
            south: lat_s.max(-90.0),
            east: lon_e.min(180.0),
            north: lat_n.min(90.0),
        };
        bounds.validate().map_err(|_| "its coordinates are not on a globe")?;
        let mut map = Self { sections, size, bounds, paths: HashMap::new(), labels: Vec::new() };
        map.read_picture(&text[start..end]).map_err(|_| "its picture is damaged")?;
        let lists = [
            AzgaarSection::Notes,
            AzgaarSection::Features,
            AzgaarSection::States,
            AzgaarSection::Burgs,
            AzgaarSection::Rivers,
        ];
        if lists.into_iter().any(|section| !map.json(section).is_array()) {
            return Err("one of its lists is damaged");
        }
        Ok(map)
    }

    fn read_picture(&mut self, svg: &str) -> quick_xml::Result<()> {
        let attribute = |element: &BytesStart, name: &str| {
            Some(
                String::from_utf8_lossy(&element.try_get_attribute(name).ok()??.value).into_owned(),
            )
        };
        let mut reader = quick_xml::Reader::from_str(svg);
        loop {
            match reader.read_event()? {
                Event::Eof => return Ok(()),
                Event::Start(element) | Event::Empty(element) if element.name().0 == b"path" => {
                    self.paths.extend(attribute(&element, "id").zip(attribute(&element, "d")));
                }
                Event::Start(element) if element.name().0 == b"text" => {
                    let Some(id) = attribute(&element, "id").filter(|id| id.starts_with("label"))
                    else {
                        continue;
                    };
                    let shift = attribute(&element, "transform").unwrap_or_default();
                    let mut shift =
                        shift.split(['(', ',', ' ', ')']).filter_map(|number| number.parse().ok());
                    let shift =
                        DVec2::new(shift.next().unwrap_or(0.0), shift.next().unwrap_or(0.0));
                    let span = reader.read_to_end(element.name())?;
                    let words = without_markup(&svg[span.start as usize..span.end as usize]);
                    self.labels.push((id, words.replace('\n', " "), shift));
                }
                _ => {}
            }
        }
    }

    /// Null if it is missing.
    pub fn json(&self, section: AzgaarSection) -> Value {
        self.sections
            .get(section as usize)
            .and_then(|text| serde_json::from_str(text).ok())
            .unwrap_or_default()
    }

    /// The things in a list that have not been removed.
    pub fn listed(&self, section: AzgaarSection) -> Vec<Value> {
        let Value::Array(mut all) = self.json(section) else { return Vec::new() };
        all.retain(|item| item.is_object() && item["removed"] != true);
        all
    }

    fn setting(&self, field: usize) -> Option<&str> {
        self.sections[AzgaarSection::Settings as usize].split('|').nth(field)
    }

    fn number(&self, field: usize) -> Option<f64> {
        self.setting(field)?.parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0)
    }

    /// The people of a town whose `population` is 1.
    pub fn people_a_point(&self) -> f64 {
        self.number(12).unwrap_or(1000.0) * self.number(13).unwrap_or(1.0)
    }

    /// That of the planet on which the map's own scale is true from north to south.
    pub fn radius_km(&self) -> Option<f64> {
        let unit_km = match self.setting(0)? {
            "km" => 1.0,
            "mi" => 1.609_344,
            "lg" => 4.828_032,
            "vr" => 1.0668,
            "nmi" => 1.852,
            _ => return None,
        };
        Some((self.size.y * self.number(1)? * unit_km / self.bounds.height().to_radians()).round())
    }

    /// The land's heights on the save's own grid, which is a jittered lattice. The sea has 0.
    pub fn heights_m(&self) -> Option<FlatRaster> {
        let grid = self.json(AzgaarSection::Grid);
        let size = [grid["cellsX"].as_u64()? as usize, grid["cellsY"].as_u64()? as usize];
        let exponent = self.number(4).unwrap_or(1.8).min(2.2) as f32;
        let metres = |level: &str| {
            let level = f32::from(level.trim().parse::<u8>().ok()?.min(100));
            Some(if level < SHORE_LEVEL { 0.0 } else { libm::powf(level - ZERO_LEVEL, exponent) })
        };
        let values: Vec<f32> = self.sections[AzgaarSection::Heights as usize]
            .split(',')
            .map(metres)
            .collect::<Option<_>>()?;
        (size[0].checked_mul(size[1]) == Some(values.len())).then_some(FlatRaster { size, values })
    }

    /// The lines of the picture's path with this id.
    pub fn lines(&self, id: &str) -> Vec<Vec<DVec2>> {
        let path = self
            .paths
            .get(id)
            .and_then(|data| kurbo::BezPath::from_svg(data).ok())
            .unwrap_or_default();
        let is_on_page =
            |point: kurbo::Point| point.x.abs().max(point.y.abs()) < 4.0 * LONGEST_SIDE_PX;
        let bounds = path.control_box();
        let mut lines: Vec<Vec<DVec2>> = Vec::new();
        if is_on_page(bounds.origin()) && is_on_page((bounds.x1, bounds.y1).into()) {
            kurbo::flatten(&path, FLATNESS_PX, |element| match element {
                kurbo::PathEl::MoveTo(to) => lines.push(vec![DVec2::new(to.x, to.y)]),
                kurbo::PathEl::LineTo(to) => {
                    lines.last_mut().into_iter().for_each(|line| line.push(DVec2::new(to.x, to.y)))
                }
                _ => {}
            });
        }
        lines.iter_mut().for_each(Vec::dedup);
        lines.retain(|line| line.len() > 1);
        lines
    }

    /// The shore of an island or a lake among the features.
    pub fn shore(&self, feature: &Value) -> Vec<Vec<DVec2>> {
        let ids = ["feature", "land", "lake"].map(|kind| format!("{kind}_{}", feature["i"]));
        ids.iter()
            .find(|id| self.paths.contains_key(*id))
            .map(|id| self.lines(id))
            .unwrap_or_default()
    }

    /// Whether each pixel of a picture of the whole map is within a coast.
    pub fn land(&self, width: u32) -> Option<FlatRaster<bool>> {
        let scale = f64::from(width) / self.size.x;
        let height = ((self.size.y * scale) as u32).clamp(1, 2 * width);
        let mut mask = tiny_skia::Mask::new(width, height)?;
        let transform =
            tiny_skia::Transform::from_scale(scale as f32, height as f32 / self.size.y as f32);
        let islands =
            self.listed(AzgaarSection::Features).into_iter().filter(|of| of["land"] == true);
        for ring in islands.flat_map(|island| self.shore(&island)) {
            let mut path = tiny_skia::PathBuilder::new();
            path.move_to(ring[0].x as f32, ring[0].y as f32);
            ring.iter().for_each(|point| path.line_to(point.x as f32, point.y as f32));
            path.finish().inspect(|path| {
                mask.fill_path(path, tiny_skia::FillRule::Winding, false, transform)
            });
        }
        let values: Vec<bool> = mask.data().iter().map(|&level| level > 0).collect();
        values
            .contains(&true)
            .then_some(FlatRaster { size: [width as usize, height as usize], values })
    }
}

/// The words of some HTML or SVG, with a line for each paragraph.
pub fn without_markup(markup: &str) -> String {
    const BREAKS: [&str; 7] = ["br", "p", "div", "li", "tspan", "tr", "h"];
    let mut parts = markup.split('<');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_tag = part.starts_with(|first: char| first.is_ascii_alphabetic() || first == '/');
        let Some((tag, words)) = part.split_once('>').filter(|_| is_tag) else {
            text.extend(["<", part]);
            continue;
        };
        let name =
            tag.trim_start_matches('/').split(|letter: char| !letter.is_ascii_alphabetic()).next();
        if name.is_some_and(|name| BREAKS.contains(&name)) && !text.ends_with('\n') {
            text.push('\n');
        }
        text += words;
    }
    let text = text.replace("&nbsp;", " ");
    quick_xml::escape::unescape(&text).as_deref().unwrap_or(&text).trim().to_owned()
}
