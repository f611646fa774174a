//! What a GeoTIFF says of its place, its planet and its units.

use std::io::{Read, Seek};

use glam::{DVec2, UVec2};
use quick_xml::events::Event;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use crate::terrain::import::raster::Stated;
use crate::{Bounds, LatLon};

const GDAL_METADATA: Tag = Tag::Unknown(42112);
// The keys of GeoTIFF 1.1, and some of their values.
const MODEL: u16 = 1024;
const PROJECTED: f64 = 1.0;
const RASTER: u16 = 1025;
const PIXEL_IS_POINT: f64 = 2.0;
const CITATIONS: [u16; 2] = [3073, 1026];
const EQUATORIAL_RADIUS: u16 = 2057;
const PROJECTED_SYSTEM: u16 = 3072;
const USER_DEFINED: f64 = 32767.0;
const PLATE_CARREE_SYSTEMS: [f64; 3] = [4087.0, 32662.0, 32663.0];
const METHOD: u16 = 3075;
const EQUIRECTANGULAR: f64 = 17.0;
const AZIMUTHAL_EQUIDISTANT: f64 = 12.0;
const OTHER_METHODS: [(f64, &str); 8] = [
    (1.0, "transverse Mercator"),
    (7.0, "Mercator"),
    (8.0, "Lambert conformal conic"),
    (10.0, "Lambert azimuthal"),
    (15.0, "polar stereographic"),
    (21.0, "orthographic"),
    (23.0, "Robinson"),
    (24.0, "sinusoidal"),
];
const STANDARD_PARALLEL: u16 = 3078;
const FALSE_ORIGIN: [u16; 2] = [3082, 3083];
const CENTRE: [u16; 2] = [3088, 3089];
const WGS84_RADIUS_M: f64 = 6_378_137.0;
/// A greater offset is a planet's radius, which some agencies add to their heights.
const GREATEST_OFFSET_M: f64 = 100_000.0;

struct Keys {
    /// Each key, the tag that holds its value (0 for here), how many values, and the value or its index.
    directory: Vec<u16>,
    doubles: Vec<f64>,
    text: String,
}

impl Keys {
    fn entry(&self, key: u16) -> Option<[u16; 4]> {
        self.directory.as_chunks().0.iter().skip(1).copied().find(|entry| entry[0] == key)
    }

    fn number(&self, key: u16) -> Option<f64> {
        let [_, tag, _, value] = self.entry(key)?;
        if tag == 0 { Some(value.into()) } else { self.doubles.get(usize::from(value)).copied() }
    }

    fn pair(&self, keys: [u16; 2]) -> DVec2 {
        keys.map(|key| self.number(key).unwrap_or(0.0)).into()
    }

    fn projection_name(&self) -> String {
        let cited = CITATIONS.iter().find_map(|&key| {
            let [_, _, length, start] = self.entry(key)?.map(usize::from);
            Some(self.text.get(start..start + length)?.trim_end_matches('|'))
                .filter(|&name| name != "unknown")
        });
        let method = OTHER_METHODS.iter().find(|(code, _)| Some(*code) == self.number(METHOD));
        let code = self.number(PROJECTED_SYSTEM).filter(|&code| code != USER_DEFINED);
        let name = method.map(|(_, name)| *name).or(cited).unwrap_or("which has no name");
        let name = crate::base::parse::shortened(name, 120).replace(char::is_control, " ");
        code.map_or(name.clone(), |code| format!("{name} (EPSG:{code})"))
    }
}

/// With it comes the orientation that puts north at the top and west at the left.
pub(super) fn read(decoder: &mut Decoder<impl Read + Seek>, size: UVec2) -> (Stated, u16) {
    let keys = Keys {
        directory: decoder.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default(),
        doubles: decoder.get_tag_f64_vec(Tag::GeoDoubleParamsTag).unwrap_or_default(),
        text: decoder.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default(),
    };
    let mut stated = Stated {
        is_georeferenced: !keys.directory.is_empty(),
        radius_km: keys.number(EQUATORIAL_RADIUS).map(|metres| metres / 1000.0),
        scale_m: decoder.get_tag_ascii_string(GDAL_METADATA).ok().and_then(|xml| scale_m(&xml)),
        ..Stated::default()
    };
    let [scale, tie, matrix] =
        [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag, Tag::ModelTransformationTag]
            .map(|tag| decoder.get_tag_f64_vec(tag).unwrap_or_default());
    let (mut corner, step) = match (&scale[..], &tie[..], &matrix[..]) {
        (&[across, up, ..], &[column, row, _, x, y, ..], _) => {
            (DVec2::new(x - column * across, y + row * up), DVec2::new(across, -up))
        }
        (.., &[across, 0.0, _, x, 0.0, down, _, y, ..]) => {
            (DVec2::new(x, y), DVec2::new(across, down))
        }
        (.., [_, ..]) => {
            return (Stated { projection: Some("a rotated grid".into()), ..stated }, 1);
        }
        _ => return (stated, 1),
    };
    if keys.number(RASTER) == Some(PIXEL_IS_POINT) {
        corner -= step / 2.0;
    }
    let far = corner + step * size.as_dvec2();
    place(&keys, [corner.min(far), corner.max(far)], step.abs(), &mut stated);
    (stated, [[1, 2], [4, 3]][usize::from(step.y > 0.0)][usize::from(step.x < 0.0)])
}

