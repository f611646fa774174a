//! What a GeoTIFF says of its place, its planet and its units.

use std::io::{Read, Seek};

use glam::{DVec2, UVec2};
use quick_xml::events::Event;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use crate::terrain::import::raster::Stated;
use crate::terrain::import::transverse_mercator::TransverseMercator;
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
const TRANSVERSE_MERCATOR: f64 = 1.0;
const OTHER_METHODS: [(f64, &str); 7] = [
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
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_M: u16 = 3077;
/// EPSG's codes for the metre, the foot, the US survey foot, the mile and the kilometre.
const UNITS_M: [(f64, f64); 5] = [
    (9001.0, 1.0),
    (9002.0, 0.3048),
    (9003.0, 1200.0 / 3937.0),
    (9093.0, 1609.344),
    (9036.0, 1000.0),
];
const POLAR_RADIUS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const NATURAL_ORIGIN: [u16; 2] = [3080, 3081];
const SCALE_AT_ORIGIN: u16 = 3092;
const PROJECTION: u16 = 3074;
/// A key, its code for UTM's zone 0, its first and last zones, and whether they are southern: the bare
/// projections, and those of WGS 84, NAD83, NAD27, ETRS89, ED50, GDA94 and GDA2020.
const UTM_CODES: [(u16, f64, [f64; 2], bool); 10] = [
    (PROJECTION, 16000.0, [1.0, 60.0], false),
    (PROJECTION, 16100.0, [1.0, 60.0], true),
    (PROJECTED_SYSTEM, 32600.0, [1.0, 60.0], false),
    (PROJECTED_SYSTEM, 32700.0, [1.0, 60.0], true),
    (PROJECTED_SYSTEM, 26900.0, [1.0, 23.0], false),
    (PROJECTED_SYSTEM, 26700.0, [1.0, 22.0], false),
    (PROJECTED_SYSTEM, 25800.0, [28.0, 38.0], false),
    (PROJECTED_SYSTEM, 23000.0, [28.0, 38.0], false),
    (PROJECTED_SYSTEM, 28300.0, [48.0, 58.0], true),
    (PROJECTED_SYSTEM, 7800.0, [46.0, 59.0], true),
];
const UTM_SCALE: f64 = 0.9996;
const UTM_FALSE_ORIGIN_M: DVec2 = DVec2::new(500_000.0, 10_000_000.0);
/// No transverse Mercator map reaches farther from its origin, in radii.
const TRANSVERSE_REACH: DVec2 = DVec2::new(1.0, 2.0);
const WGS84_FLATTENING: f64 = 1.0 / 298.257_223_563;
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

    fn citation(&self) -> Option<&str> {
        CITATIONS.iter().find_map(|&key| {
            let [_, _, length, start] = self.entry(key)?.map(usize::from);
            Some(self.text.get(start..start + length)?.trim_end_matches('|'))
                .filter(|&name| name != "unknown")
        })
    }

    /// Metres in a projected unit; `None` for one that is not known.
    fn unit_m(&self) -> Option<f64> {
        let Some(code) = self.number(LINEAR_UNIT) else { return Some(1.0) };
        let listed = UNITS_M.iter().find(|unit| unit.0 == code).map(|unit| unit.1);
        listed.or(self.number(LINEAR_UNIT_M)).filter(|&metres| metres > 0.0)
    }

    /// The zone, and whether it is southern, by a code or by a name like "SIRGAS 2000 / UTM zone 23S".
    fn utm_zone(&self) -> Option<(f64, bool)> {
        let coded = UTM_CODES.iter().find_map(|&(key, zero, [first, last], is_south)| {
            let zone = self.number(key)? - zero;
            (first..=last).contains(&zone).then_some((zone, is_south))
        });
        coded.or_else(|| {
            let (_, name) = self.citation()?.split_once("UTM zone ")?;
            let (zone, _) = name.split_once(['N', 'S'])?;
            Some((f64::from(zone.parse::<u8>().ok()?), name[zone.len()..].starts_with('S')))
        })
    }

    /// With what its coordinates are on the equator and the central meridian.
    fn transverse_mercator(&self, unit_m: f64) -> Option<(TransverseMercator, DVec2)> {
        let radius_m = self.number(EQUATORIAL_RADIUS).unwrap_or(WGS84_RADIUS_M);
        let flattening = match (self.number(INVERSE_FLATTENING), self.number(POLAR_RADIUS)) {
            (Some(inverse), _) if inverse > 0.0 => 1.0 / inverse,
            (Some(_), _) => 0.0,
            (_, Some(polar_m)) => 1.0 - polar_m / radius_m,
            _ => WGS84_FLATTENING,
        };
        if self.number(METHOD) == Some(TRANSVERSE_MERCATOR) {
            let origin = self.pair(NATURAL_ORIGIN);
            let radius_m = radius_m * self.number(SCALE_AT_ORIGIN).unwrap_or(1.0);
            let projection =
                TransverseMercator { central_meridian: origin.x, radius_m, flattening };
            let origin_m = projection.forward(LatLon::new(origin.y, origin.x).direction());
            return Some((projection, self.pair(FALSE_ORIGIN) * unit_m - origin_m));
        }
        let (zone, is_south) = self.utm_zone()?;
        let projection = TransverseMercator {
            central_meridian: 6.0 * zone - 183.0,
            radius_m: UTM_SCALE * radius_m,
            flattening,
        };
        Some((projection, UTM_FALSE_ORIGIN_M * DVec2::new(1.0, is_south.into())))
    }

    fn projection_name(&self) -> String {
        let method = OTHER_METHODS.iter().find(|(code, _)| Some(*code) == self.number(METHOD));
        let code = self.number(PROJECTED_SYSTEM).filter(|&code| code != USER_DEFINED);
        let name = method.map(|(_, name)| *name).or(self.citation()).unwrap_or("which has no name");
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
        let centre = keys.pair(CENTRE);
        let method = keys.number(METHOD);
        let Some(unit_m) = keys.unit_m() else {
            stated.projection = Some("whose unit of length is not known".into());
            return;
        };
        if let Some((projection, origin_m)) = keys.transverse_mercator(unit_m) {
            let corners_m @ [low, high] = corners.map(|corner| corner * unit_m - origin_m);
            let reach_m = TRANSVERSE_REACH * projection.radius_m;
            let is_sound = (0.0..0.1).contains(&projection.flattening)
                && projection.central_meridian.abs() <= 360.0;
            if is_sound && (low.cmpgt(-reach_m) & low.cmplt(high) & high.cmplt(reach_m)).all() {
                stated.transverse = Some((projection, corners_m));
            } else {
                stated.projection = Some("a transverse Mercator that runs off the planet".into());
            }
            return;
        }
        let [low, high] = corners.map(|corner| (corner - keys.pair(FALSE_ORIGIN)) * unit_m);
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
        corners = [low, high].map(|corner| centre + corner / degree_m);
        step *= unit_m / degree_m;
    }
    // Samples that stand on the poles or on both sides of 180° reach half a pixel beyond.
    let [low, high] = corners;
    let slack = 1.01 * step;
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
    let mut reader = quick_xml::Reader::from_str(xml);
    let mut items = Vec::new();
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