fn place(keys: &Keys, mut corners: [DVec2; 2], mut step: DVec2, stated: &mut Stated) {
    if keys.number(MODEL) == Some(PROJECTED) {
        let (centre, method) = (keys.pair(CENTRE), keys.number(METHOD));
        let [low, high] = corners.map(|corner| corner - keys.pair(FALSE_ORIGIN));
        let system = keys.number(PROJECTED_SYSTEM).unwrap_or_default();
        if method == Some(AZIMUTHAL_EQUIDISTANT) && (low + high).length() < 0.02 * high.x {
            stated.square = LatLon::new(centre.y, centre.x)
                .checked()
                .ok()
                .map(|at| (at, (high.x - low.x) / 1000.0));
            return;
        } else if method != Some(EQUIRECTANGULAR) && !PLATE_CARREE_SYSTEMS.contains(&system) {
            stated.projection = Some(keys.projection_name());
            return;
        }
        let parallel = libm::cos(keys.number(STANDARD_PARALLEL).unwrap_or(0.0).to_radians());
        let degree_m = DVec2::new(parallel, 1.0)
            * keys.number(EQUATORIAL_RADIUS).unwrap_or(WGS84_RADIUS_M).to_radians();
        (corners, step) = ([low, high].map(|corner| centre + corner / degree_m), step / degree_m);
    }
    // Samples that stand on the poles or on both sides of 180° reach half a pixel beyond.
    let ([low, high], slack) = (corners, 1.01 * step);
    let is_on_globe = low.y >= -90.0 - slack.y
        && high.y <= 90.0 + slack.y
        && (1e-6..=360.0 + slack.x).contains(&(high.x - low.x));
    match is_on_globe && high.y - low.y > 1e-6 && low.x.abs() <= 720.0 {
        true => {
            stated.bounds = Some(Bounds { west: low.x, south: low.y, east: high.x, north: high.y })
        }
        // Without keys, the figures may be pixels or anything else.
        false if stated.is_georeferenced => {
            stated.projection = Some("whose units are not degrees".into())
        }
        false => {}
    }
}

/// Metres at 0 and for each unit more, from GDAL's scale, offset and unit of the first band.
fn scale_m(xml: &str) -> Option<[f64; 2]> {
    let (mut reader, mut items) = (quick_xml::Reader::from_str(xml), Vec::new());
    loop {
        match reader.read_event().ok()? {
            Event::Start(item) => {
                let attribute =
                    |name: &str| Some(item.try_get_attribute(name).ok()??.value.to_vec());
                if let (Some(role), Some(b"0")) =
                    (attribute("role"), attribute("sample").as_deref())
                {
                    items.push((
                        role,
                        reader.read_text(item.name()).ok()?.decode().ok()?.trim().to_lowercase(),
                    ));
                }
            }
            Event::Eof => break,
            _ => {}
        }
    }
    let text = |role: &str| {
        items.iter().find(|(of, _)| of == role.as_bytes()).map(|(_, text)| text.as_str())
    };
    let number = |role: &str| text(role)?.parse().ok().filter(|number: &f64| number.is_finite());
    let unit_m = text("unittype").and_then(|unit| match unit {
        "m" | "metre" | "metres" | "meter" | "meters" => Some(1.0),
        "km" | "kilometre" | "kilometres" | "kilometer" | "kilometers" => Some(1000.0),
        "ft" | "foot" | "feet" | "us survey foot" => Some(0.3048),
        _ => None,
    });
    let scale =
        [number("offset").unwrap_or(0.0), number("scale").filter(|&of| of != 0.0).unwrap_or(1.0)];
    let [zero_m, step_m] = scale.map(|number| number * unit_m.unwrap_or(1.0));
    (unit_m.is_some() || scale != [0.0, 1.0])
        .then_some([if zero_m.abs() > GREATEST_OFFSET_M { 0.0 } else { zero_m }, step_m])
}
